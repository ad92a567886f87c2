/* run-state.h: the state of a run, and what its parts ask of each other. */
#pragma once

#include "binding.h"
#include "history-writer.h"
#include "ordered-set.h"
#include "pair-table.h"
#include "tally.h"
#include "task-tracker.h"
#include "xml-report.h"

/* Where a walk that fails ends. It reads as null, and writes to it are skipped. */
#define WEFT_XML_NO_NODE WEFT_ATTRIBUTE_ROOT

typedef struct WeftXmlScenario WeftXmlScenario;
typedef struct WeftXmlMachine WeftXmlMachine;
typedef struct WeftXmlMachinePlan WeftXmlMachinePlan;

typedef enum {
    WEFT_XML_NODE_WRITTEN = 1,
    WEFT_XML_NODE_SCENARIO = 2,
    WEFT_XML_NODE_KEY = 4,     /* its scenario may be indexed by its value */
    WEFT_XML_NODE_WATCHED = 8, /* by "Why?" */
    WEFT_XML_NODE_PARENT = 16,
    WEFT_XML_NODE_LISTED = 32, /* among its parent's children, as are then all its ancestors */
} WeftXmlNodeFlags;

/* An attribute and its open interval. Its index is its WeftAttribute. A child is listed only once it or a descendant
 * has a value, and until an ancestor is cleared, so that clearing costs no more than the writes before it. */
typedef struct {
    guint64 bits;
    gint64 since_ns;
    guint8 kind;
    guint8 fixed_kind;
    guint8 flags;
    WeftAttribute parent, last_child, previous_sibling;
} WeftXmlNode;

typedef struct {
    WeftXmlNode *nodes;
    guint32 count, capacity;
    WeftPairTable children; /* by parent and name */
    gint64 start_ns;
    gint64 last_split_ns;
} WeftXmlTree;

typedef struct {
    WeftXmlFieldKind kind;
    guint32 chunk_serial; /* of the chunk that it was bound for */
    WeftColumn column;
} WeftXmlColumn;

/* All that the run does for one class of events. */
typedef struct {
    WeftXmlClass class;
    guint32 name; /* in the run's strings */
    gboolean is_tracked;
    const WeftXmlHandler **handlers;
    guint n_handlers;
    const WeftXmlMachinePlan **machines;
    guint n_machines;
    WeftXmlFieldBinding *fields; /* each bound on first use; NULL if nothing handles the class */
    WeftXmlColumn *columns;      /* by field, bound on first use in each chunk */
} WeftXmlPlan;

/* The events of one class in the current chunk. */
typedef struct {
    gboolean is_wanted;
    guint next_row;
    const WeftXmlPlan *plan;
    const WeftGroup *group;
    WeftXmlColumn *columns; /* the plan's */
    WeftColumn *arguments;  /* for the tracker, or NULL */
} WeftXmlGroup;

/* One trace, and how far it has been fed. */
typedef struct {
    guint trace;
    WeftStore *store;
    GPtrArray *plans;         /* by class */
    WeftTaskTracker *tracker; /* NULL unless the program asks who is running */

    WeftChunk chunk;
    guint32 chunk_serial;
    guint position;
    gboolean has_wanted_groups;
    GArray *groups;
    GArray *arguments;
    GArray *interned; /* by the chunk's string, the run's, or 0 */
} WeftXmlReading;

/* The event that something is done for. */
typedef struct {
    guint trace;
    guint64 row;
    gint64 time_ns;
} WeftXmlSetter;

typedef struct {
    WeftAttribute attribute;
    gint64 time_ns;
    WeftXmlCause cause;
} WeftXmlWatch;

struct WeftXmlRun {
    /* The current event. */
    gint64 now_ns;
    WeftXmlReading *source;
    WeftXmlGroup *group;
    guint index; /* in the chunk */
    guint row;   /* in the group */
    WeftXmlScenario *scenario;
    WeftAttribute scenario_node;
    gboolean has_faulted; /* in the value being worked out, so that its step is skipped */
    WeftXmlScratch scratch;

    const WeftXmlAnalysis *analysis;
    const WeftXmlProgram *program;
    WeftArena *arena;
    guint32 *constants;      /* by the program's string, the run's */
    WeftAttribute *prefixes; /* by path: where its constant steps lead, once it has been walked */
    WeftPairTable number_keys;
    GHashTable **string_keys; /* by mapping */
    GPtrArray *sources;
    WeftXmlTree tree;
    WeftXmlTally *tallies;
    GArray *faults;

    WeftOrdered *futures;
    guint n_futures;
    guint64 n_futures_ever;
    gint64 next_future_ns;
    const WeftXmlSetter *future_origin; /* while a future change is being applied */

    WeftXmlMachine *machines;
    struct WeftXmlScenarios *scenarios;
    gboolean needs_pending; /* some machine gets a new scenario at the next event, whatever that is */
    gboolean scans_all;     /* leaves the index unused, for tests */

    WeftResultsWriter *out; /* NULL in a replay */
    WeftHistoryWriter *history;
    WeftStringPool *strings;
    guint32 n_strings_checked;
    guint *segment_fields; /* by the program's string, counted from 1 */
    gsize n_unflushed;
    guint64 n_events;
    gint64 last_ns;
    WeftXmlWatch watch;
    gboolean is_stopped;
    GError *failure;
};

/* tally.c */
G_GNUC_NO_INLINE void weft_xml_run_fault(WeftXmlRun *run, WeftXmlFaultKind kind, guint site, WeftAttribute attribute);

/* run.c */
void weft_xml_run_flush(WeftXmlRun *run);
WeftXmlSetter weft_xml_run_get_origin(const WeftXmlRun *run);

/* One event can write a great deal, so the end of a chunk may be too late to keep memory bounded. */
static inline void
weft_xml_run_flush_if_full(WeftXmlRun *run)
{
    if (G_UNLIKELY(run->n_unflushed > 1u << 18))
        weft_xml_run_flush(run);
}

/* source.c */
WeftXmlReading *weft_xml_source_new(const WeftXmlRun *run, guint trace);
void weft_xml_source_free(WeftXmlReading *self);

/* Makes event @row of @store the next. */
void weft_xml_source_seek(WeftXmlReading *self, WeftXmlRun *run, const WeftStore *store, guint64 row);

/* fields.c */
WeftXmlValue weft_xml_read_rare_field(WeftXmlRun *run, guint field, guint site);
gboolean weft_xml_event_has_field(WeftXmlRun *run, guint field);

/* texts.c */
guint32 weft_xml_intern_text(WeftXmlRun *run, const char *text, guint site);

/* The text of any value. That of a string lasts until another is interned. */
const char *weft_xml_get_text(const WeftXmlRun *run, WeftXmlValue value, char buffer[WEFT_XML_NUMBER_TEXT_SIZE]);

/* A copy in the scratch, or null and a fault. */
WeftXmlValue weft_xml_copy_text(WeftXmlRun *run, WeftXmlKind kind, const char *text, guint site);

/* The value in a form that outlasts the event. */
static inline WeftXmlValue
weft_xml_settle(WeftXmlRun *run, WeftXmlValue value, guint site)
{
    if (value.kind < WEFT_XML_TEXT)
        return value;
    if (value.chunk_string == 0)
        return weft_xml_value_of(WEFT_XML_STRING, weft_xml_intern_text(run, value.text, site));

    guint32 *known = &g_array_index(run->source->interned, guint32, value.chunk_string);

    if (G_UNLIKELY(*known == 0))
        *known = weft_xml_intern_text(run, value.text, site);
    return weft_xml_value_of(WEFT_XML_STRING, *known);
}

static inline WeftXmlValue
weft_xml_get_constant(const WeftXmlRun *run, guint string)
{
    return weft_xml_value_of(WEFT_XML_STRING, run->constants[string]);
}

/* tree.c. Values are settled. */
void weft_xml_tree_init(WeftXmlTree *self);
void weft_xml_tree_clear(WeftXmlTree *self);
WeftAttribute weft_xml_add_child(WeftXmlRun *run, WeftAttribute parent, WeftXmlValue name, guint site);
void weft_xml_write(WeftXmlRun *run, WeftAttribute attribute, gint64 time_ns, WeftXmlValue value, guint site);
void weft_xml_update(WeftXmlRun *run, WeftAttribute attribute, WeftXmlValue value, guint site);
void weft_xml_clear(WeftXmlRun *run, WeftAttribute attribute, gint64 time_ns, guint site);
void weft_xml_push(WeftXmlRun *run, WeftAttribute stack, gint64 time_ns, WeftXmlValue value, guint site);
void weft_xml_pop(WeftXmlRun *run, WeftAttribute stack, gint64 time_ns, guint site);

/* -1, and a fault, if the attribute holds something else. */
gint64 weft_xml_get_depth(WeftXmlRun *run, WeftAttribute stack, guint site);

/* Longs and ints name the same child; any other kind of name is entered under its own kind too. */
static inline guint32
weft_xml_child_owner(WeftAttribute parent, WeftXmlValue name)
{
    return parent << 3 | (name.kind == WEFT_XML_INT ? WEFT_XML_LONG : name.kind);
}

/* Makes it if it is missing. @name is not null. */
static inline WeftAttribute
weft_xml_get_child(WeftXmlRun *run, WeftAttribute parent, WeftXmlValue name, guint site)
{
    WeftAttribute child = weft_pair_table_get(&run->tree.children, weft_xml_child_owner(parent, name), name.bits);

    return G_LIKELY(child != 0) ? child : weft_xml_add_child(run, parent, name, site);
}

static inline WeftXmlValue
weft_xml_read(const WeftXmlRun *run, WeftAttribute attribute)
{
    const WeftXmlNode *node = &run->tree.nodes[attribute];

    return (WeftXmlValue){node->kind, .bits = node->bits};
}

static inline WeftDatum
weft_xml_to_datum(WeftXmlValue value)
{
    G_STATIC_ASSERT((int)WEFT_XML_STRING == (int)WEFT_DATUM_STRING && (int)WEFT_XML_INT == (int)WEFT_DATUM_INT);
    return (WeftDatum){(WeftDatumKind)value.kind, .integer = value.integer};
}

/* futures.c */
void weft_xml_queue(WeftXmlRun *run, const WeftXmlChange *change, WeftAttribute attribute, gint64 time_ns,
                    WeftXmlValue value);
void weft_xml_apply_futures(WeftXmlRun *run, gint64 until_ns);
void weft_xml_drop_futures(WeftXmlRun *run);

/* evaluate.c. Each step begins afresh, which forgets the texts of the one before. */
WeftXmlValue weft_xml_evaluate(WeftXmlRun *run, const WeftXmlExpr *expr);
WeftAttribute weft_xml_walk(WeftXmlRun *run, const WeftXmlPath *path);
gboolean weft_xml_holds(WeftXmlRun *run, const WeftXmlCondition *condition);
void weft_xml_execute(WeftXmlRun *run, const WeftXmlChange *change);

static inline void
weft_xml_begin_step(WeftXmlRun *run)
{
    run->has_faulted = FALSE;
    run->scratch.used = 0;
}

/* convert.c */
WeftXmlValue weft_xml_convert(WeftXmlRun *run, WeftXmlValue value, WeftXmlKind target, guint site);
WeftXmlValue weft_xml_map(WeftXmlRun *run, const WeftXmlMapping *mapping, WeftXmlValue value);
WeftXmlValue weft_xml_call_script(WeftXmlRun *run, const WeftXmlExpr *expr);
WeftXmlOutcome weft_xml_compare(WeftXmlRun *run, const WeftXmlCondition *condition, WeftXmlValue left,
                                WeftXmlValue right);

/* segment.c */
void weft_xml_emit_segment(WeftXmlRun *run, const WeftXmlChange *change);
void weft_xml_save_fields(WeftXmlRun *run, guint site);
void weft_xml_clear_fields(WeftXmlRun *run, guint site);

/* machine.c */
void weft_xml_machines_init(WeftXmlRun *run);
void weft_xml_machines_clear(WeftXmlRun *run);
void weft_xml_machines_plan(WeftXmlRun *run, WeftXmlPlan *plan);
void weft_xml_machines_add_pending(WeftXmlRun *run);
void weft_xml_machine_handle(WeftXmlRun *run, const WeftXmlMachinePlan *plan);
void weft_xml_machines_count(WeftXmlRun *run);

/* pools.c */
WeftAttribute weft_xml_take_slot(WeftXmlRun *run, WeftAttribute pool, guint site);

/* scenario-index.c */
void weft_xml_note_key_change(WeftXmlRun *run, WeftAttribute attribute);
