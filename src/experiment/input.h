/* input.h: one trace on its way in, from a file or from a live session. */
#pragma once

#include "cache.h"
#include "loader.h"
#include "trace-clock.h"

typedef struct {
    char *path;      /* starting as the user gave it */
    char *real_path; /* absolute */
    char *name;
    char *host_id;
    gboolean is_kernel;
    gint64 user_shift_ns; /* @store's times include it */
    guint source;         /* its index in the child */
    guint64 size;         /* of its files */
    char *trouble;        /* why it was not read, or not to its end; or NULL */

    WeftStore *store;    /* NULL until it has events or is whole */
    WeftCacheKey key;    /* of what @store will be. It changes if the import starts over or is cut off. */
    gboolean is_settled; /* nothing here changes any more */
    gboolean was_cached;
    double fraction; /* read so far */

    char *disk_path;      /* where it is read from: @real_path, unless that leads into an archive */
    WeftStore *own_store; /* these three are as the file has it, before any shift */
    WeftCacheKey own_key;
    WeftTraceClock clock;
    gint64 clock_shift_ns; /* onto the clock of the others; @store's times include it */

    WeftLiveSession *session; /* that it comes from, as its store number @source; or NULL */
    gboolean is_partial;      /* it is of a live session, and @key does not tell how much of it @store has */
} WeftInput;

void weft_input_free(WeftInput *self);

/* Makes its store and key from its own ones and its shifts. Fails if those are too large. */
gboolean weft_input_present(WeftInput *self, GError **error);

/* Likewise, with a reference to @store as its own. */
gboolean weft_input_offer_store(WeftInput *self, WeftStore *store, GError **error);

/* @inputs is of WeftInput. */
gboolean weft_inputs_have_several_hosts(const GPtrArray *inputs);
