/* run-prompt.h: asks what to compare with: another range, a trace beside this one or opened lately, or any path. */
#pragma once

#include "job.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

/* It shows once a job on @queue, whose owner is a widget, has looked for traces. */
void weft_run_prompt_show(WeftJobQueue *queue, WeftDocument *document);
