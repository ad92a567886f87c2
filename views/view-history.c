#include "view-history.h"

#include "navigation.h"
#include "row-list.h"

#define MAX_PLACES 500
#define STEP_GAP_US (700 * G_TIME_SPAN_MILLISECOND)

typedef enum {
    MOVED_NOTHING = 0,
    MOVED_VIEW = 1 << 0,
    MOVED_SELECTION = 1 << 1,
    MOVED_SUBJECT = 1 << 2,
} Move;

/* It names its row by id and key, which outlast the scene. */
typedef struct {
    WeftRange visible;
    gboolean is_whole; /* which stays so as a trace loads */
    gboolean has_selection;
    WeftRange selection;
    WeftThreadId focus;
    WeftSubjectKind kind;
    const char *view; /* interned, or NULL */
    guint64 key;      /* of the row; for an event, its ties */
} Place;

struct WeftViewHistory {
    GArray *places;
    guint present;
    guint last_moves; /* of Move */
    gint64 last_us;
};

WeftViewHistory *
weft_view_history_new(void)
{
    WeftViewHistory *self = g_new0(WeftViewHistory, 1);

    self->places = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Place)), 1);
    return self;
}

void
weft_view_history_free(WeftViewHistory *self)
{
    g_array_unref(self->places);
    g_free(self);
}

static Place *
get_present(const WeftViewHistory *self)
{
    return &g_array_index(self->places, Place, self->present);
}

static Place
make_place(const WeftViewModel *model, const WeftScene *scene)
{
    const WeftSubject *subject = &model->subject;
    Place place = {model->visible,       weft_range_equal(model->visible, model->extent),
                   model->has_selection, model->selection,
                   model->focus,         subject->kind};

    if (weft_view_model_has_row(model)) {
        place.view = g_intern_string(scene->views[subject->view].output->id);
        place.key = weft_scene_get_row(scene, subject->view, subject->row)->key;
    } else if (subject->kind == WEFT_SUBJECT_EVENT) {
        place.key = subject->n_ties;
    }
    return place;
}

static guint
compare_places(const Place *old, const Place *now)
{
    gboolean is_same_selection =
        old->has_selection == now->has_selection && weft_range_equal(old->selection, now->selection);
    gboolean is_same_row = old->view == now->view && old->key == now->key && old->focus == now->focus;
    gboolean is_on_something = now->kind == WEFT_SUBJECT_INTERVAL || now->kind == WEFT_SUBJECT_EVENT;

    return (weft_range_equal(old->visible, now->visible) ? MOVED_NOTHING : MOVED_VIEW) |
           (is_same_selection ? MOVED_NOTHING : MOVED_SELECTION) |
           (is_same_row && (is_same_selection || !is_on_something) ? MOVED_NOTHING : MOVED_SUBJECT);
}

void
weft_view_history_note(WeftViewHistory *self, const WeftViewModel *model, const WeftScene *scene, gint64 now_us)
{
    Place place = make_place(model, scene);
    guint moves = compare_places(get_present(self), &place);

    if (moves == MOVED_NOTHING)
        return;
    if (moves != self->last_moves || (moves & MOVED_SUBJECT) != 0 || now_us - self->last_us > STEP_GAP_US) {
        if (self->present + 1 == MAX_PLACES)
            g_array_remove_index(self->places, 0);
        else
            self->present++;
        g_array_set_size(self->places, self->present + 1);
    }
    *get_present(self) = place;
    self->last_moves = moves;
    self->last_us = now_us;
}

void
weft_view_history_amend(WeftViewHistory *self, const WeftViewModel *model, const WeftScene *scene)
{
    *get_present(self) = make_place(model, scene);
}

void
weft_view_history_end_step(WeftViewHistory *self)
{
    self->last_moves = MOVED_NOTHING;
}

static void
restore_subject(const Place *place, WeftViewModel *model, const WeftScene *scene)
{
    const WeftView *view = place->view != NULL ? weft_scene_find_view(scene, place->view) : NULL;
    guint row = view != NULL && view->timeline != NULL ? weft_rows_find_key(view->timeline, place->key) : WEFT_NO_ROW;

    model->subject = (WeftSubject){WEFT_SUBJECT_NONE};
    if (place->kind == WEFT_SUBJECT_EVENT) {
        model->subject = (WeftSubject){WEFT_SUBJECT_EVENT, .n_ties = place->key};
        if (weft_view_model_find_event(model, scene) >= weft_experiment_get_n_events(scene->experiment))
            model->subject.kind = WEFT_SUBJECT_NONE;
    } else if (row != WEFT_NO_ROW && place->kind == WEFT_SUBJECT_INTERVAL) {
        weft_go_to_interval(model, scene, (guint)(view - scene->views), row, place->selection.start_ns);
    } else if (row != WEFT_NO_ROW) {
        weft_go_to_row(model, scene, (guint)(view - scene->views), row);
    }
}

gboolean
weft_view_history_go(WeftViewHistory *self, int direction, WeftViewModel *model, const WeftScene *scene)
{
    if (direction < 0 ? self->present == 0 : self->present + 1 == self->places->len)
        return FALSE;
    self->present += (guint)direction;

    const Place *place = get_present(self);

    weft_view_model_select(model, place->selection.start_ns, place->selection.end_ns);
    restore_subject(place, model, scene);
    weft_view_model_show(model, place->is_whole ? model->extent : place->visible);
    model->has_selection = place->has_selection;
    model->focus = place->focus;
    weft_view_history_amend(self, model, scene);
    weft_view_history_end_step(self);
    return TRUE;
}
