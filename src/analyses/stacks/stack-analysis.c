#include "stack-analysis.h"

#include "errors.h"
#include "kernel/kernel-analysis.h"
#include "shared-events.h"
#include "slice-pass.h"
#include "stack-results.h"

#include <glib/gi18n.h>

static gboolean
is_call(const WeftEventClass *class)
{
    WeftStackMeaning meaning = weft_stack_meaning_of(class);

    return weft_stack_meaning_is_call(&meaning);
}

typedef struct {
    WeftStackPass base;
    WeftSlicePass *slices;
} Pass;

static guint64
rate(G_GNUC_UNUSED const WeftAnalysis *self, const WeftStore *store)
{
    return weft_store_has_class(store, WEFT_ANY_CHANNEL, is_call) ||
                   weft_store_has_class(store, WEFT_ANY_CHANNEL, weft_event_class_is_slice)
               ? 1
               : 0;
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *self = g_new(Pass, 1);

    weft_stack_pass_init(&self->base, setup);
    self->slices = weft_slice_pass_new(&self->base);
    return &self->base.base;
}

static void
pass_free(WeftPass *pass)
{
    weft_slice_pass_free(((Pass *)pass)->slices);
    weft_stack_pass_clear((WeftStackPass *)pass);
    g_free(pass);
}

static void
begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    ((WeftStackPass *)pass)->range.start_ns = weft_store_get_range(trace->store).start_ns + trace->shift_ns;
}

/* Tells the stacks of both ends of each loss before @time_ns. Returns the time up to which there is no more to tell. */
static gint64
pass_losses(WeftStackPass *self, const WeftFedTrace *trace, gint64 time_ns)
{
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(trace->store, &n_losses);

    for (;;) {
        const WeftLoss *loss = self->next_loss < n_losses ? &losses[self->next_loss] : NULL;
        gint64 start_ns = loss != NULL ? loss->range.start_ns + trace->shift_ns : G_MAXINT64;

        if (self->loss_end_ns <= MIN(start_ns, time_ns)) {
            weft_stack_threads_note_loss(self, self->loss_end_ns);
            self->loss_end_ns = G_MAXINT64;
        }
        if (loss == NULL || start_ns >= time_ns)
            return MIN(start_ns, self->loss_end_ns - 1);
        self->next_loss++;
        if (weft_range_is_empty(loss->range))
            continue;

        gint64 end_ns = loss->range.end_ns + trace->shift_ns;

        if (end_ns > self->slices_lost_ns &&
            weft_store_has_class(trace->store, loss->channel, weft_event_class_is_slice))
            self->slices_lost_ns = end_ns;
        if (weft_store_has_class(trace->store, loss->channel, is_call)) {
            weft_stack_threads_note_loss(self, start_ns);
            self->loss_end_ns = self->loss_end_ns != G_MAXINT64 ? MAX(self->loss_end_ns, end_ns) : end_ns;
        }
    }
}

static void
handle_call(WeftStackPass *self, const WeftStackEvent *event)
{
    WeftOrigin origin = weft_stack_event_get_origin(event);
    WeftStackThread *thread = weft_stack_threads_find_caller(self, &origin);

    if (thread == NULL) {
        self->report.n_without_thread++;
        return;
    }

    WeftFrameStack *stack = weft_stack_thread_edit(self, thread, event->time_ns);
    WeftFrameToken token = {weft_stack_event_get(event, WEFT_STACK_FIELD_ADDRESS),
                            weft_stack_event_get(event, WEFT_STACK_FIELD_CALL_SITE)};
    WeftFrameSource source = event->meaning.source;

    if (event->meaning.kind == WEFT_STACK_EVENT_ENTRY)
        weft_frame_stack_enter(stack, source, weft_stack_functions_find(self, thread->process, event), token,
                               event->time_ns);
    else if (source != WEFT_SOURCE_NATIVE)
        weft_frame_stack_leave(stack, source, event->time_ns);
    else if (!weft_frame_stack_leave_native(stack, token, event->time_ns))
        weft_frame_stack_leave_unseen(stack, weft_stack_functions_find(self, thread->process, event), event->time_ns);
}

/* Where an entry or an exit also changes an XML analysis's stack, that frame is the outer one. */
static void
replay_up_to(WeftStackPass *self, const WeftStackEvent *event)
{
    if (event->meaning.kind == WEFT_STACK_EVENT_EXIT)
        weft_state_replay_advance(self->replay, event->time_ns - 1, NULL);
    else
        weft_state_replay_advance(self->replay, event->time_ns, event);
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint index, GError **error)
{
    WeftStackPass *self = (WeftStackPass *)pass;
    const WeftChunk *chunk = weft_store_get_chunk(trace->store, index);
    g_autofree WeftStackEvent *events = g_new(WeftStackEvent, chunk->n_groups);
    WeftSlicePass *slices = ((Pass *)pass)->slices;
    gboolean has_slices = weft_slice_pass_begin_chunk(slices, trace, chunk);
    gint64 quiet_until_ns = G_MININT64;

    for (guint i = 0; i < chunk->n_groups; i++) {
        weft_stack_event_init(&events[i], trace->store, chunk, i);
        if (weft_stack_meaning_is_call(&events[i].meaning) && self->kernel.history == NULL &&
            !weft_stack_event_has(&events[i], WEFT_STACK_FIELD_VTID)) {
            g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                                _("the calls do not say which thread made them, and no kernel trace tells. Record "
                                  "them with: lttng add-context --userspace --type=vtid --type=vpid"));
            return FALSE;
        }
    }
    for (guint i = 0; i < chunk->n_events; i++) {
        WeftStackEvent *event = &events[weft_column_get(&chunk->groups, i)];

        weft_stack_event_move(event, i, trace->shift_ns);
        if (self->replay != NULL)
            replay_up_to(self, event);
        if (event->time_ns > quiet_until_ns)
            quiet_until_ns = pass_losses(self, trace, event->time_ns);
        if (has_slices)
            weft_slice_pass_read(slices, i);
        if (weft_stack_meaning_is_call(&event->meaning))
            handle_call(self, event);
        else if (weft_stack_meaning_is_mapping(&event->meaning))
            weft_stack_functions_update_map(self, event);
        if (self->replay != NULL)
            weft_state_replay_advance(self->replay, event->time_ns, event);
        event->row++;
    }
    return TRUE;
}

static gboolean
end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    WeftStackPass *self = (WeftStackPass *)pass;
    gint64 slices_end_ns = weft_slice_pass_finish(((Pass *)pass)->slices);

    self->range.end_ns = MAX(weft_store_get_range(trace->store).end_ns + trace->shift_ns, slices_end_ns);
    if (self->replay != NULL)
        weft_state_replay_advance(self->replay, G_MAXINT64, NULL);
    return TRUE;
}

static void
publish(WeftPass *pass)
{
    WeftStackPass *self = (WeftStackPass *)pass;

    weft_slice_pass_name_threads(((Pass *)pass)->slices);
    weft_stack_threads_publish(self);
    weft_stack_functions_publish(self);
    weft_results_writer_set_records(self->out, WEFT_STACK_RECORDS_REPORT, (const guint8 *)&self->report,
                                    sizeof self->report);
}

static void
finish(WeftPass *pass)
{
    weft_stack_threads_close((WeftStackPass *)pass);
    publish(pass);
}

static void
add_warnings(G_GNUC_UNUSED const WeftAnalysis *self, const WeftResults *results, GPtrArray *warnings)
{
    const WeftStackReport *report = weft_stack_results_of(results).report;

    if (report->n_without_thread > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("the kernel trace does not tell the thread of some entries and "
                                                    "exits (%llu), which are left out. Record it with: lttng "
                                                    "add-context --userspace --type=vtid"),
                                                  (unsigned long long)report->n_without_thread));
    if (report->n_without_process > 0)
        g_ptr_array_add(warnings, g_strdup(_("functions may lack names, because binaries were recorded without their "
                                             "process. Record it with: lttng add-context --userspace --type=vpid")));
    if (report->n_without_begin > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("some slices end that were not seen to begin (%llu), and are left out"),
                                        (unsigned long long)report->n_without_begin));
    if (report->n_without_room > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("some slices (%llu) are left out, since too many are open at once"),
                                                  (unsigned long long)report->n_without_room));
}

const WeftAnalysis weft_stack_analysis = {
    .id = "call-stack",
    .version = 6,
    .scope = WEFT_PER_TRACE,
    .needs = &weft_kernel_analysis,
    .schema = &weft_stack_schema,
    .missing = N_("It needs function entries and exits: build with -finstrument-functions."),
    .events = {.user = "lttng_ust_cyg_profile*,python:*," WEFT_BINARY_EVENTS,
               .contexts = "pid_ns",
               .preload = "liblttng-ust-cyg-profile.so.1," WEFT_BINARY_LIBRARIES},
    .rate = rate,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .begin_trace = begin_trace,
    .feed = feed,
    .end_trace = end_trace,
    .publish = publish,
    .finish = finish,
    .add_warnings = add_warnings,
};
