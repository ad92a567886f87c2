/* place.h: keeps a viewpoint's state in the workspace, and brings it back. */
#pragma once

#include "viewpoint.h"

/* Restores the options, the filter and the rows now, and the place as far as the trace has loaded. It lasts as long as
 * @viewpoint. */
void weft_place_attach(WeftViewpoint *viewpoint);

/* Once there are widgets to scroll to it: restores the selected row. */
void weft_place_finish_restoring(WeftViewpoint *viewpoint);
