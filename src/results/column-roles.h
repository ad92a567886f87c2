/* column-roles.h: what a column is to a comparison, told from its kind and its name. So a new table, in C or in XML,
 * can be compared without saying anything more. */
#pragma once

#include "table.h"

typedef enum {
    WEFT_ROLE_NONE, /* it only describes a row, or differs from run to run, as a tid does */
    WEFT_ROLE_KEY,

    /* Amounts, by what several rows with one key make of them. */
    WEFT_ROLE_SUM,
    WEFT_ROLE_LEAST,
    WEFT_ROLE_MOST,
    WEFT_ROLE_ALONE, /* nothing, as of medians */
} WeftColumnRole;

static inline gboolean
weft_role_is_amount(WeftColumnRole role)
{
    return role >= WEFT_ROLE_SUM;
}

/* One for each column. Keys are the texts and the lasting ids before the first amount, or else the first text. */
WeftColumnRole *weft_columns_dup_roles(const WeftTableColumn *columns, guint n_columns);

/* The amount that says most about a row, or G_MAXUINT if there is none. */
guint weft_columns_find_measure(const WeftTableColumn *columns, const WeftColumnRole *roles, guint n_columns);

/* Whether its cells are the names of hosts. */
gboolean weft_column_names_hosts(const WeftTableColumn *self);
