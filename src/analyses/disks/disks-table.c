/* A row a device, of the requests that end in a range. */
#include "disk-outputs.h"
#include "disk-results.h"
#include "percentiles.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    HOST,
    DEVICE,
    READS,
    WRITES,
    READ_BYTES,
    WRITTEN_BYTES,
    UTILIZATION,
    MEDIAN,
    P90,
    P99,
    MAX_LATENCY,
    MEAN_QUEUE,
    MEAN_SERVICE,
    MEAN_DEPTH,
    MAX_DEPTH,
    SEQUENTIAL,
    IOPS,
    THROUGHPUT,
    FLUSHES,
    DISCARDS,
    ERRORS,
    INCOMPLETE,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [DEVICE] = {"device", N_("Device"), WEFT_COLUMN_TEXT},
    [READS] = {"reads", N_("Reads"), WEFT_COLUMN_COUNT},
    [WRITES] = {"writes", N_("Writes"), WEFT_COLUMN_COUNT},
    [READ_BYTES] = {"read_bytes", N_("Bytes Read"), WEFT_COLUMN_COUNT},
    [WRITTEN_BYTES] = {"written_bytes", N_("Bytes Written"), WEFT_COLUMN_COUNT},
    [UTILIZATION] = {"utilization", N_("Utilization"), WEFT_COLUMN_SHARE},
    [MEDIAN] = {"p50_ns", N_("Median"), WEFT_COLUMN_DURATION},
    [P90] = {"p90_ns", N_("90th Percentile"), WEFT_COLUMN_DURATION},
    [P99] = {"p99_ns", N_("99th Percentile"), WEFT_COLUMN_DURATION},
    [MAX_LATENCY] = {"max_ns", N_("Maximum"), WEFT_COLUMN_DURATION},
    [MEAN_QUEUE] = {"mean_queue_ns", N_("Mean Queued"), WEFT_COLUMN_DURATION},
    [MEAN_SERVICE] = {"mean_service_ns", N_("Mean Service"), WEFT_COLUMN_DURATION},
    [MEAN_DEPTH] = {"mean_depth", N_("Mean Depth"), WEFT_COLUMN_REAL},
    [MAX_DEPTH] = {"max_depth", N_("Peak Depth"), WEFT_COLUMN_COUNT},
    [SEQUENTIAL] = {"sequential_share", N_("Sequential"), WEFT_COLUMN_SHARE},
    [IOPS] = {"iops", N_("IOPS"), WEFT_COLUMN_REAL},
    [THROUGHPUT] = {"bytes_per_s", N_("Bytes/s"), WEFT_COLUMN_COUNT},
    [FLUSHES] = {"flushes", N_("Flushes"), WEFT_COLUMN_COUNT},
    [DISCARDS] = {"discards", N_("Discards"), WEFT_COLUMN_COUNT},
    [ERRORS] = {"errors", N_("Errors"), WEFT_COLUMN_COUNT},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Left Out"), WEFT_COLUMN_COUNT},
};

static const guint percents[] = {50, 90, 99, 100}; /* from MEDIAN on */

typedef struct {
    gint64 counts[WEFT_N_BLOCK_OPERATIONS];
    gint64 bytes[WEFT_N_BLOCK_OPERATIONS];
    gint64 n_sequential, n_errors, n_incomplete;

    /* Of those that are not incomplete. */
    guint64 n_timed;
    double queue_ns, service_ns;
    gint64 percentiles_ns[G_N_ELEMENTS(percents)];
    WeftRange slowest;
} Tally;

typedef struct {
    const WeftDiskResults *results;
    Tally *tallies;   /* one a disk */
    guint16 *indices; /* by string: the disk of that name */
    WeftPercentiles *latencies;
} Census;

static WeftBlockOperation
find_operation(const char *name)
{
    WeftBlockOperation operation = WEFT_BLOCK_READ;

    while (operation < WEFT_BLOCK_OTHER && *weft_disk_types[WEFT_DISK_TYPE_SLOT].states[operation].id != *name)
        operation++;
    return operation;
}

#define GET(field) weft_segment_field_get(&fields[WEFT_REQUEST_##field], index)

static void
count_request(Census *self, const WeftSegmentField *fields, gsize index, WeftRange range)
{
    guint disk = self->indices[GET(DEVICE).integer];
    Tally *tally = &self->tallies[disk];
    WeftBlockOperation operation =
        find_operation(weft_strings_get(self->results->strings, (guint64)GET(OPERATION).integer));

    tally->n_incomplete += GET(INCOMPLETE).integer;
    if (GET(ERROR).kind == WEFT_DATUM_NULL)
        return;
    tally->counts[operation] += GET(SERVICE_NS).kind != WEFT_DATUM_NULL;
    tally->bytes[operation] += GET(BYTES).integer;
    tally->n_sequential += GET(SEQUENTIAL).integer;
    tally->n_errors += GET(ERROR).integer != 0;
    if (GET(INCOMPLETE).integer != 0)
        return;
    tally->queue_ns += (double)GET(QUEUE_NS).integer;
    tally->service_ns += (double)GET(SERVICE_NS).integer;
    if (tally->n_timed++ == 0 || weft_range_length(range) > weft_range_length(tally->slowest))
        tally->slowest = range;
    weft_percentiles_add(self->latencies, disk, weft_range_length(range));
}

static void
recount_request(Census *self, const WeftSegmentField *fields, gsize index, WeftRange range)
{
    if (GET(ERROR).kind != WEFT_DATUM_NULL && GET(INCOMPLETE).integer == 0)
        weft_percentiles_add(self->latencies, self->indices[GET(DEVICE).integer], weft_range_length(range));
}

static void
count_rows(Census *self, guint64 row, guint64 end, void (*count)(Census *, const WeftSegmentField *, gsize, WeftRange))
{
    while (row < end) {
        const WeftSegmentSlice *slice = weft_segments_find_slice(self->results->segments, row);
        WeftSegmentField fields[WEFT_N_REQUEST_FIELDS];

        for (guint i = 0; i < WEFT_N_REQUEST_FIELDS; i++)
            fields[i] = weft_segment_slice_get_field(slice, i);
        for (; row < MIN(end, slice->first_row + slice->n_rows); row++)
            count(self, fields, row - slice->first_row, weft_segment_slice_get_range(slice, row - slice->first_row));
    }
}

/* One a disk. Percentiles are by nearest rank. */
static Tally *
take_census(const WeftDiskResults *results, WeftRange range)
{
    guint64 first = weft_disk_results_count_before(results, range.start_ns);
    guint64 end = MAX(weft_disk_results_count_before(results, range.end_ns), first);
    g_autofree guint16 *indices = g_new0(guint16, results->strings->count + 1);
    g_autoptr(WeftPercentiles) latencies = weft_percentiles_new(percents, G_N_ELEMENTS(percents));
    Census census = {results, g_new0(Tally, results->n_disks), indices, latencies};

    for (guint i = 0; i < results->n_disks; i++)
        indices[results->disks[i].name] = (guint16)i;
    count_rows(&census, first, end, count_request);
    while (weft_percentiles_end_pass(latencies))
        count_rows(&census, first, end, recount_request);
    for (guint disk = 0; disk < results->n_disks; disk++) {
        for (guint i = 0; i < G_N_ELEMENTS(percents) && census.tallies[disk].n_timed > 0; i++)
            census.tallies[disk].percentiles_ns[i] = weft_percentiles_get(latencies, disk, i);
    }
    return census.tallies;
}

/* Returns how much of @range was traced, which is at least 1. */
static double
fill_depths(WeftTableCell *cells, const WeftHistory *history, WeftAttribute depth, WeftRange range)
{
    double traced_ns = 0, busy_ns = 0, integral = 0;
    guint64 peak = 0;
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, history, depth, range);
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        double length_ns = (double)weft_range_length(weft_range_intersect(interval.range, range));

        traced_ns += interval.value != WEFT_STATE_NONE ? length_ns : 0;
        busy_ns += weft_detail_of(interval.value) > 0 ? length_ns : 0;
        integral += (double)weft_detail_of(interval.value) * length_ns;
        peak = MAX(peak, weft_detail_of(interval.value));
    }
    traced_ns = MAX(traced_ns, 1);
    cells[UTILIZATION] = weft_table_real(busy_ns / traced_ns);
    cells[MEAN_DEPTH] = weft_table_real(integral / traced_ns);
    cells[MAX_DEPTH] = weft_table_integer((gint64)peak);
    return traced_ns;
}

static WeftTableCell
get_mean(double total_ns, guint64 count)
{
    return count > 0 ? weft_table_integer(llround(total_ns / (double)count)) : weft_table_null();
}

static void
add_row(WeftTable *table, const char *host, const WeftDiskResults *results, const WeftDiskRecord *disk,
        const Tally *tally, WeftRange range)
{
    double n_transfers = (double)(tally->counts[WEFT_BLOCK_READ] + tally->counts[WEFT_BLOCK_WRITE]);
    double n_bytes = (double)tally->bytes[WEFT_BLOCK_READ] + (double)tally->bytes[WEFT_BLOCK_WRITE];
    WeftAttribute depth = disk->depths[WEFT_QUEUE_IN_FLIGHT];
    WeftTableCell cells[N_COLUMNS] = {
        [HOST] = weft_table_text_if_any(host),
        [DEVICE] = weft_table_text(weft_strings_get(results->strings, disk->name)),
        [READS] = weft_table_integer(tally->counts[WEFT_BLOCK_READ]),
        [WRITES] = weft_table_integer(tally->counts[WEFT_BLOCK_WRITE]),
        [READ_BYTES] = weft_table_integer(tally->bytes[WEFT_BLOCK_READ]),
        [WRITTEN_BYTES] = weft_table_integer(tally->bytes[WEFT_BLOCK_WRITE]),
        [MEAN_QUEUE] = get_mean(tally->queue_ns, tally->n_timed),
        [MEAN_SERVICE] = get_mean(tally->service_ns, tally->n_timed),
        [SEQUENTIAL] = n_transfers > 0 ? weft_table_real((double)tally->n_sequential / n_transfers) : weft_table_null(),
        [FLUSHES] = weft_table_integer(tally->counts[WEFT_BLOCK_FLUSH]),
        [DISCARDS] = weft_table_integer(tally->counts[WEFT_BLOCK_DISCARD]),
        [ERRORS] = weft_table_integer(tally->n_errors),
        [INCOMPLETE] = weft_table_integer(tally->n_incomplete),
    };
    double traced_ns = fill_depths(cells, results->history, depth, range);

    cells[IOPS] = weft_table_real(n_transfers * 1e9 / traced_ns);
    cells[THROUGHPUT] = weft_table_integer(llround(MIN(n_bytes * 1e9 / traced_ns, 1e18)));
    for (gsize i = 0; i < G_N_ELEMENTS(percents); i++)
        cells[MEDIAN + i] = tally->n_timed > 0 ? weft_table_integer(tally->percentiles_ns[i]) : weft_table_null();
    weft_table_append(table, cells);
    if (tally->n_timed > 0)
        weft_table_set_lead(
            table, (WeftLead){WEFT_LEAD_RANGE, weft_disk_results_make_row_key(results, depth), tally->slowest});
}

WeftTable *
weft_disks_build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, N_COLUMNS);

    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        WeftDiskResults results = weft_disk_results_of(experiment, host);
        g_autofree Tally *tallies = results.n_disks > 0 ? take_census(&results, range) : NULL;

        for (guint i = 0; i < results.n_disks; i++)
            add_row(table, weft_experiment_get_host(experiment, host)->name, &results, &results.disks[i], &tallies[i],
                    range);
    }
    weft_table_sort(table, UTILIZATION, TRUE);
    return table;
}
