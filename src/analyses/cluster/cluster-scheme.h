/* cluster-scheme.h: which events and fields tell of a storage cluster's requests, as the settings say. */
#pragma once

#include "output-settings.h"

#define WEFT_MAX_ID_PARTS 4

typedef enum {
    WEFT_STEP_CLIENT_SENT,
    WEFT_STEP_CLIENT_DONE,
    WEFT_STEP_CLIENT_FAILED,
    WEFT_STEP_RECEIVED, /* from here on, a daemon records them */
    WEFT_STEP_DEQUEUED,
    WEFT_STEP_REPLICA_SENT,
    WEFT_STEP_COMMIT_STARTED,
    WEFT_STEP_COMMITTED,
    WEFT_STEP_ACKED,
    WEFT_STEP_REPLIED,
    WEFT_STEP_PEER_DOWN, /* it is of no request */
    WEFT_N_STEP_KINDS,
} WeftClusterStepKind;

typedef enum {
    WEFT_STEP_OPERATION,
    WEFT_STEP_PEER,
    WEFT_STEP_NODE,
    WEFT_STEP_SIZE,
    WEFT_STEP_TID,
    WEFT_N_STEP_FIELDS,
} WeftStepField;

/* The events of a class mark a step: all of them, or those whose @field reads as @value. */
typedef struct {
    WeftClusterStepKind kind;
    const WeftField *field;
    char *value;
} WeftStepRule;

/* Fields are NULL where it has none such. */
typedef struct {
    GArray *rules; /* of WeftStepRule; never empty */
    const WeftField *id[WEFT_MAX_ID_PARTS + 1];
    const WeftField *fields[WEFT_N_STEP_FIELDS];
} WeftStepClass;

typedef struct {
    char *question;         /* the same for the same settings */
    GHashTable *classes;    /* from WeftEventClass to WeftStepClass */
    guint kinds;            /* a bit for each that the traces have */
    gboolean has_plain_ids; /* each is one integer */
    guint quorum;           /* or 0 */
    gint64 size;            /* of every request, or 0 */
    gint64 silence_ns;
    GPtrArray *warnings;
} WeftClusterScheme;

/* The first WEFT_N_STEP_KINDS name the events of each. The placeholder of a parameter is its default. */
extern const WeftOutputParameter *const weft_cluster_parameters[];

/* Fails if a setting is wrong, or the traces lack the events that it needs. It borrows their classes. */
WeftClusterScheme *weft_cluster_scheme_new(const WeftOutput *output, const WeftExperiment *experiment, GError **error);
void weft_cluster_scheme_free(WeftClusterScheme *self);

static inline gboolean
weft_cluster_scheme_has(const WeftClusterScheme *self, WeftClusterStepKind kind)
{
    return (self->kinds >> kind & 1) != 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftClusterScheme, weft_cluster_scheme_free)
