/* perfetto-sequence.h: what the packets of one writer say once, and later ones rely on. */
#pragma once

#include "protobuf.h"

/* The fields of InternedData. */
typedef enum {
    WEFT_INTERNED_CATEGORY = 1,
    WEFT_INTERNED_EVENT_NAME = 2,
    WEFT_INTERNED_ARGUMENT_NAME = 3,
    WEFT_INTERNED_SOURCE_LOCATION = 4,
    WEFT_INTERNED_FUNCTION_NAME = 5,
    WEFT_INTERNED_FRAME = 6,
    WEFT_INTERNED_CALL_STACK = 7,
    WEFT_INTERNED_MAPPING_PATH = 17,
    WEFT_INTERNED_MAPPING = 19,
    WEFT_INTERNED_LOG_BODY = 20,
    WEFT_INTERNED_KERNEL_SYMBOL = 26,
    WEFT_INTERNED_ARGUMENT_TEXT = 29,
    WEFT_N_INTERNED_KINDS,
} WeftInternedKind;

typedef struct {
    guint64 id;
    WeftProto message;
    const char *text; /* of the kinds that are an id and a text */
    char *made;       /* what a reader has worked out from it, or NULL; freed with it */
} WeftInterned;

typedef struct {
    gboolean is_whole; /* no packet was lost since it was last cleared */
    gboolean has_begun;
    GArray *clocks; /* of WeftPerfettoOwnClock */
    GHashTable *interned[WEFT_N_INTERNED_KINDS];
    GHashTable *totals; /* of counters that are written as differences, by their tracks */

    guint64 default_clock;
    guint64 default_track;
    GBytes *event_defaults; /* or NULL */
    char *sampled_event;    /* or NULL */

    /* Before there were tracks, a sequence was a thread. */
    gboolean has_thread;
    gint64 pid;
    gint64 tid;
    guint64 time_us;
} WeftPerfettoSequence;

WeftPerfettoSequence *weft_perfetto_sequence_new(void);
void weft_perfetto_sequence_free(WeftPerfettoSequence *self);

/* Forgets what was interned, and the defaults. */
void weft_perfetto_sequence_restart(WeftPerfettoSequence *self);
void weft_perfetto_sequence_intern(WeftPerfettoSequence *self, WeftProto data);
void weft_perfetto_sequence_set_defaults(WeftPerfettoSequence *self, WeftProto defaults);

/* NULL, an empty message and NULL if there is none such. */
WeftInterned *weft_perfetto_sequence_find(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id);
WeftProto weft_perfetto_sequence_get_message(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id);
const char *weft_perfetto_sequence_get_text(const WeftPerfettoSequence *self, WeftInternedKind kind, guint64 id);

/* Adds @step to the counter of @track, and returns the sum. */
double weft_perfetto_sequence_accumulate(WeftPerfettoSequence *self, gconstpointer track, double step);
