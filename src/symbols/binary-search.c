#include "binary-search.h"

#include "errors.h"
#include "regular-file.h"

#include <glib/gi18n.h>

#define DEBUG_ROOT "/usr/lib/debug"

typedef struct {
    WeftSymbolPlaces *places;
    const WeftModule *module;
    WeftBinary found;

    /* From the trace, else from the binary once that is found. */
    const char *build_id;
    const char *debug_link;
    guint32 debug_link_crc;
} Search;

typedef enum {
    AS_BINARY,
    AS_DEBUG_LINK,
} Role;

static gboolean
is_done(const Search *self, Role role)
{
    const WeftElfFile *best = self->found.debug != NULL ? self->found.debug : self->found.file;

    /* With no build id, nothing says that a second file of the same name is the same binary. */
    return best != NULL && ((best->has_symtab && best->has_lines) || (role == AS_BINARY && self->build_id == NULL));
}

/* Why @file is not what was traced, or NULL. */
static char *
dup_objection(const Search *self, const WeftElfFile *file, Role role)
{
    if (self->build_id != NULL && file->build_id != NULL) {
        if (g_str_equal(self->build_id, file->build_id))
            return NULL;
        return g_strdup_printf(_("%s was refused: its build id is %s, not %s"), file->path, file->build_id,
                               self->build_id);
    }
    if (role == AS_DEBUG_LINK) {
        if (weft_elf_file_has_crc(file, self->debug_link_crc))
            return NULL;
        return g_strdup_printf(_("%s was refused: its checksum is not the %08x of the debug link"), file->path,
                               self->debug_link_crc);
    }
    if (self->build_id != NULL)
        return g_strdup_printf(_("%s was refused: it has no build id, and the traced file had %s"), file->path,
                               self->build_id);
    if (self->debug_link != NULL && file->debug_link != NULL && self->debug_link_crc != file->debug_link_crc)
        return g_strdup_printf(_("%s was refused: its debug link is not that of the traced file"), file->path);
    return NULL;
}

static void
take_file(Search *self, WeftElfFile *file)
{
    const WeftElfFile *best = self->found.debug != NULL ? self->found.debug : self->found.file;

    if (best == NULL) {
        self->found.file = file;
        if (self->build_id == NULL)
            self->build_id = file->build_id;
        if (self->debug_link == NULL) {
            self->debug_link = file->debug_link;
            self->debug_link_crc = file->debug_link_crc;
        }
    } else if (file->has_symtab + 2 * file->has_lines > best->has_symtab + 2 * best->has_lines) {
        g_clear_pointer(&self->found.debug, weft_elf_file_free);
        self->found.debug = file;
    } else {
        weft_elf_file_free(file);
    }
}

static void
try_path(Search *self, const char *path, Role role)
{
    if (is_done(self, role))
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(WeftElfFile) file = weft_elf_file_new(path, &error);

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        return;

    g_autofree char *objection = file != NULL ? dup_objection(self, file, role) : g_strdup(error->message);

    if (objection == NULL) {
        take_file(self, g_steal_pointer(&file));
    } else if (self->found.complaint == NULL) {
        self->found.complaint = g_steal_pointer(&objection);
        self->found.is_other_build = file != NULL;
    }
}

static void
try_paths(Search *self, const GPtrArray *paths, Role role)
{
    for (guint i = 0; paths != NULL && i < paths->len; i++)
        try_path(self, paths->pdata[i], role);
}

/* @path is one of the traced machine. With a sysroot, this machine's own file counts only if it can be verified. */
static void
try_on_target(Search *self, const char *path, Role role)
{
    const char *sysroot = weft_symbol_places_get_sysroot(self->places);
    g_autofree char *rooted = sysroot != NULL ? weft_path_dup_in_root(sysroot, path) : NULL;

    if (rooted != NULL)
        try_path(self, rooted, role);
    if (g_path_is_absolute(path) && (sysroot == NULL || self->build_id != NULL || role == AS_DEBUG_LINK))
        try_path(self, path, role);
}

static void
try_build_id(Search *self)
{
    const GPtrArray *folders = weft_symbol_places_get_folders(self->places);
    g_autofree char *name = g_strdup_printf(".build-id/%.2s/%s.debug", self->build_id, self->build_id + 2);
    g_autofree char *installed = g_build_filename(DEBUG_ROOT, name, NULL);

    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);

        try_path(self, path, AS_BINARY);
    }
    try_on_target(self, installed, AS_BINARY);
    if (!is_done(self, AS_BINARY))
        try_paths(self, weft_symbol_places_find_by_build_id(self->places, self->build_id), AS_BINARY);
}

static void
try_debug_link(Search *self)
{
    static const char *const layouts[][2] = {{"", ""}, {"", ".debug"}, {DEBUG_ROOT, ""}};
    g_autofree char *name = g_path_get_basename(self->debug_link);
    g_autofree char *home = g_path_get_dirname(self->module->path);
    g_autofree char *here = self->found.file != NULL ? g_path_get_dirname(self->found.file->path) : NULL;

    try_paths(self, weft_symbol_places_find_by_name(self->places, name), AS_DEBUG_LINK);
    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *there = g_build_filename(layouts[i][0], home, layouts[i][1], name, NULL);
        g_autofree char *beside =
            here != NULL ? g_build_filename(layouts[i][0], here, layouts[i][1], name, NULL) : NULL;

        if (beside != NULL)
            try_path(self, beside, AS_DEBUG_LINK);
        try_on_target(self, there, AS_DEBUG_LINK);
    }
}

WeftBinary
weft_binary_find(WeftSymbolPlaces *places, const WeftModule *module)
{
    g_autofree char *name = g_path_get_basename(module->path);
    Search search = {places, module, .debug_link = module->debug_link, .debug_link_crc = module->debug_link_crc};

    if (module->build_id != NULL && *module->build_id != '\0')
        search.build_id = module->build_id;
    try_paths(&search, weft_symbol_places_find_by_name(places, name), AS_BINARY);
    try_on_target(&search, module->path, AS_BINARY);
    if (search.build_id != NULL && strlen(search.build_id) >= 2)
        try_build_id(&search);
    if (search.debug_link != NULL)
        try_debug_link(&search);
    return search.found;
}

void
weft_binary_clear(WeftBinary *self)
{
    g_clear_pointer(&self->file, weft_elf_file_free);
    g_clear_pointer(&self->debug, weft_elf_file_free);
    g_clear_pointer(&self->complaint, g_free);
}
