/* row-order.h: hangs a view's rows under those that they name as parents, and puts them in the order shown. */
#pragma once

#include <glib.h>

/* A row that an entry gave below one parent, with the texts of its `id` and `parent`. Either may be NULL. */
typedef struct {
    guint row;
    char *id;
    char *parent_id;
} WeftRowTies;

/* An empty array of WeftRowTies, which owns their texts. */
GArray *weft_row_family_new(void);

/* In both, @rows is of WeftViewRow. */
void weft_row_family_adopt(const GArray *family, GArray *rows);
void weft_view_rows_sort(GArray *rows);
