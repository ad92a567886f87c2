/* disk-results.h: reads what the disk analysis wrote. */
#pragma once

#include "disk-analysis.h"
#include "segments.h"

/* Borrowed from one host's results. Zeros stand for a host without any. */
typedef struct {
    guint host;
    const WeftHistory *history;
    const WeftSegments *segments;
    const WeftStrings *strings;
    const WeftDiskRecord *disks;
    guint n_disks;
    guint64 n_requests;
} WeftDiskResults;

/* One segment. Texts are "" where there is none, and are not yet printable. */
typedef struct {
    guint64 row;
    WeftRange range;
    gint64 submit_ns;
    gint64 issue_ns;
    const char *device; /* on one host, equal names have one address */
    const char *operation;
    gint64 sector;
    gint64 n_bytes;
    gint32 tid; /* or 0 */
    const char *comm;
    const char *call;
} WeftDiskRequest;

WeftDiskResults weft_disk_results_of(const WeftExperiment *experiment, guint host);

WeftDiskRequest weft_disk_results_get_request(const WeftDiskResults *self, guint64 row);

/* How many requests end before @time_ns. */
guint64 weft_disk_results_count_before(const WeftDiskResults *self, gint64 time_ns);

/* The request whose completion ended a @wait of @tid: its own last in that time, or else the last of all. */
gboolean weft_disk_results_find_awaited(const WeftDiskResults *self, gint32 tid, WeftRange wait,
                                        WeftDiskRequest *request);

/* Of WeftDiskRequest, the last first: those that its device completed between its submission and its completion, having
 * been given them before it. */
GArray *weft_disk_results_dup_ahead(const WeftDiskResults *self, const WeftDiskRequest *request);

/* The key of the device's requests in flight, in the timeline of queues; 0 if there is none of that name. */
guint64 weft_disk_results_find_row_key(const WeftDiskResults *self, const char *device);

/* Marks the keys of that timeline, so that tables of other analyses can lead there. */
#define WEFT_DISK_KEY_MARK 0xd15c5u
#define WEFT_DISK_KEY_SHIFT 44

static inline gboolean
weft_is_disk_row_key(guint64 key)
{
    return key >> WEFT_DISK_KEY_SHIFT == WEFT_DISK_KEY_MARK;
}

static inline guint64
weft_disk_results_make_row_key(const WeftDiskResults *self, WeftAttribute attribute)
{
    return (guint64)WEFT_DISK_KEY_MARK << WEFT_DISK_KEY_SHIFT | (guint64)self->host << 32 | attribute;
}

/* These are printable: "vdb write, 4 KiB at sector 304", and "3 from fio (42), 1 from sync (7)". */
char *weft_disk_request_describe(const WeftDiskRequest *self);
char *weft_disk_requests_describe_owners(const GArray *requests);
