/* Imports a whole trace, and reads every value back from the store. */
#include "ctf-import.h"
#include "event-text.h"
#include "fuzzing.h"

#include <sys/mman.h>
#include <unistd.h>

static GPtrArray *
split_streams(const guint8 *at, const guint8 *end)
{
    GPtrArray *files = g_ptr_array_new();

    for (gsize size; at < end; at += size) {
        g_autofree char *name = g_strdup_printf("stream_%u", files->len);

        at += strlen(WEFT_FUZZ_MARK);
        size = weft_fuzz_measure_part(at, (gsize)(end - at));
        g_ptr_array_add(files, weft_input_file_new_for_bytes(name, at, size));
    }
    return files;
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

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gsize metadata_size = weft_fuzz_measure_part(data, size);
    g_autoptr(WeftCtfSchema) schema = weft_ctf_metadata_parse(data, metadata_size, "metadata", NULL);
    g_autoptr(WeftCtfTrace) trace =
        schema != NULL ? weft_ctf_trace_new(schema, "metadata", split_streams(data + metadata_size, data + size), NULL)
                       : NULL;

    if (trace == NULL)
        return 0;

    int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(WeftBlockWriter) out = weft_block_writer_new(fd, "store");
    g_autoptr(GError) error = NULL;

    weft_ctf_import(trace, &(WeftReadOptions){.n_threads = 1}, out, &error);
    g_assert_no_error(error);

    g_autoptr(WeftBlockFile) file = weft_block_file_extend(NULL, fd, weft_block_writer_get_size(out), &error);
    g_autoptr(WeftStore) store = file != NULL ? weft_store_new(file, NULL, &error) : NULL;

    g_assert_no_error(error);
    check_store(store);
    close(fd);
    return 0;
}
