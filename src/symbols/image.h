/* image.h: one space of addresses that have names, with the answers given so far: a binary, wherever and in however
 * many processes it is loaded; the bare addresses of one process; or the kernel. Any thread may use it. */
#pragma once

#include "symbolizer.h"

typedef struct WeftImage WeftImage;

WeftImage *weft_image_new_for_module(WeftSymbolPlaces *places, const WeftModule *module);
WeftImage *weft_image_new_for_process(WeftSymbolPlaces *places, gint64 pid);
WeftImage *weft_image_new_for_kernel(WeftSymbolPlaces *places);
void weft_image_free(WeftImage *self);

/* The copy of what identifies its module, with neither base nor pid. */
const WeftModule *weft_image_get_module(const WeftImage *self);

/* @address counts from the module's base, or from zero where there is no module. @fixed_base is the base of a module
 * that is not position-independent, else 0. */
const WeftSymbol *weft_image_resolve(WeftImage *self, guint64 address, guint64 fixed_base, WeftAddressKind kind);

const char *weft_image_get_source(const WeftSymbol *symbol, guint *line);
guint64 weft_image_get_size(WeftImage *self);

/* NULL if there is none so far. It never waits. */
const WeftModuleProblem *weft_image_get_problem(WeftImage *self);
