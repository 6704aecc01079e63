// The input sources that the plan names.
#pragma once

#include "worker/plan.h"

// Queries whose answers become others' inputs.
#define QUERY_QUEUE_FAMILIES "vkGetPhysicalDeviceQueueFamilyProperties2"
#define QUERY_COUNTERS "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR"
#define QUERY_VIDEO_CAPABILITIES "vkGetPhysicalDeviceVideoCapabilitiesKHR"
#define QUERY_IMAGE_LIMITS "vkGetPhysicalDeviceImageFormatProperties2"
#define QUERY_DISPLAYS "vkGetPhysicalDeviceDisplayProperties2KHR"
#define QUERY_PLANES "vkGetPhysicalDeviceDisplayPlaneProperties2KHR"
#define QUERY_PLANE_DISPLAYS "vkGetDisplayPlaneSupportedDisplaysKHR"
#define QUERY_DISPLAY_MODES "vkGetDisplayModeProperties2KHR"
#define QUERY_SURFACE_SUPPORT "vkGetPhysicalDeviceSurfaceSupportKHR"
#define QUERY_PRESENT_MODES "vkGetPhysicalDeviceSurfacePresentModesKHR"

// inputs_device.c
InputSource queue_families, all_counters_of_each_family, data_graph_engines, optical_flow_operations,
    matrix_scopes, small_tensor, layer_names;
// inputs_image.c
InputSource image_kinds, sparse_image_kinds;
// inputs_presentation.c
InputSource displays, display_planes, modes_on_planes, families_on_xcb, families_on_xlib, families_on_wayland,
    families_on_win32, families_on_surfaces, exclusive_surfaces, supported_surfaces,
    surfaces_and_present_modes;
// inputs_video.c
InputSource video_profiles, video_format_uses, video_quality_levels;
Names video_capability_structs(Session *session, Draft *input);
Names video_format_structs(Session *session, Draft *input);
Names video_quality_structs(Session *session, Draft *input);

// For the sources themselves (inputs.c).

Draft *earlier_answer(const Session *session, const char *query);
// Appends a copy of `base`, or an empty input if that is NULL, and returns it.
Draft *add_input(Session *session, Draft *inputs, Draft *base);
void copy_into(Session *session, Draft *input, const char *key, Draft *value);
// Sets a member to one named value, as a list if it holds flags.
void set_named(Session *session, Draft *input, const char *key, const char *name, bool as_flags);
// Adds an empty chained struct and returns it; NULL if the device does not have that struct.
Draft *add_chained(Session *session, Draft *input, const char *structure);
// NULL unless the device has it.
const Enumerant *provided_value(const Session *session, const char *name);
// The values of an enum that the device has. For flags, the single bits.
Names provided_values(Session *session, const EnumInfo *enumeration);

// Every input of a row: those of its source, crossed with its axes.
Draft *inputs_of(Session *session, const PlanRow *row);
