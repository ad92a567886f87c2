#include "description.h"
#include "fixture.h"
#include "fonts.h"
#include "navigation.h"
#include "plot.h"
#include "segments-writer.h"
#include "testing.h"

#include <cairo-svg.h>

#define WIDTH 600
#define HEIGHT 200
#define LENGTH_NS 1000000000
#define OUTLIER ((WeftRange){LENGTH_NS / 4, LENGTH_NS / 4 + 90000000})

static const WeftViewModel model = {{0, LENGTH_NS}, {0, LENGTH_NS}};
static const WeftStrip strip = {{0, 0, WIDTH, HEIGHT}, WEFT_NAME_WIDTH, &model, G_MAXINT64};

/* @count segments of up to a millisecond, and the outlier, which is called @name. */
static WeftPlot *
make_plot(WeftDistributionShape shape, guint count, const char *name)
{
    static const WeftSchema no_types = {0};
    g_auto(Fixture) fixture = fixture_make(&no_types);
    WeftSegmentsWriter *writer = weft_results_writer_get_segments(fixture.writer);
    WeftStringPool *strings = weft_results_writer_get_strings(fixture.writer);
    g_autoptr(WeftDistribution) distribution = weft_distribution_new(shape, weft_segment_set_new());
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (guint i = 0; i < count; i++) {
        gint64 start_ns = g_rand_int_range(dice, 0, LENGTH_NS);

        weft_segments_writer_add(writer,
                                 (WeftRange){start_ns, start_ns + (gint64)exp2(g_rand_double_range(dice, -1, 20))},
                                 weft_string_pool_add(strings, &"abc"[i % 3], 1));
    }
    weft_segments_writer_add(writer, OUTLIER, weft_string_pool_add(strings, name, strlen(name)));
    weft_segments_writer_set(writer, weft_segments_writer_add_field(writer, "tid"), weft_datum_long(42));

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);

    weft_segment_set_add(distribution->set, results, "");
    return weft_plot_new(distribution, &strip);
}

static void
paint(cairo_surface_t *surface, const WeftPlot *plot, gboolean is_dark)
{
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    g_autoptr(WeftCanvas) canvas = weft_canvas_new(surface, WIDTH, HEIGHT, weft_palette_get(is_dark), fonts);

    weft_paint_plot(canvas, &strip, plot);
}

static gboolean
is_marked(cairo_surface_t *image, const WeftPalette *palette, int x, int y)
{
    WeftColour colour = ((const guint32 *)cairo_image_surface_get_data(image))[y * WIDTH + x] & 0xffffff;

    return colour != palette->background && colour != palette->grid && colour != palette->border;
}

static WeftPlotHit
find_outlier(const WeftPlot *plot)
{
    WeftPlotHit hit;

    for (int y = 0; y < HEIGHT; y += 4) {
        for (int x = 0; x < WIDTH; x += 2) {
            if (weft_plot_hit(plot, &strip, x, y, &hit) &&
                weft_range_equal(weft_segment_set_get_span(plot->set, hit.heap.longest), OUTLIER))
                return hit;
        }
    }
    g_error("nothing leads to the outlier");
}

WEFT_TEST(one_outlier_in_a_million_shows_and_can_be_pointed_at)
{
    for (WeftDistributionShape shape = 0; shape <= WEFT_DISTRIBUTION_SCATTER; shape++) {
        g_autoptr(WeftPlot) plot = make_plot(shape, 1000000, "slow");
        g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
        WeftBox box = find_outlier(plot).box;

        assert_true(box.width >= 3 && box.height >= 3);
        for (gboolean is_dark = FALSE; is_dark <= TRUE; is_dark++) {
            paint(image, plot, is_dark);
            for (int i = 0; i < box.width * box.height; i++)
                assert_true(is_marked(image, weft_palette_get(is_dark), box.x + i % box.width, box.y + i / box.width));
            assert_false(is_marked(image, weft_palette_get(is_dark), box.x - 2, box.y + 1));
        }
    }
}

WEFT_TEST(a_point_lines_up_with_timelines_and_tells_of_its_segment)
{
    g_autoptr(WeftPlot) plot = make_plot(WEFT_DISTRIBUTION_SCATTER, 100, "<b>\x1b");
    WeftPlotHit hit = find_outlier(plot);
    g_autoptr(WeftDescription) description = weft_describe_plot_hit(&model, plot, &hit);

    assert_int_equal(hit.box.x + 1, weft_strip_get_x(&strip, OUTLIER.start_ns));
    assert_string_equal(description->title, "<b>\\x1b");
    assert_string_equal(description->figure, "90.000 ms");
    assert_string_equal(g_array_index(description->facts, WeftFact, 2).text, "42");
    assert_false(weft_plot_hit(plot, &strip, hit.box.x + 40, hit.box.y, &hit));
}

static cairo_status_t
append_text(void *closure, const unsigned char *data, unsigned int length)
{
    g_string_append_len(closure, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

WEFT_TEST(an_svg_grows_with_its_pixels_and_names_stay_text)
{
    for (guint count = 30; count <= 300000; count *= 10) {
        g_autoptr(WeftPlot) plot = make_plot(WEFT_DISTRIBUTION_SCATTER, count, "<script>");
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(cairo_surface_t) surface = cairo_svg_surface_create_for_stream(append_text, text, WIDTH, HEIGHT);

        paint(surface, plot, FALSE);
        cairo_surface_finish(surface);
        assert_in_range(text->len, 1000, 8 * WIDTH * HEIGHT);
        assert_null(strstr(text->str, "<script"));
    }
}

WEFT_TEST(going_to_a_segment_keeps_a_selected_range_until_asked)
{
    WeftViewModel moved = model;

    weft_go_to_span(&moved, OUTLIER, FALSE);
    assert_true(weft_range_equal(moved.selection, (WeftRange){OUTLIER.start_ns, OUTLIER.start_ns}));
    assert_true(weft_range_equal(weft_range_intersect(moved.visible, OUTLIER), OUTLIER));
    assert_true(weft_range_length(moved.visible) < 2 * weft_range_length(OUTLIER));
    weft_go_to_span(&moved, OUTLIER, TRUE);
    weft_go_to_span(&moved, (WeftRange){7, 7}, FALSE);
    assert_true(weft_range_equal(moved.selection, OUTLIER));
    assert_true(weft_range_contains(moved.visible, 7));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_outlier_in_a_million_shows_and_can_be_pointed_at),
        cmocka_unit_test(a_point_lines_up_with_timelines_and_tells_of_its_segment),
        cmocka_unit_test(an_svg_grows_with_its_pixels_and_names_stay_text),
        cmocka_unit_test(going_to_a_segment_keeps_a_selected_range_until_asked),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
