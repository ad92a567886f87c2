#include "stack-set.h"

#include "naming.h"
#include "stack-analysis.h"

static guint
function_hash(gconstpointer data)
{
    const WeftFunction *function = data;

    return g_str_hash(function->name) + function->line;
}

static gboolean
function_equal(gconstpointer a, gconstpointer b)
{
    const WeftFunction *first = a;
    const WeftFunction *second = b;

    return first->line == second->line && g_str_equal(first->name, second->name) &&
           g_str_equal(first->library, second->library) && g_str_equal(first->file, second->file);
}

static WeftFunction
describe(WeftSymbolizer *symbolizer, const WeftStackResults *stacks, const WeftFunctionRecord *record)
{
    if (record->name != 0)
        return (WeftFunction){0, weft_strings_get(stacks->strings, record->name),
                              weft_strings_get(stacks->strings, record->library),
                              weft_strings_get(stacks->strings, record->file), record->line};

    const WeftSymbol *symbol = weft_stack_results_resolve(stacks, record, symbolizer, WEFT_ADDRESS_EXACT);
    guint line = 0;
    const char *file = weft_symbolizer_get_source(symbolizer, symbol, &line);

    return (WeftFunction){0,
                          symbol->label,
                          symbol->library != NULL ? symbol->library : "",
                          file != NULL ? file : "",
                          file != NULL ? line : 0,
                          symbol->function == NULL && record->module != 0
                              ? weft_strings_get(stacks->strings, stacks->modules[record->module].path)
                              : NULL};
}

static void
name_functions(WeftStackSet *self, WeftStackPart *part, GHashTable *known)
{
    part->functions = g_new0(const WeftFunction *, part->stacks.n_functions);
    for (guint i = 1; i < part->stacks.n_functions; i++) {
        WeftFunction wanted = describe(self->symbolizer, &part->stacks, &part->stacks.functions[i]);
        WeftFunction *function = g_hash_table_lookup(known, &wanted);

        if (function == NULL) {
            wanted.index = self->functions->len;
            wanted.name_hash = g_str_hash(wanted.name);
            function = g_memdup2(&wanted, sizeof wanted);
            g_ptr_array_add(self->functions, function);
            g_hash_table_add(known, function);
        }
        part->functions[i] = function;
    }
}

WeftStackSet *
weft_stack_set_new(WeftExperiment *experiment)
{
    WeftStackSet *self = g_new(WeftStackSet, 1);
    g_autoptr(GHashTable) known = g_hash_table_new(function_hash, function_equal);

    *self = (WeftStackSet){weft_experiment_ref(experiment), g_array_new(FALSE, FALSE, sizeof(WeftStackPart)),
                           g_ptr_array_new_with_free_func(g_free), weft_kernel_results_list(experiment),
                           weft_naming_dup_symbolizer(experiment)};
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_stack_analysis, i);
        guint host = weft_experiment_get_trace(experiment, i)->host;

        if (results == NULL)
            continue;

        WeftStackPart part = {i, host, weft_stack_results_of(results), weft_kernel_results_find(self->kernels, host)};

        name_functions(self, &part, known);
        g_array_append_val(self->parts, part);
    }
    self->problems = weft_symbolizer_dup_problems(self->symbolizer);
    return self;
}

void
weft_stack_set_free(WeftStackSet *self)
{
    for (guint i = 0; i < self->parts->len; i++)
        g_free((gpointer)g_array_index(self->parts, WeftStackPart, i).functions);
    g_array_unref(self->parts);
    g_ptr_array_unref(self->functions);
    g_array_unref(self->kernels);
    g_ptr_array_unref(self->problems);
    weft_symbolizer_unref(self->symbolizer);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

WeftAttribute
weft_stack_part_get_kernel_state(const WeftStackPart *self, const WeftStackThreadRecord *thread)
{
    if (self->kernel == NULL || thread->kernel_thread == WEFT_NOBODY ||
        thread->kernel_thread >= self->kernel->end_thread)
        return WEFT_ATTRIBUTE_ROOT;
    return self->kernel->threads[thread->kernel_thread].folder + WEFT_THREAD_STATE;
}
