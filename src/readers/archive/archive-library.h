/* archive-library.h: libarchive, loaded on first use. With what it links, it takes longer than a small trace does. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>

/* Each without its "archive_". */
#define WEFT_ARCHIVE_FUNCTIONS(F)                                                                                      \
    F(entry_filetype)                                                                                                  \
    F(entry_hardlink)                                                                                                  \
    F(entry_mtime)                                                                                                     \
    F(entry_mtime_is_set)                                                                                              \
    F(entry_pathname)                                                                                                  \
    F(entry_pathname_utf8)                                                                                             \
    F(error_string)                                                                                                    \
    F(filter_bytes)                                                                                                    \
    F(format)                                                                                                          \
    F(read_data)                                                                                                       \
    F(read_free)                                                                                                       \
    F(read_new)                                                                                                        \
    F(read_next_header)                                                                                                \
    F(read_open_filename)                                                                                              \
    F(read_support_filter_bzip2)                                                                                       \
    F(read_support_filter_gzip)                                                                                        \
    F(read_support_filter_lz4)                                                                                         \
    F(read_support_filter_xz)                                                                                          \
    F(read_support_filter_zstd)                                                                                        \
    F(read_support_format_raw)                                                                                         \
    F(read_support_format_tar)                                                                                         \
    F(read_support_format_zip)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): @name is a declarator */
#define WEFT_ARCHIVE_MEMBER(name) __typeof__(archive_##name) *name;

typedef struct {
    WEFT_ARCHIVE_FUNCTIONS(WEFT_ARCHIVE_MEMBER)
} WeftArchiveLibrary;

/* The library stays loaded for good. */
gboolean weft_archive_library_load(WeftArchiveLibrary *self, GError **error);
