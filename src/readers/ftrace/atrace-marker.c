#include "atrace-marker.h"

#include "scanning.h"
#include "slice-vocabulary.h"
#include "units.h"
#include "value-list.h"

#include <math.h>

#define MAX_NUMBER_LENGTH 63

/* Cuts @rest at @bar, which is in it or NULL, and returns the part before. */
static WeftSlice
cut_at(WeftSlice *rest, const char *bar)
{
    WeftSlice part = {rest->start, bar != NULL ? (gsize)(bar - rest->start) : rest->length};
    gsize taken = part.length + (bar != NULL);

    *rest = (WeftSlice){rest->start + taken, rest->length - taken};
    return part;
}

static WeftSlice
take_first(WeftSlice *rest)
{
    return cut_at(rest, memchr(rest->start, '|', rest->length));
}

static WeftSlice
take_all_but_last(WeftSlice *rest)
{
    return cut_at(rest, memrchr(rest->start, '|', rest->length));
}

static void
add_text(WeftAtraceMarker *self, const char *name, WeftSlice text)
{
    self->fields[self->event.n_fields++] = weft_tracepoint_field_of_text(weft_slice_of(name), text);
}

static void
start(WeftAtraceMarker *self, WeftMarkerKind kind, const char *class_name)
{
    self->kind = kind;
    self->event = (WeftTracepoint){weft_slice_of(class_name), self->fields};
}

static gboolean
copy_number(WeftSlice text, char buffer[MAX_NUMBER_LENGTH + 1])
{
    if (text.length == 0 || text.length > MAX_NUMBER_LENGTH)
        return FALSE;
    *(char *)mempcpy(buffer, text.start, text.length) = '\0';
    return TRUE;
}

/* A name may have bars of its own, so only Chrome's two more parts, the first empty or NAME=VALUE, are split off. */
static void
parse_begin(WeftAtraceMarker *self, WeftSlice whole)
{
    WeftSlice category = whole;
    WeftSlice name = take_first(&category);
    WeftSlice args = take_all_but_last(&category);
    gboolean is_chrome = category.length > 0 && (args.length == 0 || memchr(args.start, '=', args.length) != NULL);

    start(self, WEFT_MARKER_BEGIN, WEFT_SLICE_BEGIN);
    add_text(self, WEFT_SLICE_NAME, is_chrome ? name : whole);
    add_text(self, WEFT_SLICE_CATEGORY, is_chrome ? category : WEFT_SLICE_OF_LITERAL(""));
    add_text(self, WEFT_SLICE_ARGS, is_chrome ? args : WEFT_SLICE_OF_LITERAL(""));
}

static gboolean
parse_counter(WeftAtraceMarker *self, WeftSlice rest)
{
    WeftSlice name = take_first(&rest);
    WeftTracepointField value = {WEFT_SLICE_OF_LITERAL(WEFT_SLICE_VALUE), WEFT_FIELD_SIGNED, 10};
    char digits[MAX_NUMBER_LENGTH + 1];

    /* Either the name has bars, or a category follows the value. */
    for (WeftSlice part = take_first(&rest);; part = take_first(&rest)) {
        char *end = NULL;
        double real = copy_number(part, digits) ? g_ascii_strtod(digits, &end) : NAN;

        if (end != NULL && isfinite(real) && *end == '\0') {
            if (weft_scan_integer(digits, &value.value) != end)
                value = (WeftTracepointField){value.name, WEFT_FIELD_FLOAT, .value = weft_bits_of_double(real)};
            break;
        }
        if (rest.length == 0)
            return FALSE;
        name.length += 1 + part.length;
    }
    start(self, value.kind == WEFT_FIELD_FLOAT ? WEFT_MARKER_REAL_COUNTER : WEFT_MARKER_COUNTER, WEFT_COUNTER);
    add_text(self, WEFT_SLICE_NAME, name);
    self->fields[self->event.n_fields++] = value;
    return TRUE;
}

/* A cookie is unique only among the slices of one name or track, which so serves as the category. */
static gboolean
parse_async(WeftAtraceMarker *self, char letter, WeftSlice rest)
{
    gboolean names_track = letter != 'S' && letter != 'F';
    WeftSlice track = names_track ? take_first(&rest) : take_all_but_last(&rest);
    WeftSlice name = names_track ? WEFT_SLICE_OF_LITERAL("") : track;

    if (letter == 'N')
        name = cut_at(&rest, NULL);
    else if (names_track && memchr(rest.start, '|', rest.length) != NULL)
        name = take_all_but_last(&rest);
    if (letter == 'N')
        start(self, WEFT_MARKER_ASYNC_INSTANT, WEFT_ASYNC_INSTANT);
    else if (letter == 'S' || letter == 'G')
        start(self, WEFT_MARKER_ASYNC_BEGIN, WEFT_ASYNC_BEGIN);
    else
        start(self, WEFT_MARKER_ASYNC_END, WEFT_ASYNC_END);
    add_text(self, WEFT_SLICE_NAME, name);
    add_text(self, WEFT_SLICE_ID, rest);
    add_text(self, WEFT_SLICE_CATEGORY, track);
    add_text(self, WEFT_SLICE_TRACK, track);
    return letter == 'N' || rest.length > 0;
}

static gboolean
parse_kind(WeftAtraceMarker *self, char letter, WeftSlice rest)
{
    switch (letter) {
    case 'B':
        parse_begin(self, rest);
        return TRUE;
    case 'E':
        start(self, WEFT_MARKER_END, WEFT_SLICE_END);
        return TRUE;
    case 'I':
        start(self, WEFT_MARKER_INSTANT, WEFT_SLICE_INSTANT);
        add_text(self, WEFT_SLICE_NAME, rest);
        return TRUE;
    case 'C':
        return parse_counter(self, rest);
    default:
        return letter != '\0' && strchr("SFGHN", letter) != NULL && parse_async(self, letter, rest);
    }
}

gboolean
weft_atrace_marker_parse(WeftAtraceMarker *self, WeftSlice text)
{
    while (text.length > 0 && g_ascii_isspace(text.start[text.length - 1]))
        text.length--;
    if (text.length == 0 || (text.length > 1 && text.start[1] != '|'))
        return FALSE;

    WeftSlice rest = text;
    char letter = *take_first(&rest).start;
    char digits[MAX_NUMBER_LENGTH + 1];
    guint64 pid = 0;
    const char *end = copy_number(take_first(&rest), digits) ? weft_scan_decimal(digits, &pid) : NULL;
    gboolean has_pid = end != NULL && *end == '\0' && pid <= G_MAXINT32;

    self->pid = has_pid ? (gint64)pid : -1;
    if ((!has_pid && letter != 'E') || !parse_kind(self, letter, rest))
        return FALSE;
    add_text(self, "buf", text);
    return TRUE;
}

gboolean
weft_atrace_read_clock_sync(WeftSlice text, gint64 time_ns, WeftTraceClock *clock)
{
    char copy[MAX_NUMBER_LENGTH + 1];
    const char *at = copy_number(text, copy) ? weft_scan_literal(copy, "trace_event_clock_sync: ") : NULL;
    const char *monotonic = at != NULL ? weft_scan_literal(at, "parent_ts=") : NULL;
    const char *wall = at != NULL ? weft_scan_literal(at, "realtime_ts=") : NULL;
    gint64 other_ns = 0;

    /* One with no time only says that the clocks are the same. */
    if (monotonic != NULL && weft_scan_time(monotonic, WEFT_NS_PER_S, &other_ns) != NULL && other_ns > 0)
        weft_trace_clock_relate(clock, time_ns, WEFT_CLOCK_KIND_MONOTONIC, other_ns);
    if (wall != NULL && weft_scan_time(wall, WEFT_NS_PER_S / 1000, &other_ns) != NULL)
        weft_trace_clock_relate(clock, time_ns, WEFT_CLOCK_KIND_WALL, other_ns);
    return at != NULL;
}
