#include "key-file.h"

#include "errors.h"
#include "text-mark.h"

#include <glib/gi18n.h>

/* A comment may be in any encoding, since nothing reads it. */
static gboolean
is_text(const char *text, gsize size)
{
    g_auto(GStrv) lines = g_strsplit(text + weft_text_measure_mark(text), "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        if (*g_strchug(*line) != '#' && !g_utf8_validate(*line, -1, NULL))
            return FALSE;
    }
    return strlen(text) == size;
}

static gboolean
parse(GKeyFile *file, char *text, gsize size, const char *group, int version, GError **error)
{
    if (!is_text(text, size)) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("it is not UTF-8 text; mend or remove it"));
        return FALSE;
    }
    text = g_strstrip(text + weft_text_measure_mark(text));
    if (*text == '\0')
        return TRUE;
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS,
                                   error))
        return FALSE;

    int found = g_key_file_get_integer(file, group, "Version", NULL);

    if (found < 1)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("it has no Version under [%s]; mend or remove it"),
                    group);
    else if (found > version)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("it is of version %d, which needs a newer Weft"), found);
    return found >= 1 && found <= version;
}

GKeyFile *
weft_key_file_read(const char *path, const char *group, int version, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = NULL;
    gsize size;

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&file);
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (!parse(file, text, size, group, version, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&file);
}
