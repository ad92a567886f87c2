#include "pair-table.h"

#define INITIAL_BITS 10

/* Up to this size the table is kept sparser, since a second probe is a mispredicted branch. */
#define MAX_SPARSE_SLOTS (1u << 16)

void
weft_pair_table_init(WeftPairTable *self)
{
    *self = (WeftPairTable){g_new0(WeftPair, 1u << INITIAL_BITS), (1u << INITIAL_BITS) - 1, 64 - INITIAL_BITS};
}

void
weft_pair_table_clear(WeftPairTable *self)
{
    g_free(self->slots);
}

static void
grow(WeftPairTable *self)
{
    g_autofree WeftPair *old = self->slots;
    gsize n_old = self->mask + 1;

    self->slots = g_new0(WeftPair, 2 * n_old);
    self->mask = 2 * n_old - 1;
    self->shift--;
    for (gsize i = 0; i < n_old; i++) {
        if (old[i].value != 0)
            *weft_pair_table_find_slot(self, old[i].owner, old[i].key) = old[i];
    }
}

void
weft_pair_table_add(WeftPairTable *self, guint32 owner, guint64 key, guint32 value)
{
    *weft_pair_table_find_slot(self, owner, key) = (WeftPair){key, owner, value};
    if (++self->count > self->mask / (self->mask < MAX_SPARSE_SLOTS ? 8 : 2))
        grow(self);
}
