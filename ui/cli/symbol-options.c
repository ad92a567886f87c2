#include "symbol-options.h"

#include "console.h"
#include "naming.h"

WeftSymbolPlaces *
weft_symbol_options_read(const WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftSymbolPlaces) places = weft_symbol_places_new();
    const char *sysroot = weft_invocation_get(invocation, WEFT_OPTION_SYSROOT);

    if (sysroot != NULL && !weft_symbol_places_set_sysroot(places, sysroot, error))
        return NULL;
    for (const char *const *path = weft_invocation_get_all(invocation, WEFT_OPTION_SYMBOLS);
         path != NULL && *path != NULL; path++) {
        if (!weft_symbol_places_add(places, *path, error))
            return NULL;
    }
    return g_steal_pointer(&places);
}

void
weft_symbol_options_apply(WeftSymbolPlaces *places, WeftExperiment *experiment)
{
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_new_symbolizer_take(places, experiment);

    weft_naming_set_symbolizer(experiment, symbolizer);
    weft_naming_look_up_all(experiment);

    g_autoptr(GPtrArray) problems = weft_naming_dup_problems(symbolizer);
    g_auto(GStrv) warnings = weft_symbolizer_dup_warnings(symbolizer);

    for (char **warning = warnings; *warning != NULL; warning++)
        weft_console_warn(*warning);
    for (guint i = 0; i < problems->len; i++)
        weft_console_warn(((const WeftModuleProblem *)problems->pdata[i])->message);
}
