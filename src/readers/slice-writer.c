#include "slice-writer.h"

#include "json-value.h"
#include "reader.h"

/* Arguments are typed fields, for filters and analyses. Each shape of them costs classes, so there are only so many,
 * and what is larger or deeper is JSON text. */
#define MAX_SHAPES 1000
#define MAX_MEMBERS 32
#define MAX_DEPTH 3

/* Beyond this, metadata is written at the earliest time so far. */
#define MAX_KEPT_METADATA (1u << 16)

typedef struct {
    WeftSliceEntry entry;
    const char *class_name;
    const char *args;
} Metadata;

struct WeftSliceWriter {
    WeftEventSink *sink;
    WeftLooseEvent *event;
    GHashTable *shapes;
    GString *text;
    GString *key;
    GArray *metadata;
    GStringChunk *metadata_texts;
    gint64 first_ns;
    gint64 last_ns;
    gint64 last_end_ns;
};

WeftSliceWriter *
weft_slice_writer_new(WeftEventSink *sink, const char *path)
{
    WeftSliceWriter *self = g_new(WeftSliceWriter, 1);

    *self = (WeftSliceWriter){sink,
                              weft_loose_event_new(sink, path),
                              g_hash_table_new(NULL, NULL),
                              g_string_new(NULL),
                              g_string_new(NULL),
                              g_array_new(FALSE, FALSE, sizeof(Metadata)),
                              g_string_chunk_new(4096),
                              G_MAXINT64,
                              G_MININT64,
                              G_MININT64};
    return self;
}

void
weft_slice_writer_free(WeftSliceWriter *self)
{
    weft_loose_event_free(self->event);
    g_hash_table_unref(self->shapes);
    g_string_free(self->text, TRUE);
    g_string_free(self->key, TRUE);
    g_array_unref(self->metadata);
    g_string_chunk_free(self->metadata_texts);
    g_free(self);
}

static inline void
add_text(WeftSliceWriter *self, WeftSlice key, const char *text)
{
    if (text != NULL && *text != '\0')
        weft_loose_event_add_text(self->event, key, weft_slice_of(text));
}

static gboolean
is_structure(const WeftJson *value, guint depth)
{
    return value->kind == WEFT_JSON_OBJECT && value->n_children > 0 && value->n_children <= MAX_MEMBERS &&
           depth < MAX_DEPTH;
}

static gsize
hash_shape(const WeftJson *object, guint depth)
{
    gsize hash = object->n_children;

    for (const WeftJson *member = object->first; member != NULL; member = member->next) {
        gsize kind = is_structure(member, depth + 1) ? hash_shape(member, depth + 1) : member->kind;

        hash = (hash * 8191 + g_str_hash(member->key)) * 8191 + kind;
    }
    return hash;
}

static gboolean
has_room_for(WeftSliceWriter *self, const WeftJson *object)
{
    gpointer shape = GSIZE_TO_POINTER(hash_shape(object, 0));

    return g_hash_table_contains(self->shapes, shape) ||
           (g_hash_table_size(self->shapes) < MAX_SHAPES && g_hash_table_add(self->shapes, shape));
}

static void
add_value(WeftSliceWriter *self, WeftSlice key, const WeftJson *value, guint depth)
{
    if (is_structure(value, depth)) {
        weft_loose_event_open(self->event, key);
        for (const WeftJson *member = value->first; member != NULL; member = member->next)
            add_value(self, weft_slice_of(member->key), member, depth + 1);
        weft_loose_event_close(self->event);
    } else if (value->kind == WEFT_JSON_NUMBER) {
        weft_loose_event_add_json_number(self->event, key, weft_slice_of(value->text));
    } else if (value->kind == WEFT_JSON_STRING) {
        weft_loose_event_add_text(self->event, key, weft_slice_of(value->text));
    } else if (value->kind == WEFT_JSON_BOOLEAN) {
        weft_loose_event_add_boolean(self->event, key, *value->text == 't');
    } else {
        weft_json_append(value, g_string_truncate(self->text, 0));
        weft_loose_event_add_text(self->event, key, (WeftSlice){self->text->str, self->text->len});
    }
}

static void
add_owner(WeftSliceWriter *self, WeftSliceOwner owner, WeftSlice id_key, WeftSlice name_key)
{
    if (owner.is_known)
        weft_loose_event_add_signed(self->event, id_key, owner.id);
    add_text(self, name_key, owner.name);
}

WeftLooseEvent *
weft_slice_writer_begin(WeftSliceWriter *self, const WeftSliceEntry *entry)
{
    weft_loose_event_set_scope(self->event, WEFT_SCOPE_CONTEXT);
    add_owner(self, entry->process, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PID), WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PROCESS));
    add_owner(self, entry->thread, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_TID), WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PROCNAME));
    weft_loose_event_set_scope(self->event, WEFT_SCOPE_PAYLOAD);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_NAME), entry->name);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_CATEGORY), entry->category);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_ID), entry->id);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_TRACK), entry->track);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_FLOWS), entry->flows);
    add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_ENDED_FLOWS), entry->ended_flows);
    return self->event;
}

void
weft_slice_writer_note_time(WeftSliceWriter *self, gint64 time_ns)
{
    self->first_ns = MIN(self->first_ns, time_ns);
    self->last_ns = MAX(self->last_ns, time_ns);
}

void
weft_slice_writer_end(WeftSliceWriter *self, const WeftSliceEntry *entry, const char *class_name, int cpu)
{
    const WeftJson *args = entry->args;

    if (args != NULL && (args->n_children > 0 || *args->text != '\0'))
        add_value(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_ARGS), args,
                  is_structure(args, 0) && has_room_for(self, args) ? 0 : MAX_DEPTH);
    weft_loose_event_write(self->event, weft_slice_of(class_name), entry->time_ns, cpu);
    weft_slice_writer_note_time(self, entry->time_ns);
}

void
weft_slice_writer_write_counter(WeftSliceWriter *self, const WeftSliceEntry *entry, double value)
{
    weft_loose_event_add_float(weft_slice_writer_begin(self, entry), WEFT_SLICE_OF_LITERAL(WEFT_SLICE_VALUE), value);
    weft_slice_writer_end(self, entry, WEFT_COUNTER, WEFT_NO_CPU);
}

/* Its arguments are its series. */
static void
write_counter(WeftSliceWriter *self, WeftSliceEntry entry)
{
    const WeftJson *args = entry.args != NULL && entry.args->kind == WEFT_JSON_OBJECT ? entry.args : NULL;
    const WeftJson *only = args != NULL && args->n_children == 1 ? args->first : NULL;
    double value = 0;

    g_string_assign(self->key, entry.name != NULL ? entry.name : "");
    if (entry.id != NULL && *entry.id != '\0')
        g_string_append_printf(self->key, "[%s]", entry.id);
    if (only != NULL && !g_str_equal(only->key, WEFT_SLICE_VALUE) && !g_str_equal(only->key, self->key->str))
        g_string_append(g_string_append_c(self->key, '.'), only->key);
    entry.name = self->key->str;
    entry.id = NULL;
    weft_slice_writer_begin(self, &entry);
    if (only != NULL && weft_json_to_double(only, &value)) {
        weft_loose_event_add_float(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_VALUE), value);
        entry.args = NULL;
    } else if (args != NULL && only == NULL && has_room_for(self, args)) {
        guint n_numbers = 0;

        weft_loose_event_open(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_VALUES));
        for (const WeftJson *member = args->first; member != NULL; member = member->next) {
            if (weft_json_to_double(member, &value)) {
                weft_loose_event_add_float(self->event, weft_slice_of(member->key), value);
                n_numbers++;
            }
        }
        weft_loose_event_close(self->event);
        entry.args = n_numbers == args->n_children ? NULL : args;
    }
    weft_slice_writer_end(self, &entry, WEFT_COUNTER, WEFT_NO_CPU);
}

void
weft_slice_writer_write_phase(WeftSliceWriter *self, WeftSliceEntry entry, char phase, gint64 duration_ns)
{
    static const char *const class_names[128] = {
        ['B'] = WEFT_SLICE_BEGIN,   ['E'] = WEFT_SLICE_END,     ['X'] = WEFT_SLICE_COMPLETE, ['i'] = WEFT_SLICE_INSTANT,
        ['I'] = WEFT_SLICE_INSTANT, ['R'] = WEFT_SLICE_INSTANT, ['b'] = WEFT_ASYNC_BEGIN,    ['e'] = WEFT_ASYNC_END,
        ['n'] = WEFT_ASYNC_INSTANT, ['S'] = WEFT_ASYNC_BEGIN,   ['F'] = WEFT_ASYNC_END,      ['T'] = WEFT_ASYNC_INSTANT,
        ['p'] = WEFT_ASYNC_INSTANT, ['s'] = WEFT_FLOW_BEGIN,    ['t'] = WEFT_FLOW_STEP,      ['f'] = WEFT_FLOW_END,
        ['N'] = "object:created",   ['O'] = "object:snapshot",  ['D'] = "object:deleted",    ['c'] = "clock_sync",
        ['v'] = "memory_dump",      ['V'] = "memory_dump",      ['('] = "context:enter",     [')'] = "context:leave",
        ['P'] = "profile",
    };
    const char *class_name = (guchar)phase < G_N_ELEMENTS(class_names) ? class_names[(guchar)phase] : NULL;

    if (phase == 'C') {
        write_counter(self, entry);
        return;
    }

    /* The older kind of async event does not nest: its name is a part of its id. */
    if ((phase == 'S' || phase == 'F' || phase == 'T' || phase == 'p') && entry.name != NULL && entry.id != NULL) {
        g_string_append(g_string_append_c(g_string_assign(self->key, entry.name), ':'), entry.id);
        entry.id = self->key->str;
    }
    weft_slice_writer_begin(self, &entry);

    /* Chrome gives no duration to a slice that was still open. */
    if (phase == 'X' && duration_ns < 0) {
        class_name = WEFT_SLICE_BEGIN;
    } else if (phase == 'X') {
        weft_loose_event_add_signed(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_DURATION), duration_ns);
        self->last_end_ns = MAX(self->last_end_ns, entry.time_ns + MIN(duration_ns, WEFT_MAX_TIME_NS));
    } else if (class_name == NULL) {
        weft_loose_event_add_text(self->event, WEFT_SLICE_OF_LITERAL("phase"), (WeftSlice){&phase, 1});
    }
    weft_slice_writer_end(self, &entry, class_name != NULL ? class_name : "unknown", WEFT_NO_CPU);
}

static const char *
keep_text(WeftSliceWriter *self, const char *text)
{
    return text != NULL ? g_string_chunk_insert(self->metadata_texts, text) : NULL;
}

static void
write_metadata(WeftSliceWriter *self)
{
    for (guint i = 0; i < self->metadata->len; i++) {
        Metadata *kept = &g_array_index(self->metadata, Metadata, i);

        kept->entry.time_ns = self->first_ns != G_MAXINT64 ? self->first_ns : kept->entry.time_ns;
        weft_slice_writer_begin(self, &kept->entry);
        add_text(self, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_ARGS), kept->args);
        weft_slice_writer_end(self, &kept->entry, kept->class_name, WEFT_NO_CPU);
    }
    g_array_set_size(self->metadata, 0);
    g_string_chunk_clear(self->metadata_texts);
}

void
weft_slice_writer_add_metadata(WeftSliceWriter *self, const WeftSliceEntry *entry, const char *class_name)
{
    Metadata kept = {{entry->time_ns, entry->process, entry->thread, keep_text(self, entry->name)},
                     keep_text(self, class_name)};

    kept.entry.process.name = keep_text(self, entry->process.name);
    kept.entry.thread.name = keep_text(self, entry->thread.name);
    if (entry->args != NULL) {
        weft_json_append(entry->args, g_string_truncate(self->text, 0));
        kept.args = keep_text(self, self->text->str);
    }
    if (g_array_append_val(self->metadata, kept)->len == MAX_KEPT_METADATA)
        write_metadata(self);
}

void
weft_slice_writer_add_chrome_metadata(WeftSliceWriter *self, WeftSliceEntry entry)
{
    gboolean is_of_thread = g_strcmp0(entry.name, "thread_name") == 0;

    if ((is_of_thread || g_strcmp0(entry.name, "process_name") == 0) && entry.args != NULL) {
        entry.name = weft_json_get_text(weft_json_get(entry.args, "name"));
        entry.args = NULL;
        weft_slice_writer_add_metadata(self, &entry, is_of_thread ? WEFT_NAME_OF_THREAD : WEFT_NAME_OF_PROCESS);
    } else {
        weft_slice_writer_add_metadata(self, &entry, "metadata:other");
    }
}

void
weft_slice_writer_finish(WeftSliceWriter *self)
{
    write_metadata(self);

    /* The trace itself lasts a nanosecond past its last event. */
    if (self->last_end_ns > self->last_ns + 1)
        weft_event_sink_set_environment(self->sink, WEFT_SLICE_OVERHANG,
                                        WEFT_DIGITS((guint64)(self->last_end_ns - self->last_ns - 1)));
}

void
weft_call_chain_append(GString *chain, gboolean is_first, const char *name)
{
    if (!is_first)
        g_string_append_c(chain, WEFT_SAMPLE_SEPARATOR);

    gsize start = chain->len;

    g_strdelimit(g_string_append(chain, name)->str + start, (char[]){WEFT_SAMPLE_SEPARATOR, '\0'}, ':');
}
