/* weft-tracepoints.h: the events of weft_profile.py. LTTng reads this file several times over. */
#undef TRACEPOINT_PROVIDER
#define TRACEPOINT_PROVIDER python
#undef TRACEPOINT_INCLUDE
#define TRACEPOINT_INCLUDE "weft-tracepoints.h"

#if !defined(WEFT_TRACEPOINTS_H) || defined(TRACEPOINT_HEADER_MULTI_READ)
#define WEFT_TRACEPOINTS_H

#include <lttng/tracepoint.h>

/* These are the spellings from before LTTng 2.13, which later versions also take. */
TRACEPOINT_EVENT(python, call, TP_ARGS(const char *, function, const char *, source, int, first_line),
                 TP_FIELDS(ctf_string(co_name, function) ctf_string(co_filename, source)
                               ctf_integer(int, co_firstlineno, first_line)))
TRACEPOINT_EVENT(python, return, TP_ARGS(), TP_FIELDS())

#endif

#include <lttng/tracepoint-event.h>
