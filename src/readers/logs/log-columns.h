/* log-columns.h: which columns of a log say when, what and who: as the settings have it, or else as guessed. */
#pragma once

#include "typed-values.h"

typedef enum {
    WEFT_ROLE_TIME,
    WEFT_ROLE_DATE, /* where the time's column has only the time of day */
    WEFT_ROLE_NAME,
    WEFT_ROLE_THREAD,
    WEFT_ROLE_PROCESS,
    WEFT_ROLE_COMMAND,
    WEFT_ROLE_CPU,
    WEFT_N_ROLES,
} WeftRole;

typedef struct {
    char *names[WEFT_N_ROLES]; /* NULL for none. Dots may lead into objects. */
    char *time_format;         /* NULL if there is no time, or each record has its own format */
    WeftClockKind clock;       /* unless the times are dates */
    char *all;                 /* the names of all columns, with ", " between them */
    WeftTypedColumns *typed;
    GPtrArray *doubts; /* sentences for the user */
} WeftLogColumns;

/* Goes by the first records. @settings are as in log-settings.h. */
WeftLogColumns *weft_log_columns_new(WeftLogScanner *scanner, WeftLineReader *lines, const char *const *settings,
                                     GError **error);
void weft_log_columns_free(WeftLogColumns *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLogColumns, weft_log_columns_free)
