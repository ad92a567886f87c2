/* A correction is obeyed even where the traces disagree, since they may mislead. But the user is told. */
#include "machines.h"
#include "synchronization.h"

#include <glib/gi18n.h>

static char *
dup_no_vm_warning(const WeftMachines *machines, const WeftMachine *guest, gint64 id)
{
    g_autoptr(GString) ids = g_string_new(NULL);

    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        if (vm->parent == guest->parent && vm->n_vcpus > 0)
            g_string_append_printf(ids, "%s%d", ids->len > 0 ? ", " : "", weft_vm_get_id(vm));
    }
    if (ids->len == 0)
        return g_strdup_printf(_("%s is set to be a guest of %s, whose trace shows no virtual machine"), guest->name,
                               guest->parent->name);
    return g_strdup_printf(_("%s is set to be process %d of %s, whose trace shows no vCPU of it; its VMs are: %s"),
                           guest->name, (gint32)id, guest->parent->name, ids->str);
}

void
weft_machines_doubt_setting(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GPtrArray *warnings)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    g_autoptr(WeftMachines) machines = synchronization != NULL ? weft_machines_new(experiment) : NULL;

    for (guint i = 0; machines != NULL && i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        if (vm->parent == NULL)
            continue;
        if (vm->n_vcpus == 0 && synchronization->parties[vm->host].is_corrected)
            g_ptr_array_add(warnings, dup_no_vm_warning(machines, vm, synchronization->parties[vm->host].tie.id));
        if (vm->found_host != WEFT_NOT_TRACED && vm->found_host != vm->host &&
            (vm->host != WEFT_NOT_TRACED || synchronization->parties[vm->found_host].tie.kind != WEFT_TIE_NONE))
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("the traces show that %s is process %d of %s, against what is set"),
                                            weft_experiment_get_host(experiment, vm->found_host)->name,
                                            weft_vm_get_id(vm), vm->parent->name));
    }
}
