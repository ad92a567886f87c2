/* live-child.h: what the import child does for a live session. */
#pragma once

#include "import-message.h"

/* Returns when the session is over, or the loader has said to stop. */
void weft_live_child_serve(const WeftMessage *follow);
