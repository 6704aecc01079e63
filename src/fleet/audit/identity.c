#include "fleet/audit/identity.h"

#include "base/strings.h"

// What two reports of one machine have in common. The strongest evidence comes first.
typedef struct {
    bool id, name, distinct_name, file;
    // Reports closer in time than this are of one round of collecting, and so of different machines.
    int64_t least_gap;
} Likeness;

static const Likeness LIKENESSES[] = {
    {.id = true, .name = true, .distinct_name = true},
    {.id = true, .name = true, .least_gap = HOUR_SECONDS / 2},
    {.id = true, .least_gap = DAY_SECONDS / 2},
    {.name = true, .distinct_name = true, .least_gap = DAY_SECONDS / 2},
    {.name = true, .file = true, .least_gap = DAY_SECONDS / 2},
};

enum { LEAST_SECONDS_TO_SWAP_A_CARD = 10 * 60 };

// False if the host lacks that evidence.
static bool likeness_key(const Likeness *likeness, const Host *host, Hash128 *key)
{
    const HostEvidence *evidence = &host->evidence;
    *key = KEY_OF(likeness->id ? evidence->id : NULL, likeness->name ? evidence->own_name : NULL,
                  likeness->file ? evidence->file_stem : NULL);
    return (!likeness->id || evidence->id) && (!likeness->distinct_name || evidence->is_name_distinct) &&
           (!likeness->file || evidence->is_file_distinct);
}

static bool have_other_ids(const Host *first, const Host *second)
{
    return first->evidence.id && second->evidence.id && first->evidence.id != second->evidence.id;
}

static bool are_other_machines(const Host *first, const Host *second)
{
    return have_other_ids(first, second) || !may_be_one_model(first->machine_model, second->machine_model);
}

// Whether one of two reports without a card in common can be the other after a repair. Unless the machine's
// identity vouches for more, that is the swap of its only card.
static bool can_be_a_swap(const Likeness *likeness, const Host *first, const Host *second)
{
    bool had_one = first->evidence.serials.count == 1 || second->evidence.serials.count == 1;
    return first->evidence.own_name == second->evidence.own_name && !first->has_wrong_clock &&
           !second->has_wrong_clock && (had_one || (likeness->id && likeness->distinct_name));
}

// Disjoint sets of reports.
typedef struct {
    Host *reports;
    size_t *parents;
} MachineSets;

static size_t machine_of(MachineSets sets, const Host *report)
{
    size_t at = (size_t)(report - sets.reports);
    while (sets.parents[at] != at)
        at = sets.parents[at] = sets.parents[sets.parents[at]];
    return at;
}

static void unite(MachineSets sets, const Host *first, const Host *second)
{
    size_t machine = machine_of(sets, second);
    sets.parents[machine_of(sets, first)] = machine;
}

// A card is in one machine at a time. It may move to another, which its name or identity then shows.
static void unite_by_cards(Arena *arena, MachineSets sets, HostSet reports)
{
    Memo *holders = memo_new(arena, reports.count * 2);
    FOR_EACH (report, reports) {
        const HostEvidence *evidence = &(*report)->evidence;
        const Node *id = evidence->is_name_distinct ? NULL : evidence->id;
        FOR_EACH (serial, evidence->serials)
            unite(sets, *report, memo_put(holders, arena, KEY_OF(*serial, evidence->own_name, id), *report));
        // An equal report is a copy of the file, unless it holds too little to differ from a namesake's.
        if (evidence->is_name_distinct && (*report)->gpu_count)
            unite(sets, *report, memo_put(holders, arena, KEY_OF((*report)->report), *report));
    }
}

static int compare_dates(const void *left, const void *right)
{
    const Host *first = *(Host *const *)left, *second = *(Host *const *)right;
    return OR_ELSE(COMPARE(first->captured_at, second->captured_at), COMPARE(first, second));
}

// One pair that cannot be one machine shows that what these reports share is shared by many machines.
static bool can_be_one_machine(MachineSets sets, const Likeness *likeness, HostSet by_date)
{
    const Host *previous = NULL, *with_cards = NULL, *with_id = NULL, *with_model = NULL;
    size_t swaps = 0;
    FOR_EACH (each, by_date) {
        const Host *report = *each;
        size_t machine = machine_of(sets, report);
        if (previous && machine != machine_of(sets, previous) &&
            report->captured_at - previous->captured_at < likeness->least_gap)
            return false;
        if (with_id && machine != machine_of(sets, with_id) && have_other_ids(with_id, report))
            return false;
        if (with_model && machine != machine_of(sets, with_model) && are_other_machines(with_model, report))
            return false;
        if (with_cards && report->evidence.serials.count && machine != machine_of(sets, with_cards) &&
            (++swaps > 1 || !can_be_a_swap(likeness, with_cards, report) ||
             report->captured_at - with_cards->captured_at < LEAST_SECONDS_TO_SWAP_A_CARD))
            return false;
        previous = report;
        with_id = report->evidence.id ? report : with_id;
        with_model = report->machine_model ? report : with_model;
        with_cards = report->evidence.serials.count ? report : with_cards;
    }
    return true;
}

static void add_to_set(Arena *arena, HostSets *sets, Numbering *keys, Hash128 key, Host *host)
{
    size_t number = number_of(keys, key);
    if (number >= sets->count)
        PUSH(arena, *sets, (HostSet){0});
    PUSH(arena, sets->items[number], host);
}

// An identity or a name such as node7 is one machine's. An image may give many the name `worker`.
static bool is_conclusive(const Likeness *likeness, const Host *report)
{
    return likeness->id || (report->evidence.is_name_distinct && is_numbered(report->evidence.own_name));
}

// A broken report and a later sound one are a repair or two namesakes. Unless the evidence says which, or the
// sound machine is known from before the fault too, the broken report goes on counting.
static void unite_reports(MachineSets sets, const Likeness *likeness, HostSet by_date)
{
    const Host *counting = by_date.items[by_date.count - 1];
    size_t first_known = 0;
    while (machine_of(sets, by_date.items[first_known]) != machine_of(sets, counting))
        first_known++;
    for (size_t i = by_date.count; i--;) {
        const Host *report = by_date.items[i];
        if (i < first_known && !is_conclusive(likeness, report) && shows_fewer_gpus(report, counting))
            counting = report;
        unite(sets, report, counting);
    }
}

static void unite_by_likeness(Arena *arena, MachineSets sets, HostSet by_date, const Likeness *likeness)
{
    HostSets groups = {0};
    Numbering keys = numbering_new(arena, by_date.count);
    Hash128 key;
    FOR_EACH (report, by_date)
        if (likeness_key(likeness, *report, &key))
            add_to_set(arena, &groups, &keys, key, *report);
    FOR_EACH (group, groups)
        if (can_be_one_machine(sets, likeness, *group))
            unite_reports(sets, likeness, *group);
}

HostSets group_by_machine(Arena *arena, Hosts reports)
{
    MachineSets sets = {reports.items, ARENA_ARRAY(arena, size_t, reports.count)};
    HostSet dated = {0}; // without a date, nothing says which of two reports is the later
    for (size_t i = 0; i < reports.count; i++) {
        sets.parents[i] = i;
        if (reports.items[i].is_dated)
            PUSH(arena, dated, &reports.items[i]);
    }
    SORT(dated, compare_dates);
    unite_by_cards(arena, sets, dated);
    Arena *scratch = arena_child(arena);
    for (size_t i = 0; i < COUNT_OF(LIKENESSES); i++) {
        unite_by_likeness(scratch, sets, dated, &LIKENESSES[i]);
        arena_reset(scratch);
    }
    HostSets machines = {0};
    Numbering keys = numbering_new(scratch, reports.count);
    FOR_EACH (report, reports)
        add_to_set(arena, &machines, &keys, KEY_OF(&reports.items[machine_of(sets, report)]), report);
    arena_release(scratch);
    return machines;
}

// The hosts that hold one piece of evidence, before and after.
typedef struct {
    Host *hosts[2];
    bool is_ambiguous; // several hold it at one time
} EvidenceHolders;

typedef struct {
    Arena *arena;
    Numbering keys;
    VECTOR(EvidenceHolders) holders;
} HostPairing;

static void note_holder(HostPairing *pairing, Hash128 key, size_t side, Host *host)
{
    size_t number = number_of(&pairing->keys, key);
    if (number >= pairing->holders.count)
        PUSH(pairing->arena, pairing->holders, (EvidenceHolders){.is_ambiguous = false});
    EvidenceHolders *holders = &pairing->holders.items[number];
    holders->is_ambiguous |= holders->hosts[side] && holders->hosts[side] != host;
    holders->hosts[side] = host;
}

// `likeness` is NULL for evidence that nothing outweighs.
static void pair_holders(HostPairing *pairing, const Likeness *likeness)
{
    FOR_EACH (holders, pairing->holders) {
        Host *before = holders->hosts[0], *after = holders->hosts[1];
        if (holders->is_ambiguous || !before || !after || before->counterpart || after->counterpart)
            continue;
        bool shares_a_card = !before->evidence.serials.count || !after->evidence.serials.count;
        FOR_EACH (earlier, before->evidence.serials)
            FOR_EACH (later, after->evidence.serials)
                shares_a_card |= *earlier == *later;
        if (likeness &&
            (are_other_machines(before, after) || !(shares_a_card || can_be_a_swap(likeness, before, after))))
            continue;
        before->counterpart = after;
        after->counterpart = before;
    }
}

static HostPairing start_pairing(Arena *scratch, size_t host_count)
{
    arena_reset(scratch);
    return (HostPairing){scratch, numbering_new(scratch, host_count * 2)};
}

void pair_hosts(Arena *arena, Hosts before, Hosts after)
{
    const Hosts sides[] = {before, after};
    HostPairing pairing = start_pairing(arena_child(arena), after.count);
    for (size_t side = 0; side < 2; side++)
        FOR_EACH (host, sides[side])
            FOR_EACH (serial, host->evidence.serials)
                note_holder(&pairing, KEY_OF(*serial, host->evidence.own_name), side, host);
    pair_holders(&pairing, NULL);
    Hash128 key;
    for (const Likeness *likeness = LIKENESSES; likeness < LIKENESSES + COUNT_OF(LIKENESSES); likeness++) {
        pairing = start_pairing(pairing.arena, after.count);
        for (size_t side = 0; side < 2; side++)
            FOR_EACH (host, sides[side])
                if (likeness_key(likeness, host, &key))
                    note_holder(&pairing, key, side, host);
        pair_holders(&pairing, likeness);
    }
    // A machine that goes by the name of one that is gone has taken its place, and is compared with it.
    pairing = start_pairing(pairing.arena, after.count);
    for (size_t side = 0; side < 2; side++)
        FOR_EACH (host, sides[side])
            note_holder(&pairing, hash128_bytes(EMPTY_HASH, host->name, strlen(host->name)), side, host);
    pair_holders(&pairing, NULL);
    arena_release(pairing.arena);
}
