#include "exportable.h"

#define KEY "weft-exportable"
#define VIEWPOINT_KEY "weft-exported-viewpoint"

typedef struct {
    WeftRecipeKind kind;
    WeftRecipeFunc fill;
} Exportable;

static const Exportable *
get_exportable(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), KEY);
}

void
weft_widget_make_exportable(GtkWidget *widget, WeftRecipeKind kind, WeftRecipeFunc fill)
{
    g_object_set_data_full(G_OBJECT(widget), KEY, g_memdup2(&(Exportable){kind, fill}, sizeof(Exportable)), g_free);
}

GtkWidget *
weft_widget_find_exportable(GtkWidget *widget)
{
    while (widget != NULL && get_exportable(widget) == NULL)
        widget = gtk_widget_get_parent(widget);
    return widget;
}

void
weft_widget_export_from(GtkWidget *widget, WeftViewpoint *viewpoint)
{
    g_object_set_data(G_OBJECT(widget), VIEWPOINT_KEY, viewpoint);
}

static WeftViewpoint *
find_viewpoint(GtkWidget *widget, WeftViewpoint *fallback)
{
    for (; widget != NULL; widget = gtk_widget_get_parent(widget)) {
        if (g_object_get_data(G_OBJECT(widget), VIEWPOINT_KEY) != NULL)
            return g_object_get_data(G_OBJECT(widget), VIEWPOINT_KEY);
    }
    return fallback;
}

static void
collect(GtkWidget *widget, GPtrArray *found)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    if (get_exportable(widget) != NULL)
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        collect(child, found);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    get_exportable(widget)->fill(widget, recipe);
    recipe->width = (guint)gtk_widget_get_width(widget);
}

GPtrArray *
weft_widget_dup_recipes(GtkWidget *root, WeftViewpoint *viewpoint, GtkWidget *widget, guint *current)
{
    GPtrArray *recipes = g_ptr_array_new_with_free_func((GDestroyNotify)weft_recipe_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(WeftRecipe) all = weft_recipe_new(viewpoint, WEFT_RECIPE_SECTION);

    collect(root, found);
    for (guint i = 0; i < found->len; i++) {
        if (get_exportable(found->pdata[i])->kind == WEFT_RECIPE_SECTION &&
            find_viewpoint(found->pdata[i], viewpoint) == viewpoint)
            fill_recipe(found->pdata[i], all);
    }
    if (all->ids->len > 1 && weft_recipe_finish(all))
        g_ptr_array_add(recipes, g_steal_pointer(&all));
    *current = 0;
    for (guint i = 0; i < found->len; i++) {
        g_autoptr(WeftRecipe) recipe =
            weft_recipe_new(find_viewpoint(found->pdata[i], viewpoint), get_exportable(found->pdata[i])->kind);

        fill_recipe(found->pdata[i], recipe);
        if (!weft_recipe_finish(recipe))
            continue;
        if (found->pdata[i] == widget)
            *current = recipes->len;
        g_ptr_array_add(recipes, g_steal_pointer(&recipe));
    }
    return recipes;
}
