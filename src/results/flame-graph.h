/* flame-graph.h: a weight shared out over a tree of call paths. Immutable; any thread may query it. */
#pragma once

#include "attribute.h"
#include "side.h"
#include "table.h"

#include <gio/gio.h>

#define WEFT_FLAME_ROOT 0u

typedef enum {
    WEFT_FLAME_DURATION, /* nanoseconds */
    WEFT_FLAME_COUNT,    /* such as samples */
} WeftFlameUnit;

typedef enum {
    WEFT_FLAME_FUNCTION,
    WEFT_FLAME_KERNEL, /* a system call, or a state of the thread */
    WEFT_FLAME_GROUP,  /* the root or a thread, which stay on top when the graph is turned over */
    WEFT_FLAME_REST,   /* stands for the paths that there was no room for */
} WeftFlameKind;

/* What a frame is of. Text is not yet printable; see text.h. */
typedef struct {
    WeftFlameKind kind;
    const char *name;
    const char *id;    /* of a function, as a WeftLead has it; or NULL */
    const char *place; /* its source or binary, or NULL */
    WeftLook look;     /* of a kernel frame */
    guint32 key;       /* for the graph's source */
} WeftFlameLabel;

/* Frames are listed parents first and siblings heaviest first, so a frame's descendants directly follow it. */
typedef struct {
    guint32 label;
    guint32 parent; /* the root is its own */
    guint32 depth;
    guint32 end;   /* the first frame that does not descend from it */
    gint64 offset; /* the weight to its left */
    gint64 total;
    gint64 own;     /* less its children's */
    gint64 n_calls; /* 0 where the source does not count them */
} WeftFlameFrame;

/* What one side of a difference has of a frame. All is 0 if it lacks it. */
typedef struct {
    gint64 total;
    gint64 own;
    gint64 n_calls;
    guint32 frame; /* in that side's graph; the heaviest, if several have the same names */
} WeftFlameHalf;

typedef enum {
    WEFT_CALL_LONGEST,
    WEFT_CALL_SHORTEST,
    WEFT_CALL_NEXT, /* these two go round at the ends of the graph's range */
    WEFT_CALL_PREVIOUS,
} WeftCallChoice;

typedef struct {
    guint32 frame;
    WeftCallChoice choice;
    WeftLead from; /* where next and previous count from: a call, or with no key, the start of its range */
    GCancellable *cancellable;
} WeftCallSearch;

typedef struct WeftFlameGraph WeftFlameGraph;
typedef struct WeftFlameSource WeftFlameSource;

/* The way back from a frame to the time axis: the first member of its owner's structure. */
struct WeftFlameSource {
    /* WEFT_LEAD_NONE if there is no such call. It may take as long as the graph did. */
    WeftLead (*find_call)(const WeftFlameSource *self, const WeftFlameGraph *graph, const WeftCallSearch *search);
    void (*free)(WeftFlameSource *self);
};

struct WeftFlameGraph {
    WeftFlameUnit unit;
    gboolean is_bottom_up;
    WeftFlameFrame *frames; /* each has some weight, but for the root of an empty graph */
    guint32 n_frames;
    guint32 n_levels;
    GArray *labels; /* of WeftFlameLabel */
    GStringChunk *texts;

    /* Its maker may set these before it is shared. They are freed with it. */
    char *caveat; /* what the weight leaves out, or NULL */
    WeftFlameSource *source;

    /* NULL unless it is a difference; see flame-difference.h. */
    WeftFlameGraph *sides[WEFT_N_SIDES];
    WeftFlameHalf (*halves)[WEFT_N_SIDES]; /* by frame */
};

WeftFlameGraph *weft_flame_graph_ref(WeftFlameGraph *self);
void weft_flame_graph_unref(WeftFlameGraph *self);

static inline const WeftFlameLabel *
weft_flame_graph_get_label(const WeftFlameGraph *self, guint32 frame)
{
    return &g_array_index(self->labels, WeftFlameLabel, self->frames[frame].label);
}

/* Whether @frame is @ancestor, or descends from it. */
static inline gboolean
weft_flame_graph_is_under(const WeftFlameGraph *self, guint32 frame, guint32 ancestor)
{
    return frame >= ancestor && frame < self->frames[ancestor].end;
}

/* Of guint32: the frames below the root that lead to @frame, and it. */
GArray *weft_flame_graph_dup_path(const WeftFlameGraph *self, guint32 frame);

/* The frame with the path that @frame has in @other, or with as much of it as there is. */
guint32 weft_flame_graph_find_like(const WeftFlameGraph *self, const WeftFlameGraph *other, guint32 frame);

char *weft_flame_graph_format_weight(const WeftFlameGraph *self, gint64 weight);

/* Of the whole, from 0 to 1. */
double weft_flame_graph_get_share(const WeftFlameGraph *self, gint64 weight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFlameGraph, weft_flame_graph_unref)
