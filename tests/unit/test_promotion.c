#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/strings.h"
#include "model/promotion.h"

static Field twin_of(const char *struct_name, const char *member)
{
    const StructInfo *structure = registry_struct(struct_name);
    return promotion_twin((Field){structure, struct_member(structure, member)});
}

static void every_promoted_member_has_a_twin_that_leads_back(void **state)
{
    (void)state;
    size_t pairs = 0;
    for (const StructInfo *single = registry_structs; single < registry_structs + registry_struct_count;
         single++)
        for (size_t i = 0; aggregate_of(single) && i < single->member_count; i++) {
            Field twin = promotion_twin((Field){single, &single->members[i]});
            assert_non_null(twin.member);
            assert_int_equal(twin.member->kind, single->members[i].kind);
            assert_ptr_equal(promotion_twin(twin).member, &single->members[i]);
            pairs++;
        }
    assert_true(pairs > 200);
}

static void a_name_alone_makes_no_twin(void **state)
{
    (void)state;
    assert_null(twin_of("VkPhysicalDeviceBufferDeviceAddressFeaturesEXT", "bufferDeviceAddress").member);
    assert_null(
        twin_of("VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT", "maxVertexAttribDivisor").member);
    assert_null(twin_of("VkPhysicalDeviceVulkan12Features", "drawIndirectCount").member);
    assert_string_equal(twin_of("VkPhysicalDeviceVulkan12Features", "bufferDeviceAddress").structure->name,
                        "VkPhysicalDeviceBufferDeviceAddressFeatures");
}

static void a_twin_may_have_another_name(void **state)
{
    (void)state;
    assert_string_equal(twin_of("VkPhysicalDeviceSubgroupProperties", "supportedStages").member->name,
                        "subgroupSupportedStages");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_promoted_member_has_a_twin_that_leads_back),
        cmocka_unit_test(a_name_alone_makes_no_twin),
        cmocka_unit_test(a_twin_may_have_another_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
