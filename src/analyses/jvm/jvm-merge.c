/* Marks stay in the file. Those of a topic are indexed only when another log has that topic too. */
#include "jvm-merge.h"

#include "units.h"

#define IDENTITY_OFFSET offsetof(WeftJvmMark, duration_ns)

/* A later time is a date: no host has been up for thirty years. */
#define FIRST_DATE_NS (1000000000 * WEFT_NS_PER_S)

/* Two runs of a program agree on a few lines by chance. */
#define MIN_AGREEMENTS_A_CLASH 4

/* Which phases a log has depends on its tags and level, so only the other topics tell whose it is. */
#define TELLING_TOPICS (((1u << WEFT_N_TOPICS) - 1) & ~(1u << WEFT_TOPIC_PHASE | 1u << WEFT_TOPIC_CONCURRENT))

typedef struct Jvm Jvm;

/* A log, and its part in a JVM. */
typedef struct {
    const WeftJvmLog *log;
    WeftRecordList marks;
    Jvm *jvm;
    gint64 shift_ns; /* onto the JVM's clock */
    guint8 *repeats; /* a bit for each mark that the JVM had before; or NULL */
    guint64 next;    /* to be merged */
} Member;

struct Jvm {
    WeftJvmRecord record;
    guint32 host_name;
    GPtrArray *members;
    WeftRange spans[WEFT_N_TOPICS]; /* of the ends of its marks */
    GHashTable *known;              /* from marks, by what they tell, to their members */
    guint n_known[WEFT_N_TOPICS];   /* how many of the members are in that */
    const Member *last_alike;       /* the last log that was found to share a line with it */
};

struct WeftJvmMerger {
    WeftResultsWriter *out;
    Member *members;
    guint n_members;
    guint n_assigned;
    GPtrArray *jvms;
    GHashTable *tellers; /* from telling marks to the JVM that has them, or to NULL if several do */
    guint n_told;        /* how many of the members are in that */
    guint n_lists;
};

typedef enum {
    FIT_NONE,
    FIT_BY_PID, /* which a later run may well have again */
    FIT_SURE,
} Fit;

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

    g_ptr_array_unref(self->members);
    g_hash_table_unref(self->known);
    g_free(self);
}

static Jvm *
jvm_new(const WeftJvmLog *log)
{
    Jvm *self = g_new(Jvm, 1);

    *self = (Jvm){{.pid = log->pid, .log = log->number, .list = log->number},
                  log->host_name,
                  g_ptr_array_new(),
                  .known = g_hash_table_new(hash_mark, tell_the_same)};
    return self;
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

static WeftRange
shift_range(WeftRange range, gint64 shift_ns)
{
    return (WeftRange){shift_time(range.start_ns, shift_ns), shift_time(range.end_ns, shift_ns)};
}

static gboolean
is_in(const WeftJvmMark *mark, guint topics)
{
    return (topics >> mark->topic & 1) != 0;
}

static gboolean
is_repeat(const Member *self, guint64 index)
{
    return self->repeats != NULL && (self->repeats[index / 8] >> index % 8 & 1) != 0;
}

/* A bit each. */
static guint
find_shared_topics(const Jvm *self, const WeftJvmLog *log)
{
    guint topics = 0;

    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++)
        topics |= !weft_range_is_empty(self->spans[topic]) && !weft_range_is_empty(log->spans[topic]) ? 1u << topic : 0;
    return topics;
}

static void
learn_topic(Jvm *self, WeftJvmTopic topic)
{
    while (self->n_known[topic] < self->members->len) {
        Member *member = self->members->pdata[self->n_known[topic]++];

        for (guint64 i = 0; i < member->marks.count; i++) {
            const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);

            if (mark->topic == topic && !is_repeat(member, i))
                g_hash_table_replace(self->known, (gpointer)mark, member);
        }
    }
}

/* When the JVM's own record of @mark ends. */
static gboolean
look_up(Jvm *self, const WeftJvmMark *mark, gint64 *twin_ns)
{
    gpointer twin, member;

    learn_topic(self, mark->topic);
    if (!g_hash_table_lookup_extended(self->known, mark, &twin, &member))
        return FALSE;
    *twin_ns = shift_time(((const WeftJvmMark *)twin)->end_ns, ((const Member *)member)->shift_ns);
    return TRUE;
}

/* Likewise for one that ends at @end_ns on the JVM's clock. Lines with no id may well recur. */
static gboolean
find_twin(Jvm *self, const WeftJvmMark *mark, gint64 end_ns, gint64 *twin_ns)
{
    WeftRange span = self->spans[mark->topic];

    return (mark->id != WEFT_JVM_UNTOLD ||
            (end_ns >= span.start_ns - WEFT_NS_PER_S && end_ns <= span.end_ns + WEFT_NS_PER_S)) &&
           look_up(self, mark, twin_ns);
}

/* A log with no dates is lined up by the first line that it shares. */
static gint64
find_shift(Jvm *self, const Member *member)
{
    guint topics = is_dated(member->log->range) ? 0 : find_shared_topics(self, member->log) & ~(1u << WEFT_TOPIC_PHASE);
    gint64 twin_ns;

    for (guint64 i = 0; topics != 0 && i < member->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);

        if (is_in(mark, topics) && look_up(self, mark, &twin_ns))
            return twin_ns - mark->end_ns;
    }
    return 0;
}

static gboolean
agrees(Jvm *self, const Member *member, guint topics)
{
    gint64 shift_ns = find_shift(self, member), twin_ns;
    guint64 n_agreements = 0, n_clashes = 0; /* the latter are lines that the JVM's logs would have too */

    for (guint64 i = 0; i < member->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);
        gint64 end_ns = shift_time(mark->end_ns, shift_ns);

        if (!is_in(mark, topics))
            continue;
        if (find_twin(self, mark, end_ns, &twin_ns))
            n_agreements += ABS(twin_ns - end_ns) < WEFT_NS_PER_S;
        else
            n_clashes += weft_range_contains(self->spans[mark->topic], end_ns) != FALSE;
    }
    return n_agreements > MIN_AGREEMENTS_A_CLASH * n_clashes;
}

static Fit
find_fit(Jvm *self, const Member *member, gboolean may_share_line)
{
    const WeftJvmLog *log = member->log;
    gboolean has_pids = self->record.pid != WEFT_JVM_UNTOLD && log->pid != WEFT_JVM_UNTOLD;
    guint topics = find_shared_topics(self, log) & TELLING_TOPICS;

    if ((has_pids && self->record.pid != log->pid) ||
        (self->host_name != 0 && log->host_name != 0 && self->host_name != log->host_name))
        return FIT_NONE;
    if (topics != 0)
        return may_share_line && agrees(self, member, topics) ? FIT_SURE : FIT_NONE;
    return weft_range_overlaps(self->record.range, log->range) ? FIT_SURE : has_pids ? FIT_BY_PID : FIT_NONE;
}

static void
take_in(Jvm *self, Member *member)
{
    const WeftJvmLog *log = member->log;
    guint topics = find_shared_topics(self, log);
    gint64 twin_ns;

    member->jvm = self;
    member->shift_ns = find_shift(self, member);
    member->repeats = topics != 0 ? g_new0(guint8, member->marks.count / 8 + 1) : NULL;
    for (guint64 i = 0; topics != 0 && i < member->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);

        if (is_in(mark, topics) && find_twin(self, mark, shift_time(mark->end_ns, member->shift_ns), &twin_ns))
            member->repeats[i / 8] |= (guint8)(1u << i % 8);
    }
    g_ptr_array_add(self->members, member);
    for (WeftJvmTopic topic = 0; topic < WEFT_N_TOPICS; topic++)
        self->spans[topic] = weft_range_unite(self->spans[topic], shift_range(log->spans[topic], member->shift_ns));
    self->record.range = weft_range_unite(self->record.range, shift_range(log->range, member->shift_ns));
    self->record.pid = MAX(self->record.pid, log->pid);
    self->host_name = MAX(self->host_name, log->host_name);
}

static void
add_tellers(WeftJvmMerger *self, const Member *member)
{
    for (guint64 i = 0; i < member->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);
        gpointer teller = member->jvm;

        if (is_in(mark, TELLING_TOPICS)) {
            gboolean is_shared =
                g_hash_table_lookup_extended(self->tellers, mark, NULL, &teller) && teller != member->jvm;

            g_hash_table_insert(self->tellers, (gpointer)mark, is_shared ? NULL : member->jvm);
        }
    }
}

/* Notes the JVMs that share a line with @member, which spares comparing it with each. FALSE if any may. */
static gboolean
narrow_down(WeftJvmMerger *self, const Member *member)
{
    if (self->jvms->len < 2)
        return FALSE;
    while (self->n_told < self->n_assigned)
        add_tellers(self, &self->members[self->n_told++]);
    for (guint64 i = 0; i < member->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&member->marks, i);
        gpointer teller;

        if (!is_in(mark, TELLING_TOPICS) || !g_hash_table_lookup_extended(self->tellers, mark, NULL, &teller))
            continue;
        if (teller == NULL)
            return FALSE;
        ((Jvm *)teller)->last_alike = member;
    }
    return TRUE;
}

/* Logs come in the order of their paths, so of several JVMs that fit as well, the latest is the nearest. */
static void
assign(WeftJvmMerger *self, Member *member)
{
    gboolean is_narrowed = narrow_down(self, member);
    Fit best_fit = FIT_NONE;
    Jvm *best = NULL;

    for (guint i = self->jvms->len; i-- > 0 && best_fit != FIT_SURE;) {
        Jvm *jvm = self->jvms->pdata[i];
        Fit fit = find_fit(jvm, member, !is_narrowed || jvm->last_alike == member);

        best = fit > best_fit ? jvm : best;
        best_fit = MAX(best_fit, fit);
    }
    if (best == NULL)
        g_ptr_array_add(self->jvms, best = jvm_new(member->log));
    take_in(best, member);
}

/* FALSE if none is left. */
static gboolean
merge_mark(const Jvm *self, guint list, WeftResultsWriter *out)
{
    Member *earliest = NULL;
    gint64 earliest_ns = G_MAXINT64;

    for (guint i = 0; i < self->members->len; i++) {
        Member *member = self->members->pdata[i];

        while (member->next < member->marks.count && is_repeat(member, member->next))
            member->next++;
        if (member->next == member->marks.count)
            continue;

        gint64 end_ns = shift_time(weft_jvm_marks_get(&member->marks, member->next)->end_ns, member->shift_ns);

        earliest = end_ns < earliest_ns ? member : earliest;
        earliest_ns = MIN(earliest_ns, end_ns);
    }
    if (earliest == NULL)
        return FALSE;

    WeftJvmMark mark = *weft_jvm_marks_get(&earliest->marks, earliest->next++);

    mark.end_ns = earliest_ns;
    weft_results_writer_append(out, list, &mark, sizeof mark);
    return TRUE;
}

/* The best clocks come first, so that their times are the ones kept. */
static int
compare_clocks(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const WeftJvmLog *first = ((const Member *)a)->log, *second = ((const Member *)b)->log;

    return (2 * is_dated(second->range) + second->is_monotonic) - (2 * is_dated(first->range) + first->is_monotonic);
}

WeftJvmMerger *
weft_jvm_merger_new(const GPtrArray *logs, const WeftResults *written, WeftResultsWriter *out)
{
    WeftJvmMerger *self = g_new(WeftJvmMerger, 1);

    *self = (WeftJvmMerger){out,
                            g_new(Member, logs->len),
                            logs->len,
                            .jvms = g_ptr_array_new_with_free_func(jvm_free),
                            .tellers = g_hash_table_new(hash_mark, tell_the_same),
                            .n_lists = logs->len};
    for (guint i = 0; i < logs->len; i++)
        self->members[i] = (Member){logs->pdata[i], weft_jvm_get_marks(written, i)};
    g_qsort_with_data(self->members, (int)logs->len, sizeof(Member), compare_clocks, NULL);
    return self;
}

void
weft_jvm_merger_free(WeftJvmMerger *self)
{
    for (guint i = 0; i < self->n_members; i++)
        g_free(self->members[i].repeats);
    g_hash_table_unref(self->tellers);
    g_ptr_array_unref(self->jvms);
    g_free(self->members);
    g_free(self);
}

gboolean
weft_jvm_merger_step(WeftJvmMerger *self, GArray *jvms)
{
    if (self->n_assigned < self->n_members) {
        assign(self, &self->members[self->n_assigned]);
        self->n_assigned++;
        return TRUE;
    }

    Jvm *jvm = self->jvms->pdata[jvms->len];

    if (jvm->members->len > 1) {
        guint count = 0;

        while (count < WEFT_RECORDS_PER_BLOCK && merge_mark(jvm, self->n_lists, self->out))
            count++;
        if (count == WEFT_RECORDS_PER_BLOCK)
            return TRUE;
        jvm->record.list = self->n_lists++;
    }
    g_array_append_val(jvms, jvm->record);
    return jvms->len < self->jvms->len;
}
