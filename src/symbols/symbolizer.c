#include "symbolizer.h"

#include "image.h"
#include "symbol-list.h"

#include <glib/gi18n.h>
#include <xxhash.h>

struct WeftSymbolizer {
    WeftSymbolPlaces *places;
    WeftImage *kernel;

    GMutex lock;           /* guards the tables; never held while a file is read */
    GHashTable *modules;   /* from the image's WeftModule to the image */
    GHashTable *processes; /* from its pid to the image */
};

static guint
hash_module(gconstpointer data)
{
    const WeftModule *module = data;

    return (guint)XXH3_64bits(module->path, strlen(module->path));
}

static gboolean
are_same_binary(gconstpointer a, gconstpointer b)
{
    const WeftModule *left = a;
    const WeftModule *right = b;

    return g_str_equal(left->path, right->path) && g_strcmp0(left->build_id, right->build_id) == 0 &&
           left->debug_link_crc == right->debug_link_crc && !left->is_pic == !right->is_pic;
}

WeftSymbolizer *
weft_symbolizer_new_take(WeftSymbolPlaces *places)
{
    WeftSymbolizer *self = g_atomic_rc_box_new0(WeftSymbolizer);

    g_mutex_init(&self->lock);
    self->places = places;
    self->kernel = weft_image_new_for_kernel(places);
    self->modules = g_hash_table_new_full(hash_module, are_same_binary, NULL, (GDestroyNotify)weft_image_free);
    self->processes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)weft_image_free);
    return self;
}

static void
symbolizer_clear(gpointer data)
{
    WeftSymbolizer *self = data;

    g_hash_table_unref(self->modules);
    g_hash_table_unref(self->processes);
    weft_image_free(self->kernel);
    weft_symbol_places_free(self->places);
    g_mutex_clear(&self->lock);
}

WeftSymbolizer *
weft_symbolizer_ref(WeftSymbolizer *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_symbolizer_unref(WeftSymbolizer *self)
{
    g_atomic_rc_box_release_full(self, symbolizer_clear);
}

static WeftImage *
get_module_image(WeftSymbolizer *self, const WeftModule *module)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    WeftImage *image = g_hash_table_lookup(self->modules, module);

    if (image == NULL) {
        image = weft_image_new_for_module(self->places, module);
        g_hash_table_insert(self->modules, (gpointer)weft_image_get_module(image), image);
    }
    return image;
}

static WeftImage *
get_process_image(WeftSymbolizer *self, gint64 pid)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    WeftImage *image = g_hash_table_lookup(self->processes, &pid);

    if (image == NULL) {
        image = weft_image_new_for_process(self->places, pid);
        g_hash_table_insert(self->processes, (gpointer)&weft_image_get_module(image)->pid, image);
    }
    return image;
}

static gboolean
has_perf_map(WeftSymbolizer *self, gint64 pid, guint64 address)
{
    const GPtrArray *lists = weft_symbol_places_get_lists(self->places);

    for (guint i = 0; i < lists->len; i++) {
        const WeftSymbolList *list = lists->pdata[i];

        if (list->kind == WEFT_SYMBOL_LIST_PERF_MAP && (list->pid < 0 || list->pid == pid) &&
            weft_symbol_table_find(list->table, address) != NULL)
            return TRUE;
    }
    return FALSE;
}

const WeftSymbol *
weft_symbolizer_resolve(WeftSymbolizer *self, const WeftModule *module, guint64 address, WeftAddressKind kind)
{
    /* perf gives the memory of a JIT compiler as a module, such as "//anon". */
    if (module->path == NULL || *module->path == '\0' || address < module->base ||
        (module->build_id == NULL && has_perf_map(self, module->pid, address - (kind == WEFT_ADDRESS_RETURN))))
        return weft_symbolizer_resolve_bare(self, module->pid, address, kind);
    return weft_image_resolve(get_module_image(self, module), address - module->base, module->is_pic ? 0 : module->base,
                              kind);
}

const WeftSymbol *
weft_symbolizer_resolve_bare(WeftSymbolizer *self, gint64 pid, guint64 address, WeftAddressKind kind)
{
    const GPtrArray *binaries = weft_symbol_places_get_binaries(self->places);

    for (guint i = 0; i < binaries->len; i++) {
        const WeftElfFile *file = binaries->pdata[i];
        WeftModule module = {file->path, file->build_id};

        if (file->is_fixed && address - file->start < file->size)
            return weft_image_resolve(get_module_image(self, &module), address - file->start, file->start, kind);
    }
    return weft_image_resolve(get_process_image(self, pid), address, 0, kind);
}

const WeftSymbol *
weft_symbolizer_resolve_kernel(WeftSymbolizer *self, guint64 address, WeftAddressKind kind)
{
    return weft_image_resolve(self->kernel, address, 0, kind);
}

const char *
weft_symbolizer_get_source(G_GNUC_UNUSED WeftSymbolizer *self, const WeftSymbol *symbol, guint *line)
{
    return weft_image_get_source(symbol, line);
}

guint64
weft_symbolizer_measure(WeftSymbolizer *self, const WeftModule *module)
{
    return weft_image_get_size(get_module_image(self, module));
}

static int
compare_problems(gconstpointer a, gconstpointer b)
{
    const WeftModuleProblem *left = *(WeftModuleProblem *const *)a;
    const WeftModuleProblem *right = *(WeftModuleProblem *const *)b;
    int order = strcmp(left->path, right->path);

    return order != 0 ? order : g_strcmp0(left->build_id, right->build_id);
}

GPtrArray *
weft_symbolizer_dup_problems(WeftSymbolizer *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    GPtrArray *problems = g_ptr_array_new();
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, self->modules);
    for (gpointer image; g_hash_table_iter_next(&iter, NULL, &image);) {
        const WeftModuleProblem *problem = weft_image_get_problem(image);

        if (problem != NULL)
            g_ptr_array_add(problems, (gpointer)problem);
    }
    g_ptr_array_sort(problems, compare_problems);
    return problems;
}

/* One of the right name and another build is named in that module's problem. */
static gboolean
is_stray(WeftSymbolizer *self, const WeftElfFile *file)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    g_autofree char *name = g_path_get_basename(file->path);
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, self->modules);
    for (gpointer key; g_hash_table_iter_next(&iter, &key, NULL);) {
        const WeftModule *module = key;
        g_autofree char *own_name = g_path_get_basename(module->path);

        if (g_strcmp0(module->build_id, file->build_id) == 0 || g_str_equal(own_name, name) ||
            g_strcmp0(module->debug_link, name) == 0)
            return FALSE;
    }
    return file->build_id != NULL;
}

GStrv
weft_symbolizer_dup_warnings(WeftSymbolizer *self)
{
    g_autoptr(GPtrArray) problems = weft_symbolizer_dup_problems(self);
    const GPtrArray *binaries = weft_symbol_places_get_binaries(self->places);
    g_auto(GStrv) of_places = weft_symbol_places_dup_warnings(self->places);
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();

    g_strv_builder_addv(warnings, (const char **)of_places);
    for (guint i = 0; problems->len > 0 && i < binaries->len; i++) {
        const WeftElfFile *file = binaries->pdata[i];

        if (is_stray(self, file)) {
            g_autofree char *text = g_strdup_printf(_("%s was not used: no binary that is needed has its build id, %s"),
                                                    file->path, file->build_id);

            g_strv_builder_add(warnings, text);
        }
    }
    return g_strv_builder_end(warnings);
}
