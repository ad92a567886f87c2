/* finding-list.h: diagnostics, marked in a source view's text and listed with the way to each. They move with edits. */
#pragma once

#include "xml-diagnostic.h"

#include <gtksourceview/gtksource.h>

#define WEFT_TYPE_FINDING_LIST (weft_finding_list_get_type())
G_DECLARE_FINAL_TYPE(WeftFindingList, weft_finding_list, WEFT, FINDING_LIST, GtkBox)

typedef enum {
    WEFT_FOUND_IN_TEXT,
    WEFT_FOUND_IN_RUN,
} WeftFindingSource;

/* It starts afresh whenever @view gets another buffer. */
WeftFindingList *weft_finding_list_new(GtkSourceView *view);

/* Replaces those of @source by the ones in @diagnostics that are about @file. */
void weft_finding_list_set(WeftFindingList *self, WeftFindingSource source, const GPtrArray *diagnostics,
                           const char *file);

/* Puts the cursor there and scrolls to it. Its line stands out until the cursor moves on. */
void weft_finding_list_go_to(WeftFindingList *self, WeftXmlPlace place);
