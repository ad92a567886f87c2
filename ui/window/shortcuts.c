#include "shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* With neither keys nor a gesture it is a heading, and with no title it starts a column. */
typedef struct {
    const char *title;
    const char *keys;
    const char *gesture;
} Line;

static const Line lines[] = {
    {NULL},
    {N_("Zoom and Pan")},
    {N_("Zoom at the pointer"), "w s"},
    {N_("Zoom by steps"), "plus minus"},
    {N_("Pan"), "a d"},
    {N_("Fit the range, state or thread"), "f z"},
    {N_("Show the whole trace"), "Home"},
    {N_("Show")},
    {N_("Hide idle threads"), "h"},
    {N_("Keep the thread in charts"), "k"},
    {N_("Fold the row"), "space"},
    {N_("Drawer"), "q"},
    {N_("Taller rows"), "<Control>plus"},
    {N_("Shorter rows"), "<Control>minus"},
    {NULL},
    {N_("Select")},
    {N_("Previous and next state"), "Left Right"},
    {N_("Row above and below"), "Up Down"},
    {N_("Go to the waker, and back"), "bracketleft bracketright"},
    {N_("Select the state’s range"), "r"},
    {N_("Find a thread"), "<Control>f"},
    {N_("Next match"), "n"},
    {N_("Previous match"), "<Shift>n"},
    {N_("Clear the selection"), "Escape"},
    {N_("Traces")},
    {N_("Open"), "<Control>o"},
    {N_("Read again"), "<Control>r"},
    {N_("Close the trace"), "<Control>w"},
    {NULL},
    {N_("Mouse")},
    {N_("Zoom at the pointer"), NULL, N_("Ctrl+wheel, pinch")},
    {N_("Pan"), NULL, N_("Shift+wheel, middle drag")},
    {N_("Select a range"), NULL, N_("Drag")},
    {N_("Extend the selection"), NULL, N_("Shift+click")},
    {N_("Zoom to a range"), NULL, N_("Right drag")},
    {N_("Fit a state or a thread"), NULL, N_("Double-click")},
    {N_("Keep a thread in charts"), NULL, N_("Ctrl+click its name")},
    {N_("XML Analyses")},
    {N_("Add, switch and edit files"), "<Control>e"},
    {N_("Why this state?"), "y"},
    {N_("Complete a name"), "<Control>space"},
    {N_("Save and run"), "<Control>s"},
    {N_("Resize sections"), NULL, N_("Drag a heading")},
};

static GtkWidget *
create_label(const char *text, const char *style)
{
    return g_object_new(GTK_TYPE_LABEL, "label", _(text), "xalign", 0.0, "css-classes", (const char *[]){style, NULL},
                        NULL);
}

static void
add_line(GtkGrid *grid, int row, const Line *line)
{
    if (line->keys == NULL && line->gesture == NULL) {
        gtk_grid_attach(grid, create_label(line->title, "heading"), 0, row, 2, 1);
        return;
    }
    gtk_grid_attach(grid,
                    line->keys != NULL ? gtk_shortcut_label_new(line->keys) : create_label(line->gesture, "dim-label"),
                    0, row, 1, 1);
    gtk_grid_attach(grid, create_label(line->title, NULL), 1, row, 1, 1);
}

void
weft_shortcuts_present(GtkWindow *parent)
{
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    GtkBox *columns = g_object_new(GTK_TYPE_BOX, "spacing", 36, "css-classes", (const char *[]){"keys", NULL}, NULL);
    GtkWidget *window =
        g_object_new(ADW_TYPE_WINDOW, "title", _("Keyboard and Mouse"), "transient-for", parent, "modal", TRUE,
                     "destroy-with-parent", TRUE, "resizable", FALSE, "content", content, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    GtkGrid *grid = NULL;

    for (int i = 0; i < (int)G_N_ELEMENTS(lines); i++) {
        if (lines[i].title != NULL) {
            add_line(grid, i, &lines[i]);
            continue;
        }
        grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 4, NULL);
        gtk_box_append(columns, GTK_WIDGET(grid));
    }
    gtk_box_append(content, adw_header_bar_new());
    gtk_box_append(content, GTK_WIDGET(columns));
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Escape|question"), gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
    gtk_window_present(GTK_WINDOW(window));
}
