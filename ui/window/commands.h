/* commands.h: all that can be asked of the window, in one table. The keys, the context menus, the palette and the
 * shortcuts window are made from it, so a new command is an action and a line in commands.c. */
#pragma once

#include <gtk/gtk.h>

typedef enum {
    /* Where its keys are heard, if not on the workbench. */
    WEFT_KEYS_ANYWHERE = 1 << 0,
    WEFT_KEYS_ELSEWHERE = 1 << 1, /* some widget binds them itself */

    /* The context menus that have it. */
    WEFT_MENU_TIME = 1 << 2, /* over states and charts */
    WEFT_MENU_NAME = 1 << 3, /* over the names of rows */
    WEFT_MENU_RULER = 1 << 4,
    WEFT_MENU_TABLE = 1 << 5,
    WEFT_MENU_NESTED = 1 << 6, /* in a submenu that is named after its heading */
} WeftCommandFlags;

/* With nothing but a title it heads those that follow. Texts are not yet translated. */
typedef struct {
    const char *title;
    const char *action; /* a detailed name, such as "app.style::dark"; NULL for input that is only described */
    const char *keys;   /* accelerators, with | between them; or NULL */
    guint flags;        /* of WeftCommandFlags */
    const char *gesture;
} WeftCommand;

/* The last has no title. */
const WeftCommand *weft_commands_get(void);

static inline gboolean
weft_command_is_heading(const WeftCommand *self)
{
    return self->action == NULL && self->keys == NULL && self->gesture == NULL;
}

/* The first of its keys, or NULL. */
char *weft_command_dup_key(const WeftCommand *self);

/* "Ctrl+F", for an accelerator. */
char *weft_key_dup_label(const char *key);

/* @place is WEFT_KEYS_ANYWHERE for the window, and 0 for the workbench. */
void weft_commands_bind(GtkWidgetClass *class, WeftCommandFlags place);

/* @menu is one flag. */
GMenu *weft_commands_get_menu(WeftCommandFlags menu);

/* Activates a detailed action from @widget or, if it has none such, from any widget that shows in its window. */
gboolean weft_widget_run_action(GtkWidget *widget, const char *action);

/* Shows @menu at a place in @widget, which must unparent all its children when it is disposed. */
void weft_widget_pop_up_menu(GtkWidget *widget, GMenu *menu, double x, double y);
