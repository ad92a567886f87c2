/* step-reader.h: the events that a scheme names, from all traces in order of time. */
#pragma once

#include "cluster-scheme.h"

/* A number in a pool of strings. 0 is none. */
typedef guint32 WeftWord;

/* Further values of fields read as none: a field that differs in every event names no node or operation. */
#define WEFT_MAX_WORDS 65536

/* @translations, of WeftWord, has the number in @to for each word of @from. This adds those that @from has gained. */
void weft_words_translate_new(GArray *translations, const WeftStringPool *from, WeftStringPool *to);

typedef struct {
    gint64 time_ns;
    guint64 key;   /* the request's id if those are plain, and else a hash of it */
    guint64 place; /* of its event */
    gint64 size;
    WeftWord operation;
    WeftWord peer;
    WeftWord recorder; /* the name of its node */
    gint32 tid;        /* or 0 */
    gint32 cpu;
    guint32 trace;
    guint32 node; /* for the reader's caller to set */
    WeftClusterStepKind kind;
} WeftClusterStep;

typedef struct WeftStepReader WeftStepReader;

/* It borrows all three. */
WeftStepReader *weft_step_reader_new(const WeftExperiment *experiment, const WeftClusterScheme *scheme,
                                     WeftStringPool *words);
void weft_step_reader_free(WeftStepReader *self);

/* Returns how many it has put in @steps: fewer than there is @room for only at the end. */
guint weft_step_reader_read(WeftStepReader *self, WeftClusterStep *steps, guint room);

/* The id that the event of a step has, with "." between its parts. Not yet printable; see text.h. */
void weft_step_append_id(const WeftExperiment *experiment, const WeftClusterScheme *scheme, guint64 place,
                         GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStepReader, weft_step_reader_free)
