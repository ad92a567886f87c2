#include "runner.h"

#include "scratch.h"
#include "segments.h"
#include "source.h"

#include <unistd.h>

static gboolean
expand_path(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer unused)
{
    g_autofree char *inside = g_match_info_fetch(match, 1);
    g_auto(GStrv) words = g_strsplit(inside, " ", -1);

    for (char **word = words; *word != NULL; word++) {
        if (**word == '%')
            g_string_append(out, "<stateAttribute type='pool'/>");
        else
            g_string_append_printf(out, "<stateAttribute type='%s' value='%s'/>",
                                   **word == '@' ? "eventField" : "constant",
                                   **word == '#' ? "#CurrentScenario" : *word + (**word == '@'));
    }
    return FALSE;
}

static char *
expand(const char *brief)
{
    static const char *const rules[][2] = {
        {"\\[query (\\{.*?\\})([^]]*)\\]", "<stateValue type='query'\\2>\\1</stateValue>"},
        {"\\[(null|delete|eventName|int|long|string|eventField) ([^] =]+)((?: [^]]*)?)\\]",
         "<stateValue type='\\1' value='\\2'\\3/>"},
        {"\\[(null|delete|eventName)([^]]*)\\]", "<stateValue type='\\1'\\2/>"},
        {"<(/?)set>", "<\\1stateChange>"},
        {"<on ", "<eventHandler eventName="},
        {"</on>", "</eventHandler>"},
    };
    g_autofree char *text = g_strdup(brief);
    g_autoptr(GRegex) path = g_regex_new("\\{([^ }][^}]*)\\}", G_REGEX_RAW, 0, NULL);

    for (guint i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rules[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;

        text = g_regex_replace(regex, before, -1, 0, rules[i][1], 0, NULL);
    }
    return g_regex_replace_eval(path, text, -1, 0, 0, expand_path, NULL, NULL);
}

WeftXmlFile *
make_file(const char *body)
{
    g_autofree char *expanded = expand(body);
    g_autofree char *text = NULL;

    if (strstr(body, "<fsm") != NULL) {
        g_auto(GStrv) parts = g_strsplit(expanded, "||", 2);

        text = g_strdup_printf(
            "<tmfxml><pattern id='p' version='1'>%s<patternHandler>%s</patternHandler></pattern></tmfxml>",
            parts[1] != NULL ? parts[0] : "", parts[parts[1] != NULL]);
    } else {
        text = g_strdup_printf("<tmfxml><stateProvider id='p' version='1'>%s</stateProvider></tmfxml>", expanded);
    }
    return weft_xml_file_new_from_bytes("test.xml", text, strlen(text));
}

const WeftXmlAnalysis *
get_analysis(const WeftXmlFile *file)
{
    g_autoptr(GError) error = NULL;
    guint count = 0;
    const WeftXmlAnalysis *analyses = weft_xml_file_get_analyses(file, &count);

    if (!weft_xml_file_check(file, &error))
        fail_msg("%s", error->message);
    assert_int_equal(count, 1);
    return analyses;
}

void
add_events(WeftHandTrace *trace, const char *events)
{
    g_auto(GStrv) lines = g_strsplit(events, ";", -1);

    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*line), " ", 3);
        char *cpu = NULL;
        gint64 time_ns = g_ascii_strtoll(parts[0], &cpu, 10);

        if (g_str_equal(*line, "|"))
            weft_hand_trace_break_chunk(trace);
        else
            weft_hand_trace_add(trace, time_ns, *cpu == '@' ? (int)g_ascii_strtoll(cpu + 1, NULL, 10) : 3, parts[1],
                                parts[2] != NULL ? "%s" : NULL, parts[2]);
    }
}

WeftStore *
make_store(const char *environment, const char *events)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(environment);

    add_events(trace, events);
    return weft_hand_trace_finish(trace);
}

WeftStore *
read_store(char *path)
{
    g_autoptr(GPtrArray) sources = weft_sources_find((const char *[]){path, NULL}, NULL);
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) out = weft_block_writer_new(fd, "store");

    assert_non_null(sources);
    assert_int_equal(sources->len, 1);
    assert_true(weft_source_read(sources->pdata[0], &(WeftReadOptions){0}, out, NULL));
    assert_true(weft_block_writer_seal(out, NULL));

    g_autoptr(WeftBlockFile) file = weft_block_file_open(fd, NULL);

    close(fd);
    g_free(path);
    return weft_store_new(file, NULL, NULL);
}

Runner
runner_start(const WeftXmlFile *file)
{
    const WeftXmlAnalysis *analysis = get_analysis(file);
    Runner self = {weft_scratch_open_file()};

    self.file = weft_block_writer_new(self.fd, "results");
    self.out = weft_results_writer_new(self.file, &weft_xml_schema);
    self.run = weft_xml_run_new(analysis, self.out);
    return self;
}

void
runner_feed(Runner *self, const WeftStore *store, guint chunk)
{
    const WeftChunk *events = weft_store_get_chunk(store, chunk);

    weft_xml_run_feed_rows(self->run, 0, (WeftXmlInput){store}, events->first_event,
                           events->first_event + events->n_events);
}

WeftResults *
runner_finish(Runner *self)
{
    weft_xml_run_finish(self->run);

    WeftResults *results = weft_results_writer_finish(self->out, NULL);

    assert_non_null(results);
    weft_xml_run_free(self->run);
    weft_results_writer_free(self->out);
    weft_block_writer_free(self->file);
    close(self->fd);
    return results;
}

WeftResults *
run_on_store(const WeftXmlFile *file, const WeftStore *store)
{
    Runner runner = runner_start(file);

    for (guint i = 0; i < weft_store_get_n_chunks(store); i++) {
        runner_feed(&runner, store, i);
        assert_true(weft_results_writer_flush(runner.out, NULL));
    }
    return runner_finish(&runner);
}

WeftResults *
run_on_events(const char *body, const char *events)
{
    g_autoptr(WeftXmlFile) file = make_file(body);
    g_autoptr(WeftStore) store = make_store("", events);

    return run_on_store(file, store);
}

WeftAttribute
find_attribute(const WeftResults *results, const char *path)
{
    const WeftHistory *history = weft_results_get_history(results);
    g_autoptr(GString) text = g_string_new(NULL);

    for (WeftAttribute attribute = 1; attribute < weft_history_get_n_attributes(history); attribute++) {
        weft_history_append_path(history, attribute, g_string_truncate(text, 0));
        if (g_str_equal(text->str, path))
            return attribute;
    }
    return WEFT_ATTRIBUTE_ROOT;
}

static void
append_datum(const WeftResults *results, WeftDatum datum, GString *out)
{
    static const char *const suffixes[] = {"~", "", "L", "D", "\""};

    g_string_append(out, datum.kind == WEFT_DATUM_STRING ? "\"" : "");
    weft_datum_append(datum, weft_results_get_strings(results), out);
    g_string_append(out, suffixes[datum.kind]);
}

static GString *
begin_item(GString *out)
{
    return g_string_append(out, out->len > 0 ? ", " : "");
}

char *
dup_intervals(const WeftResults *results, WeftAttribute attribute)
{
    const WeftHistory *history = weft_results_get_history(results);
    GString *out = g_string_new(NULL);
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, history, attribute, weft_history_get_extent(history, attribute));
    while (weft_interval_iter_next(&iter, &interval)) {
        g_string_append_printf(begin_item(out), "%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " ", interval.range.start_ns,
                               interval.range.end_ns - 1);
        append_datum(results, weft_history_get_datum(history, attribute, interval.value), out);
    }
    return g_string_free(out, FALSE);
}

char *
dup_segments(const WeftResults *results)
{
    const WeftSegments *segments = weft_results_get_segments(results);
    GString *out = g_string_new(NULL);

    for (guint64 row = 0; row < weft_segments_get_count(segments); row++) {
        const WeftSegmentSlice *slice = weft_segments_find_slice(segments, row);
        gsize index = row - slice->first_row;
        WeftRange range = weft_segment_slice_get_range(slice, index);

        g_string_append_printf(
            begin_item(out), "%s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT,
            weft_strings_get(weft_results_get_strings(results), weft_column_get(&slice->names, index)), range.start_ns,
            range.end_ns);
        for (guint i = 0; i < weft_segments_get_n_fields(segments); i++) {
            WeftSegmentField field = weft_segment_slice_get_field(slice, i);

            if (weft_segment_field_get(&field, index).kind == WEFT_DATUM_NULL)
                continue;
            g_string_append_printf(out, " %s=", weft_segments_get_field_name(segments, i));
            append_datum(results, weft_segment_field_get(&field, index), out);
        }
    }
    return g_string_free(out, FALSE);
}

char *
dup_diagnostics(const GPtrArray *diagnostics, WeftXmlSeverity least)
{
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < diagnostics->len; i++) {
        const WeftXmlDiagnostic *diagnostic = diagnostics->pdata[i];
        g_autofree char *text = weft_xml_diagnostic_dup_text(diagnostic);

        if (diagnostic->severity >= least)
            g_string_append_printf(out, "%s\n", text + strlen(diagnostic->file) + 1);
    }
    return g_string_free(out, FALSE);
}

char *
dup_report(const WeftXmlFile *file, const WeftStore *store, WeftXmlSeverity least)
{
    g_autoptr(WeftResults) results = run_on_store(file, store);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();

    weft_xml_report(get_analysis(file), results, &(WeftXmlInput){store}, 1, diagnostics);
    return dup_diagnostics(diagnostics, least);
}
