/* Imports a whole trace, and reads every value back from the store. */
#include "ctf-import.h"
#include "fuzzing.h"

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

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    gsize metadata_size = weft_fuzz_measure_part(data, size);
    g_autoptr(WeftCtfSchema) schema = weft_ctf_metadata_parse(data, metadata_size, "metadata", error);
    g_autoptr(WeftCtfTrace) trace =
        schema != NULL ? weft_ctf_trace_new(schema, "metadata", split_streams(data + metadata_size, data + size), error)
                       : NULL;

    if (trace == NULL)
        return FALSE;
    weft_ctf_import(trace, options, out, error);
    g_assert_no_error(*error);
    return TRUE;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_import(import, data, size);
    return 0;
}
