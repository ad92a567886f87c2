#include "running.h"

#define SWITCH WEFT_TYPED_SWITCH
#define FREQUENCY(cpu, khz) " power_cpu_frequency state=" #khz " cpu_id=" #cpu ";"
#define IDLE(state) " power_cpu_idle state=" #state " cpu_id=0;"

/* Thread 7 runs for 10 ms at 1 GHz and then 5 ms at 2 GHz. Before any frequency is known, thread 6 runs for 1 ms. */
static WeftScratch *
enter_example(void)
{
    static const char *const events[] = {
        "0" SWITCH(0, 6),
        "1000000" SWITCH(6, 0),
        "1500000" IDLE(2),
        "2000000@1" FREQUENCY(0, 1000000),
        "2500000" IDLE(4294967295),
        "3000000" SWITCH(0, 7),
        "13000000" FREQUENCY(0, 2000000),
        "18000000" SWITCH(7, 0),
        "18000000" IDLE(1),
        "18500000" IDLE(4294967295),
        "19000000" IDLE(2),
        "19250000" IDLE(4294967295),
        "20000000 end",
        NULL,
    };
    WeftScratch *scratch = enter_scratch();
    g_autofree char *text = g_strjoinv("", (char **)events);

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL, text);
    return scratch;
}

#define ROWS " --format csv | tail -n +2 | cut -d, -f2-"

WEFT_TEST(cycles_and_energy_weigh_time_by_frequency)
{
    g_autoptr(WeftScratch) scratch = enter_example();

    expect_output(run("$WEFT table cycles t --format csv"),
                  "host,tid,name,running_ns,cycles,relative_energy,mean_khz,equivalent_ns,unknown_frequency_ns\n"
                  ",7,t7,15000000,20000000,0.00625,1333333,10000000,0\n"
                  ",6,t6,1000000,,,,,1000000\n");
    expect_output(run("$WEFT table cycles t --from +12999999ns --to +13000001ns" ROWS),
                  "7,t7,2,3,1.125e-09,1500000,2,0\n");
}

WEFT_TEST(the_power_model_can_be_set)
{
    g_autoptr(WeftScratch) scratch = enter_example();

    expect_output(run("$WEFT table cycles t --limit 1 --set power-exponent=1 --set top-khz=4000000" ROWS),
                  "7,t7,15000000,20000000,0.005,1333333,5000000,0\n");
    expect_complaint(run("$WEFT table cycles t --set top-khz=3.2"), 1, "3200000 for 3.2 GHz");
    expect_complaint(run("$WEFT table cycles t --set power-exponent=nan"), 1, "power-exponent cannot be");
}

WEFT_TEST(cycles_are_exact_over_days)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL,
                           "0" FREQUENCY(0, 5000001) "0" SWITCH(0, 7) "864000000000001" SWITCH(7, 0));
    expect_output(run("$WEFT table cycles t" ROWS " | cut -d, -f4"), "4320000864000005\n");
}

WEFT_TEST(residency_is_cut_to_the_range)
{
    g_autoptr(WeftScratch) scratch = enter_example();

    expect_output(run("$WEFT table cpu-frequency t --filter 'cpu == 0'" ROWS),
                  "0,,1000000,1000000,0\n0,1000000,10000000,1000000,0\n0,2000000,5000000,2000000,0\n");
    expect_output(run("$WEFT table cpu-frequency t --filter 'cpu == 0' --from +12ms --to +19ms" ROWS),
                  "0,1000000,1000000,0,0\n0,2000000,5000000,1000000,0\n");
    expect_output(run("$WEFT table idle-states t" ROWS),
                  "0,1,1,500000,0.025,500000,0\n0,2,2,1250000,0.0625,1000000,0\n");
    expect_output(run("$WEFT table idle-states t --from +2ms --to +4ms" ROWS), "0,2,0,500000,0.25,500000,0\n");
}

WEFT_TEST(a_ramp_up_runs_from_idle_to_the_top_frequency)
{
    static const char *const events[] = {
        "0" SWITCH(5, 0), "1" FREQUENCY(0, 100), "10" SWITCH(0, 5), "15" SWITCH(5, 6), "20" FREQUENCY(0, 200),
        "30" FREQUENCY(0, 300),
        /* It was busy all along. */
        "40" FREQUENCY(0, 100), "50" FREQUENCY(0, 300),
        /* It was idle again by then. */
        "60" FREQUENCY(0, 100), "61" SWITCH(6, 0), "62" SWITCH(0, 6), "63" SWITCH(6, 0), "70" FREQUENCY(0, 300),
        /* It woke at the top. */
        "80" SWITCH(0, 6), "81" FREQUENCY(0, 100), "90" FREQUENCY(0, 300), "99 end", NULL};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *text = g_strjoinv("", (char **)events);

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL, text);
    expect_output(run("$WEFT table ramp-up t --format csv | tail -n +2"), "10,30,20,CPU 0,0,100,300,5\n");
}

WEFT_TEST(tables_say_what_to_record)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL, "0" SWITCH(0, 6) "9" SWITCH(6, 0));
    weft_typed_trace_write("f", WEFT_TYPED_KERNEL, "0" FREQUENCY(0, 100) "9" IDLE(1));
    expect_complaint(run("$WEFT table cpu-frequency t"), 1, "--kernel power_cpu_frequency");
    expect_complaint(run("$WEFT table ramp-up t"), 1, "--kernel power_cpu_frequency");
    expect_complaint(run("$WEFT table idle-states t"), 1, "--kernel power_cpu_idle");
    expect_complaint(run("$WEFT table cycles f"), 1, "sched_switch");
    expect_complaint(run("$WEFT table idle-states f"), 1, "sched_switch");
}

/* The kernel's statistics are in steps of 10 ms, and cover a time that begins and ends some ms from the trace's. */
WEFT_TEST(residency_agrees_with_the_kernel_s_statistics)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("cpufreq");

    expect_output(run("$WEFT table cpu-frequency '%s/cpufreq' --format csv | awk -F '[ =,]' '"
                      "/^initial/ { initial[$3] = $5 } /^time_in_state/ { ms[$3, $5] = $7 }"
                      "FILENAME == \"-\" && FNR > 1 { ms[$2, $3 == \"\" ? initial[$2] : $3] -= ($4 + $5 + $6) / 1e6 }"
                      "END { for (k in ms) n += ms[k] < 10 && ms[k] > -50; print n }' '%s/truth.txt' -",
                      folder, folder),
                  "20\n");
}

WEFT_TEST(cycles_add_up_to_the_cpus_busy_time)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *trace = weft_sample_dup_path("cpufreq/cpufreq");
    g_autofree char *by_cpu =
        steal_output(run("$WEFT table cpu-frequency '%s' --from +0.3s --to +2.1s" ROWS
                         " | awk -F, '{ t += $3; c += $2 * $3 / 1e6 } END { printf \"%%.0f %%.0f\", t, c / 1e3 }'",
                         trace));

    assert_true(strlen(by_cpu) > 16);
    expect_output(run("$WEFT table cycles '%s' --from +0.3s --to +2.1s" ROWS
                      " | awk -F, '{ t += $3; c += $4 } END { printf \"%%.0f %%.0f\", t, c / 1e3 }'",
                      trace),
                  by_cpu);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_and_energy_weigh_time_by_frequency),
        cmocka_unit_test(the_power_model_can_be_set),
        cmocka_unit_test(cycles_are_exact_over_days),
        cmocka_unit_test(residency_is_cut_to_the_range),
        cmocka_unit_test(a_ramp_up_runs_from_idle_to_the_top_frequency),
        cmocka_unit_test(tables_say_what_to_record),
        cmocka_unit_test(residency_agrees_with_the_kernel_s_statistics),
        cmocka_unit_test(cycles_add_up_to_the_cpus_busy_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
