/* jvm-marks.h: turns the events of one log into marks. */
#pragma once

#include "analysis.h"
#include "jvm-schema.h"

typedef struct {
    WeftRange range;
    WeftRange spans[WEFT_N_TOPICS]; /* of the ends of its marks */
    gint64 pid;
    guint number; /* also that of its list of marks */
    guint32 host_name;
    gboolean is_monotonic;

    /* While it is read. */
    WeftResultsWriter *out;
    GArray *recent;    /* of WeftJvmMark: the last ones, which a pause to come may still move */
    guint since_pause; /* the first of those after the last pause */
} WeftJvmLog;

gboolean weft_jvm_class_has_marks(const WeftEventClass *class);

WeftJvmLog *weft_jvm_log_new(const WeftFedTrace *trace, WeftResultsWriter *out);
void weft_jvm_log_free(WeftJvmLog *self);

void weft_jvm_log_add_chunk(WeftJvmLog *self, const WeftFedTrace *trace, guint index);

/* Writes the last marks. */
void weft_jvm_log_end(WeftJvmLog *self);
