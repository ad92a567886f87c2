#include "fuzzing.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_metadata(data, size, weft_ctf2_parse);
    return 0;
}
