#include "event-sink.h"

#include "byte-buffer.h"
#include "event-writer.h"
#include "external-sort.h"
#include "reader.h"

/* The part of the progress that parsing stands for; writing the store is the rest. */
#define PARSING_SHARE 0.7
#define PROGRESS_STEP 0.005

#define MAX_CPUS 65536
#define MAX_WARNINGS 100
#define MAX_NUMBER_SIZE 10

/* An event waits in the sort as a Preamble and then its values. Each is twice its column, plus one for text, and then
 * the number, or the length and the text. These numbers take seven bits a byte. */
typedef struct __attribute__((packed)) {
    const WeftEventClass *class;
    gint32 cpu;
} Preamble;

struct WeftEventSink {
    const WeftReadOptions *options;
    WeftBlockWriter *out;
    WeftArena *arena;
    WeftExternalSort *sort;
    WeftByteBuffer event; /* the latest, not yet in the sort */
    gint64 time_ns;
    guint64 n_events;
    double fraction;

    WeftTraceInfo info;
    WeftTraceClock clock;
    GPtrArray *environment; /* keys and values, in the arena */
    GPtrArray *warnings;
    GArray *losses;
};

WeftEventSink *
weft_event_sink_new(const WeftReadOptions *options, WeftBlockWriter *out)
{
    WeftEventSink *self = g_new(WeftEventSink, 1);

    *self = (WeftEventSink){.options = options,
                            .out = out,
                            .arena = weft_arena_new(),
                            .sort = weft_external_sort_new(options->spill_folder, WEFT_EXTERNAL_SORT_MEMORY),
                            .info = {.host_name = "", .has_clock = TRUE, .expected = {G_MAXINT64, G_MININT64}},
                            .environment = g_ptr_array_new_null_terminated(8, NULL, TRUE),
                            .warnings = g_ptr_array_new_with_free_func(g_free),
                            .losses = g_array_new(FALSE, FALSE, sizeof(WeftLoss))};
    return self;
}

void
weft_event_sink_free(WeftEventSink *self)
{
    weft_external_sort_free(self->sort);
    weft_byte_buffer_clear(&self->event);
    g_ptr_array_unref(self->environment);
    g_ptr_array_unref(self->warnings);
    g_array_unref(self->losses);
    weft_arena_free(self->arena);
    g_free(self);
}

WeftArena *
weft_event_sink_get_arena(WeftEventSink *self)
{
    return self->arena;
}

static void
end_event(WeftEventSink *self)
{
    if (self->event.size > 0)
        weft_external_sort_add(self->sort, self->time_ns, self->event.bytes, self->event.size);
    self->event.size = 0;
}

void
weft_event_sink_begin(WeftEventSink *self, const WeftEventClass *class, gint64 time_ns, int cpu)
{
    Preamble preamble = {class, cpu >= 0 && cpu < MAX_CPUS ? cpu : WEFT_NO_CPU};

    end_event(self);
    self->time_ns = CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
    self->info.expected.start_ns = MIN(self->info.expected.start_ns, self->time_ns);
    self->info.expected.end_ns = MAX(self->info.expected.end_ns, self->time_ns + 1);
    self->info.n_cpus = MAX(self->info.n_cpus, (guint)(preamble.cpu + 1));
    self->n_events++;
    weft_byte_buffer_append(&self->event, &preamble, sizeof preamble);
}

static inline guint8 *
put_number(guint8 *at, guint64 number)
{
    for (; number > 0x7f; number >>= 7)
        *at++ = (guint8)(number | 0x80);
    *at++ = (guint8)number;
    return at;
}

static inline guint64
take_number(const guint8 **at)
{
    guint64 number = 0;

    for (guint shift = 0;; shift += 7) {
        guint8 byte = *(*at)++;

        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline void
put_pair(WeftEventSink *self, guint64 first, guint64 second)
{
    guint8 *at = weft_byte_buffer_reserve(&self->event, (gsize)2 * MAX_NUMBER_SIZE);

    self->event.size += (gsize)(put_number(put_number(at, first), second) - at);
}

void
weft_event_sink_put(WeftEventSink *self, const WeftField *field, guint64 value)
{
    put_pair(self, 2 * (guint64)field->column, value);
}

void
weft_event_sink_put_text(WeftEventSink *self, const WeftField *field, const char *text, gsize length)
{
    length = length > 0 ? strnlen(text, MIN(length, WEFT_SINK_MAX_TEXT_LENGTH)) : 0;
    put_pair(self, 2 * (guint64)field->column + 1, length);
    weft_byte_buffer_append(&self->event, text, length);
}

guint64
weft_event_sink_get_n_events(const WeftEventSink *self)
{
    return self->n_events;
}

void
weft_event_sink_add_loss(WeftEventSink *self, WeftLoss loss)
{
    g_array_append_val(self->losses, loss);
}

void
weft_event_sink_warn(WeftEventSink *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (self->warnings->len < MAX_WARNINGS)
        g_ptr_array_add(self->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const char *
weft_event_sink_get_first_warning(const WeftEventSink *self)
{
    return self->warnings->len > 0 ? self->warnings->pdata[0] : NULL;
}

void
weft_event_sink_set_environment(WeftEventSink *self, const char *key, const char *value)
{
    guint index = 0;

    while (index < self->environment->len && !g_str_equal(self->environment->pdata[index], key))
        index += 2;
    if (index == self->environment->len) {
        g_ptr_array_add(self->environment, weft_arena_strdup(self->arena, key));
        g_ptr_array_add(self->environment, (char *)"");
    }
    self->environment->pdata[index + 1] = weft_arena_strdup(self->arena, value);
}

void
weft_event_sink_set_host(WeftEventSink *self, const char *host_name)
{
    self->info.host_name = weft_arena_strdup(self->arena, host_name);
}

WeftTraceClock *
weft_event_sink_edit_clock(WeftEventSink *self)
{
    return &self->clock;
}

void
weft_event_sink_set_untimed(WeftEventSink *self)
{
    self->info.has_clock = FALSE;
}

void
weft_event_sink_set_n_cpus(WeftEventSink *self, guint n_cpus)
{
    self->info.n_cpus = MAX(self->info.n_cpus, MIN(n_cpus, MAX_CPUS));
}

static void
report_overall(WeftEventSink *self, double fraction)
{
    if (fraction >= self->fraction + PROGRESS_STEP) {
        self->fraction = fraction;
        weft_reader_report_progress(self->options, fraction);
    }
}

void
weft_event_sink_report_progress(WeftEventSink *self, double fraction)
{
    report_overall(self, PARSING_SHARE * MIN(fraction, 1));
}

static gboolean
write_event(WeftEventWriter *writer, const WeftSortRecord *record, GError **error)
{
    const Preamble *preamble = (const Preamble *)record->data;

    if (!weft_event_writer_begin(writer, preamble->class, record->key, preamble->cpu, error))
        return FALSE;
    for (const guint8 *at = record->data + sizeof *preamble; at < record->data + record->size;) {
        guint64 tag = take_number(&at);
        guint64 number = take_number(&at);

        if (tag % 2 == 0) {
            weft_event_writer_put_in_column(writer, (guint)(tag / 2), number);
        } else {
            weft_event_writer_put_text_in_column(writer, (guint)(tag / 2), (const char *)at, number);
            at += number;
        }
    }
    return TRUE;
}

static gboolean
write_events(WeftEventSink *self, WeftStoreWriter *store, GError **error)
{
    g_autoptr(WeftEventWriter) writer = weft_event_writer_new(store);
    WeftSortRecord record;

    for (guint64 i = 0; weft_external_sort_next(self->sort, &record); i++) {
        if (!write_event(writer, &record, error))
            return FALSE;
        if (i % 4096 == 0)
            report_overall(self, PARSING_SHARE + (1 - PARSING_SHARE) * (double)i / (double)self->n_events);
    }
    if (!weft_event_writer_flush(writer, error))
        return FALSE;
    weft_reader_report_progress(self->options, 1);
    return TRUE;
}

gboolean
weft_event_sink_finish(WeftEventSink *self, const char *format, GError **error)
{
    end_event(self);
    if (!weft_external_sort_finish(self->sort, error))
        return FALSE;
    self->info.format = format;
    if (self->n_events == 0)
        self->info.expected = (WeftRange){0};

    g_autoptr(WeftStoreWriter) store = weft_trace_clock_start_store(
        &self->clock, self->out, &self->info, (const char *const *)self->environment->pdata, error);

    if (store == NULL)
        return FALSE;
    for (guint i = 0; i < self->warnings->len; i++) {
        if (!weft_store_writer_add_warning(store, self->warnings->pdata[i], error))
            return FALSE;
    }
    return weft_store_writer_add_losses(store, (const WeftLoss *)self->losses->data, self->losses->len, error) &&
           write_events(self, store, error);
}
