/* elf-file.h: what an ELF file says of itself, and its functions. It keeps no descriptor open. */
#pragma once

#include "symbol-table.h"

#include <libelf.h>

typedef struct {
    char *path;
    char *build_id;   /* in lower-case hexadecimal, or NULL */
    char *debug_link; /* or NULL */
    guint32 debug_link_crc;
    guint64 start; /* the address of its first loadable segment */
    guint64 size;  /* from there to the end of the last */
    gboolean is_fixed;
    gboolean is_arm32;
    gboolean has_symtab;
    gboolean has_lines;
} WeftElfFile;

/* Fails with G_IO_ERROR_NOT_FOUND if no regular file is there, and with WEFT_ERROR_UNSUPPORTED if it is not ELF. */
WeftElfFile *weft_elf_file_new(const char *path, GError **error);
void weft_elf_file_free(WeftElfFile *self);

/* The checksum that debug links use. */
gboolean weft_elf_file_has_crc(const WeftElfFile *self, guint32 crc);

/* Adds the functions of .symtab and .dynsym, at their distance from the file's start address. */
void weft_elf_file_read_functions(const WeftElfFile *self, WeftSymbolTable *table);

/* An open file. It is read and never mapped, so one that shrinks gives errors and no signal. */
typedef struct {
    int fd;
    Elf *elf;
} WeftElfHandle;

/* Its elf is NULL if the file is gone, or has become another build. */
WeftElfHandle weft_elf_file_open(const WeftElfFile *self);
void weft_elf_handle_clear(WeftElfHandle *self);

char *weft_build_id_dup_text(const guint8 *bytes, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftElfFile, weft_elf_file_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftElfHandle, weft_elf_handle_clear)
