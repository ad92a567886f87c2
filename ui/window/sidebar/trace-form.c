#include "trace-form.h"

#include "adjustment.h"
#include "clocks/guest-choice.h"
#include "synchronization.h"
#include "text.h"
#include "units.h"
#include "workspace/log-dialog.h"

#include <glib/gi18n.h>

struct _WeftTraceForm {
    GtkPopover parent;
    WeftViewpoint *viewpoint;
    guint index;
    gboolean is_host;

    GtkLabel *about;
    GtkEditable *shift;
    GtkLabel *complaint;
    GtkWidget *nudges;
    GtkLabel *nudge_title;
    GtkWidget *clocks;
    GtkWidget *adopt;
    GtkWidget *release;
    GtkWidget *guest;
    GtkBox *guest_choices;
    GtkWidget *remove;
    GtkWidget *log;
};

G_DEFINE_FINAL_TYPE(WeftTraceForm, weft_trace_form, GTK_TYPE_POPOVER)

/* Of WeftTrace, borrowed from the scene. A load only adds traces at the end, so the index holds. */
static GPtrArray *
dup_traces(WeftTraceForm *self)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    GPtrArray *traces = g_ptr_array_new();

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (self->index == (self->is_host ? trace->host : i))
            g_ptr_array_add(traces, (gpointer)trace);
    }
    return traces;
}

static gint64
get_shift(const GPtrArray *traces, guint index)
{
    return index < traces->len ? ((const WeftTrace *)traces->pdata[index])->user_shift_ns : 0;
}

static void
run_action(WeftTraceForm *self, const char *action, GVariant *parameter)
{
    gtk_popover_popdown(GTK_POPOVER(self));
    gtk_widget_activate_action_variant(GTK_WIDGET(self), action, parameter);
}

/* The traces of a host keep their distances. */
static void
move_by(WeftTraceForm *self, gint64 distance_ns)
{
    g_autoptr(GPtrArray) traces = dup_traces(self);
    GVariantBuilder shifts;

    g_variant_builder_init(&shifts, G_VARIANT_TYPE("a(ayx)"));
    for (guint i = 0; i < traces->len; i++) {
        gint64 old_ns = get_shift(traces, i);

        g_variant_builder_add(&shifts, "(^ayx)", ((const WeftTrace *)traces->pdata[i])->path,
                              old_ns + CLAMP(distance_ns, -WEFT_MAX_TIME_NS - old_ns, WEFT_MAX_TIME_NS - old_ns));
    }
    run_action(self, "workspace.shift", g_variant_builder_end(&shifts));
}

static void
on_apply(WeftTraceForm *self)
{
    g_autoptr(GPtrArray) traces = dup_traces(self);
    const char *typed = gtk_editable_get_text(self->shift);
    gint64 shift_ns = 0;

    if (*typed == '\0' || weft_shift_parse(typed, &shift_ns, NULL))
        move_by(self, shift_ns - get_shift(traces, 0));
    else
        gtk_widget_show(GTK_WIDGET(self->complaint));
}

static gint64
get_selected_length(WeftTraceForm *self)
{
    return weft_range_length(weft_viewpoint_get_model(self->viewpoint)->selection);
}

static void
on_earlier(WeftTraceForm *self)
{
    move_by(self, -get_selected_length(self));
}

static void
on_later(WeftTraceForm *self)
{
    move_by(self, get_selected_length(self));
}

static void
on_remove(WeftTraceForm *self)
{
    g_autoptr(GPtrArray) traces = dup_traces(self);
    g_autofree const char **paths = g_new0(const char *, traces->len + 1);

    for (guint i = 0; i < traces->len; i++)
        paths[i] = ((const WeftTrace *)traces->pdata[i])->path;
    run_action(self, "workspace.remove", g_variant_new_bytestring_array(paths, -1));
}

static guint
get_host(WeftTraceForm *self, const WeftExperiment *experiment)
{
    return self->is_host ? self->index : weft_experiment_get_trace(experiment, self->index)->host;
}

static void
on_adopt(WeftTraceForm *self)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    g_autofree char *name =
        g_utf8_make_valid(weft_experiment_get_host(experiment, get_host(self, experiment))->name, -1);

    run_action(self, "workspace.synchronize-to", g_variant_new_string(name));
}

static void
on_release(WeftTraceForm *self)
{
    run_action(self, "workspace.unsynchronize", NULL);
}

/* A host's first trace says what its clock is. Others can still be shifted against that one. */
static gboolean
stands_for_host(WeftTraceForm *self, const WeftExperiment *experiment)
{
    for (guint i = 0; !self->is_host && i < self->index; i++) {
        if (weft_experiment_get_trace(experiment, i)->host == get_host(self, experiment))
            return FALSE;
    }
    return TRUE;
}

/* Packets would undo a shift of a host that they have placed. */
static void
show_clock(WeftTraceForm *self)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    guint host = get_host(self, experiment);
    gboolean has_matches =
        synchronization != NULL && synchronization->clocks[host].n_matches > 0 && stands_for_host(self, experiment);
    gboolean is_placed = has_matches && synchronization->is_applied;

    gtk_widget_set_visible(self->clocks, has_matches);
    gtk_widget_set_visible(self->release, is_placed);
    gtk_widget_set_sensitive(self->adopt, !is_placed || synchronization->clocks[host].reference != host);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->shift)), !is_placed);
    if (is_placed)
        gtk_widget_hide(self->nudges);
    gtk_widget_set_visible(self->guest, stands_for_host(self, experiment) &&
                                            weft_guest_choice_fill(self->guest_choices, experiment, host));
}

static void
on_log(WeftTraceForm *self)
{
    g_autoptr(GPtrArray) traces = dup_traces(self);

    run_action(self, "workspace.edit-log",
               g_variant_new_bytestring_array((const char *[]){((const WeftTrace *)traces->pdata[0])->path}, 1));
}

static void
weft_trace_form_show(GtkWidget *widget)
{
    WeftTraceForm *self = WEFT_TRACE_FORM(widget);
    g_autoptr(GPtrArray) traces = dup_traces(self);
    g_autofree char *about =
        traces->len != 1
            ? g_strdup_printf(ngettext("%u trace of this host", "All %u traces of this host", traces->len), traces->len)
            : weft_text_dup_printable(((const WeftTrace *)traces->pdata[0])->path);
    g_autofree char *shift = weft_format_shift(get_shift(traces, 0));
    g_autofree char *length = weft_format_duration(get_selected_length(self));
    g_autofree char *nudge = g_strdup_printf(_("By the selected %s"), length);

    gtk_label_set_text(self->about, about);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->about), about);
    gtk_editable_set_text(self->shift, shift);
    gtk_label_set_text(self->nudge_title, nudge);
    gtk_widget_hide(GTK_WIDGET(self->complaint));
    gtk_widget_set_visible(self->nudges, weft_view_model_has_range(weft_viewpoint_get_model(self->viewpoint)));
    gtk_widget_set_visible(self->log, traces->len == 1 && weft_trace_is_log(traces->pdata[0]));
    gtk_widget_set_sensitive(self->remove, traces->len < weft_experiment_get_n_traces(
                                                             weft_viewpoint_get_scene(self->viewpoint)->experiment));
    show_clock(self);
    GTK_WIDGET_CLASS(weft_trace_form_parent_class)->show(widget);
    gtk_widget_grab_focus(GTK_WIDGET(self->shift));
}

static void
weft_trace_form_finalize(GObject *object)
{
    g_object_unref(WEFT_TRACE_FORM(object)->viewpoint);
    G_OBJECT_CLASS(weft_trace_form_parent_class)->finalize(object);
}

static void
weft_trace_form_class_init(WeftTraceFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_trace_form_finalize;
    widget_class->show = weft_trace_form_show;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/sidebar/trace-form.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, about);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, shift);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, complaint);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, nudges);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, nudge_title);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, clocks);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, adopt);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, release);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, guest);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, guest_choices);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, remove);
    gtk_widget_class_bind_template_child(widget_class, WeftTraceForm, log);
    gtk_widget_class_bind_template_callback(widget_class, on_log);
    gtk_widget_class_bind_template_callback(widget_class, on_adopt);
    gtk_widget_class_bind_template_callback(widget_class, on_release);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
    gtk_widget_class_bind_template_callback(widget_class, on_earlier);
    gtk_widget_class_bind_template_callback(widget_class, on_later);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void
weft_trace_form_init(WeftTraceForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
weft_trace_form_new(WeftViewpoint *viewpoint, guint index, gboolean is_host)
{
    WeftTraceForm *self = g_object_new(WEFT_TYPE_TRACE_FORM, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->index = index;
    self->is_host = is_host;
    return GTK_WIDGET(self);
}
