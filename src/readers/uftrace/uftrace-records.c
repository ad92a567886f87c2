#include "uftrace-records.h"

#include "loose-event.h"
#include "reader.h"
#include "slice-vocabulary.h"

#define RECORD_SIZE 16
#define RECORD_MAGIC 5
#define RELEASE_STEP (4u << 20)

/* The longest silence after which bytes that follow arguments or damage are still believed to be a record. */
#define MAX_GAP_NS (G_GUINT64_CONSTANT(30) * 86400 * 1000000000)

typedef enum {
    ENTRY,
    EXIT,
    LOST,
    EVENT,
} Kind;

typedef struct {
    guint64 time_ns;
    Kind kind;
    gboolean has_more; /* arguments, a return value or an event's data follow it */
    gboolean is_marked;
    guint depth;
    guint64 address; /* or how many were lost, or an event's id */
} Record;

struct WeftUftraceRecords {
    WeftEventSink *sink;
    WeftUftraceNames *names;
    gboolean is_big_endian;
    gint64 shift_ns;
    WeftLooseEvent *event;
};

WeftUftraceRecords *
weft_uftrace_records_new(WeftEventSink *sink, WeftUftraceNames *names, gboolean is_big_endian, gint64 shift_ns)
{
    WeftUftraceRecords self = {sink, names, is_big_endian, shift_ns, weft_loose_event_new(sink, "uftrace")};

    return g_memdup2(&self, sizeof self);
}

void
weft_uftrace_records_free(WeftUftraceRecords *self)
{
    weft_loose_event_free(self->event);
    g_free(self);
}

static Record
decode(const WeftUftraceRecords *self, const guint8 *at)
{
    guint64 words[2];

    memcpy(words, at, sizeof words);
    for (guint i = 0; i < 2; i++)
        words[i] = self->is_big_endian ? GUINT64_FROM_BE(words[i]) : GUINT64_FROM_LE(words[i]);
    return (Record){words[0],
                    (Kind)(words[1] & 3),
                    (words[1] & 4) != 0,
                    (words[1] >> 3 & 7) == RECORD_MAGIC && words[0] <= (guint64)(WEFT_MAX_TIME_NS - self->shift_ns),
                    words[1] >> 6 & 0x3ff,
                    words[1] >> 16};
}

/* Only the program's debug information tells how long arguments are, so the next record is known by its looks. */
static gsize
find_next(const WeftUftraceRecords *self, const WeftInputFile *file, gsize offset, guint64 last_ns)
{
    for (; offset + RECORD_SIZE <= file->size; offset += 8) {
        Record record = decode(self, file->data + offset);

        if (record.is_marked && (last_ns == 0 || record.time_ns - last_ns <= MAX_GAP_NS))
            return offset;
    }
    return file->size;
}

static void
write_record(WeftUftraceRecords *self, const Record *record, const WeftUftraceTask *task)
{
    WeftUftraceFunction function = weft_uftrace_names_find(self->names, task, (gint64)record->time_ns, record->address);
    gint64 time_ns = (gint64)record->time_ns + self->shift_ns;

    weft_loose_event_set_scope(self->event, WEFT_SCOPE_CONTEXT);
    weft_loose_event_add_signed(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PID), task->pid);
    weft_loose_event_add_signed(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_TID), task->tid);
    weft_loose_event_add_text(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_PROCNAME), weft_slice_of(function.program));
    weft_loose_event_set_scope(self->event, WEFT_SCOPE_PAYLOAD);
    if (record->kind == EVENT) {
        weft_loose_event_add_unsigned(self->event, WEFT_SLICE_OF_LITERAL("id"), record->address, 10);
        weft_loose_event_write(self->event, WEFT_SLICE_OF_LITERAL("uftrace:event"), time_ns, WEFT_NO_CPU);
        return;
    }
    weft_loose_event_add_text(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_NAME), weft_slice_of(function.name));
    weft_loose_event_add_text(self->event, WEFT_SLICE_OF_LITERAL(WEFT_SLICE_LIBRARY), weft_slice_of(function.library));
    weft_loose_event_add_unsigned(self->event, WEFT_SLICE_OF_LITERAL("address"), record->address, 16);
    weft_loose_event_add_signed(self->event, WEFT_SLICE_OF_LITERAL("depth"), record->depth);
    weft_loose_event_write(self->event,
                           record->kind == ENTRY ? WEFT_SLICE_OF_LITERAL(WEFT_SLICE_BEGIN)
                                                 : WEFT_SLICE_OF_LITERAL(WEFT_SLICE_END),
                           time_ns, WEFT_NO_CPU);
}

void
weft_uftrace_records_write(WeftUftraceRecords *self, const WeftInputFile *file, gint32 tid)
{
    WeftUftraceTask task = weft_uftrace_names_get_task(self->names, tid);
    gsize offset = 0, released = 0, n_damaged = 0, first_damage = 0;
    guint64 last_ns = 0;

    while (offset + RECORD_SIZE <= file->size) {
        Record record = decode(self, file->data + offset);
        guint64 earlier_ns = last_ns;
        gint64 then_ns = (gint64)last_ns + self->shift_ns;

        if (!record.is_marked) {
            first_damage = n_damaged++ == 0 ? offset : first_damage;
            offset = find_next(self, file, offset + 8, last_ns);
            continue;
        }
        if (record.kind == LOST) {
            weft_event_sink_add_loss(
                self->sink, (WeftLoss){{then_ns, then_ns + (last_ns != 0)}, record.address, .cpu = WEFT_NO_CPU});
        } else {
            write_record(self, &record, &task);
            last_ns = record.time_ns;
        }

        gsize next = record.has_more ? find_next(self, file, offset + RECORD_SIZE + 8, last_ns) : offset + RECORD_SIZE;

        /* If records follow only by the time before this one's, then this one's is damaged. */
        if (record.has_more && next == file->size && earlier_ns != 0 &&
            (next = find_next(self, file, offset + RECORD_SIZE + 8, earlier_ns)) < file->size) {
            first_damage = n_damaged++ == 0 ? offset : first_damage;
            last_ns = earlier_ns;
        }
        offset = next;
        if (offset - released > RELEASE_STEP) {
            weft_input_file_release(file, file->data + released, file->data + offset);
            released = offset;
        }
    }
    if (n_damaged > 0)
        weft_event_sink_warn(self->sink, _("%s: byte %s: a record is damaged (places like it: %s)"), file->path,
                             WEFT_DIGITS(first_damage), WEFT_DIGITS(n_damaged));
    if (offset < file->size)
        weft_event_sink_warn(self->sink, _("%s: byte %s: the file ends within a record"), file->path,
                             WEFT_DIGITS(offset));
}
