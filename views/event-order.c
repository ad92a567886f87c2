#include "event-order.h"

#include "event-text.h"
#include "events/event-schema.h"
#include "filter-text.h"
#include "kernel/kernel-results.h"
#include "order.h"
#include "radix-sort.h"

#define MAX_SORTED_EVENTS 20000000
#define MAX_EVENTS_SORTED_BY_TEXT 1000000
#define SORTED_TEXT_BYTES 200
#define EVENTS_BETWEEN_CHECKS 16384

/* Numbers texts as they come. Their ranks are known only at the end. */
typedef struct {
    GStringChunk *store;
    GHashTable *numbers; /* one more than each text's, by its address */
    GPtrArray *texts;
} Dictionary;

guint64
weft_events_column_get_limit(WeftEventsColumn column)
{
    return column == WEFT_EVENTS_TIME     ? G_MAXUINT64
           : column == WEFT_EVENTS_FIELDS ? MAX_EVENTS_SORTED_BY_TEXT
                                          : MAX_SORTED_EVENTS;
}

static guint
look_up(Dictionary *self, const char *text)
{
    guint after = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, text));

    if (after == 0) {
        g_ptr_array_add(self->texts, (char *)text);
        after = self->texts->len;
        g_hash_table_insert(self->numbers, (char *)text, GUINT_TO_POINTER(after));
    }
    return after - 1;
}

static guint32 *
rank_texts(Dictionary *self)
{
    guint32 *ranks = g_new0(guint32, self->texts->len);
    guint32 rank = 0;

    g_ptr_array_sort(self->texts, weft_compare_names);
    for (guint i = 0; i < self->texts->len; i++) {
        rank += i > 0 && !g_str_equal(self->texts->pdata[i - 1], self->texts->pdata[i]);
        ranks[look_up(self, self->texts->pdata[i])] = rank;
    }
    return ranks;
}

/* NULL if the CPU was idle, or that is not known. */
static const WeftThreadRecord *
find_recorder(const WeftKernelResults *kernel, const WeftListedEvent *listed)
{
    WeftThreadNumber thread =
        kernel != NULL && listed->event.cpu != WEFT_NO_CPU
            ? weft_kernel_results_get_occupant(kernel, (guint)listed->event.cpu, listed->time_ns - 1)
            : WEFT_NOBODY;

    return thread != WEFT_NOBODY ? &kernel->threads[thread] : NULL;
}

/* The number of a text, then in the lower half a number that goes with it. */
static guint64
make_key(const WeftListedEvent *listed, WeftEventsColumn column, const GArray *kernels, Dictionary *dictionary,
         GString *scratch)
{
    const char *text = column == WEFT_EVENTS_NAME    ? listed->event.class->name
                       : column == WEFT_EVENTS_TRACE ? listed->trace->name
                                                     : "";
    guint32 number = column == WEFT_EVENTS_CPU ? (guint32)listed->event.cpu : 0;

    if (column == WEFT_EVENTS_THREAD) {
        const WeftKernelResults *kernel = weft_kernel_results_find(kernels, listed->trace->host);
        const WeftThreadRecord *thread = find_recorder(kernel, listed);

        text = thread != NULL ? weft_strings_get(kernel->strings, thread->name) : "";
        number = thread != NULL ? (guint32)thread->tid : 0;
    } else if (column == WEFT_EVENTS_FIELDS) {
        weft_event_append_text(&listed->event, g_string_truncate(scratch, 0), SORTED_TEXT_BYTES);
        text = g_string_chunk_insert_const(dictionary->store, scratch->str);
    }
    return (guint64)look_up(dictionary, text) << 32 | number;
}

GArray *
weft_event_rows_sort(WeftEventRows rows, guint64 first, guint64 end, WeftEventsColumn column, gboolean is_descending,
                     GCancellable *cancellable)
{
    g_return_val_if_fail(column != WEFT_EVENTS_TIME && end - first <= weft_events_column_get_limit(column), NULL);

    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows(rows, first);
    g_autoptr(GArray) kernels = weft_kernel_results_list(rows.experiment);
    g_autoptr(GStringChunk) store = g_string_chunk_new(1 << 16);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autofree WeftSortItem *items = weft_sort_items_new(end - first);
    Dictionary dictionary = {store, numbers, texts};
    guint32 count = 0;

    for (WeftListedEvent listed; count < end - first && weft_event_list_next(list, &listed); count++) {
        if (count % EVENTS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
            return NULL;
        items[count] = (WeftSortItem){make_key(&listed, column, kernels, &dictionary, scratch), count};
    }

    g_autofree guint32 *ranks = rank_texts(&dictionary);
    GArray *order = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), count);

    for (guint32 i = 0; i < count; i++) {
        guint64 key = (guint64)ranks[items[i].key >> 32] << 32 | (guint32)items[i].key;

        items[i].key = is_descending ? ~key : key;
    }
    weft_radix_sort(items, count);
    for (guint32 i = 0; i < count; i++)
        g_array_index(order, guint32, i) = items[i].tag;
    return order;
}

static void
add_number_test(GPtrArray *tests, const char *name, gint64 number)
{
    g_ptr_array_add(tests, weft_filter_dup_test(&(WeftFilterValue){name, WEFT_FILTER_SIGNED, .integer = number}));
}

static void
add_text_test(GPtrArray *tests, const char *name, const char *text)
{
    g_ptr_array_add(tests, weft_filter_dup_test(&(WeftFilterValue){name, WEFT_FILTER_TEXT, .text = text}));
}

static void
add_field_test(GPtrArray *tests, const WeftValue *value)
{
    const WeftField *field = value->field;
    g_autofree char *name = g_strconcat(weft_event_filter_reserves(field->name) ? "fields." : "", field->name, NULL);
    WeftFilterValue test = {name};

    if (field->kind == WEFT_FIELD_STRING) {
        test = (WeftFilterValue){name, WEFT_FILTER_TEXT, .text = weft_value_get_string(value)};
    } else if (field->kind == WEFT_FIELD_FLOAT) {
        test.kind = field->bits == 32 ? WEFT_FILTER_FLOAT : WEFT_FILTER_DOUBLE;
        test.real = weft_value_get_float(value);
    } else if (weft_field_is_integer(field) || field->kind == WEFT_FIELD_BOOLEAN) {
        test.kind = field->kind == WEFT_FIELD_SIGNED ? WEFT_FILTER_SIGNED : WEFT_FILTER_UNSIGNED;
        test.integer = (gint64)weft_value_get_integer(value);
    } else {
        return;
    }
    g_ptr_array_add(tests, weft_filter_dup_test(&test));
}

void
weft_listed_event_add_tests(const WeftListedEvent *listed, const WeftExperiment *experiment, WeftEventsColumn column,
                            GPtrArray *tests)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    const WeftThreadRecord *thread = find_recorder(weft_kernel_results_find(kernels, listed->trace->host), listed);
    WeftValue payload = weft_event_get_scope(&listed->event, WEFT_SCOPE_PAYLOAD);

    if (column == WEFT_EVENTS_TIME)
        g_ptr_array_add(tests, g_strdup_printf("time >= %" G_GINT64_FORMAT, listed->time_ns));
    else if (column == WEFT_EVENTS_TRACE)
        add_text_test(tests, "trace", listed->trace->name);
    else if (column == WEFT_EVENTS_CPU && listed->event.cpu != WEFT_NO_CPU)
        add_number_test(tests, "cpu", listed->event.cpu);
    else if (column == WEFT_EVENTS_THREAD && thread != NULL)
        add_number_test(tests, "tid", thread->tid);
    else if (column == WEFT_EVENTS_NAME)
        add_text_test(tests, "name", listed->event.class->name);
    for (gsize i = 0; column == WEFT_EVENTS_FIELDS && i < weft_value_get_n_children(&payload); i++) {
        WeftValue value = weft_value_get_child(&payload, i);

        add_field_test(tests, &value);
    }
}
