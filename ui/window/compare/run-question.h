/* run-question.h: one output, as it is asked of both sides of a pair. It can be taken to a worker. */
#pragma once

#include "comparison/comparison.h"
#include "export/recipe.h"
#include "run-pair.h"

typedef struct {
    WeftComparedRun runs[WEFT_N_SIDES];
    WeftOutput *outputs[WEFT_N_SIDES]; /* those of the runs; NULL where a side has none such */
    gboolean lacks_threads;            /* that it is about */
} WeftRunQuestion;

/* With @settings, or if that is NULL those of the output's family. NULL while a side is still running the analyses for
 * it, which this starts; the pair then asks again. */
WeftRunQuestion *weft_run_question_new(WeftRunPair *pair, const WeftOutput *output, GHashTable *settings,
                                       GCancellable *cancellable);
void weft_run_question_free(WeftRunQuestion *self);

/* Says which side cannot answer, and why. Not on the main thread. */
gboolean weft_run_question_check(const WeftRunQuestion *self, GError **error);

/* Makes @recipe the `weft compare` that asks the same. */
void weft_run_question_fill_recipe(const WeftRunQuestion *self, WeftRunPair *pair, WeftRecipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRunQuestion, weft_run_question_free)
