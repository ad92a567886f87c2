/* Each input is read as all three dialects. */
#include "fuzzing.h"
#include "spans/span-import.h"
#include "spans/span-readers.h"

#define DEFINE_IMPORT(dialect)                                                                                         \
    static gboolean import_##dialect(const guint8 *data, gsize size, const WeftReadOptions *options,                   \
                                     WeftBlockWriter *out, GError **error)                                             \
    {                                                                                                                  \
        g_autoptr(WeftInputFile) file = weft_input_file_new_for_bytes("spans.json", data, size);                       \
                                                                                                                       \
        return weft_spans_import(&weft_##dialect##_dialect, file, options, out, error);                                \
    }

DEFINE_IMPORT(jaeger)
DEFINE_IMPORT(zipkin)
DEFINE_IMPORT(otlp)

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_rate(&weft_otlp_reader, data, size);
    weft_fuzz_import(import_jaeger, data, size);
    weft_fuzz_import(import_zipkin, data, size);
    weft_fuzz_import(import_otlp, data, size);
    return 0;
}
