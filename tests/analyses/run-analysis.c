#include "run-analysis.h"

#include "scratch.h"

#include <unistd.h>

static gboolean
feed_views(const WeftAnalysis *analysis, WeftPass *pass, WeftResultsWriter *out, const WeftStore *const *views)
{
    WeftFedTrace trace = {*views};

    if (analysis->begin_trace != NULL)
        analysis->begin_trace(pass, &trace);
    for (guint chunk = 0; *views != NULL; views++) {
        for (trace.store = *views; chunk < weft_store_get_n_chunks(trace.store); chunk++) {
            g_assert_true(analysis->feed(pass, &trace, chunk, NULL));
            g_assert_true(weft_results_writer_flush(out, NULL));
        }
    }
    return analysis->end_trace == NULL || analysis->end_trace(pass, &trace);
}

/* @earlier is a whole trace to read first, or NULL. */
static WeftResults *
run(const WeftAnalysis *analysis, const WeftStore *earlier, const WeftStore *const *views)
{
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) file = weft_block_writer_new(fd, "results");
    g_autoptr(WeftResultsWriter) out = weft_results_writer_new(file, analysis->schema);
    g_autofree const char **arguments = g_new(const char *, analysis->n_parameters);
    WeftResults *results = NULL;

    for (guint i = 0; i < analysis->n_parameters; i++)
        arguments[i] = analysis->parameters[i].choices[0];

    WeftPass *pass = analysis->pass_new(&(WeftPassSetup){analysis, out, arguments});

    g_assert_true(earlier == NULL || feed_views(analysis, pass, out, (const WeftStore *[]){earlier, NULL}));
    if (feed_views(analysis, pass, out, views)) {
        analysis->finish(pass);
        results = weft_results_writer_finish(out, NULL);
    }
    analysis->pass_free(pass);
    close(fd);
    return results;
}

WeftResults *
weft_run_analysis_streaming(const WeftAnalysis *analysis, const WeftStore *const *views)
{
    return run(analysis, NULL, views);
}

WeftResults *
weft_run_analysis_on_both(const WeftAnalysis *analysis, const WeftStore *earlier, const WeftStore *later)
{
    return run(analysis, earlier, (const WeftStore *[]){later, NULL});
}

WeftResults *
weft_run_analysis(const WeftAnalysis *analysis, const WeftStore *store)
{
    WeftResults *results = weft_run_analysis_streaming(analysis, (const WeftStore *[]){store, NULL});

    g_assert_nonnull(results);
    return results;
}
