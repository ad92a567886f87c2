#include "easel.h"
#include "export/export-dialog.h"
#include "fonts.h"
#include "job.h"
#include "probes.h"
#include "programs.h"
#include "samples.h"
#include "scratch.h"
#include "table-page.h"
#include "tick-trace.h"
#include "timeline-view.h"
#include "typed-trace.h"

#include <sys/stat.h>

#define BODY_PADDING 2

static void
act(const char *action)
{
    assert_true(gtk_widget_activate_action(find_widget(NULL, "WeftWorkbench"), action, NULL));
    wait_for_load();
}

/* As a shell in @folder would. Returns what it printed. */
static char *
run_pasted(const char *folder)
{
    g_autofree char *program = weft_programs_dup_command(NULL);
    g_autofree char *line = paste_text();
    g_autofree char *script = g_strconcat("weft() { \"$0\" \"$@\"; }; ", line, NULL);
    const char *words[] = {"/bin/sh", "-c", script, program, NULL};
    char *output = NULL;
    int status = -1;

    assert_true(g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return output;
}

static guint32
get_pixel(cairo_surface_t *image, int x, int y)
{
    const guint8 *line = cairo_image_surface_get_data(image) + (gssize)y * cairo_image_surface_get_stride(image);

    return ((const guint32 *)line)[x] & 0xffffff;
}

/* The picture ends with the whole rows that the view shows, pixel for pixel. */
static void
assert_shows_rows_of(cairo_surface_t *picture, GtkWidget *view)
{
    int width = gtk_widget_get_width(view), height = gtk_widget_get_height(view) / WEFT_ROW_HEIGHT * WEFT_ROW_HEIGHT;
    int top = cairo_image_surface_get_height(picture) - BODY_PADDING - height;
    g_autoptr(cairo_surface_t) screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    WeftCanvas *canvas = weft_canvas_new(screen, width, height, weft_theme_get_palette(), fonts);
    guint n_different = 0;

    g_signal_emit_by_name(find_widget(view, "WeftEasel"), "paint", canvas);
    weft_canvas_free(canvas);
    assert_int_equal(cairo_image_surface_get_width(picture), width);
    assert_in_range(top, WEFT_RULER_HEIGHT + WEFT_HEADING_HEIGHT, WEFT_RULER_HEIGHT + 3 * WEFT_HEADING_HEIGHT);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            n_different += get_pixel(screen, x, y) != get_pixel(picture, x, top + y);
    }
    assert_int_equal(n_different, 0);
}

WEFT_TEST(the_copied_command_draws_what_the_view_shows)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "startup-control-flow.png", NULL);

    open_sample("startup/startup");
    weft_viewpoint_edit(get_viewpoint())->row_height = WEFT_ROW_HEIGHT;
    weft_viewpoint_commit(get_viewpoint());

    GtkWidget *view = find_widget(NULL, "control-flow");
    WeftViewState *draft = weft_viewpoint_edit(get_viewpoint());

    /* Arrows that lead out of sight are not in a picture. */
    draft->arrow_kinds = 0;
    draft->name_width = 260;
    draft->hides_idle_rows = FALSE;
    weft_view_model_zoom(&draft->model, 0.37, 0.61);
    weft_viewpoint_commit(get_viewpoint());
    weft_viewpoint_set_filter(get_viewpoint(), "dur > 1ms");
    gtk_widget_activate_action(view, "view.sort-rows", "s", "name");
    point_at(view, 600, 30);
    send_input("click --repeat 2 --delay 0 5 key ctrl+shift+c");
    g_free(run_pasted(scratch));

    g_autoptr(cairo_surface_t) picture = cairo_image_surface_create_from_png(path);

    assert_int_equal(cairo_surface_status(picture), CAIRO_STATUS_SUCCESS);
    assert_shows_rows_of(picture, view);
    act("export.copy");

    g_autoptr(GdkTexture) copied = paste_picture();

    assert_int_equal(gdk_texture_get_height(copied), cairo_image_surface_get_height(picture));
    gdk_texture_download(copied, cairo_image_surface_get_data(picture), (gsize)cairo_image_surface_get_stride(picture));
    assert_shows_rows_of(picture, view);
}

WEFT_TEST(a_table_is_exported_for_the_selection_and_in_its_order)
{
    open_sample("startup/startup");

    WeftViewModel *model = &weft_viewpoint_edit(get_viewpoint())->model;

    weft_view_model_select(model, model->extent.start_ns + 100000001, model->extent.start_ns + 700000000);
    weft_viewpoint_commit(get_viewpoint());
    show_page("Threads");
    click_at(find_widget(find_widget(NULL, "threads"), "WeftGrid"), 12, 8);
    click_at(find_widget(find_widget(NULL, "threads"), "WeftGrid"), 12, 8);
    act("export.command");

    const WeftTable *table = weft_table_page_get_table(WEFT_TABLE_PAGE(find_widget(NULL, "threads")));
    g_autofree char *printed = run_pasted(NULL);
    g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);

    assert_true(g_str_has_prefix(printed, "host,tid,pid,ppid,name,running_ns,"));
    assert_int_equal(g_strv_length(lines), weft_table_get_n_rows(table) + 2);
    for (guint row = 0; row < weft_table_get_n_rows(table); row++) {
        g_auto(GStrv) cells = g_strsplit(lines[row + 1], ",", -1);

        assert_int_equal(g_ascii_strtoll(cells[1], NULL, 10), weft_table_get_cell(table, row, 1).integer);
        assert_int_equal(g_ascii_strtoll(cells[5], NULL, 10), weft_table_get_cell(table, row, 5).integer);
    }
    act("export.copy");

    g_autofree char *copied = paste_text();

    assert_string_equal(copied, printed);
}

static void
save_to(const char *path)
{
    assert_true(WEFT_IS_EXPORT_DIALOG(find_other_window()));
    gtk_widget_activate_action(find_other_window(), "dialog.save-to", "^aay", (const char *[]){path, NULL});
}

WEFT_TEST(all_views_are_previewed_and_saved_as_the_name_says)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "figure.PDF", NULL);
    g_autofree char *text = NULL;

    open_sample("startup/startup");
    act("export.save-all");
    assert_non_null(find_widget(find_other_window(), "preview-picture"));
    assert_non_null(find_label(find_other_window(), "weft render resources,control-flow,cpu-usage"));
    assert_non_null(find_label(gtk_window_get_focus(GTK_WINDOW(find_other_window())), "Save"));
    save_to(path);
    wait_for_load();
    assert_non_null(find_label(NULL, "Exported to figure.PDF"));
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_true(g_str_has_prefix(text, "%PDF-"));
    act("export.save");
    save_to("/nonexistent/figure.svg");
    wait_for_load();
    assert_non_null(find_label(find_other_window(), "/nonexistent/figure.svg"));
    gtk_window_destroy(GTK_WINDOW(find_other_window()));
}

WEFT_TEST(odd_paths_survive_the_shell_and_names_are_no_formulas)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *trace = g_build_filename(scratch, "it's $(a) \"trace\"\n\x1b\xff", NULL);

    weft_typed_trace_write(trace, WEFT_TYPED_USER, "10 =1+1 n=1; 20 @SUM(A1) n=2; 30 -2+3 n=3; 40 +cmd n=4");
    open_path(trace);
    gtk_widget_grab_focus(find_widget(find_widget(NULL, "events"), "WeftGrid"));
    act("export.command");

    g_autofree char *printed = run_pasted(NULL);

    for (const char *const *cell = (const char *[]){",'=1+1,", ",'@SUM(A1),", ",'-2+3,", ",'+cmd,", NULL};
         *cell != NULL; cell++)
        assert_non_null(strstr(printed, *cell));
}

/* Nobody reads the pipe, so the export cannot end by itself. */
WEFT_TEST(a_long_export_shows_progress_and_can_be_cancelled)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *trace = weft_tick_trace_write(&(WeftTickTrace){.step_ns = 10, .n_ticks = 100}, scratch, "ticks");
    g_autofree char *path = g_build_filename(scratch, "events.csv", NULL);

    assert_int_equal(mkfifo(path, 0600), 0);
    open_path(trace);
    act("export.save");
    assert_non_null(find_label(find_other_window(), "100 rows"));
    save_to(path);
    wait_until(find_label(NULL, "Exporting to events.csv: 0%") != NULL);
    assert_true(weft_jobs_are_running());
    g_signal_emit_by_name(gtk_widget_get_parent(find_label(find_widget(NULL, "export-bar"), "Cancel")), "clicked");
    wait_for_load();
    assert_null(find_other_window());
    assert_null(find_label(NULL, "Exported to"));
}

static void
open_excerpt_dialog(void)
{
    open_sample("startup/startup");

    WeftViewModel *model = &weft_viewpoint_edit(get_viewpoint())->model;

    weft_view_model_select(model, model->extent.start_ns + 200000000, model->extent.start_ns + 450000000);
    weft_viewpoint_commit(get_viewpoint());
    weft_viewpoint_set_filter(get_viewpoint(), "name == sched_switch && prev_tid < 100");
    wait_for_load();
    act("export.save-trace");
    assert_non_null(find_label(find_other_window(), "250.000 ms"));
    assert_non_null(find_label(gtk_root_get_focus(GTK_ROOT(find_other_window())), "Save"));
}

WEFT_TEST(the_selection_is_saved_as_a_trace_that_opens)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "cut.ctf", NULL);

    open_excerpt_dialog();

    WeftRange selection = get_model()->selection;

    gtk_widget_activate_action(find_other_window(), "dialog.save-to", "^aay", (const char *[]){path, NULL});
    wait_for_load();
    assert_non_null(find_label(NULL, "Exported to cut.ctf"));
    open_path(path);
    assert_int_equal(get_model()->extent.start_ns, selection.start_ns);
    assert_in_range(get_model()->extent.end_ns - selection.end_ns, 0, 1);
    assert_non_null(find_widget(NULL, "control-flow"));
}

static void
activate_row(const char *title)
{
    adw_action_row_activate(
        ADW_ACTION_ROW(gtk_widget_get_ancestor(find_label(find_other_window(), title), ADW_TYPE_ACTION_ROW)));
}

WEFT_TEST(the_command_for_an_excerpt_has_its_format_and_filter)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "startup-excerpt.jsonl", NULL);
    g_autofree char *text = NULL;

    open_excerpt_dialog();
    activate_row("JSON Lines");
    activate_row("Only Events");
    gtk_widget_activate_action(find_other_window(), "dialog.copy-command", NULL);
    g_free(run_pasted(scratch));
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_non_null(strstr(text, "\"name\":\"sched_switch\""));
    assert_null(strstr(text, "sched_waking"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_copied_command_draws_what_the_view_shows),
        WINDOW_TEST(a_table_is_exported_for_the_selection_and_in_its_order),
        WINDOW_TEST(all_views_are_previewed_and_saved_as_the_name_says),
        WINDOW_TEST(odd_paths_survive_the_shell_and_names_are_no_formulas),
        WINDOW_TEST(a_long_export_shows_progress_and_can_be_cancelled),
        WINDOW_TEST(the_selection_is_saved_as_a_trace_that_opens),
        WINDOW_TEST(the_command_for_an_excerpt_has_its_format_and_filter),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
