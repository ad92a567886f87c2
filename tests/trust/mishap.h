/* mishap.h: what disks, networks and editors do to files. */
#pragma once

#include <glib.h>

/* Copies the file or folder @original to @copy, with bytes changed in some files and maybe one cut short and one
 * missing. Says what it did in @story. */
void weft_mishap_copy(const char *original, const char *copy, GRand *random, GString *story);
