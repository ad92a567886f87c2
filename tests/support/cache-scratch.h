/* cache-scratch.h: a scratch folder with an empty cache in it. */
#pragma once

#include "scratch.h"

/* Points WEFT_CACHE_DIR at "cache" in a new scratch folder, and unsets WEFT_CACHE_LIMIT. */
WeftScratch *weft_scratch_new_with_cache(void);

/* The paths of all that is in the cache's folder. */
GPtrArray *weft_scratch_list_cache(void);
