/* each-trace.h: --each, which asks the same of every trace apart and prints the answers as one table. */
#pragma once

#include "query.h"

/* The table that @subject, the first operand, stands for. @query is set to what it borrows from, also if that fails. */
typedef WeftTable *(*WeftTableMaker)(const WeftInvocation *invocation, const char *subject, WeftQuery **query,
                                     GError **error);

/* A trace that fails is reported and passed over. The rows of the others are printed, and then this fails. */
gboolean weft_each_trace_print(const WeftInvocation *invocation, const char *subject, WeftTableMaker make,
                               GError **error);
