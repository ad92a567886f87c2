/* profile.h: what programs did: their n-grams and their acts. */
#pragma once

#include "call-windows.h"

typedef struct {
    WeftGram gram;
    guint64 count;
    gint64 first_ns; /* when the first window with it began */
} WeftGramCount;

typedef struct {
    char *program;
    WeftRange range; /* of its calls */
    guint64 n_calls;
    guint64 n_grams;
    GHashTable *grams; /* a set of WeftGramCount */
    GHashTable *acts;  /* a set of texts */
    double threshold;  /* the share of new n-grams in a window that is still usual */
} WeftProgramProfile;

/* Sets of WeftGramCount. Finding gives NULL for one that is not there, and adding counts it @count times more. */
GHashTable *weft_gram_counts_new(void);
WeftGramCount *weft_gram_counts_find(GHashTable *self, WeftGram gram);
WeftGramCount *weft_gram_counts_add(GHashTable *self, WeftGram gram, guint64 count);

/* The Jensen-Shannon divergence of their n-grams in bits, from 0 to 1; NaN if either has none. @most is the n-gram of
 * @self that adds most to it. */
double weft_profile_measure_distance(const WeftProgramProfile *self, const WeftProgramProfile *other, WeftGram *most);

typedef struct {
    guint n;
    WeftStringPool *symbols;
    GHashTable *programs; /* from a name to its WeftProgramProfile */
    guint n_distinct;
    guint64 n_dropped; /* n-grams for which there was no room */
} WeftProfiles;

WeftProfiles *weft_profiles_new(guint n);
void weft_profiles_free(WeftProfiles *self);
WeftProgramProfile *weft_profiles_ensure(WeftProfiles *self, const char *program);

/* Of borrowed WeftProgramProfile, by name. */
GPtrArray *weft_profiles_list(const WeftProfiles *self);

/* Adds what @question finds; with @pool, all to the profile of that name. */
void weft_profiles_count(WeftProfiles *self, const WeftCallQuestion *question, const char *pool);

/* A baseline: the profiles with their thresholds. The symbols of @question are not used. */
WeftProfiles *weft_profiles_learn(WeftCallQuestion question);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftProfiles, weft_profiles_free)
