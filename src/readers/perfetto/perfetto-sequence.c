#include "perfetto-sequence.h"

#include "perfetto-clocks.h"

WeftPerfettoSequence *
weft_perfetto_sequence_new(void)
{
    WeftPerfettoSequence self = {.clocks = g_array_new(FALSE, FALSE, sizeof(WeftPerfettoOwnClock))};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_sequence_free(WeftPerfettoSequence *self)
{
    weft_perfetto_sequence_restart(self);
    g_array_unref(self->clocks);
    g_free(self);
}

void
weft_perfetto_sequence_restart(WeftPerfettoSequence *self)
{
    for (guint kind = 0; kind < WEFT_N_INTERNED_KINDS; kind++)
        g_clear_pointer(&self->interned[kind], g_hash_table_unref);
    g_clear_pointer(&self->totals, g_hash_table_unref);
    g_clear_pointer(&self->event_defaults, g_bytes_unref);
    g_clear_pointer(&self->sampled_event, g_free);
    self->default_clock = self->default_track = 0;
    self->is_whole = TRUE;
}

static void
interned_free(gpointer interned)
{
    g_free(((WeftInterned *)interned)->made);
    g_free(interned);
}

void
weft_perfetto_sequence_intern(WeftPerfettoSequence *self, WeftProto data)
{
    enum {
        ID = 1,
        TEXT
    };
    const guint messages = 1u << WEFT_INTERNED_SOURCE_LOCATION | 1u << WEFT_INTERNED_FRAME |
                           1u << WEFT_INTERNED_CALL_STACK | 1u << WEFT_INTERNED_MAPPING;

    for (WeftProtoField entry; weft_proto_next(&data, &entry);) {
        if (entry.number >= WEFT_N_INTERNED_KINDS)
            continue;

        gboolean is_message = (messages >> entry.number & 1) != 0;
        WeftSlice bytes = weft_proto_as_text(is_message ? entry.bytes : weft_proto_get(entry.bytes, TEXT).bytes);
        WeftInterned *interned = g_malloc(sizeof *interned + bytes.length + 1);
        guint8 *copy = memcpy(interned + 1, bytes.start, bytes.length);

        copy[bytes.length] = '\0';
        *interned =
            (WeftInterned){weft_proto_get(entry.bytes, ID).value, {copy, copy + bytes.length}, (const char *)copy};
        if (self->interned[entry.number] == NULL)
            self->interned[entry.number] = g_hash_table_new_full(g_int64_hash, g_int64_equal, interned_free, NULL);
        g_hash_table_add(self->interned[entry.number], interned);
    }
}

/* As perf calls it. */
static char *
dup_sampled_event(WeftProto timebase)
{
    enum {
        TRACEPOINT = 3,
        COUNTER = 4,
        NAME = 10,
        TRACEPOINT_NAME = 1
    };
    static const char *const counters[] = {
        [1] = "cpu-clock",  "page-faults",  "task-clock",    "context-switches",
        "cpu-migrations",   "minor-faults", "major-faults",  "alignment-faults",
        "emulation-faults", "cycles",       "instructions",  "cache-references",
        "cache-misses",     "branches",     "branch-misses", "bus-cycles",
    };
    guint64 counter = weft_proto_get(timebase, COUNTER).value;
    WeftSlice name = weft_proto_as_text(weft_proto_get(timebase, NAME).bytes);

    if (name.length == 0)
        name = weft_proto_as_text(weft_proto_get(weft_proto_get(timebase, TRACEPOINT).bytes, TRACEPOINT_NAME).bytes);
    if (name.length > 0)
        return g_strndup(name.start, name.length);
    return counter < G_N_ELEMENTS(counters) ? g_strdup(counters[counter]) : NULL;
}

void
weft_perfetto_sequence_set_defaults(WeftPerfettoSequence *self, WeftProto defaults)
{
    enum {
        OF_EVENTS = 11,
        OF_SAMPLES = 12,
        CLOCK = 58,
        EVENT_TRACK = 11,
        SAMPLE_TIMEBASE = 1
    };
    WeftProto of_events = weft_proto_get(defaults, OF_EVENTS).bytes;

    self->default_clock = weft_proto_get(defaults, CLOCK).value;
    self->default_track = weft_proto_get(of_events, EVENT_TRACK).value;
    g_clear_pointer(&self->event_defaults, g_bytes_unref);
    if (weft_proto_get_size(of_events) > 0)
        self->event_defaults = g_bytes_new(of_events.at, weft_proto_get_size(of_events));
    g_free(self->sampled_event);
    self->sampled_event =
        dup_sampled_event(weft_proto_get(weft_proto_get(defaults, OF_SAMPLES).bytes, SAMPLE_TIMEBASE).bytes);
}

WeftInterned *
weft_perfetto_sequence_find(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id)
{
    return self->interned[kind] != NULL ? g_hash_table_lookup(self->interned[kind], &id) : NULL;
}

WeftProto
weft_perfetto_sequence_get_message(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id)
{
    const WeftInterned *interned = weft_perfetto_sequence_find(self, kind, id);

    return interned != NULL ? interned->message : (WeftProto){0};
}

const char *
weft_perfetto_sequence_get_text(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id)
{
    const WeftInterned *interned = weft_perfetto_sequence_find(self, kind, id);

    return interned != NULL ? interned->text : NULL;
}

double
weft_perfetto_sequence_accumulate(WeftPerfettoSequence *self, gconstpointer track, double step)
{
    if (self->totals == NULL)
        self->totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    double *total = g_hash_table_lookup(self->totals, track);

    if (total == NULL)
        g_hash_table_insert(self->totals, (gpointer)track, total = g_new0(double, 1));
    return *total += step;
}
