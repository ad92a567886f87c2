/* load.h: the part of a document's load that runs on a worker, from opening the workspace to the last edition. */
#pragma once

#include "edition.h"
#include "job.h"
#include "library.h"
#include "loader.h"
#include "workspace/opening.h"

/* What the loading thread leaves for the main thread, which takes only the latest. */
typedef struct {
    GMutex lock;
    GSource *bell;
    WeftProgress progress;
    WeftOpening *opening;
    WeftEdition *edition;
    gint64 ready_ns; /* of @edition */
} WeftLoadMailbox;

/* The document fills in all before @mailbox, and takes what follows it once the job has run. */
typedef struct {
    WeftJob base;
    GStrv paths;
    WeftShelver *shelver;
    WeftNamer *namer;
    WeftWorkspace *workspace; /* a copy; NULL until @paths have been opened */
    GCancellable *cancellable;
    gboolean wants_previews;
    const char *suggested;
    WeftLiveSet *live;
    GPtrArray *wanted; /* a copy */
    WeftLoadMailbox mailbox;

    WeftShelf *shelf;
    GPtrArray *outputs;
    WeftEdition *edition;
    char *missing;
    GError *error;
} WeftLoad;

/* For its WeftJobClass. */
void weft_load_run(WeftJob *job);
void weft_load_clear(WeftJob *job);

/* What the user chose for @output, else @fallback. */
gboolean weft_workspace_shows(const WeftWorkspace *workspace, const WeftOutput *output, gboolean fallback);
