#include "usage.h"

#include "errors.h"

#include <glib/gi18n.h>

#define MAX_COMPARED 40

gboolean
weft_usage_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_USAGE, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static gsize
count_edits(const char *a, const char *b)
{
    gsize a_length = strnlen(a, MAX_COMPARED);
    gsize b_length = strnlen(b, MAX_COMPARED);
    gsize edits[MAX_COMPARED + 1][MAX_COMPARED + 1];

    for (gsize i = 0; i <= a_length; i++) {
        for (gsize j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            edits[i][j] = MIN(edits[i][j], MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

const char *
weft_usage_find_nearest(const char *typed, const char *const *names)
{
    const char *nearest = NULL;
    gsize n_letters = strlen(typed) - strspn(typed, "-");
    gsize fewest = (n_letters + 1) / 3 + 1;

    for (; *names != NULL; names++) {
        gsize edits = n_letters >= 3 && g_str_has_prefix(*names, typed) ? 1 : count_edits(typed, *names);

        if (edits < fewest) {
            fewest = edits;
            nearest = *names;
        }
    }
    return nearest;
}

gboolean
weft_usage_choose(const char *what, const char *typed, const char *const *names, guint *index, GError **error)
{
    for (*index = 0; names[*index] != NULL; ++*index) {
        if (g_strcmp0(typed, names[*index]) == 0)
            return TRUE;
    }

    g_autofree char *list = g_strjoinv(", ", (char **)names);

    /* A path in its place is the trace, which comes next. */
    if (typed == NULL || strchr(typed, '/') != NULL)
        return weft_usage_fail(error, _("which %s? Choose from: %s"), what, list);

    const char *nearest = weft_usage_find_nearest(typed, names);

    if (nearest != NULL)
        return weft_usage_fail(error, _("there is no %s “%s”; did you mean “%s”? Choose from: %s"), what, typed,
                               nearest, list);
    return weft_usage_fail(error, _("there is no %s “%s”; choose from: %s"), what, typed, list);
}
