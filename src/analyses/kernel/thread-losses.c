/* What lost events may hide of a thread that is on no CPU. It is marked late, when the thread is next heard of. */
#include "kernel-model.h"
#include "time-search.h"

/* Every sleeper sits through every loss on its CPU. So that these do not multiply without bound, the threads share this
 * many marks, and a wait with more losses than its share has the earliest joined into one. */
#define MAX_LOSS_MARKS (1u << 20)

static void
show(const WeftThread *self, WeftKernelModel *model, gint64 time_ns, guint64 value)
{
    weft_history_writer_set(model->history, self->record.folder + WEFT_THREAD_STATE, time_ns, value);
}

/* The first of the losses on @cpu that ends after @time_ns. */
static guint
find_loss_after(const WeftCpu *cpu, gint64 time_ns)
{
    return weft_ranges_count_ended(cpu->losses, 0, time_ns);
}

void
weft_thread_mark_losses(WeftThread *self, WeftKernelModel *model, gint64 end_ns, gboolean is_expected)
{
    const GArray *losses = self->cpu->losses;
    guint first = find_loss_after(self->cpu, self->off_cpu_since_ns);
    guint n_over = first < losses->len ? MAX(find_loss_after(self->cpu, end_ns), first) - first : 0;
    guint n_joined = n_over - MIN(n_over, MAX(MAX_LOSS_MARKS / model->threads->len, 1));

    for (guint i = first + n_joined; i < losses->len; i++) {
        WeftRange loss = g_array_index(losses, WeftRange, i);

        if (i == first + n_joined)
            loss.start_ns = g_array_index(losses, WeftRange, first).start_ns;
        if (loss.start_ns >= end_ns)
            break;
        show(self, model, MAX(loss.start_ns, self->off_cpu_since_ns),
             weft_state_value(WEFT_STATE_LOST, self->run == WEFT_RUN_UNKNOWN ? 0 : self->off_cpu_value));
        if (loss.end_ns > end_ns)
            break;
        weft_thread_forget_mode(self);
        self->has_early_wake = FALSE;
        if (!is_expected) {
            self->run = WEFT_RUN_UNKNOWN;
            self->off_cpu_value = WEFT_STATE_UNKNOWN;
        }
        show(self, model, loss.end_ns, self->off_cpu_value);
        self->off_cpu_since_ns = loss.end_ns;
    }
}

void
weft_thread_settle(WeftThread *self, WeftKernelModel *model, gboolean is_expected)
{
    if (G_UNLIKELY(self->cpu != NULL && self->cpu->losses->len > 0))
        weft_thread_mark_losses(self, model, model->now_ns, is_expected);
}

/* Since when a loss on @cpu may have hidden it, or WEFT_NEVER. */
static gint64
find_hiding_time(const WeftThread *self, const WeftCpu *cpu)
{
    guint first = find_loss_after(cpu, self->off_cpu_since_ns);

    if (first == cpu->losses->len)
        return WEFT_NEVER;
    return MAX(g_array_index(cpu->losses, WeftRange, first).start_ns, self->off_cpu_since_ns);
}

void
weft_thread_find_on(WeftThread *self, WeftKernelModel *model, WeftCpu *cpu)
{
    if (G_LIKELY(cpu == NULL || cpu->losses->len == 0) || cpu == self->cpu ||
        (self->run != WEFT_RUN_RUNNABLE && self->run != WEFT_RUN_BLOCKED))
        return;

    gint64 hidden_ns = find_hiding_time(self, cpu);

    if (hidden_ns == WEFT_NEVER)
        return;
    if (self->cpu != NULL)
        weft_thread_mark_losses(self, model, hidden_ns, TRUE);
    self->off_cpu_since_ns = hidden_ns;
    self->cpu = cpu;
    weft_history_writer_set(model->history, self->record.folder + WEFT_THREAD_CPU, model->now_ns, cpu->record.number);
    weft_thread_mark_losses(self, model, model->now_ns, FALSE);
}

void
weft_thread_find_if_missing(WeftThread *self, WeftKernelModel *model)
{
    WeftCpu *likeliest = self->cpu;

    if (self->run != WEFT_RUN_RUNNABLE || self->cpu == NULL || self->cpu->went_idle_ns <= self->off_cpu_since_ns)
        return;
    for (guint i = 0; i < model->end_cpu; i++) {
        if (model->cpus[i] != NULL && find_hiding_time(self, model->cpus[i]) < find_hiding_time(self, likeliest))
            likeliest = model->cpus[i];
    }
    weft_thread_find_on(self, model, likeliest);
    weft_thread_settle(self, model, FALSE);
}
