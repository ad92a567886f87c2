#include "recipe.h"

#include "adjustment.h"
#include "catalog.h"
#include "comparison/comparison.h"
#include "critical-path/path-outputs.h"
#include "output-settings.h"
#include "row-list.h"
#include "row-numbers.h"
#include "shell-word.h"
#include "synchronization.h"
#include "text.h"
#include "time-format.h"
#include "unfolding.h"
#include "units.h"
#include "workspace-clocks.h"
#include "workspace-logs.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 60

const char *
weft_export_format_get_name(WeftExportFormat format)
{
    static const char *const names[WEFT_N_EXPORT_FORMATS] = {"png", "svg",         "pdf",   "csv",   "json",
                                                             "ctf", "chrome-json", "jsonl", "sqlite"};

    return names[format];
}

static gboolean
is_picture(const WeftRecipe *self)
{
    return self->kind == WEFT_RECIPE_SECTION || self->kind == WEFT_RECIPE_PICTURE;
}

static GPtrArray *
new_words(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

/* Takes @value. */
static void
add_pair(GPtrArray *words, const char *name, char *value)
{
    g_ptr_array_add(words, g_strdup(name));
    g_ptr_array_add(words, value);
}

static void
add_copies(GPtrArray *words, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(words, g_strdup(more->pdata[i]));
}

WeftRecipe *
weft_recipe_new(WeftViewpoint *viewpoint, WeftRecipeKind kind)
{
    WeftRecipe *self = g_new(WeftRecipe, 1);

    *self = (WeftRecipe){
        .kind = kind,
        .range = weft_viewpoint_get_model(viewpoint)->visible,
        .viewpoint = viewpoint,
        .ids = new_words(),
        .files = new_words(),
        .words = new_words(),
        .rows_in_sight = new_words(),
        .all_rows = new_words(),
    };
    return self;
}

void
weft_recipe_free(WeftRecipe *self)
{
    g_free(self->title);
    g_free(self->query);
    g_free(self->trace_name);
    g_ptr_array_unref(self->ids);
    g_ptr_array_unref(self->files);
    g_ptr_array_unref(self->words);
    g_ptr_array_unref(self->rows_in_sight);
    g_ptr_array_unref(self->all_rows);
    g_free(self->selection);
    g_free(self);
}

static WeftDocument *
get_document(const WeftRecipe *self)
{
    return weft_viewpoint_get_document(self->viewpoint);
}

static gboolean
is_whole(const WeftRecipe *self)
{
    return weft_document_get_ready_time(get_document(self)) == G_MAXINT64;
}

void
weft_recipe_add_settings(WeftRecipe *self, const WeftOutput *output, GHashTable *settings)
{
    for (const WeftOutputParameter *const *each = output->parameters; each != NULL && *each != NULL; each++) {
        const char *value = g_hash_table_lookup(settings, (*each)->base.key);

        if (value != NULL)
            weft_recipe_add_option(self, "--set", "%s=%s", (*each)->base.key, value);
    }
}

void
weft_recipe_add_output(WeftRecipe *self, gboolean is_table, const char *id)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(weft_viewpoint_get_scene(self->viewpoint)->experiment);
    const WeftOutput *output = is_table ? weft_catalog_find_table(catalog, id) : weft_catalog_find_view(catalog, id);
    const WeftVerdict *verdict = output != NULL ? weft_viewpoint_find_verdict(self->viewpoint, output->kind, id) : NULL;

    if (verdict == NULL || verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE ||
        g_ptr_array_find_with_equal_func(self->ids, id, g_str_equal, NULL))
        return;

    g_autoptr(GHashTable) settings =
        weft_layout_dup_settings(weft_keeper_get_layout(weft_document_get_keeper(get_document(self))), output->family);

    g_free(self->title);
    self->title = weft_text_dup_printable(self->ids->len == 0 ? _(output->title) : _("All Visible Views"));
    g_ptr_array_add(self->ids, g_strdup(id));
    weft_recipe_add_settings(self, output, settings);
    if (verdict->file != NULL)
        g_ptr_array_add(self->files, g_strdup(verdict->file));
}

void
weft_recipe_add_option(WeftRecipe *self, const char *name, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_pair(self->words, name, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* From the position @first up to @end. */
static void
add_rows(GPtrArray *words, const char *id, const WeftRowList *list, guint first, guint end)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint position = first; position < MIN(end, weft_row_list_get_length(list)); position++)
        g_array_append_vals(rows, &(guint){weft_row_list_get_row(list, position)}, 1);

    g_autofree char *numbers = weft_row_numbers_format(rows);

    add_pair(words, "--rows", g_strconcat(id, "=", numbers, NULL));
}

static void
add_unfolding(WeftRecipe *self, const WeftTimeline *timeline)
{
    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (!weft_row_is_lent(row, timeline))
            continue;
        if (weft_row_get_lender(row, timeline) == &weft_critical_path_output) {
            g_autoptr(GHashTable) settings = weft_layout_dup_settings(
                weft_keeper_get_layout(weft_document_get_keeper(get_document(self))), WEFT_PATH_ID);

            g_ptr_array_add(self->words, g_strdup("--unfold-path"));
            weft_recipe_add_settings(self, &weft_critical_path_output, settings);
        } else {
            add_pair(self->words, "--unfold-stack", weft_rows_dup_thread_name(timeline, row->parent));
        }
        i += row->n_descendants;
    }
}

void
weft_recipe_add_timeline(WeftRecipe *self, const char *id, const WeftTimelineFrame *frame)
{
    guint first = (guint)((frame->scroll + frame->row_height - 1) / frame->row_height);
    guint end = (guint)((frame->scroll + frame->strip.box.height) / frame->row_height);

    if (!g_ptr_array_find_with_equal_func(self->ids, id, g_str_equal, NULL))
        add_unfolding(self, weft_row_list_get_timeline(frame->rows));
    weft_recipe_add_output(self, FALSE, id);
    self->is_filtered |= weft_row_list_get_matches(frame->rows) != NULL;
    if (weft_row_list_is_of_pins(frame->rows) && self->ids->len == 1) {
        g_free(self->title);
        self->title = g_strdup(_("Pinned Rows"));
    }

    /* Rows have other numbers once more of the trace is read, and the command reads it all. */
    if (!is_whole(self))
        return;
    add_rows(self->rows_in_sight, id, frame->rows, first, end);
    add_rows(self->all_rows, id, frame->rows, 0, G_MAXUINT);
}

/* Exact. The start of a trace is only sure once all of it is read. */
static char *
dup_time(const WeftRecipe *self, gint64 time_ns)
{
    gint64 offset_ns = time_ns - weft_document_get_extent(get_document(self)).start_ns;

    if (!is_whole(self) || offset_ns < 0)
        return g_strdup_printf("%" G_GINT64_FORMAT, time_ns);

    GString *text = g_string_new(NULL);

    g_string_printf(text, "+%" G_GINT64_FORMAT ".%09d", offset_ns / WEFT_NS_PER_S, (int)(offset_ns % WEFT_NS_PER_S));
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
    return g_string_free(g_string_append_c(text, 's'), FALSE);
}

static void
add_range(const WeftRecipe *self, GPtrArray *words)
{
    WeftRange extent = weft_viewpoint_get_model(self->viewpoint)->extent;
    WeftRange read = weft_experiment_get_range(weft_viewpoint_get_scene(self->viewpoint)->experiment);

    if (weft_range_equal(self->range, extent) || weft_range_equal(self->range, read))
        return;
    add_pair(words, "--from", dup_time(self, self->range.start_ns));
    add_pair(words, "--to", dup_time(self, self->range.end_ns));
}

/* The command finds the files that Weft remembers by itself. One with errors would stop it, so such a file is only
 * named if the view is its own. */
static void
add_xml_files(const WeftRecipe *self, GPtrArray *words)
{
    const WeftShelf *shelf = weft_document_get_edition(get_document(self))->shelf;
    guint n_before = words->len;

    for (guint i = 0; (self->files->len > 0 || self->query != NULL) && i < shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(shelf->sources, WeftXmlSource, i);

        if (source->origin == WEFT_XML_GIVEN && source->is_enabled &&
            (weft_shelf_find_error(shelf, source) == NULL ||
             g_ptr_array_find_with_equal_func(self->files, source->path, g_str_equal, NULL)))
            add_pair(words, "--xml", g_strdup(source->path));
    }
    if (words->len > n_before &&
        weft_shelver_suits_any_trace(weft_library_get_shelver(weft_document_get_library(get_document(self)))))
        g_ptr_array_add(words, g_strdup("--any-trace"));
}

static void
add_symbols(const WeftRecipe *self, GPtrArray *words)
{
    WeftSymbolChoices *choices = weft_library_get_symbols(weft_document_get_library(get_document(self)));

    for (const char *const *path = weft_symbol_choices_get_paths(choices); *path != NULL; path++)
        add_pair(words, "--symbols", g_canonicalize_filename(*path, NULL));
    if (weft_symbol_choices_get_sysroot(choices) != NULL)
        add_pair(words, "--sysroot", g_canonicalize_filename(weft_symbol_choices_get_sysroot(choices), NULL));
}

static void
add_thread(WeftRecipe *self, const char *option, WeftThreadId thread)
{
    const WeftView *view = weft_scene_get_thread_view(weft_viewpoint_get_scene(self->viewpoint));
    guint row = view != NULL ? weft_timeline_find_thread(view->timeline, thread) : WEFT_NO_ROW;

    if (row != WEFT_NO_ROW)
        add_pair(self->words, option, weft_rows_dup_thread_name(view->timeline, row));
}

static void
add_viewpoint(WeftRecipe *self)
{
    static const char *const arrows[] = {"none", "wake-ups", "hand-overs", "all"};
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    const WeftViewModel *model = &state->model;
    guint kinds = ((state->arrow_kinds & WEFT_ARROW_WAKE_UP) != 0 ? 1 : 0) |
                  ((state->arrow_kinds & WEFT_ARROW_HAND_OVER) != 0 ? 2 : 0);

    add_thread(self, "--thread", model->focus);
    for (guint i = 0; i < model->n_chosen; i++)
        add_thread(self, "--keep", model->chosen[i]);
    if (kinds != 1)
        weft_recipe_add_option(self, "--arrows", "%s", arrows[kinds]);
    if (state->name_width != WEFT_NAME_WIDTH)
        weft_recipe_add_option(self, "--name-width", "%d", state->name_width);
    if (model->has_selection) {
        g_autofree char *start = dup_time(self, model->selection.start_ns);
        g_autofree char *end = weft_view_model_has_range(model) ? dup_time(self, model->selection.end_ns) : NULL;

        self->selection = g_strjoin("..", start, end, NULL);
    }
}

static void
add_filter_and_times(WeftRecipe *self)
{
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);

    if (self->is_filtered && weft_viewpoint_get_filter(self->viewpoint) != NULL) {
        weft_recipe_add_option(self, "--filter", "%s", weft_viewpoint_get_filter_text(self->viewpoint));
        if (self->kind == WEFT_RECIPE_SECTION && state->hides_unmatched)
            g_ptr_array_add(self->words, g_strdup("--only-matches"));
    }
    if (is_picture(self) && self->other == NULL && state->model.time_format != WEFT_TIMES_RELATIVE)
        weft_recipe_add_option(self, "--times", "%s", weft_time_format_names[state->model.time_format]);
}

/* Not the workspace's file, which goes on changing. */
static char *
dup_trace_path(const WeftRecipe *self, const char *path)
{
    char *visit = weft_live_set_dup_visit_path(weft_document_get_live(get_document(self)), path);

    return visit != NULL ? visit : g_canonicalize_filename(path, NULL);
}

static void
add_traces(WeftRecipe *self, GPtrArray *words)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    const WeftWorkspace *workspace = weft_keeper_get_workspace(weft_document_get_keeper(get_document(self)));
    g_autoptr(GArray) adjustments = weft_workspace_dup_adjustments(workspace);
    g_auto(GStrv) paths = weft_workspace_dup_traces(workspace);
    g_autoptr(GPtrArray) log_settings = weft_workspace_dup_log_settings(workspace);
    gboolean leaves_out = FALSE;

    for (guint i = 0; i < log_settings->len; i++) {
        for (char **pair = log_settings->pdata[i]; *pair != NULL; pair++)
            add_pair(words, "--set", g_strdup(*pair));
    }
    for (guint i = 0; i < adjustments->len; i++)
        leaves_out |= g_array_index(adjustments, WeftAdjustment, i).is_left_out;
    for (char **path = paths; !leaves_out && *path != NULL; path++)
        g_ptr_array_add(words, dup_trace_path(self, *path));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        g_autofree char *path = dup_trace_path(self, trace->path);

        if (leaves_out)
            g_ptr_array_add(words, g_strdup(path));
        if (trace->user_shift_ns != 0)
            add_pair(words, "--shift", g_strdup_printf("%s=%+" G_GINT64_FORMAT "ns", path, trace->user_shift_ns));
    }
}

/* Commands synchronize unasked, and the window does not. */
static void
add_clocks(WeftRecipe *self, GPtrArray *words)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    WeftSyncChoice choice =
        weft_workspace_get_sync(weft_keeper_get_workspace(weft_document_get_keeper(get_document(self))));

    if (choice.guests != NULL && *choice.guests != '\0')
        add_pair(words, "--set", g_strconcat("guests=", choice.guests, NULL));
    if (weft_experiment_get_n_hosts(experiment) < 2 || (synchronization != NULL && synchronization->channels->len == 0))
        return;
    for (guint i = 0; choice.mode == WEFT_SYNC_ON && i < weft_experiment_get_n_hosts(experiment); i++) {
        if (g_strcmp0(weft_experiment_get_host(experiment, i)->name, choice.reference) == 0) {
            add_pair(words, "--set", g_strconcat("reference=", choice.reference, NULL));
            return;
        }
    }
    add_pair(words, "--set", g_strdup(choice.mode == WEFT_SYNC_ON ? "sync=on" : "sync=off"));
}

/* All that says how to read a side's traces is marked as its own. The first trace is the operand. */
static void
add_side(WeftRecipe run, WeftSide side, GPtrArray *operands, GPtrArray *options)
{
    g_autoptr(GPtrArray) own = new_words();
    g_autofree char *from = dup_time(&run, run.range.start_ns);
    g_autofree char *to = dup_time(&run, run.range.end_ns);
    g_autofree char *name = g_strconcat("--", weft_side_ids[side], NULL);
    guint n_operands = operands->len;

    add_traces(&run, own);
    add_clocks(&run, own);
    add_symbols(&run, own);
    for (char **word = (char **)own->pdata; *word != NULL; word++) {
        const char *option = g_str_has_prefix(*word, "--") ? *word++ : "--trace";

        if (g_str_equal(option, "--trace") && operands->len == n_operands)
            g_ptr_array_add(operands, g_strdup(*word));
        else
            add_pair(options, option, g_strconcat(weft_side_ids[side], ":", *word, NULL));
    }
    add_pair(options, name, g_strconcat(from, "..", to, NULL));
}

static void
add_comparison(WeftRecipe *self, GPtrArray *words)
{
    GPtrArray *options = new_words();

    g_ptr_array_add(words, g_strdup("compare"));
    add_copies(words, self->ids);
    add_side(*self, WEFT_BEFORE, words, options);
    add_side((WeftRecipe){.viewpoint = self->other, .range = self->other_range}, WEFT_AFTER, words, options);
    g_ptr_array_extend_and_steal(words, options);
    add_xml_files(self, words);
}

static void
add_command(WeftRecipe *self, GPtrArray *words)
{
    g_ptr_array_add(words, g_strdup(is_picture(self)                  ? "render"
                                    : self->kind == WEFT_RECIPE_TRACE ? "export"
                                    : self->query != NULL             ? "sql"
                                    : self->ids->len > 0              ? "table"
                                                                      : "events"));
    if (self->ids->len > 0)
        g_ptr_array_add(words, g_strjoinv(",", (char **)self->ids->pdata));
    if (self->query != NULL)
        g_ptr_array_add(words, g_strdup(self->query));
    add_traces(self, words);
    add_clocks(self, words);
    add_xml_files(self, words);
    add_range(self, words);
    if (self->ids->len > 0 || self->query != NULL || self->kind == WEFT_RECIPE_TRACE)
        add_symbols(self, words);
    if (self->kind == WEFT_RECIPE_SECTION)
        add_viewpoint(self);
}

gboolean
weft_recipe_finish(WeftRecipe *self)
{
    g_autoptr(GPtrArray) words = new_words();

    if (self->title == NULL)
        return FALSE;
    if (self->other != NULL)
        add_comparison(self, words);
    else
        add_command(self, words);
    add_filter_and_times(self);
    if (!is_whole(self))
        self->caveat = _("The window has only read part of the trace; the export reads it all.");
    g_ptr_array_extend_and_steal(words, self->words);
    self->words = g_steal_pointer(&words);
    self->trace_name = g_strdup(weft_experiment_get_name(weft_viewpoint_get_scene(self->viewpoint)->experiment));
    self->viewpoint = self->other = NULL;
    return TRUE;
}

static GPtrArray *
dup_words(const WeftRecipe *self, const WeftExportStyle *style)
{
    GPtrArray *words = new_words();

    add_copies(words, self->words);
    if (!is_picture(self))
        return words;
    add_copies(words, style->has_all_rows ? self->all_rows : self->rows_in_sight);
    if (style->has_selection && self->selection != NULL)
        add_pair(words, "--mark", g_strdup(self->selection));
    add_pair(words, "--size", g_strdup_printf("%u", style->width));
    if (style->format == WEFT_EXPORT_PNG && style->scale > 1)
        add_pair(words, "--scale", g_strdup_printf("%u", style->scale));
    if (style->is_dark)
        add_pair(words, "--theme", g_strdup("dark"));
    return words;
}

GStrv
weft_recipe_dup_arguments(const WeftRecipe *self, const WeftExportStyle *style)
{
    GPtrArray *words = dup_words(self, style);

    add_pair(words, "--format", g_strdup(weft_export_format_get_name(style->format)));

    /* The chooser has asked. */
    if (self->kind == WEFT_RECIPE_TRACE)
        g_ptr_array_add(words, g_strdup("--force"));
    return (GStrv)g_ptr_array_free(words, FALSE);
}

char *
weft_recipe_dup_file_name(const WeftRecipe *self, WeftExportFormat format)
{
    const char *what = self->kind == WEFT_RECIPE_TRACE ? "excerpt"
                       : self->query != NULL           ? "sql"
                       : self->ids->len == 0           ? "events"
                       : self->ids->len == 1           ? self->ids->pdata[0]
                                                       : "views";
    g_autofree char *stem = g_strdup_printf("%.*s-%.*s", MAX_NAME_LENGTH, self->trace_name, MAX_NAME_LENGTH, what);

    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.", '-');
    return g_strconcat(stem + strspn(stem, "-."), ".",
                       weft_export_format_get_name(format == WEFT_EXPORT_CHROME_JSON ? WEFT_EXPORT_JSON : format),
                       NULL);
}

char *
weft_recipe_dup_line(const WeftRecipe *self, const WeftExportStyle *style)
{
    g_autoptr(GPtrArray) words = dup_words(self, style);
    GString *line = g_string_new("weft");

    if (self->kind == WEFT_RECIPE_TABLE)
        add_pair(words, "--format", g_strdup(weft_export_format_get_name(style->format)));
    else
        add_pair(words, "-o", weft_recipe_dup_file_name(self, style->format));
    for (guint i = 0; i < words->len; i++)
        weft_shell_word_append(g_string_append_c(line, ' '), words->pdata[i]);
    return g_string_free(line, FALSE);
}
