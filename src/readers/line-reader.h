/* line-reader.h: the lines of a text in bounded memory, and a tally of those that were not understood. */
#pragma once

#include "event-sink.h"
#include "text-input.h"

/* The rest of a longer line is dropped, and that is tallied. */
#define WEFT_LINE_MAX_LENGTH (16u << 20)

/* This many bytes can be read after a line's NUL, so that parsers may load whole words. */
#define WEFT_LINE_SLACK 32

typedef struct {
    char *text; /* without its end, terminated, with no NUL inside. It may be changed, and lasts until the next line. */
    gsize length;
    guint64 number;      /* from 1 */
    gboolean is_unended; /* the last, and maybe cut short */
} WeftLine;

/* What lines gain on their way through a terminal or a web page, and can be rid of. */
typedef enum {
    WEFT_TIDY_NOTHING,
    WEFT_TIDY_LAYOUT,  /* no-break spaces that stand for spaces, and the colours of a line that starts with one */
    WEFT_TIDY_COLOURS, /* those, and colours anywhere */
} WeftTidying;

/* Changes @text, which is terminated, and returns its new length. */
gsize weft_line_tidy(char *text, WeftTidying tidying);

typedef struct WeftLineReader WeftLineReader;

/* Takes @input. Progress is reported to @sink, and at the end so is the tally; with NULL neither is. */
WeftLineReader *weft_line_reader_new(WeftTextInput *input, WeftEventSink *sink);
WeftLineReader *weft_line_reader_open(const char *path, WeftEventSink *sink, GError **error);
void weft_line_reader_free(WeftLineReader *self);

/* WEFT_TIDY_LAYOUT until this is called. */
void weft_line_reader_set_tidying(WeftLineReader *self, WeftTidying tidying);

/* Blank lines too. A line ends with LF, CRLF or CR, or with the NULs that a crash or a truncation leaves. NULs that
 * pad a value, up to a separator or a quote, are dropped. */
gboolean weft_line_reader_next(WeftLineReader *self, WeftLine *line);

/* Counts the line @number under @cause, which must outlive the reader; NULL is "not understood". */
void weft_line_reader_reject(WeftLineReader *self, guint64 number, const char *cause);

/* Gives the sink a warning for each cause, such as "app.log: lines 3, 8, 9, 14, 20 and 31 more: not understood", and
 * one if the file could not be read to its end. */
void weft_line_reader_report(WeftLineReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLineReader, weft_line_reader_free)
