#include "clock-outputs.h"
#include "synchronization.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    HOST,
    REFERENCE,
    OFFSET,
    DRIFT,
    ACCURACY,
    MATCHES,
    INVERSIONS,
    METHOD,
    FIT,
    THROUGH,
    AMBIGUOUS,
    UNMATCHED,
    NOTE,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
    [REFERENCE] = {"reference", N_("Reference"), WEFT_COLUMN_TEXT},
    [OFFSET] = {"offset_ns", N_("Offset"), WEFT_COLUMN_DURATION},
    [DRIFT] = {"drift_ppm", N_("Drift (ppm)"), WEFT_COLUMN_REAL},
    [ACCURACY] = {"accuracy_ns", N_("Accuracy (±)"), WEFT_COLUMN_DURATION},
    [MATCHES] = {"matches", N_("Matches"), WEFT_COLUMN_COUNT},
    [INVERSIONS] = {"inversions", N_("Inversions"), WEFT_COLUMN_COUNT},
    [METHOD] = {"method", N_("Method"), WEFT_COLUMN_TEXT},
    [FIT] = {"fit", N_("Fit"), WEFT_COLUMN_TEXT},
    [THROUGH] = {"through", N_("Through"), WEFT_COLUMN_TEXT},
    [AMBIGUOUS] = {"ambiguous", N_("Ambiguous"), WEFT_COLUMN_COUNT},
    [UNMATCHED] = {"unmatched", N_("Unmatched"), WEFT_COLUMN_COUNT},
    [NOTE] = {"note", N_("Note"), WEFT_COLUMN_TEXT},
};

static const char *const fits[] = {
    [WEFT_FIT_EXACT] = "exact",
    [WEFT_FIT_OFFSET_ONLY] = "offset-only",
    [WEFT_FIT_APPROXIMATE] = "approximate",
    [WEFT_FIT_ONE_SIDED] = "one-sided",
};

static const char *const methods[] = {
    [WEFT_CARRIER_PACKETS] = "packets",
    [WEFT_CARRIER_ACTIVITY] = "activity",
    [WEFT_CARRIER_HYPERCALLS] = "hypercalls",
};

static void
describe(const WeftSynchronization *synchronization, guint host, WeftTableCell *cells)
{
    const WeftHostClock *clock = &synchronization->clocks[host];

    cells[AMBIGUOUS].integer = (gint64)synchronization->parties[host].n_ambiguous;
    cells[UNMATCHED].integer = (gint64)synchronization->parties[host].n_unmatched;
    if (clock->reference == host && clock->kind != WEFT_FIT_NONE)
        return;
    cells[REFERENCE] =
        weft_table_text(clock->reference != host ? synchronization->clocks[clock->reference].name : NULL);
    cells[OFFSET].integer = clock->map.offset_ns;
    cells[DRIFT].real = round(weft_clock_map_get_drift(&clock->map) * 1e12) / 1e6;
    cells[ACCURACY] =
        clock->accuracy_ns != WEFT_NO_ACCURACY ? weft_table_integer(clock->accuracy_ns) : weft_table_null();
    cells[MATCHES].integer = (gint64)clock->n_matches;
    cells[INVERSIONS].integer = (gint64)clock->n_inversions;
    cells[METHOD].text =
        clock->kind != WEFT_FIT_NONE ? methods[weft_synchronization_get_carrier(synchronization, host)] : "none";
    cells[FIT] = weft_table_text(clock->kind != WEFT_FIT_NONE ? fits[clock->kind] : NULL);
    if (clock->neighbour != clock->reference)
        cells[THROUGH] = weft_table_text(synchronization->clocks[clock->neighbour].name);
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, G_GNUC_UNUSED WeftRange range)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    WeftTable *table = weft_table_new(columns, N_COLUMNS);
    guint n_hosts = weft_experiment_get_n_hosts(experiment);

    for (guint host = 0; host < n_hosts && (synchronization != NULL || n_hosts == 1); host++) {
        const char *name = weft_experiment_get_host(experiment, host)->name;
        g_autofree char *note = synchronization != NULL ? weft_synchronization_dup_note(synchronization, host) : NULL;
        WeftTableCell cells[N_COLUMNS] = {
            [HOST] = weft_table_text(name),          [REFERENCE] = weft_table_text(name),
            [METHOD] = weft_table_text("reference"), [FIT] = weft_table_null(),
            [THROUGH] = weft_table_null(),           [NOTE] = weft_table_text(note),
        };

        if (synchronization != NULL)
            describe(synchronization, host, cells);

        /* Files that name no host, such as those with the spans of several, have no clock of their own. */
        if (*name != '\0' || n_hosts == 1 || cells[MATCHES].integer + cells[UNMATCHED].integer > 0)
            weft_table_append(table, cells);
    }
    return table;
}

const WeftOutput weft_clock_sync_output = {
    .id = "clock-sync",
    .title = N_("Clocks"),
    .description = N_("The offset and drift of each host's clock, from the packets or hypercalls that hosts exchanged"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .helpers = WEFT_ANALYSES(&weft_clock_analysis),
    .build_table = build_table,
    .family = "clock-sync",
    .facet = N_("Offsets"),
};
