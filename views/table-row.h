/* table-row.h: what the cells of a row of any table say about where it belongs, and what is like it. */
#pragma once

#include "scene.h"
#include "view-model.h"

/* Printable, and "" if it is absent. A time is left as its number: how that is told is the caller's choice. */
char *weft_table_cell_format(WeftColumnKind kind, WeftTableCell cell);

/* Likewise as a grid shows it: a time as @model tells it, and a difference with its sign. */
char *weft_table_format_cell(const WeftTableColumn *column, WeftTableCell cell, const WeftViewModel *model);

/* Adds filters that pick out rows like this one by its cell in @column: one for a name, two bounds for an amount. */
void weft_table_add_tests(const WeftTable *self, guint row, guint column, GPtrArray *tests);

/* Whether its rows are about whole processes, rather than the threads that they lead to. */
gboolean weft_table_is_of_processes(const WeftTable *self);

/* The row of the thread in its column "tid", which lives in @range; or else that of the CPU in "cpu". A column "host"
 * or "trace" tells hosts apart. */
gboolean weft_table_find_timeline_row(const WeftTable *self, guint row, const WeftScene *scene, WeftRange range,
                                      guint *view, guint *timeline_row);

/* Likewise the row of the thread that @lead names. */
gboolean weft_lead_find_timeline_row(WeftLead lead, const WeftScene *scene, guint *view, guint *timeline_row);
