/* filter-route.h: finds the fields that a name such as "fields.addrs[2].port" leads to. */
#pragma once

#include "filter-source.h"

#define WEFT_ANY_ELEMENT G_MAXUINT64

typedef struct {
    const WeftFilterField *field;
    guint64 child; /* an array's element or a variant's option */
} WeftHop;

/* From a root to a field. */
typedef struct {
    WeftHop hops[WEFT_FILTER_MAX_FIELD_DEPTH];
    guint n_hops;
} WeftRoute;

typedef void (*WeftRouteFunc)(const WeftRoute *route, gpointer user_data);

/* Calls @func for each field that @name leads to; with @wants_leaves, for each number or text in or under those. Arrays
 * and variants need not be spelt out. */
void weft_route_find(const WeftFilterField *root, const char *name, gboolean wants_leaves, WeftRouteFunc func,
                     gpointer user_data);

/* The same from every root of @schema. */
void weft_route_find_all(const WeftFilterSchema *schema, const char *name, gboolean wants_leaves, WeftRouteFunc func,
                         gpointer user_data);

static inline const WeftFilterField *
weft_route_get_end(const WeftRoute *self)
{
    return self->hops[self->n_hops - 1].field;
}

/* Whether @typed may stand for @name where nothing has that very name: "start" for "start_ns", "dur" for
 * "duration_ns". */
gboolean weft_filter_name_is_short_for(const char *typed, const char *name);

/* The names of the listed fields, in order. */
GStrv weft_filter_schema_dup_names(const WeftFilterSchema *schema);
