/* jvm-schema.h: the states and records that the JVM analysis writes. */
#pragma once

#include "attribute.h"

/* For a number that the log does not give. */
#define WEFT_JVM_UNTOLD (-1)

#define WEFT_JVM_MAX_LANES 8

/* Each has rows of its own, called lanes: more than one where its marks nest or overlap. */
typedef enum {
    WEFT_TOPIC_PAUSE,
    WEFT_TOPIC_PHASE,
    WEFT_TOPIC_CYCLE,
    WEFT_TOPIC_CONCURRENT,
    WEFT_TOPIC_STALL,
    WEFT_TOPIC_SAFEPOINT,
    WEFT_TOPIC_COMPILATION,
    WEFT_N_TOPICS,
} WeftJvmTopic;

/* The states of a lane. The detail is one more than the index of the mark. */
typedef enum {
    WEFT_MARK_YOUNG = WEFT_STATE_NONE + 1,
    WEFT_MARK_FULL,
    WEFT_MARK_OTHER_PAUSE,
    WEFT_MARK_PHASE,
    WEFT_MARK_CONCURRENT,
    WEFT_MARK_STALL,
    WEFT_MARK_SAFEPOINT,
    WEFT_MARK_COMPILED,
    WEFT_MARK_OPTIMIZED,
    WEFT_MARK_DISCARDED,
    WEFT_N_MARK_STATES,
} WeftMarkState;

extern const WeftAttributeType weft_jvm_lane_type;

typedef enum {
    WEFT_RECORDS_JVMS,
    WEFT_RECORDS_MARKS, /* by JVM, then in order of end */
} WeftJvmRecords;

/* What one line of a log tells. Texts are numbers in the results' strings. */
typedef struct {
    gint64 end_ns;

    /* The rest is the same in every log that has the line. */
    gint64 duration_ns;
    gint64 id; /* of its collection or compilation */
    gint64 heap_before_bytes;
    gint64 heap_after_bytes;
    gint64 heap_capacity_bytes;
    gint64 reaching_ns;
    guint32 name;
    guint32 detail; /* of a pause; a stall's thread; a compilation's status */
    guint32 cause;
    gint16 tier;
    guint8 topic;
    guint8 state;
} WeftJvmMark;

typedef struct {
    WeftRange range; /* of its logs and their marks */
    gint64 pid;
    guint32 log; /* the one that names it, counting those that the analysis reads */
    guint32 first_mark;
    guint32 n_marks;
    guint32 padding;
    WeftAttribute lanes[WEFT_N_TOPICS][WEFT_JVM_MAX_LANES]; /* the root for those not in use */
} WeftJvmRecord;

static inline WeftRange
weft_jvm_mark_get_range(const WeftJvmMark *self)
{
    return (WeftRange){MAX(self->end_ns - self->duration_ns, -WEFT_MAX_TIME_NS), self->end_ns};
}
