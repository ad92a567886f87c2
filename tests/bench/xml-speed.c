/* xml-speed KERNEL-TRACE: times a state provider beside the same analysis in C, and a pattern with few and with many
 * scenarios alive. Prints JSON, with CPU time in nanoseconds an event that is handled. */
#include "runner.h"

#include "history-writer.h"
#include "kernel-class.h"

#include <stdio.h>
#include <time.h>

#define N_RUNS 5
#define MAX_CPUS 4096
#define MAX_TIDS (1 << 22)
#define N_PATTERN_EVENTS 1000000

static const char provider[] =
    "<location id='Current'>{Threads}<stateAttribute type='query'>{CPUs @cpu "
    "Current_thread}</stateAttribute></location>"
    "<on 'sched_switch'>"
    "<set><if><condition><field name='prev_state'/>[long 0]</condition></if>"
    "<then>{Threads @prev_tid}[int 5]</then><else>{Threads @prev_tid}[int 1]</else></set>"
    "<set>{Threads @next_tid}[int 2]</set>"
    "<set>{Threads @next_tid Name}[eventField next_comm]</set>"
    "<set>{CPUs @cpu Current_thread}[eventField next_tid]</set></on>"
    "<on 'sched_waking'><set>{Threads @tid}[int 5]</set></on>"
    "<on 'syscall_entry_*'><set><stateAttribute type='location' value='Current'/>{Call}[eventName]</set></on>"
    "<on 'syscall_exit_*'><set><stateAttribute type='location' value='Current'/>{Call}[null]</set></on>";

static const char pattern[] =
    "<test id='same'><if><condition>[query {# k}][eventField k]</condition></if></test>"
    "<action id='keep'><set>{# k}[eventField k]</set></action><action id='emit'><segment><segType "
    "segName='rq'/></segment></action>"
    "<fsm id='f'><state id='idle'><transition event='req' target='busy' action='keep'/></state>"
    "<state id='busy'><transition event='rsp' cond='same' target='done' action='emit'/></state><final "
    "id='done'/></fsm>";

typedef struct {
    WeftAttribute attribute;
    WeftDatum value;
} Slot;

typedef struct {
    Slot state, name, call;
} Thread;

typedef struct {
    Slot current;
    Thread *thread;
} Cpu;

typedef struct {
    WeftKernelMeaning meaning;
    guint row;
    guint32 name;
    WeftColumn args[WEFT_N_ARGS];
} Group;

/* The provider by hand, with plain arrays in place of every look-up. */
typedef struct {
    WeftHistoryWriter *history;
    WeftStringPool *strings;
    gint64 now_ns;
    WeftAttribute last_attribute;
    guint64 n_handled;
    Cpu cpus[MAX_CPUS];
    Thread *threads[MAX_TIDS];
} ByHand;

static double
get_cpu_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void
set(ByHand *self, Slot *slot, WeftDatum value)
{
    if (weft_datum_equal(slot->value, value))
        return;
    if (slot->attribute == 0)
        self->last_attribute = slot->attribute = weft_history_writer_add_data(self->history, WEFT_ATTRIBUTE_ROOT, "a");
    slot->value = value;
    weft_history_writer_put(self->history, slot->attribute, self->now_ns, value);
}

static Thread *
get_thread(ByHand *self, guint64 tid)
{
    Thread **thread = &self->threads[tid % MAX_TIDS];

    return *thread != NULL ? *thread : (*thread = g_new0(Thread, 1));
}

static void
handle(ByHand *self, Cpu *cpu, const Group *group, const WeftChunk *chunk, guint32 *interned)
{
#define ARG(name) weft_column_get(&group->args[WEFT_ARG_##name], group->row)
    if (group->meaning == WEFT_KERNEL_SWITCH) {
        guint32 *name = &interned[ARG(OTHER_COMM)];
        const char *text = weft_strings_get(&chunk->strings, ARG(OTHER_COMM));

        *name = *name != 0 ? *name : weft_string_pool_add(self->strings, text, strlen(text));
        set(self, &get_thread(self, ARG(TID))->state, weft_datum_int(ARG(STATE) == 0 ? 5 : 1));
        cpu->thread = get_thread(self, ARG(OTHER_TID));
        set(self, &cpu->thread->state, weft_datum_int(2));
        set(self, &cpu->thread->name, weft_datum_string(*name));
        set(self, &cpu->current, weft_datum_long((gint64)ARG(OTHER_TID)));
    } else if (group->meaning == WEFT_KERNEL_WAKING) {
        set(self, &get_thread(self, ARG(TID))->state, weft_datum_int(5));
    } else if (cpu->thread != NULL) {
        set(self, &cpu->thread->call,
            group->meaning == WEFT_KERNEL_SYSCALL_ENTRY ? weft_datum_string(group->name) : weft_datum_null());
    }
#undef ARG
}

static void
feed_by_hand(ByHand *self, const WeftChunk *chunk, const WeftStore *store, const WeftKernelClass *classes)
{
    const guint handled = 1u << WEFT_KERNEL_SWITCH | 1u << WEFT_KERNEL_WAKING | 1u << WEFT_KERNEL_SYSCALL_ENTRY |
                          1u << WEFT_KERNEL_SYSCALL_EXIT;
    g_autofree Group *groups = g_new0(Group, chunk->n_groups);
    g_autofree guint32 *interned = g_new0(guint32, chunk->strings.count + 1);

    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *group = &chunk->group_list[i];
        const char *name = weft_store_get_class(store, group->class_index)->name;

        if ((handled >> classes[group->class_index].meaning & 1) == 0)
            continue;
        groups[i].meaning = classes[group->class_index].meaning;
        groups[i].name = weft_string_pool_add(self->strings, name, strlen(name));
        weft_kernel_class_bind(&classes[group->class_index], chunk, group, groups[i].args);
        self->n_handled += group->n_events;
    }
    for (guint i = 0; i < chunk->n_events; i++) {
        Group *group = &groups[weft_column_get(&chunk->groups, i)];

        if (group->meaning == WEFT_KERNEL_OTHER)
            continue;
        self->now_ns = weft_column_get_signed(&chunk->times, i);
        handle(self, &self->cpus[weft_column_get(&chunk->cpus, i) % MAX_CPUS], group, chunk, interned);
        group->row++;
    }
}

static WeftResults *
run_by_hand(const WeftXmlFile *file, const WeftStore *store, guint64 *n_handled)
{
    Runner runner = runner_start(file);
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    g_autofree WeftKernelClass *classes = g_new0(WeftKernelClass, weft_store_get_n_classes(store));
    g_autofree ByHand *self = g_new0(ByHand, 1);

    self->history = weft_results_writer_get_history(runner.out);
    self->strings = weft_results_writer_get_strings(runner.out);
    for (guint i = 0; i < weft_store_get_n_classes(store); i++)
        classes[i] = weft_kernel_class_make(weft_store_get_class(store, i), &dialect);
    for (guint i = 0; i < weft_store_get_n_chunks(store); i++) {
        feed_by_hand(self, weft_store_get_chunk(store, i), store, classes);
        g_assert_true(weft_results_writer_flush(runner.out, NULL));
    }
    for (WeftAttribute attribute = 1; attribute <= self->last_attribute; attribute++)
        weft_history_writer_close(self->history, attribute, weft_store_get_range(store).end_ns);
    *n_handled = self->n_handled;
    return runner_finish(&runner);
}

static guint64
count_states(const WeftResults *results)
{
    const WeftHistory *history = weft_results_get_history(results);
    guint64 count = 0;

    for (WeftAttribute attribute = 1; attribute < weft_history_get_n_attributes(history); attribute++) {
        WeftIntervalIter iter;
        WeftInterval interval;

        weft_interval_iter_init(&iter, history, attribute, weft_history_get_extent(history, attribute));
        while (weft_interval_iter_next(&iter, &interval))
            count += weft_history_get_datum(history, attribute, interval.value).kind != WEFT_DATUM_NULL;
    }
    return count;
}

static void
time_provider(const WeftStore *store)
{
    g_autoptr(WeftXmlFile) file = make_file(provider);
    double best_xml_ns = G_MAXDOUBLE, best_c_ns = G_MAXDOUBLE;
    guint64 n_handled = 0;

    for (int i = 0; i < N_RUNS; i++) {
        double start_ns = get_cpu_ns();
        g_autoptr(WeftResults) from_xml = run_on_store(file, store);
        double middle_ns = get_cpu_ns();
        g_autoptr(WeftResults) from_c = run_by_hand(file, store, &n_handled);
        double end_ns = get_cpu_ns();

        best_xml_ns = MIN(best_xml_ns, middle_ns - start_ns);
        best_c_ns = MIN(best_c_ns, end_ns - middle_ns);
        if (i == 0)
            g_assert_cmpuint(count_states(from_xml), ==, count_states(from_c));
    }
    printf("\"events\": %" G_GUINT64_FORMAT ", \"xml_ns\": %.1f, \"c_ns\": %.1f", n_handled,
           best_xml_ns / (double)n_handled, best_c_ns / (double)n_handled);
}

/* @n_alive requests are open at a time, and are answered in no order. */
static void
time_pattern(int n_alive)
{
    g_autoptr(WeftXmlFile) file = make_file(pattern);
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    g_autoptr(GRand) dice = g_rand_new_with_seed(0);
    double best_ns = G_MAXDOUBLE;

    for (int i = 0; i < n_alive; i++)
        weft_hand_trace_add(trace, i, 0, "req", "k=%d", i);
    for (int i = n_alive; i < N_PATTERN_EVENTS; i += 2) {
        int key = g_rand_int_range(dice, 0, n_alive);

        weft_hand_trace_add(trace, i, 0, "rsp", "k=%d", key);
        weft_hand_trace_add(trace, i + 1, 0, "req", "k=%d", key);
    }

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    for (int i = 0; i < N_RUNS; i++) {
        double start_ns = get_cpu_ns();

        weft_results_unref(run_on_store(file, store));

        double end_ns = get_cpu_ns();

        best_ns = MIN(best_ns, end_ns - start_ns);
    }
    printf(", \"pattern_%d_ns\": %.1f", n_alive, best_ns / N_PATTERN_EVENTS);
}

int
main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: xml-speed KERNEL-TRACE\n");
        return 2;
    }

    g_autoptr(WeftStore) store = read_store(g_strdup(argv[1]));

    printf("{");
    time_provider(store);
    time_pattern(10);
    time_pattern(10000);
    printf("}\n");
    return 0;
}
