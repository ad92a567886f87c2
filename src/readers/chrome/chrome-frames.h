/* chrome-frames.h: the tree of "stackFrames", wherever in the file it is. It is read when it is first needed. */
#pragma once

#include "input-file.h"

typedef struct WeftChromeFrames WeftChromeFrames;

WeftChromeFrames *weft_chrome_frames_new(const WeftInputFile *file);
void weft_chrome_frames_free(WeftChromeFrames *self);

/* Appends the call chain that ends with the frame @id; nothing if there is none such. */
void weft_chrome_frames_append_chain(WeftChromeFrames *self, const char *id, GString *chain);
