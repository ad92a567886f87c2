/* place-tally.h: counts what is wrong with a binary file, by cause, and keeps the first place of each. */
#pragma once

#include "event-sink.h"

/* Starts zeroed. */
typedef struct {
    gsize offset;   /* of what is being read; the reader moves it */
    GArray *causes; /* or NULL */
} WeftPlaceTally;

/* @cause is translated, and must outlive the tally. */
void weft_place_tally_add(WeftPlaceTally *self, const char *cause);

/* Gives @sink a warning for each cause, such as "a.pftrace: byte 80, and 3 more: a packet is damaged". */
void weft_place_tally_report(const WeftPlaceTally *self, const char *path, WeftEventSink *sink);
void weft_place_tally_clear(WeftPlaceTally *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPlaceTally, weft_place_tally_clear)
