/* table.h: rows of typed cells, in memory: the answer to a question about a range. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_COLUMN_TEXT,
    WEFT_COLUMN_ID,       /* an integer that names something: a tid, a CPU */
    WEFT_COLUMN_COUNT,    /* an integer that counts */
    WEFT_COLUMN_DURATION, /* nanoseconds; its name ends in _ns */
    WEFT_COLUMN_TIME,     /* likewise */
    WEFT_COLUMN_FLAG,
} WeftColumnKind;

typedef struct {
    const char *name;  /* snake_case, for programs */
    const char *title; /* for people; not yet translated */
    WeftColumnKind kind;
} WeftTableColumn;

typedef struct {
    gboolean is_null;
    union {
        gint64 integer;
        const char *text; /* not yet printable; see text.h */
    };
} WeftTableCell;

typedef enum {
    WEFT_LEAD_NONE,
    WEFT_LEAD_ROW,    /* to the row with @key in a timeline of the same analysis */
    WEFT_LEAD_EVENTS, /* to the events that the first cell names */
} WeftLeadKind;

/* Where a row of a table leads. */
typedef struct {
    WeftLeadKind kind;
    guint64 key;
} WeftLead;

typedef struct WeftTable WeftTable;

/* @columns must outlive the table. */
WeftTable *weft_table_new(const WeftTableColumn *columns, guint n_columns);
void weft_table_free(WeftTable *self);

/* @cells has one a column. Text is copied. */
void weft_table_append(WeftTable *self, const WeftTableCell *cells);

/* Of the row that was appended last. */
void weft_table_set_lead(WeftTable *self, WeftLead lead);
WeftLead weft_table_get_lead(const WeftTable *self, guint row);

/* Stable; absent values come last in either direction. */
void weft_table_sort(WeftTable *self, guint column, gboolean is_descending);

const WeftTableColumn *weft_table_get_columns(const WeftTable *self, guint *n_columns);
guint weft_table_get_n_rows(const WeftTable *self);
const WeftTableCell *weft_table_get_row(const WeftTable *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTable, weft_table_free)

static inline WeftTableCell
weft_table_integer(gint64 integer)
{
    return (WeftTableCell){.integer = integer};
}

/* Absent if @text is NULL. */
static inline WeftTableCell
weft_table_text(const char *text)
{
    return (WeftTableCell){.is_null = text == NULL, .text = text};
}

static inline WeftTableCell
weft_table_null(void)
{
    return (WeftTableCell){.is_null = TRUE};
}
