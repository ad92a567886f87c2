/* scenario.h: the running instances of a pattern's state machines. */
#pragma once

#include "run-state.h"

typedef struct WeftXmlHolding WeftXmlHolding;

/* A scenario's place in one sieve of its state. Its order is the scenario's age. */
typedef struct {
    WeftOrdered link;
    WeftOrdered **set; /* NULL while it is in none */
    WeftXmlScenario *scenario;
    guint8 key_kinds[WEFT_XML_MAX_KEYS];
} WeftXmlFiling;

/* It stands for a slot, and is used again by the next scenario to take that. */
struct WeftXmlScenario {
    WeftXmlMachine *machine;
    WeftAttribute node, status_node, state_node, start_node;
    guint state;
    guint64 age; /* rises with each scenario that becomes active; 0 while pending */
    gboolean is_filed;
    WeftXmlHolding *holdings;
    WeftXmlScenario *next_free;
    WeftXmlFiling filings[]; /* by sieve */
};

/* Kinds of key that the comparison rules treat apart. */
typedef enum {
    WEFT_XML_KEY_TEXT,
    WEFT_XML_KEY_INT,
    WEFT_XML_KEY_NARROW_LONG,
    WEFT_XML_KEY_WIDE_LONG,
    WEFT_XML_KEY_DOUBLE,
    WEFT_XML_N_KEY_KINDS,
} WeftXmlKeyKind;

typedef struct {
    WeftOrdered **buckets; /* with keys: by their hash */
    WeftOrdered *waiting;  /* with a timeout: by when it began */
    WeftOrdered *passing;  /* those whose timeout is over; in the first sieve, all */
    guint n_by_kind[WEFT_XML_MAX_KEYS][WEFT_XML_N_KEY_KINDS];
} WeftXmlSieveIndex;

/* The active scenarios in one state. */
typedef struct {
    guint count;
    gboolean lists_all; /* the first sieve is only kept from when it is first needed */
    WeftXmlSieveIndex *sieves;
} WeftXmlStateIndex;

struct WeftXmlMachine {
    const WeftXmlFsm *fsm;
    WeftAttribute node;
    WeftXmlStateIndex *states;
    guint max_sieves;
    GPtrArray *slots;
    WeftXmlScenario *pending;
    WeftXmlScenario *first_free, *last_free;
    guint64 n_started;
};

/* The transitions of one state that match a class of events. */
typedef struct {
    guint state;
    guint sieves; /* a bit for each that they use */
    const WeftXmlTransition **transitions;
    guint n_transitions;
} WeftXmlStatePlan;

/* What the machines of a run share. */
typedef struct WeftXmlScenarios {
    WeftXmlValue state_word, status_word, start_word, fields_word;
    GHashTable *by_node;
    GPtrArray *stale; /* scenarios whose keys another has changed */
    GHashTable *pools;
    GHashTable *holdings;
    guint n_active;
    guint64 n_offers;
} WeftXmlScenarios;

static inline void
weft_xml_enter_scenario(WeftXmlRun *run, WeftXmlScenario *scenario)
{
    run->scenario = scenario;
    run->scenario_node = scenario != NULL ? scenario->node : WEFT_ATTRIBUTE_ROOT;
}

/* scenario-index.c. A scenario is added while it is the current one. */
void weft_xml_index_add(WeftXmlRun *run, WeftXmlScenario *scenario);
void weft_xml_index_remove(WeftXmlScenario *scenario);

/* The oldest scenario after @age that might take one of the transitions in @plan, or NULL. */
WeftXmlScenario *weft_xml_index_find(WeftXmlRun *run, WeftXmlMachine *machine, const WeftXmlStatePlan *plan,
                                     guint64 age);

/* pools.c */
void weft_xml_pools_init(WeftXmlScenarios *self);
void weft_xml_release_slots(WeftXmlRun *run, WeftXmlScenario *scenario, guint site);
