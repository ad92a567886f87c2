#include "site-results.h"

#include "experiment-symbols.h"
#include "order.h"
#include "site-analysis.h"

int
weft_site_use_compare(gconstpointer a, gconstpointer b)
{
    const WeftSiteUse *first = a;
    const WeftSiteUse *second = b;

    if (first->process != second->process)
        return WEFT_COMPARE(first->process, second->process);
    if (first->address != second->address)
        return WEFT_COMPARE(first->address, second->address);
    return WEFT_COMPARE(first->event, second->event);
}

WeftSiteResults
weft_site_results_of(const WeftResults *results)
{
    WeftSiteResults self = {weft_stack_results_of(results)};
    gsize size = 0;

    self.uses = (const WeftSiteUse *)weft_results_get_records(results, WEFT_SITE_RECORDS_USES, &size);
    self.n_uses = size / sizeof *self.uses;
    return self;
}

gboolean
weft_event_class_has_site(const WeftEventClass *class)
{
    static const char *const of_tracer[] = {"lttng_ust_statedump:", "lttng_ust_lib:", "lttng_ust_dl:"};
    WeftStackMeaning meaning = weft_stack_meaning_of(class);

    for (gsize i = 0; i < G_N_ELEMENTS(of_tracer); i++) {
        if (g_str_has_prefix(class->name, of_tracer[i]))
            return FALSE;
    }
    return meaning.kind == WEFT_STACK_EVENT_OTHER && meaning.fields[WEFT_STACK_FIELD_IP] != NULL;
}

WeftSiteEvent *
weft_site_events_new(const WeftStore *store, const WeftChunk *chunk)
{
    WeftSiteEvent *events = g_new0(WeftSiteEvent, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++) {
        weft_stack_event_init(&events[i].base, store, chunk, i);
        events[i].has_site = weft_event_class_has_site(weft_store_get_class(store, chunk->group_list[i].class_index));
    }
    return events;
}

guint32
weft_site_results_find(const WeftSiteResults *self, const WeftStackEvent *event)
{
    WeftSiteUse wanted = {weft_stack_event_get_origin(event).process, weft_stack_event_get(event, WEFT_STACK_FIELD_IP),
                          event->chunk->first_event + event->index};
    gsize low = 0;

    for (gsize high = self->n_uses; low < high;) {
        gsize middle = low + (high - low) / 2;

        if (weft_site_use_compare(&self->uses[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }

    const WeftSiteUse *use = low > 0 ? &self->uses[low - 1] : NULL;

    return use != NULL && use->process == wanted.process && use->address == wanted.address ? (guint32)use->site : 0;
}

char *
weft_listed_event_dup_site(const WeftListedEvent *event, const WeftExperiment *experiment)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_site_analysis, event->trace_index);
    WeftSymbolizer *symbolizer = weft_experiment_get_symbolizer(experiment);

    if (results == NULL || symbolizer == NULL || !weft_event_class_has_site(event->event.class))
        return NULL;

    const WeftChunk *chunk = event->event.chunk;
    WeftSiteResults part = weft_site_results_of(results);
    WeftStackEvent read;

    weft_stack_event_init(&read, event->trace->store, chunk, (guint)(event->event.group - chunk->group_list));
    read.row = event->event.row;
    read.index = (guint)(event->number - chunk->first_event);

    WeftCallSite site = weft_stack_results_describe_site(&part.sites, weft_site_results_find(&part, &read), symbolizer);

    return site.file != NULL ? g_strdup_printf("%s (%s:%u)", site.function, site.file, site.line)
                             : g_strdup(site.function);
}
