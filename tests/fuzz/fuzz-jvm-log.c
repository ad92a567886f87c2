/* An input is the files of a rotated log, with a mark between them. */
#include "fuzzing.h"
#include "jvm-log/jvm-reader.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_files(&weft_jvm_log_reader, (const char *[]){"gc.log.0", "gc.log", NULL}, data, size);
    return 0;
}
