/* What each event of the block layer does to bios and requests. */
#include "disk-pass.h"

#define MAX_SECTOR (G_GUINT64_CONSTANT(1) << 54) /* where a byte's offset no longer fits */

/* A bio nearly always joins one of the last requests. If not, the issue brings the size up to date. */
#define BACK_MERGE_REACH 16

typedef struct {
    guint32 device;
    guint64 sector; /* 0 where it has none */
    guint64 n_sectors;
    WeftBlockKind kind;
} Extent;

static gint64
get_number(const WeftReplayEvent *event, WeftBlockField field, gint64 fallback)
{
    gint64 number = (event->text_fields >> field & 1) == 0 ? weft_replay_event_get_field(event, field) : fallback;

    return number != WEFT_ARG_ABSENT ? number : fallback;
}

static guint32
get_device(const WeftReplayEvent *event)
{
    return (guint32)get_number(event, WEFT_BLOCK_FIELD_DEVICE, 0);
}

/* One that has no sector may say all ones, in 32 or in 64 bits. */
static guint64
get_sector(const WeftReplayEvent *event, WeftBlockField field)
{
    guint64 sector = (guint64)get_number(event, field, 0);

    return sector < MAX_SECTOR && sector != G_MAXUINT32 ? sector : 0;
}

static Extent
read_extent(const WeftDiskPass *self, const WeftReplayEvent *event)
{
    Extent extent = {get_device(event), get_sector(event, WEFT_BLOCK_FIELD_SECTOR),
                     (guint32)get_number(event, WEFT_BLOCK_FIELD_N_SECTORS, 0)};
    guint64 rwbs = (guint64)weft_replay_event_get_field(event, WEFT_BLOCK_FIELD_RWBS);

    extent.kind = (event->text_fields >> WEFT_BLOCK_FIELD_RWBS & 1) != 0
                      ? weft_block_kind_of_letters(weft_strings_get(self->texts, rwbs), extent.n_sectors)
                      : weft_block_kind_of_bits(rwbs, extent.n_sectors, &self->dialect);
    return extent;
}

/* For an event about a request. NULL if it is to be passed over. */
static WeftDisk *
begin_event(WeftDiskPass *self, const WeftReplayEvent *event, Extent *extent)
{
    *extent = read_extent(self, event);
    weft_disk_pass_advance(self, event->time_ns);
    return weft_disk_pass_get_disk(self, extent->device);
}

static WeftBlockRequest *
find_request(const WeftDiskPass *self, const WeftDisk *disk, WeftDiskQueue queue, Extent extent)
{
    return weft_disk_queues_find(&self->queues, disk, queue, extent.n_sectors > 0 ? extent.sector : 0,
                                 extent.kind.operation);
}

static void
forget_bio(WeftDiskPass *self, Extent extent)
{
    WeftBio *bio = weft_bio_memory_find(&self->bios, extent.device, extent.sector);

    if (bio != NULL)
        bio->is_known = FALSE;
}

static void
handle_bio(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    guint32 device = get_device(event);
    guint64 sector = get_sector(event, WEFT_BLOCK_FIELD_SECTOR);
    WeftBio *bio = weft_bio_memory_find(&self->bios, device, sector);

    self->has_submissions = TRUE;
    if (bio != NULL && bio->is_remapped)
        bio->is_remapped = FALSE;
    else
        weft_bio_memory_put(&self->bios, device, sector, weft_disk_pass_read_submission(self, event));
}

static void
handle_allocation(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent = read_extent(self, event);
    WeftBio *bio = weft_bio_memory_find(&self->bios, extent.device, extent.sector);
    gboolean asks_for_flush = (extent.kind.flags & (WEFT_BLOCK_PREFLUSH | WEFT_BLOCK_FUA)) != 0;
    WeftDisk *flushed = asks_for_flush ? weft_disk_pass_get_disk(self, extent.device) : NULL;

    self->has_submissions = TRUE;
    if (bio == NULL || bio->has_request)
        bio =
            weft_bio_memory_put(&self->bios, extent.device, extent.sector, weft_disk_pass_read_submission(self, event));
    bio->has_request = TRUE;
    if (flushed != NULL)
        flushed->last_flusher = bio->submission;
}

/* One that was queued stays, since a mirror maps it more than once. On its way to a partition a bio may have gone by
 * the number of the whole disk. */
static void
handle_remap(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    guint64 old_sector = get_sector(event, WEFT_BLOCK_FIELD_OLD_SECTOR);
    WeftBio *bio =
        weft_bio_memory_find(&self->bios, (guint32)get_number(event, WEFT_BLOCK_FIELD_OLD_DEVICE, 0), old_sector);
    WeftBio *whole = weft_bio_memory_find(&self->bios, get_device(event), old_sector);

    bio = bio == NULL && whole != NULL && whole->is_remapped ? whole : bio;
    if (bio == NULL)
        return;
    bio->is_known = !bio->is_remapped;
    bio = weft_bio_memory_put(&self->bios, get_device(event), get_sector(event, WEFT_BLOCK_FIELD_SECTOR),
                              bio->submission);
    bio->is_remapped = TRUE;
}

static void
handle_split(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    const WeftBio *bio =
        weft_bio_memory_find(&self->bios, get_device(event), get_sector(event, WEFT_BLOCK_FIELD_SECTOR));

    if (bio != NULL)
        weft_bio_memory_put(&self->bios, get_device(event), get_sector(event, WEFT_BLOCK_FIELD_NEW_SECTOR),
                            bio->submission);
}

/* The kernel makes flushes itself, on behalf of those that asked. */
static WeftSubmission
find_owner(WeftDiskPass *self, const WeftDisk *disk, const WeftReplayEvent *event, Extent extent, gboolean is_insertion)
{
    WeftBio *bio = extent.kind.operation != WEFT_BLOCK_OTHER || extent.n_sectors > 0
                       ? weft_bio_memory_find(&self->bios, extent.device, extent.sector)
                       : NULL;

    if (G_LIKELY(bio != NULL)) {
        bio->is_known = FALSE;
        return bio->submission;
    }
    if (extent.kind.operation == WEFT_BLOCK_FLUSH && disk->last_flusher.tid != 0 && !is_insertion)
        return disk->last_flusher;
    if (is_insertion || !self->has_submissions)
        return weft_disk_pass_read_submission(self, event);
    return (WeftSubmission){event->time_ns};
}

static WeftBlockRequest *
add_request(WeftDiskPass *self, WeftDisk *disk, const WeftReplayEvent *event, Extent extent, gboolean is_insertion)
{
    WeftBlockRequest *request = weft_disk_queues_add(&self->queues, disk, event->time_ns);

    request->kind = extent.kind;
    request->first_sector = request->sector = extent.n_sectors > 0 ? extent.sector : 0;
    request->end_sector = request->sector + extent.n_sectors;
    request->submission = find_owner(self, disk, event, extent, is_insertion);
    return request;
}

static void
handle_insertion(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    WeftDisk *disk = begin_event(self, event, &extent);
    WeftBlockRequest *request = disk != NULL ? find_request(self, disk, WEFT_QUEUE_WAITING, extent) : NULL;

    self->has_submissions = TRUE;
    if (request != NULL && request->awaits_insertion)
        request->awaits_insertion = FALSE;
    else if (disk != NULL)
        weft_disk_queues_enter(&self->queues, add_request(self, disk, event, extent, TRUE), WEFT_QUEUE_WAITING,
                               event->time_ns);
}

static void
handle_back_merge(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    const WeftDisk *disk = begin_event(self, event, &extent);
    WeftBlockRequest *request =
        disk != NULL ? weft_disk_find_ending(disk, extent.sector, extent.kind.operation, BACK_MERGE_REACH) : NULL;

    forget_bio(self, extent);
    if (request != NULL)
        request->end_sector += extent.n_sectors;
}

/* A request that is still plugged has not been seen yet, and will be found under this bio. */
static void
handle_front_merge(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    const WeftDisk *disk = begin_event(self, event, &extent);
    Extent next = {extent.device, extent.sector + extent.n_sectors, 1, extent.kind};
    WeftBlockRequest *request = disk != NULL ? find_request(self, disk, WEFT_QUEUE_WAITING, next) : NULL;

    forget_bio(self, request != NULL ? extent : next);
    if (request == NULL)
        return;
    weft_disk_queues_leave(&self->queues, request, event->time_ns);
    request->first_sector = request->sector = extent.sector;
    weft_disk_queues_enter(&self->queues, request, WEFT_QUEUE_WAITING, event->time_ns);
}

/* The older of the two gives its time and its owner. */
static void
absorb(WeftDiskPass *self, WeftBlockRequest *request, WeftBlockRequest *other)
{
    if (other->start_ns < request->start_ns) {
        request->start_ns = other->start_ns;
        request->submission = other->submission;
    }
    weft_disk_queues_remove(&self->queues, other, self->now_ns);
}

/* The event is about the one that goes. */
static void
handle_request_merge(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    const WeftDisk *disk = begin_event(self, event, &extent);
    WeftBlockRequest *request =
        disk != NULL ? weft_disk_find_ending(disk, extent.sector, extent.kind.operation, G_MAXUINT) : NULL;

    forget_bio(self, extent);
    if (request == NULL || extent.n_sectors == 0)
        return;

    WeftBlockRequest *other = find_request(self, disk, WEFT_QUEUE_WAITING, extent);

    request->end_sector += extent.n_sectors;
    if (other != NULL)
        absorb(self, request, other);
}

/* Makes one of all that wait inside @extent, for merges that were not recorded. One flush likewise serves all that wait
 * for one. @request may be NULL, and so may the result. */
static WeftBlockRequest *
gather(WeftDiskPass *self, const WeftDisk *disk, WeftBlockRequest *request, Extent extent)
{
    guint64 first = extent.n_sectors > 0 ? extent.sector : 0;

    for (const GList *each = disk->queues[WEFT_QUEUE_WAITING].head, *next; each != NULL; each = next) {
        WeftBlockRequest *other = each->data;

        next = each->next;
        if (other == request || other->kind.operation != extent.kind.operation || other->sector < first ||
            other->end_sector > first + extent.n_sectors ||
            (other->end_sector == other->sector) != (extent.n_sectors == 0))
            continue;
        if (request != NULL)
            absorb(self, request, other);
        else
            request = other;
    }
    return request;
}

/* Kernels before 3.18 do not record the completion of a flush. Unless an echo tells of it, the next issue does. */
static void
end_silent_flush(WeftDiskPass *self, const WeftDisk *disk)
{
    WeftBlockRequest *flush = weft_disk_queues_find(&self->queues, disk, WEFT_QUEUE_IN_FLIGHT, 0, WEFT_BLOCK_FLUSH);

    if (flush == NULL || !flush->kind.is_empty_write)
        return;
    weft_disk_pass_add_row(self, flush, WEFT_ENDING_COMPLETED);
    weft_disk_queues_remove(&self->queues, flush, self->now_ns);
}

static void
handle_issue(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    WeftDisk *disk = begin_event(self, event, &extent);

    if (disk == NULL)
        return;
    if (!disk->marks_flushes && self->dialect.kernel_version < WEFT_VERSION_OF(3, 18, 0))
        end_silent_flush(self, disk);

    WeftBlockRequest *request = find_request(self, disk, WEFT_QUEUE_WAITING, extent);

    if (request == NULL || request->end_sector - request->sector != extent.n_sectors ||
        extent.kind.operation == WEFT_BLOCK_FLUSH)
        request = gather(self, disk, request, extent);
    if (request != NULL)
        weft_disk_queues_leave(&self->queues, request, event->time_ns);
    else
        request = add_request(self, disk, event, extent, FALSE);
    if (extent.n_sectors > 0) {
        request->sector = extent.sector;
        request->first_sector = MIN(request->first_sector, extent.sector);
        request->end_sector = extent.sector + extent.n_sectors;
    }
    if (request->n_requeues == 0 && extent.kind.operation <= WEFT_BLOCK_WRITE) {
        request->is_sequential = extent.sector == disk->next_sector;
        disk->next_sector = request->end_sector;
    }
    request->kind.is_empty_write = extent.kind.is_empty_write;
    request->issue_ns = event->time_ns;
    weft_disk_queues_enter(&self->queues, request, WEFT_QUEUE_IN_FLIGHT, event->time_ns);
}

static void
handle_requeue(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    const WeftDisk *disk = begin_event(self, event, &extent);
    WeftBlockRequest *request = disk != NULL ? find_request(self, disk, WEFT_QUEUE_IN_FLIGHT, extent) : NULL;

    if (request == NULL)
        return;
    request->n_requeues++;
    request->awaits_insertion = TRUE;
    weft_disk_queues_leave(&self->queues, request, event->time_ns);
    weft_disk_queues_enter(&self->queues, request, WEFT_QUEUE_WAITING, event->time_ns);
}

/* A write that was wrapped in flushes completes once more, with no sectors, and so does a bare wish for a flush.
 * That is passed over where flushes have completions of their own. */
static gboolean
is_echo(WeftDisk *disk, Extent extent)
{
    gboolean is_marked = (extent.kind.flags & WEFT_BLOCK_PREFLUSH) != 0;

    if (extent.kind.operation != WEFT_BLOCK_FLUSH)
        return FALSE;
    disk->marks_flushes |= is_marked;
    return !is_marked && disk->marks_flushes;
}

static WeftBlockRequest *
find_completed(const WeftDiskPass *self, const WeftDisk *disk, Extent extent)
{
    WeftBlockRequest *request = find_request(self, disk, WEFT_QUEUE_IN_FLIGHT, extent);

    /* A command for the device itself tells of its data only as it completes. */
    if (request == NULL && extent.sector == 0 && extent.kind.operation != WEFT_BLOCK_FLUSH)
        request = weft_disk_queues_find(&self->queues, disk, WEFT_QUEUE_IN_FLIGHT, 0, WEFT_BLOCK_OTHER);
    if (request == NULL && extent.kind.operation != WEFT_BLOCK_FLUSH)
        request = find_request(self, disk, WEFT_QUEUE_WAITING, extent);
    return request;
}

static void
handle_completion(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;
    Extent extent;
    WeftDisk *disk = begin_event(self, event, &extent);

    if (disk == NULL || is_echo(disk, extent))
        return;

    WeftBlockRequest *request = find_completed(self, disk, extent);
    gint32 error = (gint32)get_number(event, WEFT_BLOCK_FIELD_ERROR, get_number(event, WEFT_BLOCK_FIELD_OLD_ERROR, 0));

    if (G_UNLIKELY(request == NULL)) {
        WeftBlockRequest orphan = {disk,
                                   extent.kind,
                                   .first_sector = extent.sector,
                                   .end_sector = extent.sector + extent.n_sectors,
                                   .start_ns = event->time_ns,
                                   .error = error};

        weft_disk_count(disk, &self->queues, event->time_ns, extent.kind.operation, 0, extent.n_sectors);
        if (extent.n_sectors > 0)
            weft_disk_pass_add_row(self, &orphan, WEFT_ENDING_ORPHANED);
        return;
    }

    guint64 n_left = request->end_sector - request->sector;

    request->error = request->error != 0 ? request->error : error;
    weft_disk_count(disk, &self->queues, event->time_ns, request->kind.operation, extent.n_sectors >= n_left,
                    MIN(extent.n_sectors, n_left));
    if (G_UNLIKELY(extent.n_sectors < n_left)) {
        weft_disk_queues_leave(&self->queues, request, event->time_ns);
        request->sector += extent.n_sectors;
        weft_disk_queues_enter(&self->queues, request, request->queue, event->time_ns);
        return;
    }
    weft_disk_pass_add_row(self, request, WEFT_ENDING_COMPLETED);
    weft_disk_queues_remove(&self->queues, request, event->time_ns);
}

#define NAMED(...) WEFT_KERNEL_OTHER, ((const char *const[]){__VA_ARGS__, NULL})
#define EXTENT "dev", "sector", "nr_sector", "rwbs"

const WeftReplayRule weft_block_rules[WEFT_N_BLOCK_RULES] = {
    {handle_bio, NAMED("block_bio_queue"), .fields = {EXTENT, "tid", "comm"}},
    {handle_allocation, NAMED("block_getrq"), .fields = {EXTENT, "tid", "comm"}},
    {handle_remap, NAMED("block_bio_remap", "block_remap", "block_rq_remap"),
     .fields = {EXTENT, "old_dev", "old_sector"}},
    {handle_split, NAMED("block_split"), .fields = {EXTENT, "tid", "comm", "new_sector"}},
    {handle_insertion, NAMED("block_rq_insert"), .fields = {EXTENT, "tid", "comm"}},
    {handle_back_merge, NAMED("block_bio_backmerge"), .fields = {EXTENT}},
    {handle_front_merge, NAMED("block_bio_frontmerge"), .fields = {EXTENT}},
    {handle_request_merge, NAMED("block_rq_merge"), .fields = {EXTENT}},
    {handle_issue, NAMED("block_rq_issue"), .is_needed = TRUE, .fields = {EXTENT, "tid", "comm"}},
    {handle_requeue, NAMED("block_rq_requeue"), .fields = {EXTENT}},
    {handle_completion, NAMED("block_rq_complete"), .is_needed = TRUE, .fields = {EXTENT, "error", "errors"}},
};
