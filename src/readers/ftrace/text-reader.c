#include "text-reader.h"

#include "ftrace-text.h"
#include "input-file.h"
#include "log-settings.h"
#include "systrace.h"
#include "unpacker.h"

#define N_RATED_LINES 64

gboolean
weft_ftrace_text_import(WeftTextInput *input, const char *machine, const WeftReadOptions *options, WeftBlockWriter *out,
                        GError **error)
{
    const char *path = weft_text_input_get_path(input);
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(input, sink);
    g_autoptr(WeftFtraceText) text = weft_ftrace_text_new(sink, path);
    WeftPageState page = WEFT_PAGE_NOT_BEGUN;

    weft_ftrace_text_set_machine(text, machine);
    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        if (weft_systrace_unwrap(&page, &line)) {
            if (!weft_ftrace_text_add_line(text, line.text, line.length))
                weft_line_reader_reject(lines, line.number, NULL);
        } else if (page == WEFT_PAGE_JSON) {
            weft_line_reader_reject(lines, line.number, _("JSON inside a page is not read"));
        }
    }
    weft_ftrace_text_finish(text);
    if (g_error_matches(weft_text_input_get_error(input), G_IO_ERROR, G_IO_ERROR_NO_SPACE))
        return weft_reader_fail(error, "%s", weft_text_input_get_error(input)->message);
    weft_line_reader_report(lines);
    if (weft_event_sink_get_n_events(sink) == 0)
        weft_event_sink_warn(sink, _("%s: it has no events; were any enabled, and was tracing on?"), path);
    return weft_event_sink_finish(sink, page > WEFT_PAGE_NONE ? "systrace" : "ftrace-text", error);
}

static gboolean
read_source(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftCache) cache = weft_cache_new(error);
    g_autoptr(WeftInputFile) file = cache != NULL ? weft_input_file_open(source->files[0], error) : NULL;

    if (file == NULL)
        return FALSE;

    guint64 room = weft_unpacking_measure_room(weft_cache_get_limit(cache), options->spill_folder ?: g_get_tmp_dir());
    WeftTextInput *input = weft_systrace_open_compressed(source->path, file->data, file->size, room);
    const char *machine = weft_log_settings_get((const char *const *)source->settings, WEFT_LOG_MACHINE);

    if (input == NULL)
        input = weft_text_input_open(source->files[0], error);
    return input != NULL && weft_ftrace_text_import(input, machine, options, out, error);
}

/* Takes @input. A text that only quotes some lines of a trace must be named. */
static WeftRating
rate_lines(WeftTextInput *input)
{
    g_autoptr(WeftLineReader) lines = weft_line_reader_new(input, NULL);
    guint n_events = 0;
    guint n_others = 0;

    for (WeftLine line;
         n_events + n_others < N_RATED_LINES && weft_line_reader_next(lines, &line) && line.number < WEFT_HEAD_SIZE;) {
        const char *text = g_strchomp(line.text);

        if (g_str_has_prefix(text, "# tracer: ") && n_others <= 2)
            return WEFT_RATING_CERTAIN;
        if (weft_ftrace_text_is_event(text))
            n_events++;
        else if (*text != '#' && *text != '\0' && !g_str_has_suffix(text, " is empty") && strstr(text, "=> ") == NULL)
            n_others++;
    }
    return n_events == 0 ? WEFT_RATING_NO : n_events >= n_others ? WEFT_RATING_CERTAIN : WEFT_RATING_POSSIBLE;
}

static WeftRating
rate(const WeftFileHead *head)
{
    if (weft_systrace_is_page(head))
        return WEFT_RATING_CERTAIN;
    return rate_lines(weft_systrace_open_compressed(head->path, head->bytes, head->size, G_MAXUINT64)
                          ?: weft_text_input_new_for_bytes(head->path, (const guint8 *)head->text, strlen(head->text)));
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    const char *machine = weft_log_settings_get(head->settings, WEFT_LOG_MACHINE);

    source->is_kernel = TRUE;
    source->settings = machine != NULL ? g_environ_setenv(NULL, WEFT_LOG_MACHINE, machine, TRUE) : NULL;
}

const WeftReader weft_ftrace_text_reader = {
    .name = "ftrace-text", .read = read_source, .rate = rate, .describe = describe};
