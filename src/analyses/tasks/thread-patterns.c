#include "thread-patterns.h"

#include "event-parties.h"
#include "filter-text.h"
#include "patterns.h"

#define MIN_SUPPORT 3
#define MAX_SUGGESTED 8
#define MAX_READ_PER_OWN 256 /* events of other CPUs */

typedef struct {
    const WeftEventClass *class;
    const char *direction; /* of a switch, or "" */
    gboolean is_user_space;
    gboolean is_scheduling;
} Symbol;

typedef struct {
    const WeftExperiment *experiment;
    const WeftKernelResults *kernel;
    gint32 tid;
    WeftPartyFinder *parties;
    GArray *symbols; /* in order of first appearance */
    GByteArray *sequence;
    guint max_events;
    guint64 n_read;
    guint n_sleeps;
    gboolean is_waking; /* so that the second event of the wake-up is passed over */
} Reading;

/* The kernel's own bookkeeping comes with every sleep, and tells nothing of the job. */
static gboolean
is_bookkeeping(const char *name)
{
    static const char *const parts[] = {"hrtimer_", "timer_", "sched_stat_", "rcu_",
                                        "kmem_",    "tlb_",   "x86_fpu",     "ipi_"};

    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (g_str_has_prefix(name, parts[i]))
            return TRUE;
    }
    return FALSE;
}

static void
add_symbol(Reading *self, Symbol symbol)
{
    guint number = 0;

    while (number < self->symbols->len &&
           (g_array_index(self->symbols, Symbol, number).class != symbol.class ||
            !g_str_equal(g_array_index(self->symbols, Symbol, number).direction, symbol.direction)))
        number++;
    if (number == WEFT_MAX_PATTERN_SYMBOLS)
        return;
    if (number == self->symbols->len)
        g_array_append_val(self->symbols, symbol);
    g_byte_array_append(self->sequence, &(guint8){(guint8)number}, 1);
}

static void
read_event(Reading *self, const WeftListedEvent *event)
{
    WeftParties parties = weft_party_finder_find(self->parties, event);
    gboolean is_switch = parties.meaning == WEFT_KERNEL_SWITCH, is_woken = parties.woken == self->tid;
    gboolean is_wake = !is_switch && parties.woken != 0;

    if (is_wake ? !is_woken || self->is_waking
                : (!is_woken && parties.recorder != self->tid) || weft_parties_are_of_interrupt(&parties) ||
                      (!parties.is_user_space && is_bookkeeping(event->event.class->name)))
        return;
    self->is_waking = is_wake;
    add_symbol(self, (Symbol){event->event.class,
                              !is_switch ? ""
                              : is_woken ? " (in)"
                                         : " (out)",
                              parties.is_user_space, is_switch || is_wake});
}

static gboolean
has_enough(const Reading *self)
{
    return self->sequence->len >= self->max_events || self->n_read >= (guint64)self->max_events * MAX_READ_PER_OWN;
}

static void
read_stretch(Reading *self, WeftRange range)
{
    g_autoptr(WeftEventList) list =
        weft_event_list_new(self->experiment, weft_event_list_count_before(self->experiment, range.start_ns));

    for (WeftListedEvent event;
         !has_enough(self) && weft_event_list_next(list, &event) && event.time_ns < range.end_ns;) {
        self->n_read++;
        if (event.trace->host == self->kernel->host)
            read_event(self, &event);
    }
}

/* From each wake-up to the next sleep; or all of it for a thread that never sleeps. */
static void
read_thread(Reading *self, WeftAttribute states, WeftRange range)
{
    WeftIntervalIter iter;
    gint64 woken_ns = G_MININT64;

    weft_interval_iter_init(&iter, self->kernel->history, states, range);
    for (WeftInterval interval; !has_enough(self) && weft_interval_iter_next(&iter, &interval);) {
        if ((WEFT_STATES_BLOCKED >> weft_state_of(interval.value) & 1) == 0)
            continue;
        if (woken_ns != G_MININT64) {
            read_stretch(self, (WeftRange){woken_ns, interval.range.start_ns + 1});
            self->n_sleeps++;
        }
        woken_ns = interval.range.end_ns;
    }
    if (self->n_sleeps < MIN_SUPPORT)
        read_stretch(self, (WeftRange){MAX(woken_ns, range.start_ns), range.end_ns});
}

/* A wake-up or a switch also comes inside a job that is held up, so the thread's rests say better where it starts or
 * ends. */
static char *
dup_filter(const Symbol *symbol)
{
    if (symbol->is_scheduling)
        return g_strdup("");

    GString *filter = g_string_new("name == ");

    weft_filter_append_quoted(filter, symbol->class->name);
    return g_string_free(filter, FALSE);
}

static void
suggest(const Reading *self, const GByteArray *sequence, guint limit, GCancellable *cancellable, GArray *suggestions)
{
    g_autoptr(GArray) patterns =
        weft_patterns_find(sequence->data, sequence->len, MAX(self->n_sleeps / 2, MIN_SUPPORT), cancellable);

    for (guint i = 0; i < patterns->len && suggestions->len < limit; i++) {
        const WeftPattern *pattern = &g_array_index(patterns, WeftPattern, i);
        const Symbol *symbols = &g_array_index(self->symbols, Symbol, 0);
        GString *events = g_string_new(NULL);

        for (guint j = 0; j < pattern->length; j++)
            g_string_append_printf(events, "%s%s%s", j > 0 ? " → " : "", symbols[pattern->symbols[j]].class->name,
                                   symbols[pattern->symbols[j]].direction);

        WeftThreadPattern suggestion = {g_string_free(events, FALSE), dup_filter(&symbols[pattern->symbols[0]]),
                                        dup_filter(&symbols[pattern->symbols[pattern->length - 1]]), pattern->support};

        g_array_append_val(suggestions, suggestion);
    }
}

static void
pattern_clear(gpointer data)
{
    WeftThreadPattern *self = data;

    g_free(self->events);
    g_free(self->start);
    g_free(self->end);
}

/* A program's own events say best what it takes for a job, so their pattern comes first. */
GArray *
weft_thread_patterns_find(const WeftExperiment *experiment, const WeftKernelResults *kernel, WeftThreadNumber thread,
                          WeftRange range, guint max_events, GCancellable *cancellable)
{
    GArray *suggestions = g_array_new(FALSE, FALSE, sizeof(WeftThreadPattern));
    g_autoptr(WeftPartyFinder) parties = weft_party_finder_new(kernel);
    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    g_autoptr(GByteArray) sequence = g_byte_array_new();
    g_autoptr(GByteArray) own = g_byte_array_new();
    Reading reading = {experiment, kernel, kernel->threads[thread].tid, parties, symbols, sequence, max_events};

    g_array_set_clear_func(suggestions, pattern_clear);
    read_thread(&reading, kernel->threads[thread].folder + WEFT_THREAD_STATE, range);
    for (guint i = 0; i < sequence->len; i++) {
        if (g_array_index(symbols, Symbol, sequence->data[i]).is_user_space)
            g_byte_array_append(own, &sequence->data[i], 1);
    }
    if (own->len < sequence->len)
        suggest(&reading, own, 1, cancellable, suggestions);
    suggest(&reading, sequence, MAX_SUGGESTED, cancellable, suggestions);
    return suggestions;
}
