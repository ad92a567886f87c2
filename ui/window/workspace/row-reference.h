/* row-reference.h: names a row in a workspace. Rows' keys and threads' ids change with the traces and the release, so
 * it goes by what the user sees. */
#pragma once

#include "node.h"
#include "scene.h"

WeftNode *weft_row_reference_new(const WeftScene *scene, guint view, guint row);

/* Of rows that are alike, such as two lives of one tid, it takes that which exists at @time_ns. @self may be NULL. */
gboolean weft_row_reference_find(const WeftNode *self, const WeftScene *scene, gint64 time_ns, guint *view, guint *row);

/* By its row. They return NULL and WEFT_NO_THREAD if there is none. */
WeftNode *weft_thread_reference_new(const WeftScene *scene, WeftThreadId thread);
WeftThreadId weft_thread_reference_find(const WeftNode *self, const WeftScene *scene, gint64 time_ns);

/* A list, for the rows of @view that have one of @keys, as in WeftRowChoices; NULL if there are none. Those of
 * the @earlier list that the scene lacks stay in it, since their trace may be half read or left out for now. */
WeftNode *weft_row_references_new(const WeftScene *scene, guint view, const GArray *keys, const WeftNode *earlier);

/* The reverse, in one pass however long the list. Rows that are alike all match. @list may be NULL. */
void weft_row_references_add_keys(const WeftNode *list, const WeftScene *scene, guint view, GArray *keys);
