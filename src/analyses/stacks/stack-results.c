#include "stack-results.h"

#include <glib/gi18n.h>

WeftStackResults
weft_stack_results_of(const WeftResults *results)
{
    WeftStackResults self = {weft_results_get_history(results), weft_results_get_strings(results)};
    gsize size = 0;

    self.threads = (const WeftStackThreadRecord *)weft_results_get_records(results, WEFT_STACK_RECORDS_THREADS, &size);
    self.n_threads = (guint)(size / sizeof *self.threads);
    self.functions = (const WeftFunctionRecord *)weft_results_get_records(results, WEFT_STACK_RECORDS_FUNCTIONS, &size);
    self.n_functions = (guint)(size / sizeof *self.functions);
    self.levels = (const WeftAttribute *)weft_results_get_records(results, WEFT_STACK_RECORDS_LEVELS, &size);
    self.modules = (const WeftModuleRecord *)weft_results_get_records(results, WEFT_STACK_RECORDS_MODULES, &size);
    self.report = (const WeftStackReport *)weft_results_get_records(results, WEFT_STACK_RECORDS_REPORT, &size);
    return self;
}

static void
append_function(guint64 value, const WeftResults *results, GString *out)
{
    WeftStackResults stacks = weft_stack_results_of(results);
    const WeftFunctionRecord *function = &stacks.functions[weft_frame_get_function(value)];

    if (function->name != 0)
        g_string_append(out, weft_strings_get(stacks.strings, function->name));
    else
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", function->address);
}

static const WeftState states[] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_STATE_FRAME] = {"call", N_("Function"), WEFT_LOOK_HOLDER},
};

static const WeftAttributeType level_type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, G_N_ELEMENTS(states),
                                             append_function};

const WeftSchema weft_stack_schema = {&level_type, 1};
