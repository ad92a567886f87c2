#include "line-reader.h"

#include "reader.h"
#include "text-mark.h"

/* Small enough to stay in the processor's cache while it is parsed. */
#define PIECE_SIZE (128u << 10)

#define N_LISTED_LINES 5

/* More NULs than this are a hole. */
#define MAX_PADDING 1024

#define ESCAPE "\x1b"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    const char *cause;
    guint64 count;
    guint64 last;
    guint64 numbers[N_LISTED_LINES];
} Rejects;

struct WeftLineReader {
    WeftTextInput *input;
    WeftEventSink *sink;
    char *buffer; /* a NUL follows @end */
    gsize capacity;
    gsize start; /* of what has not been given */
    gsize end;
    gboolean has_ended;
    WeftTidying tidying;
    guint64 number;  /* of the line at @start */
    GArray *rejects; /* of Rejects */
};

WeftLineReader *
weft_line_reader_new(WeftTextInput *input, WeftEventSink *sink)
{
    WeftLineReader *self = g_new(WeftLineReader, 1);

    *self = (WeftLineReader){input,        sink,
                             g_malloc0(1), .tidying = WEFT_TIDY_LAYOUT,
                             .number = 1,  .rejects = g_array_new(FALSE, TRUE, sizeof(Rejects))};
    return self;
}

WeftLineReader *
weft_line_reader_open(const char *path, WeftEventSink *sink, GError **error)
{
    WeftTextInput *input = weft_text_input_open(path, error);

    return input != NULL ? weft_line_reader_new(input, sink) : NULL;
}

void
weft_line_reader_free(WeftLineReader *self)
{
    weft_text_input_free(self->input);
    g_array_unref(self->rejects);
    g_free(self->buffer);
    g_free(self);
}

void
weft_line_reader_set_tidying(WeftLineReader *self, WeftTidying tidying)
{
    self->tidying = tidying;
}

/* The length of the colour code at @at, or 0. */
static gsize
measure_colour(const char *at)
{
    gsize length = g_str_has_prefix(at, ESCAPE "[") ? 2 + strspn(at + 2, "0123456789;:") : 0;

    return length > 0 && (at[length] == 'm' || at[length] == 'K') ? length + 1 : 0;
}

/* One that stands alone among ordinary spaces is meant, as in a file's name. */
static gboolean
has_pasted_spaces(const char *text)
{
    return strchr(text, ' ') == NULL || g_str_has_prefix(text, NO_BREAK_SPACE) ||
           strstr(text, " " NO_BREAK_SPACE) != NULL || strstr(text, NO_BREAK_SPACE " ") != NULL ||
           strstr(text, NO_BREAK_SPACE NO_BREAK_SPACE) != NULL;
}

gsize
weft_line_tidy(char *text, WeftTidying tidying)
{
    gboolean drops_colours = tidying == WEFT_TIDY_COLOURS || (tidying == WEFT_TIDY_LAYOUT && *text == *ESCAPE);
    gboolean mends_spaces = tidying != WEFT_TIDY_NOTHING && has_pasted_spaces(text);
    char *out = text;

    for (const char *at = text; *at != '\0';) {
        gsize n_dropped = drops_colours && *at == *ESCAPE ? measure_colour(at) : 0;

        if (n_dropped > 0) {
            at += n_dropped;
        } else if (mends_spaces && at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1]) {
            *out++ = ' ';
            at += 2;
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return (gsize)(out - text);
}

/* Moves what has not been given to the front, and reads more behind it. */
static void
refill(WeftLineReader *self)
{
    self->end -= self->start;
    if (self->start > 0)
        memmove(self->buffer, self->buffer + self->start, self->end);
    self->start = 0;
    if (self->end + PIECE_SIZE > self->capacity) {
        self->capacity = 2 * self->end + PIECE_SIZE;
        self->buffer = g_realloc(self->buffer, self->capacity + 1 + WEFT_LINE_SLACK);
    }

    gsize n_read = weft_text_input_read(self->input, self->buffer + self->end, PIECE_SIZE);

    self->end += n_read;
    self->has_ended = n_read == 0;
    memset(self->buffer + self->end, 0, 1 + WEFT_LINE_SLACK);
    if (self->sink != NULL)
        weft_event_sink_report_progress(self->sink, weft_text_input_get_fraction(self->input));
}

/* How many NULs pad a value at @offset in the line at the start; 0 if they end the line. */
static gsize
measure_padding(WeftLineReader *self, gsize offset)
{
    gsize count = 0;

    while (self->start + offset + MAX_PADDING >= self->end && !self->has_ended)
        refill(self);

    const char *at = self->buffer + self->start + offset, *end = self->buffer + self->end;

    while (count < MAX_PADDING && at + count < end && at[count] == '\0')
        count++;
    return at[count] != '\0' && strchr(",;|\t\"", at[count]) != NULL ? count : 0;
}

/* The length of the line at the start, once its end and the byte after that are in the buffer. */
static gsize
measure_line(WeftLineReader *self, gboolean *is_cut, gboolean *is_untidy)
{
    for (gsize length = 0;;) {
        length += strcspn(self->buffer + self->start + length, "\r\n" ESCAPE "\xc2");

        char *line = self->buffer + self->start;

        if (self->start + length + 1 < self->end || self->has_ended) {
            if (G_LIKELY(line[length] == '\n' || line[length] == '\r'))
                return length;

            gsize n_odd = line[length] != '\0' ? 1 : length < WEFT_LINE_MAX_LENGTH ? measure_padding(self, length) : 0;

            if (n_odd == 0)
                return length;
            length += n_odd;
            *is_untidy = TRUE;
            continue;
        }
        if (length > WEFT_LINE_MAX_LENGTH) {
            line[WEFT_LINE_MAX_LENGTH] = line[length];
            self->end -= length - WEFT_LINE_MAX_LENGTH;
            length = WEFT_LINE_MAX_LENGTH;
            *is_cut = TRUE;
        }
        refill(self);
    }
}

static void
tidy(const WeftLineReader *self, WeftLine *line)
{
    char *out = line->text;

    for (gsize i = 0; i < line->length; i++) {
        if (line->text[i] != '\0')
            *out++ = line->text[i];
    }
    *out = '\0';
    line->length = weft_line_tidy(line->text, self->tidying);
}

static void
skip_nuls(WeftLineReader *self)
{
    while (self->buffer[self->start] == '\0' && (self->start < self->end || !self->has_ended)) {
        if (self->start < self->end)
            self->start++;
        else
            refill(self);
    }
}

gboolean
weft_line_reader_next(WeftLineReader *self, WeftLine *line)
{
    gboolean is_cut = FALSE, is_untidy = FALSE;

    skip_nuls(self);
    if (self->start == self->end)
        return FALSE;

    gsize length = measure_line(self, &is_cut, &is_untidy);
    char *text = self->buffer + self->start;

    *line = (WeftLine){text, MIN(length, WEFT_LINE_MAX_LENGTH), self->number, self->start + length == self->end};
    self->start += length + !line->is_unended + (text[length] == '\r' && text[length + 1] == '\n');
    self->number += text[length] != '\0';
    text[line->length] = '\0';
    if (G_UNLIKELY(is_cut || length > line->length))
        weft_line_reader_reject(self, line->number, _("longer than 16 MiB, and cut there"));

    /* Files that were joined with `cat` have a byte order mark each. */
    if (G_UNLIKELY(text[0] == '\xef') && g_str_has_prefix(text, WEFT_UTF8_MARK)) {
        line->text += 3;
        line->length -= 3;
    }
    if (G_UNLIKELY(is_untidy))
        tidy(self, line);
    return TRUE;
}

void
weft_line_reader_reject(WeftLineReader *self, guint64 number, const char *cause)
{
    guint index = 0;

    while (index < self->rejects->len && g_strcmp0(g_array_index(self->rejects, Rejects, index).cause, cause) != 0)
        index++;
    if (index == self->rejects->len)
        g_array_set_size(self->rejects, index + 1);

    Rejects *rejects = &g_array_index(self->rejects, Rejects, index);

    /* NULs may cut one line into several. */
    if (rejects->count > 0 && rejects->last == number)
        return;
    rejects->cause = cause;
    rejects->last = number;
    if (rejects->count < N_LISTED_LINES)
        rejects->numbers[rejects->count] = number;
    rejects->count++;
}

static void
report_rejects(const WeftLineReader *self, const Rejects *rejects)
{
    const char *path = weft_text_input_get_path(self->input);
    const char *cause = rejects->cause != NULL ? rejects->cause : _("not understood");
    g_autoptr(GString) numbers = g_string_new(NULL);

    for (guint i = 0; i < MIN(rejects->count, N_LISTED_LINES); i++)
        g_string_append_printf(numbers, "%s%s", i > 0 ? ", " : "", WEFT_DIGITS(rejects->numbers[i]));
    if (rejects->count == 1)
        weft_event_sink_warn(self->sink, _("%s: line %s: %s"), path, numbers->str, cause);
    else if (rejects->count <= N_LISTED_LINES)
        weft_event_sink_warn(self->sink, _("%s: lines %s: %s"), path, numbers->str, cause);
    else
        weft_event_sink_warn(self->sink, _("%s: lines %s and %s more: %s"), path, numbers->str,
                             WEFT_DIGITS(rejects->count - N_LISTED_LINES), cause);
}

void
weft_line_reader_report(WeftLineReader *self)
{
    const GError *error = weft_text_input_get_error(self->input);

    if (self->sink == NULL)
        return;
    for (guint i = 0; i < self->rejects->len; i++)
        report_rejects(self, &g_array_index(self->rejects, Rejects, i));
    if (error != NULL)
        weft_event_sink_warn(self->sink, _("%s; only what came before is shown"), error->message);
}
