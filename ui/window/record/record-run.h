/* record-run.h: one run of `weft record`. Letting go of it stops the recording, and keeps the trace.
 * "changed" tells of a new phase. */
#pragma once

#include <gio/gio.h>

#define WEFT_TYPE_RECORD_RUN (weft_record_run_get_type())
G_DECLARE_FINAL_TYPE(WeftRecordRun, weft_record_run, WEFT, RECORD_RUN, GObject)

typedef enum {
    WEFT_RECORD_STARTING,
    WEFT_RECORD_RECORDING,
    WEFT_RECORD_FINISHING,
    WEFT_RECORD_DONE,
    WEFT_RECORD_FAILED,
} WeftRecordPhase;

/* Texts are printable, and in lines. */
typedef struct {
    WeftRecordPhase phase;
    gint64 start_us;   /* of the recording, on the monotonic clock */
    GString *messages; /* Weft's warnings and its error */
    GString *output;   /* the end of what the command printed */
} WeftRecordState;

/* @arguments come after `weft record`. */
WeftRecordRun *weft_record_run_new(const char *const *arguments, GError **error);

const WeftRecordState *weft_record_run_get_state(WeftRecordRun *self);
void weft_record_run_stop(WeftRecordRun *self);
