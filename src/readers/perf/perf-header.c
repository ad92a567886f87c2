#include "perf-header.h"

#include "excerpt-keys.h"
#include "perf-line.h"
#include "scanning.h"
#include "units.h"

#include <time.h>

const char *
weft_perf_header_get(const char *line, const char *key)
{
    const char *at = *line == '#' ? weft_scan_literal(weft_scan_blanks(line + 1), key) : NULL;

    at = at != NULL ? weft_scan_literal(weft_scan_blanks(at), ":") : NULL;
    return at != NULL ? weft_scan_blanks(at) : NULL;
}

static gboolean
find_number(const char *text, const char *mark, guint64 *number)
{
    const char *at = text != NULL ? strstr(text, mark) : NULL;

    return at != NULL && weft_scan_decimal(at + strlen(mark), number) != NULL;
}

static WeftClockKind
get_clock_kind(guint64 id)
{
    return id == CLOCK_MONOTONIC  ? WEFT_CLOCK_KIND_MONOTONIC
           : id == CLOCK_BOOTTIME ? WEFT_CLOCK_KIND_BOOT
           : id == CLOCK_REALTIME ? WEFT_CLOCK_KIND_WALL
                                  : WEFT_CLOCK_KIND_UNKNOWN;
}

/* "2026-12-25 07:59:08.592156 = 1798185548.592156 (TOD) = 12.709686465 (monotonic)" */
static void
read_reference_time(const char *text, WeftTraceClock *clock)
{
    gint64 wall_ns = 0, own_ns = 0;
    const char *at = strstr(text, " = ");

    at = at != NULL ? weft_scan_time(at + strlen(" = "), WEFT_NS_PER_S, &wall_ns) : NULL;
    at = at != NULL ? weft_scan_literal(at, " (TOD) = ") : NULL;
    if (at != NULL && weft_scan_time(at, WEFT_NS_PER_S, &own_ns) != NULL)
        weft_trace_clock_relate(clock, own_ns, WEFT_CLOCK_KIND_WALL, wall_ns);
}

/* States are printed as letters, and so do not have the numbers that an old release would imply. */
static void
read_release(const char *release, WeftEventSink *sink)
{
    weft_event_sink_set_environment(sink, "release", release);
    if (strverscmp(release, "4.14") < 0)
        weft_event_sink_set_environment(sink, WEFT_KEY_ENCODING, "reported");
}

void
weft_perf_header_read(WeftPerfHeader *self, const char *line, WeftEventSink *sink)
{
    const char *value;
    guint64 number = 0;

    if (find_number(weft_perf_header_get(line, "clockid"), "(", &number) ||
        find_number(weft_perf_header_get(line, "event"), ", clockid = ", &number))
        weft_event_sink_edit_clock(sink)->kind = get_clock_kind(number);
    if (find_number(weft_perf_header_get(line, "nrcpus online"), "", &number))
        weft_event_sink_set_n_cpus(sink, (guint)MIN(number, WEFT_MAX_CPUS));
    if ((value = weft_perf_header_get(line, "reference time")) != NULL)
        read_reference_time(value, weft_event_sink_edit_clock(sink));
    if ((value = weft_perf_header_get(line, "hostname")) != NULL)
        weft_event_sink_set_host(sink, value);
    if ((value = weft_perf_header_get(line, "os release")) != NULL)
        read_release(value, sink);
    if ((value = weft_perf_header_get(line, "perf version")) != NULL)
        weft_event_sink_set_environment(sink, "version", value);
    if ((value = weft_perf_header_get(line, "cmdline")) != NULL)
        weft_event_sink_set_environment(sink, "command_line", value);
    if ((value = weft_perf_header_get(line, "arch")) != NULL) {
        g_strlcpy(self->machine, value, sizeof self->machine);
        weft_event_sink_set_environment(sink, "machine", value);
    }
    if ((value = weft_perf_header_get(line, "time of first sample")) != NULL)
        weft_scan_time(value, WEFT_NS_PER_S, &self->samples.start_ns);
    if ((value = weft_perf_header_get(line, "time of last sample")) != NULL)
        weft_scan_time(value, WEFT_NS_PER_S, &self->samples.end_ns);
}
