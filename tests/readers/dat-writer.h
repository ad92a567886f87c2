/* dat-writer.h: makes a small trace.dat in any of its layouts, as trace-cmd.dat.v6(5) and v7(5) describe them. */
#pragma once

#include <glib.h>

#define WEFT_DAT_WRITER_PAGE_SIZE 4096

/* CPUs 0 and 1 of the top instance, then those of the instance "side". */
#define WEFT_DAT_WRITER_N_STREAMS 4

typedef struct {
    guint version;
    gboolean is_big_endian;
    guint long_size;
    const char *compression; /* "zstd", "zlib", or NULL */
} WeftDatLayout;

typedef struct WeftDatWriter WeftDatWriter;

WeftDatWriter *weft_dat_writer_new(WeftDatLayout layout);
void weft_dat_writer_free(WeftDatWriter *self);

/* @name is "SYSTEM/EVENT". @fields are declarations with ";" between, in which the types are `int`, `u32`, `u64`,
 * `long`, `unsigned long`, pointers, arrays of `char` or `unsigned long`, and `__data_loc char[]`. An array of `char`
 * or `u32` with no length takes the rest of the record. */
void weft_dat_writer_declare(WeftDatWriter *self, const char *name, const char *fields, const char *print_format);

/* @values are those of the fields, with ";" between and "," between the numbers of an array. */
void weft_dat_writer_record(WeftDatWriter *self, guint stream, guint64 time, int tid, const char *event,
                            const char *values);

/* A record that was discarded after its room had been taken. */
void weft_dat_writer_discard(WeftDatWriter *self, guint stream, guint64 time);

/* The next record starts a page, which says that @count were lost before it. */
void weft_dat_writer_lose(WeftDatWriter *self, guint stream, guint64 count);

void weft_dat_writer_add_option(WeftDatWriter *self, guint id, const char *text);

GByteArray *weft_dat_writer_finish(WeftDatWriter *self, const char *kallsyms, const char *printk_formats,
                                   const char *command_lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDatWriter, weft_dat_writer_free)
