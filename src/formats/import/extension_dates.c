// From comparing Khronos's vk.xml of header versions 162, 239 and 363 (Debian's libvulkan-dev) and 231, 296,
// 328 and 341 (conda-forge's headers). Any other `present_at` is the schema of a gpuinfo.org export that
// lists the extension, among those in https://github.com/KhronosGroup/Vulkan-Profiles.
#include "formats/import/extension_dates.h"

#include "base/arena.h"

const ExtensionDates extension_dates[] = {
    {162, 168,
     "VK_KHR_workgroup_memory_explicit_layout VK_KHR_zero_initialize_workgroup_memory "
     "VK_VALVE_mutable_descriptor_type"},
    {162, 170, "VK_KHR_synchronization2"},
    {162, 175,
     "VK_EXT_color_write_enable VK_EXT_vertex_input_dynamic_state VK_NV_acquire_winrt_display "
     "VK_NV_inherited_viewport_scissor"},
    {162, 182,
     "VK_EXT_extended_dynamic_state2 VK_EXT_global_priority_query VK_EXT_multi_draw "
     "VK_EXT_physical_device_drm VK_EXT_provoking_vertex VK_KHR_shader_subgroup_uniform_control_flow"},
    {162, 215,
     "VK_EXT_depth_clip_control VK_EXT_image_2d_view_of_3d VK_EXT_primitive_topology_list_restart "
     "VK_EXT_shader_atomic_float2 VK_EXT_ycbcr_2plane_444_formats VK_KHR_dynamic_rendering "
     "VK_KHR_format_feature_flags2 VK_KHR_global_priority VK_KHR_maintenance4 "
     "VK_KHR_shader_integer_dot_product"},
    {162, 217,
     "VK_AMD_shader_early_and_late_fragment_tests VK_EXT_border_color_swizzle VK_EXT_image_view_min_lod "
     "VK_EXT_load_store_op_none VK_EXT_non_seamless_cube_map VK_EXT_pageable_device_local_memory "
     "VK_KHR_ray_tracing_maintenance1"},
    {162, 231,
     "VK_ARM_rasterization_order_attachment_access VK_ARM_shader_core_builtins "
     "VK_EXT_attachment_feedback_loop_layout VK_EXT_depth_clamp_zero_one "
     "VK_EXT_device_address_binding_report VK_EXT_device_fault VK_EXT_extended_dynamic_state3 "
     "VK_EXT_graphics_pipeline_library VK_EXT_image_compression_control "
     "VK_EXT_image_compression_control_swapchain VK_EXT_legacy_dithering VK_EXT_mesh_shader "
     "VK_EXT_metal_objects VK_EXT_multisampled_render_to_single_sampled VK_EXT_mutable_descriptor_type "
     "VK_EXT_opacity_micromap VK_EXT_pipeline_properties VK_EXT_pipeline_protected_access "
     "VK_EXT_pipeline_robustness VK_EXT_primitives_generated_query "
     "VK_EXT_rasterization_order_attachment_access VK_EXT_rgba10x6_formats VK_EXT_shader_module_identifier "
     "VK_EXT_subpass_merge_feedback VK_FUCHSIA_buffer_collection VK_FUCHSIA_external_memory "
     "VK_FUCHSIA_external_semaphore VK_HUAWEI_invocation_mask VK_HUAWEI_subpass_shading "
     "VK_KHR_fragment_shader_barycentric VK_KHR_present_id VK_KHR_present_wait VK_KHR_video_decode_queue "
     "VK_KHR_video_encode_queue VK_KHR_video_queue VK_NVX_binary_import VK_NV_external_memory_rdma "
     "VK_NV_linear_color_attachment VK_NV_optical_flow VK_NV_present_barrier VK_NV_ray_tracing_motion_blur "
     "VK_QCOM_fragment_density_map_offset VK_QCOM_image_processing VK_QCOM_tile_properties "
     "VK_SEC_amigo_profiling VK_VALVE_descriptor_set_host_mapping"},
    {231, 239,
     "VK_EXT_descriptor_buffer VK_EXT_swapchain_maintenance1 VK_HUAWEI_cluster_culling_shader "
     "VK_KHR_video_decode_h264 VK_KHR_video_decode_h265 VK_NV_copy_memory_indirect "
     "VK_NV_memory_decompression VK_NV_ray_tracing_invocation_reorder VK_QCOM_multiview_per_view_viewports"},
    {239, 242, "VK_EXT_image_sliced_view_of_3d VK_EXT_pipeline_library_group_handles VK_NV_low_latency"},
    {239, 246, "VK_KHR_map_memory2"},
    {239, 296,
     "VK_AMDX_shader_enqueue VK_AMD_anti_lag VK_ANDROID_external_format_resolve VK_ARM_render_pass_striped "
     "VK_ARM_scheduling_controls VK_ARM_shader_core_properties "
     "VK_EXT_attachment_feedback_loop_dynamic_state VK_EXT_depth_bias_control VK_EXT_depth_clamp_control "
     "VK_EXT_device_generated_commands VK_EXT_dynamic_rendering_unused_attachments "
     "VK_EXT_external_memory_acquire_unmodified VK_EXT_frame_boundary VK_EXT_host_image_copy "
     "VK_EXT_legacy_vertex_attributes VK_EXT_map_memory_placed VK_EXT_nested_command_buffer "
     "VK_EXT_shader_object VK_EXT_shader_replicated_composites VK_EXT_shader_tile_image "
     "VK_IMG_relaxed_line_rasterization VK_KHR_calibrated_timestamps VK_KHR_compute_shader_derivatives "
     "VK_KHR_cooperative_matrix VK_KHR_dynamic_rendering_local_read VK_KHR_index_type_uint8 "
     "VK_KHR_line_rasterization VK_KHR_load_store_op_none VK_KHR_maintenance5 VK_KHR_maintenance6 "
     "VK_KHR_maintenance7 VK_KHR_pipeline_binary VK_KHR_ray_tracing_position_fetch "
     "VK_KHR_shader_expect_assume VK_KHR_shader_float_controls2 VK_KHR_shader_maximal_reconvergence "
     "VK_KHR_shader_quad_control VK_KHR_shader_relaxed_extended_instruction VK_KHR_shader_subgroup_rotate "
     "VK_KHR_vertex_attribute_divisor VK_KHR_video_decode_av1 VK_KHR_video_encode_h264 "
     "VK_KHR_video_encode_h265 VK_KHR_video_maintenance1 VK_MESA_image_alignment_control "
     "VK_MSFT_layered_driver VK_NV_command_buffer_inheritance VK_NV_cuda_kernel_launch "
     "VK_NV_descriptor_pool_overallocation VK_NV_device_generated_commands_compute "
     "VK_NV_displacement_micromap VK_NV_extended_sparse_address_space VK_NV_low_latency2 "
     "VK_NV_per_stage_descriptor_set VK_NV_raw_access_chains VK_NV_ray_tracing_validation "
     "VK_NV_shader_atomic_float16_vector VK_QCOM_filter_cubic_clamp VK_QCOM_filter_cubic_weights "
     "VK_QCOM_image_processing2 VK_QCOM_multiview_per_view_render_areas VK_QCOM_ycbcr_degamma "
     "VK_QNX_external_memory_screen_buffer"},
    {296, 328,
     "VK_AMDX_dense_geometry_format VK_ARM_data_graph VK_ARM_format_pack VK_ARM_pipeline_opacity_micromap "
     "VK_ARM_tensors VK_EXT_external_memory_metal VK_EXT_fragment_density_map_offset "
     "VK_EXT_present_mode_fifo_latest_ready VK_EXT_shader_float8 VK_EXT_vertex_attribute_robustness "
     "VK_EXT_zero_initialize_device_memory VK_HUAWEI_hdr_vivid VK_KHR_copy_memory_indirect "
     "VK_KHR_depth_clamp_zero_one VK_KHR_maintenance8 VK_KHR_maintenance9 VK_KHR_present_id2 "
     "VK_KHR_present_mode_fifo_latest_ready VK_KHR_present_wait2 VK_KHR_robustness2 VK_KHR_shader_bfloat16 "
     "VK_KHR_shader_untyped_pointers VK_KHR_swapchain_maintenance1 VK_KHR_unified_image_layouts "
     "VK_KHR_video_decode_vp9 VK_KHR_video_encode_av1 VK_KHR_video_encode_intra_refresh "
     "VK_KHR_video_encode_quantization_map VK_KHR_video_maintenance2 VK_NV_cluster_acceleration_structure "
     "VK_NV_cooperative_matrix2 VK_NV_cooperative_vector VK_NV_external_compute_queue "
     "VK_NV_partitioned_acceleration_structure VK_NV_present_metering "
     "VK_NV_ray_tracing_linear_swept_spheres VK_QCOM_tile_memory_heap VK_QCOM_tile_shading "
     "VK_SEC_pipeline_cache_incremental_mode VK_VALVE_fragment_density_map_layered "
     "VK_VALVE_video_encode_rgb_conversion"},
    {328, 341,
     "VK_ARM_performance_counters_by_region VK_EXT_custom_resolve VK_EXT_descriptor_heap "
     "VK_EXT_memory_decompression VK_EXT_present_timing VK_EXT_ray_tracing_invocation_reorder "
     "VK_EXT_shader_64bit_indexing VK_EXT_shader_long_vector VK_EXT_shader_subgroup_partitioned "
     "VK_EXT_shader_uniform_buffer_unsized_array VK_EXT_texture_compression_astc_3d "
     "VK_KHR_internally_synchronized_queues VK_KHR_maintenance10 VK_KHR_shader_fma "
     "VK_NV_compute_occupancy_priority VK_NV_push_constant_bank VK_OHOS_external_memory "
     "VK_QCOM_data_graph_model"},
    {341, 363,
     "VK_AMD_gpa_interface VK_ARM_data_graph_instruction_set_tosa "
     "VK_ARM_data_graph_neural_accelerator_statistics VK_ARM_data_graph_optical_flow "
     "VK_ARM_shader_instrumentation VK_ARM_tensor_controls VK_EXT_cooperative_matrix_maintenance1 "
     "VK_EXT_image_tiling_control VK_EXT_multisampled_render_to_swapchain VK_EXT_primitive_restart_index "
     "VK_EXT_shader_ocp_microscaling_types VK_EXT_shader_split_barrier VK_IMG_filter_linear_2d "
     "VK_INTEL_device_info VK_KHR_device_address_commands VK_KHR_device_fault VK_KHR_extended_flags "
     "VK_KHR_maintenance11 VK_KHR_opacity_micromap VK_KHR_pipeline_library_group_handles "
     "VK_KHR_shader_abort VK_KHR_shader_constant_data VK_KHR_video_encode_feedback2 "
     "VK_NV_cooperative_matrix_decode_vector VK_NV_private_data_base_handle "
     "VK_QCOM_cooperative_matrix_conversion VK_QCOM_elapsed_timer_query VK_QCOM_image_processing3 "
     "VK_QCOM_queue_perf_hint VK_QCOM_shader_multiple_wait_queues VK_SEC_throttle_hint "
     "VK_VALVE_buffer_device_address_allocation_alignment VK_VALVE_shader_mixed_float_dot_product"},
};
const size_t extension_dates_count = COUNT_OF(extension_dates);
