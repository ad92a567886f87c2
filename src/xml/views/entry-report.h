/* entry-report.h: learns, while the rows of a view are made, why any of its entries shows nothing. */
#pragma once

#include "entry-path.h"
#include "view-rows.h"

typedef struct WeftEntryReport WeftEntryReport;

WeftEntryReport *weft_entry_report_new(void);
void weft_entry_report_free(WeftEntryReport *self);

/* These three take a NULL @self, for when nobody asks. The first has the arguments that matched nothing; its @tree is
 * NULL if the entry's analysis has none. */
void weft_entry_report_note_no_match(WeftEntryReport *self, const WeftXmlEntry *entry, WeftPathMatcher *matcher,
                                     WeftStateTree *tree, const WeftPathMatch *from, gboolean unescapes);
void weft_entry_report_note_no_display(WeftEntryReport *self, const WeftViewRow *row);
void weft_entry_report_note_row(WeftEntryReport *self, const WeftViewRow *row);

/* Adds a warning for each entry of @view that gave no row, or only blank ones. */
void weft_entry_report_write(WeftEntryReport *self, const WeftXmlView *view, GPtrArray *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEntryReport, weft_entry_report_free)
