/* dat-names.h: what a trace.dat says that addresses and tids stand for. Each list is read when it is first needed. */
#pragma once

#include "dat-file.h"

typedef struct WeftDatNames WeftDatNames;

typedef struct {
    WeftSlice name; /* or empty */
    gint64 pid;     /* or -1 */
} WeftDatTask;

WeftDatNames *weft_dat_names_new(const WeftDatFile *file);
void weft_dat_names_free(WeftDatNames *self);

WeftDatTask weft_dat_names_get_task(WeftDatNames *self, gint64 tid);

/* The function that holds @address, and where it starts; or NULL. */
const char *weft_dat_names_find_function(WeftDatNames *self, guint64 address, guint64 *start);

/* The constant string at @address, with its escapes, as `printk_formats` lists it; or NULL. */
const char *weft_dat_names_find_string(WeftDatNames *self, guint64 address);
