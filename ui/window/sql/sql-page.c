#include "sql-page.h"

#include "export/exportable.h"
#include "job.h"
#include "output-settings.h"
#include "source-view.h"
#include "sql-editor.h"
#include "sql-rows.h"
#include "sql/sql-query.h"
#include "sql/sql-timeline.h"
#include "units.h"
#include "widgets.h"
#include "workspace/arrangement.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define MAX_ROWS 1000000
#define LIST_OF_TABLES "SELECT * FROM tables"
#define EXAMPLE "SELECT name, count(*)\nFROM events\nGROUP BY name\nORDER BY 2 DESC"

/* The family of settings under which the workspace keeps the last query. */
#define CONSOLE "sql-console"

typedef struct {
    WeftJob base;
    WeftSqlRequest request; /* it owns all that this refers to */
    WeftTable *table;
    GStrv warnings;
    gint64 elapsed_ns;
    WeftFilterSpan place;
    GError *error;
} Run;

struct _WeftSqlPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftJobQueue *runs;
    GCancellable *cancellable; /* of the query that is under way, or NULL */
    char *waiting;             /* that query, while the analyses that it reads are loading; or NULL */
    guint ticker;
    guint n_seconds;

    char *shown; /* the query whose rows show, or NULL */
    WeftRange shown_range;
    guint n_shown;

    GtkPaned *paned;
    GtkScrolledWindow *scroller;
    GtkLabel *status;
    GtkTextView *editor; /* these two are made when the page first shows */
    WeftSqlRows *rows;
};

G_DEFINE_FINAL_TYPE(WeftSqlPage, weft_sql_page, GTK_TYPE_BOX)

static WeftDocument *
get_document(WeftSqlPage *self)
{
    return weft_viewpoint_get_document(self->viewpoint);
}

static void
end_query(WeftSqlPage *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->waiting, g_free);
    g_clear_handle_id(&self->ticker, g_source_remove);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sql.stop", FALSE);
}

static void
do_run(WeftJob *job)
{
    Run *run = (Run *)job;
    gint64 start_us = g_get_monotonic_time();
    g_autoptr(WeftSqlQuery) query = weft_sql_query_new(&run->request, &run->place, &run->error);

    if (query == NULL)
        return;
    run->table = weft_sql_query_read_table(query, MAX_ROWS + 1, TRUE, &run->error);
    run->warnings = g_strdupv((GStrv)weft_sql_query_get_warnings(query));
    run->elapsed_ns = (g_get_monotonic_time() - start_us) * WEFT_NS_PER_US;
}

static void
describe_outcome(WeftSqlPage *self, const Run *run, guint n_rows)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *count = weft_format_count(MIN(n_rows, MAX_ROWS));
    g_autofree char *elapsed = weft_format_duration(run->elapsed_ns);
    g_autofree char *length = weft_format_duration(weft_range_length(run->request.range));

    if (g_str_equal(run->request.text, LIST_OF_TABLES))
        g_string_append(text, _("Double-click a table to see its columns and first rows"));
    else if (n_rows > MAX_ROWS)
        g_string_printf(text, _("The first %s rows; Export writes them all"), count);
    else
        g_string_printf(text, ngettext("%s row in %s", "%s rows in %s", n_rows), count, elapsed);
    if (weft_range_length(run->request.range) < weft_range_length(weft_experiment_get_range(run->request.experiment)))
        g_string_append_printf(g_string_append(text, " · "), _("Only the selected %s"), length);
    for (char **warning = run->warnings; *warning != NULL; warning++)
        g_string_append_printf(text, " · %s", *warning);
    weft_label_say(self->status, text->str, *run->warnings != NULL ? "warning" : "dim-label");
}

static void
finish_run(WeftJob *job, GObject *owner)
{
    WeftSqlPage *self = WEFT_SQL_PAGE(owner);
    Run *run = (Run *)job;
    g_autofree char *typed = weft_sql_editor_dup_text(self->editor);

    if (run->request.cancellable != self->cancellable)
        return;
    end_query(self);
    if (run->table == NULL) {
        weft_label_say(self->status, run->error->message, "error");
        if (run->place.end > 0 && g_str_equal(typed, run->request.text))
            weft_sql_editor_point_at(self->editor, run->place);
        return;
    }

    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(run->table, &n_columns);

    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sql.timeline",
                                  weft_span_columns_find(columns, n_columns).start >= 0);
    g_free(self->shown);
    self->shown = g_strdup(run->request.text);
    self->shown_range = run->request.range;
    self->n_shown = weft_table_get_n_rows(run->table);
    describe_outcome(self, run, self->n_shown);
    weft_sql_rows_take(self->rows, g_steal_pointer(&run->table), MIN(self->n_shown, MAX_ROWS));
}

static void
clear_run(WeftJob *job)
{
    Run *run = (Run *)job;

    g_free((char *)run->request.text);
    weft_free_in_background(run->request.experiment, (GDestroyNotify)weft_experiment_unref);
    g_object_unref(run->request.cancellable);
    weft_free_in_background(run->table, (GDestroyNotify)weft_table_free);
    g_strfreev(run->warnings);
    g_clear_error(&run->error);
}

/* A live session has no end to wait for. */
static gboolean
is_busy(WeftDocument *document)
{
    return (weft_document_is_loading(document) || weft_document_is_updating(document)) &&
           !weft_live_set_get_status(weft_document_get_live(document)).is_running;
}

static void
start_when_ready(WeftSqlPage *self)
{
    static const WeftJobClass class = {do_run, finish_run, clear_run};

    if (self->waiting == NULL || is_busy(get_document(self)))
        return;

    WeftExperiment *experiment = weft_document_get_scene(get_document(self))->experiment;
    g_autoptr(GPtrArray) analyses = g_ptr_array_new();

    weft_sql_add_analyses(self->waiting, weft_experiment_get_catalog(experiment), analyses);
    weft_document_want(get_document(self), analyses);
    if (is_busy(get_document(self)))
        return;

    Run *run = g_new(Run, 1);

    *run = (Run){{&class},
                 {g_steal_pointer(&self->waiting), weft_experiment_ref(experiment),
                  weft_viewpoint_get_table_range(self->viewpoint), .cancellable = g_object_ref(self->cancellable)}};
    weft_job_queue_take(self->runs, &run->base);
}

static gboolean
tick(gpointer data)
{
    WeftSqlPage *self = data;
    g_autofree char *text =
        g_strdup_printf(self->waiting != NULL ? _("Waiting for the trace and its analyses: %u s") : _("Running: %u s"),
                        ++self->n_seconds);

    weft_label_say(self->status, text, "dim-label");
    return G_SOURCE_CONTINUE;
}

static void
ask(WeftSqlPage *self, const char *text)
{
    end_query(self);
    self->cancellable = g_cancellable_new();
    self->waiting = g_strdup(text);
    self->n_seconds = 0;
    self->ticker = g_timeout_add(1000, tick, self);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sql.stop", TRUE);
    weft_label_say(self->status, _("Running…"), "dim-label");
    start_when_ready(self);
}

/* Returns whether that is a change. */
static gboolean
keep_query(WeftSqlPage *self, const char *family, const char *text)
{
    g_autoptr(GHashTable) settings = weft_output_settings_new();

    weft_output_settings_take(settings, WEFT_SQL_QUERY_KEY, g_strdup(text));
    return weft_keeper_set_settings(weft_document_get_keeper(get_document(self)), family, settings);
}

static void
on_run(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftSqlPage *self = WEFT_SQL_PAGE(widget);
    g_autofree char *text = weft_sql_editor_dup_text(self->editor);

    keep_query(self, CONSOLE, text);
    ask(self, text);
}

static void
on_stop(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    end_query(WEFT_SQL_PAGE(widget));
    weft_label_say(WEFT_SQL_PAGE(widget)->status, _("The query was stopped"), "dim-label");
}

static void
on_list_tables(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    ask(WEFT_SQL_PAGE(widget), LIST_OF_TABLES);
}

static void
on_show_timeline(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftSqlPage *self = WEFT_SQL_PAGE(widget);

    if (keep_query(self, weft_sql_timeline_output.family, self->shown))
        weft_document_update(get_document(self));
    weft_arrangement_reveal(get_document(self), weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE,
                                                                            weft_sql_timeline_output.id));
}

static void
on_row_activated(WeftSqlPage *self, guint64 row)
{
    if (!g_str_equal(self->shown, LIST_OF_TABLES))
        return;

    const char *name = weft_table_get_cell(weft_sql_rows_get_table(self->rows), (guint)row, 0).text;
    const char *quote = weft_sql_name_needs_quotes(name) ? "\"" : "";
    g_autofree char *text = g_strdup_printf("SELECT *\nFROM %s%s%s\nLIMIT 100", quote, name, quote);

    weft_sql_editor_set_text(self->editor, text);
    on_run(GTK_WIDGET(self), NULL, NULL);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftSqlPage *self = WEFT_SQL_PAGE(widget);

    if (self->shown == NULL)
        return;
    recipe->title = g_strdup("SQL");
    recipe->query = g_strconcat(*self->shown == '-' ? " " : "", self->shown, NULL);
    recipe->range = self->shown_range;
    recipe->n_rows = self->n_shown;
}

/* Setting up the editor takes a while, which only those who come here should wait for. */
static void
make_contents(WeftSqlPage *self)
{
    if (self->editor != NULL)
        return;

    g_autoptr(GHashTable) kept =
        weft_layout_dup_settings(weft_keeper_get_layout(weft_document_get_keeper(get_document(self))), CONSOLE);
    const char *last = g_hash_table_lookup(kept, WEFT_SQL_QUERY_KEY);
    g_autofree char *text = g_utf8_make_valid(last != NULL ? last : EXAMPLE, -1);

    self->editor = weft_sql_editor_new();
    weft_source_view_mend(GTK_SOURCE_VIEW(self->editor), GTK_WIDGET(self));
    self->rows = weft_sql_rows_new(self->viewpoint);
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->editor), text, -1);
    gtk_scrolled_window_set_child(self->scroller, GTK_WIDGET(self->editor));
    gtk_paned_set_end_child(self->paned, GTK_WIDGET(self->rows));
    g_signal_connect_object(weft_sql_rows_get_grid(self->rows), "activated", G_CALLBACK(on_row_activated), self,
                            G_CONNECT_SWAPPED);
    ask(self, LIST_OF_TABLES);
}

static gboolean
weft_sql_page_grab_focus(GtkWidget *widget)
{
    make_contents(WEFT_SQL_PAGE(widget));
    return gtk_widget_grab_focus(GTK_WIDGET(WEFT_SQL_PAGE(widget)->editor));
}

static void
weft_sql_page_dispose(GObject *object)
{
    WeftSqlPage *self = WEFT_SQL_PAGE(object);

    if (self->runs != NULL)
        end_query(self);
    g_clear_pointer(&self->runs, weft_job_queue_free);
    g_clear_pointer(&self->shown, g_free);
    G_OBJECT_CLASS(weft_sql_page_parent_class)->dispose(object);
    g_clear_object(&self->viewpoint);
}

static void
weft_sql_page_class_init(WeftSqlPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_sql_page_dispose;
    widget_class->grab_focus = weft_sql_page_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/sql/sql-page.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSqlPage, paned);
    gtk_widget_class_bind_template_child(widget_class, WeftSqlPage, scroller);
    gtk_widget_class_bind_template_child(widget_class, WeftSqlPage, status);
    gtk_widget_class_install_action(widget_class, "sql.run", NULL, on_run);
    gtk_widget_class_install_action(widget_class, "sql.stop", NULL, on_stop);
    gtk_widget_class_install_action(widget_class, "sql.tables", NULL, on_list_tables);
    gtk_widget_class_install_action(widget_class, "sql.timeline", NULL, on_show_timeline);
}

static void
weft_sql_page_init(WeftSqlPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->runs = weft_job_queue_new(G_OBJECT(self));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sql.timeline", FALSE);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_TABLE, fill_recipe);
    g_signal_connect_after(self, "map", G_CALLBACK(make_contents), NULL);
}

GtkWidget *
weft_sql_page_new(WeftViewpoint *viewpoint)
{
    WeftSqlPage *self = g_object_new(WEFT_TYPE_SQL_PAGE, "name", "sql-page", NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(get_document(self), "progress", G_CALLBACK(start_when_ready), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    return GTK_WIDGET(self);
}
