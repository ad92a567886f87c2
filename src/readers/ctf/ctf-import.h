/* ctf-import.h: writes a trace to a store, on several threads. */
#pragma once

#include "ctf-trace.h"
#include "source.h"

gboolean weft_ctf_import(const WeftCtfTrace *trace, const WeftReadOptions *options, WeftBlockWriter *out,
                         GError **error);
