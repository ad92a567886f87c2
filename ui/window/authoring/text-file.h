/* text-file.h: a file's bytes as text to edit, and back in the form that they came in. */
#pragma once

#include <gio/gio.h>

/* All zeros is plain UTF-8. */
typedef struct {
    const char *charset; /* static; NULL for UTF-8 */
    gboolean has_mark;   /* of the byte order */
    gboolean has_crlf;   /* at the end of every line */
} WeftTextForm;

/* Sets @bytes to NULL if there is no such file. Not on the main thread. */
gboolean weft_text_file_read(const char *path, GBytes **bytes, GError **error);

/* Makes its folder, and replaces the file in one step. Not on the main thread. */
gboolean weft_text_file_write(const char *path, GBytes *bytes, GError **error);

/* Bytes that are not Unicode are taken as ISO-8859-1, which gives each back unchanged. */
char *weft_text_decode(GBytes *bytes, WeftTextForm *form, GError **error);
GBytes *weft_text_encode(const char *text, WeftTextForm form, GError **error);
