/* lttng-ctf2.h: rewrites an LTTng trace's metadata as CTF 2, laid out as lttng-modules does. */
#pragma once

#include "ctf-schema.h"

/* Events keep their payloads from @schema. Headers are the tracer's own, as on a little-endian machine that packs. */
GString *weft_write_lttng_ctf2(const WeftCtfSchema *schema);
