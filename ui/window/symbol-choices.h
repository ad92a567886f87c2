/* symbol-choices.h: where the user has said that symbols are, as --symbols and --sysroot do. It emits "changed". */
#pragma once

#include "naming.h"

#include <glib-object.h>

#define WEFT_TYPE_SYMBOL_CHOICES (weft_symbol_choices_get_type())
G_DECLARE_FINAL_TYPE(WeftSymbolChoices, weft_symbol_choices, WEFT, SYMBOL_CHOICES, GObject)

/* Earlier paths win. NULL-terminated. */
const char *const *weft_symbol_choices_get_paths(WeftSymbolChoices *self);

/* NULL for none. */
const char *weft_symbol_choices_get_sysroot(WeftSymbolChoices *self);

/* @path goes before the others. One that is there already is read again. */
void weft_symbol_choices_add(WeftSymbolChoices *self, const char *path);
void weft_symbol_choices_remove(WeftSymbolChoices *self, const char *path);
void weft_symbol_choices_set_sysroot(WeftSymbolChoices *self, const char *path);

/* For another workspace. It does not emit "changed", which the last one would follow. */
void weft_symbol_choices_start_over(WeftSymbolChoices *self);

/* A copy of the choices for one load, which takes it to its own thread. */
typedef struct WeftNamer WeftNamer;

WeftNamer *weft_namer_new(WeftSymbolChoices *choices);
void weft_namer_free(WeftNamer *self);

/* Gives @experiment a symbolizer: the same for each preview, until there are more traces to look beside. */
void weft_namer_equip(WeftNamer *self, WeftExperiment *experiment);
