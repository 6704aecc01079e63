// What a report says about which machine it is from, and what to call that machine.
#include "base/files.h"
#include "base/strings.h"
#include "fleet/audit/identity.h"
#include "formats/load.h"

// What a machine is called until somebody names it, as patterns. The first few are no name at all.
static const char *const DEFAULT_NAMES[] = {
    "",       "localhost", "localhost.*", "(none)",    "ubuntu",   "ubuntu-server", "ubuntu-desktop",
    "debian", "fedora",    "archlinux",   "archiso",   "nixos",    "raspberrypi",   "pop-os",
    "kali",   "linux",     "alpine",      "steamdeck", "bazzite",  "buildroot",     "unknown",
    "centos", "rocky",     "mint",        "manjaro",   "opensuse", "tegra-ubuntu",  "docker-desktop",
};
enum { NO_NAME_COUNT = 4 };

static bool is_among_defaults(const char *name, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (matches_glob(name, DEFAULT_NAMES[i]))
            return true;
    return false;
}

// NVIDIA's driver gives the card's own UUID. Most others make one of the model or the PCI address, which
// equal machines share: Intel's is a hash of them, and AMD's and NVK's spell them out between zeros.
static bool has_serial_number(const HostDevice *device)
{
    const char *uuid = NODE_TEXT(device->summary, "uuid");
    if (!uuid || !uuid[strspn(uuid, "0-")] || device->is_software)
        return false;
    return equals(NODE_TEXT(device->summary, "driver"), "NVIDIA") ||
           (equals(NODE_TEXT(device->summary, "type"), "discrete") && !strstr(uuid, "000000") &&
            !equals(NODE_TEXT(device->summary, "vendor"), "Intel"));
}

bool is_numbered(const Node *name)
{
    return strpbrk(node_text(name), "0123456789");
}

HostEvidence host_evidence(Pool *pool, const Host *host)
{
    const Node *id = NODE_AT(host->report, "host", "id"), *name = NODE_AT(host->report, "host", "name");
    HostEvidence evidence = {node_text(id) ? id : NULL,
                             .file_stem =
                                 node_string(pool, report_host_name(pool->scratch, NULL, host->file))};
    // An importer names a host after the file that it read.
    if (node_text(name) && NODE_TEXT(host->report, "source", "file"))
        evidence.file_stem = name;
    else if (node_text(name) && *node_text(name))
        evidence.own_name = name;
    evidence.is_name_distinct =
        evidence.own_name && !is_among_defaults(node_text(name), COUNT_OF(DEFAULT_NAMES));
    FOR_EACH (device, host->devices)
        if (has_serial_number(device))
            PUSH(pool->kept, evidence.serials, NODE_AT(device->summary, "uuid"));
    return evidence;
}

void find_distinct_files(Hosts reports)
{
    bool do_names_vary = false;
    FOR_EACH (report, reports)
        do_names_vary |= report->evidence.file_stem != reports.items[0].evidence.file_stem;
    FOR_EACH (report, reports)
        report->evidence.is_file_distinct = do_names_vary && is_numbered(report->evidence.file_stem);
}

// The names that a host can go by, the best first. No two hosts have one path.
typedef enum { NAMED_BY_ITSELF, NAMED_BY_FILE, NAMED_BY_PLACE, NAMED_BY_PATH } HostNaming;

static const char *name_by(HostNaming naming, const Host *host)
{
    const char *const names[] = {node_text(host->evidence.own_name), node_text(host->evidence.file_stem),
                                 host->place, host->file};
    return names[naming];
}

typedef struct {
    Host host;
    HostNaming naming;
} NamedHost;

static int compare_named_hosts(const void *left, const void *right)
{
    const NamedHost *first = left, *second = right;
    int order = compare_naturally(first->host.name, second->host.name);
    return OR_ELSE(order, COMPARE(first->naming, second->naming));
}

// Of hosts sorted by name, those that share theirs take the next one. A host that alone has a name from a
// better source keeps it. False if none had to.
static bool rename_clashes(NamedHost *hosts, size_t count)
{
    bool has_renamed = false;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && equals(hosts[end].host.name, hosts[first].host.name);)
            end++;
        bool keeps_its_name = end == first + 1 || (hosts[first].naming < hosts[first + 1].naming &&
                                                   hosts[end - 1].naming < NAMED_BY_PATH);
        for (NamedHost *named = hosts + first + keeps_its_name; named < hosts + end; named++)
            if (named->naming < NAMED_BY_PATH) {
                named->host.name = name_by(++named->naming, &named->host);
                has_renamed = true;
            }
    }
    return has_renamed;
}

// In node7/report.json, the folder is named after the host.
static const char *alias_of(Arena *arena, const NamedHost *named)
{
    const Host *host = &named->host;
    if (named->naming < NAMED_BY_PLACE)
        return host->name;
    const Node *stem = host->evidence.file_stem;
    if (host->evidence.is_file_distinct || (is_numbered(stem) && stem == host->evidence.own_name))
        return node_text(stem);
    size_t folder_length = (size_t)(file_name(host->file) - host->file);
    return folder_length > 1 ? file_name(arena_strndup(arena, host->file, folder_length - 1)) : host->name;
}

static void note_namesakes(Arena *arena, Snapshot *snapshot)
{
    Numbering names = numbering_new(arena, snapshot->hosts.count);
    FOR_EACH (host, snapshot->hosts) {
        const Node *name = OR_ELSE(host->evidence.own_name, host->evidence.file_stem);
        size_t number = number_of(&names, KEY_OF(name));
        if (number >= snapshot->namesakes.count)
            PUSH(arena, snapshot->namesakes, (Namesakes){node_text(name)});
        PUSH(arena, snapshot->namesakes.items[number].hosts, host);
    }
    size_t kept = 0;
    FOR_EACH (namesakes, snapshot->namesakes)
        if (namesakes->hosts.count > 1)
            snapshot->namesakes.items[kept++] = *namesakes;
    snapshot->namesakes.count = kept;
}

void name_hosts(Arena *arena, Snapshot *snapshot)
{
    Arena *scratch = arena_child(arena);
    VECTOR(NamedHost) named = {0};
    FOR_EACH (host, snapshot->hosts) {
        const char *own = name_by(NAMED_BY_ITSELF, host);
        HostNaming naming = own && !is_among_defaults(own, NO_NAME_COUNT) ? NAMED_BY_ITSELF : NAMED_BY_FILE;
        host->name = name_by(naming, host);
        PUSH(scratch, named, {*host, naming});
    }
    do
        SORT(named, compare_named_hosts);
    while (rename_clashes(named.items, named.count));
    for (size_t i = 0; i < named.count; i++) {
        Host *host = &snapshot->hosts.items[i];
        *host = named.items[i].host;
        host->alias = alias_of(arena, &named.items[i]);
        const char *names[HOST_NAME_COUNT] = {host->name, host->alias, name_by(NAMED_BY_ITSELF, host)};
        for (size_t at = 0; at < HOST_NAME_COUNT; at++)
            host->policy_names[at] = at && names[at] == host->name ? NULL : names[at];
    }
    arena_release(scratch);
    note_namesakes(arena, snapshot);
}
