#include "signature.h"

static WeftValue
get_context(const WeftEvent *event, const WeftField *field)
{
    WeftValue contexts = weft_event_get_scope(event, WEFT_SCOPE_CONTEXT);

    return weft_value_get_child(&contexts, (gsize)(field - contexts.field->children));
}

static gint32
get_id(const WeftEvent *event, const char *name, const char *virtual_name)
{
    const WeftField *field = weft_event_class_find_integer(event->class, WEFT_SCOPE_CONTEXT, name);

    if (field == NULL)
        field = weft_event_class_find_integer(event->class, WEFT_SCOPE_CONTEXT, virtual_name);
    if (field == NULL)
        return -1;

    WeftValue id = get_context(event, field);

    return (gint32)weft_value_get_integer(&id);
}

static const char *
get_name(const WeftEvent *event)
{
    const WeftField *field = weft_event_class_find_field(event->class, WEFT_SCOPE_CONTEXT, "procname");

    if (field == NULL || field->kind != WEFT_FIELD_STRING)
        return "";

    WeftValue name = get_context(event, field);

    return weft_value_get_string(&name);
}

WeftSignature
weft_event_get_signature(const WeftEvent *self)
{
    return (WeftSignature){get_id(self, "tid", "vtid"), get_id(self, "pid", "vpid"), get_name(self)};
}
