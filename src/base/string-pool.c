#include "string-pool.h"

#include "string-loan.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define INITIAL_SLOTS 1024
#define INITIAL_SHELF_SIZE 256

typedef struct {
    guint32 hash;
    guint32 id; /* 0 in a free slot; the empty string is never entered */
} Slot;

/* Bytes that are only added to. Once lent, they neither move nor change: a shelf that outgrows them takes a copy. */
typedef struct {
    guint8 *data;
    gsize size;
    gsize capacity;
    GBytes *lent; /* owns @data, or NULL */
} Shelf;

struct WeftStringPool {
    Shelf text;    /* every string, each with its NUL */
    Shelf offsets; /* of guint32: where each string starts, and then where the next one will */
    Slot *slots;   /* open addressing, at most half full */
    gsize n_slots;
};

static void
shelf_clear(Shelf *self)
{
    if (self->lent != NULL)
        g_bytes_unref(self->lent);
    else
        g_free(self->data);
    *self = (Shelf){0};
}

static void
shelf_empty(Shelf *self)
{
    if (self->lent != NULL)
        shelf_clear(self);
    self->size = 0;
}

/* Returns the @size new bytes. */
static guint8 *
shelf_extend(Shelf *self, gsize size)
{
    if (self->size + size > self->capacity) {
        self->capacity = MAX(MAX(2 * self->capacity, self->size + size), INITIAL_SHELF_SIZE);
        self->data = self->lent != NULL ? memcpy(g_malloc(self->capacity), self->data, self->size)
                                        : g_realloc(self->data, self->capacity);
        g_clear_pointer(&self->lent, g_bytes_unref);
    }
    self->size += size;
    return self->data + self->size - size;
}

static GBytes *
shelf_lend(Shelf *self)
{
    if (self->lent == NULL)
        self->lent = g_bytes_new_take(self->data, self->capacity);
    return g_bytes_ref(self->lent);
}

static const guint32 *
get_offsets(const WeftStringPool *self)
{
    return (const guint32 *)self->offsets.data;
}

static void
append_offset(WeftStringPool *self)
{
    *(guint32 *)shelf_extend(&self->offsets, sizeof(guint32)) = (guint32)self->text.size;
}

static void
append_string(WeftStringPool *self, const char *text, gsize length)
{
    /* @text may be part of a string of the pool, which may be about to move. */
    gsize place = (guintptr)text - (guintptr)self->text.data;
    gboolean is_own = place < self->text.size;
    guint8 *copy = shelf_extend(&self->text, length + 1);

    memcpy(copy, is_own ? (const char *)self->text.data + place : text, length);
    copy[length] = '\0';
    append_offset(self);
}

WeftStringPool *
weft_string_pool_new(void)
{
    WeftStringPool *self = g_new0(WeftStringPool, 1);

    self->n_slots = INITIAL_SLOTS;
    self->slots = g_new(Slot, self->n_slots);
    weft_string_pool_clear(self);
    return self;
}

void
weft_string_pool_free(WeftStringPool *self)
{
    shelf_clear(&self->text);
    shelf_clear(&self->offsets);
    g_free(self->slots);
    g_free(self);
}

void
weft_string_pool_clear(WeftStringPool *self)
{
    shelf_empty(&self->text);
    shelf_empty(&self->offsets);
    append_offset(self);
    append_string(self, "", 0);
    memset(self->slots, 0, self->n_slots * sizeof(Slot));
}

static void
grow(WeftStringPool *self)
{
    gsize n_slots = self->n_slots * 2;
    Slot *slots = g_new0(Slot, n_slots);

    for (gsize i = 0; i < self->n_slots; i++) {
        if (self->slots[i].id == 0)
            continue;

        gsize at = self->slots[i].hash & (n_slots - 1);

        while (slots[at].id != 0)
            at = (at + 1) & (n_slots - 1);
        slots[at] = self->slots[i];
    }
    g_free(self->slots);
    self->slots = slots;
    self->n_slots = n_slots;
}

guint32
weft_string_pool_add(WeftStringPool *self, const char *text, gsize length)
{
    if (length == 0)
        return 0;

    guint32 hash = (guint32)XXH3_64bits(text, length);
    gsize at = hash & (self->n_slots - 1);

    for (; self->slots[at].id != 0; at = (at + 1) & (self->n_slots - 1)) {
        if (self->slots[at].hash != hash)
            continue;

        const guint32 *bounds = get_offsets(self) + self->slots[at].id;

        if (bounds[1] - bounds[0] == length + 1 && memcmp(self->text.data + bounds[0], text, length) == 0)
            return self->slots[at].id;
    }

    guint32 id = weft_string_pool_get_count(self);

    append_string(self, text, length);
    self->slots[at] = (Slot){hash, id};
    if (id > self->n_slots / 2)
        grow(self);
    return id;
}

const char *
weft_string_pool_get(const WeftStringPool *self, guint32 id)
{
    return (const char *)self->text.data + get_offsets(self)[id];
}

guint32
weft_string_pool_get_count(const WeftStringPool *self)
{
    return (guint32)(self->offsets.size / sizeof(guint32) - 1);
}

gsize
weft_string_pool_get_packed_size(const WeftStringPool *self)
{
    return (1 + (gsize)weft_string_pool_get_count(self)) * sizeof(guint32) + self->text.size;
}

void
weft_string_pool_pack(const WeftStringPool *self, guint8 *out)
{
    guint32 count = weft_string_pool_get_count(self);
    gsize offsets_size = count * sizeof(guint32);

    memcpy(out, &count, sizeof count);
    memcpy(out + sizeof count, self->offsets.data, offsets_size);
    memcpy(out + sizeof count + offsets_size, self->text.data, self->text.size);
}

WeftStringLoan *
weft_string_pool_lend(WeftStringPool *self)
{
    WeftStringLoan loan = {{weft_string_pool_get_count(self), get_offsets(self), (const char *)self->text.data},
                           shelf_lend(&self->text),
                           shelf_lend(&self->offsets)};

    return g_memdup2(&loan, sizeof loan);
}

void
weft_string_loan_free(WeftStringLoan *self)
{
    g_bytes_unref(self->text);
    g_bytes_unref(self->offsets);
    g_free(self);
}

WeftStrings
weft_strings_at(const guint8 *packed)
{
    const guint32 *words = (const guint32 *)packed;

    return (WeftStrings){words[0], words + 1, (const char *)(words + 1 + words[0])};
}
