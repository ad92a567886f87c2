/* kernel-dialect.h: which tracer and kernel wrote a trace, for the few things that its fields do not tell. */
#pragma once

#include "store.h"

#define WEFT_VERSION_OF(major, minor, patch) ((major) << 20 | (minor) << 12 | (patch))

/* Versions are 0 where the trace gives none. */
typedef struct {
    guint tracer_version; /* LTTng's */
    guint kernel_version;
    gboolean is_user_space; /* it says so, whatever its events are called */
} WeftKernelDialect;

WeftKernelDialect weft_kernel_dialect_of(const WeftStore *store);
