/* writer.h: the formats that an excerpt can be written in. */
#pragma once

#include "errors.h"
#include "excerpt.h"

#include <glib/gi18n.h>

typedef enum {
    WEFT_WRITES_FOLDER,
    WEFT_WRITES_FILE,
    WEFT_WRITES_TEXT, /* a file, which may also be a pipe */
} WeftWriterKind;

typedef struct {
    const char *name;
    const char *const *suffixes; /* that stand for it; NULL-terminated */
    WeftWriterKind kind;
    const WeftAnalysis *const *analyses; /* whose results it uses, where they can run; NULL-terminated, or NULL */

    /* Makes @path; for text, NULL is standard output. An error does not name it. Babeltrace may abort the process. */
    gboolean (*write)(WeftExcerpt *excerpt, const char *path, GError **error);
} WeftWriter;

extern const WeftWriter weft_ctf_writer;
extern const WeftWriter weft_chrome_json_writer;
extern const WeftWriter weft_jsonl_writer;
extern const WeftWriter weft_sqlite_writer;

#define WEFT_N_WRITERS 4
extern const WeftWriter *const weft_writers[WEFT_N_WRITERS];

/* The one that the suffix of @path stands for, or NULL. */
const WeftWriter *weft_writer_for_path(const char *path);

/* Sets a G_IO_ERROR that only gives @cause. Returns FALSE. */
gboolean weft_writer_fail(GError **error, const char *cause);
