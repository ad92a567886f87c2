#include "report.h"

#include "config.h"
#include "filters/output-filter.h"
#include "findings/findings.h"
#include "html.h"
#include "output-settings.h"
#include "render.h"
#include "text.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

#define PICTURE_WIDTH 1100
#define PICTURE_SCALE 2
#define MAX_PICTURE_HEIGHT 520
#define MAX_EVIDENCE_ROWS 8
#define MAX_OVERVIEW_ROWS 12
#define MAX_TRACES 50

#define THREADS_VIEW "control-flow"

typedef struct {
    const char *id;
    const char *order; /* the column to sort by, largest first; or NULL */
} Listing;

/* The overview has the first of these views that is on offer, and all such tables. */
static const char *const overview_views[] = {"cpu-usage", "call-stack", "spans", "jvm-heap", "mpi-imbalance"};
static const Listing overview_tables[] = {
    {"processes", "running_ns"}, {"cpus"}, {"functions", "self_ns"}, {"requests", "duration_ns"},
    {"event-counts", "count"},
};

typedef struct {
    GString *out;
    WeftExperiment *experiment;
    WeftCatalog *catalog;
    WeftRange range;
} Report;

static void
add_analyses(const WeftOutput *output, GPtrArray *analyses)
{
    if (output != NULL)
        weft_output_add_analyses(output, analyses);
}

GPtrArray *
weft_report_dup_analyses(const WeftCatalog *catalog)
{
    GPtrArray *analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    add_analyses(&weft_findings_output, analyses);
    for (const WeftRule *const *rule = weft_rules; *rule != NULL; rule++) {
        add_analyses(weft_catalog_find_view(catalog, (*rule)->view), analyses);
        add_analyses((*rule)->table != NULL ? weft_catalog_find_table(catalog, (*rule)->table) : NULL, analyses);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(overview_views); i++)
        add_analyses(weft_catalog_find_view(catalog, overview_views[i]), analyses);
    for (gsize i = 0; i < G_N_ELEMENTS(overview_tables); i++)
        add_analyses(weft_catalog_find_table(catalog, overview_tables[i].id), analyses);
    return analyses;
}

/* @output with the settings of @finding; NULL if it is not on offer. Either may be NULL. */
static const WeftOutput *
ask(const Report *self, const WeftOutput *output, const WeftFinding *finding)
{
    g_autoptr(GHashTable) settings =
        output != NULL && finding != NULL ? weft_finding_dup_settings(finding, output, self->experiment) : NULL;

    if (settings != NULL)
        output = weft_catalog_keep(self->catalog, weft_output_new_with(output, settings, NULL),
                                   (GDestroyNotify)weft_output_free);
    return output != NULL && weft_output_check_settings(output, self->experiment, NULL) ? output : NULL;
}

static gboolean
add_picture(const Report *self, WeftRenderRequest request)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    request.width_px = PICTURE_WIDTH;
    request.max_height_px = MAX_PICTURE_HEIGHT;
    request.scale = PICTURE_SCALE;
    request.format = "png";

    g_autoptr(GBytes) png =
        request.views[0] != NULL ? weft_render(self->experiment, &request, "", warnings, NULL) : NULL;

    if (png != NULL)
        weft_html_add_picture(self->out, png, PICTURE_WIDTH, _(request.views[0]->description));
    return png != NULL;
}

static void
add_listing(const Report *self, Listing listing, const WeftFinding *finding, guint max_rows)
{
    const WeftOutput *output = ask(self, weft_catalog_find_table(self->catalog, listing.id), finding);

    if (output == NULL)
        return;

    g_auto(WeftMisfit) misfit = {0};
    g_autoptr(WeftFilter) filter =
        finding != NULL && finding->filter != NULL ? weft_filter_new(finding->filter, self->range, NULL, NULL) : NULL;
    WeftRange range = output->get_range != NULL ? output->get_range(output, self->experiment) : self->range;
    g_autoptr(WeftTable) table = weft_output_filter_table(output, self->experiment, range, filter, &misfit, NULL, NULL);
    guint n_columns = 0;
    const WeftTableColumn *columns = table != NULL ? weft_table_get_columns(table, &n_columns) : NULL;
    g_autofree char *caption = filter != NULL && misfit.error == NULL
                                   ? g_strdup_printf(_("%s, where %s"), _(output->title), finding->filter)
                                   : g_strdup(_(output->title));

    for (guint i = 0; i < n_columns; i++) {
        if (g_strcmp0(columns[i].name, listing.order) == 0)
            weft_table_sort(table, i, TRUE);
    }
    if (table != NULL)
        weft_html_add_table(self->out, table, caption, max_rows, self->experiment);
}

/* Its rule's view, over the threads that it is about. A view with settings has chosen its threads itself. */
static void
add_evidence_picture(const Report *self, const WeftFinding *finding)
{
    const WeftOutput *own = ask(self, weft_catalog_find_view(self->catalog, finding->rule->view), finding);
    gboolean lacks_threads = finding->thread != WEFT_NO_THREAD && own != NULL && own->settings == NULL &&
                             !g_str_equal(own->id, THREADS_VIEW);
    const WeftOutput *threads =
        lacks_threads ? ask(self, weft_catalog_find_view(self->catalog, THREADS_VIEW), NULL) : NULL;
    WeftThreadId cast[WEFT_MAX_FINDING_PARTIES + 1] = {finding->thread};

    memcpy(cast + 1, finding->parties, sizeof finding->parties);
    add_picture(self, (WeftRenderRequest){
                          .views = (const WeftOutput *[]){own, threads, NULL},
                          .range = finding->context,
                          .cast = cast,
                          .n_cast = finding->thread != WEFT_NO_THREAD ? G_N_ELEMENTS(cast) : 0,
                          .has_mark = finding->range.start_ns > finding->context.start_ns ||
                                      finding->range.end_ns < finding->context.end_ns,
                          .mark = finding->range,
                      });
}

/* What was written from @start on gives way to a link, if an earlier finding has the same. @shown has their numbers, by
 * a digest of their evidence. */
static void
show_once(const Report *self, gsize start, guint number, GHashTable *shown, const char *words)
{
    if (self->out->len == start)
        return;

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, self->out->str + start, -1);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(shown, digest));

    if (earlier == 0)
        g_hash_table_insert(shown, g_steal_pointer(&digest), GUINT_TO_POINTER(number));
    else
        weft_html_printf(g_string_truncate(self->out, start),
                         "<p class=\"dim\">%s <a href=\"#finding-%u\">%u</a>.</p>\n", words, earlier, earlier);
}

static void
add_evidence(const Report *self, const WeftFinding *finding, guint number, GHashTable *shown)
{
    gsize start = self->out->len;

    add_evidence_picture(self, finding);
    /* Translators: its number follows. */
    show_once(self, start, number, shown, _("The picture is that of finding"));
    start = self->out->len;
    if (finding->rule->table != NULL)
        add_listing(self, (Listing){finding->rule->table, finding->rule->order}, finding, MAX_EVIDENCE_ROWS);
    /* Translators: its number follows. */
    show_once(self, start, number, shown, _("The table is that of finding"));
}

static void
add_finding(const Report *self, const WeftFinding *finding, guint number, GHashTable *shown)
{
    g_autofree char *cost = weft_format_quantity((double)finding->cost_ns, "ns");
    g_autofree char *start = weft_html_dup_offset(self->experiment, finding->range.start_ns);
    g_autofree char *note = g_strdup_printf(_("cost %s, at %s"), cost, start);
    g_autofree char *advice = g_strdup_printf(_("Try: %s"), finding->advice);

    weft_html_printf(self->out,
                     "<section id=\"finding-%u\" class=\"%s\">\n<h2>%u. %s <small>%s</small></h2>\n<p>%s</p>\n<p "
                     "class=\"advice\">%s</p>\n",
                     number, finding->rule->kind, number, _(finding->rule->title), note, finding->summary, advice);
    add_evidence(self, finding, number, shown);
    g_string_append(self->out, "</section>\n");
}

static void
add_findings(const Report *self)
{
    g_autoptr(GArray) findings = weft_findings_list(self->experiment, self->range, NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    weft_html_printf(self->out, "<h2>%s</h2>\n", _("Findings"));
    if (findings->len == 0) {
        weft_html_printf(self->out, "<p>%s</p>\n", _("Nothing stands out in what was recorded."));
        return;
    }
    weft_html_printf(self->out,
                     "<table class=\"ranking\">\n<tr><th class=\"number\">%s</th><th>%s</th><th>%s</th></tr>\n",
                     _("Cost"), _("Kind"), _("Finding"));
    for (guint i = 0; i < findings->len; i++) {
        const WeftFinding *finding = &g_array_index(findings, WeftFinding, i);
        g_autofree char *cost = weft_format_quantity((double)finding->cost_ns, "ns");

        weft_html_printf(self->out,
                         "<tr><td class=\"number\">%s</td><td><a href=\"#finding-%u\">%s</a></td><td>%s</td></tr>\n",
                         cost, i + 1, _(finding->rule->title), finding->summary);
    }
    g_string_append(self->out, "</table>\n");
    for (guint i = 0; i < findings->len; i++)
        add_finding(self, &g_array_index(findings, WeftFinding, i), i + 1, shown);
}

static void
add_traces(const Report *self)
{
    static const WeftTableColumn columns[] = {
        {"trace", N_("Trace"), WEFT_COLUMN_TEXT},    {"host", N_("Host"), WEFT_COLUMN_TEXT},
        {"format", N_("Format"), WEFT_COLUMN_TEXT},  {"kernel", N_("Kernel"), WEFT_COLUMN_TEXT},
        {"events", N_("Events"), WEFT_COLUMN_COUNT}, {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    };
    g_autoptr(WeftTable) table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < weft_experiment_get_n_traces(self->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self->experiment, i);

        weft_table_append(table, (const WeftTableCell[]){
                                     weft_table_text(trace->name),
                                     weft_table_text(weft_experiment_get_host(self->experiment, trace->host)->name),
                                     weft_table_text(weft_store_get_info(trace->store)->format),
                                     weft_table_text(weft_store_get_environment(trace->store, "kernel_release")),
                                     weft_table_integer((gint64)weft_store_get_n_events(trace->store)),
                                     weft_table_integer(weft_range_length(weft_trace_get_range(trace))),
                                 });
    }
    weft_html_add_table(self->out, table, _("Traces"), MAX_TRACES, self->experiment);
}

static void
add_overview(const Report *self)
{
    weft_html_printf(self->out, "<h2>%s</h2>\n", _("Overview"));
    for (gsize i = 0; i < G_N_ELEMENTS(overview_views); i++) {
        const WeftOutput *view = ask(self, weft_catalog_find_view(self->catalog, overview_views[i]), NULL);

        if (add_picture(self, (WeftRenderRequest){(const WeftOutput *[]){view, NULL}, self->range}))
            break;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(overview_tables); i++)
        add_listing(self, overview_tables[i], NULL, MAX_OVERVIEW_ROWS);
    add_traces(self);
}

static void
add_heading(const Report *self)
{
    g_autofree char *name = weft_text_dup_printable(weft_experiment_get_name(self->experiment));
    g_autofree char *length = weft_format_duration(weft_range_length(self->range));
    g_autofree char *start = weft_format_time(self->range.start_ns, weft_experiment_has_wall_clock(self->experiment)
                                                                        ? WEFT_TIME_DATE_AND_TIME
                                                                        : WEFT_TIME_SECONDS);
    g_autofree char *about = g_strdup_printf(_("%s from %s. A report by Weft %s."), length, start, WEFT_VERSION);

    weft_html_begin(self->out, name);
    weft_html_printf(self->out, "<h1>%s</h1>\n<p class=\"dim\">%s</p>\n", name, about);
    for (const char *const *warning = weft_experiment_get_warnings(self->experiment); *warning != NULL; warning++) {
        g_autofree char *text = weft_text_dup_printable(*warning);

        weft_html_printf(self->out, "<p class=\"warning\">%s</p>\n", text);
    }
}

char *
weft_report_dup_html(WeftExperiment *experiment, WeftRange range)
{
    Report self = {g_string_new(NULL), experiment, weft_experiment_get_catalog(experiment), range};

    add_heading(&self);
    add_findings(&self);
    add_overview(&self);
    weft_html_end(self.out);
    return g_string_free(self.out, FALSE);
}
