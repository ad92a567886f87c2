#include "section-actions.h"

#include "workspace/arrangement.h"

#include <glib/gi18n.h>

/* The stack keeps the viewpoint, and lives as long as the widget with the actions. */
typedef struct {
    WeftSectionStack *stack;
    WeftViewpoint *viewpoint;
} Actions;

static void
move(const Actions *self, WeftSection *section, int direction)
{
    WeftSection *neighbour = weft_section_stack_get_neighbour(section, direction);

    if (neighbour != NULL)
        weft_arrangement_move_past(weft_viewpoint_get_document(self->viewpoint), weft_section_get_id(section),
                                   weft_section_get_id(neighbour));
    else
        weft_viewpoint_remark(self->viewpoint, direction < 0 ? _("This is the first") : _("This is the last"));
}

static void
on_activate(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    const char *name = g_action_get_name(G_ACTION(action));
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    WeftSection *section = weft_section_stack_get_current(self->stack);

    if (section == NULL)
        weft_viewpoint_remark(self->viewpoint, _("Click in a view first"));
    else if (g_str_has_prefix(name, "move-"))
        move(self, section, g_str_equal(name, "move-up") ? -1 : 1);
    else if (g_str_equal(name, "maximize"))
        weft_arrangement_maximize(
            document, weft_arrangement_get_maximized(document) == NULL ? weft_section_get_id(section) : NULL);
    else
        weft_section_close(section);
}

static void
on_reset(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_arrangement_reset(weft_viewpoint_get_document(((Actions *)data)->viewpoint));
}

void
weft_section_actions_lend(WeftSectionStack *stack, WeftViewpoint *viewpoint, GtkWidget *ancestor)
{
    static const GActionEntry entries[] = {
        {"move-up", on_activate}, {"move-down", on_activate}, {"maximize", on_activate},
        {"close", on_activate},   {"reset", on_reset},
    };
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){stack, viewpoint};
    g_object_set_data_full(G_OBJECT(group), "weft-actions", self, g_free);
    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(ancestor, "section", G_ACTION_GROUP(group));
}
