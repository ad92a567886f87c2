/* event-set.h: all that some profiles, views, tables and analyses declare. */
#pragma once

#include "catalog.h"

#define WEFT_SYSCALL_ENTRY "syscall_entry_"
#define WEFT_SYSCALL_EXIT "syscall_exit_"

/* All but the last are of strings, without repeats. */
typedef struct {
    GPtrArray *kernel; /* patterns of LTTng's names; a system call is its entry and its exit */
    GPtrArray *user;
    GPtrArray *contexts;
    GPtrArray *preload;
    GPtrArray *outputs; /* of WeftOutput, from the catalog: those that the trace is for */
} WeftEventSet;

/* Each of @names (NULL for the default profile) is a list with commas. A name stands for all that is called so. */
WeftEventSet *weft_event_set_new(const WeftCatalog *catalog, const char *const *names, GError **error);
void weft_event_set_free(WeftEventSet *self);

/* Whether a tracer can record anything for it. */
gboolean weft_output_can_be_recorded(const WeftOutput *self);

/* Adds a copy of @text to @strings, unless it is there. */
void weft_strings_add_once(GPtrArray *strings, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventSet, weft_event_set_free)
