/* jvm-marks.h: turns the events of one log into marks. */
#pragma once

#include "event.h"
#include "jvm-schema.h"

typedef struct {
    GArray *marks; /* of WeftJvmMark */
    WeftRange range;
    gint64 pid;
    guint number;
    guint32 host_name;
    gboolean is_monotonic;
    guint since_pause; /* the first mark after the last pause */
} WeftJvmLog;

gboolean weft_jvm_class_has_marks(const WeftEventClass *class);

void weft_jvm_log_add_event(WeftJvmLog *self, const WeftEvent *event, gint64 shift_ns, WeftStringPool *strings);
