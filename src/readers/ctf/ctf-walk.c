#include "ctf-walk.h"

#include <math.h>

#define REPLACEMENT_CHARACTER 0xfffd

void
weft_ctf_walker_clear(WeftCtfWalker *self)
{
    g_free(self->slots.values);
}

void
weft_ctf_walker_start(WeftCtfWalker *self, const guint8 *data, guint64 bit, guint64 end_bit)
{
    self->data = data;
    self->bit = bit;
    self->end_bit = end_bit;
    self->weight = self->empty_weight = 0;
    self->roles = 0;
}

/* IEEE 754's layout, at any width. */
static double
decode_float(guint64 word, guint bits, guint exponent_bits)
{
    guint fraction_bits = bits - exponent_bits - 1;
    guint64 one = G_GUINT64_CONSTANT(1) << fraction_bits;
    guint64 fraction = word & (one - 1);
    guint64 exponent = (word >> fraction_bits) & weft_ctf_mask(exponent_bits);
    gint64 power = (gint64)MAX(exponent, 1) - (gint64)(weft_ctf_mask(exponent_bits) >> 1) - fraction_bits;
    double magnitude = ldexp((double)(exponent != 0 ? one + fraction : fraction), (int)CLAMP(power, -4096, 4096));

    if (exponent == weft_ctf_mask(exponent_bits))
        magnitude = fraction != 0 ? NAN : INFINITY;
    return word >> (bits - 1) != 0 ? -magnitude : magnitude;
}

static guint64
reverse_bits(guint64 word, guint bits)
{
    guint64 reversed = 0;

    for (guint i = 0; i < bits; i++)
        reversed = reversed << 1 | (word >> i & 1);
    return reversed;
}

guint64
weft_ctf_node_read(const WeftCtfNode *node, const guint8 *data, guint64 bit)
{
    const WeftCtfType *type = node->type;
    guint64 word = weft_ctf_read_bits(data, bit, type->bits, node->is_big_endian);

    if (G_UNLIKELY(type->is_reversed))
        word = reverse_bits(word, type->bits);
    if (type->kind == WEFT_CTF_FLOAT && (type->bits != 64 || type->exponent_bits != 11))
        return weft_bits_of_double(decode_float(word, type->bits, type->exponent_bits));
    if (type->is_boolean)
        return word != 0;
    return type->is_signed ? weft_ctf_extend_sign(word, type->bits) : word;
}

static void
put(WeftCtfWalker *self, const WeftCtfNode *node, guint64 value)
{
    if (self->lists != NULL && node->field != NULL)
        weft_value_list_add(&self->lists[node->field->column], value);
}

static void
note_roles(WeftCtfWalker *self, guint roles, guint64 value, guint bits)
{
    self->roles |= roles;
    if (roles & WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME))
        self->clock = weft_ctf_advance_clock(self->clock, value, bits);
    for (; roles != 0; roles &= roles - 1) {
        self->role_values[__builtin_ctz(roles)] = value;
        self->role_bits[__builtin_ctz(roles)] = bits;
    }
}

static WeftCtfOutcome
put_number(WeftCtfWalker *self, const WeftCtfNode *node, guint64 value, guint bits)
{
    self->slots.values[node->slot] = value;
    if (node->roles != 0)
        note_roles(self, node->roles, value & weft_ctf_mask(bits), bits);
    put(self, node, value);
    return WEFT_CTF_FINE;
}

static WeftCtfOutcome
walk_varint(WeftCtfWalker *self, const WeftCtfNode *node)
{
    unsigned __int128 value = 0;
    guint bits = 0;

    for (guint8 byte = 0x80; byte & 0x80; bits += 7, self->bit += 8) {
        if (self->end_bit - self->bit < 8)
            return WEFT_CTF_OVERRUN;
        if (bits + 7 > 128)
            return WEFT_CTF_TOO_WIDE;
        byte = self->data[self->bit / 8];
        value |= (unsigned __int128)(byte & 0x7f) << bits;
    }
    if (node->type->is_signed && value >> (bits - 1) != 0)
        value -= (unsigned __int128)1 << bits;
    if (node->type->is_signed ? (__int128)value != (gint64)value : value > G_MAXUINT64)
        return WEFT_CTF_TOO_WIDE;
    return put_number(self, node, (guint64)value, MIN(bits, 64));
}

/* How many of @size bytes come before the first code unit that is zero. */
static gsize
measure_text(const guint8 *text, gsize size, guint unit_bits)
{
    gsize length = 0;

    if (unit_bits == 8)
        return strnlen((const char *)text, size);
    while (size - length >= unit_bits / 8 && weft_ctf_read_bits(text + length, 0, unit_bits, FALSE) != 0)
        length += unit_bits / 8;
    return length;
}

static guint32
intern_wide_text(WeftStringPool *strings, const WeftCtfNode *node, const guint8 *text, gsize length)
{
    g_autoptr(GString) out = g_string_sized_new(length);
    guint bits = node->type->bits;

    for (guint64 bit = 0; bit < length * 8; bit += bits) {
        gunichar c = (gunichar)weft_ctf_read_bits(text, bit, bits, node->is_big_endian);
        gunichar next =
            bit + bits < length * 8 ? (gunichar)weft_ctf_read_bits(text, bit + bits, bits, node->is_big_endian) : 0;

        if (bits == 16 && (c & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            c = 0x10000 + ((c & 0x3ff) << 10) + (next & 0x3ff);
            bit += bits;
        }
        g_string_append_unichar(out, g_unichar_validate(c) ? c : REPLACEMENT_CHARACTER);
    }
    return weft_string_pool_add(strings, out->str, out->len);
}

static guint64
get_length(const WeftCtfWalker *self, const WeftCtfNode *node)
{
    return node->source != NULL ? self->slots.values[node->source->slot] : node->type->length;
}

static WeftCtfOutcome
walk_text(WeftCtfWalker *self, const WeftCtfNode *node)
{
    const guint8 *text = self->data + self->bit / 8;
    guint64 left = (self->end_bit - self->bit) / 8;
    gboolean is_terminated = node->type->kind == WEFT_CTF_STRING;
    guint64 size = is_terminated ? left : get_length(self, node);

    if (size > left)
        return WEFT_CTF_OVERRUN;

    gsize length = measure_text(text, size, node->type->bits);

    size = is_terminated ? length + node->type->bits / 8 : size;
    if (size > left)
        return WEFT_CTF_OVERRUN;
    self->bit += 8 * size;
    self->weight += length;
    if (self->lists != NULL && node->field != NULL)
        put(self, node,
            node->type->bits == 8 ? weft_string_pool_add(self->strings, (const char *)text, length)
                                  : intern_wide_text(self->strings, node, text, length));
    return WEFT_CTF_FINE;
}

static WeftCtfOutcome walk(WeftCtfWalker *self, const WeftCtfNode *node);

static WeftCtfOutcome
walk_array(WeftCtfWalker *self, const WeftCtfNode *node)
{
    guint64 length = get_length(self, node);

    if (node->roles != 0)
        note_roles(self, node->roles & WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_UUID), self->bit, 64);
    put(self, node, length);
    for (guint64 i = 0; i < length; i++) {
        guint64 bit = self->bit;
        guint64 weight = self->weight;
        guint64 empty_weight = self->empty_weight;
        WeftCtfOutcome outcome = walk(self, node->children);

        if (outcome != WEFT_CTF_FINE)
            return outcome;
        if (self->bit == bit)
            self->empty_weight = empty_weight + self->weight - weight;
        if (self->weight > WEFT_CTF_MAX_EVENT_WEIGHT || self->empty_weight > WEFT_CTF_MAX_EMPTY_VALUES)
            return WEFT_CTF_TOO_LARGE;
    }
    return WEFT_CTF_FINE;
}

static WeftCtfOutcome
walk_variant(WeftCtfWalker *self, const WeftCtfNode *node)
{
    guint64 tag = self->slots.values[node->source->slot];

    for (guint i = 0; i < node->n_choices; i++) {
        const WeftCtfChoice *choice = &node->choices[i];

        if (tag - choice->low <= choice->span) {
            put(self, node, choice->option);
            return walk(self, &node->children[choice->option]);
        }
    }
    put(self, node, node->n_children);
    return node->type->is_optional ? WEFT_CTF_FINE : WEFT_CTF_NO_OPTION;
}

static WeftCtfOutcome
walk(WeftCtfWalker *self, const WeftCtfNode *node)
{
    const WeftCtfType *type = node->type;
    WeftCtfOutcome outcome = WEFT_CTF_FINE;

    self->bit = weft_ctf_align(self->bit, type->align);
    self->weight++;
    if (self->bit > self->end_bit)
        return WEFT_CTF_OVERRUN;
    switch (type->kind) {
    case WEFT_CTF_INTEGER:
    case WEFT_CTF_FLOAT:
        if (self->end_bit - self->bit < type->bits)
            return WEFT_CTF_OVERRUN;
        self->bit += type->bits;
        return put_number(self, node, weft_ctf_node_read(node, self->data, self->bit - type->bits), type->bits);
    case WEFT_CTF_VARINT:
        return walk_varint(self, node);
    case WEFT_CTF_STRING:
    case WEFT_CTF_TEXT:
        return walk_text(self, node);
    case WEFT_CTF_ARRAY:
        return walk_array(self, node);
    case WEFT_CTF_VARIANT:
        return walk_variant(self, node);
    default:
        for (guint i = 0; i < node->n_children && outcome == WEFT_CTF_FINE; i++)
            outcome = walk(self, &node->children[i]);
        return outcome;
    }
}

WeftCtfOutcome
weft_ctf_walk(WeftCtfWalker *self, const WeftCtfPlan *plan, WeftCtfScope first, WeftCtfScope last)
{
    WeftCtfOutcome outcome = WEFT_CTF_FINE;

    /* A path may lead into an option that was not chosen. That must read the same whatever was walked before. */
    if (first == WEFT_CTF_PACKET_HEADER || (first == WEFT_CTF_COMMON_CONTEXT && !plan->needs_headers))
        memset(weft_value_list_reserve(&self->slots, plan->n_slots), 0, plan->n_slots * sizeof(guint64));
    for (WeftCtfScope scope = first; scope <= last && outcome == WEFT_CTF_FINE; scope++) {
        if (plan->scopes[scope] != NULL)
            outcome = walk(self, plan->scopes[scope]);
    }
    return outcome == WEFT_CTF_FINE && self->weight > WEFT_CTF_MAX_EVENT_WEIGHT ? WEFT_CTF_TOO_LARGE : outcome;
}

WeftCtfOutcome
weft_ctf_walk_event(WeftCtfWalker *self, const WeftCtfPlan *plan, const guint8 *data, guint64 bit, guint64 end_bit)
{
    weft_ctf_walker_start(self, data, plan->needs_headers ? 0 : bit, end_bit);
    if (!plan->needs_headers)
        return weft_ctf_walk(self, plan, WEFT_CTF_COMMON_CONTEXT, WEFT_CTF_PAYLOAD);

    WeftCtfOutcome outcome = weft_ctf_walk(self, plan, WEFT_CTF_PACKET_HEADER, WEFT_CTF_PACKET_CONTEXT);

    self->bit = bit;
    return outcome == WEFT_CTF_FINE ? weft_ctf_walk(self, plan, WEFT_CTF_EVENT_HEADER, WEFT_CTF_PAYLOAD) : outcome;
}
