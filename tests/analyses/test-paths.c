/* Critical paths against the definition, on simulated schedules. */
#include "critical-path/path.h"
#include "recorded.h"
#include "typed-trace.h"

#define N_CPUS 3
#define MAX_THREADS 12
#define N_TICKS 400
#define N_SCHEDULES 25
#define IDLE 0

typedef enum {
    UNBORN,
    RUNNING,
    SET_ASIDE,
    WOKEN,
    BLOCKED,
    GONE
} Run;

/* What the simulator knows of a thread during one tick. */
typedef struct {
    Run run;
    WeftPathState cause; /* of a wait; WEFT_PATH_RUNNING if @other ended it */
    int other;           /* or its parent, before it is born */
} Moment;

typedef struct {
    GRand *random;
    GString *events;
    int tick;
    int n_threads; /* tids count from 1 */
    int current[N_CPUS];
    Moment moments[N_TICKS][MAX_THREADS + 1];
} Machine;

static void add_event(Machine *self, int cpu, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void
add_event(Machine *self, int cpu, const char *format, ...)
{
    va_list arguments;

    g_string_append_printf(self->events, "%d@%d ", self->tick, cpu);
    va_start(arguments, format);
    g_string_append_vprintf(self->events, format, arguments);
    va_end(arguments);
    g_string_append_c(self->events, ';');
}

static Moment *
get_now(Machine *self, int tid)
{
    return &self->moments[self->tick][tid];
}

/* IDLE if no thread is in either state. */
static int
pick_thread(Machine *self, Run one, Run other)
{
    int first = g_rand_int_range(self->random, 0, self->n_threads);

    for (int i = 0; i < self->n_threads; i++) {
        int tid = (first + i) % self->n_threads + 1;

        if (get_now(self, tid)->run == one || get_now(self, tid)->run == other)
            return tid;
    }
    return IDLE;
}

static void
switch_to(Machine *self, int cpu, Run leaving, int next)
{
    int prev = self->current[cpu];

    add_event(self, cpu, "sched_switch prev_tid=%d prev_state=%d next_tid=%d", prev,
              leaving == BLOCKED ? 1
              : leaving == GONE  ? 16
                                 : 0,
              next);
    *get_now(self, prev) = (Moment){leaving, WEFT_PATH_UNKNOWN};
    *get_now(self, next) = (Moment){RUNNING};
    self->current[cpu] = next;
}

/* Tells the ticks of the stretch that ends now what ended it. */
static void
end_stretch(Machine *self, int tid, WeftPathState cause, int other)
{
    Run run = get_now(self, tid)->run;

    for (int tick = self->tick - 1; tick >= 0 && self->moments[tick][tid].run == run; tick--)
        self->moments[tick][tid] = (Moment){run, cause, other};
    *get_now(self, tid) = (Moment){WOKEN};
}

static void
wake(Machine *self, int cpu, int tid)
{
    static const struct {
        WeftPathState cause;
        const char *entry, *inside, *exit;
    } contexts[] = {
        {WEFT_PATH_TIMER, "timer_hrtimer_expire_entry", "other", "timer_hrtimer_expire_exit"},
        {WEFT_PATH_TIMER, "irq_softirq_entry vec=1", "other", "irq_softirq_exit vec=1"},
        {WEFT_PATH_DISK, "irq_handler_entry irq=4", "block_rq_complete", "irq_handler_exit irq=4"},
        {WEFT_PATH_NETWORK, "irq_softirq_entry vec=3", "other", "irq_softirq_exit vec=3"},
        {WEFT_PATH_INTERRUPT, "irq_handler_entry irq=4", "other", "irq_handler_exit irq=4"},
    };
    int way = g_rand_int_range(self->random, 0, 4 * (int)G_N_ELEMENTS(contexts));

    if (way >= (int)G_N_ELEMENTS(contexts)) {
        add_event(self, cpu, "sched_waking tid=%d target_cpu=%d", tid, cpu);
        end_stretch(self, tid, self->current[cpu] != IDLE ? WEFT_PATH_RUNNING : WEFT_PATH_UNKNOWN, self->current[cpu]);
        return;
    }
    add_event(self, cpu, "%s", contexts[way].entry);
    add_event(self, cpu, "%s", contexts[way].inside);
    add_event(self, cpu, "sched_waking tid=%d target_cpu=%d", tid, cpu);
    add_event(self, cpu, "%s", contexts[way].exit);
    end_stretch(self, tid, contexts[way].cause, IDLE);
}

static void
act(Machine *self)
{
    int cpu = g_rand_int_range(self->random, 0, N_CPUS);
    int dice = g_rand_int_range(self->random, 0, 100);
    int sleeper = pick_thread(self, BLOCKED, BLOCKED);
    int next = pick_thread(self, SET_ASIDE, WOKEN);

    if (dice < 35 && sleeper != IDLE) {
        wake(self, cpu, sleeper);
    } else if (dice < 40 && self->current[cpu] != IDLE && self->n_threads < MAX_THREADS) {
        add_event(self, cpu, "sched_process_fork parent_tid=%d child_tid=%d", self->current[cpu], ++self->n_threads);
        end_stretch(self, self->n_threads, WEFT_PATH_RUNNING, self->current[cpu]);
    } else if (self->current[cpu] != IDLE || next != IDLE) {
        switch_to(self, cpu, self->current[cpu] == IDLE || dice < 55 ? SET_ASIDE : dice < 99 ? BLOCKED : GONE, next);
    }
}

/* One thing happens at each tick. */
static Machine *
simulate(guint32 seed)
{
    Machine *self = g_new0(Machine, 1);

    self->random = g_rand_new_with_seed(seed);
    self->events = g_string_new(NULL);
    for (int cpu = 0; cpu < N_CPUS; cpu++)
        switch_to(self, cpu, SET_ASIDE, ++self->n_threads);
    for (self->tick = 1; self->tick < N_TICKS; self->tick++) {
        memcpy(self->moments[self->tick], self->moments[self->tick - 1], sizeof self->moments[0]);
        act(self);
    }
    add_event(self, 0, "end");
    return self;
}

static void
machine_free(Machine *self)
{
    g_rand_free(self->random);
    g_string_free(self->events, TRUE);
    g_free(self);
}

/* The definition: the state of whoever owns @tick on the path of @tid, who is then left in @tid. */
static WeftPathState
find_owner(const Machine *self, int tick, int *tid)
{
    static const WeftPathState states[] = {
        [RUNNING] = WEFT_PATH_RUNNING,
        [SET_ASIDE] = WEFT_PATH_PREEMPTED,
        [WOKEN] = WEFT_PATH_WAITING,
        [GONE] = WEFT_PATH_UNKNOWN,
    };
    const Moment *moment = &self->moments[tick][*tid];

    for (; moment->cause == WEFT_PATH_RUNNING; moment = &self->moments[tick][*tid])
        *tid = moment->other;
    return moment->run == BLOCKED ? moment->cause : states[moment->run];
}

static int
get_tid(const WeftKernelResults *kernel, WeftThreadId thread)
{
    return kernel->threads[weft_thread_id_get_number(thread)].tid;
}

/* Returns for how many ticks the path is in other threads. */
static int
check_path(const Machine *machine, WeftPathWalk *walk, WeftThreadNumber number, WeftRange range)
{
    const WeftKernelResults *kernel = &g_array_index(weft_path_walk_get_hosts(walk), WeftKernelResults, 0);
    gint64 tick = range.start_ns;
    int n_foreign = 0;

    weft_path_walk_start(walk, weft_thread_id_make(kernel, number), range);
    for (WeftPathStep step; weft_path_walk_next(walk, &step);) {
        assert_int_equal(step.range.start_ns, tick);
        assert_false(weft_range_is_empty(step.range));
        for (; tick < step.range.end_ns; tick++) {
            int tid = kernel->threads[number].tid;

            assert_int_equal(step.state, find_owner(machine, (int)tick, &tid));
            assert_int_equal(get_tid(kernel, step.thread), tid);
            if (step.other != WEFT_NO_THREAD)
                assert_int_equal(machine->moments[tick][get_tid(kernel, step.other)].run, RUNNING);
            n_foreign += tid != kernel->threads[number].tid;
        }
    }
    assert_int_equal(tick, range.end_ns);
    return n_foreign;
}

WEFT_TEST(paths_tile_their_range_and_follow_the_simulated_causes)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    int n_foreign = 0;

    for (guint32 seed = 1; seed <= N_SCHEDULES; seed++) {
        Machine *machine = simulate(seed);
        char *path = g_strdup_printf("%s/%u", scratch, seed);

        weft_typed_trace_write(path, WEFT_TYPED_KERNEL, machine->events->str);

        g_autoptr(WeftExperiment) experiment = analyse_path(path);
        g_autoptr(WeftPathWalk) walk = weft_path_walk_new(experiment);

        for (WeftThreadNumber number = 1; number <= (WeftThreadNumber)machine->n_threads; number++) {
            int start = g_rand_int_range(machine->random, 0, N_TICKS);

            n_foreign += check_path(machine, walk, number, (WeftRange){0, N_TICKS});
            check_path(machine, walk, number, (WeftRange){start, g_rand_int_range(machine->random, start, N_TICKS)});
        }
        machine_free(machine);
    }
    assert_true(n_foreign > N_SCHEDULES * N_TICKS);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_tile_their_range_and_follow_the_simulated_causes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
