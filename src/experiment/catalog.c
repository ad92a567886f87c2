#include "catalog.h"

#include "contribution.h"

typedef struct {
    gpointer owned;
    GDestroyNotify free_func;
} Kept;

struct WeftCatalog {
    GPtrArray *analyses;
    GPtrArray *outputs;
    GArray *kept;
    GPtrArray *contributions;
};

WeftCatalog *
weft_catalog_new(void)
{
    WeftCatalog *self = g_atomic_rc_box_new0(WeftCatalog);

    self->analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->outputs = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->contributions = g_ptr_array_new();
    self->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    return self;
}

static void
catalog_clear(gpointer data)
{
    WeftCatalog *self = data;

    for (guint i = self->kept->len; i > 0; i--)
        g_array_index(self->kept, Kept, i - 1).free_func(g_array_index(self->kept, Kept, i - 1).owned);
    g_array_unref(self->kept);
    g_ptr_array_unref(self->contributions);
    g_ptr_array_unref(self->outputs);
    g_ptr_array_unref(self->analyses);
}

WeftCatalog *
weft_catalog_ref(WeftCatalog *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_catalog_unref(WeftCatalog *self)
{
    g_atomic_rc_box_release_full(self, catalog_clear);
}

void
weft_catalog_add_analysis(WeftCatalog *self, const WeftAnalysis *analysis)
{
    g_ptr_array_add(self->analyses, (gpointer)analysis);
}

void
weft_catalog_add_output(WeftCatalog *self, const WeftOutput *output)
{
    g_ptr_array_add(self->outputs, (gpointer)output);
}

void
weft_catalog_add_outputs(WeftCatalog *self, const WeftOutput *outputs, gsize n_outputs)
{
    for (gsize i = 0; i < n_outputs; i++)
        weft_catalog_add_output(self, &outputs[i]);
}

void
weft_catalog_add_contribution(WeftCatalog *self, const WeftContribution *contribution)
{
    g_ptr_array_add(self->contributions, (gpointer)contribution);
}

GPtrArray *
weft_catalog_dup_contributions(const WeftCatalog *self, const WeftAnalysis *analysis)
{
    GPtrArray *found = g_ptr_array_new();

    for (guint i = 0; self != NULL && i < self->contributions->len; i++) {
        if (((const WeftContribution *)self->contributions->pdata[i])->to == analysis)
            g_ptr_array_add(found, self->contributions->pdata[i]);
    }
    return found;
}

gpointer
weft_catalog_keep(WeftCatalog *self, gpointer owned, GDestroyNotify free_func)
{
    g_array_append_vals(self->kept, &(Kept){owned, free_func}, 1);
    return owned;
}

gpointer
weft_catalog_copy(WeftCatalog *self, gconstpointer data, gsize size)
{
    return weft_catalog_keep(self, g_memdup2(data, size), g_free);
}

const char *
weft_catalog_printf(WeftCatalog *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    char *text = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return weft_catalog_keep(self, text, g_free);
}

const WeftAnalysis *const *
weft_catalog_get_analyses(const WeftCatalog *self)
{
    return (const WeftAnalysis *const *)self->analyses->pdata;
}

const WeftOutput *const *
weft_catalog_get_outputs(const WeftCatalog *self)
{
    return (const WeftOutput *const *)self->outputs->pdata;
}

const WeftAnalysis *
weft_catalog_find_analysis(const WeftCatalog *self, const char *id)
{
    for (guint i = 0; i < self->analyses->len; i++) {
        const WeftAnalysis *analysis = self->analyses->pdata[i];

        if (g_str_equal(analysis->id, id))
            return analysis;
    }
    return NULL;
}

static const WeftOutput *
find_output(const WeftCatalog *self, const char *id, gboolean is_table)
{
    for (guint i = 0; i < self->outputs->len; i++) {
        const WeftOutput *output = self->outputs->pdata[i];

        if ((output->kind == WEFT_OUTPUT_TABLE) == is_table && g_str_equal(output->id, id))
            return output;
    }
    return NULL;
}

void
weft_catalog_offer(WeftCatalog *self, const WeftOutput *output)
{
    if (find_output(self, output->id, output->kind == WEFT_OUTPUT_TABLE) == NULL)
        weft_catalog_add_output(self, weft_catalog_copy(self, output, sizeof *output));
}

const WeftOutput *
weft_catalog_find_view(const WeftCatalog *self, const char *id)
{
    return find_output(self, id, FALSE);
}

const WeftOutput *
weft_catalog_find_table(const WeftCatalog *self, const char *id)
{
    return find_output(self, id, TRUE);
}
