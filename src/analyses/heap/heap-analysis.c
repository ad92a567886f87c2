#include "heap-analysis.h"

#include "heap-model.h"
#include "history-writer.h"
#include "kernel/kernel-analysis.h"
#include "shared-events.h"
#include "stacks/stack-pass.h"

#include <glib/gi18n.h>

typedef struct {
    WeftStackPass base; /* follows processes and their mappings, and numbers the call sites */
    WeftHistoryWriter *history;
    GPtrArray *heaps;
    GHashTable *latest_heaps; /* by process */
    WeftHeapReport report;
} Pass;

static const WeftAttributeType bytes_type = {WEFT_VALUE_INTEGER, WEFT_SUMMARY_NONE};
static const WeftSchema schema = {&bytes_type, 1};

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_heap_class_is_call) ? 1 : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    *self = (Pass){
        .history = weft_results_writer_get_history(setup->out),
        .heaps = g_ptr_array_new_with_free_func((GDestroyNotify)weft_heap_free),
        .latest_heaps = g_hash_table_new(g_int64_hash, g_int64_equal),
        .report.last_loss_ns = G_MININT64,
    };
    weft_stack_pass_init(&self->base, setup);
    return &self->base.base;
}

static void
pass_free(WeftPass *pass)
{
    Pass *self = (Pass *)pass;

    weft_stack_pass_clear(&self->base);
    g_hash_table_unref(self->latest_heaps);
    g_ptr_array_unref(self->heaps);
    g_free(self);
}

static WeftHeap *
add_heap(Pass *self, gint64 process, const WeftOrigin *origin)
{
    g_autofree char *name = process == WEFT_UNKNOWN_ID ? g_strdup("unknown")
                            : g_hash_table_contains(self->latest_heaps, &process)
                                ? g_strdup_printf("%d.%u", (gint32)process, self->heaps->len)
                                : g_strdup_printf("%d", (gint32)process);
    WeftHeap *heap =
        weft_heap_new((WeftHeapRecord){process, 0, weft_stack_pass_intern(&self->base, origin->name),
                                       weft_history_writer_add(self->history, WEFT_ATTRIBUTE_ROOT, name, 0)});

    heap->end_ns = process != WEFT_UNKNOWN_ID ? weft_stack_threads_find_process_end(&self->base, origin) : G_MAXINT64;
    g_ptr_array_add(self->heaps, heap);
    g_hash_table_add(self->latest_heaps, heap);
    return heap;
}

static void
close_heap(Pass *self, const WeftHeap *heap, gint64 limit_ns)
{
    weft_history_writer_close(self->history, heap->record.bytes, MIN(heap->end_ns, limit_ns));
}

static WeftHeap *
find_heap(Pass *self, gint64 process, const WeftOrigin *origin)
{
    WeftHeap *heap = g_hash_table_lookup(self->latest_heaps, &process);
    gboolean is_main_thread = process != WEFT_UNKNOWN_ID && origin->thread == process;

    /* After its end, either the pid has been used again or a thread has outlived the main one. */
    if (heap != NULL && origin->time_ns >= heap->end_ns && is_main_thread) {
        close_heap(self, heap, origin->time_ns);
        heap = NULL;
    } else if (heap != NULL && origin->time_ns >= heap->end_ns) {
        heap->end_ns = MAX(weft_stack_threads_find_process_end(&self->base, origin), origin->time_ns + 1);
    }
    if (heap == NULL)
        heap = add_heap(self, process, origin);
    if (is_main_thread && !heap->has_own_name) {
        heap->record.name = weft_stack_pass_intern(&self->base, origin->name);
        heap->has_own_name = TRUE;
    }
    return heap;
}

/* Where heaps are those of threads, a block is most likely the thread's own, but any other may have allocated it. */
static void
release_elsewhere(Pass *self, const WeftHeap *own, WeftHeapCall *call, WeftHeapCaller caller)
{
    if (call->released == 0 || weft_heap_has_block(own, call->released))
        return;
    for (guint i = 0; i < self->heaps->len; i++) {
        WeftHeap *other = self->heaps->pdata[i];

        if (other->is_of_thread && weft_heap_has_block(other, call->released)) {
            weft_heap_apply(other, (WeftHeapCall){call->released}, caller, &self->report);
            weft_history_writer_set(self->history, other->record.bytes, caller.time_ns, other->bytes);
            call->released = 0;
            return;
        }
    }
}

static void
handle_call(Pass *self, const WeftHeapEvent *event)
{
    WeftOrigin origin = weft_stack_event_get_origin(&event->base);
    const WeftStackProcess *process = weft_stack_threads_find_process(&self->base, &origin);
    WeftHeap *heap = find_heap(self, process->id != WEFT_UNKNOWN_ID ? process->id : origin.thread, &origin);
    WeftHeapCall call = weft_heap_event_get_call(event);
    WeftHeapCaller caller = {origin.time_ns, (guint32)origin.thread};

    if (process->id == WEFT_UNKNOWN_ID) {
        self->report.n_without_process++;
        heap->is_of_thread = TRUE;
        release_elsewhere(self, heap, &call, caller);
    }
    if (call.address != 0 && weft_stack_event_has(&event->base, WEFT_STACK_FIELD_IP))
        caller.site = weft_stack_functions_find_address(
            &self->base, process, weft_stack_event_get(&event->base, WEFT_STACK_FIELD_IP), origin.time_ns);
    else if (call.address != 0)
        self->report.n_without_site++;
    weft_heap_apply(heap, call, caller, &self->report);
    weft_history_writer_set(self->history, heap->record.bytes, origin.time_ns, heap->bytes);
}

static void
check_exec(Pass *self, const WeftStackEvent *dump)
{
    WeftOrigin origin = weft_stack_event_get_origin(dump);
    WeftStackProcess *process = weft_stack_threads_find_process(&self->base, &origin);
    WeftHeap *heap = g_hash_table_lookup(self->latest_heaps, &process->id);

    if (process->id == WEFT_UNKNOWN_ID || !weft_stack_threads_check_exec(&self->base, process, dump))
        return;
    weft_address_map_exec(self->base.map, process->id, dump->time_ns);
    if (heap == NULL)
        return;

    /* The tracer's thread allocates in the new program before it starts the dump. */
    WeftHeap *heir = add_heap(self, process->id, &origin);

    weft_heap_hand_over(heap, (guint32)origin.thread, heir);
    close_heap(self, heap, dump->time_ns);
    weft_history_writer_set(self->history, heir->record.bytes, dump->time_ns, heir->bytes);
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, G_GNUC_UNUSED GError **error)
{
    Pass *self = (Pass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree WeftHeapEvent *events = g_new0(WeftHeapEvent, chunk->n_groups);

    for (guint i = 0; i < chunk->n_groups; i++)
        weft_heap_event_init(&events[i], trace->store, chunk, i);
    for (guint i = 0; i < chunk->n_events; i++) {
        WeftHeapEvent *event = &events[weft_column_get(&chunk->groups, i)];
        WeftStackEvent *base = &event->base;

        weft_stack_event_move(base, i, trace->shift_ns);
        if (base->meaning.kind == WEFT_STACK_EVENT_DUMP)
            check_exec(self, base);
        if (event->is_call)
            handle_call(self, event);
        else if (weft_stack_meaning_is_mapping(&base->meaning))
            weft_stack_functions_update_map(&self->base, base);
        base->row++;
    }
    return TRUE;
}

static gboolean
end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    Pass *self = (Pass *)pass;
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(trace->store, &n_losses);

    self->base.range.end_ns = weft_store_get_range(trace->store).end_ns + trace->shift_ns;
    for (guint i = 0; i < n_losses; i++) {
        gint64 end_ns = weft_range_is_empty(losses[i].range) ? G_MAXINT64 : losses[i].range.end_ns + trace->shift_ns;

        if (weft_store_has_class(trace->store, losses[i].channel, weft_heap_class_is_call))
            self->report.last_loss_ns = MAX(self->report.last_loss_ns, end_ns);
    }
    return TRUE;
}

static void
publish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WeftHeapRecord));

    for (guint i = 0; i < self->heaps->len; i++)
        g_array_append_val(records, ((const WeftHeap *)self->heaps->pdata[i])->record);
    weft_results_writer_set_array(self->base.out, WEFT_HEAP_RECORDS_HEAPS, records);
    weft_results_writer_set_records(self->base.out, WEFT_HEAP_RECORDS_REPORT, (const guint8 *)&self->report,
                                    sizeof self->report);
}

static void
finish(WeftPass *pass)
{
    Pass *self = (Pass *)pass;
    g_autoptr(GArray) leaks = g_array_new(FALSE, FALSE, sizeof(WeftLeakRecord));

    for (guint i = 0; i < self->heaps->len; i++) {
        const WeftHeap *heap = self->heaps->pdata[i];

        if (g_hash_table_lookup(self->latest_heaps, heap) == heap)
            close_heap(self, heap, self->base.range.end_ns);
        weft_heap_list_blocks(heap, i, leaks);
    }
    weft_results_writer_set_array(self->base.out, WEFT_HEAP_RECORDS_LEAKS, leaks);
    weft_stack_functions_publish(&self->base);
    publish(pass);
}

static void
add_count(GPtrArray *warnings, const char *text, guint64 count)
{
    if (count > 0)
        g_ptr_array_add(warnings, g_strdup_printf("%s: %" G_GUINT64_FORMAT, text, count));
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *self, const WeftResults *results, GPtrArray *warnings)
{
    const WeftHeapReport *report = weft_heap_results_of(results).report;

    if (report->n_without_process > 0)
        g_ptr_array_add(warnings, g_strdup(_("allocations do not name their process, so each thread counts as one. "
                                             "Record it with: lttng add-context --userspace --type=vpid")));
    if (report->n_without_site > 0)
        g_ptr_array_add(warnings, g_strdup(_("allocations have no call site. Record it with: lttng add-context "
                                             "--userspace --type=ip")));
    if (report->last_loss_ns != G_MININT64)
        g_ptr_array_add(warnings, g_strdup(_("calls of the allocator may have been lost, so heap use may be too high "
                                             "or too low, and some leaks are uncertain")));
    add_count(warnings, _("allocations that failed"), report->n_failed);
    add_count(warnings, _("blocks taken as freed because their address was given out again"), report->n_unseen_frees);
}

const WeftAnalysis weft_heap_analysis = {
    .id = "heap",
    .version = 2,
    .scope = WEFT_PER_TRACE,
    .needs = &weft_kernel_analysis,
    .schema = &schema,
    .missing = N_("It needs the calls of malloc and free."),
    .events = {.user = "lttng_ust_libc:*," WEFT_BINARY_EVENTS,
               .contexts = "ip,pid_ns",
               .preload = "liblttng-ust-libc-wrapper.so.1," WEFT_BINARY_LIBRARIES},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .feed = feed,
    .end_trace = end_trace,
    .publish = publish,
    .finish = finish,
    .add_warnings = add_warnings,
};
