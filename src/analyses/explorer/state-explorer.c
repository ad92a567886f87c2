#include "state-explorer.h"

#include "kin.h"

#include <glib/gi18n.h>

/* Deeper rows of a larger tree start folded. */
#define MAX_UNFOLDED_ROWS 60

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
} Explorer;

static void
explorer_clear(WeftTimeline *timeline)
{
    weft_experiment_unref(((Explorer *)timeline)->experiment);
}

static WeftSwatch
get_swatch(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    WeftValueKind kind = weft_history_get_type(row->history, row->attribute)->value_kind;

    if ((kind == WEFT_VALUE_STATE || kind == WEFT_VALUE_DATUM) && interval.value == WEFT_STATE_NONE)
        return (WeftSwatch){0};

    g_autofree char *label = weft_timeline_dup_value_text(timeline, row, interval);

    return (WeftSwatch){g_str_hash(label), WEFT_OPAQUE, .is_keyed = TRUE};
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    WeftValueKind kind = weft_history_get_type(row->history, row->attribute)->value_kind;
    WeftDatumKind datum_kind = kind == WEFT_VALUE_INTEGER ? WEFT_DATUM_LONG : WEFT_DATUM_STRING;
    g_autoptr(GString) path = g_string_new(NULL);
    g_autofree char *text = weft_timeline_dup_value_text(timeline, row, interval);

    if (kind == WEFT_VALUE_DATUM)
        datum_kind = weft_history_get_datum(row->history, row->attribute, interval.value).kind;
    weft_history_append_path(row->history, row->attribute, path);
    weft_facts_add_datum(facts, path->str, datum_kind, text);
}

static const WeftTimelineClass explorer_class = {
    .clear = explorer_clear,
    .add_facts = add_facts,
    .get_swatch = get_swatch,
    .dup_label = weft_timeline_dup_value_text,
};

static gboolean
is_ever_set(const WeftHistory *history, WeftAttribute attribute)
{
    WeftRange extent = weft_history_get_extent(history, attribute);
    WeftInterval first;

    return weft_history_get_at(history, attribute, extent.start_ns, &first) &&
           (weft_history_get_type(history, attribute) != &weft_datum_type || first.value != WEFT_STATE_NONE ||
            first.range.end_ns < extent.end_ns);
}

/* @like has what all rows of the part share, with the row to hang them under as its parent. */
static void
add_tree(WeftTimeline *timeline, const WeftHistory *history, WeftRow like)
{
    g_autofree WeftKin *kin = weft_history_dup_kin(history);
    g_autofree guint *rows = g_new(guint, weft_history_get_n_attributes(history));
    gboolean is_large = weft_history_get_n_attributes(history) > MAX_UNFOLDED_ROWS;

    rows[WEFT_ATTRIBUTE_ROOT] = like.parent;
    for (WeftAttribute at = kin[WEFT_ATTRIBUTE_ROOT].first_child; at != WEFT_ATTRIBUTE_ROOT;) {
        WeftAttribute parent = weft_history_get_parent(history, at);
        WeftRow row = like;

        row.key += at;
        row.name = weft_history_get_name(history, at);
        row.parent = rows[parent];
        row.starts_collapsed = is_large && parent != WEFT_ATTRIBUTE_ROOT;
        row.history = is_ever_set(history, at) ? history : NULL;
        row.attribute = at;
        rows[at] = weft_timeline_add_row(timeline, row);
        if (kin[at].first_child != WEFT_ATTRIBUTE_ROOT) {
            at = kin[at].first_child;
            continue;
        }
        while (at != WEFT_ATTRIBUTE_ROOT && kin[at].next_sibling == WEFT_ATTRIBUTE_ROOT)
            at = weft_history_get_parent(history, at);
        at = kin[at].next_sibling;
    }
}

static WeftTimeline *
build_explorer(const WeftOutput *output, WeftExperiment *experiment)
{
    Explorer *self = (Explorer *)weft_timeline_new(&explorer_class, sizeof *self);
    const WeftAnalysis *analysis = output->analyses[0];
    gboolean has_headings = weft_analysis_count_results(analysis, experiment) > 1;

    self->experiment = weft_experiment_ref(experiment);
    for (guint part = 0; part < weft_analysis_count_parts(analysis, experiment); part++) {
        const WeftResults *results = weft_experiment_get_results(experiment, analysis, part);
        WeftRow row = {
            .key = (guint64)part << 32,
            .name = weft_analysis_get_part_name(analysis, experiment, part),
            .parent = WEFT_NO_ROW,
            .host = weft_analysis_get_part_host(analysis, experiment, part),
            .style = WEFT_ROW_LABELLED_VALUES,
        };

        if (results == NULL)
            continue;
        row.parent = has_headings ? weft_timeline_add_row(&self->base, row) : WEFT_NO_ROW;
        add_tree(&self->base, weft_results_get_history(results), row);
    }
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

void
weft_state_explorer_add(WeftCatalog *catalog, const WeftAnalysis *analysis, const char *label)
{
    WeftOutput output = {
        .id = weft_catalog_printf(catalog, "%s-states", analysis->id),
        .title = weft_catalog_printf(catalog, _("%s: All States"), label),
        .description = N_("Every attribute of the analysis"),
        .kind = WEFT_OUTPUT_TIMELINE,
        .is_on_request = TRUE,
        .analyses = weft_catalog_copy(catalog, WEFT_ANALYSES(analysis), 2 * sizeof(const WeftAnalysis *)),
        .build_timeline = build_explorer,
    };

    weft_catalog_offer(catalog, &output);
}
