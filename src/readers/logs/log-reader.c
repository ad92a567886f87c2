#include "log-reader.h"

#include "aligned-columns.h"
#include "csv-scanner.h"
#include "custom-scanner.h"
#include "file-sources.h"
#include "folded/folded-reader.h"
#include "json-scanner.h"
#include "log-import.h"
#include "log-settings.h"
#include "text-scanner.h"

#include <stdint.h>
#include <sys/stat.h>

/* No settings of the user's: they only keep a store from outliving what it was made with. */
#define PARSER_STAMP "parser-stamp"
#define ZONE "zone"

typedef enum {
    SYNTAX_NONE,
    SYNTAX_JSON,
    SYNTAX_BPFTRACE,
    SYNTAX_CSV,
    SYNTAX_ALIGNED,
    SYNTAX_PAIRS,
    SYNTAX_PATTERN,
    SYNTAX_CUSTOM,
} Syntax;

static gboolean
is_text(const WeftFileHead *head)
{
    gsize n_odd = 0, length = 0;

    for (; head->text[length] != '\0'; length++)
        n_odd += (guchar)head->text[length] < '\t';
    return n_odd <= length / 100 && 4 * length >= MIN(head->size, 256);
}

/* Also for a pattern that is wrong, so that reading says why. */
static gboolean
matches_somewhere(const char *pattern, const char *text)
{
    return weft_log_pattern_measure_fit(pattern, text) != 0;
}

static gboolean
is_table(const char *text)
{
    g_autoptr(WeftLogScanner) scanner = weft_csv_scanner_new(text);

    return scanner != NULL;
}

/* The command line's settings are for all the logs that it names, so a pattern spares a table that it does not fit. */
static Syntax
tell_syntax(const WeftFileHead *head, const char *const *settings)
{
    const char *pattern = weft_log_settings_get(settings, WEFT_LOG_PATTERN);
    gboolean is_bpftrace = FALSE, is_json = weft_json_log_is_in(head->text, &is_bpftrace);

    if (is_bpftrace)
        return SYNTAX_BPFTRACE;
    if (pattern != NULL && (matches_somewhere(pattern, head->text) || !(is_json || is_table(head->text))))
        return SYNTAX_PATTERN;
    if (is_json)
        return SYNTAX_JSON;
    if (weft_log_settings_get(settings, WEFT_LOG_PARSER) != NULL)
        return SYNTAX_CUSTOM;

    g_autoptr(WeftLogScanner) pairs = weft_pair_scanner_new(head->text);
    g_autoptr(WeftLogScanner) aligned = weft_aligned_scanner_new(head->text);

    if (aligned != NULL && pairs == NULL)
        return SYNTAX_ALIGNED;
    return pairs != NULL                                            ? SYNTAX_PAIRS
           : weft_log_pattern_guess(head->text) != NULL             ? SYNTAX_PATTERN
           : is_table(head->text) && !weft_folded_is_no_table(head) ? SYNTAX_CSV
                                                                    : SYNTAX_NONE;
}

/* The user's, and the parser that lies near a log for which there is no other way to read it. */
static GStrv
dup_settings(const WeftFileHead *head)
{
    GStrv settings = head->settings != NULL ? g_strdupv((char **)head->settings) : g_new0(char *, 1);
    g_autofree char *parser = weft_log_settings_get(head->settings, WEFT_LOG_PATTERN) == NULL &&
                                      weft_log_settings_get(head->settings, WEFT_LOG_PARSER) == NULL
                                  ? weft_custom_parser_find(head->path, head->text)
                                  : NULL;

    return parser != NULL ? g_environ_setenv(settings, WEFT_LOG_PARSER, parser, TRUE) : settings;
}

/* Only files that the user names have settings, and no other is taken. */
static WeftRating
rate(const WeftFileHead *head)
{
    const char *pattern = weft_log_settings_get(head->settings, WEFT_LOG_PATTERN);

    if (pattern != NULL && matches_somewhere(pattern, head->text))
        return WEFT_RATING_CERTAIN;
    if (pattern != NULL || weft_log_settings_get(head->settings, WEFT_LOG_PARSER) != NULL)
        return WEFT_RATING_GENERIC;
    if (head->settings == NULL || !is_text(head) || head->text[strspn(head->text, " \t\n")] == '<')
        return WEFT_RATING_NO;

    g_auto(GStrv) settings = dup_settings(head);

    return tell_syntax(head, (const char *const *)settings) != SYNTAX_NONE ? WEFT_RATING_GENERIC : WEFT_RATING_NO;
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    GStrv settings = g_environ_setenv(dup_settings(head), ZONE, g_time_zone_get_identifier(zone), TRUE);
    const char *parser = weft_log_settings_get((const char *const *)settings, WEFT_LOG_PARSER);
    struct stat status;

    if (parser != NULL && stat(parser, &status) == 0) {
        g_autofree char *stamp =
            g_strdup_printf("%ju %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_ctime, status.st_ctim.tv_nsec);

        settings = g_environ_setenv(settings, PARSER_STAMP, stamp, TRUE);
    }
    source->settings = settings;
}

static const char *
get_pattern(const WeftFileHead *head)
{
    const char *pattern = weft_log_settings_get(head->settings, WEFT_LOG_PATTERN);

    return pattern != NULL ? pattern : weft_log_pattern_guess(head->text);
}

static WeftLogScanner *
scanner_new(Syntax syntax, const WeftFileHead *head, GError **error)
{
    WeftCustomParser *parser;

    switch (syntax) {
    case SYNTAX_JSON:
    case SYNTAX_BPFTRACE:
        return weft_json_scanner_new(syntax == SYNTAX_BPFTRACE, weft_log_settings_get(head->settings, WEFT_LOG_PATTERN),
                                     error);
    case SYNTAX_CSV:
        return weft_csv_scanner_new(head->text);
    case SYNTAX_ALIGNED:
        return weft_aligned_scanner_new(head->text);
    case SYNTAX_PAIRS:
        return weft_pair_scanner_new(head->text);
    case SYNTAX_PATTERN:
        return weft_pattern_scanner_new(get_pattern(head), error);
    case SYNTAX_CUSTOM:
        parser = weft_custom_parser_read(weft_log_settings_get(head->settings, WEFT_LOG_PARSER), head->text, error);
        return parser != NULL ? weft_custom_scanner_new(parser) : NULL;
    case SYNTAX_NONE:
        break;
    }
    weft_reader_fail(error, _("the file changed while it was being read"));
    return NULL;
}

static WeftLogColumns *
choose_columns(Syntax syntax, const WeftFileHead *head, GError **error)
{
    g_autoptr(WeftLogScanner) scanner = scanner_new(syntax, head, error);
    g_autoptr(WeftLineReader) lines = scanner != NULL ? weft_line_reader_open(head->path, NULL, error) : NULL;

    return lines != NULL ? weft_log_columns_new(scanner, lines, head->settings, error) : NULL;
}

static void
state(WeftEventSink *sink, const char *key, const char *value)
{
    if (value != NULL)
        weft_event_sink_set_environment(sink, key, value);
}

/* So that the user can see what was guessed. */
static void
state_choices(WeftEventSink *sink, Syntax syntax, const WeftFileHead *head, const WeftLogColumns *columns)
{
    static const char *const clocks[] = {WEFT_LOG_CLOCKS};
    static const WeftClockKind kinds[] = {WEFT_CLOCK_KIND_UNKNOWN, WEFT_CLOCK_KIND_MONOTONIC, WEFT_CLOCK_KIND_BOOT,
                                          WEFT_CLOCK_KIND_WALL};

    state(sink, WEFT_LOG_COLUMNS, columns->all);
    state(sink, WEFT_LOG_TIME_COLUMN, columns->names[WEFT_ROLE_TIME]);
    state(sink, WEFT_LOG_TIME_FORMAT, columns->time_format);
    state(sink, WEFT_LOG_NAME_COLUMN, columns->names[WEFT_ROLE_NAME]);
    state(sink, WEFT_LOG_THREAD_COLUMN, columns->names[WEFT_ROLE_THREAD]);
    state(sink, WEFT_LOG_PATTERN, syntax == SYNTAX_PATTERN ? get_pattern(head) : NULL);
    state(sink, WEFT_LOG_PARSER,
          syntax == SYNTAX_CUSTOM ? weft_log_settings_get(head->settings, WEFT_LOG_PARSER) : NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(clocks); i++) {
        if (g_strcmp0(weft_log_settings_get(head->settings, WEFT_LOG_TIME_CLOCK), clocks[i]) == 0)
            weft_event_sink_edit_clock(sink)->kind = kinds[i];
    }
    for (guint i = 0; i < columns->doubts->len; i++)
        weft_event_sink_warn(sink, "%s: %s", head->path, (const char *)columns->doubts->pdata[i]);
}

static gboolean
read_log(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note, WeftBlockWriter *out,
         GError **error)
{
    g_autoptr(WeftFileHead) head = weft_file_head_read(source->path, (const char *const *)source->settings);
    Syntax syntax = head != NULL ? tell_syntax(head, head->settings) : SYNTAX_NONE;
    g_autoptr(WeftLogColumns) columns = choose_columns(syntax, head, error);
    g_autoptr(WeftLogScanner) scanner = columns != NULL ? scanner_new(syntax, head, error) : NULL;
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);

    if (scanner == NULL) {
        g_prefix_error(error, "%s: ", source->path);
        return FALSE;
    }
    if (!weft_log_import(source->path, scanner, columns, sink, error))
        return FALSE;
    state(sink, "trace_type", scanner->trace_type);
    state_choices(sink, syntax, head, columns);
    return weft_event_sink_finish(sink, scanner->format, error);
}

const WeftReader weft_log_reader = {.name = "log", .read = read_log, .rate = rate, .describe = describe};
