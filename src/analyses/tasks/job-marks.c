#include "job-marks.h"

#include "event-parties.h"
#include "events/event-filter.h"
#include "filter-check.h"
#include "lost-ranges.h"
#include "order.h"
#include "units.h"

#include <glib/gi18n.h>

#define TRACE_SHIFT 48
#define EVENTS_BETWEEN_CHECKS 65536

/* A stated release is believed if it lies this near its job's start. */
#define MAX_LATENESS_NS (60 * WEFT_NS_PER_S)
#define MAX_EARLINESS_NS WEFT_NS_PER_MS

/* How an event may concern a thread. The first way in which any event does is the one that the user meant. */
typedef enum {
    BY_FIRST_ROLE, /* a start wakes it or gives it a CPU; it records an end */
    BY_SECOND_ROLE,
    BY_NOTHING,
    N_WAYS,
} Way;

typedef struct {
    const WeftTaskModel *model;
    WeftJobEdge edge;
    WeftJobMarks *out;
    guint64 *cpus; /* by trace: those whose losses matter, as lost-ranges.h has them */
    Way way;       /* of those so far */
    gboolean has_interrupts_only;
    guint64 n_unreleased; /* starts whose release field is no time near them */
    guint64 n_elsewhere;
} Collection;

static void
init(WeftJobMarks *self, guint size, guint64 order)
{
    *self = (WeftJobMarks){g_array_new(FALSE, FALSE, size),
                           {.order = order, .stated_release_ns = WEFT_NO_TIME, .name = ""},
                           .lost = g_array_new(FALSE, FALSE, sizeof(WeftRange))};
}

void
weft_job_marks_clear(WeftJobMarks *self)
{
    g_clear_pointer(&self->marks, g_array_unref);
    g_clear_pointer(&self->lost, g_array_unref);
}

WeftJobMark
weft_job_marks_get(const WeftJobMarks *self, guint index)
{
    WeftJobMark mark = self->usual;
    gsize size = g_array_get_element_size(self->marks);

    if (index < self->marks->len)
        memcpy(&mark, self->marks->data + index * size, size);
    else
        mark.time_ns = G_MAXINT64;
    return mark;
}

gboolean
weft_job_mark_is_after(const WeftJobMark *self, const WeftJobMark *other)
{
    return self->time_ns != other->time_ns ? self->time_ns > other->time_ns : self->order > other->order;
}

static const WeftField *
find_release_field(const WeftTaskModel *model, const WeftEventClass *class)
{
    const char *const usual[] = {"release_ns", "release", NULL}, *const chosen[] = {model->release_field, NULL};

    for (const char *const *name = *model->release_field != '\0' ? chosen : usual; *name != NULL; name++) {
        const WeftField *field = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, *name);

        if (field != NULL && (field->kind == WEFT_FIELD_SIGNED || field->kind == WEFT_FIELD_UNSIGNED))
            return field;
    }
    return NULL;
}

/* The program read either the counter that the tracer did, or the clock that the trace's times are on. */
static gint64
read_release(const WeftTaskModel *model, const WeftListedEvent *listed)
{
    const WeftField *field = find_release_field(model, listed->event.class);
    const WeftTrace *trace = listed->trace;
    const gint64 offsets_ns[] = {weft_store_get_info(trace->store)->clock_offset_ns, 0};

    if (field == NULL)
        return WEFT_NO_TIME;

    WeftColumn column = weft_chunk_get_column(listed->event.chunk, listed->event.group, field->column);

    for (gsize i = 0; i < G_N_ELEMENTS(offsets_ns); i++) {
        gint64 own_ns = weft_time_clamp((__int128)weft_column_get_signed(&column, listed->event.row) + offsets_ns[i] +
                                        trace->user_shift_ns + trace->shift_ns);
        gint64 release_ns =
            weft_clock_map_apply(&weft_experiment_get_host(model->experiment, trace->host)->clock, own_ns);

        if (release_ns >= listed->time_ns - MAX_LATENESS_NS && release_ns <= listed->time_ns + MAX_EARLINESS_NS)
            return MIN(release_ns, listed->time_ns);
    }
    return WEFT_NO_TIME;
}

static Way
find_way(const Collection *self, const WeftParties *parties, WeftJobMark *mark)
{
    gboolean is_start = self->edge == WEFT_JOB_START;
    gboolean names_another = parties->woken != 0 || parties->meaning == WEFT_KERNEL_SWITCH;
    const gint32 tids[] = {is_start && names_another ? parties->woken : parties->recorder,
                           is_start ? parties->recorder : parties->woken};

    for (Way way = BY_FIRST_ROLE; way < BY_NOTHING && !weft_parties_are_of_interrupt(parties); way++) {
        const char *name = tids[way] == parties->recorder ? parties->recorder_name : "";

        if (weft_task_model_has_thread(self->model, tids[way], name, mark->time_ns, &mark->thread)) {
            mark->tid = tids[way];
            mark->name = name;
            return way;
        }
    }
    mark->thread = WEFT_NOBODY;
    return BY_NOTHING;
}

static void
collect(Collection *self, const WeftListedEvent *event, const WeftParties *parties)
{
    WeftJobMark mark = self->out->usual;

    mark.time_ns = event->time_ns;
    mark.order = ((guint64)event->trace_index << TRACE_SHIFT) + event->number + 1;

    Way way = find_way(self, parties, &mark);

    if (way > self->way)
        return;
    if (way < self->way) {
        g_array_set_size(self->out->marks, 0);
        memset(self->cpus, 0, weft_experiment_get_n_traces(self->model->experiment) * sizeof *self->cpus);
        self->n_unreleased = 0;
        self->way = way;
    }
    if (self->edge == WEFT_JOB_START) {
        mark.stated_release_ns = read_release(self->model, event);
        self->n_unreleased += mark.stated_release_ns == WEFT_NO_TIME;
    }
    if (parties->is_user_space || self->model->kernel == NULL)
        self->cpus[event->trace_index] |= weft_cpu_bit(event->event.cpu);
    self->has_interrupts_only &= weft_parties_are_of_interrupt(parties);
    g_array_append_val(self->out->marks, mark);
}

static void
add_warnings(const Collection *self, GPtrArray *warnings)
{
    const WeftTaskModel *model = self->model;
    const char *key = self->edge == WEFT_JOB_START ? WEFT_START_KEY : WEFT_END_KEY;
    const char *host = weft_experiment_get_host(model->experiment, model->host)->name;

    if (self->out->marks->len == 0) {
        g_autofree char *doubt =
            weft_filter_dup_doubt(model->filters[self->edge], weft_event_schema_get_whole(model->schema));

        g_ptr_array_add(warnings, doubt != NULL
                                      ? g_strdup_printf(_("No event matches the filter for %s: %s"), key, doubt)
                                      : g_strdup_printf(_("No event matches the filter for %s"), key));
    } else if (self->way == BY_NOTHING && !self->has_interrupts_only && *model->wanted != '\0') {
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("None of the events for %s is of “%s”, so those of every thread count"), key,
                                        model->wanted));
    }
    if (self->n_unreleased > 0 && *model->release_field != '\0')
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("In some start events, “%s” is no time in nanoseconds shortly before "
                                          "the event; those jobs count from their wake-up"),
                                        model->release_field));
    if (self->n_elsewhere > 0 && *model->wanted == '\0' && self->edge == WEFT_JOB_START)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("Jobs start on several hosts. These are the ones on %s; the setting "
                                          "“host” chooses another"),
                                        host));
}

gboolean
weft_job_marks_init_from_events(WeftJobMarks *self, const WeftTaskModel *model, WeftJobEdge edge, GPtrArray *warnings,
                                GError **error)
{
    g_autoptr(WeftEventSubset) subset =
        weft_event_filter_select(model->filters[edge], model->schema, NULL, model->cancellable, error);

    if (subset == NULL)
        return FALSE;

    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows((WeftEventRows){model->experiment, subset}, 0);
    g_autoptr(WeftPartyFinder) finder = weft_party_finder_new(model->kernel);
    guint n_traces = weft_experiment_get_n_traces(model->experiment);
    g_autofree guint64 *cpus = g_new0(guint64, n_traces);
    Collection collection = {model, edge, self, cpus, BY_NOTHING, TRUE};
    guint64 count = 0;

    init(self, sizeof(WeftJobMark), 0);
    for (WeftListedEvent event; weft_event_list_next(list, &event);) {
        if (++count % EVENTS_BETWEEN_CHECKS == 0 && g_cancellable_set_error_if_cancelled(model->cancellable, error))
            return FALSE;
        if (event.trace->host != model->host) {
            collection.n_elsewhere++;
            continue;
        }

        WeftParties parties = weft_party_finder_find(finder, &event);

        collect(&collection, &event, &parties);
    }
    for (guint i = 0; i < n_traces; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(model->experiment, i);

        if (cpus[i] != 0)
            weft_store_add_lost_ranges(trace->store, trace->shift_ns, cpus[i], self->lost);
    }
    self->is_anyones = collection.way == BY_NOTHING;
    add_warnings(&collection, warnings);
    return TRUE;
}

static int
compare_times(gconstpointer one, gconstpointer other)
{
    return WEFT_COMPARE(*(const gint64 *)one, *(const gint64 *)other);
}

/* With a coarse clock, an event of a job may have the time of its start or of its end. */
void
weft_job_marks_init_from_paces(WeftJobMarks marks[WEFT_N_JOB_EDGES], const WeftTaskModel *model,
                               const WeftReleases *releases)
{
    init(&marks[WEFT_JOB_START], offsetof(WeftJobMark, order), 0);
    init(&marks[WEFT_JOB_END], offsetof(WeftJobMark, order), G_MAXUINT64);
    for (guint i = 0; i < model->threads->len && !g_cancellable_is_cancelled(model->cancellable); i++) {
        const WeftTaskThread *thread = &g_array_index(model->threads, WeftTaskThread, i);
        WeftPace pace;

        if (!weft_pace_find(model->kernel, releases, thread->number, &pace))
            continue;

        g_autoptr(GArray) rests = weft_pace_dup_rests(&pace, model->kernel, releases, thread->number);

        for (guint j = 0; j < rests->len; j++) {
            WeftRange rest = g_array_index(rests, WeftRange, j);
            WeftJobMark end = {rest.start_ns, thread->tid, thread->number};
            WeftJobMark start = {rest.end_ns, thread->tid, thread->number};

            g_array_append_val(marks[WEFT_JOB_END].marks, end);
            if (rest.end_ns != G_MAXINT64)
                g_array_append_val(marks[WEFT_JOB_START].marks, start);
        }
    }
    for (guint edge = 0; edge < WEFT_N_JOB_EDGES && model->threads->len > 1; edge++)
        g_array_sort(marks[edge].marks, compare_times);
}
