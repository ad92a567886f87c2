#include "stack-pass.h"

typedef struct {
    WeftFunctionRecord record; /* without its module, which a later dump may yet tell */
    guint64 map_version;
    gint64 first_seen_ns;
    guint32 number;
} Function;

static guint
function_hash(gconstpointer data)
{
    const Function *function = data;
    const WeftFunctionRecord *record = &function->record;

    return (guint)(record->address + (guint64)record->process * 8191 + function->map_version * 524287) +
           record->name * 131 + record->file * 31 + record->line;
}

static gboolean
function_equal(gconstpointer a, gconstpointer b)
{
    const Function *first = a;
    const Function *second = b;

    return memcmp(&first->record, &second->record, sizeof first->record) == 0 &&
           first->map_version == second->map_version;
}

void
weft_stack_functions_init(WeftStackPass *self)
{
    self->map = weft_address_map_new();
    self->functions = g_ptr_array_new_with_free_func(g_free);
    self->function_set = g_hash_table_new(function_hash, function_equal);
}

void
weft_stack_functions_clear(WeftStackPass *self)
{
    g_hash_table_unref(self->function_set);
    g_ptr_array_unref(self->functions);
    weft_address_map_free(self->map);
}

static guint32
number_function(WeftStackPass *self, Function wanted)
{
    Function *function = g_hash_table_lookup(self->function_set, &wanted);

    if (function == NULL) {
        wanted.number = self->functions->len + 1;
        function = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(self->functions, function);
        g_hash_table_add(self->function_set, function);
    }
    return function->number;
}

guint32
weft_stack_functions_find_address(WeftStackPass *self, const WeftStackProcess *process, guint64 address, gint64 time_ns)
{
    guint32 *number =
        &self->recent_functions[(address + (guint64)process->id) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >>
                                (64 - WEFT_RECENT_FUNCTION_BITS)];
    const Function *recent = *number != 0 ? self->functions->pdata[*number - 1] : NULL;

    if (recent == NULL || recent->record.address != address || recent->record.process != process->id ||
        recent->map_version != process->map_version)
        *number = number_function(self, (Function){{address, process->id}, process->map_version, time_ns});
    return *number;
}

guint32
weft_stack_functions_find_name(WeftStackPass *self, const char *name)
{
    return number_function(self, (Function){{.name = weft_stack_pass_intern(self, name)}});
}

guint32
weft_stack_functions_find_in_library(WeftStackPass *self, const char *name, const char *library)
{
    Function wanted = {.record.name = weft_stack_pass_intern(self, name)};

    wanted.record.library = weft_stack_pass_intern(self, library);
    return number_function(self, wanted);
}

guint32
weft_stack_functions_find(WeftStackPass *self, const WeftStackProcess *process, const WeftStackEvent *event)
{
    if (event->meaning.source != WEFT_SOURCE_PYTHON)
        return weft_stack_functions_find_address(self, process, weft_stack_event_get(event, WEFT_STACK_FIELD_ADDRESS),
                                                 event->time_ns);

    const char *name = weft_stack_event_get_text(event, WEFT_STACK_FIELD_CODE_NAME);
    Function wanted = {.record.line = (guint32)weft_stack_event_get(event, WEFT_STACK_FIELD_CODE_LINE)};

    wanted.record.name = weft_stack_pass_intern(self, *name != '\0' ? name : "<module>");
    wanted.record.file = weft_stack_pass_intern(self, weft_stack_event_get_text(event, WEFT_STACK_FIELD_CODE_FILE));
    return number_function(self, wanted);
}

static void
add_module(WeftStackPass *self, WeftStackProcess *process, const WeftStackEvent *event)
{
    gboolean is_old = !weft_stack_event_has(event, WEFT_STACK_FIELD_PATH);
    WeftModule module = {
        .path = weft_stack_event_get_text(event, is_old ? WEFT_STACK_FIELD_OLD_PATH : WEFT_STACK_FIELD_PATH),
        .is_pic = !weft_stack_event_has(event, WEFT_STACK_FIELD_IS_PIC) ||
                  weft_stack_event_get(event, WEFT_STACK_FIELD_IS_PIC) != 0,
        .base = weft_stack_event_get(event, WEFT_STACK_FIELD_BASE),
        .size = weft_stack_event_has(event, WEFT_STACK_FIELD_SIZE) ? weft_stack_event_get(event, WEFT_STACK_FIELD_SIZE)
                                                                   : WEFT_MODULE_UNMEASURED,
        .pid = process->id,
    };

    process->has_load_events |= event->meaning.kind == WEFT_STACK_EVENT_LOAD;
    if (event->meaning.kind == WEFT_STACK_EVENT_DUMPED)
        weft_address_map_add_dumped(self->map, &module, event->time_ns);
    else if (event->meaning.kind == WEFT_STACK_EVENT_LOAD || !process->has_load_events)
        weft_address_map_load_late(self->map, &module, event->time_ns);
}

void
weft_stack_functions_update_map(WeftStackPass *self, const WeftStackEvent *event)
{
    WeftOrigin origin = weft_stack_event_get_origin(event);
    WeftStackProcess *process = weft_stack_threads_find_process(self, &origin);
    guint64 base = weft_stack_event_get(event, WEFT_STACK_FIELD_BASE);
    g_autoptr(GByteArray) build_id = NULL;

    if (process->id == WEFT_UNKNOWN_ID) {
        self->report.n_without_process++;
        return;
    }
    process->map_version++;
    switch (event->meaning.kind) {
    case WEFT_STACK_EVENT_DUMP:
        if (weft_stack_threads_check_exec(self, process, event))
            weft_address_map_exec(self->map, process->id, event->time_ns);
        weft_address_map_begin_dump(self->map, process->id, event->time_ns);
        break;
    case WEFT_STACK_EVENT_UNLOAD:
        weft_address_map_unload(self->map, process->id, base, event->time_ns);
        break;
    case WEFT_STACK_EVENT_BUILD_ID:
        build_id = weft_stack_event_dup_build_id(event);
        weft_address_map_set_build_id(self->map, process->id, base, build_id->data, build_id->len);
        break;
    case WEFT_STACK_EVENT_DEBUG_LINK:
        weft_address_map_set_debug_link(self->map, process->id, base,
                                        weft_stack_event_get_text(event, WEFT_STACK_FIELD_LINK_NAME),
                                        (guint32)weft_stack_event_get(event, WEFT_STACK_FIELD_LINK_CRC));
        break;
    default:
        add_module(self, process, event);
    }
}

/* @numbers has the place in @records of each module that is there. */
static guint32
number_module(WeftStackPass *self, const WeftModule *module, GHashTable *numbers, GArray *records)
{
    if (module != NULL && !g_hash_table_contains(numbers, module)) {
        WeftModuleRecord record = {module->base,
                                   module->size,
                                   weft_stack_pass_intern(self, module->path),
                                   weft_stack_pass_intern(self, module->build_id),
                                   weft_stack_pass_intern(self, module->debug_link),
                                   module->debug_link_crc,
                                   module->is_pic != 0};

        g_hash_table_insert(numbers, (gpointer)module, GUINT_TO_POINTER(records->len));
        g_array_append_val(records, record);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, module));
}

static const WeftModule *
find_module(const WeftStackPass *self, const Function *function)
{
    const WeftFunctionRecord *record = &function->record;
    const WeftModule *module =
        weft_address_map_find(self->map, record->process, record->address, function->first_seen_ns);

    if (module != NULL)
        return module;
    module = weft_address_map_find_below(self->map, record->process, record->address, function->first_seen_ns);
    return module != NULL && module->size == WEFT_MODULE_UNMEASURED ? module : NULL;
}

void
weft_stack_functions_publish(WeftStackPass *self)
{
    g_autoptr(GArray) functions = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftFunctionRecord)), 1);
    g_autoptr(GArray) modules = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftModuleRecord)), 1);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < self->functions->len; i++) {
        const Function *function = self->functions->pdata[i];
        WeftFunctionRecord record = function->record;

        if (record.name == 0)
            record.module = number_module(self, find_module(self, function), numbers, modules);
        g_array_append_val(functions, record);
    }
    weft_results_writer_set_array(self->out, WEFT_STACK_RECORDS_FUNCTIONS, functions);
    weft_results_writer_set_array(self->out, WEFT_STACK_RECORDS_MODULES, modules);
}
