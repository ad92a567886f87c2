/* Two threads run at random, and note where they are in every nanosecond. The outputs must add up to those notes. */
#include "builtins.h"
#include "cache-scratch.h"
#include "flame-text.h"
#include "loader.h"
#include "output-settings.h"
#include "stacks/call-outputs.h"
#include "testing.h"
#include "typed-trace.h"

#define N_THREADS 2
#define FIRST_TID 7
#define N_STEPS 500
#define MAX_DEPTH 6
#define N_RANGES 6

static const char *const names[] = {"a", "b", "c"};

typedef struct {
    int tid;
    gint64 time_ns;
    const char *stack; /* interned, with the kernel's frames */
    gboolean is_on_cpu;
} Tick;

typedef struct {
    const char *stack; /* interned */
    WeftRange range;
} Call;

typedef struct {
    GRand *dice;
    GString *kernel, *user;
    GArray *ticks, *calls;
    WeftExperiment *experiment;
    WeftRange ranges[N_RANGES];
} Run;

typedef struct {
    Run *run;
    int cpu, tid;
    gint64 now_ns;
    GString *stack; /* "a;b", a letter a call */
    gint64 starts_ns[MAX_DEPTH];
    guint depth;
} Thread;

static void
spend(Thread *self, const char *in_kernel, gboolean is_on_cpu)
{
    g_autofree char *stack = g_strconcat(self->stack->str, in_kernel, NULL);

    for (int i = g_rand_int_range(self->run->dice, 1, 5); i > 0; i--, self->now_ns++) {
        if (self->depth > 0)
            g_array_append_vals(self->run->ticks, &(Tick){self->tid, self->now_ns, g_intern_string(stack), is_on_cpu},
                                1);
    }
}

static GString *
begin_event(const Thread *self, GString *events)
{
    g_string_append_printf(events, "%" G_GINT64_FORMAT "@%d ", self->now_ns, self->cpu);
    return events;
}

static void
switch_to(const Thread *self, int prev, int prev_state, int next)
{
    g_string_append_printf(
        begin_event(self, self->run->kernel),
        "sched_switch prev_comm=t%d prev_tid=%d prev_prio=20 prev_state=%d next_comm=t%d next_tid=%d "
        "next_prio=20;",
        prev, prev, prev_state, next, next);
}

static void
be_preempted(Thread *self, const char *in_kernel)
{
    switch_to(self, self->tid, 0, 0);
    spend(self, in_kernel, FALSE);
    switch_to(self, 0, 0, self->tid);
}

static void
call_system(Thread *self)
{
    int fate = g_rand_int_range(self->run->dice, 0, 3);

    g_string_append(begin_event(self, self->run->kernel), "syscall_entry_read;");
    spend(self, ";read", TRUE);
    if (fate == 0) {
        be_preempted(self, ";read;[preempted]");
    } else if (fate == 1) {
        switch_to(self, self->tid, 1, 0);
        spend(self, ";read;[blocked]", FALSE);
        g_string_append_printf(begin_event(self, self->run->kernel),
                               "sched_waking comm=t%d tid=%d prio=20 target_cpu=%d;", self->tid, self->tid, self->cpu);
        spend(self, ";read;[waiting]", FALSE);
        switch_to(self, 0, 0, self->tid);
    }
    spend(self, ";read", TRUE);
    g_string_append(begin_event(self, self->run->kernel), "syscall_exit_read ret=0;");
}

static void
enter(Thread *self)
{
    const char *name = names[g_rand_int_range(self->run->dice, 0, G_N_ELEMENTS(names))];

    g_string_append_printf(begin_event(self, self->run->user), "python:call context.vtid=%d context.vpid=7 co_name=%s;",
                           self->tid, name);
    g_string_append_printf(self->stack, "%s%s", self->depth > 0 ? ";" : "", name);
    self->starts_ns[self->depth++] = self->now_ns;
}

static void
leave(Thread *self)
{
    Call call = {g_intern_string(self->stack->str), {self->starts_ns[--self->depth], self->now_ns}};

    g_string_append_printf(begin_event(self, self->run->user), "python:return context.vtid=%d context.vpid=7;",
                           self->tid);
    g_string_truncate(self->stack, self->depth > 0 ? self->stack->len - 2 : 0);
    g_array_append_val(self->run->calls, call);
}

static void
run_thread(Run *run, int cpu)
{
    g_autoptr(GString) stack = g_string_new(NULL);
    Thread self = {run, cpu, FIRST_TID + cpu, 100, stack};

    switch_to(&self, 0, 0, self.tid);
    call_system(&self);
    for (int step = 0; step < N_STEPS || self.depth > 0; step++) {
        int action = step < N_STEPS ? g_rand_int_range(run->dice, 0, 10) : 0;

        spend(&self, "", TRUE);
        if (action < 4 && self.depth > 0)
            leave(&self);
        else if (action < 8 && self.depth < MAX_DEPTH)
            enter(&self);
        else if (action == 8)
            be_preempted(&self, ";[preempted]");
        else
            call_system(&self);
    }
    spend(&self, "", TRUE);
    switch_to(&self, self.tid, 1, 0);
}

static WeftExperiment *
load(const Run *run)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *kernel = g_build_filename(scratch, "t", "kernel", NULL);
    g_autofree char *user = g_build_filename(scratch, "t", "ust", NULL);
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GError) error = NULL;

    weft_typed_trace_write(kernel, WEFT_TYPED_KERNEL " hostname=box", run->kernel->str);
    weft_typed_trace_write(user, WEFT_TYPED_USER " hostname=box", run->user->str);
    weft_output_add_analyses(&weft_flame_graph_output, analyses);

    WeftLoadRequest request = {(const char *[]){kernel, user, NULL}, (const WeftAnalysis *const *)analyses->pdata,
                               .catalog = catalog};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

static Run run;

static int
set_up(G_GNUC_UNUSED void **state)
{
    run = (Run){g_rand_new_with_seed(5), g_string_new(NULL), g_string_new(NULL),
                g_array_new(FALSE, FALSE, sizeof(Tick)), g_array_new(FALSE, FALSE, sizeof(Call))};
    for (int cpu = 0; cpu < N_THREADS; cpu++)
        run_thread(&run, cpu);
    run.experiment = load(&run);
    run.ranges[0] = weft_experiment_get_range(run.experiment);
    for (int i = 1; i < N_RANGES; i++) {
        gint64 start_ns = g_rand_int_range(run.dice, 150, 1000);

        run.ranges[i] = (WeftRange){start_ns, start_ns + ((gint64)3 << 2 * (i - 1))};
    }
    return 0;
}

static int
tear_down(G_GNUC_UNUSED void **state)
{
    weft_experiment_unref(run.experiment);
    g_array_unref(run.ticks);
    g_array_unref(run.calls);
    g_string_free(run.kernel, TRUE);
    g_string_free(run.user, TRUE);
    g_rand_free(run.dice);
    return 0;
}

/* @pairs are keys and values in turn, and NULL. */
static WeftOutput *
new_with(const WeftOutput *output, const char *const *pairs)
{
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);

    for (; *pairs != NULL; pairs += 2)
        g_hash_table_insert(settings, (char *)pairs[0], (char *)pairs[1]);
    return weft_output_new_with(output, settings, NULL);
}

static WeftFlameGraph *
build_graph(WeftRange range, const char *const *pairs)
{
    g_autoptr(WeftOutput) output = new_with(&weft_flame_graph_output, pairs);

    return output->build_flame_graph(output, run.experiment, range);
}

static WeftTable *
build_table(const char *id, WeftRange range, const char *function)
{
    g_autoptr(WeftOutput) output = new_with(weft_catalog_find_table(weft_experiment_get_catalog(run.experiment), id),
                                            (const char *[]){"function", function, NULL});

    return output->build_table(output, run.experiment, range);
}

static char *
dup_stack(const Tick *tick, gboolean is_bottom_up, gboolean is_by_thread)
{
    g_auto(GStrv) frames = g_strsplit(tick->stack, ";", -1);
    guint count = g_strv_length(frames);
    GString *text = g_string_new(NULL);

    if (is_by_thread)
        g_string_printf(text, "t%d (%d);", tick->tid, tick->tid);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ";" : "", frames[is_bottom_up ? count - 1 - i : i]);
    return g_string_free(text, FALSE);
}

static void
check_stacks(WeftRange range, const char *weight, gboolean is_bottom_up, gboolean is_by_thread)
{
    g_autoptr(WeftFlameGraph) graph =
        build_graph(range, (const char *[]){"weight", weight, "direction", is_bottom_up ? "bottom-up" : "top-down",
                                            "group", is_by_thread ? "thread" : "merged", NULL});
    g_autoptr(WeftFoldedStacks) stacks = weft_folded_stacks_new(graph, NULL);
    g_autoptr(GHashTable) expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < run.ticks->len; i++) {
        const Tick *tick = &g_array_index(run.ticks, Tick, i);

        if (weft_range_contains(range, tick->time_ns) && !g_str_equal(weight, tick->is_on_cpu ? "off-cpu" : "on-cpu")) {
            char *stack = dup_stack(tick, is_bottom_up, is_by_thread);

            g_hash_table_insert(expected, stack,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(expected, stack)) + 1));
        }
    }
    for (g_autoptr(GString) line = g_string_new(NULL); weft_folded_stacks_next(stacks, line);
         g_string_truncate(line, 0)) {
        char *space = strrchr(line->str, ' ');

        *space = '\0';
        assert_int_equal(g_ascii_strtoull(space + 1, NULL, 10),
                         GPOINTER_TO_UINT(g_hash_table_lookup(expected, line->str)));
        assert_true(g_hash_table_remove(expected, line->str));
    }
    assert_int_equal(g_hash_table_size(expected), 0);
    assert_null(graph->caveat);
}

WEFT_TEST(every_kind_of_flame_graph_adds_up_the_nanoseconds)
{
    for (const WeftRange *range = run.ranges; range < run.ranges + N_RANGES; range++) {
        for (const char *const *weight = (const char *[]){"wall", "on-cpu", "off-cpu", NULL}; *weight != NULL;
             weight++) {
            for (int kind = 0; kind < 4; kind++)
                check_stacks(*range, *weight, kind & 1, kind >> 1);
        }
    }
}

/* Of the program's frames alone. */
static char *
dup_calls(const char *stack)
{
    gsize length = 1;

    while (stack[length] == ';' && stack[length + 1] >= 'a' && stack[length + 1] <= 'c')
        length += 2;
    return g_strndup(stack, length);
}

/* The row of the calls whose stacks end in @end, as "b" or "a;b". */
static char *
dup_expected_row(WeftRange range, const char *end)
{
    guint n_calls = 0, n_whole = 0, total = 0, own = 0, system = 0, cpu = 0, sum = 0, least = G_MAXUINT, most = 0;

    for (guint i = 0; i < run.ticks->len; i++) {
        const Tick *tick = &g_array_index(run.ticks, Tick, i);
        g_autofree char *calls = dup_calls(tick->stack);

        if (!weft_range_contains(range, tick->time_ns) || strstr(calls, end) == NULL)
            continue;
        total++;
        cpu += tick->is_on_cpu != FALSE;
        *(g_str_equal(calls, tick->stack) ? &own : &system) += g_str_has_suffix(calls, end) != FALSE;
    }
    for (guint i = 0; i < run.calls->len; i++) {
        const Call *call = &g_array_index(run.calls, Call, i);
        guint length = (guint)weft_range_length(call->range);

        if (!g_str_has_suffix(call->stack, end) || !weft_range_overlaps(call->range, range))
            continue;
        n_calls++;
        if (call->range.start_ns < range.start_ns || call->range.end_ns > range.end_ns)
            continue;
        n_whole++;
        sum += length;
        least = MIN(least, length);
        most = MAX(most, length);
    }
    if (n_calls == 0)
        return g_strdup("");
    return n_whole > 0 ? g_strdup_printf("%u,%u,%u,%u,%u,%u,%u,%u,", n_calls, total, own, cpu, least, most,
                                         sum / n_whole, system)
                       : g_strdup_printf("%u,%u,%u,%u,,,,%u,", n_calls, total, own, cpu, system);
}

static void
check_row(const WeftTable *table, const char *name, WeftRange range, const char *end)
{
    g_autofree char *expected = dup_expected_row(range, end);
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint row = 0; row < weft_table_get_n_rows(table); row++) {
        const WeftTableCell *cells = weft_table_get_row(table, row);

        for (guint column = 1; column <= 8 && g_str_equal(cells->text, name); column++) {
            if (!cells[column].is_null)
                g_string_append_printf(found, "%" G_GINT64_FORMAT, cells[column].integer);
            g_string_append_c(found, ',');
        }
    }
    assert_string_equal(found->str, expected);
}

WEFT_TEST(functions_callers_and_callees_add_up_the_nanoseconds)
{
    for (const WeftRange *range = run.ranges; range < run.ranges + N_RANGES; range++) {
        for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autoptr(WeftTable) functions = build_table("functions", *range, "");
            g_autoptr(WeftTable) callers = build_table("callers", *range, names[i]);
            g_autoptr(WeftTable) callees = build_table("callees", *range, names[i]);

            check_row(functions, names[i], *range, names[i]);
            for (gsize k = 0; k < G_N_ELEMENTS(names); k++) {
                g_autofree char *called = g_strconcat(names[k], ";", names[i], NULL);
                g_autofree char *calling = g_strconcat(names[i], ";", names[k], NULL);

                check_row(callers, names[k], *range, called);
                check_row(callees, names[k], *range, calling);
            }
        }
    }
}

static guint
find_column(const WeftTable *table, const char *name)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        if (g_str_equal(columns[i].name, name))
            return i;
    }
    g_error("there is no column %s", name);
}

static guint
count_calls(const char *name, WeftRange range, WeftRange durations)
{
    guint count = 0;

    for (guint i = 0; i < run.calls->len; i++) {
        const Call *call = &g_array_index(run.calls, Call, i);

        count += g_str_has_suffix(call->stack, name) && weft_range_overlaps(call->range, range) &&
                 weft_range_contains(durations, weft_range_length(call->range));
    }
    return count;
}

WEFT_TEST(a_histogram_has_each_call_in_its_bin)
{
    for (const WeftRange *range = run.ranges; range < run.ranges + N_RANGES; range++) {
        g_autoptr(WeftTable) bins = build_table("function-histogram", *range, "b");
        g_autoptr(WeftTable) list = build_table("function-calls", *range, "b");
        guint total = 0;

        for (guint row = 0; row < weft_table_get_n_rows(bins); row++) {
            const WeftTableCell *cells = weft_table_get_row(bins, row);
            guint count = count_calls("b", *range, (WeftRange){cells[0].integer, cells[1].integer});

            assert_int_equal(cells[find_column(bins, "count")].integer, count);
            total += count;
        }
        assert_int_equal(total, count_calls("b", *range, (WeftRange){0, G_MAXINT64}));
        assert_int_equal(weft_table_get_n_rows(list), total);
    }
}

/* The stack, outermost first, that @frame is or is the end of. NULL for a frame with the kernel in it. */
static char *
dup_frame_stack(const WeftFlameGraph *graph, guint32 frame)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (; frame != WEFT_FLAME_ROOT; frame = graph->frames[frame].parent) {
        if (weft_flame_graph_get_label(graph, frame)->kind != WEFT_FLAME_FUNCTION)
            return NULL;
        g_string_append_printf(text, "%s%s", text->len > 0 ? ";" : "", weft_flame_graph_get_label(graph, frame)->name);
    }
    return graph->is_bottom_up ? g_strdup(text->str) : g_strreverse(g_strdup(text->str));
}

static WeftLead
find_call(const WeftFlameGraph *graph, guint32 frame, WeftCallChoice choice, WeftLead from)
{
    return graph->source->find_call(graph->source, graph, &(WeftCallSearch){frame, choice, from});
}

static void
check_jumps(const WeftFlameGraph *graph, guint32 frame, const char *stack)
{
    gint64 least_ns = G_MAXINT64, most_ns = 0, starts_ns = 0, count = 0;

    for (guint i = 0; i < run.calls->len; i++) {
        const Call *call = &g_array_index(run.calls, Call, i);

        if (graph->is_bottom_up ? g_str_has_suffix(call->stack, stack) : g_str_equal(call->stack, stack)) {
            least_ns = MIN(least_ns, weft_range_length(call->range));
            most_ns = MAX(most_ns, weft_range_length(call->range));
            starts_ns += call->range.start_ns;
            count++;
        }
    }
    assert_int_equal(graph->frames[frame].n_calls, count);
    assert_int_equal(weft_range_length(find_call(graph, frame, WEFT_CALL_LONGEST, (WeftLead){0}).range), most_ns);
    assert_int_equal(weft_range_length(find_call(graph, frame, WEFT_CALL_SHORTEST, (WeftLead){0}).range), least_ns);

    WeftLead first = find_call(graph, frame, WEFT_CALL_NEXT, (WeftLead){0}), call = first;

    for (gint64 i = 1; i <= count; i++) {
        WeftLead next = find_call(graph, frame, WEFT_CALL_NEXT, call);

        assert_true(i == count || next.range.start_ns >= call.range.start_ns);
        assert_true(weft_range_equal(find_call(graph, frame, WEFT_CALL_PREVIOUS, next).range, call.range));
        starts_ns -= call.range.start_ns;
        call = next;
    }
    assert_int_equal(starts_ns, 0);
    assert_true(weft_range_equal(call.range, first.range));
}

WEFT_TEST(a_frame_leads_to_its_longest_its_shortest_and_each_of_its_calls_in_turn)
{
    for (const char *const *direction = (const char *[]){"top-down", "bottom-up", NULL}; *direction != NULL;
         direction++) {
        g_autoptr(WeftFlameGraph) graph = build_graph(run.ranges[0], (const char *[]){"direction", *direction, NULL});
        guint n_checked = 0;

        for (guint32 frame = 1; frame < graph->n_frames; frame++) {
            g_autofree char *stack = graph->frames[frame].depth <= 3 ? dup_frame_stack(graph, frame) : NULL;

            if (stack != NULL) {
                check_jumps(graph, frame, stack);
                n_checked++;
            }
        }
        assert_true(n_checked > 10);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_flame_graph_adds_up_the_nanoseconds),
        cmocka_unit_test(functions_callers_and_callees_add_up_the_nanoseconds),
        cmocka_unit_test(a_histogram_has_each_call_in_its_bin),
        cmocka_unit_test(a_frame_leads_to_its_longest_its_shortest_and_each_of_its_calls_in_turn),
    };

    return cmocka_run_group_tests(tests, set_up, tear_down);
}
