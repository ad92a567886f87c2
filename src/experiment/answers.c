#include "answers.h"

#define N_KEPT 3

typedef struct {
    char *question;
    WeftResults *results;
} Answer;

typedef struct Memo Memo;

struct Memo {
    const WeftMemoClass *class;
    gpointer data;
    Memo *next;
};

struct WeftAnswers {
    GMutex lock;
    Answer kept[N_KEPT];
    guint oldest;
    Memo *memos;
};

static void
answer_clear(Answer *self)
{
    g_clear_pointer(&self->question, g_free);
    g_clear_pointer(&self->results, weft_results_unref);
}

WeftAnswers *
weft_answers_new(void)
{
    WeftAnswers *self = g_new0(WeftAnswers, 1);

    g_mutex_init(&self->lock);
    return self;
}

void
weft_answers_free(WeftAnswers *self)
{
    for (guint i = 0; i < N_KEPT; i++)
        answer_clear(&self->kept[i]);
    while (self->memos != NULL) {
        g_autofree Memo *memo = self->memos;

        self->memos = memo->next;
        memo->class->free(memo->data);
    }
    g_mutex_clear(&self->lock);
    g_free(self);
}

WeftResults *
weft_answers_dup(WeftAnswers *self, const char *question)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    for (guint i = 0; i < N_KEPT; i++) {
        if (g_strcmp0(self->kept[i].question, question) == 0)
            return weft_results_ref(self->kept[i].results);
    }
    return NULL;
}

void
weft_answers_keep(WeftAnswers *self, const char *question, WeftResults *results)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    answer_clear(&self->kept[self->oldest]);
    self->kept[self->oldest] = (Answer){g_strdup(question), weft_results_ref(results)};
    self->oldest = (self->oldest + 1) % N_KEPT;
}

static gpointer
find_memo(const WeftAnswers *self, const WeftMemoClass *class)
{
    for (const Memo *memo = self->memos; memo != NULL; memo = memo->next) {
        if (memo->class == class)
            return memo->data;
    }
    return NULL;
}

gpointer
weft_answers_get_memo(WeftAnswers *self, const WeftMemoClass *class)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    return find_memo(self, class);
}

gpointer
weft_answers_take_memo(WeftAnswers *self, const WeftMemoClass *class, gpointer memo)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    if (find_memo(self, class) != NULL)
        class->free(memo);
    else
        self->memos = g_memdup2(&(Memo){class, memo, self->memos}, sizeof(Memo));
    return find_memo(self, class);
}
