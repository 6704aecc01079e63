#include "model/pseudonyms.h"

#include <ctype.h>
#include <stdio.h>

#include "base/strings.h"

#define STAND_IN "PRIVATE"
#define LAYER_PREFIX "VK_LAYER_"
#define PCI_ADDRESS_SHAPE "0000:00:00.0"

// Whole names, as patterns with a space after each.
static const char PUBLIC_NAMES[] =
    ". .. ~ [A-Z]: USER usr local share lib lib32 lib64 libexec bin etc opt var run tmp mnt srv dev sys proc "
    "home users "
    "Users user .local .config .steam steam xdg vulkan icd.d implicit_layer.d explicit_layer.d "
    "loader_settings.d layers "
    "glvnd egl_vendor.d x86_64-linux-gnu i386-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf x86_64 flatpak "
    "exports "
    "extensions app GL default snap snapd desktop nix store opengl-driver opengl-driver-32 current-system "
    "wsl drivers "
    "cuda rocm amdgpu amdgpu-pro amdvlk mesa nvidia current homebrew Library Windows WINDOWS System32 "
    "system32 "
    "SysWOW64 DriverStore FileRepository dri dxg kfd nvidiactl nvidia[0-9] nvidia[0-9][0-9] mali0 kgsl-3d0 "
    "null nvidia-modeset card[0-9] "
    "renderD[0-9][0-9][0-9] bus pci devices class drm module wayland-[0-9] [0-9] "
    // The loader's filters.
    "~all~ ~implicit~ ~explicit~ ";

// The runs of letters that drivers' and layers' files are named from.
static const char PUBLIC_FILE_WORDS[] = "json so dll dylib icd lib libvulkan vulkan vk x i aarch arm armv l "
                                        "amd amdvlk pro radeon nvidia nv libnvidia libGLX "
                                        "libEGL libGL libGLdispatch libX libXext libxcb libwayland client "
                                        "libdrm amdgpu libLLVM libstdc libc libm libz "
                                        "libzstd libelf libexpat glcore glsi glvkspirv gpucomp tls rtcore "
                                        "producer layers intel hasvk igvk nvoglv nouveau lvp "
                                        "asahi broadcom dzn freedreno gfxstream panfrost powervr mesa virtio "
                                        "mali libmali swiftshader libvk MoltenVK "
                                        "libMoltenVK libd d core libdxcore VkLayer libVkLayer MESA INTEL "
                                        "device select overlay anti lag nullhw khronos "
                                        "validation steamoverlay steamfossilize MangoHud libMangoHud "
                                        "vkBasalt renderdoc capture loader settings test " STAND_IN " ";

// What follows VK_LAYER_ in published layers' names.
static const char PUBLIC_LAYER_MAKERS[] = "AMD ARM EOS FROG GOOGLE IMG INTEL KHRONOS LUNARG MANGOAPP "
                                          "MANGOHUD MESA ML MSFT NV OBS OW PRIMUS QCOM RENDERDOC "
                                          "ROCKSTAR RTSS TEST VALVE VKBASALT reshade " STAND_IN " ";

static bool is_listed(const char *list, const char *name)
{
    char pattern[32];
    for (size_t length; (length = strcspn(list, " ")); list += length + 1) {
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, list);
        if (matches_glob(name, pattern))
            return true;
    }
    return false;
}

static size_t count_letters(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] & 0x80)
        length++;
    return length;
}

// Of a manifest or a library, without its version; else "".
static const char *file_ending(const char *name)
{
    static const char *const ENDINGS[] = {".json", ".so", ".dll", ".dylib"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        for (const char *at = name; (at = strstr(at, ENDINGS[i])); at++)
            if (at > name && !count_letters(at + strlen(ENDINGS[i])))
                return ENDINGS[i];
    return "";
}

// Numbers in a driver's file name are versions and word sizes. An address, as in 10.0.0.7.json, comes first.
static bool is_public_file(Arena *arena, const char *name)
{
    if (isdigit((unsigned char)*name) && !matches_glob(name, "[0-9][0-9]_[a-z]*"))
        return false;
    for (const char *at = name; *at; at += OR_ELSE(count_letters(at), 1))
        if (count_letters(at) && !is_listed(PUBLIC_FILE_WORDS, arena_strndup(arena, at, count_letters(at))))
            return false;
    return *file_ending(name) || strchr(name, '*');
}

static bool is_stand_in(const char *name)
{
    return starts_with(name, STAND_IN) &&
           !name[strlen(STAND_IN) + strspn(name + strlen(STAND_IN), "0123456789")];
}

bool holds_pseudonym(const char *text)
{
    const char *numbered = strstr(text, STAND_IN);
    return (numbered && matches_glob(numbered, "*" STAND_IN "[0-9]*")) || strstr(text, "/USER") ||
           strstr(text, "\\USER");
}

// From 1, or 0 for a name that has not been hidden.
static size_t number_of_name(const Pseudonyms *names, const char *name)
{
    for (size_t i = 0; i < names->hidden.count; i++)
        if (equals(names->hidden.items[i], name))
            return i + 1;
    return 0;
}

static const char *stand_in(Pseudonyms *names, const char *name)
{
    if (!number_of_name(names, name))
        PUSH(names->arena, names->hidden, name);
    return arena_printf(names->arena, "%s" STAND_IN "%zu%s",
                        starts_with(name, LAYER_PREFIX) ? LAYER_PREFIX : "", number_of_name(names, name),
                        file_ending(name));
}

const char *anonymous_layer(Pseudonyms *names, const char *layer)
{
    const char *maker = starts_with(layer, LAYER_PREFIX) ? layer + strlen(LAYER_PREFIX) : "";
    bool is_public = !*layer || is_stand_in(layer) ||
                     is_listed(PUBLIC_LAYER_MAKERS, arena_strndup(names->arena, maker, count_letters(maker)));
    return is_public ? layer : stand_in(names, layer);
}

static const char *anonymous_name(Pseudonyms *names, const char *folder, const char *name)
{
    if (*name && (equals(folder, "home") || equals_in_any_case(folder, "users") || equals(folder, "user"))) {
        PUSH(names->arena, names->people, name);
        return "USER";
    }
    if (starts_with(name, LAYER_PREFIX) && !*file_ending(name))
        return anonymous_layer(names, name);
    bool is_public =
        !*name || is_stand_in(name) || is_listed(PUBLIC_NAMES, name) || is_public_file(names->arena, name);
    return is_public ? name : stand_in(names, name);
}

const char *anonymous_path(Pseudonyms *names, const char *path)
{
    Names pieces = {0};
    for (const char *folder = ""; *path;) {
        size_t length = strcspn(path, "/\\");
        const char *name = arena_strndup(names->arena, path, length);
        PUSH(names->arena, pieces, anonymous_name(names, folder, name));
        PUSH(names->arena, pieces, arena_strndup(names->arena, path + length, strspn(path + length, "/\\")));
        path += length + strspn(path + length, "/\\");
        folder = name;
    }
    return join(names->arena, pieces, "");
}

#define WORD_ENDS " \t\n\"'`()[]<>,;:="

// 0 unless the text begins in this shape, where a 0 is any hexadecimal digit.
static size_t shape_length(const char *text, const char *shape)
{
    size_t length = 0;
    while (shape[length] &&
           (shape[length] == '0' ? isxdigit((unsigned char)text[length]) : text[length] == shape[length]))
        length++;
    return shape[length] ? 0 : length;
}

static size_t uuid_length(const char *text)
{
    return shape_length(text, "00000000-0000-0000-0000-000000000000");
}

// A folder's name may hold spaces, so a path goes on to a later word that has a slash within it.
static size_t word_length(const char *text, bool is_path)
{
    size_t length = strcspn(text, WORD_ENDS);
    for (size_t end = length, words = 0; is_path && text[end] == ' ' && words < 3; words++) {
        const char *word = text + end + 1;
        size_t more = strcspn(word, WORD_ENDS), before_slash = strcspn(word, "/\\");
        if (!more || !before_slash)
            break;
        end += 1 + more;
        if (before_slash < more)
            return end + word_length(text + end, true);
    }
    return length;
}

// The variable that turns a layer off is also its author's to name.
static const char *anonymous_switch(Pseudonyms *names, const char *variable)
{
    Names words = split(names->arena, variable, "_");
    FOR_EACH (word, words)
        if (is_listed(PUBLIC_LAYER_MAKERS, *word) || is_listed("NODEVICE LOADER ", *word))
            return variable;
    return is_stand_in(variable) ? variable : stand_in(names, variable);
}

// As in "built by jdoe on marvin". A user called `a` or `nvidia` is too easily another word even there.
static bool names_a_person(const Pseudonyms *names, const char *word_before, const char *word)
{
    bool is_introduced = !*word_before || is_listed("by for on from as of at [Uu]ser [Hh]ost ", word_before);
    return is_introduced && strlen(word) > 2 && names_contain(names->people, word) &&
           !is_listed(PUBLIC_NAMES, word);
}

static const char *anonymous_word(Pseudonyms *names, const char *word, bool is_path)
{
    if (is_path || *file_ending(word) || strchr(word, '@') || names_contain(names->quoted, word))
        return anonymous_path(names, word);
    if (starts_with(word, LAYER_PREFIX) && !equals(word, "VK_LAYER_PATH"))
        return anonymous_layer(names, word);
    for (const char *at = word; *at; at++)
        if (uuid_length(at))
            return arena_printf(names->arena, "%.*sUUID%s", (int)(at - word), word,
                                anonymous_word(names, at + uuid_length(at), false));
    return word;
}

// The length of a quoted name with spaces or the like in it, which no word would match, if one begins here.
static size_t quoted_phrase_length(const Pseudonyms *names, const char *text)
{
    size_t longest = 0;
    FOR_EACH (name, names->quoted)
        if (strpbrk(*name, WORD_ENDS) && starts_with(text, *name) && strlen(*name) > longest)
            longest = strlen(*name);
    return longest;
}

const char *anonymous_sentence(Pseudonyms *names, const char *sentence)
{
    // An error in a JSON file ends by quoting the file.
    const char *excerpt = strstr(sentence, ", at `");
    if (excerpt)
        sentence = arena_printf(names->arena, "%.*s%s", (int)(excerpt - sentence), sentence,
                                ends_with(sentence, ".") ? "." : "");
    Names pieces = {0};
    for (const char *at = sentence, *word_before = ""; *at;) {
        bool is_url = at > sentence && at[-1] == ':' && starts_with(at, "//");
        bool is_path = (strchr("/\\", *at) && !is_url) || starts_with(at, "~/") || starts_with(at, "./") ||
                       starts_with(at, "../");
        size_t length = OR_ELSE(quoted_phrase_length(names, at), word_length(at, is_path));
        // A PCI address is one word, or its bus could be taken for a host such as c1.
        if (length < shape_length(at, PCI_ADDRESS_SHAPE))
            length = strlen(PCI_ADDRESS_SHAPE);
        // A full stop is the sentence's own, unless a known name ends in it.
        length -= length > 1 && at[length - 1] == '.' &&
                  !names_contain(names->quoted, arena_strndup(names->arena, at, length));
        const char *word = arena_strndup(names->arena, at, OR_ELSE(length, 1));
        if (!length || is_url)
            PUSH(names->arena, pieces, word);
        else if (starts_with(at + length, "=1, or remove the layer"))
            PUSH(names->arena, pieces, anonymous_switch(names, word));
        else if (names_a_person(names, word_before, word))
            PUSH(names->arena, pieces, stand_in(names, word));
        else
            PUSH(names->arena, pieces, anonymous_word(names, word, is_path));
        word_before = length ? word : word_before;
        at += strlen(word);
    }
    return join(names->arena, pieces, "");
}
