#include "systrace.h"

#include "scanning.h"
#include "unpacker.h"

#include <zlib.h>

#define DATA_MARK "class=\"trace-data\""
#define STRING_MARK "var linuxPerfData = \""
#define MAX_PREAMBLE 256
#define MAX_PIECE (1u << 20)

typedef struct {
    WeftTextDecoder base;
    char *path;
    z_stream stream;
    const guint8 *start, *next, *end;
    guint64 room;
    guint64 n_inflated;
    gboolean has_returns; /* the terminal of `adb shell` put one before each line feed */
    gboolean has_ended;
} Inflater;

static gboolean
starts_page(const char *text)
{
    return g_ascii_strncasecmp(text, "<!DOCTYPE", strlen("<!DOCTYPE")) == 0 ||
           g_ascii_strncasecmp(text, "<html", strlen("<html")) == 0;
}

gboolean
weft_systrace_is_page(const WeftFileHead *head)
{
    return starts_page(head->text + strspn(head->text, " \t\n")) &&
           (strstr(head->text, "Android System Trace") != NULL || strstr(head->text, DATA_MARK) != NULL ||
            strstr(head->text, STRING_MARK) != NULL);
}

/* Returns whether the string goes on after the line. */
static gboolean
unescape(WeftLine *line)
{
    gboolean goes_on = !g_str_has_suffix(g_strchomp(line->text), "\";");
    const char *at = line->text;
    char *out = line->text;

    for (; *at != '\0' && (goes_on || *at != '"'); at++) {
        gboolean is_escaped = *at == '\\';

        if (is_escaped && *++at == '\0')
            break;
        *out++ = is_escaped && *at == 'n' ? ' ' : *at;
    }
    *out = '\0';
    line->length = (gsize)(out - line->text);
    return goes_on;
}

gboolean
weft_systrace_unwrap(WeftPageState *state, WeftLine *line)
{
    if (G_LIKELY(*state == WEFT_PAGE_NONE))
        return TRUE;

    const char *start = weft_scan_blanks(line->text);

    if (*start == '\0')
        return FALSE;
    if (*state == WEFT_PAGE_NOT_BEGUN)
        *state = starts_page(start) ? WEFT_PAGE_MARKUP : WEFT_PAGE_NONE;
    if (*state == WEFT_PAGE_DATA_START)
        *state = *start == '{' || *start == '[' ? WEFT_PAGE_JSON : WEFT_PAGE_DATA;
    if (*state == WEFT_PAGE_MARKUP) {
        if (g_str_has_prefix(start, "<script") && strstr(start, DATA_MARK) != NULL)
            *state = WEFT_PAGE_DATA_START;
        else if (g_str_has_prefix(start, STRING_MARK))
            *state = WEFT_PAGE_STRING;
        return FALSE;
    }
    if (*state == WEFT_PAGE_STRING && strstr(start, "</script>") == NULL) {
        *state = unescape(line) ? WEFT_PAGE_STRING : WEFT_PAGE_MARKUP;
        return TRUE;
    }

    gboolean is_ftrace = *state != WEFT_PAGE_JSON;
    char *end = *state != WEFT_PAGE_NONE ? strstr(line->text, "</script>") : NULL;

    if (end != NULL) {
        *end = '\0';
        line->length = (gsize)(end - line->text);
        *state = WEFT_PAGE_MARKUP;
    }
    return is_ftrace;
}

static void
feed(Inflater *self)
{
    gsize size = MIN((gsize)(self->end - self->next), MAX_PIECE);
    const guint8 *mark =
        self->has_returns ? memmem(self->next, MIN((gsize)(self->end - self->next), size + 1), "\r\n", 2) : NULL;

    self->stream.next_in = (Bytef *)self->next;
    self->stream.avail_in = (uInt)(mark != NULL ? (gsize)(mark - self->next) : size);
    self->next += self->stream.avail_in + (mark != NULL);
    self->base.fraction = (double)(self->next - self->start) / (double)(self->end - self->start);
}

static gsize
inflate_some(WeftTextDecoder *decoder, guint8 *buffer, gsize size, GError **error)
{
    Inflater *self = (Inflater *)decoder;

    if (!self->has_ended && self->n_inflated > self->room) {
        g_autoptr(GError) cause = NULL;

        weft_unpacking_fail_for_room(self->path, self->room, &cause);
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, cause->message);
        self->has_ended = TRUE;
    }
    self->stream.next_out = buffer;
    self->stream.avail_out = (uInt)MIN(size, MAX_PIECE);
    while (!self->has_ended && self->stream.next_out == buffer) {
        while (self->stream.avail_in == 0 && self->next < self->end)
            feed(self);

        int status = inflate(&self->stream, Z_NO_FLUSH);

        self->has_ended = status != Z_OK;
        if (status != Z_OK && status != Z_STREAM_END)
            weft_reader_fail(error, _("%s: byte %s: the compressed text is damaged or cut short"), self->path,
                             WEFT_DIGITS((guint64)(self->next - self->start) - self->stream.avail_in));
    }
    self->n_inflated += (gsize)(self->stream.next_out - buffer);
    return (gsize)(self->stream.next_out - buffer);
}

static void
inflater_free(WeftTextDecoder *decoder)
{
    Inflater *self = (Inflater *)decoder;

    inflateEnd(&self->stream);
    g_free(self->path);
    g_free(self);
}

WeftTextInput *
weft_systrace_open_compressed(const char *path, const guint8 *bytes, gsize size, guint64 room)
{
    const guint8 *title = size > 0 ? memmem(bytes, MIN(size, MAX_PREAMBLE), "TRACE:", strlen("TRACE:")) : NULL;
    const guint8 *at = title != NULL ? title + strlen("TRACE:") : bytes;
    const guint8 *end = bytes + size;
    gboolean has_returns = title != NULL && at < end && *at == '\r';

    while (title != NULL && at < end && (*at == '\r' || *at == '\n'))
        at++;

    /* zlib's header is a multiple of 31. */
    if (end - at < 2 || at[0] != 0x78 || (at[0] << 8 | at[1]) % 31 != 0)
        return NULL;

    Inflater *self = g_new(Inflater, 1);

    *self = (Inflater){{inflate_some, inflater_free}, g_strdup(path), {0}, bytes, at, end, room, 0, has_returns};
    inflateInit(&self->stream);
    return weft_text_input_new_for_decoder(path, &self->base);
}
