#include "futex-tally.h"
#include "segments/segment-outputs.h"
#include "wait-outputs.h"

#include <glib/gi18n.h>

#define MAX_NAMED 4

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},           {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"address", N_("Futex"), WEFT_COLUMN_TEXT},       {"mutex", N_("Mutex"), WEFT_COLUMN_FLAG},
    {"waits", N_("Waits"), WEFT_COLUMN_COUNT},        {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Worst"), WEFT_COLUMN_DURATION},    {"waiter_tid", N_("Its TID"), WEFT_COLUMN_ID},
    {"waiter", N_("Its waiter"), WEFT_COLUMN_TEXT},   {"waker_tid", N_("Waker's TID"), WEFT_COLUMN_ID},
    {"waker", N_("Its waker"), WEFT_COLUMN_TEXT},     {"operation", N_("Operation"), WEFT_COLUMN_TEXT},
    {"timeouts", N_("Timeouts"), WEFT_COLUMN_COUNT},  {"incomplete", N_("Incomplete"), WEFT_COLUMN_COUNT},
    {"waiters", N_("All waiters"), WEFT_COLUMN_TEXT}, {"wakers", N_("All wakers"), WEFT_COLUMN_TEXT},
};

static WeftTableCell
make_id(gint32 id)
{
    return id != 0 ? weft_table_integer(id) : weft_table_null();
}

static char *
list_parties(const GArray *parties)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(parties->len, MAX_NAMED); i++) {
        const WeftFutexParty *party = &g_array_index(parties, WeftFutexParty, i);

        g_string_append_printf(text, "%s%s (%d)", i > 0 ? ", " : "", party->comm, party->tid);
    }
    if (parties->len > MAX_NAMED)
        g_string_append_printf(text, ", +%u", parties->len - MAX_NAMED);
    return g_string_free(text, FALSE);
}

static void
append_futex(WeftTable *table, const WeftSegmentSet *set, const WeftFutex *futex)
{
    const WeftLockWait *worst = &futex->longest;
    const char *host = weft_lock_wait_get_host(worst, set);
    g_autofree char *waiters = list_parties(futex->waiters);
    g_autofree char *wakers = list_parties(futex->wakers);
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text_if_any(host),
        make_id(worst->pid),
        weft_table_text(worst->address),
        weft_table_integer(futex->is_mutex),
        weft_table_integer((gint64)futex->n_waits),
        weft_table_integer(futex->total_ns),
        weft_table_integer(weft_range_length(worst->range)),
        make_id(worst->tid),
        weft_table_text_if_any(worst->comm),
        make_id(worst->waker_tid),
        weft_table_text_if_any(worst->waker_comm),
        weft_table_text_if_any(worst->operation),
        weft_table_integer((gint64)futex->n_timeouts),
        weft_table_integer((gint64)futex->n_incomplete),
        weft_table_text_if_any(waiters),
        weft_table_text_if_any(wakers),
    };

    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE,
                                          weft_futex_make_row_key(host, worst->pid, worst->address, worst->tid),
                                          worst->range});
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_autoptr(GPtrArray) futexes = weft_futex_tally_take(set, range, output->cancellable);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < futexes->len; i++) {
        if (((const WeftFutex *)futexes->pdata[i])->n_waits > 0)
            append_futex(table, set, futexes->pdata[i]);
    }
    return table;
}

const WeftOutput weft_lock_table_output = {
    .id = "lock-contention",
    .title = N_("Lock Contention"),
    .description = N_("The waits on each futex, with who waited and who woke them"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_lock_wait_analysis),
    .build_table = build_table,
};
