/* A row for each machine, followed by its vCPUs, its containers and its guests. */
#include "containers/containers.h"
#include "kernel/kernel-results.h"
#include "machine-outputs.h"
#include "synchronization.h"

#include <glib/gi18n.h>

enum {
    NAME,
    KIND,
    PARENT,
    DEPTH,
    HOST,
    ID,
    PID,
    TID,
    EVIDENCE,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [NAME] = {"machine", N_("Machine"), WEFT_COLUMN_TEXT},
    [KIND] = {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    [PARENT] = {"parent", N_("Parent"), WEFT_COLUMN_TEXT},
    [DEPTH] = {"depth", N_("Depth"), WEFT_COLUMN_ID},
    [HOST] = {"host", N_("Traced as"), WEFT_COLUMN_TEXT},
    [ID] = {"id", N_("Number"), WEFT_COLUMN_ID},
    [PID] = {"pid", N_("PID"), WEFT_COLUMN_ID},
    [TID] = {"tid", N_("TID"), WEFT_COLUMN_ID},
    [EVIDENCE] = {"evidence", N_("Evidence"), WEFT_COLUMN_TEXT},
};

static WeftTableCell
make_id(gint64 id)
{
    return id != WEFT_UNKNOWN_ID ? weft_table_integer(id) : weft_table_null();
}

/* Makes @cells the row of something that lies directly in @parent, which may be NULL. */
static void
begin_row(WeftTableCell *cells, const char *name, const char *kind, const WeftMachine *parent)
{
    for (guint i = 0; i < N_COLUMNS; i++)
        cells[i] = weft_table_null();
    cells[NAME] = weft_table_text(name);
    cells[KIND] = weft_table_text(kind);
    cells[PARENT] = weft_table_text(parent != NULL ? parent->name : NULL);
    cells[DEPTH] = weft_table_integer(parent != NULL ? parent->depth + 1 : 0);
}

static void
add_vcpu(WeftTable *table, const WeftVcpu *vcpu)
{
    g_autofree char *name = g_strdup_printf("%s/vcpu%u", vcpu->vm->name, vcpu->number);
    WeftTableCell cells[N_COLUMNS];

    begin_row(cells, name, "vcpu", vcpu->vm);
    cells[ID] = weft_table_integer(vcpu->number);
    cells[PID] = make_id(vcpu->vm->pid);
    cells[TID] = weft_table_integer(vcpu->tid);
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_ROW, weft_vcpu_get_row_key(vcpu)});
}

/* Those directly in @outer, each followed by its own. */
static void
add_containers(WeftTable *table, const WeftMachine *machine, const WeftContainers *containers,
               WeftContainerNumber outer, guint depth)
{
    for (WeftContainerNumber number = outer + 1; number < containers->end; number++) {
        const WeftContainerRecord *record = &containers->records[number];
        WeftTableCell cells[N_COLUMNS];

        if (record->parent != outer)
            continue;
        begin_row(cells, weft_containers_get_name(containers, number), "container", machine);
        if (outer != WEFT_NO_CONTAINER)
            cells[PARENT] = weft_table_text(weft_containers_get_name(containers, outer));
        cells[DEPTH] = weft_table_integer(depth);
        cells[HOST] = weft_table_text(machine->name);
        cells[ID] = record->inode != 0 ? weft_table_integer(record->inode) : weft_table_null();
        cells[PID] = make_id(record->init != WEFT_NOBODY ? containers->threads[record->init].tid : WEFT_UNKNOWN_ID);
        weft_table_append(table, cells);
        add_containers(table, machine, containers, number, depth + 1);
    }
}

static void
add_machine(WeftTable *table, const WeftExperiment *experiment, const WeftMachine *machine, gboolean has_guests)
{
    WeftTableCell cells[N_COLUMNS];
    gboolean has_nested = FALSE;

    begin_row(cells, machine->name,
              machine->depth == 0   ? "host"
              : machine->depth == 1 ? "vm"
                                    : "nested-vm",
              machine->parent);
    cells[HOST] = weft_table_text(machine->host != WEFT_NOT_TRACED ? machine->name : NULL);
    cells[PID] = make_id(machine->pid);
    cells[EVIDENCE] =
        weft_table_text(machine->evidence != NULL || machine->parent == NULL ? machine->evidence : "entries");
    weft_table_append(table, cells);
    for (guint i = 0; i < machine->n_vcpus; i++) {
        add_vcpu(table, &machine->vcpus[i]);
        has_nested |= machine->vcpus[i].has_nested;
    }
    if (machine->host != WEFT_NOT_TRACED) {
        WeftContainers containers = weft_containers_find(experiment, machine->host);

        add_containers(table, machine, &containers, WEFT_NO_CONTAINER, machine->depth + 1);
    }

    /* The outer host sees that there is a guest in the guest, but not how many. */
    if (has_nested && !has_guests) {
        g_autofree char *name = g_strconcat(machine->name, "/nested", NULL);

        begin_row(cells, name, "nested-vm", machine);
        cells[EVIDENCE] = weft_table_text("exits");
        weft_table_append(table, cells);
    }
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, G_GNUC_UNUSED WeftRange range)
{
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);
    WeftTable *table = weft_table_new(columns, N_COLUMNS);
    guint count = weft_machines_get_count(machines);

    for (guint i = 0; i < count; i++) {
        const WeftMachine *machine = weft_machines_get(machines, i);

        add_machine(table, experiment, machine, i + 1 < count && weft_machines_get(machines, i + 1)->parent == machine);
    }
    return table;
}

static gboolean
is_loner(const WeftExperiment *experiment, const WeftMachine *machine)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);

    return machine->parent == NULL && synchronization != NULL &&
           !synchronization->parties[machine->host].is_corrected &&
           weft_experiment_get_results(experiment, &weft_kernel_analysis, machine->host) != NULL &&
           weft_experiment_get_results(experiment, &weft_vcpu_analysis, machine->host) == NULL;
}

void
weft_machines_add_warnings(const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);
    const WeftMachine *loner = NULL, *vacant = NULL;
    guint n_before = warnings->len;

    weft_machines_doubt_setting(output, experiment, warnings);
    if (warnings->len > n_before)
        return;
    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *machine = weft_machines_get(machines, i);

        if (machine->parent != NULL && machine->n_vcpus == 0)
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("%s is taken for a guest of %s, whose trace shows no vCPU of it"),
                                            machine->name, machine->parent->name));
        if (loner == NULL && is_loner(experiment, machine))
            loner = machine;
        if (vacant == NULL && machine->host == WEFT_NOT_TRACED)
            vacant = machine;
    }
    if (loner != NULL && vacant != NULL && vacant->parent != NULL)
        g_ptr_array_add(
            warnings,
            g_strdup_printf(_("nothing shows whether %s is a guest; if it is %s, say so with --set guests=%s:%s/%d"),
                            loner->name, vacant->name, loner->name, vacant->parent->name, weft_vm_get_id(vacant)));
}

const WeftOutput weft_machines_output = {
    .id = "machines",
    .title = N_("Machines"),
    .description = N_("Who runs inside whom: hosts, virtual machines, their CPUs, and containers"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_vcpu_analysis, &weft_kernel_analysis),
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES),
    .build_table = build_table,
    .add_warnings = weft_machines_add_warnings,
};
