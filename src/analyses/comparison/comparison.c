#include "comparison.h"

#include "flame-builder.h"
#include "flame-difference.h"
#include "flame-text.h"
#include "output-settings.h"
#include "stacks/call-outputs.h"

#include <glib/gi18n.h>

const char *const weft_side_ids[WEFT_N_SIDES] = {"before", "after"};

char *
weft_side_dup_remark(WeftSide side, const char *text)
{
    return g_strdup_printf(side == WEFT_BEFORE ? _("Before: %s") : _("After: %s"), text);
}

const WeftOutput *
weft_comparison_choose_table(const WeftCatalog *catalog, const WeftOutput *table)
{
    g_autofree char *id = g_strconcat(table->id, "-stats", NULL);
    const WeftOutput *statistics = weft_catalog_find_table(catalog, id);

    return statistics != NULL && g_strcmp0(statistics->family, table->id) == 0 ? statistics : table;
}

/* Set against nothing, a graph has its threads by name. */
static WeftTable *
tabulate_flames(const WeftComparedRun *run, WeftFilter *filter, WeftMisfit *misfit)
{
    WeftOutput view = *run->output;

    view.build_flame_graph = weft_flame_graph_output.build_flame_graph;

    g_autoptr(WeftFlameGraph) graph = weft_output_filter_flames(&view, run->experiment, run->range, filter, misfit);
    g_autoptr(WeftFlameGraph) nothing = weft_flame_builder_finish(weft_flame_builder_new(graph->unit, 1));
    g_autoptr(WeftFlameGraph) named = weft_flame_difference_new(graph, nothing, NULL);
    g_autoptr(WeftFlameMatches) matches =
        weft_flame_matches_new(named, weft_output_get_setting(run->output, &weft_search_parameter));

    return weft_flame_graph_tabulate(named, matches);
}

static WeftTable *
build_side(const WeftComparedRun *run, WeftFilter *filter, WeftMisfit *misfit, GError **error)
{
    if (run->output->build_table == weft_flame_table_output.build_table)
        return tabulate_flames(run, filter, misfit);
    return weft_output_filter_table(run->output, run->experiment, run->range, filter, misfit, run->output->cancellable,
                                    error);
}

WeftTableDifference *
weft_compare_tables(const WeftComparedRun runs[WEFT_N_SIDES], const char *measure, WeftMisfit *misfit, GError **error)
{
    const WeftComparedRun *first = &runs[WEFT_BEFORE], *second = &runs[WEFT_AFTER];
    WeftDifferenceRules rules = {
        measure,
        weft_experiment_get_n_hosts(first->experiment) <= 1 && weft_experiment_get_n_hosts(second->experiment) <= 1,
        first->output->cancellable,
    };
    g_autoptr(WeftTable) before = build_side(first, first->filter, misfit, error);
    gboolean is_before_narrowed = first->filter != NULL && misfit->error == NULL;
    g_autoptr(WeftTable) after =
        before != NULL ? build_side(second, is_before_narrowed ? second->filter : NULL, misfit, error) : NULL;

    /* One side narrowed and the other whole would show differences that are not there. */
    if (after != NULL && is_before_narrowed && misfit->error != NULL) {
        weft_table_free(before);
        before = build_side(first, NULL, misfit, error);
    }

    g_autoptr(WeftTableDifference) difference =
        before != NULL && after != NULL ? weft_table_difference_new(before, after, rules, error) : NULL;
    g_auto(WeftMisfit) of_outcome = {0};

    if (difference == NULL || misfit->error == NULL)
        return g_steal_pointer(&difference);
    if (!weft_table_keep_matches(difference->table, first->filter, &of_outcome, rules.cancellable, error))
        return NULL;
    if (of_outcome.error == NULL)
        weft_misfit_clear(misfit);
    return g_steal_pointer(&difference);
}

WeftFlameGraph *
weft_compare_flames(const WeftComparedRun runs[WEFT_N_SIDES], WeftMisfit *misfit, GError **error)
{
    const WeftComparedRun *first = &runs[WEFT_BEFORE], *second = &runs[WEFT_AFTER];
    g_autoptr(WeftFlameGraph) before =
        weft_output_filter_flames(first->output, first->experiment, first->range, first->filter, misfit);
    g_autoptr(WeftFlameGraph) after = weft_output_filter_flames(second->output, second->experiment, second->range,
                                                                misfit->error == NULL ? second->filter : NULL, misfit);

    return weft_flame_difference_new(before, after, error);
}
