#include "cache-scratch.h"

WeftScratch *
weft_scratch_new_with_cache(void)
{
    WeftScratch *scratch = weft_scratch_new();
    g_autofree char *cache = g_build_filename(scratch, "cache", NULL);

    g_setenv("WEFT_CACHE_DIR", cache, TRUE);
    g_unsetenv("WEFT_CACHE_LIMIT");
    return scratch;
}

GPtrArray *
weft_scratch_list_cache(void)
{
    g_autoptr(GDir) folder = g_dir_open(g_getenv("WEFT_CACHE_DIR"), 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
        g_ptr_array_add(paths, g_build_filename(g_getenv("WEFT_CACHE_DIR"), name, NULL));
    return paths;
}
