/* external-sort.h: a stable sort of more records than memory holds. Input that is nearly in order is only copied. */
#pragma once

#include <glib.h>

#define WEFT_EXTERNAL_SORT_MEMORY (16u << 20)

typedef struct WeftExternalSort WeftExternalSort;

typedef struct {
    gint64 key;
    const guint8 *data; /* not aligned */
    gsize size;
} WeftSortRecord;

/* What exceeds about @memory bytes goes to a nameless file in @folder, or with NULL in the temporary folder. */
WeftExternalSort *weft_external_sort_new(const char *folder, gsize memory);
void weft_external_sort_free(WeftExternalSort *self);

/* Copies @size bytes, fewer than 2 GiB. A failure to write is reported by weft_external_sort_finish(). */
void weft_external_sort_add(WeftExternalSort *self, gint64 key, gconstpointer data, gsize size);

/* Ends the adding. */
gboolean weft_external_sort_finish(WeftExternalSort *self, GError **error);

/* By rising key, and then in the order of adding. The data is borrowed until the sort is freed. FALSE at the end. */
gboolean weft_external_sort_next(WeftExternalSort *self, WeftSortRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftExternalSort, weft_external_sort_free)
