/* view-model.h: the little that all views share. They follow it, and never each other. */
#pragma once

#include "timeline.h"

#define WEFT_MIN_VISIBLE_NS 10
#define WEFT_MAX_CHOSEN_THREADS 8

typedef enum {
    WEFT_SUBJECT_NONE,
    WEFT_SUBJECT_ROW,
    WEFT_SUBJECT_INTERVAL,
    WEFT_SUBJECT_EVENT,
} WeftSubjectKind;

/* What was last pointed out. An interval or an event is at the selected instant. */
typedef struct {
    WeftSubjectKind kind;
    guint view; /* in the scene; these two for a row or an interval */
    guint row;
    WeftInterval interval;
    guint64 n_ties; /* events of the same time that come before it; unlike its row, this stays as a trace loads */
} WeftSubject;

typedef enum {
    WEFT_TIMES_RELATIVE, /* seconds from the start of the extent */
    WEFT_TIMES_ABSOLUTE, /* seconds on the trace's clock */
    WEFT_TIMES_UTC,      /* these two only for a clock that counts from the epoch */
    WEFT_TIMES_LOCAL,
} WeftTimeFormat;

typedef struct {
    WeftRange extent;  /* all that there is to see; never empty */
    WeftRange visible; /* within the extent; never empty */

    gboolean has_selection;
    WeftRange selection; /* of no length when it is an instant */

    WeftSubject subject;
    WeftRange span; /* of the row of a table that was last gone to */

    WeftThreadId focus;
    WeftThreadId chosen[WEFT_MAX_CHOSEN_THREADS]; /* charted beside the focused thread */
    guint n_chosen;

    WeftTimeFormat time_format;
    gboolean has_origin; /* relative times then count from it, as they do while two runs share an axis */
    gint64 origin_ns;
} WeftViewModel;

/* Of relative times. */
static inline gint64
weft_view_model_get_zero(const WeftViewModel *self)
{
    return self->has_origin ? self->origin_ns : self->extent.start_ns;
}

void weft_view_model_init(WeftViewModel *self, WeftRange extent);

/* A view of the whole stays a view of the whole. */
void weft_view_model_set_extent(WeftViewModel *self, WeftRange extent);

/* Comes as close to @range as the extent and the deepest zoom allow. */
void weft_view_model_show(WeftViewModel *self, WeftRange range);

/* Shows @range with a margin on either side. */
void weft_view_model_fit(WeftViewModel *self, WeftRange range);

/* Multiplies the visible length by @factor. What lies @anchor (0 to 1) of the way across stays there. */
void weft_view_model_zoom(WeftViewModel *self, double factor, double anchor);

/* Moves by @fraction of the visible length, and by at least a nanosecond. */
void weft_view_model_pan(WeftViewModel *self, double fraction);

/* Brings @time_ns to the middle, unless it is in sight. */
void weft_view_model_reveal(WeftViewModel *self, gint64 time_ns);

/* The ends may come in either order. Of the subject, only its row is left. */
void weft_view_model_select(WeftViewModel *self, gint64 one_ns, gint64 other_ns);

/* Moves the nearer end of the selection to @time_ns. */
void weft_view_model_extend(WeftViewModel *self, gint64 time_ns);
gboolean weft_view_model_has_range(const WeftViewModel *self);

/* Where steps start from: the selection, or with none the left edge. */
gint64 weft_view_model_get_cursor(const WeftViewModel *self);

/* Whether the subject is a row, or an interval of one. */
gboolean weft_view_model_has_row(const WeftViewModel *self);

/* Adds @thread, dropping the oldest if there is no room, or removes it. */
void weft_view_model_toggle_chosen(WeftViewModel *self, WeftThreadId thread);
gboolean weft_view_model_is_chosen(const WeftViewModel *self, WeftThreadId thread);

/* Where @time_ns falls when @range is @width wide. Far-off times are brought near enough to fit an int. */
double weft_time_to_x(WeftRange range, double width, gint64 time_ns);

/* The nanosecond at @x, which is kept between 0 and @width. */
gint64 weft_x_to_time(WeftRange range, double width, double x);
