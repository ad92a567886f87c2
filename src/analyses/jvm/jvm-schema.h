/* jvm-schema.h: the states and records that the JVM analysis writes. */
#pragma once

#include "attribute.h"
#include "record-list.h"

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

/* The states of a lane. The detail leads to the mark; see weft_jvm_find_mark(). */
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

/* Marks are in record lists, in order of end: first one for each log, then one for each JVM with several logs. */
#define WEFT_RECORDS_JVMS 0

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
    guint32 log;    /* the one that names it, counting those that the analysis reads */
    guint32 list;   /* of its marks */
    guint32 states; /* a bit for each that they have */
    guint32 padding;
    WeftAttribute lanes[WEFT_N_TOPICS][WEFT_JVM_MAX_LANES]; /* the root for those not in use */
} WeftJvmRecord;

static inline WeftRange
weft_jvm_mark_get_range(const WeftJvmMark *self)
{
    return (WeftRange){MAX(self->end_ns - self->duration_ns, -WEFT_MAX_TIME_NS), self->end_ns};
}

static inline WeftRecordList
weft_jvm_get_marks(const WeftResults *results, guint list)
{
    return weft_results_get_list(results, list, sizeof(WeftJvmMark));
}

static inline const WeftJvmMark *
weft_jvm_marks_get(const WeftRecordList *marks, guint64 index)
{
    return weft_record_list_get(marks, index);
}

static inline guint64
weft_jvm_make_detail(guint list, guint32 index)
{
    return ((guint64)list << 32 | index) + 1;
}

/* NULL for a @detail of 0. */
static inline const WeftJvmMark *
weft_jvm_find_mark(const WeftResults *results, guint64 detail)
{
    if (detail == 0)
        return NULL;

    WeftRecordList marks = weft_jvm_get_marks(results, (guint)((detail - 1) >> 32));

    return weft_jvm_marks_get(&marks, (guint32)(detail - 1));
}
