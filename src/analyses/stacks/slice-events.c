#include "slice-events.h"

#define KIND(name) (1u << WEFT_FIELD_##name)
#define INTEGER (KIND(UNSIGNED) | KIND(SIGNED))
#define NUMBER (INTEGER | KIND(FLOAT))

static const struct {
    const char *name;
    guint kinds;
    WeftScope scope;
    const char *in_perf_ctf; /* where it is in the payload */
} fields[WEFT_N_SLICE_FIELDS] = {
    [WEFT_SLICE_FIELD_TID] = {WEFT_SLICE_TID, INTEGER, WEFT_SCOPE_CONTEXT, .in_perf_ctf = "perf_tid"},
    [WEFT_SLICE_FIELD_PID] = {WEFT_SLICE_PID, INTEGER, WEFT_SCOPE_CONTEXT, .in_perf_ctf = "perf_pid"},
    [WEFT_SLICE_FIELD_PROCNAME] = {WEFT_SLICE_PROCNAME, KIND(STRING), WEFT_SCOPE_CONTEXT},
    [WEFT_SLICE_FIELD_PROCESS] = {WEFT_SLICE_PROCESS, KIND(STRING), WEFT_SCOPE_CONTEXT},
    [WEFT_SLICE_FIELD_NAME] = {WEFT_SLICE_NAME, KIND(STRING)},
    [WEFT_SLICE_FIELD_CATEGORY] = {WEFT_SLICE_CATEGORY, KIND(STRING)},
    [WEFT_SLICE_FIELD_LIBRARY] = {WEFT_SLICE_LIBRARY, KIND(STRING)},
    [WEFT_SLICE_FIELD_ARGS] = {WEFT_SLICE_ARGS, G_MAXUINT},
    [WEFT_SLICE_FIELD_DURATION] = {WEFT_SLICE_DURATION, INTEGER},
    [WEFT_SLICE_FIELD_CYCLES] = {WEFT_SLICE_CYCLES, INTEGER},
    [WEFT_SLICE_FIELD_ID] = {WEFT_SLICE_ID, KIND(STRING)},
    [WEFT_SLICE_FIELD_TRACK] = {WEFT_SLICE_TRACK, KIND(STRING)},
    [WEFT_SLICE_FIELD_FLOWS] = {WEFT_SLICE_FLOWS, KIND(STRING)},
    [WEFT_SLICE_FIELD_ENDED_FLOWS] = {WEFT_SLICE_ENDED_FLOWS, KIND(STRING)},
    [WEFT_SLICE_FIELD_VALUE] = {WEFT_SLICE_VALUE, NUMBER},
    [WEFT_SLICE_FIELD_VALUES] = {WEFT_SLICE_VALUES, KIND(STRUCT)},
    [WEFT_SLICE_FIELD_CHAIN] = {WEFT_SAMPLE_CHAIN, KIND(STRING), WEFT_SCOPE_CONTEXT},
    [WEFT_SLICE_FIELD_ADDRESSES] = {"perf_callchain", KIND(ARRAY)},
    [WEFT_SLICE_FIELD_LIBRARIES] = {WEFT_SAMPLE_LIBRARIES, KIND(STRING), WEFT_SCOPE_CONTEXT},
    [WEFT_SLICE_FIELD_WEIGHT] = {WEFT_SAMPLE_WEIGHT, INTEGER, WEFT_SCOPE_CONTEXT, .in_perf_ctf = "perf_period"},
    [WEFT_SLICE_FIELD_WEIGHT_NS] = {WEFT_SAMPLE_WEIGHT_NS, INTEGER, WEFT_SCOPE_CONTEXT},
};

static const char *const class_names[] = {
    [WEFT_SLICE_EVENT_BEGIN] = WEFT_SLICE_BEGIN,
    [WEFT_SLICE_EVENT_END] = WEFT_SLICE_END,
    [WEFT_SLICE_EVENT_COMPLETE] = WEFT_SLICE_COMPLETE,
    [WEFT_SLICE_EVENT_INSTANT] = WEFT_SLICE_INSTANT,
    [WEFT_SLICE_EVENT_ASYNC_BEGIN] = WEFT_ASYNC_BEGIN,
    [WEFT_SLICE_EVENT_ASYNC_END] = WEFT_ASYNC_END,
    [WEFT_SLICE_EVENT_ASYNC_INSTANT] = WEFT_ASYNC_INSTANT,
    [WEFT_SLICE_EVENT_FLOW_BEGIN] = WEFT_FLOW_BEGIN,
    [WEFT_SLICE_EVENT_FLOW_STEP] = WEFT_FLOW_STEP,
    [WEFT_SLICE_EVENT_FLOW_END] = WEFT_FLOW_END,
    [WEFT_SLICE_EVENT_THREAD_NAME] = WEFT_NAME_OF_THREAD,
    [WEFT_SLICE_EVENT_PROCESS_NAME] = WEFT_NAME_OF_PROCESS,
    [WEFT_SLICE_EVENT_COUNTER] = WEFT_COUNTER,
};

static const WeftField *
find_field(const WeftEventClass *class, WeftSliceField which)
{
    const WeftField *field = weft_event_class_find_field(class, fields[which].scope, fields[which].name);

    if (field == NULL && fields[which].in_perf_ctf != NULL)
        field = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, fields[which].in_perf_ctf);
    if (field == NULL || (fields[which].kinds >> field->kind & 1) == 0)
        return NULL;
    return field->kind != WEFT_FIELD_ARRAY || (INTEGER >> field->children->kind & 1) != 0 ? field : NULL;
}

/* @name is set to the field that holds the name, or NULL. */
static WeftSliceEventKind
classify(const WeftEventClass *class, const WeftField **name)
{
    gboolean is_entry = g_str_equal(class->name, "funcgraph_entry");

    if (is_entry || g_str_equal(class->name, "funcgraph_exit")) {
        *name = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, "func");
        *name = *name != NULL && (*name)->kind == WEFT_FIELD_STRING ? *name : NULL;
        return is_entry ? WEFT_SLICE_EVENT_BEGIN : WEFT_SLICE_EVENT_END;
    }
    for (WeftSliceEventKind kind = WEFT_SLICE_EVENT_BEGIN; kind < G_N_ELEMENTS(class_names); kind++) {
        if (g_str_equal(class->name, class_names[kind])) {
            *name = find_field(class, WEFT_SLICE_FIELD_NAME);
            return kind;
        }
    }
    *name = NULL;
    return WEFT_SLICE_EVENT_OTHER;
}

WeftSliceEventKind
weft_slice_kind_of(const WeftEventClass *class)
{
    const WeftField *name = NULL;

    return classify(class, &name);
}

gboolean
weft_event_class_is_sample(const WeftEventClass *class)
{
    return find_field(class, WEFT_SLICE_FIELD_CHAIN) != NULL || find_field(class, WEFT_SLICE_FIELD_ADDRESSES) != NULL;
}

void
weft_slice_event_init(WeftSliceEvent *self, const WeftEvent *event)
{
    const WeftField *name = NULL;

    *self = (WeftSliceEvent){classify(event->class, &name), event->row,
                             .time_ns = event->time_ns,     .class = event->class,
                             .chunk = event->chunk,         .group = event->group};

    gboolean is_of_use = self->kind != WEFT_SLICE_EVENT_OTHER || weft_event_class_is_sample(event->class);

    for (WeftSliceField field = 0; field < WEFT_N_SLICE_FIELDS; field++) {
        self->fields[field] = field == WEFT_SLICE_FIELD_NAME ? name
                              : is_of_use                    ? find_field(event->class, field)
                                                             : NULL;
        self->columns[field] = self->fields[field] != NULL && self->fields[field]->kind != WEFT_FIELD_STRUCT
                                   ? weft_chunk_get_column(event->chunk, event->group, self->fields[field]->column)
                                   : weft_column_constant(0);
    }
}

WeftSliceEvent *
weft_slice_events_new(const WeftStore *store, const WeftChunk *chunk)
{
    WeftSliceEvent *events = g_new(WeftSliceEvent, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *group = &chunk->group_list[i];

        weft_slice_event_init(
            &events[i],
            &(WeftEvent){.class = weft_store_get_class(store, group->class_index), .chunk = chunk, .group = group});
    }
    return events;
}
