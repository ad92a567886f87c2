/* Changes that wait for their time. Those due together are applied in the order that they were queued. */
#include "run-state.h"

typedef struct {
    WeftOrdered link;
    gint64 time_ns;
    const WeftXmlChange *change;
    WeftAttribute attribute;
    WeftXmlValue value;
    WeftXmlSetter origin;
} Future;

void
weft_xml_queue(WeftXmlRun *run, const WeftXmlChange *change, WeftAttribute attribute, gint64 time_ns,
               WeftXmlValue value)
{
    if (time_ns > WEFT_MAX_TIME_NS || run->n_futures == WEFT_XML_MAX_FUTURES) {
        weft_xml_run_fault(run, time_ns > WEFT_MAX_TIME_NS ? WEFT_XML_FAULT_TIME_TOO_FAR : WEFT_XML_REFUSAL_FUTURES,
                           change->site, attribute);
        return;
    }

    Future *future = g_new(Future, 1);

    *future = (Future){
        {weft_ordered_key_of(time_ns), ++run->n_futures_ever},
        time_ns,
        change,
        attribute,
        value,
        weft_xml_run_get_origin(run),
    };
    weft_ordered_insert(&run->futures, &future->link);
    run->n_futures++;
    run->next_future_ns = MIN(run->next_future_ns, time_ns);
}

static void
apply(WeftXmlRun *run, const Future *future)
{
    guint site = future->change->site;

    run->future_origin = &future->origin;
    if (future->change->kind == WEFT_XML_WRITE)
        weft_xml_write(run, future->attribute, future->time_ns, future->value, site);
    else if (future->change->kind == WEFT_XML_PUSH)
        weft_xml_push(run, future->attribute, future->time_ns, future->value, site);
    else
        weft_xml_pop(run, future->attribute, future->time_ns, site);
    run->future_origin = NULL;
}

void
weft_xml_apply_futures(WeftXmlRun *run, gint64 until_ns)
{
    Future *future = NULL;

    while ((future = (Future *)weft_ordered_get_first(run->futures)) != NULL && future->time_ns <= until_ns) {
        weft_ordered_remove(&run->futures, &future->link);
        run->n_futures--;
        if (!run->is_stopped)
            apply(run, future);
        g_free(future);
    }
    run->next_future_ns = future != NULL ? future->time_ns : G_MAXINT64;
}

void
weft_xml_drop_futures(WeftXmlRun *run)
{
    run->is_stopped = TRUE;
    weft_xml_apply_futures(run, G_MAXINT64);
}
