/* jvm-clock.h: which of the times in a log's lines it is read by. */
#pragma once

#include "jvm-line.h"

typedef enum {
    WEFT_JVM_CLOCK_MONOTONIC,
    WEFT_JVM_CLOCK_UPTIME_NANOS,
    WEFT_JVM_CLOCK_WALL,
    WEFT_JVM_CLOCK_UPTIME,
} WeftJvmClock;

/* The best that a log has whose first line with a time is @first. */
WeftJvmClock weft_jvm_clock_choose(const WeftJvmLine *first);

/* WEFT_JVM_ABSENT if @line lacks that decorator. */
gint64 weft_jvm_clock_read(WeftJvmClock clock, const WeftJvmLine *line);
