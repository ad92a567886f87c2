#include "event-needs.h"

#include "errors.h"
#include "shell-word.h"

#include <glib/gi18n.h>

#define LEAD N_("Record it with:")

static void
append_command(GString *text, const char *command, const char *list)
{
    if (list != NULL)
        weft_shell_word_append(g_string_append(g_string_append(text, text->len > 0 ? "; " : ""), command), list);
}

gboolean
weft_event_needs_fail(const WeftEventNeeds *self, const char *id, const char *missing, GError **error)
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
    append_command(lttng, "lttng enable-event --userspace ", self->user);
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
