#include "sample-scene.h"

#include "builtins.h"
#include "cache-scratch.h"
#include "loader.h"
#include "row-list.h"
#include "samples.h"

WeftScene *
load_scene(const char *path)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autoptr(GPtrArray) analyses = weft_scene_dup_default_analyses(catalog);
    g_autoptr(GError) error = NULL;
    WeftLoadRequest request = {(const char *[]){path, NULL}, (const WeftAnalysis *const *)analyses->pdata,
                               .catalog = catalog};
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return weft_scene_new_default(experiment);
}

WeftScene *
load_sample_scene(const char *name)
{
    g_autofree char *path = weft_sample_dup_path(name);

    return load_scene(path);
}

const WeftRow *
find_thread_row(const WeftScene *scene, const char *name)
{
    const WeftTimeline *timeline = weft_scene_get_thread_view(scene)->timeline;
    g_autoptr(GArray) rows = weft_rows_search(timeline, name);

    g_assert_cmpuint(rows->len, ==, 1);
    return weft_timeline_get_row(timeline, g_array_index(rows, guint, 0));
}
