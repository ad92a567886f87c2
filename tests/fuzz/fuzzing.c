#include "fuzzing.h"

#include "ctf-decoder.h"
#include "event-text.h"
#include "file-sources.h"

#include <unistd.h>

gsize
weft_fuzz_measure_part(const guint8 *data, gsize size)
{
    const guint8 *mark = memmem(data, size, WEFT_FUZZ_MARK, strlen(WEFT_FUZZ_MARK));

    return mark != NULL ? (gsize)(mark - data) : size;
}

void
weft_fuzz_metadata(const guint8 *data, gsize size,
                   WeftCtfSchema *(*parse)(const char *text, gsize length, gsize *place, GError **error))
{
    gsize length = weft_fuzz_measure_part(data, size);
    g_autofree char *text = memcpy(g_malloc0(length + 1), data, length);
    g_autoptr(GError) error = NULL;
    gsize place = 0;
    g_autoptr(WeftCtfSchema) schema = parse(text, length, &place, &error);

    g_assert((schema == NULL) == (error != NULL) && place <= length);
    if (schema == NULL)
        return;

    g_autoptr(WeftCtfDecoder) decoder = weft_ctf_decoder_new(schema);

    for (guint i = 0; i < schema->channels->len; i++) {
        const WeftCtfChannelDecoder *channel = &decoder->channels[i];

        for (guint k = 0; k < channel->channel->n_events; k++) {
            guint slot = weft_ctf_decoder_find_slot(decoder, channel, channel->channel->events[k].id);

            g_assert(decoder->plans[slot]->class.name == channel->channel->events[k].name);
        }
    }
}

static void
check_store(const WeftStore *store)
{
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 last_ns = -WEFT_MAX_TIME_NS;

    for (WeftEvent event; weft_cursor_next(cursor, &event); last_ns = event.time_ns) {
        g_assert(event.time_ns >= last_ns && event.time_ns <= WEFT_MAX_TIME_NS);
        weft_event_append_text(&event, g_string_truncate(text, 0), 1000);
        g_assert(g_utf8_validate(text->str, (gssize)text->len, NULL));
    }
}

static WeftBlockWriter *
open_store(int *fd)
{
    *fd = weft_scratch_open_file();
    return weft_block_writer_new(*fd, "store");
}

/* Takes @fd. */
static void
check_outcome(gboolean is_read, const GError *cause, const WeftBlockWriter *out, int fd)
{
    g_assert(is_read == (cause == NULL));
    if (is_read) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WeftBlockFile) file = weft_block_file_extend(NULL, fd, weft_block_writer_get_size(out), &error);
        g_autoptr(WeftStore) store = file != NULL ? weft_store_new(file, NULL, &error) : NULL;

        g_assert_no_error(error);
        check_store(store);
    }
    close(fd);
}

void
weft_fuzz_import(WeftFuzzImport import, const guint8 *data, gsize size)
{
    int fd;
    g_autoptr(WeftBlockWriter) out = open_store(&fd);
    g_autoptr(GError) error = NULL;
    gboolean is_read = import(data, size, &(WeftReadOptions){.n_threads = 1}, out, &error);

    check_outcome(is_read, error, out, fd);
}

WeftScratch *
weft_fuzz_write_files(const char *const *names, const guint8 *data, gsize size)
{
    WeftScratch *folder = weft_scratch_new();

    for (gsize offset = 0; *names != NULL; names++) {
        gsize length = weft_fuzz_measure_part(data + offset, size - offset);
        g_autofree char *path = g_build_filename(folder, *names, NULL);

        g_file_set_contents_full(path, (const char *)data + offset, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                 NULL);
        offset = MIN(offset + length + strlen(WEFT_FUZZ_MARK), size);
    }
    return folder;
}

void
weft_fuzz_files(const WeftReader *reader, const char *const *names, const guint8 *data, gsize size)
{
    g_autoptr(WeftScratch) folder = weft_fuzz_write_files(names, data, size);
    g_autoptr(GPtrArray) sources = weft_sources_find((const char *[]){folder, NULL}, NULL);

    for (guint i = 0; sources != NULL && i < sources->len; i++) {
        const WeftSource *source = sources->pdata[i];
        int fd;

        if (source->reader != reader || source->error != NULL)
            continue;

        g_autoptr(WeftBlockWriter) out = open_store(&fd);
        g_autoptr(GError) error = NULL;
        gboolean is_read = weft_source_read(source, &(WeftReadOptions){.n_threads = 1}, out, &error);

        check_outcome(is_read, error, out, fd);
    }
}

void
weft_fuzz_rate(const WeftReader *reader, const guint8 *data, gsize size)
{
    g_autoptr(GBytes) start = g_bytes_new_static(data, size);
    g_autoptr(WeftFileHead) head = weft_file_head_new("trace", NULL, start);

    reader->rate(head);
}
