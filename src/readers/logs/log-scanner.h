/* log-scanner.h: what every kind of log is cut into: records of named cells. */
#pragma once

#include "json-tree.h"
#include "line-reader.h"
#include "loose-event.h"

/* A record has no more cells than this. */
#define WEFT_LOG_MAX_CELLS 4096

typedef enum {
    WEFT_CELL_UNTYPED, /* a number if it looks like one */
    WEFT_CELL_TEXT,
    WEFT_CELL_JSON,
} WeftCellKind;

typedef struct {
    WeftSlice name;
    WeftSlice text;
    WeftCellKind kind;
    const WeftJson *json;
} WeftLogCell;

/* All of it lasts until the next record. A value that is empty or null has no cell. */
typedef struct {
    WeftLogCell cells[WEFT_LOG_MAX_CELLS];
    guint n_cells;
    gboolean is_cut; /* it had more */
    guint64 line;
    guint64 n_lost;          /* events that the tracer says it lost before this one */
    const char *time_format; /* if the record has its own */
} WeftLogRecord;

typedef struct WeftLogScanner WeftLogScanner;

/* Each kind puts this first in a structure of its own. */
struct WeftLogScanner {
    /* Fills @record, which is empty. What is no record it rejects in @lines. FALSE at the end. */
    gboolean (*next)(WeftLogScanner *self, WeftLineReader *lines, WeftLogRecord *record);
    void (*free)(WeftLogScanner *self);

    const char *format;      /* for `weft info` */
    const char *event_name;  /* for records that have none, or NULL */
    const char *trace_type;  /* as XML analyses name it, or NULL */
    const char *number_unit; /* of times that are whole numbers, if the tracer has a habit; or NULL */
    const char *time_column; /* where nothing is to be guessed; else NULL */
    const char *name_column;
    WeftTidying tidying;
};

static inline void
weft_log_scanner_free(WeftLogScanner *self)
{
    self->free(self);
}

static inline void
weft_log_record_add(WeftLogRecord *self, WeftLogCell cell)
{
    if (self->n_cells < WEFT_LOG_MAX_CELLS)
        self->cells[self->n_cells++] = cell;
    else
        self->is_cut = TRUE;
}

static inline gboolean
weft_log_scanner_next(WeftLogScanner *self, WeftLineReader *lines, WeftLogRecord *record)
{
    record->n_cells = 0;
    record->is_cut = FALSE;
    record->n_lost = 0;
    record->time_format = NULL;
    return self->next(self, lines, record);
}

/* A blank line, or one that bpftrace and its tools start with. */
static inline gboolean
weft_line_says_nothing(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return *text == '\0' || (*text == 'T' && g_str_has_prefix(text, "Tracing ") && strstr(text, "Ctrl-C") != NULL) ||
           (*text == 'A' && (g_str_has_prefix(text, "Attaching ") || g_str_has_prefix(text, "Attached ")) &&
            strstr(text, " probe") != NULL && strlen(text) < 32);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLogScanner, weft_log_scanner_free)
