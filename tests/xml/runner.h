/* runner.h: writes analyses briefly, runs them with no loader and no cache, and reads their results as text.
 *
 * In the brief form, {a @b # %} is a path of a constant, a field, #CurrentScenario and a pool; [T V attributes] is a
 * stateValue, and [query {…}] nests a path; <set> is <stateChange>, and <on "N"> a handler of the event N. */
#pragma once

#include "hand-trace.h"
#include "testing.h"
#include "xml-report.h"

/* @body is that of a stateProvider, or of a patternHandler if it has an <fsm>. What comes before "||" is put in the
 * pattern itself. The body's first line is the file's. */
WeftXmlFile *make_file(const char *body);
const WeftXmlAnalysis *get_analysis(const WeftXmlFile *file);

/* Events such as "10 open fd=3; 20 close", on CPU 3 unless the time is followed by another: "10@1". "|" ends a chunk.
 */
void add_events(WeftHandTrace *trace, const char *events);
WeftStore *make_store(const char *environment, const char *events);

/* The one trace at @path, which this takes. */
WeftStore *read_store(char *path);

/* A run into a scratch file. */
typedef struct {
    int fd;
    WeftBlockWriter *file;
    WeftResultsWriter *out;
    WeftXmlRun *run;
} Runner;

Runner runner_start(const WeftXmlFile *file);
void runner_feed(Runner *self, const WeftStore *store, guint chunk);
WeftResults *runner_finish(Runner *self);
WeftResults *run_on_store(const WeftXmlFile *file, const WeftStore *store);
WeftResults *run_on_events(const char *body, const char *events);

/* The root if there is none. */
WeftAttribute find_attribute(const WeftResults *results, const char *path);

/* With inclusive ends: 10-19 ~, 20-29 1, 30-39 2L, 40-49 2.5D, 50-60 "text" */
char *dup_intervals(const WeftResults *results, WeftAttribute attribute);

/* Like: run 20-25 d="5", gap 20-50 */
char *dup_segments(const WeftResults *results);

/* One a line, without the file's name. */
char *dup_diagnostics(const GPtrArray *diagnostics, WeftXmlSeverity least);
char *dup_report(const WeftXmlFile *file, const WeftStore *store, WeftXmlSeverity least);

#define assert_text(text, expected)                                                                                    \
    do {                                                                                                               \
        g_autofree char *actual_text = (text);                                                                         \
        assert_string_equal(actual_text, expected);                                                                    \
    } while (0)

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        g_autofree char *whole_text = (text);                                                                          \
        if (strstr(whole_text, part) == NULL)                                                                          \
            fail_msg("“%s” is not in “%s”", part, whole_text);                                                         \
    } while (0)

#define assert_states(results, path, expected)                                                                         \
    assert_text(dup_intervals(results, find_attribute(results, path)), expected)
#define assert_segments(results, expected) assert_text(dup_segments(results), expected)
