#include "graph-line.h"

#include "scanning.h"
#include "units.h"

#define MAX_TASK_LENGTH 40

/* Past the bar that ends a column. */
static const char *
scan_bar(const char *at)
{
    return at != NULL ? weft_scan_literal(weft_scan_blanks(at), "|") : NULL;
}

static const char *
scan_microseconds(const char *at, gint64 *time_ns)
{
    at = weft_scan_time(at, 1000, time_ns);
    return at != NULL ? scan_bar(weft_scan_literal(at, " us")) : NULL;
}

/* A task that is followed by @mark. */
static const char *
scan_task_before(const char *at, const char *mark, WeftFtraceContext *context)
{
    for (const char *dash = at; *dash != '\0' && dash - at < MAX_TASK_LENGTH; dash++) {
        WeftFtraceContext found = *context;
        const char *end = *dash == '-' ? weft_ftrace_scan_task(at, dash, &found) : NULL;

        end = end != NULL ? weft_scan_literal(weft_scan_blanks(end), mark) : NULL;
        if (end != NULL && (*mark != '\0' || *end == '\0')) {
            *context = found;
            return end;
        }
    }
    return NULL;
}

/* A long duration has a mark before it. Returns @at if there is no such column. */
static const char *
scan_duration(WeftGraphLine *self, const char *at)
{
    const char *start = weft_scan_blanks(at);
    gint64 duration_ns = 0;

    if (*start != '\0' && strchr("+!#*@$", *start) != NULL)
        start = weft_scan_blanks(start + 1);

    const char *end = scan_microseconds(start, &duration_ns);

    self->duration_ns = end != NULL ? duration_ns : -1;
    return end ?: scan_bar(at) ?: at;
}

/* The first word of the comment after a brace, unless that is the result. */
static WeftSlice
find_closed_name(const char *at)
{
    const char *name = weft_scan_literal(weft_scan_blanks(at), "/* ");
    gsize length = name != NULL ? strcspn(name, " =") : 0;

    return length > 0 && name[length] != '=' && *name != '<' ? (WeftSlice){name, length} : (WeftSlice){"", 0};
}

static gboolean
parse_call(WeftGraphLine *self, const char *at)
{
    gsize length = strcspn(at, " (");
    const char *after = at + length;
    const char *end = strstr(after, " /*") ?: strstr(after, " (ret=") ?: after + strlen(after);

    /* trace-cmd can add the depth: "f() { (2)". */
    const char *last = memrchr(after, '{', (gsize)(end - after)) ?: memrchr(after, ';', (gsize)(end - after));

    self->text = (WeftSlice){at, length};
    self->kind = last != NULL && *last == '{' ? WEFT_GRAPH_ENTRY : WEFT_GRAPH_LEAF;
    return length > 0 && last != NULL && (after[0] == '(' || (after[0] == ' ' && after[1] == '['));
}

static gboolean
parse_body(WeftGraphLine *self, const char *start)
{
    const char *at = weft_scan_blanks(start);

    self->depth = (guint)MAX((at - start) / 2 - 1, 0);
    if (*at == '}') {
        self->kind = WEFT_GRAPH_EXIT;
        self->text = find_closed_name(at + 1);
        return TRUE;
    }
    if (g_str_has_prefix(at, "==========>") || g_str_has_prefix(at, "<==========")) {
        self->kind = WEFT_GRAPH_ORNAMENT; /* around an interrupt */
        return TRUE;
    }
    if (!g_str_has_prefix(at, "/* "))
        return parse_call(self, at);
    self->kind = WEFT_GRAPH_COMMENT;
    self->text = weft_slice_of(at + strlen("/* "));
    self->text.length -= g_str_has_suffix(self->text.start, " */") ? strlen(" */") : 0;
    return TRUE;
}

/* The absolute time wins over the relative. */
static const char *
scan_times(WeftGraphLine *self, const char *at)
{
    gint64 absolute_ns = 0;
    gint64 relative_ns = 0;
    const char *absolute = scan_bar(weft_scan_time(at, WEFT_NS_PER_S, &absolute_ns));
    const char *relative = scan_microseconds(absolute != NULL ? weft_scan_blanks(absolute) : at, &relative_ns);

    /* With no CPU after it, that was the duration. */
    if (relative != NULL && !weft_is_digit(*weft_scan_blanks(relative)))
        relative = NULL;
    self->time_ns = absolute != NULL ? absolute_ns : relative != NULL ? relative_ns : -1;
    return relative ?: absolute;
}

gboolean
weft_graph_line_parse(WeftGraphLine *self, const char *text)
{
    const char *start = weft_scan_blanks(text);
    guint64 cpu = 0;

    *self = (WeftGraphLine){WEFT_GRAPH_ORNAMENT, WEFT_FTRACE_NO_CONTEXT, WEFT_FTRACE_NO_CONTEXT};
    if (*start == '-' && start[strspn(start, "-")] == '\0')
        return TRUE;

    const char *at = scan_times(self, start) ?: text;
    const char *end = weft_scan_decimal(weft_scan_blanks(at), &cpu);

    if (end != NULL && *end == ')' && cpu < WEFT_MAX_CPUS) {
        self->cpu = (int)cpu;
        at = end + 1;
    }
    if ((end = scan_task_before(weft_scan_blanks(at), "=>", &self->context)) != NULL) {
        self->kind = WEFT_GRAPH_SWITCH;
        return scan_task_before(weft_scan_blanks(end), "", &self->next) != NULL;
    }
    at = scan_task_before(weft_scan_blanks(at), "|", &self->context) ?: at;

    WeftFtraceContext with_flags = self->context;

    if ((end = scan_bar(weft_ftrace_scan_flags(weft_scan_blanks(at), &with_flags))) != NULL) {
        self->context = with_flags;
        at = end;
    }
    return parse_body(self, scan_duration(self, at));
}

gboolean
weft_graph_line_parse_report(WeftGraphLine *self, const WeftFtraceLine *line, const char *text)
{
    *self = (WeftGraphLine){.context = line->context, .cpu = line->cpu, .time_ns = line->time_ns};

    const char *body = scan_duration(self, text);

    return body != text && parse_body(self, body) && self->kind <= WEFT_GRAPH_EXIT;
}
