#include "protobuf.h"

gboolean
weft_proto_find(WeftProto *self, guint32 number, WeftProtoField *field)
{
    while (weft_proto_next(self, field)) {
        if (field->number == number)
            return TRUE;
    }
    return FALSE;
}

WeftProtoField
weft_proto_get(WeftProto self, guint32 number)
{
    WeftProtoField last = {0};

    for (WeftProtoField field; weft_proto_find(&self, number, &field);)
        last = field;
    return last;
}

gboolean
weft_proto_spread(WeftProto self, WeftProtoField *fields, guint n_fields)
{
    memset(fields, 0, n_fields * sizeof *fields);
    for (WeftProtoField field; weft_proto_next(&self, &field);) {
        if (field.number < n_fields)
            fields[field.number] = field;
    }
    return self.at == self.end;
}

double
weft_proto_field_to_double(const WeftProtoField *self)
{
    union {
        guint64 bits;
        double real;
    } wide = {self->value};
    union {
        guint32 bits;
        float real;
    } narrow = {(guint32)self->value};

    if (self->type == WEFT_WIRE_FIXED64)
        return wide.real;
    return self->type == WEFT_WIRE_FIXED32 ? (double)narrow.real : (double)(gint64)self->value;
}

gboolean
weft_proto_numbers_next(WeftProtoNumbers *self, guint64 *value)
{
    WeftProtoField field;

    while (self->is_fixed64 ? !weft_proto_take_fixed(&self->packed, 8, value)
                            : !weft_proto_take_varint(&self->packed, value)) {
        if (!weft_proto_find(&self->message, self->number, &field))
            return FALSE;
        self->packed = field.bytes;
        if (field.type != WEFT_WIRE_BYTES) {
            *value = field.value;
            break;
        }
    }
    return TRUE;
}
