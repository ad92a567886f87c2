/* Finds the scenarios that an event may concern without visiting the others. Whatever it finds is then tested in full,
 * so a hash may collide; but values that compare equal must never be filed apart. */
#include "scenario.h"

#define N_BUCKETS 1024

static guint64
hash_value(const WeftXmlRun *run, WeftXmlValue value)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    gint64 integer = value.integer;
    guint64 hash = 0;

    if (weft_xml_is_integer(value))
        return (guint64)integer;

    const char *text = weft_xml_get_text(run, value, buffer);

    if (weft_xml_is_integer_text(text, &integer))
        return (guint64)integer;
    for (; *text != '\0'; text++)
        hash = (hash ^ (guint8)*text) * G_GUINT64_CONSTANT(0x100000001b3);
    return hash;
}

static WeftXmlKeyKind
classify(WeftXmlValue value)
{
    if (value.kind == WEFT_XML_LONG)
        return value.integer == (gint32)value.bits ? WEFT_XML_KEY_NARROW_LONG : WEFT_XML_KEY_WIDE_LONG;
    return value.kind == WEFT_XML_INT      ? WEFT_XML_KEY_INT
           : value.kind == WEFT_XML_DOUBLE ? WEFT_XML_KEY_DOUBLE
                                           : WEFT_XML_KEY_TEXT;
}

/* Whether values of these kinds can be equal though their texts differ, as the right one is cut to fit the left. */
static gboolean
is_cut(WeftXmlKeyKind left, WeftXmlKeyKind right)
{
    if (right == WEFT_XML_KEY_DOUBLE)
        return left != WEFT_XML_KEY_TEXT && left != WEFT_XML_KEY_DOUBLE;
    return right == WEFT_XML_KEY_WIDE_LONG && left == WEFT_XML_KEY_INT;
}

static void
file_in(WeftXmlScenario *scenario, WeftXmlFiling *filing, WeftOrdered **set, guint64 key)
{
    filing->link = (WeftOrdered){key, scenario->age};
    filing->set = set;
    filing->scenario = scenario;
    weft_ordered_insert(set, &filing->link);
}

static WeftXmlValue
read_key(WeftXmlRun *run, const WeftXmlExpr *stored)
{
    WeftAttribute attribute = weft_xml_walk(run, stored->path);

    run->tree.nodes[attribute].flags |= WEFT_XML_NODE_KEY;
    return weft_xml_read(run, attribute);
}

static void
file_by_keys(WeftXmlRun *run, WeftXmlScenario *scenario, const WeftXmlSieve *sieve, WeftXmlSieveIndex *index,
             WeftXmlFiling *filing)
{
    guint64 hash = 0;

    for (guint i = 0; i < sieve->n_keys; i++) {
        read_key(run, sieve->keys[i].stored);

        /* Evaluated as the test would, so that a key that is never written is counted as such. */
        WeftXmlValue key = weft_xml_evaluate(run, sieve->keys[i].stored);

        filing->key_kinds[i] = (guint8)classify(key);
        index->n_by_kind[i][filing->key_kinds[i]]++;
        hash = weft_mix_bits(hash + hash_value(run, key));
    }
    if (index->buckets == NULL)
        index->buckets = weft_arena_new0(run->arena, WeftOrdered *, N_BUCKETS);
    file_in(scenario, filing, &index->buckets[hash % N_BUCKETS], hash);
}

void
weft_xml_index_add(WeftXmlRun *run, WeftXmlScenario *scenario)
{
    const WeftXmlState *state = &scenario->machine->fsm->states[scenario->state];
    WeftXmlStateIndex *index = &scenario->machine->states[scenario->state];

    scenario->is_filed = TRUE;
    index->count++;
    if (index->lists_all)
        file_in(scenario, &scenario->filings[0], &index->sieves[0].passing, 0);
    for (guint i = 1; i < state->n_sieves && !run->scans_all; i++) {
        const WeftXmlSieve *sieve = &state->sieves[i];

        if (sieve->n_keys > 0) {
            file_by_keys(run, scenario, sieve, &index->sieves[i], &scenario->filings[i]);
        } else if (sieve->timeout != NULL) {
            WeftXmlValue since = read_key(run, sieve->timeout->left);

            if (weft_xml_is_integer(since))
                file_in(scenario, &scenario->filings[i], &index->sieves[i].waiting, weft_ordered_key_of(since.integer));
        }
    }
}

void
weft_xml_index_remove(WeftXmlScenario *scenario)
{
    const WeftXmlState *state = &scenario->machine->fsm->states[scenario->state];
    WeftXmlStateIndex *index = &scenario->machine->states[scenario->state];

    scenario->is_filed = FALSE;
    index->count--;
    for (guint i = 0; i < state->n_sieves; i++) {
        WeftXmlFiling *filing = &scenario->filings[i];

        if (filing->set == NULL)
            continue;
        weft_ordered_remove(g_steal_pointer(&filing->set), &filing->link);
        for (guint key = 0; key < state->sieves[i].n_keys; key++)
            index->sieves[i].n_by_kind[key][filing->key_kinds[key]]--;
    }
}

/* A scenario is out of the index while it runs. But any path can reach into another, and so can a future change. */
void
weft_xml_note_key_change(WeftXmlRun *run, WeftAttribute attribute)
{
    WeftXmlNode *nodes = run->tree.nodes;

    nodes[attribute].flags &= (guint8)~WEFT_XML_NODE_KEY;
    while (attribute != WEFT_ATTRIBUTE_ROOT && (nodes[attribute].flags & WEFT_XML_NODE_SCENARIO) == 0)
        attribute = nodes[attribute].parent;
    if (attribute != WEFT_ATTRIBUTE_ROOT && attribute != run->scenario_node)
        g_ptr_array_add(run->scenarios->stale,
                        g_hash_table_lookup(run->scenarios->by_node, GUINT_TO_POINTER(attribute)));
}

static void
refile_stale(WeftXmlRun *run)
{
    GPtrArray *stale = run->scenarios->stale;

    while (stale->len > 0) {
        WeftXmlScenario *scenario = g_ptr_array_remove_index(stale, stale->len - 1);

        if (scenario->is_filed) {
            weft_xml_index_remove(scenario);
            weft_xml_enter_scenario(run, scenario);
            weft_xml_index_add(run, scenario);
            weft_xml_enter_scenario(run, NULL);
        }
    }
}

static WeftOrdered *
get_all(WeftXmlMachine *machine, guint state)
{
    WeftXmlStateIndex *index = &machine->states[state];

    for (guint i = 0; !index->lists_all && i < machine->slots->len; i++) {
        WeftXmlScenario *scenario = machine->slots->pdata[i];

        if (scenario->is_filed && scenario->state == state)
            file_in(scenario, &scenario->filings[0], &index->sieves[0].passing, 0);
    }
    index->lists_all = TRUE;
    return index->sieves[0].passing;
}

/* FALSE if the hash would miss some scenarios. */
static gboolean
hash_probes(WeftXmlRun *run, const WeftXmlSieve *sieve, const WeftXmlSieveIndex *index, guint64 *hash)
{
    for (guint i = 0; i < sieve->n_keys; i++) {
        weft_xml_begin_step(run);

        WeftXmlValue probe = weft_xml_evaluate(run, sieve->keys[i].probe);
        WeftXmlKeyKind kind = classify(probe);

        for (WeftXmlKeyKind stored = WEFT_XML_KEY_INT; stored < WEFT_XML_N_KEY_KINDS; stored++) {
            if (index->n_by_kind[i][stored] > 0 &&
                (sieve->keys[i].is_stored_left ? is_cut(stored, kind) : is_cut(kind, stored)))
                return FALSE;
        }
        *hash = weft_mix_bits(*hash + hash_value(run, probe));
    }
    return TRUE;
}

static WeftOrdered *
get_timed_out(const WeftXmlRun *run, const WeftXmlSieve *sieve, WeftXmlSieveIndex *index)
{
    WeftXmlFiling *filing = NULL;
    gint64 latest_ns = 0;

    if (__builtin_sub_overflow(run->now_ns, sieve->timeout->low_ns, &latest_ns))
        latest_ns = G_MAXINT64;
    while ((filing = (WeftXmlFiling *)weft_ordered_get_first(index->waiting)) != NULL &&
           filing->link.key <= weft_ordered_key_of(latest_ns)) {
        weft_ordered_remove(&index->waiting, &filing->link);
        file_in(filing->scenario, filing, &index->passing, 0);
    }
    return index->passing;
}

static WeftOrdered *
find_in_sieve(WeftXmlRun *run, WeftXmlMachine *machine, guint state, guint number, guint64 age)
{
    const WeftXmlSieve *sieve = &machine->fsm->states[state].sieves[number];
    WeftXmlSieveIndex *index = &machine->states[state].sieves[number];
    guint64 hash = 0;

    for (guint i = 0; i < sieve->n_gates; i++) {
        if (!weft_xml_holds(run, sieve->gates[i]))
            return NULL;
    }
    if (sieve->n_keys > 0 && hash_probes(run, sieve, index, &hash))
        return weft_ordered_find_after(index->buckets[hash % N_BUCKETS], hash, age);
    if (sieve->n_keys == 0 && sieve->timeout != NULL)
        return weft_ordered_find_after(get_timed_out(run, sieve, index), 0, age);
    return weft_ordered_find_after(get_all(machine, state), 0, age);
}

WeftXmlScenario *
weft_xml_index_find(WeftXmlRun *run, WeftXmlMachine *machine, const WeftXmlStatePlan *plan, guint64 age)
{
    WeftOrdered *oldest = NULL;

    refile_stale(run);
    for (guint sieves = run->scans_all || (plan->sieves & 1) != 0 ? 1 : plan->sieves; sieves != 0;
         sieves &= sieves - 1) {
        WeftOrdered *found = find_in_sieve(run, machine, plan->state, (guint)__builtin_ctz(sieves), age);

        if (found != NULL && (oldest == NULL || found->order < oldest->order))
            oldest = found;
    }
    return oldest != NULL ? ((WeftXmlFiling *)oldest)->scenario : NULL;
}
