/* Finds the parts of a plan that lie at known distances, which are decoded without walking it. */
#include "ctf-bits.h"
#include "ctf-plan.h"

/* A longer array is walked, which checks its length against the limit of an event. */
#define MAX_FIXED_WEIGHT 65536

/* Of steps and fields that may take no room. Only a walk is charged for them; see WEFT_CTF_FIRST_CREDIT. */
#define MAX_UNPAID 64

typedef struct {
    GArray *steps;  /* of WeftCtfStep */
    GArray *leaves; /* of WeftCtfLeaf: those of every step, in order */
    guint64 weight;
    guint n_empty_leaves;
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
        return start_step(self, MAX(align, 8));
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
    step->unit_bits = (node->children != NULL ? node->children : node)->type->bits;
    if (step->unit_bits % 8 != 0 || step->bits % 8 != 0)
        return FALSE;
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
    self->n_empty_leaves += count == 0;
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

    const WeftCtfStep *first = (const WeftCtfStep *)step_list->data;
    gboolean starts_on_byte = first->align >= 8 || layout.weight == 0;

    if (layout.weight > MAX_FIXED_WEIGHT || layout.n_empty_leaves + step_list->len > MAX_UNPAID || !starts_on_byte)
        return;

    WeftCtfStep *steps = weft_arena_copy(arena, step_list->data, step_list->len * sizeof(WeftCtfStep));
    const WeftCtfLeaf *leaves = weft_arena_copy(arena, leaf_list->data, leaf_list->len * sizeof(WeftCtfLeaf));

    for (guint i = 0; i < step_list->len; leaves += steps[i++].n_leaves) {
        steps[i].leaves = leaves;
        self->is_padded |= i > 0 && steps[i].align > 8;
    }
    self->steps = steps;
    self->n_steps = step_list->len;
    self->fixed_weight = (guint)layout.weight;
}
