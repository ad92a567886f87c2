#include "usage.h"

#include "errors.h"
#include "nearest.h"

#include <glib/gi18n.h>

#define MAX_LISTED 16

gboolean
weft_usage_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_USAGE, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* Only the tables and the views are so many. */
static char *
list_names(const char *const *names)
{
    if (g_strv_length((char **)names) <= MAX_LISTED)
        return g_strjoinv(", ", (char **)names);

    const char *first[MAX_LISTED + 1] = {NULL};

    memcpy(first, names, MAX_LISTED * sizeof *first);

    g_autofree char *start = g_strjoinv(", ", (char **)first);

    return g_strdup_printf(_("%s, or another that “weft list TRACE” shows"), start);
}

gboolean
weft_usage_choose(const char *what, const char *typed, const char *const *names, guint *index, GError **error)
{
    for (*index = 0; names[*index] != NULL; ++*index) {
        if (g_strcmp0(typed, names[*index]) == 0)
            return TRUE;
    }

    g_autofree char *list = list_names(names);

    /* A path in its place is the trace, which comes next. */
    if (typed == NULL || strchr(typed, '/') != NULL)
        return weft_usage_fail(error, _("which %s? Choose from: %s"), what, list);

    const char *nearest = weft_find_nearest(typed, names);

    if (nearest != NULL)
        return weft_usage_fail(error, _("there is no %s “%s”; did you mean “%s”? Choose from: %s"), what, typed,
                               nearest, list);
    return weft_usage_fail(error, _("there is no %s “%s”; choose from: %s"), what, typed, list);
}
