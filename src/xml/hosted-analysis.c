#include "hosted-analysis.h"

#include "compile/program.h"
#include "errors.h"
#include "xml-needs.h"

#include <glib/gi18n.h>

/* Raise it whenever the same file gives other results. */
#define LANGUAGE_VERSION 2

#define MAX_NAMED_EVENTS 3

typedef struct {
    WeftPass base;
    WeftXmlRun *run;
} Pass;

static guint64
rate(const WeftAnalysis *analysis, const WeftStore *store)
{
    const WeftHostedAnalysis *self = (const WeftHostedAnalysis *)analysis;
    WeftXmlFit fit = weft_xml_analysis_fit(self->xml, store);

    return fit == WEFT_XML_FITS || (fit == WEFT_XML_WRONG_TYPE && self->suits_any_trace);
}

static WeftPass *
pass_new(const WeftPassSetup *setup)
{
    Pass *pass = g_new(Pass, 1);

    *pass = (Pass){{setup->analysis}, weft_xml_run_new(((const WeftHostedAnalysis *)setup->analysis)->xml, setup->out)};
    return &pass->base;
}

static void
pass_free(WeftPass *pass)
{
    weft_xml_run_free(((Pass *)pass)->run);
    g_free(pass);
}

static gboolean
feed_merged(WeftPass *pass, const WeftFedTrace *trace, guint chunk, guint first, guint end, GError **error)
{
    WeftXmlRun *run = ((Pass *)pass)->run;
    guint64 base = weft_store_get_chunk(trace->store, chunk)->first_event;

    weft_xml_run_feed_rows(run, trace->number, (WeftXmlInput){trace->store, trace->shift_ns}, base + first, base + end);
    if (weft_xml_run_get_failure(run) == NULL)
        return TRUE;
    g_propagate_error(error, g_error_copy(weft_xml_run_get_failure(run)));
    return FALSE;
}

static gboolean
feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, GError **error)
{
    return feed_merged(pass, trace, chunk, 0, weft_store_get_chunk(trace->store, chunk)->n_events, error);
}

static void
publish(WeftPass *pass)
{
    weft_xml_run_publish(((Pass *)pass)->run);
}

static void
finish(WeftPass *pass)
{
    weft_xml_run_finish(((Pass *)pass)->run);
}

static void
add_warnings(const WeftAnalysis *analysis, const WeftResults *results, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();

    weft_xml_report_trouble(((const WeftHostedAnalysis *)analysis)->xml, results, diagnostics);
    for (guint i = 0; i < diagnostics->len; i++) {
        const WeftXmlDiagnostic *one = diagnostics->pdata[i];

        g_ptr_array_add(warnings,
                        g_strdup_printf("%s:%u:%u: %s", one->file, one->place.line, one->place.column, one->message));
    }
}

/* Of WeftXmlInput: the traces that the run of @part read, or with @takes_all might have. Fills @traces in step. */
static GArray *
list_inputs(const WeftAnalysis *analysis, const WeftExperiment *experiment, guint part, gboolean takes_all,
            GArray *traces)
{
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(WeftXmlInput));

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (takes_all || ((analysis->scope == WEFT_PER_EXPERIMENT || i == part) && rate(analysis, trace->store) > 0)) {
            g_array_append_vals(inputs, &(WeftXmlInput){trace->store, trace->shift_ns}, 1);
            if (traces != NULL)
                g_array_append_val(traces, i);
        }
    }
    return inputs;
}

static gboolean
find_cause(const WeftAnalysis *analysis, const WeftCauseQuestion *question, WeftCause *cause, GError **error)
{
    const WeftXmlAnalysis *xml = ((const WeftHostedAnalysis *)analysis)->xml;
    g_autoptr(GArray) traces = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) inputs = list_inputs(analysis, question->experiment, question->part, FALSE, traces);
    WeftXmlCause found;

    if (!weft_xml_find_cause(xml, (const WeftXmlInput *)inputs->data, inputs->len, question->attribute,
                             question->time_ns, &found, question->cancellable, error))
        return FALSE;
    if (!found.is_known) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _("nothing had set it by then"));
        return FALSE;
    }
    *cause = (WeftCause){g_array_index(traces, guint, found.trace), found.row, xml->file_name, found.place.line,
                         found.place.column};
    return TRUE;
}

static void
add_example(GPtrArray *names, const char *text)
{
    g_autoptr(GString) name = g_string_new(text);

    g_string_replace(name, "*", _("NAME"), 0);
    if (name->len > 0 && !weft_event_name_is_of_excerpt(text) && names->len < MAX_NAMED_EVENTS &&
        !g_ptr_array_find_with_equal_func(names, name->str, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name->str));
}

/* Plain names are easier to read than patterns, which are given only for want of those. */
static char *
dup_examples(const WeftXmlProgram *program)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (guint i = 0; i < program->n_selectors; i++) {
        const char *text = program->selectors[i]->text;
        g_auto(GStrv) choices = g_strsplit(text, "|", strpbrk(text, "([") != NULL ? 1 : -1);

        for (char **choice = choices; *choice != NULL; choice++)
            add_example(strpbrk(*choice, "*?+([{\\") != NULL ? patterns : plain, *choice);
    }
    return g_strjoinv(", ", (char **)(plain->len > 0 ? plain : patterns)->pdata);
}

static const char *
describe_needs(WeftCatalog *catalog, const WeftXmlAnalysis *xml)
{
    g_autofree char *list = dup_examples(xml->program);

    if (xml->trace_types[0] == NULL)
        return weft_catalog_printf(catalog, _("It needs events such as %s."), list);
    return weft_catalog_printf(catalog,
                               _("It needs events such as %s, in a trace of a <traceType> that it names; "
                                 "--any-trace takes any."),
                               list);
}

const WeftHostedAnalysis *
weft_hosted_analysis_new(WeftCatalog *catalog, const char *id, const WeftXmlAnalysis *xml, gboolean suits_any_trace)
{
    WeftHostedAnalysis self = {
        .base =
            {
                .id = id,
                .version = LANGUAGE_VERSION,
                .fingerprint = xml->fingerprint.hex,
                .scope = xml->is_experiment_wide ? WEFT_PER_EXPERIMENT : WEFT_PER_TRACE,
                .schema = &weft_xml_schema,
                .missing = describe_needs(catalog, xml),
                .events = weft_xml_find_event_needs(xml, catalog),
                .rate = rate,
                .pass_new = pass_new,
                .pass_free = pass_free,
                .feed = feed,
                .feed_merged = feed_merged,
                .publish = publish,
                .finish = finish,
                .add_warnings = add_warnings,
                .find_cause = find_cause,
            },
        .xml = xml,
        .suits_any_trace = suits_any_trace,
    };

    return weft_catalog_copy(catalog, &self, sizeof self);
}

const WeftHostedAnalysis *
weft_hosted_analysis_of(const WeftAnalysis *analysis)
{
    return analysis->rate == rate ? (const WeftHostedAnalysis *)analysis : NULL;
}

static void
report_wrong_types(const WeftHostedAnalysis *self, const WeftExperiment *experiment, GPtrArray *diagnostics)
{
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (weft_xml_analysis_fit(self->xml, trace->store) == WEFT_XML_WRONG_TYPE) {
            weft_xml_diagnostics_add(diagnostics, WEFT_XML_WARNING, self->xml->file_name, self->xml->place,
                                     _("“%s” has events for it, but is not of a <traceType> that it names; remove "
                                       "those, or give --any-trace"),
                                     trace->name);
            return;
        }
    }
}

void
weft_hosted_analysis_report(const WeftHostedAnalysis *self, const WeftExperiment *experiment, GPtrArray *diagnostics)
{
    const WeftAnalysis *analysis = &self->base;
    guint n_results = weft_analysis_count_results(analysis, experiment);

    if (n_results == 0) {
        g_autoptr(GArray) inputs = list_inputs(analysis, experiment, 0, TRUE, NULL);

        weft_xml_report(self->xml, NULL, (const WeftXmlInput *)inputs->data, inputs->len, diagnostics);
        if (!self->suits_any_trace)
            report_wrong_types(self, experiment, diagnostics);
    }
    for (guint part = 0; part < weft_analysis_count_parts(analysis, experiment); part++) {
        const WeftResults *results = weft_experiment_get_results(experiment, analysis, part);

        if (results == NULL)
            continue;

        g_autoptr(GArray) inputs = list_inputs(analysis, experiment, part, FALSE, NULL);
        g_autoptr(GPtrArray) own = weft_xml_diagnostics_new();

        weft_xml_report(self->xml, results, (const WeftXmlInput *)inputs->data, inputs->len, own);
        for (guint i = 0; i < own->len; i++) {
            const WeftXmlDiagnostic *one = own->pdata[i];

            weft_xml_diagnostics_add(diagnostics, one->severity, one->file, one->place,
                                     n_results > 1 ? "%s (%s)" : "%s", one->message,
                                     weft_analysis_get_part_name(analysis, experiment, part));
        }
    }
}
