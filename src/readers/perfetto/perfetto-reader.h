/* perfetto-reader.h: Perfetto's traces. Numbers of fields are those of the .proto files in its protos/perfetto/trace.
 */
#pragma once

#include "input-file.h"
#include "reader.h"

extern const WeftReader weft_perfetto_reader;

gboolean weft_perfetto_import(const WeftInputFile *file, const WeftReadOptions *options, WeftBlockWriter *out,
                              GError **error);
