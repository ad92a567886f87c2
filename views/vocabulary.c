#include "vocabulary.h"

#include "events/event-schema.h"
#include "filter-check.h"
#include "filters/interval-filter.h"
#include "filters/row-filter.h"
#include "output-settings.h"

#include <glib/gi18n.h>

struct WeftVocabulary {
    WeftEventSchema *events;

    /* These own the other schemas, and what those point into. */
    GPtrArray *timelines, *interval_filters;
    GPtrArray *tables, *row_filters;

    GPtrArray *schemas; /* the events' comes first */
    GArray *shapes;     /* of WeftFilterField: the structures of them all */
    WeftFilterSchema whole;
};

static void
add_schema(WeftVocabulary *self, const WeftFilterSchema *schema)
{
    g_ptr_array_add(self->schemas, (gpointer)schema);
    if (schema->common != NULL)
        g_array_append_vals(self->shapes, schema->common, 1);
    g_array_append_vals(self->shapes, schema->shapes, schema->n_shapes);
}

static void
add_timeline(WeftVocabulary *self, WeftTimeline *timeline, WeftFilter *blank)
{
    WeftIntervalFilter *filter =
        weft_interval_filter_new(blank, timeline, weft_event_schema_get_experiment(self->events));

    g_ptr_array_add(self->timelines, weft_timeline_ref(timeline));
    g_ptr_array_add(self->interval_filters, filter);
    add_schema(self, weft_interval_filter_get_schema(filter));
}

/* Only a table that has been built knows its columns, so it is built for one nanosecond. */
static void
add_table(WeftVocabulary *self, const WeftOutput *output, WeftFilter *blank)
{
    WeftExperiment *experiment = weft_event_schema_get_experiment(self->events);
    gint64 start_ns = weft_experiment_get_range(experiment).start_ns;
    WeftTable *table = output->build_table(output, experiment, (WeftRange){start_ns, start_ns + 1});
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    WeftRowFilter *filter = weft_row_filter_new(blank, columns, n_columns);

    g_ptr_array_add(self->tables, table);
    g_ptr_array_add(self->row_filters, filter);
    add_schema(self, weft_row_filter_get_schema(filter));
}

WeftVocabulary *
weft_vocabulary_new(WeftExperiment *experiment, const GPtrArray *timelines, const GPtrArray *tables)
{
    static const WeftFilterField nothing = {.kind = WEFT_FILTER_STRUCT};
    g_autoptr(WeftFilter) blank = weft_filter_new("", weft_experiment_get_range(experiment), NULL, NULL);
    WeftVocabulary *self = g_new(WeftVocabulary, 1);

    *self = (WeftVocabulary){
        .events = weft_event_schema_new(experiment),
        .timelines = g_ptr_array_new_with_free_func((GDestroyNotify)weft_timeline_unref),
        .interval_filters = g_ptr_array_new_with_free_func((GDestroyNotify)weft_interval_filter_free),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)weft_table_free),
        .row_filters = g_ptr_array_new_with_free_func((GDestroyNotify)weft_row_filter_free),
        .schemas = g_ptr_array_new(),
        .shapes = g_array_new(FALSE, FALSE, sizeof(WeftFilterField)),
    };
    add_schema(self, weft_event_schema_get_whole(self->events));
    for (guint i = 0; i < timelines->len; i++)
        add_timeline(self, timelines->pdata[i], blank);
    for (guint i = 0; i < tables->len; i++) {
        const WeftOutput *table = tables->pdata[i];

        if (table->check_settings != NULL ? weft_output_check_settings(table, experiment, NULL)
                                          : weft_output_check(table, experiment, NULL))
            add_table(self, table, blank);
    }
    self->whole = (WeftFilterSchema){&nothing, (const WeftFilterField *)self->shapes->data, self->shapes->len};
    return self;
}

void
weft_vocabulary_free(WeftVocabulary *self)
{
    g_array_unref(self->shapes);
    g_ptr_array_unref(self->schemas);
    g_ptr_array_unref(self->row_filters);
    g_ptr_array_unref(self->tables);
    g_ptr_array_unref(self->interval_filters);
    g_ptr_array_unref(self->timelines);
    weft_event_schema_free(self->events);
    g_free(self);
}

const WeftFilterSchema *
weft_vocabulary_get_schema(const WeftVocabulary *self)
{
    return &self->whole;
}

gboolean
weft_vocabulary_check(const WeftVocabulary *self, const WeftFilter *filter, WeftFilterSpan *place, GError **error)
{
    WeftFilterSpan furthest = {0};

    for (guint i = 0; i < self->schemas->len; i++) {
        WeftFilterSpan misfit;

        if (weft_filter_check(filter, self->schemas->pdata[i], &misfit, NULL))
            return TRUE;
        furthest = misfit.end > furthest.end ? misfit : furthest;
    }
    if (!weft_filter_check(filter, &self->whole, place, error))
        return FALSE;
    *place = furthest;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("no event, state or table has “%.*s” together with the names before it"),
                (int)(furthest.end - furthest.start), weft_filter_get_text(filter) + furthest.start);
    return FALSE;
}

char *
weft_vocabulary_dup_doubt(const WeftVocabulary *self, const WeftFilter *filter)
{
    char *doubt = NULL;

    for (guint i = 0; doubt == NULL && i < self->schemas->len; i++)
        doubt = weft_filter_dup_doubt(filter, self->schemas->pdata[i]);
    return doubt;
}
