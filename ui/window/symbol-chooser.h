/* symbol-chooser.h: asks for a place of symbols, and adds it to the choices. */
#pragma once

#include "symbol-choices.h"

#include <gtk/gtk.h>

typedef enum {
    WEFT_CHOOSE_SYMBOL_FILES,
    WEFT_CHOOSE_SYMBOL_FOLDERS,
    WEFT_CHOOSE_SYSROOT,
} WeftSymbolChoiceKind;

/* Over the window of @widget, which keeps @choices alive. @wanted is the path in the trace of the binary that is looked
 * for, or NULL. */
void weft_symbol_chooser_show(GtkWidget *widget, WeftSymbolChoices *choices, WeftSymbolChoiceKind kind,
                              const char *wanted);
