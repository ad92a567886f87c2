/* replay.h: the common part of passes that turn some of a host's kernel events into segments.
 *
 * An analysis lists rules, each a kind of event and its handler. The replay binds their fields, knows which thread
 * recorded each event, and uses the kernel analysis for names and losses where that could run. */
#pragma once

#include "analysis.h"
#include "kernel-class.h"
#include "kernel-names.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-results.h"
#include "segments-writer.h"
#include "segments/segment-outputs.h"
#include "syscall-twins.h"
#include "task-tracker.h"

#define WEFT_MAX_RULE_FIELDS 8
#define WEFT_ANY_CPU G_MAXUINT

typedef struct WeftReplay WeftReplay;
typedef struct WeftReplayEvent WeftReplayEvent;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rules are written in this order, and are few. */
typedef struct {
    void (*handle)(WeftReplay *replay, const WeftReplayEvent *event); /* NULL for events that are only needed */
    WeftKernelMeaning meaning;

    /* NULL-terminated, or NULL for all of that meaning. With WEFT_KERNEL_OTHER they are those of the events, without
     * any subsystem, and otherwise their subjects. */
    const char *const *names;
    gboolean is_needed;                       /* a trace without such events is of no use */
    gboolean is_aside;                        /* a trace with only such events is of no use */
    const char *fields[WEFT_MAX_RULE_FIELDS]; /* of the payload or as "context.NAME", beyond the arguments */

    /* Of such events in a row on a CPU, only the first matters. The others may be passed over. */
    gboolean is_once_in_a_row;
} WeftReplayRule;

/* The events of one class in one chunk, standing at one of them. */
struct WeftReplayEvent {
    gint64 time_ns;
    guint cpu;
    guint position; /* in the chunk */
    guint row;
    guint group;
    const WeftReplayRule *rule;
    WeftKernelMeaning meaning;
    guint32 subject; /* interned; see WeftKernelClass */
    WeftColumn args[WEFT_N_ARGS];
    WeftColumn fields[WEFT_MAX_RULE_FIELDS];
    guint8 text_fields; /* a bit for each that holds text */
    guint8 is_once_in_a_row;
    WeftColumn recorder_name;
};

/* One life of a thread: the first member of what an analysis keeps of it, which starts as zeros. */
typedef struct {
    gint32 tid;
    WeftThreadNumber number; /* WEFT_NOBODY where the kernel analysis does not know it */
    gint64 reused_ns;        /* when its tid passes on */
    WeftInterval name;       /* as last asked for; its value is interned */
} WeftReplayThread;

struct WeftReplayClass {
    const WeftReplayRule *rules; /* the first that fits a class has it */
    guint n_rules;
    gsize size;        /* of the analysis's own structure, which starts as zeros */
    gsize thread_size; /* likewise; 0 if it keeps nothing more of a thread */

    /* Any may be NULL. */
    void (*init)(WeftReplay *self);
    void (*clear)(WeftReplay *self);
    void (*begin_chunk)(WeftReplay *self, WeftRange range);
    void (*end_trace)(WeftReplay *self, gint64 end_ns);

    /* Its tid has passed on, or the trace has ended; either at @end_ns at the latest. */
    void (*end_thread)(WeftReplay *self, WeftReplayThread *thread, gint64 end_ns);
};

/* What a pass saw of each trace, as the records WEFT_REPLAY_TRACES, by which to find its store again. */
typedef struct {
    gint64 start_ns;
    guint64 n_events;
    guint64 format; /* a hash of its name */
} WeftReplayedTrace;

#define WEFT_REPLAY_TRACES 0

/* The first member of an analysis's own structure. */
struct WeftReplay {
    WeftPass base;
    const WeftReplayClass *class;
    WeftResultsWriter *out;
    WeftSegmentsWriter *segments; /* has the fields of the analysis's layout, in order */
    WeftStringPool *strings;
    WeftKernelResults kernel; /* zeros if it could not run */
    GArray *traces;           /* of WeftReplayedTrace; the last is being read */
    guint chunk_number;
    gboolean has_losses;

    /* The rest is private. */
    const WeftStore *store;
    const WeftChunk *chunk;
    gint64 shift_ns;
    GArray *classes;
    GArray *is_switch;
    GArray *events;
    GArray *interned;
    GArray *recorders; /* by position; empty until one is asked for */
    WeftTaskTracker *tracker;
    guint8 *is_in_row; /* by CPU: its last event was of a rule that is once in a row */

    GHashTable *threads; /* by tid */
    WeftReplayThread *recent[256];
    GHashTable *first_lives; /* from tid to WeftThreadNumber */
    WeftThreadNumber *next_lives;
};

/* The members of a WeftAnalysis that make it a replay of @class. */
#define WEFT_REPLAY_ANALYSIS(class)                                                                                    \
    .replay = (class), .needs = &weft_kernel_analysis, .schema = &weft_replay_schema, .rate = weft_replay_rate,        \
    .pass_new = weft_replay_new, .pass_free = weft_replay_free, .begin_trace = weft_replay_begin_trace,                \
    .feed = weft_replay_feed, .end_trace = weft_replay_end_trace, .finish = weft_replay_finish

extern const WeftSchema weft_replay_schema;

guint64 weft_replay_rate(const WeftAnalysis *analysis, const WeftStore *store);
WeftPass *weft_replay_new(const WeftPassSetup *setup);
void weft_replay_free(WeftPass *pass);
void weft_replay_begin_trace(WeftPass *pass, const WeftFedTrace *trace);
gboolean weft_replay_feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error);
gboolean weft_replay_end_trace(WeftPass *pass, const WeftFedTrace *trace);
void weft_replay_finish(WeftPass *pass);

/* WEFT_ARG_ABSENT where the class lacks it. */
static inline gint64
weft_replay_event_get(const WeftReplayEvent *self, WeftKernelArg arg)
{
    return weft_column_get_signed(&self->args[arg], self->row);
}

/* Likewise for one of its rule's fields, which holds no text. */
static inline gint64
weft_replay_event_get_field(const WeftReplayEvent *self, guint field)
{
    return weft_column_get_signed(&self->fields[field], self->row);
}

/* Of a system call's exit. A 32-bit program's error may have been recorded without its sign. */
static inline gint64
weft_replay_event_get_result(const WeftReplayEvent *self)
{
    gint64 result = weft_replay_event_get(self, WEFT_ARG_RESULT);

    return result >= G_MAXUINT32 + (gint64)WEFT_ERESTART_RESTARTBLOCK && result <= G_MAXUINT32 ? (gint32)result
                                                                                               : result;
}

/* Whether this entry or exit only repeats the thread's @last; see syscall-twins.h. */
static inline gboolean
weft_replay_event_is_twin(const WeftReplayEvent *self, WeftCallEdge *last)
{
    return weft_call_edge_is_twin(last, self->meaning, weft_replay_event_get(self, WEFT_ARG_RAW_NUMBER));
}

/* Null for WEFT_ARG_ABSENT. */
static inline WeftDatum
weft_datum_of_arg(gint64 value)
{
    return value != WEFT_ARG_ABSENT ? weft_datum_long(value) : weft_datum_null();
}

static inline guint32
weft_replay_intern(WeftReplay *self, const char *text)
{
    return weft_string_pool_add(self->strings, text, strlen(text));
}

/* Interns the text that @column, one of the event's, has for it. */
guint32 weft_replay_intern_text(WeftReplay *self, const WeftReplayEvent *event, const WeftColumn *column);

/* @fields has one for each of the layout's. */
static inline void
weft_replay_add_segment(WeftReplay *self, WeftRange range, guint32 name, const WeftDatum *fields)
{
    weft_segments_writer_add(self->segments, range, name);
    for (guint i = 0; i < self->base.analysis->segments->n_fields; i++)
        weft_segments_writer_set(self->segments, i, fields[i]);
}

/* Whether events of that CPU, or of WEFT_ANY_CPU, may be missing somewhere in @range. */
gboolean weft_replay_cpu_has_loss(const WeftReplay *self, guint cpu, WeftRange range);

/* The tid on the event's CPU: 0 for the idle task, and WEFT_ARG_ABSENT if that is not known. */
gint64 weft_replay_get_recorder_tid(WeftReplay *self, const WeftReplayEvent *event);

/* replay-threads.c */

void weft_replay_init_threads(WeftReplay *self);
void weft_replay_end_threads(WeftReplay *self, gint64 end_ns);

/* The one that has @tid at @time_ns, which is no earlier than at the last call. NULL for the idle task and nonsense. */
WeftReplayThread *weft_replay_get_thread(WeftReplay *self, gint64 tid, gint64 time_ns);

/* The thread on the event's CPU, or NULL. */
WeftReplayThread *weft_replay_get_recorder(WeftReplay *self, const WeftReplayEvent *event);

/* Interned. */
guint32 weft_replay_name_thread(WeftReplay *self, WeftReplayThread *thread, gint64 time_ns);

/* As far as it lies in the present trace; empty where the kernel analysis does not know the thread. */
WeftRange weft_replay_get_life(const WeftReplay *self, const WeftReplayThread *thread);

/* @end_ns, or the end of the thread's life if that is known to come first. */
gint64 weft_replay_cut_to_life(const WeftReplay *self, const WeftReplayThread *thread, gint64 end_ns);

/* Whether events of the thread may be missing somewhere in @range. */
gboolean weft_replay_thread_has_loss(const WeftReplay *self, const WeftReplayThread *thread, WeftRange range);

static inline gint64
weft_replay_get_trace_start(const WeftReplay *self)
{
    return g_array_index(self->traces, WeftReplayedTrace, self->traces->len - 1).start_ns;
}
