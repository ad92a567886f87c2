#include "heap-events.h"

/* LTTng 2.7 put the first before the second. */
#define TRACER "lttng_"
#define PROVIDER "ust_libc:"

typedef struct {
    const char *name;
    const char *fields[WEFT_N_HEAP_FIELDS];
} Spelling;

static const Spelling spellings[] = {
    {"malloc", {NULL, "ptr", "size"}},
    {"calloc", {NULL, "ptr", "size", "nmemb"}},
    {"realloc", {"in_ptr", "ptr", "size"}},
    {"memalign", {NULL, "ptr", "size"}},
    {"posix_memalign", {NULL, "out_ptr", "size", NULL, "result"}},
    {"free", {"ptr"}},
};

static const WeftField *
find_field(const WeftEventClass *class, const char *name)
{
    return name != NULL ? weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, name) : NULL;
}

static gboolean
has_fields(const WeftEventClass *class, const Spelling *spelling)
{
    for (WeftHeapField i = 0; i < WEFT_N_HEAP_FIELDS; i++) {
        if (spelling->fields[i] != NULL && find_field(class, spelling->fields[i]) == NULL)
            return FALSE;
    }
    return TRUE;
}

static const Spelling *
find_spelling(const WeftEventClass *class)
{
    const char *name = class->name + (g_str_has_prefix(class->name, TRACER) ? strlen(TRACER) : 0);

    if (!g_str_has_prefix(name, PROVIDER))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_str_equal(name + strlen(PROVIDER), spellings[i].name) && has_fields(class, &spellings[i]))
            return &spellings[i];
    }
    return NULL;
}

gboolean
weft_heap_class_is_call(const WeftEventClass *class)
{
    return find_spelling(class) != NULL;
}

void
weft_heap_event_init(WeftHeapEvent *self, const WeftStore *store, const WeftChunk *chunk, guint group)
{
    const WeftEventClass *class = weft_store_get_class(store, chunk->group_list[group].class_index);
    const Spelling *spelling = find_spelling(class);

    weft_stack_event_init(&self->base, store, chunk, group);
    self->is_call = spelling != NULL;
    if (spelling == NULL)
        return;
    for (WeftHeapField i = 0; i < WEFT_N_HEAP_FIELDS; i++) {
        const WeftField *field = find_field(class, spelling->fields[i]);

        self->columns[i] = field != NULL ? weft_chunk_get_column(chunk, self->base.group, field->column)
                                         : weft_column_constant(i == WEFT_HEAP_FIELD_COUNT ? 1 : 0);
    }
}

static guint64
get(const WeftHeapEvent *self, WeftHeapField field)
{
    return weft_column_get(&self->columns[field], self->base.row);
}

WeftHeapCall
weft_heap_event_get_call(const WeftHeapEvent *self)
{
    WeftHeapCall call = {get(self, WEFT_HEAP_FIELD_RELEASED), get(self, WEFT_HEAP_FIELD_ADDRESS)};

    /* A realloc that fails keeps its block, but one to no bytes frees it and returns NULL too. */
    if (!g_uint64_checked_mul(&call.bytes, get(self, WEFT_HEAP_FIELD_COUNT), get(self, WEFT_HEAP_FIELD_SIZE)) ||
        get(self, WEFT_HEAP_FIELD_ERROR) != 0 || (call.address == 0 && call.bytes > 0))
        return (WeftHeapCall){.has_failed = TRUE};
    return call;
}
