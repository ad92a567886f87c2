/* print-format.h: what an event's `print fmt` says about its fields: which are addresses, and what their values are
 * called. libtraceevent is not asked, since it evaluates the whole line as C, and crashes on some that are not. */
#pragma once

#include "loose-event.h"

typedef struct {
    WeftSlice field;
    const char *conversion; /* the end of its directive, such as "x" or "pS", and more text; or NULL with labels */
    const WeftLabel *labels;
    guint n_labels;
    gboolean is_bit_map;
} WeftPrintHint;

/* Of WeftPrintHint. @text is the quoted format and its arguments. They borrow from it and from @arena. */
GArray *weft_print_format_dup_hints(const char *text, WeftArena *arena);
