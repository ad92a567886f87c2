#include "guest-choice.h"

#include "guest-setting.h"
#include "machines/machines.h"
#include "synchronization.h"
#include "text.h"
#include "widgets.h"

#include <glib/gi18n.h>

static void
on_toggled(GtkCheckButton *button, GVariant *choice)
{
    if (!gtk_check_button_get_active(button))
        return;
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(GTK_WIDGET(button), GTK_TYPE_POPOVER)));
    gtk_widget_activate_action_variant(GTK_WIDGET(button), "workspace.set-guest", choice);
}

static void
add_choice(GtkBox *box, const WeftMachine *guest, const char *label, const char *choice, gboolean is_chosen)
{
    g_autofree char *printable = weft_text_dup_printable(label);
    GtkCheckButton *button = GTK_CHECK_BUTTON(gtk_check_button_new_with_label(printable));
    GVariant *parameter =
        g_variant_ref_sink(g_variant_new("(@s@s)", g_variant_new_take_string(g_utf8_make_valid(guest->name, -1)),
                                         g_variant_new_take_string(g_utf8_make_valid(choice, -1))));

    gtk_check_button_set_group(button, GTK_CHECK_BUTTON(gtk_widget_get_first_child(GTK_WIDGET(box))));
    gtk_check_button_set_active(button, is_chosen);
    g_object_set_data_full(G_OBJECT(button), "weft-choice", parameter, (GDestroyNotify)g_variant_unref);
    g_signal_connect(button, "toggled", G_CALLBACK(on_toggled), parameter);
    gtk_box_append(box, GTK_WIDGET(button));
}

static gboolean
lies_in(const WeftMachine *machine, const WeftMachine *outer)
{
    while (machine != NULL && machine != outer)
        machine = machine->parent;
    return machine != NULL;
}

static void
add_vm(GtkBox *box, const WeftMachine *guest, const WeftMachine *vm, gboolean is_corrected)
{
    gint32 id = vm->pid != WEFT_UNKNOWN_ID ? vm->pid : vm->vcpus[0].tid;
    g_autofree char *choice = g_strdup_printf("%s/%d", vm->parent->name, id);
    g_autofree char *label = g_strdup_printf(
        ngettext("Process %d of %s, with %u vCPU; now %s", "Process %d of %s, with %u vCPUs; now %s", vm->n_vcpus), id,
        vm->parent->name, vm->n_vcpus, vm->name);

    add_choice(box, guest, label, choice, is_corrected && vm == guest);
}

gboolean
weft_guest_choice_fill(GtkBox *box, const WeftExperiment *experiment, guint host)
{
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    g_autoptr(WeftMachines) machines = weft_machines_new(experiment);
    const WeftMachine *guest = weft_machines_get_for_host(machines, host);
    gboolean is_corrected = synchronization != NULL && synchronization->parties[host].is_corrected;
    gboolean has_vms = FALSE;

    weft_remove_children(box);
    add_choice(box, guest, _("Whatever the traces show"), "", !is_corrected);
    for (guint i = 0; i < weft_machines_get_count(machines); i++) {
        const WeftMachine *vm = weft_machines_get(machines, i);

        if (vm->n_vcpus > 0 && !lies_in(vm->parent, guest)) {
            add_vm(box, guest, vm, is_corrected);
            has_vms = TRUE;
        }
    }
    add_choice(box, guest, _("None of these machines"), WEFT_NOBODYS_GUEST, is_corrected && guest->parent == NULL);
    return has_vms || is_corrected;
}
