#include "counter-analysis.h"

#include "history-writer.h"
#include "stacks/slice-names.h"
#include "stacks/stack-events.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftSliceNames *names;
    GArray *records;
    GArray *values;      /* the last of each */
    GHashTable *numbers; /* plus one, by pid and name */
    GHashTable *folders; /* by pid */
    GString *name;
    gint64 end_ns;
} Pass;

static gboolean
is_counter(const WeftEventClass *class)
{
    return weft_slice_kind_of(class) == WEFT_SLICE_EVENT_COUNTER;
}

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, is_counter) ? 1 : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    *self = (Pass){{setup->analysis},
                   setup->out,
                   weft_slice_names_new(weft_results_writer_get_strings(setup->out)),
                   g_array_new(FALSE, FALSE, sizeof(WeftCounterRecord)),
                   g_array_new(FALSE, FALSE, sizeof(double)),
                   g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL),
                   g_string_new(NULL)};
    return &self->base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_slice_names_free(self->names);
    g_array_unref(self->records);
    g_array_unref(self->values);
    g_hash_table_unref(self->numbers);
    g_hash_table_unref(self->folders);
    g_string_free(self->name, TRUE);
    g_free(self);
}

static WeftAttribute
find_folder(Pass *self, gint32 pid)
{
    WeftAttribute folder = GPOINTER_TO_UINT(g_hash_table_lookup(self->folders, GINT_TO_POINTER(pid)));

    if (folder == WEFT_ATTRIBUTE_ROOT) {
        g_autofree char *name = g_strdup_printf("%d", pid);

        folder = weft_history_writer_add_folder(weft_results_writer_get_history(self->out), WEFT_ATTRIBUTE_ROOT, name);
        g_hash_table_insert(self->folders, GINT_TO_POINTER(pid), GUINT_TO_POINTER(folder));
    }
    return folder;
}

/* Of the counter whose name it holds. */
static void
set(Pass *self, const WeftSliceEvent *event, WeftValue number)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(self->out);
    gint32 pid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID);
    guint32 name = weft_string_pool_add(weft_results_writer_get_strings(self->out), self->name->str, self->name->len);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, weft_id_pair(pid, (gint32)name)));
    double value = number.field->kind == WEFT_FIELD_FLOAT    ? weft_value_get_float(&number)
                   : number.field->kind == WEFT_FIELD_SIGNED ? (double)(gint64)weft_value_get_integer(&number)
                                                             : (double)weft_value_get_integer(&number);

    if (!isfinite(value) || (index != 0 && g_array_index(self->values, double, index - 1) == value))
        return;
    if (index == 0) {
        WeftCounterRecord record = {0, weft_history_writer_add_data(history, find_folder(self, pid), self->name->str),
                                    name, pid};

        index = g_array_append_val(self->records, record)->len;
        g_array_set_size(self->values, index);
        g_hash_table_insert(self->numbers, weft_id_pair(pid, (gint32)name), GUINT_TO_POINTER(index));
    }

    WeftCounterRecord *record = &g_array_index(self->records, WeftCounterRecord, index - 1);

    record->n_changes++;
    g_array_index(self->values, double, index - 1) = value;
    weft_history_writer_put(history, record->attribute, event->time_ns, weft_datum_double(value));
}

static void
set_all(Pass *self, const WeftSliceEvent *event)
{
    gsize length = g_string_assign(self->name, weft_slice_event_get_text(event, WEFT_SLICE_FIELD_NAME))->len;

    if (weft_slice_event_has(event, WEFT_SLICE_FIELD_VALUE))
        set(self, event, weft_slice_event_get_value(event, WEFT_SLICE_FIELD_VALUE));

    WeftValue values = weft_slice_event_get_value(event, WEFT_SLICE_FIELD_VALUES);

    for (gsize i = 0; values.field != NULL && i < values.field->n_children; i++) {
        WeftValue value = weft_value_get_child(&values, i);

        g_string_append(g_string_append_c(g_string_truncate(self->name, length), '.'), value.field->name);
        if (value.field->kind <= WEFT_FIELD_FLOAT)
            set(self, event, value);
    }
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree WeftSliceEvent *events = weft_slice_events_new(trace->store, chunk);

    for (guint i = 0; i < chunk->n_events; i++) {
        const WeftSliceEvent *event = weft_slice_events_take(events, i, trace->shift_ns);

        if (event->kind == WEFT_SLICE_EVENT_COUNTER)
            set_all(self, event);
        if (event->kind >= WEFT_SLICE_EVENT_PROCESS_NAME)
            weft_slice_names_take_note(self->names, event);
        self->end_ns = event->time_ns + 1;
    }
    return TRUE;
}

static void
publish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    for (guint i = 0; i < self->records->len; i++) {
        WeftCounterRecord *record = &g_array_index(self->records, WeftCounterRecord, i);

        record->process_name = weft_slice_names_get_process(self->names, record->pid);
    }
    weft_results_writer_set_records(self->out, WEFT_COUNTER_RECORDS, (const guint8 *)self->records->data,
                                    self->records->len * sizeof(WeftCounterRecord));
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    for (guint i = 0; i < self->records->len; i++)
        weft_history_writer_close(weft_results_writer_get_history(self->out),
                                  g_array_index(self->records, WeftCounterRecord, i).attribute, self->end_ns);
    publish(pass);
}

const WeftAnalysis weft_counter_analysis = {
    .id = "counters",
    .version = 1,
    .scope = WEFT_PER_TRACE,
    .schema = &(const WeftSchema){NULL, 0},
    .missing = N_("It needs the counters of a Chrome, Perfetto or Android trace."),
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .publish = publish,
    .finish = finish,
};
