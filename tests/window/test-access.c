#include "probes.h"
#include "timeline-view.h"

/* The check gives the name, where it is not the one expected. */
static gboolean
tells(GtkWidget *widget, const char *text)
{
    g_autofree char *name =
        gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL)
            ? gtk_test_accessible_check_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, "?")
            : NULL;

    return name != NULL && strstr(name, text) != NULL;
}

static GtkWidget *
get_focus(void)
{
    return gtk_root_get_focus(GTK_ROOT(get_window()));
}

static GtkWidget *
get_spoken_row(GtkWidget *view, guint position)
{
    GtkWidget *row = gtk_widget_get_first_child(find_widget(view, "WeftNarrator"));

    for (; position > 0 && row != NULL; position--)
        row = gtk_widget_get_next_sibling(row);
    assert_non_null(row);
    return row;
}

WEFT_TEST(a_timeline_tells_its_rows_and_what_is_selected)
{
    open_sample("startup/startup");

    GtkWidget *view = find_widget(NULL, "control-flow");
    const WeftRowList *rows = weft_timeline_view_get_rows(WEFT_TIMELINE_VIEW(view));

    assert_ptr_equal(get_focus(), view);
    send_input("key Down Down");
    wait_until(tells(view, ", row 2 of "));

    const WeftRow *row = weft_timeline_get_row(weft_row_list_get_timeline(rows), weft_row_list_get_row(rows, 1));

    assert_true(tells(view, row->name) && tells(view, "Control Flow"));
    assert_true(tells(get_spoken_row(view, 1), row->name));
    gtk_test_accessible_assert_role(get_spoken_row(view, 1), GTK_ACCESSIBLE_ROLE_LIST_ITEM);
    gtk_test_accessible_assert_state(get_spoken_row(view, 1), GTK_ACCESSIBLE_STATE_SELECTED, TRUE);
    gtk_test_accessible_assert_state(get_spoken_row(view, 0), GTK_ACCESSIBLE_STATE_SELECTED, FALSE);
    send_input("key Right");
    assert_int_equal(get_model()->subject.kind, WEFT_SUBJECT_INTERVAL);

    g_autofree char *label =
        weft_timeline_dup_label(weft_row_list_get_timeline(rows), row, get_model()->subject.interval);

    wait_until(tells(view, label) && tells(view, "Start"));
}

WEFT_TEST(keys_reach_every_view_and_each_says_what_it_shows)
{
    open_sample("startup/startup");
    send_input("key F6");
    assert_ptr_equal(get_focus(), find_widget(NULL, "cpu-usage"));
    wait_until(tells(get_focus(), "%") && tells(get_focus(), "CPU Usage"));
    send_input("key shift+F6 shift+F6");
    assert_ptr_equal(get_focus(), find_widget(NULL, "resources"));
    send_input("key shift+F6 Down Down");
    assert_ptr_equal(get_focus(), find_widget(find_widget(NULL, "events"), "WeftGrid"));
    wait_until(tells(get_focus(), ", row 2 of "));
    assert_true(tells(get_focus(), get_cell(get_grid("events"), 1, "Event")));
    assert_true(tells(get_spoken_row(get_focus(), 2), get_cell(get_grid("events"), 2, "Time")));
}

WEFT_TEST(keys_select_a_range_on_either_side_of_the_cursor)
{
    open_sample("startup/startup");
    send_input("key ctrl+shift+Right");

    gint64 cursor_ns = get_model()->selection.start_ns, step_ns = weft_range_length(get_model()->visible) / 50;

    send_input("key shift+Right shift+Right");
    assert_true(weft_range_equal(get_model()->selection, (WeftRange){cursor_ns, cursor_ns + 2 * step_ns}));
    send_input("key --repeat 5 shift+Left");
    assert_true(weft_range_equal(get_model()->selection, (WeftRange){cursor_ns - 3 * step_ns, cursor_ns}));
}

WEFT_TEST(keys_resize_a_section_and_its_names)
{
    open_sample("startup/startup");

    GtkWidget *view = find_widget(NULL, "control-flow");
    int height = gtk_widget_get_height(view), name_width = get_strip(view).name_width;

    send_input("key alt+shift+Up alt+shift+Right");
    assert_int_equal(gtk_widget_get_height(view), height - 2 * WEFT_ROW_HEIGHT);
    assert_true(get_strip(view).name_width > name_width);
}

static void
assert_buttons_have_names(GtkWidget *widget)
{
    if (GTK_IS_BUTTON(widget) && GTK_IS_IMAGE(gtk_button_get_child(GTK_BUTTON(widget))) && !tells(widget, ""))
        fail_msg("a button in a %s has no name", G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (gtk_widget_get_mapped(child))
            assert_buttons_have_names(child);
    }
}

WEFT_TEST(buttons_that_show_only_an_icon_have_names)
{
    open_sample("startup/startup");
    assert_buttons_have_names(GTK_WIDGET(get_window()));
}

static GObject *
find_controller(GtkWidget *widget, GType type)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

        if (G_OBJECT_TYPE(controller) == type)
            return controller;
    }
    g_error("%s has no %s", G_OBJECT_TYPE_NAME(widget), g_type_name(type));
}

/* Xvfb has no touchpad, so these are the signals that GTK would send. */
WEFT_TEST(a_touchpad_pinches_and_a_swipe_keeps_to_its_axis)
{
    open_sample("startup/startup");

    GtkWidget *view = find_widget(NULL, "cpu-usage");
    GObject *scroll = find_controller(view, GTK_TYPE_EVENT_CONTROLLER_SCROLL);
    GObject *pinch = find_controller(find_widget(view, "WeftEasel"), GTK_TYPE_GESTURE_ZOOM);
    gint64 whole_ns = weft_range_length(get_model()->visible);
    gboolean is_handled;

    g_signal_emit_by_name(pinch, "scale-changed", 2.0);
    g_signal_emit_by_name(pinch, "scale-changed", 4.0);
    assert_in_range(weft_range_length(get_model()->visible), whole_ns / 4 - 2, whole_ns / 4 + 2);

    WeftRange before = get_model()->visible;

    g_signal_emit_by_name(scroll, "scroll-begin");
    g_signal_emit_by_name(scroll, "scroll", 0.5, 0.1, &is_handled);
    g_signal_emit_by_name(scroll, "scroll", 0.1, 0.2, &is_handled);
    g_signal_emit_by_name(scroll, "scroll-end");
    assert_true(get_model()->visible.start_ns > before.start_ns);
    assert_int_equal(weft_range_length(get_model()->visible), weft_range_length(before));
    g_signal_emit_by_name(scroll, "scroll", 0.1, 0.2, &is_handled);
    assert_true(weft_range_length(get_model()->visible) > weft_range_length(before));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_timeline_tells_its_rows_and_what_is_selected),
        WINDOW_TEST(keys_reach_every_view_and_each_says_what_it_shows),
        WINDOW_TEST(keys_select_a_range_on_either_side_of_the_cursor),
        WINDOW_TEST(keys_resize_a_section_and_its_names),
        WINDOW_TEST(buttons_that_show_only_an_icon_have_names),
        WINDOW_TEST(a_touchpad_pinches_and_a_swipe_keeps_to_its_axis),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
