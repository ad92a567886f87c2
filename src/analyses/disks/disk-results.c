#include "disk-results.h"

#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_TOLD_OWNERS 3

/* One interrupt completes no more than a queue holds. */
#define AWAITED_REACH 256

/* Tooltips ask, and cannot wait. */
#define AHEAD_REACH 65536

WeftDiskResults
weft_disk_results_of(const WeftExperiment *experiment, guint host)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_disk_analysis, host);
    gsize size = 0;

    if (results == NULL)
        return (WeftDiskResults){0};

    const guint8 *records = weft_results_get_records(results, WEFT_DISK_RECORDS, &size);

    return (WeftDiskResults){host,
                             weft_results_get_history(results),
                             weft_results_get_segments(results),
                             weft_results_get_strings(results),
                             (const WeftDiskRecord *)records,
                             (guint)(size / sizeof(WeftDiskRecord)),
                             weft_segments_get_count(weft_results_get_segments(results))};
}

/* 0 for null. */
static gint64
get_number(const WeftSegmentSlice *slice, guint64 row, WeftRequestField field)
{
    WeftColumn values = weft_segment_slice_get_field(slice, field).values;

    return weft_column_get_signed(&values, row - slice->first_row);
}

static const char *
get_text(const WeftDiskResults *self, const WeftSegmentSlice *slice, guint64 row, WeftRequestField field)
{
    return weft_strings_get(self->strings, (guint64)get_number(slice, row, field));
}

WeftDiskRequest
weft_disk_results_get_request(const WeftDiskResults *self, guint64 row)
{
    const WeftSegmentSlice *slice = weft_segments_find_slice(self->segments, row);
    WeftRange range = weft_segment_slice_get_range(slice, row - slice->first_row);

    return (WeftDiskRequest){
        row,
        range,
        get_number(slice, row, WEFT_REQUEST_SUBMIT_NS),
        range.start_ns + get_number(slice, row, WEFT_REQUEST_QUEUE_NS),
        get_text(self, slice, row, WEFT_REQUEST_DEVICE),
        get_text(self, slice, row, WEFT_REQUEST_OPERATION),
        get_number(slice, row, WEFT_REQUEST_SECTOR),
        get_number(slice, row, WEFT_REQUEST_BYTES),
        (gint32)get_number(slice, row, WEFT_REQUEST_TID),
        get_text(self, slice, row, WEFT_REQUEST_COMM),
        get_text(self, slice, row, WEFT_REQUEST_CALL),
    };
}

guint64
weft_disk_results_count_before(const WeftDiskResults *self, gint64 time_ns)
{
    guint64 low = 0, high = self->n_requests;

    while (low < high) {
        guint64 middle = low + (high - low) / 2;
        const WeftSegmentSlice *slice = weft_segments_find_slice(self->segments, middle);

        if (weft_segment_slice_get_range(slice, middle - slice->first_row).end_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean
weft_disk_results_find_awaited(const WeftDiskResults *self, gint32 tid, WeftRange wait, WeftDiskRequest *request)
{
    guint64 first = weft_disk_results_count_before(self, wait.start_ns);
    guint64 end = weft_disk_results_count_before(self, wait.end_ns + 1), found = end - 1;

    if (first == end)
        return FALSE;
    for (guint64 row = end; row-- > first && end - row <= AWAITED_REACH;) {
        if (get_number(weft_segments_find_slice(self->segments, row), row, WEFT_REQUEST_TID) == tid) {
            found = row;
            break;
        }
    }
    *request = weft_disk_results_get_request(self, found);
    return TRUE;
}

GArray *
weft_disk_results_dup_ahead(const WeftDiskResults *self, const WeftDiskRequest *request)
{
    GArray *ahead = g_array_new(FALSE, FALSE, sizeof(WeftDiskRequest));

    for (guint64 row = request->row; row-- > 0 && request->row - row <= AHEAD_REACH;) {
        WeftDiskRequest other = weft_disk_results_get_request(self, row);

        if (other.range.end_ns <= request->submit_ns)
            break;
        if (other.device == request->device && other.issue_ns <= request->issue_ns)
            g_array_append_val(ahead, other);
    }
    return ahead;
}

guint64
weft_disk_results_find_row_key(const WeftDiskResults *self, const char *device)
{
    for (const WeftDiskRecord *disk = self->disks; disk < self->disks + self->n_disks; disk++) {
        if (g_str_equal(weft_strings_get(self->strings, disk->name), device))
            return weft_disk_results_make_row_key(self, disk->depths[WEFT_QUEUE_IN_FLIGHT]);
    }
    return 0;
}

char *
weft_disk_request_describe(const WeftDiskRequest *self)
{
    g_autofree char *device = weft_text_dup_printable(self->device);
    g_autofree char *name = g_strjoin(" ", device, self->operation, NULL);
    g_autofree char *size = weft_format_quantity((double)self->n_bytes, "B");
    g_autofree char *sector = g_strdup_printf("%" G_GINT64_FORMAT, self->sector);

    /* Translators: as in "vdb write, 4 KiB at sector 304". */
    return self->n_bytes > 0 ? g_strdup_printf(_("%s, %s at sector %s"), name, size, sector) : g_steal_pointer(&name);
}

typedef struct {
    const WeftDiskRequest *first;
    guint count;
} Owner;

static int
compare_owners(gconstpointer a, gconstpointer b)
{
    return (int)((const Owner *)b)->count - (int)((const Owner *)a)->count;
}

static GArray *
list_owners(const GArray *requests)
{
    GArray *owners = g_array_new(FALSE, FALSE, sizeof(Owner));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < requests->len; i++) {
        Owner owner = {&g_array_index(requests, WeftDiskRequest, i)};
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GINT_TO_POINTER(owner.first->tid)));

        if (place == 0) {
            place = g_array_append_val(owners, owner)->len;
            g_hash_table_insert(places, GINT_TO_POINTER(owner.first->tid), GUINT_TO_POINTER(place));
        }
        g_array_index(owners, Owner, place - 1).count++;
    }
    g_array_sort(owners, compare_owners);
    return owners;
}

char *
weft_disk_requests_describe_owners(const GArray *requests)
{
    g_autoptr(GArray) owners = list_owners(requests);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(owners->len, MAX_TOLD_OWNERS); i++) {
        const Owner *owner = &g_array_index(owners, Owner, i);
        g_autofree char *comm = weft_text_dup_printable(owner->first->comm);
        g_autofree char *name = owner->first->tid != 0 ? g_strdup_printf("%s (%d)", comm, owner->first->tid)
                                                       : g_strdup(_("a thread that was not traced"));

        g_string_append(text, i > 0 ? ", " : "");
        /* Translators: how many disk requests, as in "3 from fio (42)". */
        g_string_append_printf(text, _("%u from %s"), owner->count, name);
    }
    return g_string_free(g_string_append(text, owners->len > MAX_TOLD_OWNERS ? ", …" : ""), FALSE);
}
