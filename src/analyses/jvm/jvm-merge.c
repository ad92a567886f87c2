#include "jvm-merge.h"

#include "order.h"
#include "units.h"

#define IDENTITY_OFFSET offsetof(WeftJvmMark, duration_ns)

/* A later time is a date: no host has been up for thirty years. */
#define FIRST_DATE_NS (1000000000 * WEFT_NS_PER_S)

/* Two runs of a program agree on a few lines by chance. */
#define MIN_AGREEMENTS_A_CLASH 4

typedef struct {
    WeftJvmRecord record;
    guint32 host_name;
    GPtrArray *marks;               /* borrowed from its logs */
    GHashTable *known;              /* the same, by what they tell */
    WeftRange spans[WEFT_N_TOPICS]; /* of the ends of its marks */
} Jvm;

/* What a log has in common with a JVM. */
typedef struct {
    gint64 shift_ns; /* onto the JVM's clock */
    gint64 n_agreements;
    gint64 n_clashes; /* lines that the JVM's logs would have too, had it written them */
    gboolean shares_topic;
} Likeness;

static guint
hash_mark(gconstpointer data)
{
    const WeftJvmMark *mark = data;

    return (guint)(((guint64)mark->id * 1000003 + (guint64)mark->duration_ns) * 31 + mark->name);
}

static gboolean
tell_the_same(gconstpointer a, gconstpointer b)
{
    return memcmp((const char *)a + IDENTITY_OFFSET, (const char *)b + IDENTITY_OFFSET,
                  sizeof(WeftJvmMark) - IDENTITY_OFFSET) == 0;
}

static void
jvm_free(gpointer data)
{
    Jvm *self = data;

    g_ptr_array_unref(self->marks);
    g_hash_table_unref(self->known);
    g_free(self);
}

static Jvm *
jvm_new(const WeftJvmLog *log)
{
    Jvm *self = g_new(Jvm, 1);

    *self = (Jvm){{.pid = log->pid, .log = log->number},
                  log->host_name,
                  g_ptr_array_new(),
                  g_hash_table_new(hash_mark, tell_the_same)};
    return self;
}

static WeftRange
unite(WeftRange a, WeftRange b)
{
    return weft_range_is_empty(a) ? b : (WeftRange){MIN(a.start_ns, b.start_ns), MAX(a.end_ns, b.end_ns)};
}

static gint64
shift_time(gint64 time_ns, gint64 shift_ns)
{
    gint64 sum_ns;

    return __builtin_add_overflow(time_ns, shift_ns, &sum_ns) ? time_ns
                                                              : CLAMP(sum_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
}

static gboolean
is_dated(WeftRange range)
{
    return range.end_ns > FIRST_DATE_NS;
}

/* A log with no dates is lined up by the first line that it shares. */
static gint64
find_shift(const Jvm *self, const WeftJvmLog *log)
{
    for (guint i = 0; i < log->marks->len && !is_dated(log->range); i++) {
        const WeftJvmMark *mark = &g_array_index(log->marks, WeftJvmMark, i);
        const WeftJvmMark *twin = g_hash_table_lookup(self->known, mark);

        if (twin != NULL && mark->topic != WEFT_TOPIC_PHASE)
            return twin->end_ns - mark->end_ns;
    }
    return 0;
}

/* The JVM's own record of @mark, or NULL. */
static const WeftJvmMark *
find_twin(const Jvm *self, const WeftJvmMark *mark, gint64 shift_ns)
{
    const WeftJvmMark *twin = g_hash_table_lookup(self->known, mark);
    gint64 end_ns = shift_time(mark->end_ns, shift_ns);

    /* Lines with no id may well recur. */
    if (twin != NULL && mark->id == WEFT_JVM_UNTOLD &&
        (end_ns < self->spans[mark->topic].start_ns - WEFT_NS_PER_S ||
         end_ns > self->spans[mark->topic].end_ns + WEFT_NS_PER_S))
        return NULL;
    return twin;
}

static Likeness
compare(const Jvm *self, const WeftJvmLog *log)
{
    Likeness likeness = {find_shift(self, log)};

    for (guint i = 0; i < log->marks->len; i++) {
        const WeftJvmMark *mark = &g_array_index(log->marks, WeftJvmMark, i);
        const WeftJvmMark *twin = find_twin(self, mark, likeness.shift_ns);
        gint64 end_ns = shift_time(mark->end_ns, likeness.shift_ns);

        /* Which phases a log has depends on its tags and level. */
        if (mark->topic == WEFT_TOPIC_PHASE || mark->topic == WEFT_TOPIC_CONCURRENT)
            continue;
        likeness.shares_topic |= !weft_range_is_empty(self->spans[mark->topic]);
        if (twin == NULL)
            likeness.n_clashes += weft_range_contains(self->spans[mark->topic], end_ns);
        else
            likeness.n_agreements += ABS(twin->end_ns - end_ns) < WEFT_NS_PER_S;
    }
    return likeness;
}

static gboolean
has_written(const Jvm *self, const WeftJvmLog *log, gint64 *shift_ns)
{
    gboolean has_pids = self->record.pid != WEFT_JVM_UNTOLD && log->pid != WEFT_JVM_UNTOLD;

    if ((has_pids && self->record.pid != log->pid) ||
        (self->host_name != 0 && log->host_name != 0 && self->host_name != log->host_name))
        return FALSE;

    Likeness likeness = compare(self, log);

    if (likeness.shares_topic ? likeness.n_agreements <= MIN_AGREEMENTS_A_CLASH * likeness.n_clashes
                              : !has_pids && !weft_range_overlaps(self->record.range, log->range))
        return FALSE;
    *shift_ns = likeness.shift_ns;
    return TRUE;
}

/* No other log will be looked for among the marks of the last. */
static void
take_in(Jvm *self, WeftJvmLog *log, gint64 shift_ns, gboolean is_last)
{
    guint first_new = self->marks->len;

    for (guint i = 0; i < log->marks->len; i++) {
        WeftJvmMark *mark = &g_array_index(log->marks, WeftJvmMark, i);

        mark->end_ns = shift_time(mark->end_ns, shift_ns);
        if (find_twin(self, mark, 0) == NULL)
            g_ptr_array_add(self->marks, mark);
    }
    for (guint i = first_new; i < self->marks->len && !is_last; i++) {
        WeftJvmMark *mark = self->marks->pdata[i];

        g_hash_table_add(self->known, mark);
        self->spans[mark->topic] = unite(self->spans[mark->topic], (WeftRange){mark->end_ns, mark->end_ns + 1});
    }
    self->record.range = unite(self->record.range, (WeftRange){shift_time(log->range.start_ns, shift_ns),
                                                               shift_time(log->range.end_ns, shift_ns)});
    self->record.pid = MAX(self->record.pid, log->pid);
    self->host_name = MAX(self->host_name, log->host_name);
}

/* The best clocks come first, so that their times are the ones kept. */
static int
compare_clocks(gconstpointer a, gconstpointer b)
{
    const WeftJvmLog *first = a, *second = b;

    return (2 * is_dated(second->range) + second->is_monotonic) - (2 * is_dated(first->range) + first->is_monotonic);
}

static int
compare_ends(gconstpointer a, gconstpointer b)
{
    gint64 first_ns = (*(const WeftJvmMark *const *)a)->end_ns, second_ns = (*(const WeftJvmMark *const *)b)->end_ns;

    return WEFT_COMPARE(first_ns, second_ns);
}

/* Logs come in the order of their paths, so of several JVMs that fit, the latest is the nearest. */
static void
assign(GPtrArray *found, WeftJvmLog *log, gboolean is_last)
{
    gint64 shift_ns = 0;
    guint place = found->len;

    while (place > 0 && !has_written(found->pdata[place - 1], log, &shift_ns))
        place--;
    if (place == 0) {
        g_ptr_array_add(found, jvm_new(log));
        place = found->len;
    }
    take_in(found->pdata[place - 1], log, shift_ns, is_last);
}

void
weft_jvm_merge_logs(GArray *logs, GArray *jvms, GArray *marks)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(jvm_free);

    g_array_sort(logs, compare_clocks);
    for (guint i = 0; i < logs->len; i++)
        assign(found, &g_array_index(logs, WeftJvmLog, i), i + 1 == logs->len);
    for (guint i = 0; i < found->len; i++) {
        Jvm *jvm = found->pdata[i];

        jvm->record.first_mark = marks->len;
        jvm->record.n_marks = jvm->marks->len;
        g_array_append_val(jvms, jvm->record);
        g_ptr_array_sort(jvm->marks, compare_ends);
        for (guint k = 0; k < jvm->marks->len; k++)
            g_array_append_vals(marks, jvm->marks->pdata[k], 1);
    }
}
