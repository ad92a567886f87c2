#include "span-writer.h"

#include "clock-map.h"
#include "json-value.h"
#include "loose-event.h"
#include "reader.h"
#include "units.h"

/* "key=value" after "key=value", each terminated. */
typedef GString Tags;

typedef struct {
    WeftSpanEntry entry;
    WeftSlice tags[WEFT_N_TAG_OWNERS];
} Span;

/* What some tags say. Text is in them. */
typedef struct {
    const char *service;
    const char *host;
    const char *pid;
    const char *tid;
    const char *kind;
    const char *error;
    const char *status;
} Meanings;

struct WeftSpanWriter {
    WeftLooseEvent *event;
    Tags *tags[WEFT_N_TAG_OWNERS];
    GHashTable *origins; /* from key to Tags */
    GArray *waiting;     /* of Span */
    GStringChunk *texts; /* theirs */
    GArray *items;       /* of WeftSlice */
    gboolean has_dates;
};

static void
tags_free(gpointer tags)
{
    g_string_free(tags, TRUE);
}

WeftSpanWriter *
weft_span_writer_new(WeftEventSink *sink, const char *path)
{
    WeftSpanWriter *self = g_new(WeftSpanWriter, 1);

    *self = (WeftSpanWriter){weft_loose_event_new(sink, path),
                             {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)},
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, tags_free),
                             g_array_new(FALSE, FALSE, sizeof(Span)),
                             g_string_chunk_new(16384),
                             g_array_new(FALSE, FALSE, sizeof(WeftSlice))};
    return self;
}

void
weft_span_writer_free(WeftSpanWriter *self)
{
    weft_loose_event_free(self->event);
    for (guint i = 0; i < WEFT_N_TAG_OWNERS; i++)
        tags_free(self->tags[i]);
    g_hash_table_unref(self->origins);
    g_array_unref(self->waiting);
    g_string_chunk_free(self->texts);
    g_array_unref(self->items);
    g_free(self);
}

void
weft_span_writer_add_tag(WeftSpanWriter *self, WeftTagOwner owner, const char *key, const char *value)
{
    g_string_append_c(g_string_append(self->tags[owner], key), '=');
    g_string_append_len(self->tags[owner], value, (gssize)strlen(value) + 1);
}

void
weft_span_writer_add_log(WeftSpanWriter *self, gint64 span_start_ns, gint64 time_ns, const char *text)
{
    gint64 offset_ns = weft_time_clamp((__int128)time_ns - span_start_ns);
    g_autofree char *offset = weft_format_duration(ABS(offset_ns));

    g_string_append_c(self->tags[WEFT_TAG_OF_LOG], offset_ns < 0 ? '-' : '+');
    weft_span_writer_add_tag(self, WEFT_TAG_OF_LOG, offset, text);
}

void
weft_span_writer_add_origin(WeftSpanWriter *self, const char *key)
{
    g_hash_table_insert(self->origins, g_strdup(key), self->tags[WEFT_TAG_OF_ORIGIN]);
    self->tags[WEFT_TAG_OF_ORIGIN] = g_string_new(NULL);
}

static inline void
take_if(const char *tag, const char *start, const char **value)
{
    if (strncmp(tag, start, strlen(start)) == 0)
        *value = tag + strlen(start);
}

static void
note_meaning(Meanings *self, const char *tag)
{
    switch (tag[0]) {
    case 'e':
        take_if(tag, "error=", &self->error);
        break;
    case 'h':
        take_if(tag, "host.name=", &self->host);
        take_if(tag, "hostname=", &self->host);
        break;
    case 'o':
        take_if(tag, "otel.status_code=", &self->status);
        break;
    case 'p':
        take_if(tag, "process.pid=", &self->pid);
        take_if(tag, "pid=", &self->pid);
        break;
    case 's':
        take_if(tag, WEFT_SERVICE_KEY "=", &self->service);
        take_if(tag, "span.kind=", &self->kind);
        break;
    case 't':
        take_if(tag, "thread.id=", &self->tid);
        take_if(tag, "tid=", &self->tid);
        break;
    default:
        break;
    }
}

static void
note_meanings(Meanings *self, WeftSlice tags)
{
    for (const char *tag = tags.start; tag < tags.start + tags.length; tag += strlen(tag) + 1)
        note_meaning(self, tag);
}

static void
put_tags(WeftSpanWriter *self, const char *name, WeftSlice tags)
{
    g_array_set_size(self->items, 0);
    for (const char *tag = tags.start; tag < tags.start + tags.length;) {
        WeftSlice item = weft_slice_of(tag);

        g_array_append_val(self->items, item);
        tag += item.length + 1;
    }
    if (self->items->len > 0)
        weft_loose_event_add_texts(self->event, weft_slice_of(name), (const WeftSlice *)self->items->data,
                                   self->items->len);
}

static void
put_text(WeftSpanWriter *self, const char *name, const char *text)
{
    weft_loose_event_add_text(self->event, weft_slice_of(name), weft_slice_of(text));
}

static void
put_number(WeftSpanWriter *self, const char *name, const char *text)
{
    gint64 number = 0;

    if (*text != '\0' && weft_json_to_scaled(&(WeftJson){WEFT_JSON_STRING, .text = text}, 0, &number))
        weft_loose_event_add_signed(self->event, weft_slice_of(name), number);
}

/* Protobuf's own JSON has the 8 or 16 bytes of an id in base64, and OTLP's has them in hexadecimal of either case. */
static void
put_id(WeftSpanWriter *self, const char *name, const char *id)
{
    gsize length = strlen(id);
    char text[33];

    if ((length == 12 || length == 24) && id[length - 1] == '=') {
        guchar bytes[24];
        gsize n_bytes = g_base64_decode_step(id, length, bytes, &(int){0}, &(guint){0});

        for (gsize i = 0; i < n_bytes && n_bytes % 8 == 0; i++) {
            g_snprintf(text + 2 * i, 3, "%02x", bytes[i]);
            id = text;
        }
    } else if ((length == 16 || length == 32) && strspn(id, "0123456789abcdefABCDEF") == length) {
        for (gsize i = 0; i <= length; i++)
            text[i] = (char)(id[i] >= 'A' ? id[i] | 0x20 : id[i]);
        id = text;
    }
    put_text(self, name, id);
}

static void
put_flag(WeftSpanWriter *self, const char *name, gboolean is_set)
{
    if (is_set)
        weft_loose_event_add_boolean(self->event, weft_slice_of(name), TRUE);
}

static void
write_span(WeftSpanWriter *self, const Span *span)
{
    const WeftSpanEntry *entry = &span->entry;
    const Tags *origin = entry->origin != NULL ? g_hash_table_lookup(self->origins, entry->origin) : NULL;
    WeftSlice resource = origin != NULL ? (WeftSlice){origin->str, origin->len} : span->tags[WEFT_TAG_OF_ORIGIN];
    Meanings said = {"", "", "", "", "", NULL, ""};

    note_meanings(&said, resource);
    note_meanings(&said, span->tags[WEFT_TAG_OF_SPAN]);
    put_id(self, WEFT_SPAN_TRACE_ID, entry->trace_id);
    put_id(self, WEFT_SPAN_ID, entry->id);
    put_id(self, WEFT_SPAN_PARENT_ID, entry->parent_id);
    put_text(self, WEFT_SPAN_NAME, entry->name);
    put_text(self, WEFT_SPAN_SERVICE, said.service);
    weft_loose_event_add_signed(self->event, weft_slice_of(WEFT_SPAN_DURATION), entry->duration_ns);
    put_text(self, WEFT_SPAN_KIND,
             weft_span_kinds[entry->kind != WEFT_SPAN_UNSPECIFIED ? entry->kind : weft_span_kind_parse(said.kind)]);
    put_flag(self, WEFT_SPAN_FAILED,
             entry->has_failed || g_str_equal(said.status, "ERROR") ||
                 (said.error != NULL && g_ascii_strcasecmp(said.error, "false") != 0));
    put_flag(self, WEFT_SPAN_FOLLOWS, entry->follows);
    put_text(self, WEFT_SPAN_HOST, said.host);
    put_number(self, WEFT_SPAN_PID, said.pid);
    put_number(self, WEFT_SPAN_TID, said.tid);
    weft_loose_event_add_signed(self->event, weft_slice_of(WEFT_SPAN_START), entry->start_ns);
    put_tags(self, WEFT_SPAN_ATTRIBUTES, span->tags[WEFT_TAG_OF_SPAN]);
    put_tags(self, WEFT_SPAN_LOGS, span->tags[WEFT_TAG_OF_LOG]);
    put_tags(self, WEFT_SPAN_RESOURCE, resource);
    weft_loose_event_write(self->event, weft_slice_of(WEFT_SPAN_BEGIN), entry->start_ns, WEFT_NO_CPU);

    put_id(self, WEFT_SPAN_TRACE_ID, entry->trace_id);
    put_id(self, WEFT_SPAN_ID, entry->id);
    put_text(self, WEFT_SPAN_NAME, entry->name);
    weft_loose_event_write(self->event, weft_slice_of(WEFT_SPAN_END), entry->start_ns + entry->duration_ns,
                           WEFT_NO_CPU);
    self->has_dates |= entry->start_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
}

static void
hold_span(WeftSpanWriter *self, Span span)
{
    const char **texts[] = {&span.entry.trace_id, &span.entry.id, &span.entry.parent_id, &span.entry.name,
                            &span.entry.origin};

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_string_chunk_insert(self->texts, *texts[i]);
    for (guint i = 0; i < WEFT_N_TAG_OWNERS; i++)
        span.tags[i].start = g_string_chunk_insert_len(self->texts, span.tags[i].start, (gssize)span.tags[i].length);
    g_array_append_val(self->waiting, span);
}

static const char *
find_fault(const WeftSpanEntry *entry)
{
    if (*entry->trace_id == '\0' || *entry->id == '\0')
        return _("this span is left out: it lacks its id, or that of its trace");
    if (entry->start_ns < 0 || entry->start_ns > WEFT_MAX_TIME_NS)
        return _("this span is left out: its start is missing, is no number or is out of range");
    if (entry->duration_ns < 0 || entry->duration_ns > WEFT_MAX_TIME_NS - entry->start_ns)
        return _("this span is left out: its end is no number, is out of range or comes before its start");
    return NULL;
}

const char *
weft_span_writer_add_span(WeftSpanWriter *self, const WeftSpanEntry *entry)
{
    const char *fault = find_fault(entry);
    Span span = {*entry};

    for (guint i = 0; i < WEFT_N_TAG_OWNERS; i++)
        span.tags[i] = (WeftSlice){self->tags[i]->str, self->tags[i]->len};
    if (fault == NULL && entry->origin != NULL && !g_hash_table_contains(self->origins, entry->origin))
        hold_span(self, span);
    else if (fault == NULL)
        write_span(self, &span);
    for (guint i = 0; i < WEFT_N_TAG_OWNERS; i++)
        g_string_truncate(self->tags[i], 0);
    return fault;
}

void
weft_span_writer_end_batch(WeftSpanWriter *self)
{
    for (guint i = 0; i < self->waiting->len; i++)
        write_span(self, &g_array_index(self->waiting, Span, i));
    if (self->waiting->len > 0)
        g_string_chunk_clear(self->texts);
    g_array_set_size(self->waiting, 0);
    g_hash_table_remove_all(self->origins);
}

gboolean
weft_span_writer_has_dates(const WeftSpanWriter *self)
{
    return self->has_dates;
}
