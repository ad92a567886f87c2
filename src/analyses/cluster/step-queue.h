/* step-queue.h: steps in batches, which another thread reads while the one before is being used. */
#pragma once

#include "step-reader.h"

typedef struct WeftStepQueue WeftStepQueue;

/* It borrows all three. Only the caller's thread touches @words. */
WeftStepQueue *weft_step_queue_new(const WeftExperiment *experiment, const WeftClusterScheme *scheme,
                                   WeftStringPool *words);
void weft_step_queue_free(WeftStepQueue *self);

/* The next @count steps, which last until the next call; NULL at the end. */
WeftClusterStep *weft_step_queue_next(WeftStepQueue *self, guint *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStepQueue, weft_step_queue_free)
