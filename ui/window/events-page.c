#include "events-page.h"

#include "description.h"
#include "event-listing.h"
#include "event-text.h"
#include "export/exportable.h"
#include "footnote.h"
#include "grid.h"
#include "job.h"
#include "navigation.h"
#include "signature.h"
#include "text.h"
#include "time-format.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_FIELDS_BYTES 600
#define MAX_EXPORTED_SORT 4000000 /* the rows that `weft events` can sort */
#define EVENTS_ABOUT 12           /* on either side of one that is zoomed to */

typedef struct {
    WeftEventsColumn column;
    gboolean is_descending;
} Order;

struct _WeftEventsPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftGrid *grid;
    GtkLabel *footnote;
    guint columns; /* a bit for each that is shown */
    guint64 followed_row;

    WeftEventListing *listing;
    Order order;
    WeftRange range; /* that any order but time's keeps to */
    WeftJobQueue *sorts;
    GCancellable *sorting; /* or NULL */
};

typedef struct {
    WeftJob base;
    WeftEventListing *listing;
    Order order;
    GCancellable *cancellable;
} Sort;

G_DEFINE_FINAL_TYPE(WeftEventsPage, weft_events_page, GTK_TYPE_BOX)

/* Where the scheduler does not tell, the event itself may. */
static char *
dup_recorder(const WeftScene *scene, const WeftListedEvent *listed)
{
    const WeftRow *row = weft_scene_get_recorder(scene, listed->trace->host, listed->event.cpu, listed->time_ns);

    if (row != NULL)
        return weft_row_dup_label(row);

    WeftSignature signature = weft_event_get_signature(&listed->event);
    g_autofree char *name = weft_text_dup_printable(signature.name);

    return signature.tid > 0 ? g_strchug(g_strdup_printf("%s (%d)", name, signature.tid)) : g_strdup("");
}

static char *
dup_cell(WeftEventsPage *self, const WeftListedEvent *listed, guint column)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    GString *fields = NULL;

    switch (column) {
    case WEFT_EVENTS_TIME:
        return weft_view_model_format_time(weft_viewpoint_get_model(self->viewpoint), listed->time_ns, 1);
    case WEFT_EVENTS_TRACE:
        return weft_text_dup_printable(listed->trace->name);
    case WEFT_EVENTS_CPU:
        return listed->event.cpu != WEFT_NO_CPU ? g_strdup_printf("%d", listed->event.cpu) : g_strdup("");
    case WEFT_EVENTS_THREAD:
        return dup_recorder(scene, listed);
    case WEFT_EVENTS_NAME:
        return weft_text_dup_printable(listed->event.class->name);
    default:
        fields = g_string_new(NULL);
        weft_event_append_text(&listed->event, fields, MAX_FIELDS_BYTES);
        return g_string_free(fields, FALSE);
    }
}

static WeftEventSubset *
get_matches(WeftEventsPage *self)
{
    const WeftSifting *sifting = weft_sieve_get_sifting(weft_viewpoint_get_sieve(self->viewpoint));

    return sifting != NULL ? sifting->events : NULL;
}

static gboolean
is_unmatched(WeftEventsPage *self, const WeftListedEvent *listed)
{
    const WeftEventSubset *matches = get_matches(self);
    guint64 next = listed->number;

    return matches != NULL && self->listing->subset == NULL &&
           weft_event_subset_get_experiment(matches) == self->listing->experiment &&
           (!weft_event_subset_skip(matches, listed->trace_index, &next) || next != listed->number);
}

static void
on_fetch(WeftEventsPage *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    g_autoptr(WeftEventList) list = NULL;
    WeftListedEvent listed;

    for (guint64 position = first; position < first + n_rows; position++) {
        if (list == NULL || self->listing->order != NULL || self->listing->is_reversed) {
            g_clear_pointer(&list, weft_event_list_free);
            list = weft_event_listing_open(self->listing, position);
        }
        if (!weft_event_list_next(list, &listed))
            return;
        if (is_unmatched(self, &listed))
            weft_grid_fade_row(self->grid, position);
        for (guint column = 0; column < WEFT_N_EVENTS_COLUMNS; column++) {
            if ((self->columns >> column & 1) != 0)
                g_ptr_array_add(cells, dup_cell(self, &listed, column));
        }
    }
}

static WeftEventsColumn
get_column(WeftEventsPage *self, int position)
{
    int column = g_bit_nth_lsf(self->columns, -1);

    for (; position > 0; position--)
        column = g_bit_nth_lsf(self->columns, column);
    return (WeftEventsColumn)column;
}

static void
on_propose(WeftEventsPage *self, guint64 position, int column, GPtrArray *tests)
{
    g_autoptr(WeftEventList) list = weft_event_listing_open(self->listing, position);
    WeftListedEvent listed;

    if (weft_event_list_next(list, &listed))
        weft_listed_event_add_tests(&listed, self->listing->experiment, get_column(self, column), tests);
}

static void
on_chosen(WeftEventsPage *self, guint64 position)
{
    weft_go_to_event_of(&weft_viewpoint_edit(self->viewpoint)->model, weft_viewpoint_get_scene(self->viewpoint),
                        self->listing->experiment, weft_event_listing_get_event(self->listing, position));
    weft_viewpoint_commit(self->viewpoint);
}

static gint64
get_time(const WeftExperiment *experiment, guint64 row)
{
    g_autoptr(WeftEventList) list = weft_event_list_new(experiment, row);
    WeftListedEvent listed = {0};

    weft_event_list_next(list, &listed);
    return listed.time_ns;
}

static void
on_activated(WeftEventsPage *self, guint64 position)
{
    const WeftExperiment *experiment = self->listing->experiment;
    guint64 row = weft_event_listing_get_event(self->listing, position);
    guint64 last = MIN(row + EVENTS_ABOUT, weft_experiment_get_n_events(experiment) - 1);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    weft_go_to_event_of(model, weft_viewpoint_get_scene(self->viewpoint), experiment, row);
    weft_view_model_fit(
        model, (WeftRange){get_time(experiment, row - MIN(row, EVENTS_ABOUT)), get_time(experiment, last) + 1});
    weft_viewpoint_commit(self->viewpoint);
}

static void
choose_columns(WeftEventsPage *self, const WeftScene *scene)
{
    const WeftGridColumn all[WEFT_N_EVENTS_COLUMNS] = {
        [WEFT_EVENTS_TIME] = {_("Time"), .is_number = TRUE},
        [WEFT_EVENTS_TRACE] = {_("Trace"), .is_dim = TRUE},
        [WEFT_EVENTS_CPU] = {_("CPU"), .is_number = TRUE},
        [WEFT_EVENTS_THREAD] = {_("Thread"), .width = 140},
        [WEFT_EVENTS_NAME] = {_("Event"), .width = 190},
        [WEFT_EVENTS_FIELDS] = {_("Fields"), .is_dim = TRUE, .takes_rest = TRUE},
    };
    WeftGridColumn shown[WEFT_N_EVENTS_COLUMNS];
    guint columns = (1u << WEFT_N_EVENTS_COLUMNS) - 1, n_shown = 0;

    if (weft_experiment_get_n_traces(scene->experiment) < 2)
        columns &= ~(1u << WEFT_EVENTS_TRACE);
    if (weft_scene_get_thread_view(scene) == NULL)
        columns &= ~(1u << WEFT_EVENTS_THREAD);
    if (columns == self->columns)
        return;
    for (guint column = 0; column < WEFT_N_EVENTS_COLUMNS; column++) {
        if ((columns >> column & 1) != 0)
            shown[n_shown++] = all[column];
    }
    if (self->columns != 0)
        weft_grid_set_order(self->grid, -1, FALSE);
    self->order = (Order){WEFT_EVENTS_TIME};
    self->columns = columns;
    weft_grid_set_columns(self->grid, shown, n_shown);
}

/* More events arriving is no reason to scroll back, so it @keeps_still for that, unless its row has changed. */
static void
follow_selection(WeftEventsPage *self, gboolean keeps_still)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    const WeftEventListing *listing = self->listing;
    gboolean is_on_event = model->subject.kind == WEFT_SUBJECT_EVENT;
    WeftRange marked = weft_view_model_has_range(model) && listing->order == NULL ? model->selection : (WeftRange){0};
    guint64 first = weft_event_rows_count_before(weft_event_listing_get_rows(listing), marked.start_ns);
    guint64 end = weft_event_rows_count_before(weft_event_listing_get_rows(listing), marked.end_ns);
    guint64 position = WEFT_NOT_LISTED;

    if (listing->is_reversed)
        weft_grid_set_marked(self->grid, listing->end - end, listing->end - first);
    else
        weft_grid_set_marked(self->grid, first, end);
    if (model->has_selection && (is_on_event || listing->order == NULL))
        position = weft_event_listing_locate(
            listing, weft_event_list_count_before(listing->experiment, model->selection.start_ns) +
                         (is_on_event ? model->subject.n_ties : 0));
    if (!keeps_still || position != self->followed_row)
        weft_grid_set_current(self->grid, position != WEFT_NOT_LISTED ? position : WEFT_GRID_NO_ROW);
    self->followed_row = position;
}

static gboolean
follows_live_end(WeftEventsPage *self)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);

    return weft_live_set_get_status(weft_document_get_live(weft_viewpoint_get_document(self->viewpoint))).n_sessions >
               0 &&
           !model->has_selection && self->listing->order == NULL && !self->listing->is_reversed;
}

static void
take_listing(WeftEventsPage *self, WeftEventListing *listing, const char *note)
{
    weft_free_in_background(self->listing, (GDestroyNotify)weft_event_listing_free);
    self->listing = listing;
    weft_footnote_set(self->footnote, note);
    (follows_live_end(self) ? weft_grid_add_rows : weft_grid_set_rows)(
        self->grid, weft_event_listing_get_length(listing),
        listing->subset != NULL ? _("No event matches the filter") : _("There are no events"));
    follow_selection(self, TRUE);
}

static gboolean
has_own_range(WeftEventsPage *self, const WeftExperiment *experiment)
{
    return !weft_range_equal(self->range, weft_experiment_get_range(experiment));
}

static void
run_sort(WeftJob *job)
{
    Sort *sort = (Sort *)job;
    WeftEventListing *listing = sort->listing;

    listing->order = weft_event_rows_sort(weft_event_listing_get_rows(listing), listing->first, listing->end,
                                          sort->order.column, sort->order.is_descending, sort->cancellable);
}

static void
finish_sort(WeftJob *job, GObject *owner)
{
    WeftEventsPage *self = WEFT_EVENTS_PAGE(owner);
    Sort *sort = (Sort *)job;

    if (g_cancellable_is_cancelled(sort->cancellable))
        return;

    g_autofree char *duration = weft_format_duration(weft_range_length(self->range));
    g_autofree char *note = has_own_range(self, sort->listing->experiment)
                                ? g_strdup_printf(_("Only the %s that were selected"), duration)
                                : NULL;

    take_listing(self, g_steal_pointer(&sort->listing), note);
}

static void
clear_sort(WeftJob *job)
{
    weft_free_in_background(((Sort *)job)->listing, (GDestroyNotify)weft_event_listing_free);
    g_object_unref(((Sort *)job)->cancellable);
}

/* Takes @listing, unless it is too long. */
static gboolean
start_sort(WeftEventsPage *self, WeftEventListing *listing)
{
    static const WeftJobClass class = {run_sort, finish_sort, clear_sort};

    weft_event_listing_narrow(listing, self->range);
    if (weft_event_listing_get_length(listing) > weft_events_column_get_limit(self->order.column))
        return FALSE;

    Sort *sort = g_new(Sort, 1);

    self->sorting = g_cancellable_new();
    *sort = (Sort){{&class}, listing, self->order, g_object_ref(self->sorting)};
    weft_footnote_set(self->footnote, _("Sorting…"));
    weft_job_queue_take(self->sorts, &sort->base);
    return TRUE;
}

static void
stop_sorting(WeftEventsPage *self)
{
    g_cancellable_cancel(self->sorting);
    g_clear_object(&self->sorting);
}

/* Matches may be of an earlier scene while a trace loads, and are listed all the same. */
static void
list_events(WeftEventsPage *self)
{
    const WeftSifting *sifting = weft_sieve_get_sifting(weft_viewpoint_get_sieve(self->viewpoint));
    WeftEventSubset *subset = weft_viewpoint_get_state(self->viewpoint)->hides_unmatched ? get_matches(self) : NULL;
    WeftExperiment *experiment =
        subset != NULL ? sifting->experiment : weft_viewpoint_get_scene(self->viewpoint)->experiment;
    g_autofree char *note = NULL;

    stop_sorting(self);
    if (self->order.column != WEFT_EVENTS_TIME) {
        WeftEventListing *listing = weft_event_listing_new(experiment, subset, FALSE);
        g_autofree char *limit = weft_format_count(weft_events_column_get_limit(self->order.column));

        if (start_sort(self, listing))
            return;
        weft_event_listing_free(listing);
        note = g_strdup_printf(_("Not sorted: that column can sort %s events. Select a range, or filter them."), limit);
    } else if (sifting != NULL && sifting->events == NULL) {
        note = g_strdup(_("Not filtered: the filter has names that events lack"));
    }
    take_listing(
        self,
        weft_event_listing_new(experiment, subset, self->order.column == WEFT_EVENTS_TIME && self->order.is_descending),
        note);
}

static void
on_sort(WeftEventsPage *self, int position)
{
    WeftEventsColumn column = get_column(self, position);

    self->order = (Order){column, self->order.column == column && !self->order.is_descending};
    self->followed_row = WEFT_NOT_LISTED;
    weft_grid_set_current(self->grid, WEFT_GRID_NO_ROW);
    weft_grid_set_order(self->grid, position, self->order.is_descending);
    list_events(self);
}

static void
on_change(WeftEventsPage *self, guint changes)
{
    WeftRange range = weft_viewpoint_get_table_range(self->viewpoint);
    gboolean is_new_scene = (changes & WEFT_CHANGE_SCENE) != 0;

    /* Choosing one of the sorted events undoes the selected range, but must not take the others away. */
    gboolean is_new_range =
        !weft_range_equal(range, self->range) &&
        (is_new_scene || weft_viewpoint_get_model(self->viewpoint)->subject.kind != WEFT_SUBJECT_EVENT);

    if (is_new_scene)
        choose_columns(self, weft_viewpoint_get_scene(self->viewpoint));
    if (is_new_range)
        self->range = range;
    if ((changes & WEFT_CHANGE_MATCHES) != 0 || (is_new_range && self->order.column != WEFT_EVENTS_TIME))
        list_events(self);
    if (is_new_scene)
        return;
    if ((changes & (WEFT_CHANGE_SELECTION | WEFT_CHANGE_SUBJECT)) != 0)
        follow_selection(self, FALSE);
    if ((changes & WEFT_CHANGE_TIME_FORMAT) != 0)
        weft_grid_refresh(self->grid);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    static const char *const sorts[WEFT_N_EVENTS_COLUMNS] = {[WEFT_EVENTS_TIME] = "time_ns",
                                                             [WEFT_EVENTS_TRACE] = "trace",
                                                             [WEFT_EVENTS_CPU] = "cpu",
                                                             [WEFT_EVENTS_NAME] = "name"};
    WeftEventsPage *self = WEFT_EVENTS_PAGE(widget);
    WeftEventRows rows = weft_event_listing_get_rows(self->listing);

    recipe->range = self->listing->order != NULL ? self->range : weft_viewpoint_get_table_range(self->viewpoint);
    recipe->title =
        g_strdup(weft_range_equal(recipe->range, weft_experiment_get_range(rows.experiment)) ? _("Events")
                                                                                             : _("Selected Events"));
    recipe->n_rows = weft_event_rows_count_before(rows, recipe->range.end_ns) -
                     weft_event_rows_count_before(rows, recipe->range.start_ns);
    recipe->is_filtered = rows.subset != NULL;
    if (self->listing->order == NULL && !self->listing->is_reversed)
        return;
    if (sorts[self->order.column] != NULL && recipe->n_rows <= MAX_EXPORTED_SORT)
        weft_recipe_add_option(recipe, "--sort", "%s:%s", sorts[self->order.column],
                               self->order.is_descending ? "desc" : "asc");
    else
        recipe->caveat = _("The events are exported in order of time.");
}

static void
weft_events_page_dispose(GObject *object)
{
    WeftEventsPage *self = WEFT_EVENTS_PAGE(object);

    G_OBJECT_CLASS(weft_events_page_parent_class)->dispose(object);
    stop_sorting(self);
    g_clear_pointer(&self->sorts, weft_job_queue_free);
    weft_free_in_background(g_steal_pointer(&self->listing), (GDestroyNotify)weft_event_listing_free);
    g_clear_object(&self->viewpoint);
}

static void
weft_events_page_class_init(WeftEventsPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_events_page_dispose;
}

static void
weft_events_page_init(WeftEventsPage *self)
{
    self->grid = weft_grid_new();
    self->footnote = weft_footnote_new();
    self->sorts = weft_job_queue_new(G_OBJECT(self));
    self->followed_row = WEFT_NOT_LISTED;
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->footnote));
    g_signal_connect_swapped(self->grid, "sort", G_CALLBACK(on_sort), self);
    g_signal_connect_swapped(self->grid, "propose", G_CALLBACK(on_propose), self);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_TABLE, fill_recipe);
    g_signal_connect_swapped(self->grid, "fetch", G_CALLBACK(on_fetch), self);
    g_signal_connect_swapped(self->grid, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(self->grid, "activated", G_CALLBACK(on_activated), self);
}

GtkWidget *
weft_events_page_new(WeftViewpoint *viewpoint)
{
    WeftEventsPage *self = g_object_new(WEFT_TYPE_EVENTS_PAGE, "name", "events", NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
