#include "ftrace-line.h"

#include "scanning.h"
#include "units.h"

/* Both the kernel and trace-cmd pad a task's name to this. */
#define TASK_WIDTH 16
#define MAX_PREFIX_LENGTH 128
#define MIN_FLAGS 3
#define MAX_FLAGS 8

static int
decode_flag(char letter)
{
    switch (letter) {
    case 'N':
        return WEFT_FTRACE_NEED_RESCHED | WEFT_FTRACE_PREEMPT_RESCHED;
    case 'n':
        return WEFT_FTRACE_NEED_RESCHED;
    case 'p':
        return WEFT_FTRACE_PREEMPT_RESCHED;
    case 'Z':
        return WEFT_FTRACE_NMI | WEFT_FTRACE_HARDIRQ;
    case 'z':
        return WEFT_FTRACE_NMI;
    case 'H':
        return WEFT_FTRACE_HARDIRQ | WEFT_FTRACE_SOFTIRQ;
    case 'h':
        return WEFT_FTRACE_HARDIRQ;
    case 's':
        return WEFT_FTRACE_SOFTIRQ;
    default:
        return 0;
    }
}

/* "dNh2.": interrupts, rescheduling, context and depth. PREEMPT_RT has one more letter before the context. */
const char *
weft_ftrace_scan_flags(const char *at, WeftFtraceContext *context)
{
    gsize length = 1;
    int flags =
        (*at == 'd' || *at == 'D' ? WEFT_FTRACE_IRQS_OFF : 0) | (*at == 'b' || *at == 'D' ? WEFT_FTRACE_BH_OFF : 0);

    if (flags == 0 && *at != '.' && *at != 'X')
        return NULL;
    for (; at[length] == '.' || g_ascii_isalnum(at[length]); length++)
        flags |= decode_flag(at[length]);
    if (length < MIN_FLAGS || length > MAX_FLAGS)
        return NULL;

    char depth = at[length > 5 ? 4 : 3];

    context->flags = flags;
    context->preempt_count = weft_is_digit(depth) ? depth - '0' : depth >= 'a' && depth <= 'f' ? depth - 'a' + 10 : 0;
    return at + length;
}

const char *
weft_ftrace_scan_task(const char *at, const char *dash, WeftFtraceContext *context)
{
    guint64 tid = 0;
    const char *end = weft_scan_decimal(dash + 1, &tid);
    WeftSlice name = {at, (gsize)(dash - at)};

    context->tid = (gint64)tid;
    context->procname = weft_slice_is(name, "<...>") || weft_slice_is(name, "<unknown>") ? (WeftSlice){0} : name;
    return tid <= G_MAXINT32 ? end : NULL;
}

/* "(  611)" or "(-----)" */
static const char *
scan_process(const char *at, WeftFtraceContext *context)
{
    guint64 pid = 0;
    const char *end = weft_scan_decimal(weft_scan_blanks(at + 1), &pid);

    context->pid = pid > 0 && pid <= G_MAXINT32 ? (gint64)pid : -1;
    end = end != NULL ? end : at + 1 + strspn(at + 1, "- ");
    return *end == ')' ? end + 1 : NULL;
}

static const char *
scan_stamp(WeftFtraceLine *self, const char *at)
{
    const char *end = weft_scan_time(at, WEFT_NS_PER_S, &self->time_ns);

    self->stamp = WEFT_STAMP_SECONDS;
    if (end == NULL || memchr(at, '.', (gsize)(end - at)) == NULL) {
        end = weft_scan_time(at, 1, &self->time_ns);
        self->stamp = WEFT_STAMP_COUNT;
    }
    if (end != NULL && end[0] == 'u' && end[1] == 's' && end[2] != '\0') {
        end = weft_scan_time(at, 1000, &self->time_ns) != NULL ? end + 2 + (end[2] != ':') : NULL;
        self->stamp = WEFT_STAMP_RELATIVE;
    }
    return end != NULL && *end == ':' ? end + 1 : NULL;
}

/* All that follows the task. */
static gboolean
parse_columns(WeftFtraceLine *self, const char *at)
{
    guint64 cpu = 0;

    at = weft_scan_blanks(at);
    if (*at == '(' && (at = scan_process(at, &self->context)) == NULL)
        return FALSE;
    at = weft_scan_blanks(at);

    gboolean has_brackets = *at == '[';

    at = weft_scan_decimal(at + has_brackets, &cpu);
    if (at == NULL || cpu >= WEFT_MAX_CPUS || (has_brackets && *at != ']'))
        return FALSE;
    at = has_brackets ? weft_scan_blanks(at + 1) : at;
    if (!weft_is_digit(*at) && (at = weft_ftrace_scan_flags(at, &self->context)) == NULL)
        return FALSE;
    at = scan_stamp(self, weft_scan_blanks(at));
    if (at == NULL)
        return FALSE;
    at = weft_scan_blanks(at);

    /* trace-cmd's --ts-diff */
    if (at[0] == '(' && at[1] == '+' && strchr(at, ')') != NULL)
        at = weft_scan_blanks(strchr(at, ')') + 1);
    self->cpu = (int)cpu;
    self->body = at;
    return TRUE;
}

gboolean
weft_ftrace_line_parse(WeftFtraceLine *self, const char *text)
{
    const char *start = weft_scan_blanks(text);

    /* A name may have dashes and digits of its own. */
    for (const char *dash = start; *dash != '\0' && dash - text < MAX_PREFIX_LENGTH; dash++) {
        if (*dash != '-' || !weft_is_digit(dash[1]))
            continue;

        const char *colon =
            dash - start > TASK_WIDTH ? memmem(start, (gsize)(dash - start) - TASK_WIDTH + 1, ": ", 2) : NULL;

        self->context = WEFT_FTRACE_NO_CONTEXT;
        if (colon != NULL)
            self->context.instance = (WeftSlice){start, (gsize)(colon - start)};

        const char *end =
            weft_ftrace_scan_task(colon != NULL ? weft_scan_blanks(colon + 1) : start, dash, &self->context);

        if (end != NULL && parse_columns(self, end))
            return TRUE;
    }
    return FALSE;
}
