/* printer.h: prints rows as --format, --sort, --limit and -o ask, as they come unless they are to be sorted. */
#pragma once

#include "invocation.h"
#include "row-format.h"

typedef struct {
    WeftFormat format;
    const char *path;
    guint64 limit;
    const char *sort; /* as typed, or NULL */
} WeftPrintOptions;

gboolean weft_print_options_init(WeftPrintOptions *self, const WeftInvocation *invocation, GError **error);

/* How many rows of text are held before the widths of the columns are chosen. Once it holds none, the kinds of the
 * columns may change from row to row. Unless it sorts, it holds none of CSV or JSON. */
#define WEFT_PRINTER_MEASURED_ROWS 20000

typedef struct WeftPrinter WeftPrinter;

/* Fails if there is no such column to sort by. @shape's columns must outlive it. */
WeftPrinter *weft_printer_new(const WeftPrintOptions *options, const WeftRowShape *shape, WeftTimeStyle time_style,
                              GError **error);
void weft_printer_free(WeftPrinter *self);

/* About how many rows are to come, for reports of progress. */
void weft_printer_expect(WeftPrinter *self, guint64 n_rows);

/* FALSE once no more rows are wanted. */
gboolean weft_printer_add(WeftPrinter *self, const WeftTableCell *cells);

/* @footer, unless it is NULL, follows the rows in text. */
gboolean weft_printer_finish(WeftPrinter *self, const char *footer, GError **error);

/* All of the above, for a whole @table, which it may sort. Text leaves out the columns that say nothing in @experiment,
 * which may be NULL. */
gboolean weft_print_table(const WeftPrintOptions *options, WeftTable *table, const WeftExperiment *experiment,
                          WeftTimeStyle time_style, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPrinter, weft_printer_free)
