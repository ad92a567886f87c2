#include "application.h"

#include "kernel/thread-choice.h"
#include "order.h"

#define BUSY_RATIO 10

/* Its process's first thread, else whoever started it in the trace; WEFT_NOBODY at the head of a family. */
static WeftThreadNumber
get_senior(const WeftKernelResults *kernel, WeftThreadNumber number)
{
    const WeftThreadRecord *record = &kernel->threads[number];

    if (record->leader != WEFT_NOBODY)
        return record->leader;
    return record->is_born_in_trace && record->parent < number ? record->parent : WEFT_NOBODY;
}

static gboolean
is_named(const WeftKernelResults *kernel, WeftThreadNumber number, const GStrv names)
{
    const WeftThreadRecord *record = &kernel->threads[number];
    char tid[16];

    g_snprintf(tid, sizeof tid, "%d", record->tid);
    for (char *const *name = names; *name != NULL; name++) {
        if (g_str_equal(*name, "*") || g_str_equal(*name, tid) ||
            weft_thread_name_is(weft_strings_get(kernel->strings, record->name), *name))
            return TRUE;
    }
    return FALSE;
}

/* Seniors are met before their juniors, but for a first thread that was met late; so it takes two rounds. */
static void
mark_named(const WeftKernelResults *kernel, const char *programs, gboolean *is_chosen)
{
    g_auto(GStrv) names = g_strsplit(programs, ",", -1);

    for (char **name = names; *name != NULL; name++)
        g_strstrip(*name);
    for (int round = 0; round < 2; round++) {
        for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++)
            is_chosen[number] = is_chosen[get_senior(kernel, number)] || is_named(kernel, number, names);
    }
}

static void
mark_busy(const WeftKernelResults *kernel, const gint64 *running_ns, gboolean *is_chosen)
{
    g_autofree WeftThreadNumber *heads = g_new0(WeftThreadNumber, kernel->end_thread);
    g_autofree gint64 *totals_ns = g_new0(gint64, kernel->end_thread);
    gint64 most_ns = 0;

    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        WeftThreadNumber senior = get_senior(kernel, number);

        heads[number] = senior == WEFT_NOBODY ? number : senior < number ? heads[senior] : senior;
        totals_ns[heads[number]] = MIN(totals_ns[heads[number]] + running_ns[number], WEFT_MAX_TIME_NS);
        most_ns = MAX(most_ns, totals_ns[heads[number]]);
    }
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++)
        is_chosen[number] = totals_ns[heads[number]] >= most_ns / BUSY_RATIO;
}

static int
compare_tids(gconstpointer a, gconstpointer b, gpointer records)
{
    gint32 first = ((const WeftThreadRecord *)records)[*(const WeftThreadNumber *)a].tid;
    gint32 second = ((const WeftThreadRecord *)records)[*(const WeftThreadNumber *)b].tid;

    return WEFT_COMPARE(first, second);
}

WeftModelledThreads
weft_application_choose(const WeftKernelResults *kernel, const char *programs, WeftRange range)
{
    WeftModelledThreads self = {g_array_new(FALSE, FALSE, sizeof(WeftThreadNumber))};
    g_autofree gint64 *running_ns = g_new0(gint64, kernel->end_thread);
    g_autofree gboolean *is_chosen = g_new0(gboolean, kernel->end_thread);

    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        gint64 totals_ns[WEFT_MAX_STATES];

        weft_history_sum(kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE, range, totals_ns);
        running_ns[number] = weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
    }
    if (*programs != '\0')
        mark_named(kernel, programs, is_chosen);
    else
        mark_busy(kernel, running_ns, is_chosen);
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        gint64 *total_ns = is_chosen[number] ? &self.running_ns : &self.others_ns;

        *total_ns = MIN(*total_ns + running_ns[number], WEFT_MAX_TIME_NS);
        if (is_chosen[number] && running_ns[number] > 0)
            g_array_append_val(self.threads, number);
    }
    g_array_sort_with_data(self.threads, compare_tids, (gpointer)kernel->threads);
    return self;
}

void
weft_application_clear(WeftModelledThreads *self)
{
    g_clear_pointer(&self->threads, g_array_unref);
}
