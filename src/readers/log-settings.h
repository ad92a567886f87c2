/* log-settings.h: what the user can say about how a log is read. A list of settings is a GStrv of KEY=VALUE.
 *
 * The environment of a log's store has the same keys for the columns and the format that were used. */
#pragma once

#include <glib.h>

#define WEFT_LOG_TIME_COLUMN "time-column"
#define WEFT_LOG_NAME_COLUMN "name-column"
#define WEFT_LOG_THREAD_COLUMN "thread-column"
#define WEFT_LOG_TIME_FORMAT "time-format"
#define WEFT_LOG_TIME_CLOCK "time-clock"
#define WEFT_LOG_PATTERN "pattern"
#define WEFT_LOG_PARSER "parser" /* a path */

/* For the text of a kernel trace, which does not say by what architecture its system calls are numbered. */
#define WEFT_LOG_MACHINE "machine"
#define WEFT_LOG_MACHINES "x86_64", "i686", "aarch64", "arm", "riscv64", "ppc", "ppc64", "ppc64le", "s390x", "mips"

/* For a column: there is none. */
#define WEFT_LOG_NO_COLUMN "none"

/* In the environment of a log, and of no other trace: the names of its columns, with ", " between them. */
#define WEFT_LOG_COLUMNS "columns"

#define WEFT_LOG_CLOCKS "unknown", "monotonic", "boot", "wall"

/* @settings may be NULL. Returns NULL for a key that is absent or empty. */
static inline const char *
weft_log_settings_get(const char *const *settings, const char *key)
{
    const char *value = g_environ_getenv((char **)settings, key);

    return value != NULL && *value != '\0' ? value : NULL;
}
