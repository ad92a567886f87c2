/* A whole text: events, function_graph, markers, pages and atrace's compression. */
#include "fuzzing.h"
#include "systrace.h"
#include "text-reader.h"

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    WeftTextInput *input = weft_systrace_open_compressed("trace", data, size, 1 << 20)
                               ?: weft_text_input_new_for_bytes("trace", data, size);

    return weft_ftrace_text_import(input, "x86_64", options, out, error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_import(import, data, size);
    return 0;
}
