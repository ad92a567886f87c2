/* path-disks.h: the requests that a path waited for, and those that were ahead of them. */
#pragma once

#include "path-inquiry.h"

/* Both do nothing for a step that is no wait for a request that was recorded. The first appends sentences. */
void weft_path_step_tell_of_disk(const WeftPathStep *self, const WeftPathInquiry *inquiry, GString *text);
void weft_path_step_add_disk_facts(const WeftPathStep *self, const WeftPathInquiry *inquiry, GArray *facts);

WeftTable *weft_path_build_ahead(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);

/* Whether @store has block requests. */
gboolean weft_path_can_name_requests(const WeftStore *store);
