#include "line-table.h"

#include "binary-search.h"
#include "order.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Die unit;
} UnitRange;

typedef struct {
    Elf *elf;
    Dwarf *dwarf;
} Sections;

struct WeftLineTable {
    Sections own;
    Sections shared; /* what dwz moved to a file that several binaries use */
    guint64 start;
    GArray *ranges; /* of UnitRange, by start */
};

static gboolean
holds_strings(const char *section)
{
    return g_str_has_suffix(section, "debug_str") || g_str_has_suffix(section, "debug_line_str") ||
           g_str_has_suffix(section, "debug_str.dwo") || g_str_has_suffix(section, "debug_line_str.dwo");
}

/* libdw 0.188 reads past the end of a section of strings whose last has no end. It has unpacked them by now. */
static gboolean
has_whole_strings(Elf *elf)
{
    size_t names;
    GElf_Shdr header;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return FALSE;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        const char *name = gelf_getshdr(section, &header) != NULL ? elf_strptr(elf, names, header.sh_name) : NULL;
        gboolean has_strings = name != NULL && holds_strings(name);
        const Elf_Data *data = has_strings ? elf_getdata(section, NULL) : NULL;

        if (data != NULL && data->d_buf != NULL && data->d_size > 0 &&
            ((const char *)data->d_buf)[data->d_size - 1] != 0)
            return FALSE;
    }
    return TRUE;
}

/* libdw reads its sections at once, so the descriptor can go. */
static Sections
load_sections(const WeftElfFile *file)
{
    g_auto(WeftElfHandle) handle = weft_elf_file_open(file);
    Dwarf *dwarf = handle.elf != NULL ? dwarf_begin_elf(handle.elf, DWARF_C_READ, NULL) : NULL;

    if (dwarf == NULL || !has_whole_strings(handle.elf)) {
        dwarf_end(dwarf);
        return (Sections){0};
    }
    elf_cntl(handle.elf, ELF_C_FDDONE);
    return (Sections){g_steal_pointer(&handle.elf), dwarf};
}

/* Unless it is handed the shared file, libdw opens whatever has that name, be it a FIFO or another build. FALSE if it
 * would find such a thing. */
static gboolean
attach_shared(WeftLineTable *self, const WeftElfFile *file, WeftSymbolPlaces *places)
{
    const char *name;
    const void *id;
    gssize id_size = dwelf_dwarf_gnu_debugaltlink(self->own.dwarf, &name, &id);

    if (id_size <= 0)
        return TRUE;

    g_autofree char *build_id = weft_build_id_dup_text(id, (gsize)id_size);
    g_autofree char *real_path = realpath(file->path, NULL);
    g_autofree char *folder = g_path_get_dirname(real_path != NULL ? real_path : file->path);
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_auto(WeftBinary) shared = weft_binary_find(places, &(WeftModule){path, build_id});
    const WeftElfFile *found = shared.debug != NULL ? shared.debug : shared.file;

    if (found != NULL)
        self->shared = load_sections(found);
    if (self->shared.dwarf == NULL)
        return access(path, F_OK) != 0;
    dwarf_setalt(self->own.dwarf, self->shared.dwarf);
    return TRUE;
}

static int
compare_ranges(gconstpointer a, gconstpointer b)
{
    Dwarf_Addr left = ((const UnitRange *)a)->start;
    Dwarf_Addr right = ((const UnitRange *)b)->start;

    return WEFT_COMPARE(left, right);
}

/* Clang writes no .debug_aranges, so the units themselves are asked. Code that the linker dropped starts at 0. */
static void
list_ranges(WeftLineTable *self)
{
    UnitRange range;
    Dwarf_Addr base;

    for (Dwarf_CU *unit = NULL; dwarf_get_units(self->own.dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0;) {
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;) {
            if (range.start != 0 && range.start < range.end)
                g_array_append_val(self->ranges, range);
        }
    }
    g_array_sort(self->ranges, compare_ranges);
}

WeftLineTable *
weft_line_table_new(const WeftElfFile *file, WeftSymbolPlaces *places)
{
    WeftLineTable *self = g_new(WeftLineTable, 1);

    *self = (WeftLineTable){load_sections(file), {0}, file->start, g_array_new(FALSE, FALSE, sizeof(UnitRange))};
    if (self->own.dwarf == NULL || !attach_shared(self, file, places)) {
        weft_line_table_free(self);
        return NULL;
    }
    list_ranges(self);
    return self;
}

void
weft_line_table_free(WeftLineTable *self)
{
    dwarf_end(self->own.dwarf);
    elf_end(self->own.elf);
    dwarf_end(self->shared.dwarf);
    elf_end(self->shared.elf);
    g_array_unref(self->ranges);
    g_free(self);
}

static Dwarf_Die *
find_unit(const WeftLineTable *self, Dwarf_Addr address)
{
    UnitRange *ranges = (UnitRange *)self->ranges->data;
    guint low = 0;

    for (guint high = self->ranges->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < ranges[low - 1].end ? &ranges[low - 1].unit : NULL;
}

char *
weft_line_table_dup_file(WeftLineTable *self, guint64 offset, guint *line)
{
    Dwarf_Die *unit = find_unit(self, self->start + offset);
    Dwarf_Line *row = unit != NULL ? dwarf_getsrc_die(unit, self->start + offset) : NULL;
    const char *file = row != NULL ? dwarf_linesrc(row, NULL, NULL) : NULL;
    Dwarf_Attribute attribute;
    int number;

    if (file == NULL || dwarf_lineno(row, &number) != 0 || number < 0)
        return NULL;
    *line = (guint)number;

    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

    if (g_path_is_absolute(file) || folder == NULL || !g_path_is_absolute(folder))
        return g_strdup(file);
    return g_build_filename(folder, file, NULL);
}
