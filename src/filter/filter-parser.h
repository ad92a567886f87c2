/* filter-parser.h: from a filter's text to its tree.
 *
 *   filter := any*                      side by side means "and", and binds loosest
 *   any    := all ("||" all)*
 *   all    := term ("&&" term)*
 *   term   := "!" term | "(" any+ ")" | text | text ("&" number)? check | text "&" number
 *   check  := "present" | operator text | "in" text | "in" "(" text ("," text)* ")" */
#pragma once

#include "filter-tree.h"

/* Adds to @filter's arena and tests. */
const WeftFilterNode *weft_filter_parse(WeftFilter *filter, WeftRange range, WeftFilterSpan *place, GError **error);
