/* source.h: finds traces and turns each into a store. This parses untrusted bytes: only the import child calls it. */
#pragma once

#include "block-writer.h"

typedef struct WeftReader WeftReader;
typedef struct WeftUnpacker WeftUnpacker;

/* One trace that was found. */
typedef struct {
    const WeftReader *reader;
    char *path;         /* to show: its folder, or for rotated chunks the first one's */
    GStrv files;        /* all that it is read from, in a fixed order; they identify it in the cache */
    char *host_id;      /* a boot id, else a host name, else "" */
    gboolean is_kernel; /* it says that it is a kernel trace */
    GError *error;      /* it is or may be a trace, but cannot be read */

    gboolean is_log;        /* a file among others; see log-sources.h */
    gboolean is_relative;   /* its times count from the start of its program */
    gboolean must_be_named; /* it does not clearly say what it is */

    char *host_name; /* where @host_id is a boot id; else NULL */
    GStrv settings;  /* the KEY=VALUE pairs that its store depends on, or NULL */
} WeftSource;

typedef struct {
    const char *reader_name; /* a stand-in to force, or another reader to do without it; or NULL */
    guint n_threads;         /* 0 for one a core. The store's bytes never depend on it. */

    /* Called whenever the block file has grown, never from two threads at once. @fraction runs from 0 to 1. */
    void (*on_progress)(double fraction, gpointer user_data);
    gpointer user_data;

    const char *spill_folder; /* for what does not fit in memory, or NULL for the temporary folder */
} WeftReadOptions;

/* Every trace at or under @paths, each once, in a fixed order. Fails on a path that is missing or holds none. */
GPtrArray *weft_sources_find(const char *const *paths, GError **error);

typedef struct {
    const char *const *paths;
    const GPtrArray *settings; /* for each path a GStrv, as log-settings.h has it; or NULL */
    WeftUnpacker *unpacker;    /* with NULL, archives are not opened */
} WeftFindRequest;

GPtrArray *weft_sources_find_with(const WeftFindRequest *request, GError **error);

/* Writes the store to @out, unsealed. Damage past which something was read is a warning in the store, no failure. */
gboolean weft_source_read(const WeftSource *self, const WeftReadOptions *options, WeftBlockWriter *out, GError **error);
