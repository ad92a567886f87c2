/* stack-set.h: the call stacks of an experiment, with their functions named. Immutable. */
#pragma once

#include "kernel/kernel-results.h"
#include "stack-results.h"
#include "symbolizer.h"

/* One function, however many processes and traces call it. Text is not yet printable. */
typedef struct {
    guint index; /* in the set */
    const char *name;
    const char *library; /* or "" */
    const char *file;    /* likewise */
    guint line;
    const char *nameless_in; /* the path of the binary that gave it no name, or NULL */
    guint name_hash;         /* picks its colour */
} WeftFunction;

typedef struct {
    guint trace;
    guint host;
    WeftStackResults stacks;
    const WeftKernelResults *kernel; /* or NULL */
    const WeftFunction **functions;  /* by their number in @stacks */
} WeftStackPart;

typedef struct {
    WeftExperiment *experiment;
    GArray *parts;        /* of WeftStackPart */
    GPtrArray *functions; /* of WeftFunction */
    GArray *kernels;
    WeftSymbolizer *symbolizer;
    GPtrArray *problems; /* of WeftModuleProblem */
} WeftStackSet;

/* It reads binaries: not on the main thread. */
WeftStackSet *weft_stack_set_new(WeftExperiment *experiment);
void weft_stack_set_free(WeftStackSet *self);

/* The attribute of the kernel's history that has the state of @thread, or the root. */
WeftAttribute weft_stack_part_get_kernel_state(const WeftStackPart *self, const WeftStackThreadRecord *thread);

/* The key of a row of the flame chart. @key is an attribute, perhaps with a role in the two bits above it. */
#define WEFT_ROW_KEY_TRACE_SHIFT 34
#define WEFT_ROW_KEY_OF_STRIP (G_GUINT64_CONSTANT(2) << 32)

static inline guint64
weft_stack_part_make_row_key(const WeftStackPart *self, guint64 key)
{
    return (guint64)self->trace << WEFT_ROW_KEY_TRACE_SHIFT | key;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStackSet, weft_stack_set_free)
