/* Ways of closing things that have kept a trace in memory. Every window test ends with a census too. */
#include "census.h"
#include "driver.h"
#include "probes.h"

#include <gtksourceview/gtksource.h>

static void
close_trace_and_expect_no_strays(void)
{
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.close-trace", NULL);
    wait_for_load();
    wait_until(!g_main_context_pending(NULL));
    assert_int_equal(weft_census_report_strays(), 0);
}

WEFT_TEST(a_section_that_is_hidden_while_it_has_the_focus_is_freed)
{
    open_sample("tour/tour");
    click_on(find_widget(NULL, "resources"));
    click_on(find_in_section("control-flow", "maximize-section"));
    assert_null(find_widget(NULL, "resources"));
    assert_ptr_equal(gtk_root_get_focus(GTK_ROOT(get_window())), find_widget(NULL, "control-flow"));
    close_trace_and_expect_no_strays();
}

WEFT_TEST(popovers_that_are_open_go_with_their_trace)
{
    static const char *const keys[][2] = {{"Menu", "GtkPopoverMenu"}, {"m", "WeftBookmarkEditor"}};

    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        open_sample("tour/tour");
        send_input("key %s", keys[i][0]);
        assert_non_null(find_widget(NULL, keys[i][1]));
        close_trace_and_expect_no_strays();
    }
}

WEFT_TEST(an_export_dialog_that_has_yet_to_show_goes_with_its_trace)
{
    open_sample("tour/tour");
    assert_true(gtk_widget_activate_action(find_widget(NULL, "resources"), "export.save-all", NULL));
    close_trace_and_expect_no_strays();
    assert_int_equal(g_list_model_get_n_items(gtk_window_get_toplevels()), 1);
}

WEFT_TEST(a_view_that_goes_in_mid_drag_is_freed_and_zooms_nowhere)
{
    open_sample("tour/tour");
    point_at(find_widget(NULL, "resources"), 400, 10);
    send_input("mousedown 3 mousemove_relative 100 0");
    assert_false(weft_range_is_empty(weft_viewpoint_get_state(get_viewpoint())->zoom_band));
    gtk_widget_activate_action(find_widget(NULL, "resources"), "section.close", NULL);
    send_input("mouseup 3");
    assert_null(find_widget(NULL, "resources"));
    assert_true(weft_range_is_empty(weft_viewpoint_get_state(get_viewpoint())->zoom_band));
    assert_true(weft_range_equal(get_model()->visible, get_model()->extent));
    close_trace_and_expect_no_strays();
}

WEFT_TEST(no_popover_opens_under_a_pressed_button)
{
    open_sample("tour/tour");
    point_at(find_widget(NULL, "resources"), 400, 10);
    send_input("mousedown 1 mousemove_relative 100 300 key ctrl+g mouseup 1");
    assert_null(find_widget(NULL, "WeftPrompt"));

    point_at(find_widget(find_widget(NULL, "WeftFinder"), "GtkText"), 20, 5);
    send_input("mousedown 3");
    assert_null(find_widget(NULL, "GtkPopoverMenu"));
    send_input("mouseup 3");
    assert_non_null(find_widget(NULL, "GtkPopoverMenu"));
}

WEFT_TEST(a_popover_that_opens_in_mid_press_ends_the_press_once)
{
    open_sample("tour/tour");

    GtkWidget *view = find_widget(NULL, "resources");

    for (int distance = 0; distance <= 300; distance += 300) {
        point_at(view, 1200, 10);
        send_input("mousedown 1");
        gtk_widget_activate_action(view, "win.palette", NULL);
        send_input("mousemove_relative 1 %d mouseup 1", distance);
        send_input("key Escape");
        assert_null(find_widget(NULL, "WeftPrompt"));
        assert_true(distance > 0 || (gtk_widget_get_state_flags(view) & GTK_STATE_FLAG_ACTIVE) == 0);
    }
    drag(view, GDK_BUTTON_PRIMARY, 400, 600, 10);
    assert_false(weft_range_is_empty(get_model()->selection));
}

WEFT_TEST(an_open_menu_keeps_the_focus_when_a_trace_arrives_and_does_without_it)
{
    send_input("key F10");

    GtkWidget *menu = find_widget(NULL, "GtkPopoverMenu");

    assert_false(gtk_popover_get_has_arrow(GTK_POPOVER(menu))); /* there is no compositor */
    open_sample("tour/tour");
    assert_true(gtk_widget_is_ancestor(gtk_root_get_focus(GTK_ROOT(get_window())), menu));
    gtk_root_set_focus(GTK_ROOT(get_window()), NULL);
    g_signal_emit_by_name(menu, "activate-default");
    send_input("key Escape");
    assert_null(find_widget(NULL, "GtkPopoverMenu"));
}

static void
enlarge_text(GdkFrameClock *clock, GtkTextBuffer *buffer)
{
    GtkTextIter start, end;

    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_apply_tag(buffer, gtk_text_buffer_create_tag(buffer, NULL, "scale", 1.5, NULL), &start, &end);
    g_signal_handlers_disconnect_by_func(clock, enlarge_text, buffer);
}

static void
redraw_all(GtkWidget *widget)
{
    gtk_widget_queue_draw(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        redraw_all(child);
}

static GtkWidget *
start_analysis(const char *kind)
{
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.new-analysis", "s", kind);
    wait_for_load();
    return find_widget(find_widget(NULL, "editor"), "GtkSourceView");
}

/* As it does when it is highlighted. */
WEFT_TEST(the_editors_text_may_grow_just_before_it_is_painted)
{
    open_sample("tour/tour");

    GtkWidget *view = start_analysis("timeline");
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    GtkAdjustment *width = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view));

    /* The first round brings the scrollbars, and the pointer makes them show. */
    for (int round = 0; round < 3; round++) {
        point_at(view, 100, 100 + round);
        wait_for_load();

        double before = gtk_adjustment_get_upper(width);

        g_signal_connect_after(gtk_widget_get_frame_clock(view), "layout", G_CALLBACK(enlarge_text), buffer);
        gtk_widget_queue_resize(view);
        redraw_all(gtk_widget_get_parent(view));
        wait_until(gtk_adjustment_get_upper(width) > before);
    }
    gtk_text_buffer_set_modified(buffer, FALSE);
}

WEFT_TEST(a_dialog_that_is_asked_for_twice_before_it_shows_comes_once)
{
    guint n_before = g_list_model_get_n_items(gtk_window_get_toplevels());

    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.shortcuts", NULL);
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.shortcuts", NULL);
    wait_for_load();
    assert_int_equal(g_list_model_get_n_items(gtk_window_get_toplevels()), n_before + 1);

    g_autoptr(GtkWindow) dialog = g_list_model_get_item(gtk_window_get_toplevels(), n_before);

    assert_true(gtk_widget_get_mapped(GTK_WIDGET(dialog)));
    gtk_window_close(dialog);
}

static void
unsettle_view(GtkDrawingArea *area, G_GNUC_UNUSED cairo_t *cr, G_GNUC_UNUSED int width, G_GNUC_UNUSED int height,
              gpointer view)
{
    if (g_object_get_data(G_OBJECT(area), "drawn") == NULL)
        gtk_widget_queue_allocate(view);
    g_object_set_data(G_OBJECT(area), "drawn", area);
}

/* As it does when its list of completions changes size. */
WEFT_TEST(the_editor_may_lose_its_place_just_before_it_is_painted)
{
    open_sample("tour/tour");
    send_input("key ctrl+shift+p");
    send_input("type new");
    send_input("key space type timeline");
    send_input("key Return");
    wait_for_load();

    GtkWidget *editor = find_widget(NULL, "editor"), *view = find_widget(editor, "GtkSourceView");
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 10, NULL);

    assert_non_null(find_label(editor, "• my-timeline.xml"));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), unsettle_view, view, NULL);
    gtk_box_prepend(GTK_BOX(editor), area);
    wait_until(g_object_get_data(G_OBJECT(area), "drawn") != NULL);
    gtk_box_remove(GTK_BOX(editor), area);
}

WEFT_TEST(the_editor_takes_another_file_in_mid_completion)
{
    GtkSourceView *view = GTK_SOURCE_VIEW(start_analysis("timeline"));
    GtkTextBuffer *first = NULL;

    g_set_weak_pointer(&first, gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)));
    gtk_source_completion_show(gtk_source_view_get_completion(view));
    start_analysis("chart");
    wait_until(first == NULL);
    send_input("key Down End");
    assert_non_null(find_label(find_widget(NULL, "editor"), "• my-chart.xml"));
    assert_null(find_widget(NULL, "GtkSourceCompletionList"));
}

WEFT_TEST(a_drag_from_the_editors_gutter_may_leave_the_lines_in_sight)
{
    GtkWidget *view = start_analysis("segments");

    point_at(view, 5, 20);
    send_input("mousedown 1 mousemove_relative 0 %d", gtk_widget_get_height(view) + 30);
    redraw_all(view);
    send_input("mousemove_relative 0 1 mouseup 1");
    assert_true(gtk_widget_has_focus(view));
}

WEFT_TEST(the_filter_bar_fits_over_a_tall_drawer)
{
    open_sample("tour/tour");
    send_input("key shift+q slash");

    GtkWidget *workbench = find_widget(NULL, "WeftWorkbench");
    int height, width, width_when_shortest;

    gtk_widget_measure(workbench, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
    gtk_widget_measure(workbench, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    gtk_widget_measure(workbench, GTK_ORIENTATION_HORIZONTAL, height, &width_when_shortest, NULL, NULL, NULL);
    assert_int_equal(width_when_shortest, width);
}

WEFT_TEST(an_entry_builds_no_chooser_of_emoji)
{
    open_sample("tour/tour");
    send_input("key ctrl+f ctrl+semicolon");
    assert_null(find_widget(NULL, "GtkEmojiChooser"));
}

/* With handlers left over from scrolled windows that are gone, this would call on freed memory. */
WEFT_TEST(overlay_scrolling_can_be_switched_after_a_trace_is_closed)
{
    open_sample("tour/tour");

    GtkWidget *scroller = find_widget(find_widget(NULL, "WeftTimeArea"), "GtkScrolledWindow");

    assert_non_null(scroller);
    close_trace_and_expect_no_strays();
    assert_int_equal(g_signal_handler_find(gtk_settings_get_default(), G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, scroller),
                     0);
    g_object_notify(G_OBJECT(gtk_settings_get_default()), "gtk-overlay-scrolling");
}

WEFT_TEST(an_empty_entry_that_was_dragged_over_is_freed_whole)
{
    open_sample("tour/tour");
    send_input("key slash");
    point_at(find_widget(find_widget(NULL, "WeftFilterBar"), "GtkText"), 20, 5);
    send_input("keydown shift mousedown 1");
    send_input("mousemove_relative 40 300");
    send_input("mouseup 1 keyup shift");
    close_trace_and_expect_no_strays();
}

WEFT_TEST(the_focus_passes_over_what_is_in_a_folded_group)
{
    open_sample("tour/tour");
    weft_viewpoint_edit(get_viewpoint())->shows_sidebar = TRUE;
    weft_viewpoint_commit(get_viewpoint());
    wait_for_load();

    GtkWidget *group = find_widget(find_widget(NULL, "sidebar"), "GtkExpander");

    gtk_expander_set_expanded(GTK_EXPANDER(group), FALSE);
    assert_true(gtk_widget_child_focus(group, GTK_DIR_LEFT));
    assert_ptr_equal(gtk_root_get_focus(GTK_ROOT(get_window())), group);
}

WEFT_TEST(the_software_renderer_animates_nothing)
{
    gboolean animates = TRUE;

    g_object_get(gtk_settings_get_default(), "gtk-enable-animations", &animates, NULL);
    assert_false(animates);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_section_that_is_hidden_while_it_has_the_focus_is_freed),
        WINDOW_TEST(popovers_that_are_open_go_with_their_trace),
        WINDOW_TEST(an_export_dialog_that_has_yet_to_show_goes_with_its_trace),
        WINDOW_TEST(a_view_that_goes_in_mid_drag_is_freed_and_zooms_nowhere),
        WINDOW_TEST(no_popover_opens_under_a_pressed_button),
        WINDOW_TEST(a_popover_that_opens_in_mid_press_ends_the_press_once),
        WINDOW_TEST(an_open_menu_keeps_the_focus_when_a_trace_arrives_and_does_without_it),
        WINDOW_TEST(the_editors_text_may_grow_just_before_it_is_painted),
        WINDOW_TEST(a_dialog_that_is_asked_for_twice_before_it_shows_comes_once),
        WINDOW_TEST(the_editor_may_lose_its_place_just_before_it_is_painted),
        WINDOW_TEST(the_editor_takes_another_file_in_mid_completion),
        WINDOW_TEST(a_drag_from_the_editors_gutter_may_leave_the_lines_in_sight),
        WINDOW_TEST(the_filter_bar_fits_over_a_tall_drawer),
        WINDOW_TEST(an_entry_builds_no_chooser_of_emoji),
        WINDOW_TEST(overlay_scrolling_can_be_switched_after_a_trace_is_closed),
        WINDOW_TEST(an_empty_entry_that_was_dragged_over_is_freed_whole),
        WINDOW_TEST(the_focus_passes_over_what_is_in_a_folded_group),
        WINDOW_TEST(the_software_renderer_animates_nothing),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
