#include "description.h"

#include "band-painter.h"
#include "call-addresses.h"
#include "chart-painter.h"
#include "event-list.h"
#include "event-text.h"
#include "kernel/kernel-facts.h"
#include "navigation.h"
#include "power/speed-facts.h"
#include "ruler-painter.h"
#include "sites/site-results.h"
#include "text.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_FIELDS 100
#define MAX_VALUE_BYTES 600

/* Takes the texts, and @facts unless it is NULL. */
static WeftDescription *
description_new(char *title, char *figure, GArray *facts)
{
    WeftDescription *self = g_new(WeftDescription, 1);

    *self = (WeftDescription){title, figure, facts != NULL ? facts : weft_facts_new(), g_string_chunk_new(256)};
    return self;
}

WeftDescription *
weft_description_new(char *title, char *figure)
{
    return description_new(title, figure, NULL);
}

void
weft_description_free(WeftDescription *self)
{
    g_free(self->title);
    g_free(self->figure);
    g_array_unref(self->facts);
    g_string_chunk_free(self->titles);
    g_free(self);
}

static void
add(WeftDescription *self, const char *title, char *text)
{
    weft_facts_add(self->facts, (WeftFact){g_string_chunk_insert(self->titles, title), text});
}

static char *
format_instant(const WeftViewModel *model, gint64 time_ns)
{
    return weft_view_model_format_time(model, time_ns, 1);
}

static void
add_ends(WeftDescription *self, const WeftViewModel *model, WeftRange range)
{
    add(self, _("Start"), format_instant(model, range.start_ns));
    add(self, _("End"), format_instant(model, range.end_ns));
}

static void
add_segment_fields(WeftDescription *self, const WeftSegmentSet *set, WeftSegmentPlace place)
{
    for (guint i = 0; i < MIN(weft_segments_get_n_fields(place.part->segments), MAX_FIELDS); i++) {
        WeftSegmentField field = weft_segment_slice_get_field(place.slice, i);
        g_autofree char *name = weft_text_dup_printable(weft_segments_get_field_name(place.part->segments, i));
        g_autoptr(GString) value = g_string_new(NULL);
        WeftDatum datum = weft_segment_field_get(&field, place.index);
        const WeftTableColumn *column = weft_segment_set_describe(set, name);
        WeftColumnKind kind = column != NULL && datum.kind != WEFT_DATUM_NULL ? column->kind : WEFT_COLUMN_ID;

        if (kind == WEFT_COLUMN_TIME || (kind == WEFT_COLUMN_FLAG && datum.integer == 0))
            continue;
        if (kind == WEFT_COLUMN_DURATION || kind == WEFT_COLUMN_FLAG) {
            add(self, _(column->title),
                kind == WEFT_COLUMN_FLAG ? g_strdup(_("yes")) : weft_format_duration(datum.integer));
            continue;
        }
        if (datum.kind != WEFT_DATUM_NULL && weft_segment_set_spells(set, name))
            set->speller->append(set->speller, (guint)(place.part - (const WeftSegmentPart *)set->parts->data),
                                 datum.integer, value);
        else
            weft_datum_append(datum, place.part->strings, value);
        if (value->len > MAX_VALUE_BYTES)
            g_string_append(g_string_truncate(value, MAX_VALUE_BYTES), "…");
        if (value->len > 0)
            add(self, column != NULL ? _(column->title) : name,
                weft_call_respell_field(self->title, name, weft_text_dup_printable(value->str)));
    }
}

WeftDescription *
weft_describe_plot_hit(const WeftViewModel *model, const WeftPlot *plot, const WeftPlotHit *hit)
{
    WeftSegmentPlace place = weft_segment_set_find(plot->set, hit->heap.longest);
    WeftRange span = weft_segment_slice_get_range(place.slice, place.index);
    g_autofree char *name = weft_text_dup_printable(weft_segment_place_get_name(place));
    g_autofree char *duration = weft_format_duration(hit->heap.longest_ns);
    WeftDescription *self;

    if (weft_range_is_empty(hit->bin)) {
        self = description_new(g_steal_pointer(&name), g_steal_pointer(&duration), NULL);
        add_ends(self, model, span);
        add_segment_fields(self, plot->set, place);
        if (hit->heap.count > 1)
            add(self, _("Others here"), weft_format_count(hit->heap.count - 1));
        return self;
    }

    g_autofree char *from = weft_format_quantity((double)hit->bin.start_ns, "ns");
    g_autofree char *to = weft_format_quantity((double)hit->bin.end_ns, "ns");
    g_autofree char *count = weft_format_count(hit->heap.count);

    self = description_new(weft_range_length(hit->bin) > 1 ? g_strdup_printf(_("%s to %s"), from, to) : g_strdup(from),
                           g_strdup_printf(ngettext("%s segment", "%s segments", hit->heap.count), count), NULL);
    add(self, _("Longest"), g_strdup_printf("%s, %s", duration, name));
    add(self, _("Its start"), format_instant(model, span.start_ns));
    return self;
}

static void
add_clock(WeftDescription *self, const WeftExperiment *experiment, gint64 time_ns)
{
    WeftTimeStyle style = weft_experiment_has_wall_clock(experiment) ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS;

    add(self, _("Clock"), weft_format_time(time_ns, style));
}

char *
weft_row_dup_label(const WeftRow *self)
{
    GString *label = g_string_new(NULL);

    weft_text_append_printable(label, self->name);
    if (*self->note != '\0') {
        g_string_append(label, " (");
        weft_text_append_printable(label, self->note);
        g_string_append_c(label, ')');
    }
    return g_string_free(label, FALSE);
}

const WeftRow *
weft_scene_get_recorder(const WeftScene *self, guint host, int cpu, gint64 time_ns)
{
    WeftViewModel model = {.focus = weft_scene_get_running_thread(self, host, cpu, time_ns)};
    guint view, row;

    return weft_view_model_find_row(&model, self, &view, &row) ? weft_scene_get_row(self, view, row) : NULL;
}

static WeftDescription *
begin_interval(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    return description_new(weft_timeline_dup_label(timeline, row, interval),
                           weft_format_duration(weft_range_length(interval.range)),
                           weft_timeline_dup_facts(timeline, row, interval));
}

WeftDescription *
weft_describe_interval(const WeftViewModel *model, const WeftTimeline *timeline, const WeftRow *row,
                       WeftInterval interval)
{
    WeftDescription *self = begin_interval(timeline, row, interval);

    add_ends(self, model, interval.range);
    return self;
}

/* NULL for a state that is blank. */
static char *
dup_state_label(const WeftTimeline *timeline, const WeftRow *row, guint state)
{
    WeftInterval general = {.value = state};

    if (row->style == WEFT_ROW_STATES)
        return g_strdup(_(weft_history_get_type(row->history, row->attribute)->states[state].label));

    g_autofree char *label = weft_timeline_dup_label(timeline, row, general);

    if (*label == '\0' && state != WEFT_STATE_OTHER && timeline->class->get_swatch(timeline, row, general).opacity == 0)
        return NULL;
    return g_steal_pointer(&label);
}

/* States that read alike are one: a view may give several of the kernel's one value. */
static void
add_shares(WeftDescription *self, const WeftTimeline *timeline, const WeftRow *row, WeftRange range)
{
    const WeftAttributeType *type = weft_history_get_type(row->history, row->attribute);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    gint64 by_state_ns[WEFT_MAX_STATES], totals_ns[WEFT_MAX_STATES] = {0};

    if (type->summary == WEFT_SUMMARY_NONE)
        return;
    weft_history_sum(row->history, row->attribute, range, by_state_ns);
    for (guint state = WEFT_STATE_NONE + 1; state < type->n_states; state++) {
        g_autofree char *label = by_state_ns[state] > 0 ? dup_state_label(timeline, row, state) : NULL;
        guint index = labels->len;

        if (label == NULL)
            continue;
        if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, &index))
            g_ptr_array_add(labels, g_steal_pointer(&label));
        totals_ns[index] += by_state_ns[state];
    }
    for (guint n_added = 0; n_added < labels->len; n_added++) {
        guint longest = 0;

        for (guint i = 1; i < labels->len; i++)
            longest = totals_ns[i] > totals_ns[longest] ? i : longest;

        const char *label = labels->pdata[longest];
        g_autofree char *duration = weft_format_duration(totals_ns[longest]);
        double percent = 100.0 * (double)totals_ns[longest] / (double)weft_range_length(range);

        add(self, *label != '\0' ? label : _("Other values"),
            g_strdup_printf("%s (%s%.1f%%)", duration, percent < 0.05 ? "<" : "", MAX(percent, 0.1)));
        totals_ns[longest] = 0;
    }
}

WeftDescription *
weft_describe_row(const WeftTimeline *timeline, const WeftRow *row, WeftRange range)
{
    if (row->history == NULL)
        return description_new(weft_row_dup_label(row), g_strdup(""), NULL);
    range = weft_range_intersect(range, weft_history_get_extent(row->history, row->attribute));

    WeftDescription *self =
        description_new(weft_row_dup_label(row), weft_format_duration(weft_range_length(range)), NULL);

    add_shares(self, timeline, row, range);
    return self;
}

static void
add_values(WeftDescription *self, const WeftViewModel *model, const WeftChart *chart, const WeftChartFilter *filter,
           WeftRange range)
{
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, 1);
    g_autoptr(GArray) all = weft_chart_dup_model_series(chart, model, grid, weft_palette_get(FALSE));

    weft_chart_filter_apply(filter, chart, grid, weft_palette_get(FALSE), all);
    for (guint i = 0; i < all->len; i++) {
        const WeftSeries *series = &g_array_index(all, WeftSeries, i);
        double value = series->values[0], unknown = series->unknown != NULL ? series->unknown[0] : 0;

        add(self, series->name,
            unknown >= 0.05 ? g_strdup_printf(_("%.1f%s to %.1f%s"), value, chart->unit, value + unknown, chart->unit)
                            : weft_format_quantity(value, chart->unit));
    }
}

WeftDescription *
weft_describe_chart(const WeftViewModel *model, const WeftChart *chart, const WeftChartFilter *filter, WeftRange range)
{
    WeftDescription *self =
        description_new(g_strdup(_("Mean over")), weft_format_duration(weft_range_length(range)), NULL);

    add_values(self, model, chart, filter, range);
    return self;
}

static void
add_fields(WeftDescription *self, const WeftEvent *event, WeftScope scope)
{
    WeftValue fields = weft_event_get_scope(event, scope);
    gsize n_fields = weft_value_get_n_children(&fields);
    gboolean is_of_call = scope == WEFT_SCOPE_PAYLOAD && strstr(event->class->name, "syscall") != NULL;

    for (gsize i = 0; i < MIN(n_fields, MAX_FIELDS); i++) {
        WeftValue field = weft_value_get_child(&fields, i);
        g_autoptr(GString) name = g_string_new(weft_scope_get_prefix(scope));
        GString *text = g_string_new(NULL);

        weft_text_append_printable(name, field.field->name);
        weft_value_append_text(&field, text, MAX_VALUE_BYTES);

        char *value = g_string_free(text, FALSE);

        add(self, name->str, is_of_call ? weft_call_respell_addresses(event->class->name, name->str, value) : value);
    }
    if (n_fields > MAX_FIELDS)
        add(self, "…", g_strdup_printf(_("%zu more; “weft events” prints them all"), n_fields - MAX_FIELDS));
}

static WeftDescription *
describe_event(const WeftViewModel *model, const WeftScene *scene)
{
    g_autoptr(WeftEventList) list = weft_event_list_new(scene->experiment, weft_view_model_find_event(model, scene));
    WeftListedEvent listed;

    if (!weft_event_list_next(list, &listed))
        return NULL;

    const WeftRow *recorder = weft_scene_get_recorder(scene, listed.trace->host, listed.event.cpu, listed.time_ns);
    WeftDescription *self =
        description_new(weft_text_dup_printable(listed.event.class->name), format_instant(model, listed.time_ns), NULL);
    g_autofree char *site = weft_listed_event_dup_site(&listed, scene->experiment);

    if (site != NULL)
        add(self, _("Emitted in"), weft_text_dup_printable(site));
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++)
        add_fields(self, &listed.event, scope);
    if (recorder != NULL)
        weft_facts_add(self->facts, (WeftFact){_("Recorded by"), weft_row_dup_label(recorder), recorder->thread,
                                               listed.time_ns - 1});
    if (listed.event.cpu != WEFT_NO_CPU)
        add(self, _("CPU"), g_strdup_printf("%d", listed.event.cpu));
    add(self, _("Trace"), weft_text_dup_printable(listed.trace->name));
    add_clock(self, scene->experiment, listed.time_ns);
    return self;
}

static void
add_event_count(WeftDescription *self, const WeftExperiment *experiment, WeftRange range)
{
    guint64 n_lost = 0, n_lost_packets = 0;

    add(self, _("Events"),
        weft_format_count(weft_event_list_count_before(experiment, range.end_ns) -
                          weft_event_list_count_before(experiment, range.start_ns)));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        guint64 n_events = 0, n_packets = 0;

        weft_trace_count_losses(weft_experiment_get_trace(experiment, i), range, &n_events, &n_packets);
        n_lost += n_events;
        n_lost_packets += n_packets;
    }
    if (n_lost > 0)
        add(self, _("Lost events, at most"), weft_format_count(n_lost));
    if (n_lost_packets > 0)
        add(self, _("Lost packets, at most"), weft_format_count(n_lost_packets));
}

/* What the scheduler and the CPUs did to the focused thread in @range, whichever timeline it was selected in. */
static void
add_circumstances(WeftDescription *self, const WeftViewModel *model, const WeftScene *scene, WeftRange range)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(kernels, model->focus);
    WeftThreadNumber thread = weft_thread_id_get_number(model->focus);
    const WeftRow *row = weft_scene_get_row(scene, model->subject.view, model->subject.row);
    gboolean is_interval = model->subject.kind == WEFT_SUBJECT_INTERVAL;

    if (kernel == NULL || (!is_interval && row->thread != model->focus))
        return;
    weft_speed_facts_add_frequency(self->facts, kernel, thread, range);
    if (is_interval)
        weft_speed_facts_add_idle_state(self->facts, kernel, thread, range.start_ns);
    else
        weft_kernel_facts_add_placement(self->facts, kernel, thread, range);
}

WeftDescription *
weft_describe_selection(const WeftViewModel *model, const WeftScene *scene)
{
    const WeftSubject *subject = &model->subject;
    const WeftRow *row = weft_view_model_has_row(model) ? weft_scene_get_row(scene, subject->view, subject->row) : NULL;
    WeftDescription *self = NULL;

    if (subject->kind == WEFT_SUBJECT_EVENT)
        return describe_event(model, scene);
    if (subject->kind == WEFT_SUBJECT_INTERVAL) {
        self = begin_interval(scene->views[subject->view].timeline, row, subject->interval);
        add_circumstances(self, model, scene, subject->interval.range);
        add_ends(self, model, subject->interval.range);
        add_clock(self, scene->experiment, subject->interval.range.start_ns);
    } else if (weft_view_model_has_range(model)) {
        self =
            description_new(g_strdup(_("Selection")), weft_format_duration(weft_range_length(model->selection)), NULL);
        if (row != NULL && row->history != NULL &&
            weft_range_overlaps(model->selection, weft_history_get_extent(row->history, row->attribute))) {
            add(self, _("Time of"), weft_row_dup_label(row));
            add_shares(self, scene->views[subject->view].timeline, row, model->selection);
            add_circumstances(self, model, scene, model->selection);
        }
        add_ends(self, model, model->selection);
        add_event_count(self, scene->experiment, model->selection);
    } else if (row != NULL && weft_view_model_is_at_span(model)) {
        self = weft_describe_row(scene->views[subject->view].timeline, row, model->span);
        add_circumstances(self, model, scene, model->span);
        add_ends(self, model, model->span);
    } else if (row != NULL) {
        self = weft_describe_row(scene->views[subject->view].timeline, row, model->extent);
        add_circumstances(self, model, scene, model->extent);
        if (row->history != NULL)
            add_ends(self, model, weft_history_get_extent(row->history, row->attribute));
    } else if (model->has_selection) {
        self = description_new(g_strdup(_("Instant")), format_instant(model, model->selection.start_ns), NULL);
        add_clock(self, scene->experiment, model->selection.start_ns);
    }
    return self;
}
