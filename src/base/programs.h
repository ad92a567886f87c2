/* programs.h: where Weft's own programs and files are: in the build folder, or in an install tree that may have moved.
 */
#pragma once

#include <glib.h>

/* The running executable. */
char *weft_programs_dup_self(void);

/* `weft` itself. */
char *weft_programs_dup_command(GError **error);

/* The program that imports traces: $WEFT_IMPORTER, else `weft-import`. */
char *weft_programs_dup_importer(GError **error);

/* `weft-window`. */
char *weft_programs_dup_window(GError **error);

/* The folder of the bundled sample trace. */
char *weft_programs_dup_sample(GError **error);

/* The folder of the XML analyses that come with Weft. */
char *weft_programs_dup_analyses(GError **error);

/* Sets the locale and finds the translations. Each program calls it first. */
void weft_programs_init_locale(void);

/* Each trace and each pass allocates the same large buffers. Handing them back to the kernel in between makes hundreds
 * of small traces spend much of their time in page faults. */
void weft_programs_keep_freed_memory(void);
