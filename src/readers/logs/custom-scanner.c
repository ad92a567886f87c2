#include "custom-scanner.h"

#include "log-settings.h"
#include "reader.h"

#define SEPARATOR " | "
#define MAX_FIELDS 256

typedef struct {
    GString *name;
    GString *text;
} Field;

/* An event that may yet get more lines. Its strings are used again and again. */
typedef struct {
    guint64 line; /* 0 if there is none */
    Field fields[MAX_FIELDS];
    guint n_fields;
    Field *extra; /* the one that was named last */
    GString *time_format;
} Draft;

typedef struct {
    WeftLogScanner base;
    WeftCustomParser *parser;
    Draft drafts[2];
    Draft *open;              /* the other has been given as a record */
    WeftCustomLine *expected; /* among the later lines of the open event; NULL if it can have no more */
    GPtrArray *followers;
} Custom;

static Field *
ensure_field(Draft *draft, WeftSlice name)
{
    Field *field = draft->fields;

    for (; field < draft->fields + draft->n_fields; field++) {
        if (field->name->len == name.length && memcmp(field->name->str, name.start, name.length) == 0)
            return field;
    }
    if (draft->n_fields == MAX_FIELDS)
        return NULL;
    if (field->name == NULL)
        *field = (Field){g_string_new(NULL), g_string_new(NULL)};
    g_string_append_len(g_string_truncate(field->name, 0), name.start, (gssize)name.length);
    g_string_truncate(field->text, 0);
    draft->n_fields++;
    return field;
}

static void
act(GString *text, WeftCustomAction action, WeftSlice value)
{
    if (action == WEFT_CUSTOM_SET)
        g_string_truncate(text, 0);
    if (text->len > WEFT_SINK_MAX_TEXT_LENGTH)
        return;
    if (action == WEFT_CUSTOM_APPEND_SEPARATED && text->len > 0)
        g_string_append(text, SEPARATOR);
    g_string_append_len(text, value.start, (gssize)value.length);
}

static void
take_groups(Draft *draft, const WeftCustomLine *line)
{
    Field *name = line->event_name != NULL ? ensure_field(draft, weft_slice_of(WEFT_CUSTOM_NAME)) : NULL;

    if (name != NULL)
        g_string_assign(name->text, line->event_name);
    for (guint i = 0; i < line->groups->len; i++) {
        const WeftCustomGroup *group = &g_array_index(line->groups, WeftCustomGroup, i);
        WeftSlice value = weft_line_pattern_get_group(line->pattern, i + 1);

        if (value.length == 0 || group->target == WEFT_CUSTOM_IGNORED)
            continue;
        if (group->target == WEFT_CUSTOM_EXTRA_NAME) {
            draft->extra = ensure_field(draft, value);
            continue;
        }

        Field *field =
            group->target == WEFT_CUSTOM_EXTRA_VALUE ? draft->extra : ensure_field(draft, weft_slice_of(group->name));

        if (field != NULL)
            act(field->text, group->action, value);
        if (group->format != NULL)
            act(draft->time_format, group->action, weft_slice_of(group->format));
    }
}

/* The lines that may come instead of another of @line, up to the first that must. */
static void
list_followers(const WeftCustomLine *line, GPtrArray *followers)
{
    for (g_ptr_array_set_size(followers, 0); line != NULL && line->parent != NULL; line = line->parent) {
        WeftCustomLine *parent = line->parent;

        for (WeftCustomLine *next = line->next; next != NULL; next = next->next) {
            g_ptr_array_add(followers, next);
            if (next->min_count > 0)
                return;
        }
        if (parent->parent != NULL && parent->count < parent->max_count)
            g_ptr_array_add(followers, parent);
        if (parent->parent != NULL && parent->count < parent->min_count)
            return;
    }
}

static void
take_line(Custom *self, WeftCustomLine *line)
{
    take_groups(self->open, line);
    line->count++;
    for (WeftCustomLine *child = line->first_child; child != NULL; child = child->next)
        child->count = 0;
    self->expected = line->first_child != NULL || line->parent == NULL ? line->first_child : line;
    if (self->expected == line && line->count >= line->max_count) {
        list_followers(line, self->followers);
        self->expected = self->followers->len > 0 ? self->followers->pdata[0] : NULL;
    }
}

/* What takes @text: in this order the start of an event, a line after the expected one, or that. */
static WeftCustomLine *
find_taker(Custom *self, WeftSlice text)
{
    WeftCustomLine *expected = self->expected;
    const GPtrArray *followers = self->followers;
    gboolean is_satisfied = expected == NULL || expected->count >= expected->min_count;

    list_followers(is_satisfied ? expected : NULL, self->followers);
    if (is_satisfied &&
        (followers->len == 0 || ((const WeftCustomLine *)followers->pdata[followers->len - 1])->min_count == 0)) {
        for (WeftCustomLine *line = self->parser->first; line != NULL; line = line->next) {
            if (weft_line_pattern_match(line->pattern, text))
                return line;
        }
    }
    for (guint i = 0; i < followers->len; i++) {
        if (weft_line_pattern_match(((const WeftCustomLine *)followers->pdata[i])->pattern, text))
            return followers->pdata[i];
    }
    return expected != NULL && weft_line_pattern_match(expected->pattern, text) ? expected : NULL;
}

/* Gives the open event, if there is one, and opens one at @line. */
static gboolean
turn(Custom *self, guint64 line, WeftLogRecord *record)
{
    const Draft *done = self->open;

    self->open = &self->drafts[done == self->drafts];
    self->open->line = line;
    self->open->n_fields = 0;
    self->open->extra = NULL;
    g_string_truncate(self->open->time_format, 0);
    for (const Field *field = done->fields; field < done->fields + done->n_fields; field++) {
        if (field->text->len > 0)
            weft_log_record_add(record, (WeftLogCell){{field->name->str, field->name->len},
                                                      {field->text->str, field->text->len},
                                                      WEFT_CELL_TEXT});
    }
    record->line = done->line;
    record->time_format = done->time_format->len > 0 ? done->time_format->str : NULL;
    return done->line != 0;
}

static gboolean
next_event(WeftLogScanner *scanner, WeftLineReader *lines, WeftLogRecord *record)
{
    Custom *self = (Custom *)scanner;

    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        WeftCustomLine *taker = find_taker(self, (WeftSlice){line.text, line.length});
        gboolean has_record = taker != NULL && taker->parent == NULL && turn(self, line.number, record);

        if (taker != NULL)
            take_line(self, taker);
        else if (!weft_line_says_nothing(line.text))
            weft_line_reader_reject(lines, line.number, _("no rule of the parser matches"));
        if (has_record)
            return TRUE;
    }
    return turn(self, 0, record);
}

static void
custom_free(WeftLogScanner *scanner)
{
    Custom *self = (Custom *)scanner;

    for (Draft *draft = self->drafts; draft < self->drafts + 2; draft++) {
        for (guint i = 0; i < MAX_FIELDS && draft->fields[i].name != NULL; i++) {
            g_string_free(draft->fields[i].name, TRUE);
            g_string_free(draft->fields[i].text, TRUE);
        }
        g_string_free(draft->time_format, TRUE);
    }
    g_ptr_array_unref(self->followers);
    weft_custom_parser_free(self->parser);
    g_free(self);
}

WeftLogScanner *
weft_custom_scanner_new(WeftCustomParser *parser)
{
    Custom *self = g_new0(Custom, 1);

    self->base = (WeftLogScanner){next_event,
                                  custom_free,
                                  "text-log",
                                  parser->name,
                                  parser->trace_type,
                                  .time_column = parser->has_times ? WEFT_CUSTOM_TIME : WEFT_LOG_NO_COLUMN,
                                  .name_column = WEFT_CUSTOM_NAME};
    self->parser = parser;
    self->open = self->drafts;
    self->drafts[0].time_format = g_string_new(NULL);
    self->drafts[1].time_format = g_string_new(NULL);
    self->followers = g_ptr_array_new();
    return &self->base;
}
