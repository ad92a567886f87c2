/* A long absence is tried on each silence of about its length. From there the offsets that remain possible are carried
 * to either end of the trace: drift widens them, and each absence narrows them. A wrong start soon leaves none. */
#include "pauses.h"

#include "order.h"
#include "time-search.h"

#define N_ANCHORS 128
#define ANCHOR_STRIDE 49 /* visits them all, and spreads the first few, in case the steps run out */
#define MAX_STEPS 4000000
#define NS_PER_DRIFTED_NS 1000
#define SNUG_NS 200000
#define MIN_SCORE 12

/* Lost events make absences that were none. */
#define ALLOWED_MISSES(n_hits) (1 + (n_hits) / 50)

typedef struct {
    const GArray *absences;
    const GArray *silences;
    WeftRange recorded;
    guint64 n_steps;
} Search;

/* What the guest's clock may be ahead by. */
typedef struct {
    gint64 least_ns;
    gint64 most_ns;
} Offsets;

typedef struct {
    GArray *pauses;
    guint n_snug;
    guint n_misses;
} Trial;

static WeftRange
get(const GArray *ranges, guint index)
{
    return g_array_index(ranges, WeftRange, index);
}

/* Empty if the guest was recording then. */
static WeftRange
find_silence(const GArray *silences, gint64 time_ns)
{
    guint next = weft_ranges_count_ended((GArray *)silences, 0, time_ns);

    return next < silences->len && weft_range_contains(get(silences, next), time_ns) ? get(silences, next)
                                                                                     : (WeftRange){0};
}

static Offsets
get_offsets(WeftPause pause)
{
    gint64 drifted_ns = weft_range_length(pause.absence) / NS_PER_DRIFTED_NS;

    return (Offsets){pause.silence.start_ns - pause.absence.start_ns - drifted_ns,
                     pause.silence.end_ns - pause.absence.end_ns + drifted_ns};
}

static gboolean
is_snug(WeftPause pause)
{
    gint64 length_ns = weft_range_length(pause.absence);

    return ABS(weft_range_length(pause.silence) - length_ns) <= SNUG_NS + length_ns / NS_PER_DRIFTED_NS;
}

static gboolean
walk(Search *self, Trial *trial, guint anchor, Offsets offsets, int step)
{
    gint64 last_ns = get(self->absences, anchor).start_ns;

    for (guint i = anchor + (guint)step; i < self->absences->len; i += (guint)step, self->n_steps++) {
        WeftPause pause = {get(self->absences, i)};
        gint64 length_ns = weft_range_length(pause.absence);
        gint64 drifted_ns = ABS(pause.absence.start_ns - last_ns) / NS_PER_DRIFTED_NS;

        offsets = (Offsets){offsets.least_ns - drifted_ns, offsets.most_ns + drifted_ns};
        last_ns = pause.absence.start_ns;

        gint64 doubt_ns = offsets.most_ns - offsets.least_ns;
        gint64 middle_ns = pause.absence.start_ns + length_ns / 2 + offsets.least_ns + doubt_ns / 2;

        if (pause.absence.start_ns + offsets.least_ns <= self->recorded.start_ns ||
            pause.absence.end_ns + offsets.most_ns >= self->recorded.end_ns)
            break;
        if (doubt_ns >= length_ns)
            continue;
        pause.silence = find_silence(self->silences, middle_ns);

        Offsets own = weft_range_is_empty(pause.silence) ? (Offsets){G_MAXINT64, G_MININT64} : get_offsets(pause);
        Offsets both = {MAX(offsets.least_ns, own.least_ns), MIN(offsets.most_ns, own.most_ns)};

        if (both.least_ns <= both.most_ns) {
            offsets = both;
            trial->n_snug += is_snug(pause) ? 1 : 0;
            g_array_append_val(trial->pauses, pause);
        } else if (++trial->n_misses > ALLOWED_MISSES(trial->pauses->len)) {
            return FALSE;
        }
    }
    return TRUE;
}

static int
compare_pauses(gconstpointer a, gconstpointer b)
{
    gint64 first_ns = ((const WeftPause *)a)->absence.start_ns, second_ns = ((const WeftPause *)b)->absence.start_ns;

    return WEFT_COMPARE(first_ns, second_ns);
}

static gboolean
has_pause(GArray *pauses, WeftPause pause)
{
    guint index;

    return pauses != NULL && g_array_binary_search(pauses, &pause, compare_pauses, &index) &&
           g_array_index(pauses, WeftPause, index).silence.start_ns == pause.silence.start_ns;
}

static void
try_anchor(Search *self, guint anchor, WeftPauseMatch *best)
{
    for (guint i = 0; i < self->silences->len && self->n_steps < MAX_STEPS; i++, self->n_steps++) {
        WeftPause pause = {get(self->absences, anchor), get(self->silences, i)};
        Offsets offsets = get_offsets(pause);

        if (!is_snug(pause) || offsets.least_ns > offsets.most_ns || has_pause(best->pauses, pause))
            continue;

        g_autoptr(GArray) pauses = g_array_append_val(g_array_new(FALSE, FALSE, sizeof pause), pause);
        Trial trial = {pauses, 1};

        if (!walk(self, &trial, anchor, offsets, 1) || !walk(self, &trial, anchor, offsets, -1))
            continue;
        best->rival = MAX(best->rival, MIN(best->score, trial.n_snug));
        if (trial.n_snug > best->score) {
            weft_pause_match_clear(best);
            best->score = trial.n_snug;
            g_array_sort(pauses, compare_pauses);
            best->pauses = g_steal_pointer(&pauses);
        }
    }
}

/* The longest of each stretch, since the guest's trace may cover only some. */
static guint
find_anchor(const GArray *absences, guint stretch)
{
    guint first = (guint)((guint64)absences->len * stretch / N_ANCHORS), longest = first;

    for (guint i = first; i < (guint64)absences->len * (stretch + 1) / N_ANCHORS; i++) {
        if (weft_range_length(get(absences, i)) > weft_range_length(get(absences, longest)))
            longest = i;
    }
    return longest;
}

WeftPauseMatch
weft_pauses_match(const GArray *absences, const GArray *silences, WeftRange recorded)
{
    Search search = {absences, silences, recorded};
    WeftPauseMatch best = {0};

    for (guint i = 0; absences->len >= MIN_SCORE && i < N_ANCHORS && search.n_steps < MAX_STEPS; i++)
        try_anchor(&search, find_anchor(absences, i * ANCHOR_STRIDE % N_ANCHORS), &best);
    best.score = best.score >= MIN_SCORE ? best.score : 0;
    return best;
}

void
weft_pause_match_clear(WeftPauseMatch *self)
{
    g_clear_pointer(&self->pauses, g_array_unref);
}
