/* proto-text.h: Protocol Buffers from a short notation, for Perfetto's traces. */
#pragma once

#include <glib.h>

/* Each field is its number and then: =-5 for a varint, #5 for 64 fixed bits, ~0.5 for a double, 'text', [1 2] for
 * packed varints, {...} for a message, and <...> or (...) for one compressed with zlib or with zstd. */
GByteArray *weft_parse_proto(const char *text);
