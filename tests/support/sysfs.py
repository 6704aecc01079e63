"""Puts PCI cards into a Machine's made-up /sys and /dev."""

VENDORS = {"amd": 0x1002, "intel": 0x8086, "nvidia": 0x10DE, "aspeed": 0x1A03, "matrox": 0x102B}
VENDORS |= {"microsoft": 0x1414, "virtio": 0x1AF4, "vmware": 0x15AD, "google": 0x1AE0}
VGA, THREE_D, NETWORK, ACCELERATOR = 0x030000, 0x030200, 0x020000, 0x120000


def add_file(machine, path, text=""):
    file = machine.sysroot / path.lstrip("/")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def add_card(machine, address, vendor, kernel_driver, *, device=0x73BF, kind=VGA, **attributes):
    """Returns the card's node in /dev, which exists unless no kernel driver is bound."""
    folder = f"/sys/bus/pci/devices/{address}"
    attributes = {
        "vendor": f"{VENDORS[vendor]:#06x}",
        "device": f"{device:#06x}",
        "class": f"{kind:#08x}",
        "numa_node": -1,
        **attributes,
    }
    for name, value in attributes.items():
        card = add_file(machine, f"{folder}/{name}", f"{value}\n").parent
    if not kernel_driver:
        return None
    (card / "driver").symlink_to(f"../../../bus/pci/drivers/{kernel_driver}")
    minor = len(list(card.parent.iterdir())) - 1
    if kernel_driver == "nvidia":
        add_file(machine, f"/proc/driver/nvidia/gpus/{address}/information", f"Device Minor: \t {minor}\n")
        return add_file(machine, f"/dev/nvidia{minor}")
    (card / f"drm/renderD{128 + minor}").mkdir(parents=True)
    return add_file(machine, f"/dev/dri/renderD{128 + minor}")


def card_folder(machine, address):
    return machine.sysroot / "sys/bus/pci/devices" / address


def link(speed, max_speed, width, max_width):
    return {
        "current_link_speed": f"{speed} GT/s PCIe",
        "max_link_speed": f"{max_speed} GT/s PCIe",
        "current_link_width": width,
        "max_link_width": max_width,
    }


def put_behind(machine, address, *bridges):
    """Moves a card below bridges in /sys/devices. Each is ("vendor:device", its link), root port first."""
    folder = "/sys/devices/pci0000:00"
    for bus, (ids, attributes) in enumerate(bridges):
        folder += f"/0000:{bus:02x}:01.0"
        vendor, device = (f"0x{number}" for number in ids.split(":"))
        for name, value in {"vendor": vendor, "device": device, "class": "0x060400", **attributes}.items():
            bridge = add_file(machine, f"{folder}/{name}", f"{value}\n").parent
    card = card_folder(machine, address)
    card.symlink_to(card.rename(bridge / address))


def add_render_node(machine, device, kernel_driver, minor=128):
    """A DRM device at that path below /sys/devices. Returns its node in /dev."""
    folder = add_file(machine, f"/sys/devices/{device}/uevent").parent
    (folder / "driver").symlink_to(f"../../bus/platform/drivers/{kernel_driver}")
    entry = add_file(machine, f"/sys/class/drm/renderD{minor}/dev").parent
    (entry / "device").symlink_to(folder)
    return add_file(machine, f"/dev/dri/renderD{minor}")


def set_distribution(machine, name, like=""):
    add_file(machine, "/etc/os-release", f'PRETTY_NAME="{name} Linux"\nID={name}\nID_LIKE="{like}"\n')
