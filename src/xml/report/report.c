#include "report.h"

#include "nearest.h"

#include <glib/gi18n-lib.h>

/* Scenarios that are under way when a trace ends are normal, unless they outnumber those that finished. */
#define FEW_SCENARIOS 1000
#define MAX_SIBLINGS_LISTED 8

static char *
dup_path(const WeftXmlReporter *self, WeftAttribute attribute)
{
    GString *path = g_string_new(NULL);

    weft_history_append_path(weft_results_get_history(self->results), attribute, path);
    return g_string_free(path, FALSE);
}

/* Which slot a scenario happened to have is of no interest, so it is given as "*". */
static char *
dup_general_path(const WeftXmlReporter *self, WeftAttribute attribute)
{
    g_autofree char *path = dup_path(self, attribute);
    g_auto(GStrv) parts = g_strsplit(path, "/", 4);

    if (!self->analysis->is_pattern || g_strv_length(parts) < 3 || !g_str_equal(parts[0], "scenarios") ||
        !g_ascii_isdigit(parts[2][0]))
        return g_steal_pointer(&path);
    return g_strjoin("/", parts[0], parts[1], "*", parts[3], NULL);
}

static gboolean
is_attribute(const WeftXmlReporter *self, WeftAttribute attribute)
{
    return attribute != WEFT_ATTRIBUTE_ROOT &&
           attribute < weft_history_get_n_attributes(weft_results_get_history(self->results));
}

static void
report_fault(const WeftXmlReporter *self, const WeftXmlFault *fault)
{
    WeftXmlPlace place = self->analysis->program->sites[fault->site].place;
    g_autofree char *reason = weft_xml_fault_kind_dup_text(fault->kind);
    g_autofree char *path = is_attribute(self, fault->attribute) ? dup_path(self, fault->attribute) : NULL;
    g_autofree char *where = path != NULL ? g_strdup_printf(_("at %lld ns, in “%s”"), (long long)fault->first_ns, path)
                                          : g_strdup_printf(_("at %lld ns"), (long long)fault->first_ns);

    if (fault->kind >= WEFT_XML_REFUSAL_ATTRIBUTES)
        weft_xml_say(self, WEFT_XML_ERROR, place, "%s (%s)", reason, where);
    else
        weft_xml_say(self, WEFT_XML_WARNING, place,
                     ngettext("%s (%llu time, %s)", "%s (%llu times, first %s)", fault->count), reason,
                     (WeftXmlCount)fault->count, where);
}

void
weft_xml_report_trouble(const WeftXmlAnalysis *analysis, const WeftResults *results, GPtrArray *diagnostics)
{
    WeftXmlReporter self = {analysis, results, NULL, diagnostics};
    gsize size = 0;
    const WeftXmlFault *faults = (const WeftXmlFault *)weft_results_get_records(results, WEFT_XML_RECORD_FAULTS, &size);

    for (gsize i = 0; i < size / sizeof *faults; i++) {
        if (faults[i].site < analysis->program->n_sites)
            report_fault(&self, &faults[i]);
    }
}

static gboolean
has_a_value(const WeftHistory *history, WeftAttribute attribute)
{
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, history, attribute, weft_history_get_extent(history, attribute));
    while (weft_interval_iter_next(&iter, &interval)) {
        if (weft_history_get_datum(history, attribute, interval.value).kind != WEFT_DATUM_NULL)
            return TRUE;
    }
    return FALSE;
}

/* The name that was meant is usually beside the one that was read, though it may look nothing like it. */
static char *
dup_sibling_hint(const WeftHistory *history, WeftAttribute attribute)
{
    const char *const bookkeeping[] = {"state", "status", "startTime", NULL};
    WeftAttribute parent = weft_history_get_parent(history, attribute);
    WeftNearest nearest = {weft_history_get_name(history, attribute)};
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;

    for (WeftAttribute other = parent + 1; other < weft_history_get_n_attributes(history); other++) {
        const char *name = weft_history_get_name(history, other);

        if (weft_history_get_parent(history, other) != parent || g_ascii_isdigit(name[0]) ||
            !has_a_value(history, other))
            continue;
        weft_nearest_offer(&nearest, name);
        if (!g_strv_contains(bookkeeping, name) && count++ < MAX_SIBLINGS_LISTED)
            g_string_append_printf(list, "%s%s", count > 1 ? ", " : "", name);
    }
    if (nearest.best != NULL || count == 0 || count > MAX_SIBLINGS_LISTED)
        return weft_nearest_dup_hint(&nearest);
    return g_strdup_printf(_("; written beside it: %s"), list->str);
}

/* For a site that missed every time. */
static void
report_futility(const WeftXmlReporter *self, const WeftXmlSite *site, const WeftXmlTally *tally)
{
    const WeftHistory *history = weft_results_get_history(self->results);
    WeftXmlCount hits = tally->hits;

    if (site->kind == WEFT_XML_SITE_IF)
        weft_xml_say(self, WEFT_XML_WARNING, site->place,
                     ngettext("this <if> was never true, in %llu try", "this <if> was never true, in %llu tries", hits),
                     hits);
    if (!is_attribute(self, tally->unwritten))
        return;

    g_autofree char *path = dup_general_path(self, tally->unwritten);

    if (site->kind == WEFT_XML_SITE_READ) {
        g_autofree char *hint = dup_sibling_hint(history, tally->unwritten);

        weft_xml_say(self, WEFT_XML_WARNING, site->place, _("“%s” is read but never written%s"), path, hint);
    } else if (site->kind == WEFT_XML_SITE_WRITE) {
        weft_xml_say(self, WEFT_XML_WARNING, site->place, _("this change only ever wrote null, as to “%s”"), path);
    } else if (site->kind == WEFT_XML_SITE_ERASE && !has_a_value(history, tally->unwritten)) {
        weft_xml_say(self, WEFT_XML_WARNING, site->place,
                     _("this change only ever wrote null where there was no value, as to “%s”"), path);
    }
}

static void
report_site(const WeftXmlReporter *self, const WeftXmlSite *site, const WeftXmlTally *tally)
{
    WeftXmlCount hits = tally->hits;

    if (site->kind == WEFT_XML_SITE_HANDLER) {
        weft_xml_say(self, WEFT_XML_NOTE, site->place,
                     ngettext("the handler for “%s” fired %llu time", "the handler for “%s” fired %llu times", hits),
                     site->name, hits);
    } else if (site->kind == WEFT_XML_SITE_TRANSITION) {
        weft_xml_say(
            self, WEFT_XML_NOTE, site->place,
            ngettext("the transition to “%s” fired %llu time", "the transition to “%s” fired %llu times", hits),
            site->name, hits);
    } else if (site->kind == WEFT_XML_SITE_TEST) {
        weft_xml_say(self, WEFT_XML_NOTE, site->place,
                     ngettext("the test “%s” held %llu time", "the test “%s” held %llu times", hits), site->name, hits);
    } else if (hits > 0 && tally->misses == hits) {
        report_futility(self, site, tally);
    }
}

static void
report_unfinished(const WeftXmlReporter *self, const WeftXmlFsm *fsm)
{
    const WeftXmlSite *sites = self->analysis->program->sites;
    WeftXmlCount n_finished = self->tallies[fsm->site].hits;

    for (guint i = 0; i < fsm->n_states && fsm->is_multiple; i++) {
        const WeftXmlSite *site = &sites[fsm->states[i].site];
        WeftXmlCount count = self->tallies[fsm->states[i].site].hits;

        if (count > 0)
            weft_xml_say(self, count > n_finished || count > FEW_SCENARIOS ? WEFT_XML_WARNING : WEFT_XML_NOTE,
                         site->place,
                         ngettext("%llu scenario of “%s” never finished, and stayed in “%s”; %llu did",
                                  "%llu scenarios of “%s” never finished, and stayed in “%s”; %llu did", count),
                         count, sites[fsm->site].name, site->name, n_finished);
    }
}

void
weft_xml_report(const WeftXmlAnalysis *analysis, const WeftResults *results, const WeftXmlInput *inputs, guint n_inputs,
                GPtrArray *diagnostics)
{
    const WeftXmlProgram *program = analysis->program;
    WeftXmlReporter self = {analysis, results, NULL, diagnostics};
    gsize size = 0;
    const guint8 *tallies = results != NULL ? weft_results_get_records(results, WEFT_XML_RECORD_TALLIES, &size) : NULL;

    if (size == program->n_sites * sizeof(WeftXmlTally))
        self.tallies = (const WeftXmlTally *)tallies;
    weft_xml_report_lacks(&self, inputs, n_inputs);
    if (self.tallies != NULL) {
        weft_xml_report_trouble(analysis, results, diagnostics);
        for (guint i = 0; i < program->n_sites; i++)
            report_site(&self, &program->sites[i], &self.tallies[i]);
        for (guint i = 0; i < program->n_fsms; i++)
            report_unfinished(&self, &program->fsms[i]);
    }
    weft_xml_diagnostics_sort(diagnostics);
}
