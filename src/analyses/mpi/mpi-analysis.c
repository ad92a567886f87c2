#include "mpi-analysis.h"

#include "lost-ranges.h"
#include "range-set.h"
#include "segments-writer.h"

#include <glib/gi18n.h>

#define NEVER G_MININT64

typedef enum {
    COMPUTE_BEGIN,
    COMPUTE_END,
    WAIT_BEGIN,
    WAIT_END,
    N_MARKS
} Mark;

/* What a class of events means. The rank is there unless @mark is N_MARKS; the other fields may be NULL. */
typedef struct {
    Mark mark;
    const WeftField *rank, *step, *op, *tid;
} Meaning;

/* The events of one class in the chunk that a trace is at. */
typedef struct {
    Meaning meaning;
    guint next_row;
} Group;

typedef struct {
    const WeftChunk *chunk;
    const WeftGroup *group;
    guint row;
    const Meaning *meaning;
    gint64 time_ns;
    int cpu;
    guint trace;
} Event;

/* What the ranks in one collective have in common. */
typedef struct {
    gint64 step;    /* 0 where events have none */
    gint64 ordinal; /* counts a rank's collectives while its step stays the same */
} Label;

/* Times are NEVER until they are known. */
typedef struct {
    gint64 number;    /* first, as its key in a table */
    gint64 seen_ns;   /* its last event */
    gint64 seen_step; /* that of that event, or NEVER */
    gint64 left_ns;   /* its last collective */
    gint64 begin_ns;
    gint64 computing_since_ns;
    gint64 compute_ns;
    gint64 arrival_ns;
    Label label;
    gint64 next_cycle; /* the earliest that it can be in */
    guint32 op;
    int cpu; /* on which it arrived */
    gboolean has_step;
    gboolean has_lost_count; /* so that its ordinal is a guess */
} Rank;

typedef struct {
    Label label; /* likewise */
    gint64 number;
} Cycle;

/* The events of a trace. */
typedef struct {
    Group *groups;
    GArray *lost; /* a set of ranges */
} Trace;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    GArray *traces;
    GHashTable *ranks;
    GHashTable *cycles; /* the latest with each label */
    gint64 n_cycles;
    Rank opener; /* the first to leave the latest cycle, as it was then */
} Pass;

static const WeftSchema schema = {0};

static Meaning
find_meaning(const WeftEventClass *class)
{
    static const char *const names[N_MARKS] = {"mpi:compute_begin", "mpi:compute_end", "mpi:wait_begin",
                                               "mpi:wait_end"};
    Mark mark = 0;

    while (mark < N_MARKS && !g_str_equal(class->name, names[mark]))
        mark++;
    if (mark == N_MARKS || weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "rank") == NULL)
        return (Meaning){N_MARKS};

    const WeftField *op = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "op");

    return (Meaning){mark, weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "rank"),
                     weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "step"),
                     op != NULL && op->kind == WEFT_FIELD_STRING ? op : NULL,
                     weft_event_class_find_integer(class, WEFT_SCOPE_CONTEXT, "vtid")};
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    guint marks = 0;

    for (guint i = 0; i < weft_store_get_n_classes(store); i++)
        marks |= 1u << find_meaning(weft_store_get_class(store, i)).mark;
    return (marks >> WAIT_BEGIN & marks >> WAIT_END & 1) != 0;
}

static guint
hash_label(gconstpointer data)
{
    const Label *label = data;

    return (guint)((guint64)label->step * 1000003 + (guint64)label->ordinal);
}

static gboolean
labels_are_equal(gconstpointer one, gconstpointer other)
{
    return memcmp(one, other, sizeof(Label)) == 0;
}

static void
trace_clear(gpointer data)
{
    g_free(((Trace *)data)->groups);
    g_array_unref(((Trace *)data)->lost);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const char *const names[WEFT_N_MPI_FIELDS] = {"cycle",      "step", "rank", "arrival_ns",
                                                         "compute_ns", "tid",  "cpu",  "trace"};
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   g_array_new(FALSE, FALSE, sizeof(Trace)),
                   g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                   g_hash_table_new_full(hash_label, labels_are_equal, g_free, NULL)};
    g_array_set_clear_func(self->traces, trace_clear);
    for (guint i = 0; i < WEFT_N_MPI_FIELDS; i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(setup->out), names[i]);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_array_unref(self->traces);
    g_hash_table_unref(self->ranks);
    g_hash_table_unref(self->cycles);
    g_free(self);
}

static gint64
read_field(const Event *event, const WeftField *field)
{
    WeftColumn column = weft_chunk_get_column(event->chunk, event->group, field->column);

    return (gint64)weft_column_get(&column, event->row);
}

static Rank *
ensure_rank(Pass *self, gint64 number)
{
    Rank *rank = g_hash_table_lookup(self->ranks, &number);

    if (rank == NULL) {
        rank = g_memdup2(&(Rank){number, NEVER, NEVER, NEVER, NEVER, NEVER, 0, NEVER, {0, -1}}, sizeof *rank);
        g_hash_table_add(self->ranks, rank);
    }
    return rank;
}

/* A rank that has missed some collectives is in the latest if it came before any left that, or if a new step's number
 * and the operation say so. Otherwise it is the first to leave the next. */
static void
recount(const Pass *self, Rank *rank)
{
    const Rank *opener = &self->opener;

    if (self->n_cycles == 0 || opener->label.step != rank->label.step) {
        rank->label.ordinal = 0;
        return;
    }

    gboolean is_named = rank->has_step && rank->label.ordinal == 0 && rank->op == opener->op;
    gboolean is_in_latest = rank->next_cycle < self->n_cycles && (is_named || rank->arrival_ns <= opener->seen_ns);

    rank->label.ordinal = opener->label.ordinal + (is_in_latest ? 0 : 1);
}

/* A label comes again when the program is run twice. */
static gint64
join_cycle(Pass *self, Rank *rank)
{
    if (rank->has_lost_count)
        recount(self, rank);
    rank->has_lost_count = FALSE;

    Cycle *cycle = g_hash_table_lookup(self->cycles, &rank->label);

    if (cycle == NULL || cycle->number < rank->next_cycle) {
        cycle = g_memdup2(&(Cycle){rank->label, self->n_cycles++}, sizeof *cycle);
        g_hash_table_add(self->cycles, cycle);
        self->opener = *rank;
    }
    rank->next_cycle = cycle->number + 1;
    return cycle->number;
}

static void
stop_computing(Rank *rank, gint64 time_ns)
{
    if (rank->computing_since_ns != NEVER)
        rank->compute_ns += time_ns - rank->computing_since_ns;
    rank->computing_since_ns = NEVER;
}

static void
arrive(Pass *self, Rank *rank, const Event *event)
{
    const Meaning *meaning = event->meaning;
    const char *op =
        meaning->op != NULL ? weft_strings_get(&event->chunk->strings, (guint64)read_field(event, meaning->op)) : "";
    gint64 step = meaning->step != NULL ? rank->seen_step : 0;

    stop_computing(rank, event->time_ns);
    if (rank->begin_ns == NEVER && rank->left_ns != NEVER) {
        rank->begin_ns = rank->left_ns;
        rank->compute_ns = event->time_ns - rank->left_ns;
    }
    rank->arrival_ns = event->time_ns;
    rank->has_step = meaning->step != NULL;
    rank->label = (Label){step, step == rank->label.step ? rank->label.ordinal + 1 : 0};
    rank->op = weft_string_pool_add(weft_results_writer_get_strings(self->out), op, strlen(op));
    rank->cpu = event->cpu;
}

static void
add_stay(Pass *self, Rank *rank, const Event *event)
{
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(self->out);
    const WeftField *tid = event->meaning->tid;
    gint64 cycle = join_cycle(self, rank);
    const WeftDatum fields[WEFT_N_MPI_FIELDS] = {
        [WEFT_MPI_CYCLE] = weft_datum_long(cycle),
        [WEFT_MPI_STEP] = weft_datum_long(rank->has_step ? rank->label.step : rank->label.ordinal),
        [WEFT_MPI_RANK] = weft_datum_long(rank->number),
        [WEFT_MPI_ARRIVAL] = weft_datum_long(rank->arrival_ns),
        [WEFT_MPI_COMPUTE] = rank->begin_ns != NEVER ? weft_datum_long(rank->compute_ns) : weft_datum_null(),
        [WEFT_MPI_TID] = tid != NULL ? weft_datum_long(read_field(event, tid)) : weft_datum_null(),
        [WEFT_MPI_CPU] = weft_datum_long(rank->cpu),
        [WEFT_MPI_TRACE] = weft_datum_long(event->trace),
    };

    weft_segments_writer_add(
        segments, (WeftRange){rank->begin_ns != NEVER ? rank->begin_ns : rank->arrival_ns, event->time_ns}, rank->op);
    for (guint i = 0; i < WEFT_N_MPI_FIELDS; i++)
        weft_segments_writer_set(segments, i, fields[i]);
}

static void
start_over(Rank *rank, gint64 left_ns)
{
    rank->left_ns = left_ns;
    rank->begin_ns = rank->computing_since_ns = rank->arrival_ns = NEVER;
    rank->compute_ns = 0;
}

/* Where events are missing, what a rank had begun is left out, unless both sides of the gap are of one step. */
static void
catch_up(const Pass *self, Rank *rank, const Event *event)
{
    gint64 step = event->meaning->step != NULL ? read_field(event, event->meaning->step) : NEVER;
    gboolean is_unpaired = (rank->arrival_ns != NEVER) != (event->meaning->mark == WAIT_END);
    gboolean follows_loss = weft_range_set_overlaps(g_array_index(self->traces, Trace, event->trace).lost,
                                                    (WeftRange){rank->seen_ns, event->time_ns});

    if (is_unpaired || (follows_loss && (step == NEVER || step != rank->seen_step)))
        start_over(rank, NEVER);
    rank->has_lost_count |= is_unpaired || follows_loss;
    rank->seen_ns = event->time_ns;
    rank->seen_step = step;
}

static void
handle(Pass *self, const Event *event)
{
    Rank *rank = ensure_rank(self, read_field(event, event->meaning->rank));
    Mark mark = event->meaning->mark;

    catch_up(self, rank, event);
    if (mark == COMPUTE_BEGIN) {
        stop_computing(rank, event->time_ns);
        rank->computing_since_ns = event->time_ns;
        rank->begin_ns = rank->begin_ns != NEVER ? rank->begin_ns : event->time_ns;
    } else if (mark == COMPUTE_END) {
        stop_computing(rank, event->time_ns);
    } else if (mark == WAIT_BEGIN) {
        arrive(self, rank, event);
    } else {
        if (rank->arrival_ns != NEVER)
            add_stay(self, rank, event);
        start_over(rank, event->time_ns);
    }
}

static void
enter_chunk(Trace *self, const WeftStore *store, const WeftChunk *chunk)
{
    self->groups = g_renew(Group, self->groups, chunk->n_groups);
    for (guint i = 0; i < chunk->n_groups; i++)
        self->groups[i] = (Group){find_meaning(weft_store_get_class(store, chunk->group_list[i].class_index))};
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Trace own = {NULL, g_array_new(FALSE, FALSE, sizeof(WeftRange))};

    weft_store_add_lost_ranges(trace->store, trace->shift_ns, WEFT_ALL_CPUS, own.lost);
    g_array_append_val(((Pass *)pass)->traces, own);
}

static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint index, guint first, guint end,
            G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    Trace *own = &g_array_index(self->traces, Trace, trace->number);

    if (first == 0)
        enter_chunk(own, trace->store, chunk);
    for (guint i = first; i < end; i++) {
        gsize number = weft_column_get(&chunk->groups, i);
        Group *group = &own->groups[number];

        if (group->meaning.mark != N_MARKS)
            handle(self, &(Event){chunk, &chunk->group_list[number], group->next_row++, &group->meaning,
                                  weft_column_get_signed(&chunk->times, i) + trace->shift_ns,
                                  (int)weft_column_get_signed(&chunk->cpus, i), trace->number});
    }
    return TRUE;
}

/* Segments are whole as soon as they are written. */
static void
finish(G_GNUC_UNUSED WeftPass *pass)
{
}

const WeftAnalysis weft_mpi_analysis = {
    .id = "mpi-steps",
    .version = 2,
    .scope = WEFT_PER_EXPERIMENT,
    .schema = &schema,
    .missing = N_("It needs tracepoints mpi:wait_begin and mpi:wait_end, with a rank, around each collective."),
    .events = {.user = "mpi:*"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed_merged = feed_merged,
    .finish = finish,
};
