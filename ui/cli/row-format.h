/* row-format.h: the spelling of rows as text, CSV or JSON. */
#pragma once

#include "table.h"
#include "time-text.h"

typedef enum {
    WEFT_FORMAT_TEXT,
    WEFT_FORMAT_CSV,
    WEFT_FORMAT_JSON,
} WeftFormat;

/* The masks have a bit for each of the first 32 columns. */
typedef struct {
    const WeftTableColumn *columns;
    guint n_columns;
    guint32 for_people;   /* left out of CSV and JSON */
    guint32 for_programs; /* left out of text */
    guint32 verbatim;     /* text that is printable already, and in JSON is a JSON value */
    gboolean is_vertical; /* in text, a row is a paragraph with a line a column */
} WeftRowShape;

typedef struct WeftRowFormat WeftRowFormat;

/* Appends to @out. */
WeftRowFormat *weft_row_format_new(WeftFormat format, const WeftRowShape *shape, WeftTimeStyle time_style,
                                   GString *out);
void weft_row_format_free(WeftRowFormat *self);

/* Makes the columns of text wide enough for a row that is to come. Rows that were not measured widen them later. */
void weft_row_format_measure(WeftRowFormat *self, const WeftTableCell *cells);

void weft_row_format_begin(WeftRowFormat *self);
void weft_row_format_add(WeftRowFormat *self, const WeftTableCell *cells);
void weft_row_format_end(WeftRowFormat *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowFormat, weft_row_format_free)
