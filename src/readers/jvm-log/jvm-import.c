/* Threads stamp a line before they write it, so lines are not quite in order. A first pass lists them by time. */
#include "jvm-import.h"

#include "jvm-file.h"
#include "jvm-message.h"
#include "units.h"

#define LINES_FOR_OFFSET 1000
#define LINES_A_REPORT (1u << 16)

typedef struct {
    gint64 time_ns;
    WeftJvmText text;
} Entry;

typedef struct {
    GPtrArray *files;    /* of WeftInputFile */
    GArray *entries;     /* of Entry */
    GPtrArray *warnings; /* of strings */
    guint64 n_timed;
    WeftJvmLine first;
    WeftJvmClock clock;
    gint64 offset_ns; /* from @clock to the epoch, or 0 */
    gint64 last_ns;
    WeftJvmText collector;
    gboolean is_sorted;
    gboolean is_lone_id_a_thread;
    gboolean has_restarted;
    gboolean has_garbled_line;
    gboolean has_changed_decorators;
} Import;

static void
import_clear(Import *self)
{
    g_ptr_array_unref(self->files);
    g_array_unref(self->entries);
    g_ptr_array_unref(self->warnings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

static void
warn(Import *self, const WeftInputFile *file, const char *at, const char *cause)
{
    g_ptr_array_add(self->warnings, g_strdup_printf(_("%s: line %s: %s"), file->path,
                                                    WEFT_DIGITS(weft_jvm_file_find_line(file, at)), cause));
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
note_time(Import *self, const WeftInputFile *file, WeftJvmText text, const WeftJvmLine *line)
{
    if (self->n_timed == 0) {
        self->first = *line;
        self->clock = weft_jvm_clock_choose(line);
    }

    gint64 time_ns = weft_jvm_clock_read(self->clock, line);
    WeftJvmText collector = weft_jvm_line_get_collector(line);

    if (time_ns == WEFT_JVM_ABSENT) {
        if (!self->has_changed_decorators)
            warn(self, file, text.start, _("the decorators change; lines with other ones get the time before them"));
        self->has_changed_decorators = TRUE;
        return;
    }
    if (collector.start != NULL && self->collector.start != NULL && !self->has_restarted) {
        warn(self, file, text.start, _("another JVM starts here; its events are mixed with those before"));
        self->has_restarted = TRUE;
    }
    if (self->collector.start == NULL)
        self->collector = collector;

    /* Lines before the first time take that one. */
    for (guint i = 0; self->n_timed == 0 && i < self->entries->len; i++)
        g_array_index(self->entries, Entry, i).time_ns = time_ns;
    refine_offset(self, line);
    self->is_lone_id_a_thread |= line->ids[0] != self->first.ids[0];
    self->is_sorted &= time_ns >= self->last_ns;
    self->last_ns = time_ns;
    self->n_timed++;
}

/* A line with no decorators is usually the program's own output, but may be the JVM's, mangled on its way here. */
static void
check_bare_line(Import *self, const WeftInputFile *file, WeftJvmText text)
{
    WeftJvmText rest = text;

    if (!self->has_garbled_line && weft_jvm_text_take_through(&rest, "]", NULL) &&
        (weft_jvm_text_take_through(&rest, "GC(", NULL) || weft_jvm_text_take_through(&rest, "Safepoint", NULL))) {
        warn(self, file, text.start, _("its decorators cannot be read; it and any like it are kept as plain text"));
        self->has_garbled_line = TRUE;
    }
}

static void
list_lines(Import *self, const WeftInputFile *file)
{
    WeftJvmText rest = weft_jvm_file_get_text(file);
    WeftJvmText text;
    WeftJvmLine line;

    while (weft_jvm_take_line(&rest, &text)) {
        if (!weft_jvm_line_parse(&line, text))
            check_bare_line(self, file, text);
        else if (weft_jvm_line_has_time(&line))
            note_time(self, file, text, &line);

        Entry entry = {self->last_ns, text};

        g_array_append_val(self->entries, entry);
        if (text.end == rest.end) {
            WeftJvmEvent event;

            weft_jvm_message_parse(&(WeftJvmMemory){0}, &line, &event);
            if (event.type == WEFT_JVM_MESSAGE)
                warn(self, file, text.start, _("the last line has no end, and may be cut short"));
        }
    }
}

static int
compare_entries(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Entry *)a)->time_ns, ((const Entry *)b)->time_ns);
}

static gint64
get_time(const Import *self, guint index)
{
    return CLAMP(g_array_index(self->entries, Entry, index).time_ns + self->offset_ns, 0, WEFT_MAX_TIME_NS);
}

static WeftStoreWriter *
start_store(const Import *self, WeftBlockWriter *out, GError **error)
{
    gboolean is_dated = self->first.wall_ns != WEFT_JVM_ABSENT;
    g_autofree char *host = g_strndup(self->first.host.start, weft_jvm_text_length(self->first.host));
    g_autofree char *collector = g_strndup(self->collector.start, weft_jvm_text_length(self->collector));
    const char *environment[] = {"tracer_name", "jvm", collector != NULL ? "collector" : NULL, collector, NULL};
    WeftTraceInfo info = {
        .format = "jvm-log",
        .host_name = host != NULL ? host : "",
        .clock_id = self->clock == WEFT_JVM_CLOCK_MONOTONIC ? WEFT_CLOCK_MONOTONIC
                    : is_dated                              ? ""
                                                            : WEFT_CLOCK_UPTIME,
        .clock_frequency_hz = WEFT_NS_PER_S,
        .clock_offset_ns = self->offset_ns,
        .has_clock = TRUE,
        .expected = {get_time(self, 0), get_time(self, self->entries->len - 1) + 1},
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

    for (guint i = 0; i < self->entries->len; i++) {
        WeftJvmLine line;
        WeftJvmEvent event;

        weft_jvm_line_parse(&line, g_array_index(self->entries, Entry, i).text);
        weft_jvm_message_parse(&memory, &line, &event);
        set_ids(self, &line, &event);
        if (!weft_jvm_event_write(&event, get_time(self, i), classes, writer, error))
            return FALSE;
        if (i % LINES_A_REPORT == 0)
            weft_reader_report_progress(options, (double)i / self->entries->len);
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
    g_auto(Import) self = {g_ptr_array_new_with_free_func((GDestroyNotify)weft_input_file_free),
                           g_array_new(FALSE, FALSE, sizeof(Entry)), g_ptr_array_new_with_free_func(g_free),
                           .is_sorted = TRUE};

    if (note != NULL)
        g_ptr_array_add(self.warnings, g_strdup(note));
    for (GStrv path = source->files; *path != NULL; path++) {
        WeftInputFile *file = weft_jvm_file_open(*path, error);

        if (file == NULL)
            return FALSE;
        g_ptr_array_add(self.files, file);
        list_lines(&self, file);
    }
    if (self.n_timed == 0)
        return weft_reader_fail(error, _("%s: no line starts with a time in brackets"), source->path);
    if (!self.is_sorted)
        g_array_sort(self.entries, compare_entries);
    return write_events(&self, options, out, error);
}
