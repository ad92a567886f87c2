#include "random-gestures.h"

#include "commands.h"

/* Drags that start outside these would move or resize the window. */
#define MARGIN 12
#define HEADER_HEIGHT 50

#define PICK(random, array) ((array)[g_rand_int_range((random), 0, G_N_ELEMENTS(array))])

static const char *const keys[] = {"Up",  "Down", "Left",   "Right",  "Prior",  "Next",  "Home", "End",       "Tab",
                                   "Tab", "Menu", "Return", "Escape", "Escape", "space", "F10",  "BackSpace", "Delete"};
static const char *const modifiers[] = {"", "", "", "", "", "shift", "ctrl"};
static const char *const texts[] = {
    "kworker",         "sched",           "1",   "42",     "tid == 1", "cpu == 0", "dur > 1ms",
    "name == sched_*", "comm matches ^k", "+1s", "(((",    "<b>&",     "zoom",     ">",
    "ret < 0",         "state == x",      "!",   "export",
};

G_GNUC_PRINTF(2, 3)
static void
add(WeftGesture *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(self->lines, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void
add_move(WeftGesture *self, GRand *random, int top, int width, int height)
{
    int x = g_rand_int_range(random, MARGIN, MAX(width - MARGIN, MARGIN + 1));

    add(self, "mousemove %d %d", x, g_rand_int_range(random, top, MAX(height - MARGIN, top + 1)));
}

static const WeftCommand *
pick_command(GRand *random, gboolean wants_keys)
{
    const WeftCommand *commands = weft_commands_get(), *command;
    int n_commands = 0;

    while (commands[n_commands].title != NULL)
        n_commands++;
    do
        command = &commands[g_rand_int_range(random, 0, n_commands)];
    while (wants_keys ? command->keys == NULL : command->action == NULL);
    return command;
}

static void
add_command_key(WeftGesture *self, GRand *random)
{
    g_autofree char *accelerator = weft_command_dup_key(pick_command(random, TRUE));
    GdkModifierType held;
    guint key;

    gtk_accelerator_parse(accelerator, &key, &held);
    if (held == 0 && g_rand_boolean(random)) {
        add(self, "keydown %s", gdk_keyval_name(key));
        add(self, "keyup %s", gdk_keyval_name(key));
        return;
    }
    add(self, "key --delay 0 %s%s%s%s", (held & GDK_CONTROL_MASK) != 0 ? "ctrl+" : "",
        (held & GDK_SHIFT_MASK) != 0 ? "shift+" : "", (held & GDK_ALT_MASK) != 0 ? "alt+" : "", gdk_keyval_name(key));
}

static void
add_pointing(WeftGesture *self, GRand *random, int width, int height)
{
    static const int buttons[] = {1, 1, 1, 1, 2, 3};
    const char *modifier = PICK(random, modifiers);
    int kind = g_rand_int_range(random, 0, 3), button = PICK(random, buttons);
    int n_clicks = g_rand_int_range(random, 1, 3);

    add_move(self, random, kind == 0 && button == 1 && n_clicks == 1 ? MARGIN : HEADER_HEIGHT, width, height);
    if (*modifier != '\0')
        add(self, "keydown %s", modifier);
    if (kind == 0) {
        add(self, "click --delay 0 --repeat %d %d", n_clicks, button);
    } else if (kind == 1) {
        add(self, "click --delay 0 --repeat %d %d", 3 * n_clicks, g_rand_int_range(random, 4, 8));
    } else {
        add(self, "mousedown %d", button);
        add_move(self, random, HEADER_HEIGHT, width, height);
        if (g_rand_int_range(random, 0, 8) == 0)
            add_command_key(self, random);
        add(self, "mouseup %d", button);
    }
    if (*modifier != '\0')
        add(self, "keyup %s", modifier);
}

WeftGesture *
weft_gesture_new_random(GRand *random, int width, int height)
{
    WeftGesture *self = g_new0(WeftGesture, 1);
    int percentile = g_rand_int_range(random, 0, 100);
    const char *modifier = PICK(random, modifiers);

    self->lines = g_ptr_array_new_with_free_func(g_free);
    if (percentile < 35)
        add_pointing(self, random, width, height);
    else if (percentile < 60)
        add_command_key(self, random);
    else if (percentile < 80)
        add(self, "key --delay 0 %s%s%s", modifier, *modifier != '\0' ? "+" : "", PICK(random, keys));
    else if (percentile < 95)
        self->action = pick_command(random, FALSE)->action;
    else
        add(self, "type --delay 0 \"%s\"", PICK(random, texts));
    return self;
}

void
weft_gesture_free(WeftGesture *self)
{
    g_ptr_array_unref(self->lines);
    g_free(self);
}
