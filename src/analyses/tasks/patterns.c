#include "patterns.h"

#include "order.h"

#define MAX_KEPT 200 /* of each length */
#define ODD_DIVISOR 10

static guint
count_support(const WeftPattern *pattern, const guint8 *sequence, guint length)
{
    guint support = 0, matched = 0;

    for (guint i = 0; i < length; i++) {
        if (sequence[i] == pattern->symbols[matched] && ++matched == pattern->length) {
            support++;
            matched = 0;
        }
    }
    return support;
}

static guint64
get_members(const WeftPattern *pattern)
{
    guint64 members = 0;

    for (guint i = 0; i < pattern->length; i++)
        members |= G_GUINT64_CONSTANT(1) << pattern->symbols[i];
    return members;
}

static int
compare_scores(gconstpointer one, gconstpointer other)
{
    const WeftPattern *a = one, *b = other;

    return WEFT_COMPARE(b->support * b->length, a->support * a->length);
}

/* Appends to @longer each way to add one of @symbols to @pattern that is still frequent. */
static void
extend(WeftPattern pattern, guint64 symbols, const GByteArray *sequence, guint min_support, GArray *longer)
{
    symbols &= ~get_members(&pattern);
    pattern.length++;
    for (; symbols != 0; symbols &= symbols - 1) {
        pattern.symbols[pattern.length - 1] = (guint8)__builtin_ctzll(symbols);
        pattern.support = count_support(&pattern, sequence->data, sequence->len);
        if (pattern.support >= min_support)
            g_array_append_val(longer, pattern);
    }
}

/* A rotation may have one occurrence more, and a part a few more from odd rounds. */
static void
drop_redundant(GArray *patterns)
{
    guint n_kept = 0;

    for (guint i = 0; i < patterns->len; i++) {
        WeftPattern pattern = g_array_index(patterns, WeftPattern, i);
        gboolean is_new = TRUE;

        for (guint j = 0; j < n_kept && is_new; j++) {
            const WeftPattern *better = &g_array_index(patterns, WeftPattern, j);

            is_new = (get_members(&pattern) & ~get_members(better)) != 0 ||
                     pattern.support > better->support + 1 + better->support / ODD_DIVISOR;
        }
        if (is_new)
            g_array_index(patterns, WeftPattern, n_kept++) = pattern;
    }
    g_array_set_size(patterns, n_kept);
}

GArray *
weft_patterns_find(const guint8 *sequence, guint length, guint min_support, GCancellable *cancellable)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(WeftPattern));
    g_autoptr(GArray) level = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftPattern)), 1);
    g_autoptr(GByteArray) frequent = g_byte_array_new();
    guint counts[G_MAXUINT8 + 1] = {0};
    guint64 symbols = 0;

    for (guint i = 0; i < length; i++)
        counts[sequence[i]]++;
    for (guint i = 0; i < length; i++) {
        if (sequence[i] < WEFT_MAX_PATTERN_SYMBOLS && counts[sequence[i]] >= min_support) {
            symbols |= G_GUINT64_CONSTANT(1) << sequence[i];
            g_byte_array_append(frequent, &sequence[i], 1);
        }
    }
    for (guint size = 1; size <= WEFT_MAX_PATTERN_LENGTH && level->len > 0; size++) {
        g_autoptr(GArray) shorter = level;

        level = g_array_new(FALSE, FALSE, sizeof(WeftPattern));
        for (guint i = 0; i < shorter->len && !g_cancellable_is_cancelled(cancellable); i++)
            extend(g_array_index(shorter, WeftPattern, i), symbols, frequent, MAX(min_support, 1), level);
        g_array_sort(level, compare_scores);
        g_array_set_size(level, MIN(level->len, MAX_KEPT));
        if (size > 1)
            g_array_append_vals(all, level->data, level->len);
    }
    g_array_sort(all, compare_scores);
    drop_redundant(all);
    return all;
}
