/* A process that waits for a disk to bring in its memory. */
#include "faults/faults.h"
#include "findings/rules.h"
#include "findings/survey.h"
#include "segments/field-walk.h"

#include <glib/gi18n.h>

#define MIN_COST_NS (10 * WEFT_NS_PER_MS)

typedef struct {
    WeftRowGroup group;
    WeftOccurrences faults;
    gint64 tid; /* of the longest */
} Process;

static void
report(WeftSurvey *survey, const Process *process)
{
    const WeftSurveyedHost *host = weft_survey_find_host(survey, process->group.key.part->name);
    WeftRange longest = process->faults.longest;
    const WeftSuspect *thread = host != NULL ? weft_surveyed_host_find(host, process->tid, longest.start_ns) : NULL;

    if (thread == NULL || thread->is_of_tracer)
        return;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = process->faults.total_ns,
            .range = longest,
            .thread = thread->id,
            .advice =
                _("Read ahead with madvise or MAP_POPULATE, lock what must stay, and see whether memory is short."),
            .context = weft_range_widen(longest, 10),
            .filter = g_strdup_printf("tid == %d && name == major", thread->record->tid),
        },
        ngettext("%s waited %s for a disk in a major page fault.",
                 "%s waited %s for a disk in %s major page faults, the longest of which took %s.",
                 process->faults.count),
        weft_survey_say_thread(survey, weft_suspect_get_process(thread)->id),
        weft_survey_say_time(survey, process->faults.total_ns), weft_survey_say_count(survey, process->faults.count),
        weft_survey_say_time(survey, weft_range_length(longest)));
}

static void
look(WeftSurvey *survey)
{
    const WeftOutput faults = {.analyses = WEFT_ANALYSES(&weft_page_fault_analysis)};
    g_autoptr(WeftSegmentSet) set = weft_output_dup_segments(&faults, survey->experiment);
    g_autoptr(WeftRowGroups) processes = weft_row_groups_new(sizeof(Process));

    for (WeftFieldWalk walk = weft_field_walk_make(set, survey->range, survey->cancellable);
         weft_field_walk_next(&walk);) {
        if (weft_range_is_empty(walk.iter.span) || weft_field_walk_get(&walk, WEFT_FAULT_FIELD_INCOMPLETE) != 0 ||
            !g_str_equal(weft_segment_place_get_name(walk.iter.place), weft_fault_kind_names[WEFT_FAULT_MAJOR]))
            continue;

        WeftGroupKey key = {walk.iter.place.part, (gint32)weft_field_walk_get(&walk, WEFT_FAULT_FIELD_PID)};
        Process *process = (Process *)weft_row_groups_add(processes, key, &walk);

        if (weft_occurrences_add(&process->faults, walk.iter.span))
            process->tid = weft_field_walk_get(&walk, WEFT_FAULT_FIELD_TID);
    }
    for (guint i = 0; i < processes->list->len; i++) {
        if (((const Process *)processes->list->pdata[i])->faults.total_ns >= MIN_COST_NS)
            report(survey, processes->list->pdata[i]);
    }
}

const WeftRule weft_major_faults_rule = {
    "major-faults", N_("Major page faults"), "control-flow", "page-faults", "duration_ns", .look = look,
};
