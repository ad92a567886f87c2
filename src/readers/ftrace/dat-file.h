/* dat-file.h: the parts of a trace.dat of version 6 or 7: everything but the meaning of its events. */
#pragma once

#include "arena.h"
#include "input-file.h"
#include "loose-event.h"

#define WEFT_DAT_MAGIC "\027\010Dtracing"

typedef enum {
    WEFT_DAT_UNCOMPRESSED,
    WEFT_DAT_ZSTD,
    WEFT_DAT_ZLIB,
} WeftDatCompression;

typedef struct {
    const char *system;
    WeftSlice text; /* as in the event's `format` file */
} WeftDatFormat;

/* The pages of one CPU in one instance. They may reach past the end of a file that was cut short. */
typedef struct {
    guint instance;
    guint cpu;
    guint page_size;
    gboolean is_compressed;
    guint64 offset;
    guint64 size;
} WeftDatStream;

/* Text that the file lacks is empty. */
typedef struct {
    const WeftInputFile *input;
    WeftArena *arena;
    guint version;
    gboolean is_big_endian;
    guint long_size; /* the kernel's */
    guint page_size;
    WeftDatCompression compression;

    GArray *formats;      /* of WeftDatFormat */
    GArray *streams;      /* of WeftDatStream */
    GPtrArray *instances; /* their names; the first is the top one's, "" */
    guint n_cpus;

    WeftSlice kallsyms;
    WeftSlice printk_formats;
    WeftSlice command_lines;
    WeftSlice tgids;
    WeftSlice latency_text; /* what a latency tracer has in place of streams */
    const char *uname;
    const char *clock; /* the name of the top instance's */
    gboolean mixes_clocks;
    guint64 n_dropped; /* for lack of room, where the kernel was told not to overwrite */
    guint64 n_overrun; /* overwritten before they were read; a page that is full has no room to count its own */

    /* A time is its count times this, shifted right, plus the offset. */
    guint32 multiplier;
    guint32 shift;
    gint64 offset_ns;
    gint64 date_ns; /* the part of the offset that leads to the epoch */
} WeftDatFile;

/* @input must outlive it. */
WeftDatFile *weft_dat_file_new(const WeftInputFile *input, GError **error);
void weft_dat_file_free(WeftDatFile *self);

/* FALSE unless exactly @size bytes come out. */
gboolean weft_dat_file_unpack(const WeftDatFile *self, WeftSlice packed, guint8 *out, gsize size);

/* An integer of 1, 2, 4 or 8 bytes. */
static inline guint64
weft_dat_load(const guint8 *at, guint size, gboolean is_big_endian)
{
    union {
        guint16 two;
        guint32 four;
        guint64 eight;
    } value;

    switch (size) {
    case 1:
        return *at;
    case 2:
        memcpy(&value, at, 2);
        return (guint16)(is_big_endian ? GUINT16_FROM_BE(value.two) : GUINT16_FROM_LE(value.two));
    case 4:
        memcpy(&value, at, 4);
        return is_big_endian ? GUINT32_FROM_BE(value.four) : GUINT32_FROM_LE(value.four);
    default:
        memcpy(&value, at, 8);
        return is_big_endian ? GUINT64_FROM_BE(value.eight) : GUINT64_FROM_LE(value.eight);
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDatFile, weft_dat_file_free)
