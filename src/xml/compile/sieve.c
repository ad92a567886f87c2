/* Finds in a condition the demands that rule most scenarios out. A sieve may let too many through, never too few. */
#include "compiler.h"

/* Each sieve costs every scenario in the state an entry. Further transitions share the first, which passes all. */
#define MAX_SIEVES 16
#define MAX_GATES 8

static gboolean
is_scenario_attribute(const WeftXmlExpr *expr)
{
    return expr->kind == WEFT_XML_EXPR_QUERY && expr->path->starts_at_scenario &&
           expr->path->n_constant_steps == expr->path->n_steps;
}

static void
add_key(WeftXmlSieve *sieve, const WeftXmlExpr *stored, const WeftXmlExpr *probe, gboolean is_stored_left)
{
    if (is_scenario_attribute(stored) && !probe->needs.scenario && sieve->n_keys < WEFT_XML_MAX_KEYS)
        sieve->keys[sieve->n_keys++] = (WeftXmlKey){stored, probe, is_stored_left};
}

static void
add_demands(WeftXmlSieve *sieve, const WeftXmlCondition *condition)
{
    if (condition->kind == WEFT_XML_ALL || condition->kind == WEFT_XML_TEST) {
        for (guint i = 0; i < condition->n_operands; i++)
            add_demands(sieve, condition->operands[i]);
    } else if (!condition->needs.scenario) {
        if (sieve->n_gates < MAX_GATES)
            sieve->gates[sieve->n_gates++] = condition;
    } else if (condition->kind == WEFT_XML_COMPARE && condition->outcomes == WEFT_XML_EQUAL) {
        add_key(sieve, condition->left, condition->right, TRUE);
        add_key(sieve, condition->right, condition->left, FALSE);
    } else if (condition->kind == WEFT_XML_ELAPSED && (condition->outcomes & WEFT_XML_LESS) == 0) {
        sieve->timeout = condition;
    }
}

void
weft_xml_compile_sieves(WeftXmlCompiler *self, WeftXmlState *state)
{
    const WeftXmlCondition *conditions[MAX_SIEVES] = {NULL};

    state->sieves = weft_xml_compiler_new0(self, WeftXmlSieve, MIN(state->n_transitions + 1, MAX_SIEVES));
    state->n_sieves = 1;
    for (guint i = 0; i < state->n_transitions; i++) {
        WeftXmlTransition *transition = &state->transitions[i];
        const WeftXmlCondition *condition = transition->condition;
        guint index = 0;

        while (index < state->n_sieves && conditions[index] != condition)
            index++;

        /* Reading through a pool takes a slot, so such a condition has to be tried on every scenario. */
        if (index == MAX_SIEVES || condition == NULL || condition->needs.pool)
            continue;
        transition->sieve = index;
        if (index < state->n_sieves)
            continue;
        conditions[state->n_sieves++] = condition;
        state->sieves[index].gates = weft_xml_compiler_new0(self, const WeftXmlCondition *, MAX_GATES);
        add_demands(&state->sieves[index], condition);
    }
}
