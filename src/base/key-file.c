#include "key-file.h"

#include "errors.h"
#include "text-mark.h"

#include <glib/gi18n.h>

gboolean
weft_key_file_load_versioned(GKeyFile *file, char *text, const char *group, int version, GError **error)
{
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
