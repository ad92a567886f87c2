/* Chrome's trace event format, laid out for Perfetto's viewer: a track for each thread and each CPU, with states and
 * calls as slices, wake-ups as flows and events as instants. */
#include "event-text.h"
#include "kernel/kernel-analysis.h"
#include "signature.h"
#include "stacks/stack-analysis.h"
#include "stacks/stack-set.h"
#include "text-output.h"
#include "writer.h"

/* The format has one space of ids. Linux's are below 4,194,304, and each host gets a block with room for these. */
#define IDS_PER_HOST 10000000
#define STATES_BESIDE_CALLS 5000000 /* added to a tid, since states do not nest in calls */
#define HOST_ID 9500000             /* a process with a thread for each CPU, and one for all else */

typedef struct {
    gint64 pid;
    gint64 tid;
} Track;

typedef struct {
    WeftExcerpt *excerpt;
    WeftTextOutput out;
    gint64 base_ns; /* viewers hold microseconds in doubles, which cannot count from the epoch */
    WeftStackSet *stacks;
    GHashTable *named;   /* tids, and the negatives of pids */
    GHashTable *callers; /* the tids that have calls */
    GHashTable *kept;    /* the tids that have events, if there is a filter */
    GString *text;
    guint64 n_flows;
    gboolean has_records;
} Export;

static gpointer
to_key(gint64 id)
{
    return GSIZE_TO_POINTER((gsize)id);
}

static void
add_microseconds(Export *self, const char *before, gint64 time_ns)
{
    int rest = (int)(time_ns % 1000);

    weft_text_output_add_number(&self->out, before, time_ns / 1000);
    if (rest != 0)
        g_string_append_len(
            self->out.text,
            (char[]){'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10), (char)('0' + rest % 10)}, 4);
}

/* The caller closes it. */
static void
begin_record(Export *self, const char *phase, Track track, const char *category, const char *name)
{
    weft_text_output_drain(&self->out);
    weft_text_output_add_string(&self->out, self->has_records ? ",\n{\"ph\":" : "{\"ph\":", phase);
    weft_text_output_add_number(&self->out, ",\"pid\":", track.pid);
    weft_text_output_add_number(&self->out, ",\"tid\":", track.tid);
    weft_text_output_add_string(&self->out, ",\"cat\":", category);
    weft_text_output_add_string(&self->out, ",\"name\":", name);
    self->has_records = TRUE;
}

static void
add_name(Export *self, Track track, gboolean is_process, const char *name)
{
    if (*name == '\0' || !g_hash_table_add(self->named, to_key(is_process ? -track.pid : track.tid)))
        return;
    begin_record(self, "M", track, "__metadata", is_process ? "process_name" : "thread_name");
    weft_text_output_add_string(&self->out, ",\"args\":{\"name\":", name);
    g_string_append(self->out.text, "}}");
}

static void
add_slice(Export *self, Track track, const char *category, const char *name, WeftRange range)
{
    range = weft_range_intersect(range, self->excerpt->range);
    begin_record(self, "X", track, category, name);
    add_microseconds(self, ",\"ts\":", range.start_ns - self->base_ns);
    add_microseconds(self, ",\"dur\":", weft_range_length(range));
    g_string_append_c(self->out.text, '}');
    weft_excerpt_advance(self->excerpt);
}

static Track
make_track(guint host, gint64 pid, gint64 tid)
{
    return (Track){(gint64)host * IDS_PER_HOST + (pid > 0 ? pid : tid), (gint64)host * IDS_PER_HOST + tid};
}

static void
name_process(Export *self, guint host, Track track, const char *name)
{
    const WeftExperiment *experiment = self->excerpt->experiment;
    g_autofree char *long_name = weft_experiment_get_n_hosts(experiment) > 1 && *name != '\0'
                                     ? g_strconcat(weft_experiment_get_host(experiment, host)->name, ": ", name, NULL)
                                     : NULL;

    add_name(self, track, TRUE, long_name != NULL ? long_name : name);
}

static gboolean
is_named(const Export *self, Track track)
{
    return g_hash_table_contains(self->named, to_key(track.tid));
}

static Track
name_cpu(Export *self, guint host, int cpu)
{
    Track track = make_track(host, HOST_ID, HOST_ID + 1 + cpu);

    if (!is_named(self, track)) {
        g_autofree char *name = cpu != WEFT_NO_CPU ? g_strdup_printf("CPU %d", cpu) : g_strdup("Events");

        name_process(self, host, track, cpu != WEFT_NO_CPU ? "CPUs" : "Events");
        add_name(self, track, FALSE, name);
    }
    return track;
}

static const char *
get_last_name(const Export *self, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    return weft_kernel_results_get_name_at(kernel, thread, self->excerpt->range.end_ns - 1);
}

static Track
get_thread_track(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    return make_track(kernel->host, kernel->threads[thread].pid, kernel->threads[thread].tid);
}

static Track
name_thread(Export *self, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    WeftThreadNumber leader = kernel->threads[thread].leader;
    Track track = get_thread_track(kernel, thread);

    if (!is_named(self, track)) {
        name_process(self, kernel->host, track, get_last_name(self, kernel, leader != WEFT_NOBODY ? leader : thread));
        add_name(self, track, FALSE, get_last_name(self, kernel, thread));
    }
    return track;
}

static Track
name_user_thread(Export *self, guint host, gint64 pid, gint64 tid, const char *name)
{
    Track track = make_track(host, pid, tid);

    if (track.pid == track.tid)
        name_process(self, host, track, name);
    add_name(self, track, FALSE, name);
    return track;
}

/* The thread that recorded it, or else its CPU. */
static Track
name_recorder(Export *self, const WeftListedEvent *listed)
{
    const WeftEvent *event = &listed->event;
    guint host = listed->trace->host;
    const WeftKernelResults *kernel = weft_kernel_results_find(self->stacks->kernels, host);
    WeftThreadNumber thread = kernel != NULL && event->cpu != WEFT_NO_CPU
                                  ? weft_kernel_results_get_occupant(kernel, (guint)event->cpu, listed->time_ns - 1)
                                  : WEFT_NOBODY;

    if (thread != WEFT_NOBODY)
        return name_thread(self, kernel, thread);

    WeftSignature signature = weft_event_get_signature(event);

    return signature.tid > 0 ? name_user_thread(self, host, signature.pid, signature.tid, signature.name)
                             : name_cpu(self, host, event->cpu);
}

static void
add_events(Export *self)
{
    g_autoptr(WeftEventList) list = weft_excerpt_new_list(self->excerpt);
    WeftListedEvent listed;

    while (self->out.failure == 0 && weft_excerpt_next(self->excerpt, list, &listed)) {
        Track track = name_recorder(self, &listed);

        if (self->excerpt->subset != NULL)
            g_hash_table_add(self->kept, to_key(track.tid));
        begin_record(self, "i", track, listed.trace->name, listed.event.class->name);
        add_microseconds(self, ",\"s\":\"t\",\"ts\":", listed.time_ns - self->base_ns);
        weft_event_append_json(&listed.event, g_string_append(self->out.text, ",\"args\":"));
        g_string_append_c(self->out.text, '}');
    }
}

static gboolean
is_kept(const Export *self, Track track)
{
    return self->out.failure == 0 &&
           (self->excerpt->subset == NULL || g_hash_table_contains(self->kept, to_key(track.tid)));
}

static void
add_calls(Export *self, const WeftStackPart *part, const WeftStackThreadRecord *thread)
{
    gboolean is_scheduled = weft_stack_part_get_kernel_state(part, thread) != WEFT_ATTRIBUTE_ROOT;
    gint64 tid = thread->tid > 0 ? thread->tid : HOST_ID - 1 - (thread - part->stacks.threads);
    Track track = is_scheduled ? get_thread_track(part->kernel, thread->kernel_thread)
                               : make_track(part->host, (gint32)thread->process, tid);
    WeftIntervalIter iter;
    WeftInterval call;

    for (guint i = 0; i < thread->n_levels && is_kept(self, track); i++) {
        weft_interval_iter_init(&iter, part->stacks.history, part->stacks.levels[thread->first_level + i],
                                self->excerpt->range);
        while (weft_interval_iter_next(&iter, &call)) {
            const WeftFunction *function = weft_state_of(call.value) == WEFT_STATE_FRAME
                                               ? part->functions[weft_frame_get_function(call.value)]
                                               : NULL;

            if (function == NULL)
                continue;
            if (g_hash_table_add(self->callers, to_key(track.tid)))
                track = is_scheduled ? name_thread(self, part->kernel, thread->kernel_thread)
                                     : name_user_thread(self, part->host, (gint32)thread->process, tid,
                                                        weft_strings_get(part->stacks.strings, thread->name));
            add_slice(self, track, "call", function->name, call.range);
        }
    }
}

/* Threads that only sleep would bury the others. */
static gboolean
shows_states(const Export *self, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    if (thread == WEFT_NOBODY || !is_kept(self, get_thread_track(kernel, thread)))
        return FALSE;
    weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, self->excerpt->range,
                     totals_ns);
    return weft_sum_states(totals_ns, WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE) > 0;
}

static Track
name_states(Export *self, const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    Track track = name_thread(self, kernel, thread);

    if (g_hash_table_contains(self->callers, to_key(track.tid))) {
        track.tid += STATES_BESIDE_CALLS;
        g_string_printf(self->text, "%s (kernel)", get_last_name(self, kernel, thread));
        add_name(self, track, FALSE, self->text->str);
    }
    return track;
}

static void
add_states(Export *self, const WeftKernelResults *kernel, WeftThreadNumber thread, Track track)
{
    WeftAttribute attribute = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    WeftIntervalIter iter;
    WeftInterval state;

    weft_interval_iter_init(&iter, kernel->history, attribute, self->excerpt->range);
    while (weft_interval_iter_next(&iter, &state)) {
        weft_history_append_value(kernel->history, attribute, state.value, g_string_truncate(self->text, 0));
        if (state.value != WEFT_STATE_UNKNOWN)
            add_slice(self, track, "state", self->text->str, state.range);
    }
}

static void
add_occupants(Export *self, const WeftKernelResults *kernel, const WeftCpuRecord *cpu, const Track *tracks)
{
    WeftIntervalIter iter;
    WeftInterval stay;

    weft_interval_iter_init(&iter, kernel->history, cpu->occupant, self->excerpt->range);
    while (weft_interval_iter_next(&iter, &stay)) {
        WeftThreadNumber thread = (WeftThreadNumber)weft_detail_of(stay.value);

        if (tracks[thread].tid != 0) {
            g_autofree char *name = weft_kernel_results_describe_thread(kernel, thread, stay.range.end_ns - 1);

            add_slice(self, name_cpu(self, kernel->host, (int)cpu->number), "cpu", name, stay.range);
        }
    }
}

static void
add_wake_ups(Export *self, const WeftKernelResults *kernel, const Track *tracks)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));

    weft_links_collect(kernel->links, self->excerpt->range, links);
    for (guint i = 0; i < links->len; i++) {
        const WeftLink *link = &g_array_index(links, WeftLink, i);

        if (link->kind != WEFT_LINK_WAKE_UP || tracks[link->from].tid == 0 || tracks[link->to].tid == 0)
            continue;
        self->n_flows++;
        for (guint is_end = 0; is_end < 2; is_end++) {
            begin_record(self, is_end ? "f" : "s", tracks[is_end ? link->to : link->from], "wake-up", "wake-up");
            add_microseconds(self, ",\"ts\":", link->time_ns - self->base_ns);
            weft_text_output_add_number(&self->out,
                                        is_end ? ",\"bp\":\"e\",\"id\":" : ",\"id\":", (gint64)self->n_flows);
            g_string_append_c(self->out.text, '}');
        }
    }
}

static void
add_host(Export *self, const WeftKernelResults *kernel)
{
    g_autofree Track *tracks = g_new0(Track, kernel->end_thread);

    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        if (shows_states(self, kernel, thread)) {
            tracks[thread] = name_states(self, kernel, thread);
            add_states(self, kernel, thread, tracks[thread]);
        }
    }
    for (guint i = 0; i < kernel->n_cpus; i++)
        add_occupants(self, kernel, &kernel->cpus[i], tracks);
    add_wake_ups(self, kernel, tracks);
}

static gboolean
write_json(WeftExcerpt *excerpt, const char *path, GError **error)
{
    g_autoptr(WeftStackSet) stacks = weft_stack_set_new(excerpt->experiment);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 start_ns = MAX(excerpt->range.start_ns, weft_experiment_get_range(excerpt->experiment).start_ns);
    Export export = {excerpt, weft_text_output_open(path), start_ns, stacks, named, callers, kept, text};

    /* About as many slices follow as there are events. */
    excerpt->n_expected *= stacks->kernels->len + stacks->parts->len > 0 ? 2 : 1;
    weft_text_output_add_number(&export.out, "{\"displayTimeUnit\":\"ns\",\"baseTimeNanoseconds\":", export.base_ns);
    g_string_append(export.out.text, ",\"traceEvents\":[\n");
    add_events(&export);
    for (guint i = 0; i < stacks->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(stacks->parts, WeftStackPart, i);

        for (guint thread = 0; thread < part->stacks.n_threads; thread++)
            add_calls(&export, part, &part->stacks.threads[thread]);
    }
    for (guint i = 0; i < stacks->kernels->len; i++)
        add_host(&export, &g_array_index(stacks->kernels, WeftKernelResults, i));
    g_string_append(export.out.text, "\n]}\n");
    return weft_text_output_close(&export.out, error);
}

const WeftWriter weft_chrome_json_writer = {
    .name = "chrome-json",
    .suffixes = (const char *const[]){"json", NULL},
    .kind = WEFT_WRITES_TEXT,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis, &weft_stack_analysis),
    .write = write_json,
};
