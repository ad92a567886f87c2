#include "perfetto-track-events.h"

#include "json-value.h"
#include "perfetto-arguments.h"
#include "reader.h"

#define NS_PER_US 1000

enum {
    EVENT_TIME_STEP_US = 1,
    EVENT_CATEGORY_IDS = 3,
    EVENT_LEGACY = 6,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_EXTRA_VALUES = 12,
    EVENT_TIME_US = 16,
    EVENT_CATEGORY = 22,
    EVENT_NAME = 23,
    EVENT_VALUE = 30,
    EVENT_EXTRA_TRACKS = 31,
    EVENT_OLD_FLOWS = 36,
    EVENT_OLD_ENDED_FLOWS = 42,
    EVENT_REAL_VALUE = 44,
    EVENT_EXTRA_REAL_TRACKS = 45,
    EVENT_EXTRA_REAL_VALUES = 46,
    EVENT_FLOWS = 47,
    EVENT_ENDED_FLOWS = 48,
};

enum {
    TYPE_BEGIN = 1,
    TYPE_END,
    TYPE_INSTANT,
    TYPE_COUNTER
};

typedef struct {
    WeftProto message;
    WeftSliceEntry entry;
    guint64 type;
    guint64 uuid;
    gboolean has_time;
    gboolean has_extra_values;
    double value;
    WeftProto legacy;
} Event;

struct WeftPerfettoTrackEvents {
    WeftPerfettoImport *import;
    WeftPerfettoArguments *arguments;
    GString *category;
    GString *id;
    GString *flows;
    GString *ended_flows;
};

WeftPerfettoTrackEvents *
weft_perfetto_track_events_new(WeftPerfettoImport *import)
{
    WeftPerfettoTrackEvents self = {import,
                                    weft_perfetto_arguments_new(import),
                                    g_string_new(NULL),
                                    g_string_new(NULL),
                                    g_string_new(NULL),
                                    g_string_new(NULL)};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_track_events_free(WeftPerfettoTrackEvents *self)
{
    weft_perfetto_arguments_free(self->arguments);
    g_string_free(self->category, TRUE);
    g_string_free(self->id, TRUE);
    g_string_free(self->flows, TRUE);
    g_string_free(self->ended_flows, TRUE);
    g_free(self);
}

static void
add_to_list(GString *list, const char *item)
{
    g_string_append(list->len > 0 ? g_string_append_c(list, ',') : list, item);
}

/* The numbers in one field, which may be packed. */
static WeftProtoNumbers
get_numbers(WeftProto field_bytes, guint32 number)
{
    return (WeftProtoNumbers){field_bytes, number, number == EVENT_FLOWS || number == EVENT_ENDED_FLOWS};
}

static void
read_list(WeftPerfettoTrackEvents *self, WeftProtoNumbers numbers)
{
    for (guint64 id; weft_proto_numbers_next(&numbers, &id);) {
        if (numbers.number == EVENT_CATEGORY_IDS)
            add_to_list(self->category, weft_perfetto_import_get_text(self->import, WEFT_INTERNED_CATEGORY, id));
        else if (numbers.number == EVENT_FLOWS || numbers.number == EVENT_OLD_FLOWS)
            add_to_list(self->flows, WEFT_DIGITS(id));
        else
            add_to_list(self->ended_flows, WEFT_DIGITS(id));
    }
}

static void
read_old_time(WeftPerfettoImport *import, Event *event, const WeftProtoField *field)
{
    guint64 time_us = field->number == EVENT_TIME_US ? field->value : (import->sequence->time_us += field->value);

    event->entry.time_ns = weft_perfetto_import_convert(import, WEFT_PERFETTO_MONOTONIC, time_us * NS_PER_US);
    event->has_time = TRUE;
}

/* @bytes are those of @field, with its tag. */
static void
read_field(WeftPerfettoTrackEvents *self, Event *event, const WeftProtoField *field, WeftProto bytes)
{
    switch (field->number) {
    case EVENT_TIME_STEP_US:
    case EVENT_TIME_US:
        read_old_time(self->import, event, field);
        break;
    case EVENT_CATEGORY_IDS:
    case EVENT_FLOWS:
    case EVENT_OLD_FLOWS:
    case EVENT_ENDED_FLOWS:
    case EVENT_OLD_ENDED_FLOWS:
        read_list(self, get_numbers(bytes, field->number));
        break;
    case EVENT_CATEGORY:
        add_to_list(self->category, weft_perfetto_arguments_keep(self->arguments, field->bytes));
        break;
    case EVENT_NAME_ID:
        event->entry.name = weft_perfetto_import_get_text(self->import, WEFT_INTERNED_EVENT_NAME, field->value);
        break;
    case EVENT_NAME:
        event->entry.name = weft_perfetto_arguments_keep(self->arguments, field->bytes);
        break;
    case EVENT_LEGACY:
        event->legacy = field->bytes;
        break;
    case EVENT_TYPE:
        event->type = field->value;
        break;
    case EVENT_TRACK:
        event->uuid = field->value;
        break;
    case EVENT_VALUE:
    case EVENT_REAL_VALUE:
        event->value = weft_proto_field_to_double(field);
        break;
    case EVENT_EXTRA_VALUES:
    case EVENT_EXTRA_REAL_VALUES:
        event->has_extra_values = TRUE;
        break;
    case EVENT_EXTRA_TRACKS:
    case EVENT_EXTRA_REAL_TRACKS:
        break;
    default:
        if (!weft_perfetto_arguments_add(self->arguments, field) && field->type == WEFT_WIRE_BYTES)
            weft_place_tally_add(&self->import->tally, _("an argument of a type of the program's own is left out"));
    }
}

/* What Chrome's JSON has and track events lack. Returns the phase, or 0. */
static char
read_legacy(WeftPerfettoTrackEvents *self, Event *event, gint64 *duration_ns)
{
    enum {
        NAME_ID = 1,
        PHASE,
        DURATION_US,
        ID = 6,
        SCOPE,
        BIND_ID,
        LOCAL_ID = 10,
        GLOBAL_ID,
        FLOW = 13,
        PID = 18,
        TID
    };
    enum {
        FLOW_IN = 1
    };
    WeftProtoField fields[TID + 1];
    WeftSliceEntry *entry = &event->entry;

    WEFT_PROTO_SPREAD(event->legacy, fields);

    guint id = fields[LOCAL_ID].number != 0 ? LOCAL_ID : fields[GLOBAL_ID].number != 0 ? GLOBAL_ID : ID;

    if (fields[NAME_ID].number != 0)
        entry->name = weft_perfetto_import_get_text(self->import, WEFT_INTERNED_EVENT_NAME, fields[NAME_ID].value);
    if (fields[id].number != 0) {
        g_string_printf(self->id, "%s%s0x%" G_GINT64_MODIFIER "x",
                        weft_perfetto_arguments_keep(self->arguments, fields[SCOPE].bytes),
                        fields[SCOPE].number != 0 ? ":" : "", fields[id].value);
        entry->id = self->id->str;
    }
    if (fields[FLOW].value != 0)
        add_to_list(fields[FLOW].value == FLOW_IN ? self->ended_flows : self->flows,
                    WEFT_DIGITS(fields[BIND_ID].value));
    if (fields[PID].number != 0) {
        entry->process = (WeftSliceOwner){TRUE, (gint32)fields[PID].value};
        entry->thread = (WeftSliceOwner){0};
    }
    if (fields[TID].number != 0 && (gint32)fields[TID].value != -1)
        entry->thread =
            (WeftSliceOwner){TRUE, (gint32)fields[TID].value,
                             weft_perfetto_owners_get_thread_name(self->import->owners, (gint32)fields[TID].value)};
    if (fields[DURATION_US].number != 0 && fields[DURATION_US].value <= WEFT_MAX_TIME_NS / NS_PER_US)
        *duration_ns = (gint64)fields[DURATION_US].value * NS_PER_US;
    return (char)(fields[PHASE].value & 0x7f);
}

static double
scale(WeftPerfettoImport *import, const WeftPerfettoTrack *track, double value)
{
    return track->unit *
           (track->is_incremental ? weft_perfetto_sequence_accumulate(import->sequence, track, value) : value);
}

static void
write_counter(WeftPerfettoImport *import, const WeftPerfettoTrack *track, WeftSliceEntry entry, double value)
{
    const char *name = track->name != NULL ? track->name : track->field_name != NULL ? track->field_name : entry.name;
    g_autofree char *of_thread = NULL;

    entry.process = track->process;
    entry.thread = track->thread;
    entry.name = name != NULL ? name : "counter";
    if (track->thread.is_known) {
        of_thread = g_strdup_printf("%s[%" G_GINT64_FORMAT "]", entry.name, track->thread.id);
        entry.name = of_thread;
    }
    weft_slice_writer_write_counter(import->slices, &entry, value);
}

/* Counters that were read with the event. Those of the thread itself become fields of @out; with NULL, the others
 * become events. */
static void
read_extra_values(WeftPerfettoImport *import, const Event *event, gboolean are_real, WeftLooseEvent *out)
{
    WeftProtoNumbers values = {event->message, are_real ? EVENT_EXTRA_REAL_VALUES : EVENT_EXTRA_VALUES, are_real};
    WeftProtoNumbers tracks = {event->message, are_real ? EVENT_EXTRA_REAL_TRACKS : EVENT_EXTRA_TRACKS};
    WeftProtoField field = {.type = are_real ? WEFT_WIRE_FIXED64 : WEFT_WIRE_VARINT};
    GBytes *defaults = import->sequence->event_defaults;

    if (defaults != NULL && weft_proto_get(event->message, tracks.number).number == 0) {
        tracks.message.at = g_bytes_get_data(defaults, NULL);
        tracks.message.end = tracks.message.at + g_bytes_get_size(defaults);
    }
    for (guint64 uuid; weft_proto_numbers_next(&values, &field.value) && weft_proto_numbers_next(&tracks, &uuid);) {
        const WeftPerfettoTrack *track = weft_perfetto_owners_find_track(import->owners, uuid);

        if (track == NULL || (track->field_name != NULL) != (out != NULL))
            continue;

        double value = scale(import, track, weft_proto_field_to_double(&field));

        if (out == NULL)
            write_counter(import, track, (WeftSliceEntry){event->entry.time_ns}, value);
        else if (ABS(value) < (double)WEFT_MAX_TIME_NS)
            weft_loose_event_add_signed(out, weft_slice_of(track->field_name), (gint64)value);
    }
}

static void
write_slice(WeftPerfettoTrackEvents *self, Event *event, const WeftPerfettoTrack *track)
{
    static const char *const of_thread[] = {[TYPE_BEGIN] = WEFT_SLICE_BEGIN, WEFT_SLICE_END, WEFT_SLICE_INSTANT};
    static const char *const of_track[] = {[TYPE_BEGIN] = WEFT_ASYNC_BEGIN, WEFT_ASYNC_END, WEFT_ASYNC_INSTANT};
    WeftSliceEntry *entry = &event->entry;
    const char *category = NULL;
    gboolean is_async = !entry->thread.is_known || (track != NULL && !track->is_thread);

    /* A track alone pairs its begins and ends, so the category must not take part. */
    if (is_async) {
        category = g_steal_pointer(&entry->category);
        entry->id = g_string_assign(self->id, WEFT_DIGITS(event->uuid))->str;
        entry->track = track != NULL ? track->name : NULL;
    }

    WeftLooseEvent *out = weft_slice_writer_begin(self->import->slices, entry);

    if (category != NULL && *category != '\0')
        weft_loose_event_add_text(out, weft_slice_of("event_category"), weft_slice_of(category));
    if (event->has_extra_values)
        read_extra_values(self->import, event, FALSE, out);
    weft_slice_writer_end(self->import->slices, entry, (is_async ? of_track : of_thread)[event->type], WEFT_NO_CPU);
}

static void
write_legacy(WeftPerfettoTrackEvents *self, Event *event, char phase, gint64 duration_ns)
{
    WeftPerfettoImport *import = self->import;

    /* Chrome's phases have no such fields, but the totals must go on. */
    if (event->has_extra_values) {
        read_extra_values(import, event, FALSE, import->event);
        weft_loose_event_discard(import->event);
    }
    if (phase == 'M')
        weft_slice_writer_add_chrome_metadata(import->slices, event->entry);
    else
        weft_slice_writer_write_phase(import->slices, event->entry, phase != '\0' ? phase : '?', duration_ns);
}

static const WeftPerfettoTrack *
find_owners(WeftPerfettoImport *import, Event *event)
{
    const WeftPerfettoSequence *sequence = import->sequence;
    const WeftPerfettoTrack *track = weft_perfetto_owners_find_track(import->owners, event->uuid);

    if (track != NULL) {
        event->entry.process = track->process;
        event->entry.thread = track->thread;
    } else if (event->uuid == 0 && sequence->has_thread) {
        event->entry.process = (WeftSliceOwner){TRUE, sequence->pid};
        event->entry.thread =
            (WeftSliceOwner){TRUE, sequence->tid, weft_perfetto_owners_get_thread_name(import->owners, sequence->tid)};
    }
    if (event->entry.process.is_known)
        weft_perfetto_owners_introduce(import->owners, event->entry.process.id, import->slices);
    return track;
}

static gboolean
read_event(WeftPerfettoTrackEvents *self, Event *event)
{
    WeftProto rest = event->message;
    WeftProtoField field;

    g_string_truncate(self->category, 0);
    g_string_truncate(self->flows, 0);
    g_string_truncate(self->ended_flows, 0);
    event->entry.args = weft_perfetto_arguments_restart(self->arguments);
    for (const guint8 *start = rest.at; weft_proto_next(&rest, &field); start = rest.at)
        read_field(self, event, &field, (WeftProto){start, rest.at});
    if (rest.at != rest.end)
        weft_perfetto_import_note_damage(self->import);
    else if (!event->has_time)
        weft_place_tally_add(&self->import->tally, _("a packet has no time, and is left out"));
    return rest.at == rest.end && event->has_time;
}

void
weft_perfetto_track_events_write(WeftPerfettoTrackEvents *self, WeftProto message)
{
    WeftPerfettoImport *import = self->import;
    Event event = {message, {import->time_ns}, .uuid = import->sequence->default_track, .has_time = import->has_time};
    gint64 duration_ns = -1;

    if (!read_event(self, &event))
        return;

    const WeftPerfettoTrack *track = find_owners(import, &event);
    char phase = event.legacy.at != NULL ? read_legacy(self, &event, &duration_ns) : '\0';

    event.entry.category = self->category->str;
    event.entry.flows = self->flows->str;
    event.entry.ended_flows = self->ended_flows->str;
    if (event.type == 0 && track != NULL && !track->is_thread)
        event.type = phase == 'B' ? TYPE_BEGIN : phase == 'E' ? TYPE_END : 0;
    if (event.type == TYPE_COUNTER && track == NULL)
        write_counter(import, &(WeftPerfettoTrack){0}, event.entry, event.value);
    else if (event.type == TYPE_COUNTER)
        write_counter(import, track, event.entry, scale(import, track, event.value));
    else if (event.type >= TYPE_BEGIN && event.type <= TYPE_INSTANT)
        write_slice(self, &event, track);
    else
        write_legacy(self, &event, phase, duration_ns);
    for (guint are_real = 0; are_real < 2 && event.has_extra_values; are_real++)
        read_extra_values(import, &event, (gboolean)are_real, NULL);
}
