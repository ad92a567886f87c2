#include "task-state.h"

#include "excerpt-keys.h"
#include "kernel-class.h"

#define CALIBRATION_CHUNKS 4

/* How often each encoding makes no sense of the events. */
typedef struct {
    guint doubts[WEFT_N_ENCODINGS];
    GHashTable *last_states; /* tid to the value that it last left with, while it has not exited */
    GHashTable *exiting;     /* likewise, once it has */
    gboolean is_lttng;
} Evidence;

static WeftTaskState
decode_reported(gint64 value)
{
    switch (value) {
    case 0:
    case 256:
        return WEFT_TASK_RUNNABLE;
    case 1:
        return WEFT_TASK_SLEEPING;
    case 2:
        return WEFT_TASK_UNINTERRUPTIBLE;
    case 4:
    case 8:
    case 64:
        return WEFT_TASK_STOPPED;
    case 16:
    case 32:
        return WEFT_TASK_DEAD;
    case 128:
        return WEFT_TASK_IDLE;
    default:
        return WEFT_TASK_UNRECOGNIZED;
    }
}

typedef struct {
    gint64 dead, parked, waking, lowest_marker;
} RawBits;

static WeftTaskState
decode_raw(gint64 value, RawBits bits)
{
    const gint64 no_load = 1024;

    /* No task is both asleep and stopped. */
    if (value < 0 || ((value & (1 | 2)) != 0 && (value & (4 | 8)) != 0))
        return WEFT_TASK_UNRECOGNIZED;
    if (value == 0 || value == bits.waking || (value >= bits.lowest_marker && (value & (value - 1)) == 0))
        return WEFT_TASK_RUNNABLE;
    if (value == bits.dead)
        return WEFT_TASK_DEAD;
    if (value == bits.parked || (value & (4 | 8)) != 0)
        return WEFT_TASK_STOPPED;
    if ((value & 2) != 0)
        return (value & no_load) != 0 ? WEFT_TASK_IDLE : WEFT_TASK_UNINTERRUPTIBLE;
    return (value & 1) != 0 ? WEFT_TASK_SLEEPING : WEFT_TASK_UNRECOGNIZED;
}

WeftTaskState
weft_task_state_decode(WeftStateEncoding encoding, gint64 value)
{
    switch (encoding) {
    case WEFT_ENCODING_RAW_NEW:
        return decode_raw(value, (RawBits){.dead = 128, .parked = 64, .waking = 512, .lowest_marker = 4096});
    case WEFT_ENCODING_RAW_OLD:
        return decode_raw(value, (RawBits){.dead = 64, .parked = 512, .waking = 256, .lowest_marker = 1024});
    case WEFT_ENCODING_RAW_OLDEST:
        return decode_raw(value, (RawBits){.dead = 64, .waking = 256, .lowest_marker = 512});
    case WEFT_ENCODING_SHIFTED: /* 256 is both the marker and idle, and the marker is the more common */
        return value == 1 || value == 256 ? WEFT_TASK_RUNNABLE : decode_reported(value % 2 == 0 ? value / 2 : -1);
    case WEFT_ENCODING_INDEX:
        return value == 0 || value == 4096 ? WEFT_TASK_RUNNABLE
                                           : decode_reported(value >= 1 && value <= 8 ? 1 << (value - 1) : -1);
    default:
        return decode_reported(value);
    }
}

static gboolean
is_from(guint version, guint first, guint end)
{
    return version >= first && version < end;
}

static WeftStateEncoding
choose_by_version(const WeftKernelDialect *dialect, gboolean is_lttng)
{
    guint kernel = dialect->kernel_version;
    guint tracer = dialect->tracer_version;

    if (kernel == 0)
        return is_lttng && tracer < WEFT_VERSION_OF(2, 9, 0) ? WEFT_ENCODING_RAW_OLD : WEFT_ENCODING_REPORTED;
    if (kernel < WEFT_VERSION_OF(4, 14, 0))
        return kernel < WEFT_VERSION_OF(3, 9, 0) ? WEFT_ENCODING_RAW_OLDEST : WEFT_ENCODING_RAW_OLD;
    if (is_lttng) {
        gboolean lacks_fix = is_from(tracer, 1, WEFT_VERSION_OF(2, 9, 15)) ||
                             is_from(tracer, WEFT_VERSION_OF(2, 10, 0), WEFT_VERSION_OF(2, 10, 12));

        return lacks_fix ? WEFT_ENCODING_RAW_NEW : WEFT_ENCODING_REPORTED;
    }
    if (kernel < WEFT_VERSION_OF(4, 14, 102))
        return kernel < WEFT_VERSION_OF(4, 14, 64) ? WEFT_ENCODING_INDEX : WEFT_ENCODING_SHIFTED;
    return is_from(kernel, WEFT_VERSION_OF(4, 15, 0), WEFT_VERSION_OF(4, 19, 9)) ? WEFT_ENCODING_SHIFTED
                                                                                 : WEFT_ENCODING_REPORTED;
}

/* Doubts each encoding in which @value is @state, or with @is_expected, each in which it is not. */
static void
weigh(Evidence *self, gint64 value, WeftTaskState state, gboolean is_expected)
{
    for (guint encoding = 0; encoding < WEFT_N_ENCODINGS; encoding++)
        self->doubts[encoding] += (weft_task_state_decode(encoding, value) == state) != is_expected;
}

/* 64 is parked or dead. What is parked for good is a kernel thread of one CPU, such as "ksoftirqd/3". */
static gboolean
is_surely_dead(int value, const char *name)
{
    return value == 64 && *name != '\0' && strchr(name, '/') == NULL;
}

static void
weigh_event(Evidence *self, WeftKernelMeaning meaning, const WeftChunk *chunk, const WeftColumn *args, guint row)
{
    gpointer tid = GINT_TO_POINTER((int)weft_column_get(&args[WEFT_ARG_TID], row));
    gpointer other_tid = GINT_TO_POINTER((int)weft_column_get(&args[WEFT_ARG_OTHER_TID], row));
    int value = (int)weft_column_get(&args[WEFT_ARG_STATE], row);
    gpointer last = NULL;

    if (meaning == WEFT_KERNEL_EXIT) {
        g_hash_table_remove(self->last_states, tid);
        g_hash_table_insert(self->exiting, tid, NULL);
        return;
    }
    weigh(self, value, WEFT_TASK_UNRECOGNIZED, FALSE);
    if (is_surely_dead(value, weft_strings_get(&chunk->strings, weft_column_get(&args[WEFT_ARG_COMM], row))))
        weigh(self, value, WEFT_TASK_DEAD, TRUE);
    if (tid == NULL)
        weigh(self, value, WEFT_TASK_RUNNABLE, TRUE); /* the idle task never sleeps */
    else
        g_hash_table_insert(g_hash_table_contains(self->exiting, tid) ? self->exiting : self->last_states, tid,
                            GINT_TO_POINTER(value));
    if (g_hash_table_steal_extended(self->last_states, other_tid, NULL, &last))
        weigh(self, GPOINTER_TO_INT(last), WEFT_TASK_DEAD, FALSE); /* it runs again */
}

static void
weigh_chunk(Evidence *self, const WeftStore *store, const WeftChunk *chunk, const WeftKernelDialect *dialect)
{
    typedef struct {
        WeftKernelMeaning meaning;
        guint row;
        WeftColumn args[WEFT_N_ARGS];
    } Bound;
    g_autofree Bound *groups = g_new0(Bound, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++) {
        WeftKernelClass class =
            weft_kernel_class_make(weft_store_get_class(store, chunk->group_list[i].class_index), dialect);

        if (class.meaning == WEFT_KERNEL_SWITCH)
            self->is_lttng = class.priority_offset != 0;
        if (class.meaning == WEFT_KERNEL_SWITCH || class.meaning == WEFT_KERNEL_EXIT) {
            groups[i].meaning = class.meaning;
            weft_kernel_class_bind(&class, chunk, &chunk->group_list[i], groups[i].args);
        }
    }
    for (guint i = 0; i < chunk->n_events; i++) {
        Bound *group = &groups[weft_column_get(&chunk->groups, i)];

        if (group->meaning != WEFT_KERNEL_OTHER)
            weigh_event(self, group->meaning, chunk, group->args, group->row++);
    }
}

static void
weigh_last_switch(G_GNUC_UNUSED gpointer tid, gpointer value, gpointer evidence)
{
    weigh(evidence, GPOINTER_TO_INT(value), WEFT_TASK_DEAD, TRUE);
}

WeftStateEncoding
weft_state_encoding_choose(const WeftStore *store)
{
    static const char *const names[WEFT_N_ENCODINGS] = {WEFT_ENCODING_NAMES};

    for (guint encoding = 0; encoding < WEFT_N_ENCODINGS; encoding++) {
        if (g_strcmp0(weft_store_get_environment(store, WEFT_KEY_ENCODING), names[encoding]) == 0)
            return encoding;
    }

    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    g_autoptr(GHashTable) last_states = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) exiting = g_hash_table_new(NULL, NULL);
    Evidence evidence = {.last_states = last_states, .exiting = exiting, .is_lttng = dialect.tracer_version != 0};

    for (guint i = 0; i < MIN(weft_store_get_n_chunks(store), CALIBRATION_CHUNKS); i++)
        weigh_chunk(&evidence, store, weft_store_get_chunk(store, i), &dialect);
    g_hash_table_foreach(exiting, weigh_last_switch, &evidence);

    WeftStateEncoding best = choose_by_version(&dialect, evidence.is_lttng);
    guint n_candidates = evidence.is_lttng ? WEFT_ENCODING_SHIFTED : WEFT_N_ENCODINGS;

    /* Lost events and reused tids can cast a stray doubt on the right one, so a rival must have clearly fewer. */
    if (dialect.kernel_version != 0)
        evidence.doubts[best] /= 2;
    for (guint encoding = 0; encoding < n_candidates; encoding++) {
        if (evidence.doubts[encoding] < evidence.doubts[best])
            best = encoding;
    }
    return best;
}
