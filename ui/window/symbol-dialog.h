/* symbol-dialog.h: the binaries whose symbols are lacking, and the places that the user has given for them. */
#pragma once

#include "document.h"

#include <adwaita.h>

#define WEFT_TYPE_SYMBOL_DIALOG (weft_symbol_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftSymbolDialog, weft_symbol_dialog, WEFT, SYMBOL_DIALOG, AdwWindow)

/* @document may be NULL. */
void weft_symbol_dialog_present(GtkWindow *parent, WeftSymbolChoices *choices, WeftDocument *document);
