#include "flame-builder.h"
#include "flame-painter.h"
#include "flame-text.h"
#include "fonts.h"
#include "testing.h"

#define WIDTH 400
#define HEIGHT 100

/* @stacks is like "main;f=3 main=1". */
static WeftFlameGraph *
build(const char *stacks, guint32 max_paths, gboolean is_bottom_up)
{
    WeftFlameBuilder *builder = weft_flame_builder_new(WEFT_FLAME_COUNT, max_paths);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(stacks, " ", -1);

    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit_set(*line, ";=", -1);
        guint32 path = WEFT_FLAME_ROOT;
        char **word = words;

        for (; word[1] != NULL; word++) {
            if (!g_hash_table_contains(labels, *word))
                g_hash_table_insert(labels, g_strdup(*word),
                                    GUINT_TO_POINTER(weft_flame_builder_add_label(
                                        builder, (WeftFlameLabel){WEFT_FLAME_FUNCTION, *word})));
            path = weft_flame_builder_extend(builder, path, GPOINTER_TO_UINT(g_hash_table_lookup(labels, *word)));
        }
        weft_flame_builder_add(builder, path, g_ascii_strtoll(*word, NULL, 10), 1);
    }
    if (is_bottom_up)
        weft_flame_builder_invert(builder, NULL);
    return weft_flame_builder_finish(builder);
}

static WeftFlameGraph *
build_plain(const char *stacks)
{
    return build(stacks, WEFT_MAX_FLAME_PATHS, FALSE);
}

/* Takes @graph. */
static void
expect_folded(WeftFlameGraph *graph, const char *search, const char *expected)
{
    g_autoptr(WeftFlameMatches) matches = weft_flame_matches_new(graph, search);
    WeftFoldedStacks *stacks = weft_folded_stacks_new(graph, matches);
    g_autoptr(GString) text = g_string_new(NULL);

    while (weft_folded_stacks_next(stacks, text))
        ;
    weft_folded_stacks_free(stacks);
    weft_flame_graph_unref(graph);
    assert_string_equal(text->str, expected);
}

WEFT_TEST(siblings_come_heaviest_first_and_paths_with_no_weight_not_at_all)
{
    expect_folded(build_plain("m;b=1 m;c=5 m=2 m;a=1 m;c=1 m;z=0"), NULL, "m 2\nm;c 6\nm;a 1\nm;b 1\n");
}

WEFT_TEST(no_weight_is_lost_when_there_is_no_room_for_more_paths)
{
    expect_folded(build("a;b=1 a;c;d=2 e=4 a;b=8", 3, FALSE), NULL, "a;b 9\na;[more] 2\n[more] 4\n");
    expect_folded(build("a=1 a;b=2 a;b;c=4", 5, TRUE), NULL, "c;[more] 4\nb;a 2\na 1\n");
}

WEFT_TEST(a_path_with_thousands_of_children_finds_each_again)
{
    g_autoptr(GString) stacks = g_string_new("m=1");

    for (int i = 0; i < 6000; i++)
        g_string_append_printf(stacks, " m;f%d=1", i % 3000);

    g_autoptr(WeftFlameGraph) graph = build_plain(stacks->str);

    assert_int_equal(graph->n_frames, 3002);
    for (guint32 frame = 2; frame < graph->n_frames; frame++)
        assert_int_equal(graph->frames[frame].total, 2);
}

WEFT_TEST(weights_do_not_wrap_round)
{
    g_autoptr(WeftFlameGraph) graph = build_plain("a=9000000000000000000 b=9000000000000000000 c=9000000000000000000");

    assert_int_equal(graph->frames[WEFT_FLAME_ROOT].total, G_MAXINT64);
    assert_int_equal(graph->frames[3].offset, G_MAXINT64);
}

WEFT_TEST(a_search_counts_a_stack_once_however_many_of_its_frames_match)
{
    static const char stacks[] = "m;Read;x;read=4 m;Read=1 m;f(int)=8 m=16";
    g_autoptr(WeftFlameGraph) graph = build_plain(stacks);
    g_autoptr(WeftFlameMatches) matches = weft_flame_matches_new(graph, "READ");

    assert_int_equal(matches->weight, 5);
    expect_folded(build_plain(stacks), "/^re/", "m;Read;x;read 4\n");
    expect_folded(build_plain(stacks), "f(", "m;f(int) 8\n");
    assert_null(weft_flame_matches_new(graph, "/f(/"));
}

WEFT_TEST(a_name_cannot_split_a_folded_line)
{
    WeftFlameBuilder *builder = weft_flame_builder_new(WEFT_FLAME_COUNT, WEFT_MAX_FLAME_PATHS);
    guint32 label = weft_flame_builder_add_label(builder, (WeftFlameLabel){WEFT_FLAME_FUNCTION, "a;b\nc 12"});

    weft_flame_builder_add(builder, weft_flame_builder_extend(builder, WEFT_FLAME_ROOT, label), 3, 1);
    expect_folded(weft_flame_builder_finish(builder), NULL, "a:b\\nc_12 3\n");
}

WEFT_TEST(a_frame_is_found_again_as_far_as_its_path_is_there)
{
    g_autoptr(WeftFlameGraph) old = build_plain("m;a;x=9 m;b=1");
    g_autoptr(WeftFlameGraph) new = build_plain("m;b=9 m;a;y=1");

    assert_string_equal(weft_flame_graph_get_label(new, weft_flame_graph_find_like(new, old, 3))->name, "a");
    assert_string_equal(weft_flame_graph_get_label(new, weft_flame_graph_find_like(new, old, 4))->name, "b");
}

/* The top line of a row has no text on it. */
static void
check_pixels(const WeftFlameLayout *layout, WeftFonts *fonts)
{
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    g_autoptr(WeftCanvas) canvas = weft_canvas_new(surface, WIDTH, HEIGHT, weft_palette_get(FALSE), fonts);

    weft_paint_flames(canvas, layout);
    for (int y = 0; y < HEIGHT; y += layout->row_height) {
        for (int x = 0; x < WIDTH; x++) {
            guint32 frame = weft_flame_layout_hit(layout, x, y);
            gboolean is_blank =
                (canvas->pixels[(gsize)y * canvas->stride + (gsize)x] & 0xffffff) == canvas->palette->background;
            WeftBox box = frame != WEFT_NO_FRAME ? weft_flame_layout_get_box(layout, frame) : (WeftBox){0};

            assert_true(frame == WEFT_NO_FRAME ? is_blank : weft_box_contains(box, x, y));
            assert_true(frame == WEFT_NO_FRAME || !is_blank || x == box.x + box.width - 1);
        }
    }
}

WEFT_TEST(the_pointer_finds_what_is_painted_at_every_zoom)
{
    g_autoptr(WeftFlameGraph) graph = build_plain("m;a;x=50 m;a;y;z;w;v=20 m;b=13 m;c;x=2 m=10 n;a=5");
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);

    for (guint32 zoom = 0; zoom < graph->n_frames; zoom++) {
        for (guint32 first_level = 0; first_level < 3; first_level++)
            check_pixels(&(WeftFlameLayout){graph, NULL, {0, 0, WIDTH, HEIGHT}, 20, first_level, zoom}, fonts);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(siblings_come_heaviest_first_and_paths_with_no_weight_not_at_all),
        cmocka_unit_test(no_weight_is_lost_when_there_is_no_room_for_more_paths),
        cmocka_unit_test(a_path_with_thousands_of_children_finds_each_again),
        cmocka_unit_test(weights_do_not_wrap_round),
        cmocka_unit_test(a_search_counts_a_stack_once_however_many_of_its_frames_match),
        cmocka_unit_test(a_name_cannot_split_a_folded_line),
        cmocka_unit_test(a_frame_is_found_again_as_far_as_its_path_is_there),
        cmocka_unit_test(the_pointer_finds_what_is_painted_at_every_zoom),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
