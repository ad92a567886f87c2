/* store.h: the events of one trace in time order, as far as they have been imported. Immutable. */
#pragma once

#include "block-file.h"
#include "block-writer.h"
#include "chunk.h"
#include "clock-map.h"

/* Clock ids of traces that know no boot id: CLOCK_MONOTONIC of the trace's host, and the time since a program began. */
#define WEFT_CLOCK_MONOTONIC "monotonic"
#define WEFT_CLOCK_UPTIME "uptime"

typedef struct {
    const char *format;    /* "ctf-1.8" */
    const char *host_name; /* or "" */
    const char *clock_id;  /* the same for traces that read one counter (LTTng: the boot id), or "" */
    guint64 clock_frequency_hz;
    gint64 clock_offset_ns; /* already added to every time */
    gboolean has_clock;     /* if not, an event's time is its number */
    guint n_cpus;           /* one more than the highest that has a buffer, or 0 */
    WeftRange expected;     /* about what the range will be once all is imported; empty if not known */
} WeftTraceInfo;

/* Somewhere in @range events of @channel are missing. */
typedef struct {
    WeftRange range;   /* empty where the trace does not say when */
    guint64 n_events;  /* 0 where the trace does not count them */
    guint64 n_packets; /* if not 0, nothing of that buffer was kept in @range */
    gint32 cpu;        /* or WEFT_NO_CPU */
    guint32 channel : 31;
    guint32 is_damage : 1; /* the tracer may have kept them, but they cannot be read; a warning says why */
} WeftLoss;

/* By start, for sorting. */
int weft_loss_compare(gconstpointer a, gconstpointer b);

typedef struct WeftStore WeftStore;

/* @earlier is the store of a shorter view of the same file, or NULL. Its classes and chunks keep their indices. */
WeftStore *weft_store_new(WeftBlockFile *file, const WeftStore *earlier, GError **error);

/* The same events @shift_ns later; they are not copied. NULL if that is beyond WEFT_MAX_TIME_NS. */
WeftStore *weft_store_new_shifted(const WeftStore *store, gint64 shift_ns);

/* Writes and seals a file with the times of the events of @self as @clock maps them. */
gboolean weft_store_write_times(const WeftStore *self, const WeftClockMap *clock, WeftBlockWriter *out,
                                GCancellable *cancellable, GError **error);

/* The same events at those @times. NULL if they are another store's. */
WeftStore *weft_store_new_retimed(const WeftStore *store, const WeftClockMap *clock, WeftBlockFile *times);

WeftStore *weft_store_ref(WeftStore *self);
void weft_store_unref(WeftStore *self);

/* FALSE while the import runs, and for good if it was cut off. */
gboolean weft_store_is_complete(const WeftStore *self);

const WeftTraceInfo *weft_store_get_info(const WeftStore *self);

/* What the tracer said of its surroundings, such as "kernel_release"; numbers are in decimal. NULL if absent. */
const char *weft_store_get_environment(const WeftStore *self, const char *key);
const char *const *weft_store_get_environment_keys(const WeftStore *self);

/* Only classes that have events. Several may share a name. */
guint weft_store_get_n_classes(const WeftStore *self);
const WeftEventClass *weft_store_get_class(const WeftStore *self, guint index);

guint weft_store_get_n_chunks(const WeftStore *self);
const WeftChunk *weft_store_get_chunk(const WeftStore *self, guint index);

/* The index of the chunk that holds @event, or the number of chunks if none does. */
guint weft_store_find_chunk(const WeftStore *self, guint64 event);

guint64 weft_store_get_n_events(const WeftStore *self);

/* From the first event to one nanosecond after the last; empty with no events. */
WeftRange weft_store_get_range(const WeftStore *self);

/* How many events are earlier than @time_ns, which is the number of the first at or after it. */
guint64 weft_store_count_before(const WeftStore *self, gint64 time_ns);
gint64 weft_store_get_time(const WeftStore *self, guint64 event);

/* Adds to @counts, which has an element a class, the events in @range. */
void weft_store_count_classes(const WeftStore *self, WeftRange range, guint64 *counts);

/* In order of start. A loss is here before any event that is later than its start. */
const WeftLoss *weft_store_get_losses(const WeftStore *self, guint *n_losses);

/* What was wrong with the trace, each with its file, place and cause. NULL-terminated. */
const char *const *weft_store_get_warnings(const WeftStore *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStore, weft_store_unref)
