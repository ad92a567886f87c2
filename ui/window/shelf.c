#include "shelf.h"

#include <stdlib.h>

struct WeftShelver {
    GMutex lock;
    GStrv given;
    GStrv lent;
    gboolean suits_any_trace;
    WeftXmlRegistry *registry; /* these two are made when they are first needed */
    WeftShelf *shelf;
};

static void
source_clear(gpointer data)
{
    WeftXmlSource *source = data;

    g_free(source->path);
    weft_xml_file_unref(source->file);
    g_clear_pointer(&source->last_good, weft_xml_file_unref);
}

static WeftShelf *
shelf_new(const WeftXmlRegistry *registry)
{
    WeftShelf *self = g_atomic_rc_box_new(WeftShelf);
    const GArray *sources = weft_xml_registry_get_sources(registry);

    self->diagnostics = weft_xml_diagnostics_new();
    self->catalog = weft_xml_registry_build_catalog(registry, self->diagnostics);
    self->trouble = g_strdup(weft_xml_registry_get_trouble(registry));
    self->targets = g_ptr_array_new_with_free_func(free);
    self->sources = g_array_new(FALSE, FALSE, sizeof(WeftXmlSource));
    g_array_set_clear_func(self->sources, source_clear);
    for (guint i = 0; i < sources->len; i++) {
        WeftXmlSource source = g_array_index(sources, WeftXmlSource, i);
        char *target = g_file_test(source.path, G_FILE_TEST_IS_SYMLINK) ? realpath(source.path, NULL) : NULL;

        source.path = g_strdup(source.path);
        weft_xml_file_ref(source.file);
        if (source.last_good != NULL)
            weft_xml_file_ref(source.last_good);
        g_array_append_val(self->sources, source);
        if (target != NULL)
            g_ptr_array_add(self->targets, target);
    }
    return self;
}

static void
shelf_clear(gpointer data)
{
    WeftShelf *self = data;

    weft_catalog_unref(self->catalog);
    g_array_unref(self->sources);
    g_ptr_array_unref(self->diagnostics);
    g_ptr_array_unref(self->targets);
    g_free(self->trouble);
}

WeftShelf *
weft_shelf_ref(WeftShelf *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_shelf_unref(WeftShelf *self)
{
    g_atomic_rc_box_release_full(self, shelf_clear);
}

static const WeftXmlSource *
find_source(const GArray *sources, const char *path)
{
    for (guint i = 0; i < sources->len; i++) {
        if (g_strcmp0(g_array_index(sources, WeftXmlSource, i).path, path) == 0)
            return &g_array_index(sources, WeftXmlSource, i);
    }
    return NULL;
}

const WeftXmlSource *
weft_shelf_find(const WeftShelf *self, const char *path)
{
    return find_source(self->sources, path);
}

const WeftXmlDiagnostic *
weft_shelf_find_error(const WeftShelf *self, const WeftXmlSource *source)
{
    const GPtrArray *lists[] = {weft_xml_file_get_diagnostics(source->file), self->diagnostics};

    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const WeftXmlDiagnostic *one = lists[list]->pdata[i];

            if (one->severity == WEFT_XML_ERROR && g_str_equal(one->file, source->path))
                return one;
        }
    }
    return NULL;
}

WeftShelver *
weft_shelver_new(const char *const *given, gboolean suits_any_trace)
{
    WeftShelver *self = g_atomic_rc_box_new0(WeftShelver);

    g_mutex_init(&self->lock);
    self->given = given != NULL ? g_strdupv((GStrv)given) : g_new0(char *, 1);
    self->lent = g_new0(char *, 1);
    self->suits_any_trace = suits_any_trace;
    return self;
}

static void
shelver_clear(gpointer data)
{
    WeftShelver *self = data;

    g_mutex_clear(&self->lock);
    g_strfreev(self->given);
    g_strfreev(self->lent);
    g_clear_pointer(&self->registry, weft_xml_registry_free);
    g_clear_pointer(&self->shelf, weft_shelf_unref);
}

WeftShelver *
weft_shelver_ref(WeftShelver *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_shelver_unref(WeftShelver *self)
{
    g_atomic_rc_box_release_full(self, shelver_clear);
}

static WeftXmlRegistry *
get_registry(WeftShelver *self)
{
    if (self->registry != NULL)
        return self->registry;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_addv(builder, (const char **)self->lent);
    g_strv_builder_addv(builder, (const char **)self->given);

    g_auto(GStrv) paths = g_strv_builder_end(builder);

    self->registry = weft_xml_registry_new((const char *const *)paths, self->suits_any_trace);
    return self->registry;
}

gboolean
weft_shelver_lend(WeftShelver *self, const char *const *paths)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    if (g_strv_equal(paths, (const char *const *)self->lent))
        return FALSE;
    g_strfreev(self->lent);
    self->lent = g_strdupv((GStrv)paths);
    g_clear_pointer(&self->registry, weft_xml_registry_free);
    g_clear_pointer(&self->shelf, weft_shelf_unref);
    return TRUE;
}

static gboolean
remove_source(WeftXmlRegistry *registry, const WeftXmlSource *source, GError **error)
{
    g_autofree char *path = g_strdup(source->path);
    g_autoptr(GFile) file = g_file_new_for_path(path);

    return (source->origin != WEFT_XML_IN_USER_FOLDER || g_file_trash(file, NULL, error)) &&
           weft_xml_registry_remove(registry, path, error);
}

gboolean
weft_shelver_apply(WeftShelver *self, WeftShelfChange change, const char *path, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    WeftXmlRegistry *registry = get_registry(self);
    const WeftXmlSource *source = find_source(weft_xml_registry_get_sources(registry), path);

    g_clear_pointer(&self->shelf, weft_shelf_unref);
    if (change == WEFT_SHELF_ADD)
        return weft_xml_registry_add(registry, path, error);
    if (change == WEFT_SHELF_REREAD || source == NULL) {
        weft_xml_registry_reload(registry);
        return TRUE;
    }
    if (change == WEFT_SHELF_REMOVE)
        return remove_source(registry, source, error);
    return weft_xml_registry_set_enabled(registry, path, change == WEFT_SHELF_ENABLE, error);
}

WeftShelf *
weft_shelver_dup_shelf(WeftShelver *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

    if (self->shelf == NULL)
        self->shelf = shelf_new(get_registry(self));
    return weft_shelf_ref(self->shelf);
}

gboolean
weft_shelver_suits_any_trace(const WeftShelver *self)
{
    return self->suits_any_trace;
}
