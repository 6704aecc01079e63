// The distribution, the machine's model and identity, and what capsdump runs inside of.
#include "base/files.h"
#include "base/strings.h"
#include "capture/host/linux/linux.h"
#include "capture/host/linux/sysfs.h"
#include "os/os.h"

static const char *release_value(Arena *arena, Names release, const char *prefix)
{
    FOR_EACH (line, release) {
        Names pieces = split(arena, starts_with(*line, prefix) ? *line + strlen(prefix) : NULL, "\"'");
        if (pieces.count)
            return pieces.items[0];
    }
    return NULL;
}

static SystemFamily family_among(Names ids)
{
    static const struct {
        const char *id;
        SystemFamily family;
    } FAMILIES[] = {{"ubuntu", FAMILY_UBUNTU}, {"debian", FAMILY_DEBIAN}, {"fedora", FAMILY_FEDORA},
                    {"rhel", FAMILY_FEDORA},   {"arch", FAMILY_ARCH},     {"suse", FAMILY_SUSE},
                    {"nixos", FAMILY_NIXOS}};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (names_contain(ids, FAMILIES[i].id))
            return FAMILIES[i].family;
    return FAMILY_UNKNOWN;
}

static void read_distribution(Arena *arena, HostSystem *system)
{
    Names release = lines_of(arena, in_sysroot(arena, "/etc/os-release"));
    if (!release.count)
        release = lines_of(arena, "/etc/os-release");
    system->name = release_value(arena, release, "PRETTY_NAME=");
    Names ids = split(arena, release_value(arena, release, "ID_LIKE="), " ");
    PUSH(arena, ids, release_value(arena, release, "ID="));
    system->family = family_among(ids);
}

static void read_model(Arena *arena, HostSystem *system)
{
    const char *dmi = in_sysroot(arena, "/sys/class/dmi/id");
    system->maker = attribute_text(arena, dmi, "sys_vendor");
    system->product = attribute_text(arena, dmi, "product_name");
    if (!system->product)
        system->product = attribute_text(arena, in_sysroot(arena, "/sys/firmware/devicetree/base"), "model");
}

static bool is_in_container(Arena *arena)
{
    return sysroot_has(arena, "/.dockerenv") || sysroot_has(arena, "/run/.containerenv") ||
           sysroot_has(arena, "/run/systemd/container") || os_variable("KUBERNETES_SERVICE_HOST") ||
           os_variable("NVIDIA_VISIBLE_DEVICES") || os_variable("APPTAINER_CONTAINER") ||
           os_variable("SINGULARITY_CONTAINER") || os_variable("container");
}

// A classic snap, such as an editor, is not confined, and its terminal passes the variables on.
static bool is_in_snap(Arena *arena)
{
    const char *snap = os_variable("SNAP");
    return snap &&
           !equals(line_after(arena, path_in(arena, snap, "meta/snap.yaml"), "confinement: "), "classic");
}

static bool is_from_nix_store(Arena *arena)
{
    OsPath *module = ARENA_NEW(arena, OsPath);
    return os_own_module(module) && starts_with(module->text, in_sysroot(arena, "/nix/store/"));
}

static bool is_in_wsl(Arena *arena)
{
    const char *kernel = attribute_text(arena, in_sysroot(arena, "/proc/sys/kernel"), "osrelease");
    return (kernel && contains_in_any_case(kernel, "microsoft")) || os_variable("WSL_DISTRO_NAME") ||
           sysroot_has(arena, "/dev/dxg");
}

static bool is_in_virtual_machine(Arena *arena, const HostSystem *system)
{
    static const char *const SIGNS[] = {"QEMU",           "KVM",      "VMware",    "VirtualBox",
                                        "Amazon EC2",     "Xen ",     "Parallels", "Virtual Machine",
                                        "Compute Engine", "OpenStack"};
    const char *model =
        arena_printf(arena, "%s %s", OR_ELSE(system->maker, ""), OR_ELSE(system->product, ""));
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (strstr(model, SIGNS[i]))
            return !strstr(model, ".metal");
    return !system->product &&
           entries_starting(arena, in_sysroot(arena, "/sys/bus/virtio/devices"), "").count;
}

static unsigned find_surroundings(Arena *arena, const HostSystem *system)
{
    unsigned found = 0;
    if (is_in_wsl(arena))
        found |= RUNS_IN_WSL;
    else if (is_in_virtual_machine(arena, system))
        found |= RUNS_IN_VM;
    if (system->family != FAMILY_NIXOS && is_from_nix_store(arena))
        found |= RUNS_IN_NIX;
    if (sysroot_has(arena, "/.flatpak-info") || os_variable("FLATPAK_ID"))
        return found | RUNS_IN_FLATPAK;
    if (is_in_snap(arena))
        return found | RUNS_IN_SNAP;
    // systemd calls WSL a container.
    bool is_wsl_itself = equals(attribute_text(arena, in_sysroot(arena, "/run/systemd"), "container"), "wsl");
    if (!is_wsl_itself && is_in_container(arena))
        found |= RUNS_IN_CONTAINER | (os_variable("KUBERNETES_SERVICE_HOST") ? RUNS_IN_KUBERNETES : 0);
    return found;
}

// The lowest address that is burnt into a network card. Those on USB come and go, and a server's management
// controller gives every host the same one.
static const char *network_address(Arena *arena)
{
    Names interfaces = entries_starting(arena, in_sysroot(arena, "/sys/class/net"), "");
    const char *lowest = NULL;
    FOR_EACH (interface, interfaces) {
        const char *device = real_path(arena, path_in(arena, *interface, "device"));
        if (!device || strstr(device, "/usb") || folder_has(arena, device, "physfn") ||
            attribute_number(arena, *interface, "addr_assign_type") > 0)
            continue;
        const char *address = attribute_text(arena, *interface, "address");
        if (address && (!lowest || strcmp(address, lowest) < 0))
            lowest = address;
    }
    return lowest;
}

// A MAC address that software made up can tell two clones apart, but is no identity alone: some hypervisors
// give every guest the same one.
static bool is_locally_assigned(const char *address)
{
    enum { LOCAL_BIT = 2 };
    return strtoul(address, NULL, 16) & LOCAL_BIT;
}

static bool is_real_id(const char *id)
{
    static const char FIRMWARE_DEFAULT[] = "03000200-0400-0500-0006-000700080009";
    return id && id[strspn(id, "0-")] && id[strspn(id, "fF-")] && !equals(id, FIRMWARE_DEFAULT) &&
           !equals(id, "uninitialized");
}

// Clones of one disk share a machine ID, so a network address goes with it. The firmware's UUID comes last,
// since only root can read it and a machine should have one identity for all its users.
static Names find_identifiers(Arena *arena, const HostSystem *system)
{
    Names identifiers = {0};
    bool is_from_image = (system->surroundings & RUNS_IN_CONTAINER) && !os_variable("CAPSDUMP_SYSROOT");
    const char *machine_id =
        is_from_image ? NULL : attribute_text(arena, in_sysroot(arena, "/etc"), "machine-id");
    if (is_real_id(machine_id))
        PUSH(arena, identifiers, machine_id);
    // WSL makes up a new address at each start.
    const char *address = system->surroundings & RUNS_IN_WSL ? NULL : network_address(arena);
    bool is_unique = address && !is_locally_assigned(address);
    if (!is_unique && !(address && identifiers.count)) {
        const char *uuid = attribute_text(arena, in_sysroot(arena, "/sys/class/dmi/id"), "product_uuid");
        if (is_real_id(uuid))
            PUSH(arena, identifiers, uuid);
    }
    if (is_unique || (address && identifiers.count))
        PUSH(arena, identifiers, address);
    return identifiers;
}

void describe_linux(Arena *arena, HostSystem *system)
{
    read_distribution(arena, system);
    read_model(arena, system);
    system->surroundings = find_surroundings(arena, system);
    system->identifiers = find_identifiers(arena, system);
    const char *command_line = attribute_text(arena, in_sysroot(arena, "/proc"), "cmdline");
    system->has_nomodeset = names_contain(split(arena, command_line, " "), "nomodeset");
    const char *kibibytes = line_after(arena, in_sysroot(arena, "/proc/meminfo"), "MemAvailable:");
    system->free_bytes = strtoull(OR_ELSE(kibibytes, ""), NULL, 10) * 1024;
}
