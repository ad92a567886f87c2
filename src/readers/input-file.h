/* input-file.h: the bytes of a file of a trace. It keeps no descriptor open. */
#pragma once

#include <glib.h>

/* This many bytes can be read after the last, so that decoders may load whole words. */
#define WEFT_INPUT_SLACK 16

typedef struct {
    char *path;
    const guint8 *data;
    gsize size;
    gboolean is_mapped;
} WeftInputFile;

WeftInputFile *weft_input_file_open(const char *path, GError **error);
WeftInputFile *weft_input_file_new_for_bytes(const char *path, const guint8 *bytes, gsize size);
void weft_input_file_free(WeftInputFile *self);

/* What errors are to call it. */
void weft_input_file_set_path(WeftInputFile *self, const char *path);

/* Brings in the one page at @offset from the disk. Touching it would read much around it too. */
void weft_input_file_prefetch(const WeftInputFile *self, gsize offset);

/* Unmaps about the pages from @start to @end. They can still be read. */
void weft_input_file_release(const WeftInputFile *self, const guint8 *start, const guint8 *end);

gboolean weft_bytes_are_zero(const guint8 *bytes, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftInputFile, weft_input_file_free)
