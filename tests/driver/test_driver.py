"""The test driver itself, checked through the loaders and with direct calls, so that it can be trusted."""

import signal
import subprocess
import sys

import pytest

from support.driver import Device, Driver, Fault, add_layer
from support.pinned import registry
from support.real_drivers import require_native_build

# Calls one query on the first device with no loader between: LIBRARY COMMAND STYPE CHAINED_STYPE [INPUT...].
DIRECT_CALL = """
import ctypes as c, sys
library, name, root, chained, *inputs = sys.argv[1:]
look_up = c.CDLL(library).vk_icdGetInstanceProcAddr
look_up.restype = c.c_void_p
def call(name, *arguments):
    c.CFUNCTYPE(c.c_int, *[c.c_void_p] * len(arguments))(look_up(None, name.encode()))(*arguments)
devices, count = (c.c_void_p * 2)(), c.c_uint32(2)
call("vkEnumeratePhysicalDevices", None, c.addressof(count), devices)
link = (c.c_size_t * 512)(int(chained))
output = (c.c_size_t * 512)(int(root), c.addressof(link) if int(chained) else 0)
call(name, devices[0], *map(int, inputs), *[output] * (name != "vkCreateDevice"))
"""
LIST_DEVICES = """
import ctypes as c
vulkan, instance, devices, count = c.CDLL("libvulkan.so.1"), c.c_void_p(), (c.c_void_p * 8)(), c.c_uint32(8)
assert vulkan.vkCreateInstance((c.c_size_t * 8)(1), None, c.byref(instance)) == 0
assert vulkan.vkEnumeratePhysicalDevices(instance, c.byref(count), devices) == 0
for device in devices[: count.value]:
    properties = c.create_string_buffer(1024)
    vulkan.vkGetPhysicalDeviceProperties(c.c_void_p(device), properties)
    print(c.string_at(c.addressof(properties) + 20).decode())
"""


@pytest.fixture(autouse=True)
def native():
    require_native_build()


def stype(struct):
    return registry().numbers[registry().structs[struct].stype] if struct else 0


@pytest.mark.parametrize(
    ("command", "root", "chained", "inputs", "complaint"),
    [
        (
            "vkGetPhysicalDeviceFeatures2",
            "VkPhysicalDeviceFeatures2",
            "VkPhysicalDeviceVulkan12Features",
            [],
            None,
        ),
        (
            "vkGetPhysicalDeviceFeatures2",
            "VkPhysicalDeviceFeatures2",
            "VkPhysicalDeviceVulkan13Features",
            [],
            "VkPhysicalDeviceVulkan13Features was not advertised",
        ),
        (
            "vkGetPhysicalDeviceFeatures2",
            "VkPhysicalDeviceFeatures2",
            "VkPhysicalDeviceVulkan12Properties",
            [],
            "does not belong in this chain",
        ),
        ("vkGetPhysicalDeviceFeatures2", "VkPhysicalDeviceProperties2", None, [], "has sType"),
        ("vkGetPhysicalDeviceFormatProperties", None, None, [37], None),
        ("vkGetPhysicalDeviceFormatProperties", None, None, [1000054000], "1000054000 was not advertised"),
        ("vkGetPhysicalDeviceToolProperties", None, None, [0], "ToolProperties was not advertised"),
        ("vkCreateDevice", None, None, [0, 0, 0], "vkCreateDevice was not allowed"),
    ],
)
def test_it_aborts_on_what_it_did_not_advertise(new_machine, command, root, chained, inputs, complaint):
    driver = Driver(new_machine(), Device(version="1.2"), Device("newer", version="1.3"))
    arguments = [driver.library, command, stype(root), stype(chained), *inputs]
    result = subprocess.run([sys.executable, "-c", DIRECT_CALL, *map(str, arguments)])
    assert result.returncode == (-signal.SIGABRT if complaint else 0)
    assert [complaint in line for line in driver.violations()] == ([True] if complaint else [])


def list_devices(machine):
    command = [sys.executable, "-c", LIST_DEVICES]
    return subprocess.run(command, env=machine.environment(), capture_output=True, text=True)


def test_copies_load_side_by_side(each_loader):
    Driver(each_loader, Device("first", version="1.1"), Device("second"))
    Driver(each_loader, Device("third", version="1.0"), Device.everything("fourth"))
    assert sorted(list_devices(each_loader).stdout.split()) == ["first", "fourth", "second", "third"]


def test_a_fault_strikes(machine):
    driver = Driver(machine, Device(), faults=[Fault("vkCreateInstance", "segv")])
    assert list_devices(machine).returncode == -signal.SIGSEGV
    assert driver.struck()


def test_the_layer_hides_a_device(each_loader):
    Driver(each_loader, Device("first"), Device("second"))
    add_layer(each_loader, "vkEnumeratePhysicalDevices", "hide")
    assert len(list_devices(each_loader).stdout.split()) == 1
