#include "store-records.h"

typedef struct {
    const guint8 *at;
    gsize left;
    gboolean is_damaged;
} Input;

/* Seven bits a byte, the lowest first. */
static void
put_number(GByteArray *out, guint64 number)
{
    do {
        guint8 byte = (guint8)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));

        g_byte_array_append(out, &byte, 1);
        number >>= 7;
    } while (number != 0);
}

static guint64
get_number(Input *in)
{
    guint64 number = 0;

    for (guint shift = 0; shift < 64 && in->left > 0; shift += 7) {
        guint8 byte = *in->at++;

        in->left--;
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    in->is_damaged = TRUE;
    return 0;
}

/* Of things that each take at least a byte. */
static guint
get_count(Input *in)
{
    guint64 count = get_number(in);

    in->is_damaged |= count > in->left;
    return in->is_damaged ? 0 : (guint)count;
}

static void
put_text(GByteArray *out, const char *text)
{
    text = text != NULL ? text : "";
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

static const char *
get_text(Input *in)
{
    const char *text = (const char *)in->at;
    gsize size = strnlen(text, in->left) + 1;

    if (size > in->left) {
        in->is_damaged = TRUE;
        return "";
    }
    in->at += size;
    in->left -= size;
    return text;
}

void
weft_store_record_put_info(GByteArray *out, const WeftTraceInfo *info, const char *const *environment)
{
    put_text(out, info->format);
    put_text(out, info->host_name);
    put_text(out, info->clock_id);
    put_number(out, info->clock_frequency_hz);
    put_number(out, (guint64)info->clock_offset_ns);
    put_number(out, info->has_clock != FALSE);
    put_number(out, info->n_cpus);
    put_number(out, (guint64)info->expected.start_ns);
    put_number(out, (guint64)info->expected.end_ns);
    for (; environment != NULL && *environment != NULL; environment++)
        put_text(out, *environment);
}

gboolean
weft_store_record_get_info(const WeftBlock *block, WeftTraceInfo *info, GPtrArray *keys, GPtrArray *values)
{
    Input in = {block->data, block->size};

    info->format = get_text(&in);
    info->host_name = get_text(&in);
    info->clock_id = get_text(&in);
    info->clock_frequency_hz = get_number(&in);
    info->clock_offset_ns = (gint64)get_number(&in);
    info->has_clock = get_number(&in) != 0;
    info->n_cpus = (guint)get_number(&in);
    info->expected.start_ns = (gint64)get_number(&in);
    info->expected.end_ns = (gint64)get_number(&in);
    while (in.left > 0 && !in.is_damaged) {
        g_ptr_array_add(keys, (char *)get_text(&in));
        g_ptr_array_add(values, (char *)get_text(&in));
    }
    return !in.is_damaged;
}

static void
put_field(GByteArray *out, const WeftField *field)
{
    put_text(out, field->name);
    put_number(out, field->kind);
    put_number(out, field->base);
    put_number(out, field->bits);
    put_number(out, field->is_bit_map != FALSE);
    put_number(out, field->n_labels);
    for (guint i = 0; i < field->n_labels; i++) {
        put_text(out, field->labels[i].text);
        put_number(out, field->labels[i].low);
        put_number(out, field->labels[i].high);
    }
    put_number(out, field->n_children);
    for (guint i = 0; i < field->n_children; i++)
        put_field(out, &field->children[i]);
}

static void
get_field(Input *in, WeftArena *arena, WeftField *field, guint depth)
{
    field->name = get_text(in);
    field->kind = (WeftFieldKind)get_number(in);
    field->base = (guint)get_number(in);
    field->bits = (guint)get_number(in);
    field->is_bit_map = get_number(in) != 0;
    field->n_labels = get_count(in);

    WeftLabel *labels = field->n_labels > 0 ? weft_arena_new0(arena, WeftLabel, field->n_labels) : NULL;

    for (guint i = 0; i < field->n_labels; i++) {
        labels[i].text = get_text(in);
        labels[i].low = get_number(in);
        labels[i].high = get_number(in);
    }
    in->is_damaged |= depth > WEFT_FIELD_MAX_DEPTH;

    guint n_children = get_count(in);
    WeftField *children = n_children > 0 ? weft_arena_new0(arena, WeftField, n_children) : NULL;

    for (guint i = 0; i < n_children; i++)
        get_field(in, arena, &children[i], depth + 1);
    field->labels = labels;
    field->children = children;
    field->n_children = n_children;
}

void
weft_store_record_put_class(GByteArray *out, const WeftEventClass *class)
{
    put_text(out, class->name);
    put_number(out, class->channel);
    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
        put_field(out, &class->scopes[scope]);
}

gboolean
weft_store_record_get_classes(const WeftBlock *block, WeftArena *arena, GPtrArray *classes)
{
    Input in = {block->data, block->size};

    while (in.left > 0 && !in.is_damaged) {
        WeftEventClass *class = weft_arena_new0(arena, WeftEventClass, 1);

        class->name = get_text(&in);
        class->channel = (guint)get_number(&in);
        for (guint scope = 0; scope < WEFT_N_SCOPES; scope++)
            get_field(&in, arena, &class->scopes[scope], 0);
        weft_event_class_number_columns(class);
        g_ptr_array_add(classes, class);
    }
    return !in.is_damaged;
}
