#include "running.h"

#include <cairo.h>

#define DRAW "$WEFT render resources $TOUR --size 400 "

static int
measure_height(const char *path)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    int height = cairo_image_surface_get_height(image);

    cairo_surface_destroy(image);
    return height;
}

WEFT_TEST(rows_add_up_and_a_scale_multiplies_the_pixels)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run(DRAW "--rows resources=1 -o one.png"), "");
    expect_output(run(DRAW "--rows resources=3,1-2 --rows resources=2-4 --scale 3 --format png -o four"), "");
    assert_int_equal(measure_height("four"), 3 * (measure_height("one.png") + 3 * 18));
}

WEFT_TEST(a_filter_whose_time_lacks_its_plus_is_warned_of)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run(DRAW "--filter 'start < 1.5s' -o early.png"), 0, "as in +1.5s");
}

#define DRAW_THREADS "$WEFT render control-flow $TOUR --size 1600 --all-rows --from +1s --to +1.1s "

/* The stack of worker-1 is twelve deep, under a heading. */
WEFT_TEST(a_stack_and_a_path_unfold_in_a_picture)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run(DRAW_THREADS "-o plain.png && " DRAW_THREADS "--unfold-stack worker-1 -o stack.png"), "");
    assert_int_equal(measure_height("stack.png"), measure_height("plain.png") + 13 * 18);
    expect_output(run("for how in on off; do " DRAW_THREADS "--thread 355 --unfold-path --set overlay=$how -o $how.png;"
                      "done; ! cmp -s on.png off.png"),
                  "");
    assert_true(measure_height("off.png") >= measure_height("plain.png") + 2 * 18);
    expect_complaint(run(DRAW_THREADS "--unfold-stack 1 -o a.png"), 1, "no call stack of “1”");
    expect_complaint(run(DRAW "--unfold-path -o a.png"), 2, "not among the views");
}

WEFT_TEST(a_slip_in_how_to_draw_is_named)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run(DRAW "--rows resources=1,7-99999 -o a.png"), 2, "resources: “7-99999” is not among its rows");
    expect_complaint(run(DRAW "--rows threads=1 -o a.png"), 2, "needs a timeline that is drawn");
    expect_complaint(run(DRAW "--mark +1s..soon -o a.png"), 2, "--mark: ");
    expect_complaint(run(DRAW "--scale 5 -o a.png"), 2, "from 1 to 4");
    write_file("both.xml", "<tmfxml><timeGraphView id='v'><head><analysis id='kernel'/></head>\n"
                           "<entry path='CPUs/*' line='#ff0000' shade='#00ff00'><display type='self'/></entry>"
                           "</timeGraphView></tmfxml>");
    expect_output(run("$WEFT check both.xml 2>&1 | grep -c 'both.xml:2:.*has no shades'"), "1\n");
    assert_false(g_file_test("a.png", G_FILE_TEST_EXISTS));
}

WEFT_TEST(a_program_that_asks_is_told_how_far_the_rows_are)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Outcome) outcome = run("WEFT_REPORT_PROGRESS=1 $WEFT events $TOUR --limit 40000 -o events.csv");

    assert_int_equal(outcome->status, 0);
    expect_part(outcome->err, "reading 1000\nwriting 0\nwriting 819\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_add_up_and_a_scale_multiplies_the_pixels),
        cmocka_unit_test(a_filter_whose_time_lacks_its_plus_is_warned_of),
        cmocka_unit_test(a_stack_and_a_path_unfold_in_a_picture),
        cmocka_unit_test(a_slip_in_how_to_draw_is_named),
        cmocka_unit_test(a_program_that_asks_is_told_how_far_the_rows_are),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
