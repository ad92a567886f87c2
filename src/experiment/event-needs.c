#include "event-needs.h"

#include "errors.h"
#include "experiment-private.h"
#include "shell-word.h"

#include <glib/gi18n.h>

#define LEAD N_("Record it with:")

static void
append_command(GString *text, const char *command, const char *list)
{
    if (list != NULL)
        weft_shell_word_append(g_string_append(g_string_append(text, text->len > 0 ? "; " : ""), command), list);
}

static void
append_contexts(GString *text, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);

    g_string_append(text, "; lttng add-context --userspace");
    for (char **name = names; *name != NULL; name++)
        g_string_append_printf(text, " --type=%s", *name);
}

static void
append_user(GString *text, const WeftEventNeeds *needs)
{
    g_autofree char *contexts = g_strjoin(",", WEFT_USER_CONTEXTS, needs->contexts, NULL);
    g_autofree char *libraries = g_strdup(needs->preload);

    append_command(text, "lttng enable-event --userspace ", needs->user);
    append_contexts(text, contexts);
    if (libraries != NULL)
        g_string_append_printf(text, "; LD_PRELOAD=%s ./program", g_strdelimit(libraries, ",", ':'));
}

gboolean
weft_event_needs_fail(const WeftEventNeeds *self, const WeftAnalysis *base, const WeftExperiment *experiment,
                      const char *id, const char *missing, GError **error)
{
    g_autoptr(GString) weft = g_string_new(NULL);
    g_autoptr(GString) lttng = g_string_new(NULL);

    if (weft_event_needs_is_empty(self)) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, missing);
        return FALSE;
    }
    append_command(weft, "weft record --profile ", id);
    append_command(lttng, "lttng enable-event --kernel ", self->kernel);
    append_command(lttng, "lttng enable-event --kernel --syscall ",
                   g_strcmp0(self->syscalls, "*") == 0 ? "--all" : self->syscalls);
    if (base != NULL && weft_event_needs_has_kernel(self) && !weft_experiment_can_feed(experiment, base))
        append_command(lttng, "lttng enable-event --kernel ", base->events.kernel);
    if (self->user != NULL)
        append_user(lttng, self);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _("%s %s %s, or add to a session: %s"), missing, _(LEAD),
                weft->str, lttng->str);
    return FALSE;
}

char *
weft_event_needs_dup_gist(const char *message)
{
    g_autofree char *lead = g_strconcat(" ", _(LEAD), " weft record ", NULL);
    const char *end = strstr(message, lead);

    return end != NULL ? g_strndup(message, (gsize)(end - message)) : g_strdup(message);
}
