/* path-question.h: whose path, and over what time, an output's settings ask for. */
#pragma once

#include "kernel/thread-choice.h"
#include "path.h"
#include "requests/request-path.h"

#define WEFT_OVERLAY_KEY "overlay"

/* NULL-terminated. The second are those that ask for a request. */
extern const WeftOutputParameter *const weft_path_parameters[];
extern const WeftOutputParameter *const weft_request_path_parameters[];

typedef struct {
    GArray *legs;    /* of WeftPathLeg, in order */
    WeftRange range; /* that they cover */
    char *subject;   /* printable: "bash (42)" */
    char *doubt;     /* a sentence on what else might have been meant, or NULL */
    gboolean lies_over_threads;
    WeftRequestPath *request; /* whose legs they are; NULL for a thread's path */
} WeftPathQuestion;

/* Fails with WEFT_ERROR_BAD_USAGE where the settings name no thread or request, or a thread on each of several hosts.
 */
WeftPathQuestion *weft_path_question_new(const WeftOutput *output, WeftExperiment *experiment, GError **error);
void weft_path_question_free(WeftPathQuestion *self);

/* The settings that ask for the path of @thread over @range; over its life if that is empty. NULL if the kernel
 * analysis knows no such thread. */
GHashTable *weft_path_settings_new(const WeftExperiment *experiment, WeftThreadId thread, WeftRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPathQuestion, weft_path_question_free)
