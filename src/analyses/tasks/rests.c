/* Lists a thread's stays in the call that sets its pace, and then uses the period to tell which of them are rests. */
#include "kernel/thread-choice.h"
#include "pace.h"
#include "periods.h"

#define MAX_INNER_SLEEPS 16

typedef struct {
    WeftRange range;
    WeftRelease release;
    gboolean is_released;
    gboolean has_blocked;
    gboolean is_rest;
} Stay;

typedef struct {
    const WeftPace *pace;
    const WeftReleases *releases;
    WeftThreadNumber thread;
    GArray *stays;
    gboolean is_staying; /* in the last of those */
    guint32 call;
} Walk;

static Stay *
get_stay(const Walk *self, guint index)
{
    return &g_array_index(self->stays, Stay, index);
}

static void
begin_stay(Walk *self, gint64 time_ns)
{
    Stay stay = {{time_ns, time_ns}};

    g_array_append_val(self->stays, stay);
    self->is_staying = TRUE;
}

/* A wait that nothing ended counts: it is the last. */
static void
end_stay(Walk *self, gint64 time_ns)
{
    if (!self->is_staying)
        return;

    Stay *stay = get_stay(self, self->stays->len - 1);

    self->is_staying = FALSE;
    stay->range.end_ns = time_ns;
    stay->is_released = weft_releases_find(self->releases, self->thread, (WeftRange){stay->range.start_ns, time_ns + 1},
                                           &stay->release);
    stay->is_rest = self->pace->is_any_call ||
                    (stay->is_released ? stay->release.is_timer || !self->pace->is_timed : stay->has_blocked);
}

static void
follow_calls(Walk *self, WeftInterval interval)
{
    guint32 call = weft_interval_get_call(interval, self->call);

    if (call != self->call)
        end_stay(self, interval.range.start_ns);
    if (call != self->call && call == self->pace->call)
        begin_stay(self, interval.range.start_ns);
    self->call = call;
}

/* With no calls to go by, a timer that interrupts the thread to wake it shows a sleep that was over before it began. */
static void
follow_waits(Walk *self, WeftInterval interval)
{
    gint64 expired_ns;

    if (weft_interval_is_in(interval, WEFT_STATES_ON_CPU))
        end_stay(self, interval.range.start_ns);
    if (!self->is_staying &&
        (weft_interval_is_in(interval, WEFT_STATES_BLOCKED)
             ? weft_detail_of(interval.value) == 0
             : self->pace->is_timed && weft_interval_is_in(interval, WEFT_STATES_INTERRUPTED) &&
                   weft_releases_find_expiry(self->releases, self->thread, interval.range, &expired_ns)))
        begin_stay(self, interval.range.start_ns);
}

static gboolean
is_timed_rest(const Stay *stay)
{
    return stay->is_rest && stay->is_released && stay->release.is_timer;
}

/* Whether a rest after the one at @index was due nearer to @expected_ns, and on time. */
static gboolean
has_better_rest(const Walk *self, guint index, gint64 expected_ns)
{
    gint64 limit_ns = MIN(ABS(get_stay(self, index)->release.time_ns - expected_ns) - 1,
                          self->pace->period_ns / WEFT_PERIOD_TOLERANCE_DIVISOR);

    for (guint i = index + 1; i < MIN(self->stays->len, index + 1 + MAX_INNER_SLEEPS); i++) {
        const Stay *later = get_stay(self, i);

        if (is_timed_rest(later) && ABS(later->release.time_ns - expected_ns) <= limit_ns)
            return TRUE;
        if (is_timed_rest(later) && later->release.time_ns > expected_ns + self->pace->period_ns / 2)
            break;
    }
    return FALSE;
}

/* A job may sleep in the same call as its thread rests in. And where timers were not recorded, one that expires while
 * another thread runs looks like that thread's doing. */
static void
keep_to_grid(Walk *self, gboolean has_timers)
{
    gint64 period_ns = self->pace->period_ns, tolerance_ns = period_ns / WEFT_PERIOD_TOLERANCE_DIVISOR;
    const Stay *last = NULL;

    for (guint i = 0; i < self->stays->len; i++) {
        Stay *stay = get_stay(self, i);
        gint64 expected_ns = last != NULL ? last->release.time_ns + period_ns : G_MAXINT64;

        if (!has_timers && last != NULL && stay->is_released &&
            ABS(stay->release.time_ns - expected_ns) <= tolerance_ns)
            stay->is_rest = stay->release.is_timer = TRUE;
        if (is_timed_rest(stay) && ((weft_range_length(stay->range) < self->pace->min_wait_ns &&
                                     stay->release.time_ns < expected_ns - tolerance_ns) ||
                                    (last != NULL && has_better_rest(self, i, expected_ns))))
            stay->is_rest = FALSE;
        else if (stay->is_rest)
            last = is_timed_rest(stay) ? stay : NULL;
    }
}

/* After an overrun the call returns at once. Between two rests that are several periods apart, and have the calls of
 * several jobs between them, those in the usual places were rests too. */
static void
add_hidden_rests(Walk *self)
{
    guint step = self->pace->calls_a_job, last = G_MAXUINT;

    for (guint i = 0; i < self->stays->len; i++) {
        if (!get_stay(self, i)->is_rest)
            continue;
        if (last != G_MAXUINT && get_stay(self, last)->is_released && (i - last) % step == 0) {
            gint64 due_ns = get_stay(self, last)->release.time_ns;

            for (guint hidden = last + step; hidden < i; hidden += step) {
                due_ns += self->pace->period_ns;
                get_stay(self, hidden)->is_rest =
                    !get_stay(self, hidden)->has_blocked && get_stay(self, hidden)->range.end_ns >= due_ns;
            }
        }
        last = i;
    }
}

static void
list_stays(Walk *self, const WeftKernelResults *kernel)
{
    WeftRange life = weft_kernel_results_get_life(kernel, self->thread);
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[self->thread].folder + WEFT_THREAD_STATE, life);
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        if (self->pace->call != 0)
            follow_calls(self, interval);
        else
            follow_waits(self, interval);
        if (self->is_staying && weft_interval_is_in(interval, WEFT_STATES_BLOCKED))
            get_stay(self, self->stays->len - 1)->has_blocked = TRUE;
    }
    if (self->is_staying) {
        Stay *last = get_stay(self, self->stays->len - 1);

        end_stay(self, life.end_ns - 1);
        last->range.end_ns = last->is_released ? last->range.end_ns : G_MAXINT64;
    }
}

GArray *
weft_pace_dup_rests(const WeftPace *self, const WeftKernelResults *kernel, const WeftReleases *releases,
                    WeftThreadNumber thread)
{
    g_autoptr(GArray) stays = g_array_new(FALSE, FALSE, sizeof(Stay));
    GArray *rests = g_array_new(FALSE, FALSE, sizeof(WeftRange));
    Walk walk = {self, releases, thread, stays};

    list_stays(&walk, kernel);
    if (self->period_ns > 0 && self->is_timed)
        keep_to_grid(&walk, kernel->report->has_timers);
    if (self->period_ns > 0 && !self->is_any_call && self->calls_a_job > 0)
        add_hidden_rests(&walk);
    for (guint i = 0; i < stays->len; i++) {
        if (get_stay(&walk, i)->is_rest)
            g_array_append_val(rests, get_stay(&walk, i)->range);
    }
    return rests;
}
