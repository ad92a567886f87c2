/* json-stream.h: JSON of any size, a piece at a time. The caller steps into the large arrays and objects, and takes
 * what is in them as small trees:
 *
 *     while (weft_json_stream_next(stream))                        each value at the top; JSON Lines has many
 *         if (weft_json_stream_enter(stream, WEFT_JSON_ARRAY))
 *             while (weft_json_stream_next(stream) && (element = weft_json_stream_read(stream)) != NULL)
 *                 ...
 *     if (!weft_json_stream_check(stream, error))
 *
 * It takes what programs really write: a byte-order mark, a comma before a closing bracket, NaN and Infinity, control
 * characters in strings, and an end of the text between two elements of what was entered. */
#pragma once

#include "input-file.h"
#include "json-tree.h"

typedef struct WeftJsonStream WeftJsonStream;

/* Opens the file for a stream. One in UTF-16 is converted, by way of @spill_folder or else the temporary folder. */
WeftInputFile *weft_json_file_open(const char *path, const char *spill_folder, GError **error);

/* @file must outlive the stream, which unmaps its pages as it passes them. With NULL the stream is empty. */
WeftJsonStream *weft_json_stream_new(const WeftInputFile *file);
void weft_json_stream_free(WeftJsonStream *self);

/* Starts again on @text, such as a line or the head of a file, which is borrowed and need not end with a NUL. */
void weft_json_stream_set_text(WeftJsonStream *self, const char *text, gsize length);

/* Starts again at @offset, as if that were the top. */
void weft_json_stream_seek(WeftJsonStream *self, gsize offset);

/* Before a value at the top, passes lines that are comments or a Markdown fence. */
void weft_json_stream_skip_comments(WeftJsonStream *self);

/* Moves to the next value of the array or object that was last entered, or of the top. A value that was neither read
 * nor entered is skipped. At the end it steps out and returns FALSE, as it does for good after an error. */
gboolean weft_json_stream_next(WeftJsonStream *self);

/* The key of the value that it has moved to; "" outside an object. Valid until the next move. */
const char *weft_json_stream_get_key(const WeftJsonStream *self);

/* Steps into the value if it is of @kind, an array or an object. */
gboolean weft_json_stream_enter(WeftJsonStream *self, WeftJsonKind kind);

/* The value, valid until the next is read; NULL on an error. The place of each part is that of its first byte.
 * Sixteen bytes can be read after the end of each key. */
const WeftJson *weft_json_stream_read(WeftJsonStream *self);

/* After an error, goes on with the next object that starts a line or follows "},". FALSE if there is none. */
gboolean weft_json_stream_recover(WeftJsonStream *self);

/* FALSE after an error, which reads "line 3, column 14: cause". The caller adds the file. */
gboolean weft_json_stream_check(WeftJsonStream *self, GError **error);

/* The cause alone, translated; or NULL. The stream's offset is then the place of the error. */
const char *weft_json_stream_get_problem(const WeftJsonStream *self);

/* Whether the text has ended within a value, which is an error, or within something that was entered, which is not. */
gboolean weft_json_stream_is_cut_short(const WeftJsonStream *self);

gsize weft_json_stream_get_offset(const WeftJsonStream *self);

/* Both count from 1; @column is in bytes and may be NULL. Quick for offsets that only grow. */
guint64 weft_json_stream_find_line(WeftJsonStream *self, gsize offset, guint64 *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftJsonStream, weft_json_stream_free)
