/* random-trace.h: valid CTF 1.8 traces of random types, sizes, alignments and values. */
#pragma once

#include <glib.h>

/* Returns how many events it wrote to @folder. */
guint weft_write_random_trace(const char *folder, guint32 seed);
