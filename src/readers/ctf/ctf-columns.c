#include "ctf-columns.h"

#include "ctf-walk.h"
#include "reader.h"

typedef struct {
    const WeftCtfPacket *packet;
    guint64 bit;
} Place;

typedef struct {
    guint slot;
    guint n_events;
    guint end; /* of its places so far */
} Group;

struct WeftCtfColumns {
    const WeftCtfDecoder *decoder;
    WeftChunkBuilder *builder;
    guint *group_numbers; /* for each slot, one more than its group's index, or 0 */
    WeftCtfWalker walker;
    WeftValueList elements;
    Group groups[WEFT_CHUNK_MAX_EVENTS];
    gint64 times_ns[WEFT_CHUNK_MAX_EVENTS];
    gint64 cpus[WEFT_CHUNK_MAX_EVENTS];
    guint64 group_indices[WEFT_CHUNK_MAX_EVENTS];
    Place places[WEFT_CHUNK_MAX_EVENTS];         /* by group; they advance step by step */
    const guint8 *starts[WEFT_CHUNK_MAX_EVENTS]; /* the byte at which the step starts in each event of a group */
    guint64 values[WEFT_CHUNK_MAX_EVENTS];
};

WeftCtfColumns *
weft_ctf_columns_new(const WeftCtfDecoder *decoder)
{
    /* Not zeroed, so that a small trace touches few of its pages. */
    WeftCtfColumns *self = g_new(WeftCtfColumns, 1);

    self->decoder = decoder;
    self->group_numbers = g_new0(guint, decoder->n_slots);
    self->walker = (WeftCtfWalker){0};
    self->elements = (WeftValueList){0};
    return self;
}

void
weft_ctf_columns_free(WeftCtfColumns *self)
{
    weft_ctf_walker_clear(&self->walker);
    g_free(self->elements.values);
    g_free(self->group_numbers);
    g_free(self);
}

/* Groups are numbered as they first appear. Returns how many there are. */
static guint
group_events(WeftCtfColumns *self, const WeftCtfOrder *order)
{
    guint n_groups = 0;

    for (guint i = 0; i < order->n_entries; i++) {
        const WeftCtfEntry *entry = &order->entries[i];
        guint *number = &self->group_numbers[entry->slot];

        if (G_UNLIKELY(*number == 0)) {
            self->groups[n_groups] = (Group){entry->slot};
            *number = ++n_groups;
        }
        self->groups[*number - 1].n_events++;
        self->group_indices[i] = *number - 1;
        self->times_ns[i] = entry->time_ns;
        self->cpus[i] = entry->packet->cpu;
    }
    for (guint i = 0, start = 0; i < n_groups; start += self->groups[i++].n_events) {
        self->groups[i].end = start;
        self->group_numbers[self->groups[i].slot] = 0;
    }
    for (guint i = 0; i < order->n_entries; i++)
        self->places[self->groups[self->group_indices[i]].end++] =
            (Place){order->entries[i].packet, order->entries[i].bit};
    return n_groups;
}

/* Whether @node is an integer that one load gives, when it starts on a byte. */
static gboolean
is_plain(const WeftCtfNode *node)
{
    const WeftCtfType *type = node->type;

    return type->kind == WEFT_CTF_INTEGER && !type->is_reversed && !type->is_boolean;
}

G_ALWAYS_INLINE static inline void
load_integers(guint64 *restrict values, const guint8 *const *restrict starts, guint count, gsize offset,
              const WeftCtfType *type, gboolean is_big_endian)
{
    guint bits = type->bits;
    guint64 sign = type->is_signed ? G_GUINT64_CONSTANT(1) << (bits - 1) : 0;

    for (guint i = 0; i < count; i++)
        values[i] = (weft_ctf_read_bits(starts[i] + offset, 0, bits, is_big_endian) ^ sign) - sign;
}

static void
read_numbers(WeftCtfColumns *self, const WeftCtfStep *step, const WeftCtfLeaf *leaf, const Place *places, guint count)
{
    const WeftCtfNode *node = leaf->node;

    if (!is_plain(node) || step->align % 8 != 0 || leaf->offset % 8 != 0) {
        for (guint i = 0; i < count; i++)
            self->values[i] = weft_ctf_node_read(node, places[i].packet->data, places[i].bit + leaf->offset);
    } else if (node->is_big_endian) {
        load_integers(self->values, self->starts, count, leaf->offset / 8, node->type, TRUE);
    } else {
        load_integers(self->values, self->starts, count, leaf->offset / 8, node->type, FALSE);
    }
}

/* Turns the values from sizes of text into strings. */
static void
read_texts(WeftCtfColumns *self, gsize offset, guint count)
{
    WeftStringPool *strings = weft_chunk_builder_get_strings(self->builder);
    const char *previous = NULL;
    gsize previous_size = 0;

    for (guint i = 0; i < count; i++) {
        const char *text = (const char *)self->starts[i] + offset;
        gsize size = self->values[i];

        if (previous != NULL && size == previous_size && memcmp(text, previous, size) == 0)
            self->values[i] = self->values[i - 1];
        else
            self->values[i] = weft_string_pool_add(strings, text, strnlen(text, size));
        previous = text;
        previous_size = size;
    }
}

/* The values are the arrays' lengths. */
static void
read_elements(WeftCtfColumns *self, const WeftCtfNode *element, guint64 offset, const Place *places, guint count)
{
    guint bits = element->type->bits;
    gsize total = 0;

    for (guint i = 0; i < count; i++) {
        guint64 *out = weft_value_list_reserve(&self->elements, total + self->values[i]) + total;

        for (guint64 k = 0; k < self->values[i]; k++)
            out[k] = weft_ctf_node_read(element, places[i].packet->data, places[i].bit + offset + k * bits);
        total += self->values[i];
    }
    weft_chunk_builder_set_field(self->builder, element->field, self->elements.values, total);
}

static void
decode_leaf(WeftCtfColumns *self, const WeftCtfStep *step, const WeftCtfLeaf *leaf, const Place *places, guint count)
{
    const WeftCtfNode *node = leaf->node;

    if (node->type->kind == WEFT_CTF_TEXT || node->type->kind == WEFT_CTF_ARRAY) {
        for (guint i = 0; i < count; i++)
            self->values[i] = node->type->length;
    }
    if (node->type->kind == WEFT_CTF_TEXT)
        read_texts(self, leaf->offset / 8, count);
    else if (node->type->kind == WEFT_CTF_ARRAY)
        read_elements(self, node->children, leaf->offset, places, count);
    else
        read_numbers(self, step, leaf, places, count);
    weft_chunk_builder_set_field(self->builder, node->field, self->values, count);
}

/* Also moves @places past the tail, all but for the step's fixed size. */
static void
decode_tail(WeftCtfColumns *self, const WeftCtfStep *step, Place *places, guint count)
{
    const WeftCtfNode *element = step->tail->children;

    if (step->length.node != NULL) {
        read_numbers(self, step, &step->length, places, count);
    } else {
        for (guint i = 0; i < count; i++)
            self->values[i] = strlen((const char *)self->starts[i] + step->bits / 8) + 1;
    }
    if (element != NULL)
        read_elements(self, element, step->bits, places, count);
    for (guint i = 0; i < count; i++)
        places[i].bit += self->values[i] * (element != NULL ? element->type->bits : 8);
    if (element == NULL)
        read_texts(self, step->bits / 8, count);
    weft_chunk_builder_set_field(self->builder, step->tail->field, self->values, count);
}

static void
decode_steps(WeftCtfColumns *self, const WeftCtfPlan *plan, Place *places, guint count)
{
    guint64 bits_before = 0;

    for (const WeftCtfStep *step = plan->steps; step < plan->steps + plan->n_steps; bits_before = step++->bits) {
        guint64 align = step->align;

        for (guint i = 0; i < count; i++) {
            places[i].bit = weft_ctf_align(places[i].bit + bits_before, align);
            self->starts[i] = places[i].packet->data + places[i].bit / 8;
        }
        for (guint i = 0; i < step->n_leaves; i++)
            decode_leaf(self, step, &step->leaves[i], places, count);
        if (step->tail != NULL)
            decode_tail(self, step, places, count);
    }
}

static gboolean
decode_by_walking(WeftCtfColumns *self, const WeftCtfPlan *plan, const Place *places, guint count, GError **error)
{
    WeftCtfWalker *walker = &self->walker;
    guint done = 0;

    walker->lists = g_new0(WeftValueList, plan->class.n_columns);
    walker->strings = weft_chunk_builder_get_strings(self->builder);
    while (done < count && weft_ctf_walk_event(walker, plan, places[done].packet->data, places[done].bit,
                                               places[done].packet->content_bits) == WEFT_CTF_FINE)
        done++;
    weft_chunk_builder_set_fields(self->builder, walker->lists);
    weft_value_list_free_all(walker->lists, plan->class.n_columns);
    return done == count ||
           weft_reader_fail(error, _("%s: the file changed while it was read"), places[done].packet->file->path);
}

gboolean
weft_ctf_columns_build(WeftCtfColumns *self, const WeftCtfOrder *order, WeftChunkBuilder *builder, GError **error)
{
    guint n_groups = group_events(self, order);

    self->builder = builder;
    weft_chunk_builder_begin(builder);
    for (const Group *group = self->groups; group < self->groups + n_groups; group++) {
        const WeftCtfPlan *plan = self->decoder->plans[group->slot];
        Place *places = self->places + group->end - group->n_events;

        weft_chunk_builder_add_group(builder, &plan->class, group->n_events);
        if (plan->n_steps > 0)
            decode_steps(self, plan, places, group->n_events);
        else if (!decode_by_walking(self, plan, places, group->n_events, error))
            return FALSE;
    }
    weft_chunk_builder_end(builder, self->times_ns, self->cpus, self->group_indices, order->n_entries);
    return TRUE;
}
