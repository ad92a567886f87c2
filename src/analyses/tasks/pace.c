#include "pace.h"

#include "kernel/thread-choice.h"
#include "radix-sort.h"

#define MAX_SAMPLED_WAITS 4096
#define MIN_PERIODS 5
#define MAX_BURST 32
#define MIN_REGULAR_SHARE 0.75
#define TOLERANCE_DIVISOR 10 /* a gap within a tenth of the median is regular */
#define MIN_RESTING_SHARE 0.9

/* The waits in one call, and how often that call was made. */
typedef struct {
    guint32 call;
    guint n_calls;
    GArray *releases[2]; /* of gint64: of all, and of those that a timer ended */
    gint64 blocked_ns[2];
} Kind;

/* Follows a thread's states from one stay in a system call to the next. */
typedef struct {
    guint32 call; /* or 0 outside one */
    gint64 entered_ns;
} Stay;

static gboolean
is_in(WeftInterval interval, guint states)
{
    return (states >> weft_state_of(interval.value) & 1) != 0;
}

/* Whether @interval shows that the thread has left the call that it was in, or has entered one. */
static gboolean
changes_call(const Stay *stay, WeftInterval interval, guint32 *call)
{
    if (is_in(interval, WEFT_STATES_HELD_UP | WEFT_STATES_UNCERTAIN))
        return FALSE;
    *call =
        is_in(interval, 1u << WEFT_STATE_SYSCALL | WEFT_STATES_BLOCKED) ? (guint32)weft_detail_of(interval.value) : 0;
    return *call != stay->call;
}

static gboolean
find_release(const WeftReleases *releases, WeftThreadNumber thread, WeftRange wait, WeftRelease *release)
{
    return weft_releases_find(releases, thread, (WeftRange){wait.start_ns, wait.end_ns + 1}, release);
}

static void
kind_clear(gpointer data)
{
    Kind *self = data;

    g_array_unref(self->releases[FALSE]);
    g_array_unref(self->releases[TRUE]);
}

static Kind *
ensure_kind(GArray *kinds, guint32 call)
{
    for (guint i = 0; i < kinds->len; i++) {
        if (g_array_index(kinds, Kind, i).call == call)
            return &g_array_index(kinds, Kind, i);
    }

    Kind kind = {call, 0, {g_array_new(FALSE, FALSE, sizeof(gint64)), g_array_new(FALSE, FALSE, sizeof(gint64))}};

    return &g_array_index(g_array_append_val(kinds, kind), Kind, kinds->len - 1);
}

/* Returns how many waits it met. */
static guint
sample(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread, WeftRange range,
       GArray *kinds)
{
    WeftIntervalIter iter;
    WeftRelease release;
    Stay stay = {0};
    guint count = 0;

    g_array_set_size(kinds, 0);
    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range);
    for (WeftInterval interval; count < MAX_SAMPLED_WAITS && weft_interval_iter_next(&iter, &interval);) {
        guint32 call = stay.call;

        if (changes_call(&stay, interval, &call) && call != 0)
            ensure_kind(kinds, call)->n_calls++;
        stay.call = call;
        if (!is_in(interval, WEFT_STATES_BLOCKED) || !find_release(releases, thread, interval.range, &release))
            continue;

        Kind *kind = ensure_kind(kinds, call);

        for (int is_timed = FALSE; is_timed <= release.is_timer; is_timed++) {
            g_array_append_val(kind->releases[is_timed], release.time_ns);
            kind->blocked_ns[is_timed] += weft_range_length(interval.range);
        }
        count++;
    }
    return count;
}

gint64
weft_times_find_period(const GArray *times)
{
    if (times->len <= MIN_PERIODS)
        return 0;

    const gint64 *times_ns = &g_array_index(times, gint64, 0);
    guint n_gaps = times->len - 1, n_regular = 0;
    g_autofree WeftSortItem *gaps = weft_sort_items_new(n_gaps);

    for (guint i = 0; i < n_gaps; i++)
        gaps[i] = (WeftSortItem){(guint64)MAX(times_ns[i + 1] - times_ns[i], 0)};
    weft_radix_sort(gaps, n_gaps);

    gint64 period_ns = (gint64)gaps[(n_gaps - 1) / 2].key;

    for (guint i = 0; i < n_gaps; i++)
        n_regular += ABS((gint64)gaps[i].key - period_ns) <= period_ns / TOLERANCE_DIVISOR;

    /* A few even gaps beside a long one are a burst. */
    gboolean is_burst = n_regular < MAX_BURST && period_ns < (times_ns[n_gaps] - times_ns[0]) / 2 / MAX(n_regular, 1);

    return n_regular >= MIN_REGULAR_SHARE * n_gaps && !is_burst ? period_ns : 0;
}

/* A futex is also how a job waits for a lock, so only the waits tell its rests from the others. */
static WeftPace
make_pace(const WeftKernelResults *kernel, const Kind *kind, gboolean is_timed)
{
    const GArray *times = kind->releases[is_timed];
    const char *call = weft_strings_get(kernel->strings, kind->call);
    gboolean is_sleep = strstr(call, "nanosleep") != NULL;

    return (WeftPace){
        kind->call,
        is_timed,
        is_sleep ||
            (kind->call != 0 && !g_str_has_prefix(call, "futex") && times->len >= MIN_RESTING_SHARE * kind->n_calls),
        weft_times_find_period(times),
    };
}

/* Regular waits come first, and of those the timed; then the ones that it spends longest in. */
static gboolean
choose_pace(const WeftKernelResults *kernel, const GArray *kinds, WeftPace *best)
{
    int best_rank = -1;
    gint64 best_ns = 0;

    for (guint i = 0; i < 2 * kinds->len; i++) {
        const Kind *kind = &g_array_index(kinds, Kind, i / 2);
        gboolean is_timed = i % 2 != 0;

        if (kind->releases[is_timed]->len < 2)
            continue;

        WeftPace pace = make_pace(kernel, kind, is_timed);
        int rank = pace.period_ns == 0 ? 0 : 1 + is_timed;

        if (rank > best_rank || (rank == best_rank && kind->blocked_ns[is_timed] > best_ns)) {
            *best = pace;
            best_rank = rank;
            best_ns = kind->blocked_ns[is_timed];
        }
    }
    return best_rank >= 0;
}

/* A thread that waits often is judged by the middle of its life, when it has finished starting. */
gboolean
weft_pace_find(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread, WeftPace *pace)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
    WeftRange life = weft_kernel_results_get_life(kernel, thread);
    WeftRange latter = {life.start_ns + weft_range_length(life) / 2, life.end_ns};

    g_array_set_clear_func(kinds, kind_clear);
    if (sample(kernel, releases, thread, latter, kinds) < MAX_SAMPLED_WAITS / 2)
        sample(kernel, releases, thread, life, kinds);
    return choose_pace(kernel, kinds, pace);
}

typedef struct {
    const WeftPace *pace;
    const WeftReleases *releases;
    WeftThreadNumber thread;
    GArray *rests;
    Stay stay;
    gboolean is_resting;
} Walk;

/* A wait that nothing ended counts: it is the last. */
static gboolean
is_rest(const Walk *self, WeftInterval interval)
{
    WeftRelease release;

    return is_in(interval, WEFT_STATES_BLOCKED) && weft_detail_of(interval.value) == self->pace->call &&
           (!self->pace->is_timed || !find_release(self->releases, self->thread, interval.range, &release) ||
            release.is_timer);
}

static void
end_rest(Walk *self, gint64 time_ns)
{
    if (self->is_resting)
        g_array_append_vals(self->rests, &(WeftRange){self->stay.entered_ns, time_ns}, 1);
    self->is_resting = FALSE;
}

static void
follow_calls(Walk *self, WeftInterval interval)
{
    guint32 call = 0;

    if (changes_call(&self->stay, interval, &call)) {
        end_rest(self, interval.range.start_ns);
        self->stay = (Stay){call, interval.range.start_ns};
    }
    self->is_resting |= self->stay.call == self->pace->call && (self->pace->is_any_call || is_rest(self, interval));
}

/* With no calls to go by, a timer that interrupts the thread to wake it shows a sleep that was over before it began. */
static void
follow_waits(Walk *self, WeftInterval interval)
{
    gint64 expired_ns;

    if (is_in(interval, WEFT_STATES_ON_CPU))
        end_rest(self, interval.range.start_ns);
    if (self->is_resting)
        return;
    self->is_resting = is_rest(self, interval);
    self->stay.entered_ns = interval.range.start_ns;
    if (self->pace->is_timed && is_in(interval, WEFT_STATES_INTERRUPTED))
        self->is_resting = weft_releases_find_expiry(self->releases, self->thread, interval.range, &expired_ns);
}

GArray *
weft_pace_dup_rests(const WeftPace *self, const WeftKernelResults *kernel, const WeftReleases *releases,
                    WeftThreadNumber thread)
{
    Walk walk = {self, releases, thread, g_array_new(FALSE, FALSE, sizeof(WeftRange))};
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                            weft_kernel_results_get_life(kernel, thread));
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        if (self->call != 0)
            follow_calls(&walk, interval);
        else
            follow_waits(&walk, interval);
    }
    end_rest(&walk, G_MAXINT64);
    return walk.rests;
}
