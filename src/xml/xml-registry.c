#include "xml-registry.h"

#include "order.h"
#include "paths.h"
#include "programs.h"
#include "xml-choices.h"

struct WeftXmlRegistry {
    GPtrArray *given;
    gboolean suits_any_trace;
    GArray *sources;
    GError *trouble;
};

static void
source_clear(gpointer data)
{
    WeftXmlSource *source = data;

    g_free(source->path);
    weft_xml_file_unref(source->file);
    g_clear_pointer(&source->last_good, weft_xml_file_unref);
}

WeftXmlRegistry *
weft_xml_registry_new(const char *const *given, gboolean suits_any_trace)
{
    WeftXmlRegistry *self = g_new0(WeftXmlRegistry, 1);

    self->given = g_ptr_array_new_with_free_func(g_free);
    self->suits_any_trace = suits_any_trace;
    for (; given != NULL && *given != NULL; given++)
        g_ptr_array_add(self->given, g_strdup(*given));
    weft_xml_registry_reload(self);
    return self;
}

void
weft_xml_registry_free(WeftXmlRegistry *self)
{
    g_ptr_array_unref(self->given);
    g_array_unref(self->sources);
    g_clear_error(&self->trouble);
    g_free(self);
}

char *
weft_xml_registry_dup_user_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "weft", "analyses", NULL);
}

static gboolean
is_same_path(const char *a, const char *b)
{
    g_autofree char *whole_a = g_canonicalize_filename(a, NULL);
    g_autofree char *whole_b = g_canonicalize_filename(b, NULL);

    return g_str_equal(whole_a, whole_b);
}

static WeftXmlSource *
find_source(const GArray *sources, const char *path)
{
    for (guint i = 0; sources != NULL && i < sources->len; i++) {
        if (is_same_path(g_array_index(sources, WeftXmlSource, i).path, path))
            return &g_array_index(sources, WeftXmlSource, i);
    }
    return NULL;
}

/* A shipped file goes by its name alone, which stays when Weft moves. */
static char *
dup_choice_name(const WeftXmlSource *source)
{
    return source->origin == WEFT_XML_SHIPPED ? g_path_get_basename(source->path)
                                              : g_canonicalize_filename(source->path, NULL);
}

typedef struct {
    GArray *sources;
    const GArray *earlier;
    const WeftXmlChoices *choices; /* or NULL */
} Scan;

static void
add_source(Scan *scan, const char *path, WeftXmlOrigin origin)
{
    const WeftXmlSource *twin = find_source(scan->sources, path);
    const WeftXmlSource *earlier = find_source(scan->earlier, path);

    if (twin != NULL && origin != WEFT_XML_GIVEN)
        return;
    if (twin != NULL)
        g_array_remove_index(scan->sources, (guint)(twin - &g_array_index(scan->sources, WeftXmlSource, 0)));

    WeftXmlSource source = {g_strdup(path), origin, .file = weft_xml_file_new_from_path(path)};
    g_autofree char *name = dup_choice_name(&source);
    WeftXmlFile *good = weft_xml_file_check(source.file, NULL) ? source.file
                        : earlier != NULL                      ? earlier->last_good
                                                               : NULL;

    source.is_enabled = origin == WEFT_XML_GIVEN
                            ? earlier == NULL || earlier->is_enabled
                            : scan->choices == NULL || !weft_xml_choices_has(scan->choices->disabled, name);
    source.last_good = good != NULL ? weft_xml_file_ref(good) : NULL;
    g_array_append_val(scan->sources, source);
}

/* Editors leave hidden files beside the one that is open. */
static void
add_folder(Scan *scan, const char *folder, WeftXmlOrigin origin)
{
    g_autoptr(GDir) dir = folder != NULL ? g_dir_open(folder, 0, NULL) : NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        if (*name != '.' && weft_path_has_ending(name, "xml"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, weft_compare_texts);
    for (guint i = 0; i < paths->len; i++)
        add_source(scan, paths->pdata[i], origin);
}

void
weft_xml_registry_reload(WeftXmlRegistry *self)
{
    g_clear_error(&self->trouble);

    g_autoptr(GArray) earlier = self->sources;
    g_autoptr(WeftXmlChoices) choices = weft_xml_choices_read(&self->trouble);
    g_autofree char *shipped = weft_programs_dup_analyses(NULL);
    g_autofree char *own = weft_xml_registry_dup_user_folder();
    Scan scan = {g_array_new(FALSE, FALSE, sizeof(WeftXmlSource)), earlier, choices};

    g_array_set_clear_func(scan.sources, source_clear);
    add_folder(&scan, shipped, WEFT_XML_SHIPPED);
    add_folder(&scan, own, WEFT_XML_IN_USER_FOLDER);
    for (guint i = 0; choices != NULL && i < choices->added->len; i++)
        add_source(&scan, choices->added->pdata[i], WEFT_XML_ADDED);
    for (guint i = 0; i < self->given->len; i++)
        add_source(&scan, self->given->pdata[i], WEFT_XML_GIVEN);
    self->sources = scan.sources;
}

const GArray *
weft_xml_registry_get_sources(const WeftXmlRegistry *self)
{
    return self->sources;
}

const char *
weft_xml_registry_get_trouble(const WeftXmlRegistry *self)
{
    return self->trouble != NULL ? self->trouble->message : NULL;
}

static void
forget_given(WeftXmlRegistry *self, const char *path)
{
    for (guint i = self->given->len; i > 0; i--) {
        if (is_same_path(self->given->pdata[i - 1], path))
            g_ptr_array_remove_index(self->given, i - 1);
    }
}

/* A file that was given stays so if the choice cannot be stored. */
static gboolean
choose_added(WeftXmlRegistry *self, const char *path, gboolean is_added, GError **error)
{
    g_autofree char *name = g_canonicalize_filename(path, NULL);

    if (!weft_xml_choices_store(name, is_added, TRUE, error))
        return FALSE;
    forget_given(self, name);
    weft_xml_registry_reload(self);
    return TRUE;
}

gboolean
weft_xml_registry_add(WeftXmlRegistry *self, const char *path, GError **error)
{
    const WeftXmlSource *known = find_source(self->sources, path);

    if (known != NULL && known->origin < WEFT_XML_ADDED)
        return weft_xml_registry_set_enabled(self, path, TRUE, error);
    return choose_added(self, path, TRUE, error);
}

gboolean
weft_xml_registry_remove(WeftXmlRegistry *self, const char *path, GError **error)
{
    return choose_added(self, path, FALSE, error);
}

gboolean
weft_xml_registry_set_enabled(WeftXmlRegistry *self, const char *path, gboolean is_enabled, GError **error)
{
    WeftXmlSource *source = find_source(self->sources, path);

    g_return_val_if_fail(source != NULL, FALSE);

    g_autofree char *name = dup_choice_name(source);

    if (source->origin == WEFT_XML_GIVEN) {
        source->is_enabled = is_enabled;
        return TRUE;
    }
    if (!weft_xml_choices_store(name, source->origin == WEFT_XML_ADDED, is_enabled, error))
        return FALSE;
    weft_xml_registry_reload(self);
    return TRUE;
}

WeftCatalog *
weft_xml_registry_build_catalog(const WeftXmlRegistry *self, GPtrArray *diagnostics)
{
    g_autofree WeftXmlOffer *offers = g_new(WeftXmlOffer, self->sources->len);
    guint count = 0;

    for (guint i = 0; i < self->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(self->sources, WeftXmlSource, i);

        if (source->is_enabled && source->last_good != NULL)
            offers[count++] = (WeftXmlOffer){source->last_good, source->origin == WEFT_XML_SHIPPED,
                                             source->origin == WEFT_XML_GIVEN && self->suits_any_trace};
    }
    return weft_xml_catalog_new(offers, count, diagnostics);
}
