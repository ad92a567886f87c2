#include "xml-catalog.h"

#include "builtins.h"
#include "explorer/state-explorer.h"
#include "hosted-analysis.h"
#include "kernel/kernel-analysis.h"
#include "nearest.h"
#include "segments/segment-outputs.h"
#include "stacks/stack-analysis.h"
#include "stacks/state-stacks.h"
#include "views/view-chart.h"
#include "views/view-timeline.h"

#include <glib/gi18n.h>

typedef struct {
    WeftCatalog *catalog;
    GPtrArray *diagnostics;
    GHashTable *analyses; /* each id to the WeftXmlAnalysis that has it; likewise: */
    GHashTable *call_stacks;
    GHashTable *views;
    GPtrArray *users_analyses; /* of WeftAnalysis: what a view that names none applies to */
} Filler;

static void
note_ids(Filler *self, const WeftXmlFile *file)
{
    guint n_analyses, n_stacks, n_views;
    const WeftXmlAnalysis *analyses = weft_xml_file_get_analyses(file, &n_analyses);
    const WeftXmlCallStack *stacks = weft_xml_file_get_call_stacks(file, &n_stacks);
    const WeftXmlView *views = weft_xml_file_get_views(file, &n_views);

    for (guint i = 0; i < n_analyses; i++)
        g_hash_table_insert(self->analyses, (char *)analyses[i].id, (gpointer)&analyses[i]);
    for (guint i = 0; i < n_stacks; i++)
        g_hash_table_insert(self->call_stacks, (char *)stacks[i].id, (gpointer)&stacks[i]);
    for (guint i = 0; i < n_views; i++)
        g_hash_table_insert(self->views, (char *)views[i].id, (gpointer)&views[i]);
}

static void
refuse_id(Filler *self, const char *file_name, WeftXmlPlace place, const char *id)
{
    weft_xml_diagnostics_add(self->diagnostics, WEFT_XML_ERROR, file_name, place,
                             _("the id “%s” is that of something built into Weft; choose another"), id);
}

static void
warn_of_absence(Filler *self, const char *file_name, WeftXmlPlace place, const char *id)
{
    WeftNearest nearest = {.wanted = id};

    for (const WeftAnalysis *const *analysis = weft_catalog_get_analyses(self->catalog); *analysis != NULL; analysis++)
        weft_nearest_offer(&nearest, *analysis == &weft_kernel_analysis ? WEFT_KERNEL_TREE_ID : (*analysis)->id);

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    weft_xml_diagnostics_add(self->diagnostics, WEFT_XML_WARNING, file_name, place,
                             _("there is no analysis “%s”, so nothing of it is shown%s"), id, hint);
}

static void
add_analyses(Filler *self, const WeftXmlOffer *offer)
{
    guint count;
    const WeftXmlAnalysis *all = weft_xml_file_get_analyses(offer->file, &count);

    for (const WeftXmlAnalysis *xml = all; xml < all + count; xml++) {
        if (g_hash_table_lookup(self->analyses, xml->id) != xml)
            continue;
        if (weft_catalog_find_analysis(self->catalog, xml->id) != NULL) {
            refuse_id(self, xml->file_name, xml->place, xml->id);
            continue;
        }

        const WeftAnalysis *analysis =
            &weft_hosted_analysis_new(self->catalog, xml->id, xml, offer->suits_any_trace)->base;

        weft_catalog_add_analysis(self->catalog, analysis);
        if (!offer->is_shipped)
            g_ptr_array_add(self->users_analyses, (gpointer)analysis);
    }
}

static const WeftHostedAnalysis *
find_hosted(const WeftCatalog *catalog, const WeftXmlAnalysis *xml)
{
    const WeftAnalysis *analysis = weft_catalog_find_analysis(catalog, xml->id);
    const WeftHostedAnalysis *hosted = analysis != NULL ? weft_hosted_analysis_of(analysis) : NULL;

    return hosted != NULL && hosted->xml == xml ? hosted : NULL;
}

static void
contribute_stacks(WeftCatalog *catalog, const WeftXmlCallStack *stack, const WeftHostedAnalysis *hosted)
{
    WeftStateStackRecipe recipe = {{&weft_stack_analysis, &hosted->base},
                                   stack->group_name != NULL ? stack->group_name : hosted->xml->label,
                                   stack->levels,
                                   stack->thread.cpu_path,
                                   stack->thread.level,
                                   stack->thread.takes_value};
    WeftCacheKey key = {0};

    weft_cache_key_add_text(&key, recipe.title);
    weft_cache_key_add_text(&key, recipe.cpu_path != NULL ? recipe.cpu_path : "");
    weft_cache_key_add_number(&key, (guint64)recipe.thread_tier);
    weft_cache_key_add_number(&key, (guint64)recipe.thread_is_in_value);
    for (const char *const *path = recipe.tiers; *path != NULL; path++)
        weft_cache_key_add_text(&key, *path);
    recipe.base.fingerprint = weft_catalog_printf(catalog, "%s", key.hex);
    weft_catalog_add_contribution(catalog, weft_catalog_copy(catalog, &recipe, sizeof recipe));
}

/* A call stack's id is also another name for the states that it reads. */
static void
add_call_stacks(Filler *self, const WeftXmlOffer *offer)
{
    guint count;
    const WeftXmlCallStack *all = weft_xml_file_get_call_stacks(offer->file, &count);

    for (const WeftXmlCallStack *stack = all; stack < all + count; stack++) {
        const WeftXmlAnalysis *xml = g_hash_table_lookup(self->analyses, stack->analysis_id);

        if (xml == NULL)
            warn_of_absence(self, weft_xml_file_get_name(offer->file), stack->place, stack->analysis_id);
        if (xml == NULL || g_hash_table_lookup(self->call_stacks, stack->id) != stack)
            continue;
        if (find_hosted(self->catalog, xml) != NULL)
            contribute_stacks(self->catalog, stack, find_hosted(self->catalog, xml));
        if (weft_catalog_find_analysis(self->catalog, stack->id) == NULL)
            weft_catalog_add_analysis(
                self->catalog, &weft_hosted_analysis_new(self->catalog, stack->id, xml, offer->suits_any_trace)->base);
    }
}

static WeftStateTree *
make_data_tree(WeftResults *results, G_GNUC_UNUSED guint host)
{
    return weft_state_tree_new_for_data(results);
}

static void
add_source(Filler *self, const WeftXmlView *view, WeftXmlReference reference, GArray *sources)
{
    WeftViewSource source = {reference.id, weft_catalog_find_analysis(self->catalog, reference.id), make_data_tree};

    for (guint i = 0; i < sources->len; i++) {
        if (g_str_equal(g_array_index(sources, WeftViewSource, i).id, reference.id))
            return;
    }
    if (source.analysis == NULL || weft_hosted_analysis_of(source.analysis) == NULL) {
        source.make_tree =
            weft_kernel_tree_find_maker(source.analysis == &weft_kernel_analysis ? WEFT_KERNEL_TREE_ID : reference.id);
        source.analysis = &weft_kernel_analysis;
    }
    if (source.make_tree != NULL)
        g_array_append_val(sources, source);
    else
        warn_of_absence(self, view->file_name, reference.place, reference.id);
}

static void
add_entry_sources(Filler *self, const WeftXmlView *view, const WeftXmlEntry *entries, guint count, GArray *sources)
{
    for (const WeftXmlEntry *entry = entries; entry < entries + count; entry++) {
        if (entry->analysis_id != NULL)
            add_source(self, view, (WeftXmlReference){entry->place, entry->analysis_id}, sources);
        if (entry->thread != NULL)
            add_source(self, view, (WeftXmlReference){entry->place, WEFT_KERNEL_TREE_ID}, sources);
        add_entry_sources(self, view, entry->children, entry->n_children, sources);
    }
}

/* NULL if there are none. */
static const WeftAnalysis *const *
list_analyses(WeftCatalog *catalog, const WeftViewSource *sources, guint count)
{
    g_autofree const WeftAnalysis **analyses = g_new0(const WeftAnalysis *, count + 1);

    for (guint i = 0; i < count; i++)
        analyses[i] = sources[i].analysis;
    return count > 0 ? weft_catalog_copy(catalog, analyses, (count + 1) * sizeof(const WeftAnalysis *)) : NULL;
}

static guint64
rate_nothing(G_GNUC_UNUSED const WeftAnalysis *self, G_GNUC_UNUSED const WeftStore *store)
{
    return 0;
}

/* Stands in for the analyses of a view that are nowhere, so that the view says why it is not on offer. */
static const WeftAnalysis *
make_absent(WeftCatalog *catalog, const char *id)
{
    WeftAnalysis absent = {.id = id,
                           .scope = WEFT_PER_EXPERIMENT,
                           .rate = rate_nothing,
                           .missing = N_("No XML file defines it; give the one that does with --xml.")};

    return weft_catalog_copy(catalog, &absent, sizeof absent);
}

static void
add_view(Filler *self, const WeftXmlOffer *offer, const WeftXmlView *xml)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(WeftViewSource));
    WeftViewOutput view = {{xml->id, *xml->label != '\0' ? xml->label : xml->id,
                            .is_on_request = weft_xml_file_is_on_request(offer->file)},
                           xml,
                           .is_shipped = offer->is_shipped};

    for (guint i = 0; i < xml->n_analyses; i++)
        add_source(self, xml, xml->analyses[i], sources);
    for (guint i = 0; xml->n_analyses == 0 && i < self->users_analyses->len; i++)
        add_source(self, xml, (WeftXmlReference){.id = ((const WeftAnalysis *)self->users_analyses->pdata[i])->id},
                   sources);
    if (sources->len == 0)
        g_array_append_vals(sources, &(WeftViewSource){"", make_absent(self->catalog, xml->analyses[0].id)}, 1);
    view.n_head_sources = sources->len;
    add_entry_sources(self, xml, xml->entries, xml->n_entries, sources);
    view.n_sources = sources->len;
    view.sources = weft_catalog_copy(self->catalog, sources->data, sources->len * sizeof(WeftViewSource));
    view.base.description = view.base.title;
    view.base.analyses = list_analyses(self->catalog, view.sources, view.n_head_sources);
    view.base.helpers =
        list_analyses(self->catalog, view.sources + view.n_head_sources, view.n_sources - view.n_head_sources);
    view.base.kind = xml->kind == WEFT_XML_XY ? WEFT_OUTPUT_CHART : WEFT_OUTPUT_TIMELINE;
    if (xml->kind == WEFT_XML_XY)
        view.base.build_chart = weft_view_build_chart;
    else
        view.base.build_timeline = weft_view_build_timeline;
    weft_catalog_add_output(self->catalog, weft_catalog_copy(self->catalog, &view, sizeof view));
}

static void
add_views(Filler *self, const WeftXmlOffer *offer)
{
    guint count;
    const WeftXmlView *all = weft_xml_file_get_views(offer->file, &count);

    for (const WeftXmlView *xml = all; xml < all + count; xml++) {
        if (g_hash_table_lookup(self->views, xml->id) != xml)
            continue;
        if (weft_catalog_find_view(self->catalog, xml->id) != NULL)
            refuse_id(self, xml->file_name, xml->place, xml->id);
        else
            add_view(self, offer, xml);
    }
}

/* After the views, whose ids go first. */
static void
add_derived_outputs(Filler *self, const WeftXmlOffer *offer)
{
    guint count;
    const WeftXmlAnalysis *all = weft_xml_file_get_analyses(offer->file, &count);

    for (const WeftXmlAnalysis *xml = all; xml < all + count; xml++) {
        const WeftHostedAnalysis *hosted = find_hosted(self->catalog, xml);

        if (hosted == NULL)
            continue;

        WeftOutput like = {xml->id, xml->view_label_prefix != NULL ? xml->view_label_prefix : xml->label,
                           .is_on_request = weft_xml_file_is_on_request(offer->file),
                           .analyses = list_analyses(self->catalog, &(WeftViewSource){.analysis = &hosted->base}, 1)};

        if (xml->makes_segments && weft_catalog_find_table(self->catalog, xml->id) != NULL)
            weft_xml_diagnostics_add(self->diagnostics, WEFT_XML_WARNING, xml->file_name, xml->place,
                                     _("there is a table “%s” already, so these segments get none; choose another id"),
                                     xml->id);
        if (xml->makes_segments)
            weft_segment_outputs_add(self->catalog, &like);
        weft_state_explorer_add(self->catalog, &hosted->base, offer->is_shipped ? _(xml->label) : xml->label);
    }
}

WeftCatalog *
weft_xml_catalog_new(const WeftXmlOffer *offers, guint n_offers, GPtrArray *diagnostics)
{
    static void (*const stages[])(Filler *, const WeftXmlOffer *) = {add_analyses, add_call_stacks, add_views,
                                                                     add_derived_outputs};
    g_autoptr(GPtrArray) unwanted = weft_xml_diagnostics_new();
    g_autoptr(GHashTable) analyses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) call_stacks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) views = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) users_analyses = g_ptr_array_new();
    Filler self = {weft_builtins_new_catalog(),
                   diagnostics != NULL ? diagnostics : unwanted,
                   analyses,
                   call_stacks,
                   views,
                   users_analyses};

    g_ptr_array_add(users_analyses, (gpointer)&weft_kernel_analysis);
    for (guint i = 0; i < n_offers; i++)
        note_ids(&self, weft_catalog_keep(self.catalog, weft_xml_file_ref(offers[i].file),
                                          (GDestroyNotify)weft_xml_file_unref));
    for (gsize stage = 0; stage < G_N_ELEMENTS(stages); stage++) {
        for (guint i = 0; i < n_offers; i++)
            stages[stage](&self, &offers[i]);
    }
    return self.catalog;
}

static const WeftViewOutput *
as_view(const WeftOutput *output)
{
    gboolean is_xml = output->kind == WEFT_OUTPUT_CHART ? output->build_chart == weft_view_build_chart
                                                        : output->build_timeline == weft_view_build_timeline;

    return is_xml ? (const WeftViewOutput *)output : NULL;
}

const char *
weft_xml_output_get_file_name(const WeftOutput *output)
{
    const WeftHostedAnalysis *hosted = output->analyses != NULL ? weft_hosted_analysis_of(output->analyses[0]) : NULL;

    return as_view(output) != NULL ? as_view(output)->xml->file_name : hosted != NULL ? hosted->xml->file_name : NULL;
}

gboolean
weft_xml_view_is_blank(const WeftTimeline *timeline, const WeftChart *chart)
{
    const WeftViewRows *rows = timeline != NULL ? weft_view_timeline_get_rows(timeline)
                               : chart != NULL  ? weft_view_chart_get_rows(chart)
                                                : NULL;

    return rows != NULL && weft_view_rows_are_blank(rows);
}

/* Every analysis has its explorer, so the outputs of a file lead to all of its analyses. */
void
weft_xml_catalog_add_analyses(const WeftCatalog *catalog, const WeftXmlFile *file, GPtrArray *analyses)
{
    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++) {
        if (g_strcmp0(weft_xml_output_get_file_name(*output), weft_xml_file_get_name(file)) == 0)
            weft_output_add_analyses(*output, analyses);
    }
}

void
weft_xml_catalog_report(const WeftExperiment *experiment, const WeftXmlFile *file, GPtrArray *diagnostics)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(experiment);
    guint n_analyses, n_views;
    const WeftXmlAnalysis *analyses = weft_xml_file_get_analyses(file, &n_analyses);
    const WeftXmlView *views = weft_xml_file_get_views(file, &n_views);

    for (guint i = 0; i < n_analyses; i++) {
        if (find_hosted(catalog, &analyses[i]) != NULL)
            weft_hosted_analysis_report(find_hosted(catalog, &analyses[i]), experiment, diagnostics);
    }
    for (guint i = 0; i < n_views; i++) {
        const WeftOutput *output = weft_catalog_find_view(catalog, views[i].id);

        if (output != NULL && as_view(output) != NULL && as_view(output)->xml == &views[i])
            weft_view_rows_free(weft_view_rows_new(as_view(output), experiment, diagnostics));
    }
}
