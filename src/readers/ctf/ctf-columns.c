#include "ctf-columns.h"

#include "ctf-walk.h"
#include "reader.h"

#define SIGN_BIT (G_GUINT64_CONSTANT(1) << 63)

/* Most strings are names of a few bytes that recur. They are looked up as two words, without being measured. */
#define SHORT_TEXT_SIZE 16
#define RECENT_BITS 9

G_STATIC_ASSERT(SHORT_TEXT_SIZE <= WEFT_INPUT_SLACK);

typedef struct {
    guint64 low;
    guint64 high;
    guint64 string;
} RecentText;

/* The events of one group. */
typedef struct {
    const guint8 **starts; /* they advance step by step */
    const guint16 *places; /* in the order; only known if the plan needs them */
    guint count;
} Rows;

struct WeftCtfColumns {
    const WeftCtfDecoder *decoder;
    WeftCtfOrder *order;
    WeftChunkBuilder *builder;
    WeftCtfWalker walker;
    WeftValueList elements;
    RecentText recent[1 << RECENT_BITS];     /* zeros are right: the empty string */
    guint first_rows[WEFT_CTF_ORDER_EVENTS]; /* for each group */
    const guint8 *starts[WEFT_CTF_ORDER_EVENTS];
    guint16 places[WEFT_CTF_ORDER_EVENTS];
    guint64 values[WEFT_CTF_ORDER_EVENTS];
};

WeftCtfColumns *
weft_ctf_columns_new(const WeftCtfDecoder *decoder)
{
    /* Not zeroed, so that a small trace touches few of its pages. */
    WeftCtfColumns *self = g_new(WeftCtfColumns, 1);

    self->decoder = decoder;
    self->walker = (WeftCtfWalker){0};
    self->elements = (WeftValueList){0};
    return self;
}

void
weft_ctf_columns_free(WeftCtfColumns *self)
{
    weft_ctf_walker_clear(&self->walker);
    g_free(self->elements.values);
    g_free(self);
}

static gboolean
needs_places(const WeftCtfPlan *plan)
{
    return plan->n_steps == 0 || plan->is_padded || plan->cpu_field != NULL;
}

static void
sort_into_groups(WeftCtfColumns *self)
{
    const WeftCtfOrder *order = self->order;
    const guint n_events = order->n_events;
    gboolean with_places = FALSE;

    for (guint i = 0, row = 0; i < order->n_groups; row += order->groups[i++].n_events) {
        self->first_rows[i] = row;
        with_places |= needs_places(self->decoder->plans[order->groups[i].slot]);
    }
    for (guint i = 0; i < n_events; i++) {
        guint row = self->first_rows[order->group_indices[i]] + order->rows[i];

        self->starts[row] = order->starts[i];
        if (with_places)
            self->places[row] = (guint16)i;
    }
}

/* Whether @leaf is an integer that one load gives. */
static gboolean
is_plain(const WeftCtfLeaf *leaf)
{
    const WeftCtfType *type = leaf->node->type;

    return type->kind == WEFT_CTF_INTEGER && !type->is_reversed && !type->is_boolean && leaf->offset % 8 == 0;
}

/* With its sign bit flipped, a signed integer is its value plus a constant, and orders as unsigned ones do. */
G_ALWAYS_INLINE static inline void
store_integers(WeftCtfColumns *self, const WeftCtfLeaf *leaf, Rows rows, gboolean is_big_endian)
{
    const guint bits = leaf->node->type->bits;
    const guint64 sign = leaf->node->type->is_signed ? SIGN_BIT >> (64 - bits) : 0;
    const gsize offset = leaf->offset / 8;
    guint64 *restrict values = self->values;
    guint64 min = G_MAXUINT64;
    guint64 max = 0;

    g_assert(bits <= 64);
    for (guint i = 0; i < rows.count; i++) {
        guint64 biased = weft_ctf_read_bits(rows.starts[i] + offset, 0, bits, is_big_endian) ^ sign;

        min = MIN(min, biased);
        max = MAX(max, biased);
        values[i] = biased - sign;
    }
    weft_chunk_builder_set_numbers(self->builder, leaf->node->field, values, rows.count, min - sign, max - sign);
}

static void
read_numbers(WeftCtfColumns *self, const WeftCtfLeaf *leaf, Rows rows)
{
    for (guint i = 0; i < rows.count; i++)
        self->values[i] = weft_ctf_node_read(leaf->node, rows.starts[i], leaf->offset);
}

static inline guint64
intern(WeftCtfColumns *self, const guint8 *text, gsize size)
{
    return weft_string_pool_add(weft_chunk_builder_get_strings(self->builder), (const char *)text,
                                strnlen((const char *)text, size));
}

static inline guint64
intern_short(WeftCtfColumns *self, const guint8 *text, gsize size)
{
    static const guint8 ones_then_zeros[2 * SHORT_TEXT_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                                255, 255, 255, 255, 255, 255, 255, 255};
    const guint8 *mask = ones_then_zeros + SHORT_TEXT_SIZE - size;
    guint64 low = weft_ctf_load(text) & weft_ctf_load(mask);
    guint64 high = weft_ctf_load(text + 8) & weft_ctf_load(mask + 8);
    RecentText *recent = &self->recent[(low * 0x9e3779b97f4a7c15 + high * 0xc2b2ae3d27d4eb4f) >> (64 - RECENT_BITS)];

    if (G_UNLIKELY(recent->low != low || recent->high != high))
        *recent = (RecentText){low, high, intern(self, text, size)};
    return recent->string;
}

/* Turns the values from sizes of text into strings. */
static void
read_texts(WeftCtfColumns *self, gsize offset, Rows rows)
{
    for (guint i = 0; i < rows.count; i++) {
        const guint8 *text = rows.starts[i] + offset;
        gsize size = self->values[i];

        self->values[i] = size <= SHORT_TEXT_SIZE ? intern_short(self, text, size) : intern(self, text, size);
    }
}

/* The values are the arrays' lengths. */
static void
store_elements(WeftCtfColumns *self, const WeftCtfNode *element, guint64 offset, Rows rows)
{
    guint bits = element->type->bits;
    gsize total = 0;

    for (guint i = 0; i < rows.count; i++) {
        guint64 *out = weft_value_list_reserve(&self->elements, total + self->values[i]) + total;

        for (guint64 k = 0; k < self->values[i]; k++)
            out[k] = weft_ctf_node_read(element, rows.starts[i], offset + k * bits);
        total += self->values[i];
    }
    weft_chunk_builder_set_field(self->builder, element->field, self->elements.values, total);
}

static void
decode_leaf(WeftCtfColumns *self, const WeftCtfLeaf *leaf, Rows rows)
{
    const WeftCtfNode *node = leaf->node;
    WeftCtfKind kind = node->type->kind;

    if (is_plain(leaf) && node->is_big_endian) {
        store_integers(self, leaf, rows, TRUE);
        return;
    }
    if (is_plain(leaf)) {
        store_integers(self, leaf, rows, FALSE);
        return;
    }
    for (guint i = 0; (kind == WEFT_CTF_TEXT || kind == WEFT_CTF_ARRAY) && i < rows.count; i++)
        self->values[i] = node->type->length;
    if (kind == WEFT_CTF_TEXT)
        read_texts(self, leaf->offset / 8, rows);
    else if (kind == WEFT_CTF_ARRAY)
        store_elements(self, node->children, leaf->offset, rows);
    else
        read_numbers(self, leaf, rows);
    weft_chunk_builder_set_field(self->builder, node->field, self->values, rows.count);
}

/* Also moves the rows past the step. */
static void
decode_tail(WeftCtfColumns *self, const WeftCtfStep *step, Rows rows)
{
    const WeftCtfNode *element = step->tail->children;
    const gsize offset = step->bits / 8;
    const gsize unit_size = step->unit_bits / 8;

    if (step->length.node != NULL)
        read_numbers(self, &step->length, rows);
    if (element != NULL)
        store_elements(self, element, step->bits, rows);
    for (guint i = 0; i < rows.count; i++) {
        const guint8 *text = rows.starts[i] + offset;
        gsize length = step->length.node != NULL ? self->values[i] : strlen((const char *)text) + 1;

        if (element == NULL)
            self->values[i] = length <= SHORT_TEXT_SIZE ? intern_short(self, text, length) : intern(self, text, length);
        rows.starts[i] = text + length * unit_size;
    }
    weft_chunk_builder_set_field(self->builder, step->tail->field, self->values, rows.count);
}

/* Alignment counts from the start of the packet. */
static void
pad_rows(WeftCtfColumns *self, Rows rows, gsize size, gsize align)
{
    for (guint i = 0; i < rows.count; i++) {
        const guint8 *packet = align > 1 ? self->order->packets[rows.places[i]]->data : rows.starts[i];

        rows.starts[i] = packet + weft_ctf_align((gsize)(rows.starts[i] - packet) + size, align);
    }
}

static void
decode_steps(WeftCtfColumns *self, const WeftCtfPlan *plan, Rows rows)
{
    for (const WeftCtfStep *step = plan->steps; step < plan->steps + plan->n_steps; step++) {
        if (step > plan->steps && (step->align > 8 || step[-1].tail == NULL))
            pad_rows(self, rows, step[-1].tail == NULL ? (step[-1].bits + 7) / 8 : 0, step->align / 8);
        for (guint i = 0; i < step->n_leaves; i++)
            decode_leaf(self, &step->leaves[i], rows);
        if (step->tail != NULL)
            decode_tail(self, step, rows);
    }
}

static gboolean
decode_by_walking(WeftCtfColumns *self, const WeftCtfPlan *plan, Rows rows, GError **error)
{
    WeftCtfWalker *walker = &self->walker;
    const WeftCtfPacket *failed = NULL;

    walker->lists = g_new0(WeftValueList, plan->class.n_columns);
    walker->strings = weft_chunk_builder_get_strings(self->builder);
    for (guint i = 0; i < rows.count && failed == NULL; i++) {
        const WeftCtfPacket *packet = self->order->packets[rows.places[i]];
        guint64 bit = (guint64)(rows.starts[i] - packet->data) * 8 + self->order->shifts[rows.places[i]];

        if (weft_ctf_walk_event(walker, plan, packet->data, bit, packet->content_bits) != WEFT_CTF_FINE)
            failed = packet;
    }
    weft_chunk_builder_set_fields(self->builder, walker->lists);
    weft_value_list_free_all(walker->lists, plan->class.n_columns);
    return failed == NULL || weft_reader_fail(error, _("%s: the file changed while it was read"), failed->file->path);
}

static void
take_cpus(WeftCtfColumns *self, const WeftField *field, Rows rows)
{
    WeftColumn cpus = weft_chunk_builder_get_column(self->builder, field);

    for (guint i = 0; i < rows.count; i++)
        self->order->cpus[rows.places[i]] = weft_ctf_to_cpu(weft_column_get(&cpus, i));
}

gboolean
weft_ctf_columns_build(WeftCtfColumns *self, WeftCtfOrder *order, WeftChunkBuilder *builder, GError **error)
{
    Rows rows = {self->starts, self->places};

    self->order = order;
    self->builder = builder;
    memset(self->recent, 0, sizeof self->recent);
    sort_into_groups(self);
    weft_chunk_builder_begin(builder);
    for (const WeftCtfGroup *group = order->groups; group < order->groups + order->n_groups; group++) {
        const WeftCtfPlan *plan = self->decoder->plans[group->slot];

        rows = (Rows){rows.starts + rows.count, rows.places + rows.count, group->n_events};
        weft_chunk_builder_add_group(builder, &plan->class, rows.count);
        if (plan->n_steps > 0)
            decode_steps(self, plan, rows);
        else if (!decode_by_walking(self, plan, rows, error))
            return FALSE;
        if (plan->cpu_field != NULL)
            take_cpus(self, plan->cpu_field, rows);
    }
    weft_chunk_builder_end(builder, order->times_ns, order->cpus, order->group_indices, order->n_events);
    return TRUE;
}
