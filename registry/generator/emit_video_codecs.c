// video_codecs.c: <videocodecs>, with inheritance resolved and each codec's profiles spelled out.
#include "emit.h"

typedef VECTOR(const xmlNode *) Lineage; // a codec after the categories that it extends

static Lineage lineage_of(const xmlNode *codec)
{
    Lineage lineage = {0};
    // Looking only at earlier codecs rules out loops.
    XML_EACH (base, codec->parent, "videocodec") {
        if (base == codec)
            break;
        if (equals(xml_attribute(base, "name"), xml_attribute(codec, "extend")))
            lineage = lineage_of(base);
    }
    if (xml_attribute(codec, "extend") && !lineage.count)
        die(codec, "%s: it extends no earlier codec", xml_attribute(codec, "name"));
    PUSH(&memory, lineage, codec);
    return lineage;
}

// Writes one profile for each choice of a value for `member` and for every member after it.
static void emit_profiles(FILE *out, xmlNode *member, const char *name, const char *settings)
{
    if (!member) {
        fprintf(out, "        {\"%s\", (const VideoSetting[]){%s{0}}},\n", name, settings);
        return;
    }
    XML_EACH (value, member, "videoprofile")
        emit_profiles(
            out, xml_next(member->next, "videoprofilemember"),
            arena_printf(&memory, "%s%s%s", name, *name ? " " : "", xml_needed_attribute(value, "name")),
            arena_printf(&memory, "%s{\"%s\", \"%s\"}, ", settings, xml_needed_attribute(member, "name"),
                         xml_needed_attribute(value, "value")));
}

static void emit_struct_names(FILE *out, const xmlNode *parent, const char *tag)
{
    XML_EACH (node, parent, tag)
        fprintf(out, "\"%s\", ", xml_needed_attribute(node, "struct"));
}

static void emit_format_use(FILE *out, Lineage lineage, const xmlNode *use)
{
    const char *name = xml_attribute(use, "name");
    fprintf(out, "        {\"%s\", \"%s\", ", name, xml_needed_attribute(use, "usage"));
    const xmlNode *need = xml_child(use, "videorequirecapabilities");
    if (need && (xml_next(need->next, "videorequirecapabilities") ||
                 strpbrk(xml_needed_attribute(need, "value"), "+,")))
        die(need, "%s: cannot handle a video format that needs several capabilities", name);
    if (need)
        fprintf(out, "\"%s\", \"%s\", \"%s\", ", xml_needed_attribute(need, "struct"),
                xml_needed_attribute(need, "member"), xml_needed_attribute(need, "value"));
    fputs(".properties = (const char *const[]){", out);
    FOR_EACH (codec, lineage)
        XML_EACH (part, *codec, "videoformat")
            if (part == use || equals(xml_attribute(part, "extend"), name))
                emit_struct_names(out, part, "videoformatproperties");
    fputs("NULL}},\n", out);
}

static void emit_codec(FILE *out, const xmlNode *codec)
{
    const char *name = xml_needed_attribute(codec, "name");
    const xmlNode *profiles = xml_child(codec, "videoprofiles");
    if (!profiles || xml_next(profiles->next, "videoprofiles"))
        die(codec, "%s: cannot handle a codec without exactly one profile struct", name);
    fprintf(out, "    {\"%s\", \"%s\", \"%s\", (const VideoProfile[]){\n", name,
            xml_attribute(codec, "value"), xml_needed_attribute(profiles, "struct"));
    emit_profiles(out, xml_child(profiles, "videoprofilemember"), "", "");

    Lineage lineage = lineage_of(codec);
    fputs("        {0}},\n     (const char *const[]){", out);
    FOR_EACH (part, lineage)
        emit_struct_names(out, *part, "videocapabilities");
    fputs("NULL},\n     (const VideoFormatUse[]){\n", out);
    FOR_EACH (part, lineage)
        XML_EACH (use, *part, "videoformat")
            if (xml_attribute(use, "name"))
                emit_format_use(out, lineage, use);
    fputs("        {0}}},\n", out);
}

void emit_video_codecs(FILE *out, const Model *model)
{
    fputs("#include \"registry.h\"\n\nconst VideoCodec registry_video_codecs[] = {\n", out);
    XML_EACH (codec, xml_child(model->root, "videocodecs"), "videocodec")
        if (xml_attribute(codec, "value"))
            emit_codec(out, codec);
    fputs("    {0},\n};\n", out);
}
