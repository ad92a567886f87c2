#include "live-address.h"

#include "errors.h"

#include <glib/gi18n.h>

gboolean
weft_path_is_live(const char *path)
{
    return g_str_has_prefix(path, "net://") || g_str_has_prefix(path, "net4://") || g_str_has_prefix(path, "net6://");
}

char *
weft_path_dup_absolute(const char *path, const char *folder)
{
    return weft_path_is_live(path) ? g_strdup(path) : g_canonicalize_filename(path, folder);
}

static char *
dup_group(const GMatchInfo *match, int number)
{
    g_autofree char *text = g_match_info_fetch(match, number);

    return text != NULL && *text != '\0' ? g_steal_pointer(&text) : NULL;
}

/* An address that is only a relay daemon's passes, so that its sessions get listed. */
gboolean
weft_live_address_parse(WeftLiveAddress *self, const char *text, GError **error)
{
    g_autoptr(GRegex) form = g_regex_new("^((net4?://[^/:\\[\\s]+(?::([0-9]+))?)(?:|/.*?))/*"
                                         "(?:#([0-9a-f]{" G_STRINGIFY(WEFT_VISIT_LENGTH) "})(?:/(.*))?)?$",
                                         G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gboolean is_good = g_regex_match(form, text, 0, &match);
    g_autofree char *port = is_good ? dup_group(match, 3) : NULL;

    *self = (WeftLiveAddress){0};
    if (!is_good || (port != NULL && !g_ascii_string_to_unsigned(port, 10, 1, G_MAXUINT16, NULL, NULL))) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: a live session is written net://HOST[:PORT]/host/TARGET/SESSION, where HOST is a name or an "
                      "IPv4 address"),
                    text);
        return FALSE;
    }
    *self = (WeftLiveAddress){dup_group(match, 2), dup_group(match, 1), dup_group(match, 4), dup_group(match, 5)};
    return TRUE;
}

void
weft_live_address_clear(WeftLiveAddress *self)
{
    g_free(self->relay);
    g_free(self->url);
    g_free(self->visit);
    g_free(self->trace);
}
