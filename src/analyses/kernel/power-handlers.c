#include "handlers.h"

/* The value of `state` with which a CPU leaves idle. */
#define IDLE_EXIT G_MAXUINT32

/* The payload names the CPU that changed, which need not be the one that recorded the event. */
void
weft_handle_power(WeftKernelModel *model, G_GNUC_UNUSED WeftCpu *cpu, const WeftKernelEvent *event)
{
    WeftCpu *subject = weft_model_ensure_cpu(model, weft_kernel_event_get(event, WEFT_ARG_CPU));
    guint32 number = (guint32)weft_kernel_event_get(event, WEFT_ARG_NUMBER);

    if (subject == NULL)
        return;
    if (event->meaning == WEFT_KERNEL_FREQUENCY)
        weft_cpu_set_power(subject, model, WEFT_POWER_FREQUENCY,
                           number > 0 ? weft_datum_long(number) : weft_datum_null());
    else
        weft_cpu_set_power(subject, model, WEFT_POWER_IDLE_STATE,
                           number != IDLE_EXIT ? weft_datum_long(number) : weft_datum_null());
}
