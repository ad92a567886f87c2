#include "store.h"

#include "errors.h"
#include "order.h"
#include "store-format.h"
#include "store-records.h"

#include <glib/gi18n.h>

/* The memory of the classes that one view added. Later views share it. */
typedef struct {
    WeftArena *arena;
} ClassMemory;

struct WeftStore {
    WeftBlockFile *file;
    WeftBlockFile *times; /* in place of those in @file; or NULL */
    WeftTraceInfo info;
    GPtrArray *keys;
    GPtrArray *values;
    GPtrArray *class_memory;
    GPtrArray *classes;
    GArray *class_counts; /* of guint64: kept, since every output asks whether its events are there */
    GArray *chunks;       /* of WeftChunk */
    GArray *losses;       /* of WeftLoss */
    GPtrArray *warnings;
    guint64 n_events;
};

static void
class_memory_clear(gpointer data)
{
    weft_arena_free(((ClassMemory *)data)->arena);
}

static void
class_memory_unref(gpointer memory)
{
    g_atomic_rc_box_release_full(memory, class_memory_clear);
}

static void
store_clear(gpointer data)
{
    WeftStore *self = data;

    g_ptr_array_unref(self->keys);
    g_ptr_array_unref(self->values);
    g_ptr_array_unref(self->class_memory);
    g_ptr_array_unref(self->classes);
    g_array_unref(self->class_counts);
    g_array_unref(self->chunks);
    g_array_unref(self->losses);
    g_ptr_array_unref(self->warnings);
    g_clear_pointer(&self->times, weft_block_file_unref);
    weft_block_file_unref(self->file);
}

static WeftStore *
store_new(WeftBlockFile *file)
{
    WeftStore *self = g_atomic_rc_box_new0(WeftStore);

    self->file = weft_block_file_ref(file);
    self->info = (WeftTraceInfo){.format = "", .host_name = "", .clock_id = ""};
    self->keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->values = g_ptr_array_new();
    self->class_memory = g_ptr_array_new_with_free_func(class_memory_unref);
    self->classes = g_ptr_array_new();
    self->class_counts = g_array_new(FALSE, TRUE, sizeof(guint64));
    self->chunks = g_array_new(FALSE, FALSE, sizeof(WeftChunk));
    self->losses = g_array_new(FALSE, FALSE, sizeof(WeftLoss));
    self->warnings = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    return self;
}

static void
add_all(GPtrArray *to, const GPtrArray *from)
{
    for (guint i = 0; i < from->len; i++)
        g_ptr_array_add(to, from->pdata[i]);
}

static void
inherit(WeftStore *self, const WeftStore *earlier)
{
    self->times = earlier->times != NULL ? weft_block_file_ref(earlier->times) : NULL;
    self->info = earlier->info;
    self->n_events = earlier->n_events;
    add_all(self->keys, earlier->keys);
    add_all(self->values, earlier->values);
    add_all(self->classes, earlier->classes);
    add_all(self->warnings, earlier->warnings);
    g_array_append_vals(self->class_counts, earlier->class_counts->data, earlier->class_counts->len);
    g_array_append_vals(self->chunks, earlier->chunks->data, earlier->chunks->len);
    g_array_append_vals(self->losses, earlier->losses->data, earlier->losses->len);
    for (guint i = 0; i < earlier->class_memory->len; i++)
        g_ptr_array_add(self->class_memory, g_atomic_rc_box_acquire(earlier->class_memory->pdata[i]));
}

static gboolean
add_classes(WeftStore *self, const WeftBlock *block)
{
    ClassMemory *memory = g_atomic_rc_box_new(ClassMemory);

    memory->arena = weft_arena_new();
    g_ptr_array_add(self->class_memory, memory);
    return weft_store_record_get_classes(block, memory->arena, self->classes);
}

static gboolean
add_chunk(WeftStore *self, const WeftBlock *block)
{
    WeftChunk chunk;

    if (!weft_chunk_init(&chunk, block, self->n_events))
        return FALSE;
    g_array_set_size(self->class_counts, self->classes->len);
    for (const WeftGroup *group = chunk.group_list; group < chunk.group_list + chunk.n_groups; group++) {
        if (group->class_index >= self->classes->len)
            return FALSE;
        g_array_index(self->class_counts, guint64, group->class_index) += group->n_events;
    }
    g_array_append_val(self->chunks, chunk);
    self->n_events += chunk.n_events;
    return TRUE;
}

static gboolean
add_block(WeftStore *self, const WeftBlock *block)
{
    switch (block->kind) {
    case WEFT_STORE_BLOCK_INFO:
        return weft_store_record_get_info(block, &self->info, self->keys, self->values);
    case WEFT_STORE_BLOCK_CLASSES:
        return add_classes(self, block);
    case WEFT_STORE_BLOCK_CHUNK:
        return add_chunk(self, block);
    case WEFT_STORE_BLOCK_LOSSES:
        g_array_append_vals(self->losses, block->data, (guint)(block->size / sizeof(WeftLoss)));
        return TRUE;
    case WEFT_STORE_BLOCK_WARNING:
        g_ptr_array_add(self->warnings, (gpointer)block->data);
        return block->size > 0 && block->data[block->size - 1] == '\0';
    default:
        return FALSE;
    }
}

int
weft_loss_compare(gconstpointer a, gconstpointer b)
{
    gint64 a_ns = ((const WeftLoss *)a)->range.start_ns;
    gint64 b_ns = ((const WeftLoss *)b)->range.start_ns;

    return WEFT_COMPARE(a_ns, b_ns);
}

WeftStore *
weft_store_new(WeftBlockFile *file, const WeftStore *earlier, GError **error)
{
    g_autoptr(WeftStore) self = store_new(file);

    if (earlier != NULL)
        inherit(self, earlier);

    guint n_sorted_losses = self->losses->len;
    guint n_blocks = weft_block_file_get_count(file);

    for (guint i = earlier != NULL ? weft_block_file_get_count(earlier->file) : 0; i < n_blocks; i++) {
        const WeftBlock *block = weft_block_file_get(file, i);

        if ((i == 0) != (block->kind == WEFT_STORE_BLOCK_INFO) || !add_block(self, block)) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("block %u of an event store is damaged"), i);
            return NULL;
        }
    }
    if (self->losses->len > n_sorted_losses)
        g_array_sort(self->losses, weft_loss_compare);
    return g_steal_pointer(&self);
}

static gboolean
shift_range(WeftRange *range, gint64 shift_ns)
{
    if (range->start_ns == 0 && range->end_ns == 0)
        return TRUE;
    if (range->end_ns > WEFT_MAX_TIME_NS - shift_ns || range->start_ns < -WEFT_MAX_TIME_NS - shift_ns)
        return FALSE;
    *range = weft_range_shift(*range, shift_ns);
    return TRUE;
}

WeftStore *
weft_store_new_shifted(const WeftStore *store, gint64 shift_ns)
{
    g_autoptr(WeftStore) self = store_new(store->file);
    WeftRange range = weft_store_get_range(store);
    gboolean fits = shift_range(&range, shift_ns);

    inherit(self, store);
    if (!shift_range(&self->info.expected, shift_ns))
        self->info.expected = (WeftRange){0};
    for (guint i = 0; i < self->losses->len; i++)
        fits &= shift_range(&g_array_index(self->losses, WeftLoss, i).range, shift_ns);
    g_array_sort(self->losses, weft_loss_compare);

    /* A column holds distances from its least value. */
    for (guint i = 0; i < self->chunks->len; i++) {
        g_array_index(self->chunks, WeftChunk, i).times.min += (guint64)shift_ns;
        g_array_index(self->chunks, WeftChunk, i).times.max += (guint64)shift_ns;
    }
    return fits ? g_steal_pointer(&self) : NULL;
}

/* A block a chunk, which holds only the column's data: a map keeps the order, so it also gives the least and the most.
 */
gboolean
weft_store_write_times(const WeftStore *self, const WeftClockMap *clock, WeftBlockWriter *out,
                       GCancellable *cancellable, GError **error)
{
    g_autofree guint64 *times = g_new(guint64, WEFT_CHUNK_MAX_EVENTS);
    g_autofree guint8 *packed = g_malloc(WEFT_CHUNK_MAX_EVENTS * sizeof *times);

    for (guint i = 0; i < self->chunks->len; i++) {
        const WeftChunk *chunk = weft_store_get_chunk(self, i);
        guint count = chunk->n_events;
        gint64 first_ns = weft_clock_map_apply(clock, (gint64)chunk->times.min);
        gint64 last_ns = weft_clock_map_apply(clock, (gint64)chunk->times.max);

        for (guint row = 0; row < count; row++)
            times[row] = (guint64)weft_clock_map_apply(clock, weft_column_get_signed(&chunk->times, row));

        gsize size = weft_column_pack(packed, times, count, (guint64)first_ns, (guint64)last_ns);

        if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
            !weft_block_writer_append(out, 0, packed, size, error))
            return FALSE;
    }
    return weft_block_writer_seal(out, error);
}

static void
map_range(WeftRange *range, const WeftClockMap *clock)
{
    if (range->start_ns != 0 || range->end_ns != 0)
        *range = (WeftRange){weft_clock_map_apply(clock, range->start_ns), weft_clock_map_apply(clock, range->end_ns)};
}

WeftStore *
weft_store_new_retimed(const WeftStore *store, const WeftClockMap *clock, WeftBlockFile *times)
{
    g_autoptr(WeftStore) self = store_new(store->file);

    if (weft_block_file_get_count(times) != store->chunks->len)
        return NULL;
    inherit(self, store);
    g_clear_pointer(&self->times, weft_block_file_unref);
    self->times = weft_block_file_ref(times);
    map_range(&self->info.expected, clock);
    for (guint i = 0; i < self->losses->len; i++)
        map_range(&g_array_index(self->losses, WeftLoss, i).range, clock);
    for (guint i = 0; i < self->chunks->len; i++) {
        WeftChunk *chunk = &g_array_index(self->chunks, WeftChunk, i);
        const WeftBlock *block = weft_block_file_get(times, i);

        chunk->times = weft_column_at(block->data, (guint64)weft_clock_map_apply(clock, (gint64)chunk->times.min),
                                      (guint64)weft_clock_map_apply(clock, (gint64)chunk->times.max));
        if (block->size != (gsize)chunk->times.width * chunk->n_events)
            return NULL;
    }
    return g_steal_pointer(&self);
}

WeftStore *
weft_store_ref(WeftStore *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_store_unref(WeftStore *self)
{
    g_atomic_rc_box_release_full(self, store_clear);
}

gboolean
weft_store_is_complete(const WeftStore *self)
{
    return weft_block_file_is_sealed(self->file);
}

const WeftTraceInfo *
weft_store_get_info(const WeftStore *self)
{
    return &self->info;
}

const char *
weft_store_get_environment(const WeftStore *self, const char *key)
{
    guint index;

    return g_ptr_array_find_with_equal_func(self->keys, key, g_str_equal, &index) ? self->values->pdata[index] : NULL;
}

static const char *const *
as_strv(const GPtrArray *strings)
{
    static const char *const none[] = {NULL};

    return strings->len > 0 ? (const char *const *)strings->pdata : none;
}

const char *const *
weft_store_get_environment_keys(const WeftStore *self)
{
    return as_strv(self->keys);
}

guint
weft_store_get_n_classes(const WeftStore *self)
{
    return self->classes->len;
}

const WeftEventClass *
weft_store_get_class(const WeftStore *self, guint index)
{
    return self->classes->pdata[index];
}

guint
weft_store_get_n_chunks(const WeftStore *self)
{
    return self->chunks->len;
}

const WeftChunk *
weft_store_get_chunk(const WeftStore *self, guint index)
{
    return &g_array_index(self->chunks, WeftChunk, index);
}

guint
weft_store_find_chunk(const WeftStore *self, guint64 event)
{
    guint low = 0;

    for (guint high = self->chunks->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const WeftChunk *chunk = weft_store_get_chunk(self, middle);

        if (chunk->first_event + chunk->n_events <= event)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint64
weft_store_get_n_events(const WeftStore *self)
{
    return self->n_events;
}

WeftRange
weft_store_get_range(const WeftStore *self)
{
    if (self->n_events == 0)
        return (WeftRange){0};
    return (WeftRange){(gint64)weft_store_get_chunk(self, 0)->times.min,
                       (gint64)weft_store_get_chunk(self, self->chunks->len - 1)->times.max + 1};
}

guint64
weft_store_count_before(const WeftStore *self, gint64 time_ns)
{
    guint low = 0;

    for (guint high = self->chunks->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if ((gint64)weft_store_get_chunk(self, middle)->times.max < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == self->chunks->len)
        return self->n_events;

    const WeftChunk *chunk = weft_store_get_chunk(self, low);

    return chunk->first_event + weft_column_lower_bound(&chunk->times, 0, chunk->n_events, time_ns);
}

gint64
weft_store_get_time(const WeftStore *self, guint64 event)
{
    g_return_val_if_fail(event < self->n_events, 0);

    const WeftChunk *chunk = weft_store_get_chunk(self, weft_store_find_chunk(self, event));

    return weft_column_get_signed(&chunk->times, event - chunk->first_event);
}

void
weft_store_count_classes(const WeftStore *self, WeftRange range, guint64 *counts)
{
    guint64 event = weft_store_count_before(self, range.start_ns);
    guint64 end = weft_store_count_before(self, range.end_ns);

    if (event == 0 && end == self->n_events) {
        for (guint i = 0; i < self->class_counts->len; i++)
            counts[i] += g_array_index(self->class_counts, guint64, i);
        return;
    }
    for (guint index = weft_store_find_chunk(self, event); event < end; index++) {
        const WeftChunk *chunk = weft_store_get_chunk(self, index);
        gsize low = event - chunk->first_event;
        gsize high = MIN(end - chunk->first_event, chunk->n_events);

        if (high - low == chunk->n_events) {
            for (guint i = 0; i < chunk->n_groups; i++)
                counts[chunk->group_list[i].class_index] += chunk->group_list[i].n_events;
        } else {
            for (gsize i = low; i < high; i++)
                counts[chunk->group_list[weft_column_get(&chunk->groups, i)].class_index]++;
        }
        event += high - low;
    }
}

const WeftLoss *
weft_store_get_losses(const WeftStore *self, guint *n_losses)
{
    *n_losses = self->losses->len;
    return (const WeftLoss *)self->losses->data;
}

const char *const *
weft_store_get_warnings(const WeftStore *self)
{
    return as_strv(self->warnings);
}
