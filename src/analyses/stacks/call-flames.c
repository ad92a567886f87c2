/* The flame graph of the calls in a range. */
#include "call-filter.h"
#include "call-outputs.h"
#include "call-search.h"
#include "errors.h"
#include "flame-builder.h"
#include "flame-text.h"
#include "kernel/kernel-analysis.h"
#include "name-list.h"
#include "power/power-analysis.h"
#include "samples/sample-analysis.h"
#include "stack-analysis.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum {
    WALL,
    ON_CPU,
    OFF_CPU,
    CYCLES,
} Weight;

static const WeftOutputParameter weight_parameter = {
    {"weight", N_("Which time to count, or cycles"), WEFT_NAMES("wall", "on-cpu", "off-cpu", "cycles")},
    (const char *const[]){N_("Wall Time"), N_("On CPU"), N_("Off CPU"), N_("Cycles")},
    .is_for = &weft_stack_analysis,
};

static const WeftOutputParameter direction_parameter = {
    {"direction", N_("Start from the outermost callers, or from where the time was spent"),
     WEFT_NAMES("top-down", "bottom-up")},
    (const char *const[]){N_("Top Down"), N_("Bottom Up")},
};

static const WeftOutputParameter group_parameter = {
    {"group", N_("Merge the threads, or keep each apart"), WEFT_NAMES("merged", "thread")},
    (const char *const[]){N_("Merged"), N_("By Thread")},
};

#define CALLS "calls"

static GStrv
dup_sources(const WeftExperiment *experiment)
{
    g_auto(GStrv) events = weft_samples_dup_events(experiment);
    g_autoptr(GStrvBuilder) sources = g_strv_builder_new();

    if (weft_analysis_count_results(&weft_stack_analysis, experiment) > 0)
        g_strv_builder_add(sources, CALLS);
    g_strv_builder_addv(sources, (const char **)events);
    return g_strv_builder_end(sources);
}

static const WeftOutputParameter source_parameter = {
    {WEFT_SOURCE_KEY, N_("The calls, or the samples of one event")},
    .dup_offers = dup_sources,
};

/* The name of the event whose samples to add up, or NULL for the calls. */
static char *
dup_sampled_event(const WeftOutput *output, const WeftExperiment *experiment)
{
    g_auto(GStrv) sources = dup_sources(experiment);
    const char *source = weft_output_get_setting(output, &source_parameter);

    source = *source != '\0' ? source : sources[0];
    return g_strcmp0(source, CALLS) != 0 ? g_strdup(source) : NULL;
}

/* What the filter made of a path, in the thread that last took it. */
typedef struct {
    guint thread : 30;
    guint is_known : 1;
    guint is_accepted : 1;
} Verdict;

/* Labels are made when they are first needed. call-search.h says what their keys are. */
typedef struct {
    const WeftCallScope *scope;
    WeftWalkSetup setup;
    Weight weight;
    gboolean is_by_thread;
    WeftFlameBuilder *builder;
    guint32 *function_labels;
    GHashTable *kernel_labels;  /* by name */
    gint64 unknown_ns;          /* neither on nor off a CPU, as far as is known */
    WeftFilterMatcher *matcher; /* or NULL */
    GArray *verdicts;           /* of Verdict, by path */
    gboolean has_counter;       /* the thread in hand is weighed by cycles that it counted itself */
} Sum;

static guint32
add_function_label(const Sum *self, const WeftFunction *function)
{
    g_autofree char *id = weft_call_scope_dup_id(self->scope, function);
    g_autofree char *place = weft_function_dup_place(function);

    return weft_flame_builder_add_label(self->builder,
                                        (WeftFlameLabel){WEFT_FLAME_FUNCTION, function->name, id,
                                                         *place != '\0' ? place : NULL, .key = function->index});
}

static inline guint32
find_label(const Sum *self, const WeftCall *call)
{
    if (call->function != NULL) {
        guint32 *label = &self->function_labels[call->function->index];

        if (*label == 0)
            *label = add_function_label(self, call->function);
        return *label;
    }

    guint32 label = GPOINTER_TO_UINT(g_hash_table_lookup(self->kernel_labels, call->name));

    if (label == 0) {
        label = weft_flame_builder_add_label(self->builder,
                                             (WeftFlameLabel){WEFT_FLAME_KERNEL, call->name, .look = call->look});
        g_hash_table_insert(self->kernel_labels, (char *)call->name, GUINT_TO_POINTER(label));
    }
    return label;
}

static guint32
add_group(const Sum *self, guint index)
{
    WeftCallingThread thread = g_array_index(self->scope->threads, WeftCallingThread, index);
    const WeftExperiment *experiment = self->scope->set->experiment;
    const char *name = weft_strings_get(thread.part->stacks.strings, thread.record->name);
    g_autofree char *title = thread.record->tid == WEFT_UNKNOWN_ID
                                 ? g_strdup(name)
                                 : g_strdup_printf("%s%s(%d)", name, *name != '\0' ? " " : "", thread.record->tid);
    WeftFlameLabel label = {WEFT_FLAME_GROUP, title, .key = index};

    if (self->scope->set->parts->len > 1)
        label.place = weft_experiment_get_trace(experiment, thread.part->trace)->name;
    return weft_flame_builder_extend(self->builder, WEFT_FLAME_ROOT,
                                     weft_flame_builder_add_label(self->builder, label));
}

static inline void
add_call(Sum *self, guint32 path, const WeftCall *call)
{
    const WeftCallTimes *own = &call->own;
    gint64 weight = self->weight == WALL ? own->wall_ns : self->weight == ON_CPU ? own->cpu_ns : own->off_cpu_ns;
    gint64 unknown_ns = self->has_counter ? 0 : own->wall_ns - own->cpu_ns - own->off_cpu_ns + call->uncounted_ns;

    if (G_UNLIKELY(self->weight == CYCLES))
        weight = llround(MIN(call->cycles, (double)WEFT_MAX_TIME_NS));
    weft_flame_builder_add(self->builder, path, weight, weft_call_counts(call, self->setup.range));
    self->unknown_ns += MIN(unknown_ns, G_MAXINT64 - self->unknown_ns);
}

static gboolean
is_accepted(Sum *self, guint index, guint32 path, const WeftCall *call, guint depth)
{
    WeftCallingThread thread = g_array_index(self->scope->threads, WeftCallingThread, index);

    if (path >= self->verdicts->len)
        g_array_set_size(self->verdicts, path + 1);

    Verdict *verdict = &g_array_index(self->verdicts, Verdict, path);

    if (!verdict->is_known || verdict->thread != index)
        *verdict =
            (Verdict){index & 0x3fffffff, TRUE, weft_call_filter_accepts(self->matcher, thread, call, depth) != FALSE};
    return verdict->is_accepted;
}

/* With a function chosen, a stack starts at its outermost frame of that function. */
static void
add_thread(Sum *self, guint index)
{
    g_autoptr(WeftCallWalk) walk =
        weft_call_walk_new(g_array_index(self->scope->threads, WeftCallingThread, index), self->setup);
    g_autofree guint32 *paths = g_new0(guint32, weft_call_walk_get_max_depth(walk) + 1);
    const WeftCall *call = NULL;
    guint depth = 0;

    self->has_counter =
        self->weight == CYCLES &&
        g_array_index(self->scope->threads, WeftCallingThread, index).record->cycles != WEFT_ATTRIBUTE_ROOT;
    paths[0] = self->is_by_thread ? add_group(self, index) : WEFT_FLAME_ROOT;
    for (WeftWalkStep step; (step = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
        if (step == WEFT_WALK_LEAVE) {
            if (depth > 0 && (self->matcher == NULL || is_accepted(self, index, paths[depth], call, depth)))
                add_call(self, paths[depth], call);
            depth -= depth > 0;
        } else if (depth > 0 || !self->scope->has_chosen || weft_call_scope_has_chosen(self->scope, call)) {
            paths[depth + 1] = weft_flame_builder_extend(self->builder, paths[depth], find_label(self, call));
            depth++;
        }
    }
}

static char *
dup_caveat(const Sum *sum)
{
    g_autofree char *unknown = weft_format_duration(sum->unknown_ns);
    g_autoptr(GError) error = NULL;

    if (sum->matcher != NULL && !weft_filter_matcher_check(sum->matcher, &error))
        return g_strdup(error->message);
    if (sum->weight == WALL || sum->unknown_ns == 0)
        return NULL;
    return g_strdup_printf(
        sum->weight == CYCLES ? _("%s of unknown frequency left out") : _("%s of unknown state left out"), unknown);
}

static WeftFlameGraph *
add_up_calls(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftCallScope *scope = weft_call_scope_new(output, experiment);
    g_autofree guint32 *function_labels = g_new0(guint32, scope->set->functions->len);
    g_autoptr(GHashTable) kernel_labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(WeftFilterMatcher) matcher = output->filter != NULL ? weft_filter_matcher_new(output->filter) : NULL;
    g_autoptr(GArray) verdicts = g_array_new(FALSE, TRUE, sizeof(Verdict));
    Weight weight = weft_output_get_choice(output, &weight_parameter);
    Sum sum = {scope,
               {range, TRUE, output->cancellable, weight == CYCLES},
               weight,
               weft_output_get_choice(output, &group_parameter) != 0,
               weft_flame_builder_new(weight == CYCLES ? WEFT_FLAME_COUNT : WEFT_FLAME_DURATION, WEFT_MAX_FLAME_PATHS),
               function_labels,
               kernel_labels,
               .matcher = matcher,
               .verdicts = verdicts};

    for (guint i = 0; i < scope->threads->len; i++)
        add_thread(&sum, i);
    if (weft_output_get_choice(output, &direction_parameter) != 0)
        weft_flame_builder_invert(sum.builder, output->cancellable);

    WeftFlameGraph *graph = weft_flame_builder_finish(sum.builder);

    graph->caveat = dup_caveat(&sum);
    graph->source = weft_call_source_new(scope, range);
    return graph;
}

static WeftFlameGraph *
build_graph(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autofree char *event = dup_sampled_event(output, experiment);
    WeftSampleQuestion question = {output,
                                   experiment,
                                   event,
                                   range,
                                   weft_output_get_choice(output, &group_parameter) != 0,
                                   weft_output_get_choice(output, &direction_parameter) != 0};

    return event != NULL ? weft_samples_add_up(&question) : add_up_calls(output, experiment, range);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftFlameGraph) graph = build_graph(output, experiment, range);
    g_autoptr(WeftFlameMatches) matches =
        weft_flame_matches_new(graph, weft_output_get_setting(output, &weft_search_parameter));

    return weft_flame_graph_tabulate(graph, matches);
}

static gboolean
check_cycles(const WeftCallScope *scope, GError **error)
{
    for (guint i = 0; i < scope->threads->len; i++) {
        WeftCallingThread thread = g_array_index(scope->threads, WeftCallingThread, i);

        if (thread.record->cycles != WEFT_ATTRIBUTE_ROOT ||
            (thread.part->kernel != NULL && weft_power_has_frequencies(thread.part->kernel)))
            return TRUE;
    }
    g_set_error_literal(
        error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE,
        _("Cycles need the CPUs’ frequencies, from a kernel trace of the same run. Record it with: weft "
          "record --profile calls,cycles"));
    return FALSE;
}

static gboolean
check_calls(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftCallScope) scope = weft_call_scope_new(output, experiment);
    gboolean has_weight = weft_output_get_choice(output, &weight_parameter) == WALL;

    if (!weft_call_scope_check(scope, output, error))
        return FALSE;
    if (weft_output_get_choice(output, &weight_parameter) == CYCLES)
        return check_cycles(scope, error);
    for (guint i = 0; i < scope->set->parts->len; i++)
        has_weight |= g_array_index(scope->set->parts, WeftStackPart, i).kernel != NULL;
    if (!has_weight)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE,
                            _("Time on or off a CPU needs a kernel trace of the same run. Record it with: "
                              "weft record --profile calls,scheduling"));
    return has_weight;
}

static gboolean
check_settings(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(GRegex) regex = weft_flame_search_compile(weft_output_get_setting(output, &weft_search_parameter), error);
    g_autofree char *event = dup_sampled_event(output, experiment);

    if (regex == NULL || !weft_output_check_offer(output, &source_parameter, experiment, error))
        return FALSE;
    if (event == NULL)
        return check_calls(output, experiment, error);
    if (weft_output_get_choice(output, &weight_parameter) == WALL ||
        (weft_output_get_choice(output, &weight_parameter) == CYCLES && strstr(event, "cycles") != NULL))
        return weft_samples_check(output, experiment, error);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE,
                        _("Samples have weights of their own. Time on or off a CPU is only known for calls, and cycles "
                          "for calls or samples of cycles."));
    return FALSE;
}

static const WeftOutputParameter *const parameters[] = {
    &source_parameter,      &weight_parameter,      &direction_parameter,     &group_parameter,
    &weft_search_parameter, &weft_thread_parameter, &weft_function_parameter, NULL,
};

const WeftOutput weft_flame_graph_output = {
    .id = "flame-graph",
    .title = N_("Flame Graph"),
    .description = N_("Where the time went, by call path"),
    .kind = WEFT_OUTPUT_FLAME_GRAPH,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis, &weft_sample_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_flame_graph = build_graph,
    .parameters = parameters,
    .check_settings = check_settings,
    .add_warnings = weft_samples_add_warnings,
};

const WeftOutput weft_flame_table_output = {
    .id = "flame-graph",
    .title = N_("Flame Graph"),
    .description = N_("The time in each call path; also with --format folded"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis, &weft_sample_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_table,
    .family = "functions",
    .parameters = parameters,
    .check_settings = check_settings,
    .add_warnings = weft_samples_add_warnings,
};
