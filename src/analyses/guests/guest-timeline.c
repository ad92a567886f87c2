/* A row for each process under its VM: with all its states, or with only those that are on a path. */
#include "guest-outputs.h"
#include "guest-path.h"
#include "history-writer.h"
#include "scratch-results.h"
#include "time-search.h"

#include <glib/gi18n.h>

#define STEPS_BETWEEN_FLUSHES 65536
#define HEADING_KEY (G_GUINT64_CONSTANT(1) << 31)

typedef struct {
    WeftTimeline base;
    WeftGuests *guests;

    /* Of a path. */
    GArray *steps;
    WeftResults *results;
    GHashTable *rows; /* by process */
} GuestTimeline;

static const WeftGuestProcess *
get_process(const WeftTimeline *timeline, const WeftRow *row)
{
    return weft_guest_host_get_process(&((const GuestTimeline *)timeline)->guests->hosts[row->host], (guint32)row->key);
}

static WeftGuestStep
make_step(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    return (WeftGuestStep){interval.range, get_process(timeline, row), weft_guest_value_unpack(interval.value)};
}

/* Several kinds of wait look alike, so each says what it is. */
static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    WeftGuestStep step = make_step(timeline, row, interval);
    const WeftGuestProcess *other = weft_guest_step_get_other(&step);

    if (other != NULL)
        return (WeftCaption){other->name};
    return (WeftCaption){step.value.state >= WEFT_GUEST_BLOCKED ? _(weft_row_get_state(row, interval.value)->label)
                                                                : ""};
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    WeftGuestStep step = make_step(timeline, row, interval);
    const WeftGuestHost *host = step.process->host;
    char *other = weft_guest_step_describe_other(&step);
    gint64 last_ns = interval.range.end_ns - 1;

    if ((WEFT_GUEST_STATES_ON_VCPU >> step.value.state & 1) != 0) {
        WeftThreadNumber thread = host->vcpus[step.value.source].thread;

        weft_facts_add(facts, (WeftFact){_("vCPU"), weft_kernel_results_describe_thread(&host->kernel, thread, last_ns),
                                         weft_thread_id_make(&host->kernel, thread), interval.range.start_ns});
    }
    if (other != NULL)
        weft_facts_add(facts,
                       (WeftFact){_("Because of"), other,
                                  weft_thread_id_make(&host->kernel, weft_guest_step_get_thread(&step)), last_ns});
    if (step.value.vector != 0)
        weft_facts_add(facts, (WeftFact){_("Vector"), g_strdup_printf("%u", step.value.vector)});
    if (step.value.is_assumed)
        weft_facts_add(facts, (WeftFact){_("Assumed"), g_strdup(_("It was not seen to run at the end of this wait"))});
}

static const WeftGuestStep *
get_step(const GuestTimeline *self, guint index)
{
    return &g_array_index(self->steps, WeftGuestStep, index);
}

/* The step that holds @time_ns, or else the nearest. */
static guint
find_step(const GuestTimeline *self, gint64 time_ns)
{
    guint n_ended = weft_ranges_count_ended(self->steps, offsetof(WeftGuestStep, range), time_ns);

    return MIN(n_ended, self->steps->len - 1);
}

/* All the moves of a path within a pixel make one arrow. */
static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, G_GNUC_UNUSED WeftThreadId thread,
           G_GNUC_UNUSED guint limit, GArray *arrows)
{
    const GuestTimeline *self = (const GuestTimeline *)timeline;

    for (guint i = 0; i < grid->n_pixels && timeline->rows->len > 0; i++) {
        const WeftGuestStep *from = get_step(self, find_step(self, grid->edges_ns[i] - 1));
        const WeftGuestStep *to = get_step(self, find_step(self, grid->edges_ns[i + 1] - 1));

        if (from->process == to->process)
            continue;

        WeftArrow arrow = {to->range.start_ns, GPOINTER_TO_UINT(g_hash_table_lookup(self->rows, from->process)),
                           GPOINTER_TO_UINT(g_hash_table_lookup(self->rows, to->process)), WEFT_ARROW_WAKE_UP};

        g_array_append_val(arrows, arrow);
    }
}

static void
clear(WeftTimeline *timeline)
{
    GuestTimeline *self = (GuestTimeline *)timeline;

    g_clear_pointer(&self->steps, g_array_unref);
    g_clear_pointer(&self->results, weft_results_unref);
    g_hash_table_unref(self->rows);
    weft_guests_free(self->guests);
}

static const WeftTimelineClass process_class = {clear, add_facts, get_caption};
static const WeftTimelineClass path_class = {clear, add_facts, get_caption, .add_arrows = add_arrows};

static GuestTimeline *
new_timeline(const WeftTimelineClass *class, WeftExperiment *experiment)
{
    static const WeftAttributeType *const legend[] = {&weft_guest_types[WEFT_GUEST_TYPE_STATE], NULL};
    GuestTimeline *self = (GuestTimeline *)weft_timeline_new(class, sizeof *self);

    self->base.legend = legend;
    self->guests = weft_guests_new(experiment);
    self->rows = g_hash_table_new(NULL, NULL);
    return self;
}

/* With @attributes, only for the processes that it has one of the path's for. */
static void
add_rows(GuestTimeline *self, GHashTable *attributes)
{
    const WeftMachine *vm = NULL;
    guint heading = WEFT_NO_ROW;

    for (guint i = 0; i < self->guests->processes->len; i++) {
        const WeftGuestProcess *process = g_ptr_array_index(self->guests->processes, i);
        WeftRow row = {
            .key = process->key,
            .name = process->name,
            .note = process->record->is_nested ? _("nested") : "",
            .host = process->host->kernel.host,
            .history = attributes != NULL ? weft_results_get_history(self->results) : process->host->history,
            .attribute = attributes != NULL ? GPOINTER_TO_UINT(g_hash_table_lookup(attributes, process))
                                            : process->record->state,
        };

        if (row.attribute == WEFT_ATTRIBUTE_ROOT)
            continue;
        if (process->vm != vm)
            heading = weft_timeline_add_row(&self->base, (WeftRow){row.key | HEADING_KEY, process->vm->name, "",
                                                                   .parent = WEFT_NO_ROW, .host = row.host});
        vm = process->vm;
        row.parent = heading;
        g_hash_table_insert(self->rows, (gpointer)process, GUINT_TO_POINTER(weft_timeline_add_row(&self->base, row)));
    }
}

WeftTimeline *
weft_guest_build_timeline(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    GuestTimeline *self = new_timeline(&process_class, experiment);

    self->base.can_hide_idle_rows = TRUE;
    add_rows(self, NULL);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

static WeftResults *
write_steps(const GuestTimeline *self, WeftResultsWriter *out, GHashTable *attributes, GError **error)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(out);

    for (guint i = 0; i < self->steps->len; i++) {
        const WeftGuestStep *step = get_step(self, i);
        WeftAttribute attribute = GPOINTER_TO_UINT(g_hash_table_lookup(attributes, step->process));

        if (attribute == WEFT_ATTRIBUTE_ROOT) {
            attribute = weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "path", WEFT_GUEST_TYPE_STATE);
            g_hash_table_insert(attributes, (gpointer)step->process, GUINT_TO_POINTER(attribute));
        }
        weft_history_writer_set(history, attribute, step->range.start_ns, weft_guest_value_pack(step->value));
        weft_history_writer_set(history, attribute, step->range.end_ns, WEFT_STATE_NONE);
        if (i % STEPS_BETWEEN_FLUSHES == 0 && !weft_results_writer_flush(out, error))
            return NULL;
    }
    for (WeftAttribute attribute = 1; attribute <= g_hash_table_size(attributes); attribute++)
        weft_history_writer_close(history, attribute, get_step(self, self->steps->len - 1)->range.end_ns);
    return weft_results_writer_finish(out, error);
}

WeftTimeline *
weft_guest_build_path_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    GuestTimeline *self = new_timeline(&path_class, experiment);
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) attributes = g_hash_table_new(NULL, NULL);
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("a critical path"), &weft_guest_schema, &error);

    self->steps = weft_guest_path_dup_steps(self->guests, output, (WeftRange){-WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS});
    self->results = scratch != NULL ? write_steps(self, scratch->out, attributes, &error) : NULL;
    if (self->results != NULL)
        add_rows(self, attributes);
    else
        g_warning("%s", error->message);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

GHashTable *
weft_guest_timeline_dup_path_settings(const WeftTimeline *timeline, const WeftRow *row, WeftRange range)
{
    if ((timeline->class != &process_class && timeline->class != &path_class) || row->history == NULL)
        return NULL;

    const WeftGuestProcess *process = get_process(timeline, row);
    GHashTable *settings = weft_output_settings_new();

    weft_output_settings_take(settings, WEFT_GUEST_PROCESS_KEY, g_strdup(process->name));
    weft_output_settings_take(settings, WEFT_GUEST_VM_KEY, g_strdup(process->vm->name));
    if (!weft_range_is_empty(range))
        weft_output_settings_take(
            settings, WEFT_DURING_KEY,
            g_strdup_printf("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, range.start_ns, range.end_ns));
    return settings;
}
