/* disk-names.h: what a trace's state dump calls its block devices. */
#pragma once

#include "store.h"

/* From device numbers to names, which are borrowed from @store. */
GHashTable *weft_disk_names_read(const WeftStore *store);

/* "254:16" */
char *weft_disk_number_describe(guint32 number);
