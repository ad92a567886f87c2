/* Finds the parts of a plan that lie at known distances, which are decoded without walking it. */
#include "ctf-bits.h"
#include "ctf-plan.h"

/* A longer array is walked, which checks its length against the limit of an event. */
#define MAX_FIXED_WEIGHT 65536

typedef struct {
    GArray *steps;  /* of WeftCtfStep */
    GArray *leaves; /* of WeftCtfLeaf: those of every step, in order */
    guint64 weight;
} Layout;

static WeftCtfStep *
start_step(Layout *self, guint64 align)
{
    WeftCtfStep step = {align};

    g_array_append_val(self->steps, step);
    return &g_array_index(self->steps, WeftCtfStep, self->steps->len - 1);
}

/* The step in which a field with this alignment goes, padded up to it. */
static WeftCtfStep *
align_step(Layout *self, guint64 align)
{
    WeftCtfStep *step = &g_array_index(self->steps, WeftCtfStep, self->steps->len - 1);

    if (step->tail != NULL || (align > step->align && step->bits > 0))
        return start_step(self, align);
    step->align = MAX(step->align, align);
    step->bits = weft_ctf_align(step->bits, align);
    return step;
}

static gboolean
is_number(const WeftCtfType *type)
{
    return type->kind == WEFT_CTF_INTEGER || type->kind == WEFT_CTF_FLOAT;
}

static gboolean
add_tail(Layout *self, WeftCtfStep *step, const WeftCtfNode *node)
{
    step->tail = node;
    if (node->type->kind == WEFT_CTF_STRING)
        return TRUE;
    for (guint i = self->leaves->len - step->n_leaves; i < self->leaves->len; i++) {
        if (g_array_index(self->leaves, WeftCtfLeaf, i).node == node->source)
            step->length = g_array_index(self->leaves, WeftCtfLeaf, i);
    }
    return step->length.node != NULL;
}

static gboolean
add_node(Layout *self, const WeftCtfNode *node)
{
    const WeftCtfType *type = node->type;
    const WeftCtfType *unit = type->kind == WEFT_CTF_ARRAY ? node->children->type : type;
    WeftCtfStep *step = align_step(self, type->align);

    if (type->kind == WEFT_CTF_STRUCT) {
        for (guint i = 0; i < node->n_children; i++) {
            if (!add_node(self, &node->children[i]))
                return FALSE;
        }
        return TRUE;
    }

    gboolean is_text = (type->kind == WEFT_CTF_STRING || type->kind == WEFT_CTF_TEXT) && type->bits == 8;
    gboolean is_packed_array = type->kind == WEFT_CTF_ARRAY && is_number(unit) && unit->bits % unit->align == 0;
    guint64 count = is_number(type) ? 1 : type->length;
    WeftCtfLeaf leaf = {node, step->bits};

    if ((!is_number(type) && !is_text && !is_packed_array) || count > MAX_FIXED_WEIGHT)
        return FALSE;
    self->weight += MAX(count, 1);
    if (type->kind == WEFT_CTF_STRING || type->path != NULL)
        return add_tail(self, step, node);
    g_array_append_val(self->leaves, leaf);
    step->n_leaves++;
    step->bits += count * unit->bits;
    return TRUE;
}

void
weft_ctf_plan_add_steps(WeftCtfPlan *self, WeftArena *arena)
{
    g_autoptr(GArray) step_list = g_array_new(FALSE, FALSE, sizeof(WeftCtfStep));
    g_autoptr(GArray) leaf_list = g_array_new(FALSE, FALSE, sizeof(WeftCtfLeaf));
    Layout layout = {step_list, leaf_list};

    start_step(&layout, 1);
    for (WeftCtfScope scope = WEFT_CTF_COMMON_CONTEXT; scope < WEFT_CTF_N_SCOPES; scope++) {
        if (self->scopes[scope] != NULL && !add_node(&layout, self->scopes[scope]))
            return;
    }
    if (layout.weight > MAX_FIXED_WEIGHT)
        return;

    WeftCtfStep *steps = weft_arena_copy(arena, step_list->data, step_list->len * sizeof(WeftCtfStep));
    const WeftCtfLeaf *leaves = weft_arena_copy(arena, leaf_list->data, leaf_list->len * sizeof(WeftCtfLeaf));

    for (guint i = 0; i < step_list->len; leaves += steps[i++].n_leaves)
        steps[i].leaves = leaves;
    self->steps = steps;
    self->n_steps = step_list->len;
    self->fixed_weight = (guint)layout.weight;
}

/* Measures the first @n_members of a structure, which must be plain integers, and notes an id or a time among them. */
static gboolean
measure(WeftCtfShortHeader *header, const WeftCtfNode *node, guint n_members, guint64 *bits)
{
    for (guint i = 0; i < n_members; i++) {
        const WeftCtfNode *member = &node->children[i];
        const WeftCtfType *type = member->type;

        if (type->kind != WEFT_CTF_INTEGER || type->is_signed || type->is_reversed || type->is_boolean ||
            member->is_big_endian != header->is_big_endian)
            return FALSE;
        *bits = weft_ctf_align(*bits, type->align);
        if (member->roles == WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_EVENT_ID) && header->id_bits == 0) {
            header->id_offset = *bits;
            header->id_bits = type->bits;
        } else if (member->roles == WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME) && header->time_bits == 0) {
            header->time_offset = *bits;
            header->time_bits = type->bits;
        } else if (member->roles != 0) {
            return FALSE;
        }
        *bits += type->bits;
    }
    return TRUE;
}

/* LTTng's form: the id also chooses an option, and for the lowest ids that holds just the time. */
static gboolean
measure_variant(WeftCtfShortHeader *header, const WeftCtfNode *root, const WeftCtfNode *variant)
{
    if (!measure(header, root, root->n_children - 1, &header->first_bits) || header->id_bits == 0 ||
        header->time_bits != 0 || variant->n_choices == 0 || variant->choices->low != 0 ||
        variant->source->roles != WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_EVENT_ID))
        return FALSE;

    const WeftCtfNode *option = &variant->children[variant->choices->option];

    header->max_id = variant->choices->span;
    header->second_align = option->type->align;
    return option->type->kind == WEFT_CTF_STRUCT && measure(header, option, option->n_children, &header->second_bits);
}

WeftCtfShortHeader
weft_ctf_plan_find_short_header(const WeftCtfPlan *self)
{
    const WeftCtfNode *root = self->scopes[WEFT_CTF_EVENT_HEADER];
    WeftCtfShortHeader header = {
        .align = root != NULL ? root->type->align : 1, .max_id = G_MAXUINT64, .second_align = 1};

    if (root == NULL || root->n_children == 0)
        return header;

    const WeftCtfNode *last = &root->children[root->n_children - 1];

    header.is_big_endian = root->children->is_big_endian;
    header.is_usable = last->type->kind == WEFT_CTF_VARIANT
                           ? measure_variant(&header, root, last)
                           : measure(&header, root, root->n_children, &header.second_bits);
    header.is_usable &= header.id_bits > 0 && header.time_bits > 0;
    return header;
}
