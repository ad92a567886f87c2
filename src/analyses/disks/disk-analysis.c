#include "disk-names.h"
#include "disk-pass.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_DISKS 4096
#define MAX_REQUESTS 32768
#define PATIENCE_NS (60 * WEFT_NS_PER_S)

static const WeftState depth_states[WEFT_N_DEPTH_STATES] = {
    {"unknown", "", WEFT_LOOK_NONE},
    {"empty", N_("No requests"), WEFT_LOOK_NONE},
    {"one", N_("1 request"), WEFT_LOOK_HOLDER},
    {"few", N_("2 to 7 requests"), WEFT_LOOK_HOLDER},
    {"several", N_("8 to 31 requests"), WEFT_LOOK_HOLDER},
    {"many", N_("32 or more requests"), WEFT_LOOK_HOLDER},
};

static const WeftState slot_states[WEFT_N_BLOCK_OPERATIONS] = {
    {"none", "", WEFT_LOOK_NONE},
    {"read", N_("Disk read"), WEFT_LOOK_HOLDER},
    {"write", N_("Disk write"), WEFT_LOOK_HOLDER},
    {"flush", N_("Flush"), WEFT_LOOK_HOLDER},
    {"discard", N_("Discard (TRIM)"), WEFT_LOOK_HOLDER},
    {"other", N_("Other request"), WEFT_LOOK_HOLDER},
};

static void
append_depth(guint64 value, G_GNUC_UNUSED const WeftResults *results, GString *out)
{
    g_string_append_printf(out, "%" G_GUINT64_FORMAT, weft_detail_of(value));
}

static void
append_sector(guint64 value, G_GNUC_UNUSED const WeftResults *results, GString *out)
{
    g_string_append_printf(out, "%" G_GUINT64_FORMAT, weft_detail_of(value) - 1);
}

const WeftAttributeType weft_disk_types[WEFT_N_DISK_TYPES] = {
    {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, depth_states, WEFT_N_DEPTH_STATES, append_depth},
    {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, slot_states, WEFT_N_BLOCK_OPERATIONS, append_sector},
    {WEFT_VALUE_INTEGER},
};

static const WeftSchema schema = {weft_disk_types, WEFT_N_DISK_TYPES};

static WeftDisk *
add_disk(WeftDiskPass *self, guint32 number)
{
    const char *known = g_hash_table_lookup(self->names, GUINT_TO_POINTER(number));
    g_autofree char *name = known != NULL ? g_strdup(known) : weft_disk_number_describe(number);
    WeftDisk *disk = weft_disk_new(&self->queues, number, name, weft_replay_get_trace_start(&self->base));

    disk->record.name = weft_replay_intern(&self->base, name);
    for (WeftBlockOperation operation = WEFT_BLOCK_READ; operation < WEFT_N_BLOCK_OPERATIONS; operation++) {
        g_autofree char *segment_name = g_strjoin(" ", name, slot_states[operation].id, NULL);

        disk->segment_names[operation] = weft_replay_intern(&self->base, segment_name);
    }
    g_ptr_array_add(self->disks, disk);
    g_hash_table_insert(self->disks_by_number, GUINT_TO_POINTER(number), disk);
    return disk;
}

WeftDisk *
weft_disk_pass_get_disk(WeftDiskPass *self, guint32 number)
{
    if (G_LIKELY(self->last_disk != NULL && self->last_disk->record.number == number))
        return self->last_disk;
    self->last_disk = g_hash_table_lookup(self->disks_by_number, GUINT_TO_POINTER(number));
    if (self->last_disk == NULL && number != 0 && self->disks->len < MAX_DISKS)
        self->last_disk = add_disk(self, number);
    return self->last_disk;
}

static void
give_up(WeftDiskPass *self, WeftBlockRequest *request, gint64 time_ns)
{
    self->now_ns = MAX(self->now_ns, time_ns);
    weft_disk_pass_add_row(self, request, WEFT_ENDING_MISSED);
    weft_disk_queues_remove(&self->queues, request, self->now_ns);
}

static void
give_up_all(WeftDiskPass *self, gint64 time_ns)
{
    for (WeftBlockRequest *request; (request = weft_disk_queues_get_oldest(&self->queues)) != NULL;)
        give_up(self, request, time_ns);
}

static void
find_next_loss(WeftDiskPass *self, gint64 time_ns)
{
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(self->trace->store, &n_losses);
    gint64 shift_ns = self->trace->shift_ns;

    self->loss = (WeftRange){G_MAXINT64, G_MAXINT64};
    for (guint i = self->first_loss; i < n_losses; i++) {
        WeftRange range = weft_range_shift(losses[i].range, shift_ns);

        if (weft_range_is_empty(range) || range.end_ns <= time_ns)
            self->first_loss += i == self->first_loss;
        else if (range.start_ns < self->loss.end_ns)
            self->loss = (WeftRange){MIN(self->loss.start_ns, range.start_ns), MIN(self->loss.end_ns, range.end_ns)};
        else
            break;
    }
}

/* Most events survive in the range of a loss, so requests are followed through it, and given up at its end. */
void
weft_disk_pass_advance(WeftDiskPass *self, gint64 time_ns)
{
    for (WeftBlockRequest *oldest; (oldest = weft_disk_queues_get_oldest(&self->queues)) != NULL;) {
        gint64 due_ns = MIN(oldest->start_ns + PATIENCE_NS, self->loss.end_ns);

        if (G_LIKELY(due_ns > time_ns && self->queues.by_age.length < MAX_REQUESTS))
            break;
        give_up(self, oldest, MIN(due_ns, time_ns));
    }
    if (G_UNLIKELY(time_ns >= self->loss.end_ns))
        find_next_loss(self, time_ns);
    self->now_ns = time_ns;
}

static void
init(WeftReplay *replay)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;

    self->queues.history = weft_results_writer_get_history(replay->out);
    self->disks = g_ptr_array_new_with_free_func(g_free);
    self->disks_by_number = g_hash_table_new(NULL, NULL);
    self->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    weft_disk_pass_intern_words(self);
}

static void
clear(WeftReplay *replay)
{
    WeftDiskPass *self = (WeftDiskPass *)replay;

    weft_disk_queues_clear(&self->queues);
    g_ptr_array_unref(self->disks);
    g_hash_table_unref(self->disks_by_number);
    g_hash_table_unref(self->names);
}

/* Requests may come before the state dump names their device. FALSE if one of those has gone by another name. */
static gboolean
learn_names(WeftDiskPass *self, const WeftStore *store)
{
    g_autoptr(GHashTable) names = weft_disk_names_read(store);
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, names);
    for (gpointer number, name; g_hash_table_iter_next(&iter, &number, &name);)
        g_hash_table_insert(self->names, number, g_strdup(name));
    for (guint i = self->n_earlier_disks; i < self->disks->len; i++) {
        const WeftDisk *disk = self->disks->pdata[i];
        const char *name = g_hash_table_lookup(names, GUINT_TO_POINTER(disk->record.number));

        if (name != NULL && weft_replay_intern(&self->base, name) != disk->record.name)
            return FALSE;
    }
    return TRUE;
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    WeftDiskPass *self = (WeftDiskPass *)pass;

    weft_replay_begin_trace(pass, trace);
    self->now_ns = weft_replay_get_trace_start(&self->base);
    self->dialect = weft_kernel_dialect_of(trace->store);
    self->n_earlier_disks = self->disks->len;
    self->first_loss = 0;
    self->has_submissions = FALSE;
    memset(&self->bios, 0, sizeof self->bios);
    learn_names(self, trace->store);
    for (guint i = 0; i < self->disks->len; i++)
        weft_disk_set_traced(self->disks->pdata[i], &self->queues, self->now_ns, TRUE);
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error)
{
    WeftDiskPass *self = (WeftDiskPass *)pass;

    self->trace = trace;
    self->texts = &weft_store_get_chunk(trace->store, chunk)->strings;
    find_next_loss(self, self->now_ns);
    return weft_replay_feed(pass, trace, chunk, error);
}

static gboolean
end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    WeftDiskPass *self = (WeftDiskPass *)pass;
    gint64 end_ns = weft_store_get_range(trace->store).end_ns + trace->shift_ns;

    self->trace = trace;
    weft_disk_pass_advance(self, end_ns - 1);
    give_up_all(self, end_ns - 1);
    self->now_ns = end_ns;
    for (guint i = 0; i < self->disks->len; i++)
        weft_disk_set_traced(self->disks->pdata[i], &self->queues, end_ns, FALSE);
    return weft_replay_end_trace(pass, trace) && learn_names(self, trace->store);
}

static void
publish(WeftPass *pass)
{
    const WeftDiskPass *self = (const WeftDiskPass *)pass;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftDiskRecord));

    for (guint i = 0; i < self->disks->len; i++)
        g_array_append_val(records, ((const WeftDisk *)self->disks->pdata[i])->record);
    weft_results_writer_set_array(self->base.out, WEFT_DISK_RECORDS, records);
}

static void
finish(WeftPass *pass)
{
    WeftDiskPass *self = (WeftDiskPass *)pass;

    for (guint i = 0; i < self->disks->len; i++)
        weft_disk_close(self->disks->pdata[i], &self->queues, self->now_ns);
    publish(pass);
    weft_replay_finish(pass);
}

static const WeftReplayClass class = {weft_block_rules, WEFT_N_BLOCK_RULES, sizeof(WeftDiskPass), .init = init,
                                      .clear = clear};

const WeftAnalysis weft_disk_analysis = {
    .id = "disks",
    .version = 3,
    .needs = &weft_kernel_analysis,
    .schema = &schema,
    .segments = &weft_disk_request_layout,
    .replay = &class,
    WEFT_DISKS_NEEDS,
    .rate = weft_replay_rate,
    .pass_new = weft_replay_new,
    .pass_free = weft_replay_free,
    .begin_trace = begin_trace,
    .feed = feed,
    .end_trace = end_trace,
    .publish = publish,
    .finish = finish,
};
