#include "unfolding.h"

#include "critical-path/path-outputs.h"
#include "critical-path/path-timeline.h"
#include "kernel/kernel-analysis.h"
#include "row-choices.h"
#include "stacks/stack-analysis.h"
#include "stacks/stack-set.h"

#include <glib/gi18n.h>

typedef enum {
    THREADS,
    STACKS,
    PATH,
    N_SOURCES,
} SourceKind;

typedef struct {
    WeftTimeline *timeline; /* or NULL */
    guint *places;          /* by its rows: where each is now, or WEFT_NO_ROW */
} Source;

/* Who answers for a row. A heading has only the first. */
typedef struct {
    const WeftOutput *lender; /* NULL for Control Flow's own */
    const WeftTimeline *timeline;
    const WeftRow *row;
} Origin;

typedef struct {
    WeftTimeline base;
    Source sources[N_SOURCES];
    GArray *origins; /* by row */
    GPtrArray *legend;
} Unfolded;

static void
clear(WeftTimeline *timeline)
{
    Unfolded *self = (Unfolded *)timeline;

    for (Source *source = self->sources; source < self->sources + N_SOURCES; source++) {
        g_clear_pointer(&source->timeline, weft_timeline_unref);
        g_free(source->places);
    }
    g_array_unref(self->origins);
    g_ptr_array_unref(self->legend);
}

static Origin
get_origin(const WeftTimeline *timeline, const WeftRow *row)
{
    return g_array_index(((const Unfolded *)timeline)->origins, Origin, row - weft_timeline_get_row(timeline, 0));
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    Origin origin = get_origin(timeline, row);

    origin.timeline->class->add_facts(origin.timeline, origin.row, interval, facts);
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    Origin origin = get_origin(timeline, row);

    return weft_timeline_get_caption(origin.timeline, origin.row, interval);
}

static void
add_arrows_of(const Source *source, const WeftPixelGrid *grid, WeftThreadId thread, guint limit, GArray *arrows)
{
    g_autoptr(GArray) own = weft_timeline_dup_arrows(source->timeline, grid, thread, limit);

    for (guint i = 0; i < own->len; i++) {
        WeftArrow arrow = g_array_index(own, WeftArrow, i);

        arrow.from_row = arrow.from_row != WEFT_NO_ROW ? source->places[arrow.from_row] : WEFT_NO_ROW;
        arrow.to_row = arrow.to_row != WEFT_NO_ROW ? source->places[arrow.to_row] : WEFT_NO_ROW;
        g_array_append_val(arrows, arrow);
    }
}

static void
add_arrows(const WeftTimeline *timeline, const WeftPixelGrid *grid, WeftThreadId thread, guint limit, GArray *arrows)
{
    const Source *sources = ((const Unfolded *)timeline)->sources;

    add_arrows_of(&sources[THREADS], grid, thread, limit, arrows);
    if (sources[PATH].timeline != NULL)
        add_arrows_of(&sources[PATH], grid, thread, limit, arrows);
}

static WeftThreadId
get_running_thread(const WeftTimeline *timeline, guint host, int cpu, gint64 time_ns)
{
    return weft_timeline_get_running_thread(((const Unfolded *)timeline)->sources[THREADS].timeline, host, cpu,
                                            time_ns);
}

static const WeftTimelineClass class = {clear, add_facts, get_caption, .add_arrows = add_arrows,
                                        .get_running_thread = get_running_thread};

static void
take_source(Unfolded *self, SourceKind kind, WeftTimeline *timeline)
{
    self->sources[kind] = (Source){weft_timeline_ref(timeline), g_new(guint, timeline->rows->len)};
    for (guint i = 0; i < timeline->rows->len; i++)
        self->sources[kind].places[i] = WEFT_NO_ROW;
    for (const WeftAttributeType *const *type = timeline->legend; type != NULL && *type != NULL; type++) {
        if (!g_ptr_array_find(self->legend, *type, NULL))
            g_ptr_array_add(self->legend, (gpointer)*type);
    }
}

static guint64
mix_keys(guint64 outer, guint64 inner)
{
    return (outer * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) ^ inner) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9) + 1;
}

static guint
add_row(Unfolded *self, WeftRow row, Origin origin)
{
    WeftThreadId thread = row.thread;

    /* A thread is found by its own row alone. */
    row.thread = origin.lender == NULL ? thread : WEFT_NO_THREAD;

    guint place = weft_timeline_add_row(&self->base, row);

    g_array_index(self->base.rows, WeftRow, place).thread = thread;
    g_array_append_val(self->origins, origin);
    return place;
}

static guint
add_heading(Unfolded *self, guint parent, const WeftOutput *lender)
{
    const WeftRow *above = weft_timeline_get_row(&self->base, parent);
    WeftRow row = {mix_keys(above->key, g_str_hash(lender->id)), _(lender->title), .parent = parent,
                   .host = above->host, .thread = above->thread};

    return add_row(self, row, (Origin){lender});
}

/* It keeps its parent if that was copied too, and else goes under @heading, which Control Flow's own rows lack. */
static guint
add_copy(Unfolded *self, const Source *source, guint index, guint heading)
{
    Origin origin = {NULL, source->timeline, weft_timeline_get_row(source->timeline, index)};
    WeftRow row = *origin.row;

    row.parent =
        row.parent != WEFT_NO_ROW && source->places[row.parent] != WEFT_NO_ROW ? source->places[row.parent] : heading;
    if (heading != WEFT_NO_ROW) {
        row.key = mix_keys(weft_timeline_get_row(&self->base, heading)->key, row.key);
        origin.lender = g_array_index(self->origins, Origin, heading).lender;
    }
    return source->places[index] = add_row(self, row, origin);
}

/* Call Stack repeats the thread's kernel states below its frames; here they are just above. */
static void
add_stack(Unfolded *self, guint parent)
{
    const Source *source = &self->sources[STACKS];
    WeftRow thread = *weft_timeline_get_row(&self->base, parent);
    guint heading = add_heading(self, parent, &weft_call_stack_output);

    for (guint i = 0; i < source->timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(source->timeline, i);

        if (row->thread == thread.thread && (row->key & WEFT_ROW_KEY_OF_STRIP) == 0)
            add_copy(self, source, i, heading);
    }
}

static void
add_path(Unfolded *self, guint parent)
{
    guint heading = add_heading(self, parent, &weft_critical_path_output);

    for (guint i = 0; i < self->sources[PATH].timeline->rows->len; i++)
        add_copy(self, &self->sources[PATH], i, heading);
}

static void
add_rows(Unfolded *self, const GArray *row_keys, guint path_row)
{
    const Source *threads = &self->sources[THREADS];

    for (guint i = 0; i < threads->timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(threads->timeline, i);
        guint place = add_copy(self, threads, i, WEFT_NO_ROW);

        if (weft_row_has_stack(row, threads->timeline, self->sources[STACKS].timeline) &&
            weft_row_keys_have(row_keys, row->key))
            add_stack(self, place);
        if (i == path_row)
            add_path(self, place);
    }
    weft_timeline_finish_rows(&self->base);
}

void
weft_scene_unfold(WeftScene *scene, const WeftUnfolding *unfolding)
{
    WeftView *view = (WeftView *)weft_scene_find_view(scene, weft_control_flow_output.id);

    if (view == NULL || view->timeline == NULL)
        return;

    gboolean has_stacks = unfolding->stacks != NULL && unfolding->row_keys->len > 0;
    guint path_row = unfolding->path != NULL
                         ? weft_timeline_find_thread(view->timeline, weft_path_timeline_get_thread(unfolding->path))
                         : WEFT_NO_ROW;

    if (!has_stacks && path_row == WEFT_NO_ROW)
        return;

    g_autoptr(WeftTimeline) threads = view->timeline;
    Unfolded *self = (Unfolded *)weft_timeline_new(&class, sizeof *self);

    self->origins = g_array_new(FALSE, FALSE, sizeof(Origin));
    self->legend = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    take_source(self, THREADS, threads);
    if (has_stacks)
        take_source(self, STACKS, unfolding->stacks);
    if (path_row != WEFT_NO_ROW)
        take_source(self, PATH, unfolding->path);
    add_rows(self, unfolding->row_keys, path_row);
    self->base.legend = (const WeftAttributeType *const *)self->legend->pdata;
    self->base.can_hide_idle_rows = threads->can_hide_idle_rows;
    if (threads->overlay != NULL)
        weft_timeline_set_overlay(&self->base, threads->overlay);
    else if (path_row != WEFT_NO_ROW && unfolding->path->lies_over != NULL) /* it is no view of the scene */
        weft_timeline_set_overlay(&self->base, unfolding->path);
    view->timeline = &self->base;
}

const WeftOutput *
weft_row_get_lender(const WeftRow *self, const WeftTimeline *timeline)
{
    return timeline->class == &class ? get_origin(timeline, self).lender : NULL;
}

gboolean
weft_row_has_stack(const WeftRow *self, const WeftTimeline *timeline, const WeftTimeline *stacks)
{
    return stacks != NULL && !weft_row_is_lent(self, timeline) &&
           weft_timeline_find_thread(stacks, self->thread) != WEFT_NO_ROW;
}

guint
weft_rows_find_unfolded(const WeftTimeline *timeline, guint row, const WeftOutput *lender)
{
    for (guint i = row + 1; row != WEFT_NO_ROW && i < timeline->rows->len;) {
        const WeftRow *heading = weft_timeline_get_row(timeline, i);

        if (heading->parent != row || !weft_row_is_lent(heading, timeline))
            break;
        if (weft_row_get_lender(heading, timeline) == lender)
            return i;
        i += 1 + heading->n_descendants;
    }
    return WEFT_NO_ROW;
}
