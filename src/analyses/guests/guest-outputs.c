#include "guest-outputs.h"

#include "guest-path.h"
#include "network/packets.h"

#include <glib/gi18n.h>

static gboolean
check_settings(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftGuests) guests = weft_guests_new(experiment);
    WeftRange range;

    return weft_guest_path_choose(guests, self, &range, error) != NULL;
}

static WeftRange
get_range(const WeftOutput *self, WeftExperiment *experiment)
{
    g_autoptr(WeftGuests) guests = weft_guests_new(experiment);
    WeftRange range = {0};

    weft_guest_path_choose(guests, self, &range, NULL);
    return range;
}

static const WeftAnalysis *const analyses[] = {&weft_guest_analysis, NULL};
static const WeftAnalysis *const helpers[] = {WEFT_MACHINE_ANALYSES, NULL};
static const WeftAnalysis *const path_helpers[] = {WEFT_MACHINE_ANALYSES, &weft_packet_analysis, NULL};

#define OF_PROCESSES .is_on_request = TRUE, .analyses = analyses, .helpers = helpers, .family = WEFT_GUEST_PROCESSES_ID
#define OF_PATH                                                                                                        \
    .is_on_request = TRUE, .analyses = analyses, .helpers = path_helpers, .family = WEFT_GUEST_PATH_ID,                \
    .parameters = weft_guest_path_parameters, .prompt = N_("Select a row of Guest Processes, and press C"),            \
    .check_settings = check_settings, .get_range = get_range

static const WeftOutput outputs[] = {
    {WEFT_GUEST_PROCESSES_ID, N_("Guest Processes"), N_("Each process in a VM, inferred from the host's trace alone"),
     WEFT_OUTPUT_TIMELINE, OF_PROCESSES, .build_timeline = weft_guest_build_timeline},
    {WEFT_GUEST_PROCESSES_ID, N_("Guest Processes"), N_("Each process in a VM, inferred from the host's trace alone"),
     WEFT_OUTPUT_TABLE, OF_PROCESSES, .build_table = weft_guest_build_processes, .facet = N_("Processes")},
    {"guest-waits", N_("Guest Waits"), N_("Each wait of a guest's process, by the interrupt that ended it"),
     WEFT_OUTPUT_TABLE, OF_PROCESSES, .build_table = weft_guest_build_waits, .facet = N_("Waits")},
    {"guest-inferences", N_("Guest Inferences"), N_("What was inferred of guests, and which events would tell more"),
     WEFT_OUTPUT_TABLE, OF_PROCESSES, .build_table = weft_guest_build_inferences, .facet = N_("Inferences"),
     .is_prose = TRUE},
    {WEFT_GUEST_PATH_ID, N_("Guest Path"),
     N_("What a guest's process waited for, inferred from the host's trace alone"), WEFT_OUTPUT_TIMELINE, OF_PATH,
     .build_timeline = weft_guest_build_path_timeline},
    {WEFT_GUEST_PATH_SUMMARY_ID, N_("Guest Path by Process"),
     N_("Where the time of a critical path went, largest first"), WEFT_OUTPUT_TABLE, OF_PATH,
     .build_table = weft_guest_build_path_summary, .facet = N_("By Process")},
    {WEFT_GUEST_PATH_ID, N_("Guest Path"),
     N_("What a guest's process waited for, inferred from the host's trace alone"), WEFT_OUTPUT_TABLE, OF_PATH,
     .build_table = weft_guest_build_path, .facet = N_("Steps")},
};

void
weft_guest_outputs_add(WeftCatalog *catalog)
{
    weft_catalog_add_analysis(catalog, &weft_guest_analysis);
    weft_catalog_add_outputs(catalog, outputs, G_N_ELEMENTS(outputs));
}
