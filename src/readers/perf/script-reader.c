#include "script-reader.h"

#include "log-settings.h"
#include "perf-branch.h"
#include "perf-header.h"
#include "perf-script.h"
#include "scanning.h"

#define N_RATED_LINES 200

typedef struct {
    guint n_understood;
    guint n_others;
    gboolean has_header;
    gboolean has_tracepoints;
    char *host_name;
} Glance;

static gboolean
is_frame(const char *text)
{
    WeftPerfFrame frame;

    return g_ascii_isspace(*text) && weft_perf_frame_parse(&frame, text, text + strlen(text));
}

/* Much text has a number and a word with a colon, so a line counts only if more of it is as perf prints it. */
static gboolean
is_event(const char *text, const char *next, Glance *glance)
{
    WeftPerfLine line;
    WeftPerfFrame frame;
    WeftPerfBranch branch;

    if (!weft_perf_line_parse(&line, text))
        return FALSE;
    if (line.has_time && line.context.tid >= 0 && weft_perf_get_tracepoint(line.event).length > 0)
        return glance->has_tracepoints = TRUE;
    if (next != NULL && is_frame(next) && (line.has_time || strchr(next, '(') != NULL || *next == '\t'))
        return TRUE;
    if (weft_scan_literal(line.event.start, "PERF_RECORD_") != NULL || weft_perf_branch_parse(&branch, &line))
        return TRUE;

    WeftSlice found = weft_perf_frame_find(&frame, line.body, line.body + strlen(line.body));
    gboolean has_address_column = found.length > 0 && found.start > line.body;

    if (line.has_time && line.context.tid >= 0 && (has_address_column || (line.period >= 0 && line.event.length > 0)))
        return TRUE;
    return found.length > 0 && g_str_has_suffix(text, ")") && strpbrk(line.body, "/[") != NULL;
}

static Glance
glance_at(const WeftFileHead *head)
{
    g_auto(GStrv) lines = g_strsplit_set(head->text, "\n", -1);
    Glance glance = {0};
    gboolean is_in_event = FALSE;

    for (GStrv line = lines; *line != NULL && glance.n_understood + glance.n_others < N_RATED_LINES; line++) {
        const char *text = g_strchomp(*line);

        if (glance.host_name == NULL)
            glance.host_name = g_strdup(weft_perf_header_get(text, "hostname"));
        glance.has_header |= weft_perf_header_get(text, "perf version") != NULL;
        if (*text == '#' || *text == '\0')
            continue;
        if (is_event(text, line[1], &glance)) {
            glance.n_understood++;
            is_in_event = TRUE;
        } else if (!is_in_event || !is_frame(text)) {
            glance.n_others++;
        }
    }
    return glance;
}

static WeftRating
rate(const WeftFileHead *head)
{
    Glance glance = glance_at(head);

    g_free(glance.host_name);
    if (glance.n_understood == 0)
        return glance.has_header && glance.n_others == 0 ? WEFT_RATING_POSSIBLE : WEFT_RATING_NO;
    return glance.n_understood >= glance.n_others       ? WEFT_RATING_CERTAIN
           : glance.n_others < 20 * glance.n_understood ? WEFT_RATING_POSSIBLE
                                                        : WEFT_RATING_NO;
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    const char *machine = weft_log_settings_get(head->settings, WEFT_LOG_MACHINE);
    Glance glance = glance_at(head);

    source->settings = machine != NULL ? g_environ_setenv(NULL, WEFT_LOG_MACHINE, machine, TRUE) : NULL;
    source->is_kernel = glance.has_tracepoints;
    source->host_id = glance.host_name;
}

static gboolean
read_source(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    WeftTextInput *input = weft_text_input_open(source->files[0], error);

    if (input == NULL)
        return FALSE;

    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);

    weft_perf_script_read(input, weft_log_settings_get((const char *const *)source->settings, WEFT_LOG_MACHINE), sink);
    return weft_event_sink_finish(sink, "perf-script", error);
}

const WeftReader weft_perf_script_reader = {
    .name = "perf-script", .read = read_source, .rate = rate, .describe = describe};
