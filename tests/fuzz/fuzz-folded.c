#include "folded/folded-reader.h"
#include "fuzzing.h"

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    return weft_folded_import(weft_text_input_new_for_bytes("stacks", data, size), options, out, error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_rate(&weft_folded_reader, data, size);
    weft_fuzz_import(import, data, size);
    return 0;
}
