/* opening.h: a workspace that has just been read, on its way to the main thread. */
#pragma once

#include "keeper.h"
#include "shelf.h"

typedef struct {
    WeftKeeper *keeper;
    GStrv lost_files; /* those of its XML files that are not there */
    gboolean has_changed_shelf;
} WeftOpening;

/* As weft_keeper_open(), and lends its XML files to @shelver. Not on the main thread. */
WeftOpening *weft_opening_new(const char *const *paths, WeftShelver *shelver, GError **error);
void weft_opening_free(WeftOpening *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOpening, weft_opening_free)
