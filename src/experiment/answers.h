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

WeftAnswers *weft_experiment_get_answers(const WeftExperiment *self);
