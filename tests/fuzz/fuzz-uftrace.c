/* An input is the files of a recording, in the order below, with a mark between them. */
#include "fuzzing.h"
#include "uftrace/uftrace-reader.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"info", "task.txt", "sid-1.map", "demo.sym", "22925.dat", "22951.dat", NULL};

    weft_fuzz_files(&weft_uftrace_reader, names, data, size);
    return 0;
}
