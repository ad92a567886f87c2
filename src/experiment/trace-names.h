/* trace-names.h: what traces and experiments are called, from their paths. */
#pragma once

#include <glib.h>

/* For each of the absolute @paths, a short end of it that no other has. */
GStrv weft_trace_names_new(const char *const *paths);

/* A title for the experiment that the absolute @paths make. */
char *weft_trace_names_dup_title(const char *const *paths);
