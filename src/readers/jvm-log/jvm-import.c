/* Threads stamp a line before they write it, so lines are not quite in order. A first pass sorts them by time. */
#include "jvm-import.h"

#include "external-sort.h"
#include "jvm-clock.h"
#include "jvm-message.h"
#include "units.h"

#define LINES_FOR_OFFSET 1000
#define LINES_A_REPORT (1u << 16)

typedef struct {
    WeftExternalSort *lines; /* by time; those before the first time come first */
    GPtrArray *warnings;     /* of strings */
    guint64 n_lines;
    guint64 n_timed;
    WeftJvmLine first; /* only its numbers are valid */
    char *host;
    WeftJvmClock clock;
    gint64 offset_ns; /* from @clock to the epoch, or 0 */
    gint64 last_ns;
    gint64 earliest_ns;
    gint64 latest_ns;
    char *collector;
    gboolean is_lone_id_a_thread;
    gboolean has_restarted;
    gboolean has_garbled_line;
    gboolean has_changed_decorators;
} Import;

static void
import_clear(Import *self)
{
    weft_external_sort_free(self->lines);
    g_free(self->host);
    g_free(self->collector);
    g_ptr_array_unref(self->warnings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

typedef struct {
    const char *path;
    guint64 number;
} Place;

static void
warn(Import *self, Place place, const char *cause)
{
    g_ptr_array_add(self->warnings,
                    g_strdup_printf(_("%s: line %s: %s"), place.path, WEFT_DIGITS(place.number), cause));
}

/* The date is rounded down to a millisecond, so the largest distance is the nearest to the truth. */
static void
refine_offset(Import *self, const WeftJvmLine *line)
{
    if (self->n_timed >= LINES_FOR_OFFSET || self->clock == WEFT_JVM_CLOCK_WALL || line->wall_ns == WEFT_JVM_ABSENT ||
        line->nanos == WEFT_JVM_ABSENT)
        return;

    gint64 offset_ns = line->wall_ns - line->nanos;

    if (self->n_timed == 0 || (offset_ns > self->offset_ns && offset_ns - self->offset_ns < WEFT_NS_PER_S / 100))
        self->offset_ns = offset_ns;
}

static void
note_time(Import *self, Place place, const WeftJvmLine *line)
{
    if (self->n_timed == 0) {
        self->first = *line;
        self->host = g_strndup(line->host.start, weft_jvm_text_length(line->host));
        self->clock = weft_jvm_clock_choose(line);
    }

    gint64 time_ns = weft_jvm_clock_read(self->clock, line);
    WeftJvmText collector = weft_jvm_line_get_collector(line);

    if (time_ns == WEFT_JVM_ABSENT) {
        if (!self->has_changed_decorators)
            warn(self, place, _("the decorators change; lines with other ones get the time before them"));
        self->has_changed_decorators = TRUE;
        return;
    }
    if (collector.start != NULL && self->collector != NULL && !self->has_restarted) {
        warn(self, place, _("another JVM starts here; its events are mixed with those before"));
        self->has_restarted = TRUE;
    }
    if (self->collector == NULL)
        self->collector = g_strndup(collector.start, weft_jvm_text_length(collector));
    refine_offset(self, line);
    self->is_lone_id_a_thread |= line->ids[0] != self->first.ids[0];
    self->earliest_ns = MIN(self->earliest_ns, time_ns);
    self->latest_ns = MAX(self->latest_ns, time_ns);
    self->last_ns = time_ns;
    self->n_timed++;
}

/* A line with no decorators is usually the program's own output, but may be the JVM's, mangled on its way here. */
static void
check_bare_line(Import *self, Place place, WeftJvmText text)
{
    WeftJvmText rest = text;

    if (!self->has_garbled_line && weft_jvm_text_take_through(&rest, "]", NULL) &&
        (weft_jvm_text_take_through(&rest, "GC(", NULL) || weft_jvm_text_take_through(&rest, "Safepoint", NULL))) {
        warn(self, place, _("its decorators cannot be read; it and any like it are kept as plain text"));
        self->has_garbled_line = TRUE;
    }
}

static gboolean
list_lines(Import *self, const char *path, GError **error)
{
    g_autoptr(WeftLineReader) lines = weft_line_reader_open(path, NULL, error);
    WeftJvmText text;
    WeftJvmLine line;

    for (WeftLine raw; lines != NULL && weft_jvm_text_read_line(lines, &raw, &text); self->n_lines++) {
        Place place = {path, raw.number};

        if (!weft_jvm_line_parse(&line, text))
            check_bare_line(self, place, text);
        else if (weft_jvm_line_has_time(&line))
            note_time(self, place, &line);
        weft_external_sort_add(self->lines, self->last_ns, raw.text, raw.length);
        if (raw.is_unended) {
            WeftJvmEvent event;

            weft_jvm_message_parse(&(WeftJvmMemory){0}, &line, &event);
            if (event.type == WEFT_JVM_MESSAGE)
                warn(self, place, _("the last line has no end, and may be cut short"));
        }
    }
    return lines != NULL;
}

static gint64
get_time(const Import *self, gint64 key)
{
    return CLAMP(MAX(key, self->earliest_ns) + self->offset_ns, 0, WEFT_MAX_TIME_NS);
}

static WeftStoreWriter *
start_store(const Import *self, WeftBlockWriter *out, GError **error)
{
    gboolean is_dated = self->first.wall_ns != WEFT_JVM_ABSENT;
    const char *environment[] = {"tracer_name", "jvm", self->collector != NULL ? "collector" : NULL, self->collector,
                                 NULL};
    WeftTraceInfo info = {
        .format = "jvm-log",
        .host_name = self->host != NULL ? self->host : "",
        .clock_id = self->clock == WEFT_JVM_CLOCK_MONOTONIC ? WEFT_CLOCK_MONOTONIC
                    : is_dated                              ? ""
                                                            : WEFT_CLOCK_UPTIME,
        .clock_frequency_hz = WEFT_NS_PER_S,
        .clock_offset_ns = self->offset_ns,
        .has_clock = TRUE,
        .expected = {get_time(self, self->earliest_ns), get_time(self, self->latest_ns) + 1},
    };
    g_autoptr(WeftStoreWriter) store = weft_store_writer_new(out, &info, environment, error);

    for (guint i = 0; store != NULL && i < self->warnings->len; i++) {
        if (!weft_store_writer_add_warning(store, self->warnings->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&store);
}

static void
set_ids(const Import *self, const WeftJvmLine *line, WeftJvmEvent *event)
{
    gboolean has_both = line->ids[1] != WEFT_JVM_ABSENT;

    if (line->ids[0] != WEFT_JVM_ABSENT)
        weft_jvm_event_set_number(event, !has_both && self->is_lone_id_a_thread ? WEFT_JVM_TID : WEFT_JVM_PID,
                                  line->ids[0]);
    if (has_both)
        weft_jvm_event_set_number(event, WEFT_JVM_TID, line->ids[1]);
}

static gboolean
write_events(const Import *self, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftJvmClasses) classes = weft_jvm_classes_new();
    g_autoptr(WeftStoreWriter) store = start_store(self, out, error);

    if (store == NULL)
        return FALSE;

    g_autoptr(WeftEventWriter) writer = weft_event_writer_new(store);
    WeftJvmMemory memory = {0};
    WeftSortRecord record;

    for (guint64 i = 0; weft_external_sort_next(self->lines, &record); i++) {
        const char *text = (const char *)record.data;
        WeftJvmLine line;
        WeftJvmEvent event;

        weft_jvm_line_parse(&line, (WeftJvmText){text, text + record.size});
        weft_jvm_message_parse(&memory, &line, &event);
        set_ids(self, &line, &event);
        if (!weft_jvm_event_write(&event, get_time(self, record.key), classes, writer, error))
            return FALSE;
        if (i % LINES_A_REPORT == 0)
            weft_reader_report_progress(options, (double)i / (double)self->n_lines);
    }
    if (!weft_event_writer_flush(writer, error))
        return FALSE;
    weft_reader_report_progress(options, 1);
    return TRUE;
}

gboolean
weft_jvm_import(const WeftSource *source, const WeftReadOptions *options, const char *note, WeftBlockWriter *out,
                GError **error)
{
    g_auto(Import) self = {weft_external_sort_new(options->spill_folder, WEFT_EXTERNAL_SORT_MEMORY),
                           g_ptr_array_new_with_free_func(g_free), .last_ns = G_MININT64, .earliest_ns = G_MAXINT64};

    if (note != NULL)
        g_ptr_array_add(self.warnings, g_strdup(note));
    for (GStrv path = source->files; *path != NULL; path++) {
        if (!list_lines(&self, *path, error))
            return FALSE;
    }
    if (self.n_timed == 0)
        return weft_reader_fail(error, _("%s: no line starts with a time in brackets"), source->path);
    return weft_external_sort_finish(self.lines, error) && write_events(&self, options, out, error);
}
