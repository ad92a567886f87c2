#include "columns.h"
#include "range.h"
#include "running.h"
#include "units.h"

#define MS WEFT_NS_PER_MS

/* Where the monotonic clocks of virtual-machines begin, and two readings of both at once from its truth. */
#define HOST_BOOT_NS G_GINT64_CONSTANT(1798186680146205629)
#define GUEST_BOOT_NS G_GINT64_CONSTANT(1798186701214377360)
static const WeftRange guest_readings = {23135764283, 31374556244}, host_readings = {41904326050, 50142129474};

static const struct {
    const char *tid, *root;
} known[] = {{"224", "0x56ec000"}, {"236", "0x7ad2000"}, {"237", "0x7af4000"}, {"238", "0x7ace000"}};

enum {
    WATCH,
    PACER
};

static WeftScratch *
enter_sample(const char *name)
{
    WeftScratch *scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path(name);

    expect_output(run("ln -s '%s'/* .", sample), "");
    return scratch;
}

static gint64
to_host(gint64 guest_ns)
{
    double pace = (double)weft_range_length(host_readings) / (double)weft_range_length(guest_readings);

    return HOST_BOOT_NS + host_readings.start_ns +
           (gint64)((double)(guest_ns - GUEST_BOOT_NS - guest_readings.start_ns) * pace);
}

typedef struct {
    WeftRange range;
    char who[32], state[32];
} Step;

/* Takes @outcome, and puts its steps on the host's clock and in words that both sides have. */
static GArray *
read_steps(Outcome *outcome, gboolean is_of_guest)
{
    static const char *const waits[] = {"timer", "disk", "network", "displaced", "task", "device", "unknown", NULL};
    g_autofree char *text = steal_output(outcome);
    g_auto(GStrv) rows = g_strsplit(g_strchomp(text), " ", -1);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));

    for (char **row = rows; *row != NULL; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        Step step = {{g_ascii_strtoll(cells[0], NULL, 10), g_ascii_strtoll(cells[1], NULL, 10)}};
        const char *who = cells[2], *state = is_of_guest && g_str_equal(cells[3], "preempted") ? "displaced" : cells[3];

        for (guint i = 0; i < G_N_ELEMENTS(known); i++)
            who = g_str_equal(who, known[i].tid) ? known[i].root : who;
        if (is_of_guest)
            step.range = (WeftRange){to_host(step.range.start_ns), to_host(step.range.end_ns)};
        g_strlcpy(step.who, who, sizeof step.who);
        g_strlcpy(step.state, g_strv_contains(waits, state) ? state : "work", sizeof step.state);
        g_array_append_val(steps, step);
    }
    return steps;
}

/* The share of @range, on the guest's monotonic clock, in which both paths have the same process in the same state. */
static double
score(guint process, WeftRange range, const char *options)
{
    range = (WeftRange){GUEST_BOOT_NS + range.start_ns, GUEST_BOOT_NS + range.end_ns};

    g_autoptr(GArray) truth = read_steps(run("$WEFT table critical-path vm1 --set tid=%s --set during=%" G_GINT64_FORMAT
                                             "..%" G_GINT64_FORMAT " 2>/dev/null" ONLY("start_ns,end_ns,tid,state"),
                                             known[process].tid, range.start_ns, range.end_ns),
                                         TRUE);
    g_autoptr(GArray) guess =
        read_steps(run("$WEFT table guest-path host --set process=%s %s" ONLY("start_ns,end_ns,process,state"),
                       known[process].root, options),
                   FALSE);
    gint64 agreed_ns = 0;

    for (guint i = 0, j = 0; i < truth->len && j < guess->len;) {
        const Step *a = &g_array_index(truth, Step, i), *b = &g_array_index(guess, Step, j);

        if (g_str_equal(a->who, b->who) && g_str_equal(a->state, b->state))
            agreed_ns += weft_range_length(weft_range_intersect(a->range, b->range));
        if (a->range.end_ns < b->range.end_ns)
            i++;
        else
            j++;
    }

    double share = (double)agreed_ns / (double)weft_range_length(range);

    print_message("%s %s: %.1f %%\n", known[process].root, options, 100 * share);
    return share;
}

/* docs/host-only.md quotes these. */
WEFT_TEST(paths_agree_with_those_from_the_guests_own_trace)
{
    g_autoptr(WeftScratch) scratch = enter_sample("virtual-machines");
    const WeftRange pipeline = {29224567572, 30180187803}, hogged = {30324690559, 31281266428};

    assert_true(score(PACER, pipeline, "") > 0.98);
    assert_true(score(PACER, hogged, "") > 0.95);
    assert_true(score(WATCH, (WeftRange){27032052604, 28024456964}, "") > 0.98);
    assert_true(score(WATCH, (WeftRange){28125366281, 29124456388}, "") > 0.98);
    assert_true(score(PACER, pipeline, "--set unseen-replies=off") < 0.51);
}

/* Takes @outcome, whose output is one number. */
static void
expect_near(Outcome *outcome, gint64 expected, gint64 tolerance)
{
    g_autofree char *text = steal_output(outcome);

    assert_in_range(g_ascii_strtoll(text, NULL, 10), expected - tolerance, expected + tolerance);
}

/* The watch saw gaps of 502.2 ms beside the host's hog, and began 7.4 ms late. */
WEFT_TEST(preemption_and_vectors_are_those_of_the_truth)
{
    g_autoptr(WeftScratch) scratch = enter_sample("virtual-machines");
    g_autofree char *text = steal_output(run("$WEFT table guest-inferences host --format csv"));
    g_autofree char *row = steal_output(
        run("$WEFT table guest-path-summary host --set process=0x56EC000 --filter 'state == preempted' --set "
            "during=%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT ONLY("duration_ns,by_name"),
            HOST_BOOT_NS + 43592944413, HOST_BOOT_NS + 44592944413));

    assert_in_range(g_ascii_strtoll(row, NULL, 10), 495 * MS, 512 * MS);
    expect_part(row, "host-hog");
    expect_part(text, "34 (Disk)");
    expect_part(text, "236 (Timer), 251 (Another task)");
    expect_output(run("$WEFT render guest-processes host -o out.png"), "");
    expect_output(run("$WEFT render guest-path host --set process=7ad2000 -o out.svg"), "");
    expect_complaint(run("$WEFT table guest-path host --set process=0x1234000"), 2, "no such guest process");
}

/* It counts for 16 ms, forty times. */
WEFT_TEST(a_nested_guest_is_named_after_its_launcher_and_is_on_its_path)
{
    g_autoptr(WeftScratch) scratch = enter_sample("nested-vms");

    expect_near(run("$WEFT table guest-path-summary host --set process=0x7f56000 --filter 'process == "
                    "\"0x7f56000/0x0\" && state == running'" ONLY("duration_ns")),
                640 * MS, 20 * MS);
}

/* Made-up events of an Intel host. Process 10 has the vCPU threads 11 and 12, and process 20 has 21. */
#define DUMP(tid, pid, name)                                                                                           \
    "1 lttng_statedump_process_state tid=" #tid " pid=" #pid " ppid=1 name=" name " status=5 cpu=0;"
#define VMS                                                                                                            \
    DUMP(10, 10, "qemu")                                                                                               \
    DUMP(11, 10, "t11") DUMP(12, 10, "t12") DUMP(20, 20, "qemu") DUMP(21, 20, "t21") DUMP(30, 30, "vhost-10")
#define NAMED_SWITCH(at, prev, prev_name, next, next_name)                                                             \
#at " sched_switch prev_comm=" prev_name " prev_tid=" #prev " prev_prio=20 prev_state=1 next_comm=" next_name      \
        " next_tid=" #next " next_prio=20;"
#define SWITCH(at, prev, next) NAMED_SWITCH(at, prev, "t" #prev, next, "t" #next)
#define WAKE(at, tid, name) #at " sched_waking comm=" name " tid=" #tid " prio=20 target_cpu=0;"
#define BARE_ENTER(at, vcpu) #at " kvm_x86_entry vcpu_id=" #vcpu ";"
#define ENTER(at, vcpu, root) #at " vcpu_enter_guest cr3=" #root ";" BARE_ENTER(at, vcpu)
#define EXIT(at, reason) #at " kvm_x86_exit isa=1 exit_reason=" #reason ";"
#define HALT(at) EXIT(at, 12)
#define IO(at) EXIT(at, 30)
#define ACCEPT(at, vcpu, vector) #at " kvm_x86_apic_accept_irq apicid=" #vcpu " vec=" #vector ";"
#define STEPS " 2>/dev/null" ONLY("process,state,duration_ns")

/* clang-format off */
#define P_HALTS                                                                                                        \
    VMS SWITCH(100, 0, 11) ENTER(100, 0, 8192) IO(104) ENTER(105, 0, 8192) HALT(110) SWITCH(111, 11, 0)
#define P_GOES_ON SWITCH(133, 0, 11) ENTER(134, 0, 8192) IO(140) ENTER(141, 0, 8192) HALT(142) SWITCH(143, 11, 0)
#define P_BEFORE "0x2000,running,4 0x2000,hypervisor,1 0x2000,running,5 "
#define P_AFTER "0x2000,waiting,3 0x2000,hypervisor,1 0x2000,running,6 0x2000,hypervisor,1 0x2000,running,1 "

static const char by_neighbour[] =
    P_HALTS SWITCH(112, 0, 12) ENTER(112, 1, 16384) EXIT(129, 32) ACCEPT(130, 0, 253) WAKE(130, 11, "t11")
    ENTER(131, 1, 16384) HALT(132) SWITCH(132, 12, 0) P_GOES_ON;

static const char by_other_vm[] =
    P_HALTS SWITCH(112, 0, 21) ENTER(112, 0, 8192) IO(120) WAKE(120, 30, "vhost-10") ENTER(121, 0, 8192) HALT(122)
    NAMED_SWITCH(123, 21, "t21", 30, "vhost-10") ACCEPT(130, 0, 40) WAKE(130, 11, "t11")
    NAMED_SWITCH(131, 30, "vhost-10", 0, "t0") P_GOES_ON;

static const char past_a_tick[] =
    P_HALTS SWITCH(115, 0, 11) ACCEPT(115, 0, 236) ENTER(116, 0, 8192) HALT(117) SWITCH(118, 11, 10)
    ACCEPT(130, 0, 41) WAKE(130, 11, "t11") SWITCH(131, 10, 0) P_GOES_ON;

/* With the other table of an isolated pair, and a context id. */
static const char migration[] =
    P_HALTS SWITCH(120, 0, 12) "120 kvm_x86_inj_virq irq=236;" ENTER(121, 1, 12289) IO(130) ENTER(131, 1, 8192)
    HALT(132) SWITCH(133, 12, 0);

static const char without_roots[] =
    VMS SWITCH(100, 0, 11) BARE_ENTER(100, 0) IO(104) BARE_ENTER(105, 0) HALT(110) SWITCH(111, 11, 0);
/* clang-format on */

WEFT_TEST(a_path_goes_to_the_sender_of_an_ipi_and_through_vhost_to_another_vm)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("ipi", WEFT_TYPED_KERNEL, by_neighbour);
    expect_output(run("$WEFT table guest-path ipi --set process=0x2000" STEPS),
                  P_BEFORE "0x4000,unknown,2 0x4000,running,17 0x4000,hypervisor,1 " P_AFTER);
    weft_typed_trace_write("net", WEFT_TYPED_KERNEL, by_other_vm);
    expect_output(run("$WEFT table guest-path net --set process=0x2000 --set vm=10 --filter 'vm contains 20 || state "
                      "== network'" STEPS),
                  "0x2000,unknown,2 0x2000,running,8 0x2000,network,10 ");
    expect_complaint(run("$WEFT table guest-path net --set process=0x2000"), 2, "several VMs");
}

WEFT_TEST(an_idle_tick_ends_no_wait_and_a_process_is_followed_between_vcpus)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("tick", WEFT_TYPED_KERNEL, past_a_tick);
    expect_output(run("$WEFT table guest-waits tick" ONLY("state,duration_ns,vector,by_tid")), "device,20,41,10 ");
    expect_output(run("$WEFT table guest-waits tick --set timer-vectors='236, 0x29'" ONLY("state")), "timer ");
    expect_complaint(run("$WEFT table guest-waits tick --set timer-vectors=256"), 1, "from 1 to 255");
    weft_typed_trace_write("move", WEFT_TYPED_KERNEL, migration);
    expect_output(run("$WEFT table guest-processes move 2>/dev/null" ONLY("process,running_ns,timer_ns")),
                  "0x2000,19,11 ");
}

WEFT_TEST(without_roots_a_vcpu_stands_for_its_processes_and_the_lack_is_named)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("bare", WEFT_TYPED_KERNEL, without_roots);

    g_autoptr(Outcome) outcome = run("$WEFT table guest-processes bare" ONLY("process,running_ns"));

    assert_string_equal(outcome->out, "vcpu0,9 ");
    expect_part(outcome->err, "vcpu_enter_guest");
    expect_part(outcome->err, "kvm_x86_inj_virq");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_agree_with_those_from_the_guests_own_trace),
        cmocka_unit_test(preemption_and_vectors_are_those_of_the_truth),
        cmocka_unit_test(a_nested_guest_is_named_after_its_launcher_and_is_on_its_path),
        cmocka_unit_test(a_path_goes_to_the_sender_of_an_ipi_and_through_vhost_to_another_vm),
        cmocka_unit_test(an_idle_tick_ends_no_wait_and_a_process_is_followed_between_vcpus),
        cmocka_unit_test(without_roots_a_vcpu_stands_for_its_processes_and_the_lack_is_named),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
