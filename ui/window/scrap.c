#include "scrap.h"

#define PART_KEY "weft-part"

GtkWidget *
weft_scrap_mark_part(GtkWidget *widget)
{
    g_object_set_data(G_OBJECT(widget), PART_KEY, widget);
    return widget;
}

/* After a turn of the wheel past its end, it would spring back even with no window to do so in. */
static void
stop_timer(GtkScrolledWindow *scroller)
{
    GSource *timer = g_main_context_find_source_by_user_data(NULL, scroller);

    if (timer != NULL)
        g_source_set_ready_time(timer, -1);
}

static void
hold_parts(GQueue *held, GtkWidget *widget)
{
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (g_object_get_data(G_OBJECT(child), PART_KEY) != NULL)
            g_queue_push_tail(held, g_object_ref(child));
        if (GTK_IS_SCROLLED_WINDOW(child))
            stop_timer(GTK_SCROLLED_WINDOW(child));
        hold_parts(held, child);
    }
}

static gboolean
drop_outermost(gpointer held)
{
    g_object_unref(g_queue_pop_head(held));
    return !g_queue_is_empty(held);
}

void
weft_scrap_hold(GtkWidget *widget)
{
    GQueue *held = g_queue_new();

    g_queue_push_tail(held, g_object_ref(widget));
    hold_parts(held, widget);
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, drop_outermost, held, (GDestroyNotify)g_queue_free);
}
