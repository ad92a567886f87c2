#include "held-keys.h"

#include "view-actions.h"

#define ZOOM_PER_SECOND 24.0
#define PAN_PER_SECOND 1.2
#define TAP_SECONDS 0.08 /* the least that a press is worth */
#define MAX_FRAME_SECONDS 0.1

/* X11 and Wayland both number keys as Linux does, plus 8. */
static const struct {
    guint code;
    int zoom, pan;
} keys[] = {{25, -1, 0}, {39, 1, 0}, {38, 0, -1}, {40, 0, 1}};

typedef struct {
    GtkWidget *widget;
    WeftViewpoint *viewpoint;
    guint held; /* a bit for each of the keys */
    guint tick;
    gint64 paid_until_us;
} HeldKeys;

static guint
find_key(guint code)
{
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i].code == code)
            return 1u << i;
    }
    return 0;
}

gboolean
weft_held_keys_use(guint code, GdkModifierType modifiers)
{
    return find_key(code) != 0 && (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)) == 0;
}

static void
move(HeldKeys *self, guint held, double seconds)
{
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);

    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        if ((held >> i & 1) == 0)
            continue;
        weft_view_model_zoom(&state->model, pow(ZOOM_PER_SECOND, keys[i].zoom * seconds),
                             weft_view_state_get_anchor(state));
        weft_view_model_pan(&state->model, keys[i].pan * seconds * PAN_PER_SECOND);
    }
    weft_viewpoint_commit(self->viewpoint);
}

static gboolean
on_tick(G_GNUC_UNUSED GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    HeldKeys *self = data;
    gint64 now_us = gdk_frame_clock_get_frame_time(clock);

    if (self->held == 0) {
        self->tick = 0;
        return G_SOURCE_REMOVE;
    }
    if (now_us > self->paid_until_us) {
        move(self, self->held, MIN((double)(now_us - self->paid_until_us) / G_USEC_PER_SEC, MAX_FRAME_SECONDS));
        self->paid_until_us = now_us;
    }
    return G_SOURCE_CONTINUE;
}

static gboolean
on_pressed(HeldKeys *self, G_GNUC_UNUSED guint value, guint code, GdkModifierType modifiers)
{
    guint key = find_key(code);

    if (!weft_held_keys_use(code, modifiers))
        return FALSE;
    if (self->held == 0) {
        move(self, key, TAP_SECONDS);
        self->paid_until_us = g_get_monotonic_time() + (gint64)(TAP_SECONDS * G_USEC_PER_SEC);
    }
    self->held |= key;
    if (self->tick == 0)
        self->tick = gtk_widget_add_tick_callback(self->widget, on_tick, self, NULL);
    return TRUE;
}

static void
on_released(HeldKeys *self, G_GNUC_UNUSED guint value, guint code)
{
    self->held &= ~find_key(code);
}

static void
on_focus_left(HeldKeys *self)
{
    self->held = 0;
}

static void
held_keys_free(gpointer data)
{
    HeldKeys *self = data;

    g_object_unref(self->viewpoint);
    g_free(self);
}

void
weft_held_keys_attach(GtkWidget *widget, WeftViewpoint *viewpoint)
{
    HeldKeys *self = g_new(HeldKeys, 1);
    GtkEventController *key = gtk_event_controller_key_new(), *focus = gtk_event_controller_focus_new();

    *self = (HeldKeys){widget, g_object_ref(viewpoint)};
    g_object_set_data_full(G_OBJECT(widget), "weft-held-keys", self, held_keys_free);
    g_signal_connect_swapped(key, "key-pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(key, "key-released", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_focus_left), self);
    gtk_widget_add_controller(widget, key);
    gtk_widget_add_controller(widget, focus);
}
