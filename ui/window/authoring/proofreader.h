/* proofreader.h: checks a draft on a worker whenever typing pauses, and hands the outcome to a list of findings. */
#pragma once

#include "draft.h"
#include "finding-list.h"

#define WEFT_TYPE_PROOFREADER (weft_proofreader_get_type())
G_DECLARE_FINAL_TYPE(WeftProofreader, weft_proofreader, WEFT, PROOFREADER, GObject)

/* Both must outlive it. */
WeftProofreader *weft_proofreader_new(WeftDraft *draft, WeftFindingList *findings);
