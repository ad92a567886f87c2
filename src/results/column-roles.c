#include "column-roles.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Of the words between its underscores. */
static gboolean
has_word(const WeftTableColumn *column, const char *const *wanted)
{
    g_auto(GStrv) words = g_strsplit(column->name, "_", -1);

    for (char **word = words; *word != NULL; word++) {
        if (g_strv_contains(wanted, *word))
            return TRUE;
    }
    return FALSE;
}

static WeftColumnRole
judge_amount(const WeftTableColumn *column)
{
    if (g_strv_contains(WORDS("to_ns", "bin_ns", "frequency_khz"), column->name))
        return WEFT_ROLE_KEY;
    if (has_word(column, WORDS("min")))
        return WEFT_ROLE_LEAST;

    /* A level is the same thing seen again, and does not add up. */
    if (has_word(column, WORDS("max", "longest")) ||
        g_strv_contains(WORDS("heap_before_bytes", "heap_after_bytes", "workers"), column->name))
        return WEFT_ROLE_MOST;
    if (has_word(column, WORDS("mean", "p50", "p90", "p99", "period", "deadline", "jitter", "accuracy", "offset")))
        return WEFT_ROLE_ALONE;
    if (!weft_column_kind_is_real(column->kind) || has_word(column, WORDS("per", "iops", "energy")) ||
        g_strv_contains(WORDS("share", "cpu_share", "self_share", "total_share"), column->name))
        return WEFT_ROLE_SUM;
    return WEFT_ROLE_ALONE;
}

static WeftColumnRole
judge(const WeftTableColumn *column)
{
    switch (column->kind) {
    case WEFT_COLUMN_TEXT:
        return WEFT_ROLE_KEY;
    case WEFT_COLUMN_ID:
        return has_word(column, WORDS("tid", "pid", "ppid", "vtid", "vpid", "id", "parent", "thread")) ? WEFT_ROLE_NONE
                                                                                                       : WEFT_ROLE_KEY;
    case WEFT_COLUMN_TIME:
    case WEFT_COLUMN_FLAG:
        return WEFT_ROLE_NONE;
    default:
        return judge_amount(column);
    }
}

WeftColumnRole *
weft_columns_dup_roles(const WeftTableColumn *columns, guint n_columns)
{
    WeftColumnRole *roles = g_new(WeftColumnRole, n_columns);
    gboolean is_past_keys = FALSE, has_key = FALSE;

    for (guint i = 0; i < n_columns; i++) {
        /* A table may go by a duration, as a histogram does, or by the time since its start. */
        gboolean follows_host = i == 1 && weft_column_names_hosts(&columns[0]);
        gboolean is_axis = columns[i].kind == WEFT_COLUMN_DURATION &&
                           (i == 0 ? n_columns > 1 : follows_host && g_str_equal(columns[i].name, "offset_ns"));

        roles[i] = is_axis ? WEFT_ROLE_KEY : judge(&columns[i]);
        is_past_keys |= weft_role_is_amount(roles[i]);

        /* A frame of a flame graph is known by its whole path, which comes last because it is long. */
        if (roles[i] == WEFT_ROLE_KEY && is_past_keys && (has_key || columns[i].kind != WEFT_COLUMN_TEXT) &&
            !g_str_equal(columns[i].name, "stack"))
            roles[i] = WEFT_ROLE_NONE;
        has_key |= roles[i] == WEFT_ROLE_KEY;
    }
    return roles;
}

guint
weft_columns_find_measure(const WeftTableColumn *columns, const WeftColumnRole *roles, guint n_columns)
{
    guint best = G_MAXUINT, best_rank = 0;

    for (guint i = 0; i < n_columns; i++) {
        guint rank = g_strv_contains(WORDS("total_ns", "total"), columns[i].name)           ? 4
                     : g_str_equal(columns[i].name, "cycles")                               ? 3
                     : columns[i].kind == WEFT_COLUMN_DURATION && roles[i] == WEFT_ROLE_SUM ? 2
                                                                                            : 1;

        if (weft_role_is_amount(roles[i]) && rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

gboolean
weft_column_names_hosts(const WeftTableColumn *self)
{
    return self->kind == WEFT_COLUMN_TEXT && has_word(self, WORDS("host", "machine"));
}
