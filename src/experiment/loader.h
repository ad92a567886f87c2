/* loader.h: opens paths as an experiment. A child process imports them, and analyses follow it chunk by chunk. */
#pragma once

#include "catalog.h"
#include "live-set.h"

typedef struct {
    double fraction;     /* of all the work, from 0 to 1 */
    gint64 remaining_ns; /* an estimate, or -1 */
    WeftRange expected;  /* about what the experiment's range will be; empty if not known */
    gint64 ready_ns;     /* results reach this far */
} WeftProgress;

typedef enum {
    WEFT_SYNC_AUTO, /* on, unless the user has lined up hosts by shifting a kernel trace */
    WEFT_SYNC_ON,
    WEFT_SYNC_OFF,
} WeftSyncMode;

/* Whether hosts are put on one clock. It takes a catalog with an analysis that finds messages. */
typedef struct {
    WeftSyncMode mode;
    const char *reference; /* the name of the host whose clock that is; it is passed over if there is none. Or NULL. */
    const char *guests;    /* see guest-setting.h; or NULL */
} WeftSyncChoice;

typedef struct {
    const char *const *paths;
    const WeftAnalysis *const *analyses; /* to run; NULL-terminated, or NULL */
    GHashTable *settings;                /* key to value, or NULL: analyses' parameters, and the loader's own */

    WeftCatalog *catalog; /* for the experiment to keep, if any of @analyses is its; or NULL */

    /* Called on the loading thread some times a second, if set. @preview is NULL unless @wants_previews and there
     * is more to show than the last time; take a reference to keep it. */
    void (*on_progress)(const WeftProgress *progress, WeftExperiment *preview, gpointer user_data);
    gpointer user_data;
    gboolean wants_previews;

    const GArray *adjustments; /* of WeftAdjustment, or NULL */
    WeftSyncChoice sync;       /* unless @settings say otherwise */

    const GPtrArray *log_settings; /* for each path a GStrv as in log-settings.h, or NULL; @settings go before them */

    WeftLiveSet *live; /* with NULL, the load has one of its own */

    const WeftOutput *const *outputs; /* that @analyses are for, whose helpers between hosts are run too; or NULL */
} WeftLoadRequest;

/* Blocks until all is loaded. Fails if nothing could be read; other trouble is among the warnings. Cancelling ends
 * the child and fails with G_IO_ERROR_CANCELLED; previews stay valid.
 *
 * A live session among the paths is followed, with previews, until it is over; cancelling leaves it running. */
WeftExperiment *weft_experiment_load(const WeftLoadRequest *request, GCancellable *cancellable, GError **error);
