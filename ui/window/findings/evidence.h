/* evidence.h: sets up the views on a finding, and takes back what it did for the one before. */
#pragma once

#include "findings/findings.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

/* What was done for the last finding. It starts as zeros. */
typedef struct {
    const char *opened_view; /* interned, or NULL */
} WeftEvidence;

/* Its timeline, range and thread. */
void weft_evidence_show(WeftEvidence *self, WeftViewpoint *viewpoint, const WeftFinding *finding);

/* NULL if the traces do not offer it. */
const WeftOutput *weft_evidence_find_table(WeftViewpoint *viewpoint, const WeftFinding *finding);

/* That too, in the drawer around @widget. */
void weft_evidence_show_table(WeftEvidence *self, WeftViewpoint *viewpoint, const WeftFinding *finding,
                              GtkWidget *widget);
