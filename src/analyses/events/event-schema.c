#include "event-schema-private.h"

#include "kernel-class.h"

/* Each has the name of a column in Trace Compass too, where that differs. */
static const struct {
    const char *name;
    const char *title;
    const char *contexts[4]; /* the first that a class has */
} facts[WEFT_N_RECORDER_FACTS] = {
    [WEFT_RECORDER_TID] = {"tid", "TID", {"tid", "vtid"}},
    [WEFT_RECORDER_PID] = {"pid", "PID", {"pid", "vpid"}},
    [WEFT_RECORDER_COMM] = {"comm", NULL, {"procname", "comm"}},
    [WEFT_RECORDER_CONTAINER] = {WEFT_CONTAINER_KEY},
};

gboolean
weft_event_filter_reserves(const char *name)
{
    static const char *const reserved[] = {"name", "cpu",     "trace",  "tid",     "pid",    "comm",
                                           "time", "time_ns", "fields", "context", "packet", NULL};

    return g_strv_contains(reserved, name);
}

gboolean
weft_event_filter_wants_kernel(const WeftFilter *filter)
{
    for (guint i = 0; i < WEFT_N_RECORDER_FACTS; i++) {
        if (weft_filter_mentions(filter, facts[i].name) ||
            (facts[i].title != NULL && weft_filter_mentions(filter, facts[i].title)))
            return TRUE;
    }
    return FALSE;
}

static WeftFilterKind
convert_kind(const WeftField *field)
{
    static const WeftFilterKind kinds[] = {
        [WEFT_FIELD_UNSIGNED] = WEFT_FILTER_UNSIGNED, [WEFT_FIELD_SIGNED] = WEFT_FILTER_SIGNED,
        [WEFT_FIELD_BOOLEAN] = WEFT_FILTER_BOOLEAN,   [WEFT_FIELD_FLOAT] = WEFT_FILTER_DOUBLE,
        [WEFT_FIELD_STRING] = WEFT_FILTER_TEXT,       [WEFT_FIELD_STRUCT] = WEFT_FILTER_STRUCT,
        [WEFT_FIELD_ARRAY] = WEFT_FILTER_ARRAY,       [WEFT_FIELD_VARIANT] = WEFT_FILTER_VARIANT,
    };

    return field->kind == WEFT_FIELD_FLOAT && field->bits == 32 ? WEFT_FILTER_FLOAT : kinds[field->kind];
}

static WeftFilterField
convert_field(WeftArena *arena, const WeftField *field)
{
    WeftFilterField *children = weft_arena_new0(arena, WeftFilterField, field->n_children);
    WeftFilterLabel *labels = weft_arena_new0(arena, WeftFilterLabel, field->n_labels);

    for (guint i = 0; i < field->n_children; i++)
        children[i] = convert_field(arena, &field->children[i]);
    for (guint i = 0; i < field->n_labels; i++)
        labels[i] = (WeftFilterLabel){field->labels[i].text, {field->labels[i].low, field->labels[i].high}};
    return (WeftFilterField){
        .name = field->name,
        .kind = convert_kind(field),
        .column = field->column,
        .children = children,
        .n_children = field->n_children,
        .labels = labels,
        .n_labels = field->n_labels,
        .is_bit_map = field->is_bit_map != FALSE,
        .is_hexadecimal = field->base == 16,
    };
}

/* @title may be NULL. */
static void
add_member(GArray *members, WeftFilterField field, const char *title)
{
    g_array_append_val(members, field);
    field.name = title;
    field.is_unsearched = field.is_unlisted = TRUE;
    if (title != NULL)
        g_array_append_val(members, field);
}

static void
add_alias(GArray *members, WeftFilterField field, const char *name, const char *title)
{
    field.name = name;
    field.is_unsearched = TRUE;
    add_member(members, field, title);
}

static WeftFilterField
make_struct(WeftArena *arena, const GArray *members)
{
    return (WeftFilterField){
        .kind = WEFT_FILTER_STRUCT,
        .children = weft_arena_copy(arena, members->data, members->len * sizeof(WeftFilterField)),
        .n_children = members->len,
    };
}

const WeftField *
weft_event_class_find_recorder(const WeftEventClass *class, WeftRecorderFact fact)
{
    const WeftField *field = NULL;

    for (const char *const *name = facts[fact].contexts; field == NULL && *name != NULL; name++)
        field = weft_event_class_find_field(class, WEFT_SCOPE_CONTEXT, *name);
    return field;
}

static WeftFilterField
describe_class(WeftArena *arena, const WeftTrace *trace, const WeftEventClass *class, guint8 *facts_in_context)
{
    static const char *const scope_names[WEFT_N_SCOPES] = {"fields", "context", "packet"};
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(WeftFilterField));

    add_member(members, (WeftFilterField){"name", WEFT_FILTER_TEXT, .constant = class->name}, "Event type");
    add_alias(members, (WeftFilterField){.kind = WEFT_FILTER_TEXT, .constant = trace->name}, "trace", "Trace");
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftFilterField field = convert_field(arena, &class->scopes[scope]);

        field.name = scope_names[scope];
        add_member(members, field, scope == WEFT_SCOPE_PAYLOAD ? "Contents" : NULL);
        for (guint i = 0; scope == WEFT_SCOPE_PAYLOAD && i < field.n_children; i++) {
            if (!weft_event_filter_reserves(field.children[i].name))
                add_alias(members, field.children[i], field.children[i].name, NULL);
        }
    }
    for (WeftRecorderFact fact = 0; fact < WEFT_N_RECORDER_FACTS; fact++) {
        const WeftField *context = weft_event_class_find_recorder(class, fact);

        if (context != NULL) {
            add_alias(members, convert_field(arena, context), facts[fact].name, facts[fact].title);
            *facts_in_context |= (guint8)(1u << fact);
        }
    }
    return make_struct(arena, members);
}

/* @scheduled has a bit for each fact to take from the scheduler. */
static const WeftFilterField *
describe_common(WeftArena *arena, guint scheduled, const char *const *thread_names, const char *const *container_names)
{
    static const WeftFilterGuard has_cpu = {WEFT_EVENT_COLUMN_CPU, {0, G_MAXINT64}};
    static const WeftFilterGuard is_known[WEFT_N_RECORDER_FACTS] = {
        {WEFT_RECORDER_TID, {0, WEFT_RECORDER_UNKNOWN - 1}},
        {WEFT_RECORDER_PID, {0, WEFT_RECORDER_UNKNOWN - 1}},
        {WEFT_RECORDER_COMM, {0, WEFT_RECORDER_UNKNOWN - 1}},
        {WEFT_RECORDER_CONTAINER, {0, WEFT_RECORDER_UNKNOWN - 1}},
    };
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(WeftFilterField));

    add_alias(members, (WeftFilterField){NULL, WEFT_FILTER_TIME, WEFT_EVENT_COLUMN_TIME}, "time_ns", "Timestamp");
    add_alias(members, (WeftFilterField){NULL, WEFT_FILTER_SIGNED, WEFT_EVENT_COLUMN_CPU, .guard = &has_cpu}, "cpu",
              "CPU");
    for (WeftRecorderFact fact = 0; fact < WEFT_N_RECORDER_FACTS; fact++) {
        WeftFilterField field = {NULL, WEFT_FILTER_SIGNED, fact, .guard = &is_known[fact], .is_computed = TRUE};

        if (fact >= WEFT_RECORDER_COMM) {
            field.kind = WEFT_FILTER_TEXT;
            field.examples = fact == WEFT_RECORDER_COMM ? thread_names : container_names;
        }
        if ((scheduled & 1u << fact) != 0)
            add_alias(members, field, facts[fact].name, facts[fact].title);
    }

    WeftFilterField common = make_struct(arena, members);

    return weft_arena_copy(arena, &common, sizeof common);
}

/* Returns a bit for each fact that it takes from the scheduler. */
static guint
describe_trace(WeftEventSchema *self, guint index, WeftFilterField *shapes)
{
    const WeftTrace *trace = weft_experiment_get_trace(self->experiment, index);
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, trace->host);
    WeftKernelDialect dialect = weft_kernel_dialect_of(trace->store);
    guint n_classes = weft_store_get_n_classes(trace->store);
    gboolean *is_switch = weft_arena_new0(self->arena, gboolean, n_classes);
    WeftTraceSchema *own = &self->traces[index];
    guint scheduled = 0;

    own->facts_in_context = weft_arena_new0(self->arena, guint8, n_classes);
    for (guint i = 0; i < n_classes; i++) {
        const WeftEventClass *class = weft_store_get_class(trace->store, i);

        shapes[i] = describe_class(self->arena, trace, class, &own->facts_in_context[i]);
        is_switch[i] = weft_kernel_class_make(class, &dialect).meaning == WEFT_KERNEL_SWITCH;
        scheduled |= kernel != NULL ? ~(guint)own->facts_in_context[i] : 0;
    }
    if (kernel != NULL) {
        const WeftRecorderNames *names = self->names->pdata[kernel - (const WeftKernelResults *)self->kernels->data];

        own->recorder = (WeftRecorderSource){kernel, names, trace->shift_ns, is_switch};
    }
    if (kernel != NULL && kernel->containers.end == 0)
        scheduled &= ~(1u << WEFT_RECORDER_CONTAINER);
    own->schema = (WeftFilterSchema){describe_common(self->arena, scheduled, NULL, NULL), shapes, n_classes};
    return scheduled;
}

static const char *const *
list_thread_names(WeftEventSchema *self)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    guint count;

    for (guint i = 0; i < self->kernels->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(self->kernels, WeftKernelResults, i);

        for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
            if (kernel->threads[thread].name != 0)
                g_hash_table_add(names, (char *)weft_strings_get(kernel->strings, kernel->threads[thread].name));
        }
    }

    g_autofree gpointer *list = g_hash_table_get_keys_as_array(names, &count);

    return weft_arena_copy(self->arena, list, (count + 1) * sizeof *list);
}

static const char *const *
list_container_names(WeftEventSchema *self)
{
    g_autoptr(GPtrArray) names = weft_kernel_results_dup_container_names(self->kernels);

    return weft_arena_copy(self->arena, names->pdata, (names->len + 1) * sizeof *names->pdata);
}

WeftEventSchema *
weft_event_schema_new(WeftExperiment *experiment)
{
    WeftEventSchema *self = g_new0(WeftEventSchema, 1);
    guint n_traces = weft_experiment_get_n_traces(experiment);
    guint n_shapes = 0;
    guint scheduled = 0;

    self->experiment = weft_experiment_ref(experiment);
    self->arena = weft_arena_new();
    self->kernels = weft_kernel_results_list(experiment);
    self->names = g_ptr_array_new_with_free_func((GDestroyNotify)weft_recorder_names_free);
    self->traces = weft_arena_new0(self->arena, WeftTraceSchema, n_traces);
    for (guint i = 0; i < self->kernels->len; i++)
        g_ptr_array_add(self->names, weft_recorder_names_new(&g_array_index(self->kernels, WeftKernelResults, i)));
    for (guint i = 0; i < n_traces; i++)
        n_shapes += weft_store_get_n_classes(weft_experiment_get_trace(experiment, i)->store);

    WeftFilterField *shapes = weft_arena_new0(self->arena, WeftFilterField, n_shapes);

    for (guint i = 0, first = 0; i < n_traces; first += self->traces[i++].schema.n_shapes)
        scheduled |= describe_trace(self, i, shapes + first);
    self->whole = (WeftFilterSchema){
        describe_common(self->arena, scheduled, list_thread_names(self), list_container_names(self)), shapes, n_shapes};
    return self;
}

void
weft_event_schema_free(WeftEventSchema *self)
{
    g_ptr_array_unref(self->names);
    g_array_unref(self->kernels);
    weft_arena_free(self->arena);
    weft_experiment_unref(self->experiment);
    g_free(self);
}

WeftExperiment *
weft_event_schema_get_experiment(const WeftEventSchema *self)
{
    return self->experiment;
}

const WeftFilterSchema *
weft_event_schema_get_whole(const WeftEventSchema *self)
{
    return &self->whole;
}

const WeftFilterSchema *
weft_event_schema_get_trace(const WeftEventSchema *self, guint trace)
{
    return &self->traces[trace].schema;
}
