#include "row-format.h"

#include "event-text.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 2

/* One long name must not push every other row's columns off the screen. */
#define MAX_ALIGNED_WIDTH 72

typedef struct {
    const WeftTableColumn *column;
    guint index; /* among the cells */
    gboolean is_verbatim;
    gsize width;
} Shown;

struct WeftRowFormat {
    WeftFormat format;
    gboolean is_vertical;
    WeftTimeStyle time_style;
    Shown *shown;
    guint n_shown;
    gsize title_width;
    guint64 n_rows;
    GString *out;
    GString *cell;
};

/* On a terminal. @text is valid UTF-8. */
static gsize
count_columns(const char *text)
{
    gsize width = 0;

    while ((gint8)text[width] > 0)
        width++;
    for (text += width; *text != '\0'; text = g_utf8_next_char(text)) {
        gunichar c = (guchar)*text < 0x80 ? 0 : g_utf8_get_char(text);

        width += c == 0 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

WeftRowFormat *
weft_row_format_new(WeftFormat format, const WeftRowShape *shape, WeftTimeStyle time_style, GString *out)
{
    WeftRowFormat *self = g_new(WeftRowFormat, 1);
    guint32 hidden = format == WEFT_FORMAT_TEXT ? shape->for_programs : shape->for_people;

    *self = (WeftRowFormat){format, shape->is_vertical, time_style, g_new(Shown, shape->n_columns), .out = out};
    self->cell = g_string_new(NULL);
    for (guint i = 0; i < shape->n_columns; i++) {
        guint32 bit = i < 32 ? 1u << i : 0;
        Shown shown = {&shape->columns[i], i, (shape->verbatim & bit) != 0, count_columns(_(shape->columns[i].title))};

        if ((hidden & bit) == 0 && (format != WEFT_FORMAT_TEXT || !shape->columns[i].is_for_programs)) {
            self->shown[self->n_shown++] = shown;
            self->title_width = MAX(self->title_width, shown.width);
        }
    }
    return self;
}

void
weft_row_format_free(WeftRowFormat *self)
{
    g_string_free(self->cell, TRUE);
    g_free(self->shown);
    g_free(self);
}

static void
append_integer(GString *out, gint64 integer)
{
    char digits[24];
    gsize start = sizeof digits;

    for (guint64 rest = integer < 0 ? -(guint64)integer : (guint64)integer; rest > 0 || start == sizeof digits;
         rest /= 10)
        digits[--start] = (char)('0' + rest % 10);
    if (integer < 0)
        digits[--start] = '-';
    g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
}

static void
append_taken(GString *out, char *text)
{
    g_string_append(out, text);
    g_free(text);
}

static const char *
get_printable(WeftRowFormat *self, const Shown *shown, const char *text)
{
    if (shown->is_verbatim)
        return text;
    weft_text_append_printable(g_string_truncate(self->cell, 0), text);
    return self->cell->str;
}

/* Borrowed until the next call. */
static const char *
get_text_for_people(WeftRowFormat *self, const Shown *shown, const WeftTableCell *cell)
{
    if (cell->is_null)
        return "-";
    g_string_truncate(self->cell, 0);
    if (shown->column->is_difference) {
        append_taken(self->cell, weft_table_format_difference(shown->column->kind, *cell));
        return self->cell->str;
    }
    switch (shown->column->kind) {
    case WEFT_COLUMN_TEXT:
        return get_printable(self, shown, cell->text);
    case WEFT_COLUMN_FLAG:
        return cell->integer != 0 ? _("yes") : _("no");
    case WEFT_COLUMN_COUNT:
        append_taken(self->cell, weft_format_count((guint64)cell->integer));
        break;
    case WEFT_COLUMN_DURATION:
        append_taken(self->cell, weft_format_duration(cell->integer));
        break;
    case WEFT_COLUMN_REAL:
        g_string_printf(self->cell, "%.6g", cell->real);
        break;
    case WEFT_COLUMN_SHARE:
        append_taken(self->cell, weft_format_share(cell->real));
        break;
    case WEFT_COLUMN_TIME:
        weft_time_append(self->cell, cell->integer, self->time_style);
        break;
    default:
        append_integer(self->cell, cell->integer);
    }
    return self->cell->str;
}

void
weft_row_format_measure(WeftRowFormat *self, const WeftTableCell *cells)
{
    for (guint i = 0; self->format == WEFT_FORMAT_TEXT && i < self->n_shown; i++) {
        Shown *shown = &self->shown[i];
        gsize width = count_columns(get_text_for_people(self, shown, &cells[shown->index]));

        shown->width = MAX(shown->width, MIN(width, MAX_ALIGNED_WIDTH));
    }
}

static void
append_spaces(GString *out, gsize count)
{
    gsize start = out->len;

    memset(g_string_set_size(out, start + count)->str + start, ' ', count);
}

static void
append_aligned(WeftRowFormat *self, guint place, const char *text)
{
    Shown *shown = &self->shown[place];
    WeftColumnKind kind = shown->column->kind;
    gboolean is_flush_left = kind == WEFT_COLUMN_TEXT || kind == WEFT_COLUMN_FLAG || kind == WEFT_COLUMN_TIME;
    gboolean is_last = place + 1 == self->n_shown;
    gsize width = is_last && is_flush_left ? 0 : count_columns(text);

    shown->width = MAX(shown->width, MIN(width, MAX_ALIGNED_WIDTH));

    gsize padding = shown->width - MIN(width, shown->width);

    append_spaces(self->out, is_flush_left ? 0 : padding);
    g_string_append(self->out, text);
    if (!is_last) {
        append_spaces(self->out, GAP + (is_flush_left ? padding : 0));
        return;
    }
    while (self->out->len > 0 && self->out->str[self->out->len - 1] == ' ')
        g_string_truncate(self->out, self->out->len - 1);
    g_string_append_c(self->out, '\n');
}

static void
append_paragraph(WeftRowFormat *self, const WeftTableCell *cells)
{
    if (self->n_rows > 0)
        g_string_append_c(self->out, '\n');
    for (guint i = 0; i < self->n_shown; i++) {
        const Shown *shown = &self->shown[i];
        const char *title = _(shown->column->title);

        if (cells[shown->index].is_null)
            continue;
        g_string_append(self->out, title);
        append_spaces(self->out, self->title_width - count_columns(title) + GAP);
        g_string_append(self->out, get_text_for_people(self, shown, &cells[shown->index]));
        g_string_append_c(self->out, '\n');
    }
}

/* A spreadsheet runs a cell that starts like a formula, even a quoted one, unless an apostrophe comes first. */
static gboolean
looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    if (*text == '-' && text[1 + strspn(text + 1, "0123456789")] == '\0')
        return FALSE;
    return *text == '=' || *text == '+' || *text == '-' || *text == '@';
}

/* Where lists are written with semicolons, an unquoted one would start a new cell, which could be a formula. */
static void
append_csv_text(GString *out, const char *text)
{
    gboolean is_quoted = strpbrk(text, "\",;") != NULL;
    gsize start = out->len;
    char *end = g_string_set_size(out, start + 2 * strlen(text) + strlen("\"'\""))->str + start;

    if (is_quoted)
        *end++ = '"';
    if (looks_like_formula(text))
        *end++ = '\'';

    /* Fields as JSON are full of quotes, at places that a branch could not predict. */
    for (; *text != '\0'; text++) {
        end[0] = end[1] = *text;
        end += 1 + (*text == '"');
    }
    if (is_quoted)
        *end++ = '"';
    g_string_truncate(out, (gsize)(end - out->str));
}

static void
append_for_programs(WeftRowFormat *self, const Shown *shown, const WeftTableCell *cell)
{
    gboolean is_real = weft_column_kind_is_real(shown->column->kind);

    if (cell->is_null || (is_real && !isfinite(cell->real) && self->format == WEFT_FORMAT_JSON))
        g_string_append(self->out, self->format == WEFT_FORMAT_JSON ? "null" : "");
    else if (is_real)
        weft_append_real(self->out, cell->real, FALSE);
    else if (shown->column->kind == WEFT_COLUMN_FLAG)
        g_string_append(self->out, cell->integer != 0 ? "true" : "false");
    else if (shown->column->kind != WEFT_COLUMN_TEXT)
        append_integer(self->out, cell->integer);
    else if (self->format == WEFT_FORMAT_CSV)
        append_csv_text(self->out, get_printable(self, shown, cell->text));
    else if (shown->is_verbatim)
        g_string_append(self->out, cell->text);
    else
        weft_json_append_string(self->out, cell->text);
}

static void
append_separator(WeftRowFormat *self, guint place)
{
    gboolean is_last = place + 1 == self->n_shown;

    g_string_append_c(self->out, !is_last ? ',' : self->format == WEFT_FORMAT_JSON ? '}' : '\n');
}

void
weft_row_format_begin(WeftRowFormat *self)
{
    if (self->format == WEFT_FORMAT_JSON)
        g_string_append_c(self->out, '[');
    for (guint i = 0; i < self->n_shown; i++) {
        if (self->format == WEFT_FORMAT_CSV) {
            append_csv_text(self->out, self->shown[i].column->name);
            append_separator(self, i);
        } else if (self->format == WEFT_FORMAT_TEXT && !self->is_vertical) {
            append_aligned(self, i, _(self->shown[i].column->title));
        }
    }
}

static void
append_line(WeftRowFormat *self, const WeftTableCell *cells)
{
    if (self->format == WEFT_FORMAT_JSON)
        g_string_append(self->out, self->n_rows > 0 ? ",\n{" : "\n{");
    for (guint i = 0; i < self->n_shown; i++) {
        const Shown *shown = &self->shown[i];

        if (self->format == WEFT_FORMAT_TEXT) {
            append_aligned(self, i, get_text_for_people(self, shown, &cells[shown->index]));
            continue;
        }
        if (self->format == WEFT_FORMAT_JSON) {
            weft_json_append_string(self->out, shown->column->name);
            g_string_append_c(self->out, ':');
        }
        append_for_programs(self, shown, &cells[shown->index]);
        append_separator(self, i);
    }
}

void
weft_row_format_add(WeftRowFormat *self, const WeftTableCell *cells)
{
    if (self->format == WEFT_FORMAT_TEXT && self->is_vertical)
        append_paragraph(self, cells);
    else
        append_line(self, cells);
    self->n_rows++;
}

void
weft_row_format_end(WeftRowFormat *self)
{
    if (self->format == WEFT_FORMAT_JSON)
        g_string_append(self->out, self->n_rows > 0 ? "\n]\n" : "]\n");
}
