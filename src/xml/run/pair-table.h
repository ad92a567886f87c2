/* pair-table.h: a hash table from two numbers to a third that is not 0. Nothing is ever removed. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 key;
    guint32 owner;
    guint32 value;
} WeftPair;

/* Open addressing, at most half full. */
typedef struct {
    WeftPair *slots;
    gsize mask;
    guint shift; /* leaves the bits of a hash that pick a slot */
    gsize count;
} WeftPairTable;

void weft_pair_table_init(WeftPairTable *self);
void weft_pair_table_clear(WeftPairTable *self);

/* The pair is not there yet. */
void weft_pair_table_add(WeftPairTable *self, guint32 owner, guint64 key, guint32 value);

static inline guint64
weft_mix_bits(guint64 bits)
{
    bits = (bits ^ bits >> 32) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return bits ^ bits >> 32;
}

static inline WeftPair *
weft_pair_table_find_slot(const WeftPairTable *self, guint32 owner, guint64 key)
{
    /* A path is a chain of look-ups, each waiting for the last, so the hash is one multiplication deep. */
    guint64 hash = key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + owner * G_GUINT64_CONSTANT(0xd6e8feb86659fd93);

    for (gsize at = hash >> self->shift;; at++) {
        WeftPair *slot = &self->slots[at & self->mask];

        if ((slot->key == key && slot->owner == owner) || slot->value == 0)
            return slot;
    }
}

static inline guint32
weft_pair_table_get(const WeftPairTable *self, guint32 owner, guint64 key)
{
    return weft_pair_table_find_slot(self, owner, key)->value;
}
