/* errors.h: Weft's error domain. Failures of the system and cancellation use G_IO_ERROR. */
#pragma once

#include <gio/gio.h>

#define WEFT_ERROR (weft_error_quark())

typedef enum {
    WEFT_ERROR_BAD_INPUT,   /* a file is missing, damaged or not understood */
    WEFT_ERROR_BAD_USAGE,   /* the request itself is wrong */
    WEFT_ERROR_UNSUPPORTED, /* valid input that this reader declines */
    WEFT_ERROR_UNAVAILABLE, /* the traces lack the events that an analysis needs */
} WeftError;

GQuark weft_error_quark(void);

/* Sets a G_IO_ERROR that reads "@path: reason" from an errno value. Returns FALSE. */
gboolean weft_error_set_from_errno(GError **error, int code, const char *path);
