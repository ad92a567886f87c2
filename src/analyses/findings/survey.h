/* survey.h: one look of the rules at an experiment: what they are shown, and how they report. */
#pragma once

#include "critical-path/wait-cause.h"
#include "findings.h"
#include "fused/layers.h"
#include "interval-batch.h"
#include "tasks/event-parties.h"
#include "tasks/pace.h"
#include "units.h"

/* Less than this is never worth a reader's time, unless a thread has a deadline. */
#define WEFT_NOTABLE_NS (20 * WEFT_NS_PER_MS)

/* For weft_interval_iter_read(). */
#define WEFT_SURVEY_BATCH 256

struct WeftSurvey {
    WeftExperiment *experiment;
    WeftRange range;
    GCancellable *cancellable; /* or NULL */
    WeftLayers *layers;
    WeftCauseSources sources;
    const WeftSurveyedHost *hosts; /* one for each of the layers' */

    /* Each worker has its own of these. */
    WeftPathWalk *walk;
    WeftPace pace; /* of the thread in hand, if it has jobs */

    /* The rest is private. */
    const WeftRule *rule;
    GArray *findings;
    GStringChunk *texts;
    GPtrArray *parties; /* a WeftPartyFinder for each host */
    GArray *waits;      /* of the thread in hand */
    GArray *jobs;       /* likewise, or NULL until they are asked for */
};

/* A thread, as far as it lies in the range. */
struct WeftSuspect {
    const WeftSurveyedHost *host;
    WeftThreadNumber number;
    WeftThreadId id;
    const WeftThreadRecord *record;
    WeftRange life;
    gint64 totals_ns[WEFT_MAX_STATES];
    WeftThreadNumber first_child, next_sibling;
    gboolean has_exited;
    gboolean is_of_kernel;
    gboolean is_vcpu;
    gboolean is_of_tracer; /* what befalls it is no finding, so look_at_thread() never gets it */
};

struct WeftSurveyedHost {
    const WeftKernelResults *kernel;
    WeftRange range;      /* of the survey, as far as the host was traced */
    WeftSuspect *threads; /* by WeftThreadNumber */
    WeftReleases *releases;
    GArray *gaps;           /* of WeftRange, apart and in order: when nobody knows who had one of the recorded CPUs */
    gint64 traced_until_ns; /* whatever the range */
    gint64 traced_ns;       /* in the range, without the time between its traces */
    gboolean is_patchy;     /* switches are missing all over, with no word from the tracer */
};

/* Its threads have only their kin until they are measured. */
void weft_surveyed_host_init(WeftSurveyedHost *self, const WeftExperiment *experiment, const WeftKernelResults *kernel,
                             WeftRange range);
void weft_surveyed_host_clear(WeftSurveyedHost *self);
void weft_suspect_measure(WeftSuspect *self, const WeftLayers *layers);

/* Whether the trace tells who had each recorded CPU throughout @range. If not, a thread may have run while it seems to
 * wait, and a CPU may have worked while it seems idle. */
gboolean weft_surveyed_host_is_sure(const WeftSurveyedHost *self, WeftRange range);

/* Those that later events gave away. */
static inline guint64
weft_surveyed_host_count_missed_switches(const WeftSurveyedHost *self)
{
    return self->kernel->report->repairs[WEFT_REPAIR_WRONG_THREAD] +
           self->kernel->report->repairs[WEFT_REPAIR_TWO_CPUS];
}

/* Of WeftFinding, by host, thread and rule. @rules is NULL-terminated; they run on several threads at once. */
GArray *weft_survey_run(const WeftRule *const *rules, WeftExperiment *experiment, WeftRange range,
                        GCancellable *cancellable);

/* Takes the filter and the host of @finding, and gives it its rule and its summary. */
void weft_survey_add(WeftSurvey *self, WeftFinding finding, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* In look_at_thread(): whether @rule has had something to say of that thread. */
gboolean weft_survey_has_found(const WeftSurvey *self, const WeftRule *rule, const WeftSuspect *suspect);

/* In look_at_thread(), of WeftInterval: its states off a CPU. */
const GArray *weft_survey_get_waits(const WeftSurvey *self);

/* In look_at_thread(), of WeftTaskJob: none unless a timer sets its pace, or it is real-time and has a steady one. */
const GArray *weft_survey_get_jobs(WeftSurvey *self, const WeftSuspect *suspect);

/* A wait that a packet ended has the sender as its thread, where that is known. */
WeftWaitCause weft_survey_find_cause(const WeftSurvey *self, const WeftSuspect *suspect, WeftInterval wait);

/* What the states do not hold: an integer @field of the event that @suspect recorded at @time_ns. */
gboolean weft_survey_read_field(const WeftSurvey *self, const WeftSuspect *suspect, gint64 time_ns, const char *field,
                                gint64 *value);

/* Whether a sum of delays, the worst of which is @longest_ns, is worth a reader's time in a trace this long. */
gboolean weft_surveyed_host_is_notable(const WeftSurveyedHost *self, gint64 total_ns, gint64 longest_ns);

/* NULL for WEFT_NO_THREAD. */
const WeftSuspect *weft_survey_get_thread(const WeftSurvey *self, WeftThreadId thread);

/* NULL if no host with that @name has a kernel trace. */
const WeftSurveyedHost *weft_survey_find_host(const WeftSurvey *self, const char *name);

/* The thread that had @tid at @time_ns, or NULL. It looks at every thread. */
const WeftSuspect *weft_surveyed_host_find(const WeftSurveyedHost *self, gint64 tid, gint64 time_ns);

/* A filter for two threads, which names their hosts if there are several. */
char *weft_survey_dup_pair_filter(const WeftSurvey *self, const WeftSuspect *one, const WeftSuspect *other);

/* Words for a summary. They are printable, and last as long as the survey. */
const char *weft_survey_say(WeftSurvey *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *weft_survey_say_time(WeftSurvey *self, gint64 duration_ns);
const char *weft_survey_say_count(WeftSurvey *self, guint64 count);
const char *weft_survey_say_share(WeftSurvey *self, gint64 part, gint64 whole);
const char *weft_survey_say_amount(WeftSurvey *self, double amount, const char *unit);

/* "bash (42)" and "CPU 1"; with several hosts, "bash (42) on web". */
const char *weft_survey_say_thread(WeftSurvey *self, WeftThreadId thread);
const char *weft_survey_say_on_host(WeftSurvey *self, const char *words, const WeftKernelResults *kernel);

/* Some ranges, of which the longest is kept. */
typedef struct {
    guint64 count;
    gint64 total_ns;
    WeftRange longest;
} WeftOccurrences;

/* Returns whether @range is the longest so far. */
static inline gboolean
weft_occurrences_add(WeftOccurrences *self, WeftRange range)
{
    gboolean is_longest = self->count++ == 0 || weft_range_length(range) > weft_range_length(self->longest);

    self->total_ns += weft_range_length(range);
    if (is_longest)
        self->longest = range;
    return is_longest;
}

/* @self, with @factor times its length more on either side. */
static inline WeftRange
weft_range_widen(WeftRange self, double factor)
{
    const gint64 most_ns = WEFT_MAX_TIME_NS / 2;
    gint64 margin_ns = (gint64)MIN((double)weft_range_length(self) * factor, (double)most_ns);

    return (WeftRange){self.start_ns - margin_ns, self.end_ns + margin_ns};
}

static inline gint64
weft_suspect_sum(const WeftSuspect *self, guint states)
{
    return weft_sum_states(self->totals_ns, states);
}

static inline gint64
weft_suspect_sum_in(const WeftSuspect *self, guint states, WeftRange range)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(self->host->kernel->history, self->record->folder + WEFT_THREAD_STATE, range, totals_ns);
    return weft_sum_states(totals_ns, states);
}

static inline void
weft_suspect_walk(const WeftSuspect *self, WeftRange range, WeftIntervalIter *iter)
{
    weft_interval_iter_init(iter, self->host->kernel->history, self->record->folder + WEFT_THREAD_STATE, range);
}

/* The main thread of its process. */
static inline const WeftSuspect *
weft_suspect_get_process(const WeftSuspect *self)
{
    return self->record->leader != WEFT_NOBODY ? &self->host->threads[self->record->leader] : self;
}

/* The last that it had. */
static inline const char *
weft_suspect_get_name(const WeftSuspect *self)
{
    return weft_strings_get(self->host->kernel->strings, self->record->name);
}

/* The system call of a @state in which it runs one or is blocked; "" if that is not known. */
static inline const char *
weft_suspect_get_call(const WeftSuspect *self, WeftInterval state)
{
    return weft_strings_get(self->host->kernel->strings, weft_detail_of(state.value));
}

/* On the kernel's scale, where lower is more urgent. That of nice 0 if it is not known. */
gint64 weft_suspect_get_priority(const WeftSuspect *self, gint64 time_ns);

/* In the middle of its life. */
gboolean weft_suspect_is_real_time(const WeftSuspect *self);
