#include "band-painter.h"
#include "cache-scratch.h"
#include "fonts.h"
#include "hand-timeline.h"
#include "line-painter.h"
#include "loader.h"
#include "testing.h"
#include "typed-trace.h"
#include "units.h"
#include "xml-catalog.h"

#include <math.h>

#define WIDTH 500

static const WeftLook looks[N_STATES] = {WEFT_LOOK_NONE, WEFT_LOOK_USER,      WEFT_LOOK_KERNEL,
                                         WEFT_LOOK_IRQ,  WEFT_LOOK_PREEMPTED, WEFT_LOOK_SLEEPING};

/* On an image, or on a surface that records Cairo's calls as SVG and PDF do, which is then played onto one. */
static cairo_surface_t *
paint(const WeftTimeline *timeline, const WeftPixelGrid *grid, int height, int scale, gboolean is_vector)
{
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, scale);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH * scale, height * scale);
    g_autoptr(cairo_surface_t) record = cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL);
    g_autoptr(WeftCanvas) canvas =
        weft_canvas_new(is_vector ? record : image, WIDTH, height, weft_palette_get(FALSE), fonts);

    weft_paint_band(canvas, (WeftBox){0, 0, WIDTH, height}, timeline, weft_timeline_get_row(timeline, 0), grid,
                    WEFT_NO_THREAD);
    if (is_vector) {
        cairo_t *cr = cairo_create(image);

        cairo_set_source_surface(cr, record, 0, 0);
        cairo_paint(cr);
        cairo_destroy(cr);
    }
    cairo_surface_flush(image);
    return image;
}

static WeftColour
get_pixel(cairo_surface_t *image, guint x, int y)
{
    const guint8 *line = cairo_image_surface_get_data(image) + (gssize)y * cairo_image_surface_get_stride(image);

    return ((const guint32 *)line)[x] & 0xffffff;
}

static int
measure_state(cairo_surface_t *image, guint x, guint state)
{
    int count = 0;

    for (int y = 0; y < cairo_image_surface_get_height(image); y++)
        count += get_pixel(image, x, y) == weft_palette_get(FALSE)->looks[looks[state]];
    return count;
}

static void
check_microsecond(gint64 start_ns, guint around, int scale, gboolean is_vector)
{
    WeftInterval intervals[] = {
        {{0, start_ns}, around},
        {{start_ns, start_ns + WEFT_NS_PER_US}, STATE_KERNEL},
        {{start_ns + WEFT_NS_PER_US, 10 * WEFT_NS_PER_S}, around},
    };
    g_autoptr(WeftTimeline) timeline = hand_timeline_new(&(HandRow){"row", intervals, 3, WEFT_NO_ROW}, 1);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){0, 10 * WEFT_NS_PER_S}, (guint)(WIDTH * scale));
    g_autoptr(cairo_surface_t) image = paint(timeline, grid, 14, scale, is_vector);
    guint n_marked = 0;

    for (guint x = 0; x < grid->n_pixels; x++) {
        if (measure_state(image, x, STATE_KERNEL) > 0) {
            assert_true(fabs(x + 0.5 - (double)start_ns * grid->n_pixels / 1e10) <= 1);
            n_marked++;
        }
    }
    assert_in_range(n_marked, 1, 2);
}

WEFT_TEST(a_microsecond_in_ten_seconds_marks_its_pixel)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 8; i++) {
        gint64 start_ns = (gint64)g_rand_double_range(random, 1, 9.9e9);
        guint around = i % 2 == 0 ? STATE_SLEEPING : STATE_USER;

        check_microsecond(start_ns, around, 1, FALSE);
        check_microsecond(start_ns, around, 2, FALSE);
        check_microsecond(start_ns, around, 1, TRUE);
    }
}

static GArray *
generate_intervals(void)
{
    GArray *intervals = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    WeftInterval interval = {{0, -WEFT_NS_PER_MS}, STATE_USER};

    for (int i = 0; i < 60000; i++) {
        interval.value = 1 + (interval.value + g_rand_int(random) % (N_STATES - 2)) % (N_STATES - 1);
        interval.range.start_ns = interval.range.end_ns;
        interval.range.end_ns += 1 + g_rand_int(random) % (1u << g_rand_int(random) % 13);
        g_array_append_val(intervals, interval);
    }
    return intervals;
}

static void
check_shares(const GArray *intervals, const WeftPixelGrid *grid, cairo_surface_t *image, int scale)
{
    const WeftInterval *first = (const WeftInterval *)intervals->data, *end = first + intervals->len;

    for (guint x = 0; x < grid->n_pixels; x++) {
        WeftRange pixel = {grid->edges_ns[x], grid->edges_ns[x + 1]};
        gint64 totals_ns[N_STATES] = {0};

        while (first->range.end_ns <= pixel.start_ns)
            first++;
        for (const WeftInterval *at = first; at < end && at->range.start_ns < pixel.end_ns; at++)
            totals_ns[at->value] += weft_range_length(weft_range_intersect(at->range, pixel));
        for (guint state = 1; state < N_STATES; state++) {
            double share = (double)totals_ns[state] / (double)weft_range_length(pixel);
            int shape_px = weft_look_get_height(looks[state], cairo_image_surface_get_height(image), scale);
            int painted_px = measure_state(image, x, state);

            /* Rounding, and a pixel for each rare state that had to be given room. */
            assert_int_equal(painted_px > 0, totals_ns[state] > 0);
            assert_true(fabs(painted_px - share * shape_px) <= N_STATES - 1);
        }
    }
}

WEFT_TEST(painted_shares_of_a_pixel_match_brute_force)
{
    g_autoptr(GArray) intervals = generate_intervals();
    HandRow row = {"row", (const WeftInterval *)intervals->data, intervals->len, WEFT_NO_ROW};
    g_autoptr(WeftTimeline) timeline = hand_timeline_new(&row, 1);
    WeftRange range = {row.intervals[0].range.start_ns, row.intervals[row.n_intervals - 1].range.end_ns};

    /* The band is tall, so that a share is read to within 2%. Deeper in, captions would cover the states. */
    for (int scale = 1; weft_range_length(range) > (gint64)200 * WIDTH; scale = 3 - scale) {
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, (guint)(WIDTH * scale));
        g_autoptr(cairo_surface_t) image = paint(timeline, grid, scale == 1 ? 200 : 60, scale, FALSE);

        check_shares(intervals, grid, image, scale);
        range.start_ns += weft_range_length(range) / 3;
        range.end_ns -= weft_range_length(range) / 2;
    }
}

WEFT_TEST(vector_pictures_have_the_same_pixels_as_images)
{
    g_autoptr(GArray) intervals = generate_intervals();
    g_autoptr(WeftTimeline) timeline =
        hand_timeline_new(&(HandRow){"row", (const WeftInterval *)intervals->data, intervals->len, WEFT_NO_ROW}, 1);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){0, WEFT_NS_PER_MS}, WIDTH);
    g_autoptr(cairo_surface_t) image = paint(timeline, grid, 14, 1, FALSE);
    g_autoptr(cairo_surface_t) vector = paint(timeline, grid, 14, 1, TRUE);

    for (guint x = 0; x < WIDTH; x++) {
        for (int y = 0; y < 14; y++)
            assert_int_equal(get_pixel(vector, x, y), get_pixel(image, x, y));
    }
}

static WeftTimeline *
build_lines(const char *folder, const char *events)
{
    static const char text[] =
        "<tmfxml><stateProvider id='p' version='1'><eventHandler eventName='t'><stateChange>"
        "<stateAttribute type='eventField' value='id'/><stateValue type='eventField' value='n'/>"
        "</stateChange></eventHandler></stateProvider><timeGraphView id='v'><head><analysis id='p'/></head>"
        "<entry path='*' line='#ff0000'><display type='self'/></entry></timeGraphView></tmfxml>";
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_bytes("x.xml", text, strlen(text));
    g_autoptr(WeftCatalog) catalog = weft_xml_catalog_new(&(WeftXmlOffer){file}, 1, NULL);
    const WeftOutput *view = weft_catalog_find_view(catalog, "v");
    g_autofree char *path = g_build_filename(folder, "t", NULL);

    weft_typed_trace_write(path, "", events);

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(
        &(WeftLoadRequest){(const char *[]){path, NULL}, view->analyses, .catalog = catalog}, NULL, NULL);

    return view->build_timeline(view, experiment);
}

/* Its upper edge, or -1. */
static int
find_line(cairo_surface_t *image, guint x)
{
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        if (get_pixel(image, x, y) == 0xff0000)
            return y;
    }
    return -1;
}

WEFT_TEST(step_lines_share_a_scale_keep_a_spike_and_are_not_0_where_unknown)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftTimeline) timeline = build_lines(scratch, "0 t id=1 n=8; 100000 t id=2 n=2; 200000 t id=2 n=4;"
                                                            "300100 t id=2 n=8; 300200 t id=2 n=4; 500000 end");
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){0, 500000}, WIDTH);
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, 18);
    g_autoptr(WeftCanvas) canvas = weft_canvas_new(image, WIDTH, 18, weft_palette_get(FALSE), fonts);

    weft_paint_line(canvas, (WeftBox){0, 0, WIDTH, 18}, timeline, weft_timeline_get_row(timeline, 2), grid);
    cairo_surface_flush(image);
    assert_int_equal(find_line(image, 90), -1);
    assert_int_equal(find_line(image, 150), 12);
    assert_int_equal(find_line(image, 250), 8);
    assert_int_equal(find_line(image, 300), 0);
    assert_int_equal(find_line(image, 302), 8);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_microsecond_in_ten_seconds_marks_its_pixel),
        cmocka_unit_test(painted_shares_of_a_pixel_match_brute_force),
        cmocka_unit_test(vector_pictures_have_the_same_pixels_as_images),
        cmocka_unit_test(step_lines_share_a_scale_keep_a_spike_and_are_not_0_where_unknown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
