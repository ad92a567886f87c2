#include "ruler-painter.h"
#include "testing.h"
#include "units.h"
#include "view-history.h"

/* Far past where a double holds every nanosecond. */
#define EPOCH_NS G_GINT64_CONSTANT(1798185600123456789)

static WeftViewModel
make_model(void)
{
    WeftViewModel model;

    weft_view_model_init(&model, (WeftRange){EPOCH_NS, EPOCH_NS + 10 * WEFT_NS_PER_S});
    return model;
}

WEFT_TEST(zoom_keeps_what_is_under_the_pointer_down_to_nanoseconds)
{
    WeftViewModel model = make_model();

    for (int i = 0; i < 100; i++) {
        gint64 held_ns = weft_x_to_time(model.visible, 1, 0.3);

        weft_view_model_zoom(&model, 0.7, 0.3);
        assert_true(ABS(weft_x_to_time(model.visible, 1, 0.3) - held_ns) <= 1);
    }
    assert_int_equal(weft_range_length(model.visible), WEFT_MIN_VISIBLE_NS);
    for (int i = 0; i < 3000; i++)
        weft_view_model_zoom(&model, 1.01, 0.9);
    assert_true(weft_range_equal(model.visible, model.extent));
}

WEFT_TEST(no_move_leaves_the_extent)
{
    static const WeftRange extents[] = {
        {5, 5}, {-3, 4}, {EPOCH_NS, EPOCH_NS + 999}, {-WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS}};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (guint i = 0; i < G_N_ELEMENTS(extents); i++) {
        WeftViewModel model;

        weft_view_model_init(&model, extents[i]);
        for (int step = 0; step < 2000; step++) {
            weft_view_model_zoom(&model, exp(g_rand_double_range(random, -3, 3)), g_rand_double_range(random, -1, 2));
            weft_view_model_pan(&model, g_rand_double_range(random, -2, 2));
            if (step % 7 == 0)
                weft_view_model_reveal(&model, weft_x_to_time(model.extent, 1, g_rand_double(random)));
            assert_false(weft_range_is_empty(model.visible));
            assert_true(weft_range_equal(weft_range_intersect(model.visible, model.extent), model.visible));
        }
    }
}

WEFT_TEST(only_a_view_of_the_whole_grows_with_the_trace)
{
    WeftViewModel whole = make_model(), part = make_model();
    WeftRange longer = {EPOCH_NS, EPOCH_NS + 20 * WEFT_NS_PER_S}, shown = {EPOCH_NS + 5, EPOCH_NS + 500};

    weft_view_model_show(&part, shown);
    weft_view_model_set_extent(&whole, longer);
    weft_view_model_set_extent(&part, longer);
    assert_true(weft_range_equal(whole.visible, longer));
    assert_true(weft_range_equal(part.visible, shown));
}

WEFT_TEST(extending_a_selection_moves_its_nearer_end)
{
    WeftViewModel model = make_model();

    weft_view_model_select(&model, EPOCH_NS + 900, EPOCH_NS + 100);
    weft_view_model_extend(&model, EPOCH_NS + 200);
    assert_true(weft_range_equal(model.selection, (WeftRange){EPOCH_NS + 200, EPOCH_NS + 900}));
    weft_view_model_extend(&model, EPOCH_NS + 5000);
    assert_true(weft_range_equal(model.selection, (WeftRange){EPOCH_NS + 200, EPOCH_NS + 5000}));
}

WEFT_TEST(the_oldest_chosen_thread_makes_room)
{
    WeftViewModel model = make_model();

    for (WeftThreadId thread = 1; thread <= WEFT_MAX_CHOSEN_THREADS + 1; thread++)
        weft_view_model_toggle_chosen(&model, thread);
    weft_view_model_toggle_chosen(&model, 3);
    for (WeftThreadId thread = 1; thread <= WEFT_MAX_CHOSEN_THREADS + 1; thread++)
        assert_int_equal(weft_view_model_is_chosen(&model, thread), thread != 1 && thread != 3);
}

static void
check_first_label(gint64 start_ns, gint64 length_ns, const char *base, const char *label)
{
    WeftViewModel model = make_model();

    weft_view_model_show(&model, (WeftRange){EPOCH_NS + start_ns, EPOCH_NS + start_ns + length_ns});

    WeftTicks ticks = weft_ticks_choose(&model, 1000);
    g_autofree char *base_text = weft_format_offset(ticks.base_ns, ticks.unit_ns * 1000);
    g_autofree char *label_text = weft_ticks_dup_label(&ticks, ticks.first_ns + ticks.step_ns);

    assert_string_equal(base_text, base);
    assert_string_equal(label_text, label);
}

WEFT_TEST(the_ruler_counts_from_a_round_base_when_deep_in)
{
    check_first_label(0, 10 * WEFT_NS_PER_S, "0 s", "1 s");
    check_first_label(1480250000, 100 * WEFT_NS_PER_US, "1.480 s", "+260 µs");
    check_first_label(1480250123, 10, "1.480 250 s", "+124 ns");
}

WEFT_TEST(a_time_is_read_back_in_whichever_format_it_was_written)
{
    WeftViewModel model = make_model();
    gint64 written_ns = model.extent.start_ns + 1480250123, read_ns;

    for (WeftTimeFormat writing = 0; weft_time_format_names[writing] != NULL; writing++) {
        model.time_format = writing;

        g_autofree char *text = weft_view_model_format_time(&model, written_ns, 1);

        for (model.time_format = 0; weft_time_format_names[model.time_format] != NULL; model.time_format++) {
            assert_true(weft_view_model_parse_time(&model, text, &read_ns, NULL));
            assert_int_equal(read_ns, written_ns);
        }
    }
    model.time_format = WEFT_TIMES_RELATIVE;
    for (const char *const *text = (const char *[]){"", " ", "soon", "99999", "1..", "25:00:00", NULL}; *text != NULL;
         text++)
        assert_false(weft_view_model_parse_range(&model, *text, &(WeftRange){0}, NULL));
}

WEFT_TEST(the_ruler_tells_the_time_of_day_in_either_zone)
{
    static const char *const expected[] = {[WEFT_TIMES_UTC] = "08:00:00", [WEFT_TIMES_LOCAL] = "13:30:00"};
    WeftViewModel model = make_model();

    for (model.time_format = WEFT_TIMES_UTC; model.time_format <= WEFT_TIMES_LOCAL; model.time_format++) {
        WeftTicks ticks = weft_ticks_choose(&model, 1000);
        g_autofree char *label = weft_ticks_dup_label(&ticks, ticks.first_ns);

        assert_string_equal(label, expected[model.time_format]);
    }
}

WEFT_TEST(a_drag_is_one_step_back_and_a_new_move_forgets_what_lay_ahead)
{
    g_autoptr(WeftViewHistory) history = weft_view_history_new();
    WeftViewModel model = make_model();
    const WeftScene scene = {0};
    gint64 now_us = 0;

    weft_view_history_amend(history, &model, &scene);
    for (int notch = 0; notch < 5; notch++) {
        weft_view_model_zoom(&model, 0.5, 0.5);
        weft_view_history_note(history, &model, &scene, now_us += 20 * G_TIME_SPAN_MILLISECOND);
    }

    WeftRange zoomed = model.visible;

    weft_view_model_pan(&model, 1);
    weft_view_history_note(history, &model, &scene, now_us += 2 * G_TIME_SPAN_SECOND);
    assert_true(weft_view_history_go(history, -1, &model, &scene));
    assert_true(weft_range_equal(model.visible, zoomed));
    assert_true(weft_view_history_go(history, -1, &model, &scene));
    assert_true(weft_range_equal(model.visible, model.extent));
    assert_false(weft_view_history_go(history, -1, &model, &scene));
    weft_view_model_select(&model, zoomed.start_ns, zoomed.end_ns);
    weft_view_history_note(history, &model, &scene, now_us);
    assert_false(weft_view_history_go(history, 1, &model, &scene));
    assert_true(weft_view_history_go(history, -1, &model, &scene));
    assert_false(model.has_selection);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zoom_keeps_what_is_under_the_pointer_down_to_nanoseconds),
        cmocka_unit_test(no_move_leaves_the_extent),
        cmocka_unit_test(only_a_view_of_the_whole_grows_with_the_trace),
        cmocka_unit_test(extending_a_selection_moves_its_nearer_end),
        cmocka_unit_test(the_oldest_chosen_thread_makes_room),
        cmocka_unit_test(the_ruler_counts_from_a_round_base_when_deep_in),
        cmocka_unit_test(a_time_is_read_back_in_whichever_format_it_was_written),
        cmocka_unit_test(the_ruler_tells_the_time_of_day_in_either_zone),
        cmocka_unit_test(a_drag_is_one_step_back_and_a_new_move_forgets_what_lay_ahead),
    };

    g_setenv("TZ", "IST-5:30", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
