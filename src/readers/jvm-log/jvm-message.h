/* jvm-message.h: what the message of a line means. Tags may be absent, so it goes by the words. */
#pragma once

#include "jvm-event.h"
#include "jvm-line.h"

#define WEFT_JVM_N_CYCLES 2 /* ZGC runs a young collection during an old one */

/* What earlier lines said that later ones do not repeat. It starts zeroed, and points into those lines. */
typedef struct {
    struct {
        gint64 gc_id;
        WeftJvmText cause;
    } cycles[WEFT_JVM_N_CYCLES];
    WeftJvmText operation;
    char joined[128]; /* the last event's text that is not in one piece in its line */
} WeftJvmMemory;

/* Sets @event's type and payload. What is not understood is a WEFT_JVM_MESSAGE. */
void weft_jvm_message_parse(WeftJvmMemory *memory, const WeftJvmLine *line, WeftJvmEvent *event);
