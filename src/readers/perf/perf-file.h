/* perf-file.h: the little that is read of a perf.data itself, to know whose it is and how to have perf print it. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    char *id; /* its build id, in hexadecimal */
} WeftPerfBinary;

typedef struct {
    gsize size;
    char *host_name; /* either may be NULL */
    char *release;
    GPtrArray *binaries; /* of WeftPerfBinary */
    gboolean has_tracepoints;
    gboolean has_branch_trace;
    gboolean has_fault_addresses; /* and no call chains, beside which an address would read as a frame */
    gboolean is_in_folder;        /* as `perf record --threads` writes it */
    gboolean is_cut;              /* perf was killed, or the file is not whole */
    gboolean lacks_attributes;    /* they lie past the end, where perf would read on for ever */
} WeftPerfFile;

gboolean weft_perf_file_has_magic(const guint8 *bytes, gsize size);

/* What is damaged is left out; perf is the judge of that. */
WeftPerfFile *weft_perf_file_new(const guint8 *bytes, gsize size);
void weft_perf_file_free(WeftPerfFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPerfFile, weft_perf_file_free)
