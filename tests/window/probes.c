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

void
show_page(const char *title)
{
    click_on(find_label(find_widget(NULL, "GtkStackSwitcher"), title));
}

void
point_at_cell(const char *page, int position, const char *column)
{
    const WeftGridFrame *grid = get_grid(page);
    int x = 5;

    for (const WeftGridColumn *at = grid->columns; !g_str_equal(at->title, column); at++)
        x += at->width;
    point_at(find_widget(NULL, page), x, WEFT_GRID_HEADER_HEIGHT + (position + 0.5) * WEFT_GRID_ROW_HEIGHT);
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
