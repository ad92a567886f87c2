#include "settings.h"

#include "errors.h"
#include "guest-setting.h"
#include "log-settings.h"
#include "nearest.h"
#include "output-settings.h"

#include <glib/gi18n.h>

#define MAX_THREADS 1024

static const WeftParameter reader = {"reader", NULL, (const char *const[]){"ctf", "babeltrace", NULL}};
static const WeftParameter threads = {"threads", NULL, NULL};
static const WeftParameter sync_mode = {"sync", NULL, (const char *const[]){"auto", "on", "off", NULL}};
static const WeftParameter reference = {"reference", NULL, NULL};
static const WeftParameter guests = {WEFT_GUESTS_KEY, NULL, NULL};
static const WeftParameter of_logs[] = {
    {WEFT_LOG_TIME_COLUMN},
    {WEFT_LOG_NAME_COLUMN},
    {WEFT_LOG_THREAD_COLUMN},
    {WEFT_LOG_TIME_FORMAT},
    {WEFT_LOG_TIME_CLOCK, NULL, (const char *const[]){WEFT_LOG_CLOCKS, NULL}},
    {WEFT_LOG_PATTERN},
    {WEFT_LOG_PARSER},
    {WEFT_LOG_MACHINE, NULL, (const char *const[]){WEFT_LOG_MACHINES, NULL}},
};

static gboolean
have_same_key(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const WeftParameter *)a)->key, ((const WeftParameter *)b)->key);
}

/* Of borrowed WeftParameter. */
static GPtrArray *
list_parameters(const WeftAnalysis *const *analyses, const WeftOutput *const *outputs)
{
    GPtrArray *parameters = g_ptr_array_new();

    g_ptr_array_add(parameters, (gpointer)&reader);
    g_ptr_array_add(parameters, (gpointer)&threads);
    g_ptr_array_add(parameters, (gpointer)&sync_mode);
    g_ptr_array_add(parameters, (gpointer)&reference);
    g_ptr_array_add(parameters, (gpointer)&guests);
    for (gsize i = 0; i < G_N_ELEMENTS(of_logs); i++)
        g_ptr_array_add(parameters, (gpointer)&of_logs[i]);
    for (; analyses != NULL && *analyses != NULL; analyses++) {
        for (guint i = 0; i < (*analyses)->n_parameters; i++)
            g_ptr_array_add(parameters, (gpointer)((*analyses)->parameters + i));
    }
    for (; outputs != NULL && *outputs != NULL; outputs++) {
        for (const WeftOutputParameter *const *each = (*outputs)->parameters; each != NULL && *each != NULL; each++) {
            if (!g_ptr_array_find_with_equal_func(parameters, &(*each)->base, have_same_key, NULL))
                g_ptr_array_add(parameters, (gpointer) & (*each)->base);
        }
    }
    return parameters;
}

static const WeftParameter *
find_parameter(const WeftAnalysis *const *analyses, const WeftOutput *const *outputs, const char *key)
{
    g_autoptr(GPtrArray) parameters = list_parameters(analyses, outputs);

    for (guint i = 0; i < parameters->len; i++) {
        const WeftParameter *parameter = parameters->pdata[i];

        if (g_str_equal(parameter->key, key))
            return parameter;
    }
    return NULL;
}

static gboolean
fail_as_unknown(const char *key, const WeftAnalysis *const *analyses, const WeftOutput *const *outputs, GError **error)
{
    g_autoptr(GPtrArray) parameters = list_parameters(analyses, outputs);
    g_autoptr(GString) keys = g_string_new(NULL);
    WeftNearest nearest = {.wanted = key};

    for (guint i = 0; i < parameters->len; i++) {
        const WeftParameter *parameter = parameters->pdata[i];

        g_string_append_printf(keys, "%s%s", i > 0 ? ", " : "", parameter->key);
        weft_nearest_offer(&nearest, parameter->key);
    }
    if (nearest.best != NULL)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no setting “%s”; did you mean “%s”?"), key,
                    nearest.best);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("there is no setting “%s”; choose from: %s"), key,
                    keys->str);
    return FALSE;
}

static gboolean
check_value(const WeftParameter *parameter, const char *value, GError **error)
{
    if (parameter == &threads && !g_ascii_string_to_unsigned(value, 10, 0, MAX_THREADS, NULL, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("threads cannot be “%s”; give a number up to %d, or 0 for one a core"), value, MAX_THREADS);
        return FALSE;
    }
    if (parameter->choices != NULL && !g_strv_contains(parameter->choices, value)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)parameter->choices);

        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s cannot be “%s”; choose from: %s"), parameter->key,
                    value, choices);
        return FALSE;
    }
    return TRUE;
}

gboolean
weft_settings_check(GHashTable *settings, const WeftAnalysis *const *analyses, const WeftOutput *const *outputs,
                    GError **error)
{
    GHashTableIter iter;
    gpointer key;
    gpointer value;

    if (settings == NULL)
        return TRUE;
    g_hash_table_iter_init(&iter, settings);
    while (g_hash_table_iter_next(&iter, &key, &value)) {
        const WeftParameter *parameter = find_parameter(analyses, outputs, key);

        if (parameter == NULL)
            return fail_as_unknown(key, analyses, outputs, error);
        if (!check_value(parameter, value, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_settings_has_key(const WeftAnalysis *const *analyses, const char *key)
{
    return find_parameter(analyses, NULL, key) != NULL;
}

static const char *
get_value(GHashTable *settings, const WeftParameter *parameter, const char *fallback)
{
    const char *value = settings != NULL ? g_hash_table_lookup(settings, parameter->key) : NULL;

    return value != NULL ? value : fallback;
}

const char *
weft_settings_get_reader(GHashTable *settings)
{
    return get_value(settings, &reader, "");
}

guint
weft_settings_get_n_threads(GHashTable *settings)
{
    return (guint)g_ascii_strtoull(get_value(settings, &threads, "0"), NULL, 10);
}

WeftSyncMode
weft_settings_get_sync_mode(GHashTable *settings, WeftSyncMode fallback)
{
    const char *value = get_value(settings, &sync_mode, NULL);

    if (value == NULL)
        return weft_settings_get_reference(settings) != NULL ? WEFT_SYNC_ON : fallback;
    return g_str_equal(value, "on") ? WEFT_SYNC_ON : g_str_equal(value, "off") ? WEFT_SYNC_OFF : WEFT_SYNC_AUTO;
}

const char *
weft_settings_get_reference(GHashTable *settings)
{
    return get_value(settings, &reference, NULL);
}

GStrv
weft_settings_dup_for_log(GHashTable *settings, const char *const *own)
{
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();

    for (gsize i = 0; i < G_N_ELEMENTS(of_logs); i++) {
        const char *value = get_value(settings, &of_logs[i], weft_log_settings_get(own, of_logs[i].key));
        g_autofree char *pair = g_strconcat(of_logs[i].key, "=", value, NULL);

        if (value != NULL)
            g_strv_builder_add(pairs, pair);
    }
    return g_strv_builder_end(pairs);
}

GStrv
weft_settings_dup_arguments(GHashTable *settings, const WeftAnalysis *analysis)
{
    GStrv arguments = g_new0(char *, analysis->n_parameters + 1);

    for (guint i = 0; i < analysis->n_parameters; i++) {
        const WeftParameter *parameter = &analysis->parameters[i];

        arguments[i] = g_strdup(get_value(settings, parameter, parameter->choices != NULL ? *parameter->choices : ""));
    }
    return arguments;
}
