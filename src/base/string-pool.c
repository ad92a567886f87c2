#include "string-pool.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define INITIAL_SLOTS 1024

typedef struct {
    guint32 hash;
    guint32 id; /* 0 in a free slot; the empty string is never entered */
} Slot;

struct WeftStringPool {
    GString *text;   /* every string, each with its NUL */
    GArray *offsets; /* of guint32: where each string starts, and then where the next one will */
    Slot *slots;     /* open addressing, at most half full */
    gsize n_slots;
};

WeftStringPool *
weft_string_pool_new(void)
{
    WeftStringPool *self = g_new0(WeftStringPool, 1);

    self->text = g_string_new(NULL);
    self->offsets = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->n_slots = INITIAL_SLOTS;
    self->slots = g_new(Slot, self->n_slots);
    weft_string_pool_clear(self);
    return self;
}

void
weft_string_pool_free(WeftStringPool *self)
{
    g_string_free(self->text, TRUE);
    g_array_unref(self->offsets);
    g_free(self->slots);
    g_free(self);
}

void
weft_string_pool_clear(WeftStringPool *self)
{
    static const guint32 empty_string_bounds[] = {0, 1};

    g_string_truncate(self->text, 0);
    g_string_append_c(self->text, '\0');
    g_array_set_size(self->offsets, 0);
    g_array_append_vals(self->offsets, empty_string_bounds, G_N_ELEMENTS(empty_string_bounds));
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

        const guint32 *bounds = &g_array_index(self->offsets, guint32, self->slots[at].id);

        if (bounds[1] - bounds[0] == length + 1 && memcmp(self->text->str + bounds[0], text, length) == 0)
            return self->slots[at].id;
    }

    guint32 id = weft_string_pool_get_count(self);

    g_string_append_len(self->text, text, (gssize)length);
    g_string_append_c(self->text, '\0');

    guint32 end = (guint32)self->text->len;

    g_array_append_val(self->offsets, end);
    self->slots[at] = (Slot){hash, id};
    if (id > self->n_slots / 2)
        grow(self);
    return id;
}

const char *
weft_string_pool_get(const WeftStringPool *self, guint32 id)
{
    return self->text->str + g_array_index(self->offsets, guint32, id);
}

guint32
weft_string_pool_get_count(const WeftStringPool *self)
{
    return self->offsets->len - 1;
}

gsize
weft_string_pool_get_packed_size(const WeftStringPool *self)
{
    return (1 + (gsize)weft_string_pool_get_count(self)) * sizeof(guint32) + self->text->len;
}

void
weft_string_pool_pack(const WeftStringPool *self, guint8 *out)
{
    guint32 count = weft_string_pool_get_count(self);
    gsize offsets_size = count * sizeof(guint32);

    memcpy(out, &count, sizeof count);
    memcpy(out + sizeof count, self->offsets->data, offsets_size);
    memcpy(out + sizeof count + offsets_size, self->text->str, self->text->len);
}

WeftStrings
weft_strings_at(const guint8 *packed)
{
    const guint32 *words = (const guint32 *)packed;

    return (WeftStrings){words[0], words + 1, (const char *)(words + 1 + words[0])};
}
