// What a gpuinfo.org export may have left out, for `source.loses`.
#include <limits.h>

#include "base/strings.h"
#include "formats/import/profiles.h"

// The device extensions that Khronos had published by each of these header versions, and not by the one
// before. The registry does not say. Exports that are later than the table use a schema of their own day.
static const struct {
    long header;
    const char *const *extensions;
} PUBLISHED[] = {
    {162, (const char *const[]){"VK_EXT_4444_formats",
                                "VK_EXT_custom_border_color",
                                "VK_EXT_device_memory_report",
                                "VK_EXT_extended_dynamic_state",
                                "VK_EXT_fragment_density_map2",
                                "VK_EXT_image_robustness",
                                "VK_EXT_pipeline_creation_cache_control",
                                "VK_EXT_private_data",
                                "VK_EXT_robustness2",
                                "VK_EXT_shader_atomic_float",
                                "VK_EXT_shader_image_atomic_int64",
                                "VK_KHR_acceleration_structure",
                                "VK_KHR_copy_commands2",
                                "VK_KHR_deferred_host_operations",
                                "VK_KHR_fragment_shading_rate",
                                "VK_KHR_pipeline_library",
                                "VK_KHR_portability_subset",
                                "VK_KHR_ray_query",
                                "VK_KHR_ray_tracing_pipeline",
                                "VK_KHR_shader_non_semantic_info",
                                "VK_KHR_shader_terminate_invocation",
                                "VK_NV_device_diagnostics_config",
                                "VK_NV_device_generated_commands",
                                "VK_NV_fragment_shading_rate_enums",
                                "VK_QCOM_render_pass_shader_resolve",
                                "VK_QCOM_render_pass_store_ops",
                                "VK_QCOM_render_pass_transform",
                                "VK_QCOM_rotated_copy_commands",
                                NULL}},
    {168, (const char *const[]){"VK_KHR_workgroup_memory_explicit_layout",
                                "VK_KHR_zero_initialize_workgroup_memory", "VK_NV_acquire_winrt_display",
                                "VK_VALVE_mutable_descriptor_type", NULL}},
    {170, (const char *const[]){"VK_KHR_synchronization2", NULL}},
    {175, (const char *const[]){"VK_EXT_color_write_enable", "VK_EXT_vertex_input_dynamic_state",
                                "VK_EXT_ycbcr_2plane_444_formats", "VK_FUCHSIA_external_memory",
                                "VK_FUCHSIA_external_semaphore", "VK_NV_inherited_viewport_scissor", NULL}},
    {182, (const char *const[]){"VK_EXT_extended_dynamic_state2", "VK_EXT_global_priority_query",
                                "VK_EXT_multi_draw", "VK_EXT_physical_device_drm", "VK_EXT_provoking_vertex",
                                "VK_HUAWEI_subpass_shading", "VK_KHR_shader_subgroup_uniform_control_flow",
                                "VK_NVX_binary_import", "VK_NV_ray_tracing_motion_blur", NULL}},
    {204, (const char *const[]){"VK_ARM_rasterization_order_attachment_access",
                                "VK_EXT_border_color_swizzle",
                                "VK_EXT_depth_clip_control",
                                "VK_EXT_image_view_min_lod",
                                "VK_EXT_load_store_op_none",
                                "VK_EXT_pageable_device_local_memory",
                                "VK_EXT_primitive_topology_list_restart",
                                "VK_EXT_rgba10x6_formats",
                                "VK_EXT_shader_atomic_float2",
                                "VK_FUCHSIA_buffer_collection",
                                "VK_HUAWEI_invocation_mask",
                                "VK_KHR_dynamic_rendering",
                                "VK_KHR_format_feature_flags2",
                                "VK_KHR_global_priority",
                                "VK_KHR_maintenance4",
                                "VK_KHR_present_id",
                                "VK_KHR_present_wait",
                                "VK_KHR_shader_integer_dot_product",
                                "VK_NV_external_memory_rdma",
                                "VK_NV_linear_color_attachment",
                                "VK_QCOM_fragment_density_map_offset",
                                NULL}},
    {215,
     (const char *const[]){"VK_AMD_shader_early_and_late_fragment_tests", "VK_EXT_graphics_pipeline_library",
                           "VK_EXT_image_2d_view_of_3d", "VK_EXT_image_compression_control",
                           "VK_EXT_image_compression_control_swapchain", "VK_EXT_pipeline_properties",
                           "VK_EXT_primitives_generated_query", "VK_EXT_subpass_merge_feedback",
                           "VK_KHR_fragment_shader_barycentric", "VK_KHR_ray_tracing_maintenance1",
                           "VK_VALVE_descriptor_set_host_mapping", NULL}},
    {217, (const char *const[]){"VK_EXT_metal_objects", "VK_EXT_non_seamless_cube_map", NULL}},
    {231, (const char *const[]){"VK_EXT_attachment_feedback_loop_layout",
                                "VK_EXT_depth_clamp_zero_one",
                                "VK_EXT_device_address_binding_report",
                                "VK_EXT_device_fault",
                                "VK_EXT_extended_dynamic_state3",
                                "VK_EXT_legacy_dithering",
                                "VK_EXT_mesh_shader",
                                "VK_EXT_multisampled_render_to_single_sampled",
                                "VK_EXT_mutable_descriptor_type",
                                "VK_EXT_opacity_micromap",
                                "VK_EXT_pipeline_protected_access",
                                "VK_EXT_pipeline_robustness",
                                "VK_EXT_rasterization_order_attachment_access",
                                "VK_EXT_shader_module_identifier",
                                "VK_NV_optical_flow",
                                "VK_NV_present_barrier",
                                "VK_QCOM_image_processing",
                                "VK_QCOM_tile_properties",
                                "VK_SEC_amigo_profiling",
                                NULL}},
    {239,
     (const char *const[]){"VK_ARM_shader_core_builtins", "VK_EXT_descriptor_buffer",
                           "VK_EXT_swapchain_maintenance1", "VK_HUAWEI_cluster_culling_shader",
                           "VK_KHR_video_decode_h264", "VK_KHR_video_decode_h265",
                           "VK_KHR_video_decode_queue", "VK_KHR_video_queue", "VK_NV_copy_memory_indirect",
                           "VK_NV_memory_decompression", "VK_NV_ray_tracing_invocation_reorder",
                           "VK_QCOM_multiview_per_view_viewports", NULL}},
    {242, (const char *const[]){"VK_ARM_shader_core_properties", "VK_EXT_image_sliced_view_of_3d",
                                "VK_EXT_pipeline_library_group_handles", "VK_NV_low_latency",
                                "VK_QCOM_multiview_per_view_render_areas", NULL}},
    {246, (const char *const[]){"VK_EXT_shader_object", "VK_EXT_shader_tile_image", "VK_KHR_map_memory2",
                                "VK_NV_displacement_micromap", NULL}},
    {275, (const char *const[]){"VK_AMDX_shader_enqueue",
                                "VK_ANDROID_external_format_resolve",
                                "VK_ARM_render_pass_striped",
                                "VK_ARM_scheduling_controls",
                                "VK_EXT_attachment_feedback_loop_dynamic_state",
                                "VK_EXT_depth_bias_control",
                                "VK_EXT_dynamic_rendering_unused_attachments",
                                "VK_EXT_external_memory_acquire_unmodified",
                                "VK_EXT_frame_boundary",
                                "VK_EXT_host_image_copy",
                                "VK_EXT_nested_command_buffer",
                                "VK_IMG_relaxed_line_rasterization",
                                "VK_KHR_calibrated_timestamps",
                                "VK_KHR_cooperative_matrix",
                                "VK_KHR_maintenance5",
                                "VK_KHR_maintenance6",
                                "VK_KHR_ray_tracing_position_fetch",
                                "VK_KHR_vertex_attribute_divisor",
                                "VK_KHR_video_encode_h264",
                                "VK_KHR_video_encode_h265",
                                "VK_KHR_video_encode_queue",
                                "VK_KHR_video_maintenance1",
                                "VK_MSFT_layered_driver",
                                "VK_NV_cuda_kernel_launch",
                                "VK_NV_descriptor_pool_overallocation",
                                "VK_NV_device_generated_commands_compute",
                                "VK_NV_extended_sparse_address_space",
                                "VK_NV_low_latency2",
                                "VK_NV_per_stage_descriptor_set",
                                "VK_QCOM_filter_cubic_clamp",
                                "VK_QCOM_filter_cubic_weights",
                                "VK_QCOM_image_processing2",
                                "VK_QCOM_ycbcr_degamma",
                                "VK_QNX_external_memory_screen_buffer",
                                NULL}},
    {281, (const char *const[]){"VK_EXT_map_memory_placed", "VK_KHR_dynamic_rendering_local_read",
                                "VK_KHR_index_type_uint8", "VK_KHR_line_rasterization",
                                "VK_KHR_load_store_op_none", "VK_KHR_shader_expect_assume",
                                "VK_KHR_shader_float_controls2", "VK_KHR_shader_maximal_reconvergence",
                                "VK_KHR_shader_quad_control", "VK_KHR_shader_subgroup_rotate",
                                "VK_KHR_video_decode_av1", "VK_NV_raw_access_chains",
                                "VK_NV_ray_tracing_validation", "VK_NV_shader_atomic_float16_vector", NULL}},
};

// Khronos's pace: 204 in January 2022, and at most three more each month.
static long header_of_the_day(const char *date)
{
    enum { FIRST_YEAR = 2022, FIRST_HEADER = 204, HEADERS_PER_MONTH = 3, MONTHS = 12 };
    long year = strtol(date, NULL, 10), month = strtol(date + strlen("2022-"), NULL, 10);
    return FIRST_HEADER + HEADERS_PER_MONTH * ((year - FIRST_YEAR) * MONTHS + month);
}

// An export has only the extensions of its schema: that of the device's own header version if the site
// has it, as in "profiles-0.8.1-175.json", else the site's latest, which has lagged by up to half a year.
static void record_lost_extensions(Import *import, const char *schema)
{
    enum { GREATEST_LAG = 30 };
    const char *date = DRAFT_STRING(import->source, "date"), *dash = schema ? strrchr(schema, '-') : NULL;
    long newest = date ? header_of_the_day(date) : LONG_MAX;
    long known = dash ? strtol(dash + 1, NULL, 10) : 0;
    if (!known && date)
        known = newest - GREATEST_LAG;
    Draft *lost = yyjson_mut_obj_add_arr(import->drafts, import_losses(import), "extensions");
    // AMD's drivers had this one for years before the registry did.
    yyjson_mut_arr_add_str(import->drafts, lost, "VK_AMD_gpa_interface");
    for (size_t i = 0; i < COUNT_OF(PUBLISHED) && (i == 0 || PUBLISHED[i - 1].header < newest); i++)
        for (const char *const *name = PUBLISHED[i].extensions; PUBLISHED[i].header > known && *name; name++)
            if (!sources_have(&import->sources, *name))
                yyjson_mut_arr_add_str(import->drafts, lost, *name);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "unregisteredExtensions");
}

// The site names flags from lists of its own, which stop early.
static void record_lost_flags(Import *import)
{
    static const struct {
        const char *type;
        uint64_t kept;
    } LISTS[] = {
        {"VkFormatFeatureFlagBits", 0xdfff}, {"VkFormatFeatureFlagBits2", 0xdfff}, {"VkQueueFlagBits", 0xf},
        {"VkShaderStageFlagBits", 0x3fff},   {"VkSubgroupFeatureFlagBits", 0x1ff},
    };
    Draft *lost = yyjson_mut_obj_add_arr(import->drafts, import_losses(import), "flags");
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const EnumInfo *type = registry_enum(LISTS[i].type);
        for (size_t j = 0; type && j < type->count; j++) {
            uint64_t bit = (uint64_t)type->values[j].value;
            if (bit & ~LISTS[i].kept && !(bit & (bit - 1)))
                yyjson_mut_arr_add_str(import->drafts, lost, type->values[j].name);
        }
    }
}

void record_gpuinfo_losses(Import *import, const char *schema)
{
    yyjson_mut_obj_add_uint(import->drafts, import_losses(import), "floatDigits", PROFILE_FLOAT_DIGITS);
    yyjson_mut_obj_add_true(import->drafts, import_losses(import), "bigIntegers");
    record_lost_flags(import);
    record_lost_extensions(import, schema);
}
