/* An input is a database that `weft export` wrote. */
#include "fuzzing.h"
#include "sqlite/sqlite-reader.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_files(&weft_sqlite_reader, (const char *[]){"trace.db", NULL}, data, size);
    return 0;
}
