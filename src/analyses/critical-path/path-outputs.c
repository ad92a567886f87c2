#include "path-outputs.h"

#include "disks/disk-analysis.h"
#include "kernel/kernel-analysis.h"
#include "machines/machines.h"
#include "network/packets.h"
#include "path-disks.h"
#include "stacks/stack-analysis.h"

#include <glib/gi18n.h>

static gboolean
check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftPathQuestion) question = weft_path_question_new(self, experiment, error);

    return question != NULL;
}

static WeftRange
get_range(const WeftOutput *self, WeftExperiment *experiment)
{
    g_autoptr(WeftPathQuestion) question = weft_path_question_new(self, experiment, NULL);

    return question->range;
}

static void
add_warnings(const WeftOutput *self, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(self, experiment, (WeftRange){0});

    weft_path_inquiry_add_warnings(inquiry, warnings);
    weft_machines_doubt_setting(self, experiment, warnings);
}

static const WeftAnalysis *const analyses[] = {&weft_kernel_analysis, &weft_span_analysis, NULL};
static const WeftAnalysis *const helpers[] = {&weft_packet_analysis, &weft_disk_analysis, WEFT_MACHINE_ANALYSES, NULL};

#define OF_PATH OF_PATH_WITH(helpers)
#define OF_PATH_WITH(its_helpers)                                                                                      \
    .is_on_request = TRUE, .analyses = analyses, .helpers = (its_helpers), .family = WEFT_PATH_ID,                     \
    .parameters = weft_path_parameters, .prompt = N_("Select a thread, a wait or a range of its time, and press C"),   \
    .check_settings = check_settings, .get_range = get_range, .add_warnings = add_warnings

const WeftOutput weft_critical_path_output = {WEFT_PATH_ID,
                                              N_("Critical Path"),
                                              N_("The chain of work that a thread was really waiting for"),
                                              WEFT_OUTPUT_TIMELINE,
                                              .build_timeline = weft_path_build_timeline,
                                              OF_PATH};

static const WeftOutput tables[] = {
    {WEFT_PATH_EXPLANATION_ID, N_("Critical Path in Words"), N_("What a thread was waiting for, in a few sentences"),
     WEFT_OUTPUT_TABLE, .build_table = weft_path_build_explanation, .facet = N_("In Words"), .is_prose = TRUE, OF_PATH},
    {WEFT_PATH_SUMMARY_ID, N_("Critical Path by Thread"), N_("Where the time of a critical path went, largest first"),
     WEFT_OUTPUT_TABLE, .build_table = weft_path_build_summary, .facet = N_("By Thread"), OF_PATH},
    {WEFT_PATH_SPANS_ID, N_("Critical Path by Span"), N_("Where the time of a request went, largest first"),
     WEFT_OUTPUT_TABLE, .is_on_request = TRUE, .analyses = WEFT_ANALYSES(&weft_span_analysis),
     .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES, &weft_packet_analysis), .build_table = weft_path_build_spans,
     .family = WEFT_PATH_ID, .facet = N_("By Span"), .parameters = weft_request_path_parameters,
     .prompt = N_("Select a request or a span, and press C"), .check_settings = check_settings, .get_range = get_range,
     .add_warnings = add_warnings},
    {"critical-path-states", N_("Critical Path by State"), N_("The time of a critical path in each state"),
     WEFT_OUTPUT_TABLE, .build_table = weft_path_build_states, .facet = N_("By State"), OF_PATH},
    {WEFT_PATH_COSTS_ID, N_("Critical Path by Cost"),
     N_("The time of a critical path by reason for waiting, system call and function"), WEFT_OUTPUT_TABLE,
     .build_table = weft_path_build_costs, .facet = N_("By Cost"),
     OF_PATH_WITH(
         WEFT_ANALYSES(&weft_stack_analysis, &weft_packet_analysis, &weft_disk_analysis, WEFT_MACHINE_ANALYSES))},
    {WEFT_PATH_ID, N_("Critical Path"), N_("Each step of the chain of work that a thread was waiting for"),
     WEFT_OUTPUT_TABLE, .build_table = weft_path_build_steps, .facet = N_("Steps"), OF_PATH},
    {"critical-path-ahead", N_("Disk Requests Ahead"),
     N_("The requests that a disk served before those that a path waited for"), WEFT_OUTPUT_TABLE,
     .build_table = weft_path_build_ahead, .facet = N_("Disk Ahead"), .has_events = weft_path_can_name_requests,
     WEFT_DISKS_NEEDS, OF_PATH},
};

void
weft_path_tables_add(WeftCatalog *catalog)
{
    weft_catalog_add_outputs(catalog, tables, G_N_ELEMENTS(tables));
}
