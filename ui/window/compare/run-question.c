#include "run-question.h"

#include "critical-path/path-outputs.h"
#include "critical-path/path-question.h"
#include "errors.h"
#include "leads.h"

#include <glib/gi18n.h>

static gboolean
is_ready(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(viewpoint, output->kind, output->id);
    g_autoptr(GPtrArray) analyses = g_ptr_array_new();

    if (verdict != NULL)
        weft_output_add_analyses(verdict->output, analyses);
    return weft_document_want(weft_viewpoint_get_document(viewpoint), analyses);
}

/* A path is of each side's own thread. All else is asked of both as the user has asked it of the first. */
static void
ask_side(WeftRunQuestion *self, WeftRunPair *pair, WeftSide side, const WeftOutput *asked)
{
    WeftViewpoint *viewpoint = weft_run_pair_get_viewpoint(pair, side);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(viewpoint, asked->kind, asked->id);
    WeftFilter *filter = weft_viewpoint_get_filter(viewpoint);
    WeftComparedRun *run = &self->runs[side];
    gboolean is_of_path = g_strcmp0(asked->family, WEFT_PATH_ID) == 0;

    *run = (WeftComparedRun){NULL, weft_experiment_ref(weft_viewpoint_get_scene(viewpoint)->experiment),
                             weft_run_pair_get_range(pair, side), filter != NULL ? weft_filter_ref(filter) : NULL};

    g_autoptr(GHashTable) of_path =
        is_of_path ? weft_path_settings_new(run->experiment, weft_run_pair_get_thread(pair, side), run->range) : NULL;

    /* The range says the same. */
    if (of_path != NULL)
        g_hash_table_remove(of_path, WEFT_DURING_KEY);
    self->lacks_threads |= is_of_path && of_path == NULL;
    if (verdict != NULL)
        run->output = self->outputs[side] =
            weft_output_new_with(verdict->output, is_of_path ? of_path : asked->settings, asked->cancellable);
}

WeftRunQuestion *
weft_run_question_new(WeftRunPair *pair, const WeftOutput *output, GHashTable *settings, GCancellable *cancellable)
{
    WeftViewpoint *first = weft_run_pair_get_viewpoint(pair, WEFT_BEFORE);
    WeftViewpoint *second = weft_run_pair_get_viewpoint(pair, WEFT_AFTER);
    gboolean is_first_ready = is_ready(first, output);

    if (second == NULL || !is_ready(second, output) || !is_first_ready)
        return NULL;

    g_autoptr(WeftOutput) asked = settings != NULL ? weft_output_new_with(output, settings, cancellable)
                                                   : weft_viewpoint_new_output(first, output, cancellable);
    WeftRunQuestion *self = g_new0(WeftRunQuestion, 1);

    for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        ask_side(self, pair, side, asked);
    return self;
}

void
weft_run_question_free(WeftRunQuestion *self)
{
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        g_clear_pointer(&self->outputs[side], weft_output_free);
        g_clear_pointer(&self->runs[side].filter, weft_filter_unref);
        weft_experiment_unref(self->runs[side].experiment);
    }
    g_free(self);
}

gboolean
weft_run_question_check(const WeftRunQuestion *self, GError **error)
{
    if (self->lacks_threads) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            _("Select a thread in each run, and then Align on Selection"));
        return FALSE;
    }
    for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
        const WeftComparedRun *run = &self->runs[side];
        g_autofree char *prefix = weft_side_dup_remark(side, "");

        if (run->output == NULL)
            g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _("it lacks the analysis of this table"));
        if (run->output == NULL || !weft_output_check_for_page(run->output, run->experiment, error)) {
            g_prefix_error_literal(error, prefix);
            return FALSE;
        }
    }
    return TRUE;
}

void
weft_run_question_fill_recipe(const WeftRunQuestion *self, WeftRunPair *pair, WeftRecipe *recipe)
{
    weft_recipe_add_output(recipe, recipe->kind == WEFT_RECIPE_TABLE, self->outputs[WEFT_BEFORE]->id);
    g_ptr_array_set_size(recipe->words, 0);
    recipe->range = self->runs[WEFT_BEFORE].range;
    recipe->other = weft_run_pair_get_viewpoint(pair, WEFT_AFTER);
    recipe->other_range = self->runs[WEFT_AFTER].range;
    for (const WeftOutputParameter *const *each = self->outputs[WEFT_BEFORE]->parameters; each != NULL && *each != NULL;
         each++) {
        const char *key = (*each)->base.key, *values[WEFT_N_SIDES];

        for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
            values[side] = g_hash_table_lookup(self->outputs[side]->settings, key);
        if (values[WEFT_BEFORE] != NULL && g_strcmp0(values[WEFT_BEFORE], values[WEFT_AFTER]) == 0) {
            weft_recipe_add_option(recipe, "--set", "%s=%s", key, values[WEFT_BEFORE]);
            continue;
        }
        for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
            if (values[side] != NULL)
                weft_recipe_add_option(recipe, "--set", "%s:%s=%s", weft_side_ids[side], key, values[side]);
        }
    }
}
