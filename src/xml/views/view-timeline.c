#include "view-timeline.h"

#include "row-readings.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LEGEND_ITEMS 24
#define FAINTEST_SHADE 48
#define LONE_SHARE 0.3 /* of a scale's only number, which is neither high nor low */
#define SEVERAL_VALUES_COLOUR 0x9a9ea6

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment; /* whose catalog keeps the view alive */
    const WeftXmlView *xml;
    WeftViewRows *rows;    /* in step with those of the timeline */
    GHashTable *by_number; /* the view's WeftXmlDefinedValue items */
    GHashTable *by_text;   /* likewise */
    GHashTable *shades;    /* each entry that has one, to the WeftExtremes of its rows */
    GHashTable *lines;     /* each WeftViewRow that has one, to its Line */
} ViewTimeline;

typedef struct {
    WeftStepLine base;
    WeftRowReadings numbers;
} Line;

static void
line_free(gpointer data)
{
    weft_number_track_free(((Line *)data)->base.track);
    g_free(data);
}

static void
timeline_clear(WeftTimeline *timeline)
{
    ViewTimeline *self = (ViewTimeline *)timeline;

    g_hash_table_unref(self->lines);
    g_hash_table_unref(self->shades);
    g_hash_table_unref(self->by_text);
    g_hash_table_unref(self->by_number);
    weft_view_rows_free(self->rows);
    weft_experiment_unref(self->experiment);
}

static const WeftViewRow *
get_view_row(const ViewTimeline *self, const WeftRow *row)
{
    return weft_view_rows_get(self->rows, (guint)(row - weft_timeline_get_row(&self->base, 0)));
}

/* Numbers are cut to 32 bits. */
static const WeftXmlDefinedValue *
find_defined(const ViewTimeline *self, const WeftStateTree *tree, WeftDatum datum)
{
    if (datum.kind == WEFT_DATUM_STRING)
        return g_hash_table_lookup(self->by_text,
                                   weft_strings_get(weft_results_get_strings(tree->results), (guint64)datum.integer));
    if (datum.kind == WEFT_DATUM_DOUBLE)
        return ABS(datum.real) < G_MAXINT32 ? g_hash_table_lookup(self->by_number, GINT_TO_POINTER((int)datum.real))
                                            : NULL;
    return g_hash_table_lookup(self->by_number, GINT_TO_POINTER((gint32)datum.integer));
}

static char *
label_datum(const ViewTimeline *self, const WeftViewRow *row, WeftDatum datum)
{
    const WeftXmlDefinedValue *defined = row->entry->has_shade ? NULL : find_defined(self, row->tree, datum);
    double number = weft_state_tree_to_number(row->tree, datum);

    if (defined != NULL && datum.kind != WEFT_DATUM_NULL)
        return g_strdup(defined->name);
    if (row->entry->unit != NULL && !isnan(number))
        return weft_format_quantity(number, row->entry->unit);
    if (datum.kind == WEFT_DATUM_LONG && !row->entry->has_shade)
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)datum.integer);
    return weft_state_tree_dup_text(row->tree, datum);
}

/* Trace Compass's choice, so that a state has the colour that its users know: Java's hash of the label, stirred. */
static WeftSwatch
colour_by_label(const char *label)
{
    static const guint32 seeds[] = {0x0000ff, 0xff0000, 0x00ff00, 0xff00ff, 0x00ffff, 0xffff00, 0x000000, 0xf07300};
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
    guint32 hash = 0;

    for (const gunichar2 *unit = units; unit != NULL && *unit != 0; unit++)
        hash = 31 * hash + *unit;
    return (WeftSwatch){(hash & 0xffffff) ^ seeds[(hash >> 31 != 0 ? 0 - hash : hash) % 8], WEFT_OPAQUE};
}

static WeftSwatch
colour_defined(const WeftXmlDefinedValue *defined)
{
    if (defined->is_blank)
        return (WeftSwatch){0};
    return defined->has_color ? (WeftSwatch){defined->color, WEFT_OPAQUE} : colour_by_label(defined->name);
}

static WeftSwatch
colour_number(const ViewTimeline *self, const WeftXmlEntry *entry, double number)
{
    const WeftExtremes *scale = g_hash_table_lookup(self->shades, entry);
    double share = scale->high > scale->low ? (number - scale->low) / (scale->high - scale->low) : LONE_SHARE;

    if (!isfinite(share))
        return (WeftSwatch){0};
    return (WeftSwatch){entry->shade, (guint16)(FAINTEST_SHADE + CLAMP(share, 0, 1) * (WEFT_OPAQUE - FAINTEST_SHADE))};
}

static WeftSwatch
colour_datum(const ViewTimeline *self, const WeftViewRow *row, WeftDatum datum)
{
    if (datum.kind == WEFT_DATUM_NULL)
        return (WeftSwatch){0};
    if (row->entry->has_shade)
        return colour_number(self, row->entry, weft_state_tree_to_number(row->tree, datum));

    const WeftXmlDefinedValue *defined = find_defined(self, row->tree, datum);
    g_autofree char *label = defined == NULL ? label_datum(self, row, datum) : NULL;

    return defined != NULL ? colour_defined(defined) : colour_by_label(label);
}

static WeftSwatch
get_swatch(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftViewRow *about = get_view_row((const ViewTimeline *)timeline, row);
    WeftDatum datum = weft_state_tree_read(about->tree, about->display, interval);

    if (weft_range_is_empty(interval.range) && weft_datum_equal(datum, weft_datum_string(0)) &&
        weft_history_get_type(row->history, row->attribute)->value_kind == WEFT_VALUE_STATE)
        return (WeftSwatch){SEVERAL_VALUES_COLOUR, WEFT_OPAQUE};
    return colour_datum((const ViewTimeline *)timeline, about, datum);
}

static char *
dup_label(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const WeftViewRow *about = get_view_row((const ViewTimeline *)timeline, row);

    return label_datum((const ViewTimeline *)timeline, about,
                       weft_state_tree_read(about->tree, about->display, interval));
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const WeftViewRow *about = get_view_row((const ViewTimeline *)timeline, row);
    g_autoptr(GString) path = g_string_new(NULL);
    WeftDatum datum = weft_state_tree_read(about->tree, about->display, interval);
    g_autofree char *text = weft_state_tree_dup_text(about->tree, datum);

    weft_state_tree_append_path(about->tree, about->display, path);
    weft_facts_add_datum(facts, path->str, datum.kind, text);
}

static const WeftTimelineClass timeline_class = {
    .clear = timeline_clear,
    .add_facts = add_facts,
    .get_swatch = get_swatch,
    .dup_label = dup_label,
};

static void
index_defined_values(ViewTimeline *self, gboolean translates)
{
    for (const WeftXmlDefinedValue *value = self->xml->values; value < self->xml->values + self->xml->n_values;
         value++) {
        gint64 number;

        if (translates)
            g_hash_table_insert(self->base.translations, (char *)value->name, _(value->name));
        if (g_ascii_string_to_signed(value->value, 10, G_MININT64, G_MAXINT64, &number, NULL))
            g_hash_table_insert(self->by_number, GINT_TO_POINTER((gint32)number), (gpointer)value);
        else
            g_hash_table_insert(self->by_text, (char *)value->value, (gpointer)value);
    }
}

/* All rows of an entry share one scale. */
static const WeftExtremes *
widen_scale(ViewTimeline *self, const WeftXmlEntry *entry, const WeftNumberTrack *track)
{
    WeftExtremes *scale = g_hash_table_lookup(self->shades, entry);

    if (scale == NULL) {
        scale = g_memdup2(&WEFT_NO_EXTREMES, sizeof *scale);
        g_hash_table_insert(self->shades, (gpointer)entry, scale);
    }
    *scale = weft_extremes_unite(*scale, weft_number_track_get_extremes(track));
    return scale;
}

/* A row of shades only adds to their scale. */
static void
measure_row(ViewTimeline *self, const WeftViewRow *row)
{
    Line *line = g_new(Line, 1);

    line->numbers = weft_row_readings_of(row);
    line->base.track = weft_number_track_new(&line->numbers.base);
    line->base.scale = widen_scale(self, row->entry, line->base.track);
    line->base.colour = row->entry->shade;
    if (row->entry->is_line)
        g_hash_table_insert(self->lines, (gpointer)row, line);
    else
        line_free(line);
}

/* Among its siblings. The first trace's name is left out, since it may not be known at the start of a load. */
static guint64
make_own_key(const ViewTimeline *self, const WeftViewRow *about)
{
    if (about->entry == NULL)
        return (guint64)about->source << 32 | (self->base.rows->len > 0 ? g_str_hash(about->name) : 0);
    return (guint64)about->entry->place.line << 44 ^ (guint64)about->entry->place.column << 32 ^
           weft_state_tree_get_key(about->tree, about->node);
}

static void
add_row(ViewTimeline *self, const WeftViewRow *about)
{
    const WeftRow *parent = about->parent != WEFT_NO_ROW ? weft_timeline_get_row(&self->base, about->parent) : NULL;
    const WeftStateNode *node = weft_state_tree_get(about->tree, about->node);
    WeftRow row = {
        .key =
            ((parent != NULL ? parent->key : 0) ^ make_own_key(self, about)) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
            1,
        .name = about->name,
        .note = about->entry != NULL && !g_str_equal(node->name, about->name) && about->entry->label == NULL
                    ? node->name
                    : about->thread_name,
        .parent = about->parent,
        .host = about->host,
        .thread = node->thread,
    };

    if (about->entry != NULL && weft_view_row_has_values(about)) {
        row.history = about->tree->history;
        row.attribute = weft_state_tree_get(about->tree, about->display)->attribute;
        row.style = about->entry->displays_text ? WEFT_ROW_LABELLED_VALUES : WEFT_ROW_VALUES;
        if (about->entry->has_shade)
            measure_row(self, about);
    }
    weft_timeline_add_row(&self->base, row);
}

static char *
format_number(const WeftViewRow *row, double number)
{
    return weft_format_quantity(number, row->entry->unit != NULL ? row->entry->unit : "");
}

static void
add_line_to_legend(ViewTimeline *self, const WeftViewRow *row)
{
    const WeftExtremes *scale = g_hash_table_lookup(self->shades, row->entry);
    g_autofree char *bottom = scale->low < 0 ? format_number(row, scale->low) : g_strdup("0");
    g_autofree char *top = format_number(row, MAX(scale->high, 0));
    g_autofree char *label = g_strdup_printf(_("Every line is drawn from %s to %s"), bottom, top);

    if (scale->low <= scale->high)
        weft_timeline_add_key(&self->base, label, (WeftSwatch){row->entry->shade, WEFT_OPAQUE});
}

static void
add_shade_to_legend(ViewTimeline *self, const WeftViewRow *row)
{
    const WeftExtremes *scale = g_hash_table_lookup(self->shades, row->entry);
    const double ends[] = {scale->low, scale->high};

    for (guint i = 0; i < G_N_ELEMENTS(ends) && scale->low <= scale->high; i++) {
        g_autofree char *number = format_number(row, ends[i]);

        /* A bare number says nothing, but the name that all its rows share does. */
        g_autofree char *label = row->entry->unit == NULL && g_strcmp0(row->entry->label, row->name) == 0
                                     ? g_strconcat(row->name, " ", number, NULL)
                                     : g_strdup(number);

        weft_timeline_add_key(&self->base, label, colour_number(self, row->entry, ends[i]));
    }
}

/* Labelled rows explain themselves. Of the others, the first values that each took are listed. */
static void
add_row_to_legend(ViewTimeline *self, const WeftViewRow *row)
{
    if (row->entry->has_shade) {
        (row->entry->is_line ? add_line_to_legend : add_shade_to_legend)(self, row);
        return;
    }
    if (row->entry->displays_text)
        return;

    WeftAttribute attribute = weft_state_tree_get(row->tree, row->display)->attribute;
    gint64 totals_ns[WEFT_MAX_STATES] = {0};

    if (weft_history_get_type(row->tree->history, attribute)->summary != WEFT_SUMMARY_NONE)
        weft_history_sum(row->tree->history, attribute, (WeftRange){G_MININT64, G_MAXINT64}, totals_ns);
    for (guint state = 0; state < WEFT_STATE_OTHER && self->base.keys->len < MAX_LEGEND_ITEMS; state++) {
        WeftDatum datum = totals_ns[state] > 0
                              ? weft_state_tree_read(row->tree, row->display, (WeftInterval){.value = state})
                              : weft_datum_null();
        g_autofree char *label = label_datum(self, row, datum);

        if (*label != '\0' && datum.kind != WEFT_DATUM_DOUBLE)
            weft_timeline_add_key(&self->base, label, colour_datum(self, row, datum));
    }
}

WeftTimeline *
weft_view_build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    ViewTimeline *self = (ViewTimeline *)weft_timeline_new(&timeline_class, sizeof *self);

    self->experiment = weft_experiment_ref(experiment);
    self->xml = ((const WeftViewOutput *)output)->xml;
    self->rows = weft_view_rows_new((const WeftViewOutput *)output, experiment, NULL);
    self->by_number = g_hash_table_new(NULL, NULL);
    self->by_text = g_hash_table_new(g_str_hash, g_str_equal);
    self->shades = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->lines = g_hash_table_new_full(NULL, NULL, NULL, line_free);
    index_defined_values(self, ((const WeftViewOutput *)output)->is_shipped);
    for (guint i = 0; i < self->rows->rows->len; i++)
        add_row(self, weft_view_rows_get(self->rows, i));
    if (self->rows->is_cut_short)
        weft_timeline_add_row(&self->base, (WeftRow){.name = _("(too many rows)"), .parent = WEFT_NO_ROW});
    weft_timeline_finish_rows(&self->base);
    for (guint i = 0; i < self->xml->n_values; i++)
        weft_timeline_add_key(&self->base, self->xml->values[i].name, colour_defined(&self->xml->values[i]));
    for (guint i = 0; i < self->rows->rows->len && self->base.keys->len < MAX_LEGEND_ITEMS; i++) {
        if (weft_timeline_get_row(&self->base, i)->history != NULL)
            add_row_to_legend(self, weft_view_rows_get(self->rows, i));
    }
    return &self->base;
}

const WeftViewRows *
weft_view_timeline_get_rows(const WeftTimeline *timeline)
{
    return timeline->class == &timeline_class ? ((const ViewTimeline *)timeline)->rows : NULL;
}

const WeftStepLine *
weft_view_timeline_get_line(const WeftTimeline *timeline, const WeftRow *row)
{
    const ViewTimeline *self = (const ViewTimeline *)timeline;

    return timeline->class == &timeline_class && row->history != NULL
               ? g_hash_table_lookup(self->lines, get_view_row(self, row))
               : NULL;
}
