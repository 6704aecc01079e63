// Reads the reports, and keeps of each device only its answers.
#include "fleet/survey/population.h"

#include "base/dates.h"
#include "base/strings.h"
#include "fleet/survey/requirements.h"
#include "model/anonymise.h"
#include "model/summary.h"

typedef struct {
    Population *population;
    VECTOR(const Expression *) where;
    Topics by; // none or one
    Field driver_id, driver_id_twin;
    struct {
        VECTOR(SurveyedDevice *) devices;
        size_t report_count;
    } * per_thread;
} Polling;

static const Node *node_or_null(Pool *pool, Json *value)
{
    return value ? node_from_json(pool, value) : node_string(pool, NULL);
}

// A card's name changes with its driver, and several chips go by one name, so the device ID tells models
// apart. MoltenVK puts the version of the system into that of Apple's GPUs.
static const Node *model_of(Pool *pool, Json *device)
{
    Json *id = JSON_AT(device, "properties", "VkPhysicalDeviceProperties", "deviceID");
    bool is_usable = yyjson_get_uint(id) && !equals(JSON_STRING(device, "summary", "vendor"), "Apple");
    return node_or_null(pool, is_usable ? id : JSON_AT(device, "summary", "name"));
}

// `type=cpu` asks for all software renderers, and `name~llvmpipe` for that one.
static bool where_names(Arena *arena, Names where, Json *summary)
{
    Names words = split(arena, OR_ELSE(JSON_STRING(summary, "name"), ""), " ");
    FOR_EACH (text, where)
        if (contains_in_any_case(*text, "cpu") ||
            (words.count && contains_in_any_case(*text, words.items[0])))
            return true;
    return false;
}

static void list_unregistered(Pool *pool, const DeviceView *view, SurveyedDevice *device)
{
    Json *const lists[] = {JSON_AT(view->device, "extensions"),
                           JSON_AT(view->report, "instance", "extensions")};
    Nodes names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        JSON_EACH_KEY (name, revision, lists[i])
            if (!registry_source(name))
                PUSH(pool->scratch, names, node_string(pool, name));
    device->unregistered = node_array(pool, names);
    device->unlisted = view_extension(view, "").presence;
}

static const Node *whole_device(Pool *pool, const DeviceView *view)
{
    Members members = {0};
    members_set(
        pool, &members, "source",
        node_with(pool, NULL, "loses", node_from_json(pool, JSON_AT(view->report, "source", "loses"))));
    members_set(pool, &members, "instance",
                node_with(pool, NULL, "extensions",
                          node_from_json(pool, JSON_AT(view->report, "instance", "extensions"))));
    members_set(pool, &members, "device", node_from_json(pool, view->device));
    return node_object(pool, members);
}

DeviceView *whole_device_view(Arena *arena, const SurveyedDevice *device)
{
    Json *report = node_to_json(arena, device->whole);
    return view_device(arena, report, JSON_AT(report, "device"));
}

static void identify(const Polling *polling, Pool *pool, const DeviceView *view, SurveyedDevice *device)
{
    Json *summary = JSON_AT(view->device, "summary");
    device->platform = node_or_null(pool, JSON_AT(view->report, "host", "platform"));
    device->vendor = node_or_null(pool, JSON_AT(summary, "vendor"));
    device->model = model_of(pool, view->device);
    Json *driver = view_field(view, polling->driver_id, polling->driver_id_twin).value;
    device->driver =
        node_or_null(pool, yyjson_is_str(driver) || yyjson_get_uint(driver) ? driver : NULL); // 0 is none
    device->version = node_or_null(pool, JSON_AT(summary, "driverVersion"));
    if (!parse_time(JSON_STRING(view->report, "capturedAt"), &device->captured_at))
        device->captured_at = 0;
    device->is_unwanted_software = is_software_type(JSON_STRING(summary, "type")) &&
                                   !where_names(pool->scratch, polling->population->request->where, summary);
}

static void question(const Polling *polling, Pool *pool, const DeviceView *view, SurveyedDevice *device)
{
    const Population *population = polling->population;
    FOR_EACH (expression, polling->where)
        device->where = worse_verdict(device->where, expression_verdict(pool->scratch, *expression, view));
    if (device->where != VERDICT_PASS || device->is_unwanted_software)
        return;
    device->answers = answer_topics(pool, population->topics, view);
    if (polling->by.count)
        device->group = answer_topic(pool, polling->by.items, view);
    if (population->request->scope != SURVEY_AS_ASKED)
        list_unregistered(pool, view, device);
    if (population->request->profiles.count)
        device->outcome = check_requirements(pool, population->request->profiles, view);
    if (population->keeps_whole_devices)
        device->whole = whole_device(pool, view);
}

static void poll_report(Pool *pool, PassingReport report, void *context)
{
    Polling *polling = context;
    TYPE_OF(polling->per_thread)
    own = &polling->per_thread[thread_number(polling->population->threads, pool)];
    own->report_count++;
    if (polling->population->request->is_anonymous) {
        Draft *draft = draft_copy(draft_store_new(pool->scratch), report.json);
        report_anonymise(pool->scratch, draft);
        report.json = json_from_draft(pool->scratch, draft);
    }
    size_t index = 0;
    JSON_EACH (listed, JSON_AT(report.json, "devices")) {
        const DeviceView *view = view_device(pool->scratch, report.json, listed);
        SurveyedDevice *device = ARENA_NEW(pool->kept, SurveyedDevice);
        *device =
            (SurveyedDevice){.file_size = report.file_size, .index = index++, .file_hash = report.file_hash};
        identify(polling, pool, view, device);
        question(polling, pool, view, device);
        PUSH(pool->kept, own->devices, device);
    }
}

static bool parse_choices(Polling *polling, Error *error)
{
    Arena *arena = polling->population->arena;
    const SurveyRequest *request = polling->population->request;
    FOR_EACH (text, request->where) {
        const Expression *expression = parse_expression(arena, *text, NULL, error);
        if (!expression)
            return fail(error, "--where %s", error->message);
        PUSH(arena, polling->where, expression);
    }
    return !request->by || add_named_topic(arena, &polling->by, request->by, error) ||
           fail(error, "--by: %s", error->message);
}

static ReportRequest request_reports(const Polling *polling)
{
    const Population *population = polling->population;
    ReportRequest request = {population->request->paths,
                             population->keeps_whole_devices ? READS_ALL : READS_SUMMARY, "Reading reports",
                             .is_anonymous = population->request->is_anonymous};
    FOR_EACH (topic, population->topics)
        request_topic(population->arena, topic, &request);
    FOR_EACH (topic, polling->by)
        request_topic(population->arena, topic, &request);
    FOR_EACH (expression, polling->where)
        request.reads |= expression_footprint(*expression).reads;
    FOR_EACH (profile, population->request->profiles)
        request.reads |= profile_footprint(profile).reads;
    return request;
}

static void skip(Population *population, FoundReport file)
{
    Arena *arena = population->arena;
    if (population->request->is_anonymous) {
        const char *stand_in = arena_printf(arena, "FILE%zu", population->skipped.count + 1);
        file =
            (FoundReport){stand_in, .refusal = anonymous_refusal(arena, file.refusal, file.path, stand_in)};
    }
    PUSH(arena, population->skipped, file);
}

bool read_population(Population *population, Error *error)
{
    Arena *arena = population->arena;
    Polling polling = {population, .driver_id = field_named("VkPhysicalDeviceDriverProperties", "driverID")};
    polling.driver_id_twin = promotion_twin(polling.driver_id);
    polling.per_thread = arena_zeroed(arena, population->threads.count * sizeof *polling.per_thread);
    if (!parse_choices(&polling, error))
        return false;
    ReportRequest request = request_reports(&polling);
    FoundReports others;
    if (!visit_reports(arena, population->threads, request, poll_report, &polling, &others,
                       &population->files, error))
        return false;
    FOR_EACH (other, others)
        if (!other->is_stray)
            skip(population, *other);
    VECTOR(SurveyedDevice *) devices = {0};
    for (size_t i = 0; i < population->threads.count; i++) {
        population->totals.reports += polling.per_thread[i].report_count;
        FOR_EACH (device, polling.per_thread[i].devices)
            PUSH(arena, devices, *device);
    }
    if (!population->totals.reports)
        return population->skipped.count
                   ? fail(error, "no report could be read: %s", population->skipped.items[0].refusal)
                   : fail(error, "there are no reports in %s", paths_text(arena, &request));
    select_devices(population, devices.items, devices.count);
    return true;
}

const Node *device_answer(const Population *population, const SurveyedDevice *device, const Topic *topic)
{
    if (!topic->is_unregistered)
        return answer_at(device->answers, (size_t)(topic - population->topics.items));
    NODE_EACH (name, device->unregistered)
        if (equals(node_text(*name), topic->name))
            return answer_of_presence(PRESENCE_PRESENT);
    return answer_of_presence(device->unlisted);
}
