/* reader.h: what a format provides, and what formats share. */
#pragma once

#include "errors.h"
#include "order.h"
#include "source.h"

#include <glib/gi18n.h>

/* The start of a file, by which its format is told. */
typedef struct {
    const char *path;
    const guint8 *bytes; /* followed by zeros up to WEFT_HEAD_SIZE, and one more */
    gsize size;
    const char *text;  /* the same as UTF-8 with no byte order mark, and with LF for every line's end; terminated */
    gboolean is_whole; /* if not, the last line is probably cut */
    const char *const *settings; /* as in a WeftFindRequest, or NULL */
} WeftFileHead;

#define WEFT_HEAD_SIZE (64u << 10)

/* The best rating gets the file, and among equals the reader that is listed first. */
typedef enum {
    WEFT_RATING_NO,
    WEFT_RATING_GENERIC,  /* a syntax that can hold anything, such as CSV; taken only if the user names the file */
    WEFT_RATING_POSSIBLE, /* likewise taken only if named */
    WEFT_RATING_CERTAIN,  /* it says what it is, and so is also taken from a folder */
} WeftRating;

struct WeftReader {
    const char *name;

    /* Adds to @sources the traces among @folders, each a WeftFolder. For traces of several files; else NULL. */
    void (*find)(const GPtrArray *folders, GPtrArray *sources);

    /* May fail with WEFT_ERROR_UNSUPPORTED only before it has written anything. @note, if set, is its first warning. */
    gboolean (*read)(const WeftSource *source, const WeftReadOptions *options, const char *note, WeftBlockWriter *out,
                     GError **error);

    const WeftReader *stand_in; /* takes what this one declines, or NULL */

    /* For a stand-in: whether it understands @source. If not, the user hears only why the first reader declined. */
    gboolean (*can_read)(const WeftSource *source);

    /* For traces of one file, instead of @find. */
    WeftRating (*rate)(const WeftFileHead *head);

    /* May set is_kernel, host_id and error of a @source that @rate has won; host_id is NULL until then. Or NULL. */
    void (*describe)(const WeftFileHead *head, WeftSource *source);

    /* For a file that may hold several traces: takes @whole, and adds them to @sources. Or NULL. */
    void (*split)(WeftSource *whole, GPtrArray *sources);
};

typedef struct {
    char *path;
    GPtrArray *file_names; /* of its regular files that are not hidden, in order */
    gboolean is_named;     /* by the user, not just found below a path */
} WeftFolder;

void weft_source_free(WeftSource *self);

/* Sets WEFT_ERROR_BAD_INPUT. Returns FALSE. */
gboolean weft_reader_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

void weft_reader_report_progress(const WeftReadOptions *options, double fraction);

/* Reads the start of a regular file into @bytes. What the file does not have is left as it was. Returns how much
 * it has. */
gsize weft_reader_peek(const char *path, gpointer bytes, gsize size);

/* A number as text that lasts to the end of the block, since xgettext cannot read G_GUINT64_FORMAT. */
#define WEFT_DIGITS_SIZE 24
#define WEFT_DIGITS(number) weft_reader_format_digits((char[WEFT_DIGITS_SIZE]){0}, (number))
const char *weft_reader_format_digits(char *buffer, guint64 number);
