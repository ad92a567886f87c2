#include "viewpoint.h"

#include "navigation.h"
#include "screen-size.h"

#define ALL_CHANGES G_MAXUINT

struct _WeftViewpoint {
    GObject parent;
    WeftDocument *document;
    WeftViewState state;
    WeftViewState draft;
    WeftFilter *filter;
    WeftSieve *sieve;
    GHashTable *row_choices; /* by id */
};

G_DEFINE_FINAL_TYPE(WeftViewpoint, weft_viewpoint, G_TYPE_OBJECT)

static guint changed_signal, remark_signal;

static gboolean
are_same_subject(const WeftSubject *a, const WeftSubject *b)
{
    return a->kind == b->kind && a->view == b->view && a->row == b->row && a->n_ties == b->n_ties &&
           weft_range_equal(a->interval.range, b->interval.range);
}

static guint
compare_models(const WeftViewModel *a, const WeftViewModel *b)
{
    guint changes = 0;

    if (!weft_range_equal(a->visible, b->visible))
        changes |= WEFT_CHANGE_VISIBLE;
    if (a->has_selection != b->has_selection || !weft_range_equal(a->selection, b->selection))
        changes |= WEFT_CHANGE_SELECTION;
    if (!are_same_subject(&a->subject, &b->subject))
        changes |= WEFT_CHANGE_SUBJECT;
    if (a->focus != b->focus || a->n_chosen != b->n_chosen || memcmp(a->chosen, b->chosen, sizeof a->chosen) != 0)
        changes |= WEFT_CHANGE_THREADS;
    if (a->time_format != b->time_format || weft_view_model_get_zero(a) != weft_view_model_get_zero(b))
        changes |= WEFT_CHANGE_TIME_FORMAT;
    if (!weft_range_equal(a->extent, b->extent))
        changes |= WEFT_CHANGE_OPTIONS;
    return changes;
}

static guint
compare_states(const WeftViewState *a, const WeftViewState *b)
{
    guint changes = compare_models(&a->model, &b->model);

    if (a->name_width != b->name_width || a->row_height != b->row_height || a->hides_idle_rows != b->hides_idle_rows ||
        a->arrow_kinds != b->arrow_kinds || a->shows_drawer != b->shows_drawer ||
        a->shows_sidebar != b->shows_sidebar || a->has_tall_drawer != b->has_tall_drawer ||
        a->tables_follow_selection != b->tables_follow_selection)
        changes |= WEFT_CHANGE_OPTIONS;
    if (a->hides_unmatched != b->hides_unmatched)
        changes |= WEFT_CHANGE_OPTIONS | WEFT_CHANGE_MATCHES;
    if (a->has_pointer != b->has_pointer || a->pointer != b->pointer || !weft_range_equal(a->zoom_band, b->zoom_band))
        changes |= WEFT_CHANGE_POINTER;
    if (a->function != b->function)
        changes |= WEFT_CHANGE_FUNCTION;
    if (a->lit.thread != b->lit.thread || a->lit.kind != b->lit.kind)
        changes |= WEFT_CHANGE_LIT;
    return changes;
}

/* Times such as -1s depend on the scene, so the text is read anew for each. */
static void
start_filter(WeftViewpoint *self, const char *text)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self);
    g_autofree char *stripped = g_strstrip(g_strdup(text));

    g_clear_pointer(&self->filter, weft_filter_unref);
    if (*stripped != '\0')
        self->filter = weft_filter_new(stripped, weft_experiment_get_range(scene->experiment), NULL, NULL);
    weft_sieve_start(self->sieve, self->filter, scene);
}

static void
on_sifted(WeftViewpoint *self)
{
    g_signal_emit(self, changed_signal, 0, WEFT_CHANGE_MATCHES);
}

static void
on_scene_changed(WeftViewpoint *self, const WeftScene *old_scene)
{
    WeftViewModel *model = &self->state.model;
    gboolean follows_end = model->visible.end_ns == model->extent.end_ns &&
                           weft_live_set_get_status(weft_document_get_live(self->document)).n_sessions > 0;

    weft_go_to_scene(model, old_scene, weft_viewpoint_get_scene(self));

    /* An axis that is shared is laid out by whoever shares it. */
    if (!model->has_origin)
        weft_view_model_set_extent(model, weft_document_get_extent(self->document));
    if (follows_end)
        weft_view_model_reveal(model, model->extent.end_ns);
    start_filter(self, weft_viewpoint_get_filter_text(self));
    g_signal_emit(self, changed_signal, 0, ALL_CHANGES);
}

static void
weft_viewpoint_finalize(GObject *object)
{
    WeftViewpoint *self = WEFT_VIEWPOINT(object);

    g_clear_pointer(&self->filter, weft_filter_unref);
    g_object_unref(self->sieve);
    g_hash_table_unref(self->row_choices);
    g_object_unref(self->document);
    G_OBJECT_CLASS(weft_viewpoint_parent_class)->finalize(object);
}

static void
weft_viewpoint_class_init(WeftViewpointClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_viewpoint_finalize;
    changed_signal = g_signal_new("changed", WEFT_TYPE_VIEWPOINT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                  1, G_TYPE_UINT);
    remark_signal = g_signal_new("remark", WEFT_TYPE_VIEWPOINT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_STRING);
}

static void
weft_viewpoint_init(WeftViewpoint *self)
{
    self->state = (WeftViewState){
        .name_width = WEFT_NAME_WIDTH,
        .row_height = weft_screen_get_row_height(),
        .hides_idle_rows = TRUE,
        .arrow_kinds = WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK,
        .shows_sidebar = weft_screen_is_roomy(),
        .shows_drawer = TRUE,
        .tables_follow_selection = TRUE,
    };
    self->row_choices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)weft_row_choices_free);
    self->sieve = g_object_new(WEFT_TYPE_SIEVE, NULL);
    g_signal_connect_object(self->sieve, "changed", G_CALLBACK(on_sifted), self, G_CONNECT_SWAPPED);
}

WeftViewpoint *
weft_viewpoint_new(WeftDocument *document)
{
    WeftViewpoint *self = g_object_new(WEFT_TYPE_VIEWPOINT, NULL);

    self->document = g_object_ref(document);
    weft_view_model_init(&self->state.model, weft_document_get_extent(document));
    g_signal_connect_object(document, "scene-changed", G_CALLBACK(on_scene_changed), self, G_CONNECT_SWAPPED);
    return self;
}

WeftDocument *
weft_viewpoint_get_document(WeftViewpoint *self)
{
    return self->document;
}

const WeftScene *
weft_viewpoint_get_scene(WeftViewpoint *self)
{
    return weft_document_get_scene(self->document);
}

const WeftViewState *
weft_viewpoint_get_state(WeftViewpoint *self)
{
    return &self->state;
}

const WeftViewModel *
weft_viewpoint_get_model(WeftViewpoint *self)
{
    return &self->state.model;
}

WeftTimeline *
weft_viewpoint_find_timeline(WeftViewpoint *self, const char *id)
{
    const WeftView *view = weft_scene_find_view(weft_viewpoint_get_scene(self), id);

    return view != NULL ? view->timeline : NULL;
}

WeftChart *
weft_viewpoint_find_chart(WeftViewpoint *self, const char *id)
{
    const WeftView *view = weft_scene_find_view(weft_viewpoint_get_scene(self), id);

    return view != NULL ? view->chart : NULL;
}

const WeftVerdict *
weft_viewpoint_find_verdict(WeftViewpoint *self, WeftOutputKind kind, const char *id)
{
    return weft_edition_find(weft_document_get_edition(self->document), kind, id);
}

guint
weft_viewpoint_locate_view(WeftViewpoint *self, const char *id)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self);
    const WeftView *view = weft_scene_find_view(scene, id);

    return view != NULL ? (guint)(view - scene->views) : G_MAXUINT;
}

WeftViewState *
weft_viewpoint_edit(WeftViewpoint *self)
{
    self->draft = self->state;
    return &self->draft;
}

void
weft_viewpoint_commit(WeftViewpoint *self)
{
    guint changes = compare_states(&self->state, &self->draft);

    self->state = self->draft;
    if (changes != 0)
        g_signal_emit(self, changed_signal, 0, changes);
}

void
weft_viewpoint_set_filter(WeftViewpoint *self, const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));

    if (g_str_equal(stripped, weft_viewpoint_get_filter_text(self)))
        return;
    start_filter(self, stripped);
    g_signal_emit(self, changed_signal, 0, WEFT_CHANGE_FILTER | (self->filter == NULL ? WEFT_CHANGE_MATCHES : 0));
}

const char *
weft_viewpoint_get_filter_text(WeftViewpoint *self)
{
    return self->filter != NULL ? weft_filter_get_text(self->filter) : "";
}

WeftFilter *
weft_viewpoint_get_filter(WeftViewpoint *self)
{
    return self->filter;
}

WeftSieve *
weft_viewpoint_get_sieve(WeftViewpoint *self)
{
    return self->sieve;
}

void
weft_viewpoint_set_row_choices(WeftViewpoint *self, const char *id, const WeftRowChoices *choices)
{
    if (weft_row_choices_equal(choices, weft_viewpoint_get_row_choices(self, id)))
        return;
    g_hash_table_insert(self->row_choices, g_strdup(id), weft_row_choices_copy(choices));
    g_signal_emit(self, changed_signal, 0, WEFT_CHANGE_ROWS);
}

const WeftRowChoices *
weft_viewpoint_get_row_choices(WeftViewpoint *self, const char *id)
{
    if (!g_hash_table_contains(self->row_choices, id))
        g_hash_table_insert(self->row_choices, g_strdup(id), weft_row_choices_new());
    return g_hash_table_lookup(self->row_choices, id);
}

WeftRange
weft_viewpoint_get_table_range(WeftViewpoint *self)
{
    return self->state.tables_follow_selection && weft_view_model_has_range(&self->state.model)
               ? self->state.model.selection
               : weft_experiment_get_range(weft_viewpoint_get_scene(self)->experiment);
}

void
weft_viewpoint_remark(WeftViewpoint *self, const char *text)
{
    g_signal_emit(self, remark_signal, 0, text);
}

WeftStrip
weft_viewpoint_get_strip(WeftViewpoint *self, int width, int height)
{
    gint64 ready_ns = weft_document_get_ready_time(self->document);

    /* What a shared axis has beyond the trace is shaded, as what is yet to be read is. */
    if (self->state.model.has_origin)
        ready_ns = MIN(ready_ns, weft_document_get_extent(self->document).end_ns);
    return (WeftStrip){{0, 0, width, height}, MIN(self->state.name_width, width / 2), &self->state.model, ready_ns};
}

void
weft_viewpoint_follow(WeftViewpoint *self, GCallback on_change, gpointer follower)
{
    g_signal_connect_object(self, "changed", on_change, follower, G_CONNECT_SWAPPED);
    ((void (*)(gpointer, guint))on_change)(follower, ALL_CHANGES);
}
