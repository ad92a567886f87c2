/* output-settings.h: what is asked of an output beyond a range. Unlike an analysis's parameters, it is not cached. */
#pragma once

#include "output.h"

#define WEFT_FUNCTION_KEY "function"
#define WEFT_DURING_KEY "during"

struct WeftOutputParameter {
    WeftParameter base;
    const char *const *titles;  /* one for each of its choices; not yet translated */
    gboolean is_needed;         /* it, or another that is */
    const char *placeholder;    /* for its value in a message; NULL for "NAME" */
    const WeftAnalysis *is_for; /* if set, it is of no use without the results of this */

    /* Where the choices depend on the traces, or NULL. The first is the default. It must be quick. */
    GStrv (*dup_offers)(const WeftExperiment *experiment);
};

#define WEFT_PARAMETERS(...) ((const WeftOutputParameter *const[]){__VA_ARGS__, NULL})

/* Which frames of a flame graph to pick out; see flame-search.h. */
extern const WeftOutputParameter weft_search_parameter;

/* "FROM..TO", where either may be left out. */
extern const WeftOutputParameter weft_during_parameter;

/* Empty, and owning its keys and values. */
GHashTable *weft_output_settings_new(void);
void weft_output_settings_take(GHashTable *settings, const char *key, char *value);

/* A copy that builds with @settings, from key to value, and gives up early on @cancellable. Either may be NULL; both
 * are counted. It lasts no longer than @self. */
WeftOutput *weft_output_new_with(const WeftOutput *self, GHashTable *settings, GCancellable *cancellable);
void weft_output_free(WeftOutput *self);

/* NULL if it takes none such. */
const WeftOutputParameter *weft_output_find_parameter(const WeftOutput *self, const char *key);

/* Where it is not set, the first choice or else "". */
const char *weft_output_get_setting(const WeftOutput *self, const WeftOutputParameter *parameter);

/* The same as an index among the choices. */
guint weft_output_get_choice(const WeftOutput *self, const WeftOutputParameter *parameter);

/* Changes the ends of @range that the setting `during` gives. Offsets count from the ends of @whole. */
gboolean weft_output_read_during(const WeftOutput *self, WeftRange whole, WeftRange *range, GError **error);

/* Fails with WEFT_ERROR_BAD_USAGE if a parameter that it needs is not set. */
gboolean weft_output_check_needs(const WeftOutput *self, GError **error);

/* Fails if @parameter is set to something that it does not offer. */
gboolean weft_output_check_offer(const WeftOutput *self, const WeftOutputParameter *parameter,
                                 const WeftExperiment *experiment, GError **error);

/* Whether it is on offer, and its settings suit @experiment. Not on the main thread. */
gboolean weft_output_check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutput, weft_output_free)
