#include "kept-prompt.h"

#include "job.h"
#include "kept-filters.h"
#include "prompt.h"
#include "text.h"

#include <glib/gi18n.h>

/* Reads the file, or changes it first. */
typedef struct {
    WeftJob base;
    char *name; /* NULL only to read */
    char *text;
    GArray *filters;
    GError *error;
    WeftViewpoint *viewpoint;
} Visit;

static void
run_visit(WeftJob *job)
{
    Visit *visit = (Visit *)job;

    if (visit->name == NULL)
        visit->filters = weft_kept_filters_read(&visit->error);
    else
        weft_kept_filters_set(visit->name, visit->text, &visit->error);
}

static void
clear_visit(WeftJob *job)
{
    Visit *visit = (Visit *)job;

    g_free(visit->name);
    g_free(visit->text);
    g_clear_pointer(&visit->filters, g_array_unref);
    g_clear_error(&visit->error);
    g_clear_object(&visit->viewpoint);
}

/* The queue lasts as long as its owner. */
static void
start_visit(GObject *owner, Visit visit)
{
    WeftJobQueue *jobs = g_object_get_data(owner, "weft-kept-filter-jobs");

    if (jobs == NULL) {
        jobs = weft_job_queue_new(owner);
        g_object_set_data_full(owner, "weft-kept-filter-jobs", jobs, (GDestroyNotify)weft_job_queue_free);
    }
    weft_job_queue_take(jobs, g_memdup2(&visit, sizeof visit));
}

static void
add_choice(WeftPrompt *prompt, const char *title, const char *filter, const char *action, const char *argument)
{
    g_autoptr(GVariant) target = g_variant_ref_sink(g_variant_new_string(argument));
    g_autofree char *detailed = g_action_print_detailed_name(action, target);
    g_autofree char *printable_title = weft_text_dup_printable(title);
    g_autofree char *printable_filter = weft_text_dup_printable(filter);

    weft_prompt_add_choice(prompt, printable_title, printable_filter, NULL, detailed);
}

static void
on_typed(WeftPrompt *prompt, const char *typed, WeftViewpoint *viewpoint)
{
    const GArray *filters = g_object_get_data(G_OBJECT(prompt), "weft-kept-filters");
    const char *present = weft_viewpoint_get_filter_text(viewpoint);
    const WeftKeptFilter *named = NULL;
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < filters->len; i++) {
        const WeftKeptFilter *kept = &g_array_index(filters, WeftKeptFilter, i);

        named = g_str_equal(kept->name, typed) ? kept : named;
        if (strcasestr(kept->name, typed) != NULL)
            add_choice(prompt, kept->name, kept->text, "filter.use", kept->text);
    }
    if (*typed == '\0') {
        weft_prompt_set_note(prompt,
                             *present != '\0'   ? _("Type a new name to keep the present filter")
                             : filters->len > 0 ? _("Type a whole name to forget that filter")
                                                : _("No filter has been kept yet. Write one with /, and name it here."),
                             FALSE);
    } else if (*present != '\0' && !weft_kept_filters_check_name(typed, &error)) {
        weft_prompt_set_note(prompt, error->message, TRUE);
    } else if (*present != '\0') {
        g_autofree char *title = g_strdup_printf(named != NULL ? _("Replace “%s” With") : _("Keep as “%s”"), typed);

        add_choice(prompt, title, present, "filter.keep", typed);
    }
    if (named != NULL) {
        g_autofree char *title = g_strdup_printf(_("Forget “%s”"), typed);

        add_choice(prompt, title, "", "filter.forget", typed);
    }
}

static void
remark_on_error(WeftViewpoint *viewpoint, const GError *error)
{
    g_autofree char *printable = weft_text_dup_printable(error->message);

    weft_viewpoint_remark(viewpoint, printable);
}

static void
finish_reading(WeftJob *job, GObject *origin)
{
    Visit *visit = (Visit *)job;

    if (visit->error != NULL) {
        remark_on_error(visit->viewpoint, visit->error);
    } else if (gtk_widget_get_root(GTK_WIDGET(origin)) != NULL) {
        WeftPrompt *prompt = weft_prompt_new(GTK_WIDGET(origin), _("Name of a filter"));

        g_object_set_data_full(G_OBJECT(prompt), "weft-kept-filters", g_steal_pointer(&visit->filters),
                               (GDestroyNotify)g_array_unref);
        g_signal_connect_object(prompt, "typed", G_CALLBACK(on_typed), visit->viewpoint, 0);
        weft_prompt_show(prompt);
    }
}

void
weft_kept_prompt_show(GtkWidget *origin, WeftViewpoint *viewpoint)
{
    static const WeftJobClass class = {run_visit, finish_reading, clear_visit};

    start_visit(G_OBJECT(origin), (Visit){{&class}, .viewpoint = g_object_ref(viewpoint)});
}

static void
finish_storing(WeftJob *job, GObject *viewpoint)
{
    const Visit *visit = (Visit *)job;
    g_autofree char *text =
        g_strdup_printf(visit->text != NULL ? _("Kept as “%s”") : _("“%s” is forgotten"), visit->name);

    if (visit->error != NULL)
        remark_on_error(WEFT_VIEWPOINT(viewpoint), visit->error);
    else
        weft_viewpoint_remark(WEFT_VIEWPOINT(viewpoint), text);
}

void
weft_kept_prompt_store(WeftViewpoint *viewpoint, const char *name, gboolean forgets)
{
    static const WeftJobClass class = {run_visit, finish_storing, clear_visit};

    start_visit(
        G_OBJECT(viewpoint),
        (Visit){{&class}, g_strdup(name), forgets ? NULL : g_strdup(weft_viewpoint_get_filter_text(viewpoint))});
}
