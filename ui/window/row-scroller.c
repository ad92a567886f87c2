#include "row-scroller.h"

#include "critical-path/path-outputs.h"
#include "critical-path/path-timeline.h"
#include "job.h"
#include "stacks/stack-analysis.h"
#include "unfolding.h"

#define SETTLE_MS 180        /* rows stay as they are until the view has been still this long */
#define MAX_QUICK_ROWS 4096  /* of no more, the order and the idle ones are found before the first picture */
#define LEAST_ROW_SHARE 0.78 /* of the usual height */
#define LEAST_LEGIBLE_HEIGHT 13

struct _WeftRowScroller {
    GObject parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned */
    gboolean is_of_pins;
    WeftRowList *rows;
    GtkAdjustment *adjustment;
    int height;
    int usual_row_height;
    int row_height;
    double pointer_y;
    guint current; /* in the timeline of @rows */
    gboolean owes_reveal;
    gboolean owes_main; /* the row that holds most of a new critical path */
    gboolean owes_top;  /* once the rows are sorted, since whoever asks for an order wants to see what leads it */

    WeftJobQueue *jobs;
    WeftJobQueue *sorts;
    guint settle_source;
    gboolean hides_idle_rows;
    GByteArray *activity; /* NULL to show all */
};

typedef struct {
    WeftJob base;
    WeftTimeline *timeline;
    WeftRowCriteria criteria;
    GByteArray *activity;
} Survey;

typedef struct {
    WeftJob base;
    WeftTimeline *timeline;
    WeftRowOrder order;
    GArray *rows;
} Sort;

/* A row, and how far below the top of the view it is. */
typedef struct {
    guint row;
    double y;
} Anchor;

G_DEFINE_FINAL_TYPE(WeftRowScroller, weft_row_scroller, G_TYPE_OBJECT)

static guint changed_signal, rows_changed_signal;

static void
emit_changed(WeftRowScroller *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static double
get_top(WeftRowScroller *self, guint row)
{
    return (double)weft_row_list_locate(self->rows, row) * self->row_height;
}

int
weft_rows_choose_height(const WeftRowList *rows, int usual, int height)
{
    if (rows == NULL || weft_row_list_is_of_pins(rows) || weft_row_list_get_timeline(rows)->can_hide_idle_rows)
        return usual;

    int least = MAX((int)(usual * LEAST_ROW_SHARE), MIN(usual, LEAST_LEGIBLE_HEIGHT));

    return CLAMP((int)((guint)height / MAX(weft_row_list_get_length(rows), 1)), least, usual);
}

static void
scroll_to(WeftRowScroller *self, double offset)
{
    double length = self->rows != NULL ? (double)weft_row_list_get_length(self->rows) * self->row_height : 0;

    gtk_adjustment_configure(self->adjustment, offset, 0, MAX(length, self->height), self->row_height,
                             MAX(self->height - self->row_height, self->row_height), self->height);
}

static guint
find_current(WeftRowScroller *self, const WeftTimeline *timeline)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);

    if (weft_view_model_has_row(model) && model->subject.view == weft_viewpoint_locate_view(self->viewpoint, self->id))
        return model->subject.row;
    return weft_timeline_find_thread(timeline, model->focus);
}

static Anchor
find_anchor(WeftRowScroller *self)
{
    double offset = gtk_adjustment_get_value(self->adjustment);
    guint row = weft_row_scroller_get_row_at(self, self->pointer_y), current = weft_row_scroller_get_current(self);

    if (row == WEFT_NO_ROW && weft_row_list_shows(self->rows, current) && get_top(self, current) >= offset &&
        get_top(self, current) < offset + self->height)
        row = current;
    if (row == WEFT_NO_ROW && offset > 0)
        row = weft_row_scroller_get_row_at(self, 0);
    return (Anchor){row, row != WEFT_NO_ROW ? get_top(self, row) - offset : 0};
}

static void
show_rows(WeftRowScroller *self, Anchor anchor)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    gboolean keeps_pointed = self->pointer_y >= 0 && !weft_row_list_hides_unmatched(self->rows);
    guint kept[WEFT_MAX_CHOSEN_THREADS + 2] = {weft_row_scroller_get_current(self),
                                               keeps_pointed ? anchor.row : WEFT_NO_ROW};

    for (guint i = 0; i < model->n_chosen; i++)
        kept[i + 2] = weft_timeline_find_thread(weft_row_list_get_timeline(self->rows), model->chosen[i]);
    weft_row_list_hide_idle(self->rows, self->activity, kept, model->n_chosen + 2);
    self->row_height = weft_rows_choose_height(self->rows, self->usual_row_height, self->height);
    scroll_to(self, anchor.row != WEFT_NO_ROW ? get_top(self, anchor.row) - anchor.y : 0);
    g_signal_emit(self, rows_changed_signal, 0);
    emit_changed(self);
}

static void
take_activity(WeftRowScroller *self, GByteArray *activity)
{
    g_clear_pointer(&self->activity, g_byte_array_unref);
    self->activity = activity;
}

/* The matches are borrowed from the rows. */
static WeftRowCriteria
get_criteria(WeftRowScroller *self)
{
    return (WeftRowCriteria){weft_viewpoint_get_model(self->viewpoint)->visible, self->hides_idle_rows,
                             weft_row_list_get_matches(self->rows), weft_row_list_hides_unmatched(self->rows)};
}

static gboolean
leaves_rows_out(WeftRowScroller *self)
{
    return self->rows != NULL && !self->is_of_pins &&
           (self->hides_idle_rows || weft_row_list_hides_unmatched(self->rows));
}

static void
run_survey(WeftJob *job)
{
    Survey *survey = (Survey *)job;

    survey->activity = weft_rows_dup_wanted(survey->timeline, &survey->criteria);
}

static void
finish_survey(WeftJob *job, GObject *owner)
{
    WeftRowScroller *self = WEFT_ROW_SCROLLER(owner);
    Survey *survey = (Survey *)job;

    if (!leaves_rows_out(self) || survey->timeline != weft_row_list_get_timeline(self->rows))
        return;
    take_activity(self, g_steal_pointer(&survey->activity));
    show_rows(self, find_anchor(self));
}

static void
clear_survey(WeftJob *job)
{
    Survey *survey = (Survey *)job;

    weft_timeline_unref(survey->timeline);
    g_clear_pointer(&survey->criteria.matches, weft_matches_unref);
    g_clear_pointer(&survey->activity, g_byte_array_unref);
}

static void
start_survey(WeftRowScroller *self)
{
    static const WeftJobClass class = {run_survey, finish_survey, clear_survey};
    Survey *survey = g_new(Survey, 1);

    *survey = (Survey){{&class}, weft_timeline_ref(weft_row_list_get_timeline(self->rows)), get_criteria(self)};
    if (survey->criteria.matches != NULL)
        weft_matches_ref(survey->criteria.matches);
    weft_job_queue_take(self->jobs, &survey->base);
}

static void
run_sort(WeftJob *job)
{
    Sort *sort = (Sort *)job;

    sort->rows = weft_rows_dup_order(sort->timeline, sort->order);
}

static void
finish_sort(WeftJob *job, GObject *owner)
{
    WeftRowScroller *self = WEFT_ROW_SCROLLER(owner);
    const Sort *sort = (Sort *)job;

    if (self->rows == NULL || sort->timeline != weft_row_list_get_timeline(self->rows) ||
        sort->order != weft_row_list_get_choices(self->rows)->order)
        return;

    Anchor anchor = find_anchor(self);

    weft_row_list_set_order(self->rows, sort->rows);
    show_rows(self, self->owes_top ? (Anchor){WEFT_NO_ROW} : anchor);
    self->owes_top = FALSE;
}

static void
clear_sort(WeftJob *job)
{
    Sort *sort = (Sort *)job;

    weft_timeline_unref(sort->timeline);
    g_clear_pointer(&sort->rows, g_array_unref);
}

static void
start_sort(WeftRowScroller *self)
{
    static const WeftJobClass class = {run_sort, finish_sort, clear_sort};
    WeftRowOrder order = weft_row_list_get_choices(self->rows)->order;

    if (order == WEFT_ROWS_AS_BUILT) {
        weft_row_list_set_order(self->rows, NULL);
        return;
    }

    Sort *sort = g_new(Sort, 1);

    *sort = (Sort){{&class}, weft_timeline_ref(weft_row_list_get_timeline(self->rows)), order};
    weft_job_queue_take(self->sorts, &sort->base);
}

static void
share_choices(WeftRowScroller *self)
{
    weft_viewpoint_set_row_choices(self->viewpoint, self->id, weft_row_list_get_choices(self->rows));
}

static void
take_matches(WeftRowScroller *self)
{
    const WeftSifting *sifting = weft_sieve_get_sifting(weft_viewpoint_get_sieve(self->viewpoint));

    weft_row_list_set_matches(self->rows, weft_sifting_find(sifting, weft_row_list_get_timeline(self->rows)),
                              weft_viewpoint_get_state(self->viewpoint)->hides_unmatched);
}

/* Going to a hidden row brings it back. A thread that merely takes the focus, or is shown among the pins, does not. */
static gboolean
is_sought(WeftRowScroller *self, guint row)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    guint64 key = weft_timeline_get_row(weft_row_list_get_timeline(self->rows), row)->key;

    return weft_view_model_has_row(model) &&
           model->subject.view == weft_viewpoint_locate_view(self->viewpoint, self->id) &&
           !weft_row_keys_have(weft_row_list_get_choices(self->rows)->pinned, key);
}

static void
on_settled(gpointer data)
{
    WeftRowScroller *self = data;

    self->settle_source = 0;
    if (leaves_rows_out(self))
        start_survey(self);
}

/* The first of the rows that the focused thread has together, as in a call stack; or @row if that is what was chosen.
 */
static guint
find_first_of_thread(WeftRowScroller *self, guint row)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    const WeftTimeline *timeline = weft_row_list_get_timeline(self->rows);

    if (weft_view_model_has_row(model) && model->subject.view == weft_viewpoint_locate_view(self->viewpoint, self->id))
        return row;
    while (row > 0 && weft_timeline_get_row(timeline, row - 1)->thread == model->focus &&
           !weft_row_is_lent(weft_timeline_get_row(timeline, row - 1), timeline) &&
           weft_row_list_shows(self->rows, row - 1))
        row--;
    return row;
}

/* A near row is nudged in, and a far one brought to the middle. */
static void
bring_in(WeftRowScroller *self, guint row)
{
    double top = get_top(self, row), offset = gtk_adjustment_get_value(self->adjustment);

    if (top < offset - self->row_height || top > offset + self->height)
        scroll_to(self, floor((top - self->height / 2.0) / self->row_height + 1) * self->row_height);
    else
        gtk_adjustment_clamp_page(self->adjustment, top, top + self->row_height);
}

static guint
find_main(WeftRowScroller *self)
{
    return self->rows != NULL && !self->is_of_pins
               ? weft_path_timeline_find_main_row(weft_row_list_get_timeline(self->rows))
               : WEFT_NO_ROW;
}

/* Tells a new path from one that was only built again. */
static guint64
hash_path(WeftRowScroller *self)
{
    guint row = find_main(self);
    const WeftTimeline *timeline = row != WEFT_NO_ROW ? weft_row_list_get_timeline(self->rows) : NULL;

    return timeline != NULL ? weft_timeline_get_row(timeline, row)->key * 31 + timeline->rows->len : 0;
}

static void
reveal_main(WeftRowScroller *self)
{
    guint row = find_main(self);

    self->owes_main = self->height == 0;
    if (!self->owes_main && row != WEFT_NO_ROW && weft_row_list_shows(self->rows, row))
        bring_in(self, row);
}

static void
reveal_current(WeftRowScroller *self)
{
    guint row = weft_row_scroller_get_current(self);

    self->owes_reveal = self->height == 0;
    if (row == WEFT_NO_ROW || self->owes_reveal)
        return;
    if (!weft_row_list_shows(self->rows, row) && !self->is_of_pins) {
        Anchor anchor = find_anchor(self);

        if (is_sought(self, row))
            weft_row_list_unhide(self->rows, row);
        weft_row_list_expand_to(self->rows, row);
        show_rows(self, anchor);
        share_choices(self);
    }
    if (!weft_row_list_shows(self->rows, row))
        return;

    guint first = find_first_of_thread(self, row);

    /* A stack shows from its heading down. */
    if (first != row)
        gtk_adjustment_clamp_page(self->adjustment, get_top(self, first) - self->row_height,
                                  get_top(self, row) + self->row_height);
    else
        bring_in(self, row);
}

/* The heading of the rows from @lender that are beneath the focused thread, or WEFT_NO_ROW. */
static guint
find_unfolded(WeftRowScroller *self, const WeftOutput *lender)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(self->rows);

    return weft_rows_find_unfolded(
        timeline, weft_timeline_find_thread(timeline, weft_viewpoint_get_model(self->viewpoint)->focus), lender);
}

/* As many of them as fit, from the row above their heading down. */
static void
reveal_unfolded(WeftRowScroller *self, guint heading)
{
    if (heading == WEFT_NO_ROW || self->is_of_pins)
        return;

    guint last = heading + weft_timeline_get_row(weft_row_list_get_timeline(self->rows), heading)->n_descendants;

    if (!weft_row_list_shows(self->rows, heading)) {
        weft_row_list_expand_to(self->rows, heading);
        show_rows(self, find_anchor(self));
        share_choices(self);
    }
    gtk_adjustment_clamp_page(self->adjustment, get_top(self, heading) - self->row_height,
                              get_top(self, last) + self->row_height);
}

static void
change_timeline(WeftRowScroller *self, WeftTimeline *timeline)
{
    WeftRowOrder order = weft_viewpoint_get_row_choices(self->viewpoint, self->id)->order;
    Anchor anchor = {WEFT_NO_ROW};
    guint64 old_path = hash_path(self);
    gboolean lacked_stack = self->rows != NULL && find_unfolded(self, &weft_call_stack_output) == WEFT_NO_ROW;
    gboolean lacked_path = self->rows != NULL && find_unfolded(self, &weft_critical_path_output) == WEFT_NO_ROW;

    if (self->rows == NULL) {
        self->rows = weft_row_list_new(timeline);
        if (self->is_of_pins)
            weft_row_list_keep_to_pins(self->rows);
    } else {
        anchor = find_anchor(self);
        if (anchor.row != WEFT_NO_ROW) {
            guint64 key = weft_timeline_get_row(weft_row_list_get_timeline(self->rows), anchor.row)->key;

            anchor.row = weft_rows_find_key(timeline, key);
        }
        weft_row_list_set_timeline(self->rows, timeline);
    }
    self->current = find_current(self, timeline);
    weft_row_list_set_choices(self->rows, weft_viewpoint_get_row_choices(self->viewpoint, self->id));
    take_matches(self);
    if (order != WEFT_ROWS_AS_BUILT && timeline->rows->len <= MAX_QUICK_ROWS) {
        g_autoptr(GArray) sorted = weft_rows_dup_order(timeline, order);

        weft_row_list_set_order(self->rows, sorted);
    } else {
        start_sort(self);
    }
    take_activity(self, NULL);

    WeftRowCriteria criteria = get_criteria(self);

    if (leaves_rows_out(self) && timeline->rows->len <= MAX_QUICK_ROWS)
        take_activity(self, weft_rows_dup_wanted(timeline, &criteria));
    else if (leaves_rows_out(self))
        start_survey(self);
    show_rows(self, anchor);
    if (hash_path(self) != old_path)
        reveal_main(self);
    if (lacked_path)
        reveal_unfolded(self, find_unfolded(self, &weft_critical_path_output));
    if (lacked_stack)
        reveal_unfolded(self, find_unfolded(self, &weft_call_stack_output));
}

static void
change_options(WeftRowScroller *self, int row_height, gboolean hides_idle_rows)
{
    Anchor anchor = find_anchor(self);

    self->usual_row_height = row_height;
    self->hides_idle_rows = hides_idle_rows;
    take_matches(self);
    if (leaves_rows_out(self))
        start_survey(self);
    else
        take_activity(self, NULL);
    show_rows(self, anchor);
}

static void
change_choices(WeftRowScroller *self)
{
    const WeftRowChoices *choices = weft_viewpoint_get_row_choices(self->viewpoint, self->id);
    gboolean is_new_order = choices->order != weft_row_list_get_choices(self->rows)->order;
    Anchor anchor = find_anchor(self);

    if (weft_row_choices_equal(choices, weft_row_list_get_choices(self->rows)))
        return;
    weft_row_list_set_choices(self->rows, choices);
    if (is_new_order) {
        self->owes_top = choices->order != WEFT_ROWS_AS_BUILT;
        start_sort(self);
    }
    show_rows(self, anchor);
}

static void
on_change(WeftRowScroller *self, guint changes)
{
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    WeftTimeline *timeline = weft_viewpoint_find_timeline(self->viewpoint, self->id);
    gboolean hides_idle_rows = timeline != NULL && timeline->can_hide_idle_rows && state->hides_idle_rows;

    if ((changes & WEFT_CHANGE_SCENE) != 0 || timeline == NULL) {
        self->usual_row_height = state->row_height;
        self->row_height = self->rows != NULL ? self->row_height : state->row_height;
        self->hides_idle_rows = hides_idle_rows;
        if (timeline != NULL) {
            change_timeline(self, timeline);
        } else if (self->rows != NULL) {
            g_clear_pointer(&self->rows, weft_row_list_free);
            g_signal_emit(self, rows_changed_signal, 0);
        }
        return;
    }

    /* Another follower has changed something while being told of a new scene, which this one has yet to hear of. */
    if (self->rows == NULL || weft_row_list_get_timeline(self->rows) != timeline)
        return;
    self->current = find_current(self, timeline);
    if ((changes & WEFT_CHANGE_ROWS) != 0)
        change_choices(self);
    if (self->usual_row_height != state->row_height || self->hides_idle_rows != hides_idle_rows ||
        (changes & WEFT_CHANGE_MATCHES) != 0)
        change_options(self, state->row_height, hides_idle_rows);
    if ((changes & (WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)) != 0)
        reveal_current(self);
    if ((changes & WEFT_CHANGE_VISIBLE) != 0 && hides_idle_rows) {
        g_clear_handle_id(&self->settle_source, g_source_remove);
        self->settle_source = g_timeout_add_once(SETTLE_MS, on_settled, self);
    }
}

static void
weft_row_scroller_dispose(GObject *object)
{
    WeftRowScroller *self = WEFT_ROW_SCROLLER(object);

    g_clear_handle_id(&self->settle_source, g_source_remove);
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    g_clear_pointer(&self->sorts, weft_job_queue_free);
    g_clear_pointer(&self->rows, weft_row_list_free);
    take_activity(self, NULL);
    g_clear_object(&self->adjustment);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_row_scroller_parent_class)->dispose(object);
}

static void
weft_row_scroller_class_init(WeftRowScrollerClass *class)
{
    GType type = WEFT_TYPE_ROW_SCROLLER;

    G_OBJECT_CLASS(class)->dispose = weft_row_scroller_dispose;
    changed_signal = g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    rows_changed_signal = g_signal_new("rows-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_row_scroller_init(WeftRowScroller *self)
{
    self->pointer_y = -1;
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->sorts = weft_job_queue_new(G_OBJECT(self));
    self->adjustment = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->adjustment, "value-changed", G_CALLBACK(emit_changed), self, G_CONNECT_SWAPPED);
}

WeftRowScroller *
weft_row_scroller_new(WeftViewpoint *viewpoint, const char *id, gboolean is_of_pins)
{
    WeftRowScroller *self = g_object_new(WEFT_TYPE_ROW_SCROLLER, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(id);
    self->is_of_pins = is_of_pins;
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return self;
}

const WeftRowList *
weft_row_scroller_get_rows(WeftRowScroller *self)
{
    return self->rows;
}

GtkAdjustment *
weft_row_scroller_get_adjustment(WeftRowScroller *self)
{
    return self->adjustment;
}

int
weft_row_scroller_get_offset(WeftRowScroller *self)
{
    return (int)gtk_adjustment_get_value(self->adjustment);
}

int
weft_row_scroller_get_row_height(WeftRowScroller *self)
{
    return self->row_height;
}

/* A heading over all rows says little, so it starts out of sight where they do not all fit. */
static gboolean
has_one_heading(WeftRowScroller *self)
{
    const WeftTimeline *timeline = self->rows != NULL ? weft_row_list_get_timeline(self->rows) : NULL;

    return timeline != NULL && timeline->rows->len > 0 && weft_timeline_get_row(timeline, 0)->history == NULL &&
           weft_timeline_get_row(timeline, 0)->n_descendants + 1 == timeline->rows->len;
}

static gboolean
is_in_sight(WeftRowScroller *self, guint row)
{
    double y = row != WEFT_NO_ROW && weft_row_list_shows(self->rows, row)
                   ? get_top(self, row) - gtk_adjustment_get_value(self->adjustment)
                   : -1;

    return y >= 0 && y < self->height;
}

void
weft_row_scroller_set_height(WeftRowScroller *self, int height)
{
    double n_above = gtk_adjustment_get_value(self->adjustment) / self->row_height;

    /* A view that makes room for another keeps the row that the user is at. */
    self->owes_reveal |= height < self->height && is_in_sight(self, weft_row_scroller_get_current(self));
    self->owes_main |= height < self->height && !self->owes_reveal && is_in_sight(self, find_main(self));
    if (self->height == 0 && !self->is_of_pins && has_one_heading(self))
        n_above = MAX(n_above, 1);
    self->height = height;
    self->row_height = weft_rows_choose_height(self->rows, self->usual_row_height, height);
    scroll_to(self, round(n_above * self->row_height));
    if (self->owes_reveal)
        reveal_current(self);
    if (self->owes_main)
        reveal_main(self);
}

void
weft_row_scroller_set_pointer(WeftRowScroller *self, double y)
{
    self->pointer_y = y;
}

guint
weft_row_scroller_get_row_at(WeftRowScroller *self, double y)
{
    if (self->rows == NULL || y < 0)
        return WEFT_NO_ROW;
    return weft_row_list_get_row(self->rows, (guint)((weft_row_scroller_get_offset(self) + y) / self->row_height));
}

guint
weft_row_scroller_get_current(WeftRowScroller *self)
{
    return self->rows != NULL ? self->current : WEFT_NO_ROW;
}

void
weft_row_scroller_toggle(WeftRowScroller *self, guint row)
{
    Anchor anchor = {row, get_top(self, row) - gtk_adjustment_get_value(self->adjustment)};

    weft_row_list_toggle(self->rows, row);
    show_rows(self, anchor);
    share_choices(self);
}
