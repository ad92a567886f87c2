/* A treap. An item's rank is a hash of its order, which keeps the tree shallow and every run the same. */
#include "ordered-set.h"

#include "pair-table.h"

/* Without the factor, the second mixing would undo the shift that ends the first, and the tree would be deep. */
static guint64
get_rank(const WeftOrdered *item)
{
    return weft_mix_bits(weft_mix_bits(item->order) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9));
}

static gboolean
is_before(const WeftOrdered *a, const WeftOrdered *b)
{
    return a->key != b->key ? a->key < b->key : a->order < b->order;
}

void
weft_ordered_insert(WeftOrdered **set, WeftOrdered *item)
{
    while (*set != NULL && get_rank(*set) > get_rank(item))
        set = is_before(item, *set) ? &(*set)->left : &(*set)->right;

    WeftOrdered **before = &item->left, **after = &item->right;

    for (WeftOrdered *rest = *set; rest != NULL;) {
        if (is_before(rest, item)) {
            *before = rest;
            before = &rest->right;
            rest = rest->right;
        } else {
            *after = rest;
            after = &rest->left;
            rest = rest->left;
        }
    }
    *before = *after = NULL;
    *set = item;
}

void
weft_ordered_remove(WeftOrdered **set, WeftOrdered *item)
{
    WeftOrdered *before = item->left, *after = item->right;

    while (*set != item)
        set = is_before(item, *set) ? &(*set)->left : &(*set)->right;
    while (before != NULL && after != NULL) {
        if (get_rank(before) > get_rank(after)) {
            *set = before;
            set = &before->right;
            before = before->right;
        } else {
            *set = after;
            set = &after->left;
            after = after->left;
        }
    }
    *set = before != NULL ? before : after;
}

WeftOrdered *
weft_ordered_get_first(WeftOrdered *set)
{
    while (set != NULL && set->left != NULL)
        set = set->left;
    return set;
}

WeftOrdered *
weft_ordered_find_after(WeftOrdered *set, guint64 key, guint64 order)
{
    const WeftOrdered bound = {key, order};
    WeftOrdered *found = NULL;

    while (set != NULL) {
        if (is_before(&bound, set)) {
            found = set;
            set = set->left;
        } else {
            set = set->right;
        }
    }
    return found != NULL && found->key == key ? found : NULL;
}
