#include "hand-timeline.h"
#include "navigation.h"
#include "row-list.h"
#include "testing.h"

static const WeftInterval asleep[] = {{{0, 1000}, STATE_SLEEPING}};
static const WeftInterval early[] = {{{0, 10}, STATE_USER}, {{10, 1000}, STATE_SLEEPING}};
static const WeftInterval late[] = {
    {{0, 900}, STATE_SLEEPING}, {{900, 901}, STATE_IRQ}, {{901, 904}, STATE_KERNEL}, {{904, 1000}, STATE_SLEEPING}};
static const HandRow rows[] = {
    {"init", asleep, 1, WEFT_NO_ROW}, {"shell", early, 2, 0},
    {"make", asleep, 1, 1},           {"cc", late, 4, 2},
    {"Shelly", asleep, 1, 0},         {"kthreadd", asleep, 1, WEFT_NO_ROW},
};

#define assert_shown(list, expected)                                                                                   \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        g_autofree char *names_ = list_names(list);                                                                    \
        assert_string_equal(names_, expected);                                                                         \
    }                                                                                                                  \
    G_STMT_END

static char *
list_names(const WeftRowList *list)
{
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < weft_row_list_get_length(list); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", rows[weft_row_list_get_row(list, i)].name);
    return g_string_free(names, FALSE);
}

static void
hide_idle(WeftRowList *list, WeftRange range, guint kept)
{
    g_autoptr(GByteArray) activity = weft_rows_dup_activity(weft_row_list_get_timeline(list), range);

    weft_row_list_hide_idle(list, activity, &kept, 1);
}

WEFT_TEST(idle_rows_are_hidden_but_for_ancestors_and_kept_ones)
{
    g_autoptr(WeftTimeline) timeline = hand_timeline_new(rows, G_N_ELEMENTS(rows));
    g_autoptr(WeftRowList) list = weft_row_list_new(timeline);

    hide_idle(list, (WeftRange){0, 900}, WEFT_NO_ROW);
    assert_shown(list, "init shell");
    assert_int_equal(weft_row_list_get_n_idle(list), 4);
    hide_idle(list, (WeftRange){10, 901}, WEFT_NO_ROW);
    assert_shown(list, "init shell make cc");
    hide_idle(list, (WeftRange){10, 900}, 4);
    assert_shown(list, "init Shelly");
}

WEFT_TEST(a_folded_row_stays_folded_as_the_trace_loads)
{
    g_autoptr(WeftTimeline) shorter = hand_timeline_new(rows, 3);
    g_autoptr(WeftTimeline) longer = hand_timeline_new(rows, G_N_ELEMENTS(rows));
    g_autoptr(WeftRowList) list = weft_row_list_new(shorter);

    weft_row_list_toggle(list, 1);
    weft_row_list_set_timeline(list, longer);
    assert_shown(list, "init shell Shelly kthreadd");
    assert_false(weft_row_list_shows(list, 3));
    assert_int_equal(weft_row_list_locate(list, 3), 1);
    weft_row_list_expand_to(list, 3);
    assert_shown(list, "init shell make cc Shelly kthreadd");
}

WEFT_TEST(a_search_prefers_a_whole_name_or_number)
{
    g_autoptr(WeftTimeline) timeline = hand_timeline_new(rows, G_N_ELEMENTS(rows));
    g_autoptr(GArray) whole = weft_rows_search(timeline, "shell");
    g_autoptr(GArray) part = weft_rows_search(timeline, "SHEL");
    g_autoptr(GArray) number = weft_rows_search(timeline, " 3 ");

    assert_int_equal(whole->len, 1);
    assert_int_equal(part->len, 2);
    assert_int_equal(number->len, 1);
    assert_int_equal(g_array_index(number, guint, 0), 3);
}

WEFT_TEST(pointing_beside_a_thin_mark_picks_it)
{
    g_autoptr(WeftTimeline) timeline = hand_timeline_new(rows, G_N_ELEMENTS(rows));
    const WeftRow *row = weft_timeline_get_row(timeline, 3);
    WeftInterval interval;

    assert_true(weft_row_pick(row, 890, 20, &interval));
    assert_int_equal(interval.value, STATE_KERNEL);
    assert_true(weft_row_pick(row, 900, 20, &interval));
    assert_int_equal(interval.value, STATE_IRQ);
    assert_true(weft_row_pick(row, 800, 20, &interval));
    assert_int_equal(interval.value, STATE_SLEEPING);
    assert_false(weft_row_pick(row, 2000, 20, &interval));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_rows_are_hidden_but_for_ancestors_and_kept_ones),
        cmocka_unit_test(a_folded_row_stays_folded_as_the_trace_loads),
        cmocka_unit_test(a_search_prefers_a_whole_name_or_number),
        cmocka_unit_test(pointing_beside_a_thin_mark_picks_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
