#include "guest-setting.h"

#include "errors.h"

#include <glib/gi18n.h>

static gboolean
find_host(const WeftExperiment *experiment, const char *name, guint *host, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (*host = 0; *host < weft_experiment_get_n_hosts(experiment); ++*host) {
        const char *own = weft_experiment_get_host(experiment, *host)->name;

        if (g_str_equal(own, name))
            return TRUE;
        g_string_append_printf(names, "%s%s", names->len > 0 && *own != '\0' ? ", " : "", own);
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("guests: there is no host “%s”; choose from: %s"), name,
                names->str);
    return FALSE;
}

static gboolean
closes_circle(const WeftParty *parties, guint n_hosts, guint guest, guint parent)
{
    for (; parent != guest && parties[parent].tie.kind != WEFT_TIE_NONE && n_hosts > 0; n_hosts--)
        parent = parties[parent].tie.parent;
    return parent == guest;
}

static gboolean
apply_one(const char *item, const WeftExperiment *experiment, WeftParty *parties, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(item, ":", 2);
    char *slash = sides[1] != NULL ? strrchr(g_strstrip(sides[1]), '/') : NULL;
    WeftGuestTie tie = {slash != NULL ? WEFT_TIE_SETTING : WEFT_TIE_NONE};
    guint guest;

    if (slash != NULL ? !g_ascii_string_to_signed(g_strstrip(slash + 1), 10, 1, G_MAXINT32, &tie.id, NULL)
                      : g_strcmp0(sides[1], WEFT_NOBODYS_GUEST) != 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("guests cannot be “%s”; give GUEST:HOST/PID or GUEST:none, with commas between several"), item);
        return FALSE;
    }
    if (slash != NULL)
        *slash = '\0';
    if (!find_host(experiment, g_strstrip(sides[0]), &guest, error) ||
        (slash != NULL && !find_host(experiment, g_strstrip(sides[1]), &tie.parent, error)))
        return FALSE;
    if (slash != NULL && closes_circle(parties, weft_experiment_get_n_hosts(experiment), guest, tie.parent)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("guests: with “%s”, %s would run inside itself"), item,
                    sides[0]);
        return FALSE;
    }
    for (guint other = 0; slash != NULL && other < weft_experiment_get_n_hosts(experiment); other++) {
        if (other != guest && memcmp(&parties[other].tie, &tie, sizeof tie) == 0) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("guests: %s and %s cannot be the same process"),
                        weft_experiment_get_host(experiment, other)->name, sides[0]);
            return FALSE;
        }
    }
    parties[guest].tie = tie;
    parties[guest].is_corrected = TRUE;
    return TRUE;
}

gboolean
weft_guest_setting_apply(const char *text, const WeftExperiment *experiment, WeftParty *parties, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text != NULL ? text : "", ",", -1);
    gboolean is_sound = TRUE;

    for (char **item = items; *item != NULL; item++) {
        if (*g_strstrip(*item) != '\0' && !apply_one(*item, experiment, parties, is_sound ? error : NULL))
            is_sound = FALSE;
    }
    return is_sound;
}

char *
weft_guest_setting_dup_with(const char *text, const char *guest, const char *choice)
{
    g_auto(GStrv) items = g_strsplit(text != NULL ? text : "", ",", -1);
    g_autofree char *prefix = g_strconcat(guest, ":", NULL);
    GString *out = g_string_new(NULL);

    for (char **item = items; *item != NULL; item++) {
        if (*g_strstrip(*item) != '\0' && !g_str_has_prefix(*item, prefix))
            g_string_append_printf(out, "%s%s", out->len > 0 ? "," : "", *item);
    }
    if (*choice != '\0')
        g_string_append_printf(out, "%s%s%s", out->len > 0 ? "," : "", prefix, choice);
    return g_string_free(out, FALSE);
}
