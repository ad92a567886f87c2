#include "perfetto-ftrace.h"

#include "cpu-limit.h"
#include "ftrace-event.h"
#include "perfetto-tracepoints.h"
#include "raw-syscalls.h"
#include "reader.h"

#define CLONE_THREAD_FLAG 0x10000
#define COMM_SIZE 64

enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT,
    BUNDLE_LOST,
    BUNDLE_COMPACT,
    BUNDLE_CLOCK,
    BUNDLE_FTRACE_TIME,
    BUNDLE_BOOT_TIME,
    BUNDLE_ERROR,
    BUNDLE_PREVIOUS_END = 10,
    BUNDLE_DESCRIPTOR,
    N_BUNDLE_FIELDS,
};

/* A compact event is a row of columns, which are packed fields. Its time counts from the row before. */
enum {
    TIME,
    PID,
    PRIORITY,
    COMM,
    STATE,
    TARGET = STATE,
    FLAGS,
    N_COLUMNS
};
enum {
    COMPACT_COMMS = 5
};
static const guint32 switch_columns[N_COLUMNS] = {[TIME] = 1, [STATE] = 2, [PID] = 3, [PRIORITY] = 4, [COMM] = 6};
static const guint32 waking_columns[N_COLUMNS] = {
    [TIME] = 7, [PID] = 8, [TARGET] = 9, [PRIORITY] = 10, [COMM] = 11, [FLAGS] = 12};

typedef struct {
    WeftProtoNumbers columns[N_COLUMNS];
    guint64 row[N_COLUMNS];
    gboolean has_row;
    gboolean has_flags;
} Rows;

typedef struct {
    /* Compact events leave out who was running. */
    gint64 tid; /* or -1 */
    gint64 priority;
    char comm[COMM_SIZE];

    gboolean has_events;
    gboolean is_losing;
    gint64 last_ns;
    gint64 whole_from_ns; /* what was before has been overwritten */
} Cpu;

struct WeftPerfettoFtrace {
    WeftPerfettoImport *import;
    WeftPerfettoTracepoints *tracepoints;
    WeftRawSyscalls *syscalls;
    GArray *cpus;
    WeftRange range;

    /* Of the bundle. */
    Cpu *cpu;
    int cpu_number;
    guint64 clock_id;
    guint64 offset_ns;
    GArray *comms; /* of WeftSlice */
};

WeftPerfettoFtrace *
weft_perfetto_ftrace_new(WeftPerfettoImport *import, const char *machine)
{
    WeftPerfettoFtrace self = {import,
                               weft_perfetto_tracepoints_new(),
                               weft_raw_syscalls_new(machine),
                               g_array_new(FALSE, FALSE, sizeof(Cpu)),
                               {G_MAXINT64, G_MININT64},
                               .comms = g_array_new(FALSE, FALSE, sizeof(WeftSlice))};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_ftrace_free(WeftPerfettoFtrace *self)
{
    weft_perfetto_tracepoints_free(self->tracepoints);
    weft_raw_syscalls_free(self->syscalls);
    g_array_unref(self->cpus);
    g_array_unref(self->comms);
    g_free(self);
}

static void
note_loss(Cpu *cpu)
{
    cpu->is_losing = TRUE;
    cpu->tid = -1;
    cpu->comm[0] = '\0';
}

static void
set_running(Cpu *cpu, gint64 tid, gint64 priority, WeftSlice comm)
{
    cpu->tid = tid;
    cpu->priority = priority;
    *(char *)mempcpy(cpu->comm, comm.start, MIN(comm.length, COMM_SIZE - 1)) = '\0';
}

static void
write_event(WeftPerfettoFtrace *self, const WeftTracepoint *event, WeftFtraceContext *context, guint64 ticks)
{
    WeftPerfettoImport *import = self->import;
    gint64 time_ns = weft_perfetto_import_convert(import, self->clock_id, ticks + self->offset_ns);
    Cpu *cpu = self->cpu;

    if (cpu->is_losing && cpu->has_events)
        weft_event_sink_add_loss(import->sink,
                                 (WeftLoss){{MIN(cpu->last_ns + 1, time_ns), time_ns}, .cpu = self->cpu_number});
    else if (cpu->is_losing)
        cpu->whole_from_ns = time_ns;
    cpu->is_losing = FALSE;
    cpu->has_events = TRUE;
    cpu->last_ns = time_ns;
    self->range = (WeftRange){MIN(self->range.start_ns, time_ns), MAX(self->range.end_ns, time_ns + 1)};
    weft_ftrace_write(import->event, event, context, time_ns, self->cpu_number);
    weft_slice_writer_note_time(import->slices, time_ns);
}

static WeftFtraceContext
make_context(const WeftPerfettoFtrace *self, gint64 tid, int flags)
{
    return (WeftFtraceContext){tid, tid > 0 ? weft_perfetto_owners_get_pid(self->import->owners, tid) : -1,
                               .flags = flags, .preempt_count = -1};
}

static gint64
get_number(const WeftTracepoint *event, const char *name)
{
    const WeftTracepointField *field = weft_tracepoint_find(event, name);

    return field != NULL ? (gint64)field->value : -1;
}

static void
learn_new_task(WeftPerfettoFtrace *self, const WeftTracepoint *event, gint64 parent_pid)
{
    gint32 tid = (gint32)get_number(event, "pid");
    gint32 pid = (get_number(event, "clone_flags") & CLONE_THREAD_FLAG) != 0 ? (gint32)parent_pid : tid;

    if (pid > 0)
        weft_perfetto_owners_add_task(self->import->owners, &(WeftPerfettoTask){tid, pid, -1, {""}}, TRUE);
}

typedef struct {
    guint64 ticks;
    gint64 tid;
    int flags;
    WeftProtoField message;
} Record;

static gboolean
next_record(WeftPerfettoFtrace *self, WeftProto *bundle, Record *record)
{
    enum {
        TIMESTAMP = 1,
        TID = 2,
        COMMON_FLAGS = 5
    };

    for (WeftProtoField event, field; weft_proto_find(bundle, BUNDLE_EVENT, &event);) {
        *record = (Record){.flags = -1};
        while (weft_proto_next(&event.bytes, &field)) {
            if (field.type == WEFT_WIRE_BYTES)
                record->message = field;
            else if (field.number == TIMESTAMP)
                record->ticks = field.value;
            else if (field.number == TID)
                record->tid = (gint32)field.value;
            else if (field.number == COMMON_FLAGS)
                record->flags = (guint8)field.value;
        }
        if (event.bytes.at == event.bytes.end && record->message.number != 0)
            return TRUE;
        weft_perfetto_import_note_damage(self->import);
    }
    return FALSE;
}

static void
write_record(WeftPerfettoFtrace *self, const Record *record)
{
    WeftPerfettoImport *import = self->import;
    WeftFtraceContext context = make_context(self, record->tid, record->flags);
    WeftTracepoint event;
    WeftAtraceMarker marker;

    if (!weft_perfetto_tracepoints_read(self->tracepoints, import, &record->message, &event)) {
        weft_perfetto_import_note_damage(import);
        return;
    }
    if (self->cpu->tid < 0)
        self->cpu->tid = record->tid;
    if (record->message.number == WEFT_PERFETTO_SCHED_SWITCH) {
        set_running(self->cpu, get_number(&event, "next_pid"), get_number(&event, "next_prio"),
                    weft_tracepoint_field_get_text(weft_tracepoint_find(&event, "next_comm")));
    } else if (record->message.number == WEFT_PERFETTO_TASK_RENAME) {
        if (get_number(&event, "pid") == self->cpu->tid || get_number(&event, "pid") < 0)
            set_running(self->cpu, self->cpu->tid, self->cpu->priority,
                        weft_tracepoint_field_get_text(weft_tracepoint_find(&event, "newcomm")));
    } else if (record->message.number == WEFT_PERFETTO_TASK_NEWTASK) {
        learn_new_task(self, &event, context.pid);
    } else if (record->message.number == WEFT_PERFETTO_PRINT && weft_ftrace_translate(&event, &context, &marker) != 0) {
        const char *name = weft_perfetto_owners_get_thread_name(import->owners, record->tid);

        context.procname = weft_slice_of(name != NULL ? name : self->cpu->tid == record->tid ? self->cpu->comm : "");
        weft_perfetto_owners_introduce(import->owners, context.pid, import->slices);
    } else {
        weft_raw_syscalls_name(self->syscalls, &event);
    }
    write_event(self, &event, &context, record->ticks);
}

static void
next_row(WeftPerfettoFtrace *self, Rows *rows)
{
    guint64 last_ticks = rows->row[TIME];
    guint n_values = 0;

    for (guint i = 0; i < FLAGS; i++)
        n_values += (guint)weft_proto_numbers_next(&rows->columns[i], &rows->row[i]);
    rows->has_flags =
        rows->columns[FLAGS].number != 0 && weft_proto_numbers_next(&rows->columns[FLAGS], &rows->row[FLAGS]);
    rows->row[TIME] += last_ticks;
    rows->has_row = n_values == FLAGS && rows->row[COMM] < self->comms->len;
    if (!rows->has_row && n_values > 0)
        weft_perfetto_import_note_damage(self->import);
}

static void
start_rows(WeftPerfettoFtrace *self, Rows *rows, WeftProto compact, const guint32 *numbers)
{
    *rows = (Rows){0};
    for (guint i = 0; i < N_COLUMNS; i++)
        rows->columns[i] = (WeftProtoNumbers){compact, numbers[i]};
    next_row(self, rows);
}

#define NUMBER(name, number)                                                                                           \
    {                                                                                                                  \
        WEFT_SLICE_OF_LITERAL(name), WEFT_FIELD_SIGNED, 10, .value = (guint64)(gint64)(number)                         \
    }
#define TEXT(name, text) weft_tracepoint_field_of_text(WEFT_SLICE_OF_LITERAL(name), text)

static void
write_switch(WeftPerfettoFtrace *self, const guint64 *row)
{
    Cpu *cpu = self->cpu;
    WeftSlice comm = g_array_index(self->comms, WeftSlice, row[COMM]);
    WeftFtraceContext context = make_context(self, cpu->tid, -1);
    WeftTracepointField fields[] = {
        TEXT("prev_comm", weft_slice_of(cpu->comm)),
        NUMBER("prev_pid", cpu->tid),
        NUMBER("prev_prio", cpu->priority),
        NUMBER("prev_state", row[STATE]),
        TEXT("next_comm", comm),
        NUMBER("next_pid", (gint32)row[PID]),
        NUMBER("next_prio", (gint32)row[PRIORITY]),
    };

    write_event(self, &(WeftTracepoint){WEFT_SLICE_OF_LITERAL("sched_switch"), fields, G_N_ELEMENTS(fields)}, &context,
                row[TIME]);
    set_running(cpu, (gint32)row[PID], (gint32)row[PRIORITY], comm);
}

static void
write_waking(WeftPerfettoFtrace *self, const Rows *rows)
{
    const guint64 *row = rows->row;
    WeftFtraceContext context = make_context(self, self->cpu->tid, rows->has_flags ? (guint8)row[FLAGS] : -1);
    WeftTracepointField fields[] = {
        TEXT("comm", g_array_index(self->comms, WeftSlice, row[COMM])),
        NUMBER("pid", (gint32)row[PID]),
        NUMBER("prio", (gint32)row[PRIORITY]),
        NUMBER("target_cpu", (gint32)row[TARGET]),
    };

    write_event(self, &(WeftTracepoint){WEFT_SLICE_OF_LITERAL("sched_waking"), fields, G_N_ELEMENTS(fields)}, &context,
                row[TIME]);
}

/* The three lists are merged, since each compact event depends on the switch before it. */
static void
write_events(WeftPerfettoFtrace *self, WeftProto bundle, WeftProto compact)
{
    Rows switches, wakings;
    Record record;
    gboolean has_record = next_record(self, &bundle, &record);

    start_rows(self, &switches, compact, switch_columns);
    start_rows(self, &wakings, compact, waking_columns);
    while (has_record || switches.has_row || wakings.has_row) {
        guint64 switch_ticks = switches.has_row ? switches.row[TIME] : G_MAXUINT64;
        guint64 waking_ticks = wakings.has_row ? wakings.row[TIME] : G_MAXUINT64;

        if (has_record && record.ticks <= MIN(switch_ticks, waking_ticks)) {
            write_record(self, &record);
            has_record = next_record(self, &bundle, &record);
        } else if (wakings.has_row && waking_ticks <= switch_ticks) {
            write_waking(self, &wakings);
            next_row(self, &wakings);
        } else {
            write_switch(self, switches.row);
            next_row(self, &switches);
        }
    }
}

static void
choose_clock(WeftPerfettoFtrace *self, const WeftProtoField *fields)
{
    enum {
        MONOTONIC_RAW = 4
    };
    gboolean is_raw = fields[BUNDLE_CLOCK].value == MONOTONIC_RAW;

    self->clock_id = is_raw ? WEFT_PERFETTO_MONOTONIC_RAW : WEFT_PERFETTO_BOOTTIME;

    /* Only the bundles of CPU 0 may tell how another clock stands. */
    if (is_raw || fields[BUNDLE_CLOCK].value == 0)
        self->offset_ns = 0;
    else if (fields[BUNDLE_BOOT_TIME].value != 0 && self->offset_ns == 0)
        self->offset_ns = fields[BUNDLE_BOOT_TIME].value - fields[BUNDLE_FTRACE_TIME].value;
}

void
weft_perfetto_ftrace_write(WeftPerfettoFtrace *self, WeftProto bundle)
{
    WeftProtoField fields[N_BUNDLE_FIELDS], field;

    if (!WEFT_PROTO_SPREAD(bundle, fields) || fields[BUNDLE_CPU].value >= WEFT_MAX_CPUS) {
        weft_perfetto_import_note_damage(self->import);
        weft_perfetto_ftrace_note_gap(self);
        return;
    }
    self->cpu_number = (int)fields[BUNDLE_CPU].value;
    while (self->cpus->len <= fields[BUNDLE_CPU].value)
        g_array_append_vals(self->cpus, &(Cpu){.tid = -1, .priority = -1, .whole_from_ns = G_MININT64}, 1);
    self->cpu = &g_array_index(self->cpus, Cpu, self->cpu_number);
    choose_clock(self, fields);
    if (fields[BUNDLE_LOST].value != 0)
        note_loss(self->cpu);
    if (fields[BUNDLE_ERROR].number != 0)
        weft_place_tally_add(&self->import->tally, _("Perfetto could not read a page of the kernel's events"));
    if (!self->cpu->has_events && fields[BUNDLE_PREVIOUS_END].value != 0)
        self->cpu->whole_from_ns = weft_perfetto_import_convert(self->import, self->clock_id,
                                                                fields[BUNDLE_PREVIOUS_END].value + self->offset_ns);
    for (WeftProto rest = bundle;
         fields[BUNDLE_DESCRIPTOR].number != 0 && weft_proto_find(&rest, BUNDLE_DESCRIPTOR, &field);)
        weft_perfetto_tracepoints_define(self->tracepoints, field.bytes);
    g_array_set_size(self->comms, 0);
    for (WeftProto rest = fields[BUNDLE_COMPACT].bytes; weft_proto_find(&rest, COMPACT_COMMS, &field);)
        g_array_append_vals(self->comms, (WeftSlice[]){weft_proto_as_text(field.bytes)}, 1);
    write_events(self, bundle, fields[BUNDLE_COMPACT].bytes);
}

void
weft_perfetto_ftrace_note_gap(WeftPerfettoFtrace *self)
{
    for (guint i = 0; i < self->cpus->len; i++)
        note_loss(&g_array_index(self->cpus, Cpu, i));
}

void
weft_perfetto_ftrace_finish(WeftPerfettoFtrace *self)
{
    WeftEventSink *sink = self->import->sink;

    if (weft_range_is_empty(self->range))
        return;
    weft_event_sink_set_environment(sink, "domain", "kernel");
    for (guint i = 0; i < self->cpus->len; i++) {
        const Cpu *cpu = &g_array_index(self->cpus, Cpu, i);

        if (cpu->whole_from_ns >= self->range.start_ns)
            weft_event_sink_add_loss(sink, (WeftLoss){{self->range.start_ns, cpu->whole_from_ns}, .cpu = (gint32)i});
        if (cpu->is_losing && cpu->has_events)
            weft_event_sink_add_loss(sink, (WeftLoss){{cpu->last_ns + 1, self->range.end_ns}, .cpu = (gint32)i});
    }
}
