/* uftrace-records.h: turns the records of a thread into events. */
#pragma once

#include "input-file.h"
#include "uftrace-names.h"

typedef struct WeftUftraceRecords WeftUftraceRecords;

/* @shift_ns is added to every time. */
WeftUftraceRecords *weft_uftrace_records_new(WeftEventSink *sink, WeftUftraceNames *names, gboolean is_big_endian,
                                             gint64 shift_ns);
void weft_uftrace_records_free(WeftUftraceRecords *self);

void weft_uftrace_records_write(WeftUftraceRecords *self, const WeftInputFile *file, gint32 tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftUftraceRecords, weft_uftrace_records_free)
