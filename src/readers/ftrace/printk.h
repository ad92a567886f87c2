/* printk.h: finishes what trace_printk() began. The kernel records only a format's address and packed arguments.
 *
 * libtraceevent can do this too, but trusts the record, and takes microseconds. */
#pragma once

#include "dat-names.h"

/* Sets @out. @format has the escapes of `printk_formats`. Arguments that are missing count as zero or empty. */
void weft_printk_format(GString *out, const char *format, WeftSlice bytes, const WeftDatFile *file,
                        WeftDatNames *names);
