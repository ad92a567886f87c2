#include "interval-filter.h"

#include "filter-matcher.h"
#include "fused/fused-filter.h"
#include "fused/stolen-time.h"
#include "interval-batch.h"
#include "interval-fields.h"
#include "kernel/kernel-results.h"

#define N_VERDICTS 509
#define N_REMEMBERED_THREADS 61
#define MAX_THRESHOLDS 15
#define MAX_FORESEEN_NAMES 8
#define MAX_STEPS_AHEAD 4 /* before a search is quicker */
#define NOT_FORESEEN 0xff
#define STATES_WITH_CPU (WEFT_STATES_ON_CPU | WEFT_STATES_RUNNABLE | 1u << WEFT_THREAD_STOLEN)

#define BIT(field) (1u << WEFT_INTERVAL_##field)
#define TIMES (BIT(START) | BIT(END) | BIT(DURATION))
#define BASICS (TIMES | BIT(ROW) | BIT(STATE) | BIT(NAME))
#define INNER_IDS (BIT(CONTAINER) | BIT(VTID) | BIT(VPID) | BIT(PID_NS))
#define IDENTITY (BIT(TID) | BIT(PID) | BIT(COMM) | INNER_IDS)
#define ACTIVITY (BIT(SYSCALL) | BIT(IRQ) | BIT(SOFTIRQ))
#define LAYERS (BIT(MACHINE) | BIT(VM) | BIT(VCPU))
#define SEARCHED (BIT(ROW) | BIT(STATE) | BIT(NAME) | BIT(TID) | BIT(COMM))

/* All that the values of an interval depend on, but for its ends. It has no padding. */
typedef struct {
    const WeftRow *row;
    guint64 value;
    gint32 cpu;
    guint32 grade; /* how many thresholds its duration reaches */
    WeftThreadNumber thread;
    guint32 comm;
} Circumstances;

typedef struct {
    Circumstances circumstances;
    gboolean is_accepted;
} Verdict;

/* The interval of some attribute that was looked up last. */
typedef struct {
    const WeftHistory *history;
    WeftAttribute attribute;
    WeftInterval interval;
    WeftIntervalIter rest;
} Memory;

struct WeftIntervalFilter {
    WeftFilterMatcher *matcher;
    const WeftTimeline *timeline;
    const WeftFusedTimeline *fused; /* the same, or NULL for another view */
    GArray *kernels;
    guint wanted; /* a bit for each field that the filter reads */
    guint timed;  /* those of them that no Circumstances settle */
    gint64 thresholds_ns[MAX_THRESHOLDS];
    guint n_thresholds;

    GPtrArray *states;     /* their ids, for completion */
    GPtrArray *containers; /* their names, likewise */
    WeftFilterField fields[WEFT_N_INTERVAL_FIELDS];
    WeftFilterField root;
    WeftFilterSchema schema;

    /* Of the row that was asked about last. */
    const WeftRow *row;
    const WeftKernelResults *kernel; /* of its host, or NULL */
    gboolean is_of_kernel;
    const WeftCpuRecord *cpu;
    const WeftLaneRecord *lane;
    guint fields_of_time;                                  /* a bit for each that an interval's value does not settle */
    guint8 forecasts[WEFT_MAX_STATES][MAX_THRESHOLDS + 1]; /* of WeftTruth, by state and grade */

    Memory occupant, thread_cpu, names[N_REMEMBERED_THREADS];
    Verdict verdicts[N_VERDICTS];
};

static void
find_wanted(WeftIntervalFilter *self, const WeftFilter *filter)
{
    if (weft_filter_mentions(filter, "*"))
        self->wanted = SEARCHED | (self->fused != NULL ? LAYERS | BIT(CONTAINER) : 0);
    for (WeftIntervalField field = 0; field < WEFT_N_INTERVAL_FIELDS; field++)
        self->wanted |= weft_filter_may_read(filter, weft_interval_fields[field].name) ? 1u << field : 0;
}

/* A bit for each field that some row may have. */
static guint
find_offered(const WeftIntervalFilter *self)
{
    guint of_threads = self->containers->len > 0 ? IDENTITY : IDENTITY & ~INNER_IDS, offered = BASICS;

    if (self->fused != NULL)
        return BASICS | IDENTITY | BIT(CPU) | LAYERS;
    for (guint i = 0; i < self->timeline->rows->len && self->kernels->len > 0; i++) {
        const WeftRow *row = weft_timeline_get_row(self->timeline, i);
        const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, row->host);

        if (kernel != NULL && row->history == kernel->history && row->style == WEFT_ROW_STATES)
            return BASICS | of_threads | BIT(CPU) | ACTIVITY;
        offered |= row->thread != WEFT_NO_THREAD ? of_threads : 0;
    }
    return offered;
}

static void
list_states(WeftIntervalFilter *self)
{
    self->states = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const WeftAttributeType *const *type = self->timeline->legend; type != NULL && *type != NULL; type++) {
        for (guint state = WEFT_STATE_NONE + 1; state < (*type)->n_states; state++)
            g_ptr_array_add(self->states, (char *)(*type)->states[state].id);
    }
}

static void
make_schema(WeftIntervalFilter *self)
{
    self->root = (WeftFilterField){.kind = WEFT_FILTER_STRUCT, .children = self->fields};
    self->schema.common = &self->root;
    for (guint left = find_offered(self); left != 0; left &= left - 1) {
        WeftIntervalField field = (WeftIntervalField)__builtin_ctz(left);
        WeftFilterField *offer = &self->fields[self->root.n_children++];

        *offer = weft_interval_fields[field];
        if (field == WEFT_INTERVAL_STATE || field == WEFT_INTERVAL_CONTAINER)
            offer->examples =
                (const char *const *)(field == WEFT_INTERVAL_STATE ? self->states : self->containers)->pdata;
    }
}

/* Between two of them, all durations are alike to the filter. */
static void
find_thresholds(WeftIntervalFilter *self)
{
    g_autoptr(GArray) thresholds =
        weft_filter_matcher_dup_thresholds(self->matcher, weft_interval_fields[WEFT_INTERVAL_DURATION].name);

    self->timed = self->wanted & TIMES;
    if ((self->wanted & BIT(DURATION)) == 0 || thresholds == NULL || thresholds->len > MAX_THRESHOLDS)
        return;
    self->timed &= ~BIT(DURATION);
    for (; self->n_thresholds < thresholds->len; self->n_thresholds++)
        self->thresholds_ns[self->n_thresholds] = g_array_index(thresholds, gint64, self->n_thresholds);
}

WeftIntervalFilter *
weft_interval_filter_new(WeftFilter *filter, const WeftTimeline *timeline, const WeftExperiment *experiment)
{
    WeftIntervalFilter *self = g_new0(WeftIntervalFilter, 1);

    self->matcher = weft_filter_matcher_new(filter);
    self->timeline = timeline;
    self->fused = weft_timeline_as_fused(timeline);
    self->kernels = weft_kernel_results_list(experiment);
    self->containers = weft_kernel_results_dup_container_names(self->kernels);
    find_wanted(self, filter);
    find_thresholds(self);
    list_states(self);
    make_schema(self);
    return self;
}

void
weft_interval_filter_free(WeftIntervalFilter *self)
{
    weft_filter_matcher_free(self->matcher);
    g_array_unref(self->kernels);
    g_ptr_array_unref(self->states);
    g_ptr_array_unref(self->containers);
    g_free(self);
}

const WeftFilterSchema *
weft_interval_filter_get_schema(const WeftIntervalFilter *self)
{
    return &self->schema;
}

/* Such a row may show what a state does not tell, such as the thread's run queue. */
static gboolean
reads_states_as_values(const WeftRow *row)
{
    return row->style != WEFT_ROW_STATES &&
           weft_history_get_type(row->history, row->attribute)->value_kind == WEFT_VALUE_STATE;
}

static void
enter_row(WeftIntervalFilter *self, const WeftRow *row)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, row->host);

    self->row = row;
    self->kernel = kernel;
    self->is_of_kernel = kernel != NULL && (row->history == kernel->history || weft_row_has_stolen_time(row)) &&
                         row->style == WEFT_ROW_STATES;
    self->cpu = NULL;
    self->lane = NULL;
    self->fields_of_time = reads_states_as_values(row) ? BIT(STATE) | BIT(NAME) : 0;
    memset(self->forecasts, NOT_FORESEEN, sizeof self->forecasts);
    if (kernel == NULL || !self->is_of_kernel || row->thread != WEFT_NO_THREAD)
        return;
    for (guint i = 0; i < kernel->n_lanes; i++)
        self->lane = kernel->lanes[i].attribute == row->attribute ? &kernel->lanes[i] : self->lane;
    for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
        if (cpu->occupant == row->attribute || cpu->state == row->attribute ||
            (self->lane != NULL && self->lane->cpu == cpu->number))
            self->cpu = cpu;
    }
    if (self->cpu != NULL && row->attribute == self->cpu->occupant)
        self->fields_of_time = BIT(NAME);
}

static guint64
recall(Memory *memory, const WeftHistory *history, WeftAttribute attribute, gint64 time_ns, guint64 otherwise)
{
    if (memory->history == history && memory->attribute == attribute && time_ns >= memory->interval.range.start_ns) {
        for (guint i = 0; i < MAX_STEPS_AHEAD && time_ns >= memory->interval.range.end_ns; i++)
            weft_interval_iter_next(&memory->rest, &memory->interval);
        if (weft_range_contains(memory->interval.range, time_ns))
            return memory->interval.value;
    }
    *memory = (Memory){history, attribute};
    weft_interval_iter_init(&memory->rest, history, attribute, (WeftRange){time_ns, G_MAXINT64});
    if (!weft_interval_iter_next(&memory->rest, &memory->interval) || memory->interval.range.start_ns > time_ns)
        *memory = (Memory){history, attribute, {{time_ns, time_ns + 1}, otherwise}};
    return memory->interval.value;
}

/* Those that the row settles. */
static Circumstances
make_circumstances(const WeftIntervalFilter *self, guint64 value, guint grade)
{
    WeftThreadNumber thread = weft_thread_id_get_number(self->row->thread);

    return (Circumstances){self->row, value, self->cpu != NULL ? (gint32)self->cpu->number : WEFT_UNKNOWN_ID, grade,
                           self->kernel != NULL && thread < self->kernel->end_thread ? thread : WEFT_NOBODY};
}

static Circumstances
find_circumstances(WeftIntervalFilter *self, WeftInterval interval, guint grade)
{
    const WeftKernelResults *kernel = self->kernel;
    Circumstances found = make_circumstances(self, interval.value, grade);
    gint64 start_ns = interval.range.start_ns;

    if (kernel != NULL && self->cpu != NULL && (self->wanted & IDENTITY) != 0) {
        guint64 occupant = recall(&self->occupant, kernel->history, self->cpu->occupant, start_ns, 0);

        found.thread = weft_state_of(occupant) == WEFT_OCCUPANT_THREAD ? (WeftThreadNumber)weft_detail_of(occupant) : 0;
    }
    if (kernel == NULL || found.thread == WEFT_NOBODY)
        return found;

    const WeftThreadRecord *thread = &kernel->threads[found.thread];

    /* Its last name, as in captions. */
    if ((self->wanted & BIT(COMM)) != 0)
        found.comm = (guint32)recall(&self->names[found.thread % N_REMEMBERED_THREADS], kernel->history,
                                     thread->folder + WEFT_THREAD_NAME, interval.range.end_ns - 1, thread->name);
    if ((self->wanted & BIT(CPU)) != 0 && self->cpu == NULL && self->is_of_kernel &&
        weft_state_is_among(interval.value, STATES_WITH_CPU))
        found.cpu = (gint32)recall(&self->thread_cpu, kernel->history, thread->folder + WEFT_THREAD_CPU, start_ns,
                                   (guint64)WEFT_UNKNOWN_ID);
    return found;
}

/* Outside its own row, an interrupt is known only by its name. */
static const WeftLaneRecord *
find_lane(const WeftKernelResults *kernel, guint64 value)
{
    gboolean is_soft = weft_state_of(value) == WEFT_STATE_SOFTIRQ;

    for (const WeftLaneRecord *lane = kernel->lanes; lane < kernel->lanes + kernel->n_lanes; lane++) {
        if (lane->name == weft_detail_of(value) && (lane->kind == WEFT_LANE_SOFTIRQ) == is_soft)
            return lane;
    }
    return NULL;
}

static void
add_activity(const WeftIntervalFilter *self, guint64 value, WeftIntervalValues *values)
{
    const WeftLaneRecord *lane = self->lane;
    guint state = weft_state_of(value);

    if (lane == NULL && (self->cpu == NULL || self->row->attribute != self->cpu->occupant)) {
        if (state == WEFT_STATE_IRQ || state == WEFT_STATE_SOFTIRQ)
            lane = (values->wanted & (BIT(IRQ) | BIT(SOFTIRQ))) != 0 ? find_lane(self->kernel, value) : NULL;
        else if (state != WEFT_STATE_LOST && state != WEFT_THREAD_STOLEN)
            weft_interval_values_add_text(values, WEFT_INTERVAL_SYSCALL,
                                          weft_strings_get(self->kernel->strings, weft_detail_of(value)));
    }
    if (lane != NULL)
        weft_interval_values_add_number(
            values, lane->kind == WEFT_LANE_SOFTIRQ ? WEFT_INTERVAL_SOFTIRQ : WEFT_INTERVAL_IRQ, lane->number);
}

/* Of the fields that the filter reads, all but the @open ones. */
static WeftTruth
judge(WeftIntervalFilter *self, const Circumstances *about, WeftInterval interval, guint open)
{
    const WeftRow *row = about->row;
    gboolean has_states = row->style == WEFT_ROW_STATES;
    guint known = self->wanted & ~open, n_open = 0;
    const char *open_names[WEFT_N_INTERVAL_FIELDS + 1];
    g_autofree char *label = !has_states && (known & (BIT(STATE) | BIT(NAME))) != 0
                                 ? self->timeline->class->dup_label(self->timeline, row, interval)
                                 : NULL;
    WeftIntervalValues values;

    values.wanted = known;
    values.count = 0;
    weft_interval_values_add_number(&values, WEFT_INTERVAL_START, interval.range.start_ns);
    weft_interval_values_add_number(&values, WEFT_INTERVAL_END, interval.range.end_ns);
    weft_interval_values_add_number(&values, WEFT_INTERVAL_DURATION, weft_range_length(interval.range));
    weft_interval_values_add_text(&values, WEFT_INTERVAL_ROW, row->name);
    weft_interval_values_add_text(&values, WEFT_INTERVAL_STATE,
                                  label != NULL ? label : weft_row_get_state(row, interval.value)->id);
    if ((known & BIT(NAME)) != 0)
        weft_interval_values_add_text(&values, WEFT_INTERVAL_NAME,
                                      label != NULL ? label
                                                    : weft_timeline_get_caption(self->timeline, row, interval).text);
    weft_interval_values_add_number(&values, WEFT_INTERVAL_CPU, about->cpu);
    if (about->thread != WEFT_NOBODY)
        weft_interval_values_add_thread(&values, self->kernel, about->thread,
                                        weft_strings_get(self->kernel->strings, about->comm));
    if (self->fused != NULL)
        weft_fused_filter_add_values(self->fused, row, interval.value, &values);
    if (self->is_of_kernel)
        add_activity(self, interval.value, &values);
    for (open &= self->wanted; open != 0; open &= open - 1)
        open_names[n_open++] = weft_interval_fields[__builtin_ctz(open)].name;
    open_names[n_open] = NULL;
    return weft_filter_matcher_foresee(self->matcher, values.items, values.count, open_names);
}

/* The fields in which intervals of the row may differ, though they have one state and one grade. */
static guint
find_open_fields(const WeftIntervalFilter *self, guint state)
{
    guint open = self->timed | BIT(NAME) | (self->row->style != WEFT_ROW_STATES ? BIT(STATE) : 0);

    if (self->fused != NULL)
        return open | IDENTITY | LAYERS;
    if (!self->is_of_kernel)
        return open;
    open |= self->cpu != NULL ? IDENTITY : BIT(CPU);
    if (self->lane != NULL || (self->cpu != NULL && self->row->attribute == self->cpu->occupant))
        return open;
    return open | (weft_state_is_among(state, WEFT_STATES_INTERRUPTED) ? BIT(IRQ) | BIT(SOFTIRQ) : BIT(SYSCALL));
}

static WeftTruth
make_forecast(WeftIntervalFilter *self, guint state, guint grade)
{
    Circumstances about = make_circumstances(self, state, grade);
    WeftInterval typical = {{0, grade > 0 ? self->thresholds_ns[grade - 1] : 0}, state};
    guint open = find_open_fields(self, state);

    if (weft_row_get_state(self->row, state)->look == WEFT_LOOK_NONE)
        return WEFT_TRUTH_NO;
    if (about.thread == WEFT_NOBODY || (self->wanted & BIT(COMM)) == 0)
        return judge(self, &about, typical, open);

    /* A thread has few names, and each may give the same answer. */
    const WeftThreadRecord *thread = &self->kernel->threads[about.thread];
    WeftInterval names[MAX_FORESEEN_NAMES];
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, self->kernel->history, thread->folder + WEFT_THREAD_NAME,
                            (WeftRange){G_MININT64, G_MAXINT64});
    about.comm = thread->name;

    guint n_names = weft_interval_iter_read(&iter, G_MAXUINT, names, MAX_FORESEEN_NAMES);
    WeftTruth truth = judge(self, &about, typical, open | (n_names == MAX_FORESEEN_NAMES ? BIT(COMM) : 0));

    for (guint i = 0; i < n_names && truth != WEFT_TRUTH_MAYBE; i++) {
        about.comm = (guint32)names[i].value;
        truth = judge(self, &about, typical, open) == truth ? truth : WEFT_TRUTH_MAYBE;
    }
    return truth;
}

/* In a row of values, the only states are null and not. */
static inline WeftTruth
get_forecast(WeftIntervalFilter *self, guint64 value, guint grade)
{
    guint state = self->row->style == WEFT_ROW_STATES ? weft_state_of(value) : value != WEFT_STATE_NONE;

    if (G_UNLIKELY(self->forecasts[state][grade] == NOT_FORESEEN))
        self->forecasts[state][grade] = (guint8)make_forecast(self, state, grade);
    return self->forecasts[state][grade];
}

gboolean
weft_interval_filter_may_accept(WeftIntervalFilter *self, const WeftRow *row)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    if (weft_history_get_type(row->history, row->attribute)->summary == WEFT_SUMMARY_NONE)
        return TRUE;
    enter_row(self, row);
    weft_history_sum(row->history, row->attribute, weft_history_get_extent(row->history, row->attribute), totals_ns);
    for (guint state = 0; state < WEFT_MAX_STATES; state++) {
        for (guint grade = 0; grade <= self->n_thresholds; grade++) {
            gint64 least_ns = grade > 0 ? self->thresholds_ns[grade - 1] : 1;

            if (totals_ns[state] >= least_ns && get_forecast(self, state, grade) != WEFT_TRUTH_NO)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
accepts(WeftIntervalFilter *self, WeftInterval interval, guint grade)
{
    Circumstances about = find_circumstances(self, interval, grade);

    if (self->timed != 0 || (self->wanted & self->fields_of_time) != 0)
        return judge(self, &about, interval, 0) == WEFT_TRUTH_YES;

    Verdict *verdict =
        &self->verdicts[(about.value * 31 + (guint64)about.thread * 7 + (guint32)about.cpu + (guint64)grade * 127) %
                        N_VERDICTS];

    if (memcmp(&verdict->circumstances, &about, sizeof about) != 0)
        *verdict = (Verdict){about, judge(self, &about, interval, 0) == WEFT_TRUTH_YES};
    return verdict->is_accepted;
}

guint32
weft_interval_filter_pick(WeftIntervalFilter *self, const WeftRow *row, const WeftInterval *intervals,
                          guint n_intervals)
{
    guint32 picked = 0;

    if (row != self->row)
        enter_row(self, row);
    for (guint i = 0; i < n_intervals; i++) {
        guint grade = 0;

        for (guint k = 0; k < self->n_thresholds; k++)
            grade += intervals[i].range.end_ns - intervals[i].range.start_ns >= self->thresholds_ns[k];

        WeftTruth truth = get_forecast(self, intervals[i].value, grade);
        gboolean is_accepted = truth == WEFT_TRUTH_MAYBE ? accepts(self, intervals[i], grade) : truth == WEFT_TRUTH_YES;

        picked |= (guint32)is_accepted << i;
    }
    return picked;
}

gboolean
weft_interval_filter_check(const WeftIntervalFilter *self, GError **error)
{
    return weft_filter_matcher_check(self->matcher, error);
}
