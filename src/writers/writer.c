#include "writer.h"

#include "paths.h"

const WeftWriter *const weft_writers[WEFT_N_WRITERS] = {
    &weft_ctf_writer,
    &weft_chrome_json_writer,
    &weft_jsonl_writer,
    &weft_sqlite_writer,
};

const WeftWriter *
weft_writer_for_path(const char *path)
{
    g_autofree char *suffix = weft_path_dup_ending(path);

    for (guint i = 0; i < WEFT_N_WRITERS; i++) {
        if (g_strv_contains(weft_writers[i]->suffixes, suffix))
            return weft_writers[i];
    }
    return NULL;
}

gboolean
weft_writer_fail(GError **error, const char *cause)
{
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, cause);
    return FALSE;
}
