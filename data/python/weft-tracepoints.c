/* What weft_profile.py calls. For a machine with no compiler, build it elsewhere and name it in WEFT_TRACEPOINTS:
 *
 *     cc -O2 -shared -fPIC -I. weft-tracepoints.c -o libweft-tracepoints.so -llttng-ust -ldl */
#define TRACEPOINT_CREATE_PROBES
#define TRACEPOINT_DEFINE
#include "weft-tracepoints.h"

void
weft_python_call(const char *function, const char *source, int first_line)
{
    tracepoint(python, call, function, source, first_line);
}

void
weft_python_return(void)
{
    tracepoint(python, return);
}
