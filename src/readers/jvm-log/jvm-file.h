/* jvm-file.h: the lines of one file of a log, and the clock that they are read by. */
#pragma once

#include "input-file.h"
#include "jvm-line.h"

/* As weft_input_file_open(), but UTF-16 becomes UTF-8. */
WeftInputFile *weft_jvm_file_open(const char *path, GError **error);

/* All after a byte order mark. */
WeftJvmText weft_jvm_file_get_text(const WeftInputFile *file);

/* Takes the next line that is not blank, without its end. NULs, which truncation in place leaves, count as blank. */
gboolean weft_jvm_take_line(WeftJvmText *text, WeftJvmText *line);

/* The number of the line that @at is in. Slow. */
guint64 weft_jvm_file_find_line(const WeftInputFile *file, const char *at);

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
