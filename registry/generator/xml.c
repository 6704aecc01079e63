#include "xml.h"

#include <errno.h>
#include <fcntl.h>
#include <libxml/parser.h>
#include <unistd.h>

#include "base/strings.h"

Arena memory;

_Noreturn void die(const xmlNode *where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *message = arena_vprintf(&memory, format, values);
    va_end(values);
    if (where)
        fprintf(stderr, "%s:%ld: ", where->doc->URL, xmlGetLineNo(where));
    fprintf(stderr, "error: %s\n", message);
    _exit(EXIT_FAILURE);
}

xmlNode *xml_load_registry(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        die(NULL, "cannot open %s: %s", path, strerror(errno));
    xmlDoc *document = xmlReadFd(
        file, path, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    close(file);
    if (!document) {
        const xmlError *error = xmlGetLastError();
        const char *cause = error && error->message ? error->message : "unreadable";
        die(NULL, "%s:%d: not well-formed XML, or cut off: %.*s", path, error ? error->line : 1,
            (int)strcspn(cause, "\n"), cause);
    }
    xmlNode *root = xmlDocGetRootElement(document);
    if (document->intSubset)
        die(root, "a registry has no DOCTYPE; the entities of this one are not loaded");
    if (!equals((const char *)root->name, "registry"))
        die(root, "not a Vulkan registry: the root element is <%s>", root->name);
    return root;
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *attribute = xmlHasProp(node, (const xmlChar *)name);
    return attribute && attribute->children ? (const char *)attribute->children->content : NULL;
}

const char *xml_needed_attribute(const xmlNode *node, const char *name)
{
    const char *value = xml_attribute(node, name);
    if (!value)
        die(node, "<%s> has no `%s`", node->name, name);
    return value;
}

bool xml_list_has(const char *comma_list, const char *item)
{
    return names_contain(split(&memory, comma_list, ","), item);
}

xmlNode *xml_next(xmlNode *node, const char *tag)
{
    for (; node; node = node->next) {
        if (node->type != XML_ELEMENT_NODE || !equals((const char *)node->name, tag))
            continue;
        const char *apis = xml_attribute(node, "api");
        if (!apis || xml_list_has(apis, "vulkan"))
            return node;
    }
    return NULL;
}

xmlNode *xml_child(const xmlNode *parent, const char *tag)
{
    return parent ? xml_next(parent->children, tag) : NULL;
}

const char *xml_child_text(const xmlNode *parent, const char *tag)
{
    const xmlNode *child = xml_child(parent, tag);
    return child && child->children ? (const char *)child->children->content : NULL;
}

const char *xml_code(const xmlNode *node)
{
    Names pieces = {0};
    for (const xmlNode *child = node->children; child; child = child->next) {
        bool is_element = child->type == XML_ELEMENT_NODE;
        if (is_element && equals((const char *)child->name, "comment"))
            continue;
        const xmlNode *text = is_element ? child->children : child;
        if (text && text->type == XML_TEXT_NODE)
            PUSH(&memory, pieces, (const char *)text->content);
    }
    return join(&memory, split(&memory, join(&memory, pieces, ""), " \t\r\n"), " ");
}
