#include "adjustment.h"

#include "errors.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define MAX_LISTED_NAMES 12

static void
adjustment_clear(gpointer data)
{
    g_free(((WeftAdjustment *)data)->path);
}

GArray *
weft_adjustments_new(void)
{
    GArray *self = g_array_new(FALSE, FALSE, sizeof(WeftAdjustment));

    g_array_set_clear_func(self, adjustment_clear);
    return self;
}

const char *
weft_path_get_below(const char *path, const char *folder)
{
    gsize length = strlen(folder);

    if (length == 0 || !g_str_has_prefix(path, folder) ||
        (folder[length - 1] != '/' && path[length] != '/' && path[length] != '\0'))
        return NULL;
    return path + length + (path[length] == '/');
}

static gboolean
fail_as_unknown(const char *typed, const GPtrArray *inputs, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < MIN(inputs->len, MAX_LISTED_NAMES); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", ((const WeftInput *)inputs->pdata[i])->name);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("there is no trace “%s” to shift; give a folder at or above one, or one of: %s%s"), typed, names->str,
                inputs->len > MAX_LISTED_NAMES ? ", …" : "");
    return FALSE;
}

/* A trace that is a link in a folder is known by the link's path, and not by where that leads. */
static gboolean
is_spelled_below(const char *path, const char *folder)
{
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autofree char *whole_folder = g_canonicalize_filename(folder, NULL);

    return weft_path_get_below(whole_path, whole_folder) != NULL;
}

gboolean
weft_adjustments_apply(const GArray *self, GPtrArray *inputs, GError **error)
{
    for (guint i = 0; self != NULL && i < self->len; i++) {
        const WeftAdjustment *adjustment = &g_array_index(self, WeftAdjustment, i);
        g_autofree char *real_path = realpath(adjustment->path, NULL);
        gboolean has_applied = FALSE;

        for (guint j = inputs->len; j-- > 0;) {
            WeftInput *input = inputs->pdata[j];

            if ((real_path == NULL || weft_path_get_below(input->real_path, real_path) == NULL) &&
                !is_spelled_below(input->path, adjustment->path) &&
                (!adjustment->was_typed || weft_path_get_below(input->name, adjustment->path) == NULL))
                continue;
            has_applied = TRUE;
            input->user_shift_ns = adjustment->shift_ns;
            if (adjustment->is_left_out)
                g_ptr_array_remove_index(inputs, j);
        }
        if (adjustment->was_typed && !has_applied)
            return fail_as_unknown(adjustment->path, inputs, error);
    }
    if (inputs->len == 0)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the workspace leaves out all of its traces"));
    return inputs->len > 0;
}

gboolean
weft_shift_parse(const char *text, gint64 *shift_ns, GError **error)
{
    g_autoptr(GString) typed = g_string_new(text + strspn(text, " "));

    g_string_replace(typed, "\u2212", "-", 1);

    /* Around zero, an offset from either end is the length itself. Dates and times of day are no lengths. */
    if (typed->len > 0 && strpbrk(typed->str + 1, ":-") == NULL &&
        weft_time_parse(typed->str, (WeftRange){0}, shift_ns, NULL) && ABS(*shift_ns) < WEFT_MAX_TIME_NS)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("“%s” is not a shift; give a length of time with a unit, such as +1.5ms or -2s"), text);
    return FALSE;
}

char *
weft_format_shift(gint64 shift_ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    GString *text = g_string_new(shift_ns < 0 ? "-" : shift_ns > 0 ? "+" : "");
    guint unit = weft_append_exact_duration(text, ABS(shift_ns));

    g_string_append_printf(text, " %s", units[unit]);
    return g_string_free(text, FALSE);
}
