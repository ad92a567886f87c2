/* An input is the files of a recording, in the order below, with a mark between them. */
#include "fuzzing.h"
#include "uftrace/uftrace-reader.h"

#include <glib/gstdio.h>

static const char *const names[] = {"info", "task.txt", "sid-1.map", "demo.sym", "22925.dat", "22951.dat"};

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("weft-fuzz-XXXXXX", NULL);
    g_auto(GStrv) paths = g_new0(char *, G_N_ELEMENTS(names) + 1);
    gsize offset = 0;

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        gsize length = weft_fuzz_measure_part(data + offset, size - offset);

        paths[i] = g_build_filename(folder, names[i], NULL);
        g_file_set_contents_full(paths[i], (const char *)data + offset, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                 NULL);
        offset = MIN(offset + length + strlen(WEFT_FUZZ_MARK), size);
    }

    gboolean is_read =
        weft_uftrace_reader.read(&(WeftSource){&weft_uftrace_reader, folder, paths}, options, NULL, out, error);

    for (guint i = 0; paths[i] != NULL; i++)
        g_unlink(paths[i]);
    g_rmdir(folder);
    return is_read;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_import(import, data, size);
    return 0;
}
