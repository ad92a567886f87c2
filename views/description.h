/* description.h: an interval, an event or a range in words, for tooltips and the details panel. */
#pragma once

#include "chart-filter.h"
#include "plot.h"
#include "scene.h"
#include "view-model.h"

/* All of its text is printable. */
typedef struct {
    char *title;
    char *figure;  /* the one number that matters most, or "" */
    GArray *facts; /* of WeftFact */
    GStringChunk *titles;
} WeftDescription;

WeftDescription *weft_describe_interval(const WeftViewModel *model, const WeftTimeline *timeline, const WeftRow *row,
                                        WeftInterval interval);

/* How @row spent @range. */
WeftDescription *weft_describe_row(const WeftTimeline *timeline, const WeftRow *row, WeftRange range);

/* The values of @chart over @range. */
WeftDescription *weft_describe_chart(const WeftViewModel *model, const WeftChart *chart, const WeftChartFilter *filter,
                                     WeftRange range);

/* A bin of @plot, or the segment at a point. */
WeftDescription *weft_describe_plot_hit(const WeftViewModel *model, const WeftPlot *plot, const WeftPlotHit *hit);

/* The subject or else the selection; NULL with neither. */
WeftDescription *weft_describe_selection(const WeftViewModel *model, const WeftScene *scene);

/* Whether the subject is a row, and the cursor is where a table or a plot has just put it. */
static inline gboolean
weft_view_model_is_at_span(const WeftViewModel *self)
{
    return self->subject.kind == WEFT_SUBJECT_ROW && self->has_selection && !weft_range_is_empty(self->span) &&
           self->selection.start_ns == self->span.start_ns &&
           (self->selection.end_ns == self->span.start_ns || self->selection.end_ns == self->span.end_ns);
}

/* A row's name and note. */
char *weft_row_dup_label(const WeftRow *self);

/* Who recorded an event, or NULL if that is not known. */
const WeftRow *weft_scene_get_recorder(const WeftScene *self, guint host, int cpu, gint64 time_ns);

/* Takes the texts. It has no facts yet. */
WeftDescription *weft_description_new(char *title, char *figure);
void weft_description_free(WeftDescription *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDescription, weft_description_free)
