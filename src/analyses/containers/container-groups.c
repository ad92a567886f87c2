#include "container-groups.h"

#include "container-outputs.h"
#include "scratch-results.h"
#include "segments-writer.h"
#include "tenancy.h"

#include <glib/gi18n.h>

enum {
    CONTAINER,
    TID,
    INCOMPLETE,
    N_FIELDS
};

static const WeftTableColumn fields[N_FIELDS] = {
    [CONTAINER] = {WEFT_CONTAINER_KEY, N_("Container"), WEFT_COLUMN_TEXT},
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [INCOMPLETE] = {WEFT_INCOMPLETE, N_("Incomplete"), WEFT_COLUMN_FLAG},
};

gboolean
weft_segment_set_has_tenants(const WeftSegmentSet *set, const WeftExperiment *experiment)
{
    for (guint i = 0; i < set->parts->len; i++) {
        g_autoptr(WeftTenancy) tenancy =
            weft_tenancy_new_for_part(experiment, &g_array_index(set->parts, WeftSegmentPart, i));

        if (tenancy == NULL)
            return FALSE;
    }
    return set->parts->len > 0;
}

/* The name of each container, with that of its part where there are several. */
static guint32 *
intern_names(const WeftContainers *containers, const char *part, WeftStringPool *strings)
{
    guint32 *names = g_new(guint32, containers->end + 1);

    for (WeftContainerNumber number = 0; number < MAX(containers->end, 1); number++) {
        g_autofree char *name = g_strconcat(part, *part != '\0' ? ": " : "",
                                            number != WEFT_NO_CONTAINER ? weft_containers_get_name(containers, number)
                                                                        : WEFT_HOST_CONTAINER_NAME,
                                            NULL);

        names[number] = weft_string_pool_add(strings, name, strlen(name));
    }
    return names;
}

static void
copy_slice(const WeftSegmentSet *set, WeftSegmentPlace place, const WeftTenancy *tenancy, const guint32 *names,
           WeftSegmentsWriter *out)
{
    g_autofree WeftContainerNumber *homes = g_new(WeftContainerNumber, place.slice->n_rows);
    WeftSegmentField tids =
        weft_segment_slice_get_field(place.slice, weft_segments_find_field(place.part->segments, "tid"));
    WeftSegmentMarks marks = weft_segment_set_get_marks(set, place);

    weft_tenancy_fill(tenancy, place.slice, homes);
    for (; place.index < place.slice->n_rows; place.index++) {
        WeftDatum tid = weft_segment_field_get(&tids, place.index);

        if (set->picked != NULL && !weft_segment_set_has_picked(set, weft_segment_place_get_row(place)))
            continue;
        weft_segments_writer_add(out, weft_segment_slice_get_range(place.slice, place.index), 0);
        weft_segments_writer_set(out, CONTAINER, weft_datum_string(names[homes[place.index]]));
        weft_segments_writer_set(out, TID, tid.kind != WEFT_DATUM_STRING ? tid : weft_datum_null());
        weft_segments_writer_set(out, INCOMPLETE, weft_datum_int(weft_segment_marks_leave_out(&marks, place.index)));
    }
}

static WeftResults *
copy_part(const WeftSegmentSet *set, const WeftSegmentPart *part, const WeftExperiment *experiment, GError **error)
{
    static const WeftSchema schema = {0};
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("statistics by container"), &schema, error);

    if (scratch == NULL)
        return NULL;

    g_autoptr(WeftTenancy) tenancy = weft_tenancy_new_for_part(experiment, part);
    g_autofree guint32 *names =
        intern_names(weft_tenancy_get_containers(tenancy), set->parts->len > 1 ? part->name : "",
                     weft_results_writer_get_strings(scratch->out));
    WeftSegmentsWriter *out = weft_results_writer_get_segments(scratch->out);

    for (guint i = 0; i < N_FIELDS; i++)
        weft_segments_writer_add_field(out, fields[i].name);
    for (guint i = 0; i < weft_segments_get_n_slices(part->segments); i++) {
        copy_slice(set, (WeftSegmentPlace){part, weft_segments_get_slice(part->segments, i)}, tenancy, names, out);
        if (!weft_results_writer_flush(scratch->out, error))
            return NULL;
    }
    return weft_results_writer_finish(scratch->out, error);
}

WeftSegmentSet *
weft_segment_set_dup_with_containers(const WeftSegmentSet *set, const WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftSegmentSet) copy = weft_segment_set_new();

    copy->fields = fields;
    copy->n_fields = weft_segment_set_describe(set, WEFT_INCOMPLETE) != NULL ? N_FIELDS : INCOMPLETE;
    for (guint i = 0; i < set->parts->len; i++) {
        const WeftSegmentPart *part = &g_array_index(set->parts, WeftSegmentPart, i);
        g_autoptr(WeftResults) results = copy_part(set, part, experiment, error);

        if (results == NULL)
            return NULL;
        weft_segment_set_add(copy, results, part->name);
    }
    return g_steal_pointer(&copy);
}
