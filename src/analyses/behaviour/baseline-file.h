/* baseline-file.h: a baseline as a text that people can read, compare and add to. */
#pragma once

#include "profile.h"

#define WEFT_BASELINE_SUFFIX "baseline"

/* The same baseline gives the same text. */
char *weft_baseline_dup_text(const WeftProfiles *baseline);

/* Changes @text. Errors begin with @name. */
WeftProfiles *weft_baseline_parse(const char *name, char *text, GError **error);
WeftProfiles *weft_baseline_read(const char *path, GError **error);
