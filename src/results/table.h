/* table.h: rows of typed cells: the answer to a question about a range. One thread at a time. */
#pragma once

#include "range.h"

typedef enum {
    WEFT_COLUMN_TEXT,
    WEFT_COLUMN_ID,       /* an integer that names something: a tid, a CPU */
    WEFT_COLUMN_COUNT,    /* an integer that counts */
    WEFT_COLUMN_DURATION, /* nanoseconds; its name ends in _ns */
    WEFT_COLUMN_TIME,     /* likewise */
    WEFT_COLUMN_FLAG,
    WEFT_COLUMN_REAL,
    WEFT_COLUMN_SHARE, /* a real that people read as a percentage */
} WeftColumnKind;

static inline gboolean
weft_column_kind_is_real(WeftColumnKind kind)
{
    return kind == WEFT_COLUMN_REAL || kind == WEFT_COLUMN_SHARE;
}

typedef struct {
    const char *name;  /* snake_case, for programs */
    const char *title; /* for people; not yet translated */
    WeftColumnKind kind;
    gboolean is_for_programs; /* people see the same in another column */
    gboolean is_difference;   /* people see it with its sign */
} WeftTableColumn;

typedef struct {
    gboolean is_null;
    union {
        gint64 integer;
        double real;
        const char *text; /* not yet printable; see text.h */
    };
} WeftTableCell;

typedef enum {
    WEFT_LEAD_NONE,
    WEFT_LEAD_ROW,    /* to the row with @key in a timeline of the same analysis */
    WEFT_LEAD_EVENTS, /* to the events that the first cell names */
    WEFT_LEAD_RANGE,  /* to @range; on the row with @key, as above, unless that is 0 */
} WeftLeadKind;

/* Where a row of a table leads. */
typedef struct {
    WeftLeadKind kind;
    guint64 key;
    WeftRange range;
    const char *function; /* that it is about, as the setting of that name takes it; or NULL */

    /* Whose @range it is, where the row's cells do not say. */
    gint32 tid;       /* or 0 */
    const char *part; /* the name of its host or trace, or NULL */
} WeftLead;

typedef struct WeftTable WeftTable;

/* @columns must outlive the table. */
WeftTable *weft_table_new(const WeftTableColumn *columns, guint n_columns);

/* Likewise, but they need not. */
WeftTable *weft_table_new_with_copies(const WeftTableColumn *columns, guint n_columns);

typedef struct WeftTableSource WeftTableSource;

/* Rows that are read when they are asked for: the first member of its owner's structure. Text lasts as long as it. */
struct WeftTableSource {
    WeftTableCell (*get_cell)(WeftTableSource *self, guint32 row, guint column);
    WeftLead (*get_lead)(WeftTableSource *self, guint32 row);
    void (*free)(WeftTableSource *self);
};

/* Takes @source, and @rows, an array of guint32 that says which of its rows to show. Nothing may be appended. */
WeftTable *weft_table_new_for_source(const WeftTableColumn *columns, guint n_columns, WeftTableSource *source,
                                     GArray *rows);
void weft_table_free(WeftTable *self);

/* @cells has one a column. Text is copied. */
void weft_table_append(WeftTable *self, const WeftTableCell *cells);

/* Of the row that was appended last. Text is copied. */
void weft_table_set_lead(WeftTable *self, WeftLead lead);
WeftLead weft_table_get_lead(const WeftTable *self, guint row);

/* Stable; absent values come last in either direction. */
void weft_table_sort(WeftTable *self, guint column, gboolean is_descending);

/* Drops each row whose bit in @bits, counting from the lowest of the first word, is not set. */
void weft_table_keep_rows(WeftTable *self, const guint64 *bits);

const WeftTableColumn *weft_table_get_columns(const WeftTable *self, guint *n_columns);
guint weft_table_get_n_rows(const WeftTable *self);
WeftTableCell weft_table_get_cell(const WeftTable *self, guint row, guint column);

/* Borrowed until the next call. */
const WeftTableCell *weft_table_get_row(const WeftTable *self, guint row);

/* For an amount that is not absent: "+1.200 ms", "-3", "0". */
char *weft_table_format_difference(WeftColumnKind kind, WeftTableCell cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTable, weft_table_free)

static inline WeftTableCell
weft_table_integer(gint64 integer)
{
    return (WeftTableCell){.integer = integer};
}

static inline WeftTableCell
weft_table_real(double real)
{
    return (WeftTableCell){.real = real};
}

/* Absent if @text is NULL. */
static inline WeftTableCell
weft_table_text(const char *text)
{
    return (WeftTableCell){.is_null = text == NULL, .text = text};
}

/* Absent if @text is empty. */
static inline WeftTableCell
weft_table_text_if_any(const char *text)
{
    return weft_table_text(*text != '\0' ? text : NULL);
}

static inline WeftTableCell
weft_table_null(void)
{
    return (WeftTableCell){.is_null = TRUE};
}

static inline WeftTableCell
weft_table_integer_if(gboolean is_known, gint64 integer)
{
    return is_known ? weft_table_integer(integer) : weft_table_null();
}
