#include "perf-script.h"

#include "chunk.h"
#include "perf-calls.h"
#include "perf-chain.h"
#include "perf-header.h"
#include "raw-syscalls.h"
#include "reader.h"
#include "scanning.h"
#include "slice-vocabulary.h"
#include "tracepoint-text.h"

/* What -F +addr adds to an event that has no address. */
#define NO_ADDRESS "               0"

/* The latest event, whose fields are in the loose event while frames may follow. */
typedef struct {
    guint64 line;          /* 0 if there is none */
    gboolean needs_frames; /* or else its line was no sample */
    gboolean takes_frames;
    WeftByteBuffer name;
    gint64 time_ns;
    int cpu;
    gboolean is_sample;
} Pending;

typedef struct {
    WeftEventSink *sink;
    WeftLineReader *lines;
    WeftLooseEvent *out;
    WeftTracepointParser *parser;
    WeftRawSyscalls *syscalls; /* once the machine is known */
    WeftPerfCalls *calls;
    WeftPerfHeader header;
    WeftPerfChain chain;
    Pending pending;
    guint64 n_events;
    gboolean is_timed; /* as the first event was */
    gboolean has_tracepoints;
    gboolean has_untold_branches;
    gint64 start_ns;
    gint64 *latest_ns; /* of each CPU, from WEFT_NO_CPU on; 0 before its first event */
} Script;

static gboolean
is_pending_in_doubt(const Script *self)
{
    return self->pending.line != 0 && self->pending.needs_frames && self->chain.n_frames == 0;
}

static gboolean
has_events(const Script *self)
{
    return self->n_events > (guint)is_pending_in_doubt(self);
}

static void
end_event(Script *self)
{
    Pending *pending = &self->pending;

    if (pending->line == 0)
        return;
    if (is_pending_in_doubt(self)) {
        weft_loose_event_discard(self->out);
        weft_line_reader_reject(self->lines, pending->line, NULL);
        self->n_events--;
    } else {
        weft_loose_event_set_scope(self->out, WEFT_SCOPE_PAYLOAD);
        if (pending->is_sample && self->chain.n_frames > 0)
            weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL("symbol"),
                                      weft_perf_chain_get_leaf(&self->chain));
        weft_perf_chain_move_to(&self->chain, self->out);
        weft_loose_event_write(self->out, (WeftSlice){(const char *)pending->name.bytes, pending->name.size},
                               pending->time_ns, pending->cpu);
    }
    pending->line = 0;
    pending->takes_frames = FALSE;
}

static void
add_contexts(Script *self, const WeftPerfLine *line)
{
    WeftLooseEvent *out = self->out;
    gboolean is_time = weft_scan_literal(line->event.start, "cpu-clock") != NULL ||
                       weft_scan_literal(line->event.start, "task-clock") != NULL;

    weft_loose_event_set_scope(out, WEFT_SCOPE_CONTEXT);
    if (line->context.tid >= 0)
        weft_loose_event_add_signed(out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_TID), line->context.tid);
    if (line->context.pid >= 0)
        weft_loose_event_add_signed(out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PID), line->context.pid);
    if (line->context.procname.length > 0)
        weft_loose_event_add_text(out, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PROCNAME), line->context.procname);
    if (line->period >= 0)
        weft_loose_event_add_signed(out, weft_slice_of(is_time ? WEFT_SAMPLE_WEIGHT_NS : WEFT_SAMPLE_WEIGHT),
                                    line->period);
}

/* Without a call chain, -F +ip puts a frame after what the kernel printed. Returns where that text ends. */
static char *
take_trailing_frame(Script *self, char *text, char *end)
{
    WeftPerfFrame frame;
    WeftSlice found = end > text && end[-1] == ')' ? weft_perf_frame_find(&frame, text, end) : (WeftSlice){0};

    if (found.length > 0 && found.start > text && found.start + found.length == end && frame.binary.length > 0 &&
        *frame.binary.start == '[') {
        weft_perf_chain_add(&self->chain, &frame);
        end = text + (found.start - text);
    }
    while (end > text && end[-1] == ' ')
        end--;
    if ((gsize)(end - text) >= strlen(NO_ADDRESS) && end[-1] == '0' &&
        memcmp(end - strlen(NO_ADDRESS), NO_ADDRESS, strlen(NO_ADDRESS)) == 0)
        end -= strlen(NO_ADDRESS);
    return end;
}

static void
add_tracepoint(Script *self, guint64 line, WeftSlice name, char *text, char *end)
{
    *take_trailing_frame(self, text, end) = '\0';

    WeftTracepoint event = weft_tracepoint_parser_parse(self->parser, name, weft_scan_blanks(text));

    if (weft_tracepoint_is_partial_switch(&event))
        weft_line_reader_reject(self->lines, line, NULL);
    if (self->syscalls == NULL && *self->header.machine != '\0')
        self->syscalls = weft_raw_syscalls_new(self->header.machine);
    if (self->syscalls != NULL)
        weft_raw_syscalls_name(self->syscalls, &event);
    weft_tracepoint_add_to(&event, self->out);
    self->has_tracepoints = TRUE;
}

/* Whatever other columns it has stay text. That of a fault starts with the address that it is for. */
static void
add_sample(Script *self, WeftSlice name, const char *text, const char *end)
{
    WeftPerfFrame frame;
    guint64 address;
    WeftSlice found = weft_perf_frame_find(&frame, text, end);
    WeftSlice before = weft_slice_trim_between(text, found.length > 0 ? found.start : end);
    WeftSlice after = weft_slice_trim_between(found.length > 0 ? found.start + found.length : end, end);

    if (found.length > 0) {
        weft_loose_event_add_unsigned(self->out, WEFT_SLICE_OF_LITERAL("ip"), frame.address, 16);
        weft_perf_chain_add(&self->chain, &frame);
    }
    if (before.length > 1 && memmem(name.start, name.length, "faults", strlen("faults")) != NULL &&
        weft_scan_hexadecimal(before.start, &address) == weft_scan_word(before.start))
        weft_loose_event_add_unsigned(self->out, WEFT_SLICE_OF_LITERAL("address"), address, 16);
    if (before.length > 0 && !weft_slice_is(before, "0"))
        weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL("text"), before);
    if (after.length > 0)
        weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL("more"), after);
}

/* "lost 15" */
static gboolean
add_loss(Script *self, const WeftPerfLine *line)
{
    const char *at = weft_scan_literal(weft_scan_blanks(line->body), "lost ");
    gint64 start_ns = self->latest_ns[line->cpu + 1] != 0 ? self->latest_ns[line->cpu + 1] + 1
                      : self->n_events > 0                ? self->start_ns
                                                          : line->time_ns;
    guint64 count = 0;

    if (at == NULL || weft_scan_decimal(at, &count) == NULL)
        return FALSE;
    weft_event_sink_add_loss(self->sink, (WeftLoss){{start_ns, MAX(start_ns, line->time_ns)}, count, .cpu = line->cpu});
    return TRUE;
}

static void
note_event(Script *self, WeftPerfLine *line)
{
    WeftRange all = self->header.samples;

    if (!line->has_time)
        line->time_ns = (gint64)self->n_events;
    if (self->n_events++ == 0) {
        self->is_timed = line->has_time;
        self->start_ns = line->time_ns;
    }
    self->latest_ns[line->cpu + 1] = line->time_ns;

    /* A pipe does not tell how much is left. */
    if (all.end_ns > all.start_ns)
        weft_event_sink_report_progress(self->sink,
                                        (double)(line->time_ns - all.start_ns) / (double)(all.end_ns - all.start_ns));
}

static void
add_branch(Script *self, WeftPerfLine *line, const WeftPerfBranch *branch)
{
    note_event(self, line);
    weft_perf_branch_add_to(branch, self->out);
    weft_ftrace_write(self->out,
                      &(WeftTracepoint){line->event.length > 0 ? line->event : WEFT_SLICE_OF_LITERAL("branches")},
                      &line->context, line->time_ns, line->cpu);
    weft_perf_calls_follow(self->calls, line, branch);
    self->has_untold_branches |= branch->kind == WEFT_BRANCH_UNTOLD;
}

static void
begin_event(Script *self, WeftPerfLine *line, const WeftLine *source)
{
    WeftSlice tracepoint = weft_perf_get_tracepoint(line->event);
    WeftSlice name = line->event.length > 0 ? line->event : WEFT_SLICE_OF_LITERAL(WEFT_SAMPLE);
    char *body = source->text + (line->body - source->text), *end = source->text + source->length;
    Pending *pending = &self->pending;

    note_event(self, line);
    pending->name.size = 0;
    weft_byte_buffer_append(&pending->name, name.start, name.length);
    if (tracepoint.length > 0)
        add_tracepoint(self, source->number, tracepoint, body, end);
    else if (body < end && weft_scan_literal(name.start, "PERF_RECORD_") != NULL)
        weft_loose_event_add_text(self->out, WEFT_SLICE_OF_LITERAL("text"), weft_slice_trim_between(body, end));
    else if (body < end)
        add_sample(self, name, body, end);
    add_contexts(self, line);
    *pending = (Pending){source->number,
                         line->event.length == 0 && (!line->has_time || body < end),
                         self->chain.n_frames == 0,
                         pending->name,
                         line->time_ns,
                         line->cpu,
                         tracepoint.length == 0};
}

static gboolean
read_event(Script *self, const WeftLine *source)
{
    WeftPerfLine line;
    WeftPerfBranch branch;

    if (!weft_perf_line_parse(&line, source->text) || (line.has_time != self->is_timed && has_events(self)))
        return FALSE;
    end_event(self);
    if (weft_slice_is(line.event, "PERF_RECORD_LOST"))
        return add_loss(self, &line);

    /* perf makes these up, for what was there before the recording. */
    if (line.has_time && line.time_ns == 0 && weft_scan_literal(line.event.start, "PERF_RECORD_") != NULL)
        return TRUE;
    if (!weft_perf_branch_parse(&branch, &line))
        begin_event(self, &line, source);
    else if (branch.lacks_returns)
        weft_line_reader_reject(self->lines, source->number,
                                _("calls with no returns; print them with --call-ret-trace"));
    else
        add_branch(self, &line, &branch);
    return TRUE;
}

static gboolean
read_frame(Script *self, const WeftLine *line)
{
    WeftPerfFrame frame;

    if (!self->pending.takes_frames || !weft_perf_frame_parse(&frame, line->text, line->text + line->length))
        return FALSE;
    if (!weft_perf_chain_add(&self->chain, &frame))
        weft_line_reader_reject(self->lines, line->number, _("the call chain is too long, and was cut"));
    return TRUE;
}

static gint64
find_id(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    guint64 number = 0;

    return at != NULL && weft_scan_decimal(at + strlen(mark), &number) != NULL && number <= G_MAXINT32 ? (gint64)number
                                                                                                       : -1;
}

/* " instruction trace error type 1 time 62709.735347760 cpu 2 pid 364 tid 364 ip 0x7327730 code 7: Overflow packet" */
static gboolean
read_decoder_error(Script *self, const WeftLine *line)
{
    if (weft_scan_literal(weft_scan_blanks(line->text), "instruction trace error ") == NULL)
        return FALSE;
    end_event(self);
    weft_perf_calls_break(self->calls, find_id(line->text, " tid "), (int)find_id(line->text, " cpu "));
    weft_line_reader_reject(self->lines, line->number,
                            _("perf lost the branch trace there, so the open calls were ended"));
    return TRUE;
}

/* "  main.c:12", or "  libc.so.6[9a0c5]" where there is none, under a frame. */
static gboolean
is_source_line(const Script *self, const WeftLine *line)
{
    const char *colon = strrchr(line->text, ':');

    return self->n_events > 0 && g_str_has_prefix(line->text, "  ") && line->text[2] != ' ' &&
           (line->text[line->length - 1] == ']' || (colon != NULL && weft_is_digit(colon[1])));
}

static void
trim_end(WeftLine *line)
{
    while (line->length > 0 && (line->text[line->length - 1] == ' ' || line->text[line->length - 1] == '\t'))
        line->text[--line->length] = '\0';
}

static gboolean
read_line(Script *self, WeftLine *line)
{
    trim_end(line);

    /* A blank line ends a chain, so the frames of a sample that is not understood go to no other. */
    if (line->length == 0 && self->chain.n_frames > 0)
        self->pending.takes_frames = FALSE;
    if (line->length == 0 || weft_scan_literal(line->text, "PERF_RECORD_FINISHED") != NULL)
        return TRUE;
    if (line->text[0] == '#' && (line->length == 1 || line->text[1] == ' ')) {
        weft_perf_header_read(&self->header, line->text, self->sink);
        return TRUE;
    }

    /* An editor may have made spaces of the tab before a frame, and a name such as "dd" looks like an address. */
    gboolean is_frame_likely = line->text[0] == '\t' || (line->text[0] == ' ' && !self->is_timed);

    return (is_frame_likely && read_frame(self, line)) || read_decoder_error(self, line) || read_event(self, line) ||
           (!is_frame_likely && read_frame(self, line)) || is_source_line(self, line);
}

static void
finish(Script *self, const char *path)
{
    end_event(self);
    weft_perf_calls_finish(self->calls);
    weft_line_reader_report(self->lines);
    weft_event_sink_set_environment(self->sink, "tracer_name", "perf");
    if (self->has_tracepoints)
        weft_event_sink_set_environment(self->sink, "domain", "kernel");
    if (self->n_events > 0 && !self->is_timed)
        weft_event_sink_set_untimed(self->sink);
    if (self->has_untold_branches)
        weft_event_sink_warn(self->sink,
                             _("%s: its branches have no flags, so calls and returns were guessed; print them with: "
                               "perf script --itrace=cre -F +flags,+addr"),
                             path);
}

void
weft_perf_script_read(WeftTextInput *input, const char *machine, WeftEventSink *sink)
{
    const char *path = weft_text_input_get_path(input);
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(input, sink);
    g_autoptr(WeftLooseEvent) out = weft_loose_event_new(sink, path);
    g_autoptr(WeftTracepointParser) parser = weft_tracepoint_parser_new();
    g_autofree gint64 *latest_ns = g_new0(gint64, WEFT_MAX_CPUS + 1);
    Script script = {sink, lines, out, parser, .calls = weft_perf_calls_new(out), .latest_ns = latest_ns};

    g_strlcpy(script.header.machine, machine ?: "", sizeof script.header.machine);
    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        if (!read_line(&script, &line))
            weft_line_reader_reject(lines, line.number, NULL);
    }
    finish(&script, path);
    g_clear_pointer(&script.syscalls, weft_raw_syscalls_free);
    weft_perf_calls_free(script.calls);
    weft_perf_chain_clear(&script.chain);
    weft_byte_buffer_clear(&script.pending.name);
}
