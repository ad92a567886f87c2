/* late-library.h: libraries that are loaded only once a trace needs them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name; /* NULL ends a list of them */
    glong offset;     /* of its pointer in the table */
} WeftLateFunction;

/* Fills in @table, a structure of pointers to @functions. The error calls the library @title. */
gboolean weft_late_library_load(const char *title, const char *file, const WeftLateFunction *functions, gpointer table,
                                GError **error);
