#include "hulls.h"

static void
panel_clear(gpointer data)
{
    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++) {
        WeftCloud *cloud = &((WeftHullPanel *)data)->sides[side];

        g_free(cloud->name);
        g_array_unref(cloud->hull);
        g_array_unref(cloud->bound);
    }
}

WeftHulls *
weft_hulls_new(const WeftHullsClass *class, gsize size)
{
    WeftHulls *self = g_atomic_rc_box_alloc0(size);

    *self = (WeftHulls){class, g_array_new(FALSE, FALSE, sizeof(WeftHullPanel))};
    g_array_set_clear_func(self->panels, panel_clear);
    return self;
}

WeftHullPanel *
weft_hulls_add_panel(WeftHulls *self)
{
    WeftHullPanel panel;

    for (WeftHullSide side = 0; side < WEFT_N_HULL_SIDES; side++)
        panel.sides[side] = (WeftCloud){.hull = g_array_new(FALSE, FALSE, sizeof(WeftHullPoint)),
                                        .bound = g_array_new(FALSE, FALSE, sizeof(WeftHullPoint))};
    g_array_append_val(self->panels, panel);
    return &g_array_index(self->panels, WeftHullPanel, self->panels->len - 1);
}

WeftHulls *
weft_hulls_ref(WeftHulls *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
hulls_clear(gpointer data)
{
    WeftHulls *self = data;

    self->class->clear(self);
    g_array_unref(self->panels);
}

void
weft_hulls_unref(WeftHulls *self)
{
    g_atomic_rc_box_release_full(self, hulls_clear);
}
