#include "csv-scanner.h"

#include "local-numbers.h"
#include "reader.h"

#define SEPARATORS "\t;,|"
#define MAX_SURVEYED_LINES 200

/* A quote that is still open after this many lines was a mistake. */
#define MAX_LINES_A_ROW 2000

typedef struct {
    WeftLogScanner base;
    char separator;
    guint64 first_line; /* the header, or else the first row */
    char *header;       /* as it was written, or NULL */
    GPtrArray *names;
    GArray *slices; /* of @names */

    WeftLocalNumbers numbers, numbers_by_column[WEFT_LOG_MAX_CELLS];

    GString *row;   /* of several lines */
    GQueue pending; /* the lines that such a row has given back */
    guint64 pending_number;
    WeftSlice values[WEFT_LOG_MAX_CELLS];
} Csv;

/* Where the quoted cell that starts at @at has its closing quote, or NULL. */
static char *
find_closing_quote(char *at, const char *end)
{
    for (at++; (at = memchr(at, '"', (gsize)(end - at))) != NULL; at += 2) {
        if (at + 1 == end || at[1] != '"')
            return at;
    }
    return NULL;
}

static WeftSlice
unquote(char *start, const char *end)
{
    char *out = start;

    for (const char *at = start; at < end; at += 1 + (*at == '"'))
        *out++ = *at;
    return (WeftSlice){start, (gsize)(out - start)};
}

/* Or @end. Cells are too short for memchr() to pay. */
static inline char *
find_byte(char *at, char *end, char byte)
{
    const guint64 ones = G_MAXUINT64 / 0xff;

    for (guint64 word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        word = GUINT64_FROM_LE(word) ^ ones * (guchar)byte;
        word = (word - ones) & ~word & ones << 7;
        if (word != 0)
            return at + __builtin_ctzll(word) / 8;
    }
    while (at < end && *at != byte)
        at++;
    return at;
}

/* Returns how many cells @text has: 0 if a quote stays open, and too many if a later line closes it in mid-cell. With
 * @values it takes the quotes out of @text. */
static inline guint
split(char *text, gsize length, char separator, WeftSlice *values)
{
    char *end = text + length;

    for (guint count = 0;; count++) {
        while (*text == ' ')
            text++;

        char *close = *text == '"' ? find_closing_quote(text, end) : text;
        char *stop = close;

        if (close == NULL)
            return 0;
        stop = find_byte(stop, end, separator);
        if (G_UNLIKELY(close > text && close + 1 < stop && memchr(text, '\n', (gsize)(close - text)) != NULL))
            return G_MAXUINT;
        if (values != NULL && count < WEFT_LOG_MAX_CELLS) {
            WeftSlice plain = weft_slice_trim((WeftSlice){text, (gsize)(stop - text)});

            values[count] = close > text && close + 1 == plain.start + plain.length ? unquote(text + 1, close) : plain;
        }
        if (stop == end)
            return count + 1;
        text = stop + 1;
    }
}

static gboolean
is_blank_row(const char *text, char separator)
{
    while (*text == separator || *text == ' ' || *text == '"')
        text++;
    return weft_line_says_nothing(text);
}

/* Joins lines until the quotes are closed. If they never are, the later lines are given back. */
static gboolean
extend_row(Csv *self, WeftLineReader *lines, WeftLine *line)
{
    GList *link = self->pending.head;
    guint n_joined = 0;

    if (line->text != self->row->str)
        g_string_assign(self->row, line->text);
    self->pending_number = line->number + 1;
    for (WeftLine next; n_joined < MAX_LINES_A_ROW && self->row->len < WEFT_SINK_MAX_TEXT_LENGTH; link = link->next) {
        if (link == NULL && !weft_line_reader_next(lines, &next))
            break;
        if (link == NULL) {
            g_queue_push_tail(&self->pending, g_strdup(next.text));
            link = self->pending.tail;
        }
        g_string_append(g_string_append_c(self->row, '\n'), link->data);
        n_joined++;

        guint count =
            strchr(link->data, '"') != NULL ? split(self->row->str, self->row->len, self->separator, NULL) : 0;

        if (count != 0 && count != self->names->len)
            break;
        if (count != 0) {
            for (self->pending_number += n_joined; n_joined > 0; n_joined--)
                g_free(g_queue_pop_head(&self->pending));
            *line = (WeftLine){self->row->str, self->row->len, line->number};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
next_line(Csv *self, WeftLineReader *lines, WeftLine *line)
{
    if (G_LIKELY(self->pending.length == 0))
        return weft_line_reader_next(lines, line);

    g_autofree char *text = g_queue_pop_head(&self->pending);

    g_string_assign(self->row, text);
    *line = (WeftLine){self->row->str, self->row->len, self->pending_number++};
    return TRUE;
}

/* A list such as "0,1" in one column must not make thousands of the points in another. Semicolons make that likelier.
 */
static gboolean
may_be_local(const Csv *self, guint column)
{
    const WeftLocalNumbers *own = &self->numbers_by_column[column];

    if (self->separator != ';' && self->numbers.n_grouped == 0)
        return FALSE;
    return own->n_grouped > 0 || (self->separator == ';' && own->n_points == 0) ||
           memchr(self->values[column].start, ',', self->values[column].length) != NULL;
}

static gboolean
fill(Csv *self, WeftLineReader *lines, const WeftLine *line, WeftLogRecord *record)
{
    guint count = split(line->text, line->length, self->separator, self->values);

    count = MIN(count, WEFT_LOG_MAX_CELLS);
    while (count > self->names->len && self->values[count - 1].length == 0)
        count--;
    if (count > self->names->len || (count < self->names->len && (count < 2 || line->is_unended))) {
        weft_line_reader_reject(lines, line->number, _("the number of cells is not that of the columns"));
        return FALSE;
    }
    if (count < self->names->len)
        weft_line_reader_reject(lines, line->number, _("too few cells; the last columns are taken to be empty"));
    for (guint i = 0; i < count; i++) {
        if (self->values[i].length == 0)
            continue;
        if (may_be_local(self, i))
            self->values[i] = weft_local_numbers_mend(&self->numbers, self->separator == ';', self->values[i]);
        record->cells[record->n_cells++] = (WeftLogCell){g_array_index(self->slices, WeftSlice, i), self->values[i]};
    }
    record->line = line->number;
    return TRUE;
}

static gboolean
is_comment(const Csv *self, const WeftLine *line)
{
    return *line->text == '#' && split(line->text, line->length, self->separator, NULL) != self->names->len;
}

static gboolean
next_row(WeftLogScanner *scanner, WeftLineReader *lines, WeftLogRecord *record)
{
    Csv *self = (Csv *)scanner;

    for (WeftLine line; next_line(self, lines, &line);) {
        if (is_blank_row(line.text, self->separator) || is_comment(self, &line) ||
            (self->header != NULL && *line.text == *self->header && g_str_equal(line.text, self->header)))
            continue;
        if (line.number < self->first_line) {
            if (!g_str_has_prefix(line.text, "sep="))
                weft_line_reader_reject(lines, line.number, _("above the table, and passed over"));
        } else if (memchr(line.text, '"', line.length) != NULL &&
                   split(line.text, line.length, self->separator, NULL) == 0 && !extend_row(self, lines, &line)) {
            weft_line_reader_reject(lines, line.number, _("a quote is never closed"));
        } else if (fill(self, lines, &line, record)) {
            return TRUE;
        }
    }
    return FALSE;
}

static void
csv_free(WeftLogScanner *scanner)
{
    Csv *self = (Csv *)scanner;

    g_queue_clear_full(&self->pending, g_free);
    g_string_free(self->row, TRUE);
    g_array_unref(self->slices);
    g_ptr_array_unref(self->names);
    g_free(self->header);
    g_free(self);
}

typedef struct {
    char separator;
    guint n_columns;
    guint n_rows;  /* that have that many */
    guint n_lines; /* that say anything */
} Layout;

static Layout
try_separator(char **lines, char separator)
{
    guint counts[MAX_SURVEYED_LINES];
    Layout best = {separator};

    for (guint i = 0; i < MAX_SURVEYED_LINES && lines[i] != NULL; i++) {
        if (!is_blank_row(lines[i], separator) && *lines[i] != '#')
            counts[best.n_lines++] = split(lines[i], strlen(lines[i]), separator, NULL);
    }
    for (guint i = 0; i < best.n_lines; i++) {
        guint n_rows = 0;

        for (guint k = 0; k < best.n_lines; k++)
            n_rows += counts[k] == counts[i];
        if (counts[i] > 1 && counts[i] <= WEFT_LOG_MAX_CELLS && n_rows > best.n_rows)
            best = (Layout){separator, counts[i], n_rows, best.n_lines};
    }
    return best;
}

/* Every row has a time, so a header is told by having fewer cells that start as numbers do. */
typedef struct {
    guint n_cells;
    guint n_used; /* up to the last that is filled */
    guint n_filled;
    guint n_numbers;
} Glance;

static Glance
glance_at(Csv *self, const char *line)
{
    g_autofree char *text = g_strdup(line);
    Glance glance = {split(text, strlen(text), self->separator, self->values)};

    for (guint i = 0; glance.n_cells <= WEFT_LOG_MAX_CELLS && i < glance.n_cells; i++) {
        WeftSlice value = self->values[i];

        if (value.length == 0)
            continue;
        glance.n_used = i + 1;
        glance.n_filled++;
        glance.n_numbers += g_ascii_isdigit(value.start[value.length > 1 && *value.start == '-']);
    }
    return glance;
}

static void
add_name(Csv *self, WeftSlice written)
{
    g_autofree char *stem = written.length > 0 ? g_strndup(written.start, written.length)
                                               : g_strdup_printf("column%u", self->names->len + 1);
    char *name = g_strdup(stem);

    for (guint number = self->names->len + 1; g_ptr_array_find_with_equal_func(self->names, name, g_str_equal, NULL);
         number++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", stem, number);
    }
    g_ptr_array_add(self->names, name);
    g_array_append_vals(self->slices, &(WeftSlice){name, strlen(name)}, 1);
}

/* Takes the first line that is as wide as the table and more than a title. Rows may leave out their last cells, or have
 * an empty one too many. */
static void
find_header(Csv *self, char **lines, guint n_columns)
{
    for (guint i = 0; lines[i] != NULL && self->names->len == 0; i++) {
        gboolean is_commented = *lines[i] == '#';
        Glance line = glance_at(self, lines[i] + is_commented);
        Glance next = glance_at(self, lines[i + 1] != NULL ? lines[i + 1] : "");
        gboolean is_header = line.n_numbers == 0 || 2 * line.n_numbers < next.n_numbers;
        gboolean is_as_wide = line.n_cells == n_columns ||
                              (is_header && !is_commented && (line.n_cells > n_columns || line.n_cells == next.n_used));

        if (line.n_filled < 2 || !is_as_wide || (is_commented && !is_header) ||
            (is_header && next.n_numbers == 0 && next.n_filled > line.n_filled))
            continue;

        g_autofree char *text = g_strdup(lines[i] + is_commented);

        split(text, strlen(text), self->separator, self->values);
        self->first_line = i + 1;
        self->header = is_header ? g_strdup(lines[i]) : NULL;
        for (guint k = 0; k < line.n_cells; k++)
            add_name(self, is_header ? self->values[k] : (WeftSlice){0});
    }
}

static void
observe_numbers(Csv *self, char **lines)
{
    for (; *lines != NULL; lines++) {
        guint count = split(*lines, strlen(*lines), self->separator, self->values);

        for (guint i = 0; i < MIN(count, WEFT_LOG_MAX_CELLS); i++) {
            weft_local_numbers_observe(&self->numbers, self->values[i]);
            weft_local_numbers_observe(&self->numbers_by_column[i], self->values[i]);
        }
    }
}

WeftLogScanner *
weft_csv_scanner_new(const char *head)
{
    g_auto(GStrv) lines = g_strsplit(head, "\n", MAX_SURVEYED_LINES + 1);
    Layout best = {0};

    if (g_strv_length(lines) > MAX_SURVEYED_LINES)
        g_clear_pointer(&lines[MAX_SURVEYED_LINES], g_free);
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        Layout layout = try_separator(lines, *separator);

        if (layout.n_rows > best.n_rows)
            best = layout;
    }
    if (best.n_rows < 2 || 3 * best.n_rows < best.n_lines)
        return NULL;

    Csv *self = g_new0(Csv, 1);

    self->base = (WeftLogScanner){next_row, csv_free, "csv"};
    self->separator = best.separator;
    self->names = g_ptr_array_new_with_free_func(g_free);
    self->slices = g_array_new(FALSE, FALSE, sizeof(WeftSlice));
    self->row = g_string_new(NULL);
    find_header(self, lines, best.n_columns);
    observe_numbers(self, lines);
    if (self->names->len > 0)
        return &self->base;
    csv_free(&self->base);
    return NULL;
}
