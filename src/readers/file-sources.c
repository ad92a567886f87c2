#include "file-sources.h"

#include "logs/log-scanner.h"

#include <errno.h>
#include <unistd.h>

static char *
dup_text(const guint8 *bytes, gsize size)
{
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(weft_text_input_new_for_bytes("", bytes, size), NULL);
    GString *text = g_string_sized_new(size);

    weft_line_reader_set_tidying(lines, WEFT_TIDY_NOTHING);
    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        g_string_append_len(text, line.text, (gssize)line.length);
        if (!line.is_unended)
            g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

WeftFileHead *
weft_file_head_new(const char *path, const char *const *settings, GBytes *start)
{
    WeftFileHead *self = g_new(WeftFileHead, 1);
    guint8 *bytes = g_malloc0(WEFT_HEAD_SIZE + 1);
    gsize size = MIN(g_bytes_get_size(start), WEFT_HEAD_SIZE);

    if (size > 0)
        memcpy(bytes, g_bytes_get_data(start, NULL), size);
    *self = (WeftFileHead){path, bytes, size, dup_text(bytes, size), size < WEFT_HEAD_SIZE, settings};
    return self;
}

WeftFileHead *
weft_file_head_read(const char *path, const char *const *settings)
{
    g_autofree guint8 *bytes = g_malloc(WEFT_HEAD_SIZE);
    g_autoptr(GBytes) start = g_bytes_new_static(bytes, weft_reader_peek(path, bytes, WEFT_HEAD_SIZE));

    return g_bytes_get_size(start) > 0 ? weft_file_head_new(path, settings, start) : NULL;
}

void
weft_file_head_free(WeftFileHead *self)
{
    g_free((guint8 *)self->bytes);
    g_free((char *)self->text);
    g_free(self);
}

const WeftReader *
weft_file_head_choose(const WeftFileHead *self, const WeftReader *const *readers, WeftRating least)
{
    const WeftReader *best = NULL;

    for (; *readers != NULL; readers++) {
        WeftRating rating = (*readers)->rate != NULL ? (*readers)->rate(self) : WEFT_RATING_NO;

        if (rating >= least) {
            best = *readers;
            least = rating + 1;
        }
    }
    return best;
}

/* 0 if it is not text. */
static guint
count_separators(WeftSlice line)
{
    guint count = 0;

    for (const char *at = line.start; at < line.start + line.length; at++) {
        if ((guchar)*at < ' ' && *at != '\t')
            return 0;
        count += strchr(",;|\t", *at) != NULL;
    }
    return count;
}

const char *
weft_file_explain_refusal(const char *path)
{
    g_autoptr(WeftFileHead) head = weft_file_head_read(path, NULL);

    if (head == NULL)
        return access(path, R_OK) != 0 ? g_strerror(errno) : _("the file is empty");

    WeftSlice text = weft_slice_trim(weft_slice_of(head->text));
    WeftSlice first = {text.start, MIN(strcspn(text.start, "\n"), text.length)};
    guint n_separators = count_separators(first);

    if (text.length == 0)
        return head->is_whole ? _("the file is empty") : NULL;
    if (n_separators >= WEFT_LOG_MAX_CELLS || (n_separators > 0 && first.length > WEFT_HEAD_SIZE / 4))
        return _("it is not a trace, and too wide for a table, which has at most 4,096 columns and two rows in its "
                 "first 64 KiB");
    return n_separators > 0 && first.length == text.length && head->is_whole
               ? _("it has only one line, such as a table's header with no rows under it")
               : NULL;
}

WeftSource *
weft_file_source_new(const char *path, const char *const *settings, const WeftReader *const *readers, WeftRating least)
{
    g_autoptr(WeftFileHead) head = weft_file_head_read(path, settings);
    const WeftReader *reader = head != NULL ? weft_file_head_choose(head, readers, least) : NULL;

    if (reader == NULL)
        return NULL;

    WeftSource *source = g_new(WeftSource, 1);

    *source = (WeftSource){reader, g_strdup(path), g_strdupv((char *[]){(char *)path, NULL})};
    if (reader->describe != NULL)
        reader->describe(head, source);
    if (source->host_id == NULL)
        source->host_id = g_strdup("");
    source->is_log = *source->host_id == '\0' && !source->is_kernel;
    return source;
}
