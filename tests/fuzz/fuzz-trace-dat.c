/* A whole trace.dat, of either version. */
#include "dat-reader.h"
#include "fuzzing.h"

#include <sanitizer/lsan_interface.h>

/* libtraceevent leaks the tokens of a format that it refuses. */
const char *
__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:tep_parse_format\n";
}

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) input = weft_input_file_new_for_bytes("trace.dat", data, size);

    return weft_dat_import(input, options, out, error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_import(import, data, size);
    return 0;
}
