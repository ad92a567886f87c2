#include "event-set.h"

#include "errors.h"
#include "event-needs.h"
#include "kernel/kernel-analysis.h"
#include "nearest.h"
#include "profiles.h"

#include <glib/gi18n.h>

void
weft_strings_add_once(GPtrArray *strings, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(strings, text, g_str_equal, NULL))
        g_ptr_array_add(strings, g_strdup(text));
}

static void
add_list(GPtrArray *strings, const char *prefix, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list != NULL ? list : "", ",", -1);

    for (char **name = names; *name != NULL; name++) {
        g_autofree char *whole = g_strconcat(prefix, *name, NULL);

        weft_strings_add_once(strings, whole);
    }
}

static void
add_needs(WeftEventSet *self, const WeftEventNeeds *needs)
{
    add_list(self->kernel, "", needs->kernel);
    add_list(self->kernel, WEFT_SYSCALL_ENTRY, needs->syscalls);
    add_list(self->kernel, WEFT_SYSCALL_EXIT, needs->syscalls);
    add_list(self->user, "", needs->user);
    add_list(self->contexts, "", needs->user != NULL ? WEFT_USER_CONTEXTS : NULL);
    add_list(self->contexts, "", needs->contexts);
    add_list(self->preload, "", needs->preload);
}

/* An analysis of user space can do without the kernel, and so without root. */
static void
add_analysis(WeftEventSet *self, const WeftAnalysis *analysis)
{
    if (analysis->needs != NULL && weft_event_needs_has_kernel(&analysis->events))
        add_analysis(self, analysis->needs);
    add_needs(self, &analysis->events);
}

gboolean
weft_output_can_be_recorded(const WeftOutput *self)
{
    return !weft_event_needs_is_empty(&self->events) ||
           (self->analyses != NULL && !weft_event_needs_is_empty(&self->analyses[0]->events));
}

static void
add_output(WeftEventSet *self, const WeftOutput *output)
{
    if (output == NULL || g_ptr_array_find(self->outputs, output, NULL))
        return;
    g_ptr_array_add(self->outputs, (gpointer)output);
    if (output->analyses != NULL)
        add_analysis(self, output->analyses[0]);
    else if (weft_event_needs_has_kernel(&output->events))
        add_analysis(self, &weft_kernel_analysis);
    add_needs(self, &output->events);
}

static gboolean
fail_as_unknown(const WeftCatalog *catalog, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++)
        g_ptr_array_add(names, (gpointer)profile->name);

    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);

    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++)
        g_ptr_array_add(names, (gpointer)(*output)->id);

    const char *nearest = weft_find_nearest(name, (const char *const *)names->pdata);

    if (nearest != NULL)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no profile “%s”; did you mean “%s”?"), name,
                    nearest);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("there is no profile “%s”; name a view, a table or one of: %s"), name, list);
    return FALSE;
}

static gboolean
add_name(WeftEventSet *self, const WeftCatalog *catalog, const char *name, GError **error)
{
    const WeftAnalysis *analysis = weft_catalog_find_analysis(catalog, name);
    const WeftOutput *outputs[] = {weft_catalog_find_view(catalog, name), weft_catalog_find_table(catalog, name)};
    gboolean is_known = analysis != NULL;
    gboolean has_events = analysis != NULL && !weft_event_needs_is_empty(&analysis->events);

    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++) {
        for (const char *const *id = profile->outputs; g_str_equal(profile->name, name) && *id != NULL; id++) {
            add_output(self, weft_catalog_find_view(catalog, *id));
            add_output(self, weft_catalog_find_table(catalog, *id));
            has_events = TRUE;
        }
    }
    if (analysis != NULL)
        add_analysis(self, analysis);
    for (guint i = 0; i < G_N_ELEMENTS(outputs); i++) {
        add_output(self, outputs[i]);
        is_known |= outputs[i] != NULL;
        has_events |= outputs[i] != NULL && weft_output_can_be_recorded(outputs[i]);
        if (analysis == NULL && outputs[i] != NULL && outputs[i]->analyses != NULL)
            analysis = outputs[i]->analyses[0];
    }
    if (has_events)
        return TRUE;
    if (!is_known)
        return fail_as_unknown(catalog, name, error);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("“%s” names no events of LTTng or ftrace.%s%s"), name,
                analysis != NULL ? " " : "", analysis != NULL ? _(analysis->missing) : "");
    return FALSE;
}

WeftEventSet *
weft_event_set_new(const WeftCatalog *catalog, const char *const *names, GError **error)
{
    g_autoptr(WeftEventSet) self = g_new(WeftEventSet, 1);
    g_autofree char *list = names != NULL ? g_strjoinv(",", (char **)names) : g_strdup(weft_profiles[0].name);
    g_auto(GStrv) all = g_strsplit(*list != '\0' ? list : " ", ",", -1);

    *self = (WeftEventSet){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_null_terminated(1, g_free, TRUE),
                           g_ptr_array_new()};
    for (char **name = all; *name != NULL; name++) {
        if (!add_name(self, catalog, g_strstrip(*name), error))
            return NULL;
    }
    return g_steal_pointer(&self);
}

void
weft_event_set_free(WeftEventSet *self)
{
    g_ptr_array_unref(self->kernel);
    g_ptr_array_unref(self->user);
    g_ptr_array_unref(self->contexts);
    g_ptr_array_unref(self->preload);
    g_ptr_array_unref(self->outputs);
    g_free(self);
}
