/* The shapes of usage: what sessions do, and how opens crowd together. */
#include "cover.h"
#include "file-outputs.h"
#include "order.h"
#include "units.h"

#include <glib/gi18n.h>

#define N_SCALES 7 /* from a millisecond, tenfold each */

typedef struct {
    WeftRowGroup base;
    gint64 n_requests, n_bytes;
} PatternRow;

static int
compare_counts(gconstpointer a, gconstpointer b)
{
    guint32 first = (*(const WeftRowGroup *const *)a)->heap.count,
            second = (*(const WeftRowGroup *const *)b)->heap.count;

    return WEFT_COMPARE(second, first);
}

WeftTable *
weft_files_build_patterns(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"host", N_("Host"), WEFT_COLUMN_TEXT},
        {"access", N_("Access"), WEFT_COLUMN_TEXT},
        {"pattern", N_("Pattern"), WEFT_COLUMN_TEXT},
        {"sessions", N_("Sessions"), WEFT_COLUMN_COUNT},
        {"session_share", N_("Share of Sessions"), WEFT_COLUMN_SHARE},
        {"requests", N_("Requests"), WEFT_COLUMN_COUNT},
        {"bytes", N_("Bytes"), WEFT_COLUMN_COUNT},
        {"byte_share", N_("Share of Bytes"), WEFT_COLUMN_SHARE},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_autoptr(WeftRowGroups) groups = weft_row_groups_new(sizeof(PatternRow));
    const char *folder = weft_files_get_folder(output);
    gint64 n_sessions = 0, total_bytes = 0;

    for (WeftFieldWalk walk = weft_field_walk_make(set, range, output->cancellable); weft_field_walk_next(&walk);) {
        WeftGroupKey key = {walk.iter.place.part,
                            .names = {(guint32)weft_field_walk_get(&walk, WEFT_SESSION_FIELD_ACCESS),
                                      (guint32)weft_field_walk_get(&walk, WEFT_SESSION_FIELD_PATTERN)}};
        gint64 n_bytes = weft_field_walk_get(&walk, WEFT_SESSION_FIELD_READ_BYTES) +
                         weft_field_walk_get(&walk, WEFT_SESSION_FIELD_WRITTEN_BYTES);

        /* One that was only seen lying open says nothing of how it is used. */
        if (!weft_files_is_under(&walk, folder) ||
            (key.names[1] == 0 && weft_field_walk_get(&walk, WEFT_SESSION_FIELD_INCOMPLETE) != 0))
            continue;

        PatternRow *row = (PatternRow *)weft_row_groups_add(groups, key, &walk);

        row->n_requests += weft_field_walk_get(&walk, WEFT_SESSION_FIELD_READS) +
                           weft_field_walk_get(&walk, WEFT_SESSION_FIELD_WRITES);
        row->n_bytes += n_bytes;
        total_bytes += n_bytes;
        n_sessions++;
    }
    g_ptr_array_sort(groups->list, compare_counts);
    for (guint i = 0; i < groups->list->len; i++) {
        const PatternRow *row = groups->list->pdata[i];
        WeftGroupKey key = row->base.key;
        const WeftTableCell cells[] = {
            weft_table_text(key.part->name),
            weft_table_text(weft_strings_get(key.part->strings, key.names[0])),
            weft_table_text(key.names[1] != 0 ? weft_strings_get(key.part->strings, key.names[1]) : NULL),
            weft_table_integer(row->base.heap.count),
            weft_table_real(row->base.heap.count / (double)n_sessions),
            weft_table_integer(row->n_requests),
            weft_table_integer(row->n_bytes),
            weft_table_real((double)row->n_bytes / (double)MAX(total_bytes, 1)),
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, weft_segment_set_get_lead(set, row->base.heap.longest));
    }
    return table;
}

/* Opens counted in bins of one length. A last bin that is not whole is left out. */
typedef struct {
    gint64 bin, count; /* the present one */
    gint64 peak_bin, peak;
    double sum, sum_of_squares;
} Scale;

typedef struct {
    WeftRowGroup base;
    GArray *cover;    /* of WeftRange: when its host was traced. Bins run on from one to the next. */
    gint64 traced_ns; /* all of those together */
    Scale scales[N_SCALES];
} BurstRow;

static void
count_open(Scale *scale, gint64 bin)
{
    scale->count = bin == scale->bin ? scale->count + 1 : 1;
    scale->bin = bin;
    scale->sum += 1;
    scale->sum_of_squares += (double)(2 * scale->count - 1);
    if (scale->count > scale->peak) {
        scale->peak = scale->count;
        scale->peak_bin = bin;
    }
}

static gint64
measure_before(const GArray *cover, gint64 time_ns)
{
    gint64 total_ns = 0;

    for (guint i = 0; i < cover->len; i++)
        total_ns += weft_range_length(
            weft_range_intersect(g_array_index(cover, WeftRange, i), (WeftRange){G_MININT64, time_ns}));
    return total_ns;
}

/* The other way round. @offset_ns is less than all of @cover. */
static gint64
find_time(const GArray *cover, gint64 offset_ns)
{
    const WeftRange *part = (const WeftRange *)cover->data;

    for (; offset_ns >= weft_range_length(*part); part++)
        offset_ns -= weft_range_length(*part);
    return part->start_ns + offset_ns;
}

static void
append_scales(WeftTable *table, const BurstRow *row)
{
    gint64 bin_ns = WEFT_NS_PER_MS;

    for (const Scale *scale = row->scales; scale < row->scales + N_SCALES; scale++, bin_ns *= 10) {
        gint64 n_bins = row->traced_ns / bin_ns;

        if (n_bins < 2 || scale->sum == 0)
            continue;

        gint64 peak_ns = find_time(row->cover, scale->peak_bin * bin_ns);
        double mean = scale->sum / (double)n_bins;
        const WeftTableCell cells[] = {
            weft_table_text(row->base.key.part->name),
            weft_table_integer(bin_ns),
            weft_table_integer(n_bins),
            weft_table_real(mean),
            weft_table_integer(scale->peak),
            weft_table_real(scale->sum_of_squares / scale->sum - mean),
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = {peak_ns, peak_ns + bin_ns}});
    }
}

/* Time in which no calls of @host were recorded would pass for a lull. */
static GArray *
dup_cover(const WeftOutput *output, const WeftExperiment *experiment, const char *host, WeftRange range)
{
    guint number = 0;

    while (!g_str_equal(weft_experiment_get_host(experiment, number)->name, host))
        number++;
    return weft_analysis_dup_cover(output->analyses[0], experiment, number, range);
}

WeftTable *
weft_files_build_bursts(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"host", N_("Host"), WEFT_COLUMN_TEXT},          {"bin_ns", N_("Bin"), WEFT_COLUMN_DURATION},
        {"bins", N_("Bins"), WEFT_COLUMN_COUNT},         {"mean_opens", N_("Mean Opens"), WEFT_COLUMN_REAL},
        {"max_opens", N_("Maximum"), WEFT_COLUMN_COUNT}, {"dispersion", N_("Variance over Mean"), WEFT_COLUMN_REAL},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(output, experiment);
    g_autoptr(WeftRowGroups) hosts = weft_row_groups_new(sizeof(BurstRow));
    const char *folder = weft_files_get_folder(output);

    for (WeftFieldWalk walk = weft_field_walk_make(set, range, output->cancellable); weft_field_walk_next(&walk);) {
        if (weft_field_walk_get(&walk, WEFT_OPERATION_FIELD_KIND) != WEFT_OPERATION_OPEN ||
            !weft_files_counts_as_usage(&walk, folder))
            continue;

        BurstRow *row = (BurstRow *)weft_row_groups_add(hosts, (WeftGroupKey){walk.iter.place.part}, &walk);

        if (row->cover == NULL) {
            row->cover = dup_cover(output, experiment, walk.iter.place.part->name, range);
            row->traced_ns = measure_before(row->cover, G_MAXINT64);
        }

        gint64 bin = measure_before(row->cover, walk.iter.span.end_ns) / WEFT_NS_PER_MS;
        gint64 n_bins = row->traced_ns / WEFT_NS_PER_MS;

        for (Scale *scale = row->scales; scale < row->scales + N_SCALES && bin < n_bins;
             scale++, bin /= 10, n_bins /= 10)
            count_open(scale, bin);
    }
    for (guint i = 0; i < hosts->list->len; i++) {
        BurstRow *row = hosts->list->pdata[i];

        append_scales(table, row);
        g_array_unref(row->cover);
    }
    return table;
}
