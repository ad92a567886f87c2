#include "events-page.h"

#include "description.h"
#include "event-list.h"
#include "event-text.h"
#include "grid.h"
#include "navigation.h"
#include "ruler-painter.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_FIELDS_BYTES 600
#define EVENTS_ABOUT 12 /* on either side of one that is zoomed to */

enum {
    COLUMN_TIME,
    COLUMN_TRACE,
    COLUMN_CPU,
    COLUMN_THREAD,
    COLUMN_NAME,
    COLUMN_FIELDS,
    N_COLUMNS,
};

struct _WeftEventsPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftGrid *grid;
    guint columns; /* a bit for each that is shown */
    guint64 followed_row;
};

G_DEFINE_FINAL_TYPE(WeftEventsPage, weft_events_page, GTK_TYPE_BOX)

static char *
dup_cell(WeftEventsPage *self, const WeftListedEvent *listed, guint column)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftRow *recorder = NULL;
    GString *fields = NULL;

    switch (column) {
    case COLUMN_TIME:
        return weft_format_offset(listed->time_ns - weft_viewpoint_get_model(self->viewpoint)->extent.start_ns, 1);
    case COLUMN_TRACE:
        return weft_text_dup_printable(listed->trace->name);
    case COLUMN_CPU:
        return listed->event.cpu != WEFT_NO_CPU ? g_strdup_printf("%d", listed->event.cpu) : g_strdup("");
    case COLUMN_THREAD:
        recorder = weft_scene_get_recorder(scene, listed->trace->host, listed->event.cpu, listed->time_ns);
        return recorder != NULL ? weft_row_dup_label(recorder) : g_strdup("");
    case COLUMN_NAME:
        return weft_text_dup_printable(listed->event.class->name);
    default:
        fields = g_string_new(NULL);
        weft_event_append_text(&listed->event, fields, MAX_FIELDS_BYTES);
        return g_string_free(fields, FALSE);
    }
}

static void
on_fetch(WeftEventsPage *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    g_autoptr(WeftEventList) list = weft_event_list_new(weft_viewpoint_get_scene(self->viewpoint)->experiment, first);

    for (WeftListedEvent listed; n_rows > 0 && weft_event_list_next(list, &listed); n_rows--) {
        for (guint column = 0; column < N_COLUMNS; column++) {
            if ((self->columns >> column & 1) != 0)
                g_ptr_array_add(cells, dup_cell(self, &listed, column));
        }
    }
}

static void
on_chosen(WeftEventsPage *self, guint64 row)
{
    weft_go_to_event(&weft_viewpoint_edit(self->viewpoint)->model, weft_viewpoint_get_scene(self->viewpoint), row);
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
on_activated(WeftEventsPage *self, guint64 row)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    guint64 last = MIN(row + EVENTS_ABOUT, weft_experiment_get_n_events(scene->experiment) - 1);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    weft_go_to_event(model, scene, row);
    weft_view_model_fit(model, (WeftRange){get_time(scene->experiment, row - MIN(row, EVENTS_ABOUT)),
                                           get_time(scene->experiment, last) + 1});
    weft_viewpoint_commit(self->viewpoint);
}

static void
choose_columns(WeftEventsPage *self, const WeftScene *scene)
{
    const WeftGridColumn all[N_COLUMNS] = {
        [COLUMN_TIME] = {_("Time"), .is_number = TRUE},
        [COLUMN_TRACE] = {_("Trace"), .is_dim = TRUE},
        [COLUMN_CPU] = {_("CPU"), .is_number = TRUE},
        [COLUMN_THREAD] = {_("Thread"), .width = 140},
        [COLUMN_NAME] = {_("Event"), .width = 190},
        [COLUMN_FIELDS] = {_("Fields"), .is_dim = TRUE, .takes_rest = TRUE},
    };
    WeftGridColumn shown[N_COLUMNS];
    guint columns = (1u << N_COLUMNS) - 1, n_shown = 0;

    if (weft_experiment_get_n_traces(scene->experiment) < 2)
        columns &= ~(1u << COLUMN_TRACE);
    if (weft_scene_get_thread_view(scene) == NULL)
        columns &= ~(1u << COLUMN_THREAD);
    if (columns == self->columns)
        return;
    for (guint column = 0; column < N_COLUMNS; column++) {
        if ((columns >> column & 1) != 0)
            shown[n_shown++] = all[column];
    }
    self->columns = columns;
    weft_grid_set_columns(self->grid, shown, n_shown);
}

static void
on_change(WeftEventsPage *self, guint changes)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    guint64 n_events = weft_experiment_get_n_events(scene->experiment);
    gboolean is_new_scene = (changes & WEFT_CHANGE_SCENE) != 0;

    if (is_new_scene) {
        choose_columns(self, scene);
        weft_grid_set_rows(self->grid, n_events, _("There are no events"));
    }
    if ((changes & (WEFT_CHANGE_SELECTION | WEFT_CHANGE_SUBJECT)) == 0)
        return;

    guint64 row = model->has_selection ? weft_view_model_find_event(model, scene) : 0;
    guint64 end =
        weft_view_model_has_range(model) ? weft_event_list_count_before(scene->experiment, model->selection.end_ns) : 0;

    weft_grid_set_marked(self->grid, row, end);
    row = model->has_selection && n_events > 0 ? MIN(row, n_events - 1) : WEFT_GRID_NO_ROW;

    /* More events arriving is no reason to scroll back. */
    if (!is_new_scene || row != self->followed_row)
        weft_grid_set_current(self->grid, row);
    self->followed_row = row;
}

static void
weft_events_page_finalize(GObject *object)
{
    g_object_unref(WEFT_EVENTS_PAGE(object)->viewpoint);
    G_OBJECT_CLASS(weft_events_page_parent_class)->finalize(object);
}

static void
weft_events_page_class_init(WeftEventsPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_events_page_finalize;
}

static void
weft_events_page_init(WeftEventsPage *self)
{
    self->grid = weft_grid_new();
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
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
