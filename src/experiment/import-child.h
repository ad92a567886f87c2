/* import-child.h: the process that parses traces, so that no other has to. */
#pragma once

#include <glib.h>

/* Whether this process was started as the import child. */
gboolean weft_import_child_is_asked_for(int argc, char **argv);

/* Serves the loader until it hangs up. Returns the exit status. */
int weft_import_child_run(void);
