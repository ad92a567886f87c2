#include "text-scanner.h"

#include "reader.h"

#define TIME_OF_DAY "\\d\\d?:\\d\\d:\\d\\d(?:[.,]\\d+)?(?: [AP]M\\b)?"
#define DATE_AND_TIME                                                                                                  \
    "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|[A-Z][a-z]{2} +\\d+ )" TIME_OF_DAY                                              \
    "(?:Z| (?:UTC|GMT)(?![-+\\w])| ?[-+]\\d\\d:?\\d\\d)?"
#define LEVEL "(?i:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)"

/* The first that fits counts. */
static const char *const known_patterns[] = {
    "^(?<time>" DATE_AND_TIME ") (?!" LEVEL
    " )(?<host>[\\w.-]+) (?<comm>[^ :[]+)(?:\\[(?<pid>\\d+)\\])?: (?<message>.*)",
    "^\\[?(?<time>" DATE_AND_TIME "|" TIME_OF_DAY ")\\]?:? +(?:\\[(?!" LEVEL " *\\])(?<thread>[^]]+)\\] +)?"
    "(?:\\[?(?<level>" LEVEL ") *\\]?:? +)?(?<message>.*)",
    "^\\[ *(?<time>\\d+\\.\\d+)\\] (?<message>.*)",
    "^(?:(?<tid>\\d+) +)?(?<time>1\\d{9}\\.\\d+) +(?:\\[?(?<level>" LEVEL ") *\\]?:? +)?(?<message>.*)",
    "^(?<client>\\S+) \\S+ (?<user>\\S+) \\[(?<time>[^]]+)\\] \"(?<name>[A-Z]+) (?<path>\\S+)[^\"]*\" (?<status>\\d+) "
    "(?<bytes>\\S+) ?(?<rest>.*)",
};

typedef struct {
    WeftLogScanner base;
    WeftLinePattern *pattern; /* NULL for pairs */
} Text;

static gboolean
next_line(WeftLogScanner *scanner, WeftLineReader *lines, WeftLogRecord *record)
{
    WeftLinePattern *pattern = ((Text *)scanner)->pattern;

    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        record->line = line.number;
        if (weft_line_says_nothing(line.text) || (pattern == NULL && *line.text == '#'))
            continue;
        if (pattern == NULL && weft_log_record_add_pairs(record, line.text))
            return TRUE;
        if (pattern != NULL && weft_line_pattern_match(pattern, (WeftSlice){line.text, line.length})) {
            weft_line_pattern_add_named(pattern, record);
            return TRUE;
        }
        weft_line_reader_reject(lines, line.number, pattern != NULL ? weft_line_pattern_explain_miss(pattern) : NULL);
    }
    return FALSE;
}

static void
text_free(WeftLogScanner *scanner)
{
    g_clear_pointer(&((Text *)scanner)->pattern, weft_line_pattern_free);
    g_free(scanner);
}

static WeftLogScanner *
text_new(const char *format, WeftLinePattern *pattern, WeftTidying tidying)
{
    Text *self = g_new(Text, 1);

    *self = (Text){{next_line, text_free, format, .tidying = tidying}, pattern};
    return &self->base;
}

WeftLinePattern *
weft_log_pattern_new(const char *pattern, GError **error)
{
    g_autoptr(WeftLinePattern) compiled = weft_line_pattern_new(pattern, FALSE, error);

    if (compiled != NULL && !weft_line_pattern_has_names(compiled)) {
        weft_reader_fail(error, _("the pattern needs named groups, as in %s"), "(?<time>\\S+) (?<name>\\w+)");
        return NULL;
    }
    return g_steal_pointer(&compiled);
}

/* A pattern that names the escape character expects the colours. */
static WeftTidying
choose_tidying(const char *pattern)
{
    return g_regex_match_simple("\\\\(e|x\\{?1[bB]|033)|\\e", pattern, G_REGEX_RAW, 0) ? WEFT_TIDY_NOTHING
                                                                                       : WEFT_TIDY_COLOURS;
}

WeftLogScanner *
weft_pattern_scanner_new(const char *pattern, GError **error)
{
    WeftLinePattern *compiled = weft_log_pattern_new(pattern, error);

    return compiled != NULL ? text_new("text-log", compiled, choose_tidying(pattern)) : NULL;
}

double
weft_log_pattern_measure_fit(const char *pattern, const char *head)
{
    g_autoptr(WeftLinePattern) compiled = weft_line_pattern_new(pattern, FALSE, NULL);
    g_auto(GStrv) lines = g_strsplit_set(head, "\n", -1);
    WeftTidying tidying = choose_tidying(pattern);
    guint n_lines = 0, n_matches = 0;

    if (compiled == NULL)
        return -1;
    for (char **line = lines; *line != NULL; line++) {
        WeftSlice text = {*line, weft_line_tidy(*line, tidying)};
        gboolean is_match = weft_line_pattern_match(compiled, text) != FALSE;

        n_matches += is_match != FALSE;
        n_lines += is_match || (!weft_line_says_nothing(*line) && !g_ascii_isspace(**line) && **line != '#');
    }
    return (double)n_matches / MAX(n_lines, 1);
}

const char *
weft_log_pattern_guess(const char *head)
{
    const char *best = NULL;
    double to_beat = 0.49;

    for (gsize i = 0; i < G_N_ELEMENTS(known_patterns); i++) {
        double fit = weft_log_pattern_measure_fit(known_patterns[i], head);

        if (fit > to_beat) {
            best = known_patterns[i];
            to_beat = fit;
        }
    }
    return best;
}

WeftLogScanner *
weft_pair_scanner_new(const char *head)
{
    return weft_log_pattern_measure_fit("^[\\w@.-]+=.*[ \\t,][\\w@.-]+=", head) > 0.5
               ? text_new("key-value", NULL, WEFT_TIDY_COLOURS)
               : NULL;
}

/* The equals sign after the key at @at, or NULL if there is no key. */
static inline char *
find_equals(char *at)
{
    const char *start = at;

    while (g_ascii_isalnum(*at) || *at == '_' || *at == '.' || *at == '-' || *at == '@')
        at++;
    return *at == '=' && at > start ? at : NULL;
}

static inline char *
skip_gap(char *at)
{
    while (*at == ' ' || *at == '\t' || *at == ',' || *at == '\n')
        at++;
    return at;
}

/* Returns what follows the closing quote, or NULL if there is none. */
static char *
take_quoted(char *start, WeftSlice *value)
{
    char *close = start + 1, *out = start + 1;

    for (; *close != *start; close += 1 + (*close == '\\' && close[1] != '\0')) {
        if (*close == '\0')
            return NULL;
    }
    for (const char *at = start + 1; at < close; at++) {
        at += *at == '\\' && (at[1] == *start || at[1] == '\\');
        *out++ = *at;
    }
    *value = (WeftSlice){start + 1, (gsize)(out - start - 1)};
    return close + 1;
}

static char *
take_bare(char *start, WeftSlice *value)
{
    for (char *at = start;;) {
        while (*at != '\0' && *at != ' ' && *at != '\t' && *at != ',' && *at != '\n')
            at++;
        *value = (WeftSlice){start, (gsize)(at - start)};
        at = skip_gap(at);
        if (*at == '\0' || find_equals(at) != NULL)
            return at;
    }
}

gboolean
weft_log_record_add_pairs(WeftLogRecord *self, char *text)
{
    char *at = skip_gap(text);

    for (char *equals; (equals = find_equals(at)) != NULL;) {
        WeftLogCell cell = {{at, (gsize)(equals - at)}};
        char *next = equals[1] == '"' || equals[1] == '\'' ? take_quoted(equals + 1, &cell.text) : NULL;

        cell.kind = next != NULL ? WEFT_CELL_TEXT : WEFT_CELL_UNTYPED;
        at = next != NULL ? skip_gap(next) : take_bare(equals + 1, &cell.text);
        if (cell.text.length > 0)
            weft_log_record_add(self, cell);
    }
    if (*at != '\0' && self->n_cells > 0)
        weft_log_record_add(self,
                            (WeftLogCell){weft_slice_of("rest"), weft_slice_trim(weft_slice_of(at)), WEFT_CELL_TEXT});
    return self->n_cells > 0;
}
