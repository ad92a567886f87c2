#include "stack-events.h"

#define FIELD(name) (1u << WEFT_STACK_FIELD_##name)
#define MAPPING (FIELD(BASE) | FIELD(SIZE) | FIELD(PATH))

static const struct {
    const char *name;
    WeftScope scope;
    WeftFieldKind kind; /* unsigned stands for any integer */
} fields[WEFT_N_STACK_FIELDS] = {
    [WEFT_STACK_FIELD_VTID] = {"vtid", WEFT_SCOPE_CONTEXT},
    [WEFT_STACK_FIELD_VPID] = {"vpid", WEFT_SCOPE_CONTEXT},
    [WEFT_STACK_FIELD_PID_NS] = {"pid_ns", WEFT_SCOPE_CONTEXT},
    [WEFT_STACK_FIELD_PROCNAME] = {"procname", WEFT_SCOPE_CONTEXT, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_IP] = {"ip", WEFT_SCOPE_CONTEXT},
    [WEFT_STACK_FIELD_ADDRESS] = {"addr"},
    [WEFT_STACK_FIELD_CALL_SITE] = {"call_site"},
    [WEFT_STACK_FIELD_CODE_NAME] = {"co_name", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_CODE_FILE] = {"co_filename", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_CODE_LINE] = {"co_firstlineno"},
    [WEFT_STACK_FIELD_BASE] = {"baddr"},
    [WEFT_STACK_FIELD_SIZE] = {"memsz"},
    [WEFT_STACK_FIELD_PATH] = {"path", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_OLD_PATH] = {"sopath", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_IS_PIC] = {"is_pic"},
    [WEFT_STACK_FIELD_BUILD_ID] = {"build_id", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_ARRAY},
    [WEFT_STACK_FIELD_LINK_NAME] = {"filename", WEFT_SCOPE_PAYLOAD, WEFT_FIELD_STRING},
    [WEFT_STACK_FIELD_LINK_CRC] = {"crc"},
};

static const struct {
    const char *name;
    WeftStackEventKind kind;
    guint needed;
    WeftFrameSource source;
} events[] = {
    {"lttng_ust_cyg_profile:func_entry", WEFT_STACK_EVENT_ENTRY, FIELD(ADDRESS), WEFT_SOURCE_NATIVE},
    {"lttng_ust_cyg_profile:func_exit", WEFT_STACK_EVENT_EXIT, FIELD(ADDRESS), WEFT_SOURCE_NATIVE},
    {"lttng_ust_cyg_profile_fast:func_entry", WEFT_STACK_EVENT_ENTRY, FIELD(ADDRESS), WEFT_SOURCE_NATIVE_FAST},
    {"lttng_ust_cyg_profile_fast:func_exit", WEFT_STACK_EVENT_EXIT, 0, WEFT_SOURCE_NATIVE_FAST},
    {"python:call", WEFT_STACK_EVENT_ENTRY, FIELD(CODE_NAME), WEFT_SOURCE_PYTHON},
    {"python:return", WEFT_STACK_EVENT_EXIT, 0, WEFT_SOURCE_PYTHON},
    {"lttng_ust_statedump:start", WEFT_STACK_EVENT_DUMP},
    {"lttng_ust_statedump:bin_info", WEFT_STACK_EVENT_DUMPED, MAPPING},
    {"lttng_ust_statedump:build_id", WEFT_STACK_EVENT_BUILD_ID, FIELD(BASE) | FIELD(BUILD_ID)},
    {"lttng_ust_statedump:debug_link", WEFT_STACK_EVENT_DEBUG_LINK, FIELD(BASE) | FIELD(LINK_NAME)},
    {"lttng_ust_lib:load", WEFT_STACK_EVENT_LOAD, MAPPING},
    {"lttng_ust_lib:unload", WEFT_STACK_EVENT_UNLOAD, FIELD(BASE)},
    {"lttng_ust_lib:build_id", WEFT_STACK_EVENT_BUILD_ID, FIELD(BASE) | FIELD(BUILD_ID)},
    {"lttng_ust_lib:debug_link", WEFT_STACK_EVENT_DEBUG_LINK, FIELD(BASE) | FIELD(LINK_NAME)},

    /* Before LTTng 2.8. */
    {"lttng_ust_statedump:soinfo", WEFT_STACK_EVENT_DUMPED, FIELD(BASE) | FIELD(OLD_PATH)},
    {"ust_baddr_statedump:soinfo", WEFT_STACK_EVENT_DUMPED, FIELD(BASE) | FIELD(OLD_PATH)},

    /* Not dlclose, which only drops a reference. The next load at that address ends the mapping. */
    {"lttng_ust_dl:dlopen", WEFT_STACK_EVENT_DLOPEN, MAPPING},
    {"lttng_ust_dl:dlmopen", WEFT_STACK_EVENT_DLOPEN, MAPPING},
    {"lttng_ust_dl:build_id", WEFT_STACK_EVENT_BUILD_ID, FIELD(BASE) | FIELD(BUILD_ID)},
    {"lttng_ust_dl:debug_link", WEFT_STACK_EVENT_DEBUG_LINK, FIELD(BASE) | FIELD(LINK_NAME)},
};

static gboolean
is_integer(const WeftField *field)
{
    return weft_field_is_integer(field) || field->kind == WEFT_FIELD_BOOLEAN;
}

static const WeftField *
find_field(const WeftEventClass *class, WeftStackField which)
{
    const WeftField *field = weft_event_class_find_field(class, fields[which].scope, fields[which].name);

    if (field == NULL || (field->kind == WEFT_FIELD_ARRAY && !is_integer(field->children)))
        return NULL;
    return (is_integer(field) ? WEFT_FIELD_UNSIGNED : field->kind) == fields[which].kind ? field : NULL;
}

WeftStackMeaning
weft_stack_meaning_of(const WeftEventClass *class)
{
    WeftStackMeaning meaning = {WEFT_STACK_EVENT_OTHER};
    guint needed = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(events); i++) {
        if (g_str_equal(class->name, events[i].name)) {
            meaning = (WeftStackMeaning){events[i].kind, events[i].source};
            needed = events[i].needed;
        }
    }
    for (WeftStackField field = 0; field < WEFT_N_STACK_FIELDS; field++) {
        if (meaning.kind != WEFT_STACK_EVENT_OTHER || fields[field].scope == WEFT_SCOPE_CONTEXT)
            meaning.fields[field] = find_field(class, field);
        if (meaning.fields[field] == NULL && (needed >> field & 1) != 0)
            meaning.kind = WEFT_STACK_EVENT_OTHER;
    }
    return meaning;
}

void
weft_stack_event_init(WeftStackEvent *self, const WeftStore *store, const WeftChunk *chunk, guint group)
{
    *self = (WeftStackEvent){weft_stack_meaning_of(weft_store_get_class(store, chunk->group_list[group].class_index)),
                             .chunk = chunk, .group = &chunk->group_list[group]};
    for (WeftStackField field = 0; field < WEFT_N_STACK_FIELDS; field++)
        self->columns[field] = weft_stack_event_has(self, field)
                                   ? weft_chunk_get_column(chunk, self->group, self->meaning.fields[field]->column)
                                   : weft_column_constant(0);
}

GByteArray *
weft_stack_event_dup_build_id(const WeftStackEvent *self)
{
    WeftValue array = {self->meaning.fields[WEFT_STACK_FIELD_BUILD_ID], self->chunk, self->group, self->row};
    GByteArray *bytes = g_byte_array_new();

    for (gsize i = 0; i < weft_value_get_n_children(&array); i++) {
        WeftValue element = weft_value_get_child(&array, i);

        g_byte_array_append(bytes, &(guint8){(guint8)weft_value_get_integer(&element)}, 1);
    }
    return bytes;
}
