#include "timer-replay.h"

enum {
    ADDRESS,
    SOFT_EXPIRY,
    NOW = SOFT_EXPIRY,
    HARD_EXPIRY,
    FUNCTION = HARD_EXPIRY
};

const char *const weft_timer_start_names[] = {"timer_hrtimer_start", "hrtimer_start", NULL};

/* Times are on the timer's own clock. */
typedef struct {
    gint64 address;
    gint64 soft_ns;
    gint64 hard_ns;
    gint64 set_ns; /* on the trace's */
    gboolean is_set;
    gint64 function;
    guint32 function_name; /* for that address; 0 until it has expired */
} Timer;

typedef struct {
    gboolean is_pending; /* a callback runs, and has woken nobody yet */
    WeftExpiry expiry;

    /* The kernel reads its clock once for all the timers that expire together. */
    gint64 now_ns;
    gint64 read_ns; /* when, on the trace's clock */
} Cpu;

void
weft_timer_replay_init(WeftReplay *replay)
{
    WeftTimerReplay *self = (WeftTimerReplay *)replay;

    self->timers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    self->cpus = g_array_new(FALSE, TRUE, sizeof(Cpu));
}

void
weft_timer_replay_clear(WeftReplay *replay)
{
    g_hash_table_unref(((WeftTimerReplay *)replay)->timers);
    g_array_unref(((WeftTimerReplay *)replay)->cpus);
}

void
weft_timer_replay_end_trace(WeftReplay *replay, G_GNUC_UNUSED gint64 end_ns)
{
    g_hash_table_remove_all(((WeftTimerReplay *)replay)->timers);
    g_array_set_size(((WeftTimerReplay *)replay)->cpus, 0);
}

static Timer *
ensure_timer(WeftTimerReplay *self, const WeftReplayEvent *event)
{
    Timer wanted = {weft_replay_event_get_field(event, ADDRESS)};
    Timer *timer = g_hash_table_lookup(self->timers, &wanted);

    if (timer == NULL)
        g_hash_table_add(self->timers, timer = g_memdup2(&wanted, sizeof wanted));
    return timer;
}

static gboolean
is_time(gint64 time_ns)
{
    return time_ns >= 0 && time_ns <= WEFT_MAX_TIME_NS;
}

void
weft_timer_replay_handle_start(WeftReplay *replay, const WeftReplayEvent *event)
{
    Timer *timer = ensure_timer((WeftTimerReplay *)replay, event);

    timer->hard_ns = weft_replay_event_get_field(event, HARD_EXPIRY);
    timer->soft_ns = weft_replay_event_get_field(event, SOFT_EXPIRY);
    timer->set_ns = event->time_ns;
    timer->is_set = event->text_fields == 0 && is_time(timer->soft_ns) && is_time(timer->hard_ns);
}

static guint32
name_function(Timer *timer, WeftReplay *replay, const WeftReplayEvent *event)
{
    if ((event->text_fields >> FUNCTION & 1) != 0)
        return weft_replay_intern_text(replay, event, &event->fields[FUNCTION]);

    gint64 function = weft_replay_event_get_field(event, FUNCTION);
    char text[24];

    if (function != WEFT_ARG_ABSENT && (timer->function_name == 0 || timer->function != function)) {
        g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", (guint64)function);
        timer->function = function;
        timer->function_name = weft_replay_intern(replay, text);
    }
    return timer->function_name;
}

void
weft_timer_replay_handle_expiry(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftTimerReplay *self = (WeftTimerReplay *)replay;
    Timer *timer = ensure_timer(self, event);
    gint64 now_ns = weft_replay_event_get_field(event, NOW);
    WeftExpiry expiry = {event->time_ns, WEFT_ARG_ABSENT, WEFT_ARG_ABSENT, name_function(timer, replay, event),
                         event->cpu};

    if (event->cpu >= self->cpus->len)
        g_array_set_size(self->cpus, event->cpu + 1);

    Cpu *cpu = &g_array_index(self->cpus, Cpu, event->cpu);
    gint64 read_ns = now_ns == cpu->now_ns && now_ns != 0 ? cpu->read_ns : event->time_ns;

    if (timer->is_set && is_time(now_ns) && now_ns >= timer->soft_ns) {
        expiry.due_ns = read_ns - (now_ns - timer->soft_ns);
        expiry.slack_ns = timer->hard_ns - timer->soft_ns;

        /* To have a timer expire at once, programs such as systemd set it for a time long past. */
        if (expiry.due_ns < weft_replay_get_trace_start(replay))
            expiry.due_ns = timer->set_ns;
    }
    timer->is_set = FALSE;
    *cpu = (Cpu){TRUE, expiry, now_ns, read_ns};
}

/* NULL unless a callback is pending on the event's CPU. */
static Cpu *
find_pending(const WeftTimerReplay *self, const WeftReplayEvent *event)
{
    Cpu *cpu = event->cpu < self->cpus->len ? &g_array_index(self->cpus, Cpu, event->cpu) : NULL;

    return cpu != NULL && cpu->is_pending ? cpu : NULL;
}

static void
report(WeftTimerReplay *self, Cpu *cpu, WeftReplayThread *woken)
{
    cpu->is_pending = FALSE;
    self->on_expiry(&self->base, &cpu->expiry, woken);
}

void
weft_timer_replay_handle_wake(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = find_pending((WeftTimerReplay *)replay, event);
    WeftReplayThread *woken =
        cpu != NULL ? weft_replay_get_thread(replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns) : NULL;

    if (woken != NULL)
        report((WeftTimerReplay *)replay, cpu, woken);
}

void
weft_timer_replay_handle_return(WeftReplay *replay, const WeftReplayEvent *event)
{
    Cpu *cpu = find_pending((WeftTimerReplay *)replay, event);

    if (cpu != NULL)
        report((WeftTimerReplay *)replay, cpu, NULL);
}
