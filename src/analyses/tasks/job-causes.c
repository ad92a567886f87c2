#include "job-causes.h"

#include "event-parties.h"
#include "time-search.h"
#include "units.h"

/* Faults have no exit event. Running from one to the next counts as theirs if it is this short, and so does a wait that
 * begins this soon after one. */
#define FAULT_REACH_NS (100 * WEFT_NS_PER_US)
#define FAULT_WAIT_REACH_NS WEFT_NS_PER_MS

const char *const weft_job_cause_ids[WEFT_N_JOB_CAUSES] = {
    "work", "preempted", "inversion", "lock", "overrun", "interrupt", "late-timer", "page-fault", "io",
};

struct WeftJobJudge {
    const WeftTaskModel *model;
    const WeftKernelResults *kernel;
    WeftPathWalk *walk;
    WeftPartyFinder *parties;
    gboolean has_faults;
    gboolean has_reads;         /* so that a wait for a disk outside any call is a fault */
    const WeftTaskJob *typical; /* the last that was asked for */
    gint64 typical_ns[WEFT_N_JOB_CAUSES];

    /* About the job in hand. */
    const WeftTaskJob *job;
    WeftThreadId thread;
    GArray *blames;
    GArray *faults; /* of gint64 */
};

static gboolean
is_fault(const WeftEventClass *class)
{
    return strstr(class->name, "page_fault") != NULL;
}

WeftJobJudge *
weft_job_judge_new(const WeftTaskModel *model)
{
    WeftJobJudge *self = g_new(WeftJobJudge, 1);

    *self = (WeftJobJudge){model,
                           model->kernel,
                           weft_path_walk_new(model->experiment),
                           weft_party_finder_new(model->kernel),
                           .blames = g_array_new(FALSE, FALSE, sizeof(WeftJobBlame)),
                           .faults = g_array_new(FALSE, FALSE, sizeof(gint64))};
    for (guint i = 0; i < weft_experiment_get_n_traces(model->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(model->experiment, i);
        WeftKernelDialect dialect = weft_kernel_dialect_of(trace->store);

        for (guint j = 0; trace->host == model->host && j < weft_store_get_n_classes(trace->store); j++) {
            const WeftEventClass *class = weft_store_get_class(trace->store, j);
            WeftKernelClass kernel = weft_kernel_class_make(class, &dialect);

            self->has_faults |= is_fault(class);
            self->has_reads |= kernel.meaning == WEFT_KERNEL_SYSCALL_ENTRY && g_str_equal(kernel.subject, "read");
        }
    }
    return self;
}

void
weft_job_judge_free(WeftJobJudge *self)
{
    weft_path_walk_free(self->walk);
    weft_party_finder_free(self->parties);
    g_array_unref(self->blames);
    g_array_unref(self->faults);
    g_free(self);
}

static void
charge(WeftJobJudge *self, WeftJobBlame blame)
{
    blame.handler = blame.handler != NULL ? blame.handler : "";
    for (guint i = 0; i < self->blames->len; i++) {
        WeftJobBlame *known = &g_array_index(self->blames, WeftJobBlame, i);

        if (known->cause == blame.cause && known->culprit == blame.culprit && known->holder == blame.holder &&
            g_str_equal(known->handler, blame.handler)) {
            known->total_ns += blame.total_ns;
            return;
        }
    }
    g_array_append_val(self->blames, blame);
}

static void
find_faults(WeftJobJudge *self)
{
    const WeftExperiment *experiment = self->model->experiment;
    WeftRange range = self->job->range;
    g_autoptr(WeftEventList) list =
        weft_event_list_new(experiment, weft_event_list_count_before(experiment, range.start_ns));

    for (WeftListedEvent event; weft_event_list_next(list, &event) && event.time_ns < range.end_ns;) {
        if (event.trace->host == self->model->host && is_fault(event.event.class) &&
            weft_party_finder_find(self->parties, &event).recorder == self->job->tid)
            g_array_append_val(self->faults, event.time_ns);
    }
}

/* The number of the job's faults up to @time_ns. */
static guint
count_faults(const WeftJobJudge *self, gint64 time_ns)
{
    return (guint)weft_times_count_before((const gint64 *)self->faults->data, self->faults->len, sizeof(gint64),
                                          time_ns + 1);
}

static void
charge_running(WeftJobJudge *self, WeftRange range)
{
    gint64 faulting_ns = 0;

    for (guint i = count_faults(self, range.start_ns - 1) + 1, end = count_faults(self, range.end_ns); i < end; i++) {
        gint64 gap_ns = g_array_index(self->faults, gint64, i) - g_array_index(self->faults, gint64, i - 1);

        faulting_ns += gap_ns <= FAULT_REACH_NS ? gap_ns : 0;
    }
    charge(self, (WeftJobBlame){WEFT_JOB_PAGE_FAULT, self->thread, .total_ns = faulting_ns});
    charge(self, (WeftJobBlame){WEFT_JOB_WORK, self->thread, .total_ns = weft_range_length(range) - faulting_ns});
}

static gboolean
is_lock_call(const char *call)
{
    static const char *const calls[] = {"flock", "fcntl", "semop", "semtimedop", NULL};

    return g_str_has_prefix(call, "futex") || g_strv_contains(calls, call);
}

/* What it means that the job's own thread is blocked at the start of @step. */
static WeftJobCause
classify_wait(const WeftJobJudge *self, const WeftPathStep *step)
{
    gboolean is_device =
        step->state == WEFT_PATH_DISK || step->state == WEFT_PATH_NETWORK || step->state == WEFT_PATH_INTERRUPT;
    WeftInterval wait = {step->range};

    weft_history_get_at(self->kernel->history, self->kernel->threads[self->job->thread].folder + WEFT_THREAD_STATE,
                        step->range.start_ns, &wait);

    const char *call = weft_strings_get(
        self->kernel->strings, weft_state_of(wait.value) >= WEFT_THREAD_BLOCKED ? weft_detail_of(wait.value) : 0);
    guint n_faults = count_faults(self, wait.range.start_ns);
    gboolean follows_fault =
        n_faults > 0 && wait.range.start_ns - g_array_index(self->faults, gint64, n_faults - 1) <= FAULT_WAIT_REACH_NS;
    gboolean is_uninterruptible = weft_state_of(wait.value) == WEFT_THREAD_UNINTERRUPTIBLE;

    if (*call == '\0' && is_uninterruptible && (self->has_faults ? follows_fault : self->has_reads))
        return WEFT_JOB_PAGE_FAULT;
    if (is_device)
        return WEFT_JOB_IO;
    if (step->thread == self->thread && step->state == WEFT_PATH_TIMER && !is_lock_call(call))
        return WEFT_JOB_WORK;
    return is_lock_call(call) || *call == '\0' ? WEFT_JOB_LOCK : WEFT_JOB_IO;
}

/* The kernel's numbers are lower for higher priorities. A thread whose priority is not known is taken for an equal. */
static gboolean
outranks(const WeftJobJudge *self, WeftThreadId other, gint64 time_ns)
{
    gint64 own, theirs;

    return !weft_kernel_results_get_near(self->kernel, self->job->thread, WEFT_THREAD_PRIORITY, time_ns, &own) ||
           !weft_kernel_results_get_near(self->kernel, weft_thread_id_get_number(other), WEFT_THREAD_PRIORITY, time_ns,
                                         &theirs) ||
           theirs <= own;
}

/* Charges the interrupts on the CPU that @step's thread was to run on. Returns what is left of its time. */
static gint64
charge_interrupts(WeftJobJudge *self, const WeftPathStep *step)
{
    gint64 left_ns = weft_range_length(step->range), number = 0;
    const WeftCpuRecord *cpu = weft_kernel_results_get_near(self->kernel, weft_thread_id_get_number(step->thread),
                                                            WEFT_THREAD_CPU, step->range.end_ns - 1, &number)
                                   ? weft_kernel_results_find_cpu(self->kernel, (guint)number)
                                   : NULL;
    WeftIntervalIter iter;

    if (cpu == NULL)
        return left_ns;
    weft_interval_iter_init(&iter, self->kernel->history, cpu->state, step->range);
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        gint64 length_ns = weft_range_length(weft_range_intersect(interval.range, step->range));

        if ((WEFT_STATES_INTERRUPTED >> weft_state_of(interval.value) & 1) == 0)
            continue;
        charge(self, (WeftJobBlame){WEFT_JOB_INTERRUPT,
                                    .handler = weft_strings_get(self->kernel->strings, weft_detail_of(interval.value)),
                                    .total_ns = length_ns});
        left_ns -= length_ns;
    }
    return left_ns;
}

/* An idle CPU that is slow to take up a released job has made its timer late. */
static void
charge_queueing(WeftJobJudge *self, const WeftPathStep *step)
{
    gboolean is_own = step->thread == self->thread, has_rival = step->other != WEFT_NO_THREAD;
    WeftJobBlame blame = {WEFT_JOB_PREEMPTED, step->other, is_own ? WEFT_NO_THREAD : step->thread,
                          .total_ns = charge_interrupts(self, step)};

    if (!is_own && !has_rival)
        blame = (WeftJobBlame){classify_wait(self, step), step->thread, step->thread, .total_ns = blame.total_ns};
    else if (!is_own && !outranks(self, step->other, step->range.start_ns))
        blame.cause = WEFT_JOB_INVERSION;
    else if (!has_rival && step->range.end_ns <= self->job->range.start_ns)
        blame.cause = WEFT_JOB_LATE_TIMER;
    charge(self, blame);
}

static void
charge_step(WeftJobJudge *self, const WeftPathStep *step)
{
    gboolean is_own = step->thread == self->thread;
    gboolean is_local = weft_kernel_results_find_thread(self->model->hosts, step->thread) == self->kernel;
    WeftThreadId holder = is_own ? WEFT_NO_THREAD : step->thread;
    gint64 length_ns = weft_range_length(step->range);

    if (!is_local) {
        charge(self, (WeftJobBlame){WEFT_JOB_IO, holder, holder, .total_ns = length_ns});
    } else if (step->state == WEFT_PATH_INTERRUPTED) {
        charge(self, (WeftJobBlame){WEFT_JOB_INTERRUPT, WEFT_NO_THREAD, holder, step->handler, length_ns});
    } else if (step->state == WEFT_PATH_PREEMPTED || step->state == WEFT_PATH_WAITING) {
        charge_queueing(self, step);
    } else if (is_own && step->state == WEFT_PATH_RUNNING) {
        charge_running(self, step->range);
    } else if (is_own && step->range.end_ns <= self->job->range.start_ns &&
               (step->state == WEFT_PATH_TIMER || step->state == WEFT_PATH_UNKNOWN)) {
        charge(self, (WeftJobBlame){WEFT_JOB_LATE_TIMER, .total_ns = charge_interrupts(self, step)});
    } else {
        WeftJobCause cause = classify_wait(self, step);
        gboolean is_own_doing = cause == WEFT_JOB_WORK || cause == WEFT_JOB_PAGE_FAULT;

        charge(self, (WeftJobBlame){cause, is_own_doing ? self->thread : holder, holder, step->handler, length_ns});
    }
}

static void
break_down(WeftJobJudge *self, const WeftTaskJob *job, gint64 totals_ns[WEFT_N_JOB_CAUSES])
{
    WeftRange own = weft_task_job_get_own_part(job);

    self->job = job;
    self->thread = weft_thread_id_make(self->kernel, job->thread);
    g_array_set_size(self->blames, 0);
    g_array_set_size(self->faults, 0);
    if (self->has_faults)
        find_faults(self);
    charge(self, (WeftJobBlame){WEFT_JOB_OVERRUN, self->thread, .total_ns = own.start_ns - job->release_ns});
    weft_path_walk_start(self->walk, self->thread, own);
    for (WeftPathStep step; weft_path_walk_next(self->walk, &step);)
        charge_step(self, &step);
    memset(totals_ns, 0, WEFT_N_JOB_CAUSES * sizeof *totals_ns);
    for (guint i = 0; i < self->blames->len; i++)
        totals_ns[g_array_index(self->blames, WeftJobBlame, i).cause] +=
            g_array_index(self->blames, WeftJobBlame, i).total_ns;
}

WeftJobBlame
weft_job_judge_blame(WeftJobJudge *self, const WeftTaskJob *job, const WeftTaskJob *typical)
{
    gint64 totals_ns[WEFT_N_JOB_CAUSES], excesses_ns[WEFT_N_JOB_CAUSES];
    WeftJobBlame worst = {WEFT_JOB_WORK, .handler = ""};

    if (typical != NULL && typical != self->typical)
        break_down(self, self->typical = typical, self->typical_ns);
    break_down(self, job, totals_ns);
    for (WeftJobCause cause = 0; cause < WEFT_N_JOB_CAUSES; cause++) {
        excesses_ns[cause] = totals_ns[cause] - (typical != NULL ? self->typical_ns[cause] : 0);
        worst.cause = excesses_ns[cause] > excesses_ns[worst.cause] ? cause : worst.cause;
    }
    for (guint i = 0; i < self->blames->len; i++) {
        const WeftJobBlame *blame = &g_array_index(self->blames, WeftJobBlame, i);

        if (blame->cause == worst.cause && blame->total_ns > worst.total_ns)
            worst = *blame;
    }
    worst.total_ns = totals_ns[worst.cause];
    return worst;
}
