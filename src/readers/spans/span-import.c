#include "span-import.h"

#include "json-problems.h"

/* No dialect nests its spans deeper. */
#define MAX_DEPTH 12

typedef struct {
    WeftSpanImport base;
    const WeftSpanDialect *dialect;
    const WeftInputFile *file;
    WeftEventSink *sink;
    WeftJsonStream *stream;
    WeftJsonStream *scout;
    WeftJsonProblems problems;
} Import;

const char *
weft_span_import_spell(WeftSpanImport *self, const WeftJson *value)
{
    if (value == NULL || (value->kind != WEFT_JSON_ARRAY && value->kind != WEFT_JSON_OBJECT))
        return weft_json_get_text(value);
    weft_json_append(value, g_string_truncate(self->scratch, 0));
    return self->scratch->str;
}

static void
read_span(Import *self)
{
    const WeftJson *span = weft_json_stream_read(self->stream);
    const char *cause = span != NULL ? self->dialect->read_span(&self->base, span) : NULL;

    if (cause != NULL)
        weft_json_problems_tell(&self->problems, span->place, cause);
    if (span != NULL)
        weft_event_sink_report_progress(self->sink, (double)span->place / (double)self->file->size);
}

static gboolean
leads_to_spans(const Import *self, const char *key)
{
    return g_str_equal(key, "spans") || g_strv_contains(self->dialect->containers, key);
}

/* Looks ahead, since an object that holds spans may be too large to be read whole. */
static gboolean
is_at_span(Import *self)
{
    if (self->dialect->span_key == NULL)
        return FALSE;
    weft_json_stream_seek(self->scout, weft_json_stream_get_offset(self->stream));
    if (!weft_json_stream_next(self->scout) || !weft_json_stream_enter(self->scout, WEFT_JSON_OBJECT))
        return FALSE;
    while (weft_json_stream_next(self->scout) && !leads_to_spans(self, weft_json_stream_get_key(self->scout))) {
        if (g_str_equal(weft_json_stream_get_key(self->scout), self->dialect->span_key))
            return TRUE;
    }
    return FALSE;
}

static gboolean walk(Import *self, guint depth);

/* Returns whether it had spans of its own, which may yet be told of their origins. */
static gboolean
walk_members(Import *self, guint depth)
{
    gboolean has_origins = FALSE;
    gboolean has_spans = FALSE;

    while (weft_json_stream_next(self->stream)) {
        const char *key = weft_json_stream_get_key(self->stream);

        if (g_str_equal(key, "spans") && weft_json_stream_enter(self->stream, WEFT_JSON_ARRAY)) {
            while (weft_json_stream_next(self->stream))
                read_span(self);
            has_spans = TRUE;
        } else if (g_strcmp0(key, self->dialect->origins_key) == 0) {
            self->dialect->read_origins(&self->base, weft_json_stream_read(self->stream));
            has_origins = TRUE;
        } else if (leads_to_spans(self, key) && walk(self, depth + 1)) {
            has_origins = TRUE;
        }
    }
    if (has_origins)
        weft_span_writer_end_batch(self->base.writer);
    return has_spans && !has_origins;
}

/* Returns whether spans were met that no origins were given for. */
static gboolean
walk(Import *self, guint depth)
{
    gboolean has_strays = FALSE;

    if (depth > MAX_DEPTH)
        return FALSE;
    if (weft_json_stream_enter(self->stream, WEFT_JSON_ARRAY)) {
        while (weft_json_stream_next(self->stream))
            has_strays |= walk(self, depth + 1);
    } else if (is_at_span(self)) {
        read_span(self);
    } else if (weft_json_stream_enter(self->stream, WEFT_JSON_OBJECT)) {
        has_strays = walk_members(self, depth);
    }
    return has_strays;
}

static gboolean
starts_value_and_line(const Import *self, gsize offset)
{
    const guint8 *at = self->file->data + offset;

    return offset > 0 && offset < self->file->size && (*at == '{' || *at == '[') && (at[-1] == '\n' || at[-1] == '\r');
}

/* In JSON Lines a broken line costs only itself. Returns whether another value starts a line after it. */
static gboolean
get_over_problem(Import *self, gsize value_offset)
{
    const char *cause = weft_json_stream_get_problem(self->stream);
    gsize place = weft_json_stream_get_offset(self->stream);
    gsize next = place;

    if (cause == NULL)
        return FALSE;

    /* A line that was cut is only noticed in the next. */
    while (next > value_offset && self->file->data[next - 1] != '\n')
        next--;
    if (next > value_offset && starts_value_and_line(self, next)) {
        weft_json_problems_tell(&self->problems, next - 1, _("this line ends too soon"));
    } else {
        weft_json_problems_tell(&self->problems, place, cause);
        for (next = MAX(place, value_offset + 1); next < self->file->size && !starts_value_and_line(self, next);)
            next++;
    }
    if (next < self->file->size)
        weft_json_stream_seek(self->stream, next);
    return next < self->file->size;
}

static void
read_all(Import *self)
{
    gsize offset = 0;

    do {
        weft_json_stream_skip_comments(self->stream);
        for (offset = weft_json_stream_get_offset(self->stream); weft_json_stream_next(self->stream);) {
            offset = weft_json_stream_get_offset(self->stream);
            walk(self, 0);
            weft_span_writer_end_batch(self->base.writer);
            weft_json_stream_skip_comments(self->stream);
        }
    } while (get_over_problem(self, offset));
    if (weft_json_stream_get_problem(self->stream) == NULL && weft_json_stream_is_cut_short(self->stream))
        weft_json_problems_tell(&self->problems, self->file->size, _("the file ends too soon; spans may be missing"));
}

gboolean
weft_spans_import(const WeftSpanDialect *dialect, const WeftInputFile *file, const WeftReadOptions *options,
                  WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftSpanWriter) writer = weft_span_writer_new(sink, file->path);
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(file);
    g_autoptr(WeftJsonStream) scout = weft_json_stream_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Import self = {
        {writer, scratch}, dialect, file, sink, stream, scout, weft_json_problems_make(file->path, stream, sink)};

    weft_json_stream_set_text(scout, (const char *)file->data, file->size);
    read_all(&self);
    if (!weft_json_problems_finish(&self.problems, error))
        return FALSE;
    if (weft_event_sink_get_n_events(sink) == 0 && self.problems.count == 0)
        return weft_reader_fail(error, _("%s: it has no spans"), file->path);
    if (weft_span_writer_has_dates(writer))
        weft_event_sink_edit_clock(sink)->kind = WEFT_CLOCK_KIND_WALL;
    return weft_event_sink_finish(sink, dialect->format, error);
}
