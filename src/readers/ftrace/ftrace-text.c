#include "ftrace-text.h"

#include "graph-events.h"
#include "reader.h"
#include "scanning.h"

/* atrace can list what `ps` knows, under these titles. */
typedef enum {
    NO_TABLE,
    PROCESS_TABLE, /* USER PID PPID VSZ RSS WCHAN PC S NAME COMM */
    THREAD_TABLE,  /* USER PID TID CMD */
} Table;

struct WeftFtraceText {
    WeftEventSink *sink;
    const char *path;
    WeftTextEvents *events;
    WeftGraphEvents *graph;
    gboolean is_graph; /* a header says so */
    Table table;
    guint stamps; /* a bit for each kind that has occurred */
};

WeftFtraceText *
weft_ftrace_text_new(WeftEventSink *sink, const char *path)
{
    WeftFtraceText *self = g_new(WeftFtraceText, 1);

    *self = (WeftFtraceText){sink, path, weft_text_events_new(sink, path)};
    self->graph = weft_graph_events_new(self->events);
    weft_event_sink_set_environment(sink, "tracer_name", "ftrace");
    weft_event_sink_set_environment(sink, "domain", "kernel");
    return self;
}

void
weft_ftrace_text_free(WeftFtraceText *self)
{
    weft_graph_events_free(self->graph);
    weft_text_events_free(self->events);
    g_free(self);
}

void
weft_ftrace_text_set_machine(WeftFtraceText *self, const char *machine)
{
    if (machine != NULL)
        weft_text_events_set_machine(self->events, machine);
}

/* The number after the first @mark in @text. */
static const char *
find_number(const char *text, const char *mark, guint64 *number)
{
    const char *at = strstr(text, mark);

    return at != NULL ? weft_scan_decimal(at + strlen(mark), number) : NULL;
}

static void
read_comment(WeftFtraceText *self, const char *text)
{
    guint64 number = 0;
    guint64 n_written = 0;
    const char *slash = find_number(text, "entries-written: ", &number);

    if (g_str_has_prefix(text, "# tracer: "))
        self->is_graph = strstr(text, "function_graph") != NULL;
    if (slash != NULL && find_number(slash, "/", &n_written) != NULL && n_written > number)
        weft_text_events_add_overwritten(self->events, n_written - number);
    if (find_number(text, "#P:", &number) != NULL)
        weft_event_sink_set_n_cpus(self->sink, (guint)MIN(number, WEFT_MAX_CPUS));
}

/* "CPU:2 [LOST 15 EVENTS]" or "CPU:2 [15 EVENTS DROPPED]", with or without the count. */
static gboolean
read_loss(WeftFtraceText *self, const char *text)
{
    guint64 cpu = 0;
    guint64 count = 0;
    const char *at = g_str_has_suffix(text, "EVENTS]") || g_str_has_suffix(text, "EVENTS DROPPED]")
                         ? find_number(text, "CPU:", &cpu)
                         : NULL;

    if (at == NULL || cpu >= WEFT_MAX_CPUS)
        return FALSE;
    weft_scan_decimal(at + strcspn(at, "0123456789"), &count);
    weft_text_events_add_loss(self->events, (guint)cpu, count);
    return TRUE;
}

static gboolean
read_table_row(WeftFtraceText *self, const char *text)
{
    const char *at = weft_scan_blanks(weft_scan_word(text));
    guint64 pid = 0;
    guint64 other = 0;

    if (g_str_has_prefix(text, "USER ") && g_str_has_prefix(at, "PID ")) {
        self->table = g_str_has_prefix(weft_scan_blanks(weft_scan_word(at)), "TID ") ? THREAD_TABLE : PROCESS_TABLE;
        return TRUE;
    }
    if (self->table == NO_TABLE || (at = weft_scan_decimal(at, &pid)) == NULL ||
        (at = weft_scan_decimal(weft_scan_blanks(at), &other)) == NULL || MAX(pid, other) > G_MAXINT32)
        return FALSE;
    if (self->table == THREAD_TABLE)
        weft_text_events_describe_task(self->events, (gint64)other, (gint64)pid, weft_scan_blanks(at));
    return TRUE;
}

/* What trace-cmd and atrace print around the events. */
static gboolean
read_banner(WeftFtraceText *self, const char *text)
{
    guint64 n_cpus = 0;

    if (g_str_has_prefix(text, "cpus=") && find_number(text, "=", &n_cpus) != NULL) {
        weft_event_sink_set_n_cpus(self->sink, (guint)MIN(n_cpus, WEFT_MAX_CPUS));
        return TRUE;
    }
    return g_str_has_prefix(text, "version = ") || g_str_has_prefix(text, "capturing trace...") ||
           (g_str_has_prefix(text, "CPU ") && g_str_has_suffix(text, " is empty")) || g_str_equal(text, "TRACE:") ||
           g_str_equal(text, "PROCESS DUMP");
}

/* With every column switched off, a line of calls could be any line of C. */
static gboolean
is_surely_graph(const WeftGraphLine *line, const char *text)
{
    return line->kind == WEFT_GRAPH_SWITCH ||
           (line->kind != WEFT_GRAPH_ORNAMENT && weft_is_digit(*weft_scan_blanks(text)) && strchr(text, '|') != NULL);
}

static gboolean
read_event(WeftFtraceText *self, WeftFtraceLine *line)
{
    WeftGraphLine call;

    self->stamps |= 1u << line->stamp;
    if (weft_scan_literal(line->body, "funcgraph_e") == NULL ||
        !weft_graph_line_parse_report(&call, line, weft_scan_word(line->body)))
        return weft_text_events_write_body(self->events, line);
    weft_graph_events_add(self->graph, &call);
    return TRUE;
}

gboolean
weft_ftrace_text_add_line(WeftFtraceText *self, char *text, gsize length)
{
    WeftFtraceLine line;
    WeftGraphLine call;

    while (length > 0 && g_ascii_isspace(text[length - 1]))
        text[--length] = '\0';
    if (weft_ftrace_line_parse(&line, text))
        return read_event(self, &line);

    const char *start = weft_scan_blanks(text);

    if (*start == '#' || *start == '\0') {
        read_comment(self, start);
        return TRUE;
    }
    if (start[0] == '=' && start[1] == '>')
        return weft_text_events_add_caller(self->events, weft_scan_blanks(start + 2));
    if (weft_graph_line_parse(&call, text) && (self->is_graph |= is_surely_graph(&call, text))) {
        weft_graph_events_add(self->graph, &call);
        return TRUE;
    }
    return read_loss(self, start) || read_banner(self, start) || read_table_row(self, start);
}

void
weft_ftrace_text_finish(WeftFtraceText *self)
{
    gboolean lacks_times = weft_graph_events_finish(self->graph);

    weft_text_events_finish(self->events);
    if (lacks_times)
        weft_event_sink_warn(self->sink,
                             _("%s: it has durations but no times, so calls are laid end to end on each CPU; "
                               "the tracing option funcgraph-abstime adds times"),
                             self->path);
    if ((self->stamps & 1u << WEFT_STAMP_COUNT) != 0)
        weft_event_sink_warn(self->sink, _("%s: its clock does not count nanoseconds, but is read as if it did"),
                             self->path);
    if (lacks_times || self->stamps == 1u << WEFT_STAMP_RELATIVE)
        weft_event_sink_edit_clock(self->sink)->kind = WEFT_CLOCK_KIND_UPTIME;
}

gboolean
weft_ftrace_text_is_event(const char *text)
{
    WeftFtraceLine line;
    WeftGraphLine call;

    return weft_ftrace_line_parse(&line, text) || (weft_graph_line_parse(&call, text) && is_surely_graph(&call, text));
}
