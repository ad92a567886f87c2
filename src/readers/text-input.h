/* text-input.h: a file or pipe as UTF-8 with no byte order mark, a piece at a time, even if it was saved as UTF-16. */
#pragma once

#include <glib.h>

typedef struct WeftTextInput WeftTextInput;

WeftTextInput *weft_text_input_open(const char *path, GError **error);

/* Takes @fd. @path is only for messages. */
WeftTextInput *weft_text_input_new_for_fd(const char *path, int fd);

/* @bytes must outlive the input. */
WeftTextInput *weft_text_input_new_for_bytes(const char *path, const guint8 *bytes, gsize size);

/* Makes the bytes of a file that is packed. Its reader puts this first in a structure of its own. */
typedef struct WeftTextDecoder WeftTextDecoder;

struct WeftTextDecoder {
    gsize (*read)(WeftTextDecoder *self, guint8 *buffer, gsize size, GError **error); /* 0 only at the end */
    void (*free)(WeftTextDecoder *self);
    double fraction;
};

/* Takes @decoder. */
WeftTextInput *weft_text_input_new_for_decoder(const char *path, WeftTextDecoder *decoder);
void weft_text_input_free(WeftTextInput *self);

/* Gives up to @size bytes, which must be at least 16, and 0 only at the end. Other encodings pass as they are. */
gsize weft_text_input_read(WeftTextInput *self, char *buffer, gsize size);

const char *weft_text_input_get_path(const WeftTextInput *self);

/* How much has been read, from 0 to 1. Always 0 for a pipe. */
double weft_text_input_get_fraction(const WeftTextInput *self);

/* Why the end came early, or NULL. */
const GError *weft_text_input_get_error(const WeftTextInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTextInput, weft_text_input_free)
