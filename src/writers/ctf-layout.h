/* ctf-layout.h: an event class as Babeltrace's, within what CTF 1.8 can say. */
#pragma once

#include "babeltrace-library.h"
#include "event.h"

typedef struct WeftCtfLayout WeftCtfLayout;

WeftCtfLayout *weft_ctf_layout_new(const WeftBabeltrace *bt, const WeftEventClass *class);
void weft_ctf_layout_free(WeftCtfLayout *self);

/* Every event comes here first, to tell which lengths are fixed, and which lengths and choices the field before gives.
 */
void weft_ctf_layout_study(WeftCtfLayout *self, const WeftEvent *event);

/* Adds the class to @stream_class the first time. */
const bt_event_class *weft_ctf_layout_declare(WeftCtfLayout *self, bt_stream_class *stream_class);

void weft_ctf_layout_fill(const WeftCtfLayout *self, const WeftEvent *event, bt_event *filled);

/* @name with nothing that an identifier may not have. */
char *weft_ctf_dup_identifier(const char *name);
