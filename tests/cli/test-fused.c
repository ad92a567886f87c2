#include "columns.h"
#include "running.h"

#define MS 1e6

/* Prints the sum of a column. */
#define SUM(name)                                                                                                      \
    " --format csv | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } "                                 \
    "{ sum += $at[\"" name "\"] } END { printf \"%%.0f\", sum }'"

#define ENTRY " kvm_x86_entry vcpu_id=0;"
#define EXIT(reason) " kvm_x86_exit exit_reason=" #reason " isa=2 vcpu_id=0;"
#define SYNC(event, count) " vmsync_" #event " cnt=" #count " vm_uid=1;"
#define PREEMPTION(prev, next)                                                                                         \
    " sched_switch prev_comm=t" #prev " prev_tid=" #prev " prev_prio=20 prev_state=0 next_comm=t" #next                \
    " next_tid=" #next " next_prio=20;"

/* Takes @outcome. */
static double
read_ms(Outcome *outcome)
{
    g_autofree char *text = steal_output(outcome);

    return g_ascii_strtod(text, NULL) / MS;
}

/* While thread 9 of the guest seems to run, its vCPU, thread 50, is preempted by 7 and then waits for 8. Later 9
 * sleeps, and the interrupt that wakes it is held up by 7. */
WEFT_TEST(a_vcpu_that_is_preempted_or_blocked_gives_the_figures_worked_out_by_hand)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    /* clang-format off */
    weft_typed_trace_write("host", WEFT_TYPED_KERNEL " hostname=host",
        "0" WEFT_TYPED_SWITCH(1, 50) "1000" ENTRY
        "3000" EXIT(129) "4000" SYNC(gh_host, 0) "5000" SYNC(hg_host, 1) "6000" ENTRY
        "100000" EXIT(96) "101000" PREEMPTION(50, 7) "111000" WEFT_TYPED_SWITCH(7, 50) "112000" ENTRY
        "120000" EXIT(123) "121000" WEFT_TYPED_SWITCH(50, 8) "130000 sched_waking comm=t50 tid=50 prio=20 target_cpu=0;"
        "132000" WEFT_TYPED_SWITCH(8, 50) "133000" ENTRY
        "151000" EXIT(120) "152000" WEFT_TYPED_SWITCH(50, 7) "160000 sched_waking comm=t50 tid=50 prio=20 target_cpu=0;"
        "180000" WEFT_TYPED_SWITCH(7, 50) "181000" ENTRY
        "203000" EXIT(129) "204000" SYNC(gh_host, 2) "205000" SYNC(hg_host, 3) "206000" ENTRY "210000" EXIT(96));
    weft_typed_trace_write("guest", WEFT_TYPED_KERNEL " hostname=guest",
        "1500" WEFT_TYPED_SWITCH(1, 9) "2000" SYNC(gh_guest, 0) "7000" SYNC(hg_guest, 1)
        "150000" WEFT_TYPED_SWITCH(9, 0) "182000 irq_handler_entry irq=5 name=key;"
        "183000 sched_waking comm=t9 tid=9 prio=20 target_cpu=0; 184000 irq_handler_exit irq=5 ret=1;"
        "185000" PREEMPTION(0, 9)
        "202000" SYNC(gh_guest, 2) "207000" SYNC(hg_guest, 3));
    /* clang-format on */

    expect_output(run("$WEFT table vm-preemption host guest" ONLY("host,tid,by_host,by_tid,stolen_ns,hidden_ns")),
                  "guest,9,host,7,10000,10000 guest,9,host,8,2000,2000 ");
    expect_output(run("$WEFT table fused host guest --from 90000 --to 120000" ONLY("machine,tid,state,duration_ns")),
                  "guest,9,thread,18000 host,7,thread,10000 host,50,hypervisor,2000 ");
    expect_output(run("$WEFT table critical-path host guest --set tid=9 --from 100000 --to 140000 2>/dev/null" ONLY(
                      "tid,state,duration_ns,by_host,by_tid")),
                  "9,interrupted,1000,, 9,preempted,10000,host,7 9,interrupted,1000,, 9,running,8000,, "
                  "9,interrupted,1000,, 8,running,9000,, 9,waiting,2000,host,8 9,interrupted,1000,, 9,running,7000,, ");
    expect_output(run("$WEFT table critical-path host guest --set tid=50 --from 111000 --to 121000 2>/dev/null" ONLY(
                      "host,tid,duration_ns")),
                  "host,50,1000 guest,9,8000 host,50,1000 ");
    expect_output(run("$WEFT table critical-path host guest --set tid=9 --from 151000 --to 182000 2>/dev/null" ONLY(
                      "state,duration_ns,by_tid")),
                  "interrupt,9000, waiting,20000,7 interrupt,2000, ");
    expect_output(run("$WEFT table vm-preemption host" ONLY("tid,by_tid,stolen_ns")), "50,7,30000 50,8,2000 ");
}

/* Against the gaps that clock-watch saw in its own clock. The hypervisor's work for a rival is part of those, and a hog
 * that ran first adds up to 8 ms that are not. */
WEFT_TEST(gaps_are_charged_to_the_hogs_of_each_machine)
{
    static const struct {
        const char *sample;
        const char *hog;
        double gaps_ms;
    } cases[] = {
        {"virtual-machines", "by_name == host-hog && by_host == host", 502.2},
        {"virtual-machines", "by_name == vm2-hog && by_host == vm2", 505.0},
        {"virtual-machines", "by_name == vm1-hog && by_host == vm1 && hidden == 0", 501.0},
        {"virtual-machines", "by_name == boxed-job", 208.6},
        {"virtual-machines-stock", "by_name == host-hog", 146.7},
        {"virtual-machines-stock", "by_name == vm2-hog", 145.4},
    };
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *sample = weft_sample_dup_path(cases[i].sample);

        assert_float_equal(
            read_ms(run("$WEFT table vm-preemption %s --filter 'name == clock-watch && %s'" SUM("stolen_ns"), sample,
                        cases[i].hog)),
            cases[i].gaps_ms, MAX(8, cases[i].gaps_ms * 0.03));
    }
}

/* By its own clock, twenty rounds of computing took 327 ms beside the hog, and one takes 8.8 ms alone. */
WEFT_TEST(the_path_of_a_pipeline_leads_to_the_hog_on_the_host)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path("virtual-machines");

    assert_float_equal(read_ms(run("$WEFT table critical-path %s --set thread=pacer --from +7.5s "
                                   "--filter 'by_name == host-hog && by_host == host'" SUM("duration_ns"),
                                   sample)),
                       327 - 20 * 8.8, 3);
}

/* It counts down for 16 ms, forty times. */
WEFT_TEST(a_nested_guest_has_the_time_that_it_really_ran)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path("nested-vms");

    assert_float_equal(
        read_ms(run("$WEFT table fused %s --filter 'machine == \"tiny-vm*\"'" SUM("duration_ns"), sample)), 40 * 16,
        10);
    expect_output(
        run("$WEFT table vm-preemption %s --filter 'name == tiny-vm && stolen > 100ms'" ONLY("by_host,by_name"),
            sample),
        "vm2,vm2-hog vm1,vm1-hog host,host-hog ");
}

/* The job computes for three phases of 400 ms. Each hog has half of one, and some 7 ms of that before the job wakes. */
WEFT_TEST(a_container_in_a_vm_in_a_vm_is_seen_through_both)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path("nested-container");

    expect_output(
        run("$WEFT table machines %s --filter 'host == vm2 && pid != 195'" ONLY("machine,kind,parent,depth"), sample),
        "vm2,nested-vm,vm1,2 boxed-job-222,container,vm2,3 ");
    expect_output(
        run("$WEFT table fused %s --filter 'name == boxed-job'" ONLY("cpu,machine,vcpu,container,tid"), sample),
        "1,vm2,vm2/0,boxed-job-222,222 ");
    expect_output(
        run("$WEFT table vm-preemption %s --filter 'name == boxed-job && hidden > 188ms && hidden < 198ms'" ONLY(
                "by_host,by_name"),
            sample),
        "host,host-hog vm1,vm1-hog ");
    expect_output(
        run("for each in 'vm == vm1' 'vcpu == \"vm1/0\"'; do $WEFT render fused %s --filter \"$each\" -o a.png "
            "&& cksum <a.png; done | uniq -c | awk '{ print $1 }'",
            sample),
        "2\n");
    expect_output(run("$WEFT table clock-sync %s --filter 'drift_ppm > 44.5 && drift_ppm < 45.5'" ONLY("host"), sample),
                  "vm2 ");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vcpu_that_is_preempted_or_blocked_gives_the_figures_worked_out_by_hand),
        cmocka_unit_test(gaps_are_charged_to_the_hogs_of_each_machine),
        cmocka_unit_test(the_path_of_a_pipeline_leads_to_the_hog_on_the_host),
        cmocka_unit_test(a_nested_guest_has_the_time_that_it_really_ran),
        cmocka_unit_test(a_container_in_a_vm_in_a_vm_is_seen_through_both),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
