/* tracer-trouble.h: why a tracer failed, and what to do about it. */
#pragma once

#include "tracer-shell.h"

/* Whether root's session daemon runs, and lets this user in. If not, errno says why. */
gboolean weft_lttng_root_daemon_is_open(void);

/* Fails if a program that @plan runs is not installed. */
gboolean weft_tracer_check_programs(const WeftRecordPlan *plan, WeftTracerRights rights, GError **error);

/* Sets @error for a @shell that has failed. Returns FALSE. */
gboolean weft_tracer_explain(const WeftTracerShell *shell, const WeftRecordPlan *plan, WeftTracerRights rights,
                             GError **error);
