#include "segment-source.h"

#include "arena.h"
#include "containers/tenancy.h"

/* Then, for each field, its kinds and its values. */
enum {
    START,
    END,
    DURATION,
    NAME,
    CONTAINER,
    N_FIXED
};

struct WeftSegmentSource {
    WeftFilterBatch batch;
    const WeftSegmentSlice *slice;
    const WeftStrings *strings;
    WeftArena *arena;
    WeftFilterField root;
    WeftFilterSchema schema;
    GArray *ends;         /* of guint64; empty until a scan needs them */
    WeftTenancy *tenancy; /* or NULL */
    GArray *containers;   /* of guint32: their names; likewise */
};

/* A field may hold any kind of datum, so it shows as one field for each. */
static const struct {
    WeftFilterKind kind;
    WeftFilterBounds datum_kinds;
} readings[] = {
    {WEFT_FILTER_SIGNED, {WEFT_DATUM_INT, WEFT_DATUM_LONG}},
    {WEFT_FILTER_DOUBLE, {WEFT_DATUM_DOUBLE, WEFT_DATUM_DOUBLE}},
    {WEFT_FILTER_TEXT, {WEFT_DATUM_STRING, WEFT_DATUM_STRING}},
};

static const WeftFilterField container_field = {WEFT_CONTAINER_KEY,
                                                WEFT_FILTER_TEXT,
                                                CONTAINER,
                                                .guard = &(const WeftFilterGuard){CONTAINER, {1, G_MAXUINT32}},
                                                .is_unsearched = TRUE,
                                                .is_computed = TRUE};

static WeftColumn
get_ends(WeftSegmentSource *self)
{
    if (self->ends->len == 0) {
        guint64 *ends = (guint64 *)g_array_set_size(self->ends, self->slice->n_rows)->data;

        for (guint i = 0; i < self->slice->n_rows; i++)
            ends[i] = GUINT64_TO_LE((guint64)weft_segment_slice_get_range(self->slice, i).end_ns);
    }
    return weft_column_at((const guint8 *)self->ends->data, 0, G_MAXUINT64);
}

static WeftFilterColumn
get_containers(WeftSegmentSource *self)
{
    const WeftContainers *containers = weft_tenancy_get_containers(self->tenancy);
    static const WeftStrings none = {0};

    if (self->containers->len == 0) {
        guint32 *values =
            (guint32 *)g_array_set_size(self->containers, self->slice->n_rows + WEFT_COLUMN_SLACK / sizeof *values)
                ->data;

        weft_tenancy_fill(self->tenancy, self->slice, values);
        for (guint i = 0; i < self->slice->n_rows; i++)
            values[i] = values[i] != WEFT_NO_CONTAINER ? GUINT32_TO_LE(containers->records[values[i]].name) : 0;
    }
    return (WeftFilterColumn){weft_column_at((const guint8 *)self->containers->data, 0, G_MAXUINT32),
                              containers->strings != NULL ? containers->strings : &none};
}

static WeftFilterColumn
get_column(WeftFilterBatch *batch, G_GNUC_UNUSED guint part, guint column)
{
    WeftSegmentSource *self = (WeftSegmentSource *)batch;
    const WeftSegmentSlice *slice = self->slice;

    if (column >= N_FIXED) {
        WeftSegmentField field = weft_segment_slice_get_field(slice, (column - N_FIXED) / 2);

        return (WeftFilterColumn){(column - N_FIXED) % 2 == 0 ? field.kinds : field.values, self->strings};
    }
    if (column == CONTAINER)
        return get_containers(self);
    if (column == END)
        return (WeftFilterColumn){get_ends(self)};
    return (WeftFilterColumn){column == START  ? slice->starts
                              : column == NAME ? slice->names
                                               : slice->durations,
                              self->strings};
}

/* For the integers of a field that is so @described, which may be NULL. */
static WeftFilterKind
get_integer_kind(const WeftTableColumn *described)
{
    WeftColumnKind kind = described != NULL ? described->kind : WEFT_COLUMN_ID;

    return kind == WEFT_COLUMN_FLAG   ? WEFT_FILTER_BOOLEAN
           : kind == WEFT_COLUMN_TIME ? WEFT_FILTER_TIME
                                      : WEFT_FILTER_SIGNED;
}

WeftSegmentSource *
weft_segment_source_new(const WeftSegmentSet *set, guint part, const WeftExperiment *experiment)
{
    const WeftResults *results = g_array_index(set->parts, WeftSegmentPart, part).results;
    WeftSegmentSource *self = g_new0(WeftSegmentSource, 1);
    const WeftSegments *segments = weft_results_get_segments(results);
    guint n_fields = weft_segments_get_n_fields(segments);
    guint count = CONTAINER;

    self->strings = weft_results_get_strings(results);
    self->arena = weft_arena_new();
    self->ends = g_array_new(FALSE, FALSE, sizeof(guint64));
    self->containers = g_array_new(FALSE, TRUE, sizeof(guint32));
    self->tenancy = weft_tenancy_new_for_part(experiment, &g_array_index(set->parts, WeftSegmentPart, part));

    WeftFilterField *fields =
        weft_arena_new0(self->arena, WeftFilterField, N_FIXED + G_N_ELEMENTS(readings) * n_fields);

    fields[START] = (WeftFilterField){"start_ns", WEFT_FILTER_TIME, START, .is_unsearched = TRUE};
    fields[END] = (WeftFilterField){"end_ns", WEFT_FILTER_TIME, END, .is_unsearched = TRUE, .is_computed = TRUE};
    fields[DURATION] = (WeftFilterField){"duration_ns", WEFT_FILTER_SIGNED, DURATION};
    fields[NAME] = (WeftFilterField){"name", WEFT_FILTER_TEXT, NAME};
    if (weft_segment_set_describe(set, WEFT_TIMED) != NULL) {
        WeftFilterGuard is_timed = {N_FIXED + 2 * weft_segments_find_field(segments, WEFT_TIMED) + 1, {TRUE, TRUE}};

        fields[END].guard = fields[DURATION].guard = weft_arena_copy(self->arena, &is_timed, sizeof is_timed);
    }
    if (self->tenancy != NULL)
        fields[count++] = container_field;
    for (guint i = 0; i < n_fields; i++) {
        const char *name = weft_segments_get_field_name(segments, i);
        const WeftTableColumn *described = weft_segment_set_describe(set, name);

        for (gsize j = 0; j < G_N_ELEMENTS(readings) && !weft_segment_set_spells(set, name); j++) {
            WeftFilterGuard guard = {N_FIXED + 2 * i, readings[j].datum_kinds};
            WeftFilterKind kind = readings[j].kind;

            if (described != NULL && (kind == WEFT_FILTER_TEXT) != (described->kind == WEFT_COLUMN_TEXT))
                continue;
            fields[count++] =
                (WeftFilterField){name, kind == WEFT_FILTER_SIGNED ? get_integer_kind(described) : kind,
                                  guard.column + 1, .guard = weft_arena_copy(self->arena, &guard, sizeof guard),
                                  .is_duration = described != NULL && described->kind == WEFT_COLUMN_DURATION};
        }
    }
    self->root = (WeftFilterField){.kind = WEFT_FILTER_STRUCT, .children = fields, .n_children = count};
    self->schema.common = &self->root;
    return self;
}

void
weft_segment_source_free(WeftSegmentSource *self)
{
    g_array_unref(self->ends);
    g_array_unref(self->containers);
    g_clear_pointer(&self->tenancy, weft_tenancy_free);
    weft_arena_free(self->arena);
    g_free(self);
}

const WeftFilterSchema *
weft_segment_source_get_schema(const WeftSegmentSource *self)
{
    return &self->schema;
}

WeftFilterBatch *
weft_segment_source_load(WeftSegmentSource *self, const WeftSegmentSlice *slice)
{
    self->batch = (WeftFilterBatch){slice->n_rows, .get_column = get_column};
    self->slice = slice;
    g_array_set_size(self->ends, 0);
    g_array_set_size(self->containers, 0);
    return &self->batch;
}
