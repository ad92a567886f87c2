/* What a segment says of a request: its times, and the thread and system call that it came from. */
#include "disk-pass.h"

#include <glib/gi18n.h>

static const WeftTableColumn fields[WEFT_N_REQUEST_FIELDS] = {
    [WEFT_REQUEST_QUEUE_NS] = {"queue_ns", N_("Queued"), WEFT_COLUMN_DURATION},
    [WEFT_REQUEST_SERVICE_NS] = {"service_ns", N_("Service"), WEFT_COLUMN_DURATION},
    [WEFT_REQUEST_DEVICE] = {"device", N_("Device"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
    [WEFT_REQUEST_OPERATION] = {"operation", N_("Operation"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
    [WEFT_REQUEST_SECTOR] = {"sector", N_("Sector"), WEFT_COLUMN_ID},
    [WEFT_REQUEST_BYTES] = {"bytes", N_("Bytes"), WEFT_COLUMN_COUNT},
    [WEFT_REQUEST_TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [WEFT_REQUEST_COMM] = {"comm", N_("Thread"), WEFT_COLUMN_TEXT},
    [WEFT_REQUEST_CALL] = {"call", N_("In call"), WEFT_COLUMN_TEXT},
    [WEFT_REQUEST_FLAGS] = {"flags", N_("Flags"), WEFT_COLUMN_TEXT},
    [WEFT_REQUEST_SEQUENTIAL] = {"sequential", N_("Sequential"), WEFT_COLUMN_FLAG},
    [WEFT_REQUEST_REQUEUES] = {"requeues", N_("Requeues"), WEFT_COLUMN_COUNT},
    [WEFT_REQUEST_ERROR] = {"error", N_("Error"), WEFT_COLUMN_ID},
    [WEFT_REQUEST_SUBMIT_NS] = {"submit_ns", N_("Submitted"), WEFT_COLUMN_TIME},
    [WEFT_REQUEST_INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

const WeftSegmentLayout weft_disk_request_layout = {fields, WEFT_N_REQUEST_FIELDS};

void
weft_disk_pass_intern_words(WeftDiskPass *self)
{
    for (WeftBlockOperation operation = WEFT_BLOCK_READ; operation < WEFT_N_BLOCK_OPERATIONS; operation++)
        self->operation_names[operation] =
            weft_replay_intern(&self->base, weft_disk_types[WEFT_DISK_TYPE_SLOT].states[operation].id);
    for (guint flags = 1; flags < WEFT_N_BLOCK_FLAG_SETS; flags++) {
        g_autofree char *text = weft_block_flags_describe(flags);

        self->flag_names[flags] = weft_replay_intern(&self->base, text);
    }
    self->io_submit_name = weft_replay_intern(&self->base, "io_submit");
}

/* The system call that @thread is in, if it is in one of @states; else 0. */
static guint32
find_call(WeftDiskPass *self, const WeftReplayThread *thread, gint64 time_ns, guint states)
{
    const WeftKernelResults *kernel = &self->base.kernel;
    WeftInterval state;

    if (thread == NULL || thread->number == WEFT_NOBODY ||
        !weft_history_get_at(kernel->history, kernel->threads[thread->number].folder + WEFT_THREAD_STATE, time_ns,
                             &state) ||
        !weft_state_is_among(state.value, states))
        return 0;
    if (weft_detail_of(state.value) != self->last_call) {
        self->last_call = weft_detail_of(state.value);
        self->last_call_name = weft_replay_intern(&self->base, weft_strings_get(kernel->strings, self->last_call));
    }
    return self->last_call_name;
}

WeftSubmission
weft_disk_pass_read_submission(WeftDiskPass *self, const WeftReplayEvent *event)
{
    WeftReplay *replay = &self->base;
    gint64 tid = weft_replay_event_get_field(event, WEFT_BLOCK_FIELD_TID);

    if (tid == WEFT_ARG_ABSENT || (event->text_fields >> WEFT_BLOCK_FIELD_TID & 1) != 0)
        tid = weft_replay_get_recorder_tid(replay, event);

    WeftReplayThread *thread = weft_replay_get_thread(replay, tid, event->time_ns);
    WeftSubmission submission = {event->time_ns, thread != NULL ? thread->tid : 0,
                                 .call = find_call(self, thread, event->time_ns, 1u << WEFT_STATE_SYSCALL)};

    if ((event->text_fields >> WEFT_BLOCK_FIELD_COMM & 1) != 0 && tid != 0)
        submission.comm = weft_replay_intern_text(replay, event, &event->fields[WEFT_BLOCK_FIELD_COMM]);
    else if (thread != NULL)
        submission.comm = weft_replay_name_thread(replay, thread, event->time_ns);
    return submission;
}

/* Asynchronous I/O is submitted in one call, and waited for in another. */
static guint32
find_waiting_call(WeftDiskPass *self, WeftSubmission submission)
{
    if (G_LIKELY(submission.call != self->io_submit_name))
        return submission.call;

    const WeftReplayThread *thread = weft_replay_get_thread(&self->base, submission.tid, self->now_ns);
    guint32 call = find_call(self, thread, self->now_ns - 1, WEFT_STATES_BLOCKED);

    return g_str_has_suffix(weft_string_pool_get(self->base.strings, call), "getevents") ? call : submission.call;
}

static WeftDatum
make_text(guint32 text)
{
    return text != 0 ? weft_datum_string(text) : weft_datum_null();
}

static WeftDatum
make_number(gint64 number, gboolean is_known)
{
    return is_known ? weft_datum_long(number) : weft_datum_null();
}

void
weft_disk_pass_add_row(WeftDiskPass *self, const WeftBlockRequest *request, WeftRequestEnding ending)
{
    WeftSubmission submission = request->submission;
    gboolean is_issued = request->queue == WEFT_QUEUE_IN_FLIGHT, has_start = ending != WEFT_ENDING_ORPHANED;
    gint64 issue_ns = is_issued ? request->issue_ns : self->now_ns;
    guint64 n_sectors = request->end_sector - request->first_sector;
    guint flags = request->kind.operation != WEFT_BLOCK_FLUSH ? request->kind.flags : 0;
    const WeftDatum data[WEFT_N_REQUEST_FIELDS] = {
        [WEFT_REQUEST_QUEUE_NS] = make_number(issue_ns - request->start_ns, has_start),
        [WEFT_REQUEST_SERVICE_NS] = make_number(self->now_ns - issue_ns, has_start),
        [WEFT_REQUEST_DEVICE] = weft_datum_string(request->disk->record.name),
        [WEFT_REQUEST_OPERATION] = weft_datum_string(self->operation_names[request->kind.operation]),
        [WEFT_REQUEST_SECTOR] = make_number((gint64)request->first_sector, n_sectors > 0),
        [WEFT_REQUEST_BYTES] = weft_datum_long((gint64)(n_sectors * WEFT_SECTOR_SIZE)),
        [WEFT_REQUEST_TID] = submission.tid != 0 ? weft_datum_int(submission.tid) : weft_datum_null(),
        [WEFT_REQUEST_COMM] = make_text(submission.comm),
        [WEFT_REQUEST_CALL] = make_text(find_waiting_call(self, submission)),
        [WEFT_REQUEST_FLAGS] = make_text(self->flag_names[flags]),
        [WEFT_REQUEST_SEQUENTIAL] = weft_datum_int(request->is_sequential),
        [WEFT_REQUEST_REQUEUES] = weft_datum_long(request->n_requeues),
        [WEFT_REQUEST_ERROR] = make_number(request->error, ending != WEFT_ENDING_MISSED),
        [WEFT_REQUEST_SUBMIT_NS] = weft_datum_long(has_start ? submission.time_ns : request->start_ns),
        [WEFT_REQUEST_INCOMPLETE] =
            weft_datum_int(ending != WEFT_ENDING_COMPLETED || !is_issued || self->now_ns >= self->loss.start_ns),
    };

    weft_replay_add_segment(&self->base, (WeftRange){request->start_ns, self->now_ns},
                            request->disk->segment_names[request->kind.operation], data);
}
