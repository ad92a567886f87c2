#include "canvas.h"
#include "catalog.h"
#include "render.h"
#include "row-list.h"
#include "sample-scene.h"
#include "samples.h"
#include "scratch.h"
#include "testing.h"
#include "typed-trace.h"

static char *
render(const WeftScene *scene, const char *folder, const char *name, gboolean is_dark, GPtrArray *warnings)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(scene->experiment);
    const WeftOutput *views[] = {weft_catalog_find_view(catalog, "control-flow"),
                                 weft_catalog_find_view(catalog, "cpu-usage"), NULL};
    WeftRenderRequest request = {views, weft_experiment_get_range(scene->experiment), 800, warnings != NULL ? 300 : 0,
                                 is_dark};
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    char *path = g_build_filename(folder, name, NULL);

    weft_render_to_file(scene->experiment, &request, path, warnings != NULL ? warnings : ignored, &error);
    g_assert_no_error(error);
    return path;
}

/* Copies the files of a trace, with @old swapped for @new, which is as long. */
static void
copy_renamed(const char *from, const char *to, const char *old, const char *new)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);

    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(to, name, NULL);
        g_autofree char *data = NULL;
        gsize size = 0;

        if (!g_file_get_contents(source, &data, &size, NULL))
            continue;
        for (char *at = data; (at = memmem(at, size - (gsize)(at - data), old, strlen(old) + 1)) != NULL;)
            memcpy(at, new, strlen(old) + 1);
        assert_true(g_file_set_contents(target, data, (gssize)size, NULL));
    }
}

static void
check_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, G_GNUC_UNUSED const char **keys,
              G_GNUC_UNUSED const char **values, gpointer n_glyphs, G_GNUC_UNUSED GError **error)
{
    assert_string_not_equal(name, "script");
    *(guint *)n_glyphs += g_str_equal(name, "use");
}

static guint
count_glyphs(const char *path)
{
    guint n_glyphs = 0;
    GMarkupParser parser = {.start_element = check_element};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &n_glyphs, NULL);
    g_autofree char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_true(g_markup_parse_context_parse(context, text, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(context, NULL));
    return n_glyphs;
}

static guint
count_glyphs_with_name(const char *name)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *original = weft_sample_dup_path("startup/startup/kernel");

    copy_renamed(original, scratch, "hostname", name);

    g_autoptr(WeftScene) scene = load_scene(scratch);
    g_autofree char *path = render(scene, scratch, "picture.svg", FALSE, NULL);

    assert_string_equal(find_thread_row(scene, "261")->name, name);
    return count_glyphs(path);
}

WEFT_TEST(names_from_a_trace_stay_text_in_svg)
{
    guint n_plain = count_glyphs_with_name("abcdefgh");

    /* Each character is drawn, and each byte that is not printable is drawn as an escape of four. */
    assert_int_equal(count_glyphs_with_name("<script>"), n_plain);
    assert_int_equal(count_glyphs_with_name("]]>&\"\xff\x1b'"), n_plain + 2 * 3);
}

WEFT_TEST(a_picture_has_the_format_size_and_theme_asked_for)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftScene) scene = load_sample_scene("startup/startup");
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *png = render(scene, scratch, "picture.PNG", TRUE, warnings);
    g_autofree char *pdf = render(scene, scratch, "picture.pdf", FALSE, NULL);
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create_from_png(png);
    g_autofree char *text = NULL;

    assert_int_equal(cairo_image_surface_get_width(image), 800);
    assert_int_equal(cairo_image_surface_get_height(image), 300);
    assert_int_equal(*(guint32 *)cairo_image_surface_get_data(image) & 0xffffff, weft_palette_get(TRUE)->background);
    assert_int_equal(warnings->len, 1);
    assert_non_null(strstr(warnings->pdata[0], "rows fit"));
    assert_true(g_file_get_contents(pdf, &text, NULL, NULL));
    assert_true(g_str_has_prefix(text, "%PDF-"));
}

static gsize
measure_picture(const WeftScene *scene, const char *path, guint width_px, gint64 fraction)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(scene->experiment);
    const WeftOutput *views[] = {weft_catalog_find_view(catalog, "resources"), NULL};
    WeftRenderRequest request = {views, weft_experiment_get_range(scene->experiment), width_px};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = NULL;
    gsize size = 0;

    request.range.end_ns = request.range.start_ns + weft_range_length(request.range) / fraction;
    assert_true(weft_render_to_file(scene->experiment, &request, path, warnings, NULL));
    assert_true(g_file_get_contents(path, &text, &size, NULL));
    return size;
}

static WeftScene *
load_switches(const char *folder, guint n_switches)
{
    g_autofree char *path = g_build_filename(folder, "trace", NULL);
    g_autoptr(GString) events = g_string_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint i = 0, time_ns = 0; i < n_switches; i++) {
        time_ns += (guint)g_rand_int_range(random, 10, 1000);
        g_string_append_printf(events, "%u%s", time_ns, i % 2 == 0 ? WEFT_TYPED_SWITCH(0, 7) : WEFT_TYPED_SWITCH(7, 0));
    }
    weft_typed_trace_write(path, WEFT_TYPED_KERNEL, events->str);
    return load_scene(path);
}

WEFT_TEST(vector_files_grow_with_pixels_and_not_with_events)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftScene) scene = load_switches(scratch, 8000);

    for (const char *const *name = (const char *[]){"picture.svg", "picture.pdf", NULL}; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(scratch, *name, NULL);
        gsize size = measure_picture(scene, path, 500, 8);

        assert_in_range(measure_picture(scene, path, 500, 1), 1, size + size / 4);
        assert_true(measure_picture(scene, path, 4000, 1) > size + size / 4);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_files_grow_with_pixels_and_not_with_events),
        cmocka_unit_test(names_from_a_trace_stay_text_in_svg),
        cmocka_unit_test(a_picture_has_the_format_size_and_theme_asked_for),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
