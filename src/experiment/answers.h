/* answers.h: the last few results that were worked out for questions about one experiment, so that the tables and
 * plots of a family share them. Any thread may use it. */
#pragma once

#include "experiment.h"

typedef struct WeftAnswers WeftAnswers;

WeftAnswers *weft_answers_new(void);
void weft_answers_free(WeftAnswers *self);

/* NULL if it has none to @question. */
WeftResults *weft_answers_dup(WeftAnswers *self, const char *question);
void weft_answers_keep(WeftAnswers *self, const char *question, WeftResults *results);

/* A memo is what was worked out from the whole experiment, and lasts as long as that. It may borrow the experiment, but
 * not hold it. The address of its class is its key. */
typedef struct {
    GDestroyNotify free;
} WeftMemoClass;

/* NULL if there is none yet. */
gpointer weft_answers_get_memo(WeftAnswers *self, const WeftMemoClass *class);

/* Takes @memo, and returns the one that is kept: that of another thread, if it was quicker. */
gpointer weft_answers_take_memo(WeftAnswers *self, const WeftMemoClass *class, gpointer memo);

WeftAnswers *weft_experiment_get_answers(const WeftExperiment *self);
