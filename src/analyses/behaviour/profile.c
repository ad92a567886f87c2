#include "profile.h"

#include <math.h>

/* Of all programs together: about 250 MiB. */
#define MAX_DISTINCT_GRAMS (1 << 22)

/* With fewer, the last third fills no window. */
#define MIN_GRAMS_FOR_THRESHOLD ((guint64)3 * WEFT_WINDOW_GRAMS)

static guint
hash_gram(gconstpointer key)
{
    const WeftGram *gram = key;

    return (guint)((gram->low + gram->high * 0xc2b2ae3d27d4eb4fu) * 0x9e3779b97f4a7c15u >> 32);
}

static gboolean
grams_are_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WeftGram)) == 0;
}

GHashTable *
weft_gram_counts_new(void)
{
    return g_hash_table_new_full(hash_gram, grams_are_equal, g_free, NULL);
}

WeftGramCount *
weft_gram_counts_find(GHashTable *self, WeftGram gram)
{
    return g_hash_table_lookup(self, &gram);
}

WeftGramCount *
weft_gram_counts_add(GHashTable *self, WeftGram gram, guint64 count)
{
    WeftGramCount *entry = weft_gram_counts_find(self, gram);

    if (entry == NULL) {
        entry = g_memdup2(&(WeftGramCount){gram}, sizeof *entry);
        g_hash_table_add(self, entry);
    }
    entry->count += count;
    return entry;
}

double
weft_profile_measure_distance(const WeftProgramProfile *self, const WeftProgramProfile *other, WeftGram *most)
{
    double bits = 0, shared = 0, most_bits = 0;
    GHashTableIter iter;
    gpointer key;

    *most = (WeftGram){0};
    if (self->n_grams == 0 || other->n_grams == 0)
        return NAN;
    for (g_hash_table_iter_init(&iter, self->grams); g_hash_table_iter_next(&iter, &key, NULL);) {
        const WeftGramCount *own = key, *twin = weft_gram_counts_find(other->grams, own->gram);
        double p = (double)own->count / (double)self->n_grams;
        double q = twin != NULL ? (double)twin->count / (double)other->n_grams : 0;
        double part = p * log2(2 * p / (p + q)) + (q > 0 ? q * log2(2 * q / (p + q)) : 0);

        if (part > most_bits)
            *most = own->gram;
        most_bits = MAX(most_bits, part);
        bits += part;
        shared += q;
    }
    /* An n-gram that only the other has adds its share. Rounding hides the order of the sum. */
    return round(CLAMP((bits + 1 - shared) / 2, 0, 1) * 1e9) / 1e9;
}

static void
profile_free(gpointer data)
{
    WeftProgramProfile *self = data;

    g_free(self->program);
    g_hash_table_unref(self->grams);
    g_hash_table_unref(self->acts);
    g_free(self);
}

WeftProfiles *
weft_profiles_new(guint n)
{
    WeftProfiles self = {n, weft_string_pool_new(), g_hash_table_new_full(g_str_hash, g_str_equal, NULL, profile_free)};

    return g_memdup2(&self, sizeof self);
}

void
weft_profiles_free(WeftProfiles *self)
{
    weft_string_pool_free(self->symbols);
    g_hash_table_unref(self->programs);
    g_free(self);
}

WeftProgramProfile *
weft_profiles_ensure(WeftProfiles *self, const char *program)
{
    WeftProgramProfile *profile = g_hash_table_lookup(self->programs, program);

    if (profile == NULL) {
        profile = g_new(WeftProgramProfile, 1);
        *profile = (WeftProgramProfile){g_strdup(program), .grams = weft_gram_counts_new(),
                                        .acts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_hash_table_insert(self->programs, profile->program, profile);
    }
    return profile;
}

static int
compare_programs(gconstpointer a, gconstpointer b)
{
    return strcmp((*(WeftProgramProfile *const *)a)->program, (*(WeftProgramProfile *const *)b)->program);
}

GPtrArray *
weft_profiles_list(const WeftProfiles *self)
{
    GPtrArray *list = g_ptr_array_new();
    GHashTableIter iter;
    gpointer profile;

    for (g_hash_table_iter_init(&iter, self->programs); g_hash_table_iter_next(&iter, NULL, &profile);)
        g_ptr_array_add(list, profile);
    g_ptr_array_sort(list, compare_programs);
    return list;
}

typedef struct {
    WeftProfiles *profiles;
    const char *pool;
} Counting;

static gboolean
count_window(const WeftCallWindow *window, gpointer data)
{
    const Counting *counting = data;
    WeftProfiles *self = counting->profiles;
    WeftProgramProfile *profile = weft_profiles_ensure(self, counting->pool != NULL ? counting->pool : window->program);

    profile->range = weft_range_unite(profile->range, window->range);
    profile->n_calls += window->n_calls;
    for (guint i = window->n_earlier_grams; i < window->grams->len; i++) {
        WeftGram gram = g_array_index(window->grams, WeftGram, i);
        WeftGramCount *entry = weft_gram_counts_find(profile->grams, gram);

        if (entry == NULL && self->n_distinct == MAX_DISTINCT_GRAMS) {
            self->n_dropped++;
            continue;
        }
        if (entry == NULL) {
            entry = weft_gram_counts_add(profile->grams, gram, 0);
            entry->first_ns = G_MAXINT64;
            self->n_distinct++;
        }
        entry->first_ns = MIN(entry->first_ns, window->range.start_ns);
        entry->count++;
        profile->n_grams++;
    }
    for (guint i = 0; i < window->acts->len; i++) {
        const char *act = g_array_index(window->acts, WeftTimedAct, i).text;

        if (!g_hash_table_contains(profile->acts, act))
            g_hash_table_add(profile->acts, g_strdup(act));
    }
    return TRUE;
}

void
weft_profiles_count(WeftProfiles *self, const WeftCallQuestion *question, const char *pool)
{
    weft_call_windows_visit(question, count_window, &(Counting){self, pool});
}

/* How the windows of the last third of a program's time fare against its first two. */
typedef struct {
    guint64 n_windows;
    guint64 by_percent[101]; /* of new n-grams, rounded up */
} Trial;

typedef struct {
    WeftProfiles *profiles;
    GHashTable *trials; /* by profile */
} Learning;

static gboolean
try_window(const WeftCallWindow *window, gpointer data)
{
    const Learning *learning = data;
    WeftProgramProfile *profile = weft_profiles_ensure(learning->profiles, window->program);
    Trial *trial = g_hash_table_lookup(learning->trials, profile);
    gint64 held_out_ns = profile->range.end_ns - weft_range_length(profile->range) / 3;
    guint n_new = 0, length = window->grams->len;

    if (profile->n_grams < MIN_GRAMS_FOR_THRESHOLD || length == 0 || window->range.start_ns < held_out_ns)
        return TRUE;
    if (trial == NULL)
        g_hash_table_insert(learning->trials, profile, trial = g_new0(Trial, 1));
    for (guint i = 0; i < length; i++) {
        const WeftGramCount *entry = weft_gram_counts_find(profile->grams, g_array_index(window->grams, WeftGram, i));

        n_new += entry == NULL || entry->first_ns >= held_out_ns;
    }
    trial->by_percent[(100 * n_new + length - 1) / length]++;
    trial->n_windows++;
    return TRUE;
}

WeftProfiles *
weft_profiles_learn(WeftCallQuestion question)
{
    WeftProfiles *self = weft_profiles_new(question.n);
    g_autoptr(GHashTable) trials = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter iter;
    gpointer profile, data;

    question.symbols = self->symbols;
    weft_profiles_count(self, &question, NULL);
    weft_call_windows_visit(&question, try_window, &(Learning){self, trials});
    for (g_hash_table_iter_init(&iter, trials); g_hash_table_iter_next(&iter, &profile, &data);) {
        const Trial *trial = data;
        guint percent = 0;

        for (guint64 n_below = trial->by_percent[0]; 100 * n_below < 99 * trial->n_windows;)
            n_below += trial->by_percent[++percent];
        ((WeftProgramProfile *)profile)->threshold = percent / 100.0;
    }
    return self;
}
