// What write_pattern and check_pattern have in common. pattern.c runs them.
#include "hash.glsl"

layout(local_size_x = 128) in;

layout(push_constant) uniform PatternArguments {
    uint seed, mask, flip, rotation;
    uint span; // how many quads each workgroup has
};

layout(binding = 0, std430) buffer Memory {
    uvec4 quads[];
};

uvec4 pattern_at(uint quad)
{
    return rotate_words(hash_word(seed + quad * 4 + uvec4(0, 1, 2, 3)) & mask, rotation) ^ flip;
}
