#include "node-kernels.h"

#include "disks/disk-results.h"

#include <glib/gi18n.h>

/* These bound the cost of one visit. */
#define MAX_DISK_REQUESTS 1024
#define MAX_PACKETS 64

WeftNodeKernels *
weft_node_kernels_new(const WeftExperiment *experiment, WeftStringPool *words)
{
    WeftNodeKernels *self = g_new(WeftNodeKernels, 1);
    GArray *kernels = weft_kernel_results_list(experiment);

    *self = (WeftNodeKernels){experiment,
                              words,
                              kernels,
                              g_array_new(FALSE, FALSE, sizeof(WeftDiskResults)),
                              weft_thread_index_new(kernels),
                              weft_packets_new(experiment)};
    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        WeftDiskResults disks = weft_disk_results_of(experiment, host);

        g_array_append_val(self->disks, disks);
    }
    return self;
}

void
weft_node_kernels_free(WeftNodeKernels *self)
{
    weft_packets_free(self->packets);
    weft_thread_index_free(self->threads);
    g_array_unref(self->disks);
    g_array_unref(self->kernels);
    g_free(self);
}

static guint
get_host(const WeftNodeKernels *self, guint32 trace)
{
    return weft_experiment_get_trace(self->experiment, trace)->host;
}

/* In a container a program's own tid is not the kernel's, so the CPU goes first. */
const WeftKernelResults *
weft_node_kernels_find_thread(const WeftNodeKernels *self, const WeftClusterWitness *witness, WeftThreadNumber *thread)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, get_host(self, witness->trace));

    if (kernel == NULL)
        return NULL;
    *thread = witness->cpu != WEFT_NO_CPU
                  ? weft_kernel_results_get_occupant(kernel, (guint)witness->cpu, witness->time_ns)
                  : WEFT_NOBODY;
    if (*thread == WEFT_NOBODY && witness->tid > 0)
        *thread = weft_thread_id_get_number(
            weft_thread_index_find(self->threads, kernel->host, witness->tid, witness->time_ns));
    return *thread != WEFT_NOBODY ? kernel : NULL;
}

static void
add_disk_requests(const WeftNodeKernels *self, guint host, WeftRange range, WeftReplicaBranch *branch)
{
    WeftVisit *visit = &branch->visit;
    const WeftDiskResults *disks = &g_array_index(self->disks, WeftDiskResults, host);
    guint64 first = weft_disk_results_count_before(disks, range.start_ns);
    const char *device = NULL;

    /* Sums of only some would pass for all. */
    gboolean is_crowded = first + MAX_DISK_REQUESTS < disks->n_requests &&
                          weft_disk_results_get_request(disks, first + MAX_DISK_REQUESTS).range.end_ns <= range.end_ns;

    visit->flags |= disks->n_requests > 0 && !is_crowded ? WEFT_VISIT_HAS_DISK : 0;
    for (guint64 row = first; row < MIN(disks->n_requests, first + MAX_DISK_REQUESTS); row++) {
        WeftDiskRequest request = weft_disk_results_get_request(disks, row);

        if (request.range.end_ns > range.end_ns)
            break;
        if (request.tid != visit->tid || request.range.start_ns < range.start_ns)
            continue;
        device = request.device;
        branch->costs.n_disk_requests++;
        branch->costs.disk_bytes += request.n_bytes;
        branch->costs.disk_wait_ns += request.issue_ns - request.range.start_ns;
        branch->costs.disk_service_ns += request.range.end_ns - request.issue_ns;
    }
    if (device != NULL)
        branch->costs.device = weft_string_pool_add(self->words, device, strlen(device));
}

/* The flight of the message that left @from and reached @to within @range: the largest packet that did, since the
 * others may be bare acknowledgements, and of equals the last. -1 if there is none. */
static gint64
find_flight(const WeftNodeKernels *self, guint from, guint to, WeftRange range)
{
    guint64 end = weft_packets_count_before(self->packets, range.end_ns + 1);
    gint64 flight_ns = -1;
    guint32 size = 0;

    for (guint64 i = end; i-- > 0 && end - i <= MAX_PACKETS;) {
        WeftPacketJourney packet = weft_packets_get(self->packets, i);

        if (weft_packet_journey_get_time(&packet) < range.start_ns)
            break;
        if (packet.is_sent && packet.is_received && packet.sender.host == from && packet.receiver.host == to &&
            packet.sent_ns >= range.start_ns && packet.size > size) {
            size = packet.size;
            flight_ns = MAX(packet.received_ns - packet.sent_ns, 0);
        }
    }
    return flight_ns;
}

static void
add_flights(const WeftNodeKernels *self, guint caller, guint host, WeftReplicaBranch *branch)
{
    WeftVisit *visit = &branch->visit;

    if (visit->sent_ns == WEFT_NO_MOMENT || visit->answered_ns == WEFT_NO_MOMENT || caller == host ||
        (visit->flags & (WEFT_VISIT_HAS_REPLIED | WEFT_VISIT_HAS_FAILED)) != WEFT_VISIT_HAS_REPLIED)
        return;

    gint64 there_ns = find_flight(self, caller, host, (WeftRange){visit->sent_ns, visit->stay.start_ns});
    gint64 back_ns =
        there_ns >= 0 ? find_flight(self, host, caller, (WeftRange){visit->stay.end_ns, visit->answered_ns}) : -1;

    if (back_ns >= 0) {
        branch->costs.wire_ns = there_ns + back_ns;
        visit->flags |= WEFT_VISIT_HAS_WIRE;
    }
}

void
weft_node_kernels_measure(const WeftNodeKernels *self, WeftReplicaBranch *branch)
{
    WeftVisit *visit = &branch->visit;
    WeftThreadNumber thread;

    visit->tid = branch->worker.tid;
    if (self->kernels->len == 0 || (visit->flags & WEFT_VISIT_IS_SEEN) == 0)
        return;

    const WeftKernelResults *kernel = weft_node_kernels_find_thread(self, &branch->worker, &thread);
    WeftRange range =
        weft_range_is_empty(visit->commit) ? (WeftRange){visit->dequeued_ns, visit->stay.end_ns} : visit->commit;
    gint64 totals_ns[WEFT_MAX_STATES];

    add_flights(self, get_host(self, branch->caller_trace), get_host(self, branch->worker.trace), branch);
    if (kernel == NULL)
        return;
    weft_history_sum(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE, range, totals_ns);
    visit->flags |= WEFT_VISIT_HAS_STATES;
    visit->tid = kernel->threads[thread].tid;
    branch->costs.running_ns = weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
    branch->costs.preempted_ns = weft_sum_states(totals_ns, WEFT_STATES_RUNNABLE);
    add_disk_requests(self, kernel->host, range, branch);
}

void
weft_node_kernels_add_warnings(const WeftNodeKernels *self, const GArray *nodes, GPtrArray *warnings)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < nodes->len; i++) {
        const WeftNodeRecord *node = &g_array_index(nodes, WeftNodeRecord, i);

        if (node->trace == WEFT_UNTRACED ||
            (weft_kernel_results_find(self->kernels, get_host(self, node->trace)) != NULL &&
             g_array_index(self->disks, WeftDiskResults, get_host(self, node->trace)).n_requests > 0))
            continue;
        g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                               weft_string_pool_get(self->words, node->name));
    }
    if (names->len > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("Nothing tells of the scheduler or the disks of %s. Record them with: "
                                          "weft record --profile storage-cluster"),
                                        names->str));
}
