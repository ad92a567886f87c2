/* Recognizes the forms of an event's header that can be read without walking it. */
#include "ctf-bits.h"
#include "ctf-plan.h"

#define ID_ROLE WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_EVENT_ID)
#define TIME_ROLE WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_TIME)

/* Measures the first @n_members of a structure, which must be plain integers, and notes an id or a time among them. */
static gboolean
measure(WeftCtfHeaderForm *form, const WeftCtfNode *node, guint n_members, gboolean is_second, gboolean is_big_endian)
{
    guint64 *bits = is_second ? &form->second_bits : &form->first_bits;

    for (guint i = 0; i < n_members; i++) {
        const WeftCtfNode *member = &node->children[i];
        const WeftCtfType *type = member->type;

        if (type->kind != WEFT_CTF_INTEGER || type->is_signed || type->is_reversed || type->is_boolean ||
            member->is_big_endian != is_big_endian)
            return FALSE;
        *bits = weft_ctf_align(*bits, type->align);
        if (member->roles == ID_ROLE) {
            form->is_id_second = is_second;
            form->id_offset = *bits;
            form->id_bits = type->bits;
        } else if (member->roles == TIME_ROLE && is_second && form->time_bits == 0) {
            form->time_offset = *bits;
            form->time_bits = type->bits;
        } else if (member->roles != 0) {
            return FALSE;
        }
        *bits += type->bits;
    }
    return TRUE;
}

/* Completes @form with the structure @node. */
static WeftCtfHeaderForm
finish_form(WeftCtfHeaderForm form, const WeftCtfNode *node, gboolean is_big_endian)
{
    form.second_align = node->type->align;
    form.is_usable = node->type->kind == WEFT_CTF_STRUCT &&
                     measure(&form, node, node->n_children, TRUE, is_big_endian) && form.id_bits > 0 &&
                     form.time_bits > 0;
    return form;
}

static guint
count_ids(const WeftCtfNode *node)
{
    guint count = 0;

    for (guint i = 0; i < node->n_children; i++)
        count += node->children[i].roles == ID_ROLE;
    return count;
}

/* The id also chooses an option. For the lowest ids that holds just the time. */
static void
describe_variant(WeftCtfHeader *header, const WeftCtfNode *root, const WeftCtfNode *variant)
{
    const WeftCtfChoice *choices = variant->choices;
    WeftCtfHeaderForm start = {0};

    if (!measure(&start, root, root->n_children - 1, FALSE, header->is_big_endian) || count_ids(root) != 1 ||
        variant->n_choices == 0 || choices->low != 0 || variant->source->parent != root ||
        variant->source->roles != ID_ROLE)
        return;
    header->max_short_id = choices->span;
    header->short_form = finish_form(start, &variant->children[choices->option], header->is_big_endian);
    header->short_form.is_usable &= !header->short_form.is_id_second;
    if (variant->n_choices > 1 && choices[1].low == choices->span + 1 && choices[1].low != 0)
        header->long_form = finish_form(start, &variant->children[choices[1].option], header->is_big_endian);
}

static gboolean
is_packed(const WeftCtfHeaderForm *form)
{
    guint64 second = weft_ctf_align(form->first_bits, form->second_align);
    guint64 id_offset = form->id_offset + (form->is_id_second ? second : 0);

    return form->second_align <= 8 && (second + form->second_bits) % 8 == 0 && id_offset % 8 + form->id_bits <= 64 &&
           (second + form->time_offset) % 8 + form->time_bits <= 64;
}

WeftCtfHeader
weft_ctf_plan_describe_header(const WeftCtfPlan *self)
{
    const WeftCtfNode *root = self->scopes[WEFT_CTF_EVENT_HEADER];
    WeftCtfHeader header = {root != NULL ? root->type->align : 1, .max_short_id = G_MAXUINT64};

    if (root == NULL || root->n_children == 0)
        return header;

    const WeftCtfNode *last = &root->children[root->n_children - 1];

    header.is_big_endian = root->children->is_big_endian;
    if (last->type->kind == WEFT_CTF_VARIANT)
        describe_variant(&header, root, last);
    else
        header.short_form = finish_form(header.short_form, root, header.is_big_endian);
    header.is_packed = header.align == 8 && header.short_form.is_usable && is_packed(&header.short_form) &&
                       (!header.long_form.is_usable || is_packed(&header.long_form));
    return header;
}
