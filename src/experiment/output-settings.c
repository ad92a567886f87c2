#include "output-settings.h"

#include "errors.h"
#include "time-text.h"

#include <glib/gi18n.h>

const WeftOutputParameter weft_search_parameter = {{"search", N_("Part of a name, or /a regular expression/")}};
const WeftOutputParameter weft_during_parameter = {{WEFT_DURING_KEY, N_("Over this time, as FROM..TO")}};

GHashTable *
weft_output_settings_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void
weft_output_settings_take(GHashTable *settings, const char *key, char *value)
{
    g_hash_table_insert(settings, g_strdup(key), value);
}

WeftOutput *
weft_output_new_with(const WeftOutput *self, GHashTable *settings, GCancellable *cancellable)
{
    WeftOutput *copy = g_memdup2(self, sizeof *self);

    copy->settings = settings != NULL ? g_hash_table_ref(settings) : NULL;
    copy->cancellable = cancellable != NULL ? g_object_ref(cancellable) : NULL;
    return copy;
}

void
weft_output_free(WeftOutput *self)
{
    g_clear_pointer(&self->settings, g_hash_table_unref);
    g_clear_object(&self->cancellable);
    g_free(self);
}

const WeftOutputParameter *
weft_output_find_parameter(const WeftOutput *self, const char *key)
{
    for (const WeftOutputParameter *const *each = self->parameters; each != NULL && *each != NULL; each++) {
        if (g_str_equal((*each)->base.key, key))
            return *each;
    }
    return NULL;
}

const char *
weft_output_get_setting(const WeftOutput *self, const WeftOutputParameter *parameter)
{
    const char *value = self->settings != NULL && weft_output_find_parameter(self, parameter->base.key) != NULL
                            ? g_hash_table_lookup(self->settings, parameter->base.key)
                            : NULL;

    return value != NULL ? value : parameter->base.choices != NULL ? parameter->base.choices[0] : "";
}

guint
weft_output_get_choice(const WeftOutput *self, const WeftOutputParameter *parameter)
{
    for (guint i = 0; parameter->base.choices[i] != NULL; i++) {
        if (g_str_equal(parameter->base.choices[i], weft_output_get_setting(self, parameter)))
            return i;
    }
    return 0;
}

gboolean
weft_output_check_offer(const WeftOutput *self, const WeftOutputParameter *parameter, const WeftExperiment *experiment,
                        GError **error)
{
    const char *value = weft_output_get_setting(self, parameter);
    g_auto(GStrv) offers = parameter->dup_offers(experiment);

    if (*value == '\0' || g_strv_contains((const char *const *)offers, value))
        return TRUE;

    g_autofree char *list = g_strjoinv(", ", offers);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s cannot be “%s” in these traces, which have: %s"),
                parameter->base.key, value, list);
    return FALSE;
}

gboolean
weft_output_read_during(const WeftOutput *self, WeftRange whole, WeftRange *range, GError **error)
{
    const char *text = weft_output_get_setting(self, &weft_during_parameter);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);

    if (*text == '\0')
        return TRUE;
    if (ends[1] != NULL && ((*ends[0] != '\0' && !weft_time_parse(ends[0], whole, &range->start_ns, error)) ||
                            (*ends[1] != '\0' && !weft_time_parse(ends[1], whole, &range->end_ns, error)))) {
        g_prefix_error(error, "%s: ", WEFT_DURING_KEY);
        return FALSE;
    }
    if (ends[1] == NULL || (*ends[0] != '\0' && *ends[1] != '\0' && range->end_ns < range->start_ns)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s needs FROM..TO, the earlier first, not “%s”"),
                    WEFT_DURING_KEY, text);
        return FALSE;
    }
    return TRUE;
}

gboolean
weft_output_check_needs(const WeftOutput *self, GError **error)
{
    g_autoptr(GString) ways = g_string_new(NULL);

    for (const WeftOutputParameter *const *each = self->parameters; each != NULL && *each != NULL; each++) {
        if (!(*each)->is_needed)
            continue;
        if (*weft_output_get_setting(self, *each) != '\0')
            return TRUE;
        g_string_append_printf(ways, "%s--set %s=%s", ways->len > 0 ? _(" or ") : "", (*each)->base.key,
                               (*each)->placeholder != NULL ? (*each)->placeholder : _("NAME"));
    }
    if (ways->len > 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s needs %s"), self->id, ways->str);
    return ways->len == 0;
}

gboolean
weft_output_check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    return weft_output_check(self, experiment, error) && weft_output_check_needs(self, error) &&
           (self->check_settings == NULL || self->check_settings(self, experiment, error));
}
