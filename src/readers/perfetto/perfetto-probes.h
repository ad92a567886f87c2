/* perfetto-probes.h: what Perfetto polls for, beside the kernel's events. Each takes the message of its name. */
#pragma once

#include "perfetto-import.h"

void weft_perfetto_write_process_tree(WeftPerfettoImport *import, WeftProto message);
void weft_perfetto_write_process_stats(WeftPerfettoImport *import, WeftProto message);
void weft_perfetto_write_sys_stats(WeftPerfettoImport *import, WeftProto message);
void weft_perfetto_write_battery(WeftPerfettoImport *import, WeftProto message);
void weft_perfetto_write_android_log(WeftPerfettoImport *import, WeftProto message);

/* @names are those that were described so far, by id; both are owned. */
void weft_perfetto_write_gpu_counters(WeftPerfettoImport *import, WeftProto message, GHashTable *names);
