/* Adds up faults by process. */
#include "faults.h"
#include "order.h"
#include "segments/field-walk.h"
#include "units.h"

#include <glib/gi18n.h>

typedef struct {
    WeftRowGroup base;
    gint64 count, counts[WEFT_N_FAULT_KINDS];

    /* Of the major faults that are whole, and of which each is known. */
    double major_ns, split_ns, disk_ns;
    gint64 n_watched, read_bytes, pages_ahead;
} Row;

static const WeftTableColumn columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"process", N_("Process"), WEFT_COLUMN_TEXT},
    {"faults", N_("Faults"), WEFT_COLUMN_COUNT},
    {"major", N_("Major"), WEFT_COLUMN_COUNT},
    {"minor", N_("Minor"), WEFT_COLUMN_COUNT},
    {"unknown", N_("Unknown"), WEFT_COLUMN_COUNT},
    {"faults_per_s", N_("Faults a Second"), WEFT_COLUMN_REAL},
    {"major_per_s", N_("Major a Second"), WEFT_COLUMN_REAL},
    {"major_ns", N_("Time in Major"), WEFT_COLUMN_DURATION},
    {"disk_share", N_("On Storage"), WEFT_COLUMN_SHARE},
    {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    {"read_ahead_pages", N_("Pages Ahead a Fault"), WEFT_COLUMN_REAL},
};

static WeftFaultKind
get_kind(const WeftFieldWalk *walk)
{
    const char *name = weft_segment_place_get_name(walk->iter.place);
    WeftFaultKind kind = WEFT_FAULT_MINOR;

    while (kind < WEFT_N_FAULT_KINDS && !g_str_equal(name, weft_fault_kind_names[kind]))
        kind++;
    return kind < WEFT_N_FAULT_KINDS ? kind : WEFT_FAULT_UNKNOWN;
}

static void
add_fault(WeftRowGroups *groups, const WeftFieldWalk *walk)
{
    WeftGroupKey key = {walk->iter.place.part,
                        (gint32)weft_field_walk_get(walk, WEFT_FAULT_FIELD_PID),
                        {(guint32)weft_field_walk_get(walk, WEFT_FAULT_FIELD_PROCESS)}};
    Row *row = (Row *)weft_row_groups_add(groups, key, walk);
    WeftFaultKind kind = get_kind(walk);
    gint64 weight = weft_field_walk_get(walk, WEFT_FAULT_FIELD_WEIGHT);
    double duration_ns = (double)weft_range_length(walk->iter.span);

    row->count += weight;
    row->counts[kind] += weight;
    row->read_bytes += weft_field_walk_get(walk, WEFT_FAULT_FIELD_READ_BYTES);
    if (kind != WEFT_FAULT_MAJOR || weft_field_walk_get(walk, WEFT_FAULT_FIELD_INCOMPLETE) != 0)
        return;
    row->major_ns += duration_ns;
    if (!weft_field_walk_has(walk, WEFT_FAULT_FIELD_READ_AHEAD))
        return;
    row->n_watched++;
    row->pages_ahead += weft_field_walk_get(walk, WEFT_FAULT_FIELD_READ_AHEAD);
    row->split_ns += weft_field_walk_has(walk, WEFT_FAULT_FIELD_DISK_NS) ? duration_ns : 0;
    row->disk_ns += (double)weft_field_walk_get(walk, WEFT_FAULT_FIELD_DISK_NS);
}

static int
compare_rows(gconstpointer a, gconstpointer b)
{
    const Row *first = *(const Row *const *)a, *second = *(const Row *const *)b;

    return WEFT_COMPARE(second->count, first->count);
}

/* For each host that has results: how many seconds of @range were traced. */
static double *
measure_parts(const WeftExperiment *experiment, WeftRange range)
{
    const WeftAnalysis *analysis = &weft_page_fault_analysis;
    double *seconds = g_new0(double, weft_experiment_get_n_hosts(experiment) + 1);

    for (guint host = 0, part = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        if (weft_experiment_get_results(experiment, analysis, host) != NULL)
            seconds[part++] = (double)weft_analysis_measure_cover(analysis, experiment, host, range) / WEFT_NS_PER_S;
    }
    return seconds;
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_autoptr(WeftRowGroups) groups = weft_row_groups_new(sizeof(Row));
    g_autofree double *seconds_by_part = measure_parts(experiment, range);

    for (WeftFieldWalk walk = weft_field_walk_make(set, range, output->cancellable); weft_field_walk_next(&walk);)
        add_fault(groups, &walk);
    g_ptr_array_sort(groups->list, compare_rows);
    for (guint i = 0; i < groups->list->len; i++) {
        const Row *row = groups->list->pdata[i];
        WeftGroupKey key = row->base.key;
        double seconds = seconds_by_part[key.part - &g_array_index(set->parts, WeftSegmentPart, 0)];
        const WeftTableCell cells[] = {
            weft_table_text(key.part->name),
            weft_table_integer(key.pid),
            weft_table_text(weft_strings_get(key.part->strings, key.names[0])),
            weft_table_integer(row->count),
            weft_table_integer(row->counts[WEFT_FAULT_MAJOR]),
            weft_table_integer(row->counts[WEFT_FAULT_MINOR]),
            weft_table_integer(row->counts[WEFT_FAULT_UNKNOWN]),
            weft_table_real((double)row->count / seconds),
            weft_table_real((double)row->counts[WEFT_FAULT_MAJOR] / seconds),
            {row->major_ns == 0, .integer = (gint64)MIN(row->major_ns, (double)WEFT_MAX_TIME_NS)},
            {row->split_ns == 0, .real = row->disk_ns / MAX(row->split_ns, 1)},
            {row->n_watched == 0 && row->read_bytes == 0, .integer = row->read_bytes},
            {row->n_watched == 0, .real = (double)row->pages_ahead / (double)MAX(row->n_watched, 1)},
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, weft_segment_set_get_lead(set, row->base.heap.longest));
    }
    return table;
}

static const WeftAnalysis *const analyses[] = {&weft_page_fault_analysis, NULL};

static const WeftOutput faults = {"page-faults", N_("Page Faults"),
                                  N_("Each page fault, its kind, and what it waited for"), .is_on_request = TRUE,
                                  .analyses = analyses};

static const WeftOutput rates = {
    "page-fault-rates",         N_("Page Faults: Processes"), N_("Each process's faults, and what the major ones cost"),
    WEFT_OUTPUT_TABLE,          .is_on_request = TRUE,        .analyses = analyses,
    .build_table = build_table, .family = "page-faults",      .facet = N_("Processes")};

void
weft_fault_outputs_add(WeftCatalog *catalog)
{
    weft_segment_outputs_add(catalog, &faults);
    weft_catalog_add_output(catalog, &rates);
    weft_catalog_add_output(catalog, &weft_page_chart_output);
    weft_catalog_add_output(catalog, &weft_page_table_output);
}
