/* fuzzing.h: what the fuzz targets share. */
#pragma once

#include "ctf-metadata.h"
#include "scratch.h"
#include "source.h"

#include <stdint.h>

/* A CTF input is metadata, then any number of stream files, each after this. */
#define WEFT_FUZZ_MARK "\n--stream--\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* How many of @size bytes come before the next mark. */
gsize weft_fuzz_measure_part(const guint8 *data, gsize size);

/* Parses the metadata of an input with @parse, and makes the plan of every event. */
void weft_fuzz_metadata(const guint8 *data, gsize size,
                        WeftCtfSchema *(*parse)(const char *text, gsize length, gsize *place, GError **error));

typedef gboolean (*WeftFuzzImport)(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out,
                                   GError **error);

/* Either @import says why it fails, or every value can be read back from the store that it wrote. */
void weft_fuzz_import(WeftFuzzImport import, const guint8 *data, gsize size);

/* Writes the parts of an input, with a mark between them, to the files @names (NULL-terminated) of a new folder. */
WeftScratch *weft_fuzz_write_files(const char *const *names, const guint8 *data, gsize size);

/* Searches that folder as Weft would, and imports as above each trace there that is @reader's. */
void weft_fuzz_files(const WeftReader *reader, const char *const *names, const guint8 *data, gsize size);

/* Has @reader say whether the input is in its format. */
void weft_fuzz_rate(const WeftReader *reader, const guint8 *data, gsize size);
