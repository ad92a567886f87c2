#include "field-walk.h"

static guint
hash_key(gconstpointer data)
{
    const WeftGroupKey *key = data;

    return (key->names[1] * 31 + key->names[0]) * 2654435761u + (guint)key->pid;
}

static gboolean
equal_keys(gconstpointer a, gconstpointer b)
{
    const WeftGroupKey *first = a, *second = b;

    return first->names[0] == second->names[0] && first->names[1] == second->names[1] && first->pid == second->pid &&
           first->part == second->part;
}

WeftRowGroups *
weft_row_groups_new(gsize size)
{
    WeftRowGroups self = {g_hash_table_new(hash_key, equal_keys), g_ptr_array_new_with_free_func(g_free), NULL, size};

    return g_memdup2(&self, sizeof self);
}

void
weft_row_groups_free(WeftRowGroups *self)
{
    g_hash_table_unref(self->by_key);
    g_ptr_array_unref(self->list);
    g_free(self);
}

WeftRowGroup *
weft_row_groups_add(WeftRowGroups *self, WeftGroupKey key, const WeftFieldWalk *walk)
{
    if (self->last == NULL || !equal_keys(&self->last->key, &key))
        self->last = g_hash_table_lookup(self->by_key, &key);
    if (self->last == NULL) {
        self->last = g_malloc0(self->size);
        self->last->key = key;
        g_hash_table_add(self->by_key, self->last);
        g_ptr_array_add(self->list, self->last);
    }
    weft_segment_heap_add(&self->last->heap, &walk->iter);
    return self->last;
}
