/* The flame graph of the samples in a range. */
#include "errors.h"
#include "flame-builder.h"
#include "naming.h"
#include "sample-analysis.h"
#include "sample-schema.h"
#include "segments.h"
#include "stacks/call-filter.h"
#include "stacks/call-scope.h"
#include "stacks/slice-names.h"

#include <glib/gi18n.h>

/* Of a path that the chosen function is not on. */
#define OUTSIDE G_MAXUINT32

typedef struct {
    const WeftSampleQuestion *question;
    const char *function; /* or "" */
    WeftFlameBuilder *builder;
    GHashTable *labels;         /* by kind, name and place, across traces */
    GArray *pending;            /* of guint32 */
    WeftFilterMatcher *matcher; /* or NULL */
    WeftSymbolizer *symbolizer;

    /* Of the trace that is being added. */
    WeftSampleResults part;
    const char *host;     /* "" where there is only one */
    guint32 *roots;       /* by thread: where its samples start, or OUTSIDE */
    GHashTable *built;    /* the builder's path for each root and path; plus two, so that none is 0 */
    GHashTable *verdicts; /* the filter's, for each thread and path */
} Sum;

static gboolean
is_called(const WeftSampleResults *part, guint thread, const char *name)
{
    gint64 tid = 0;

    return g_str_equal(name, weft_strings_get(part->strings, part->threads[thread].name)) ||
           (g_ascii_string_to_signed(name, 10, 0, G_MAXINT32, &tid, NULL) && tid == part->threads[thread].tid);
}

static gboolean
has_thread(const WeftExperiment *experiment, const char *name)
{
    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        WeftSampleResults part = weft_sample_results_of(experiment, trace);

        for (guint i = 0; i < part.n_threads; i++) {
            if (is_called(&part, i, name))
                return TRUE;
        }
    }
    return FALSE;
}

/* Where a tracer gave only an address, a list of symbols or a binary with fixed addresses may name it. */
static WeftSymbol
name_frame(const WeftSampleResults *part, const WeftSamplePath *path, WeftSymbolizer *symbolizer)
{
    WeftSymbol given = {weft_strings_get(part->strings, path->name),
                        .library = weft_strings_get(part->strings, path->library)};
    guint64 address = 0;

    if (path->library != 0 || !g_str_has_prefix(given.label, "0x") ||
        !g_ascii_string_to_unsigned(given.label + 2, 16, 0, G_MAXUINT64, &address, NULL))
        return given;

    const WeftSymbol *found = address >= WEFT_FIRST_KERNEL_ADDRESS
                                  ? weft_symbolizer_resolve_kernel(symbolizer, address, WEFT_ADDRESS_EXACT)
                                  : weft_symbolizer_resolve_bare(symbolizer, -1, address, WEFT_ADDRESS_EXACT);

    return found->function != NULL ? (WeftSymbol){found->function, .library = found->library ?: ""} : given;
}

gboolean
weft_samples_check(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_auto(GStrv) names = weft_output_dup_thread_names(output);
    const char *function = weft_output_get_setting(output, &weft_function_parameter);
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_dup_symbolizer(experiment);

    for (char **name = names; *name != NULL; name++) {
        if (!has_thread(experiment, *name)) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no sampled thread has the name or tid “%s”"),
                        *name);
            return FALSE;
        }
    }
    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        WeftSampleResults part = weft_sample_results_of(experiment, trace);

        for (guint i = 0; i < part.n_paths; i++) {
            if (g_str_equal(function, name_frame(&part, &part.paths[i], symbolizer).label))
                return TRUE;
        }
    }
    if (*function != '\0')
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no sample has the function “%s”"), function);
    return *function == '\0';
}

static guint32
find_label(const Sum *self, WeftFlameLabel label)
{
    char *key = g_strconcat(label.kind == WEFT_FLAME_GROUP ? ";" : "", label.name, ";", label.place, NULL);
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(self->labels, key));

    if (number == 0)
        number = weft_flame_builder_add_label(self->builder, label);
    g_hash_table_insert(self->labels, key, GUINT_TO_POINTER(number));
    return number;
}

static guint32
find_root(const Sum *self, guint thread, const char *const *wanted)
{
    const char *name = weft_strings_get(self->part.strings, self->part.threads[thread].name);
    gint32 tid = self->part.threads[thread].tid;
    gboolean is_wanted = *wanted == NULL;

    for (; *wanted != NULL; wanted++)
        is_wanted |= is_called(&self->part, thread, *wanted);
    if (!is_wanted || !self->question->is_by_thread || (tid < 0 && *name == '\0'))
        return is_wanted ? WEFT_FLAME_ROOT : OUTSIDE;

    g_autofree char *title =
        tid < 0 ? g_strdup(name) : g_strdup_printf("%s%s(%d)", name, *name != '\0' ? " " : "", tid);

    return weft_flame_builder_extend(
        self->builder, WEFT_FLAME_ROOT,
        find_label(self, (WeftFlameLabel){WEFT_FLAME_GROUP, title, .place = *self->host != '\0' ? self->host : NULL}));
}

/* With a function chosen, a stack starts at its outermost frame of that function. */
static guint32
extend(const Sum *self, guint32 root, guint32 built, const WeftSamplePath *path)
{
    WeftSymbol symbol = name_frame(&self->part, path, self->symbolizer);
    const char *name = symbol.label, *library = symbol.library;

    if (built == OUTSIDE && !g_str_equal(name, self->function))
        return OUTSIDE;

    WeftFlameLabel label = {WEFT_FLAME_FUNCTION, *name != '\0' ? name : "[unknown]",
                            .place = *library != '\0' ? library : NULL};

    return weft_flame_builder_extend(self->builder, built == OUTSIDE ? root : built, find_label(self, label));
}

static guint32
build(const Sum *self, guint32 root, guint32 path)
{
    gpointer known = NULL;

    g_array_set_size(self->pending, 0);
    for (; path != 0 && (known = g_hash_table_lookup(self->built, weft_id_pair((gint32)root, (gint32)path))) == NULL;
         path = self->part.paths[path].caller)
        g_array_append_val(self->pending, path);

    guint32 built = known != NULL ? GPOINTER_TO_UINT(known) - 2 : *self->function != '\0' ? OUTSIDE : root;

    for (guint i = self->pending->len; i-- > 0;) {
        path = g_array_index(self->pending, guint32, i);
        built = extend(self, root, built, &self->part.paths[path]);
        g_hash_table_insert(self->built, weft_id_pair((gint32)root, (gint32)path), GUINT_TO_POINTER(built + 2));
    }
    return built;
}

static gboolean
is_accepted(const Sum *self, guint32 thread, guint32 path)
{
    gpointer key = weft_id_pair((gint32)thread, (gint32)path), known;

    if (g_hash_table_lookup_extended(self->verdicts, key, NULL, &known))
        return GPOINTER_TO_INT(known);

    const WeftSampleThread *record = &self->part.threads[thread];
    WeftStackOwner owner = {record->tid, record->pid, weft_strings_get(self->part.strings, record->name)};
    g_autoptr(GPtrArray) frames = g_ptr_array_new();

    for (; path != 0; path = self->part.paths[path].caller)
        g_ptr_array_add(frames, (char *)name_frame(&self->part, &self->part.paths[path], self->symbolizer).label);

    gboolean verdict =
        weft_call_filter_accepts_frames(self->matcher, owner, (const char *const *)frames->pdata, frames->len);

    g_hash_table_insert(self->verdicts, key, GINT_TO_POINTER(verdict));
    return verdict;
}

static void
add_slice(const Sum *self, const WeftSegmentSlice *slice, guint32 event)
{
    WeftSegmentField paths = weft_segment_slice_get_field(slice, WEFT_SAMPLING_PATH);
    WeftSegmentField threads = weft_segment_slice_get_field(slice, WEFT_SAMPLING_THREAD);
    WeftSegmentField weights = weft_segment_slice_get_field(slice, WEFT_SAMPLING_WEIGHT);

    for (guint i = 0; i < slice->n_rows; i++) {
        guint32 thread = (guint32)weft_column_get(&threads.values, i), root = self->roots[thread];

        if (root == OUTSIDE || weft_column_get(&slice->names, i) != event ||
            !weft_range_contains(self->question->range, weft_column_get_signed(&slice->starts, i)))
            continue;

        guint32 path = (guint32)weft_column_get(&paths.values, i);
        guint32 built = self->matcher == NULL || is_accepted(self, thread, path) ? build(self, root, path) : OUTSIDE;

        if (built != OUTSIDE)
            weft_flame_builder_add(self->builder, built, weft_column_get_signed(&weights.values, i), 0);
    }
}

static void
add_part(Sum *self, guint32 event)
{
    g_auto(GStrv) wanted = weft_output_dup_thread_names(self->question->output);
    g_autofree guint32 *roots = self->roots = g_new(guint32, self->part.n_threads);
    g_autoptr(GHashTable) built = self->built = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) verdicts = self->verdicts = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < self->part.n_threads; i++)
        roots[i] = find_root(self, i, (const char *const *)wanted);
    for (guint i = 0; i < weft_segments_get_n_slices(self->part.samples); i++) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(self->part.samples, i);

        if (weft_range_overlaps(slice->range, self->question->range) &&
            !g_cancellable_is_cancelled(self->question->output->cancellable))
            add_slice(self, slice, event);
    }
}

static const char *
get_host_name(const WeftExperiment *experiment, guint trace)
{
    if (weft_experiment_get_n_hosts(experiment) == 1)
        return "";
    return weft_experiment_get_host(experiment, weft_experiment_get_trace(experiment, trace)->host)->name;
}

WeftFlameGraph *
weft_samples_add_up(const WeftSampleQuestion *question)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint32));
    WeftFilter *filter = question->output->filter;
    g_autoptr(WeftFilterMatcher) matcher = filter != NULL ? weft_filter_matcher_new(filter) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_dup_symbolizer(question->experiment);
    Sum sum = {question,
               weft_output_get_setting(question->output, &weft_function_parameter),
               weft_flame_builder_new(WEFT_FLAME_COUNT, WEFT_MAX_FLAME_PATHS),
               labels,
               pending,
               matcher,
               symbolizer};
    gboolean is_time = TRUE;

    for (guint trace = 0; trace < weft_experiment_get_n_traces(question->experiment); trace++) {
        sum.part = weft_sample_results_of(question->experiment, trace);

        const WeftSampleEvent *event = weft_samples_find_counted(question->experiment, trace, question->event);

        if (event != NULL) {
            is_time = event->is_time != 0;
            sum.host = get_host_name(question->experiment, trace);
            add_part(&sum, event->name);
        }
    }
    if (question->is_bottom_up)
        weft_flame_builder_invert(sum.builder, question->output->cancellable);

    WeftFlameGraph *graph = weft_flame_builder_finish(sum.builder);

    graph->unit = is_time ? WEFT_FLAME_DURATION : WEFT_FLAME_COUNT;
    if (matcher != NULL && !weft_filter_matcher_check(matcher, &error) && graph->caveat == NULL)
        graph->caveat = g_strdup(error->message);
    return graph;
}
