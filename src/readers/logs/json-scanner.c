#include "json-scanner.h"

#include "aligned-columns.h"
#include "json-stream.h"
#include "json-value.h"
#include "reader.h"
#include "text-scanner.h"

#define MAX_LEADING_LINES 20
#define N_TUPLE_NAMES 64

/* What may stand between objects, so that an array of them reads too. */
#define BETWEEN_OBJECTS " \t\n,[]\x1e"

typedef struct {
    WeftLogScanner base;
    WeftJsonStream *stream;
    WeftLine line; /* what is left of it */
    GString *joined;
    WeftLine held; /* read, but not part of @joined */

    gboolean is_bpftrace;
    WeftLinePattern *pattern;
    WeftJsonStream *printed;
    WeftAlignedColumns *columns; /* once a header has been printed */
    char tuple_names[N_TUPLE_NAMES][sizeof "column99"];
} Json;

static void
add_value(WeftLogRecord *record, const char *name, const WeftJson *value)
{
    if (value->kind != WEFT_JSON_NULL)
        weft_log_record_add(record,
                            (WeftLogCell){weft_slice_of(name), weft_slice_of(value->text), WEFT_CELL_JSON, value});
}

/* Falco's fields have dots in their names, which no path into a structure could reach. */
static void
add_members(WeftLogRecord *record, const WeftJson *object)
{
    for (const WeftJson *member = object->first; member != NULL; member = member->next) {
        if (member->kind == WEFT_JSON_OBJECT && g_str_equal(member->key, "output_fields"))
            add_members(record, member);
        else
            add_value(record, member->key, member);
    }
}

static const WeftJson *
read_object(WeftJsonStream *stream, const char *text, gsize length)
{
    weft_json_stream_set_text(stream, text, length);
    return *text == '{' && weft_json_stream_next(stream) ? weft_json_stream_read(stream) : NULL;
}

/* Whether it is understood. A title or a header is, and adds nothing. */
static gboolean
add_printed(Json *self, const char *text, WeftLogRecord *record)
{
    WeftSlice line = {text, strcspn(text, "\n")};

    if (weft_line_says_nothing(text + strspn(text, "\n")))
        return TRUE;
    if (self->pattern != NULL) {
        if (!weft_line_pattern_match(self->pattern, line))
            return FALSE;
        weft_line_pattern_add_named(self->pattern, record);
        return TRUE;
    }

    const WeftJson *object = read_object(self->printed, text, strlen(text));

    if (object != NULL)
        add_members(record, object);
    if (object != NULL || weft_log_record_add_pairs(record, (char *)text))
        return TRUE;
    self->columns = self->columns != NULL ? self->columns : weft_aligned_columns_new(line);
    return self->columns != NULL && weft_aligned_columns_cut(self->columns, line, record);
}

static gboolean
open_envelope(Json *self, const WeftJson *envelope, WeftLineReader *lines, WeftLogRecord *record)
{
    const char *type = weft_json_get_text(weft_json_get(envelope, "type"));
    const WeftJson *data = weft_json_get(envelope, "data");
    gboolean is_printed = data != NULL && (g_str_equal(type, "printf") || g_str_equal(type, "value"));
    gint64 n_lost;

    if (g_str_equal(type, "attached_probes"))
        return FALSE;
    if (g_str_equal(type, "lost_events") && data != NULL &&
        weft_json_to_integer(weft_json_get(data, "events"), &n_lost) && n_lost >= 0) {
        record->n_lost += MIN((guint64)n_lost, G_MAXUINT32);
        return FALSE;
    }
    if (is_printed && data->kind == WEFT_JSON_STRING && add_printed(self, data->text, record))
        return record->n_cells > 0;
    if (is_printed && data->kind == WEFT_JSON_OBJECT)
        add_members(record, data);
    if (is_printed && data->kind == WEFT_JSON_ARRAY) {
        const WeftJson *item = data->first;

        for (guint i = 0; item != NULL && i < N_TUPLE_NAMES; item = item->next)
            add_value(record, self->tuple_names[i++], item);
    }
    if (record->n_cells == 0)
        weft_line_reader_reject(lines, record->line,
                                !is_printed             ? _("a summary or a message of bpftrace, not an event")
                                : self->pattern != NULL ? weft_line_pattern_explain_miss(self->pattern)
                                                        : _("printed text that is not key=value pairs; set a pattern"));
    return record->n_cells > 0;
}

static int
count_open_brackets(const char *text)
{
    gboolean is_quoted = FALSE;
    int depth = 0;

    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '\\' && at[1] != '\0')
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return depth;
}

/* An object may be laid out over many lines. One that was cut short ends where the next starts a line. */
static void
join_lines(Json *self, WeftLineReader *lines)
{
    g_autofree char *start = g_strdup(self->line.text);

    g_string_assign(self->joined, start);
    for (int depth = count_open_brackets(start); depth > 0 && self->joined->len < WEFT_LINE_MAX_LENGTH;) {
        WeftLine next;

        if (self->held.text != NULL || !weft_line_reader_next(lines, &next))
            break;
        if (*next.text == '{') {
            self->held = next;
            break;
        }
        depth += count_open_brackets(next.text);
        g_string_append(g_string_append_c(self->joined, '\n'), next.text);
    }
    self->line = (WeftLine){self->joined->str, self->joined->len, self->line.number};
}

static void
advance(WeftLine *line, gsize count)
{
    line->text += count;
    line->length -= count;
}

static gboolean
move_to_object(Json *self, WeftLineReader *lines)
{
    for (;;) {
        if (self->line.length > 0 && *self->line.text != '{')
            advance(&self->line, strspn(self->line.text, BETWEEN_OBJECTS));
        if (self->line.length > 0 && *self->line.text == '{')
            return TRUE;
        if (self->line.length > 0 && *self->line.text != '#' && !weft_line_says_nothing(self->line.text))
            weft_line_reader_reject(lines, self->line.number, _("not a JSON object"));
        self->line = self->held;
        self->held = (WeftLine){0};
        if (self->line.text == NULL && !weft_line_reader_next(lines, &self->line))
            return FALSE;
    }
}

static gboolean
next_object(WeftLogScanner *scanner, WeftLineReader *lines, WeftLogRecord *record)
{
    Json *self = (Json *)scanner;

    while (move_to_object(self, lines)) {
        const WeftJson *object = read_object(self->stream, self->line.text, self->line.length);

        if (object == NULL && weft_json_stream_is_cut_short(self->stream)) {
            join_lines(self, lines);
            object = read_object(self->stream, self->line.text, self->line.length);
        }
        record->line = self->line.number;
        if (object == NULL) {
            /* Each line that was joined to it is lost with it. */
            weft_line_reader_reject(lines, self->line.number, weft_json_stream_get_problem(self->stream));
            for (const char *at = self->line.text; (at = strchr(at, '\n')) != NULL; at++)
                weft_line_reader_reject(lines, ++self->line.number, _("not a JSON object"));
            self->line.length = 0;
            continue;
        }
        advance(&self->line, weft_json_stream_get_offset(self->stream));
        if (!self->is_bpftrace)
            add_members(record, object);
        if (!self->is_bpftrace || open_envelope(self, object, lines, record))
            return TRUE;
    }
    return FALSE;
}

static void
json_free(WeftLogScanner *scanner)
{
    Json *self = (Json *)scanner;

    g_clear_pointer(&self->pattern, weft_line_pattern_free);
    g_clear_pointer(&self->columns, weft_aligned_columns_free);
    weft_json_stream_free(self->printed);
    weft_json_stream_free(self->stream);
    g_string_free(self->joined, TRUE);
    g_free(self);
}

gboolean
weft_json_log_is_in(const char *head, gboolean *is_bpftrace)
{
    const char *line = head;

    for (guint i = 0; i < MAX_LEADING_LINES && *line != '\0'; i++, line += strcspn(line, "\n")) {
        line += strspn(line, BETWEEN_OBJECTS);
        if (*line == '{' && line[1 + strspn(line + 1, " \t\n")] == '"') {
            *is_bpftrace =
                g_regex_match_simple("\\{\\s*\"type\":\\s*\"(attached_probes\"|(printf|value)\",\\s*\"data\")", line,
                                     G_REGEX_RAW, G_REGEX_MATCH_ANCHORED);
            return TRUE;
        }
    }
    return FALSE;
}

WeftLogScanner *
weft_json_scanner_new(gboolean is_bpftrace, const char *pattern, GError **error)
{
    WeftLinePattern *compiled = is_bpftrace && pattern != NULL ? weft_log_pattern_new(pattern, error) : NULL;

    if (is_bpftrace && pattern != NULL && compiled == NULL)
        return NULL;

    Json *self = g_new(Json, 1);

    *self =
        (Json){{next_object, json_free, is_bpftrace ? "bpftrace" : "jsonl", .number_unit = is_bpftrace ? "ns" : NULL},
               weft_json_stream_new(NULL),
               .joined = g_string_new(NULL),
               .is_bpftrace = is_bpftrace,
               .pattern = compiled,
               .printed = weft_json_stream_new(NULL)};
    for (guint i = 0; i < N_TUPLE_NAMES; i++)
        g_snprintf(self->tuple_names[i], sizeof self->tuple_names[i], "column%u", i + 1);
    return &self->base;
}
