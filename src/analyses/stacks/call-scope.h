/* call-scope.h: the threads and the function that an output's settings and filter ask about. Immutable. */
#pragma once

#include "call-walk.h"
#include "output-settings.h"

extern const WeftOutputParameter weft_thread_parameter;   /* names or tids, set apart by commas */
extern const WeftOutputParameter weft_function_parameter; /* a name, or NAME@PLACE; see weft_call_scope_dup_id() */
extern const WeftOutputParameter weft_needed_function_parameter;

GStrv weft_output_dup_thread_names(const WeftOutput *output);

typedef struct {
    WeftStackSet *set;
    GArray *threads;       /* of WeftCallingThread */
    guint8 *is_chosen;     /* by a function's index */
    gboolean has_chosen;   /* whether any is */
    GHashTable *n_bearers; /* how many functions have each name */
} WeftCallScope;

/* It reads binaries: not on the main thread. */
WeftCallScope *weft_call_scope_new(const WeftOutput *output, WeftExperiment *experiment);
void weft_call_scope_free(WeftCallScope *self);

/* Fails if the settings of @output name a thread or a function that is not there. */
gboolean weft_call_scope_check(const WeftCallScope *self, const WeftOutput *output, GError **error);

/* The same as the check_settings of an output. */
gboolean weft_call_scope_check_output(const WeftOutput *output, WeftExperiment *experiment, GError **error);

static inline gboolean
weft_call_scope_has_chosen(const WeftCallScope *self, const WeftCall *call)
{
    return call != NULL && call->function != NULL && self->is_chosen[call->function->index];
}

/* The setting that chooses just @function: its name, and if others share that, "@" and its place. */
char *weft_call_scope_dup_id(const WeftCallScope *self, const WeftFunction *function);

/* "file:line", or as much of it as is known, or else the binary. */
char *weft_function_dup_place(const WeftFunction *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallScope, weft_call_scope_free)
