/* hulls.h: how an analysis describes two clouds of points, and the corridor between them in which a line must lie.
 * Heights are from that line. Immutable once it has been filled. */
#pragma once

#include "range.h"

typedef enum {
    WEFT_HULL_ABOVE,
    WEFT_HULL_BELOW,
    WEFT_N_HULL_SIDES,
} WeftHullSide;

typedef struct {
    gint64 time_ns;
    gint64 height_ns;
} WeftHullPoint;

typedef struct {
    char *name; /* printable */
    guint64 n_points;
    GArray *hull;  /* of WeftHullPoint: the cloud's edge that faces the line */
    GArray *bound; /* likewise: how far any line that fits goes that way; empty if there is no telling */
} WeftCloud;

typedef struct {
    WeftCloud sides[WEFT_N_HULL_SIDES];
} WeftHullPanel;

typedef struct WeftHulls WeftHulls;

typedef struct {
    void (*clear)(WeftHulls *self);
    WeftHullPoint (*get_point)(const WeftHulls *self, guint panel, WeftHullSide side, guint64 index);
} WeftHullsClass;

/* The first member of an analysis's own structure, which keeps its results alive. */
struct WeftHulls {
    const WeftHullsClass *class;
    GArray *panels; /* of WeftHullPanel */
};

/* For analyses: @size is that of the whole structure. */
WeftHulls *weft_hulls_new(const WeftHullsClass *class, gsize size);

/* With empty clouds. Borrowed until the next is added. */
WeftHullPanel *weft_hulls_add_panel(WeftHulls *self);

WeftHulls *weft_hulls_ref(WeftHulls *self);
void weft_hulls_unref(WeftHulls *self);
