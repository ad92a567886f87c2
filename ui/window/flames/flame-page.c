#include "flame-page.h"

#include "commands.h"
#include "compare/run-question.h"
#include "export/exportable.h"
#include "flame-choices.h"
#include "flame-view.h"
#include "folded-saver.h"
#include "footnote.h"
#include "job.h"
#include "leads.h"
#include "text.h"

#include <glib/gi18n.h>

#define SLOW_MS 200
#define STALE_OPACITY 0.5

struct _WeftFlamePage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftRunPair *pair; /* whose difference it shows, or NULL; the viewpoint is then its first */
    const char *id;    /* interned; the output itself goes with its catalog */
    WeftFlameView *view;
    WeftJobQueue *builds, *jumps;
    GCancellable *building, *jumping; /* of the latest of each, until it ends */
    guint slow_source;

    WeftRange range;
    gboolean has_asked_for_room;
    gboolean is_stale; /* the graph that shows is not the one that is wanted */
    guint n_questions; /* how often that has come to be so */
    WeftLead last_call;
    GtkLabel *footnote;
    gboolean is_filtered;

    GtkBox *choices;
    GtkEditable *search;
    GtkLabel *note;
    GtkWidget *stop;
    GMenu *menu;
};

/* Builds a graph unless it has one, and searches it. */
typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftOutput *output;
    WeftRange range;
    guint question;
    char *search;
    WeftFilter *filter;    /* or NULL */
    WeftRunQuestion *both; /* likewise */
    WeftFlameGraph *graph;
    WeftFlameMatches *matches;
    gboolean is_new; /* the graph, that is */
    WeftMisfit misfit;
    GError *error;
} Build;

typedef struct {
    WeftJob base;
    WeftFlameGraph *graph;
    WeftSide side; /* that the graph is of */
    WeftCallSearch search;
    WeftLead call;
} Jump;

G_DEFINE_FINAL_TYPE(WeftFlamePage, weft_flame_page, GTK_TYPE_BOX)

static const WeftOutput *
get_output(WeftFlamePage *self)
{
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_FLAME_GRAPH, self->id);

    return verdict != NULL ? verdict->output : NULL;
}

static void
on_slow(gpointer data)
{
    WeftFlamePage *self = data;

    self->slow_source = 0;
    gtk_widget_show(self->stop);
    gtk_widget_set_opacity(GTK_WIDGET(self->view), self->is_stale ? STALE_OPACITY : 1);
}

static void
update_progress(WeftFlamePage *self)
{
    if (self->building == NULL && self->jumping == NULL) {
        g_clear_handle_id(&self->slow_source, g_source_remove);
        gtk_widget_hide(self->stop);
        gtk_widget_set_opacity(GTK_WIDGET(self->view), 1);
    } else if (self->slow_source == 0) {
        self->slow_source = g_timeout_add_once(SLOW_MS, on_slow, self);
    }
}

static void
cancel(GCancellable **work)
{
    g_cancellable_cancel(*work);
    g_clear_object(work);
}

static void
run_build(WeftJob *job)
{
    Build *build = (Build *)job;

    build->is_new = build->graph == NULL;
    if (build->is_new && build->both != NULL && weft_run_question_check(build->both, &build->error))
        build->graph = weft_compare_flames(build->both->runs, &build->misfit, &build->error);
    if (build->is_new && build->both == NULL &&
        weft_output_check_settings(build->output, build->experiment, &build->error))
        build->graph =
            weft_output_filter_flames(build->output, build->experiment, build->range, build->filter, &build->misfit);
    if (build->graph != NULL)
        build->matches = weft_flame_matches_new(build->graph, build->search);
}

static void
update_note(WeftFlamePage *self, const Build *build)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = weft_flame_search_compile(build->search, &error);
    g_autofree char *outcome =
        build->matches != NULL ? weft_flame_matches_describe(build->matches, build->graph) : NULL;
    const char *caveat = build->graph != NULL ? build->graph->caveat : NULL;
    const char *legend = build->graph != NULL ? weft_flame_graph_get_legend(build->graph) : NULL;
    const char *first = regex == NULL ? error->message : outcome != NULL ? outcome : legend;
    g_autofree char *text = g_strjoin("  ·  ", first != NULL ? first : caveat, first != NULL ? caveat : NULL, NULL);

    gtk_label_set_text(self->note, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->note), text);
    (regex != NULL ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(GTK_WIDGET(self->search), "error");
}

/* The drawer starts out a few rows high. Once is enough: after that its height is the user's. Two runs have no
 * room to spare. */
static void
ask_for_room(WeftFlamePage *self)
{
    if (self->has_asked_for_room || self->pair != NULL || weft_flame_view_get_graph(self->view) == NULL ||
        !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->has_asked_for_room = TRUE;
    gtk_widget_activate_action(GTK_WIDGET(self), "workbench.grow-drawer", "i",
                               weft_flame_view_get_lacking_height(self->view));
}

static void
finish_build(WeftJob *job, GObject *owner)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(owner);
    Build *build = (Build *)job;

    if (g_cancellable_is_cancelled(build->output->cancellable))
        return;
    if (build->question == self->n_questions) {
        self->is_stale = FALSE;
        if (g_str_equal(build->search, gtk_editable_get_text(self->search)))
            g_clear_object(&self->building);
    }
    update_progress(self);
    update_note(self, build);
    if (build->is_new) {
        self->is_filtered = build->filter != NULL && build->misfit.error == NULL;
        weft_footnote_set_misfit(self->footnote, build->filter, &build->misfit);
    }
    if (build->graph != NULL && self->is_filtered && build->graph->frames[WEFT_FLAME_ROOT].total == 0)
        weft_flame_view_set_message(self->view, _("Nothing matches the filter"));
    else if (build->graph != NULL)
        weft_flame_view_take(self->view, g_steal_pointer(&build->graph), g_steal_pointer(&build->matches));
    else
        weft_flame_view_set_message(self->view, build->error->message);
    ask_for_room(self);
}

static void
clear_build(WeftJob *job)
{
    Build *build = (Build *)job;

    weft_free_in_background(build->graph, (GDestroyNotify)weft_flame_graph_unref);
    g_free(build->matches);
    g_free(build->search);
    g_clear_pointer(&build->both, weft_run_question_free);
    g_clear_pointer(&build->filter, weft_filter_unref);
    weft_misfit_clear(&build->misfit);
    g_clear_error(&build->error);
    weft_output_free(build->output);
    weft_experiment_unref(build->experiment);
}

static void
ask(WeftFlamePage *self)
{
    static const WeftJobClass class = {run_build, finish_build, clear_build};
    const WeftOutput *output = get_output(self);
    WeftFlameGraph *graph = self->is_stale ? NULL : weft_flame_view_get_graph(self->view);

    if (output == NULL || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (self->building == NULL)
        self->building = g_cancellable_new();

    g_autoptr(GHashTable) settings = weft_flame_choices_dup_settings(self->choices, output);
    WeftFilter *filter = weft_viewpoint_get_filter(self->viewpoint);
    WeftRunQuestion *both =
        self->pair != NULL ? weft_run_question_new(self->pair, output, settings, self->building) : NULL;

    if (self->pair != NULL && both == NULL)
        return;

    Build *build = g_new(Build, 1);

    *build = (Build){{&class},
                     weft_experiment_ref(weft_viewpoint_get_scene(self->viewpoint)->experiment),
                     weft_output_new_with(output, settings, self->building),
                     self->range,
                     self->n_questions,
                     g_strdup(gtk_editable_get_text(self->search)),
                     filter != NULL ? weft_filter_ref(filter) : NULL,
                     both,
                     graph != NULL ? weft_flame_graph_ref(graph) : NULL};
    weft_job_queue_take(self->builds, &build->base);
    update_progress(self);
}

static void
ask_anew(WeftFlamePage *self)
{
    self->is_stale = TRUE;
    self->n_questions++;
    ask(self);
}

static void
on_question_changed(WeftFlamePage *self)
{
    cancel(&self->building);
    cancel(&self->jumping);
    ask_anew(self);
}

static void
update_choices(WeftFlamePage *self)
{
    if (get_output(self) != NULL)
        weft_flame_choices_update(self->choices, get_output(self),
                                  weft_viewpoint_get_scene(self->viewpoint)->experiment, G_OBJECT(self));
}

/* A growing trace cancels nothing, or no graph would be finished while it loads. */
static void
on_change(WeftFlamePage *self, guint changes)
{
    WeftRange range = weft_viewpoint_get_table_range(self->viewpoint);
    gboolean has_moved = !weft_range_equal(range, self->range);

    self->range = range;
    if ((changes & WEFT_CHANGE_SCENE) != 0) {
        update_choices(self);
        ask_anew(self);
    } else if (has_moved || (changes & WEFT_CHANGE_FILTER) != 0) {
        on_question_changed(self);
    }
}

static void
on_asked(WeftFlamePage *self, gboolean is_another_question)
{
    update_choices(self);
    (is_another_question ? on_question_changed : ask_anew)(self);
}

static void
on_map(WeftFlamePage *self)
{
    if (self->is_stale)
        ask(self);
}

static void
on_stop(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(widget);

    cancel(&self->building);
    cancel(&self->jumping);
    update_progress(self);
    if (self->is_stale) {
        gtk_label_set_text(self->note, "");
        weft_flame_view_set_message(self->view, _("Stopped. Select a shorter range, or show this page again."));
    }
}

static void
on_unmap(WeftFlamePage *self)
{
    if (self->is_stale)
        cancel(&self->building);
    update_progress(self);
}

static void
on_search_changed(WeftFlamePage *self)
{
    ask(self);
}

static void
on_search_activated(WeftFlamePage *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    weft_flame_view_go_to_match(self->view, 1);
}

static void
on_search_stopped(WeftFlamePage *self)
{
    gtk_editable_set_text(self->search, "");
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void
on_find(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_grab_focus(GTK_WIDGET(WEFT_FLAME_PAGE(widget)->search));
}

static WeftViewpoint *
get_viewpoint(WeftFlamePage *self, WeftSide side)
{
    return self->pair != NULL ? weft_run_pair_get_viewpoint(self->pair, side) : self->viewpoint;
}

/* The graph whose calls the current frame stands for: in a difference, of the first side that has it. */
static Jump
locate_current(WeftFlamePage *self)
{
    WeftFlameGraph *graph = weft_flame_view_get_graph(self->view);
    guint32 frame = weft_flame_view_get_current(self->view);

    if (graph->halves == NULL)
        return (Jump){.graph = graph, .search.frame = frame};

    WeftSide side = graph->halves[frame][WEFT_BEFORE].total > 0 ? WEFT_BEFORE : WEFT_AFTER;

    return (Jump){.graph = graph->sides[side], side, .search.frame = graph->halves[frame][side].frame};
}

static void
run_jump(WeftJob *job)
{
    Jump *jump = (Jump *)job;

    jump->call = jump->graph->source->find_call(jump->graph->source, jump->graph, &jump->search);
}

static void
finish_jump(WeftJob *job, GObject *owner)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(owner);
    const Jump *jump = (Jump *)job;

    if (jump->search.cancellable != self->jumping)
        return;
    g_clear_object(&self->jumping);
    update_progress(self);
    self->last_call = jump->call;
    if (self->pair != NULL)
        weft_run_pair_turn_to(self->pair, jump->side);
    if (jump->call.kind != WEFT_LEAD_NONE && get_output(self) != NULL)
        weft_viewpoint_go_to_span(get_viewpoint(self, jump->side), get_output(self), jump->call, FALSE);
}

static void
clear_jump(WeftJob *job)
{
    Jump *jump = (Jump *)job;

    weft_free_in_background(jump->graph, (GDestroyNotify)weft_flame_graph_unref);
    g_object_unref(jump->search.cancellable);
}

/* Steps go on from the last jump, unless the user has since pointed elsewhere. */
static WeftLead
get_starting_point(WeftFlamePage *self, WeftSide side)
{
    const WeftViewModel *model = weft_viewpoint_get_model(get_viewpoint(self, side));
    gboolean has_instant = model->has_selection && !weft_view_model_has_range(model);

    if (has_instant ? model->selection.start_ns == self->last_call.range.start_ns
                    : weft_range_overlaps(model->visible, self->last_call.range))
        return self->last_call;
    return (WeftLead){.range.start_ns = has_instant ? model->selection.start_ns : model->visible.start_ns};
}

static void
on_go(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    static const WeftJobClass class = {run_jump, finish_jump, clear_jump};
    WeftFlamePage *self = WEFT_FLAME_PAGE(widget);
    Jump place = locate_current(self), *jump = g_new(Jump, 1);

    cancel(&self->jumping);
    self->jumping = g_cancellable_new();
    *jump = (Jump){{&class},
                   weft_flame_graph_ref(place.graph),
                   place.side,
                   {place.search.frame, (WeftCallChoice)g_variant_get_int32(parameter),
                    get_starting_point(self, place.side), g_object_ref(self->jumping)}};
    weft_job_queue_take(self->jumps, &jump->base);
    update_progress(self);
}

/* NULL while there is no graph. */
static const WeftFlameLabel *
get_label(WeftFlamePage *self)
{
    const WeftFlameGraph *graph = weft_flame_view_get_graph(self->view);

    return graph != NULL ? weft_flame_graph_get_label(graph, weft_flame_view_get_current(self->view)) : NULL;
}

static void
on_moved(WeftFlamePage *self)
{
    const WeftFlameLabel *label = get_label(self);
    gboolean has_calls = label != NULL && locate_current(self).graph->source != NULL &&
                         (label->kind == WEFT_FLAME_FUNCTION || label->kind == WEFT_FLAME_KERNEL);

    gtk_widget_action_set_enabled(GTK_WIDGET(self), "flames.go", has_calls);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "flames.inspect", label != NULL && label->id != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "flames.copy", label != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "flames.save", label != NULL);
}

static void
on_chosen(WeftFlamePage *self)
{
    if (get_label(self)->id != NULL)
        weft_viewpoint_choose_function(self->viewpoint, get_label(self)->id);
}

static void
on_inspect(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    on_chosen(WEFT_FLAME_PAGE(widget));
    gtk_widget_activate_action(widget, "workbench.show-output", "(us)", WEFT_OUTPUT_TABLE,
                               g_variant_get_string(parameter, NULL));
}

static void
on_copy(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    g_autofree char *text = weft_text_dup_printable(get_label(WEFT_FLAME_PAGE(widget))->name);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

static void
on_reset(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_activate_action(GTK_WIDGET(WEFT_FLAME_PAGE(widget)->view), "flame-view.zoom", "i", 0);
}

static void
on_save(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_ask_to_save_folded(widget, "flames.save-to", WEFT_FLAME_PAGE(widget)->viewpoint);
}

static void
on_save_to(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(widget);
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);

    if (weft_flame_view_get_graph(self->view) != NULL)
        weft_save_folded(paths[0], self->viewpoint, weft_flame_view_get_graph(self->view));
}

static void
on_menu(WeftFlamePage *self, int x, int y)
{
    weft_widget_pop_up_menu(GTK_WIDGET(self->view), self->menu, x, y);
}

static void
add_question(WeftFlamePage *self, GHashTable *settings, WeftRecipe *recipe)
{
    weft_recipe_add_output(recipe, FALSE, self->id);
    recipe->range = self->range;
    weft_recipe_add_settings(recipe, get_output(self), settings);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(widget);
    const char *search = gtk_editable_get_text(self->search);

    if (get_label(self) == NULL || get_output(self) == NULL)
        return;

    g_autoptr(GHashTable) settings = weft_flame_choices_dup_settings(self->choices, get_output(self));
    g_autoptr(WeftRunQuestion) both =
        self->pair != NULL ? weft_run_question_new(self->pair, get_output(self), settings, NULL) : NULL;

    if (both != NULL)
        weft_run_question_fill_recipe(both, self->pair, recipe);
    else
        add_question(self, settings, recipe);
    recipe->is_filtered = self->is_filtered;
    if (weft_flame_view_get_layout(self->view).matches != NULL)
        weft_recipe_add_option(recipe, "--set", "%s=%s", weft_search_parameter.base.key, search);
    if (weft_flame_view_get_layout(self->view).zoom != WEFT_FLAME_ROOT)
        recipe->caveat = _("The picture shows the whole graph, not only the frame that is zoomed to.");
}

static void
weft_flame_page_dispose(GObject *object)
{
    WeftFlamePage *self = WEFT_FLAME_PAGE(object);

    cancel(&self->building);
    cancel(&self->jumping);
    g_clear_handle_id(&self->slow_source, g_source_remove);
    g_clear_pointer(&self->builds, weft_job_queue_free);
    g_clear_pointer(&self->jumps, weft_job_queue_free);
    G_OBJECT_CLASS(weft_flame_page_parent_class)->dispose(object);
    g_clear_object(&self->viewpoint);
    g_clear_object(&self->pair);
}

static gboolean
weft_flame_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(WEFT_FLAME_PAGE(widget)->view));
}

static void
weft_flame_page_class_init(WeftFlamePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_flame_page_dispose;
    widget_class->grab_focus = weft_flame_page_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/flames/flame-page.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftFlamePage, choices);
    gtk_widget_class_bind_template_child(widget_class, WeftFlamePage, search);
    gtk_widget_class_bind_template_child(widget_class, WeftFlamePage, note);
    gtk_widget_class_bind_template_child(widget_class, WeftFlamePage, stop);
    gtk_widget_class_bind_template_child(widget_class, WeftFlamePage, menu);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
    gtk_widget_class_install_action(widget_class, "flames.go", "i", on_go);
    gtk_widget_class_install_action(widget_class, "flames.inspect", "s", on_inspect);
    gtk_widget_class_install_action(widget_class, "flames.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "flames.find", NULL, on_find);
    gtk_widget_class_install_action(widget_class, "flames.reset", NULL, on_reset);
    gtk_widget_class_install_action(widget_class, "flames.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "flames.save-to", "aay", on_save_to);
    gtk_widget_class_install_action(widget_class, "flames.stop", NULL, on_stop);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_slash, 0, "flames.find", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "flames.copy", NULL);
}

static void
weft_flame_page_init(WeftFlamePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->builds = weft_job_queue_new(G_OBJECT(self));
    self->jumps = weft_job_queue_new(G_OBJECT(self));
    self->view = weft_flame_view_new();
    self->footnote = weft_footnote_new();
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->view));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->footnote));
    g_signal_connect_swapped(self->view, "moved", G_CALLBACK(on_moved), self);
    g_signal_connect_swapped(self->view, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(self->view, "menu", G_CALLBACK(on_menu), self);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_PICTURE, fill_recipe);
    g_signal_connect_after(self, "map", G_CALLBACK(on_map), NULL);
    g_signal_connect(self, "unmap", G_CALLBACK(on_unmap), NULL);
    weft_flame_view_set_message(self->view, _("Counting…"));
}

static WeftFlamePage *
page_new(WeftViewpoint *viewpoint, const WeftOutput *output, const char *name)
{
    WeftFlamePage *self = g_object_new(WEFT_TYPE_FLAME_PAGE, "name", name, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(output->id);
    weft_flame_choices_fill(self->choices, output, G_CALLBACK(on_question_changed), G_OBJECT(self));
    return self;
}

GtkWidget *
weft_flame_page_new(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    WeftFlamePage *self = page_new(viewpoint, output, output->id);

    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

GtkWidget *
weft_flame_page_new_for_pair(WeftRunPair *pair, const WeftOutput *output)
{
    WeftFlamePage *self = page_new(weft_run_pair_get_viewpoint(pair, WEFT_BEFORE), output, "compare-flames");

    self->pair = g_object_ref(pair);
    g_signal_connect_object(pair, "asked", G_CALLBACK(on_asked), self, G_CONNECT_SWAPPED);
    on_asked(self, FALSE);
    return GTK_WIDGET(self);
}
