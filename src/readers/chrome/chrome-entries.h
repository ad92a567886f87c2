/* chrome-entries.h: turns the entries of a Chrome trace into events, one each. */
#pragma once

#include "event-sink.h"
#include "input-file.h"
#include "json-tree.h"

typedef struct WeftChromeEntries WeftChromeEntries;

/* Both must outlive it. @file is searched for its stack frames when a sample needs them. */
WeftChromeEntries *weft_chrome_entries_new(const WeftInputFile *file, WeftEventSink *sink);
void weft_chrome_entries_free(WeftChromeEntries *self);

/* It is added to every later time. */
void weft_chrome_entries_set_base(WeftChromeEntries *self, gint64 base_ns);

/* For an element of "traceEvents", and one of "samples". They return why it is left out, translated, or NULL. */
const char *weft_chrome_entries_write(WeftChromeEntries *self, const WeftJson *value);
const char *weft_chrome_entries_write_sample(WeftChromeEntries *self, const WeftJson *value);

/* Returns the time of some event, or 0. */
gint64 weft_chrome_entries_finish(WeftChromeEntries *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftChromeEntries, weft_chrome_entries_free)
