#include "aligned-columns.h"

#include "reader.h"

#define MAX_COLUMNS 64
#define MAX_LEADING_LINES 20

struct WeftAlignedColumns {
    char *header;
    guint n_columns;
    WeftSlice names[MAX_COLUMNS]; /* in @header */
};

/* Empty at the end. */
static WeftSlice
take_word(WeftSlice *rest)
{
    const char *start = rest->start, *end = start + rest->length;

    while (start < end && *start == ' ')
        start++;

    const char *stop = memchr(start, ' ', (gsize)(end - start)) ?: end;

    *rest = (WeftSlice){stop, (gsize)(end - stop)};
    return (WeftSlice){start, (gsize)(stop - start)};
}

/* Such as "PID", "LAT(ms)" and "%CPU". */
static gboolean
is_title(WeftSlice word)
{
    gsize length = 0;

    while (length < word.length && word.start[length] != '(') {
        char letter = word.start[length++];

        if (!g_ascii_isupper(letter) && strchr("%#_-/", letter) == NULL && !(length > 1 && g_ascii_isdigit(letter)))
            return FALSE;
    }
    return length > 0 && (g_ascii_isupper(word.start[0]) || (length > 1 && g_ascii_isupper(word.start[1])));
}

WeftAlignedColumns *
weft_aligned_columns_new(WeftSlice line)
{
    g_autoptr(WeftAlignedColumns) self = g_new0(WeftAlignedColumns, 1);
    WeftSlice rest = weft_slice_of(self->header = g_strchomp(g_strndup(line.start, line.length)));

    for (WeftSlice word; (word = take_word(&rest)).length > 0; self->names[self->n_columns++] = word) {
        if (self->n_columns == MAX_COLUMNS || !is_title(word))
            return NULL;
    }
    return self->n_columns >= 2 ? g_steal_pointer(&self) : NULL;
}

void
weft_aligned_columns_free(WeftAlignedColumns *self)
{
    g_free(self->header);
    g_free(self);
}

static void
extend(WeftSlice *cell, WeftSlice word)
{
    cell->start = cell->length > 0 ? cell->start : word.start;
    cell->length = (gsize)(word.start + word.length - cell->start);
}

/* A word to a column, and the rest to the last. Returns how many words there are. */
static gsize
cut_by_count(const WeftAlignedColumns *self, WeftSlice line, WeftSlice *cells)
{
    gsize count = 0;

    for (WeftSlice word; (word = take_word(&line)).length > 0; count++)
        extend(&cells[MIN(count, self->n_columns - 1)], word);
    return count;
}

/* Each word goes to the last title that starts before its end. FALSE if a cell lines up with neither end of its title,
 * as those do that follow one which is too wide. */
static gboolean
cut_by_place(const WeftAlignedColumns *self, WeftSlice line, WeftSlice *cells)
{
    WeftSlice rest = line;
    guint column = 0;

    for (WeftSlice word; (word = take_word(&rest)).length > 0; extend(&cells[column], word)) {
        while (column + 1 < self->n_columns && self->names[column + 1].start - self->header < rest.start - line.start)
            column++;
    }
    for (guint i = 0; i < self->n_columns; i++) {
        gssize shift = cells[i].length > 0 ? (cells[i].start - line.start) - (self->names[i].start - self->header) : 0;

        if (shift != 0 && shift + (gssize)cells[i].length != (gssize)self->names[i].length)
            return FALSE;
    }
    return cells[0].length > 0;
}

gboolean
weft_aligned_columns_cut(const WeftAlignedColumns *self, WeftSlice line, WeftLogRecord *record)
{
    WeftSlice placed[MAX_COLUMNS], counted[MAX_COLUMNS];
    const WeftSlice *cells = placed;

    while (line.length > 0 && g_ascii_isspace(line.start[line.length - 1]))
        line.length--;
    if (weft_slice_is(line, self->header))
        return TRUE;
    memset(placed, 0, self->n_columns * sizeof *placed);
    memset(counted, 0, self->n_columns * sizeof *counted);
    if (!cut_by_place(self, line, placed) || placed[0].length == line.length) {
        if (cut_by_count(self, line, counted) < self->n_columns)
            return FALSE;
        cells = counted;
    }
    for (guint i = 0; i < self->n_columns; i++) {
        if (cells[i].length > 0)
            weft_log_record_add(record, (WeftLogCell){self->names[i], cells[i]});
    }
    return TRUE;
}

typedef struct {
    WeftLogScanner base;
    WeftAlignedColumns *columns; /* once the header has been met */
} Scanner;

static gboolean
next_row(WeftLogScanner *scanner, WeftLineReader *lines, WeftLogRecord *record)
{
    Scanner *self = (Scanner *)scanner;

    for (WeftLine line; record->n_cells == 0 && weft_line_reader_next(lines, &line);) {
        WeftSlice text = {line.text, line.length};

        record->line = line.number;
        if (weft_line_says_nothing(line.text) || *line.text == '#')
            continue;
        if (self->columns == NULL && (self->columns = weft_aligned_columns_new(text)) == NULL)
            weft_line_reader_reject(lines, line.number, _("above the table, and passed over"));
        else if (!weft_aligned_columns_cut(self->columns, text, record))
            weft_line_reader_reject(lines, line.number, _("the number of cells is not that of the columns"));
    }
    return record->n_cells > 0;
}

static void
scanner_free(WeftLogScanner *scanner)
{
    g_clear_pointer(&((Scanner *)scanner)->columns, weft_aligned_columns_free);
    g_free(scanner);
}

/* What is above the header is no event, and so has no digit at its start. */
WeftLogScanner *
weft_aligned_scanner_new(const char *head)
{
    g_auto(GStrv) lines = g_strsplit_set(head, "\n", -1);
    g_autoptr(WeftAlignedColumns) columns = NULL;
    g_autofree WeftLogRecord *record = g_new(WeftLogRecord, 1);
    guint n_lines = 0, n_rows = 0;

    for (guint i = 0; lines[i] != NULL; i++) {
        WeftSlice line = {lines[i], weft_line_tidy(lines[i], WEFT_TIDY_COLOURS)};

        if (columns == NULL && (i == MAX_LEADING_LINES || g_ascii_isdigit(line.start[*line.start == '['])))
            return NULL;
        record->n_cells = 0;
        if (columns == NULL) {
            columns = weft_aligned_columns_new(line);
        } else if (!weft_line_says_nothing(lines[i])) {
            n_lines++;
            n_rows += weft_aligned_columns_cut(columns, line, record) && strpbrk(lines[i], G_CSET_DIGITS) != NULL;
        }
    }
    if (2 * n_rows <= n_lines)
        return NULL;

    Scanner *self = g_new(Scanner, 1);

    *self = (Scanner){{next_row, scanner_free, "text-log", .tidying = WEFT_TIDY_COLOURS}};
    return &self->base;
}
