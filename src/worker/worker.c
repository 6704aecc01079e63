// A worker from start to end: the loader, an instance, then each device or each probe.

#include "worker/worker.h"
#include "base/strings.h"
#include "model/summary.h"
#include "worker/ask.h"
#include "worker/device.h"
#include "worker/libraries.h"
#include "worker/loader.h"
#include "worker/probes/probe.h"
#include "worker/surfaces.h"

// The instance extensions that are always enabled. The others are mostly about surfaces and displays, and can
// make a driver connect to a window system, so they wait for --full.
static const char *const HARMLESS_EXTENSIONS[] = {
    "VK_KHR_portability_enumeration",      "VK_KHR_get_physical_device_properties2",
    "VK_KHR_device_group_creation",        "VK_KHR_external_fence_capabilities",
    "VK_KHR_external_memory_capabilities", "VK_KHR_external_semaphore_capabilities",
};

enum { SPARE_LENT_BYTES = 1 << 20, USUAL_RECORD_BYTES = 3 << 19 };

typedef struct {
    Session session;
    SourceSet enabled, offered; // instance extensions
    int device_count;
} WorkerState;

static void prepare_environment(const Assignment *assignment)
{
    FOR_EACH (variable, assignment->environment)
        os_set_variable(variable->name, variable->value);
    // Some drivers show only the GPU behind the display, or wait for a dead one.
    if (!assignment->keeps_display) {
        os_set_variable("DISPLAY", NULL);
        os_set_variable("WAYLAND_DISPLAY", NULL);
    }
    if (assignment->probes.count)
        probe_prepare_environment();
}

static uint32_t newest_known_version(void)
{
    uint32_t newest = 0;
    for (size_t i = 0; i < registry_source_count; i++)
        if (registry_sources[i].kind == SOURCE_CORE)
            newest = registry_sources[i].version;
    return newest;
}

static void learn_version(Session *session)
{
    // A loader without this command is 1.0, and may refuse a request for more. Any other takes any
    // version, and its own does not limit what its devices can be asked.
    uint32_t loader_version = session->api_version = API_VERSION(1, 0, 0);
    if (session->get_command(NULL, "vkEnumerateInstanceVersion")) {
        sources_add_core(&session->sources, API_VERSION(1, 1, 0));
        uint32_t version = (uint32_t)yyjson_mut_get_uint(ask_plainly(session, "vkEnumerateInstanceVersion"));
        loader_version = version ? version : API_VERSION(1, 1, 0);
        session->api_version = newest_known_version();
    }
    sources_add_core(&session->sources, loader_version);
    send_record(session, "instance", "apiVersion",
                yyjson_mut_str(session->drafts, api_version_text(session->arena, loader_version)));
}

static Names choose_extensions(WorkerState *worker)
{
    Session *session = &worker->session;
    const Assignment *assignment = session->assignment;
    Draft *listed = ask_extensions(session, "vkEnumerateInstanceExtensionProperties", NULL);
    send_record(session, "instance", "extensions", listed);
    learn_extensions(session, &worker->offered, listed);
    Names chosen = {0};
    DRAFT_EACH_KEY (name, revision, listed) {
        bool is_wanted = assignment->depth == DEPTH_FULL ||
                         names_contain(NAMES_OF(HARMLESS_EXTENSIONS), name) ||
                         (assignment->probes.count && equals(name, "VK_KHR_surface"));
        if (is_wanted && sources_add_extension(&worker->enabled, name) &&
            sources_add_extension(&session->sources, name))
            PUSH(session->arena, chosen, name);
    }
    return chosen;
}

static bool report_start(Session *session, const char *command, VkResult result)
{
    if (result != VK_SUCCESS)
        send_record(session, RECORD_START_FAILED, command, yyjson_mut_int(session->drafts, result));
    return result == VK_SUCCESS;
}

static bool create_instance(WorkerState *worker)
{
    Session *session = &worker->session;
    Names extensions = choose_extensions(worker);
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "capsdump",
                                     .apiVersion = session->api_version};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
                                 .enabledExtensionCount = (uint32_t)extensions.count,
                                 .ppEnabledExtensionNames = extensions.items};
    if (sources_have(&worker->enabled, "VK_KHR_portability_enumeration"))
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    begin_step(session, STEP_START, "vkCreateInstance", 0, NULL, NULL);
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)session->get_command(NULL, "vkCreateInstance");
    return report_start(session, "vkCreateInstance",
                        create ? create(&info, NULL, &session->instance) : VK_ERROR_INCOMPATIBLE_DRIVER);
}

static void list_devices(WorkerState *worker)
{
    Session *session = &worker->session;
    Question question = {registry_query("vkEnumeratePhysicalDevices"), .is_essential = true};
    Draft *devices = ask(session, &question);
    if (!yyjson_mut_is_arr(devices))
        report_start(session, question.query->name, question.result ? question.result : VK_ERROR_UNKNOWN);
    worker->device_count = (int)yyjson_mut_arr_size(devices);
    send_record(session, RECORD_DEVICE_COUNT, NULL, yyjson_mut_int(session->drafts, worker->device_count));
}

static void capture_layers(Session *session)
{
    session->layers = ask_plainly(session, "vkEnumerateInstanceLayerProperties");
    DRAFT_EACH (layer, session->layers)
        draft_set(session->drafts, layer, "extensions",
                  ask_extensions(session, "vkEnumerateInstanceExtensionProperties",
                                 DRAFT_STRING(layer, "layerName")));
    send_record(session, "instance", "layers", session->layers);
}

static void capture_all(WorkerState *worker)
{
    Session *session = &worker->session;
    const Assignment *assignment = session->assignment;
    if (assignment->depth >= DEPTH_DEFAULT && assignment->layers != LAYERS_LEFT_OUT)
        capture_layers(session);
    if (assignment->depth >= DEPTH_DEFAULT && worker->device_count)
        send_record(session, "instance", "deviceGroups",
                    ask_plainly(session, "vkEnumeratePhysicalDeviceGroups"));
    if (assignment->depth == DEPTH_FULL && worker->device_count)
        open_surfaces(session);
    // Each device numbers its own displays and modes.
    size_t instance_handles = session->handles.count;
    // A device that has hung comes last, so that it cannot use up the others' time.
    for (int has_hung = 0; has_hung <= 1; has_hung++)
        for (int index = 0; index < worker->device_count; index++) {
            if (is_finished(assignment, index) || has_hung != (count_faults(assignment, index, true) > 0))
                continue;
            session->handles.count = instance_handles;
            open_device(session, index, &worker->enabled, &worker->offered);
            capture_device(session);
            send_record(session, RECORD_DEVICE_DONE, NULL, NULL);
        }
}

static void run_probes(WorkerState *worker)
{
    Session *session = &worker->session;
    const Assignment *assignment = session->assignment;
    if (assignment->probed_device >= worker->device_count)
        return;
    uint32_t version = open_device(session, assignment->probed_device, &worker->enabled, &worker->offered);
    if (version)
        probes_run(session, version);
}

static void ask_loader(WorkerState *worker)
{
    Session *session = &worker->session;
    size_t libraries = open_driver_libraries(session);
    if (session->assignment->is_one_driver && os_is_elevated())
        confine_loader(session, session->assignment->drivers.items[0].library);
    learn_version(session);
    if (session->assignment->only_scans) {
        ask_extensions(session, "vkEnumerateInstanceExtensionProperties", NULL);
        return;
    }
    if (session->assignment->layers == LAYERS_ALONE) {
        capture_layers(session);
        return;
    }
    if (create_instance(worker))
        list_devices(worker);
    check_for_unlisted_drivers(session, libraries);
    if (!worker->device_count)
        examine_idle_drivers(session);
    (session->assignment->probes.count ? run_probes : capture_all)(worker);
}

static void carry_out(const Assignment *assignment, OsParent parent)
{
    Arena arena = {0};
    WorkerState worker = {{assignment, parent.to_parent, parent.shared, &arena, draft_store_new(&arena),
                           .device_index = NO_DEVICE}};
    Session *session = &worker.session;
    sources_add_core(&session->sources, API_VERSION(1, 0, 0));
    // Most of this room stays unused, so that a write far past a struct reaches nothing else.
    arena_reserve_untouched(&session->lent, SPARE_LENT_BYTES);
    arena_reserve_untouched(&session->outbox, USUAL_RECORD_BYTES);
    prepare_environment(assignment);
    if (open_loader(session))
        ask_loader(&worker);
    // Nothing is destroyed: the system reclaims it all, and the report need not wait for the driver.
    fflush(stdout);
    session->device_index = NO_DEVICE;
    send_record(session, RECORD_DONE, NULL, NULL);
}

static bool read_assignment(Arena *arena, Assignment *assignment)
{
    SinkText text;
    Sink *sink = sink_to_text(arena, &text);
    char bytes[4096];
    for (ptrdiff_t count; (count = os_read(OS_STANDARD_INPUT, bytes, sizeof bytes)) > 0;)
        sink_bytes(sink, bytes, (size_t)count);
    return sink_flush(sink) && assignment_from_text(arena, text.bytes, text.size, assignment);
}

void run_worker(const char *argument)
{
    Arena arena = {0};
    OsParent parent;
    Assignment assignment;
    if (!equals(argument, WORKER_OPTION CAPSDUMP_VERSION)) {
        fputs("this worker is capsdump " CAPSDUMP_VERSION
              ", and the library that started it is another version\n",
              stderr);
        os_end_child(EXIT_FAILURE);
    }
    if (!os_become_child(&parent, os_variable("CAPSDUMP_CORE_FILES")) ||
        !read_assignment(&arena, &assignment))
        os_end_child(EXIT_FAILURE);
    carry_out(&assignment, parent);
    os_retire_child();
}
