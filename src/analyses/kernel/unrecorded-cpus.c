/* A CPU without events may be idle or offline. Once a thread is queued for it, it is neither: it was not recorded, and
 * counts as losing events throughout the trace. */
#include "kernel-model.h"
#include "switch-lookahead.h"
#include "units.h"

/* A thread queued this close to the end may really not have come on its CPU yet. */
#define END_MARGIN_NS (10 * WEFT_NS_PER_MS)

static gboolean
has_events_ahead(const WeftKernelModel *model, guint number)
{
    for (guint index = model->chunk; index < weft_store_get_n_chunks(model->store); index++) {
        const WeftChunk *chunk = weft_store_get_chunk(model->store, index);

        for (guint i = 0; i < chunk->n_events; i++) {
            if (weft_chunk_get_cpu_or_zero(chunk, i) == number)
                return TRUE;
        }
    }
    return FALSE;
}

WeftCpu *
weft_model_ensure_queue(WeftKernelModel *self, gint64 number, gboolean is_certain)
{
    WeftCpu *cpu = weft_model_ensure_cpu(self, number);

    if (G_LIKELY(cpu == NULL || cpu->has_events))
        return cpu;
    if (!cpu->was_searched && !cpu->is_losing) {
        cpu->was_searched = TRUE;
        cpu->is_unrecorded = !has_events_ahead(self, cpu->record.number);
        cpu->needed_ns = WEFT_NEVER;
        if (cpu->is_unrecorded)
            weft_cpu_begin_loss(cpu, self, (WeftRange){self->trace_start_ns, WEFT_NEVER});
    }
    if (is_certain)
        cpu->needed_ns = MIN(cpu->needed_ns, self->now_ns);
    return cpu;
}

gboolean
weft_model_settle_unrecorded(WeftKernelModel *self)
{
    gboolean was_right = TRUE;

    for (guint i = 0; i < self->end_cpu; i++) {
        WeftCpu *cpu = self->cpus[i];

        if (cpu == NULL)
            continue;
        was_right &= !(cpu->is_unrecorded && cpu->has_events);
        if (cpu->is_unrecorded && !cpu->is_reported && cpu->needed_ns < self->now_ns - END_MARGIN_NS) {
            cpu->is_reported = TRUE;
            if (self->report.n_unrecorded_cpus++ == 0)
                self->report.unrecorded_cpu = i;
        }
        cpu->was_searched = cpu->is_unrecorded = FALSE;
    }
    return was_right;
}
