/* cores.h: a machine, as people write it: "4", "4@50%", "2@2.4GHz:1.8+4@1.2GHz". */
#pragma once

#include <glib.h>

#define WEFT_MAX_CORES 1024

/* Of those that have been read but not yet completed, any member may be 0 for "as recorded". */
typedef struct {
    double khz;
    double share;  /* of the recorded frequency, in place of @khz */
    double factor; /* work a cycle */
    double top;    /* @khz times @factor at its highest; cores with the same are a cluster */
} WeftCore;

/* Work a nanosecond. */
static inline double
weft_core_get_speed(const WeftCore *self)
{
    return self->khz * self->factor / 1e6;
}

/* Of WeftCore; empty for a blank @text. Errors name the setting @key. */
GArray *weft_cores_parse(const char *key, const char *text, GError **error);

/* Sets the frequency of @core, unless @text is blank. */
gboolean weft_core_parse_frequency(WeftCore *core, const char *key, const char *text, GError **error);
