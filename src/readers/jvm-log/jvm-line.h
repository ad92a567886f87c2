/* jvm-line.h: a line of a unified log: its decorators, each in brackets, and its message. */
#pragma once

#include "jvm-text.h"

#define WEFT_JVM_ABSENT (-1)

/* Numbers are WEFT_JVM_ABSENT, and texts empty, without their decorator. */
typedef struct {
    gint64 wall_ns;   /* time, utctime or timemillis */
    gint64 uptime_ns; /* uptime or uptimemillis; or uptimenanos, if it follows timenanos */
    gint64 nanos;     /* timenanos, or a lone uptimenanos: they look the same */
    gint64 ids[2];    /* pid and tid, or one of them first */
    WeftJvmText host;
    WeftJvmText level;
    WeftJvmText tags;
    WeftJvmText message;
} WeftJvmLine;

/* FALSE if @text has no decorators; all of it is the message then. */
gboolean weft_jvm_line_parse(WeftJvmLine *self, WeftJvmText text);

static inline gboolean
weft_jvm_line_has_time(const WeftJvmLine *self)
{
    return self->wall_ns != WEFT_JVM_ABSENT || self->uptime_ns != WEFT_JVM_ABSENT || self->nanos != WEFT_JVM_ABSENT;
}

/* The name in "Using G1", with which a JVM starts its GC log; or empty. */
WeftJvmText weft_jvm_line_get_collector(const WeftJvmLine *self);
