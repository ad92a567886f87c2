#include "stack-results.h"

#include "naming.h"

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
    self.flows = weft_results_get_links(results);
    return self;
}

static const char *
get_optional(const WeftStackResults *self, guint32 text)
{
    return text != 0 ? weft_strings_get(self->strings, text) : NULL;
}

const WeftSymbol *
weft_stack_results_resolve(const WeftStackResults *self, const WeftFunctionRecord *function, WeftSymbolizer *symbolizer,
                           WeftAddressKind kind)
{
    const WeftModuleRecord *record = &self->modules[function->module];
    WeftModule module = {weft_strings_get(self->strings, record->path),
                         get_optional(self, record->build_id),
                         get_optional(self, record->debug_link),
                         record->debug_link_crc,
                         record->is_pic != 0,
                         record->base,
                         record->size,
                         (gint32)function->process};

    if (function->module == 0 && function->address >= WEFT_FIRST_KERNEL_ADDRESS)
        return weft_symbolizer_resolve_kernel(symbolizer, function->address, kind);
    if (module.size == WEFT_MODULE_UNMEASURED)
        module.size = weft_symbolizer_measure(symbolizer, &module);
    if (function->module == 0 || (module.size != 0 && function->address - module.base >= module.size))
        return weft_symbolizer_resolve_bare(symbolizer, module.pid, function->address, kind);
    return weft_symbolizer_resolve(symbolizer, &module, function->address, kind);
}

WeftCallSite
weft_stack_results_describe_site(const WeftStackResults *self, guint32 number, WeftSymbolizer *symbolizer)
{
    if (number == 0)
        return (WeftCallSite){0};

    const WeftSymbol *symbol =
        weft_stack_results_resolve(self, &self->functions[number], symbolizer, WEFT_ADDRESS_RETURN);
    WeftCallSite site = {symbol->label, symbol->library};

    site.file = weft_symbolizer_get_source(symbolizer, symbol, &site.line);
    return site;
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
    [WEFT_STATE_LEAF] = {"syscall", N_("System call"), WEFT_LOOK_KERNEL},
};

static const WeftAttributeType types[] = {
    [WEFT_STACK_TYPE_LEVEL] = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, G_N_ELEMENTS(states), append_function},
    [WEFT_STACK_TYPE_CYCLES] = {WEFT_VALUE_INTEGER},
};

const WeftSchema weft_stack_schema = {types, G_N_ELEMENTS(types)};

gint64
weft_stack_results_count_cycles(const WeftStackResults *self, const WeftStackThreadRecord *thread, WeftRange range)
{
    WeftInterval first = {0}, last = {0};

    if (thread->cycles == WEFT_ATTRIBUTE_ROOT)
        return -1;

    gint64 last_ns = weft_history_get_extent(self->history, thread->cycles).end_ns - 1;

    weft_history_get_at(self->history, thread->cycles, MIN(range.start_ns, last_ns), &first);
    weft_history_get_at(self->history, thread->cycles, MIN(range.end_ns, last_ns), &last);
    return (gint64)((last.value - first.value) & G_MAXINT64);
}
