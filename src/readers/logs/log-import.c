#include "log-import.h"

#include "digits.h"
#include "log-fields.h"
#include "log-time.h"
#include "reader.h"
#include "units.h"

#include <sys/stat.h>

#define MAX_TIME_FORMATS 64
#define MAX_LOSSES 100000

typedef struct {
    WeftSlice name; /* empty if no column has the role */
    gboolean has_dots;
    guint place; /* among the cells, last time */
} Finder;

typedef struct {
    WeftEventSink *sink;
    WeftLineReader *lines;
    WeftLooseEvent *event;
    WeftLogRecord *record;
    Finder finders[WEFT_N_ROLES];
    const WeftTypedColumns *typed;
    WeftSlice default_name;
    gboolean is_thread_tid; /* by name, so that its field would only repeat the context */
    gboolean is_process_pid;

    gint64 saved_s;
    WeftLogTime *times;     /* NULL if records have their own formats */
    GHashTable *own_times;  /* from such a format */
    GString *date_and_time; /* of two columns */
    gint64 last_ns;
    guint64 n_events;
    guint64 n_lost;
    guint n_losses;

    char *first_host; /* of an export */
    gboolean mixes_hosts;
} Import;

static void
import_clear(Import *self)
{
    g_clear_pointer(&self->lines, weft_line_reader_free);
    g_clear_pointer(&self->times, weft_log_time_free);
    weft_loose_event_free(self->event);
    g_hash_table_unref(self->own_times);
    g_string_free(self->date_and_time, TRUE);
    g_free(self->record);
    g_free(self->first_host);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

/* What @path, with its dots, leads to in @value, which is called @name. */
static const WeftJson *
follow_path(const WeftJson *value, WeftSlice name, const char *path)
{
    if (strncmp(path, name.start, name.length) != 0 || (path[name.length] != '.' && path[name.length] != '\0'))
        return NULL;
    if (path[name.length] == '\0')
        return value;
    for (const WeftJson *member = value->kind == WEFT_JSON_OBJECT ? value->first : NULL; member != NULL;
         member = member->next) {
        const WeftJson *found = follow_path(member, weft_slice_of(member->key), path + name.length + 1);

        if (found != NULL)
            return found;
    }
    return NULL;
}

static inline gboolean
is_called(const WeftLogCell *cell, WeftSlice name)
{
    return cell->name.length == name.length && memcmp(cell->name.start, name.start, name.length) == 0;
}

/* Empty if the record has none. Sets @cell to the one that holds it alone, or NULL. */
static inline WeftSlice
find_value(Import *self, WeftRole role, WeftLogCell **cell)
{
    Finder *finder = &self->finders[role];
    WeftLogCell *cells = self->record->cells;
    guint n_cells = self->record->n_cells;

    *cell = NULL;
    if (finder->name.length == 0)
        return finder->name;
    if (finder->place >= n_cells || !is_called(&cells[finder->place], finder->name)) {
        for (finder->place = 0; finder->place < n_cells && !is_called(&cells[finder->place], finder->name);)
            finder->place++;
    }
    if (finder->place < n_cells) {
        *cell = &cells[finder->place];
        return (*cell)->text;
    }
    for (guint i = 0; finder->has_dots && i < n_cells; i++) {
        const WeftJson *found =
            cells[i].kind == WEFT_CELL_JSON ? follow_path(cells[i].json, cells[i].name, finder->name.start) : NULL;

        if (found != NULL)
            return weft_slice_of(found->text);
    }
    return (WeftSlice){"", 0};
}

static WeftLogTime *
find_own_times(Import *self, const char *format)
{
    WeftLogTime *times = format != NULL ? g_hash_table_lookup(self->own_times, format) : NULL;

    if (times == NULL && format != NULL && g_hash_table_size(self->own_times) < MAX_TIME_FORMATS) {
        times = weft_log_time_new(format, self->saved_s, NULL);
        if (times != NULL)
            g_hash_table_insert(self->own_times, g_strdup(format), times);
    }
    return times;
}

static gboolean
read_time(Import *self, WeftSlice date, WeftSlice time, gint64 *time_ns)
{
    WeftLogTime *times = self->times != NULL ? self->times : find_own_times(self, self->record->time_format);

    *time_ns = (gint64)self->n_events;
    if (self->finders[WEFT_ROLE_TIME].name.length == 0)
        return TRUE;
    if (date.length > 0 && time.length > 0) {
        g_string_printf(self->date_and_time, "%.*s %.*s", (int)date.length, date.start, (int)time.length, time.start);
        time = (WeftSlice){self->date_and_time->str, self->date_and_time->len};
    }
    if (times != NULL && weft_log_time_parse(times, time, time_ns))
        return TRUE;
    weft_line_reader_reject(self->lines, self->record->line,
                            time.length == 0 ? _("the time is missing") : _("the time is not understood"));
    return FALSE;
}

/* pandas writes 7.0 in a column that has gaps. */
static inline gboolean
read_id(WeftSlice text, gint64 *id)
{
    if (text.length > 2 && text.start[text.length - 2] == '.' && text.start[text.length - 1] == '0')
        text.length -= 2;
    if (G_UNLIKELY(text.length > 0 && (guchar)*text.start >= 0x80)) {
        WeftTypedNumber number;

        return weft_typed_number_read(text, &number) && *number.unit == '\0' &&
               g_ascii_string_to_signed(number.digits, 10, 0, G_MAXINT64, id, NULL);
    }
    return weft_digits_read(text.start, text.length, (guint64 *)id) && *id >= 0;
}

/* Who recorded the event goes where tracers have it. @cells loses those that should stay fields too. */
static void
add_context(Import *self, const WeftSlice *values, WeftLogCell **cells)
{
    gint64 tid = 0, pid = 0;
    gboolean has_tid = read_id(values[WEFT_ROLE_THREAD], &tid), has_pid = read_id(values[WEFT_ROLE_PROCESS], &pid);
    WeftSlice command = values[!has_tid && values[WEFT_ROLE_THREAD].length > 0 ? WEFT_ROLE_THREAD : WEFT_ROLE_COMMAND];

    weft_loose_event_set_scope(self->event, WEFT_SCOPE_CONTEXT);
    if (has_tid)
        weft_loose_event_add_signed(self->event, weft_slice_of("tid"), tid);
    if (has_pid)
        weft_loose_event_add_signed(self->event, weft_slice_of("pid"), pid);
    if (command.length > 0)
        weft_loose_event_add_text(self->event, weft_slice_of("procname"), command);
    weft_loose_event_set_scope(self->event, WEFT_SCOPE_PAYLOAD);
    cells[WEFT_ROLE_THREAD] = has_tid && self->is_thread_tid ? cells[WEFT_ROLE_THREAD] : NULL;
    cells[WEFT_ROLE_PROCESS] = has_pid && self->is_process_pid ? cells[WEFT_ROLE_PROCESS] : NULL;
    cells[WEFT_ROLE_COMMAND] = NULL;
}

static void
add_loss(Import *self, gint64 time_ns)
{
    WeftRange range = {self->n_events > 0 ? MIN(self->last_ns, time_ns) : time_ns, time_ns};

    weft_event_sink_add_loss(self->sink, (WeftLoss){range, self->n_lost, .cpu = WEFT_NO_CPU});
    self->n_lost = 0;
    self->n_losses++;
}

/* Weft's export has the host third, and the fields last. */
static void
watch_host(Import *self)
{
    const WeftLogRecord *record = self->record;
    const WeftLogCell *host = &record->cells[2];

    if (record->n_cells <= 3 || !is_called(host, WEFT_SLICE_OF_LITERAL("host")) ||
        !is_called(&record->cells[record->n_cells - 1], WEFT_SLICE_OF_LITERAL("fields")))
        return;
    if (self->first_host == NULL)
        self->first_host = g_strndup(host->text.start, host->text.length);
    self->mixes_hosts |= !weft_slice_is(host->text, self->first_host);
}

static void
import_record(Import *self)
{
    const WeftLogRecord *record = self->record;
    WeftSlice values[WEFT_N_ROLES];
    WeftLogCell *cells[WEFT_N_ROLES];
    gint64 time_ns, cpu = WEFT_NO_CPU;

    for (WeftRole role = 0; role < WEFT_N_ROLES; role++)
        values[role] = weft_slice_trim(find_value(self, role, &cells[role]));
    if (!read_time(self, values[WEFT_ROLE_DATE], values[WEFT_ROLE_TIME], &time_ns))
        return;
    if (G_UNLIKELY(self->n_lost > 0) && self->n_losses < MAX_LOSSES)
        add_loss(self, time_ns);
    if (!read_id(values[WEFT_ROLE_CPU], &cpu) || cpu >= G_MAXUINT16) {
        cpu = WEFT_NO_CPU;
        cells[WEFT_ROLE_CPU] = NULL;
    }
    if (G_UNLIKELY(record->is_cut))
        weft_line_reader_reject(self->lines, record->line, _("it has more than 4,096 values; the rest are left out"));
    watch_host(self);
    add_context(self, values, cells);
    for (WeftRole role = 0; role < WEFT_N_ROLES; role++) {
        if (cells[role] != NULL)
            cells[role]->name.start = NULL;
    }
    for (const WeftLogCell *cell = record->cells; cell < record->cells + record->n_cells; cell++) {
        if (cell->name.start != NULL)
            weft_loose_event_add_cell(self->event, cell, self->typed);
    }
    weft_loose_event_write(self->event, values[WEFT_ROLE_NAME].length > 0 ? values[WEFT_ROLE_NAME] : self->default_name,
                           time_ns, (int)cpu);
    self->last_ns = time_ns;
    self->n_events++;
}

static void
take_columns(Import *self, const WeftLogColumns *columns)
{
    for (WeftRole role = 0; role < WEFT_N_ROLES; role++) {
        const char *name = columns->names[role] != NULL ? columns->names[role] : "";

        self->finders[role] = (Finder){weft_slice_of(name), strchr(name, '.') != NULL};
    }
    self->typed = columns->typed;
    self->is_thread_tid = g_ascii_strcasecmp(self->finders[WEFT_ROLE_THREAD].name.start, "tid") == 0;
    self->is_process_pid = g_ascii_strcasecmp(self->finders[WEFT_ROLE_PROCESS].name.start, "pid") == 0;
    if (columns->time_format != NULL)
        self->times = weft_log_time_new(columns->time_format, self->saved_s, NULL);
}

gboolean
weft_log_import(const char *path, WeftLogScanner *scanner, const WeftLogColumns *columns, WeftEventSink *sink,
                GError **error)
{
    struct stat status;
    g_auto(Import) self = {
        sink,
        weft_line_reader_open(path, sink, error),
        weft_loose_event_new(sink, path),
        g_new(WeftLogRecord, 1),
        .default_name = weft_slice_of(scanner->event_name != NULL ? scanner->event_name : "event"),
        .saved_s = stat(path, &status) == 0 ? status.st_mtime : 0,
        .own_times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)weft_log_time_free),
        .date_and_time = g_string_new(NULL),
    };

    if (self.lines == NULL)
        return FALSE;
    weft_line_reader_set_tidying(self.lines, scanner->tidying);
    take_columns(&self, columns);
    for (gboolean has_record = TRUE; has_record;) {
        has_record = weft_log_scanner_next(scanner, self.lines, self.record);
        self.n_lost += self.record->n_lost;
        if (has_record)
            import_record(&self);
    }
    if (self.n_lost > 0)
        add_loss(&self, self.last_ns);
    weft_line_reader_report(self.lines);
    if (self.mixes_hosts)
        weft_event_sink_warn(
            sink,
            _("%s: it has events of several hosts, which are read as one; an export as ctf or sqlite keeps them apart"),
            path);
    if (columns->names[WEFT_ROLE_TIME] == NULL)
        weft_event_sink_set_untimed(sink);
    weft_event_sink_edit_clock(sink)->kind =
        self.last_ns >= WEFT_EARLIEST_WALL_CLOCK_NS ? WEFT_CLOCK_KIND_WALL : columns->clock;
    if (self.n_events > 0)
        return TRUE;

    const char *cause = weft_event_sink_get_first_warning(sink);

    return cause != NULL ? weft_reader_fail(error, _("%s; there is no event left"), cause)
                         : weft_reader_fail(error, _("%s: it has no events"), path);
}
