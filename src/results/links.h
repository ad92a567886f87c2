/* links.h: instants at which one thing acts on another, indexed by time and by both ends. Borrowed from results. */
#pragma once

#include "block-file.h"
#include "pixel-grid.h"

#define WEFT_LINK_KIND_BITS 3

/* What the numbers stand for is the analysis's business. */
typedef struct {
    gint64 time_ns;
    guint32 from;
    guint32 to;
    guint8 kind; /* below 1 << WEFT_LINK_KIND_BITS */
    guint8 cause;
    guint16 cpu;
    guint32 detail;
} WeftLink;

typedef enum {
    WEFT_LINK_FROM,
    WEFT_LINK_TO,
} WeftLinkEnd;

/* The links of one kind that have @node at one end. */
typedef struct {
    WeftLinkEnd end;
    guint32 node;
    guint kind;
} WeftLinkQuery;

typedef struct WeftLinks WeftLinks;

/* @slices is an array of WeftBlock. */
WeftLinks *weft_links_new(const GArray *slices);
void weft_links_free(WeftLinks *self);

guint64 weft_links_count(const WeftLinks *self, WeftRange range);

/* Appends every WeftLink in @range to @out. */
void weft_links_collect(const WeftLinks *self, WeftRange range, GArray *out);

/* Appends the first WeftLink that matches in each pixel to @out. */
void weft_links_collect_per_pixel(const WeftLinks *self, WeftLinkQuery query, const WeftPixelGrid *grid, GArray *out);

/* The last in @range that matches, or NULL. */
const WeftLink *weft_links_find_last(const WeftLinks *self, WeftLinkQuery query, WeftRange range);

/* A slice's indices by one end are sorted on this, then on time. */
static inline guint64
weft_link_key(guint32 node, guint kind)
{
    return (guint64)node << WEFT_LINK_KIND_BITS | kind;
}

static inline guint64
weft_link_get_key(const WeftLink *self, WeftLinkEnd end)
{
    return weft_link_key(end == WEFT_LINK_FROM ? self->from : self->to, self->kind);
}
