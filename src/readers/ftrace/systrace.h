/* systrace.h: the wrappers in which Android's tools put ftrace's text: a web page, or zlib's compression. */
#pragma once

#include "line-reader.h"
#include "reader.h"

/* Starts zeroed. */
typedef enum {
    WEFT_PAGE_NOT_BEGUN,
    WEFT_PAGE_NONE, /* the text is no web page */
    WEFT_PAGE_MARKUP,
    WEFT_PAGE_DATA_START,
    WEFT_PAGE_DATA,
    WEFT_PAGE_JSON,
    WEFT_PAGE_STRING, /* old pages have the text in a JavaScript string */
} WeftPageState;

gboolean weft_systrace_is_page(const WeftFileHead *head);

/* Takes each line of a text in turn. FALSE for those that are not ftrace's; the others lose their escapes. */
gboolean weft_systrace_unwrap(WeftPageState *state, WeftLine *line);

/* The text that `atrace -z` compressed into @bytes, which must outlive it; or NULL if they are something else. Past
 * @room bytes it ends with G_IO_ERROR_NO_SPACE. */
WeftTextInput *weft_systrace_open_compressed(const char *path, const guint8 *bytes, gsize size, guint64 room);
