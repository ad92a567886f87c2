#include "call-arguments.h"

#include "event-text.h"
#include "latency.h"

#define MAX_BYTES 4096

/* A place is a trace, a chunk, a group and a row, from the highest bits down. */
#define ROW_BITS 16
#define GROUP_BITS 16
#define CHUNK_BITS 22
#define TRACE_BITS 9

typedef struct {
    WeftSegmentSpeller base;
    GPtrArray *parts; /* each an array of the stores that it was made from; one that is not found is NULL */
} Speller;

WeftDatum
weft_call_arguments_locate(const WeftReplay *replay, const WeftReplayEvent *entry)
{
    guint64 trace = replay->traces->len - 1;

    if (trace >> TRACE_BITS != 0 || replay->chunk_number >> CHUNK_BITS != 0)
        return weft_datum_null();
    return weft_datum_long(
        (gint64)(((trace << CHUNK_BITS | replay->chunk_number) << GROUP_BITS | entry->group) << ROW_BITS | entry->row));
}

static guint
take_bits(guint64 *place, guint n_bits)
{
    guint bits = (guint)(*place & ((1u << n_bits) - 1));

    *place >>= n_bits;
    return bits;
}

static void
append(const WeftSegmentSpeller *speller, guint part, gint64 value, GString *out)
{
    const GPtrArray *stores = ((const Speller *)speller)->parts->pdata[part];
    guint64 place = (guint64)value;
    guint row = take_bits(&place, ROW_BITS);
    guint group = take_bits(&place, GROUP_BITS);
    guint chunk = take_bits(&place, CHUNK_BITS);
    const WeftStore *store = place < stores->len ? stores->pdata[place] : NULL;

    if (store == NULL)
        return;

    WeftEvent event = {.chunk = weft_store_get_chunk(store, chunk), .row = row};

    event.group = &event.chunk->group_list[group];
    event.class = weft_store_get_class(store, event.group->class_index);

    WeftValue payload = weft_event_get_scope(&event, WEFT_SCOPE_PAYLOAD);

    for (gsize i = 0; i < weft_value_get_n_children(&payload); i++) {
        WeftValue argument = weft_value_get_child(&payload, i);

        /* Those are the tracer's. */
        if (g_str_has_prefix(argument.field->name, "common_") || g_str_has_prefix(argument.field->name, "perf_") ||
            g_str_has_suffix(argument.field->name, "syscall_nr"))
            continue;
        g_string_append_printf(out, "%s%s=", out->len > 0 ? ", " : "", argument.field->name);
        weft_value_append_text(&argument, out, MAX_BYTES);
    }
}

static WeftStore *
dup_store(const WeftExperiment *experiment, guint host, WeftReplayedTrace replayed)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (trace->host == host && weft_trace_get_range(trace).start_ns == replayed.start_ns &&
            weft_store_get_n_events(trace->store) == replayed.n_events &&
            g_str_hash(weft_store_get_info(trace->store)->format) == replayed.format)
            return weft_store_ref(trace->store);
    }
    return NULL;
}

static void
drop_store(gpointer store)
{
    if (store != NULL)
        weft_store_unref(store);
}

static void
clear(gpointer data)
{
    g_ptr_array_unref(((Speller *)data)->parts);
}

WeftSegmentSpeller *
weft_call_arguments_new_speller(const WeftExperiment *experiment)
{
    Speller *self = g_atomic_rc_box_new(Speller);

    *self = (Speller){{WEFT_ARGUMENTS_FIELD, append, clear},
                      g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_syscall_analysis, host);

        if (results == NULL)
            continue;

        gsize size = 0;
        const WeftReplayedTrace *traces =
            (const WeftReplayedTrace *)weft_results_get_records(results, WEFT_REPLAY_TRACES, &size);
        GPtrArray *stores = g_ptr_array_new_with_free_func(drop_store);

        for (gsize i = 0; i < size / sizeof *traces; i++)
            g_ptr_array_add(stores, dup_store(experiment, host, traces[i]));
        g_ptr_array_add(self->parts, stores);
    }
    return &self->base;
}
