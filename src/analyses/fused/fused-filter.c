#include "fused-filter.h"

#include "filters/interval-fields.h"

typedef enum {
    START,
    END,
    DURATION,
    ROW,
    STATE,
    NAME,
    CPU,
    TID,
    PID,
    COMM,
    MACHINE,
    VM,
    VCPU,
    CONTAINER,
    VTID,
    VPID,
    N_FIELDS,
} Field;

static const WeftFilterField fields[N_FIELDS] = {
    [START] = WEFT_INTERVAL_FIELDS, /* up to NAME */
    [CPU] = {"cpu", WEFT_FILTER_SIGNED},
    [TID] = {"tid", WEFT_FILTER_SIGNED},
    [PID] = {"pid", WEFT_FILTER_SIGNED},
    [COMM] = {"comm", WEFT_FILTER_TEXT},
    [MACHINE] = {"machine", WEFT_FILTER_TEXT},
    [VM] = {"vm", WEFT_FILTER_TEXT},
    [VCPU] = {"vcpu", WEFT_FILTER_TEXT},
    [CONTAINER] = {WEFT_CONTAINER_KEY, WEFT_FILTER_TEXT},
    [VTID] = {"vtid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [VPID] = {"vpid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
};
static const WeftFilterField root = {.kind = WEFT_FILTER_STRUCT, .children = fields, .n_children = N_FIELDS};

const WeftFilterSchema weft_fused_filter_schema = {.common = &root};

struct WeftFusedFilter {
    WeftFilterMatcher *matcher;
    const WeftFusedTimeline *timeline;
    gboolean is_timed;
    GArray *values;       /* of WeftFilterValue */
    const WeftRow *row;   /* that was asked about last */
    GHashTable *verdicts; /* on its values, unless the filter tests times */
};

WeftFusedFilter *
weft_fused_filter_new(const WeftFilter *filter, WeftFilterMatcher *matcher, const WeftFusedTimeline *timeline)
{
    WeftFusedFilter *self = g_new(WeftFusedFilter, 1);

    *self = (WeftFusedFilter){matcher, timeline,
                              FALSE,   g_array_new(FALSE, FALSE, sizeof(WeftFilterValue)),
                              NULL,    g_hash_table_new(NULL, NULL)};
    for (Field field = START; field <= DURATION; field++)
        self->is_timed |= weft_filter_may_read(filter, fields[field].name);
    return self;
}

void
weft_fused_filter_free(WeftFusedFilter *self)
{
    g_hash_table_unref(self->verdicts);
    g_array_unref(self->values);
    g_free(self);
}

static void
add_number(GArray *values, Field field, gint64 number)
{
    g_array_append_vals(values, &(WeftFilterValue){fields[field].name, fields[field].kind, .integer = number}, 1);
}

static void
add_id(GArray *values, Field field, gint32 id)
{
    if (id != WEFT_UNKNOWN_ID)
        add_number(values, field, id);
}

static void
add_text(GArray *values, Field field, const char *text)
{
    g_array_append_vals(values, &(WeftFilterValue){fields[field].name, WEFT_FILTER_TEXT, .text = text}, 1);
}

/* It is in every VM and container around its own. @texts keeps those that are made here. */
static void
add_tenant(GArray *values, GPtrArray *texts, const WeftTenants *tenants, const WeftTenant *tenant)
{
    const WeftThreadRecord *thread = weft_tenant_get_thread(tenant);
    WeftContainers containers = tenant->runner.kernel->containers;
    const WeftVcpu *vcpus[WEFT_MAX_TENANT_VCPUS + 1];

    add_text(values, MACHINE, tenant->machine->name);
    for (const WeftMachine *vm = tenant->vcpu != NULL ? tenant->vcpu->vm : tenant->machine; vm->parent != NULL;
         vm = vm->parent)
        add_text(values, VM, vm->name);
    weft_tenant_list_vcpus(tenant, tenants, vcpus);
    for (guint i = 0; vcpus[i] != NULL; i++) {
        g_ptr_array_add(texts, weft_vcpu_dup_name(vcpus[i]));
        add_text(values, VCPU, texts->pdata[texts->len - 1]);
    }
    if (thread == NULL)
        return;

    WeftMemberRecord member = weft_containers_get_member(&containers, tenant->runner.thread);

    add_id(values, TID, thread->tid);
    add_text(values, COMM, tenant->comm);
    add_id(values, PID, thread->pid);
    add_id(values, VTID, member.vtid);
    add_id(values, VPID, member.vpid);
    for (WeftContainerNumber in = tenant->container; in != WEFT_NO_CONTAINER; in = containers.records[in].parent)
        add_text(values, CONTAINER, weft_containers_get_name(&containers, in));
}

static gboolean
judge(WeftFusedFilter *self, WeftInterval interval)
{
    const WeftTimeline *timeline = &self->timeline->base;
    const WeftTenant *tenant = weft_fused_timeline_get_tenant(self->timeline, interval.value);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GArray *values = g_array_set_size(self->values, 0);

    if (self->is_timed) {
        add_number(values, START, interval.range.start_ns);
        add_number(values, END, interval.range.end_ns);
        add_number(values, DURATION, weft_range_length(interval.range));
    }
    add_text(values, ROW, self->row->name);
    add_text(values, STATE, weft_row_get_state(self->row, interval.value)->id);
    add_number(values, CPU, g_array_index(self->timeline->cpus, guint, self->row - weft_timeline_get_row(timeline, 0)));
    if (tenant != NULL) {
        add_text(values, NAME, weft_timeline_get_caption(timeline, self->row, interval).text);
        add_tenant(values, texts, self->timeline->tenants, tenant);
    }
    return weft_filter_matcher_accepts(self->matcher, &g_array_index(values, WeftFilterValue, 0), values->len);
}

static gboolean
accepts(WeftFusedFilter *self, WeftInterval interval)
{
    gpointer key = GSIZE_TO_POINTER(interval.value), verdict;

    if (self->is_timed)
        return judge(self, interval);
    if (!g_hash_table_lookup_extended(self->verdicts, key, NULL, &verdict)) {
        verdict = GINT_TO_POINTER(judge(self, interval));
        g_hash_table_insert(self->verdicts, key, verdict);
    }
    return verdict != NULL;
}

guint32
weft_fused_filter_pick(WeftFusedFilter *self, const WeftRow *row, const WeftInterval *intervals, guint n_intervals)
{
    guint32 picked = 0;

    if (row != self->row)
        g_hash_table_remove_all(self->verdicts);
    self->row = row;
    for (guint i = 0; i < n_intervals; i++)
        picked |= (guint32)accepts(self, intervals[i]) << i;
    return picked;
}
