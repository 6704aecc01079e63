#include "worker/protocol.h"

bool is_finished(const Assignment *assignment, int device)
{
    FOR_EACH (finished, assignment->finished)
        if (*finished == device)
            return true;
    return false;
}

int count_faults(const Assignment *assignment, int device, bool only_hangs)
{
    int count = 0;
    FOR_EACH (fault, assignment->faults)
        count +=
            fault->step.device == device && fault->step.kind != STEP_PROBE && (fault->is_hang || !only_hangs);
    return count;
}

void set_step_text(char *target, const char *text)
{
    size_t length = text ? bounded_length(text, STEP_TEXT_SIZE - 1) : 0;
    memcpy(target, text ? text : "", length);
    target[length] = '\0';
}

// An assignment travels as JSON. Paths and variables need not be UTF-8, and must arrive as they are.

static void add_pair(DraftStore *drafts, Draft *list, const char *first, const char *second)
{
    Draft *pair = yyjson_mut_arr_add_arr(drafts, list);
    yyjson_mut_arr_add_str(drafts, pair, first);
    yyjson_mut_arr_add_str(drafts, pair, second);
}

static void add_fault(DraftStore *drafts, Draft *list, const Fault *fault)
{
    Draft *entry = yyjson_mut_arr_add_obj(drafts, list);
    yyjson_mut_obj_add_int(drafts, entry, "kind", fault->step.kind);
    yyjson_mut_obj_add_int(drafts, entry, "device", fault->step.device);
    yyjson_mut_obj_add_uint(drafts, entry, "input", fault->step.input);
    yyjson_mut_obj_add_str(drafts, entry, "name", fault->step.name);
    yyjson_mut_obj_add_str(drafts, entry, "structure", fault->step.structure);
    yyjson_mut_obj_add_bool(drafts, entry, "isHang", fault->is_hang);
    yyjson_mut_obj_add_str(drafts, entry, "cause", fault->cause);
}

const char *assignment_to_text(Arena *arena, const Assignment *assignment)
{
    DraftStore *drafts = draft_store_new(arena);
    Draft *root = yyjson_mut_obj(drafts);
    yyjson_mut_obj_add_int(drafts, root, "depth", assignment->depth);
    yyjson_mut_obj_add_int(drafts, root, "layers", assignment->layers);
    yyjson_mut_obj_add_int(drafts, root, "probedDevice", assignment->probed_device);
    yyjson_mut_obj_add_bool(drafts, root, "keepsDisplay", assignment->keeps_display);
    yyjson_mut_obj_add_bool(drafts, root, "probesInFull", assignment->probes_in_full);
    yyjson_mut_obj_add_bool(drafts, root, "sharesMemory", assignment->probed_memory.is_shared);
    yyjson_mut_obj_add_bool(drafts, root, "isSoftware", assignment->probed_memory.is_software);
    yyjson_mut_obj_add_uint(drafts, root, "hostFreeBytes", assignment->probed_memory.host_free_bytes);
    yyjson_mut_obj_add_bool(drafts, root, "onlyScans", assignment->only_scans);
    yyjson_mut_obj_add_bool(drafts, root, "isOneDriver", assignment->is_one_driver);
    Draft *drivers = yyjson_mut_obj_add_arr(drafts, root, "drivers");
    FOR_EACH (driver, assignment->drivers)
        add_pair(drafts, drivers, driver->manifest, driver->library);
    Draft *environment = yyjson_mut_obj_add_arr(drafts, root, "environment");
    FOR_EACH (variable, assignment->environment)
        add_pair(drafts, environment, variable->name, variable->value);
    draft_set(drafts, root, "probes",
              yyjson_mut_arr_with_str(drafts, assignment->probes.items, assignment->probes.count));
    Draft *finished = yyjson_mut_obj_add_arr(drafts, root, "finished");
    FOR_EACH (device, assignment->finished)
        yyjson_mut_arr_add_int(drafts, finished, *device);
    Draft *faults = yyjson_mut_obj_add_arr(drafts, root, "faults");
    FOR_EACH (fault, assignment->faults)
        add_fault(drafts, faults, fault);
    yyjson_alc allocator = json_allocator(arena);
    return yyjson_mut_val_write_opts(root, YYJSON_WRITE_ALLOW_INVALID_UNICODE, &allocator, NULL, NULL);
}

static const char *text_at(Json *pair, size_t index)
{
    return yyjson_get_str(yyjson_arr_get(pair, index));
}

static Fault read_fault(Json *entry)
{
    Fault fault = {{(StepKind)JSON_UINT(entry, "kind"), yyjson_get_int(JSON_AT(entry, "device")),
                    (unsigned)JSON_UINT(entry, "input")},
                   yyjson_is_true(JSON_AT(entry, "isHang")),
                   JSON_STRING(entry, "cause")};
    set_step_text(fault.step.name, JSON_STRING(entry, "name"));
    set_step_text(fault.step.structure, JSON_STRING(entry, "structure"));
    return fault;
}

bool assignment_from_text(Arena *arena, const char *text, size_t size, Assignment *assignment)
{
    yyjson_alc allocator = json_allocator(arena);
    Json *root = yyjson_doc_get_root(
        yyjson_read_opts((char *)text, size, YYJSON_READ_ALLOW_INVALID_UNICODE, &allocator, NULL));
    *assignment = (Assignment){(Depth)JSON_UINT(root, "depth"),
                               .layers = (LayerListing)JSON_UINT(root, "layers"),
                               .probed_device = yyjson_get_int(JSON_AT(root, "probedDevice")),
                               .keeps_display = yyjson_is_true(JSON_AT(root, "keepsDisplay")),
                               .is_one_driver = yyjson_is_true(JSON_AT(root, "isOneDriver")),
                               .only_scans = yyjson_is_true(JSON_AT(root, "onlyScans")),
                               .probes_in_full = yyjson_is_true(JSON_AT(root, "probesInFull"))};
    assignment->probed_memory =
        (ProbedMemory){yyjson_is_true(JSON_AT(root, "sharesMemory")),
                       yyjson_is_true(JSON_AT(root, "isSoftware")), JSON_UINT(root, "hostFreeBytes")};
    JSON_EACH (pair, JSON_AT(root, "drivers"))
        PUSH(arena, assignment->drivers, {text_at(pair, 0), text_at(pair, 1)});
    JSON_EACH (pair, JSON_AT(root, "environment"))
        PUSH(arena, assignment->environment, {text_at(pair, 0), text_at(pair, 1)});
    JSON_EACH (name, JSON_AT(root, "probes"))
        PUSH(arena, assignment->probes, yyjson_get_str(name));
    JSON_EACH (device, JSON_AT(root, "finished"))
        PUSH(arena, assignment->finished, yyjson_get_int(device));
    JSON_EACH (entry, JSON_AT(root, "faults"))
        PUSH(arena, assignment->faults, read_fault(entry));
    return root;
}
