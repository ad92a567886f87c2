#include "filter-bar.h"

#include "filter-completer.h"
#include "job.h"
#include "kept-prompt.h"
#include "leads.h"
#include "output-settings.h"
#include "units.h"
#include "vocabulary.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define PROGRESS_MS 100

struct _WeftFilterBar {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftFilterCompleter *completer;
    gboolean is_applying;  /* so the change that it hears of is its own */
    gboolean owes_choices; /* once there is a vocabulary */
    guint typing_source;
    guint progress_source;

    WeftJobQueue *jobs;
    WeftVocabulary *vocabulary; /* or NULL */
    gboolean is_vocabulary_stale;
    GError *mistake; /* in the entry's text */
    char *doubt;

    GtkEntry *entry;
    GtkLabel *outcome;
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    GPtrArray *timelines;
    GPtrArray *tables;
    WeftVocabulary *vocabulary;
} Gathering;

G_DEFINE_FINAL_TYPE(WeftFilterBar, weft_filter_bar, GTK_TYPE_BOX)

static const char *
get_text(WeftFilterBar *self)
{
    return gtk_editable_get_text(GTK_EDITABLE(self->entry));
}

static char *
dup_counts(const WeftSifting *sifting, const WeftScene *scene, gboolean is_busy)
{
    GString *text = g_string_new(NULL);
    guint64 n_events = sifting->events != NULL ? weft_event_subset_get_count(sifting->events) : 0;
    g_autofree char *events = weft_format_count(n_events);

    if (sifting->events != NULL)
        g_string_append_printf(text, ngettext("%s event", "%s events", (gulong)n_events), events);
    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        guint64 n_intervals = weft_sifting_count_intervals(sifting, view->timeline);
        g_autofree char *intervals = weft_format_count(n_intervals);

        if (n_intervals > 0)
            g_string_append_printf(g_string_append(text, text->len > 0 ? " · " : ""), _("%s in %s"), intervals,
                                   _(view->output->title));
    }
    if (is_busy)
        return g_string_free(g_string_append(text, text->len > 0 ? "…" : _("Searching…")), FALSE);
    if (n_events > WEFT_MAX_MARKED_EVENTS && sifting->matches->len == 0)
        g_string_append(text, _(", too many to mark in the timelines"));
    if (text->len == 0)
        g_string_append(text, sifting->matches->len > 0 ? _("No state matches") : _("Only tables have these names"));
    return g_string_free(text, FALSE);
}

/* A name that no event has is no cause for doubt if intervals have it. */
static gboolean
has_found_anything(const WeftSifting *sifting)
{
    for (guint i = 0; sifting != NULL && i < sifting->matches->len; i++) {
        if (weft_matches_get_count(sifting->matches->pdata[i]) > 0)
            return TRUE;
    }
    return FALSE;
}

static void
show_outcome(WeftFilterBar *self)
{
    WeftSieve *sieve = weft_viewpoint_get_sieve(self->viewpoint);
    const GError *error = self->mistake != NULL ? self->mistake : weft_sieve_get_error(sieve);
    const WeftSifting *sifting = weft_sieve_get_sifting(sieve);

    if (error != NULL) {
        weft_label_say(self->outcome, error->message, "error");
    } else if (self->doubt != NULL && !has_found_anything(sifting)) {
        weft_label_say(self->outcome, self->doubt, "warning");
    } else if (sifting != NULL) {
        g_autofree char *counts =
            dup_counts(sifting, weft_viewpoint_get_scene(self->viewpoint), weft_sieve_is_busy(sieve));

        weft_label_say(self->outcome, counts, "dim-label");
    } else {
        weft_label_say(self->outcome,
                       weft_sieve_is_busy(sieve) ? _("Searching…")
                                                 : _("Typing dims the rest, and Enter hides it. ↓ lists the names."),
                       "dim-label");
    }
}

/* Where something is missing at the end, it is the last character that is marked. */
static void
mark_mistake(WeftFilterBar *self, WeftFilterSpan place)
{
    const char *text = get_text(self);
    g_autoptr(PangoAttrList) marks = pango_attr_list_new();
    PangoAttribute *attributes[] = {
        pango_attr_underline_new(PANGO_UNDERLINE_ERROR), pango_attr_underline_color_new(0xe000, 0x1b00, 0x2400),
        pango_attr_background_new(0xe000, 0x1b00, 0x2400), pango_attr_background_alpha_new(0x3000)};

    if (place.start == place.end && text[place.end] != '\0')
        place.end = (gsize)(g_utf8_next_char(text + place.end) - text);
    else if (place.start == place.end && place.start > 0)
        place.start = (gsize)(g_utf8_prev_char(text + place.start) - text);
    for (gsize i = 0; i < G_N_ELEMENTS(attributes); i++) {
        attributes[i]->start_index = (guint)place.start;
        attributes[i]->end_index = (guint)place.end;
        pango_attr_list_insert(marks, attributes[i]);
    }
    gtk_entry_set_attributes(self->entry, marks);
}

/* A text with a mistake leaves the last good filter in force. */
static void
check_and_apply(WeftFilterBar *self)
{
    WeftRange range = weft_experiment_get_range(weft_viewpoint_get_scene(self->viewpoint)->experiment);
    WeftFilterSpan place = {0};

    g_clear_error(&self->mistake);
    g_clear_pointer(&self->doubt, g_free);

    g_autoptr(WeftFilter) filter = weft_filter_new(get_text(self), range, &place, &self->mistake);

    if (filter != NULL && self->vocabulary != NULL &&
        weft_vocabulary_check(self->vocabulary, filter, &place, &self->mistake))
        self->doubt = weft_vocabulary_dup_doubt(self->vocabulary, filter);
    if (self->mistake != NULL) {
        mark_mistake(self, place);
    } else {
        g_autoptr(PangoAttrList) none = pango_attr_list_new();

        gtk_entry_set_attributes(self->entry, none);
        self->is_applying = TRUE;
        weft_viewpoint_set_filter(self->viewpoint, get_text(self));
        self->is_applying = FALSE;
    }
    show_outcome(self);
}

static gboolean
is_being_edited(WeftFilterBar *self)
{
    return gtk_widget_is_focus(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(self->entry))));
}

static void
offer_choices(WeftFilterBar *self, gboolean is_asked_for)
{
    self->owes_choices = self->vocabulary == NULL;
    if (self->vocabulary != NULL && is_being_edited(self) && gtk_widget_get_width(GTK_WIDGET(self)) > 0)
        weft_filter_completer_update(self->completer, weft_vocabulary_get_schema(self->vocabulary), is_asked_for);
}

static void
run_gathering(WeftJob *job)
{
    Gathering *gathering = (Gathering *)job;

    gathering->vocabulary = weft_vocabulary_new(gathering->experiment, gathering->timelines, gathering->tables);
}

static void
finish_gathering(WeftJob *job, GObject *owner)
{
    WeftFilterBar *self = WEFT_FILTER_BAR(owner);
    Gathering *gathering = (Gathering *)job;
    WeftVocabulary *old = self->vocabulary;

    self->vocabulary = gathering->vocabulary;
    gathering->vocabulary = old;
    check_and_apply(self);
    if (self->owes_choices)
        offer_choices(self, FALSE);
}

static void
clear_gathering(WeftJob *job)
{
    Gathering *gathering = (Gathering *)job;

    weft_free_in_background(gathering->vocabulary, (GDestroyNotify)weft_vocabulary_free);
    g_ptr_array_unref(gathering->tables);
    g_ptr_array_unref(gathering->timelines);
    weft_experiment_unref(gathering->experiment);
}

static void
gather_vocabulary(WeftFilterBar *self)
{
    static const WeftJobClass class = {run_gathering, finish_gathering, clear_gathering};
    const WeftEdition *edition = weft_document_get_edition(weft_viewpoint_get_document(self->viewpoint));

    if (!self->is_vocabulary_stale || !gtk_widget_get_visible(GTK_WIDGET(self)))
        return;

    Gathering *gathering = g_new(Gathering, 1);

    *gathering = (Gathering){{&class},
                             weft_experiment_ref(edition->scene->experiment),
                             weft_scene_dup_timelines(edition->scene),
                             g_ptr_array_new_with_free_func((GDestroyNotify)weft_output_free)};
    for (guint i = 0; i < edition->verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(edition->verdicts, WeftVerdict, i);
        const WeftOutput *output = verdict->output;
        const WeftVerdict *page =
            output->family != NULL ? weft_edition_find(edition, WEFT_OUTPUT_TABLE, output->family) : verdict;

        if (output->kind == WEFT_OUTPUT_TABLE && page != NULL && page->is_loaded && verdict->reason == NULL)
            g_ptr_array_add(gathering->tables, weft_viewpoint_new_output(self->viewpoint, output, NULL));
    }
    self->is_vocabulary_stale = FALSE;
    weft_job_queue_take(self->jobs, &gathering->base);
}

static gboolean
finish_typing(gpointer data)
{
    WeftFilterBar *self = data;

    self->typing_source = 0;
    check_and_apply(self);
    offer_choices(self, FALSE);
    return G_SOURCE_REMOVE;
}

/* The cursor has yet to move, and a text that is replaced is first emptied. */
static void
on_text_changed(WeftFilterBar *self)
{
    if (self->typing_source == 0 && self->viewpoint != NULL)
        self->typing_source = g_idle_add_full(G_PRIORITY_HIGH, finish_typing, self, NULL);
}

static void
set_hiding(WeftFilterBar *self, gboolean hides_unmatched)
{
    weft_viewpoint_edit(self->viewpoint)->hides_unmatched = hides_unmatched;
    weft_viewpoint_commit(self->viewpoint);
}

static void
leave(WeftFilterBar *self)
{
    gtk_popover_popdown(GTK_POPOVER(self->completer));
    if (is_being_edited(self))
        gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), *get_text(self) != '\0');
}

static void
on_activate(WeftFilterBar *self)
{
    if (self->mistake != NULL) {
        gtk_widget_error_bell(GTK_WIDGET(self));
        return;
    }
    set_hiding(self, TRUE);
    leave(self);
}

static gboolean
on_key(WeftFilterBar *self, guint key, G_GNUC_UNUSED guint code, GdkModifierType modifiers)
{
    if (weft_filter_completer_take_key(self->completer, key))
        return TRUE;
    if (key == GDK_KEY_Down || (key == GDK_KEY_space && (modifiers & GDK_CONTROL_MASK) != 0)) {
        offer_choices(self, TRUE);
    } else if (key == GDK_KEY_Escape) {
        /* What stays in sight is what is in force. */
        if (self->mistake != NULL)
            gtk_editable_set_text(GTK_EDITABLE(self->entry), weft_viewpoint_get_filter_text(self->viewpoint));
        leave(self);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void
on_focus_left(WeftFilterBar *self)
{
    if (self->viewpoint != NULL)
        gtk_popover_popdown(GTK_POPOVER(self->completer));
}

static gboolean
show_progress(gpointer data)
{
    WeftFilterBar *self = data;
    WeftSieve *sieve = weft_viewpoint_get_sieve(self->viewpoint);

    gtk_entry_set_progress_fraction(self->entry,
                                    weft_sieve_is_busy(sieve) ? MAX(weft_sieve_get_progress(sieve), 0.02) : 0);
    if (!weft_sieve_is_busy(sieve))
        self->progress_source = 0;
    return self->progress_source != 0;
}

static void
set_text(WeftFilterBar *self, const char *text)
{
    gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
    leave(self);
    gather_vocabulary(self);
}

static void
on_change(WeftFilterBar *self, guint changes)
{
    gboolean is_new_scene = (changes & WEFT_CHANGE_SCENE) != 0;

    if ((changes & (WEFT_CHANGE_FILTER | WEFT_CHANGE_MATCHES)) == 0)
        return;
    self->is_vocabulary_stale |= is_new_scene;
    if ((changes & WEFT_CHANGE_FILTER) != 0 && !self->is_applying &&
        (!is_new_scene || !gtk_widget_get_visible(GTK_WIDGET(self))))
        set_text(self, weft_viewpoint_get_filter_text(self->viewpoint));
    if (weft_sieve_is_busy(weft_viewpoint_get_sieve(self->viewpoint)) && self->progress_source == 0)
        self->progress_source = g_timeout_add(PROGRESS_MS, show_progress, self);
    gather_vocabulary(self);
    show_outcome(self);
}

static void
on_edit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    WeftFilterBar *self = data;

    set_hiding(self, FALSE);
    gtk_widget_show(GTK_WIDGET(self));
    gtk_entry_grab_focus_without_selecting(self->entry);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
    gather_vocabulary(self);
}

/* Through the entry, so that a mistake in it is pointed at. */
static void
on_use(G_GNUC_UNUSED GSimpleAction *action, GVariant *text, gpointer data)
{
    set_text(data, text != NULL ? g_variant_get_string(text, NULL) : "");
    check_and_apply(data);
}

static void
on_list(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_kept_prompt_show(data, WEFT_FILTER_BAR(data)->viewpoint);
}

static void
on_store(GSimpleAction *action, GVariant *name, gpointer data)
{
    weft_kept_prompt_store(WEFT_FILTER_BAR(data)->viewpoint, g_variant_get_string(name, NULL),
                           g_str_equal(g_action_get_name(G_ACTION(action)), "forget"));
}

static void
weft_filter_bar_dispose(GObject *object)
{
    WeftFilterBar *self = WEFT_FILTER_BAR(object);

    g_clear_handle_id(&self->typing_source, g_source_remove);
    g_clear_handle_id(&self->progress_source, g_source_remove);
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    weft_free_in_background(g_steal_pointer(&self->vocabulary), (GDestroyNotify)weft_vocabulary_free);
    g_clear_error(&self->mistake);
    g_clear_pointer(&self->doubt, g_free);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_filter_bar_parent_class)->dispose(object);
}

static void
weft_filter_bar_class_init(WeftFilterBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_filter_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/navigation/filter-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftFilterBar, entry);
    gtk_widget_class_bind_template_child(widget_class, WeftFilterBar, outcome);
    gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void
weft_filter_bar_init(WeftFilterBar *self)
{
    GtkEventController *keys = gtk_event_controller_key_new(), *focus = gtk_event_controller_focus_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->completer = weft_filter_completer_new(GTK_WIDGET(self), self->entry);
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_focus_left), self);
    gtk_widget_add_controller(GTK_WIDGET(self->entry), keys);
    gtk_widget_add_controller(GTK_WIDGET(self->entry), focus);
}

GtkWidget *
weft_filter_bar_new(WeftViewpoint *viewpoint, GtkWidget *workbench)
{
    static const GActionEntry entries[] = {
        {"edit", on_edit}, {"clear", on_use},       {"use", on_use, "s"},
        {"list", on_list}, {"keep", on_store, "s"}, {"forget", on_store, "s"},
    };
    WeftFilterBar *self = g_object_new(WEFT_TYPE_FILTER_BAR, NULL);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

    self->viewpoint = g_object_ref(viewpoint);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(workbench, "filter", G_ACTION_GROUP(actions));
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
