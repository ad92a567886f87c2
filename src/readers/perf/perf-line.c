#include "perf-line.h"

#include "chunk.h"
#include "scanning.h"
#include "units.h"

/* Longer than the kernel's, since simpleperf gives Java's threads their whole names. */
#define MAX_COMM_LENGTH 128
#define MAX_THREAD_LENGTH 256 /* of that and the columns after it */

/* The widths of perf's columns, with the space before them. */
#define PERIOD_WIDTH 11
#define ADDRESS_WIDTH 17

#define MODIFIERS "ukhIGHpPSDWebRX"

static inline gboolean
is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The word before @end. */
static inline WeftSlice
get_last_word(const char *start, const char *end)
{
    while (end > start && is_blank(end[-1]))
        end--;

    const char *at = end;

    while (at > start && !is_blank(at[-1]))
        at--;
    return (WeftSlice){at, (gsize)(end - at)};
}

static inline const char *
get_end(WeftSlice text)
{
    return text.start + text.length;
}

static gboolean
is_made_of(WeftSlice word, const char *letters)
{
    return word.length > 0 && strspn(word.start, letters) >= word.length;
}

static const char *
scan_id(const char *at, gint64 *id)
{
    guint64 number = 0;
    const char *end = weft_scan_decimal(at + (*at == '-'), &number);

    *id = *at == '-' ? -1 : (gint64)number;
    return number <= G_MAXINT32 ? end : NULL;
}

static gboolean
read_ids(WeftSlice word, WeftFtraceContext *context)
{
    gint64 pid = -1, tid = -1;
    const char *at = scan_id(word.start, &tid);

    if (at != NULL && *at == '/') {
        pid = tid;
        at = scan_id(at + 1, &tid);
    }
    context->pid = pid;
    context->tid = tid;
    return at == get_end(word);
}

static gboolean
read_cpu(WeftSlice word, int *cpu)
{
    gint64 number = -1;

    if (word.length < 3 || *word.start != '[' || get_end(word)[-1] != ']' ||
        scan_id(word.start + 1, &number) != get_end(word) - 1)
        return FALSE;
    *cpu = number >= 0 && number < WEFT_MAX_CPUS ? (int)number : WEFT_NO_CPU;
    return TRUE;
}

/* A name may hold anything, so the columns before @end are read from the right. */
static gboolean
read_thread(WeftPerfLine *self, const char *start, const char *end)
{
    WeftSlice word = get_last_word(start, end);

    /* The date and the time of day. */
    if (word.length > 8 && word.start[2] == ':' && word.start[5] == ':')
        word = get_last_word(start, get_last_word(start, word.start).start);
    if (word.length > 0 && g_ascii_isalpha(*word.start) && is_made_of(word, "KUHGgMESp") &&
        get_last_word(start, word.start).length > 0)
        word = get_last_word(start, word.start);
    if (read_cpu(word, &self->cpu))
        word = get_last_word(start, word.start);

    gboolean has_ids = read_ids(word, &self->context);
    WeftSlice name = weft_slice_trim_between(start, has_ids ? word.start : get_end(word));

    if (!has_ids)
        self->context.pid = self->context.tid = -1;

    /* perf's name for a thread that it does not know is its number. */
    if (name.length < 2 || *name.start != ':' ||
        !is_made_of((WeftSlice){name.start + 1, name.length - 1}, "-0123456789"))
        self->context.procname = name;
    return has_ids;
}

/* The colon that ends the name at @at, or NULL. Only two names have a space. */
static const char *
find_event_end(const char *at)
{
    const char *end = weft_scan_word(weft_scan_literal(at, "raw 0x") ?: weft_scan_literal(at, "psb ") ?: at);

    return end > at + 1 && end[-1] == ':' ? end - 1 : NULL;
}

static void
read_event(WeftPerfLine *self, const char *at)
{
    guint64 period = 0;
    const char *end = weft_scan_decimal(weft_scan_blanks(at), &period);

    if (end != NULL && (*end == ' ' || *end == '\0') && period <= G_MAXINT64 &&
        (end - at < ADDRESS_WIDTH || find_event_end(weft_scan_blanks(end)) != NULL)) {
        self->period = (gint64)period;
        at = end;
    }

    const char *name = weft_scan_blanks(at);

    end = weft_scan_literal(name, "PERF_RECORD_") != NULL ? weft_scan_identifier(name) : find_event_end(name);
    if (end != NULL) {
        self->event = (WeftSlice){name, (gsize)(end - name)};
        at = end + (*end == ':');
    }
    self->body = at;
}

/* With no time between them, only its width tells a period from a tid that follows a name such as "worker 2". */
static gboolean
read_untimed(WeftPerfLine *self, const char *start, const char *end)
{
    WeftSlice last = get_last_word(start, end);
    const char *before = get_end(get_last_word(start, last.start));

    if (is_made_of(last, "0123456789") && before > start &&
        (before[-1] == ']' || get_end(last) - before >= PERIOD_WIDTH) && read_thread(self, start, before)) {
        read_event(self, before);
        return TRUE;
    }
    if (!read_thread(self, start, end))
        return FALSE;
    read_event(self, end);
    return TRUE;
}

gboolean
weft_perf_line_parse(WeftPerfLine *self, const char *text)
{
    const WeftPerfLine empty = {WEFT_FTRACE_NO_CONTEXT, WEFT_NO_CPU, .period = -1, .event = {text, 0}};
    const char *start = weft_scan_blanks(text);
    const char *colon = strchr(start, ':');

    for (; colon != NULL; colon = strchr(colon + 1, ':')) {
        if (colon[1] != ' ' && colon[1] != '\0')
            continue;

        WeftSlice word = get_last_word(start, colon);

        if (word.start - start > MAX_THREAD_LENGTH)
            return FALSE;
        *self = empty;
        self->has_time = memchr(word.start, '.', word.length) != NULL &&
                         weft_scan_time(word.start, WEFT_NS_PER_S, &self->time_ns) == colon;
        if (self->has_time) {
            read_thread(self, start, word.start);
            read_event(self, colon + 1);
            return self->context.procname.length <= MAX_COMM_LENGTH;
        }
        if (word.length > 0 && read_untimed(self, start, word.start))
            return TRUE;
    }
    *self = empty;
    return strlen(start) <= MAX_THREAD_LENGTH && read_untimed(self, start, start + strlen(start));
}

/* Takes "+0x1f" off the end of @text. Returns whether that was "+0x0". */
static inline gboolean
cut_offset(WeftSlice *text)
{
    const char *end = get_end(*text), *at = end;

    while (at > text->start && g_ascii_isxdigit(at[-1]))
        at--;
    if (at == end || at - text->start < 4 || memcmp(at - 3, "+0x", 3) != 0)
        return FALSE;
    text->length = (gsize)(at - 3 - text->start);
    return end - at == 1 && *at == '0';
}

/* The parenthesis that opens a binary's name, which may have some of its own, as in "(/bin/a (deleted))". */
static inline const char *
find_binary(const char *start, const char *end)
{
    if (end == start || end[-1] != ')')
        return NULL;

    const char *open = end - 1;

    for (guint depth = 1; depth > 0; depth--) {
        const char *close = open;

        if ((open = memrchr(start, '(', (gsize)(close - start))) == NULL)
            return NULL;
        while ((close = memrchr(open, ')', (gsize)(close - open))) != NULL)
            depth++;
    }
    return open == start || is_blank(open[-1]) ? open : NULL;
}

static inline WeftSlice
unless_unknown(WeftSlice name)
{
    return weft_slice_is(name, "[unknown]") ? (WeftSlice){name.start, 0} : name;
}

gboolean
weft_perf_frame_parse(WeftPerfFrame *self, const char *start, const char *end)
{
    WeftSlice text = weft_slice_trim_between(start, end);

    end = get_end(text);
    start = text.length > 0 ? weft_scan_hexadecimal(text.start, &self->address) : NULL;
    if (start == NULL || start > end || (start < end && *start != ' '))
        return FALSE;

    const char *open = find_binary(start, end);

    self->symbol = unless_unknown(weft_slice_trim_between(start, open ?: end));
    self->is_at_start = cut_offset(&self->symbol);
    self->binary = (WeftSlice){end, 0};
    if (open != NULL) {
        const char *slash = memrchr(open, '/', (gsize)(end - open));

        self->binary = unless_unknown(weft_slice_trim_between((slash ?: open) + 1, end - 1));
        cut_offset(&self->binary);
    }
    return TRUE;
}

/* Registers, instructions and more may follow a frame's binary. */
static const char *
find_frame_end(const char *start, const char *end)
{
    for (const char *at = start; at + 2 < end; at++) {
        if (at[0] == ' ' && at[1] == '(' && (at[2] == '/' || at[2] == '[')) {
            for (int depth = 0; ++at < end;) {
                depth += (*at == '(') - (*at == ')');
                if (depth == 0)
                    return at + 1;
            }
            break;
        }
    }
    return end;
}

WeftSlice
weft_perf_frame_find(WeftPerfFrame *self, const char *start, const char *end)
{
    const char *found = start;
    guint64 number;

    for (const char *at = start, *word; (word = weft_scan_blanks(at)) < end;) {
        const char *word_end = weft_scan_word(word);

        if (word_end - at >= ADDRESS_WIDTH && word[1] != 'x' && weft_scan_hexadecimal(word, &number) == word_end)
            found = word;
        at = word_end;
    }
    end = find_frame_end(found, end);
    return (WeftSlice){found, weft_perf_frame_parse(self, found, end) ? (gsize)(end - found) : 0};
}

WeftSlice
weft_perf_get_tracepoint(WeftSlice event)
{
    const char *colon = memchr(event.start, ':', event.length);
    const char *end = colon != NULL ? weft_scan_identifier(colon + 1) : NULL;

    if (end == NULL || end > get_end(event) || memchr(event.start, '/', (gsize)(colon - event.start)) != NULL)
        return (WeftSlice){event.start, 0};

    WeftSlice name = {colon + 1, (gsize)(end - colon - 1)};

    return (WeftSlice){name.start, name.length <= 8 && is_made_of(name, MODIFIERS) ? 0 : name.length};
}
