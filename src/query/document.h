// What the JSON documents of `get`, `check`, `pick` and `diff` spell alike.
#pragma once

#include "base/json.h"

void document_copy(DraftStore *drafts, Draft *object, const char *key, Json *value);
// Adds "device" and "deviceIndex", which are null for NULL.
void document_name_device(DraftStore *drafts, Draft *object, Json *device);
// Whether the file ended before the last of the machine's devices.
bool lacks_devices(Json *report);
// Appends those of the report's problems that leave it incomplete: its errors, and a file that was cut off.
void document_add_errors(DraftStore *drafts, Draft *problems, Json *report);
