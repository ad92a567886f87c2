/* intake.h: brings in the stores of a set of traces, from the cache or through the import child, one after another. */
#pragma once

#include "cache.h"
#include "loader.h"
#include "trace-clock.h"

/* One trace on its way in. */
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

/* @inputs is of WeftInput. */
gboolean weft_inputs_have_several_hosts(const GPtrArray *inputs);

typedef struct WeftIntake WeftIntake;

/* Finds the traces, takes those that @cache has, and starts on the first of the others. */
WeftIntake *weft_intake_new(const WeftLoadRequest *request, WeftCache *cache, GCancellable *cancellable,
                            GError **error);
void weft_intake_free(WeftIntake *self);

const char *weft_intake_get_title(const WeftIntake *self);

/* Of WeftInput, in the order that they come in: kernel traces first, since there is most to show of them. */
const GPtrArray *weft_intake_get_inputs(const WeftIntake *self);

/* Of strings: what was wrong with archives. */
const GPtrArray *weft_intake_get_warnings(const WeftIntake *self);

/* The share of the progress that unpacking has taken. */
double weft_intake_get_head_start(const WeftIntake *self);

/* Whether, since the last call, the arrival of a trace has moved another onto its clock. */
gboolean weft_intake_has_realigned(WeftIntake *self);

/* Gives the inputs of live sessions what has arrived since. */
typedef enum {
    WEFT_LIVE_NOTHING_NEW,
    WEFT_LIVE_GROWN,
    WEFT_LIVE_OTHER_TRACES, /* one has begun or ended, which takes a new intake */
} WeftLiveNews;

WeftLiveNews weft_intake_catch_up(WeftIntake *self);

/* Whether all files are in. */
gboolean weft_intake_is_done(const WeftIntake *self);

/* Takes in what the child has written, waiting up to @timeout_ms for it. Sets @changed to the input that it was
 * about, or NULL. Fails only if no trace can come in any more. */
gboolean weft_intake_step(WeftIntake *self, int timeout_ms, const WeftInput **changed, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftIntake, weft_intake_free)
