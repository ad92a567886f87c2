#include "time-area.h"

#include "navigation/pin-board.h"
#include "overview.h"
#include "ruler.h"
#include "section-actions.h"
#include "workspace/bookmark-lane.h"

struct _WeftTimeArea {
    GtkBox parent;
    GtkWidget *ruler;
    GtkWidget *bookmarks;
    GtkWidget *sections;
};

G_DEFINE_FINAL_TYPE(WeftTimeArea, weft_time_area, GTK_TYPE_BOX)

static gboolean
weft_time_area_grab_focus(GtkWidget *widget)
{
    WeftTimeArea *self = WEFT_TIME_AREA(widget);

    return gtk_widget_grab_focus(self->sections) || gtk_widget_grab_focus(self->ruler);
}

static void
weft_time_area_class_init(WeftTimeAreaClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    widget_class->grab_focus = weft_time_area_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/time-area.ui");
}

static void
weft_time_area_init(WeftTimeArea *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_time_area_new(WeftViewpoint *viewpoint)
{
    WeftTimeArea *self = g_object_new(WEFT_TYPE_TIME_AREA, NULL);

    self->ruler = weft_ruler_new(viewpoint);
    self->bookmarks = weft_bookmark_lane_new(viewpoint);
    self->sections = weft_section_stack_new(viewpoint);
    gtk_box_append(GTK_BOX(self), weft_overview_new(viewpoint));
    gtk_box_append(GTK_BOX(self), self->ruler);
    gtk_box_append(GTK_BOX(self), self->bookmarks);
    gtk_box_append(GTK_BOX(self), weft_pin_board_new(viewpoint));

    /* It scrolls only when there are too many sections for each to have its least height. */
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->sections, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "vexpand", TRUE, NULL));
    return GTK_WIDGET(self);
}

void
weft_time_area_lend_actions(WeftTimeArea *self, WeftViewpoint *viewpoint, GtkWidget *ancestor)
{
    weft_bookmark_lane_lend_actions(WEFT_BOOKMARK_LANE(self->bookmarks), ancestor);
    weft_section_actions_lend(WEFT_SECTION_STACK(self->sections), viewpoint, ancestor);
}
