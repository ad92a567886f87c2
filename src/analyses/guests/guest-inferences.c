/* Says of each VM what was inferred, from what, and what would tell more. */
#include "guest-outputs.h"
#include "guests.h"
#include "units.h"

#include <glib/gi18n.h>

typedef struct {
    WeftTable *table;
    const WeftMachine *vm;
    guint n_processes, n_assumed;
    gint64 totals_ns[WEFT_MAX_STATES];
    guint8 vectors[G_MAXUINT8 + 1]; /* the WeftGuestState of each that ended a wait */
} Survey;

/* Takes @text. */
static void
say(const Survey *self, const char *topic, char *text)
{
    weft_table_append(self->table, (const WeftTableCell[]){weft_table_text(self->vm->name), weft_table_text(topic),
                                                           weft_table_text(text)});
    g_free(text);
}

static void
add_process(Survey *self, const WeftGuestProcess *process, WeftRange range)
{
    const WeftGuestProcess *launcher = weft_guest_host_get_process(process->host, process->record->launcher);
    WeftIntervalIter iter;
    WeftInterval interval;

    if (!weft_range_overlaps(weft_history_get_extent(process->host->history, process->record->state), range))
        return;
    self->n_processes++;
    weft_interval_iter_init(&iter, process->host->history, process->record->state, range);
    while (weft_interval_iter_next(&iter, &interval)) {
        WeftGuestValue value = weft_guest_value_unpack(interval.value);

        self->totals_ns[value.state] += weft_range_length(weft_range_intersect(interval.range, range));
        self->n_assumed += (guint)value.is_assumed;
        if (value.state != WEFT_GUEST_DEVICE || self->vectors[value.vector] == WEFT_STATE_NONE)
            self->vectors[value.vector] = (guint8)value.state;
    }
    if (launcher != NULL)
        say(self, "nested",
            g_strdup_printf(_("%s is in a nested guest, since %s launched it."), process->name, launcher->name));
}

static void
say_vectors(const Survey *self)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 1; i < G_N_ELEMENTS(self->vectors); i++) {
        if (self->vectors[i] != WEFT_STATE_NONE)
            g_string_append_printf(list, "%s%u (%s)", list->len > 0 ? ", " : "", i,
                                   _(weft_guest_types[WEFT_GUEST_TYPE_STATE].states[self->vectors[i]].label));
    }
    if (list->len > 0)
        say(self, "vectors",
            g_strdup_printf(_("A wait is put down to the interrupt that ended it: %s. A device is known by what woke "
                              "the host's thread that raised it."),
                            list->str));
    if (memchr(self->vectors + 1, WEFT_GUEST_DEVICE, sizeof self->vectors - 1) != NULL)
        say(self, "record",
            g_strdup(_("Some devices are not known. On the host, block_rq_complete, irq_softirq_* and sched_waking "
                       "tell disks from networks; /proc/interrupts in the guest lists its devices.")));
}

static void
say_all(const Survey *self, const WeftResults *results)
{
    gint64 running_ns = self->totals_ns[WEFT_GUEST_RUNNING] + self->totals_ns[WEFT_GUEST_MIXED];
    g_autofree char *mixed = weft_format_share((double)self->totals_ns[WEFT_GUEST_MIXED] / (double)MAX(running_ns, 1));
    g_autoptr(GPtrArray) lacks = g_ptr_array_new();

    say(self, "processes",
        g_strdup_printf(_("Processes told apart: %u. Of their running time, %s lies between two exits with different "
                          "page tables, and is given to the later one."),
                        self->n_processes, mixed));
    say_vectors(self);
    if (self->n_assumed > 0)
        say(self, "replies",
            g_strdup_printf(_("Replies assumed: %u. Wake-ups led from a process back to its vCPU, where it may have "
                              "run unseen before it slept. --set unseen-replies=off counts all that time as sleep."),
                            self->n_assumed));
    weft_guest_analysis.add_warnings(&weft_guest_analysis, results, lacks);
    for (guint i = 0; i < lacks->len; i++)
        say(self, "record", g_ptr_array_index(lacks, i));
    say(self, "record",
        g_strdup(_("Names, kernel threads, and runs that cause no exit cannot be seen from the host. They take "
                   "sched_switch and sched_waking in the guest.")));
}

WeftTable *
weft_guest_build_inferences(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"vm", N_("VM"), WEFT_COLUMN_TEXT},
        {"topic", N_("Topic"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
        {"text", N_("Explanation"), WEFT_COLUMN_TEXT},
    };
    g_autoptr(WeftGuests) guests = weft_guests_new(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    const WeftGuestProcess *const *processes = (const WeftGuestProcess *const *)guests->processes->pdata;

    for (guint i = 0; i < guests->processes->len;) {
        const WeftResults *results = processes[i]->host->results;
        Survey survey = {table, processes[i]->vm};

        for (; i < guests->processes->len && processes[i]->vm == survey.vm; i++)
            add_process(&survey, processes[i], range);
        say_all(&survey, results);
    }
    return table;
}
