#include "tracepoint.h"

const WeftTracepointField *
weft_tracepoint_find(const WeftTracepoint *self, const char *name)
{
    for (guint i = 0; i < self->n_fields; i++) {
        if (weft_slice_is(self->fields[i].name, name))
            return &self->fields[i];
    }
    return NULL;
}

gboolean
weft_tracepoint_is_partial_switch(const WeftTracepoint *self)
{
    enum {
        N_SWITCH_FIELDS = 7
    };

    if (self->n_fields == 0 || self->n_fields >= N_SWITCH_FIELDS || !weft_slice_is(self->name, "sched_switch"))
        return FALSE;
    return weft_tracepoint_find(self, "next_pid") == NULL ||
           (weft_tracepoint_find(self, "prev_prio") != NULL && weft_tracepoint_find(self, "next_prio") == NULL);
}

static void
add_field(const WeftTracepointField *field, WeftLooseEvent *event)
{
    double real;

    if (field->n_labels > 0) {
        WeftField type = {.kind = field->kind,
                          .base = field->base,
                          .labels = field->labels,
                          .n_labels = field->n_labels,
                          .is_bit_map = field->is_bit_map};

        weft_loose_event_add_labelled(event, field->name, field->value, &type);
        return;
    }
    switch (field->kind) {
    case WEFT_FIELD_STRING:
        weft_loose_event_add_text(event, field->name, (WeftSlice){field->text, field->value});
        break;
    case WEFT_FIELD_ARRAY:
        weft_loose_event_add_numbers(event, field->name, field->numbers, field->value, field->base);
        break;
    case WEFT_FIELD_SIGNED:
        weft_loose_event_add_signed(event, field->name, (gint64)field->value);
        break;
    case WEFT_FIELD_FLOAT:
        memcpy(&real, &field->value, sizeof real);
        weft_loose_event_add_float(event, field->name, real);
        break;
    default:
        weft_loose_event_add_unsigned(event, field->name, field->value, field->base);
    }
}

void
weft_tracepoint_add_to(const WeftTracepoint *self, WeftLooseEvent *event)
{
    for (guint i = 0; i < self->n_fields; i++)
        add_field(&self->fields[i], event);
}
