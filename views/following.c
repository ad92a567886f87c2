#include "following.h"

#include "events/event-filter.h"
#include "interval-batch.h"
#include "kernel/kernel-facts.h"
#include "kernel/kernel-timeline.h"
#include "navigation.h"

#define BATCH_SIZE 64

static const WeftCpuRecord *
find_cpu_of_thread(const WeftKernelResults *kernel, WeftThreadNumber thread, gint64 time_ns)
{
    gint64 number = WEFT_UNKNOWN_ID;

    weft_kernel_results_get_near(kernel, thread, WEFT_THREAD_CPU, time_ns, &number);
    return weft_kernel_results_find_cpu(kernel, (guint)number);
}

/* Of the subject's row, or an ancestor's. */
static const WeftCpuRecord *
find_selected_cpu(const WeftViewModel *model, const WeftScene *scene, const GArray *kernels,
                  const WeftKernelResults **kernel)
{
    for (guint index = weft_view_model_has_row(model) ? model->subject.row : WEFT_NO_ROW; index != WEFT_NO_ROW;) {
        const WeftRow *row = weft_scene_get_row(scene, model->subject.view, index);

        *kernel = weft_kernel_results_find(kernels, row->host);
        for (guint i = 0; *kernel != NULL && row->history == (*kernel)->history && i < (*kernel)->n_cpus; i++) {
            if ((*kernel)->cpus[i].occupant == row->attribute)
                return &(*kernel)->cpus[i];
        }
        index = row->parent;
    }
    return NULL;
}

/* Only the kernel's own timelines know who ran; others may show the same attribute as bare values. */
static gboolean
find_kernel_row(const WeftScene *scene, const WeftKernelResults *kernel, WeftAttribute attribute, guint *view,
                guint *row)
{
    for (*view = 0; *view < scene->n_views; ++*view) {
        const WeftTimeline *timeline = scene->views[*view].timeline;

        if (timeline != NULL && timeline->class->get_running_thread != NULL &&
            (*row = weft_kernel_row_find(timeline, kernel, attribute)) != WEFT_NO_ROW)
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_scene_find_cpu(const WeftScene *scene, guint host, gint64 number, guint *view, guint *row)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find(kernels, host);
    const WeftCpuRecord *cpu =
        kernel != NULL && number == (guint)number ? weft_kernel_results_find_cpu(kernel, (guint)number) : NULL;

    return cpu != NULL && find_kernel_row(scene, kernel, cpu->occupant, view, row);
}

static gboolean
go_to_cpu(WeftViewModel *model, const WeftScene *scene, const WeftKernelResults *kernel, const WeftCpuRecord *cpu,
          gint64 time_ns)
{
    guint view, row;

    if (!find_kernel_row(scene, kernel, cpu->occupant, &view, &row))
        return FALSE;
    weft_go_to_interval(model, scene, view, row, time_ns);
    return TRUE;
}

WeftFollowing
weft_follow_thread(WeftViewModel *model, const WeftScene *scene, int direction)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(kernels, model->focus);
    WeftThreadNumber thread = weft_thread_id_get_number(model->focus);

    if (kernel == NULL)
        return WEFT_NOTHING_TO_FOLLOW;

    WeftAttribute states = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    gint64 from_ns = weft_view_model_get_cursor(model),
           time_ns = weft_walk_start(kernel->history, states, from_ns, direction);

    /* A whole stay on a CPU is one step, however many states it has. */
    for (WeftInterval state, stay; weft_history_get_at(kernel->history, states, time_ns, &state);) {
        const WeftCpuRecord *cpu = find_cpu_of_thread(kernel, thread, time_ns);
        gboolean is_on_cpu = cpu != NULL && weft_history_get_at(kernel->history, cpu->occupant, time_ns, &stay) &&
                             stay.value == weft_state_value(WEFT_OCCUPANT_THREAD, thread);

        if (is_on_cpu && (direction < 0 || stay.range.start_ns > from_ns || !model->has_selection)) {
            if (!go_to_cpu(model, scene, kernel, cpu, stay.range.start_ns))
                weft_go_to_thread(model, scene, model->focus, stay.range.start_ns);
            return WEFT_FOLLOWED;
        }
        time_ns = weft_walk_past(is_on_cpu ? stay.range : state.range, direction);
    }
    return WEFT_FOLLOWED_TO_END;
}

WeftFollowing
weft_follow_cpu(WeftViewModel *model, const WeftScene *scene, int direction)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = NULL;
    const WeftCpuRecord *cpu = find_selected_cpu(model, scene, kernels, &kernel);
    gint64 from_ns = weft_view_model_get_cursor(model);

    if (cpu == NULL && model->focus != WEFT_NO_THREAD) {
        kernel = weft_kernel_results_find_thread(kernels, model->focus);
        cpu = kernel != NULL ? find_cpu_of_thread(kernel, weft_thread_id_get_number(model->focus), from_ns) : NULL;
    }
    if (cpu == NULL)
        return WEFT_NOTHING_TO_FOLLOW;

    gint64 time_ns = weft_walk_start(kernel->history, cpu->occupant, from_ns, direction);

    for (WeftInterval stay; weft_history_get_at(kernel->history, cpu->occupant, time_ns, &stay);) {
        if (weft_state_of(stay.value) == WEFT_OCCUPANT_THREAD && (direction < 0 || stay.range.start_ns > from_ns)) {
            go_to_cpu(model, scene, kernel, cpu, stay.range.start_ns);
            weft_go_to_thread(model, scene, weft_thread_id_make(kernel, (WeftThreadNumber)weft_detail_of(stay.value)),
                              stay.range.start_ns);
            return WEFT_FOLLOWED;
        }
        time_ns = weft_walk_past(stay.range, direction);
    }
    return WEFT_FOLLOWED_TO_END;
}

static void
add_place(GArray *places, const WeftScene *scene, const WeftKernelResults *kernel, WeftAttribute attribute)
{
    WeftRowPlace place;

    if (find_kernel_row(scene, kernel, attribute, &place.view, &place.row))
        g_array_append_val(places, place);
}

/* An interrupt shows among the states of its CPU. */
static void
add_cause(GArray *places, const WeftScene *scene, const WeftKernelResults *kernel, const WeftLink *link)
{
    WeftThreadNumber thread = link->kind == WEFT_LINK_HAND_OVER ? link->to : link->from;
    const WeftCpuRecord *cpu = weft_kernel_results_find_cpu(kernel, link->cpu);

    if (thread != WEFT_NOBODY)
        add_place(places, scene, kernel, kernel->threads[thread].folder + WEFT_THREAD_STATE);
    else if (cpu != NULL)
        add_place(places, scene, kernel, cpu->state);
}

/* The longest that overlaps @range. */
static gboolean
find_wait(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range, WeftInterval *wait)
{
    WeftInterval batch[BATCH_SIZE];
    WeftIntervalIter iter;

    *wait = (WeftInterval){0};
    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range);
    for (guint count; (count = weft_interval_iter_read(&iter, WEFT_STATES_RUNNABLE, batch, BATCH_SIZE)) > 0;) {
        for (guint i = 0; i < count; i++)
            *wait = weft_range_length(batch[i].range) > weft_range_length(wait->range) ? batch[i] : *wait;
    }
    return !weft_range_is_empty(wait->range);
}

GArray *
weft_go_to_wait(WeftViewModel *model, const WeftScene *scene)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(kernels, model->focus);
    WeftThreadNumber thread = weft_thread_id_get_number(model->focus);
    WeftRange instant = {model->selection.start_ns, model->selection.start_ns + 1};
    WeftInterval wait;

    if (kernel == NULL ||
        !((model->subject.kind == WEFT_SUBJECT_INTERVAL && find_wait(kernel, thread, instant, &wait)) ||
          find_wait(kernel, thread, weft_view_model_has_range(model) ? model->selection : model->visible, &wait)))
        return NULL;

    const WeftLink *cause = weft_kernel_find_wait_cause(kernel, thread, wait);
    const WeftCpuRecord *cpu = find_cpu_of_thread(kernel, thread, wait.range.end_ns - 1);
    GArray *places = g_array_new(FALSE, FALSE, sizeof(WeftRowPlace));

    add_place(places, scene, kernel, kernel->threads[thread].folder + WEFT_THREAD_STATE);
    if (cause != NULL)
        add_cause(places, scene, kernel, cause);
    if (cpu != NULL) {
        add_place(places, scene, kernel, cpu->occupant);
        add_place(places, scene, kernel, cpu->state);
    }
    weft_go_to_thread(model, scene, model->focus, wait.range.start_ns);
    weft_view_model_fit(model, wait.range);
    return places;
}

WeftEventScope
weft_view_model_get_scope(const WeftViewModel *self, const WeftScene *scene)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftKernelResults *kernel = NULL;
    const WeftCpuRecord *cpu = find_selected_cpu(self, scene, kernels, &kernel);

    if (cpu != NULL)
        return (WeftEventScope){"cpu", cpu->number, kernel->host};
    kernel = weft_kernel_results_find_thread(kernels, self->focus);
    if (kernel != NULL)
        return (WeftEventScope){"tid", kernel->threads[weft_thread_id_get_number(self->focus)].tid, kernel->host};
    return (WeftEventScope){NULL};
}

char *
weft_event_scope_dup_test(WeftEventScope self)
{
    return self.name != NULL ? g_strdup_printf("%s == %" G_GINT64_FORMAT, self.name, self.number) : g_strdup("");
}

guint64
weft_event_scope_seek(WeftEventScope self, WeftExperiment *experiment, guint64 row, int direction,
                      GCancellable *cancellable)
{
    g_autofree char *test = weft_event_scope_dup_test(self);
    g_autoptr(WeftFilter) filter = weft_filter_new(test, weft_experiment_get_range(experiment), NULL, NULL);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    while (weft_event_filter_seek(filter, schema, direction > 0 ? WEFT_SEEK_FORWARD : WEFT_SEEK_BACKWARD, &row,
                                  cancellable, NULL) &&
           row != WEFT_NO_MATCH) {
        g_autoptr(WeftEventList) list = weft_event_list_new(experiment, row);
        WeftListedEvent listed;

        /* Other hosts have the same numbers. */
        if (self.name == NULL || (weft_event_list_next(list, &listed) && listed.trace->host == self.host))
            return row;
        row += direction > 0;
    }
    return WEFT_NO_MATCH;
}
