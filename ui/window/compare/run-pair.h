/* run-pair.h: a document's viewpoint, and while it is being compared, that of another. The two keep one relative axis,
 * one zoom and one filter. Each has its own selection.
 *
 * "changed" tells that the other has come, loaded further or gone. "aligned" tells of new anchors. "asked" tells that a
 * comparison is out of date, and passes whether that is because the question is another, and not only its scenes.
 * "turned" tells of another current side. */
#pragma once

#include "side.h"
#include "viewpoint.h"

#define WEFT_TYPE_RUN_PAIR (weft_run_pair_get_type())
G_DECLARE_FINAL_TYPE(WeftRunPair, weft_run_pair, WEFT, RUN_PAIR, GObject)

WeftRunPair *weft_run_pair_new(WeftViewpoint *viewpoint);

/* Starts loading the side after, in place of any other. With NULL it is the same traces again. */
void weft_run_pair_open(WeftRunPair *self, const char *const *paths);
void weft_run_pair_close(WeftRunPair *self);

/* For the side after: NULL while nothing is compared, and the second also until there is a scene. */
WeftDocument *weft_run_pair_get_document(WeftRunPair *self, WeftSide side);
WeftViewpoint *weft_run_pair_get_viewpoint(WeftRunPair *self, WeftSide side);

/* The side that the user has last worked in. */
void weft_run_pair_turn_to(WeftRunPair *self, WeftSide side);
WeftViewpoint *weft_run_pair_get_current(WeftRunPair *self);

/* Anchors each side to what is selected in it, and fits both. A remark says why not. */
void weft_run_pair_align(WeftRunPair *self);

/* Likewise, to a range and a thread for each side. Both have a viewpoint. */
void weft_run_pair_anchor(WeftRunPair *self, const WeftRange *anchors, const WeftThreadId *threads);

/* Empty until the sides are aligned. */
WeftRange weft_run_pair_get_anchor(WeftRunPair *self, WeftSide side);

/* That of its anchor, or WEFT_NO_THREAD. */
WeftThreadId weft_run_pair_get_thread(WeftRunPair *self, WeftSide side);

/* What is compared: the selected range if tables follow it, else the anchor's, else the whole. */
WeftRange weft_run_pair_get_range(WeftRunPair *self, WeftSide side);

/* Printable: "cold", or with a thread "cold · indexer (289)". */
char *weft_run_pair_dup_name(WeftRunPair *self, WeftSide side);
