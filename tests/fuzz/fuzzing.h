/* fuzzing.h: what the fuzz targets share. An input is metadata, then any number of stream files, each after a mark. */
#pragma once

#include "ctf-metadata.h"

#include <stdint.h>

#define WEFT_FUZZ_MARK "\n--stream--\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* How many of @size bytes come before the next mark. */
gsize weft_fuzz_measure_part(const guint8 *data, gsize size);

/* Parses the metadata of an input with @parse, and makes the plan of every event. */
void weft_fuzz_metadata(const guint8 *data, gsize size,
                        WeftCtfSchema *(*parse)(const char *text, gsize length, gsize *place, GError **error));
