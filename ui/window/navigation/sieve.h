/* sieve.h: finds what a filter matches, off the main thread. "changed" tells of a new outcome. */
#pragma once

#include "scene.h"
#include "sifting.h"

#define WEFT_TYPE_SIEVE (weft_sieve_get_type())
G_DECLARE_FINAL_TYPE(WeftSieve, weft_sieve, WEFT, SIEVE, GObject)

/* The last outcome stays until there is a new one. With NULL for @filter it goes at once, and without a signal. */
void weft_sieve_start(WeftSieve *self, WeftFilter *filter, const WeftScene *scene);

/* NULL if there is none, or if the search failed. While it is busy, this may be of an earlier filter or scene, or
 * lack the timelines. */
const WeftSifting *weft_sieve_get_sifting(WeftSieve *self);
const GError *weft_sieve_get_error(WeftSieve *self);

gboolean weft_sieve_is_busy(WeftSieve *self);

/* From 0 to 1, while it is busy. */
double weft_sieve_get_progress(WeftSieve *self);
