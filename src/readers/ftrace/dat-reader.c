#include "dat-reader.h"

#include "dat-events.h"
#include "ftrace-event.h"
#include "text-reader.h"
#include "units.h"

#define MAX_DAMAGE_WARNINGS 5

/* A report waits for the last chunk to be written, so it is best made when the next is full. */
#define PROGRESS_INTERVAL ((guint64)2 * WEFT_CHUNK_MAX_EVENTS)

/* "Linux host 6.1.0 x86_64" */
enum {
    UNAME_SYSTEM,
    UNAME_HOST,
    UNAME_RELEASE,
    UNAME_MACHINE,
    N_UNAME_PARTS
};

/* Sorted by time and then by place among the streams. */
typedef struct {
    gint64 time_ns;
    WeftDatRing *ring;
} Head;

typedef struct {
    const WeftDatFile *file;
    const WeftReadOptions *options;
    WeftDatEvents *events;
    WeftStoreWriter *store;
    WeftEventWriter *writer;
    WeftDatRing *rings;
    Head *heap;
    guint n_heads;
    WeftRange range;

    GPtrArray *warnings;
    guint n_damaged;
    gboolean has_uncounted_loss;
    guint64 n_backward_steps;
} Import;

static void
import_clear(Import *self)
{
    for (guint i = 0; i < self->file->streams->len; i++)
        weft_dat_ring_clear(&self->rings[i]);
    g_free(self->rings);
    g_free(self->heap);
    g_clear_pointer(&self->writer, weft_event_writer_free);
    g_clear_pointer(&self->store, weft_store_writer_free);
    weft_dat_events_free(self->events);
    g_ptr_array_unref(self->warnings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

static inline gboolean
is_before(Head a, Head b)
{
    return a.time_ns < b.time_ns || (a.time_ns == b.time_ns && a.ring < b.ring);
}

static inline void
sift_down(Import *self, guint index, Head head)
{
    for (guint child; (child = 2 * index + 1) < self->n_heads; index = child) {
        child += child + 1 < self->n_heads && is_before(self->heap[child + 1], self->heap[child]);
        if (!is_before(self->heap[child], head))
            break;
        self->heap[index] = self->heap[child];
    }
    self->heap[index] = head;
}

/* Tells what @ring has met since @start_ns. @end_ns is the time of its next record. */
static gboolean
report_gap(Import *self, WeftDatRing *ring, gint64 start_ns, gint64 end_ns, GError **error)
{
    WeftLoss loss = {{start_ns, MAX(start_ns, end_ns)},
                     ring->n_lost,
                     .cpu = (gint32)ring->stream.cpu,
                     .channel = ring->stream.instance & G_MAXINT32,
                     .is_damage = ring->damage != NULL};

    if (ring->damage == NULL && !ring->follows_loss)
        return TRUE;
    if (ring->damage != NULL && self->n_damaged++ < MAX_DAMAGE_WARNINGS)
        g_ptr_array_add(self->warnings,
                        g_strdup_printf(_("%s: byte %s: %s; events of CPU %u are missing"), self->file->input->path,
                                        WEFT_DIGITS(ring->damage_place), ring->damage, ring->stream.cpu));
    self->has_uncounted_loss |= ring->follows_loss && ring->n_lost == 0;
    ring->follows_loss = FALSE;
    ring->n_lost = 0;
    ring->damage = NULL;
    return weft_event_writer_wait(self->writer, error) && weft_store_writer_add_losses(self->store, &loss, 1, error);
}

static void
start_rings(Import *self)
{
    const GArray *streams = self->file->streams;

    self->rings = g_new(WeftDatRing, streams->len);
    self->heap = g_new(Head, streams->len);
    self->range = (WeftRange){G_MAXINT64, G_MININT64};
    for (guint i = 0; i < streams->len; i++) {
        WeftDatRing *ring = &self->rings[i];

        weft_dat_ring_init(ring, self->file, &g_array_index(streams, WeftDatStream, i));
        if (!weft_dat_ring_next(ring)) {
            ring->time_ns = G_MAXINT64;
            continue;
        }

        gint64 last_ns = weft_dat_ring_find_last_time(self->file, &g_array_index(streams, WeftDatStream, i));

        self->heap[self->n_heads++] = (Head){ring->time_ns, ring};
        self->range.start_ns = MIN(self->range.start_ns, ring->time_ns);
        self->range.end_ns = MAX(self->range.end_ns, MAX(last_ns, ring->time_ns) + 1);
    }
    if (self->n_heads == 0)
        self->range = (WeftRange){0};
    for (guint i = self->n_heads / 2; i-- > 0;)
        sift_down(self, i, self->heap[i]);
}

static WeftTraceClock
describe_clock(Import *self)
{
    const WeftDatFile *file = self->file;
    gboolean is_time = FALSE;
    WeftClockKind kind = weft_ftrace_find_clock(file->clock, &is_time);
    WeftTraceClock clock = {file->date_ns != 0 ? WEFT_CLOCK_KIND_WALL : kind};

    if (file->date_ns != 0 && kind != WEFT_CLOCK_KIND_UNKNOWN)
        weft_trace_clock_relate(&clock, file->date_ns, kind, 0);
    if (!is_time && file->multiplier == 0)
        g_ptr_array_add(self->warnings,
                        g_strdup_printf(_("%s: its clock, “%s”, does not count nanoseconds, but is read as if it did"),
                                        file->input->path, file->clock));
    if (file->mixes_clocks)
        g_ptr_array_add(self->warnings,
                        g_strdup_printf(_("%s: its instances have different clocks, so their times do not line up"),
                                        file->input->path));
    return clock;
}

static gboolean
start_store(Import *self, const char *const *uname, WeftBlockWriter *out, GError **error)
{
    const WeftDatFile *file = self->file;
    WeftTraceClock clock = describe_clock(self);
    WeftTraceInfo info = {file->version == 6 ? "trace-dat-6" : "trace-dat-7", uname != NULL ? uname[UNAME_HOST] : "",
                          .has_clock = TRUE, .n_cpus = file->n_cpus, .expected = self->range};
    g_autofree char *overrun = g_strdup_printf("%" G_GUINT64_FORMAT, file->n_overrun);
    const char *environment[13] = {"tracer_name", "ftrace",    "domain",  "kernel",
                                   "trace_clock", file->clock, "overrun", overrun};
    WeftLoss dropped = {.n_events = file->n_dropped, .cpu = WEFT_NO_CPU};

    if (uname != NULL)
        memcpy(environment + 8,
               (const char *[]){"kernel_release", uname[UNAME_RELEASE], "machine", uname[UNAME_MACHINE]},
               4 * sizeof *environment);
    self->store = weft_trace_clock_start_store(&clock, out, &info, environment, error);
    if (self->store == NULL || !weft_store_writer_add_losses(self->store, &dropped, dropped.n_events > 0, error))
        return FALSE;
    self->writer = weft_event_writer_new(self->store);
    if (self->options->n_threads != 1)
        weft_event_writer_overlap(self->writer);
    for (guint i = 0; i < file->streams->len; i++) {
        if (!report_gap(self, &self->rings[i], self->range.start_ns, MIN(self->rings[i].time_ns, self->range.end_ns),
                        error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
report_progress(Import *self, gint64 time_ns, GError **error)
{
    if (!weft_event_writer_wait(self->writer, error))
        return FALSE;
    weft_reader_report_progress(self->options,
                                (double)(time_ns - self->range.start_ns) / (double)weft_range_length(self->range));
    return TRUE;
}

static gboolean
merge(Import *self, GError **error)
{
    for (guint64 n_events = 1; self->n_heads > 0; n_events++) {
        Head head = self->heap[0];
        WeftDatRing *ring = head.ring;

        if (!weft_dat_events_write(self->events, ring, head.time_ns, self->writer, error))
            return FALSE;

        gboolean has_more = weft_dat_ring_next(ring);

        if (G_UNLIKELY(ring->follows_loss || ring->damage != NULL) &&
            !report_gap(self, ring, head.time_ns + 1, has_more ? ring->time_ns : self->range.end_ns, error))
            return FALSE;
        self->n_backward_steps += has_more && ring->time_ns < head.time_ns;
        sift_down(self, 0, has_more ? (Head){MAX(ring->time_ns, head.time_ns), ring} : self->heap[--self->n_heads]);
        if (G_UNLIKELY(n_events % PROGRESS_INTERVAL == 0) && !report_progress(self, head.time_ns, error))
            return FALSE;
    }
    return weft_event_writer_flush(self->writer, error);
}

static gboolean
write_warnings(Import *self, GError **error)
{
    const char *path = self->file->input->path;

    if (self->n_damaged > MAX_DAMAGE_WARNINGS)
        g_ptr_array_add(self->warnings,
                        g_strdup_printf(_("%s: it is damaged in %u places in all"), path, self->n_damaged));
    if (self->has_uncounted_loss)
        g_ptr_array_add(
            self->warnings,
            g_strdup_printf(_("%s: the tracer lost events without counting them; larger buffers would help"), path));
    if (self->n_backward_steps > 0)
        g_ptr_array_add(
            self->warnings,
            g_strdup_printf(_("%s: a CPU's time steps back, so events have the time of the one before (%s×)"), path,
                            WEFT_DIGITS(self->n_backward_steps)));
    weft_dat_events_add_warnings(self->events, self->warnings);
    for (guint i = 0; i < self->warnings->len; i++) {
        if (!weft_store_writer_add_warning(self->store, self->warnings->pdata[i], error))
            return FALSE;
    }
    weft_reader_report_progress(self->options, 1);
    return TRUE;
}

/* NULL if the file does not say. */
static GStrv
split_uname(const WeftDatFile *file)
{
    g_auto(GStrv) parts = g_strsplit(file->uname, " ", N_UNAME_PARTS);

    return g_strv_length(parts) == N_UNAME_PARTS ? g_steal_pointer(&parts) : NULL;
}

/* Old files have no uname, but each architecture's way into the kernel has a name of its own. NULL if none is there. */
static const char *
find_machine(const WeftDatFile *file, const char *const *uname)
{
    static const struct {
        const char *symbol;
        const char *machines[2]; /* with a long of 4 and of 8 bytes */
    } entries[] = {
        {" startup_64\n", {NULL, "x86_64"}},
        {" startup_32\n", {"i686", NULL}},
        {" el0_svc\n", {NULL, "aarch64"}},
        {" vector_swi\n", {"arm", NULL}},
    };

    if (uname != NULL)
        return uname[UNAME_MACHINE];
    for (guint i = 0; i < G_N_ELEMENTS(entries); i++) {
        const char *machine = entries[i].machines[file->long_size == 8];

        if (machine != NULL &&
            memmem(file->kallsyms.start, file->kallsyms.length, entries[i].symbol, strlen(entries[i].symbol)) != NULL)
            return machine;
    }
    return NULL;
}

gboolean
weft_dat_import(const WeftInputFile *input, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftDatFile) file = weft_dat_file_new(input, error);

    if (file == NULL)
        return FALSE;

    g_auto(GStrv) uname = split_uname(file);
    const char *machine = find_machine(file, (const char *const *)uname);
    WeftSlice text = file->latency_text;

    if (text.length > 0 && file->streams->len == 0)
        return weft_ftrace_text_import(
            weft_text_input_new_for_bytes(input->path, (const guint8 *)text.start, text.length), machine, options, out,
            error);

    g_auto(Import) self = {file, options, weft_dat_events_new(file, machine),
                           .warnings = g_ptr_array_new_with_free_func(g_free)};

    start_rings(&self);
    return start_store(&self, (const char *const *)uname, out, error) && merge(&self, error) &&
           write_warnings(&self, error);
}

static gboolean
read_source(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) input = weft_input_file_open(source->files[0], error);

    if (input == NULL)
        return FALSE;
    weft_input_file_set_path(input, source->path);
    return weft_dat_import(input, options, out, error);
}

static WeftRating
rate(const WeftFileHead *head)
{
    return g_str_has_prefix((const char *)head->bytes, WEFT_DAT_MAGIC) ? WEFT_RATING_CERTAIN : WEFT_RATING_NO;
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    g_autoptr(WeftInputFile) input = weft_input_file_open(head->path, NULL);
    g_autoptr(WeftDatFile) file = input != NULL ? weft_dat_file_new(input, NULL) : NULL;
    g_auto(GStrv) uname = file != NULL ? split_uname(file) : NULL;

    source->is_kernel = TRUE;
    source->host_id = uname != NULL ? g_strdup(uname[UNAME_HOST]) : NULL;
}

const WeftReader weft_trace_dat_reader = {.name = "trace-dat", .read = read_source, .rate = rate, .describe = describe};
