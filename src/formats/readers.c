#include "formats/readers.h"

#include "formats/import/devsim.h"
#include "formats/vulkaninfo/printout.h"

static bool has_profile_called(Json *root, const char *prefix)
{
    JSON_EACH_KEY (name, profile, JSON_AT(root, "profiles"))
        if (starts_with(name, prefix))
            return true;
    return false;
}

static bool is_own_report(Json *root)
{
    return JSON_AT(root, "schemaVersion");
}

static bool is_vulkaninfo_profile(Json *root)
{
    return has_profile_called(root, "VP_VULKANINFO_");
}

static bool is_gpuinfo_profile(Json *root)
{
    return has_profile_called(root, "VP_GPUINFO_");
}

static bool is_exported_profile(Json *root)
{
    return has_profile_called(root, "VP_CAPSDUMP_");
}

// CapsViewer has `profiles` too, as an array.
static bool is_requirements(Json *root)
{
    return yyjson_is_obj(JSON_AT(root, "profiles"));
}

static bool is_capsviewer(Json *root)
{
    return yyjson_is_obj(JSON_AT(root, "environment")) && JSON_AT(root, "properties");
}

static bool is_devsim(Json *root)
{
    return contains_in_any_case(JSON_STRING(root, "$schema"), "devsim") ||
           JSON_AT(root, "ArrayOfVkQueueFamilyProperties");
}

static const FormatReader READERS[] = {
    [FILE_CAPSDUMP] = {"a capsdump report", NULL, is_own_report},
    [FILE_VULKANINFO] = {"a vulkaninfo report", "vulkaninfo", is_vulkaninfo_profile, import_vulkaninfo},
    [FILE_GPUINFO] = {"a gpuinfo.org export", "gpuinfo", is_gpuinfo_profile, import_gpuinfo},
    [FILE_EXPORTED_PROFILE] = {"a profile exported by capsdump", "profile", is_exported_profile,
                               import_exported_profile},
    [FILE_REQUIREMENTS] = {"a requirements file", NULL, is_requirements},
    [FILE_CAPSVIEWER] = {"a VulkanCapsViewer report", "capsviewer", is_capsviewer, import_capsviewer},
    [FILE_DEVSIM] = {"a DevSim file", "devsim", is_devsim, import_devsim},
    [FILE_VULKANINFO_HTML] = {"vulkaninfo's HTML output", "vulkaninfo-html",
                              .find_in_text = find_vulkaninfo_html, import_vulkaninfo_html},
    [FILE_VULKANINFO_TEXT] = {"vulkaninfo's text output", "vulkaninfo-text",
                              .find_in_text = find_vulkaninfo_text, import_vulkaninfo_text},
    [FILE_OTHER] = {"JSON of a kind that capsdump does not know"},
};

const FormatReader *format_reader(FileKind kind)
{
    return &READERS[kind];
}

FileKind file_kind(Json *root)
{
    FileKind kind = 0;
    while (kind < FILE_OTHER && !(READERS[kind].matches_json && READERS[kind].matches_json(root)))
        kind++;
    return kind;
}

FileKind text_file_kind(const char *bytes, size_t size)
{
    FileKind kind = 0;
    while (kind < FILE_OTHER && !(READERS[kind].find_in_text && READERS[kind].find_in_text(bytes, size)))
        kind++;
    return kind;
}

const char *file_kind_text(FileKind kind)
{
    return READERS[kind].description;
}
