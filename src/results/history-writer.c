#include "history-writer.h"

#include "datum-codec.h"
#include "results-format.h"
#include "run-packer.h"

#include <stdbool.h>

/* A slice waits for enough intervals an attribute to make its run worth the header, within these bounds. */
#define MIN_SLICE_INTERVALS (1u << 17)
#define MAX_SLICE_INTERVALS (1u << 21)
#define INTERVALS_PER_RUN 64

/* Slices also grow with the history, up to a point, so that opening a long one and drawing all of it touch few runs. */
#define GROWTH_DIVISOR 32
#define MAX_GROWN_INTERVALS (1u << 19)

/* There are more logs than the processor follows by itself. */
#define CHANGES_FETCHED_AHEAD 8

typedef struct {
    gint64 start_ns; /* of the open interval; once closed, the end of the last */

    /* The closed intervals that await a slice, with room for two more changes to end them. An attribute has a log just
     * while it is among the changed. */
    WeftRunChange *log;
    guint32 n_logged;
    guint32 log_capacity;

    guint64 value; /* not beside the start, or the two would be copied as one, which stalls on their stores */
    WeftRunningTotals *totals; /* NULL until it has had a run */
    bool is_open;
} Track;

struct WeftHistoryWriter {
    const WeftSchema *schema;
    WeftStringPool *strings;
    WeftDatumEncoder *data;
    GArray *entries; /* of WeftAttributeEntry */
    GArray *tracks;  /* of Track */
    GArray *changed; /* of WeftAttribute */
    gsize n_logged;
    guint64 n_written;
    GByteArray *slice;
};

static Track *
get_track(const WeftHistoryWriter *self, WeftAttribute attribute)
{
    return &g_array_index(self->tracks, Track, attribute);
}

WeftHistoryWriter *
weft_history_writer_new(const WeftSchema *schema, WeftStringPool *strings)
{
    WeftHistoryWriter *self = g_new0(WeftHistoryWriter, 1);

    self->schema = schema;
    self->strings = strings;
    self->data = weft_datum_encoder_new();
    self->entries = g_array_new(FALSE, FALSE, sizeof(WeftAttributeEntry));
    self->tracks = g_array_new(FALSE, FALSE, sizeof(Track));
    self->changed = g_array_new(FALSE, FALSE, sizeof(WeftAttribute));
    self->slice = g_byte_array_new();
    weft_history_writer_add_folder(self, WEFT_ATTRIBUTE_ROOT, "");
    return self;
}

void
weft_history_writer_free(WeftHistoryWriter *self)
{
    for (guint i = 0; i < self->tracks->len; i++) {
        g_free(get_track(self, i)->log);
        g_free(get_track(self, i)->totals);
    }
    weft_datum_encoder_free(self->data);
    g_array_unref(self->entries);
    g_array_unref(self->tracks);
    g_array_unref(self->changed);
    g_byte_array_unref(self->slice);
    g_free(self);
}

WeftAttribute
weft_history_writer_add(WeftHistoryWriter *self, WeftAttribute parent, const char *name, guint type)
{
    WeftAttributeEntry entry = {parent, weft_string_pool_add(self->strings, name, strlen(name)), type};
    Track track = {0};

    g_array_append_val(self->entries, entry);
    g_array_append_val(self->tracks, track);
    return self->entries->len - 1;
}

WeftAttribute
weft_history_writer_add_folder(WeftHistoryWriter *self, WeftAttribute parent, const char *name)
{
    return weft_history_writer_add(self, parent, name, WEFT_NO_TYPE);
}

WeftAttribute
weft_history_writer_add_data(WeftHistoryWriter *self, WeftAttribute parent, const char *name)
{
    return weft_history_writer_add(self, parent, name, WEFT_DATUM_TYPE);
}

G_GNUC_NO_INLINE static void
grow_log(WeftHistoryWriter *self, WeftAttribute attribute, Track *track)
{
    if (track->log == NULL)
        g_array_append_val(self->changed, attribute);
    track->log_capacity = track->log_capacity * 2 + 1;
    track->log = g_renew(WeftRunChange, track->log, (gsize)track->log_capacity + 2);
}

static inline void
log_open_interval(WeftHistoryWriter *self, WeftAttribute attribute, Track *track, gint64 end_ns)
{
    if (G_UNLIKELY(track->n_logged == track->log_capacity))
        grow_log(self, attribute, track);
    __builtin_prefetch(&track->log[MIN(track->n_logged + CHANGES_FETCHED_AHEAD, track->log_capacity)], 1);
    track->log[track->n_logged++] = (WeftRunChange){track->start_ns, track->value};
    track->start_ns = end_ns;
    self->n_logged++;
}

void
weft_history_writer_set(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns, guint64 value)
{
    Track *track = get_track(self, attribute);

    if (G_UNLIKELY(!track->is_open)) {
        track->is_open = true;
        track->start_ns = time_ns;
    } else if (value == track->value) {
        return;
    } else if (G_LIKELY(time_ns > track->start_ns)) {
        log_open_interval(self, attribute, track, time_ns);
    } else if (track->n_logged > 0 && track->log[track->n_logged - 1].value == value) {
        track->start_ns = track->log[--track->n_logged].time_ns;
        self->n_logged--;
    }
    track->value = value;
}

void
weft_history_writer_put(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns, WeftDatum datum)
{
    Track *track = get_track(self, attribute);

    if (G_UNLIKELY(!track->is_open)) {
        track->is_open = true;
        track->start_ns = time_ns;
    } else if (time_ns > track->start_ns) {
        log_open_interval(self, attribute, track, time_ns);
    }
    track->value = weft_datum_encoder_encode(self->data, attribute, datum);
}

void
weft_history_writer_close(WeftHistoryWriter *self, WeftAttribute attribute, gint64 time_ns)
{
    Track *track = get_track(self, attribute);

    if (track->is_open && time_ns > track->start_ns)
        log_open_interval(self, attribute, track, time_ns);
    track->is_open = false;
}

static gboolean
is_open_before(const Track *track, gint64 now_ns)
{
    return track->is_open && track->start_ns < now_ns;
}

/* With a @now_ns other than G_MININT64, this is a tail: it takes in the open interval and changes nothing. */
static void
pack_attribute(WeftHistoryWriter *self, WeftAttribute attribute, gint64 now_ns, gsize run_offset)
{
    Track *track = get_track(self, attribute);
    WeftRunChange no_log[2];
    WeftRunChange *changes = track->log != NULL ? track->log : no_log;
    guint32 type = g_array_index(self->entries, WeftAttributeEntry, attribute).type;
    WeftRunInput input = {attribute, weft_schema_get_type(self->schema, type), track->n_logged, changes, NULL};
    WeftRunningTotals totals;

    g_assert(input.type != NULL);
    changes[input.n_intervals] = (WeftRunChange){track->start_ns, track->value};
    if (is_open_before(track, now_ns))
        changes[++input.n_intervals].time_ns = now_ns;
    if (input.type->summary != WEFT_SUMMARY_NONE && (now_ns != G_MININT64 || !track->is_open)) {
        totals = track->totals != NULL ? *track->totals : (WeftRunningTotals){0};
        input.totals = &totals;
    } else if (input.type->summary != WEFT_SUMMARY_NONE) {
        track->totals = track->totals != NULL ? track->totals : g_new0(WeftRunningTotals, 1);
        input.totals = track->totals;
    }
    weft_run_pack(&input, self->slice, run_offset);
}

static gboolean
write_slice(WeftHistoryWriter *self, const GArray *attributes, gint64 now_ns, WeftBlockWriter *out, GError **error)
{
    guint64 n_runs = attributes->len;

    if (n_runs == 0)
        return TRUE;
    g_byte_array_set_size(self->slice, (guint)(sizeof n_runs + n_runs * sizeof(WeftRun)));
    memcpy(self->slice->data, &n_runs, sizeof n_runs);
    for (guint i = 0; i < attributes->len; i++)
        pack_attribute(self, g_array_index(attributes, WeftAttribute, i), now_ns, sizeof n_runs + i * sizeof(WeftRun));
    return weft_block_writer_append(out, WEFT_RESULTS_BLOCK_HISTORY_SLICE, self->slice->data, self->slice->len, error);
}

/* A log that was well used is kept for the next slice, which spares growing it again. */
static void
empty_logs(WeftHistoryWriter *self)
{
    guint n_kept = 0;

    for (guint i = 0; i < self->changed->len; i++) {
        WeftAttribute attribute = g_array_index(self->changed, WeftAttribute, i);
        Track *track = get_track(self, attribute);

        if (track->is_open && track->n_logged > track->log_capacity / 4) {
            g_array_index(self->changed, WeftAttribute, n_kept++) = attribute;
        } else {
            g_clear_pointer(&track->log, g_free);
            track->log_capacity = 0;
        }
        track->n_logged = 0;
        if (!track->is_open)
            g_clear_pointer(&track->totals, g_free);
    }
    g_array_set_size(self->changed, n_kept);
    self->n_written += self->n_logged;
    self->n_logged = 0;
}

gboolean
weft_history_writer_flush(WeftHistoryWriter *self, WeftBlockWriter *out, GError **error)
{
    guint64 wanted = MAX((guint64)self->changed->len * INTERVALS_PER_RUN,
                         MIN(self->n_written / GROWTH_DIVISOR, MAX_GROWN_INTERVALS));

    if (!weft_datum_encoder_flush(self->data, out, error))
        return FALSE;
    if (self->n_logged < CLAMP(wanted, MIN_SLICE_INTERVALS, MAX_SLICE_INTERVALS))
        return TRUE;

    g_autoptr(GArray) attributes = g_array_sized_new(FALSE, FALSE, sizeof(WeftAttribute), self->changed->len);

    for (guint i = 0; i < self->changed->len; i++) {
        WeftAttribute attribute = g_array_index(self->changed, WeftAttribute, i);

        if (get_track(self, attribute)->n_logged > 0)
            g_array_append_val(attributes, attribute);
    }
    if (!write_slice(self, attributes, G_MININT64, out, error))
        return FALSE;
    empty_logs(self);
    return TRUE;
}

gboolean
weft_history_writer_write_tail(WeftHistoryWriter *self, gint64 now_ns, WeftBlockWriter *out, GError **error)
{
    g_autoptr(GArray) attributes = g_array_new(FALSE, FALSE, sizeof(WeftAttribute));

    for (WeftAttribute attribute = 0; attribute < self->tracks->len; attribute++) {
        const Track *track = get_track(self, attribute);

        if (track->n_logged > 0 || is_open_before(track, now_ns))
            g_array_append_val(attributes, attribute);
    }
    return write_slice(self, attributes, MAX(now_ns, G_MININT64 + 1), out, error) &&
           weft_datum_encoder_write_tail(self->data, out, error) &&
           weft_block_writer_append(out, WEFT_RESULTS_BLOCK_ATTRIBUTES, (const guint8 *)self->entries->data,
                                    self->entries->len * sizeof(WeftAttributeEntry), error);
}
