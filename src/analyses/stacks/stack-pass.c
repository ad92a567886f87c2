#include "stack-pass.h"

void
weft_stack_pass_init(WeftStackPass *self, const WeftPassSetup *setup)
{
    *self = (WeftStackPass){{setup->analysis}, setup->out, .loss_end_ns = G_MAXINT64};
    if (setup->needed != NULL)
        self->kernel = weft_kernel_results_of(setup->needed);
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
}
