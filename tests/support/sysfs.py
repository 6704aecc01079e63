"""Puts PCI cards into a Machine's made-up /sys and /dev."""

VENDORS = {"amd": 0x1002, "intel": 0x8086, "nvidia": 0x10DE, "aspeed": 0x1A03, "matrox": 0x102B}
VGA, THREE_D, NETWORK = 0x030000, 0x030200, 0x020000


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
