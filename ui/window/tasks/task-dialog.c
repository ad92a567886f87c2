#include "task-dialog.h"

#include "job.h"
#include "named-cells.h"
#include "task-actions.h"
#include "task-gist.h"
#include "tasks/task-model.h"
#include "tasks/task-outputs.h"
#include "text.h"
#include "toolkit.h"
#include "units.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define TYPING_MS 250
#define MAX_SUGGESTIONS 20
#define MAX_LABEL_LENGTH 90

enum {
    THREAD,
    HOST,
    START,
    END,
    DEADLINE,
    PERIOD,
    N_ENTRIES
};

/* Also the ids of the entries. */
static const char *const keys[N_ENTRIES] = {WEFT_THREAD_KEY, WEFT_HOST_KEY,     WEFT_START_KEY,
                                            WEFT_END_KEY,    WEFT_DEADLINE_KEY, WEFT_PERIOD_KEY};

struct _WeftTaskDialog {
    AdwWindow parent;
    GtkWidget *workbench;
    WeftViewpoint *viewpoint;
    GHashTable *settings; /* as they were, for those that have no entry */
    WeftJobQueue *searches;
    GCancellable *cancellable;
    guint typing_source;
    gboolean knows_threads;

    GtkEditable *entries[N_ENTRIES];
    GtkMenuButton *threads;
    GtkMenuButton *patterns;
    WeftTaskGist *gist;
};

/* For what to suggest. */
typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftOutput *periodic; /* or NULL if they are known */
    WeftOutput *patterns;
    GMenu *thread_menu;
    GMenu *pattern_menu;
} Search;

G_DEFINE_FINAL_TYPE(WeftTaskDialog, weft_task_dialog, ADW_TYPE_WINDOW)

static GHashTable *
dup_settings(WeftTaskDialog *self)
{
    GHashTable *settings = weft_output_settings_new();
    GHashTableIter iter;
    gpointer key, value;

    for (g_hash_table_iter_init(&iter, self->settings); g_hash_table_iter_next(&iter, &key, &value);)
        weft_output_settings_take(settings, key, g_strdup(value));
    g_hash_table_remove(settings, WEFT_TID_KEY);
    for (guint i = 0; i < N_ENTRIES; i++)
        weft_output_settings_take(settings, keys[i], g_strstrip(g_strdup(gtk_editable_get_text(self->entries[i]))));
    return settings;
}

static void
suggest(GMenu *menu, const char *text, const char *action, const char *first, const char *second)
{
    g_autofree char *printable = weft_text_dup_printable(text);
    g_autofree char *start = g_utf8_substring(printable, 0, MIN(g_utf8_strlen(printable, -1), MAX_LABEL_LENGTH));
    g_autoptr(GString) label = g_string_append(g_string_new(start), strlen(start) < strlen(printable) ? "…" : "");

    g_string_replace(label, "_", "__", 0);

    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);

    g_menu_item_set_action_and_target(item, action, "(^ay^ay)", first, second);
    g_menu_append_item(menu, item);
}

static void
suggest_threads(Search *self, const WeftTable *table)
{
    for (guint row = 0; row < MIN(weft_table_get_n_rows(table), MAX_SUGGESTIONS); row++) {
        const char *name = weft_table_get_named_text(table, row, "name").text;
        g_autofree char *tid =
            g_strdup_printf("%" G_GINT64_FORMAT, weft_table_get_named_integer(table, row, "tid").integer);
        g_autofree char *period =
            weft_format_quantity((double)weft_table_get_named_integer(table, row, "period_ns").integer, "ns");
        g_autofree char *text = g_strdup_printf(_("%s (%s), every %s"), name, tid, period);
        guint n_namesakes = 0;

        for (guint other = 0; other < weft_table_get_n_rows(table); other++)
            n_namesakes += g_str_equal(weft_table_get_named_text(table, other, "name").text, name) != FALSE;
        suggest(self->thread_menu, text, "dialog.take-thread",
                n_namesakes == 1 && g_utf8_validate(name, -1, NULL) ? name : tid,
                weft_experiment_get_n_hosts(self->experiment) > 1 ? weft_table_get_named_text(table, row, "host").text
                                                                  : "");
    }
}

static WeftTable *
try_table(const WeftOutput *output, WeftExperiment *experiment)
{
    if (output == NULL || !weft_output_check_settings(output, experiment, NULL))
        return NULL;
    return output->build_table(output, experiment, weft_experiment_get_range(experiment));
}

static void
run_search(WeftJob *job)
{
    Search *self = (Search *)job;
    g_autoptr(WeftTable) threads = try_table(self->periodic, self->experiment);
    g_autoptr(WeftTable) patterns = try_table(self->patterns, self->experiment);

    if (threads != NULL)
        suggest_threads(self, threads);
    if (patterns != NULL)
        suggest(self->pattern_menu, _("From one sleep to the next"), "dialog.take-pattern", "", "");
    for (guint row = 0; patterns != NULL && row < weft_table_get_n_rows(patterns); row++)
        suggest(self->pattern_menu, weft_table_get_named_text(patterns, row, "pattern").text, "dialog.take-pattern",
                weft_table_get_named_text(patterns, row, WEFT_START_KEY).text,
                weft_table_get_named_text(patterns, row, WEFT_END_KEY).text);
}

static void
offer(GtkMenuButton *button, GMenu *menu)
{
    if (gtk_menu_button_get_popover(button) == NULL ||
        !gtk_widget_get_visible(GTK_WIDGET(gtk_menu_button_get_popover(button))))
        gtk_menu_button_set_menu_model(button,
                                       g_menu_model_get_n_items(G_MENU_MODEL(menu)) > 0 ? G_MENU_MODEL(menu) : NULL);
}

static void
finish_search(WeftJob *job, GObject *owner)
{
    WeftTaskDialog *self = WEFT_TASK_DIALOG(owner);
    const Search *search = (Search *)job;

    if (search->periodic != NULL)
        offer(self->threads, search->thread_menu);
    self->knows_threads |=
        search->periodic != NULL && search->experiment == weft_viewpoint_get_scene(self->viewpoint)->experiment;
    offer(self->patterns, search->pattern_menu);
}

static void
clear_search(WeftJob *job)
{
    Search *self = (Search *)job;

    g_clear_pointer(&self->periodic, weft_output_free);
    weft_output_free(self->patterns);
    g_object_unref(self->thread_menu);
    g_object_unref(self->pattern_menu);
    weft_experiment_unref(self->experiment);
}

static void
refresh(gpointer data)
{
    static const WeftJobClass class = {run_search, finish_search, clear_search};
    WeftTaskDialog *self = data;
    WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    const WeftCatalog *catalog = weft_experiment_get_catalog(experiment);
    const WeftOutput *periodic = weft_catalog_find_table(catalog, WEFT_PERIODIC_TASKS_ID);
    g_autoptr(GHashTable) settings = dup_settings(self);
    Search *search = g_new(Search, 1);

    self->typing_source = 0;
    *search = (Search){
        {&class},
        weft_experiment_ref(experiment),
        self->knows_threads ? NULL : weft_output_new_with(periodic, NULL, self->cancellable),
        weft_output_new_with(weft_catalog_find_table(catalog, WEFT_TASK_PATTERNS_ID), settings, self->cancellable),
        g_menu_new(),
        g_menu_new()};
    weft_task_gist_ask(self->gist, self->viewpoint, settings);
    weft_job_queue_take(self->searches, &search->base);
}

static void
refresh_soon(WeftTaskDialog *self)
{
    g_clear_handle_id(&self->typing_source, g_source_remove);
    if (self->viewpoint != NULL)
        self->typing_source = g_timeout_add_once(TYPING_MS, refresh, self);
}

static void
on_change(WeftTaskDialog *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SCENE) == 0 || self->viewpoint == NULL)
        return;
    g_clear_handle_id(&self->typing_source, g_source_remove);
    self->knows_threads = FALSE;
    refresh(self);
}

static void
on_take(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftTaskDialog *self = WEFT_TASK_DIALOG(widget);
    guint first = g_str_equal(name, "dialog.take-thread") ? THREAD : START;
    const char *texts[2];

    g_variant_get(parameter, "(^&ay^&ay)", &texts[0], &texts[1]);
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *valid = g_utf8_make_valid(texts[i], -1);

        gtk_editable_set_text(self->entries[first + i], valid);
    }
}

static void
on_apply(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftTaskDialog *self = WEFT_TASK_DIALOG(widget);
    g_autoptr(GHashTable) settings = dup_settings(self);

    /* The gist says what is wrong. */
    for (guint i = DEADLINE; i <= PERIOD; i++) {
        gint64 length_ns;

        if (!weft_task_read_length(keys[i], g_hash_table_lookup(settings, keys[i]), &length_ns, NULL)) {
            gtk_widget_grab_focus(GTK_WIDGET(self->entries[i]));
            return;
        }
    }
    weft_task_actions_apply(self->workbench, settings);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
weft_task_dialog_dispose(GObject *object)
{
    WeftTaskDialog *self = WEFT_TASK_DIALOG(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_handle_id(&self->typing_source, g_source_remove);
    g_clear_pointer(&self->searches, weft_job_queue_free);
    g_clear_pointer(&self->settings, g_hash_table_unref);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_task_dialog_parent_class)->dispose(object);
}

static void
weft_task_dialog_class_init(WeftTaskDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_task_dialog_dispose;
    g_type_ensure(WEFT_TYPE_TASK_GIST);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/tasks/task-dialog.ui");
    for (guint i = 0; i < N_ENTRIES; i++)
        gtk_widget_class_bind_template_child_full(widget_class, keys[i], FALSE,
                                                  G_STRUCT_OFFSET(WeftTaskDialog, entries) +
                                                      (gssize)(i * sizeof(GtkEditable *)));
    gtk_widget_class_bind_template_child(widget_class, WeftTaskDialog, threads);
    gtk_widget_class_bind_template_child(widget_class, WeftTaskDialog, patterns);
    gtk_widget_class_bind_template_child(widget_class, WeftTaskDialog, gist);
    gtk_widget_class_install_action(widget_class, "dialog.take-thread", "(ayay)", on_take);
    gtk_widget_class_install_action(widget_class, "dialog.take-pattern", "(ayay)", on_take);
    gtk_widget_class_install_action(widget_class, "dialog.apply", NULL, on_apply);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_task_dialog_init(WeftTaskDialog *self)
{
    self->searches = weft_job_queue_new(G_OBJECT(self));
    self->cancellable = g_cancellable_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    g_object_set(weft_label_wrap(GTK_WIDGET(weft_task_gist_get_label(self->gist))), "lines", 3, "yalign", 0.0,
                 "max-width-chars", 1, NULL);
}

void
weft_task_dialog_present(GtkWidget *workbench, WeftViewpoint *viewpoint, GHashTable *settings)
{
    WeftTaskDialog *self = g_object_new(WEFT_TYPE_TASK_DIALOG, "transient-for", gtk_widget_get_root(workbench), NULL);

    self->workbench = workbench;
    self->viewpoint = g_object_ref(viewpoint);
    self->settings = g_hash_table_ref(settings);
    for (guint i = 0; i < N_ENTRIES; i++) {
        const char *key = i == THREAD && g_hash_table_contains(settings, WEFT_TID_KEY) ? WEFT_TID_KEY : keys[i];
        const char *text = g_hash_table_lookup(settings, key);

        gtk_editable_set_text(self->entries[i], text != NULL ? text : "");
        g_signal_connect_swapped(self->entries[i], "changed", G_CALLBACK(refresh_soon), self);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->entries[HOST]),
                           weft_experiment_get_n_hosts(weft_viewpoint_get_scene(viewpoint)->experiment) > 1);
    g_signal_connect_object(workbench, "unrealize", G_CALLBACK(gtk_window_destroy), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    weft_dialog_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->entries[g_hash_table_size(settings) > 0 ? DEADLINE : THREAD]));
}
