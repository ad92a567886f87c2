/* custom-parser.h: Trace Compass's definitions of custom text parsers, as it exports them. */
#pragma once

#include "line-pattern.h"

#define WEFT_CUSTOM_PARSER_ROOT "CustomTxtTraceDefinitionList"

/* The names of the cells that are no fields. */
#define WEFT_CUSTOM_TIME "Timestamp"
#define WEFT_CUSTOM_NAME "Event type"

typedef enum {
    WEFT_CUSTOM_FIELD,
    WEFT_CUSTOM_EXTRA_NAME, /* names the field that the next extra value goes to */
    WEFT_CUSTOM_EXTRA_VALUE,
    WEFT_CUSTOM_IGNORED,
} WeftCustomTarget;

typedef enum {
    WEFT_CUSTOM_SET,
    WEFT_CUSTOM_APPEND,
    WEFT_CUSTOM_APPEND_SEPARATED,
} WeftCustomAction;

/* What becomes of one group. */
typedef struct {
    WeftCustomTarget target;
    WeftCustomAction action;
    const char *name;
    const char *format; /* of a time; else NULL */
} WeftCustomGroup;

typedef struct WeftCustomLine WeftCustomLine;

struct WeftCustomLine {
    const char *regex;
    WeftLinePattern *pattern;
    const char *event_name; /* or NULL */
    GArray *groups;         /* of WeftCustomGroup */
    guint64 min_count;
    guint64 max_count;
    WeftCustomLine *parent; /* NULL for one that starts an event */
    WeftCustomLine *first_child;
    WeftCustomLine *next;
    guint64 count; /* for whoever matches */
};

typedef struct {
    WeftArena *arena;
    GPtrArray *lines; /* of all the file's definitions */

    /* The definition that was chosen. */
    const char *name;
    const char *trace_type;
    WeftCustomLine *first;
    gboolean has_times;
    guint n_matches; /* among the lines that it was chosen for */
} WeftCustomParser;

/* Of the definitions in the file at @path, takes the one that matches most lines of @head. */
WeftCustomParser *weft_custom_parser_read(const char *path, const char *head, GError **error);
void weft_custom_parser_free(WeftCustomParser *self);

/* The file near the log at @path that has a definition for it, or NULL. */
char *weft_custom_parser_find(const char *path, const char *head);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCustomParser, weft_custom_parser_free)
