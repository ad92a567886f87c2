#include "event-class.h"

const WeftField *
weft_event_class_find_field(const WeftEventClass *self, WeftScope scope, const char *name)
{
    const WeftField *fields = &self->scopes[scope];

    for (guint i = 0; i < fields->n_children; i++) {
        if (g_str_equal(fields->children[i].name, name))
            return &fields->children[i];
    }
    return NULL;
}

const WeftField *
weft_event_class_find_integer(const WeftEventClass *self, WeftScope scope, const char *name)
{
    const WeftField *field = weft_event_class_find_field(self, scope, name);

    return weft_field_is_integer(field) ? field : NULL;
}

static void
number_columns(WeftField *field, guint *n_columns)
{
    field->column = *n_columns;
    *n_columns += field->kind == WEFT_FIELD_STRUCT ? 0 : field->kind == WEFT_FIELD_VARIANT ? 2 : 1;
    for (guint i = 0; i < field->n_children; i++)
        number_columns((WeftField *)&field->children[i], n_columns);
}

void
weft_event_class_number_columns(WeftEventClass *self)
{
    self->n_columns = 0;
    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
        number_columns(&self->scopes[scope], &self->n_columns);
}
