// Reading registry files, and stopping with the file and line when one is wrong.
#pragma once

#include <libxml/tree.h>
#include <stdbool.h>

#include "base/arena.h"

// The generator runs once and exits, so one arena holds all that it makes.
extern Arena memory;

// The <registry> element of a file. Entities are never expanded and nothing else is opened.
xmlNode *xml_load_registry(const char *path);

_Noreturn void die(const xmlNode *where, const char *format, ...) PRINTF_LIKE(2, 3);

// NULL where there is none.
const char *xml_attribute(const xmlNode *node, const char *name);
const char *xml_needed_attribute(const xmlNode *node, const char *name);
xmlNode *xml_child(const xmlNode *parent, const char *tag);
const char *xml_child_text(const xmlNode *parent, const char *tag);
// An element's text without its <comment>s, with single spaces.
const char *xml_code(const xmlNode *node);
bool xml_list_has(const char *comma_list, const char *item);

// The first element from `node` on that has this tag and is meant for Vulkan, not Vulkan SC alone.
xmlNode *xml_next(xmlNode *node, const char *tag);

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is a name that is declared
#define XML_EACH(child, parent, tag)                                                                         \
    for (xmlNode *child = xml_child(parent, tag); child; (child) = xml_next((child)->next, tag))
// NOLINTEND(bugprone-macro-parentheses)
