#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "model/summary.h"
#include "registry.h"

#define NVIDIA(major, minor, patch) ((uint32_t)(major) << 22 | (minor) << 14 | (patch) << 6)
#define PROPRIETARY "VK_DRIVER_ID_NVIDIA_PROPRIETARY"

static void reads_as_the_maker_writes_it(void **state)
{
    (void)state;
    static const struct {
        DriverVersion version;
        const char *text;
    } CASES[] = {
        {{NVIDIA(535, 288, 1), VENDOR_NVIDIA, PROPRIETARY, "535.288.01"}, "535.288.01"},
        {{NVIDIA(570, 256, 3), VENDOR_NVIDIA, PROPRIETARY, "570.256.03"}, "570.256.03"},
        {{NVIDIA(576, 2, 0), VENDOR_NVIDIA, PROPRIETARY, NULL}, "576.02"},
        {{NVIDIA(495, 0, 0), VENDOR_NVIDIA, PROPRIETARY, "32.7.1"}, "495.00"},
        {{NVIDIA(390, 48, 5), VENDOR_NVIDIA, NULL, NULL}, "390.48.05"},
        {{API_VERSION(25, 0, 1), VENDOR_NVIDIA, "VK_DRIVER_ID_MESA_NVK", "Mesa 25.0.1"}, "25.0.1"},
        {{API_VERSION(22, 1, 99), VENDOR_NVIDIA, NULL, NULL}, "22.1.99"},
        {{101 << 14 | 6793, VENDOR_INTEL, "VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS", NULL}, "101.6793"},
        {{100 << 14 | 7922, VENDOR_INTEL, NULL, NULL}, "100.7922"},
        {{API_VERSION(18, 1, 4), VENDOR_INTEL, NULL, NULL}, "18.1.4"},
        {{10210, VENDOR_INTEL, "VK_DRIVER_ID_MOLTENVK", NULL}, "1.2.10"},
        {{1, 0x10005, "VK_DRIVER_ID_MESA_LLVMPIPE", "Mesa 22.3.6 (LLVM 15.0.6)"}, "22.3.6"},
        {{230000, 0x14e4, "VK_DRIVER_ID_BROADCOM_PROPRIETARY", NULL}, "23.0"},
        {{6210866, 0x1010, "VK_DRIVER_ID_IMAGINATION_PROPRIETARY", "1.17@6210866"}, "1.17@6210866"},
        {{API_VERSION(512, 800, 33), 0x5143, "VK_DRIVER_ID_QUALCOMM_PROPRIETARY", NULL}, "512.800.33"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(driver_version_text(&arena, CASES[i].version), CASES[i].text);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_as_the_maker_writes_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
