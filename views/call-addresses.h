/* call-addresses.h: LTTng declares the pointers that system calls take as decimal numbers. People read them in
 * hexadecimal, as in a debugger or /proc/PID/maps. */
#pragma once

#include <glib.h>

/* @text is the value of the argument or the result called @name, or a list of them: a=1, b="text". @call is the
 * name of the system call or of one of its events. Takes @text. */
char *weft_call_respell_addresses(const char *call, const char *name, char *text);

/* Likewise for the field called @name of a segment; any but a call's arguments and its result is left as it is. */
char *weft_call_respell_field(const char *call, const char *name, char *text);
