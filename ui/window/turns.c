#include "turns.h"

#define LONG_TURN_US 4000

typedef struct {
    GSource base;
    GObject *object; /* weak */
} Turn;

/* The time of a source is that of the start of the turn. One that stays ready is tried again in the next. */
static gboolean
is_turn_long(GSource *source)
{
    return g_get_monotonic_time() - g_source_get_time(source) > LONG_TURN_US;
}

static gboolean
dispatch_bell(GSource *source, GSourceFunc func, gpointer data)
{
    if (is_turn_long(source))
        return G_SOURCE_CONTINUE;
    g_source_set_ready_time(source, -1);
    return func(data);
}

GSource *
weft_bell_new(GSourceFunc func, gpointer data)
{
    static GSourceFuncs funcs = {.dispatch = dispatch_bell};
    GSource *bell = g_source_new(&funcs, sizeof *bell);

    g_source_set_callback(bell, func, data, NULL);
    g_source_attach(bell, NULL);
    return bell;
}

void
weft_bell_ring(GSource *bell)
{
    g_source_set_ready_time(bell, 0);
}

static gboolean
dispatch_turn(GSource *source, GSourceFunc step, G_GNUC_UNUSED gpointer data)
{
    if (((Turn *)source)->object == NULL)
        return G_SOURCE_REMOVE;

    g_autoptr(GObject) object = g_object_ref(((Turn *)source)->object);

    return is_turn_long(source) || step(object);
}

static void
finalize_turn(GSource *source)
{
    g_clear_weak_pointer(&((Turn *)source)->object);
}

void
weft_take_turn(int priority, GCallback step, GObject *object)
{
    static GSourceFuncs funcs = {.dispatch = dispatch_turn, .finalize = finalize_turn};
    g_autoptr(GSource) source = g_source_new(&funcs, sizeof(Turn));

    g_set_weak_pointer(&((Turn *)source)->object, object);
    g_source_set_priority(source, priority);
    g_source_set_callback(source, G_SOURCE_FUNC(step), NULL, NULL);
    g_source_set_ready_time(source, 0);
    g_source_attach(source, NULL);
}
