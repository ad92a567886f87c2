#include "compare-page.h"

#include "critical-path/path-outputs.h"
#include "export/exportable.h"
#include "flames/flame-page.h"
#include "footnote.h"
#include "grid.h"
#include "job.h"
#include "leads.h"
#include "order.h"
#include "run-question.h"
#include "stacks/call-outputs.h"
#include "table-row.h"
#include "tabs.h"
#include "text.h"

#include <glib/gi18n.h>

typedef struct {
    int column; /* or -1 for the largest difference first */
    gboolean is_descending;
} Order;

/* Once it is done, it is what the page shows. */
typedef struct {
    WeftRunQuestion *question;
    const char *measure; /* interned, or NULL */
    Order order;
    WeftTableDifference *difference;
    WeftMisfit misfit;
    GPtrArray *warnings;
    GError *error;
} Answer;

typedef struct {
    WeftJob base;
    GCancellable *cancellable;
    Answer *answer;
} Build;

struct _WeftComparePage {
    GtkBox parent;
    WeftRunPair *pair;
    WeftJobQueue *builds, *searches;
    GCancellable *building; /* shared by the builds for one question */
    gboolean is_stale;
    gboolean is_filling; /* the lists, which is no choice of the user's */

    GPtrArray *ids; /* interned: of the tables in the list */
    const char *id; /* the chosen one, likewise */
    const char *measure;
    Order order;
    Answer *answer; /* or NULL */
    GArray *shown;  /* of guint: its columns that are in the grid */

    WeftGrid *grid;
    GtkLabel *footnote;
    GtkWidget *side;
    WeftTabs *tabs;
    GtkStack *facets;
    GtkBox *body;
    GtkDropDown *tables, *measures;
    GtkSpinner *spinner;
    GtkLabel *note;
};

G_DEFINE_FINAL_TYPE(WeftComparePage, weft_compare_page, GTK_TYPE_BOX)

static void
answer_free(gpointer data)
{
    Answer *self = data;

    weft_run_question_free(self->question);
    g_clear_pointer(&self->difference, weft_table_difference_free);
    weft_misfit_clear(&self->misfit);
    g_ptr_array_unref(self->warnings);
    g_clear_error(&self->error);
    g_free(self);
}

/* NULL if it has no such table, or none that its traces can fill. */
static const WeftOutput *
find_table(WeftComparePage *self, WeftSide side, const char *id)
{
    WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(self->pair, side);
    const WeftVerdict *verdict =
        viewpoint != NULL && id != NULL ? weft_viewpoint_find_verdict(viewpoint, WEFT_OUTPUT_TABLE, id) : NULL;

    return verdict != NULL && verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE ? verdict->output : NULL;
}

/* NULL while it shows none. */
static WeftTable *
get_table(WeftComparePage *self)
{
    return self->answer != NULL && self->answer->difference != NULL ? self->answer->difference->table : NULL;
}

static const WeftTableColumn *
get_column(WeftComparePage *self, guint column)
{
    guint n_columns;

    return &weft_table_get_columns(get_table(self), &n_columns)[column];
}

static void
add_warnings(Answer *self, WeftSide side)
{
    const WeftComparedRun *run = &self->question->runs[side];
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);

    if (run->output->add_warnings != NULL)
        run->output->add_warnings(run->output, run->experiment, own);
    for (guint i = 0; i < own->len; i++)
        g_ptr_array_add(self->warnings, weft_side_dup_remark(side, own->pdata[i]));
}

static void
run_build(WeftJob *job)
{
    Answer *answer = ((Build *)job)->answer;
    guint n_columns;

    if (weft_run_question_check(answer->question, &answer->error))
        answer->difference =
            weft_compare_tables(answer->question->runs, answer->measure, &answer->misfit, &answer->error);
    if (answer->difference == NULL)
        return;
    add_warnings(answer, WEFT_BEFORE);
    add_warnings(answer, WEFT_AFTER);
    weft_table_get_columns(answer->difference->table, &n_columns);
    if (answer->order.column >= 0 && (guint)answer->order.column < n_columns)
        weft_table_sort(answer->difference->table, (guint)answer->order.column, answer->order.is_descending);
}

/* Takes @titles. A list that is given anew would close under the pointer. */
static void
fill_list(WeftComparePage *self, GtkDropDown *list, GPtrArray *titles, guint selected)
{
    GListModel *old = gtk_drop_down_get_model(list);
    gboolean is_same = old != NULL && g_list_model_get_n_items(old) == titles->len;

    for (guint i = 0; is_same && i < titles->len; i++)
        is_same = g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(old), i), titles->pdata[i]);
    self->is_filling = TRUE;
    if (!is_same) {
        g_autoptr(GtkStringList) model = gtk_string_list_new((const char *const *)titles->pdata);

        gtk_drop_down_set_model(list, G_LIST_MODEL(model));
    }
    gtk_drop_down_set_selected(list, selected);
    gtk_widget_set_visible(GTK_WIDGET(list), titles->len > 1);
    self->is_filling = FALSE;
    g_ptr_array_unref(titles);
}

static void
show_columns(WeftComparePage *self)
{
    const WeftTableDifference *difference = self->answer->difference;
    GPtrArray *measures = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(difference->table, &n_columns);
    g_autofree WeftGridColumn *shown = g_new(WeftGridColumn, n_columns);
    int sorted = -1;

    g_array_set_size(self->shown, 0);
    for (guint i = 0; i < n_columns; i++) {
        if (columns[i].is_for_programs)
            continue;
        sorted = (int)i == self->answer->order.column ? (int)self->shown->len : sorted;
        shown[self->shown->len] =
            (WeftGridColumn){g_intern_string(_(columns[i].title)), columns[i].kind != WEFT_COLUMN_TEXT};
        g_array_append_val(self->shown, i);
    }
    weft_grid_set_columns(self->grid, shown, self->shown->len);
    weft_grid_set_order(self->grid, sorted, self->answer->order.is_descending);
    for (guint i = 0; i < difference->amounts->len; i++)
        g_ptr_array_add(measures,
                        weft_text_dup_printable(_(g_array_index(difference->amounts, WeftTableColumn, i).title)));
    fill_list(self, self->measures, measures, difference->measure);
}

/* Takes @answer, which may be NULL. */
static void
show_answer(WeftComparePage *self, Answer *answer)
{
    weft_free_in_background(self->answer, answer_free);
    self->answer = answer;
    weft_footnote_set(self->footnote, NULL);
    if (get_table(self) == NULL) {
        const char *message = answer != NULL ? answer->error->message : _("Comparing…");
        g_autofree char *line = g_strndup(message, strcspn(message, "\n"));

        gtk_widget_hide(GTK_WIDGET(self->measures));
        weft_grid_set_columns(self->grid, NULL, 0);
        weft_grid_set_rows(self->grid, 0, line);
        return;
    }

    const WeftFilter *filter = answer->question->runs[WEFT_BEFORE].filter;

    weft_footnote_set_misfit(self->footnote, filter, &answer->misfit);
    if (answer->warnings->len > 0)
        weft_footnote_add_warnings(self->footnote, (const char *const *)answer->warnings->pdata);
    show_columns(self);
    weft_grid_set_rows(self->grid, weft_table_get_n_rows(get_table(self)),
                       filter != NULL ? _("Nothing matches the filter") : _("Nothing in this range"));
}

static void
finish_build(WeftJob *job, GObject *owner)
{
    WeftComparePage *self = WEFT_COMPARE_PAGE(owner);
    Build *build = (Build *)job;

    if (g_cancellable_is_cancelled(build->cancellable))
        return;
    gtk_spinner_stop(self->spinner);
    show_answer(self, g_steal_pointer(&build->answer));
}

static void
clear_build(WeftJob *job)
{
    weft_free_in_background(((Build *)job)->answer, answer_free);
    g_object_unref(((Build *)job)->cancellable);
}

static void
refresh(WeftComparePage *self)
{
    static const WeftJobClass class = {run_build, finish_build, clear_build};
    const WeftOutput *output = find_table(self, WEFT_BEFORE, self->id);

    if (!self->is_stale || output == NULL || !gtk_widget_get_mapped(GTK_WIDGET(self->body)))
        return;

    WeftRunQuestion *question = weft_run_question_new(self->pair, output, NULL, self->building);

    gtk_spinner_start(self->spinner);
    if (question == NULL)
        return;

    Answer answer = {question, self->measure, self->order,
                     .warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    Build build = {{&class}, g_object_ref(self->building), g_memdup2(&answer, sizeof answer)};

    self->is_stale = FALSE;
    weft_job_queue_take(self->builds, g_memdup2(&build, sizeof build));
}

static void
ask_anew(WeftComparePage *self)
{
    g_cancellable_cancel(self->building);
    g_object_unref(self->building);
    self->building = g_cancellable_new();
    self->is_stale = TRUE;
    weft_grid_set_current(self->grid, WEFT_GRID_NO_ROW);
    refresh(self);
}

static void
choose_table(WeftComparePage *self, const char *id)
{
    if (id == self->id)
        return;
    self->id = id;
    self->measure = NULL;
    self->order.column = -1;
    show_answer(self, NULL);
    ask_anew(self);
}

static void
offer_table(WeftComparePage *self, const char *id, GPtrArray *titles)
{
    const WeftOutput *output = find_table(self, WEFT_BEFORE, id);
    const WeftScene *scene = weft_viewpoint_get_scene(weft_run_pair_get_viewpoint(self->pair, WEFT_BEFORE));

    if (output == NULL || find_table(self, WEFT_AFTER, id) == NULL || output->is_prose ||
        (!weft_output_is_page(output) && output->facet == NULL) || g_str_equal(id, WEFT_PATH_ID) ||
        weft_comparison_choose_table(weft_experiment_get_catalog(scene->experiment), output) != output ||
        g_ptr_array_find(self->ids, g_intern_string(id), NULL))
        return;
    g_ptr_array_add(self->ids, (char *)g_intern_string(id));
    g_ptr_array_add(titles, weft_text_dup_printable(_(output->title)));
}

static gboolean
has_threads(WeftComparePage *self)
{
    return weft_run_pair_get_thread(self->pair, WEFT_BEFORE) != WEFT_NO_THREAD &&
           weft_run_pair_get_thread(self->pair, WEFT_AFTER) != WEFT_NO_THREAD;
}

static void
list_tables(WeftComparePage *self)
{
    static const char *const first[] = {"threads", WEFT_PATH_COSTS_ID, WEFT_PATH_SUMMARY_ID, "syscalls-stats",
                                        "functions"};
    const GArray *verdicts = weft_document_get_edition(weft_run_pair_get_document(self->pair, WEFT_BEFORE))->verdicts;
    GPtrArray *titles = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    guint index = 0;

    g_ptr_array_set_size(self->ids, 0);
    for (guint i = 0; i < G_N_ELEMENTS(first); i++)
        offer_table(self, first[i], titles);
    for (guint i = 0; i < verdicts->len; i++)
        offer_table(self, g_array_index(verdicts, WeftVerdict, i).output->id, titles);
    if (!g_ptr_array_find(self->ids, self->id, &index) && self->ids->len > 0)
        choose_table(self, self->ids->pdata[0]);
    fill_list(self, self->tables, titles, index);
    gtk_label_set_text(self->note, has_threads(self) || find_table(self, WEFT_BEFORE, WEFT_PATH_COSTS_ID) == NULL
                                       ? ""
                                       : _("To see why a thread took longer, select it and align"));
}

/* Its page comes once both sides are known to have calls or samples. */
static void
offer_flames(WeftComparePage *self)
{
    const char *id = weft_flame_graph_output.id;

    if (gtk_stack_get_child_by_name(self->facets, id) != NULL || find_table(self, WEFT_BEFORE, id) == NULL ||
        find_table(self, WEFT_AFTER, id) == NULL)
        return;
    gtk_stack_add_titled(self->facets, weft_flame_page_new_for_pair(self->pair, &weft_flame_graph_output), id,
                         _(weft_flame_graph_output.title));
    gtk_widget_show(self->side);
}

/* A growing trace cancels nothing, or no table would be finished while it loads. */
static void
on_asked(WeftComparePage *self, gboolean is_another_question)
{
    if (is_another_question) {
        ask_anew(self);
        return;
    }
    list_tables(self);
    offer_flames(self);
    self->is_stale = TRUE;
    refresh(self);
}

static void
on_aligned(WeftComparePage *self)
{
    if (has_threads(self) && self->ids->len > 0 && self->id == self->ids->pdata[0] &&
        find_table(self, WEFT_BEFORE, WEFT_PATH_COSTS_ID) != NULL)
        choose_table(self, g_intern_static_string(WEFT_PATH_COSTS_ID));
    list_tables(self);
}

static void
on_table_chosen(WeftComparePage *self)
{
    if (!self->is_filling && gtk_drop_down_get_selected(self->tables) < self->ids->len)
        choose_table(self, self->ids->pdata[gtk_drop_down_get_selected(self->tables)]);
}

static void
on_measure_chosen(WeftComparePage *self)
{
    guint index = gtk_drop_down_get_selected(self->measures);

    if (self->is_filling || get_table(self) == NULL || index >= self->answer->difference->amounts->len)
        return;
    self->measure = g_intern_string(g_array_index(self->answer->difference->amounts, WeftTableColumn, index).name);
    self->order.column = -1;
    ask_anew(self);
}

static void
on_sort(WeftComparePage *self, int position)
{
    if (get_table(self) == NULL)
        return;

    guint column = g_array_index(self->shown, guint, position);

    self->order = (Order){(int)column, self->order.column == (int)column ? !self->order.is_descending
                                                                         : column >= self->answer->difference->n_keys};
    ask_anew(self);
}

static void
on_fetch(WeftComparePage *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    const WeftViewModel *model = weft_viewpoint_get_model(weft_run_pair_get_viewpoint(self->pair, WEFT_BEFORE));

    for (guint row = (guint)first; row < first + n_rows; row++) {
        for (guint i = 0; i < self->shown->len; i++) {
            guint column = g_array_index(self->shown, guint, i);

            g_ptr_array_add(cells, weft_table_format_cell(get_column(self, column),
                                                          weft_table_get_cell(get_table(self), row, column), model));
        }
    }
}

static void
on_propose(WeftComparePage *self, guint64 row, int position, GPtrArray *tests)
{
    weft_table_add_tests(get_table(self), (guint)row, g_array_index(self->shown, guint, position), tests);
}

static gboolean
go(WeftComparePage *self, guint row, WeftSide side)
{
    WeftLead lead = weft_table_difference_get_lead(self->answer->difference, row, side);
    WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(self->pair, side);
    const WeftComparedRun *run = &self->answer->question->runs[side];

    if (lead.kind == WEFT_LEAD_NONE)
        return FALSE;
    weft_run_pair_turn_to(self->pair, side);
    if (lead.kind == WEFT_LEAD_EVENTS)
        weft_viewpoint_go_to_event_named(viewpoint, self->searches, weft_table_get_cell(get_table(self), row, 0).text,
                                         run->range);
    else
        weft_viewpoint_follow_lead(viewpoint, run->output, lead);
    return TRUE;
}

static void
on_chosen(WeftComparePage *self, guint64 row)
{
    if (!go(self, (guint)row, WEFT_BEFORE))
        go(self, (guint)row, WEFT_AFTER);
}

static void
on_go(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *side)
{
    WeftComparePage *self = WEFT_COMPARE_PAGE(widget);
    guint64 row = weft_grid_get_frame(self->grid)->current_row;
    gboolean has_row = get_table(self) != NULL && row < weft_table_get_n_rows(get_table(self));

    if (!has_row || !go(self, (guint)row, g_variant_get_uint32(side) == WEFT_BEFORE ? WEFT_BEFORE : WEFT_AFTER))
        weft_viewpoint_remark(weft_run_pair_get_current(self->pair),
                              has_row ? _("That run has none of these") : _("Choose a row first"));
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftComparePage *self = WEFT_COMPARE_PAGE(gtk_widget_get_ancestor(widget, WEFT_TYPE_COMPARE_PAGE));
    const Answer *answer = self->answer;

    if (get_table(self) == NULL)
        return;
    weft_run_question_fill_recipe(answer->question, self->pair, recipe);
    recipe->is_filtered = answer->misfit.error == NULL;
    recipe->n_rows = weft_table_get_n_rows(get_table(self));
    if (answer->measure != NULL)
        weft_recipe_add_option(recipe, "--set", "measure=%s", answer->measure);
    if (answer->order.column >= 0)
        weft_recipe_add_option(recipe, "--sort", "%s:%s", get_column(self, (guint)answer->order.column)->name,
                               answer->order.is_descending ? "desc" : "asc");
}

static void
weft_compare_page_dispose(GObject *object)
{
    WeftComparePage *self = WEFT_COMPARE_PAGE(object);

    self->is_filling = TRUE;
    G_OBJECT_CLASS(weft_compare_page_parent_class)->dispose(object);
    g_cancellable_cancel(self->building);
    g_clear_object(&self->building);
    g_clear_pointer(&self->builds, weft_job_queue_free);
    g_clear_pointer(&self->searches, weft_job_queue_free);
    weft_free_in_background(g_steal_pointer(&self->answer), answer_free);
    g_clear_pointer(&self->ids, g_ptr_array_unref);
    g_clear_pointer(&self->shown, g_array_unref);
    g_clear_object(&self->pair);
}

static gboolean
weft_compare_page_grab_focus(GtkWidget *widget)
{
    WeftComparePage *self = WEFT_COMPARE_PAGE(widget);
    GtkWidget *facet = gtk_stack_get_visible_child(self->facets);

    return gtk_widget_grab_focus(facet == GTK_WIDGET(self->body) ? GTK_WIDGET(self->grid) : facet);
}

static void
weft_compare_page_class_init(WeftComparePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_compare_page_dispose;
    widget_class->grab_focus = weft_compare_page_grab_focus;
    g_type_ensure(WEFT_TYPE_TABS);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/compare/compare-page.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, side);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, tabs);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, facets);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, body);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, tables);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, measures);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, spinner);
    gtk_widget_class_bind_template_child(widget_class, WeftComparePage, note);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_table_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_measure_chosen);
    gtk_widget_class_install_action(widget_class, "difference.go", "u", on_go);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "difference.go", "u", WEFT_AFTER);
}

static void
weft_compare_page_init(WeftComparePage *self)
{
    self->ids = g_ptr_array_new();
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    self->builds = weft_job_queue_new(G_OBJECT(self));
    self->searches = weft_job_queue_new(G_OBJECT(self));
    self->building = g_cancellable_new();
    self->grid = weft_grid_new();
    self->footnote = weft_footnote_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    weft_tabs_follow(self->tabs, self->facets);
    gtk_widget_hide(self->side);
    gtk_box_append(self->body, GTK_WIDGET(self->grid));
    gtk_box_append(self->body, GTK_WIDGET(self->footnote));
    weft_widget_make_exportable(GTK_WIDGET(self->body), WEFT_RECIPE_TABLE, fill_recipe);
    g_signal_connect_swapped(self->grid, "fetch", G_CALLBACK(on_fetch), self);
    g_signal_connect_swapped(self->grid, "sort", G_CALLBACK(on_sort), self);
    g_signal_connect_swapped(self->grid, "propose", G_CALLBACK(on_propose), self);
    g_signal_connect_swapped(self->grid, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(self->grid, "activated", G_CALLBACK(on_chosen), self);
}

GtkWidget *
weft_compare_page_new(WeftRunPair *pair)
{
    WeftComparePage *self = g_object_new(WEFT_TYPE_COMPARE_PAGE, NULL);

    self->pair = g_object_ref(pair);
    g_signal_connect_object(pair, "asked", G_CALLBACK(on_asked), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(pair, "aligned", G_CALLBACK(on_aligned), self, G_CONNECT_SWAPPED);
    on_asked(self, FALSE);
    return GTK_WIDGET(self);
}
