#include "perfetto-probes.h"

#include "reader.h"

#define KIB 1024

typedef struct {
    guint32 number;
    const char *name;
    double unit;
} Quantity;

static void
write_event(WeftPerfettoImport *import, const char *name, gint64 time_ns)
{
    weft_loose_event_write(import->event, weft_slice_of(name), time_ns, WEFT_NO_CPU);
    weft_slice_writer_note_time(import->slices, time_ns);
}

void
weft_perfetto_write_process_tree(WeftPerfettoImport *import, WeftProto message)
{
    for (WeftPerfettoTask task; weft_perfetto_tree_next(&message, &task);) {
        weft_perfetto_owners_add_task(import->owners, &task, TRUE);
        if (!import->has_time)
            continue;
        weft_loose_event_add_signed(import->event, weft_slice_of("tid"), task.tid);
        weft_loose_event_add_signed(import->event, weft_slice_of("pid"), task.pid);
        if (task.parent >= 0)
            weft_loose_event_add_signed(import->event, weft_slice_of("ppid"), task.parent);
        if (task.name.length > 0)
            weft_loose_event_add_text(import->event, weft_slice_of("name"), task.name);
        write_event(import, "process_tree", import->time_ns);
    }
}

static void
write_counter(WeftPerfettoImport *import, WeftSliceOwner process, const char *name, double value)
{
    if (process.is_known)
        weft_perfetto_owners_introduce(import->owners, process.id, import->slices);
    weft_slice_writer_write_counter(import->slices, &(WeftSliceEntry){import->time_ns, process, .name = name}, value);
}

/* @quantities end with the number 0. */
static void
write_quantities(WeftPerfettoImport *import, WeftSliceOwner process, WeftProto message, const Quantity *quantities)
{
    for (WeftProtoField field; weft_proto_next(&message, &field);) {
        for (const Quantity *quantity = quantities; quantity->number != 0; quantity++) {
            if (quantity->number == field.number)
                write_counter(import, process, quantity->name, quantity->unit * weft_proto_field_to_double(&field));
        }
    }
}

void
weft_perfetto_write_process_stats(WeftPerfettoImport *import, WeftProto message)
{
    enum {
        PROCESS = 1,
        PID = 1
    };
    static const Quantity quantities[] = {
        {2, "mem.virt", KIB},      {3, "mem.rss", KIB},
        {4, "mem.rss.anon", KIB},  {5, "mem.rss.file", KIB},
        {6, "mem.rss.shmem", KIB}, {7, "mem.swap", KIB},
        {8, "mem.locked", KIB},    {9, "mem.rss.watermark", KIB},
        {10, "oom_score_adj", 1},  {0},
    };

    for (WeftProtoField process; weft_proto_find(&message, PROCESS, &process);)
        write_quantities(import, (WeftSliceOwner){TRUE, (gint32)weft_proto_get(process.bytes, PID).value},
                         process.bytes, quantities);
}

void
weft_perfetto_write_battery(WeftPerfettoImport *import, WeftProto message)
{
    static const Quantity quantities[] = {
        {1, "battery.charge_uah", 1},
        {2, "battery.capacity_percent", 1},
        {3, "battery.current_ua", 1},
        {4, "battery.mean_current_ua", 1},
        {6, "battery.energy_uwh", 1},
        {7, "battery.voltage_uv", 1},
        {0},
    };

    write_quantities(import, (WeftSliceOwner){0}, message, quantities);
}

void
weft_perfetto_write_sys_stats(WeftPerfettoImport *import, WeftProto message)
{
    enum {
        MEMINFO = 1,
        FORKS = 4,
        IRQS,
        SOFTIRQS = 7,
        KEY = 1,
        VALUE
    };
    static const Quantity totals[] = {{FORKS, "forks", 1}, {IRQS, "irqs", 1}, {SOFTIRQS, "softirqs", 1}, {0}};
    static const char *const lines[] = {
        [1] = "MemTotal", "MemFree",        "MemAvailable",  "Buffers",      "Cached",
        "SwapCached",     "Active",         "Inactive",      "Active(anon)", "Inactive(anon)",
        "Active(file)",   "Inactive(file)", "Unevictable",   "Mlocked",      "SwapTotal",
        "SwapFree",       "Dirty",          "Writeback",     "AnonPages",    "Mapped",
        "Shmem",          "Slab",           "SReclaimable",  "SUnreclaim",   "KernelStack",
        "PageTables",     "CommitLimit",    "Committed_AS",  "VmallocTotal", "VmallocUsed",
        "VmallocChunk",   "CmaTotal",       "CmaFree",       "Gpu",          "Zram",
        "Misc",           "ION_heap",       "ION_heap_pool",
    };
    gboolean has_more = FALSE;

    write_quantities(import, (WeftSliceOwner){0}, message, totals);
    for (WeftProtoField field, parts[VALUE + 1]; weft_proto_next(&message, &field);) {
        if (field.number == MEMINFO && WEFT_PROTO_SPREAD(field.bytes, parts) && parts[KEY].value > 0 &&
            parts[KEY].value < G_N_ELEMENTS(lines))
            write_counter(import, (WeftSliceOwner){0}, lines[parts[KEY].value], KIB * (double)parts[VALUE].value);
        else
            has_more |= field.type == WEFT_WIRE_BYTES;
    }
    if (has_more)
        weft_place_tally_add(&import->tally,
                             _("the system's statistics other than those of /proc/meminfo are left out"));
}

void
weft_perfetto_write_gpu_counters(WeftPerfettoImport *import, WeftProto message, GHashTable *names)
{
    enum {
        DESCRIPTOR = 1,
        COUNTER,
        SPECIFICATION = 1
    };
    enum {
        ID = 1,
        NAME,
        INTEGER = 2,
        REAL
    };
    WeftProto descriptor = weft_proto_get(message, DESCRIPTOR).bytes;
    WeftProtoField field, parts[REAL + 1];

    while (weft_proto_find(&descriptor, SPECIFICATION, &field) && WEFT_PROTO_SPREAD(field.bytes, parts)) {
        WeftSlice name = weft_proto_as_text(parts[NAME].bytes);

        g_hash_table_insert(names, GUINT_TO_POINTER((guint)parts[ID].value), g_strndup(name.start, name.length));
    }
    while (import->has_time && weft_proto_find(&message, COUNTER, &field) && WEFT_PROTO_SPREAD(field.bytes, parts)) {
        const char *name = g_hash_table_lookup(names, GUINT_TO_POINTER((guint)parts[ID].value));
        g_autofree char *made = name == NULL ? g_strdup_printf("gpu[%u]", (guint)parts[ID].value) : NULL;

        write_counter(import, (WeftSliceOwner){0}, name != NULL ? name : made,
                      weft_proto_field_to_double(&parts[parts[REAL].number != 0 ? REAL : INTEGER]));
    }
}

void
weft_perfetto_write_android_log(WeftPerfettoImport *import, WeftProto message)
{
    enum {
        LINE = 1,
        PID = 2,
        TID,
        TIME = 5,
        TAG,
        PRIORITY,
        TEXT
    };
    static const char *const priorities[] = {"", "", "verbose", "debug", "info", "warning", "error", "fatal"};

    for (WeftProtoField line, fields[TEXT + 1]; weft_proto_find(&message, LINE, &line);) {
        if (!WEFT_PROTO_SPREAD(line.bytes, fields)) {
            weft_perfetto_import_note_damage(import);
            continue;
        }

        gint64 time_ns = weft_perfetto_import_convert(import, WEFT_PERFETTO_REALTIME, fields[TIME].value);

        /* The log may reach back for days, and would leave the trace a sliver of its range. */
        if (time_ns < weft_perfetto_clocks_get_start(import->clocks)) {
            weft_place_tally_add(&import->tally,
                                 _("a line of Android's log is from before the recording, and is left out"));
            continue;
        }
        weft_loose_event_add_text(import->event, weft_slice_of("tag"), weft_proto_as_text(fields[TAG].bytes));
        weft_loose_event_add_text(import->event, weft_slice_of("priority"),
                                  weft_slice_of(priorities[fields[PRIORITY].value % G_N_ELEMENTS(priorities)]));
        weft_loose_event_add_text(import->event, weft_slice_of("message"), weft_proto_as_text(fields[TEXT].bytes));
        weft_loose_event_set_scope(import->event, WEFT_SCOPE_CONTEXT);
        weft_loose_event_add_signed(import->event, weft_slice_of(WEFT_SLICE_PID), (gint32)fields[PID].value);
        weft_loose_event_add_signed(import->event, weft_slice_of(WEFT_SLICE_TID), (gint32)fields[TID].value);
        write_event(import, "android_log", time_ns);
    }
}
