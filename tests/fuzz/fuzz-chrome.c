#include "chrome/chrome-reader.h"
#include "fuzzing.h"

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_new_for_bytes("trace", data, size);

    return weft_chrome_import(file, options, out, error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_rate(&weft_chrome_reader, data, size);
    weft_fuzz_import(import, data, size);
    return 0;
}
