/* event-class.h: the name and fields that a kind of event has, whatever format it came from. */
#pragma once

#include <glib.h>

/* Readers nest fields no deeper, so code may recurse over them. */
#define WEFT_FIELD_MAX_DEPTH 64

/* How a field's column is read. A field's row is its event's row among those of its class in the chunk, unless an
 * array or a variant lies above it. */
typedef enum {
    WEFT_FIELD_UNSIGNED,
    WEFT_FIELD_SIGNED,
    WEFT_FIELD_BOOLEAN,
    WEFT_FIELD_FLOAT,   /* the bits of a double */
    WEFT_FIELD_STRING,  /* a number in the chunk's strings */
    WEFT_FIELD_STRUCT,  /* no column; its children share its row */
    WEFT_FIELD_ARRAY,   /* where each row's elements end among the rows of its one child */
    WEFT_FIELD_VARIANT, /* two columns: which child is chosen (n_children for none), then the row in that child */
} WeftFieldKind;

/* Three name spaces: `tid` in the payload is the subject, and in a context it is who recorded the event. */
typedef enum {
    WEFT_SCOPE_PAYLOAD,
    WEFT_SCOPE_CONTEXT,
    WEFT_SCOPE_PACKET, /* only what has no meaning of its own: not sizes, times, counters or the CPU */
    WEFT_N_SCOPES,
} WeftScope;

/* An enumeration is an integer with labels. Bounds are inclusive, and signed if the field is. */
typedef struct {
    const char *text;
    guint64 low;
    guint64 high;
} WeftLabel;

typedef struct WeftField WeftField;

struct WeftField {
    const char *name;
    WeftFieldKind kind;
    guint base; /* 2, 8, 10 or 16: how the tracer asks for an integer to be shown */
    guint bits; /* of an integer or float as it was recorded */
    guint column;
    const WeftField *children;
    guint n_children;
    const WeftLabel *labels;
    guint n_labels;
    gboolean is_bit_map; /* both bounds of each label are a mask, and it applies if any of those bits is set */
};

typedef struct {
    const char *name;
    guint channel; /* the tracer's set of buffers that carries it; see WeftLoss */
    guint n_columns;
    WeftField scopes[WEFT_N_SCOPES]; /* structures, maybe empty */
} WeftEventClass;

/* FALSE for NULL. */
static inline gboolean
weft_field_is_integer(const WeftField *self)
{
    return self != NULL && (self->kind == WEFT_FIELD_SIGNED || self->kind == WEFT_FIELD_UNSIGNED);
}

/* The field called @name directly in @scope, or NULL. */
const WeftField *weft_event_class_find_field(const WeftEventClass *self, WeftScope scope, const char *name);

/* Likewise, but NULL unless it is an integer. */
const WeftField *weft_event_class_find_integer(const WeftEventClass *self, WeftScope scope, const char *name);

/* For whoever made the class: gives every field its column, and sets n_columns. */
void weft_event_class_number_columns(WeftEventClass *self);
