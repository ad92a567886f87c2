#include "running.h"

/* The number on a line of babeltrace2's output after "NAME = ". */
#define AWK_FIELD                                                                                                      \
    "function field(name) { return match($0, \"[{,] \" name \" = -?[0-9]+\") ? substr($0, RSTART + length(name) + 5) " \
    "+ 0 : \"\" } "

WEFT_TEST(counts_agree_with_babeltrace2_and_awk)
{
    static const char *const cases[][2] = {
        {"name == \"syscall_entry_*\"", "/\\) [^ ]+ syscall_entry_/ { n++ }"},
        {"prev_comm matches \"^kworker\"", "/ prev_comm = \"kworker/ { n++ }"},
        {"ret < 0 && cpu in (1, 3)", "/ ret = -/ && /cpu_id = [13] / { n++ }"},
        {"fields.tid == 338", "field(\"tid\") == 338 { n++ }"},
        {"kworker", "/kworker/ { n++ }"},
        {"tid == 354",
         "{ cpu = field(\"cpu_id\"); n += (on[cpu] == 354) } / sched_switch: / { on[cpu] = field(\"next_tid\") }"},
    };
    g_autofree char *peer = g_find_program_in_path("babeltrace2");

    if (peer == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("babeltrace2 \"$TOUR\" >events.txt"), "");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *count = steal_output(run("awk '" AWK_FIELD "%s END { print n }' events.txt", cases[i][1]));

        assert_true(g_ascii_strtoull(count, NULL, 10) > 0);
        expect_output(run("$WEFT events \"$TOUR\" --count --filter '%s'", cases[i][0]), count);
    }
}

WEFT_TEST(counts_agree_with_what_the_workloads_did)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *periodic = weft_sample_dup_path("rt-periodic/rt-periodic");
    g_autofree char *batch = weft_sample_dup_path("startup/order-batch");

    expect_output(run("$WEFT events '%s' --count --filter 'name == rt:job_begin && tid == 214'", periodic), "400\n");
    expect_output(run("$WEFT events '%s' --count --filter sched_pi_setprio", periodic), "4\n");
    expect_output(run("$WEFT events '%s' --count --filter 'oldprio == -51' --filter 'newprio == -51'", periodic),
                  "2\n");
    expect_output(run("$WEFT events '%s' --filter 'pid == 285 && name == syscall_exit_read && ret in (100, 200, 300)' "
                      "| grep -o 'ret=[0-9]*'",
                      batch),
                  "ret=100\nret=200\nret=300\n");
}

WEFT_TEST(tables_and_states_are_filtered_before_they_are_cut)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *startup = weft_sample_dup_path("startup/startup");

    expect_output(run("$WEFT table event-counts '%s' --format csv --filter 'name == *_process_e* && count == 38' "
                      "--sort name --limit 1",
                      startup),
                  "name,count\nsched_process_exec,38\n");
    expect_output(run("$WEFT states kernel '%s' --format csv --filter 'dur in 2.5s..2.51s && value == *nanosleep' "
                      "| cut -d, -f1",
                      startup),
                  "path\nthreads/263/state\n");
}

WEFT_TEST(a_bad_filter_is_bad_usage_with_a_caret_under_the_place)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run("$WEFT events no-such-trace --filter 'cpu == && a'"), 2, "\n  cpu == && a\n         ^^\n");
    expect_complaint(run("$WEFT events \"$TOUR\" --filter 'cpu == 1 && prev_com == a'"), 2,
                     "did you mean “prev_comm”?\n  cpu == 1 && prev_com == a\n              ^^^^^^^^\n");
    expect_complaint(run("$WEFT table threads \"$TOUR\" --filter 'runing_ns > 1ms'"), 2, "did you mean “running_ns”?");
    expect_complaint(run("$WEFT events \"$TOUR\" --count --filter 'name == sched_swich'"), 0, "“sched_switch”?");
}

WEFT_TEST(statistics_and_counts_are_of_what_matches)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *calls = steal_output(run("$WEFT table futex-waits \"$TOUR\" --format csv | awk -F, "
                                              "'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } $at[\"tid\"] == 354 "
                                              "{ n++; sum += $at[\"duration_ns\"] } END { print n \",\" sum }'"));
    g_autofree char *events = steal_output(run("$WEFT events \"$TOUR\" --count --filter 'tid == 354'"));

    expect_output(
        run("$WEFT table futex-waits-stats \"$TOUR\" --format csv --filter 'tid == 354' | tail -n +2 | cut -d, -f2,3"),
        calls);
    expect_output(run("$WEFT table event-counts \"$TOUR\" --format csv --filter 'tid == 354' | "
                      "awk -F, '{ n += $2 } END { print n }'"),
                  events);
}

#define WITH_KEPT "XDG_CONFIG_HOME=\"$PWD\" $WEFT events \"$TOUR\" --count --filter "

WEFT_TEST(a_kept_filter_is_used_by_name_however_its_file_was_saved)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run(WITH_KEPT "@irqs"), 2, "no filter is kept as “irqs”");
    expect_output(run("mkdir weft"), "");
    write_file(
        "weft/filters.ini",
        "\xef\xbb\xbf# mine\r\n[Weft]\r\nVersion=1\r\n[Filters]\r\nirqs = name matches \"^irq_h\\w+_entry\" \r\n");
    expect_output(run(WITH_KEPT "@irqs"), "18\n");
    expect_output(run(WITH_KEPT "@irqs --filter 'irq == 27'"), "9\n");
    expect_complaint(run(WITH_KEPT "@irq"), 2, "there are irqs");
    write_file("weft/filters.ini", "[Weft]\nVersion=2\n");
    expect_complaint(run(WITH_KEPT "@irqs"), 1, "filters.ini: it is of version 2");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_agree_with_babeltrace2_and_awk),
        cmocka_unit_test(counts_agree_with_what_the_workloads_did),
        cmocka_unit_test(tables_and_states_are_filtered_before_they_are_cut),
        cmocka_unit_test(statistics_and_counts_are_of_what_matches),
        cmocka_unit_test(a_kept_filter_is_used_by_name_however_its_file_was_saved),
        cmocka_unit_test(a_bad_filter_is_bad_usage_with_a_caret_under_the_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
