/* The life of scenarios: when they are made, which is offered an event, and what a transition writes. */
#include "scenario.h"

typedef enum {
    STATUS_PENDING,
    STATUS_IN_PROGRESS,
    STATUS_MATCHED,
} Status;

struct WeftXmlMachinePlan {
    WeftXmlMachine *machine;
    const WeftXmlTransition **preconditions; /* those that match the class */
    guint n_preconditions;
    WeftXmlStatePlan *states;
    guint n_states;
    const WeftXmlStatePlan *start; /* or NULL */
};

static WeftXmlValue
make_word(WeftXmlRun *run, const char *text)
{
    return weft_xml_value_of(WEFT_XML_STRING, weft_xml_intern_text(run, text, 0));
}

void
weft_xml_machines_init(WeftXmlRun *run)
{
    WeftXmlScenarios *shared = run->scenarios = weft_arena_new0(run->arena, WeftXmlScenarios, 1);

    shared->state_word = make_word(run, "state");
    shared->status_word = make_word(run, "status");
    shared->start_word = make_word(run, "startTime");
    shared->fields_word = make_word(run, "storedFields");
    shared->by_node = g_hash_table_new(NULL, NULL);
    shared->stale = g_ptr_array_new();
    weft_xml_pools_init(shared);
    run->machines = weft_arena_new0(run->arena, WeftXmlMachine, run->program->n_fsms);
    run->needs_pending = run->program->n_fsms > 0;
    for (guint i = 0; i < run->program->n_fsms; i++) {
        const WeftXmlFsm *fsm = &run->program->fsms[i];
        WeftXmlMachine *machine = &run->machines[i];

        machine->fsm = fsm;
        machine->slots = g_ptr_array_new();
        machine->states = weft_arena_new0(run->arena, WeftXmlStateIndex, fsm->n_states);
        for (guint state = 0; state < fsm->n_states; state++) {
            machine->states[state].sieves = weft_arena_new0(run->arena, WeftXmlSieveIndex, fsm->states[state].n_sieves);
            machine->max_sieves = MAX(machine->max_sieves, fsm->states[state].n_sieves);
        }
    }
}

void
weft_xml_machines_clear(WeftXmlRun *run)
{
    for (guint i = 0; i < run->program->n_fsms; i++)
        g_ptr_array_unref(run->machines[i].slots);
    g_hash_table_unref(run->scenarios->by_node);
    g_hash_table_unref(run->scenarios->pools);
    g_hash_table_unref(run->scenarios->holdings);
    g_ptr_array_unref(run->scenarios->stale);
}

static const WeftXmlTransition **
select_transitions(WeftXmlRun *run, const WeftXmlClass *class, const WeftXmlTransition *transitions, guint count,
                   guint *n_selected)
{
    g_autoptr(GPtrArray) selected = g_ptr_array_new();

    for (guint i = 0; i < count; i++) {
        if (weft_xml_class_matches(class, transitions[i].selector))
            g_ptr_array_add(selected, (gpointer)&transitions[i]);
    }
    *n_selected = selected->len;
    return selected->len > 0 ? weft_arena_copy(run->arena, selected->pdata, selected->len * sizeof(gpointer)) : NULL;
}

/* NULL if no event of the class can move a scenario. */
static const WeftXmlMachinePlan *
plan_machine(WeftXmlRun *run, WeftXmlMachine *machine, const WeftXmlClass *class)
{
    const WeftXmlFsm *fsm = machine->fsm;
    WeftXmlMachinePlan plan = {machine};
    g_autofree WeftXmlStatePlan *states = g_new0(WeftXmlStatePlan, fsm->n_states);

    plan.preconditions =
        select_transitions(run, class, fsm->preconditions, fsm->n_preconditions, &plan.n_preconditions);
    if (fsm->n_preconditions > 0 && plan.n_preconditions == 0)
        return NULL;
    for (guint i = 0; i < fsm->n_states; i++) {
        WeftXmlStatePlan *state = &states[plan.n_states];

        state->state = i;
        state->transitions = select_transitions(run, class, fsm->states[i].transitions, fsm->states[i].n_transitions,
                                                &state->n_transitions);
        for (guint j = 0; j < state->n_transitions; j++)
            state->sieves |= 1u << state->transitions[j]->sieve;
        plan.n_states += state->n_transitions > 0;
    }
    if (plan.n_states == 0)
        return NULL;
    plan.states = weft_arena_copy(run->arena, states, plan.n_states * sizeof *states);
    for (guint i = 0; i < plan.n_states; i++)
        plan.start = plan.states[i].state == fsm->start ? &plan.states[i] : plan.start;
    return weft_arena_copy(run->arena, &plan, sizeof plan);
}

void
weft_xml_machines_plan(WeftXmlRun *run, WeftXmlPlan *plan)
{
    plan->machines = weft_arena_new0(run->arena, const WeftXmlMachinePlan *, run->program->n_fsms);
    for (guint i = 0; i < run->program->n_fsms; i++) {
        plan->machines[plan->n_machines] = plan_machine(run, &run->machines[i], &plan->class);
        plan->n_machines += plan->machines[plan->n_machines] != NULL;
    }
}

static WeftXmlScenario *
take_slot(WeftXmlRun *run, WeftXmlMachine *machine)
{
    const WeftXmlScenarios *shared = run->scenarios;
    WeftXmlScenario *scenario = machine->first_free;
    guint site = machine->fsm->site;

    if (scenario != NULL) {
        machine->first_free = g_steal_pointer(&scenario->next_free);
        return scenario;
    }
    if (machine->slots->len == 0)
        machine->node =
            weft_xml_get_child(run, weft_xml_get_child(run, WEFT_ATTRIBUTE_ROOT, make_word(run, "scenarios"), site),
                               weft_xml_get_constant(run, machine->fsm->name), site);
    scenario = weft_arena_alloc(run->arena, sizeof *scenario + machine->max_sieves * sizeof *scenario->filings);
    scenario->machine = machine;
    scenario->node = weft_xml_get_child(run, machine->node, weft_xml_value_of(WEFT_XML_INT, machine->slots->len), site);
    scenario->state_node = weft_xml_get_child(run, scenario->node, shared->state_word, site);
    scenario->status_node = weft_xml_get_child(run, scenario->node, shared->status_word, site);
    scenario->start_node = weft_xml_get_child(run, scenario->node, shared->start_word, site);
    run->tree.nodes[scenario->node].flags |= WEFT_XML_NODE_SCENARIO;
    g_hash_table_insert(shared->by_node, GUINT_TO_POINTER(scenario->node), scenario);
    g_ptr_array_add(machine->slots, scenario);
    return scenario;
}

static void
release_slot(WeftXmlRun *run, WeftXmlScenario *scenario, guint site)
{
    WeftXmlMachine *machine = scenario->machine;

    weft_xml_clear(run, scenario->node, run->now_ns, site);
    weft_xml_release_slots(run, scenario, site);
    *(machine->first_free != NULL ? &machine->last_free->next_free : &machine->first_free) = scenario;
    machine->last_free = scenario;
    run->tallies[machine->fsm->site].hits++;
    run->scenarios->n_active--;
}

static void
write_state(WeftXmlRun *run, const WeftXmlScenario *scenario, gboolean has_entered, Status status, guint site)
{
    WeftXmlValue name = weft_xml_get_constant(run, scenario->machine->fsm->states[scenario->state].name);

    if (has_entered) {
        WeftAttribute state = weft_xml_get_child(run, scenario->state_node, name, site);

        weft_xml_write(run, weft_xml_get_child(run, state, run->scenarios->start_word, site), run->now_ns,
                       weft_xml_value_of(WEFT_XML_LONG, run->now_ns), site);
    }
    weft_xml_write(run, scenario->state_node, run->now_ns, name, site);
    weft_xml_write(run, scenario->status_node, run->now_ns, weft_xml_value_of(WEFT_XML_INT, status), site);
}

void
weft_xml_machines_add_pending(WeftXmlRun *run)
{
    run->needs_pending = FALSE;
    for (WeftXmlMachine *machine = run->machines; machine < run->machines + run->program->n_fsms; machine++) {
        if (machine->pending != NULL || (!machine->fsm->is_multiple && machine->n_started > 0))
            continue;
        machine->pending = take_slot(run, machine);
        machine->pending->state = machine->fsm->start;
        machine->pending->age = 0;
        write_state(run, machine->pending, TRUE, STATUS_PENDING, machine->fsm->site);
    }
}

static void
run_actions(WeftXmlRun *run, const WeftXmlState *from, const WeftXmlTransition *transition, const WeftXmlState *to)
{
    if (from->on_exit != NULL)
        weft_xml_execute(run, from->on_exit);
    if (transition->saves_fields)
        weft_xml_save_fields(run, transition->site);
    if (transition->actions != NULL)
        weft_xml_execute(run, transition->actions);
    if (transition->clears_fields)
        weft_xml_clear_fields(run, transition->site);
    if (to->on_entry != NULL)
        weft_xml_execute(run, to->on_entry);
}

static void
activate(WeftXmlRun *run, WeftXmlScenario *scenario, guint site)
{
    WeftXmlMachine *machine = scenario->machine;

    scenario->age = ++machine->n_started;
    machine->pending = NULL;
    run->needs_pending |= machine->fsm->is_multiple;
    if (++run->scenarios->n_active > WEFT_XML_MAX_SCENARIOS)
        weft_xml_run_fault(run, WEFT_XML_REFUSAL_SCENARIOS, machine->fsm->site, WEFT_XML_NO_NODE);
    weft_xml_write(run, scenario->start_node, run->now_ns, weft_xml_value_of(WEFT_XML_LONG, run->now_ns), site);
}

static void
take(WeftXmlRun *run, WeftXmlScenario *scenario, const WeftXmlTransition *transition)
{
    const WeftXmlState *states = scenario->machine->fsm->states;
    const WeftXmlState *from = &states[scenario->state], *to = &states[transition->target];
    gboolean is_final = to->n_transitions == 0;

    run->tallies[transition->site].hits++;
    if (scenario->is_filed && (from != to || from->n_sieves > 1))
        weft_xml_index_remove(scenario);
    run_actions(run, from, transition, to);
    if (scenario->age == 0)
        activate(run, scenario, transition->site);
    if (is_final)
        release_slot(run, scenario, transition->site);
    scenario->state = transition->target;
    write_state(run, scenario, from != to, is_final ? STATUS_MATCHED : STATUS_IN_PROGRESS, transition->site);
    if (!is_final && !scenario->is_filed)
        weft_xml_index_add(run, scenario);
    weft_xml_run_flush_if_full(run);
}

static const WeftXmlTransition *
find_transition(WeftXmlRun *run, const WeftXmlTransition *const *transitions, guint count)
{
    for (guint i = 0; i < count; i++) {
        if (transitions[i]->condition == NULL || weft_xml_holds(run, transitions[i]->condition))
            return transitions[i];
    }
    return NULL;
}

static gboolean
offer(WeftXmlRun *run, WeftXmlScenario *scenario, const WeftXmlStatePlan *plan)
{
    weft_xml_enter_scenario(run, scenario);

    const WeftXmlTransition *transition = find_transition(run, plan->transitions, plan->n_transitions);

    if (transition != NULL)
        take(run, scenario, transition);
    weft_xml_enter_scenario(run, NULL);
    return transition != NULL;
}

/* The search starts afresh after each scenario, whose actions may have changed what the next one's test sees.
 * Returns whether the event was consumed. */
static gboolean
offer_to_active(WeftXmlRun *run, const WeftXmlMachinePlan *plan)
{
    WeftXmlMachine *machine = plan->machine;

    for (guint64 age = 0; !run->is_stopped;) {
        WeftXmlScenario *oldest = NULL;
        const WeftXmlStatePlan *its_plan = NULL;

        for (const WeftXmlStatePlan *state = plan->states; state < plan->states + plan->n_states; state++) {
            WeftXmlScenario *found =
                machine->states[state->state].count > 0 ? weft_xml_index_find(run, machine, state, age) : NULL;

            if (found != NULL && (oldest == NULL || found->age < oldest->age)) {
                oldest = found;
                its_plan = state;
            }
        }
        if (oldest == NULL)
            return FALSE;
        age = oldest->age;
        if (++run->scenarios->n_offers >
            WEFT_XML_FREE_OFFERS + (run->n_events + run->index - run->source->position) * WEFT_XML_OFFERS_PER_EVENT)
            weft_xml_run_fault(run, WEFT_XML_REFUSAL_SCANS, its_plan->transitions[0]->site, WEFT_XML_NO_NODE);
        if (offer(run, oldest, its_plan) && machine->fsm->is_consuming)
            break;
    }
    return TRUE;
}

void
weft_xml_machine_handle(WeftXmlRun *run, const WeftXmlMachinePlan *plan)
{
    if (plan->n_preconditions > 0 && find_transition(run, plan->preconditions, plan->n_preconditions) == NULL)
        return;
    if (!offer_to_active(run, plan) && plan->start != NULL && plan->machine->pending != NULL)
        offer(run, plan->machine->pending, plan->start);
}

void
weft_xml_machines_count(WeftXmlRun *run)
{
    for (guint i = 0; i < run->program->n_fsms; i++) {
        const WeftXmlMachine *machine = &run->machines[i];

        for (guint state = 0; state < machine->fsm->n_states; state++)
            run->tallies[machine->fsm->states[state].site].hits = machine->states[state].count;
    }
}
