#include "row-numbers.h"

#include "containers/containers.h"
#include "errors.h"
#include "row-list.h"

#include <glib/gi18n.h>

/* Far more than a picture holds, and well within what the kernel allows an argument. */
#define MAX_TEXT_SIZE 60000

char *
weft_row_numbers_format(const GArray *rows)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < rows->len && text->len < MAX_TEXT_SIZE;) {
        guint first = g_array_index(rows, guint, i++), last = first;

        for (; i < rows->len && g_array_index(rows, guint, i) == last + 1; i++)
            last++;
        g_string_append_printf(text, "%s%u", text->len > 0 ? "," : "", first + 1);
        if (last > first)
            g_string_append_printf(text, "-%u", last + 1);
    }
    return g_string_free(text, FALSE);
}

GArray *
weft_row_numbers_parse(const WeftTimeline *timeline, const char *text, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    g_auto(GStrv) runs = g_strsplit(text, ",", -1);
    guint n_rows = timeline->rows->len;
    g_autofree guint8 *is_taken = g_malloc0(n_rows + 1);

    for (char **run = runs; *run != NULL; run++) {
        g_auto(GStrv) ends = g_strsplit(*run, "-", 2);
        guint64 first, last;

        if (ends[0] == NULL || n_rows == 0 || !g_ascii_string_to_unsigned(ends[0], 10, 1, n_rows, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, n_rows, &last, NULL)) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("“%s” is not among its rows, which are 1-%u"), *run,
                        n_rows);
            return NULL;
        }
        for (guint row = (guint)first - 1; row < last; is_taken[row++] = TRUE) {
            if (!is_taken[row])
                g_array_append_val(rows, row);
        }
    }
    return g_steal_pointer(&rows);
}

char *
weft_rows_dup_thread_name(const WeftTimeline *timeline, guint row)
{
    const WeftRow *about = weft_timeline_get_row(timeline, row);
    g_autofree char *id = weft_note_dup_host_id(about->note);
    const char *name = *id != '\0' ? id : about->name;
    g_autoptr(GArray) found = weft_rows_search(timeline, name);

    for (guint i = 0; found->len > 1 && i < found->len; i++) {
        if (g_array_index(found, guint, i) == row)
            return g_strdup_printf("%s#%u", name, i + 1);
    }
    return g_strdup(name);
}

GArray *
weft_rows_find_threads(const WeftTimeline *timeline, const char *name)
{
    GArray *found = weft_rows_search(timeline, name);
    const char *mark = strrchr(name, '#');

    if (found->len > 0 || mark == NULL)
        return found;

    g_autofree char *stem = g_strndup(name, (gsize)(mark - name));
    g_autoptr(GArray) all = weft_rows_search(timeline, stem);
    guint64 place;

    if (all->len > 0 && g_ascii_string_to_unsigned(mark + 1, 10, 1, all->len, &place, NULL))
        g_array_append_val(found, g_array_index(all, guint, place - 1));
    return found;
}
