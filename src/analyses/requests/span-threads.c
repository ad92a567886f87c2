#include "span-threads.h"

#include "kernel/thread-index.h"
#include "order.h"

/* How far a program's wall clock may be from its kernel trace's. */
#define CLOCK_SLACK_NS (10 * WEFT_NS_PER_MS)

struct WeftSpanPlacer {
    const WeftExperiment *experiment;
    const GArray *kernels;
    WeftThreadIndex *threads;
};

WeftSpanPlacer *
weft_span_placer_new(const WeftRequestSet *set)
{
    WeftSpanPlacer self = {set->experiment, set->kernels, weft_thread_index_new(set->kernels)};

    return g_memdup2(&self, sizeof self);
}

void
weft_span_placer_free(WeftSpanPlacer *self)
{
    weft_thread_index_free(self->threads);
    g_free(self);
}

static gboolean
is_running(const WeftKernelResults *kernel, WeftThreadNumber number, gint64 time_ns, gint64 slack_ns)
{
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE,
                            (WeftRange){time_ns - slack_ns, time_ns + slack_ns + 1});
    for (WeftInterval state; weft_interval_iter_next(&iter, &state);) {
        if (weft_state_is_among(state.value, WEFT_STATES_ON_CPU | 1u << WEFT_STATE_LOST))
            return TRUE;
    }
    return FALSE;
}

/* The running thread of a container that has both ids of @record there, unless several have. */
static WeftThreadNumber
find_tenant(const WeftKernelResults *kernel, const WeftSpanRecord *record, gint64 time_ns)
{
    WeftThreadNumber found = WEFT_NOBODY;

    for (WeftThreadNumber number = 1; number < kernel->containers.end_member && record->tid > 0; number++) {
        const WeftMemberRecord *member = &kernel->containers.members[number];

        if (member->vtid != record->tid || member->vpid != record->pid ||
            !is_running(kernel, number, time_ns, CLOCK_SLACK_NS))
            continue;
        if (found != WEFT_NOBODY)
            return WEFT_NOBODY;
        found = number;
    }
    return found;
}

/* Whoever begins a span is on a CPU. That tells a tid from the numbers that Java or Python give their threads. */
static WeftThreadNumber
find_running(const WeftSpanPlacer *self, const WeftKernelResults *kernel, gint32 tid, gint64 time_ns, gint64 slack_ns)
{
    WeftThreadNumber number =
        weft_thread_id_get_number(weft_thread_index_find(self->threads, kernel->host, tid, time_ns + slack_ns));

    return number != WEFT_NOBODY && is_running(kernel, number, time_ns, slack_ns) ? number : WEFT_NOBODY;
}

/* In a container a vtid is not the kernel's tid, so the CPU comes first. A thread may have left that as it recorded. */
static WeftThreadNumber
find_marker(const WeftSpanPlacer *self, const WeftKernelResults *kernel, const WeftSpanRecord *mark)
{
    gint64 time_ns = mark->range.start_ns;
    WeftThreadNumber occupant =
        mark->cpu >= 0 ? weft_kernel_results_get_occupant(kernel, (guint)mark->cpu, time_ns) : WEFT_NOBODY;

    if (occupant != WEFT_NOBODY && (kernel->threads[occupant].tid == mark->tid ||
                                    weft_containers_get_member(&kernel->containers, occupant).vtid == mark->tid))
        return occupant;

    WeftThreadNumber namesake =
        find_running(self, kernel, mark->tid, time_ns, occupant != WEFT_NOBODY ? 0 : CLOCK_SLACK_NS);

    return namesake != WEFT_NOBODY ? namesake : occupant;
}

void
weft_span_placer_follow_mark(const WeftSpanPlacer *self, WeftSpan *span, const WeftSpanRecord *mark, guint trace)
{
    span->host = weft_experiment_get_trace(self->experiment, trace)->host;
    span->range = mark->range;
    span->flags |= mark->flags & (WEFT_SPAN_IS_MARKED | WEFT_SPAN_CHANGES_THREAD);
    if ((mark->flags & WEFT_SPAN_IS_UNENDED) != 0 && mark != span->record)
        span->range.end_ns = weft_time_clamp((__int128)mark->range.start_ns + weft_range_length(span->record->range));

    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, span->host);

    if (kernel != NULL && (mark->flags & WEFT_SPAN_CHANGES_THREAD) == 0)
        span->thread = weft_thread_id_make(kernel, find_marker(self, kernel, mark));
}

/* One may lack its domain, and a second boot has a number. */
static gboolean
is_same_machine(const char *host_name, const char *said)
{
    gsize length = strcspn(host_name, "#");
    gsize common = MIN(length, strlen(said));

    return common > 0 && g_ascii_strncasecmp(host_name, said, common) == 0 &&
           (common == length || (host_name[common] == '.' && !g_ascii_isdigit(*said))) &&
           (said[common] == '\0' || (said[common] == '.' && !g_ascii_isdigit(*said)));
}

static WeftRange
get_range_on(const WeftSpanPlacer *self, const WeftSpan *span, guint host)
{
    const WeftTrace *trace = weft_experiment_get_trace(self->experiment, span->trace);
    const WeftClockMap *clock = &weft_experiment_get_host(self->experiment, host)->clock;
    gint64 start_ns = weft_time_clamp((__int128)span->record->own_start_ns + trace->user_shift_ns + trace->shift_ns);

    return (WeftRange){weft_clock_map_apply(clock, start_ns),
                       weft_clock_map_apply(clock, start_ns + weft_range_length(span->record->range))};
}

/* Where a span names a host that was not traced, it may be a container's. It then takes its pid to be believed. */
static gboolean
try_host(const WeftSpanPlacer *self, WeftSpan *span, guint index, gboolean needs_pid)
{
    const WeftSpanRecord *record = span->record;
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, index);
    WeftRange range = get_range_on(self, span, index);

    if (kernel == NULL || record->tid == WEFT_SPAN_NO_NUMBER)
        return FALSE;

    WeftThreadNumber number = find_running(self, kernel, record->tid, range.start_ns, CLOCK_SLACK_NS);
    gint32 pid = kernel->threads[number].pid;

    if (number == WEFT_NOBODY ||
        (record->pid != WEFT_SPAN_NO_NUMBER && pid != WEFT_UNKNOWN_ID ? pid != record->pid : needs_pid))
        number = find_tenant(kernel, record, range.start_ns);
    if (number == WEFT_NOBODY)
        return FALSE;
    span->host = index;
    span->range = range;
    span->thread = weft_thread_id_make(kernel, number);
    return TRUE;
}

static void
try_all_hosts(const WeftSpanPlacer *self, WeftSpan *span, gboolean needs_pid)
{
    WeftSpan found = *span;
    guint n_found = 0;

    for (guint i = 0; i < weft_experiment_get_n_hosts(self->experiment); i++)
        n_found += try_host(self, &found, i, needs_pid) ? 1 : 0;
    if (n_found == 1)
        *span = found;
}

void
weft_span_placer_follow_attributes(const WeftSpanPlacer *self, WeftSpan *span)
{
    const char *said = weft_span_get_text(span, host);

    span->host = WEFT_NO_HOST;
    span->range = span->record->range;
    for (guint i = 0; i < weft_experiment_get_n_hosts(self->experiment) && span->thread == WEFT_NO_THREAD; i++) {
        if (is_same_machine(weft_experiment_get_host(self->experiment, i)->name, said) &&
            !try_host(self, span, i, FALSE) && span->host == WEFT_NO_HOST) {
            span->host = i;
            span->range = get_range_on(self, span, i);
        }
    }
    if (span->host == WEFT_NO_HOST && self->kernels->len > 0)
        try_all_hosts(self, span, *said != '\0');
}

/* Of spans that begin together, a child comes after its parent. */
static int
compare_tenures(gconstpointer one, gconstpointer other)
{
    const WeftTenure *a = one;
    const WeftTenure *b = other;

    if (a->thread != b->thread)
        return WEFT_COMPARE(a->thread, b->thread);
    if (a->range.start_ns != b->range.start_ns)
        return WEFT_COMPARE(a->range.start_ns, b->range.start_ns);
    return WEFT_COMPARE(a->span, b->span);
}

/* Gives the time from @now_ns to @until_ns to those on the stack of @open spans, and drops those that end in it. */
static void
serve(GArray *tenures, GArray *open, gint64 now_ns, gint64 until_ns)
{
    while (open->len > 0 && now_ns < until_ns) {
        WeftTenure top = g_array_index(open, WeftTenure, open->len - 1);

        if (top.range.end_ns <= until_ns)
            g_array_set_size(open, open->len - 1);
        top.range = (WeftRange){now_ns, MIN(top.range.end_ns, until_ns)};
        if (!weft_range_is_empty(top.range)) {
            g_array_append_val(tenures, top);
            now_ns = top.range.end_ns;
        }
    }
}

GArray *
weft_tenures_new(const GArray *spans)
{
    g_autoptr(GArray) bound = g_array_new(FALSE, FALSE, sizeof(WeftTenure));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(WeftTenure));
    GArray *tenures = g_array_new(FALSE, FALSE, sizeof(WeftTenure));

    for (guint32 i = 0; i < spans->len; i++) {
        const WeftSpan *span = &g_array_index(spans, WeftSpan, i);
        WeftTenure whole = {span->thread, span->range, i};

        if (span->thread != WEFT_NO_THREAD)
            g_array_append_val(bound, whole);
    }
    g_array_sort(bound, compare_tenures);
    for (guint i = 0; i < bound->len; i++) {
        const WeftTenure *whole = &g_array_index(bound, WeftTenure, i);
        gboolean is_last = i + 1 == bound->len || whole[1].thread != whole->thread;

        g_array_append_vals(open, whole, 1);
        serve(tenures, open, whole->range.start_ns, is_last ? G_MAXINT64 : whole[1].range.start_ns);
    }
    return tenures;
}

guint32
weft_tenures_find(const GArray *tenures, WeftThreadId thread, gint64 time_ns, gint64 *until_ns)
{
    guint low = 0;

    for (guint high = tenures->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const WeftTenure *tenure = &g_array_index(tenures, WeftTenure, middle);

        if (tenure->thread < thread || (tenure->thread == thread && tenure->range.end_ns <= time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == tenures->len || g_array_index(tenures, WeftTenure, low).thread != thread)
        return WEFT_NO_SPAN;

    const WeftTenure *next = &g_array_index(tenures, WeftTenure, low);
    gboolean has_begun = next->range.start_ns <= time_ns;

    *until_ns = MIN(*until_ns, has_begun ? next->range.end_ns : next->range.start_ns);
    return has_begun ? next->span : WEFT_NO_SPAN;
}
