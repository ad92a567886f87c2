/* Reading the fields that are not one plain column, and binding those that are. */
#include "run-state.h"

#include "event-text.h"

#define MAX_COMPOUND_TEXT 4096

static const WeftXmlFieldBinding *
get_binding(WeftXmlRun *run, guint field)
{
    const WeftXmlPlan *plan = run->group->plan;

    if (plan->fields[field].kind == WEFT_XML_FIELD_UNBOUND)
        plan->fields[field] = weft_xml_class_bind_field(&plan->class, run->program->fields[field]);
    return &plan->fields[field];
}

gboolean
weft_xml_event_has_field(WeftXmlRun *run, guint field)
{
    return get_binding(run, field)->kind <= WEFT_XML_FIELD_COMPOUND;
}

static WeftXmlValue
read_label(const WeftField *field, guint64 bits)
{
    guint64 bias = field->kind == WEFT_FIELD_SIGNED ? (guint64)G_MININT64 : 0;

    for (guint i = 0; i < field->n_labels; i++) {
        if ((bits ^ bias) >= (field->labels[i].low ^ bias) && (bits ^ bias) <= (field->labels[i].high ^ bias))
            return weft_xml_text(WEFT_XML_OTHER, field->labels[i].text);
    }
    return weft_xml_value_of(WEFT_XML_LONG, (gint64)bits);
}

static WeftXmlValue
read_value(WeftXmlRun *run, const WeftValue *value, guint site)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a binding of this kind has a field. */
    switch (value->field->kind) {
    case WEFT_FIELD_UNSIGNED:
    case WEFT_FIELD_SIGNED:
        return read_label(value->field, weft_value_get_integer(value));
    case WEFT_FIELD_BOOLEAN:
        return weft_xml_text(WEFT_XML_OTHER, weft_value_get_integer(value) != 0 ? "true" : "false");
    case WEFT_FIELD_FLOAT:
        return weft_xml_double(weft_value_get_float(value));
    case WEFT_FIELD_STRING:
        return weft_xml_text(WEFT_XML_TEXT, weft_value_get_string(value));
    default: {
        g_autoptr(GString) text = g_string_new(NULL);

        weft_value_append_text(value, text, MAX_COMPOUND_TEXT);
        return weft_xml_copy_text(run, WEFT_XML_OTHER, text->str, site);
    }
    }
}

static WeftXmlValue
read_compound(WeftXmlRun *run, const WeftXmlFieldBinding *binding, guint site)
{
    WeftValue value = {binding->field, &run->source->chunk, run->group->group, run->row};

    for (const char *rest = binding->rest; rest != NULL;) {
        const WeftField *child = weft_xml_follow_name(value.field, &rest);

        if (child == NULL || weft_value_get_n_children(&value) == 0)
            return weft_xml_null();
        value = weft_value_get_child(
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a binding of this kind has a field. */
            &value, value.field->kind == WEFT_FIELD_VARIANT ? 0 : (gsize)(child - value.field->children));
        if (value.field != child)
            return weft_xml_null();
    }
    return read_value(run, &value, site);
}

static WeftXmlValue
read_contents(WeftXmlRun *run, gint64 cpu, guint site)
{
    WeftEvent event = {run->now_ns,         (int)cpu,          run->group->plan->class.class,
                       &run->source->chunk, run->group->group, run->row};
    g_autoptr(GString) text = g_string_new(NULL);

    weft_event_append_text(&event, text, MAX_COMPOUND_TEXT);
    return weft_xml_copy_text(run, WEFT_XML_TEXT, text->str, site);
}

/* What the switches tell comes first. The context only stands in, and on a switch it is about the thread that left. */
static WeftXmlValue
read_task(const WeftXmlRun *run, const WeftXmlColumn *column, gboolean has_context, gint64 cpu)
{
    const WeftTaskTracker *tracker = run->source->tracker;
    gint64 tid = weft_task_tracker_get_tid(tracker, cpu), number = tid;

    if (tid != WEFT_ARG_ABSENT && column->kind == WEFT_XML_FIELD_PID)
        number = weft_task_tracker_get_pid(tracker, tid);
    if (tid != WEFT_ARG_ABSENT && column->kind == WEFT_XML_FIELD_PRIORITY) {
        number = weft_task_tracker_get_priority(tracker, tid);
        number -= number > G_MININT32 ? WEFT_LTTNG_PRIORITY_OFFSET : 0;
    }
    if (number == WEFT_ARG_ABSENT && has_context && run->group->plan->class.kernel.meaning != WEFT_KERNEL_SWITCH)
        number = weft_column_get_signed(&column->column, run->row);
    if (number == WEFT_ARG_ABSENT && column->kind == WEFT_XML_FIELD_PID)
        number = tid;
    return number != WEFT_ARG_ABSENT ? weft_xml_value_of(WEFT_XML_INT, (gint32)number) : weft_xml_null();
}

static WeftXmlValue
read_host(const WeftStore *store)
{
    const WeftTraceInfo *info = weft_store_get_info(store);
    const char *id = info->clock_id[0] != '\0' ? info->clock_id : info->host_name;

    return id[0] != '\0' ? weft_xml_text(WEFT_XML_TEXT, id) : weft_xml_null();
}

WeftXmlValue
weft_xml_read_rare_field(WeftXmlRun *run, guint field, guint site)
{
    const WeftXmlFieldBinding *binding = get_binding(run, field);
    const WeftXmlReading *source = run->source;
    WeftXmlColumn *column = &run->group->columns[field];
    gint64 cpu = weft_column_get_signed(&source->chunk.cpus, run->index);

    if (column->chunk_serial != source->chunk_serial) {
        *column = (WeftXmlColumn){binding->kind, source->chunk_serial};
        if (binding->field != NULL && binding->kind != WEFT_XML_FIELD_COMPOUND)
            column->column = weft_chunk_get_column(&source->chunk, run->group->group, binding->field->column);
    }
    switch (binding->kind) {
    case WEFT_XML_FIELD_INTEGER:
    case WEFT_XML_FIELD_STRING:
    case WEFT_XML_FIELD_COMPOUND:
        return read_compound(run, binding, site);
    case WEFT_XML_FIELD_CPU:
    case WEFT_XML_FIELD_CPU_ID:
        return cpu < 0 ? weft_xml_null()
                       : weft_xml_value_of(binding->kind == WEFT_XML_FIELD_CPU ? WEFT_XML_INT : WEFT_XML_LONG, cpu);
    case WEFT_XML_FIELD_TIME:
        return weft_xml_value_of(WEFT_XML_LONG, run->now_ns);
    case WEFT_XML_FIELD_HOST:
        return read_host(source->store);
    case WEFT_XML_FIELD_EVENT_NAME:
        return weft_xml_value_of(WEFT_XML_STRING, run->group->plan->name);
    case WEFT_XML_FIELD_CONTENTS:
        return read_contents(run, cpu, site);
    case WEFT_XML_FIELD_TID:
    case WEFT_XML_FIELD_PID:
    case WEFT_XML_FIELD_PRIORITY:
        return read_task(run, column, binding->field != NULL, cpu);
    default:
        return weft_xml_null();
    }
}
