#include "commands.h"

#include <glib/gi18n.h>

#define ANYWHERE WEFT_KEYS_ANYWHERE
#define ELSEWHERE WEFT_KEYS_ELSEWHERE
#define ON_TIME WEFT_MENU_TIME
#define ON_NAME WEFT_MENU_NAME
#define ON_RULER WEFT_MENU_RULER
#define ON_TABLE WEFT_MENU_TABLE
#define NESTED WEFT_MENU_NESTED

static const WeftCommand commands[] = {
    {N_("Zoom and Pan")},
    {N_("Zoom at the Pointer"), NULL, "w|s", ELSEWHERE, N_("Ctrl+wheel, pinch")},
    {N_("Pan"), NULL, "a|d", ELSEWHERE, N_("Shift+wheel, middle drag")},
    {N_("Zoom to a Range"), .gesture = N_("Right drag")},
    {N_("Zoom In"), "view.zoom-in", "plus|equal|KP_Add"},
    {N_("Zoom Out"), "view.zoom-out", "minus|KP_Subtract"},
    {N_("Zoom to Fit"), "view.fit", "f|z", ON_TIME | ON_NAME | ON_RULER, N_("Double-click")},
    {N_("Show Whole Trace"), "view.show-all", "Home", ON_TIME | ON_RULER},

    {N_("Select")},
    {N_("Select a Range"), .gesture = N_("Drag")},
    {N_("Extend the Selection"), .gesture = N_("Shift+click")},
    {N_("Move the Cursor Right"), "keys.move(1)", "<Control><Shift>Right"},
    {N_("Move the Cursor Left"), "keys.move(-1)", "<Control><Shift>Left"},
    {N_("Select to the Right"), "keys.extend(1)", "<Shift>Right"},
    {N_("Select to the Left"), "keys.extend(-1)", "<Shift>Left"},
    {N_("Row Above or Below"), NULL, "Up|Down", ELSEWHERE},
    {N_("Select the State’s Range"), "view.select-interval", "r", ON_TIME},
    {N_("Clear Selection"), "view.clear", "Escape", ON_TIME | ON_RULER},

    {N_("Find and Filter")},
    {N_("Find a Thread…"), "win.find", "<Control>f", ANYWHERE},
    {N_("Next Match"), "win.find-next", "n"},
    {N_("Previous Match"), "win.find-previous", "<Shift>n"},
    {N_("Filter…"), "filter.edit", "slash|KP_Divide"},
    {N_("Filter by This Thread or CPU"), "view.filter-by-row", NULL, ON_TIME | ON_NAME},
    {N_("Hide What Does Not Match"), "view.hide-unmatched", "<Shift>h"},
    {N_("Kept Filters…"), "filter.list", "<Control>k"},
    {N_("Clear the Filter"), "filter.clear"},

    {N_("Go To")},
    {N_("Next State"), "view.next-state", "Right|period", ON_TIME | NESTED},
    {N_("Previous State"), "view.previous-state", "Left|comma", ON_TIME | NESTED},
    {N_("Next Event"), "view.next-event", "e", ON_TIME | NESTED},
    {N_("Previous Event"), "view.previous-event", "<Shift>e", ON_TIME | NESTED},
    {N_("Follow the Thread"), "view.follow-thread", "t", ON_TIME | NESTED},
    {N_("Follow the Thread Back"), "view.follow-thread-back", "<Shift>t", ON_TIME | NESTED},
    {N_("Follow the CPU"), "view.follow-cpu", "u", ON_TIME | NESTED},
    {N_("Follow the CPU Back"), "view.follow-cpu-back", "<Shift>u", ON_TIME | NESTED},
    {N_("Go to Waker"), "view.go-to-waker", "bracketleft", ON_TIME},
    {N_("Go to Woken Thread"), "view.go-to-woken", "bracketright", ON_TIME | NESTED},
    {N_("Who Had the CPU?"), "view.show-wait", "o", ON_TIME},
    {N_("Why This State?"), "workbench.why", "y", ON_TIME},
    {N_("Go to Time…"), "workbench.go-to-time", "<Control>g", ON_RULER},
    {N_("Back"), "view.back", "<Alt>Left|Back", ON_TIME | NESTED},
    {N_("Forward"), "view.forward", "<Alt>Right|Forward", ON_TIME | NESTED},

    {N_("Live Session")},
    {N_("Open Live Session…"), "win.open-live"},
    {N_("Follow the End"), "live.follow", "End"},
    {N_("Pause or Resume"), "live.pause", "Pause|<Shift>p"},
    {N_("Stop the Live Session"), "live.stop"},

    {N_("Critical Path")},
    {N_("Show the Critical Path"), "path.show", "c", ON_TIME | ON_NAME | ON_TABLE},
    {N_("Explain This Wait"), "path.explain", "<Shift>c", ON_TIME | ON_TABLE},
    {N_("Lay the Path over Control Flow"), "path.overlay", "l"},
    {N_("Unfold the Path Beneath Its Thread"), "path.unfold", "<Shift>l", ON_NAME},

    {N_("Compare")},
    {N_("Compare With…"), "compare.with", "<Control>d"},
    {N_("Compare With Another Range"), "compare.range", NULL, ON_RULER},
    {N_("Align on Selection"), "compare.align", "b"},
    {N_("Stop Comparing"), "compare.stop"},

    {N_("Jobs")},
    {N_("Find Periodic Tasks"), "task.periodic"},
    {N_("Show the Thread’s Jobs"), "task.jobs", "j", ON_NAME | ON_TABLE | NESTED},
    {N_("Define a Task…"), "task.define", "<Shift>j", ON_NAME | ON_TABLE | NESTED},
    {N_("Job Starts Here"), "task.starts-here", NULL, ON_TABLE | NESTED},
    {N_("Job Ends Here"), "task.ends-here", NULL, ON_TABLE | NESTED},
    {N_("Compare with a Typical Job"), "task.compare", "v", ON_TABLE | NESTED},
    {N_("Show or Hide Priorities"), "task.priorities"},
    {N_("Examine a Storage Cluster"), "cluster.show"},
    {N_("Define a Storage Cluster…"), "cluster.define"},

    {N_("Rows")},
    {N_("Fold or Unfold Row"), "rows.fold", "space", ELSEWHERE | ON_NAME},
    {N_("Unfold the Thread’s Call Stack"), "view.unfold-stack", "<Shift>space", ON_NAME},
    {N_("Pin Row"), "view.pin-row", "p", ON_TIME | ON_NAME},
    {N_("Hide Row"), "view.hide-row", "Delete", ON_NAME},
    {N_("Show Hidden Rows"), "view.show-hidden-rows", "<Shift>Delete", ON_NAME | NESTED},
    {N_("Unpin All Rows"), "view.unpin-rows", NULL, ON_NAME | NESTED},
    {N_("Fold All Rows"), "view.fold-rows", NULL, ON_NAME | NESTED},
    {N_("Unfold All Rows"), "view.unfold-rows", NULL, ON_NAME | NESTED},
    {N_("Keep Thread in Charts"), "view.chart-thread", "k", ON_TIME | ON_NAME, N_("Ctrl+click its name")},
    {N_("Hide Idle Threads"), "view.hide-idle", "h", ON_NAME},
    {N_("Taller Rows"), "view.taller-rows", "<Control>plus|<Control>equal"},
    {N_("Shorter Rows"), "view.shorter-rows", "<Control>minus"},
    {N_("Rows of Normal Height"), "view.normal-rows", "<Control>0"},
    {N_("More Room for Names"), "keys.widen-names(1)", "<Alt><Shift>Right"},
    {N_("Less Room for Names"), "keys.widen-names(-1)", "<Alt><Shift>Left"},
    {N_("Show Wake-ups"), "view.wake-ups"},
    {N_("Show Hand-overs"), "view.hand-overs"},

    {N_("Sort Rows")},
    {N_("In Their Own Order"), "view.sort-rows::tree", NULL, ON_NAME | NESTED},
    {N_("By Name"), "view.sort-rows::name", NULL, ON_NAME | NESTED},
    {N_("By TID"), "view.sort-rows::number", NULL, ON_NAME | NESTED},
    {N_("By Start"), "view.sort-rows::start", NULL, ON_NAME | NESTED},
    {N_("Busiest First"), "view.sort-rows::activity", NULL, ON_NAME | NESTED},

    {N_("Times")},
    {N_("Relative Time"), "view.time-format::relative", NULL, ON_RULER},
    {N_("Absolute Time"), "view.time-format::absolute", NULL, ON_RULER},
    {N_("UTC Time"), "view.time-format::utc", NULL, ON_RULER},
    {N_("Local Time"), "view.time-format::local", NULL, ON_RULER},

    {N_("Tables")},
    {N_("Filter or Sort by a Column…"), "grid.menu", "<Shift>F10", ELSEWHERE},
    {N_("Copy Row"), "grid.copy", "<Control>c", ELSEWHERE | ON_TABLE},
    {N_("Scroll Sideways"), NULL, "<Control>Left|<Control>Right", ELSEWHERE},
    {N_("Tables Follow the Selection"), "view.tables-follow-selection"},
    {N_("Query in SQL"), "workbench.show-sql", "<Control>l"},
    {N_("Run the Query"), NULL, "<Control>Return", ELSEWHERE},

    {N_("Export")},
    {N_("Export…"), "export.save", "<Control><Shift>e", ON_TIME | ON_NAME | ON_TABLE | NESTED},
    {N_("Copy View or Table"), "export.copy", "<Control><Alt>c", ON_TIME | ON_NAME | ON_TABLE | NESTED},
    {N_("Copy as Command"), "export.command", "<Control><Shift>c", ON_TIME | ON_NAME | ON_TABLE | NESTED},
    {N_("Save Selection As Trace…"), "export.save-trace", NULL, ON_TIME | ON_RULER | NESTED},
    {N_("Export All Visible Views…"), "export.save-all", NULL, ON_TIME | ON_RULER | NESTED},
    {N_("Copy All Visible Views"), "export.copy-all", NULL, ON_TIME | ON_RULER | NESTED},
    {N_("Copy All Visible Views as Command"), "export.command-all", NULL, ON_RULER | NESTED},

    {N_("Bookmarks")},
    {N_("Add or Edit Bookmark…"), "bookmarks.add", "m", ON_TIME | ON_RULER},
    {N_("Next Bookmark"), "bookmarks.next", "<Control>period", ON_RULER},
    {N_("Previous Bookmark"), "bookmarks.previous", "<Control>comma", ON_RULER},
    {N_("Remove Bookmark"), "bookmarks.remove", "<Shift>m"},

    {N_("Sections")},
    {N_("Maximize or Restore Section"), "section.maximize", "x", ON_TIME | ON_NAME | NESTED},
    {N_("Move Section Up"), "section.move-up", "<Alt>Up", ON_TIME | ON_NAME | NESTED, N_("Drag its title")},
    {N_("Move Section Down"), "section.move-down", "<Alt>Down", ON_TIME | ON_NAME | NESTED},
    {N_("Close Section"), "section.close", "<Shift>x", ON_TIME | ON_NAME | NESTED},
    {N_("Taller Section"), "sections.grow(1)", "<Alt><Shift>Down", ELSEWHERE, N_("Drag a heading")},
    {N_("Shorter Section"), "sections.grow(-1)", "<Alt><Shift>Up", ELSEWHERE},
    {N_("Reset the Layout"), "section.reset", NULL, ON_TIME | ON_NAME | NESTED},

    {N_("Flame Graph")},
    {N_("Zoom to the Frame"), "flame-view.zoom(1)", "space", ELSEWHERE, N_("Click")},
    {N_("Go to the Longest Call"), "flames.go(0)", "Return", ELSEWHERE, N_("Double-click")},
    {N_("Go to the Shortest Call"), "flames.go(1)", "<Shift>Return", ELSEWHERE},
    {N_("Go to the Next Call"), "flames.go(2)", "period", ELSEWHERE},
    {N_("Go to the Previous Call"), "flames.go(3)", "comma", ELSEWHERE},
    {N_("Save Folded Stacks…"), "flames.save"},

    {N_("Traces")},
    {N_("Open Folder…"), "win.open", "<Control>o", ANYWHERE},
    {N_("Open Workspace or File…"), "win.open-file"},
    {N_("Open Sample"), "win.open-sample"},
    {N_("Record a Trace…"), "win.record"},
    {N_("Add a Folder of Traces…"), "workspace.add::folder"},
    {N_("Add Trace Files…"), "workspace.add::file"},
    {N_("Align the Starts of Traces"), "workspace.align-starts"},
    {N_("Add a Log With Settings…"), "workspace.add-log"},
    {N_("Synchronize the Hosts’ Clocks"), "workspace.synchronize"},
    {N_("Leave Each Host on Its Own Clock"), "workspace.unsynchronize"},
    {N_("Align Hosts on Two Events…"), "workbench.align-events"},
    {N_("Save Workspace As…"), "workspace.save-as", "<Control><Shift>s", ANYWHERE},
    {N_("Read Again"), "win.reload", "<Control>r", ANYWHERE},
    {N_("Symbols…"), "win.symbols"},
    {N_("Close Trace"), "win.close-trace", "<Control>w", ANYWHERE},

    {N_("XML Analyses")},
    {N_("Add, Switch and Edit Analyses…"), "win.analyses", "<Control>e", ANYWHERE},
    {N_("New Timeline Analysis"), "win.new-analysis::timeline"},
    {N_("New Pattern Analysis"), "win.new-analysis::segments"},
    {N_("New Chart Analysis"), "win.new-analysis::chart"},
    {N_("New Call Stack Analysis"), "win.new-analysis::stack"},
    {N_("Complete a Name"), NULL, "<Control>space", ELSEWHERE},
    {N_("Save and Run the Analysis"), "win.save-analysis", "<Control>s", ANYWHERE},

    {N_("Window")},
    {N_("All Commands…"), "win.palette", "<Control><Shift>p|<Control>3", ANYWHERE},
    {N_("New Window"), "app.new-window", "<Control>n", ANYWHERE},
    {N_("Show Sidebar"), "view.sidebar", "F9", ANYWHERE},
    {N_("Show Drawer"), "view.drawer", "q"},
    {N_("Focus the Next View"), "keys.next-view(1)", "F6", ELSEWHERE},
    {N_("Focus the Previous View"), "keys.next-view(-1)", "<Shift>F6", ELSEWHERE},
    {N_("Tall Drawer"), "view.tall-drawer", "<Shift>q"},
    {N_("Show Findings"), "workbench.show-findings", "i"},
    {N_("Look for Findings on Opening"), "app.findings-on-opening"},
    {N_("Show Summary"), "workbench.show-summary"},
    {N_("Light Style"), "app.style::light"},
    {N_("Dark Style"), "app.style::dark"},
    {N_("Follow System Style"), "app.style::system"},
    {N_("Keyboard and Mouse"), "win.shortcuts", "question", ANYWHERE},
    {N_("About Weft"), "app.about"},
    {N_("Quit"), "app.quit", "<Control>q", ELSEWHERE},
    {NULL},
};

const WeftCommand *
weft_commands_get(void)
{
    return commands;
}

char *
weft_command_dup_key(const WeftCommand *self)
{
    return self->keys != NULL ? g_strndup(self->keys, strcspn(self->keys, "|")) : NULL;
}

char *
weft_key_dup_label(const char *key)
{
    guint value = 0;
    GdkModifierType modifiers = 0;

    gtk_accelerator_parse(key, &value, &modifiers);
    return gtk_accelerator_get_label(value, modifiers);
}

void
weft_commands_bind(GtkWidgetClass *class, WeftCommandFlags place)
{
    for (const WeftCommand *command = commands; command->title != NULL; command++) {
        g_autofree char *name = NULL;
        g_autoptr(GVariant) target = NULL;

        if (command->keys == NULL || (command->flags & (ANYWHERE | ELSEWHERE)) != place ||
            !g_action_parse_detailed_name(command->action, &name, &target, NULL))
            continue;

        g_autoptr(GtkShortcut) shortcut =
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(command->keys), gtk_named_action_new(name));

        gtk_shortcut_set_arguments(shortcut, target);
        gtk_widget_class_add_shortcut(class, shortcut);
    }
}

static void
add_item(GMenu *menu, const WeftCommand *command)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(_(command->title), command->action);
    g_autofree char *key = weft_command_dup_key(command);

    if (key != NULL)
        g_menu_item_set_attribute(item, "accel", "s", key);
    g_menu_append_item(menu, item);
}

/* Returns the next heading. */
static const WeftCommand *
add_section(GMenu *menu, const WeftCommand *heading, WeftCommandFlags wanted)
{
    g_autoptr(GMenu) section = g_menu_new();
    g_autoptr(GMenu) nested = g_menu_new();
    const WeftCommand *command = heading + 1;

    for (; !weft_command_is_heading(command); command++) {
        if ((command->flags & wanted) != 0)
            add_item((command->flags & NESTED) != 0 ? nested : section, command);
    }
    if (g_menu_model_get_n_items(G_MENU_MODEL(nested)) > 0)
        g_menu_append_submenu(section, _(heading->title), G_MENU_MODEL(nested));
    if (g_menu_model_get_n_items(G_MENU_MODEL(section)) > 0)
        g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    return command;
}

/* Each is made once, since GTK 4.8's popovers never let go of all of a model. */
GMenu *
weft_commands_get_menu(WeftCommandFlags menu)
{
    static GMenu *models[sizeof menu * CHAR_BIT];
    GMenu **model = &models[g_bit_storage(menu) - 1];

    if (*model == NULL) {
        *model = g_menu_new();
        for (const WeftCommand *heading = commands; heading->title != NULL;)
            heading = add_section(*model, heading, menu);
    }
    return *model;
}

static gboolean
run_under(GtkWidget *widget, const char *name, GVariant *target)
{
    if (!gtk_widget_get_mapped(widget))
        return FALSE;
    if (gtk_widget_activate_action_variant(widget, name, target))
        return TRUE;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (run_under(child, name, target))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_widget_run_action(GtkWidget *widget, const char *action)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;

    return g_action_parse_detailed_name(action, &name, &target, NULL) &&
           (gtk_widget_activate_action_variant(widget, name, target) ||
            run_under(GTK_WIDGET(gtk_widget_get_root(widget)), name, target));
}

/* A menu also closes when its widget goes, which must not take the focus with it. */
static void
take_focus_back(GtkWidget *widget)
{
    if (gtk_widget_get_mapped(widget))
        gtk_widget_grab_focus(widget);
}

/* An item is activated after its menu has closed, so the menu stays until the next one. */
void
weft_widget_pop_up_menu(GtkWidget *widget, GMenu *menu, double x, double y)
{
    GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));

    if (GTK_IS_POPOVER_MENU(gtk_widget_get_last_child(widget)))
        gtk_widget_unparent(gtk_widget_get_last_child(widget));
    gtk_widget_set_parent(popover, widget);
    gtk_widget_set_halign(popover, GTK_ALIGN_START);
    gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    g_signal_connect_object(popover, "closed", G_CALLBACK(take_focus_back), widget,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);

    /* A tooltip that is due would come up over it. */
    if (gtk_widget_get_has_tooltip(widget))
        g_object_bind_property(popover, "visible", widget, "has-tooltip", G_BINDING_INVERT_BOOLEAN);
    gtk_popover_popup(GTK_POPOVER(popover));
}
