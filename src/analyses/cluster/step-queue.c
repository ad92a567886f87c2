#include "step-queue.h"

/* Each batch starts threads, which on a busy machine must wait for their turn. */
#define STEPS_A_BATCH 65536

typedef struct {
    guint count;
    WeftClusterStep steps[STEPS_A_BATCH];
} Batch;

struct WeftStepQueue {
    WeftStringPool *words;
    GArray *translations; /* of WeftWord: for each of @own_words, its number among @words */
    Batch *given;
    guint n_same; /* so many of the first words have the same number in both */

    /* While there is a @helper, the rest of these are its alone. */
    GThread *helper;
    WeftStringPool *own_words;
    WeftStepReader *reader;
    Batch *coming;
};

static gpointer
read_batch(gpointer data)
{
    const WeftStepQueue *self = data;

    self->coming->count = weft_step_reader_read(self->reader, self->coming->steps, STEPS_A_BATCH);
    return NULL;
}

static void
await_helper(WeftStepQueue *self)
{
    if (self->helper != NULL)
        g_thread_join(g_steal_pointer(&self->helper));
}

WeftStepQueue *
weft_step_queue_new(const WeftExperiment *experiment, const WeftClusterScheme *scheme, WeftStringPool *words)
{
    WeftStepQueue *self = g_new(WeftStepQueue, 1);

    *self = (WeftStepQueue){words, g_array_new(FALSE, FALSE, sizeof(WeftWord)), g_new(Batch, 1),
                            .own_words = weft_string_pool_new(), .coming = g_new(Batch, 1)};
    for (WeftWord word = 0; word < weft_string_pool_get_count(words); word++)
        weft_string_pool_add(self->own_words, weft_string_pool_get(words, word),
                             strlen(weft_string_pool_get(words, word)));
    self->reader = weft_step_reader_new(experiment, scheme, self->own_words);
    return self;
}

void
weft_step_queue_free(WeftStepQueue *self)
{
    await_helper(self);
    weft_step_reader_free(self->reader);
    weft_string_pool_free(self->own_words);
    g_array_unref(self->translations);
    g_free(self->given);
    g_free(self->coming);
    g_free(self);
}

/* The reader starts with the words that are known, so as a rule there is nothing to do. */
static void
translate(WeftStepQueue *self, Batch *batch)
{
    const WeftWord *translations = &g_array_index(self->translations, WeftWord, 0);

    while (self->n_same < self->translations->len && translations[self->n_same] == self->n_same)
        self->n_same++;
    if (self->n_same == self->translations->len)
        return;
    for (WeftClusterStep *step = batch->steps; step < batch->steps + batch->count; step++) {
        step->operation = translations[step->operation];
        step->peer = translations[step->peer];
        step->recorder = translations[step->recorder];
    }
}

WeftClusterStep *
weft_step_queue_next(WeftStepQueue *self, guint *count)
{
    Batch *batch = self->coming;

    if (self->helper == NULL)
        read_batch(self);
    await_helper(self);
    weft_words_translate_new(self->translations, self->own_words, self->words);
    self->coming = self->given;
    self->given = batch;
    if (batch->count == STEPS_A_BATCH)
        self->helper = g_thread_try_new("steps", read_batch, self, NULL);
    translate(self, batch);
    *count = batch->count;
    return batch->count > 0 ? batch->steps : NULL;
}
