/* call-windows.h: slides a window along each thread's calls. None crosses threads, an exec or a loss. */
#pragma once

#include "experiment.h"

#define WEFT_MAX_GRAM_LENGTH 8
#define WEFT_WINDOW_GRAMS 100

/* Calls in a row, each as its 16-bit number among the symbols, the last in the lowest bits. */
typedef struct {
    guint64 high, low;
} WeftGram;

/* Without its last call. */
static inline WeftGram
weft_gram_get_prefix(WeftGram self)
{
    return (WeftGram){self.high >> 16, self.high << 48 | self.low >> 16};
}

/* The last @n calls of @self and then @symbol. */
WeftGram weft_gram_push(WeftGram self, guint16 symbol, guint n);

/* Names beyond the 65,534th share a number. */
guint16 weft_symbols_intern(WeftStringPool *symbols, const char *name);

/* The names, with spaces between. */
char *weft_gram_dup_text(WeftGram self, const WeftStringPool *symbols);

typedef struct {
    gint64 time_ns;
    const char *text; /* lasts as long as the experiment */
} WeftTimedAct;

/* A thread's windows tile its calls. For the sake of steady scores, each also has up to half a window of the n-grams
 * before it. */
typedef struct {
    guint host;
    gint32 tid;
    char *program; /* printable */
    WeftRange range;
    guint n_calls;
    GArray *grams; /* of WeftGram */
    guint n_earlier_grams;
    GArray *acts; /* of WeftTimedAct */
} WeftCallWindow;

typedef struct {
    const WeftExperiment *experiment;
    WeftRange range;
    guint n;
    WeftStringPool *symbols;
    GCancellable *cancellable; /* or NULL */

    /* Whose calls; NULL and 0 for anyone's. */
    const char *host;
    const char *program;
    gint32 tid;
} WeftCallQuestion;

/* Returns FALSE to stop. */
typedef gboolean (*WeftCallWindowFunc)(const WeftCallWindow *window, gpointer user_data);

/* The same question gives the same windows in the same order. FALSE if it was stopped. */
gboolean weft_call_windows_visit(const WeftCallQuestion *question, WeftCallWindowFunc func, gpointer user_data);

/* The calls in the whole experiment whose resource is not named. */
guint64 weft_calls_count_unnamed(const WeftExperiment *experiment);
