/* settings.h: the KEY=VALUE pairs of a load: the loader's own, and the parameters of analyses. */
#pragma once

#include "loader.h"

/* Everywhere, @settings and @analyses are as in a WeftLoadRequest, and may be NULL. */

/* Fails with WEFT_ERROR_BAD_USAGE, naming the valid ones, on a key or a value that is not on offer. @outputs
 * is NULL-terminated, or NULL. */
gboolean weft_settings_check(GHashTable *settings, const WeftAnalysis *const *analyses,
                             const WeftOutput *const *outputs, GError **error);

gboolean weft_settings_has_key(const WeftAnalysis *const *analyses, const char *key);

/* The name of the reader to force, or "". */
const char *weft_settings_get_reader(GHashTable *settings);

/* 0 for one a core. */
guint weft_settings_get_n_threads(GHashTable *settings);

/* To name a reference is to ask for synchronization. */
WeftSyncMode weft_settings_get_sync_mode(GHashTable *settings, WeftSyncMode fallback);

/* The name of the host whose clock the others are to take, or NULL. */
const char *weft_settings_get_reference(GHashTable *settings);

/* Those that are about logs, as KEY=VALUE, and what else is among a log's @own, which may be NULL. */
GStrv weft_settings_dup_for_log(GHashTable *settings, const char *const *own);

/* A value for each parameter of @analysis. NULL-terminated. */
GStrv weft_settings_dup_arguments(GHashTable *settings, const WeftAnalysis *analysis);
