#include "stack-pass.h"

void
weft_stack_pass_init(WeftStackPass *self, const WeftPassSetup *setup)
{
    *self = (WeftStackPass){{setup->analysis}, setup->out, .loss_end_ns = G_MAXINT64, .slices_lost_ns = G_MININT64};
    if (setup->needed != NULL)
        self->kernel = weft_kernel_results_of(setup->needed);
    self->kernels =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof self->kernel), &self->kernel, setup->needed != NULL);
    self->kernel_threads = weft_thread_index_new(self->kernels);
    weft_stack_threads_init(self);
    weft_stack_functions_init(self);
    if (setup->n_contributed > 0)
        self->replay = weft_state_replay_new(self, setup->contributed, setup->n_contributed);
}

void
weft_stack_pass_clear(WeftStackPass *self)
{
    g_clear_pointer(&self->replay, weft_state_replay_free);
    weft_stack_functions_clear(self);
    weft_stack_threads_clear(self);
    weft_thread_index_free(self->kernel_threads);
    g_array_unref(self->kernels);
}
