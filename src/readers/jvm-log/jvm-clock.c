#include "jvm-clock.h"

#include "units.h"

WeftJvmClock
weft_jvm_clock_choose(const WeftJvmLine *first)
{
    if (first->nanos == WEFT_JVM_ABSENT)
        return first->wall_ns != WEFT_JVM_ABSENT ? WEFT_JVM_CLOCK_WALL : WEFT_JVM_CLOCK_UPTIME;

    /* Nanoseconds are the JVM's own if they equal its uptime; failing that, if no machine boots so fast. */
    gboolean is_uptime = first->uptime_ns != WEFT_JVM_ABSENT ? ABS(first->nanos - first->uptime_ns) < WEFT_NS_PER_S / 10
                                                             : first->nanos < 2 * WEFT_NS_PER_S;

    return is_uptime ? WEFT_JVM_CLOCK_UPTIME_NANOS : WEFT_JVM_CLOCK_MONOTONIC;
}

gint64
weft_jvm_clock_read(WeftJvmClock clock, const WeftJvmLine *line)
{
    return clock == WEFT_JVM_CLOCK_WALL     ? line->wall_ns
           : clock == WEFT_JVM_CLOCK_UPTIME ? line->uptime_ns
                                            : line->nanos;
}
