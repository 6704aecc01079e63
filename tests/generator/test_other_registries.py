"""Whole builds with -DCAPSDUMP_VK_XML."""

import shutil
import struct
import subprocess

import pytest

from support.builds import build_from
from support.driver import Device, Driver
from support.machine import strict_json
from support.pinned import KHRONOS_XML

STRUCT = "VkPhysicalDeviceTeleportPropertiesEXT"
STYPE = "VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TELEPORT_PROPERTIES_EXT"
QUERY = "vkGetPhysicalDeviceTeleportModesEXT"
SAME_SIGNATURE = "vkGetPhysicalDeviceCalibrateableTimeDomainsKHR"
ADDITIONS = {
    "</types>": f"""
        <type category="enum" name="VkTeleportModeEXT"/>
        <type category="struct" name="{STRUCT}" returnedonly="true"
              structextends="VkPhysicalDeviceProperties2">
            <member values="{STYPE}"><type>VkStructureType</type> <name>sType</name></member>
            <member optional="true"><type>void</type>* <name>pNext</name></member>
            <member limittype="max"><type>uint64_t</type> <name>maxDistance</name></member>
            <member limittype="exact"><type>VkTeleportModeEXT</type> <name>mode</name></member>
            <member limittype="max"><type>float</type> <name>accuracy</name>[2]</member>
            <member limittype="bitmask"><type>VkShaderStageFlags</type> <name>stages</name></member>
        </type>""",
    "<commands": """
        <enums name="VkTeleportModeEXT" type="enum">
            <enum value="7" name="VK_TELEPORT_MODE_FAR_EXT"/>
        </enums>""",
    "</commands>": f"""
        <command successcodes="VK_SUCCESS,VK_INCOMPLETE">
            <proto><type>VkResult</type> <name>{QUERY}</name></proto>
            <param><type>VkPhysicalDevice</type> <name>physicalDevice</name></param>
            <param optional="false,true"><type>uint32_t</type>* <name>pModeCount</name></param>
            <param len="pModeCount"><type>VkTeleportModeEXT</type>* <name>pModes</name></param>
        </command>""",
    "</extensions>": f"""
        <extension name="VK_EXT_teleport" number="9001" type="device" supported="vulkan"><require>
            <enum value="1" name="VK_EXT_TELEPORT_SPEC_VERSION"/>
            <enum value="&quot;VK_EXT_teleport&quot;" name="VK_EXT_TELEPORT_EXTENSION_NAME"/>
            <enum offset="0" extends="VkStructureType" name="{STYPE}"/>
            <type name="{STRUCT}"/><type name="VkTeleportModeEXT"/><command name="{QUERY}"/>
        </require></extension>""",
}


def report_of(program, machine):
    result = subprocess.run([program, "--json"], env=machine.environment(), capture_output=True)
    assert result.returncode == 0, result.stderr
    return strict_json(result.stdout)


def test_a_struct_and_an_enumeration_added_to_the_registry_reach_the_json(machine, tmp_path):
    text = KHRONOS_XML.read_text()
    for place, addition in ADDITIONS.items():
        text = text.replace(place, addition + place, 1)
    (tmp_path / "vk.xml").write_text(text)
    shutil.copy(KHRONOS_XML.with_name("video.xml"), tmp_path)
    program = build_from(tmp_path / "vk.xml", tmp_path / "build")

    device = Device(extensions=["VK_EXT_teleport", "VK_KHR_calibrated_timestamps"])
    words = struct.unpack("6I", struct.pack("Qi2fI", 2**63 + 1, 7, 0.5, 1.25, 0x21))
    device.settings["rawStructs"] = [[1_009_000_000, *words]]
    device.answers[SAME_SIGNATURE][0].value = [{"VkTimeDomainKHR": 7}, {"VkTimeDomainKHR": 8}]
    driver = Driver(machine, device)
    driver.extra_names[QUERY] = SAME_SIGNATURE
    driver.save()
    (reported,) = report_of(program, machine)["devices"]
    assert reported["properties"][STRUCT] == {
        "maxDistance": 2**63 + 1,
        "mode": "VK_TELEPORT_MODE_FAR_EXT",
        "accuracy": [0.5, 1.25],
        "stages": ["VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_COMPUTE_BIT"],
    }
    assert reported["queries"][QUERY] == ["VK_TELEPORT_MODE_FAR_EXT", 8]


def test_a_build_from_debian_12s_registry_reports_what_that_registry_has(machine, tmp_path):
    program = build_from("/usr/share/vulkan/registry/vk.xml", tmp_path / "build")
    newer = "VK_NV_device_generated_commands_compute"
    device = Device(version="1.2", extensions=["VK_AMD_shader_core_properties2", newer])
    Driver(machine, device)
    report = report_of(program, machine)
    if report["tool"]["registry"] != "1.3.239":
        pytest.skip("the system's registry is not Debian 12's")
    amd = "VkPhysicalDeviceShaderCoreProperties2AMD"
    assert report["devices"][0]["properties"][amd] == device.properties[amd]
    assert [problem for problem in report["problems"] if newer in problem["message"]]
