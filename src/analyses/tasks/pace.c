#include "pace.h"

#include "interval-batch.h"
#include "kernel/thread-choice.h"
#include "periods.h"

#include <math.h>

#define MAX_SAMPLED_WAITS 4096
#define BATCH 256
#define MIN_RESTING_SHARE 0.9
#define MAX_CALLS_ERROR 0.25

typedef struct {
    gint64 release_ns;
    gint64 length_ns;
    gboolean is_timed;
} Wait;

/* The waits in one call, and how often that call was made. */
typedef struct {
    guint32 call;
    guint n_calls;
    GArray *waits;
} Kind;

/* A pace, and how likely it is. */
typedef struct {
    WeftPace pace;
    int rank; /* -1 for none */
    gint64 waited_ns;
} Candidate;

static void
kind_clear(gpointer data)
{
    g_array_unref(((Kind *)data)->waits);
}

static Kind *
ensure_kind(GArray *kinds, guint32 call)
{
    for (guint i = 0; i < kinds->len; i++) {
        if (g_array_index(kinds, Kind, i).call == call)
            return &g_array_index(kinds, Kind, i);
    }

    Kind kind = {call, 0, g_array_new(FALSE, FALSE, sizeof(Wait))};

    return &g_array_index(g_array_append_val(kinds, kind), Kind, kinds->len - 1);
}

/* Returns how many waits it met. */
static guint
sample(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread, WeftRange range,
       GArray *kinds)
{
    WeftInterval batch[BATCH];
    WeftIntervalIter iter;
    WeftRelease release;
    guint32 call = 0;
    guint count = 0;

    g_array_set_size(kinds, 0);
    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range);
    for (guint n_read;
         count < MAX_SAMPLED_WAITS && (n_read = weft_interval_iter_read(&iter, G_MAXUINT, batch, BATCH)) > 0;) {
        for (guint i = 0; i < n_read && count < MAX_SAMPLED_WAITS; i++) {
            WeftInterval interval = batch[i];
            guint32 before = call;

            call = weft_interval_get_call(interval, before);
            if (call != before && call != 0)
                ensure_kind(kinds, call)->n_calls++;
            if (!weft_interval_is_in(interval, WEFT_STATES_BLOCKED) ||
                !weft_releases_find(releases, thread, (WeftRange){interval.range.start_ns, interval.range.end_ns + 1},
                                    &release))
                continue;

            Wait wait = {release.time_ns, weft_range_length(interval.range), release.is_timer};

            g_array_append_val(ensure_kind(kinds, call)->waits, wait);
            count++;
        }
    }
    return count;
}

/* A futex is also how a job waits for a lock, so only the waits tell its rests from the others. Regular waits rank
 * first, and of those the timed. */
static Candidate
make_candidate(const WeftKernelResults *kernel, const Kind *kind, gboolean is_timed, gint64 min_wait_ns)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(gint64));
    const char *call = weft_strings_get(kernel->strings, kind->call);
    Candidate self = {{kind->call, is_timed, .min_wait_ns = min_wait_ns}, -1};

    for (guint i = 0; i < kind->waits->len; i++) {
        const Wait *wait = &g_array_index(kind->waits, Wait, i);

        if (wait->is_timed >= is_timed && wait->length_ns >= min_wait_ns) {
            g_array_append_val(times, wait->release_ns);
            self.waited_ns += wait->length_ns;
        }
    }
    if (times->len < 2)
        return self;

    double calls_a_job = (double)kind->n_calls / times->len;

    self.pace.is_any_call = strstr(call, "nanosleep") != NULL || (kind->call != 0 && !g_str_has_prefix(call, "futex") &&
                                                                  calls_a_job * MIN_RESTING_SHARE <= 1);
    self.pace.calls_a_job = fabs(calls_a_job - round(calls_a_job)) <= MAX_CALLS_ERROR ? (guint)lround(calls_a_job) : 0;
    self.pace.period_ns = weft_times_find_period(times);
    self.rank = self.pace.period_ns == 0 ? 0 : 1 + is_timed;
    return self;
}

/* A job that sleeps briefly inside is regular only by its long waits. */
static Candidate
make_best_candidate(const WeftKernelResults *kernel, const Kind *kind, gboolean is_timed)
{
    Candidate all = make_candidate(kernel, kind, is_timed, 0);

    if (all.rank != 0 || !is_timed)
        return all;

    Candidate longer = make_candidate(kernel, kind, is_timed, all.waited_ns / kind->waits->len);

    return longer.rank > 0 ? longer : all;
}

/* A thread that waits often is judged by the middle of its life, when it has finished starting. */
gboolean
weft_pace_find(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread, WeftPace *pace)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
    WeftRange life = weft_kernel_results_get_life(kernel, thread);
    WeftRange latter = {life.start_ns + weft_range_length(life) / 2, life.end_ns};
    Candidate best = {.rank = -1};

    g_array_set_clear_func(kinds, kind_clear);
    if (sample(kernel, releases, thread, latter, kinds) < MAX_SAMPLED_WAITS / 2)
        sample(kernel, releases, thread, life, kinds);
    for (guint i = 0; i < 2 * kinds->len; i++) {
        Candidate other = make_best_candidate(kernel, &g_array_index(kinds, Kind, i / 2), i % 2 != 0);

        if (other.rank > best.rank || (other.rank == best.rank && other.waited_ns > best.waited_ns))
            best = other;
    }
    *pace = best.pace;
    return best.rank >= 0;
}
