/* kernel-pass.h: drives the kernel model through a host's traces, event by event and loss by loss. */
#pragma once

#include "analysis.h"

/* See WeftAnalysis. */
WeftPass *weft_kernel_pass_new(const WeftPassSetup *setup);
void weft_kernel_pass_free(WeftPass *pass);
void weft_kernel_pass_begin_trace(WeftPass *pass, const WeftFedTrace *trace);
gboolean weft_kernel_pass_feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error);
gboolean weft_kernel_pass_end_trace(WeftPass *pass, const WeftFedTrace *trace);
void weft_kernel_pass_publish(WeftPass *pass);
void weft_kernel_pass_finish(WeftPass *pass);
