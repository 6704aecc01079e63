// hash_word of harness.h.
#define DEFINE_HASH(Type)                  \
    Type hash_word(Type counter)           \
    {                                      \
        Type word = counter * 0x9E3779B1u; \
        return word ^ (word >> 16);        \
    }
DEFINE_HASH(uint)
DEFINE_HASH(uvec4)

// rotate_word of pattern.h.
uvec4 rotate_words(uvec4 words, uint bits)
{
    return words << bits | words >> (32 - bits) % 32;
}
