/* For each device the depth of both queues, and under each a row for every place in it. */
#include "disk-names.h"
#include "disk-outputs.h"
#include "disk-results.h"
#include "kernel/kernel-timeline.h"
#include "kernel/thread-index.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_OPEN_SLOTS 4

/* Facts are wanted at once. A request that outlasts more than these goes without. */
#define MAX_SEARCHED_REQUESTS 100000

#define DEPTH_COLOUR 0x8a63d2

static const guint32 operation_colours[WEFT_N_BLOCK_OPERATIONS] = {0, 0x3d9be0, 0xe69f00, 0xd5341c, 0x009e73, 0x8f98a3};
static const guint16 depth_opacities[WEFT_N_DEPTH_STATES] = {0, 0, 110, 160, 210, WEFT_OPAQUE};

typedef struct {
    WeftKernelTimeline base;
    WeftThreadIndex *threads;
} Timeline;

static const WeftAttributeType *
get_type(const WeftRow *row)
{
    return weft_history_get_type(row->history, row->attribute);
}

static gboolean
is_depth(const WeftRow *row)
{
    return get_type(row) == &weft_disk_types[WEFT_DISK_TYPE_DEPTH];
}

static WeftSwatch
make_swatch(WeftDiskType type, guint state)
{
    if (state == WEFT_STATE_NONE || state >= weft_disk_types[type].n_states)
        return (WeftSwatch){0};
    return type == WEFT_DISK_TYPE_DEPTH ? (WeftSwatch){DEPTH_COLOUR, depth_opacities[state]}
                                        : (WeftSwatch){operation_colours[state], WEFT_OPAQUE};
}

static WeftSwatch
get_swatch(G_GNUC_UNUSED const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    return make_swatch(is_depth(row) ? WEFT_DISK_TYPE_DEPTH : WEFT_DISK_TYPE_SLOT, weft_state_of(interval.value));
}

static char *
dup_label(G_GNUC_UNUSED const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    guint state = weft_state_of(interval.value), depth = (guint)weft_detail_of(interval.value);

    if (state == WEFT_STATE_NONE || state >= get_type(row)->n_states)
        return g_strdup("");
    if (!is_depth(row))
        return g_strdup(get_type(row)->states[state].id);
    if (depth < 2)
        return g_strdup(_(get_type(row)->states[state].label));
    return g_strdup_printf(ngettext("%u request", "%u requests", depth), depth);
}

/* It may have grown at the front since, or have been merged into another. */
static gboolean
find_request(const WeftDiskResults *results, const WeftRow *row, WeftInterval interval, WeftDiskRequest *request)
{
    const WeftHistory *history = row->history;
    const char *device = weft_history_get_name(
        history, weft_history_get_parent(history, weft_history_get_parent(history, row->attribute)));
    const char *operation = get_type(row)->states[weft_state_of(interval.value)].id;
    gint64 sector = (gint64)weft_detail_of(interval.value) - 1;
    guint64 first = weft_disk_results_count_before(results, interval.range.end_ns);

    for (guint64 i = first; i < MIN(results->n_requests, first + MAX_SEARCHED_REQUESTS); i++) {
        *request = weft_disk_results_get_request(results, i);
        if (request->range.start_ns <= interval.range.start_ns &&
            (sector < 0
                 ? request->n_bytes == 0
                 : sector >= request->sector && sector < request->sector + request->n_bytes / WEFT_SECTOR_SIZE) &&
            g_str_equal(request->operation, operation) && g_str_equal(request->device, device))
            return TRUE;
    }
    return FALSE;
}

/* The row under a depth's that has had its request longest at the start of @interval, which becomes that request's. */
static const WeftRow *
find_oldest(const WeftRow *depth, WeftInterval *interval)
{
    gint64 time_ns = interval->range.start_ns;
    const WeftRow *oldest = NULL;

    for (const WeftRow *row = depth + 1; row <= depth + depth->n_descendants; row++) {
        WeftInterval held;

        if (weft_history_get_at(row->history, row->attribute, time_ns, &held) && held.value != WEFT_STATE_NONE &&
            (oldest == NULL || held.range.start_ns < interval->range.start_ns)) {
            oldest = row;
            *interval = held;
        }
    }
    return oldest;
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const Timeline *self = (const Timeline *)timeline;
    WeftDiskResults results = weft_disk_results_of(self->base.experiment, row->host);
    WeftDiskRequest request;
    const char *title = is_depth(row) && weft_detail_of(interval.value) > 1 ? _("Oldest request") : _("Request");

    row = is_depth(row) ? find_oldest(row, &interval) : row;
    if (row == NULL || interval.value == WEFT_STATE_NONE || !find_request(&results, row, interval, &request))
        return;

    WeftThreadId thread = weft_thread_index_find(self->threads, row->host, request.tid, request.submit_ns);
    g_autoptr(GArray) ahead = weft_disk_results_dup_ahead(&results, &request);
    g_autofree char *comm = weft_text_dup_printable(request.comm);

    weft_facts_add(facts, (WeftFact){title, weft_disk_request_describe(&request)});
    weft_facts_add(facts, (WeftFact){_("Queued"), weft_format_duration(request.issue_ns - request.range.start_ns)});
    weft_facts_add(facts, (WeftFact){_("Service"), weft_format_duration(request.range.end_ns - request.issue_ns)});
    if (request.tid != 0)
        weft_facts_add(facts, (WeftFact){_("Submitted by"), g_strdup_printf("%s (%d)", comm, request.tid), thread,
                                         request.submit_ns});
    if (*request.call != '\0')
        weft_facts_add(
            facts, (WeftFact){_("In call"), weft_text_dup_printable(request.call), thread, request.range.end_ns - 1});
    if (ahead->len > 0)
        weft_facts_add(facts, (WeftFact){_("Ahead of it"), weft_disk_requests_describe_owners(ahead)});
}

static WeftRow
make_row(const WeftDiskResults *results, WeftAttribute attribute, const char *name, guint parent)
{
    return (WeftRow){.key = weft_disk_results_make_row_key(results, attribute),
                     .name = name,
                     .parent = parent,
                     .host = results->host,
                     .history = weft_history_get_type(results->history, attribute) != NULL ? results->history : NULL,
                     .attribute = attribute,
                     .style = WEFT_ROW_LABELLED_VALUES};
}

static void
add_queue(WeftTimeline *self, const WeftDiskResults *results, const WeftDiskRecord *disk, WeftDiskQueue queue,
          guint parent)
{
    const WeftAttribute *slots = disk->slots[queue];
    WeftRow row = make_row(results, disk->depths[queue],
                           queue == WEFT_QUEUE_WAITING ? _("In the queue") : _("In flight"), parent);

    row.starts_collapsed = slots[MAX_OPEN_SLOTS] != WEFT_ATTRIBUTE_ROOT;
    parent = weft_timeline_add_row(self, row);
    for (guint i = 0; i < WEFT_MAX_QUEUE_SLOTS && slots[i] != WEFT_ATTRIBUTE_ROOT; i++)
        weft_timeline_add_row(self,
                              make_row(results, slots[i], weft_history_get_name(results->history, slots[i]), parent));
}

static void
add_host(Timeline *self, guint host)
{
    WeftTimeline *timeline = &self->base.base;
    WeftDiskResults results = weft_disk_results_of(self->base.experiment, host);
    const char *name = weft_experiment_get_host(self->base.experiment, host)->name;
    guint parent = results.n_disks > 0 && weft_experiment_get_n_hosts(self->base.experiment) > 1
                       ? weft_timeline_add_row(timeline, make_row(&results, WEFT_ATTRIBUTE_ROOT, name, WEFT_NO_ROW))
                       : WEFT_NO_ROW;

    for (guint i = 0; i < results.n_disks; i++) {
        const WeftDiskRecord *disk = &results.disks[i];
        WeftRow row = make_row(&results, weft_history_get_parent(results.history, disk->counts[0]),
                               weft_strings_get(results.strings, disk->name), parent);
        g_autofree char *number = weft_disk_number_describe(disk->number);

        row.note = g_str_equal(number, row.name) ? NULL : number;

        guint heading = weft_timeline_add_row(timeline, row);

        for (WeftDiskQueue queue = 0; queue < WEFT_N_QUEUES; queue++)
            add_queue(timeline, &results, disk, queue, heading);
    }
}

static void
add_keys(WeftTimeline *self, WeftDiskType type, guint first)
{
    for (guint state = first; state < weft_disk_types[type].n_states; state++)
        weft_timeline_add_key(self, _(weft_disk_types[type].states[state].label), make_swatch(type, state));
}

static void
clear(WeftTimeline *timeline)
{
    weft_thread_index_free(((Timeline *)timeline)->threads);
    weft_kernel_timeline_clear(timeline);
}

WeftTimeline *
weft_disks_build_queues(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear, add_facts, .get_swatch = get_swatch, .dup_label = dup_label};
    static const WeftAttributeType *const legend[] = {NULL};
    Timeline *self = (Timeline *)weft_timeline_new(&class, sizeof *self);
    WeftTimeline *timeline = &self->base.base;

    weft_kernel_timeline_init(&self->base, experiment);
    self->threads = weft_thread_index_new(self->base.hosts);
    timeline->legend = legend;
    add_keys(timeline, WEFT_DISK_TYPE_SLOT, WEFT_BLOCK_READ);
    add_keys(timeline, WEFT_DISK_TYPE_DEPTH, WEFT_DEPTH_ONE);
    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++)
        add_host(self, host);
    weft_timeline_finish_rows(timeline);
    return timeline;
}
