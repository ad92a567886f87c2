/* what-if.h: one host's application as it was recorded, and as it would run on the machine that the settings give. */
#pragma once

#include "catalog.h"
#include "output-settings.h"
#include "recording.h"

#define WEFT_WHAT_IF_ID "what-if"

typedef enum {
    WEFT_SCENARIO_RECORDED,
    WEFT_SCENARIO_REPLAYED, /* on the recorded machine, to show how far the model can be trusted */
    WEFT_SCENARIO_PREDICTED,

    /* On the same machine as that, with each thread bound to a core. */
    WEFT_SCENARIO_GREEDY,
    WEFT_SCENARIO_COHORT,
    WEFT_N_SCENARIOS,
} WeftScenario;

typedef struct {
    WeftWorkload *workload;
    WeftRecording recording;
    WeftOutcome *outcomes[WEFT_N_SCENARIOS];
    guint32 *placements[WEFT_N_SCENARIOS]; /* by worker; NULL where threads move freely */
} WeftWhatIf;

/* NULL-terminated. */
extern const WeftOutputParameter *const weft_what_if_parameters[];

gboolean weft_what_if_check(const WeftOutput *output, WeftExperiment *experiment, GError **error);
void weft_what_if_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings);

/* With the scenarios up to @last. NULL if the application did not run on that host in @range, or it is cancelled. */
WeftWhatIf *weft_what_if_new(const WeftOutput *output, const WeftExperiment *experiment,
                             const WeftKernelResults *kernel, WeftRange range, WeftScenario last);
void weft_what_if_free(WeftWhatIf *self);

void weft_what_if_outputs_add(WeftCatalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWhatIf, weft_what_if_free)
