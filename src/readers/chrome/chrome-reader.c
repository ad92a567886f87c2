#include "chrome-reader.h"

#include "chrome-entries.h"
#include "ftrace-text.h"
#include "json-problems.h"
#include "json-value.h"
#include "line-reader.h"
#include "units.h"

#define MAX_RATED_ENTRIES 20
#define RELEASE_STEP (4u << 20)
#define MAX_CLOCK_GAP_NS 100000

typedef struct {
    const WeftInputFile *file;
    WeftEventSink *sink;
    WeftJsonStream *stream;
    WeftChromeEntries *entries;
    WeftJsonProblems problems;
} Import;

/* Any of these can be so long that the head ends before the events begin. */
static const char *const companions[] = {"stackFrames", "systemTraceEvents", "displayTimeUnit", "otherData",
                                         "metadata",    "deviceProperties",  "samples",         NULL};

typedef enum {
    NO_ENTRY,
    ENTRY,
    CUT_ENTRY, /* the text ends in what may be an entry's name or arguments */
} Glance;

/* Passes the value that @stream is at. It keeps none of it, so that its size does not matter. */
static Glance
glance(WeftJsonStream *stream, gboolean is_at_top)
{
    gboolean has_phase = FALSE, has_place = FALSE, may_be_long = FALSE;

    if (!weft_json_stream_enter(stream, WEFT_JSON_OBJECT))
        return NO_ENTRY;
    while (weft_json_stream_next(stream)) {
        const char *key = weft_json_stream_get_key(stream);
        const char *phase = g_str_equal(key, "ph") ? weft_json_get_text(weft_json_stream_read(stream)) : "";

        if (is_at_top && (g_str_equal(key, "traceEvents") || g_strv_contains(companions, key)))
            return NO_ENTRY;
        has_phase |= strlen(phase) == 1 && !g_ascii_isdigit(*phase);
        has_place |= g_str_equal(key, "ts") || g_str_equal(key, "pid");
        may_be_long |= g_str_equal(key, "args") || g_str_equal(key, "name") || g_str_equal(key, "stack");
    }
    if (has_phase && has_place)
        return ENTRY;
    return may_be_long && weft_json_stream_is_cut_short(stream) ? CUT_ENTRY : NO_ENTRY;
}

static gboolean
move_to_start(WeftJsonStream *stream)
{
    weft_json_stream_seek(stream, 0);
    weft_json_stream_skip_comments(stream);
    return weft_json_stream_next(stream);
}

/* In an array, or with no brackets around them, as some programs write entries. */
static Glance
look_for_entry(WeftJsonStream *stream)
{
    Glance found = NO_ENTRY;

    if (!move_to_start(stream))
        return NO_ENTRY;
    if (!weft_json_stream_enter(stream, WEFT_JSON_ARRAY))
        return glance(stream, TRUE);
    for (guint i = 0; found == NO_ENTRY && i < MAX_RATED_ENTRIES && weft_json_stream_next(stream); i++)
        found = glance(stream, FALSE);
    return found;
}

static WeftRating
rate_object(WeftJsonStream *stream)
{
    gboolean has_companion = FALSE;

    while (weft_json_stream_next(stream)) {
        if (g_str_equal(weft_json_stream_get_key(stream), "traceEvents"))
            return WEFT_RATING_CERTAIN;
        has_companion |= g_strv_contains(companions, weft_json_stream_get_key(stream));
    }
    return has_companion && weft_json_stream_is_cut_short(stream) ? WEFT_RATING_POSSIBLE : WEFT_RATING_NO;
}

static gboolean
has_entry_beyond_head(const char *path)
{
    g_autoptr(WeftInputFile) file = weft_json_file_open(path, NULL, NULL);
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(file);

    return look_for_entry(stream) == ENTRY;
}

static WeftRating
rate(const WeftFileHead *head)
{
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(NULL);

    weft_json_stream_set_text(stream, head->text, strlen(head->text));

    Glance found = look_for_entry(stream);

    if (found == ENTRY || (found == CUT_ENTRY && !head->is_whole && has_entry_beyond_head(head->path)))
        return WEFT_RATING_CERTAIN;
    return move_to_start(stream) && weft_json_stream_enter(stream, WEFT_JSON_OBJECT) ? rate_object(stream)
                                                                                     : WEFT_RATING_NO;
}

/* Tells of the stream's problem, if it has one. Returns whether there is more to read after it. */
static gboolean
get_over_problem(Import *self)
{
    if (weft_json_stream_get_problem(self->stream) == NULL)
        return FALSE;
    weft_json_problems_tell(&self->problems, weft_json_stream_get_offset(self->stream),
                            weft_json_stream_get_problem(self->stream));
    return weft_json_stream_recover(self->stream);
}

static void
read_entries(Import *self, const char *(*write)(WeftChromeEntries *entries, const WeftJson *entry))
{
    do {
        for (const WeftJson *entry;
             weft_json_stream_next(self->stream) && (entry = weft_json_stream_read(self->stream)) != NULL;) {
            const char *cause = write(self->entries, entry);

            if (cause != NULL)
                weft_json_problems_tell(&self->problems, entry->place, cause);
            weft_event_sink_report_progress(self->sink, (double)entry->place / (double)self->file->size);
        }
    } while (get_over_problem(self));
}

/* Said before the events, it is added to their times. Said after them, it is only known of their clock. */
static void
read_base_time(Import *self)
{
    gint64 base_ns = 0;

    if (!weft_json_to_scaled(weft_json_stream_read(self->stream), 0, &base_ns) || ABS(base_ns) > WEFT_MAX_TIME_NS)
        return;
    if (weft_event_sink_get_n_events(self->sink) == 0)
        weft_chrome_entries_set_base(self->entries, base_ns);
    else if (base_ns >= WEFT_EARLIEST_WALL_CLOCK_NS)
        weft_trace_clock_relate(weft_event_sink_edit_clock(self->sink), 0, WEFT_CLOCK_KIND_WALL, base_ns);
}

/* The end of the line that starts at @at, in a JSON string: at its "\n", or at the closing quote. */
static const char *
find_line_end(const char *at, const char *end)
{
    while (at < end && *at != '"' && !(at[0] == '\\' && at[1] == 'n'))
        at += *at == '\\' ? 2 : 1;
    return MIN(at, end);
}

/* The string can be most of the file, so it is taken a line at a time. */
static void
read_ftrace_lines(Import *self, gsize offset)
{
    g_autoptr(WeftFtraceText) ftrace = weft_ftrace_text_new(self->sink, self->file->path);
    g_autoptr(WeftJsonStream) piece = weft_json_stream_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *start = (const char *)self->file->data, *end = start + self->file->size, *released = start + offset;

    for (const char *at = start + offset, *stop = NULL; at < end && (stop == NULL || *stop != '"'); at = stop + 2) {
        stop = find_line_end(at, end);
        g_string_append_c(g_string_append_len(g_string_assign(line, "\""), at, stop - at), '"');
        weft_json_stream_set_text(piece, line->str, line->len);
        g_string_assign(line, weft_json_get_text(weft_json_stream_next(piece) ? weft_json_stream_read(piece) : NULL));

        gsize length = strlen(g_strchomp(line->str));

        memset(g_string_set_size(line, length + WEFT_LINE_SLACK)->str + length, 0, WEFT_LINE_SLACK);
        if (!weft_ftrace_text_add_line(ftrace, line->str, weft_line_tidy(line->str, WEFT_TIDY_LAYOUT)))
            weft_json_problems_tell(&self->problems, (gsize)(at - start),
                                    _("a line of “systemTraceEvents” is not understood"));
        if (at - released > RELEASE_STEP) {
            weft_input_file_release(self->file, (const guint8 *)released, (const guint8 *)at);
            released = at;
        }
    }
    weft_ftrace_text_finish(ftrace);
}

static void
read_system_trace(Import *self)
{
    gsize offset = weft_json_stream_get_offset(self->stream);
    const guint8 *value = self->file->data + offset;
    const WeftTraceClock *clock = weft_event_sink_edit_clock(self->sink);

    if (value[0] == '"' && value[1] != '"')
        read_ftrace_lines(self, offset + 1);
    else if (value[0] != 'n' && value[1] != '"' && value[1] != ']')
        weft_json_problems_tell(&self->problems, offset,
                                _("“systemTraceEvents” is not ftrace's text, and is left out"));
    if (ABS(clock->offsets_ns[WEFT_CLOCK_KIND_MONOTONIC]) > MAX_CLOCK_GAP_NS)
        weft_json_problems_tell(&self->problems, offset,
                                _("“systemTraceEvents” is on another clock than the other events"));
}

static void
read_members(Import *self)
{
    while (weft_json_stream_next(self->stream)) {
        const char *key = weft_json_stream_get_key(self->stream);

        if (g_str_equal(key, "traceEvents") && weft_json_stream_enter(self->stream, WEFT_JSON_ARRAY))
            read_entries(self, weft_chrome_entries_write);
        else if (g_str_equal(key, "samples") && weft_json_stream_enter(self->stream, WEFT_JSON_ARRAY))
            read_entries(self, weft_chrome_entries_write_sample);
        else if (g_str_equal(key, "baseTimeNanoseconds"))
            read_base_time(self);
        else if (g_str_equal(key, "systemTraceEvents"))
            read_system_trace(self);
    }
}

static void
read_all(Import *self)
{
    gboolean has_bare_entries = move_to_start(self->stream) && glance(self->stream, TRUE) == ENTRY;

    weft_json_stream_seek(self->stream, 0);
    weft_json_stream_skip_comments(self->stream);
    if (has_bare_entries) {
        read_entries(self, weft_chrome_entries_write);
        return;
    }

    /* Files that were joined end to end have several. */
    while (weft_json_stream_next(self->stream)) {
        if (weft_json_stream_enter(self->stream, WEFT_JSON_ARRAY))
            read_entries(self, weft_chrome_entries_write);
        else if (weft_json_stream_enter(self->stream, WEFT_JSON_OBJECT))
            read_members(self);
        else
            weft_json_problems_tell(&self->problems, weft_json_stream_get_offset(self->stream),
                                    _("this is not a list of events"));
        weft_json_stream_skip_comments(self->stream);
    }
    if (weft_json_stream_get_problem(self->stream) != NULL)
        weft_json_problems_tell(&self->problems, weft_json_stream_get_offset(self->stream),
                                weft_json_stream_get_problem(self->stream));
}

gboolean
weft_chrome_import(const WeftInputFile *file, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(file);
    g_autoptr(WeftChromeEntries) entries = weft_chrome_entries_new(file, sink);
    Import import = {file, sink, stream, entries, weft_json_problems_make(file->path, stream, sink)};

    read_all(&import);
    if (weft_chrome_entries_finish(entries) >= WEFT_EARLIEST_WALL_CLOCK_NS)
        weft_event_sink_edit_clock(sink)->kind = WEFT_CLOCK_KIND_WALL;
    return weft_json_problems_finish(&import.problems, error) && weft_event_sink_finish(sink, "chrome-json", error);
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
           WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_json_file_open(source->files[0], options->spill_folder, error);

    if (file == NULL)
        return FALSE;
    weft_input_file_set_path(file, source->path);
    return weft_chrome_import(file, options, out, error);
}

const WeftReader weft_chrome_reader = {"chrome-json", .read = read_trace, .rate = rate};
