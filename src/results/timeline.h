/* timeline.h: how an analysis describes a tree of rows over its histories. Immutable; any thread may query it. */
#pragma once

#include "sweep.h"

/* One life of one thread on one host. It stays the same as a trace loads. */
typedef guint64 WeftThreadId;

#define WEFT_NO_THREAD G_GUINT64_CONSTANT(0)
#define WEFT_NO_ROW G_MAXUINT

typedef enum {
    WEFT_ROW_STATES, /* of its attribute's type, each with its look */
    WEFT_ROW_VALUES, /* whatever they are, each with the swatch that the timeline gives it */
    WEFT_ROW_LABELLED_VALUES,
} WeftRowStyle;

/* Rows are listed parents first, so a row's descendants directly follow it. Text is not yet printable; see text.h. */
typedef struct {
    guint64 key; /* unique in the timeline, and the same as a trace loads */
    const char *name;
    const char *note; /* shown dimly after the name, or "" */
    guint depth;
    guint parent; /* or WEFT_NO_ROW */
    guint n_descendants;
    gboolean starts_collapsed; /* its descendants are detail, to be shown where there is room */
    guint host;
    WeftThreadId thread;
    const WeftHistory *history; /* NULL for a heading */
    WeftAttribute attribute;
    WeftRowStyle style;
    gboolean is_of_instants; /* its intervals are too short to see, and are marked */
} WeftRow;

typedef enum {
    WEFT_ARROW_WAKE_UP = 1 << 0,
    WEFT_ARROW_FORK = 1 << 1,
    WEFT_ARROW_HAND_OVER = 1 << 2, /* a CPU passes from one thread to another */
    WEFT_ARROW_PACKET = 1 << 3,
    WEFT_ARROW_MIGRATION = 1 << 4, /* a thread passes from one CPU to another; shown with wake-ups */
} WeftArrowKind;

typedef struct {
    gint64 time_ns;
    guint from_row; /* WEFT_NO_ROW when an interrupt or the idle task did it */
    guint to_row;
    WeftArrowKind kind;
    gint64 flight_ns; /* its tip is this much after @time_ns */
} WeftArrow;

/* What is written on an interval. */
typedef struct {
    const char *text;    /* or "" */
    guint32 colour_key;  /* WEFT_LOOK_HOLDER: equal keys get one colour */
    WeftThreadId thread; /* whom a click on it focuses */
} WeftCaption;

#define WEFT_OPAQUE 256

/* The colour of a value. */
typedef struct {
    guint32 colour;   /* 0xRRGGBB */
    guint16 opacity;  /* up to WEFT_OPAQUE; at 0 the value is blank */
    guint16 is_keyed; /* @colour is only a key, as in a WeftCaption */
} WeftSwatch;

/* An item of the legend of rows with values. */
typedef struct {
    const char *label; /* printable */
    WeftSwatch swatch;
} WeftKey;

/* One line of a tooltip or the details panel. */
typedef struct {
    const char *title; /* translated */
    char *text;        /* printable */
    /* Where following it leads, if @thread is set. */
    WeftThreadId thread;
    gint64 time_ns;
} WeftFact;

/* Which times to pick out on a row that threads take turns on. */
typedef enum {
    WEFT_TURNS_OF_THREAD,
    WEFT_TURNS_OF_PROCESS,
    WEFT_TURNS_MISSED, /* nobody had it, while the thread was ready to run */
} WeftTurnKind;

typedef struct {
    WeftThreadId thread;
    WeftTurnKind kind;
} WeftCpuTurns;

typedef struct WeftTimeline WeftTimeline;

typedef struct {
    void (*clear)(WeftTimeline *self);
    void (*add_facts)(const WeftTimeline *self, const WeftRow *row, WeftInterval interval, GArray *facts);

    /* For rows of states. */
    WeftCaption (*get_caption)(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

    /* For rows of values. An interval with an empty range stands for its state in general. Labels are not yet
     * printable. */
    WeftSwatch (*get_swatch)(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);
    char *(*dup_label)(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

    /* These may be NULL. */
    void (*add_arrows)(const WeftTimeline *self, const WeftPixelGrid *grid, WeftThreadId thread, guint limit,
                       GArray *arrows);
    WeftThreadId (*get_running_thread)(const WeftTimeline *self, guint host, int cpu, gint64 time_ns);

    /* Sets the byte of each pixel that has some of @turns. FALSE for a row that threads take no turns on. */
    gboolean (*mark_turns)(const WeftTimeline *self, const WeftRow *row, const WeftPixelGrid *grid, WeftCpuTurns turns,
                           guint8 *marks);
} WeftTimelineClass;

/* The first member of an analysis's own structure, which keeps its results alive. */
struct WeftTimeline {
    const WeftTimelineClass *class;
    GArray *rows;                           /* of WeftRow */
    const WeftAttributeType *const *legend; /* the types that its rows have; NULL-terminated */
    GArray *keys;                           /* of WeftKey */
    gboolean can_hide_idle_rows;
    const char *lies_over; /* the id of a view whose threads it is also drawn on; or NULL */
    WeftTimeline *overlay; /* the one that lies over it, or NULL */
    GStringChunk *texts;
    GHashTable *thread_rows;
    GHashTable *translations; /* of those labels of values that have one; filters go by the labels themselves */
};

/* For analyses: @size is that of the whole structure. Rows are added in the order that they are shown. */
WeftTimeline *weft_timeline_new(const WeftTimelineClass *class, gsize size);

/* Copies the texts, and works out the depth from @row's parent. Returns its index. */
guint weft_timeline_add_row(WeftTimeline *self, WeftRow row);

/* After the last row: counts descendants. */
void weft_timeline_finish_rows(WeftTimeline *self);

/* Copies @label. One that is there already is passed over. */
void weft_timeline_add_key(WeftTimeline *self, const char *label, WeftSwatch swatch);

/* Of WeftFact. */
GArray *weft_facts_new(void);

/* Takes @fact's text. */
void weft_facts_add(GArray *facts, WeftFact fact);

/* The attribute at @path has a value of @kind that reads as @text. */
void weft_facts_add_datum(GArray *facts, const char *path, WeftDatumKind kind, const char *text);

WeftTimeline *weft_timeline_ref(WeftTimeline *self);
void weft_timeline_unref(WeftTimeline *self);

static inline const WeftRow *
weft_timeline_get_row(const WeftTimeline *self, guint index)
{
    return &g_array_index(self->rows, WeftRow, index);
}

/* The row of @thread, or WEFT_NO_ROW. */
guint weft_timeline_find_thread(const WeftTimeline *self, WeftThreadId thread);

/* Once, and before anyone else has @self. The rows of @overlay's threads then start in sight. */
void weft_timeline_set_overlay(WeftTimeline *self, WeftTimeline *overlay);

/* What the overlay has for the thread of @row, or NULL. */
const WeftRow *weft_timeline_get_overlay_row(const WeftTimeline *self, const WeftRow *row);

/* In a row of values, all but null share one state. */
const WeftState *weft_row_get_state(const WeftRow *self, guint64 value);

/* A class's dup_label, where values are their own labels. */
char *weft_timeline_dup_value_text(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

/* Whether the row itself does more than sleep, or be unknown or absent, somewhere in @range. */
gboolean weft_row_is_active(const WeftRow *self, WeftRange range);

WeftCaption weft_timeline_get_caption(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

/* Printable: the name of the interval's state, holder or value. */
char *weft_timeline_dup_label(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

/* Of WeftFact: what there is to say of an interval beyond its state, start, end and duration. */
GArray *weft_timeline_dup_facts(const WeftTimeline *self, const WeftRow *row, WeftInterval interval);

/* Of WeftArrow. For a thread: those from or to it, merged to one a pixel, direction and kind. For WEFT_NO_THREAD:
 * all that the grid holds, or none if they are more than @limit. */
GArray *weft_timeline_dup_arrows(const WeftTimeline *self, const WeftPixelGrid *grid, WeftThreadId thread, guint limit);

/* Who had @cpu just before @time_ns, and so recorded an event there; or WEFT_NO_THREAD. */
WeftThreadId weft_timeline_get_running_thread(const WeftTimeline *self, guint host, int cpu, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTimeline, weft_timeline_unref)
