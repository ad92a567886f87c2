#include "elf-file.h"

#include "errors.h"
#include "regular-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <gelf.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define CRC_BLOCK_SIZE (256u << 10)

char *
weft_build_id_dup_text(const guint8 *bytes, gsize size)
{
    GString *text = g_string_sized_new(2 * size);

    for (gsize i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}

static char *
dup_build_id(Elf *elf)
{
    const void *bytes;
    gssize size = dwelf_elf_gnu_build_id(elf, &bytes);

    return size > 0 ? weft_build_id_dup_text(bytes, (gsize)size) : NULL;
}

static WeftElfHandle
open_path(const char *path)
{
    static gsize is_ready;
    WeftElfHandle handle = {weft_regular_file_open(path)};
    struct stat status;

    if (handle.fd < 0)
        return handle;
    if (g_once_init_enter(&is_ready)) {
        elf_version(EV_CURRENT);
        g_once_init_leave(&is_ready, TRUE);
    }

    /* The size keeps us from reading files in /proc, some of which give their data only once. */
    if (fstat(handle.fd, &status) == 0 && status.st_size >= EI_NIDENT)
        handle.elf = elf_begin(handle.fd, ELF_C_READ, NULL);
    if (handle.elf != NULL && elf_kind(handle.elf) != ELF_K_ELF)
        g_clear_pointer(&handle.elf, elf_end);
    return handle;
}

void
weft_elf_handle_clear(WeftElfHandle *self)
{
    g_clear_pointer(&self->elf, elf_end);
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
}

WeftElfHandle
weft_elf_file_open(const WeftElfFile *self)
{
    WeftElfHandle handle = open_path(self->path);
    g_autofree char *build_id = handle.elf != NULL ? dup_build_id(handle.elf) : NULL;

    if (g_strcmp0(build_id, self->build_id) != 0)
        weft_elf_handle_clear(&handle);
    return handle;
}

static void
read_segments(WeftElfFile *self, Elf *elf)
{
    gboolean is_first = TRUE;
    GElf_Phdr segment;

    for (int i = 0; gelf_getphdr(elf, i, &segment) != NULL; i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        if (is_first)
            self->start = segment.p_vaddr;
        is_first = FALSE;
        self->size = MAX(self->size, segment.p_vaddr + segment.p_memsz - self->start);
    }
}

/* FALSE if the header promises sections that are not there, as when the file is cut short. */
static gboolean
read_sections(WeftElfFile *self, Elf *elf, const GElf_Ehdr *header)
{
    gsize names;
    GElf_Shdr section;

    if (header->e_shoff == 0)
        return TRUE;
    if (elf_getshdrstrndx(elf, &names) != 0 || elf_nextscn(elf, NULL) == NULL)
        return FALSE;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) != NULL;) {
        if (gelf_getshdr(at, &section) == NULL)
            return FALSE;

        const char *name = section.sh_type != SHT_NOBITS ? elf_strptr(elf, names, section.sh_name) : NULL;

        self->has_symtab |= section.sh_type == SHT_SYMTAB;
        self->has_lines |= g_strcmp0(name, ".debug_line") == 0 || g_strcmp0(name, ".zdebug_line") == 0;
    }
    return TRUE;
}

WeftElfFile *
weft_elf_file_new(const char *path, GError **error)
{
    g_auto(WeftElfHandle) handle = open_path(path);
    GElf_Ehdr header;

    if (handle.fd < 0) {
        weft_error_set_from_errno(error, errno == EACCES ? EACCES : ENOENT, path);
        return NULL;
    }
    if (handle.elf == NULL || gelf_getehdr(handle.elf, &header) == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("%s: this is not an ELF file"), path);
        return NULL;
    }

    g_autoptr(WeftElfFile) self = g_new0(WeftElfFile, 1);

    self->path = g_strdup(path);
    self->is_fixed = header.e_type == ET_EXEC;
    self->is_arm32 = header.e_machine == EM_ARM;
    if (!read_sections(self, handle.elf, &header)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s: its table of sections is damaged or cut off"),
                    path);
        return NULL;
    }
    read_segments(self, handle.elf);
    self->build_id = dup_build_id(handle.elf);
    self->debug_link = g_strdup(dwelf_elf_gnu_debuglink(handle.elf, &self->debug_link_crc));
    return g_steal_pointer(&self);
}

void
weft_elf_file_free(WeftElfFile *self)
{
    g_free(self->path);
    g_free(self->build_id);
    g_free(self->debug_link);
    g_free(self);
}

gboolean
weft_elf_file_has_crc(const WeftElfFile *self, guint32 crc)
{
    g_auto(WeftElfHandle) handle = {weft_regular_file_open(self->path)};
    g_autofree guint8 *block = g_malloc(CRC_BLOCK_SIZE);
    uLong sum = 0;
    gssize n_read = -1;

    while (handle.fd >= 0 && (n_read = TEMP_FAILURE_RETRY(read(handle.fd, block, CRC_BLOCK_SIZE))) > 0)
        sum = crc32(sum, block, (uInt)n_read);
    return n_read == 0 && sum == crc;
}

static void
read_symbols(const WeftElfFile *self, Elf *elf, Elf_Data *data, gsize names, WeftSymbolTable *table)
{
    g_autoptr(GString) name = g_string_new(NULL);
    GElf_Sym symbol;

    for (int i = 0; gelf_getsym(data, i, &symbol) != NULL; i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        const char *text = elf_strptr(elf, names, symbol.st_name);

        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF || text == NULL ||
            *text == '\0')
            continue;

        /* Bit 0 marks Thumb code, and "@" a version. */
        guint64 address = self->is_arm32 ? symbol.st_value & ~(guint64)1 : symbol.st_value;
        guint32 rank = weft_symbol_rank(text, GELF_ST_BIND(symbol.st_info) != STB_LOCAL, symbol.st_size > 0);

        g_string_append_len(g_string_truncate(name, 0), text, (gssize)strcspn(text, "@"));
        weft_symbol_table_add(table, (WeftTableEntry){address - self->start, symbol.st_size, name->str, NULL, rank});
    }
}

void
weft_elf_file_read_functions(const WeftElfFile *self, WeftSymbolTable *table)
{
    g_auto(WeftElfHandle) handle = weft_elf_file_open(self);
    GElf_Shdr section;

    for (Elf_Scn *at = NULL; (at = elf_nextscn(handle.elf, at)) != NULL && gelf_getshdr(at, &section) != NULL;) {
        if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)
            read_symbols(self, handle.elf, elf_getdata(at, NULL), section.sh_link, table);

        /* A function with no size ends with its section at the latest. */
        if ((section.sh_flags & SHF_EXECINSTR) != 0)
            weft_symbol_table_add(table, (WeftTableEntry){section.sh_addr + section.sh_size - self->start});
    }
}
