#include "kept-filters.h"

#include "errors.h"
#include "key-file.h"
#include "user-file.h"

#include <glib/gi18n.h>

#define HEAD_GROUP "Weft"
#define FILTERS_GROUP "Filters"
#define FORMAT_VERSION 1

static char *
dup_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "weft", "filters.ini", NULL);
}

static void
clear_kept(gpointer data)
{
    WeftKeptFilter *kept = data;

    g_free(kept->name);
    g_free(kept->text);
}

static int
compare_kept(gconstpointer a, gconstpointer b)
{
    return strverscmp(((const WeftKeptFilter *)a)->name, ((const WeftKeptFilter *)b)->name);
}

GArray *
weft_kept_filters_read(GError **error)
{
    g_autofree char *path = dup_path();
    g_autoptr(GKeyFile) file = weft_key_file_read(path, HEAD_GROUP, FORMAT_VERSION, error);

    if (file == NULL)
        return NULL;

    g_auto(GStrv) names = g_key_file_get_keys(file, FILTERS_GROUP, NULL, NULL);
    GArray *filters = g_array_new(FALSE, FALSE, sizeof(WeftKeptFilter));

    g_array_set_clear_func(filters, clear_kept);

    /* Values are read raw, so that backslashes are the filter's own. */
    for (char **name = names; name != NULL && *name != NULL; name++) {
        WeftKeptFilter kept = {g_strdup(*name), g_strstrip(g_key_file_get_value(file, FILTERS_GROUP, *name, NULL))};

        g_array_append_val(filters, kept);
    }
    g_array_sort(filters, compare_kept);
    return filters;
}

char *
weft_kept_filters_dup_text(const char *name, GError **error)
{
    g_autoptr(GArray) filters = weft_kept_filters_read(error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    if (filters == NULL)
        return NULL;
    for (guint i = 0; i < filters->len; i++) {
        const WeftKeptFilter *kept = &g_array_index(filters, WeftKeptFilter, i);

        if (g_str_equal(kept->name, name))
            return g_strdup(kept->text);
        g_ptr_array_add(names, kept->name);
    }

    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    g_autofree char *path = dup_path();

    if (names->len > 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("no filter is kept as “%s”; there are %s"), name, list);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("no filter is kept as “%s”; %s has none"), name, path);
    return NULL;
}

gboolean
weft_kept_filters_check_name(const char *name, GError **error)
{
    gboolean is_good = *name != '\0' && g_utf8_validate(name, -1, NULL);

    for (const char *at = name; is_good && *at != '\0'; at = g_utf8_next_char(at))
        is_good = g_unichar_isalnum(g_utf8_get_char(at)) || strchr("-_.", *at) != NULL;
    if (!is_good)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            _("a name has only letters, digits, hyphens, underscores and dots"));
    return is_good;
}

gboolean
weft_kept_filters_set(const char *name, const char *text, GError **error)
{
    if (text != NULL && !weft_kept_filters_check_name(name, error))
        return FALSE;

    g_autofree char *path = dup_path();
    g_autoptr(WeftUserFile) target = weft_user_file_lock(path, TRUE, error);
    g_autoptr(GKeyFile) file = target != NULL ? weft_key_file_read(path, HEAD_GROUP, FORMAT_VERSION, error) : NULL;
    g_autofree char *line = text != NULL ? g_strdelimit(g_strdup(text), "\r\n", ' ') : NULL;

    if (file == NULL)
        return FALSE;
    g_key_file_set_integer(file, HEAD_GROUP, "Version", FORMAT_VERSION);
    if (line != NULL)
        g_key_file_set_value(file, FILTERS_GROUP, name, line);
    else
        g_key_file_remove_key(file, FILTERS_GROUP, name, NULL);

    g_autofree char *contents = g_key_file_to_data(file, NULL, NULL);

    return weft_user_file_replace(target, contents, error);
}
