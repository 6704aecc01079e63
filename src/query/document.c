#include "query/document.h"

#include "base/strings.h"

void document_copy(DraftStore *drafts, Draft *object, const char *key, Json *value)
{
    yyjson_mut_obj_add_val(drafts, object, key, draft_copy(drafts, value));
}

void document_name_device(DraftStore *drafts, Draft *object, Json *device)
{
    document_copy(drafts, object, "device", JSON_AT(device, "summary", "name"));
    document_copy(drafts, object, "deviceIndex", JSON_AT(device, "index"));
}

bool lacks_devices(Json *report)
{
    return yyjson_is_true(JSON_AT(report, "source", "loses", "devices"));
}

void document_add_errors(DraftStore *drafts, Draft *problems, Json *report)
{
    JSON_EACH (problem, JSON_AT(report, "problems"))
        if (equals(JSON_STRING(problem, "severity"), "error") ||
            equals(JSON_STRING(problem, "code"), "import-cut-off"))
            draft_append(problems, yyjson_val_mut_copy(drafts, problem));
}
