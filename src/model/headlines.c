#include "model/headlines.h"

#include "base/strings.h"

#define FEATURE(name, structure, member)                                                                     \
    {                                                                                                        \
        name, NULL, "VkPhysicalDevice" structure, member                                                     \
    }

const Headline HEADLINES[] = {
    FEATURE("ray-tracing", "RayTracingPipelineFeaturesKHR", "rayTracingPipeline"),
    FEATURE("ray-query", "RayQueryFeaturesKHR", "rayQuery"),
    FEATURE("mesh-shader", "MeshShaderFeaturesEXT", "meshShader"),
    FEATURE("cooperative-matrix", "CooperativeMatrixFeaturesKHR", "cooperativeMatrix"),
    FEATURE("generated-commands", "DeviceGeneratedCommandsFeaturesEXT", "deviceGeneratedCommands"),
    FEATURE("generated-compute", "DeviceGeneratedCommandsComputeFeaturesNV", "deviceGeneratedCompute"),
    FEATURE("buffer-address", "BufferDeviceAddressFeatures", "bufferDeviceAddress"),
    FEATURE("sparse", "Features", "sparseBinding"),
    {"video-decode", "VK_KHR_video_decode_queue"},
    {"video-encode", "VK_KHR_video_encode_queue"},
    {"tosa", "VK_ARM_data_graph_instruction_set_tosa"},
    FEATURE("fp64", "Features", "shaderFloat64"),
    FEATURE("fp16", "ShaderFloat16Int8Features", "shaderFloat16"),
    FEATURE("bf16", "ShaderBfloat16FeaturesKHR", "shaderBFloat16Type"),
    FEATURE("fp8", "ShaderFloat8FeaturesEXT", "shaderFloat8"),
    FEATURE("int64", "Features", "shaderInt64"),
    FEATURE("int8", "ShaderFloat16Int8Features", "shaderInt8"),
    {0},
};

const Headline *headline_named(const char *name)
{
    const Headline *headline = HEADLINES;
    while (headline->name && !equals_in_any_case(headline->name, name))
        headline++;
    return headline->name ? headline : NULL;
}

Reading read_named_member(const DeviceView *device, const char *structure, const char *member)
{
    Field field = field_named(structure, member);
    return field.member ? view_field(device, field, promotion_twin(field)) : (Reading){PRESENCE_UNKNOWN};
}

Reading read_named_struct(const DeviceView *device, const char *structure)
{
    const StructInfo *info = registry_struct(structure);
    return info ? view_struct(device, info) : (Reading){PRESENCE_UNKNOWN};
}

Support headline_support(const DeviceView *device, const Headline *headline)
{
    Reading reading = headline->extension
                          ? view_extension(device, headline->extension)
                          : read_named_member(device, headline->feature_struct, headline->feature);
    if (reading.presence == PRESENCE_UNKNOWN)
        return SUPPORT_UNKNOWN;
    return reading.value && !yyjson_is_false(reading.value) ? SUPPORT_YES : SUPPORT_NO;
}
