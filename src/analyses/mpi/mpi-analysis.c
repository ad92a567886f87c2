#include "mpi-analysis.h"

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
    guint trace;
} Event;

/* Times are NEVER until they are known. */
typedef struct {
    gint64 number;  /* first, as its key in a table */
    gint64 left_ns; /* its last collective */
    gint64 begin_ns;
    gint64 computing_since_ns;
    gint64 compute_ns;
    gint64 arrival_ns;
    gint64 step;
    gint64 n_waits;
    gint64 next_cycle; /* the earliest that it can be in */
    guint32 op;
} Rank;

typedef struct {
    gint64 step; /* likewise */
    gint64 cycle;
} Step;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    GPtrArray *groups; /* by trace, an array of Group */
    GHashTable *ranks;
    GHashTable *steps; /* the latest with each number */
    gint64 n_cycles;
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

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const char *const names[WEFT_N_MPI_FIELDS] = {"cycle",      "step", "rank", "arrival_ns",
                                                         "compute_ns", "tid",  "trace"};
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   g_ptr_array_new_with_free_func(g_free),
                   g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                   g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    for (guint i = 0; i < WEFT_N_MPI_FIELDS; i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(setup->out), names[i]);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    g_ptr_array_unref(self->groups);
    g_hash_table_unref(self->ranks);
    g_hash_table_unref(self->steps);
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
        rank = g_memdup2(&(Rank){number, NEVER, NEVER, NEVER, 0, NEVER}, sizeof *rank);
        g_hash_table_add(self->ranks, rank);
    }
    return rank;
}

/* A step's number comes again when the step has several collectives, or the program is run twice. */
static gint64
join_cycle(Pass *self, Rank *rank)
{
    Step *step = g_hash_table_lookup(self->steps, &rank->step);

    if (step == NULL || step->cycle < rank->next_cycle) {
        step = g_memdup2(&(Step){rank->step, self->n_cycles++}, sizeof *step);
        g_hash_table_add(self->steps, step);
    }
    rank->next_cycle = step->cycle + 1;
    return step->cycle;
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

    stop_computing(rank, event->time_ns);
    if (rank->begin_ns == NEVER && rank->left_ns != NEVER) {
        rank->begin_ns = rank->left_ns;
        rank->compute_ns = event->time_ns - rank->left_ns;
    }
    rank->arrival_ns = event->time_ns;
    rank->step = meaning->step != NULL ? read_field(event, meaning->step) : rank->n_waits;
    rank->op = weft_string_pool_add(weft_results_writer_get_strings(self->out), op, strlen(op));
    rank->n_waits++;
}

static void
add_stay(Pass *self, Rank *rank, const Event *event)
{
    WeftSegmentsWriter *segments = weft_results_writer_get_segments(self->out);
    const WeftField *tid = event->meaning->tid;
    const WeftDatum fields[WEFT_N_MPI_FIELDS] = {
        [WEFT_MPI_CYCLE] = weft_datum_long(join_cycle(self, rank)),
        [WEFT_MPI_STEP] = weft_datum_long(rank->step),
        [WEFT_MPI_RANK] = weft_datum_long(rank->number),
        [WEFT_MPI_ARRIVAL] = weft_datum_long(rank->arrival_ns),
        [WEFT_MPI_COMPUTE] = rank->begin_ns != NEVER ? weft_datum_long(rank->compute_ns) : weft_datum_null(),
        [WEFT_MPI_TID] = tid != NULL ? weft_datum_long(read_field(event, tid)) : weft_datum_null(),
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

static void
handle(Pass *self, const Event *event)
{
    Rank *rank = ensure_rank(self, read_field(event, event->meaning->rank));
    Mark mark = event->meaning->mark;

    /* The end of its wait was lost, and that stay is left out. */
    if (rank->arrival_ns != NEVER && mark != WAIT_END)
        start_over(rank, NEVER);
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
        else
            rank->n_waits++;
        start_over(rank, event->time_ns);
    }
}

static void
enter_chunk(Pass *self, const WeftFedTrace *trace, const WeftChunk *chunk)
{
    Group *groups = g_new(Group, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++)
        groups[i] = (Group){find_meaning(weft_store_get_class(trace->store, chunk->group_list[i].class_index))};
    g_free(self->groups->pdata[trace->number]);
    self->groups->pdata[trace->number] = groups;
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    GPtrArray *groups = ((Pass *)pass)->groups;

    g_ptr_array_set_size(groups, (int)MAX(groups->len, trace->number + 1));
}

static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint index, guint first, guint end,
            G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);

    if (first == 0)
        enter_chunk(self, trace, chunk);
    for (guint i = first; i < end; i++) {
        gsize number = weft_column_get(&chunk->groups, i);
        Group *group = (Group *)self->groups->pdata[trace->number] + number;

        if (group->meaning.mark != N_MARKS)
            handle(self, &(Event){chunk, &chunk->group_list[number], group->next_row++, &group->meaning,
                                  weft_column_get_signed(&chunk->times, i) + trace->shift_ns, trace->number});
    }
    return TRUE;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error)
{
    return feed_merged(pass, trace, chunk, 0, weft_store_get_chunk(trace->store, chunk)->n_events, error);
}

/* Segments are whole as soon as they are written. */
static void
publish(G_GNUC_UNUSED WeftPass *pass)
{
}

const WeftAnalysis weft_mpi_analysis = {
    .id = "mpi-steps",
    .version = 1,
    .scope = WEFT_PER_EXPERIMENT,
    .schema = &schema,
    .missing = N_("It needs tracepoints mpi:wait_begin and mpi:wait_end, with a rank, around each collective."),
    .events = {.user = "mpi:*"},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed = feed,
    .feed_merged = feed_merged,
    .publish = publish,
    .finish = publish,
};
