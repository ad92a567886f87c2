/* Shares the rules' work out among the processors. The findings come in one order, whoever finds them. */
#include "crew.h"
#include "survey.h"

#define MAX_WORKERS 8
#define TASKS_A_HOST 256

/* One rule's look at a host or at everything; or, without a rule, that of all rules at some threads of a host. */
typedef struct {
    const WeftRule *rule;
    const WeftSurveyedHost *host;
    WeftThreadNumber first, end;
    GArray *findings;
} Task;

typedef struct {
    const WeftRule *const *rules;
    WeftSurvey shared; /* the part that none of them changes */
    GArray *tasks;
    gint n_taken;
} Work;

static void
finding_clear(gpointer data)
{
    WeftFinding *self = data;

    g_free(self->filter);
    g_free(self->host);
    g_free(self->summary);
}

static void
look_at_thread(WeftSurvey *self, const WeftRule *const *rules, const WeftSuspect *suspect)
{
    WeftInterval batch[WEFT_SURVEY_BATCH];
    WeftIntervalIter iter;

    if (suspect->is_of_tracer || weft_range_is_empty(suspect->life) || g_cancellable_is_cancelled(self->cancellable))
        return;
    g_array_set_size(self->waits, 0);
    weft_history_prefetch(suspect->host->kernel->history, suspect->record->folder + WEFT_THREAD_STATE);
    weft_suspect_walk(suspect, suspect->life, &iter);
    for (guint count; (count = weft_interval_iter_read(&iter, WEFT_STATES_RUNNABLE | WEFT_STATES_BLOCKED, batch,
                                                       G_N_ELEMENTS(batch))) > 0;)
        g_array_append_vals(self->waits, batch, count);
    for (; *rules != NULL; rules++) {
        self->rule = *rules;
        if (self->rule->look_at_thread != NULL)
            self->rule->look_at_thread(self, suspect);
    }
    g_clear_pointer(&self->jobs, g_array_unref);
}

static void
do_task(WeftSurvey *self, const WeftRule *const *rules, const Task *task)
{
    self->findings = task->findings;
    self->rule = task->rule;
    if (task->rule == NULL) {
        for (WeftThreadNumber number = task->first; number < task->end; number++)
            look_at_thread(self, rules, &task->host->threads[number]);
    } else if (task->host != NULL) {
        task->rule->look_at_host(self, task->host);
    } else {
        task->rule->look(self);
    }
}

/* From the last on, since those of whole rules are the longest. NULL at the end. */
static const Task *
take_task(Work *work)
{
    guint n_taken = (guint)g_atomic_int_add(&work->n_taken, 1);

    if (n_taken >= work->tasks->len || g_cancellable_is_cancelled(work->shared.cancellable))
        return NULL;
    return &g_array_index(work->tasks, Task, work->tasks->len - 1 - n_taken);
}

static gpointer
measure_threads(gpointer data)
{
    Work *work = data;

    for (const Task *task; (task = take_task(work)) != NULL;) {
        for (WeftThreadNumber number = task->first; number < task->end; number++)
            weft_suspect_measure(&task->host->threads[number], work->shared.layers);
    }
    return NULL;
}

static gpointer
apply_rules(gpointer data)
{
    Work *work = data;
    WeftSurvey self = work->shared;
    g_autoptr(WeftPathWalk) walk = weft_path_walk_new(self.experiment);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
    g_autoptr(GPtrArray) parties = g_ptr_array_new_with_free_func((GDestroyNotify)weft_party_finder_free);

    self.walk = walk;
    self.texts = texts;
    self.waits = waits;
    self.parties = parties;
    for (guint i = 0; i < self.sources.hosts->len; i++)
        g_ptr_array_add(parties, weft_party_finder_new(self.hosts[i].kernel));
    for (const Task *task; (task = take_task(work)) != NULL;)
        do_task(&self, work->rules, task);
    return NULL;
}

static void
add_task(Work *work, Task task)
{
    task.findings = g_array_new(FALSE, FALSE, sizeof(WeftFinding));
    g_array_append_val(work->tasks, task);
}

static void
add_host_tasks(Work *work, const WeftSurveyedHost *host)
{
    WeftThreadNumber end = host->kernel->end_thread, step = end / TASKS_A_HOST + 1;

    for (WeftThreadNumber first = WEFT_NOBODY + 1; first < end; first += step)
        add_task(work, (Task){NULL, host, first, MIN(first + step, end)});
    for (const WeftRule *const *rule = work->rules; *rule != NULL; rule++) {
        if ((*rule)->look_at_host != NULL)
            add_task(work, (Task){*rule, host});
    }
}

GArray *
weft_survey_run(const WeftRule *const *rules, WeftExperiment *experiment, WeftRange range, GCancellable *cancellable)
{
    g_autoptr(WeftLayers) layers = weft_layers_new(experiment);
    g_autofree WeftSurveyedHost *hosts = g_new(WeftSurveyedHost, layers->hosts->len);
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    Work work = {
        rules, {experiment, range, cancellable, layers, {layers->hosts, weft_packets_new(experiment)}, hosts}, tasks};
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(WeftFinding));

    for (guint i = 0; i < layers->hosts->len; i++) {
        weft_surveyed_host_init(&hosts[i], experiment, &g_array_index(layers->hosts, WeftKernelResults, i), range);
        if (!weft_range_is_empty(hosts[i].range))
            add_host_tasks(&work, &hosts[i]);
    }
    for (; *rules != NULL; rules++) {
        if ((*rules)->look != NULL)
            add_task(&work, (Task){*rules});
    }
    weft_crew_run("weft-findings", MAX_WORKERS, measure_threads, &work);
    work.n_taken = 0;
    weft_crew_run("weft-findings", MAX_WORKERS, apply_rules, &work);
    g_array_set_clear_func(findings, finding_clear);
    for (guint i = 0; i < tasks->len; i++) {
        g_autoptr(GArray) own = g_array_index(tasks, Task, i).findings;

        g_array_append_vals(findings, own->data, own->len);
    }
    for (guint i = 0; i < layers->hosts->len; i++)
        weft_surveyed_host_clear(&hosts[i]);
    weft_packets_free(work.shared.sources.packets);
    return findings;
}
