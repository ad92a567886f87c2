#include "chrome-entries.h"

#include "chrome-frames.h"
#include "json-value.h"
#include "reader.h"
#include "slice-writer.h"

#define MICROSECOND_POWER 3

typedef enum {
    PH,
    TS,
    PID,
    TID,
    NAME,
    CAT,
    ARGS,
    DUR,
    TDUR,
    ID,
    ID2,
    SCOPE,
    BIND_ID,
    FLOW_IN,
    FLOW_OUT,
    SF,
    STACK,
    WEIGHT,
    CPU,
    COMM,
    N_MEMBERS,
} Member;

struct WeftChromeEntries {
    WeftSliceWriter *writer;
    WeftChromeFrames *frames;
    GHashTable *owners; /* the numbers that were made up for names */
    GString *id;
    GString *chain;
    gint64 base_ns;
    gint64 some_time_ns;
    const WeftJson *members[N_MEMBERS + 1]; /* of the entry; the last is any other */
};

WeftChromeEntries *
weft_chrome_entries_new(const WeftInputFile *file, WeftEventSink *sink)
{
    WeftChromeEntries *self = g_new(WeftChromeEntries, 1);

    *self = (WeftChromeEntries){weft_slice_writer_new(sink, file->path), weft_chrome_frames_new(file),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL),
                                g_string_new(NULL)};
    return self;
}

void
weft_chrome_entries_free(WeftChromeEntries *self)
{
    weft_slice_writer_free(self->writer);
    weft_chrome_frames_free(self->frames);
    g_hash_table_unref(self->owners);
    g_string_free(self->id, TRUE);
    g_string_free(self->chain, TRUE);
    g_free(self);
}

void
weft_chrome_entries_set_base(WeftChromeEntries *self, gint64 base_ns)
{
    self->base_ns = base_ns;
}

/* The compiler turns these comparisons into one or two of words. */
static inline Member
identify(const char *key)
{
#define IS(text) (memcmp(key, text, sizeof(text)) == 0)
    switch (key[0]) {
    case 'p':
        return IS("ph") ? PH : IS("pid") ? PID : N_MEMBERS;
    case 't':
        return IS("ts") ? TS : IS("tid") ? TID : IS("tdur") ? TDUR : N_MEMBERS;
    case 'n':
        return IS("name") ? NAME : N_MEMBERS;
    case 'c':
        return IS("cat") ? CAT : IS("cpu") ? CPU : IS("comm") ? COMM : N_MEMBERS;
    case 'a':
        return IS("args") ? ARGS : N_MEMBERS;
    case 'd':
        return IS("dur") ? DUR : N_MEMBERS;
    case 'i':
        return IS("id") ? ID : IS("id2") ? ID2 : N_MEMBERS;
    case 's':
        return IS("sf") ? SF : IS("scope") ? SCOPE : IS("stack") ? STACK : N_MEMBERS;
    case 'b':
        return IS("bind_id") ? BIND_ID : N_MEMBERS;
    case 'f':
        return IS("flow_in") ? FLOW_IN : IS("flow_out") ? FLOW_OUT : N_MEMBERS;
    case 'w':
        return IS("weight") ? WEIGHT : N_MEMBERS;
    default:
        return N_MEMBERS;
    }
#undef IS
}

static const char *
get_text(const WeftChromeEntries *self, Member member)
{
    return weft_json_get_text(self->members[member]);
}

static WeftSliceOwner
read_owner(WeftChromeEntries *self, const WeftJson *value)
{
    WeftSliceOwner owner = {*weft_json_get_text(value) != '\0'};

    if (!owner.is_known || weft_json_to_scaled(value, 0, &owner.id))
        return owner;

    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(self->owners, value->text));

    if (number == 0) {
        number = g_hash_table_size(self->owners) + 1;
        g_hash_table_insert(self->owners, g_strdup(value->text), GUINT_TO_POINTER(number));
    }
    return (WeftSliceOwner){TRUE, -1 - (gint64)number, value->text};
}

static const char *
read_id(WeftChromeEntries *self)
{
    const WeftJson *second = self->members[ID2];
    const char *id = second != NULL && second->first != NULL ? second->first->text : get_text(self, ID);

    if (*get_text(self, SCOPE) == '\0')
        return id;
    return g_string_append(g_string_append_c(g_string_assign(self->id, get_text(self, SCOPE)), ':'), id)->str;
}

/* FALSE if it has no time. */
static gboolean
read_entry(WeftChromeEntries *self, const WeftJson *value, WeftSliceEntry *entry)
{
    gint64 time_ns = 0;

    memset(self->members, 0, sizeof self->members);
    for (const WeftJson *member = value->kind == WEFT_JSON_OBJECT ? value->first : NULL; member != NULL;
         member = member->next)
        self->members[identify(member->key)] = member;
    *entry = (WeftSliceEntry){.process = read_owner(self, self->members[PID]),
                              .name = get_text(self, NAME),
                              .category = get_text(self, CAT),
                              .id = read_id(self),
                              .args = self->members[ARGS]};
    entry->thread = read_owner(self, self->members[TID]);
    if (*get_text(self, FLOW_OUT) == 't')
        entry->flows = get_text(self, BIND_ID);
    else if (*get_text(self, FLOW_IN) == 't')
        entry->ended_flows = get_text(self, BIND_ID);
    if (!weft_json_to_scaled(self->members[TS], MICROSECOND_POWER, &time_ns) || ABS(time_ns) > WEFT_MAX_TIME_NS ||
        ABS(time_ns + self->base_ns) > WEFT_MAX_TIME_NS)
        return FALSE;
    entry->time_ns = time_ns + self->base_ns;
    return TRUE;
}

static void
write_sample(WeftChromeEntries *self, WeftSliceEntry entry, const char *class_name)
{
    const WeftJson *stack = self->members[STACK];
    gint64 weight = 1, cpu = WEFT_NO_CPU;

    g_string_truncate(self->chain, 0);
    if (self->members[SF] != NULL)
        weft_chrome_frames_append_chain(self->frames, get_text(self, SF), self->chain);
    for (const WeftJson *frame = stack != NULL ? stack->first : NULL; frame != NULL; frame = frame->next)
        weft_call_chain_append(self->chain, self->chain->len == 0, frame->text);
    if (self->members[COMM] != NULL)
        entry.thread.name = get_text(self, COMM);
    weft_json_to_scaled(self->members[WEIGHT], 0, &weight);
    weft_json_to_integer(self->members[CPU], &cpu);

    WeftLooseEvent *event = weft_slice_writer_begin(self->writer, &entry);

    weft_loose_event_set_scope(event, WEFT_SCOPE_CONTEXT);
    weft_loose_event_add_text(event, weft_slice_of(WEFT_SAMPLE_CHAIN), weft_slice_of(self->chain->str));
    weft_loose_event_add_signed(event, weft_slice_of(WEFT_SAMPLE_WEIGHT), weight);
    weft_loose_event_set_scope(event, WEFT_SCOPE_PAYLOAD);
    weft_slice_writer_end(self->writer, &entry, class_name, (int)CLAMP(cpu, WEFT_NO_CPU, G_MAXINT));
}

const char *
weft_chrome_entries_write(WeftChromeEntries *self, const WeftJson *value)
{
    WeftSliceEntry entry;
    gboolean has_time = read_entry(self, value, &entry);
    const char *phase = get_text(self, PH);
    const WeftJson *duration = self->members[self->members[DUR] != NULL ? DUR : TDUR];
    gint64 duration_ns = -1;

    if (phase[0] == '\0' || phase[1] != '\0')
        return _("an entry has no phase (“ph”)");
    if (*phase == 'M') {
        weft_slice_writer_add_chrome_metadata(self->writer, entry);
        return NULL;
    }
    if (!has_time)
        return _("an entry has no time (“ts”) that can be read");
    if (duration != NULL && duration->kind != WEFT_JSON_NULL && *phase == 'X' &&
        !weft_json_to_scaled(duration, MICROSECOND_POWER, &duration_ns))
        return _("an entry has a duration (“dur”) that cannot be read");
    if (*phase == 'P' && (self->members[SF] != NULL || self->members[STACK] != NULL))
        write_sample(self, entry, WEFT_SAMPLE);
    else
        weft_slice_writer_write_phase(self->writer, entry, *phase, duration_ns);
    self->some_time_ns = entry.time_ns;
    return NULL;
}

const char *
weft_chrome_entries_write_sample(WeftChromeEntries *self, const WeftJson *value)
{
    WeftSliceEntry entry;

    if (!read_entry(self, value, &entry))
        return _("an entry has no time (“ts”) that can be read");

    const char *name = g_steal_pointer(&entry.name);

    write_sample(self, entry, *name != '\0' ? name : WEFT_SAMPLE);
    return NULL;
}

gint64
weft_chrome_entries_finish(WeftChromeEntries *self)
{
    weft_slice_writer_finish(self->writer);
    return self->some_time_ns;
}
