#include "path-inquiry.h"

#include "text.h"

#include <glib/gi18n.h>

#define STEPS_BETWEEN_CHECKS 4096

WeftPathInquiry *
weft_path_inquiry_new(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftPathInquiry *self = g_new(WeftPathInquiry, 1);

    *self = (WeftPathInquiry){
        weft_experiment_ref(experiment),
        weft_path_question_new(output, experiment, NULL),
        weft_path_walk_new(experiment),
        output->cancellable != NULL ? g_object_ref(output->cancellable) : NULL,
    };
    self->range = weft_range_intersect(range, self->question->range);
    weft_path_walk_start_along(self->walk, self->question->legs, self->range);
    return self;
}

void
weft_path_inquiry_free(WeftPathInquiry *self)
{
    g_clear_object(&self->cancellable);
    weft_path_walk_free(self->walk);
    weft_path_question_free(self->question);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

gboolean
weft_path_inquiry_next(WeftPathInquiry *self, WeftPathStep *step)
{
    if (++self->n_steps % STEPS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(self->cancellable))
        return FALSE;
    if (self->question->request == NULL)
        return weft_path_walk_next(self->walk, step);
    if (weft_range_is_empty(self->rest.range) && !weft_path_walk_next(self->walk, &self->rest))
        return FALSE;
    *step = self->rest;
    self->rest.range.start_ns = step->range.end_ns = weft_request_path_label(self->question->request, step).end_ns;
    return TRUE;
}

WeftThreadCells
weft_path_inquiry_name_thread(const WeftPathInquiry *self, WeftThreadId thread, gint64 time_ns)
{
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(weft_path_walk_get_hosts(self->walk), thread);
    WeftThreadNumber number = weft_thread_id_get_number(thread);
    const WeftSpan *span = weft_path_inquiry_get_opaque(self, thread);

    if (span != NULL) {
        const char *host = weft_request_set_get_host_name(self->question->request->set, span);

        return (WeftThreadCells){weft_table_text_if_any(host), weft_table_null(),
                                 weft_table_text(weft_span_get_text(span, name))};
    }
    if (kernel == NULL)
        return (WeftThreadCells){weft_table_null(), weft_table_null(), weft_table_null()};
    return (WeftThreadCells){
        weft_table_text(weft_experiment_get_host(self->experiment, kernel->host)->name),
        weft_table_integer(kernel->threads[number].tid),
        weft_table_text(weft_kernel_results_get_name_at(kernel, number, time_ns)),
    };
}

char *
weft_path_inquiry_describe_thread(const WeftPathInquiry *self, WeftThreadId thread, gint64 time_ns)
{
    const GArray *hosts = weft_path_walk_get_hosts(self->walk);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(hosts, thread);
    const WeftSpan *span = weft_path_inquiry_get_opaque(self, thread);

    if (kernel == NULL)
        return span != NULL ? weft_span_describe(span) : g_strdup(_("a thread that was not traced"));

    g_autofree char *name = weft_kernel_results_describe_thread(kernel, weft_thread_id_get_number(thread), time_ns);
    g_autofree char *host = weft_text_dup_printable(weft_experiment_get_host(self->experiment, kernel->host)->name);

    /* Translators: a thread on a host. */
    return hosts->len > 1 ? g_strdup_printf(_("%s on %s"), name, host) : g_steal_pointer(&name);
}

/* Not yet translated; NULL if nothing is lacking. */
static const char *
find_lack(const WeftKernelReport *report)
{
    if (!report->has_wake_ups)
        return N_("No wake-ups were recorded, so every wait reads unknown. Record sched_waking.");
    if (!report->has_interrupts && !report->has_timers)
        return N_("No timer or interrupt events were recorded, so the waits that those ended read unknown, or are "
                  "blamed on a thread that happened to run. Record the events of hrtimers, IRQs and softirqs.");
    if (!report->has_timers)
        return N_("No timer events were recorded, so the waits that timers ended read unknown, or are blamed on a "
                  "thread that happened to run. Record the events of hrtimers.");
    if (!report->has_interrupts)
        return N_("No interrupt events were recorded, so waits for disks and the network read unknown, or are blamed "
                  "on a thread that happened to run. Record the events of IRQs and softirqs.");
    return NULL;
}

void
weft_path_inquiry_add_warnings(const WeftPathInquiry *self, GPtrArray *warnings)
{
    const GArray *hosts = weft_path_walk_get_hosts(self->walk);
    const WeftRequestPath *path = self->question->request;

    if (path != NULL) {
        const WeftRequest *request = weft_request_set_get_request(path->set, path->request);

        weft_request_set_add_warnings(path->set, request->first_span, request->first_span + request->n_spans, warnings);
    }
    if (self->question->doubt != NULL)
        g_ptr_array_add(warnings, g_strdup(self->question->doubt));
    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);
        const char *host = weft_experiment_get_host(self->experiment, kernel->host)->name;
        const char *lack = find_lack(kernel->report);

        if (lack != NULL)
            g_ptr_array_add(warnings, hosts->len > 1 ? g_strconcat(host, ": ", _(lack), NULL) : g_strdup(_(lack)));
    }
}
