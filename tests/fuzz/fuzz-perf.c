/* The text of `perf script`, how it is recognized, and the header of a perf.data. */
#include "fuzzing.h"
#include "perf/perf-file.h"
#include "perf/perf-script.h"
#include "perf/script-reader.h"

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);

    weft_perf_script_read(weft_text_input_new_for_bytes("trace", data, size), NULL, sink);
    return weft_event_sink_finish(sink, "perf-script", error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (weft_perf_file_has_magic(data, size)) {
        weft_perf_file_free(weft_perf_file_new(data, size));
        return 0;
    }
    weft_fuzz_rate(&weft_perf_script_reader, data, size);
    weft_fuzz_import(import, data, size);
    return 0;
}
