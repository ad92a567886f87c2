#include "disk-queues.h"

#define NO_SLOT WEFT_MAX_QUEUE_SLOTS

static void
free_requests(const GQueue *requests)
{
    for (GList *each = requests->head, *next; each != NULL; each = next) {
        next = each->next;
        g_free(each->data);
    }
}

void
weft_disk_queues_clear(WeftDiskQueues *self)
{
    free_requests(&self->by_age);
    free_requests(&self->spares);
}

static void
write_depth(const WeftDisk *disk, WeftHistoryWriter *history, WeftDiskQueue queue, gint64 time_ns)
{
    guint depth = disk->queues[queue].length;
    guint state = depth < 2 ? WEFT_DEPTH_EMPTY + depth : WEFT_DEPTH_FEW + (g_bit_storage(depth) - 2) / 2;

    weft_history_writer_set(history, disk->record.depths[queue], time_ns,
                            weft_state_value(MIN(state, WEFT_DEPTH_MANY), depth));
}

WeftDisk *
weft_disk_new(WeftDiskQueues *queues, guint32 number, const char *name, gint64 start_ns)
{
    static const char *const queue_names[WEFT_N_QUEUES] = {"waiting", "in_flight"};
    static const char *const count_names[] = {"reads", "writes"};
    static const char *const bytes_names[] = {"read_bytes", "written_bytes"};
    WeftHistoryWriter *history = queues->history;
    WeftDisk *self = g_new0(WeftDisk, 1);
    WeftAttribute folder = weft_history_writer_add_folder(history, WEFT_ATTRIBUTE_ROOT, name);

    self->record.number = number;
    self->next_sector = G_MAXUINT64;
    for (WeftDiskQueue queue = 0; queue < WEFT_N_QUEUES; queue++) {
        self->slot_folders[queue] = weft_history_writer_add_folder(history, folder, queue_names[queue]);
        self->record.depths[queue] =
            weft_history_writer_add(history, self->slot_folders[queue], "depth", WEFT_DISK_TYPE_DEPTH);
    }
    for (guint i = 0; i < G_N_ELEMENTS(count_names); i++) {
        self->record.counts[i] = weft_history_writer_add(history, folder, count_names[i], WEFT_DISK_TYPE_TOTAL);
        self->record.bytes[i] = weft_history_writer_add(history, folder, bytes_names[i], WEFT_DISK_TYPE_TOTAL);
        weft_disk_count(self, queues, start_ns, WEFT_BLOCK_READ + i, 0, 0);
    }
    weft_disk_set_traced(self, queues, start_ns, TRUE);
    return self;
}

void
weft_disk_set_traced(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns, gboolean is_traced)
{
    for (WeftDiskQueue queue = 0; queue < WEFT_N_QUEUES; queue++)
        weft_history_writer_set(queues->history, self->record.depths[queue], time_ns,
                                is_traced ? WEFT_DEPTH_EMPTY : WEFT_STATE_NONE);
}

void
weft_disk_close(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns)
{
    const WeftDiskRecord *record = &self->record;

    for (WeftDiskQueue queue = 0; queue < WEFT_N_QUEUES; queue++) {
        weft_history_writer_close(queues->history, record->depths[queue], time_ns);
        for (guint i = 0; i < WEFT_MAX_QUEUE_SLOTS && record->slots[queue][i] != WEFT_ATTRIBUTE_ROOT; i++)
            weft_history_writer_close(queues->history, record->slots[queue][i], time_ns);
    }
    for (guint i = 0; i < G_N_ELEMENTS(record->counts); i++) {
        weft_history_writer_close(queues->history, record->counts[i], time_ns);
        weft_history_writer_close(queues->history, record->bytes[i], time_ns);
    }
}

void
weft_disk_count(WeftDisk *self, WeftDiskQueues *queues, gint64 time_ns, WeftBlockOperation operation,
                guint64 n_requests, guint64 n_sectors)
{
    guint i = operation - WEFT_BLOCK_READ;

    if (operation > WEFT_BLOCK_WRITE)
        return;
    self->counts[i] += n_requests;
    self->bytes[i] += n_sectors * WEFT_SECTOR_SIZE;
    weft_history_writer_set(queues->history, self->record.counts[i], time_ns, self->counts[i]);
    weft_history_writer_set(queues->history, self->record.bytes[i], time_ns, self->bytes[i]);
}

WeftBlockRequest *
weft_disk_queues_add(WeftDiskQueues *self, WeftDisk *disk, gint64 time_ns)
{
    GList *spare = g_queue_pop_tail_link(&self->spares);
    WeftBlockRequest *request = spare != NULL ? spare->data : g_new(WeftBlockRequest, 1);

    *request = (WeftBlockRequest){disk, .start_ns = time_ns, .by_age = {request}, .by_queue = {request},
                                  .by_sector = {request}};
    g_queue_push_tail_link(&self->by_age, &request->by_age);
    return request;
}

static guint
hash_request(const WeftBlockRequest *request)
{
    return weft_sector_hash(request->disk->record.number, request->sector, WEFT_QUEUE_BUCKET_BITS);
}

static guint
take_slot(WeftDisk *disk, WeftHistoryWriter *history, WeftDiskQueue queue)
{
    if (disk->taken_slots[queue] == G_MAXUINT32)
        return NO_SLOT;

    guint slot = (guint)__builtin_ctz(~disk->taken_slots[queue]);

    disk->taken_slots[queue] |= 1u << slot;
    if (G_UNLIKELY(disk->record.slots[queue][slot] == WEFT_ATTRIBUTE_ROOT)) {
        g_autofree char *name = g_strdup_printf("%u", slot + 1);

        disk->record.slots[queue][slot] =
            weft_history_writer_add(history, disk->slot_folders[queue], name, WEFT_DISK_TYPE_SLOT);
    }
    return slot;
}

void
weft_disk_queues_enter(WeftDiskQueues *self, WeftBlockRequest *request, WeftDiskQueue queue, gint64 time_ns)
{
    WeftDisk *disk = request->disk;
    guint64 detail = request->end_sector > request->first_sector ? request->first_sector + 1 : 0;

    request->queue = queue;
    request->slot = take_slot(disk, self->history, queue);
    g_queue_push_tail_link(&disk->queues[queue], &request->by_queue);
    g_queue_push_tail_link(&self->buckets[queue][hash_request(request)], &request->by_sector);
    write_depth(disk, self->history, queue, time_ns);
    if (request->slot != NO_SLOT)
        weft_history_writer_set(self->history, disk->record.slots[queue][request->slot], time_ns,
                                weft_state_value(request->kind.operation, detail));
}

void
weft_disk_queues_leave(WeftDiskQueues *self, WeftBlockRequest *request, gint64 time_ns)
{
    WeftDisk *disk = request->disk;
    WeftDiskQueue queue = request->queue;

    g_queue_unlink(&disk->queues[queue], &request->by_queue);
    g_queue_unlink(&self->buckets[queue][hash_request(request)], &request->by_sector);
    write_depth(disk, self->history, queue, time_ns);
    if (request->slot != NO_SLOT) {
        disk->taken_slots[queue] &= ~(1u << request->slot);
        weft_history_writer_set(self->history, disk->record.slots[queue][request->slot], time_ns, WEFT_STATE_NONE);
    }
}

void
weft_disk_queues_remove(WeftDiskQueues *self, WeftBlockRequest *request, gint64 time_ns)
{
    weft_disk_queues_leave(self, request, time_ns);
    g_queue_unlink(&self->by_age, &request->by_age);
    g_queue_push_tail_link(&self->spares, &request->by_age);
}

WeftBlockRequest *
weft_disk_queues_find(const WeftDiskQueues *self, const WeftDisk *disk, WeftDiskQueue queue, guint64 sector,
                      WeftBlockOperation operation)
{
    const GQueue *bucket = &self->buckets[queue][weft_sector_hash(disk->record.number, sector, WEFT_QUEUE_BUCKET_BITS)];

    for (const GList *each = bucket->head; each != NULL; each = each->next) {
        WeftBlockRequest *request = each->data;

        if (request->sector == sector && request->disk == disk && request->kind.operation == operation)
            return request;
    }
    return NULL;
}

WeftBlockRequest *
weft_disk_find_ending(const WeftDisk *self, guint64 sector, WeftBlockOperation operation, guint reach)
{
    for (const GList *each = self->queues[WEFT_QUEUE_WAITING].tail; each != NULL && reach-- > 0; each = each->prev) {
        WeftBlockRequest *request = each->data;

        if (request->end_sector == sector && request->kind.operation == operation)
            return request;
    }
    return NULL;
}
