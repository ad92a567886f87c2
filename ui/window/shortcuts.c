#include "shortcuts.h"

#include "commands.h"
#include "widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define N_COLUMNS 3
#define MARGIN 60 /* of the parent's height that is left free */

static GtkWidget *
create_label(const char *text, const char *style)
{
    return g_object_new(GTK_TYPE_LABEL, "label", _(text), "xalign", 0.0, "css-classes", (const char *[]){style, NULL},
                        NULL);
}

static gboolean
is_listed(const WeftCommand *command)
{
    return command->keys != NULL || command->gesture != NULL;
}

/* With its own line, unless nothing under it is listed. */
static int
count_lines(const WeftCommand *heading)
{
    int count = 0;

    for (const WeftCommand *command = heading + 1; !weft_command_is_heading(command); command++)
        count += is_listed(command);
    return count + (count > 0);
}

/* In plain text, since pictures of keys are too tall for a laptop's screen to hold them all. */
static GtkWidget *
create_input(const WeftCommand *command)
{
    g_auto(GStrv) keys = g_strsplit(command->keys != NULL ? command->keys : "", "|", -1);
    g_autoptr(GString) names = g_string_new(NULL);

    /* Without an action, its keys are not alternatives but a pair. */
    for (char **key = keys; *key != NULL && (key == keys || command->action == NULL); key++) {
        g_autofree char *name = weft_key_dup_label(*key);

        g_string_append_printf(names, "%s%s", key > keys ? " / " : "", name);
    }

    const char *gesture = command->gesture != NULL ? _(command->gesture) : "";
    g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>%s<span alpha='65%%'>%s</span>", names->str,
                                                      names->len > 0 && *gesture != '\0' ? "  " : "", gesture);

    return g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0, NULL);
}

/* If none has more lines than @limit, unless one heading alone does. */
static int
count_columns(int limit)
{
    int n_columns = 0, used = limit;

    for (const WeftCommand *command = weft_commands_get(); command->title != NULL; command++) {
        int n_lines = weft_command_is_heading(command) ? count_lines(command) : 0;
        gboolean overflows = n_lines > 0 && used + n_lines > limit;

        n_columns += overflows;
        used = (overflows ? 0 : used) + n_lines;
    }
    return n_columns;
}

static GtkWidget *
create_columns(void)
{
    GtkBox *columns = g_object_new(GTK_TYPE_BOX, "spacing", 30, "css-classes", (const char *[]){"keys", NULL}, NULL);
    GtkGrid *grid = NULL;
    int limit = 1, line = 0;

    while (count_columns(limit) > N_COLUMNS)
        limit++;
    for (const WeftCommand *command = weft_commands_get(); command->title != NULL; command++) {
        if (is_listed(command)) {
            gtk_grid_attach(grid, create_label(command->title, NULL), 0, line, 1, 1);
            gtk_grid_attach(grid, create_input(command), 1, line++, 1, 1);
        } else if (weft_command_is_heading(command) && count_lines(command) > 0) {
            if (grid == NULL || line + count_lines(command) > limit) {
                grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "valign", GTK_ALIGN_START, NULL);
                gtk_box_append(columns, GTK_WIDGET(grid));
                line = 0;
            }
            gtk_grid_attach(grid, create_label(command->title, "heading"), 0, line++, 2, 1);
        }
    }
    return GTK_WIDGET(columns);
}

void
weft_shortcuts_present(GtkWindow *parent)
{
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    GtkWidget *window =
        g_object_new(ADW_TYPE_WINDOW, "title", _("Keyboard and Mouse"), "transient-for", parent, "modal", TRUE,
                     "destroy-with-parent", TRUE, "resizable", FALSE, "content", content, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_box_append(content, adw_header_bar_new());
    gtk_box_append(content, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", create_columns(), "propagate-natural-width",
                                         TRUE, "propagate-natural-height", TRUE, "max-content-width",
                                         gtk_widget_get_width(GTK_WIDGET(parent)), "max-content-height",
                                         MAX(gtk_widget_get_height(GTK_WIDGET(parent)) - MARGIN, MARGIN), NULL));
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Escape|question"), gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
    weft_dialog_present(GTK_WINDOW(window));
}
