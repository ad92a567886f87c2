#include "radix-sort.h"
#include "sql-schema.h"
#include "time-text.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    GArray *items; /* of WeftSortItem, whose tag says whether the key is the bits of a real */
    double percent;
    gboolean has_real;
} Sample;

/* Also for durations, which are read as times on a clock that starts at 0. */
static void
read_instant(sqlite3_context *out, G_GNUC_UNUSED int n_values, sqlite3_value **values)
{
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const WeftExperiment *experiment = sqlite3_user_data(out);
    g_autoptr(GError) error = NULL;
    gint64 time_ns;

    if (text == NULL)
        return;
    if (weft_time_parse(text, experiment != NULL ? weft_experiment_get_range(experiment) : (WeftRange){0}, &time_ns,
                        &error))
        sqlite3_result_int64(out, time_ns);
    else
        sqlite3_result_error(out, error->message, -1);
}

/* The bits of negative reals fall as they rise. It is its own inverse. */
static gint64
straighten(gint64 bits)
{
    return bits < 0 ? bits ^ G_MAXINT64 : bits;
}

static void
add_to_sample(sqlite3_context *out, G_GNUC_UNUSED int n_values, sqlite3_value **values)
{
    Sample *sample = sqlite3_aggregate_context(out, sizeof *sample);
    int type = sqlite3_value_numeric_type(values[0]);
    double percent = sqlite3_value_numeric_type(values[1]) <= SQLITE_FLOAT ? sqlite3_value_double(values[1]) : -1;

    if (sample == NULL) {
        sqlite3_result_error_nomem(out);
    } else if (percent < 0 || percent > 100 || type == SQLITE_TEXT || type == SQLITE_BLOB) {
        sqlite3_result_error(out, _("percentile() takes numbers, and a percentage from 0 to 100"), -1);
    } else if (type != SQLITE_NULL) {
        WeftTableCell cell = type == SQLITE_FLOAT ? weft_table_real(sqlite3_value_double(values[0]))
                                                  : weft_table_integer(sqlite3_value_int64(values[0]));

        if (sample->items == NULL)
            *sample = (Sample){g_array_new(FALSE, FALSE, sizeof(WeftSortItem)), percent};
        sample->has_real |= type == SQLITE_FLOAT;
        g_array_append_vals(sample->items, &(WeftSortItem){(guint64)cell.integer, type == SQLITE_FLOAT}, 1);
    }
}

/* By nearest rank, as in the tables of statistics. */
static void
finish_percentile(sqlite3_context *out)
{
    const Sample *sample = sqlite3_aggregate_context(out, 0);

    if (sample == NULL || sample->items == NULL)
        return;

    g_autoptr(GArray) list = sample->items;
    WeftSortItem *items = (WeftSortItem *)list->data;
    guint rank = (guint)ceil(sample->percent * list->len / 100 - 1e-9);

    for (guint i = 0; i < list->len; i++) {
        gint64 bits = (gint64)items[i].key;

        if (sample->has_real)
            bits = straighten(items[i].tag ? bits : weft_table_real((double)bits).integer);
        items[i].key = weft_sort_key_of_signed(bits);
    }
    weft_radix_sort(items, list->len);

    gint64 chosen = (gint64)weft_sort_key_of_signed((gint64)items[CLAMP(rank, 1, list->len) - 1].key);

    if (sample->has_real)
        sqlite3_result_double(out, weft_table_integer(straighten(chosen)).real);
    else
        sqlite3_result_int64(out, chosen);
}

void
weft_sql_functions_install(sqlite3 *database, WeftExperiment *experiment)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;

    sqlite3_create_function(database, "instant", 1, flags, experiment, read_instant, NULL, NULL);
    sqlite3_create_function(database, "duration", 1, flags, NULL, read_instant, NULL, NULL);
    sqlite3_create_function(database, "percentile", 2, flags, NULL, NULL, add_to_sample, finish_percentile);
}
