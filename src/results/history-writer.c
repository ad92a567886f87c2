#include "history-writer.h"

#include "datum-codec.h"
#include "results-format.h"
#include "run-packer.h"

#include <stdbool.h>

/* A slice waits for enough intervals an attribute to make its run worth the header, within these bounds. */
#define MIN_SLICE_INTERVALS (1u << 18)
#define MAX_SLICE_INTERVALS (1u << 21)
#define INTERVALS_PER_RUN 16

#define NOT_LOGGED G_MAXUINT32

/* A closed interval that awaits its slice. It ends where the attribute's next one starts. */
typedef struct {
    gint64 start_ns;
    guint64 value;
    WeftAttribute attribute; /* the root, if it was reopened */
    guint32 previous;        /* of that attribute in the log, or NOT_LOGGED */
} LogEntry;

typedef struct {
    gint64 start_ns; /* of the open interval; once closed, the end of the last */
    guint64 value;
    WeftRunningTotals *totals; /* NULL until it has had a run */
    guint32 last_logged;
    guint32 n_logged;
    guint32 place; /* while a slice is gathered: where its next interval goes */
    bool is_open;
    bool is_listed; /* among the changed */
} Track;

struct WeftHistoryWriter {
    const WeftSchema *schema;
    WeftStringPool *strings;
    WeftDatumEncoder *data;
    GArray *entries; /* of WeftAttributeEntry */
    GArray *tracks;  /* of Track */
    GArray *changed; /* of WeftAttribute: those in the log */

    LogEntry *log;
    guint32 log_length;
    guint32 log_capacity;

    /* Kept from slice to slice, to spare the page faults. */
    GArray *bounds;
    GArray *values;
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
    self->bounds = g_array_new(FALSE, FALSE, sizeof(guint64));
    self->values = g_array_new(FALSE, FALSE, sizeof(guint64));
    self->slice = g_byte_array_new();
    weft_history_writer_add_folder(self, WEFT_ATTRIBUTE_ROOT, "");
    return self;
}

void
weft_history_writer_free(WeftHistoryWriter *self)
{
    for (guint i = 0; i < self->tracks->len; i++)
        g_free(get_track(self, i)->totals);
    weft_datum_encoder_free(self->data);
    g_array_unref(self->entries);
    g_array_unref(self->tracks);
    g_array_unref(self->changed);
    g_array_unref(self->bounds);
    g_array_unref(self->values);
    g_byte_array_unref(self->slice);
    g_free(self->log);
    g_free(self);
}

WeftAttribute
weft_history_writer_add(WeftHistoryWriter *self, WeftAttribute parent, const char *name, guint type)
{
    WeftAttributeEntry entry = {parent, weft_string_pool_add(self->strings, name, strlen(name)), type};
    Track track = {.last_logged = NOT_LOGGED};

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

static inline void
log_open_interval(WeftHistoryWriter *self, WeftAttribute attribute, Track *track, gint64 end_ns)
{
    if (G_UNLIKELY(self->log_length == self->log_capacity)) {
        self->log_capacity = MAX(self->log_capacity * 2, 1024);
        self->log = g_renew(LogEntry, self->log, self->log_capacity);
    }
    if (G_UNLIKELY(!track->is_listed)) {
        g_array_append_val(self->changed, attribute);
        track->is_listed = true;
    }
    self->log[self->log_length] = (LogEntry){track->start_ns, track->value, attribute, track->last_logged};
    track->last_logged = self->log_length++;
    track->n_logged++;
    track->start_ns = end_ns;
}

static void
reopen_last_interval(WeftHistoryWriter *self, Track *track)
{
    LogEntry *last = &self->log[track->last_logged];

    track->start_ns = last->start_ns;
    track->last_logged = last->previous;
    track->n_logged--;
    last->attribute = WEFT_ATTRIBUTE_ROOT;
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
    } else if (track->n_logged > 0 && self->log[track->last_logged].value == value) {
        reopen_last_interval(self, track);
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

/* Sorts the log by attribute into the bounds and values, leaving room after each for an open interval and its end. */
static void
gather_log(WeftHistoryWriter *self, const GArray *attributes)
{
    guint32 size = 0;

    for (guint i = 0; i < attributes->len; i++) {
        Track *track = get_track(self, g_array_index(attributes, WeftAttribute, i));

        track->place = size;
        size += track->n_logged + 2;
    }
    g_array_set_size(self->bounds, size);
    g_array_set_size(self->values, size);

    guint64 *bounds = (guint64 *)self->bounds->data;
    guint64 *values = (guint64 *)self->values->data;
    Track *tracks = get_track(self, 0);

    for (const LogEntry *entry = self->log; entry < self->log + self->log_length; entry++) {
        if (entry->attribute == WEFT_ATTRIBUTE_ROOT)
            continue;

        guint32 place = tracks[entry->attribute].place++;

        bounds[place] = (guint64)entry->start_ns;
        values[place] = entry->value;
    }
}

/* With a @now_ns other than G_MININT64, this is a tail: it takes in the open interval and changes nothing. */
static void
pack_attribute(WeftHistoryWriter *self, WeftAttribute attribute, gint64 now_ns, gsize run_offset)
{
    Track *track = get_track(self, attribute);
    guint64 *bounds = &g_array_index(self->bounds, guint64, track->place - track->n_logged);
    guint64 *values = &g_array_index(self->values, guint64, track->place - track->n_logged);
    guint32 type = g_array_index(self->entries, WeftAttributeEntry, attribute).type;
    WeftRunInput input = {attribute, weft_schema_get_type(self->schema, type), track->n_logged, bounds, values, NULL};
    WeftRunningTotals totals;

    bounds[input.n_intervals] = (guint64)track->start_ns;
    if (is_open_before(track, now_ns)) {
        values[input.n_intervals++] = track->value;
        bounds[input.n_intervals] = (guint64)now_ns;
    }
    if (input.type->summary != WEFT_SUMMARY_NONE && now_ns != G_MININT64) {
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
    gather_log(self, attributes);
    g_byte_array_set_size(self->slice, (guint)(sizeof n_runs + n_runs * sizeof(WeftRun)));
    memcpy(self->slice->data, &n_runs, sizeof n_runs);
    for (guint i = 0; i < attributes->len; i++)
        pack_attribute(self, g_array_index(attributes, WeftAttribute, i), now_ns, sizeof n_runs + i * sizeof(WeftRun));
    return weft_block_writer_append(out, WEFT_RESULTS_BLOCK_HISTORY_SLICE, self->slice->data, self->slice->len, error);
}

gboolean
weft_history_writer_flush(WeftHistoryWriter *self, WeftBlockWriter *out, GError **error)
{
    gsize wanted = (gsize)self->changed->len * INTERVALS_PER_RUN;

    if (!weft_datum_encoder_flush(self->data, out, error))
        return FALSE;
    if (self->log_length < CLAMP(wanted, MIN_SLICE_INTERVALS, MAX_SLICE_INTERVALS))
        return TRUE;

    g_autoptr(GArray) attributes = g_array_sized_new(FALSE, FALSE, sizeof(WeftAttribute), self->changed->len);

    for (guint i = 0; i < self->changed->len; i++) {
        WeftAttribute attribute = g_array_index(self->changed, WeftAttribute, i);

        if (get_track(self, attribute)->n_logged > 0)
            g_array_append_val(attributes, attribute);
    }
    if (!write_slice(self, attributes, G_MININT64, out, error))
        return FALSE;
    for (guint i = 0; i < self->changed->len; i++) {
        Track *track = get_track(self, g_array_index(self->changed, WeftAttribute, i));

        track->is_listed = false;
        track->n_logged = 0;
        track->last_logged = NOT_LOGGED;
        if (!track->is_open)
            g_clear_pointer(&track->totals, g_free);
    }
    g_array_set_size(self->changed, 0);
    self->log_length = 0;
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
