#include "probes.h"

#include "timeline-view.h"

WeftStrip
get_strip(GtkWidget *widget)
{
    return weft_viewpoint_get_strip(get_viewpoint(), gtk_widget_get_width(widget), gtk_widget_get_height(widget));
}

const WeftRowList *
get_rows(const char *view)
{
    return weft_timeline_view_get_rows(WEFT_TIMELINE_VIEW(find_widget(NULL, view)));
}

guint
find_row(const char *view, const char *name)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(get_rows(view));

    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (g_str_equal(row->name, name) || g_str_equal(row->note, name))
            return i;
    }
    g_error("%s has no row %s", view, name);
}

int
locate_row(const char *view, const char *name)
{
    WeftBox band;

    assert_true(weft_timeline_view_locate(WEFT_TIMELINE_VIEW(find_widget(NULL, view)), find_row(view, name), &band));
    return band.y + band.height / 2;
}

const char *
get_focused_tid(void)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(get_rows("control-flow"));
    guint row = weft_timeline_find_thread(timeline, get_model()->focus);

    return row != WEFT_NO_ROW ? weft_timeline_get_row(timeline, row)->note : "(none)";
}

void
click_row(const char *view, const char *name, gint64 offset_ns)
{
    WeftStrip strip = get_strip(find_widget(NULL, view));

    click_at(find_widget(NULL, view), weft_strip_get_x(&strip, get_model()->extent.start_ns + offset_ns),
             locate_row(view, name));
}

gboolean
details_say(const char *text)
{
    return find_label(find_widget(NULL, "details"), text) != NULL;
}

GtkWidget *
find_in_section(const char *view, const char *name)
{
    return find_widget(gtk_widget_get_parent(find_widget(NULL, view)), name);
}

void
show_page(const char *title)
{
    wait_for_drawing(); /* in which the tabs may yet scroll to a page that has just come */

    GtkWidget *tabs = find_widget(NULL, "WeftTabs"), *label = find_label(tabs, title);
    double x = 0, y;

    assert_non_null(label);
    gtk_widget_translate_coordinates(label, tabs, 0, 0, &x, &y);
    gtk_adjustment_clamp_page(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(gtk_widget_get_parent(tabs))), x,
                              x + gtk_widget_get_width(label));
    wait_for_drawing();
    click_on(label);
}

void
point_at_cell(const char *page, int position, const char *column)
{
    const WeftGridFrame *grid = get_grid(page);
    int x = 5;

    for (const WeftGridColumn *at = grid->columns; !g_str_equal(at->title, column); at++)
        x += at->width;
    point_at(find_widget(find_widget(NULL, page), "WeftGrid"), x,
             WEFT_GRID_HEADER_HEIGHT + (position + 0.5) * WEFT_GRID_ROW_HEIGHT);
}

void
click_cell(const char *page, int position, const char *column)
{
    point_at_cell(page, position, column);
    send_input("click --delay 0 1");
}

gboolean
shows_whole_trace(void)
{
    return weft_range_equal(get_model()->visible, get_model()->extent);
}

void
type_text(const char *text, const char *keys)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (; *text != '\0'; text++)
        g_string_append_printf(names, "%s ", gdk_keyval_name(gdk_unicode_to_keyval((gunichar)*text)));
    g_string_append(names, keys);
    send_input("key --delay 0 %s", g_strchomp(names->str));
}

void
answer_prompt(const char *key, const char *text)
{
    send_input("key %s", key);
    wait_until(find_widget(NULL, "WeftPrompt") != NULL);
    type_text(text, "Return");
    wait_until(find_widget(NULL, "WeftPrompt") == NULL);
    wait_for_load();
}

void
run_command(const char *words)
{
    answer_prompt("ctrl+shift+p", words);
}

void
type_filter(const char *text, const char *keys)
{
    send_input("key slash ctrl+a");
    type_text(text, keys);
}

static void
keep_result(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer place)
{
    *(GAsyncResult **)place = g_object_ref(result);
}

static GAsyncResult *
wait_for_result(GAsyncResult **place)
{
    wait_until(*place != NULL);
    return *place;
}

char *
paste_text(void)
{
    GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
    g_autoptr(GAsyncResult) result = NULL;

    gdk_clipboard_read_text_async(clipboard, NULL, keep_result, &result);
    return gdk_clipboard_read_text_finish(clipboard, wait_for_result(&result), NULL);
}

GdkTexture *
paste_picture(void)
{
    GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
    g_autoptr(GAsyncResult) result = NULL;

    gdk_clipboard_read_texture_async(clipboard, NULL, keep_result, &result);
    return gdk_clipboard_read_texture_finish(clipboard, wait_for_result(&result), NULL);
}

GtkWidget *
find_other_window(void)
{
    GListModel *toplevels = gtk_window_get_toplevels();

    for (guint i = 0; i < g_list_model_get_n_items(toplevels); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(toplevels, i);

        if (window != GTK_WIDGET(get_window()) && gtk_widget_get_mapped(window))
            return window;
    }
    return NULL;
}

gboolean
says(const char *widget, const char *text)
{
    return find_widget(NULL, widget) != NULL && find_label(find_widget(NULL, widget), text) != NULL;
}
