#include "experiment-private.h"

#include "alignment.h"
#include "answers.h"
#include "catalog.h"
#include "experiment-symbols.h"
#include "slice-vocabulary.h"
#include "trace-warnings.h"
#include "units.h"

#include <glib/gi18n.h>

typedef struct {
    const WeftAnalysis *analysis;
    guint part;
    WeftResults *results; /* or NULL */
    char *failure;
} PartResults;

struct WeftExperiment {
    char *name;
    WeftCatalog *catalog;
    GArray *traces;  /* of WeftTrace */
    GArray *hosts;   /* of WeftHost */
    GArray *results; /* of PartResults */
    GArray *losses;
    GPtrArray *warnings;
    GHashTable *warning_sources; /* by the address of the warning */
    guint64 n_events;
    WeftRange range;
    WeftSynchronization *synchronization;
    GMutex lock;
    GHashTable *feedable; /* by analysis, once it has been asked about */
    WeftAnswers *answers;
    WeftSymbolizer *symbolizer;
    void (*unref_symbolizer)(WeftSymbolizer *symbolizer);
};

static void
trace_clear(gpointer data)
{
    WeftTrace *trace = data;

    g_free(trace->path);
    g_free(trace->disk_path);
    g_free(trace->name);
    weft_store_unref(trace->store);
}

static void
host_clear(gpointer data)
{
    WeftHost *host = data;

    g_free(host->id);
    g_free(host->name);
}

static void
part_results_clear(gpointer data)
{
    PartResults *entry = data;

    g_clear_pointer(&entry->results, weft_results_unref);
    g_free(entry->failure);
}

static void
experiment_clear(gpointer data)
{
    WeftExperiment *self = data;

    weft_answers_free(self->answers);
    g_free(self->name);
    g_array_unref(self->traces);
    g_array_unref(self->hosts);
    g_array_unref(self->results);
    g_array_unref(self->losses);
    g_ptr_array_unref(self->warnings);
    g_hash_table_unref(self->warning_sources);
    g_hash_table_unref(self->feedable);
    g_mutex_clear(&self->lock);
    g_clear_pointer(&self->catalog, weft_catalog_unref);
    g_clear_pointer(&self->synchronization, weft_synchronization_unref);
    g_clear_pointer(&self->symbolizer, self->unref_symbolizer);
}

static GArray *
array_new(guint element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, element_size);

    g_array_set_clear_func(array, clear);
    return array;
}

WeftRange
weft_trace_get_range(const WeftTrace *self)
{
    return weft_range_shift(weft_store_get_range(self->store), self->shift_ns);
}

guint64
weft_trace_count_before(const WeftTrace *self, gint64 time_ns)
{
    gint64 bounded_ns = CLAMP(time_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS + 1);

    return weft_store_count_before(self->store, bounded_ns - self->shift_ns);
}

void
weft_trace_count_losses(const WeftTrace *self, WeftRange range, guint64 *n_events, guint64 *n_packets)
{
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(self->store, &n_losses);

    *n_events = *n_packets = 0;
    for (guint i = 0; i < n_losses; i++) {
        WeftRange when = weft_range_shift(losses[i].range, self->shift_ns);

        if (MAX(when.end_ns, when.start_ns + 1) <= range.start_ns || when.start_ns >= range.end_ns)
            continue;
        *n_events += losses[i].n_events;
        *n_packets += losses[i].is_damage ? 0 : losses[i].n_packets;
    }
}

gboolean
weft_experiment_can_feed(const WeftExperiment *self, const WeftAnalysis *analysis)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new((GMutex *)&self->lock);
    gboolean can_feed = FALSE;
    gpointer known;

    if (g_hash_table_lookup_extended(self->feedable, analysis, NULL, &known))
        return GPOINTER_TO_INT(known);
    for (guint i = 0; i < self->traces->len && !can_feed; i++) {
        const WeftStore *store = weft_experiment_get_trace(self, i)->store;

        can_feed = weft_store_get_n_chunks(store) > 0 && analysis->rate(analysis, store) > 0;
    }
    g_hash_table_insert(self->feedable, (gpointer)analysis, GINT_TO_POINTER(can_feed));
    return can_feed;
}

gboolean
weft_experiment_find_host(const WeftExperiment *self, const char *id, guint *host)
{
    for (*host = 0; *host < self->hosts->len; ++*host) {
        if (g_str_equal(weft_experiment_get_host(self, *host)->id, id))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_experiment_find_trace(const WeftExperiment *self, const WeftInput *input, guint *trace)
{
    for (*trace = 0; *trace < self->traces->len; ++*trace) {
        if (weft_experiment_get_trace(self, *trace)->store == input->store)
            return TRUE;
    }
    return FALSE;
}

/* Not every trace of a host says its name. */
static const char *
find_host_name(const char *id, const GPtrArray *inputs)
{
    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];

        if (input->store != NULL && g_str_equal(input->host_id, id) &&
            *weft_store_get_info(input->store)->host_name != '\0')
            return weft_store_get_info(input->store)->host_name;
    }
    return id;
}

/* Two boots of one machine are two hosts with one name. */
static guint
find_or_add_host(WeftExperiment *self, const WeftInput *input, const GPtrArray *inputs, GHashTable *names)
{
    guint index;

    if (weft_experiment_find_host(self, input->host_id, &index))
        return index;

    const char *stem = find_host_name(input->host_id, inputs);
    WeftHost host = {g_strdup(input->host_id), g_strdup(stem)};

    for (guint number = 2; g_hash_table_contains(names, host.name); number++) {
        g_free(host.name);
        host.name = g_strdup_printf("%s#%u", stem, number);
    }
    g_hash_table_add(names, host.name);
    g_array_append_val(self->hosts, host);
    return index;
}

/* A slice is one event at its start, so the last may end well after the last event. */
static WeftRange
get_reach(const WeftTrace *trace)
{
    WeftRange range = weft_trace_get_range(trace);
    const char *overhang = weft_store_get_environment(trace->store, WEFT_SLICE_OVERHANG);
    gint64 overhang_ns = 0;

    if (overhang != NULL && !weft_range_is_empty(range) && range.end_ns <= WEFT_MAX_TIME_NS &&
        g_ascii_string_to_signed(overhang, 10, 0, WEFT_MAX_TIME_NS - range.end_ns, &overhang_ns, NULL))
        range.end_ns += overhang_ns;
    return range;
}

static void
add_trace(WeftExperiment *self, WeftTrace trace)
{
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(trace.store, &n_losses);

    g_array_append_val(self->traces, trace);
    self->n_events += weft_store_get_n_events(trace.store);
    self->range = weft_range_unite(self->range, get_reach(&trace));
    for (guint i = 0; i < n_losses; i++) {
        WeftLoss loss = losses[i];

        loss.range = weft_range_shift(loss.range, trace.shift_ns);
        g_array_append_val(self->losses, loss);
    }
    weft_trace_add_warnings(&trace, self->warnings);
}

WeftExperiment *
weft_experiment_new(const char *name, const GPtrArray *inputs, WeftCatalog *catalog)
{
    WeftExperiment *self = g_atomic_rc_box_new0(WeftExperiment);
    g_autoptr(GHashTable) host_names = g_hash_table_new(g_str_hash, g_str_equal);

    self->name = g_strdup(name);
    self->answers = weft_answers_new();
    self->catalog = catalog != NULL ? weft_catalog_ref(catalog) : NULL;
    self->traces = array_new(sizeof(WeftTrace), trace_clear);
    self->hosts = array_new(sizeof(WeftHost), host_clear);
    self->results = array_new(sizeof(PartResults), part_results_clear);
    self->losses = array_new(sizeof(WeftLoss), NULL);
    self->feedable = g_hash_table_new(NULL, NULL);
    g_mutex_init(&self->lock);
    self->warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->warning_sources = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];

        if (input->store == NULL && !input->is_settled)
            break;
        if (input->trouble != NULL)
            g_ptr_array_add(self->warnings,
                            g_strdup_printf(input->store != NULL ? _("%s; only what came before is shown")
                                                                 : _("%s; this trace is left out"),
                                            input->trouble));
        if (input->store != NULL)
            add_trace(self, (WeftTrace){g_strdup(input->path), g_strdup(input->name),
                                        find_or_add_host(self, input, inputs, host_names),
                                        weft_input_find_shift(input, inputs), weft_store_ref(input->store),
                                        input->user_shift_ns,
                                        g_strdup(g_strcmp0(input->disk_path, input->real_path) != 0 ? input->disk_path
                                                                                                    : input->path)});
    }
    g_array_sort(self->losses, weft_loss_compare);
    weft_experiment_add_clock_warnings(self, self->warnings);
    return self;
}

void
weft_experiment_set_results(WeftExperiment *self, const WeftAnalysis *analysis, guint part, WeftResults *results,
                            const char *failure)
{
    PartResults entry = {analysis, part, results != NULL ? weft_results_ref(results) : NULL, g_strdup(failure)};

    if (results != NULL || failure != NULL)
        g_array_append_val(self->results, entry);
}

void
weft_experiment_set_synchronization(WeftExperiment *self, WeftSynchronization *synchronization)
{
    g_return_if_fail(self->synchronization == NULL && synchronization->n_hosts == self->hosts->len);

    self->synchronization = weft_synchronization_ref(synchronization);
    for (guint i = 0; i < self->hosts->len; i++)
        g_array_index(self->hosts, WeftHost, i).clock = synchronization->clocks[i].map;
    weft_synchronization_add_warnings(synchronization, self->warnings);
}

const WeftSynchronization *
weft_experiment_get_synchronization(const WeftExperiment *self)
{
    return self->synchronization;
}

GPtrArray *
weft_experiment_edit_warnings(WeftExperiment *self)
{
    return self->warnings;
}

void
weft_experiment_take_warning(WeftExperiment *self, const WeftAnalysis *source, char *warning)
{
    g_ptr_array_add(self->warnings, warning);
    g_hash_table_insert(self->warning_sources, warning, (gpointer)source);
}

WeftRange
weft_experiment_get_expected_range(const WeftExperiment *self)
{
    WeftRange range = self->range;

    for (guint i = 0; i < self->traces->len; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self, i);

        if (!weft_store_is_complete(trace->store))
            range =
                weft_range_unite(range, weft_range_shift(weft_store_get_info(trace->store)->expected, trace->shift_ns));
    }
    return range;
}

WeftExperiment *
weft_experiment_ref(WeftExperiment *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_experiment_unref(WeftExperiment *self)
{
    g_atomic_rc_box_release_full(self, experiment_clear);
}

const char *
weft_experiment_get_name(const WeftExperiment *self)
{
    return self->name;
}

guint
weft_experiment_get_n_traces(const WeftExperiment *self)
{
    return self->traces->len;
}

const WeftTrace *
weft_experiment_get_trace(const WeftExperiment *self, guint index)
{
    return &g_array_index(self->traces, WeftTrace, index);
}

guint
weft_experiment_get_n_hosts(const WeftExperiment *self)
{
    return self->hosts->len;
}

const WeftHost *
weft_experiment_get_host(const WeftExperiment *self, guint index)
{
    return &g_array_index(self->hosts, WeftHost, index);
}

guint64
weft_experiment_get_n_events(const WeftExperiment *self)
{
    return self->n_events;
}

WeftRange
weft_experiment_get_range(const WeftExperiment *self)
{
    return self->range;
}

gboolean
weft_experiment_has_wall_clock(const WeftExperiment *self)
{
    return self->range.start_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
}

const GArray *
weft_experiment_get_losses(const WeftExperiment *self)
{
    return self->losses;
}

const char *const *
weft_experiment_get_warnings(const WeftExperiment *self)
{
    static const char *const none[] = {NULL};

    return self->warnings->len > 0 ? (const char *const *)self->warnings->pdata : none;
}

const WeftAnalysis *
weft_experiment_get_warning_source(const WeftExperiment *self, const char *warning)
{
    return g_hash_table_lookup(self->warning_sources, warning);
}

WeftCatalog *
weft_experiment_get_catalog(const WeftExperiment *self)
{
    return self->catalog;
}

void
weft_experiment_take_symbolizer(WeftExperiment *self, WeftSymbolizer *symbolizer,
                                void (*unref)(WeftSymbolizer *symbolizer))
{
    g_return_if_fail(self->symbolizer == NULL);

    self->symbolizer = symbolizer;
    self->unref_symbolizer = unref;
}

WeftSymbolizer *
weft_experiment_get_symbolizer(const WeftExperiment *self)
{
    return self->symbolizer;
}

WeftAnswers *
weft_experiment_get_answers(const WeftExperiment *self)
{
    return self->answers;
}

const WeftAnalysis *
weft_experiment_find_history(const WeftExperiment *self, const WeftHistory *history, guint *part)
{
    for (guint i = 0; i < self->results->len; i++) {
        const PartResults *entry = &g_array_index(self->results, PartResults, i);

        if (entry->results != NULL && weft_results_get_history(entry->results) == history) {
            *part = entry->part;
            return entry->analysis;
        }
    }
    return NULL;
}

const char *
weft_experiment_get_failure(const WeftExperiment *self, const WeftAnalysis *analysis)
{
    for (guint i = 0; i < self->results->len; i++) {
        const PartResults *entry = &g_array_index(self->results, PartResults, i);

        if (entry->analysis == analysis && entry->failure != NULL)
            return entry->failure;
    }
    return NULL;
}

WeftResults *
weft_experiment_get_results(const WeftExperiment *self, const WeftAnalysis *analysis, guint part)
{
    for (guint i = 0; i < self->results->len; i++) {
        const PartResults *entry = &g_array_index(self->results, PartResults, i);

        if (entry->analysis == analysis && entry->part == part)
            return entry->results;
    }
    return NULL;
}
