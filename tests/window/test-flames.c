#include "driver.h"
#include "flames/flame-view.h"
#include "job.h"
#include "scratch.h"

#define MS G_GINT64_CONSTANT(1000000)

static WeftFlameView *
get_view(void)
{
    return WEFT_FLAME_VIEW(find_widget(NULL, "WeftFlameView"));
}

static WeftFlameGraph *
get_graph(void)
{
    return weft_flame_view_get_graph(get_view());
}

static void
open_flames(void)
{
    open_sample("tour/tour");

    GtkWidget *drawer = find_widget(NULL, "WeftDrawer");

    gtk_widget_activate_action(drawer, "drawer.show-page", "s", "flames flame-graph");
    wait_until(get_view() != NULL && get_graph() != NULL);
    wait_for_load();
}

static guint32
find_frame(const char *name)
{
    for (guint32 frame = 0; frame < get_graph()->n_frames; frame++) {
        if (g_str_equal(weft_flame_graph_get_label(get_graph(), frame)->name, name))
            return frame;
    }
    g_error("there is no frame %s", name);
}

static void
click_frame(const char *name)
{
    WeftFlameLayout layout = weft_flame_view_get_layout(get_view());
    WeftBox box = weft_flame_layout_get_box(&layout, find_frame(name));

    click_at(GTK_WIDGET(get_view()), box.x + box.width * 0.5, box.y + box.height * 0.5);
}

static gint64
get_subject_length(void)
{
    return get_model()->subject.kind == WEFT_SUBJECT_INTERVAL ? weft_range_length(get_model()->subject.interval.range)
                                                              : 0;
}

WEFT_TEST(a_frame_is_zoomed_to_and_leads_to_its_calls_and_its_callers)
{
    open_flames();
    click_frame("blend");
    assert_int_equal(weft_flame_view_get_layout(get_view()).zoom, find_frame("blend"));

    /* One call spins for 80 ms, and the others for 4. */
    send_input("key Return");
    wait_until(get_subject_length() >= 80 * MS);
    assert_string_equal(get_scene()->views[get_model()->subject.view].output->id, "call-stack");
    wait_until(find_widget(NULL, "call-stack") != NULL);

    gint64 end_ns = get_model()->subject.interval.range.end_ns;

    send_input("key period");
    wait_until(get_model()->selection.start_ns >= end_ns);
    assert_in_range(get_subject_length(), 4 * MS, 40 * MS);

    gtk_widget_activate_action(GTK_WIDGET(get_view()), "flames.inspect", "s", "callers");
    wait_until(find_widget(NULL, "callers") != NULL);
    wait_for_load();
    assert_non_null(find_label(NULL, "Callers of blend"));
    assert_string_equal(get_cell(get_grid("callers"), 0, "Function"), "commit_tile");
    assert_string_equal(get_cell(get_grid("callers"), 0, "Calls"), "120");
}

WEFT_TEST(the_graph_follows_the_selection_the_choices_and_the_search)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(GFile) file = g_file_new_build_filename(scratch, "out.folded", NULL);
    g_autofree char *saved = NULL;

    open_flames();
    click_frame("parse_object");
    send_input("key Return");
    wait_until(get_subject_length() > 0);

    gint64 length_ns = get_subject_length();

    send_input("key r");
    wait_until(get_graph()->frames[WEFT_FLAME_ROOT].total == length_ns);
    assert_int_equal(weft_flame_view_get_current(get_view()), find_frame("parse_object"));

    send_input("key slash");
    send_input("type LOAD");
    wait_until(find_label(NULL, "(100.0%) matched") != NULL);

    gtk_drop_down_set_selected(GTK_DROP_DOWN(find_widget(NULL, "direction")), 1);
    wait_until(get_graph()->is_bottom_up);
    gtk_widget_activate_action(GTK_WIDGET(get_view()), "flames.save-to", "^aay",
                               (const char *[]){g_file_peek_path(file), NULL});
    wait_until(!weft_jobs_are_running());
    assert_true(g_file_load_contents(file, NULL, &saved, NULL, NULL, NULL));
    assert_true(g_str_has_prefix(saved, "parse_object;load_scene;main "));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_frame_is_zoomed_to_and_leads_to_its_calls_and_its_callers),
        WINDOW_TEST(the_graph_follows_the_selection_the_choices_and_the_search),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
