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

typedef enum {
    START,
    END,
    DURATION,
    ROW,
    STATE,
    NAME,
    TID,
    PID,
    COMM,
    CONTAINER,
    VTID,
    VPID,
    PID_NS,
    CPU,
    SYSCALL,
    IRQ,
    SOFTIRQ,
    N_FIELDS,
} Field;

#define BIT(field) (1u << (field))
#define IDENTITY (BIT(TID) | BIT(PID) | BIT(COMM) | BIT(CONTAINER) | BIT(VTID) | BIT(VPID) | BIT(PID_NS))
#define SEARCHED (BIT(ROW) | BIT(STATE) | BIT(NAME) | BIT(TID) | BIT(COMM))

static const WeftFilterField all_fields[N_FIELDS] = {
    [START] = WEFT_INTERVAL_FIELDS, /* up to NAME */
    [TID] = {"tid", WEFT_FILTER_SIGNED},
    [PID] = {"pid", WEFT_FILTER_SIGNED},
    [COMM] = {"comm", WEFT_FILTER_TEXT},
    [CONTAINER] = {WEFT_CONTAINER_KEY, WEFT_FILTER_TEXT, .is_unsearched = TRUE},
    [VTID] = {"vtid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [VPID] = {"vpid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [PID_NS] = {"pid_ns", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [CPU] = {"cpu", WEFT_FILTER_SIGNED},
    [SYSCALL] = {"syscall", WEFT_FILTER_TEXT},
    [IRQ] = {"irq", WEFT_FILTER_SIGNED},
    [SOFTIRQ] = {"softirq", WEFT_FILTER_SIGNED},
};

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
    WeftFusedFilter *fused; /* in that view it does all the work; else NULL */
    GArray *kernels;
    guint wanted; /* a bit for each field that the filter reads */
    guint timed;  /* those of them that no Circumstances settle */
    gint64 thresholds_ns[MAX_THRESHOLDS];
    guint n_thresholds;

    GPtrArray *states;     /* their ids, for completion */
    GPtrArray *containers; /* their names, likewise */
    WeftFilterField fields[N_FIELDS];
    WeftFilterField root;
    WeftFilterSchema schema;

    /* Of the row that was asked about last. */
    const WeftRow *row;
    const WeftKernelResults *kernel; /* of its host, or NULL */
    gboolean is_of_kernel;
    const WeftCpuRecord *cpu;
    const WeftLaneRecord *lane;
    guint8 forecasts[WEFT_MAX_STATES][MAX_THRESHOLDS + 1]; /* of WeftTruth, by state and grade */

    Memory occupant, thread_cpu, names[N_REMEMBERED_THREADS];
    Verdict verdicts[N_VERDICTS];
};

static guint
find_wanted(const WeftFilter *filter)
{
    guint wanted = weft_filter_mentions(filter, "*") ? SEARCHED : 0;

    for (Field field = 0; field < N_FIELDS; field++)
        wanted |= weft_filter_may_read(filter, all_fields[field].name) ? BIT(field) : 0;
    return wanted;
}

static guint
count_fields(const WeftIntervalFilter *self)
{
    gboolean has_threads = FALSE;

    for (guint i = 0; i < self->timeline->rows->len && self->kernels->len > 0; i++) {
        const WeftRow *row = weft_timeline_get_row(self->timeline, i);
        const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, row->host);

        if (kernel != NULL && row->history == kernel->history && row->style == WEFT_ROW_STATES)
            return N_FIELDS;
        has_threads |= row->thread != WEFT_NO_THREAD;
    }
    return has_threads ? CPU : TID;
}

static void
list_states(WeftIntervalFilter *self)
{
    self->states = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const WeftAttributeType *const *type = self->timeline->legend; type != NULL && *type != NULL; type++) {
        for (guint state = WEFT_STATE_NONE + 1; state < (*type)->n_states; state++)
            g_ptr_array_add(self->states, (char *)(*type)->states[state].id);
    }
    self->fields[STATE].examples = (const char *const *)self->states->pdata;
}

/* Takes the names that are about containers out of the schema where there is none. */
static void
offer_containers(WeftIntervalFilter *self)
{
    self->containers = weft_kernel_results_dup_container_names(self->kernels);
    self->fields[CONTAINER].examples = (const char *const *)self->containers->pdata;
    if (self->containers->len > 0 || self->root.n_children < CPU)
        return;
    memmove(&self->fields[CONTAINER], &self->fields[CPU], (N_FIELDS - CPU) * sizeof *self->fields);
    self->root.n_children -= CPU - CONTAINER;
}

/* Between two of them, all durations are alike to the filter. */
static void
find_thresholds(WeftIntervalFilter *self)
{
    g_autoptr(GArray) thresholds = weft_filter_matcher_dup_thresholds(self->matcher, all_fields[DURATION].name);

    self->timed = self->wanted & (BIT(START) | BIT(END) | BIT(DURATION));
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
    self->kernels = weft_kernel_results_list(experiment);
    self->wanted = find_wanted(filter);
    find_thresholds(self);
    memcpy(self->fields, all_fields, sizeof all_fields);
    list_states(self);
    self->root =
        (WeftFilterField){.kind = WEFT_FILTER_STRUCT, .children = self->fields, .n_children = count_fields(self)};
    self->schema.common = &self->root;
    offer_containers(self);
    if (weft_timeline_as_fused(timeline) != NULL) {
        self->fused = weft_fused_filter_new(filter, self->matcher, weft_timeline_as_fused(timeline));
        self->schema = weft_fused_filter_schema;
    }
    return self;
}

void
weft_interval_filter_free(WeftIntervalFilter *self)
{
    g_clear_pointer(&self->fused, weft_fused_filter_free);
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
        weft_state_of(interval.value) >= WEFT_STATE_USER && weft_state_of(interval.value) < WEFT_THREAD_BLOCKED)
        found.cpu = (gint32)recall(&self->thread_cpu, kernel->history, thread->folder + WEFT_THREAD_CPU, start_ns,
                                   (guint64)WEFT_UNKNOWN_ID);
    return found;
}

typedef struct {
    guint wanted;
    guint count;
    WeftFilterValue items[N_FIELDS];
} Values;

static void
add_number(Values *values, Field field, gint64 number)
{
    if ((values->wanted & BIT(field)) != 0 && (number != WEFT_UNKNOWN_ID || field <= DURATION))
        values->items[values->count++] =
            (WeftFilterValue){all_fields[field].name, all_fields[field].kind, .integer = number};
}

static void
add_text(Values *values, Field field, const char *text)
{
    if ((values->wanted & BIT(field)) != 0 && *text != '\0')
        values->items[values->count++] = (WeftFilterValue){all_fields[field].name, WEFT_FILTER_TEXT, .text = text};
}

static void
add_container(Values *values, const WeftContainers *containers, WeftThreadNumber thread)
{
    WeftMemberRecord member = weft_containers_get_member(containers, thread);

    if (member.container == WEFT_NO_CONTAINER)
        return;
    add_text(values, CONTAINER, weft_containers_get_name(containers, member.container));
    add_number(values, VTID, member.vtid);
    add_number(values, VPID, member.vpid);
    if (containers->records[member.container].inode != 0)
        add_number(values, PID_NS, containers->records[member.container].inode);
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
add_activity(const WeftIntervalFilter *self, guint64 value, Values *values)
{
    const WeftLaneRecord *lane = self->lane;
    guint state = weft_state_of(value);

    if (lane == NULL && (self->cpu == NULL || self->row->attribute != self->cpu->occupant)) {
        if (state == WEFT_STATE_IRQ || state == WEFT_STATE_SOFTIRQ)
            lane = (values->wanted & (BIT(IRQ) | BIT(SOFTIRQ))) != 0 ? find_lane(self->kernel, value) : NULL;
        else if (state != WEFT_STATE_LOST && state != WEFT_THREAD_STOLEN)
            add_text(values, SYSCALL, weft_strings_get(self->kernel->strings, weft_detail_of(value)));
    }
    if (lane != NULL)
        add_number(values, lane->kind == WEFT_LANE_SOFTIRQ ? SOFTIRQ : IRQ, lane->number);
}

/* Of the fields that the filter reads, all but the @open ones. */
static WeftTruth
judge(WeftIntervalFilter *self, const Circumstances *about, WeftInterval interval, guint open)
{
    const WeftRow *row = about->row;
    gboolean has_states = row->style == WEFT_ROW_STATES;
    guint known = self->wanted & ~open, n_open = 0;
    const char *open_names[N_FIELDS + 1];
    g_autofree char *label = !has_states && (known & (BIT(STATE) | BIT(NAME))) != 0
                                 ? self->timeline->class->dup_label(self->timeline, row, interval)
                                 : NULL;
    Values values;

    values.wanted = known;
    values.count = 0;
    add_number(&values, START, interval.range.start_ns);
    add_number(&values, END, interval.range.end_ns);
    add_number(&values, DURATION, weft_range_length(interval.range));
    add_text(&values, ROW, row->name);
    add_text(&values, STATE, label != NULL ? label : weft_row_get_state(row, interval.value)->id);
    if ((known & BIT(NAME)) != 0)
        add_text(&values, NAME, label != NULL ? label : weft_timeline_get_caption(self->timeline, row, interval).text);
    add_number(&values, CPU, about->cpu);
    if (about->thread != WEFT_NOBODY) {
        add_number(&values, TID, self->kernel->threads[about->thread].tid);
        add_number(&values, PID, self->kernel->threads[about->thread].pid);
        add_text(&values, COMM, weft_strings_get(self->kernel->strings, about->comm));
        add_container(&values, &self->kernel->containers, about->thread);
    }
    if (self->is_of_kernel)
        add_activity(self, interval.value, &values);
    for (open &= self->wanted; open != 0; open &= open - 1)
        open_names[n_open++] = all_fields[__builtin_ctz(open)].name;
    open_names[n_open] = NULL;
    return weft_filter_matcher_foresee(self->matcher, values.items, values.count, open_names);
}

/* The fields in which intervals of the row may differ, though they have one state and one grade. */
static guint
find_open_fields(const WeftIntervalFilter *self, guint state)
{
    guint open = self->timed | BIT(NAME) | (self->row->style != WEFT_ROW_STATES ? BIT(STATE) : 0);

    if (!self->is_of_kernel)
        return open;
    open |= self->cpu != NULL ? IDENTITY : BIT(CPU);
    if (self->lane != NULL || (self->cpu != NULL && self->row->attribute == self->cpu->occupant))
        return open;
    return open | ((WEFT_STATES_INTERRUPTED >> state & 1) != 0 ? BIT(IRQ) | BIT(SOFTIRQ) : BIT(SYSCALL));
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

    if (self->fused != NULL || weft_history_get_type(row->history, row->attribute)->summary == WEFT_SUMMARY_NONE)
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
    gboolean is_named_by_time = self->cpu != NULL && self->row->attribute == self->cpu->occupant;

    if (self->timed != 0 || (is_named_by_time && (self->wanted & BIT(NAME)) != 0))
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

    if (self->fused != NULL)
        return weft_fused_filter_pick(self->fused, row, intervals, n_intervals);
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
