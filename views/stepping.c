#include "stepping.h"

#include "event-listing.h"
#include "navigation.h"

guint64
weft_view_model_find_search_start(const WeftViewModel *self, const WeftScene *scene, int direction)
{
    if (self->subject.kind == WEFT_SUBJECT_EVENT)
        return weft_view_model_find_event(self, scene) + (direction > 0);
    return weft_event_list_count_before(scene->experiment, weft_view_model_get_cursor(self));
}

static WeftStep
go_by_event(WeftViewModel *model, const WeftScene *scene, const WeftEventSubset *events, int direction)
{
    WeftEventRows all = {scene->experiment}, matching = {scene->experiment, events};
    guint64 count = weft_event_subset_get_count(events);
    guint64 row = weft_event_rows_carry(all, weft_view_model_find_search_start(model, scene, direction), matching);
    gboolean is_at_end = row == (direction > 0 ? count : 0);

    row = (direction > 0 ? row : row + count - 1) % count;
    weft_go_to_event(model, scene, weft_event_rows_carry(matching, row, all));
    return is_at_end ? WEFT_STEPPED_ROUND : WEFT_STEPPED;
}

/* NULL if no interval matches. */
static const WeftView *
choose_view(const WeftViewModel *model, const WeftScene *scene, const WeftSifting *sifting)
{
    const WeftView *best = NULL;
    guint64 most = 0;

    for (guint i = 0; i < scene->n_views; i++) {
        guint64 count = weft_sifting_count_intervals(sifting, scene->views[i].timeline);

        if (count > 0 && weft_view_model_has_row(model) && model->subject.view == i)
            return &scene->views[i];
        best = count > most ? &scene->views[i] : best;
        most = MAX(most, count);
    }
    return best;
}

static WeftStep
go_by_interval(WeftViewModel *model, const WeftScene *scene, guint view, const WeftMatches *matches, int direction)
{
    gboolean is_on_interval = model->subject.kind == WEFT_SUBJECT_INTERVAL && model->subject.view == view;
    gint64 cursor_ns = weft_view_model_get_cursor(model);
    WeftMatchPlace place = {cursor_ns - 1, WEFT_NO_ROW};
    WeftStep step = WEFT_STEPPED;

    if (is_on_interval)
        place = (WeftMatchPlace){cursor_ns, model->subject.row};
    if (!weft_matches_step(matches, direction, &place)) {
        place = (WeftMatchPlace){direction > 0 ? G_MININT64 : G_MAXINT64 - 1};
        step = weft_matches_step(matches, direction, &place) ? WEFT_STEPPED_ROUND : WEFT_NOTHING_TO_STEP_TO;
    }
    if (step != WEFT_NOTHING_TO_STEP_TO)
        weft_go_to_interval(model, scene, view, place.row, place.start_ns);
    return step;
}

WeftStep
weft_go_by_match(WeftViewModel *model, const WeftScene *scene, const WeftSifting *sifting, int direction)
{
    const WeftView *view = choose_view(model, scene, sifting);

    if (sifting->events != NULL && weft_event_subset_get_count(sifting->events) > 0 &&
        (view == NULL || model->subject.kind == WEFT_SUBJECT_EVENT))
        return go_by_event(model, scene, sifting->events, direction);
    if (view == NULL)
        return WEFT_NOTHING_TO_STEP_TO;
    return go_by_interval(model, scene, (guint)(view - scene->views), weft_sifting_find(sifting, view->timeline),
                          direction);
}
