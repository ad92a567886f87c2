/* patterns.h: runs of symbols that come again and again in a sequence, with others allowed between them. */
#pragma once

#include <gio/gio.h>

#define WEFT_MAX_PATTERN_LENGTH 8
#define WEFT_MAX_PATTERN_SYMBOLS 64

typedef struct {
    guint8 symbols[WEFT_MAX_PATTERN_LENGTH]; /* all different */
    guint length;
    guint support; /* how often it comes, without overlapping itself */
} WeftPattern;

/* Of WeftPattern: those with at least @min_support, by falling support × length. None is only a part or a rotation of
 * an earlier one that comes about as often. Symbols from WEFT_MAX_PATTERN_SYMBOLS on are in none. */
GArray *weft_patterns_find(const guint8 *sequence, guint length, guint min_support, GCancellable *cancellable);
