#include "symbol-choices.h"

struct _WeftSymbolChoices {
    GObject parent;
    GPtrArray *paths;
    char *sysroot;
};

struct WeftNamer {
    GStrv paths;
    char *sysroot;
    WeftSymbolizer *symbolizer;
    guint n_traces;
};

G_DEFINE_FINAL_TYPE(WeftSymbolChoices, weft_symbol_choices, G_TYPE_OBJECT)

static guint changed_signal;

const char *const *
weft_symbol_choices_get_paths(WeftSymbolChoices *self)
{
    return (const char *const *)self->paths->pdata;
}

const char *
weft_symbol_choices_get_sysroot(WeftSymbolChoices *self)
{
    return self->sysroot;
}

static void
forget(WeftSymbolChoices *self, const char *path)
{
    guint index;

    if (g_ptr_array_find_with_equal_func(self->paths, path, g_str_equal, &index))
        g_ptr_array_remove_index(self->paths, index);
}

void
weft_symbol_choices_add(WeftSymbolChoices *self, const char *path)
{
    char *whole = g_canonicalize_filename(path, NULL);

    forget(self, whole);
    g_ptr_array_insert(self->paths, 0, whole);
    g_signal_emit(self, changed_signal, 0);
}

void
weft_symbol_choices_remove(WeftSymbolChoices *self, const char *path)
{
    forget(self, path);
    g_signal_emit(self, changed_signal, 0);
}

void
weft_symbol_choices_set_sysroot(WeftSymbolChoices *self, const char *path)
{
    g_autofree char *old = self->sysroot;

    self->sysroot = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
    g_signal_emit(self, changed_signal, 0);
}

void
weft_symbol_choices_start_over(WeftSymbolChoices *self)
{
    g_ptr_array_set_size(self->paths, 0);
    g_clear_pointer(&self->sysroot, g_free);
}

static void
weft_symbol_choices_finalize(GObject *object)
{
    g_ptr_array_unref(WEFT_SYMBOL_CHOICES(object)->paths);
    g_free(WEFT_SYMBOL_CHOICES(object)->sysroot);
    G_OBJECT_CLASS(weft_symbol_choices_parent_class)->finalize(object);
}

static void
weft_symbol_choices_class_init(WeftSymbolChoicesClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_symbol_choices_finalize;
    changed_signal =
        g_signal_new("changed", WEFT_TYPE_SYMBOL_CHOICES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_symbol_choices_init(WeftSymbolChoices *self)
{
    self->paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

WeftNamer *
weft_namer_new(WeftSymbolChoices *choices)
{
    return g_memdup2(&(WeftNamer){g_strdupv((GStrv)choices->paths->pdata), g_strdup(choices->sysroot)},
                     sizeof(WeftNamer));
}

void
weft_namer_free(WeftNamer *self)
{
    g_strfreev(self->paths);
    g_free(self->sysroot);
    g_clear_pointer(&self->symbolizer, weft_symbolizer_unref);
    g_free(self);
}

/* A place that cannot be used does not keep the others from being so. */
static WeftSymbolPlaces *
read_places(const WeftNamer *self)
{
    WeftSymbolPlaces *places = weft_symbol_places_new();
    g_autoptr(GError) error = NULL;

    if (self->sysroot != NULL && !weft_symbol_places_set_sysroot(places, self->sysroot, &error))
        weft_symbol_places_warn(places, error->message);
    for (char **path = self->paths; *path != NULL; path++) {
        g_clear_error(&error);
        if (!weft_symbol_places_add(places, *path, &error))
            weft_symbol_places_warn(places, error->message);
    }
    return places;
}

void
weft_namer_equip(WeftNamer *self, WeftExperiment *experiment)
{
    if (self->symbolizer == NULL || self->n_traces != weft_experiment_get_n_traces(experiment)) {
        g_clear_pointer(&self->symbolizer, weft_symbolizer_unref);
        self->symbolizer = weft_naming_new_symbolizer_take(read_places(self), experiment);
        self->n_traces = weft_experiment_get_n_traces(experiment);
    }
    weft_naming_set_symbolizer(experiment, self->symbolizer);
}
