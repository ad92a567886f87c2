#include "output-filter.h"

#include "events/event-counts.h"
#include "events/event-filter.h"
#include "filter-check.h"
#include "filter-scanner.h"
#include "row-filter.h"
#include "segment-source.h"
#include "segments/segment-outputs.h"
#include "stacks/call-filter.h"
#include "stacks/call-scope.h"

#define ROWS_BETWEEN_CHECKS 4096

static void
set_bit(guint64 *bits, guint64 index, guint64 bit)
{
    bits[index / 64] |= bit << index % 64;
}

/* Parts may differ in their fields, so it is enough for one to have the names. */
static gboolean
fits_segments(const WeftSegmentSet *set, const WeftExperiment *experiment, const WeftFilter *filter, WeftMisfit *misfit)
{
    for (guint i = 0; i < set->parts->len; i++) {
        g_autoptr(WeftSegmentSource) source = weft_segment_source_new(set, i, experiment);

        weft_misfit_clear(misfit);
        if (weft_filter_check(filter, weft_segment_source_get_schema(source), &misfit->place, &misfit->error))
            break;
    }
    return misfit->error == NULL;
}

static gboolean
pick_in_part(const WeftSegmentSet *set, guint index, const WeftExperiment *experiment, WeftFilter *filter,
             guint64 *picked, GError **error)
{
    const WeftSegmentPart *part = &g_array_index(set->parts, WeftSegmentPart, index);
    g_autoptr(WeftSegmentSource) source = weft_segment_source_new(set, index, experiment);
    g_autoptr(WeftFilterPlan) plan = weft_filter_plan_new(filter, weft_segment_source_get_schema(source));
    g_autoptr(WeftFilterScanner) scanner = weft_filter_scanner_new(filter);

    for (guint i = 0; i < weft_segments_get_n_slices(part->segments); i++) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(part->segments, i);
        g_autofree guint64 *bits = g_new(guint64, slice->n_rows / 64 + 1);

        if (!weft_filter_scanner_scan(scanner, plan, weft_segment_source_load(source, slice), bits, error))
            return FALSE;
        for (guint row = 0; row < slice->n_rows; row++)
            set_bit(picked, part->first_row + slice->first_row + row, bits[row / 64] >> row % 64 & 1);
    }
    return TRUE;
}

static WeftSegmentSet *
pick_segments(const WeftSegmentSet *set, const WeftExperiment *experiment, WeftFilter *filter, GError **error)
{
    g_autofree guint64 *picked = g_new0(guint64, set->n_rows / 64 + 1);

    for (guint i = 0; i < set->parts->len; i++) {
        if (!pick_in_part(set, i, experiment, filter, picked, error))
            return NULL;
    }
    return weft_segment_set_pick(set, g_steal_pointer(&picked));
}

gboolean
weft_distribution_filter(WeftDistribution *self, const WeftExperiment *experiment, WeftFilter *filter,
                         WeftMisfit *misfit, GError **error)
{
    if (filter == NULL || self->set == NULL || !fits_segments(self->set, experiment, filter, misfit))
        return TRUE;

    WeftSegmentSet *narrowed = pick_segments(self->set, experiment, filter, error);

    if (narrowed == NULL)
        return FALSE;
    weft_segment_set_unref(self->set);
    self->set = narrowed;
    return TRUE;
}

gboolean
weft_table_keep_matches(WeftTable *table, WeftFilter *filter, WeftMisfit *misfit, GCancellable *cancellable,
                        GError **error)
{
    guint n_columns, n_rows = weft_table_get_n_rows(table);
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    g_autoptr(WeftRowFilter) rows = weft_row_filter_new(filter, columns, n_columns);

    weft_misfit_clear(misfit);
    if (!weft_filter_check(filter, weft_row_filter_get_schema(rows), &misfit->place, &misfit->error))
        return TRUE;

    g_autofree guint64 *bits = g_new0(guint64, n_rows / 64 + 1);

    for (guint row = 0; row < n_rows; row++) {
        if (row % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        set_bit(bits, row, weft_row_filter_accepts(rows, weft_table_get_row(table, row)) != FALSE);
    }
    weft_table_keep_rows(table, bits);
    return weft_row_filter_check(rows, error);
}

static WeftTable *
count_matching_events(const WeftEventSchema *schema, WeftRange range, WeftFilter *filter, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(WeftEventSubset) subset =
        weft_event_filter_select(filter, schema, &(WeftSelectOptions){&range}, cancellable, error);

    return subset != NULL ? weft_event_subset_count_names(subset, range) : NULL;
}

WeftFlameGraph *
weft_output_filter_flames(const WeftOutput *output, WeftExperiment *experiment, WeftRange range, WeftFilter *filter,
                          WeftMisfit *misfit)
{
    WeftOutput narrowed = *output;

    if (filter != NULL && weft_filter_check(filter, weft_call_filter_get_schema(TRUE), &misfit->place, &misfit->error))
        narrowed.filter = filter;
    return output->build_flame_graph(&narrowed, experiment, range);
}

/* A lone word is rather sought in the cells. */
static gboolean
picks_calling_threads(const WeftOutput *output, const WeftFilter *filter)
{
    return weft_output_find_parameter(output, weft_thread_parameter.base.key) == &weft_thread_parameter &&
           !weft_filter_mentions(filter, "*") &&
           weft_filter_check(filter, weft_call_filter_get_schema(FALSE), NULL, NULL);
}

WeftTable *
weft_output_filter_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range, WeftFilter *filter,
                         WeftMisfit *misfit, GCancellable *cancellable, GError **error)
{
    if (filter == NULL)
        return output->build_table(output, experiment, range);
    if (picks_calling_threads(output, filter)) {
        WeftOutput narrowed = *output;

        narrowed.filter = filter;
        return output->build_table(&narrowed, experiment, range);
    }
    if (weft_output_tabulates_segments(output)) {
        g_autoptr(WeftSegmentSet) all = weft_output_dup_segments(output, experiment);

        if (fits_segments(all, experiment, filter, misfit)) {
            g_autoptr(WeftSegmentSet) set = pick_segments(all, experiment, filter, error);

            return set != NULL ? weft_output_tabulate_segments(output, experiment, set, range) : NULL;
        }
    } else if (output->build_table == weft_event_counts_output.build_table && !weft_filter_mentions(filter, "count")) {
        g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

        if (weft_filter_check(filter, weft_event_schema_get_whole(schema), &misfit->place, &misfit->error))
            return count_matching_events(schema, range, filter, cancellable, error);
        return output->build_table(output, experiment, range);
    }

    g_autoptr(WeftTable) table = output->build_table(output, experiment, range);

    return weft_table_keep_matches(table, filter, misfit, cancellable, error) ? g_steal_pointer(&table) : NULL;
}
