#include "cores.h"

#include "errors.h"

#include <glib/gi18n.h>

#define MIN_KHZ 1e3
#define MAX_KHZ 1e8
#define MAX_RATIO 100.0

/* Both pass over what they read, and the spaces after it. */
static gboolean
take_word(const char **text, const char *word)
{
    if (g_ascii_strncasecmp(*text, word, strlen(word)) != 0)
        return FALSE;
    *text += strlen(word);
    *text += strspn(*text, " \t");
    return TRUE;
}

static gboolean
take_number(const char **text, double *number)
{
    gsize length = strspn(*text, "0123456789.");
    g_autofree char *digits = g_strndup(*text, length);
    char *end = NULL;

    *number = g_ascii_strtod(digits, &end);
    return length > 0 && *end == '\0' && take_word(text, digits);
}

static gboolean
is_ratio(double number)
{
    return number >= 1 / MAX_RATIO && number <= MAX_RATIO;
}

static gboolean
take_frequency(const char **text, WeftCore *core)
{
    double number = 0;

    if (!take_number(text, &number))
        return FALSE;
    if (take_word(text, "%"))
        return is_ratio(core->share = number / 100);
    core->khz = number * (take_word(text, "GHz") ? 1e6 : take_word(text, "MHz") ? 1e3 : take_word(text, "kHz") ? 1 : 0);
    return core->khz >= MIN_KHZ && core->khz <= MAX_KHZ;
}

static gboolean
take_group(const char **text, GArray *cores)
{
    WeftCore core = {0};
    double count = 0;

    if (!take_number(text, &count) || count < 1 || count > WEFT_MAX_CORES - cores->len || count != (guint)count ||
        (take_word(text, "@") && !take_frequency(text, &core)) ||
        (take_word(text, ":") && !(take_number(text, &core.factor) && is_ratio(core.factor))))
        return FALSE;
    for (guint i = 0; i < (guint)count; i++)
        g_array_append_val(cores, core);
    return TRUE;
}

GArray *
weft_cores_parse(const char *key, const char *text, GError **error)
{
    g_autoptr(GArray) cores = g_array_new(FALSE, FALSE, sizeof(WeftCore));
    const char *rest = text + strspn(text, " \t");
    gboolean is_sound = *rest == '\0' || take_group(&rest, cores);

    while (is_sound && take_word(&rest, "+"))
        is_sound = take_group(&rest, cores);
    if (is_sound && *rest == '\0')
        return g_steal_pointer(&cores);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("%s cannot be “%s”; give up to %d cores, as in 4, 4@1.5GHz, or 2@2.4GHz:1.8+4@1.2GHz where the "
                  "first two do 1.8 times the work in a cycle"),
                key, text, WEFT_MAX_CORES);
    return NULL;
}

gboolean
weft_core_parse_frequency(WeftCore *core, const char *key, const char *text, GError **error)
{
    const char *rest = text + strspn(text, " \t");

    if (*rest == '\0' || (take_frequency(&rest, core) && *rest == '\0'))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("%s cannot be “%s”; give a frequency such as 1.5GHz, or a share of the recorded one such as 50%%"),
                key, text);
    return FALSE;
}
