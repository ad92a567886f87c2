/* dat-types.h: turns records into fields. libtraceevent parses each event's format once, when the event first occurs.
 */
#pragma once

#include "dat-names.h"
#include "event-writer.h"
#include "ftrace-event.h"

#define WEFT_DAT_COMMON_SIZE 8

/* What every record starts with. */
typedef struct {
    guint type;
    guint flags;
    guint preempt_count;
    gint32 tid;
} WeftDatCommon;

static inline WeftDatCommon
weft_dat_common_load(const guint8 *record, gboolean is_big_endian)
{
    /* The upper bits of the count are migrate_disable()'s. */
    return (WeftDatCommon){(guint)weft_dat_load(record, 2, is_big_endian), record[2], record[3] & 15,
                           (gint32)weft_dat_load(record + 4, 4, is_big_endian)};
}

typedef struct WeftDatTypes WeftDatTypes;

WeftDatTypes *weft_dat_types_new(const WeftDatFile *file, WeftDatNames *names);
void weft_dat_types_free(WeftDatTypes *self);

/* Sets @event, and of @context what the record has. They last until the next call; the names and labels of fields as
 * long as @self. Returns the number of the record's type, or -1 if it has none or is too short for it. */
int weft_dat_types_decode(WeftDatTypes *self, const guint8 *record, gsize size, WeftTracepoint *event,
                          WeftFtraceContext *context);

/* Every type's number is below this. */
guint weft_dat_types_get_limit(const WeftDatTypes *self);

/* Whether each field of @type, which has been decoded, is one value. Sets the least size of its records. */
gboolean weft_dat_types_is_flat(const WeftDatTypes *self, guint type, gsize *min_size);

/* Adds the fields of a record of such a type to the first columns of the event in @out. Returns the next column. */
WeftValueList *weft_dat_types_put_flat(WeftDatTypes *self, guint type, const guint8 *record, gsize size,
                                       WeftEventWriter *out);
