#include "hierarchy.h"

#include "filter-text.h"
#include "order.h"

#include <glib/gi18n.h>

#define N_MAJOR_PROCESSES 4

/* Each may become a widget. The rest can be typed as filters. */
#define MAX_PROCESSES 200
#define MAX_CONTAINERS 64

typedef struct {
    const WeftTenants *tenants;
    GArray *branches;
    const WeftMachine *machine;
    WeftContainers containers;
    guint n_containers;
} Builder;

typedef struct {
    const WeftTenant *first;
    gint64 total_ns;
} Process;

static char *
make_test(const char *name, const char *text)
{
    GString *test = g_string_new(name);

    weft_filter_append_quoted(g_string_append(test, " == "), text);
    return g_string_free(test, FALSE);
}

static void
add_branch(Builder *self, WeftBranch branch)
{
    g_array_append_val(self->branches, branch);
}

static gboolean
is_own_thread(const Builder *self, const WeftTenant *tenant)
{
    return tenant->machine == self->machine && tenant->runner.thread != WEFT_NOBODY &&
           tenant->runner.kind != WEFT_RUNNER_UNTRACED;
}

static int
compare_totals(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const Process *)one)->total_ns;
    gint64 b = ((const Process *)other)->total_ns;

    return WEFT_COMPARE(b, a);
}

static GArray *
list_processes(const Builder *self, WeftContainerNumber container)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(Process));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* from 1 */

    for (guint i = 0; i < self->tenants->list->len; i++) {
        const WeftTenant *tenant = weft_tenants_get(self->tenants, i);
        gpointer key = GSIZE_TO_POINTER(weft_tenant_get_process(tenant));

        if (!is_own_thread(self, tenant) || tenant->container != container)
            continue;
        if (!g_hash_table_contains(places, key))
            g_hash_table_insert(places, key,
                                GUINT_TO_POINTER(g_array_append_vals(processes, &(Process){tenant}, 1)->len));
        g_array_index(processes, Process, GPOINTER_TO_UINT(g_hash_table_lookup(places, key)) - 1).total_ns +=
            tenant->total_ns;
    }
    g_array_sort(processes, compare_totals);
    return processes;
}

static void
add_processes(Builder *self, WeftContainerNumber container, guint depth)
{
    g_autoptr(GArray) processes = list_processes(self, container);
    g_autofree char *on_machine = make_test("machine", self->machine->name);

    for (guint i = 0; i < MIN(processes->len, MAX_PROCESSES); i++) {
        const Process *process = &g_array_index(processes, Process, i);
        const WeftKernelResults *kernel = process->first->runner.kernel;
        const WeftThreadRecord *leader =
            &kernel->threads[weft_thread_id_get_number(weft_tenant_get_process(process->first))];
        gboolean has_pid = leader->pid != WEFT_UNKNOWN_ID;
        gint32 id = has_pid ? leader->pid : leader->tid;

        add_branch(self,
                   (WeftBranch){depth, g_strdup_printf("%s (%d)", weft_strings_get(kernel->strings, leader->name), id),
                                g_strdup_printf("%s && %s == %d", on_machine, has_pid ? "pid" : "tid", id),
                                process->total_ns, .is_minor = i >= N_MAJOR_PROCESSES});
    }
}

static void
add_container(Builder *self, WeftContainerNumber container, guint depth)
{
    const char *name = weft_containers_get_name(&self->containers, container);
    g_autofree char *on_machine = make_test("machine", self->machine->name);
    const char *outer = weft_containers_get_name(&self->containers, self->containers.records[container].parent);
    g_autofree char *within = make_test("container", name);
    WeftBranch branch = {depth, g_strdup(name + strlen(outer) + (*outer != '\0')),
                         g_strconcat(on_machine, " && ", within, NULL), .is_container = TRUE};

    for (guint i = 0; i < self->tenants->list->len; i++) {
        const WeftTenant *tenant = weft_tenants_get(self->tenants, i);

        if (is_own_thread(self, tenant) && weft_containers_is_within(&self->containers, tenant->container, container))
            branch.total_ns += tenant->total_ns;
    }
    add_branch(self, branch);
    add_processes(self, container, depth + 1);
    self->n_containers++;
}

static void
add_containers(Builder *self, WeftContainerNumber outer, guint depth)
{
    for (WeftContainerNumber inner = outer + 1; inner < self->containers.end && self->n_containers < MAX_CONTAINERS;
         inner++) {
        if (self->containers.records[inner].parent != outer)
            continue;
        add_container(self, inner, depth);
        add_containers(self, inner, depth + 1);
    }
}

static gint64
sum_vcpu(const WeftTenants *tenants, const WeftVcpu *vcpu)
{
    gint64 total_ns = 0;

    for (guint i = 0; i < tenants->list->len; i++) {
        const WeftTenant *tenant = weft_tenants_get(tenants, i);
        const WeftVcpu *vcpus[WEFT_MAX_TENANT_VCPUS + 1];

        weft_tenant_list_vcpus(tenant, tenants, vcpus);
        for (guint k = 0; vcpus[k] != NULL; k++)
            total_ns += vcpus[k] == vcpu ? tenant->total_ns : 0;
    }
    return total_ns;
}

/* A guest with no name of its own has that of its process, which is listed too. */
static char *
dup_machine_label(const Builder *self)
{
    const char *name = self->machine->name;

    for (guint i = 0; i < self->branches->len; i++) {
        if (g_str_equal(g_array_index(self->branches, WeftBranch, i).label, name))
            return g_strdup_printf(_("VM %s"), name);
    }
    return g_strdup(*name != '\0' ? name : _("Host"));
}

static void
add_machine(Builder *self)
{
    const WeftMachine *machine = self->machine;
    guint place = self->branches->len;
    gint64 total_ns = 0;

    add_branch(self,
               (WeftBranch){machine->depth, dup_machine_label(self),
                            make_test(machine->parent != NULL ? "vm" : "machine", machine->name), .is_machine = TRUE});
    for (const WeftVcpu *vcpu = machine->vcpus; vcpu != NULL && vcpu < machine->vcpus + machine->n_vcpus; vcpu++) {
        WeftBranch branch = {machine->depth + 1, g_strdup_printf(_("vCPU %u"), vcpu->number),
                             make_test("vcpu", vcpu->name), sum_vcpu(self->tenants, vcpu)};

        add_branch(self, branch);
        total_ns += branch.total_ns;
    }
    for (guint i = 0; i < self->tenants->list->len && machine->parent == NULL; i++) {
        const WeftTenant *tenant = weft_tenants_get(self->tenants, i);

        total_ns += is_own_thread(self, tenant) ? tenant->total_ns : 0;
    }
    g_array_index(self->branches, WeftBranch, place).total_ns = total_ns;
    add_containers(self, WEFT_NO_CONTAINER, machine->depth + 1);
    add_processes(self, WEFT_NO_CONTAINER, machine->depth + 1);
}

static void
clear_branch(gpointer data)
{
    g_free(((WeftBranch *)data)->label);
    g_free(((WeftBranch *)data)->test);
}

GArray *
weft_hierarchy_new(const WeftTenants *tenants)
{
    const WeftLayers *layers = tenants->layers;
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(WeftBranch));

    g_array_set_clear_func(branches, clear_branch);
    for (guint i = 0; i < weft_machines_get_count(layers->machines); i++) {
        Builder builder = {tenants, branches, weft_machines_get(layers->machines, i)};
        const WeftKernelResults *kernel = weft_kernel_results_find(layers->hosts, builder.machine->host);

        if (kernel != NULL)
            builder.containers = kernel->containers;
        add_machine(&builder);
    }
    return branches;
}
