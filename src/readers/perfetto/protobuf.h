/* protobuf.h: the wire format of Protocol Buffers, read in place. */
#pragma once

#include "loose-event.h"

typedef enum {
    WEFT_WIRE_VARINT = 0,
    WEFT_WIRE_FIXED64 = 1,
    WEFT_WIRE_BYTES = 2,
    WEFT_WIRE_FIXED32 = 5,
} WeftWireType;

/* What is left of a message. */
typedef struct {
    const guint8 *at;
    const guint8 *end;
} WeftProto;

/* One that is absent is all zeros, and so reads as 0, "" or an empty message. */
typedef struct {
    guint32 number;
    WeftWireType type;
    guint64 value;   /* of a number */
    WeftProto bytes; /* of text, a message or packed numbers */
} WeftProtoField;

static inline gsize
weft_proto_get_size(WeftProto self)
{
    return self.at != NULL ? (gsize)(self.end - self.at) : 0;
}

static inline WeftSlice
weft_proto_as_text(WeftProto self)
{
    return (WeftSlice){self.at != NULL ? (const char *)self.at : "", weft_proto_get_size(self)};
}

static inline gboolean
weft_proto_take_varint(WeftProto *self, guint64 *value)
{
    guint64 sum = 0;

    if (G_LIKELY(self->at != self->end && *self->at < 0x80)) {
        *value = *self->at++;
        return TRUE;
    }
    for (guint shift = 0; self->at != self->end && shift < 64; shift += 7) {
        guint8 byte = *self->at++;

        sum |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = sum;
            return TRUE;
        }
    }
    return FALSE;
}

static inline gboolean
weft_proto_take_fixed(WeftProto *self, gsize size, guint64 *value)
{
    guint64 stored = 0;

    if (weft_proto_get_size(*self) < size)
        return FALSE;
    memcpy(&stored, self->at, size);
    *value = GUINT64_FROM_LE(stored);
    self->at += size;
    return TRUE;
}

/* FALSE at the end, and at what is no whole field, which is then left in @self. As a call it would stall on
 * what the last call stored. */
G_ALWAYS_INLINE static inline gboolean
weft_proto_next(WeftProto *self, WeftProtoField *field)
{
    WeftProto rest = *self;
    guint64 tag, value = 0;

    if (!weft_proto_take_varint(&rest, &tag) || tag < 8 || tag > G_MAXUINT32)
        return FALSE;

    WeftWireType type = tag & 7;

    if (type == WEFT_WIRE_VARINT || type == WEFT_WIRE_BYTES) {
        if (!weft_proto_take_varint(&rest, &value) || (type == WEFT_WIRE_BYTES && value > weft_proto_get_size(rest)))
            return FALSE;
    } else if ((type != WEFT_WIRE_FIXED64 && type != WEFT_WIRE_FIXED32) ||
               !weft_proto_take_fixed(&rest, type == WEFT_WIRE_FIXED64 ? 8 : 4, &value)) {
        return FALSE;
    }
    if (type == WEFT_WIRE_BYTES)
        *field = (WeftProtoField){(guint32)(tag >> 3), type, 0, {rest.at, rest.at + value}};
    else
        *field = (WeftProtoField){(guint32)(tag >> 3), type, value};
    self->at = type == WEFT_WIRE_BYTES ? field->bytes.end : rest.at;
    return TRUE;
}

/* Moves to the next field with @number. */
gboolean weft_proto_find(WeftProto *self, guint32 number, WeftProtoField *field);

/* The last field with @number. */
WeftProtoField weft_proto_get(WeftProto self, guint32 number);

/* The same for every number below @n_fields. FALSE if the message is damaged. */
gboolean weft_proto_spread(WeftProto self, WeftProtoField *fields, guint n_fields);
#define WEFT_PROTO_SPREAD(self, fields) weft_proto_spread(self, fields, G_N_ELEMENTS(fields))

/* A float, a double or a signed integer. */
double weft_proto_field_to_double(const WeftProtoField *self);

/* The values of a repeated number, packed or not. Start with the first three members. */
typedef struct {
    WeftProto message;
    guint32 number;
    gboolean is_fixed64;
    WeftProto packed;
} WeftProtoNumbers;

gboolean weft_proto_numbers_next(WeftProtoNumbers *self, guint64 *value);
