/* pacing.h: keeps the frames of every window short, so that input is read between their parts. */
#pragma once

/* Once, for the whole process. */
void weft_pacing_start(void);
