#include "file-sources.h"

#include "line-reader.h"

#include <fcntl.h>
#include <unistd.h>

static char *
dup_text(const guint8 *bytes, gsize size)
{
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(weft_text_input_new_for_bytes("", bytes, size), NULL);
    GString *text = g_string_sized_new(size);

    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        g_string_append_len(text, line.text, (gssize)line.length);
        if (!line.is_unended)
            g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static WeftSource *
source_new(const WeftReader *reader, const WeftFileHead *head)
{
    WeftSource *source = g_new(WeftSource, 1);

    *source = (WeftSource){reader, g_strdup(head->path), g_strdupv((char *[]){(char *)head->path, NULL})};
    if (reader->describe != NULL)
        reader->describe(head, source);
    if (source->host_id == NULL)
        source->host_id = g_strdup("");
    source->is_log = *source->host_id == '\0' && !source->is_kernel;
    return source;
}

WeftSource *
weft_file_source_new(const char *path, const WeftReader *const *readers, WeftRating least)
{
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

    if (fd < 0)
        return NULL;

    g_autofree guint8 *bytes = g_malloc0(WEFT_HEAD_SIZE + 1);
    gssize size = TEMP_FAILURE_RETRY(read(fd, bytes, WEFT_HEAD_SIZE));

    close(fd);
    if (size <= 0)
        return NULL;

    g_autofree char *text = dup_text(bytes, (gsize)size);
    WeftFileHead head = {path, bytes, (gsize)size, text, size < WEFT_HEAD_SIZE};
    const WeftReader *best = NULL;

    for (; *readers != NULL; readers++) {
        WeftRating rating = (*readers)->rate != NULL ? (*readers)->rate(&head) : WEFT_RATING_NO;

        if (rating >= least) {
            best = *readers;
            least = rating + 1;
        }
    }
    return best != NULL ? source_new(best, &head) : NULL;
}
