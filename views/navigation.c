#include "navigation.h"

#include "band-painter.h"
#include "event-list.h"
#include "row-list.h"

#include <glib/gi18n.h>

#define MAX_PICK_STEPS 4096

static WeftLook
get_look(const WeftRow *row, WeftInterval interval)
{
    return weft_row_get_state(row, interval.value)->look;
}

static gboolean
get_interval(const WeftRow *row, gint64 time_ns, WeftInterval *interval)
{
    return row->history != NULL && weft_history_get_at(row->history, row->attribute, time_ns, interval) &&
           get_look(row, *interval) != WEFT_LOOK_NONE;
}

gboolean
weft_row_pick(const WeftRow *row, gint64 time_ns, gint64 reach_ns, WeftInterval *interval)
{
    gboolean is_found = get_interval(row, time_ns, interval);

    if (row->history == NULL || (is_found && !weft_look_is_quiet(get_look(row, *interval))))
        return is_found;

    WeftIntervalIter iter;
    WeftInterval near;
    gint64 longest_ns = 0;

    weft_interval_iter_init(&iter, row->history, row->attribute, (WeftRange){time_ns - reach_ns, time_ns + reach_ns});
    for (int i = 0; i < MAX_PICK_STEPS && weft_interval_iter_next(&iter, &near); i++) {
        if (!weft_look_is_quiet(get_look(row, near)) && weft_range_length(near.range) > longest_ns) {
            longest_ns = weft_range_length(near.range);
            *interval = near;
        }
    }
    return is_found || longest_ns > 0;
}

static gboolean
find_thread(const WeftScene *scene, WeftThreadId thread, guint *view, guint *row)
{
    for (*view = 0; *view < scene->n_views && thread != WEFT_NO_THREAD; (*view)++) {
        const WeftTimeline *timeline = scene->views[*view].timeline;

        *row = timeline != NULL ? weft_timeline_find_thread(timeline, thread) : WEFT_NO_ROW;
        if (*row != WEFT_NO_ROW)
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_view_model_find_row(const WeftViewModel *self, const WeftScene *scene, guint *view, guint *row)
{
    *view = self->subject.view;
    *row = self->subject.row;
    return weft_view_model_has_row(self) || find_thread(scene, self->focus, view, row);
}

guint64
weft_view_model_find_event(const WeftViewModel *self, const WeftScene *scene)
{
    return weft_event_list_count_before(scene->experiment, self->selection.start_ns) +
           (self->subject.kind == WEFT_SUBJECT_EVENT ? self->subject.n_ties : 0);
}

void
weft_go_to_row(WeftViewModel *model, const WeftScene *scene, guint view, guint row)
{
    model->subject = (WeftSubject){WEFT_SUBJECT_ROW, view, row};
    model->focus = weft_scene_get_row(scene, view, row)->thread;
}

void
weft_go_to_interval(WeftViewModel *model, const WeftScene *scene, guint view, guint row, gint64 time_ns)
{
    const WeftRow *about = weft_scene_get_row(scene, view, row);
    WeftInterval interval;

    weft_view_model_select(model, time_ns, time_ns);
    weft_view_model_reveal(model, time_ns);
    weft_go_to_row(model, scene, view, row);
    if (!get_interval(about, time_ns, &interval))
        return;
    model->subject = (WeftSubject){WEFT_SUBJECT_INTERVAL, view, row, interval};
    model->focus = weft_timeline_get_caption(scene->views[view].timeline, about, interval).thread;
}

void
weft_go_to_thread(WeftViewModel *model, const WeftScene *scene, WeftThreadId thread, gint64 time_ns)
{
    guint view, row;

    if (find_thread(scene, thread, &view, &row))
        weft_go_to_interval(model, scene, view, row, time_ns);
}

void
weft_go_to_span(WeftViewModel *model, WeftRange span, gboolean selects_all)
{
    model->span = span;
    if (selects_all || !weft_view_model_has_range(model))
        weft_view_model_select(model, span.start_ns, selects_all ? span.end_ns : span.start_ns);
    if (weft_range_overlaps(span, model->extent))
        weft_view_model_fit(model, span);
    else
        weft_view_model_reveal(model, span.start_ns);
}

void
weft_go_to_event(WeftViewModel *model, const WeftScene *scene, guint64 event_row)
{
    g_return_if_fail(event_row < weft_experiment_get_n_events(scene->experiment));

    g_autoptr(WeftEventList) list = weft_event_list_new(scene->experiment, event_row);
    WeftListedEvent listed;

    weft_event_list_next(list, &listed);
    weft_view_model_select(model, listed.time_ns, listed.time_ns);
    weft_view_model_reveal(model, listed.time_ns);
    model->subject = (WeftSubject){
        .kind = WEFT_SUBJECT_EVENT,
        .n_ties = event_row - weft_event_list_count_before(scene->experiment, listed.time_ns),
    };
    model->focus = weft_scene_get_running_thread(scene, listed.trace->host, listed.event.cpu, listed.time_ns);
}

void
weft_go_to_event_of(WeftViewModel *model, const WeftScene *scene, const WeftExperiment *experiment, guint64 event_row)
{
    g_autoptr(WeftEventList) list = weft_event_list_new(experiment, event_row);
    WeftListedEvent listed;

    if (!weft_event_list_next(list, &listed))
        return;
    event_row += weft_event_list_count_before(scene->experiment, listed.time_ns) -
                 weft_event_list_count_before(experiment, listed.time_ns);
    if (event_row < weft_experiment_get_n_events(scene->experiment))
        weft_go_to_event(model, scene, event_row);
}

static gboolean
go_by_event(WeftViewModel *model, const WeftScene *scene, int direction)
{
    gboolean is_on_event = model->subject.kind == WEFT_SUBJECT_EVENT;
    guint64 row = is_on_event ? weft_view_model_find_event(model, scene)
                              : weft_event_list_count_before(scene->experiment, weft_view_model_get_cursor(model));

    /* Before the first row it wraps round, to past the last. */
    row = direction < 0 ? row - 1 : row + (is_on_event ? 1 : 0);
    if (row >= weft_experiment_get_n_events(scene->experiment))
        return FALSE;
    weft_go_to_event(model, scene, row);
    return TRUE;
}

gint64
weft_walk_start(const WeftHistory *history, WeftAttribute attribute, gint64 from_ns, int direction)
{
    WeftRange extent = weft_history_get_extent(history, attribute);

    return direction > 0 ? MAX(from_ns, extent.start_ns) : MIN(from_ns, extent.end_ns) - 1;
}

gint64
weft_walk_past(WeftRange range, int direction)
{
    return direction > 0 ? range.end_ns : range.start_ns - 1;
}

gboolean
weft_go_by_state(WeftViewModel *model, const WeftScene *scene, int direction)
{
    guint view, index;

    if (!weft_view_model_find_row(model, scene, &view, &index))
        return go_by_event(model, scene, direction);

    const WeftRow *row = weft_scene_get_row(scene, view, index);

    if (row->history == NULL)
        return FALSE;

    gint64 from_ns = weft_view_model_get_cursor(model);
    gint64 time_ns = weft_walk_start(row->history, row->attribute, from_ns, direction);

    for (WeftInterval interval; weft_history_get_at(row->history, row->attribute, time_ns, &interval);) {
        if (get_look(row, interval) != WEFT_LOOK_NONE && (direction < 0 || interval.range.start_ns > from_ns)) {
            weft_go_to_interval(model, scene, view, index, interval.range.start_ns);
            return TRUE;
        }
        time_ns = weft_walk_past(interval.range, direction);
    }
    return FALSE;
}

gboolean
weft_go_to_waker(WeftViewModel *model, const WeftScene *scene, char **remark)
{
    guint view, row;
    WeftInterval interval;

    if (!find_thread(scene, model->focus, &view, &row) || !model->has_selection ||
        !get_interval(weft_scene_get_row(scene, view, row), model->selection.start_ns, &interval)) {
        *remark = g_strdup(_("Select a state of a thread first"));
        return FALSE;
    }

    g_autoptr(GArray) facts =
        weft_timeline_dup_facts(scene->views[view].timeline, weft_scene_get_row(scene, view, row), interval);

    for (guint i = 0; i < facts->len; i++) {
        const WeftFact *fact = &g_array_index(facts, WeftFact, i);

        if (fact->thread != WEFT_NO_THREAD) {
            weft_go_to_thread(model, scene, fact->thread, fact->time_ns);
            return TRUE;
        }
        /* An interrupt has a time but no thread. */
        if (fact->time_ns != 0) {
            *remark = g_strdup_printf("%s %s", fact->title, fact->text);
            return FALSE;
        }
    }
    *remark = g_strdup(_("The trace does not say what led to this state"));
    return FALSE;
}

gboolean
weft_go_to_woken(WeftViewModel *model, const WeftScene *scene)
{
    WeftRange rest = {weft_view_model_get_cursor(model), model->extent.end_ns};
    guint view, row;

    if (!find_thread(scene, model->focus, &view, &row) || weft_range_is_empty(rest))
        return FALSE;

    /* In a grid of one pixel, the arrows are the first of each kind and direction. */
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(rest, 1);
    g_autoptr(GArray) arrows = weft_timeline_dup_arrows(scene->views[view].timeline, grid, model->focus, 0);
    const WeftArrow *first = NULL;

    for (guint i = 0; i < arrows->len; i++) {
        const WeftArrow *arrow = &g_array_index(arrows, WeftArrow, i);

        if (arrow->from_row == row && arrow->to_row != WEFT_NO_ROW && arrow->kind != WEFT_ARROW_HAND_OVER &&
            (first == NULL || arrow->time_ns < first->time_ns))
            first = arrow;
    }
    if (first != NULL)
        weft_go_to_interval(model, scene, view, first->to_row, first->time_ns);
    return first != NULL;
}

gboolean
weft_go_to_fit(WeftViewModel *model, const WeftScene *scene)
{
    WeftRange range = {0};
    guint view, index;

    if (weft_view_model_has_range(model)) {
        range = model->selection;
    } else if (model->subject.kind == WEFT_SUBJECT_INTERVAL) {
        range = model->subject.interval.range;
    } else if (weft_view_model_find_row(model, scene, &view, &index)) {
        const WeftRow *row = weft_scene_get_row(scene, view, index);

        if (row->history != NULL)
            range = weft_history_get_extent(row->history, row->attribute);
    }
    if (!weft_range_is_empty(range))
        weft_view_model_fit(model, range);
    return !weft_range_is_empty(range);
}

void
weft_go_to_scene(WeftViewModel *model, const WeftScene *old_scene, const WeftScene *new_scene)
{
    WeftSubject *subject = &model->subject;

    if (!weft_view_model_has_row(model))
        return;

    const WeftView *view = weft_scene_find_view(new_scene, old_scene->views[subject->view].output->id);
    const WeftTimeline *timeline = view != NULL ? view->timeline : NULL;
    guint64 key = weft_scene_get_row(old_scene, subject->view, subject->row)->key;

    subject->view = view != NULL ? (guint)(view - new_scene->views) : 0;
    subject->row = timeline != NULL ? weft_rows_find_key(timeline, key) : WEFT_NO_ROW;
    if (subject->row == WEFT_NO_ROW)
        subject->kind = WEFT_SUBJECT_NONE;
    else if (subject->kind == WEFT_SUBJECT_INTERVAL && !get_interval(weft_timeline_get_row(timeline, subject->row),
                                                                     model->selection.start_ns, &subject->interval))
        subject->kind = WEFT_SUBJECT_ROW;
}
