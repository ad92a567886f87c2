/* Why each VM left its guest, how often, and at what cost. */
#include "machine-outputs.h"
#include "order.h"
#include "segments.h"

#include <glib/gi18n.h>

enum {
    VM,
    REASON,
    CODE,
    COUNT,
    SHARE,
    HYPERVISOR,
    TOTAL,
    MEAN,
    MAX,
    HOST,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [VM] = {"vm", N_("VM"), WEFT_COLUMN_TEXT},
    [REASON] = {"reason", N_("Reason"), WEFT_COLUMN_TEXT},
    [CODE] = {"exit_reason", N_("Number"), WEFT_COLUMN_ID},
    [COUNT] = {"count", N_("Count"), WEFT_COLUMN_COUNT},
    [SHARE] = {"share", N_("Share"), WEFT_COLUMN_SHARE},
    [HYPERVISOR] = {"hypervisor_ns", N_("Hypervisor"), WEFT_COLUMN_DURATION},
    [TOTAL] = {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    [MEAN] = {"mean_ns", N_("Mean"), WEFT_COLUMN_DURATION},
    [MAX] = {"max_ns", N_("Max"), WEFT_COLUMN_DURATION},
    [HOST] = {"host", N_("Host"), WEFT_COLUMN_TEXT},
};

/* The exits of one VM for one reason. */
typedef struct {
    guint32 name;
    WeftDatum code;
    gint64 count;
    gint64 hypervisor_ns;
    gint64 total_ns;
    WeftRange longest;
    const WeftVcpu *vcpu; /* that had the longest */
} Tally;

typedef struct {
    GArray *tallies;
    gint64 count;
} Exits;

static void
exits_free(gpointer data)
{
    g_array_unref(((Exits *)data)->tallies);
    g_free(data);
}

/* A VM has a dozen reasons or so. */
static Tally *
find_tally(Exits *exits, guint32 name)
{
    for (guint i = 0; i < exits->tallies->len; i++) {
        if (g_array_index(exits->tallies, Tally, i).name == name)
            return &g_array_index(exits->tallies, Tally, i);
    }
    g_array_append_vals(exits->tallies, &(Tally){name}, 1);
    return &g_array_index(exits->tallies, Tally, exits->tallies->len - 1);
}

/* Who has the states in one attribute. */
typedef struct {
    const WeftVcpu *vcpu;
    Exits *exits;
} Owner;

static void
tally_slice(const WeftSegmentSlice *slice, const Owner *owners, WeftRange range)
{
    WeftSegmentField states = weft_segment_slice_get_field(slice, WEFT_EXIT_FIELD_STATE);
    WeftSegmentField codes = weft_segment_slice_get_field(slice, WEFT_EXIT_FIELD_CODE);
    WeftSegmentField costs = weft_segment_slice_get_field(slice, WEFT_EXIT_FIELD_HYPERVISOR);

    for (guint i = 0; i < slice->n_rows; i++) {
        WeftRange exit = weft_segment_slice_get_range(slice, i);
        const Owner *owner = &owners[weft_segment_field_get(&states, i).integer];

        if (!weft_range_contains(range, exit.start_ns) || owner->exits == NULL)
            continue;

        Tally *tally = find_tally(owner->exits, (guint32)weft_column_get(&slice->names, i));

        if (tally->count++ == 0 || weft_range_length(exit) > weft_range_length(tally->longest)) {
            tally->code = weft_segment_field_get(&codes, i);
            tally->longest = exit;
            tally->vcpu = owner->vcpu;
        }
        tally->hypervisor_ns += weft_segment_field_get(&costs, i).integer;
        tally->total_ns += weft_range_length(exit);
        owner->exits->count++;
    }
}

static int
compare_tallies(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const Tally *)a)->count, second = ((const Tally *)b)->count;

    return WEFT_COMPARE(second, first);
}

static void
add_rows(WeftTable *table, const Exits *exits)
{
    g_array_sort(exits->tallies, compare_tallies);
    for (guint i = 0; i < exits->tallies->len; i++) {
        const Tally *tally = &g_array_index(exits->tallies, Tally, i);
        const WeftVcpu *vcpu = tally->vcpu;
        WeftTableCell cells[N_COLUMNS] = {
            [VM] = weft_table_text(vcpu->vm->name),
            [REASON] = weft_table_text(weft_strings_get(weft_results_get_strings(vcpu->results), tally->name)),
            [CODE] = tally->code.kind != WEFT_DATUM_NULL ? weft_table_integer(tally->code.integer) : weft_table_null(),
            [COUNT] = weft_table_integer(tally->count),
            [SHARE] = weft_table_real((double)tally->count / (double)exits->count),
            [HYPERVISOR] = weft_table_integer(tally->hypervisor_ns),
            [TOTAL] = weft_table_integer(tally->total_ns),
            [MEAN] = weft_table_integer(tally->total_ns / tally->count),
            [MAX] = weft_table_integer(weft_range_length(tally->longest)),
            [HOST] = weft_table_text(vcpu->vm->parent->name),
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, weft_vcpu_get_row_key(vcpu), tally->longest,
                                              .tid = vcpu->tid, .part = vcpu->vm->parent->name});
    }
}

static void
add_guests(WeftTable *table, const WeftMachines *machines, guint host, const WeftResults *results, WeftRange range)
{
    const WeftSegments *segments = weft_results_get_segments(results);
    g_autofree Owner *owners = g_new0(Owner, weft_history_get_n_attributes(weft_results_get_history(results)));
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(exits_free);

    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        if (vm->parent == NULL || vm->parent->host != host)
            continue;
        g_ptr_array_add(all, g_memdup2(&(Exits){g_array_new(FALSE, FALSE, sizeof(Tally))}, sizeof(Exits)));
        for (guint k = 0; k < vm->n_vcpus; k++)
            owners[vm->vcpus[k].state] = (Owner){&vm->vcpus[k], all->pdata[all->len - 1]};
    }
    for (guint i = 0; i < weft_segments_get_n_slices(segments); i++) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(segments, i);

        if (weft_range_overlaps(slice->range, range))
            tally_slice(slice, owners, range);
    }
    for (guint i = 0; i < all->len; i++)
        add_rows(table, all->pdata[i]);
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);
    WeftTable *table = weft_table_new(columns, N_COLUMNS);

    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_vcpu_analysis, host);

        if (results != NULL)
            add_guests(table, machines, host, results, range);
    }
    return table;
}

const WeftOutput weft_vm_exits_output = {
    .id = "vm-exits",
    .title = N_("VM Exits"),
    .description = N_("Why each virtual machine left its guest, how often, and for how long"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_vcpu_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_table = build_table,
    .family = "virtual-cpus",
    .facet = N_("Exits"),
};
