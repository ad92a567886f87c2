/* jvm-event.h: an event of a JVM's log. It has only the fields that its line gives, so one name has several classes. */
#pragma once

#include "event-writer.h"
#include "jvm-text.h"

typedef enum {
    WEFT_JVM_MESSAGE,
    WEFT_JVM_PAUSE,
    WEFT_JVM_PHASE,
    WEFT_JVM_COLLECTION,
    WEFT_JVM_STALL,
    WEFT_JVM_SAFEPOINT,
    WEFT_JVM_COMPILATION,
} WeftJvmEventType;

typedef enum {
    WEFT_JVM_GC_ID,
    WEFT_JVM_COMPILE_ID,
    WEFT_JVM_LEVEL,
    WEFT_JVM_TAGS,
    WEFT_JVM_TEXT,
    WEFT_JVM_NAME,
    WEFT_JVM_KIND,
    WEFT_JVM_DETAIL,
    WEFT_JVM_CAUSE,
    WEFT_JVM_GENERATION,
    WEFT_JVM_THREAD,
    WEFT_JVM_OPERATION,
    WEFT_JVM_IS_CONCURRENT,
    WEFT_JVM_DURATION,
    WEFT_JVM_REACHING,
    WEFT_JVM_HEAP_BEFORE,
    WEFT_JVM_HEAP_AFTER,
    WEFT_JVM_HEAP_CAPACITY,
    WEFT_JVM_METHOD,
    WEFT_JVM_TIER,
    WEFT_JVM_FLAGS,
    WEFT_JVM_OSR_BCI,
    WEFT_JVM_SIZE,
    WEFT_JVM_STATUS,
    WEFT_JVM_PID, /* contexts from here on */
    WEFT_JVM_TID,
    WEFT_JVM_N_FIELDS,
} WeftJvmField;

typedef struct {
    WeftJvmEventType type;
    guint32 fields; /* a bit for each that is set */
    union {
        gint64 number;
        WeftJvmText text;
    } values[WEFT_JVM_N_FIELDS];
} WeftJvmEvent;

static inline gboolean
weft_jvm_event_has(const WeftJvmEvent *self, WeftJvmField field)
{
    return (self->fields >> field & 1) != 0;
}

static inline void
weft_jvm_event_set_number(WeftJvmEvent *self, WeftJvmField field, gint64 number)
{
    self->fields |= 1u << field;
    self->values[field].number = number;
}

/* Empty text sets nothing. */
static inline void
weft_jvm_event_set_text(WeftJvmEvent *self, WeftJvmField field, WeftJvmText text)
{
    if (weft_jvm_text_length(text) > 0) {
        self->fields |= 1u << field;
        self->values[field].text = text;
    }
}

/* The classes met so far. They must outlive the store writer. */
typedef struct WeftJvmClasses WeftJvmClasses;

WeftJvmClasses *weft_jvm_classes_new(void);
void weft_jvm_classes_free(WeftJvmClasses *self);

gboolean weft_jvm_event_write(const WeftJvmEvent *self, gint64 time_ns, WeftJvmClasses *classes, WeftEventWriter *out,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftJvmClasses, weft_jvm_classes_free)
