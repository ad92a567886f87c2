#include "sample-analysis.h"

#include "sample-schema.h"
#include "segments-writer.h"
#include "stacks/slice-names.h"
#include "stacks/stack-events.h"

#include <glib/gi18n.h>

/* perf's chains have numbers from here on between their kernel's and their program's part. */
#define FIRST_CONTEXT_MARK ((guint64)-4095)

/* What a chain in the chunk's strings came to, with the libraries that it last had. */
typedef struct {
    guint32 path;
    guint32 libraries;
} Known;

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftStringPool *strings;
    WeftSliceNames *names;
    GArray *paths;
    guint32 *path_slots; /* a table of their numbers, in which 0 is free */
    gsize n_path_slots;
    GArray *threads;
    GHashTable *thread_numbers; /* plus one */
    GArray *events;
} Pass;

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_event_class_is_sample) ? 1 : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    static const char *const fields[] = {"path", "thread", "weight"};
    WeftStringPool *strings = weft_results_writer_get_strings(setup->out);
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   strings,
                   weft_slice_names_new(strings),
                   g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftSamplePath)), 1),
                   g_new0(guint32, 64),
                   64,
                   g_array_new(FALSE, FALSE, sizeof(WeftSampleThread)),
                   g_hash_table_new(NULL, NULL),
                   g_array_new(FALSE, FALSE, sizeof(WeftSampleEvent))};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        weft_segments_writer_add_field(weft_results_writer_get_segments(setup->out), fields[i]);
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_slice_names_free(self->names);
    g_array_unref(self->paths);
    g_free(self->path_slots);
    g_array_unref(self->threads);
    g_hash_table_unref(self->thread_numbers);
    g_array_unref(self->events);
    g_free(self);
}

static guint32 *
find_slot(const Pass *self, const WeftSamplePath *path)
{
    gsize slot = (((guint64)path->caller << 32 | path->name) + path->library) * 0x9e3779b97f4a7c15u >> 32;

    for (;; slot++) {
        guint32 *number = &self->path_slots[slot & (self->n_path_slots - 1)];

        if (*number == 0 || memcmp(&g_array_index(self->paths, WeftSamplePath, *number), path, sizeof *path) == 0)
            return number;
    }
}

static guint32
extend(Pass *self, WeftSamplePath path)
{
    if (self->paths->len > self->n_path_slots / 2) {
        g_free(self->path_slots);
        self->path_slots = g_new0(guint32, self->n_path_slots *= 2);
        for (guint32 i = 1; i < self->paths->len; i++)
            *find_slot(self, &g_array_index(self->paths, WeftSamplePath, i)) = i;
    }

    guint32 *number = find_slot(self, &path);

    if (*number == 0) {
        *number = self->paths->len;
        g_array_append_val(self->paths, path);
    }
    return *number;
}

/* Moves @text past the part and its separator. */
static guint32
take_part(Pass *self, const char **text)
{
    const char *start = *text;
    const char *end = strchrnul(start, WEFT_SAMPLE_SEPARATOR);

    *text = end + (*end != '\0');
    return weft_string_pool_add(self->strings, start, (gsize)(end - start));
}

static guint32
read_names(Pass *self, const WeftSliceEvent *event, Known *known)
{
    guint32 id = (guint32)weft_slice_event_get(event, WEFT_SLICE_FIELD_LIBRARIES);
    const char *names = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_CHAIN);
    const char *libraries = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_LIBRARIES);

    known += MIN((guint64)weft_slice_event_get(event, WEFT_SLICE_FIELD_CHAIN), event->chunk->strings.count);
    if (known->path != 0 && known->libraries == id)
        return known->path;
    *known = (Known){0, id};
    do {
        guint32 name = take_part(self, &names);

        known->path = extend(self, (WeftSamplePath){known->path, name, take_part(self, &libraries)});
    } while (*names != '\0');
    return known->path;
}

static guint32
read_addresses(Pass *self, const WeftSliceEvent *event)
{
    WeftValue chain = weft_slice_event_get_value(event, WEFT_SLICE_FIELD_ADDRESSES);
    guint32 path = 0;

    for (gsize i = weft_value_get_n_children(&chain); i-- > 0;) {
        WeftValue frame = weft_value_get_child(&chain, i);
        char name[24];
        int length = g_snprintf(name, sizeof name, "0x%" G_GINT64_MODIFIER "x", weft_value_get_integer(&frame));

        if (weft_value_get_integer(&frame) < FIRST_CONTEXT_MARK)
            path = extend(self, (WeftSamplePath){path, weft_string_pool_add(self->strings, name, (gsize)length)});
    }
    return path != 0 ? path : extend(self, (WeftSamplePath){0});
}

static guint32
find_thread(Pass *self, const WeftSliceEvent *event)
{
    WeftSampleThread thread = {weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID),
                               weft_slice_event_get_id(event, WEFT_SLICE_FIELD_TID)};
    const char *name = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_PROCNAME);

    thread.name = weft_string_pool_add(self->strings, name, strlen(name));

    /* One that runs exec is another from then on, and some files give nothing but names. */
    gpointer key = weft_id_pair(thread.tid, (gint32)((guint32)thread.pid * 65599 + thread.name * 0x9e3779b1u));
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(self->thread_numbers, key));

    if (number == 0) {
        number = g_array_append_val(self->threads, thread)->len;
        g_hash_table_insert(self->thread_numbers, key, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

static guint32
count_event(Pass *self, const WeftSliceEvent *event)
{
    WeftSampleEvent added = {1, weft_string_pool_add(self->strings, event->class->name, strlen(event->class->name)),
                             weft_slice_event_has(event, WEFT_SLICE_FIELD_WEIGHT_NS) != FALSE};

    for (guint i = 0; i < self->events->len; i++) {
        WeftSampleEvent *known = &g_array_index(self->events, WeftSampleEvent, i);

        if (known->name == added.name) {
            known->count++;
            return added.name;
        }
    }
    g_array_append_val(self->events, added);
    return added.name;
}

static gint64
get_weight(const WeftSliceEvent *event)
{
    WeftSliceField field =
        weft_slice_event_has(event, WEFT_SLICE_FIELD_WEIGHT_NS) ? WEFT_SLICE_FIELD_WEIGHT_NS : WEFT_SLICE_FIELD_WEIGHT;

    return weft_slice_event_has(event, field) ? MAX(weft_slice_event_get(event, field), 0) : 1;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree WeftSliceEvent *events = weft_slice_events_new(trace->store, chunk);
    g_autofree Known *known = g_new0(Known, chunk->strings.count + 1);
    WeftSegmentsWriter *samples = weft_results_writer_get_segments(self->out);

    for (guint i = 0; i < chunk->n_events; i++) {
        const WeftSliceEvent *event = weft_slice_events_take(events, i, trace->shift_ns);
        gboolean has_names = weft_slice_event_has(event, WEFT_SLICE_FIELD_CHAIN);

        weft_slice_names_take_note(self->names, event);
        if (!has_names && !weft_slice_event_has(event, WEFT_SLICE_FIELD_ADDRESSES))
            continue;
        weft_segments_writer_add(samples, (WeftRange){event->time_ns, event->time_ns}, count_event(self, event));
        weft_segments_writer_set(
            samples, WEFT_SAMPLING_PATH,
            weft_datum_long(has_names ? read_names(self, event, known) : read_addresses(self, event)));
        weft_segments_writer_set(samples, WEFT_SAMPLING_THREAD, weft_datum_long(find_thread(self, event)));
        weft_segments_writer_set(samples, WEFT_SAMPLING_WEIGHT, weft_datum_long(get_weight(event)));
    }
    return TRUE;
}

static void
publish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    for (guint i = 0; i < self->threads->len; i++) {
        WeftSampleThread *thread = &g_array_index(self->threads, WeftSampleThread, i);

        if (thread->name == 0)
            thread->name = weft_slice_names_get_thread(self->names, thread->pid, thread->tid);
    }
    weft_results_writer_set_array(self->out, WEFT_SAMPLE_RECORDS_PATHS, self->paths);
    weft_results_writer_set_array(self->out, WEFT_SAMPLE_RECORDS_THREADS, self->threads);
    weft_results_writer_set_array(self->out, WEFT_SAMPLE_RECORDS_EVENTS, self->events);
}

WeftSampleResults
weft_sample_results_of(const WeftExperiment *experiment, guint trace)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_sample_analysis, trace);
    gsize size = 0;

    if (results == NULL)
        return (WeftSampleResults){0};

    WeftSampleResults self = {weft_results_get_strings(results), weft_results_get_segments(results)};

    self.paths = (const WeftSamplePath *)weft_results_get_records(results, WEFT_SAMPLE_RECORDS_PATHS, &size);
    self.n_paths = (guint)(size / sizeof *self.paths);
    self.threads = (const WeftSampleThread *)weft_results_get_records(results, WEFT_SAMPLE_RECORDS_THREADS, &size);
    self.n_threads = (guint)(size / sizeof *self.threads);
    self.events = (const WeftSampleEvent *)weft_results_get_records(results, WEFT_SAMPLE_RECORDS_EVENTS, &size);
    self.n_events = (guint)(size / sizeof *self.events);
    return self;
}

const WeftAnalysis weft_sample_analysis = {
    .id = "samples",
    .version = 1,
    .scope = WEFT_PER_TRACE,
    .schema = &(const WeftSchema){NULL, 0},
    .missing = N_("It needs samples with call chains. Record them with: perf record -g"),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .publish = publish,
    .finish = publish,
};
