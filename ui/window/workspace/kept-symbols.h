/* kept-symbols.h: keeps the places of symbols in the workspace, and brings them back. */
#pragma once

#include "document.h"

/* @document has a keeper. Changes are kept for as long as @owner lives, which @document must outlive. */
void weft_kept_symbols_attach(WeftDocument *document, GObject *owner);

/* Also those that were given on the command line. */
void weft_kept_symbols_write(WeftDocument *document);
