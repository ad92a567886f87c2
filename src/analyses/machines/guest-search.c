#include "guest-search.h"

#include "hypercalls.h"
#include "name-list.h"
#include "pauses.h"
#include "replay/replay-origin.h"
#include "task-tracker.h"
#include "vcpus.h"

/* Of each CPU and vCPU. At a thousand a second, they last four minutes. */
#define MAX_PAUSES 250000

/* The best way to line up a guest with a host must be so many times better than any other. */
#define MIN_LEAD 2

typedef enum {
    ROLE_NONE,
    ROLE_SWITCH,
    ROLE_ENTRY,
    ROLE_EXIT,
    ROLE_CALL_END,
    ROLE_HYPERCALL,
} Role;

/* The events of one class in the chunk that is being read. */
typedef struct {
    Role role;
    WeftCallEnd end; /* which of them it is */
    gsize row;
    WeftColumn args[WEFT_N_ARGS];
    WeftColumn number; /* of the vCPU, or of the hypercall */
    WeftColumn count;
    WeftColumn uid;
} Group;

/* The silences of a CPU, or the absences of a vCPU. */
typedef struct {
    gint64 since_ns; /* or WEFT_ARG_ABSENT */
    gint64 number;
    GArray *pauses; /* of WeftRange */
} Lane;

typedef struct {
    guint16 host;
    gboolean is_kernel;
    GArray *groups;
    WeftTaskTracker *tracker;
    GPtrArray *cpus; /* of Lane, or NULL for one with no events */
    GTree *vcpus;    /* of Lane, by tid */
} Trace;

struct WeftGuestSearch {
    GPtrArray *traces;
    GArray *ends;
    gboolean has_hypervisor;
};

static const struct {
    const char *name;
    WeftCallEnd end;
} call_ends[] = {
    {"vmsync_gh_guest", {.witness = WEFT_WITNESS_GUEST}},
    {"vmsync_gh_host", {.witness = WEFT_WITNESS_ADD_ON}},
    {"vmsync_hg_host", {.witness = WEFT_WITNESS_ADD_ON, .is_return = TRUE}},
    {"vmsync_hg_guest", {.witness = WEFT_WITNESS_GUEST, .is_return = TRUE}},
};

static Role
find_role(const WeftEventClass *class, WeftKernelMeaning meaning, WeftCallEnd *end)
{
    for (gsize i = 0; i < G_N_ELEMENTS(call_ends); i++) {
        *end = call_ends[i].end;
        if (weft_event_class_is_among(class, (const char *[]){call_ends[i].name, NULL}))
            return ROLE_CALL_END;
    }
    *end = (WeftCallEnd){.witness = WEFT_WITNESS_KVM};
    if (weft_event_class_is_among(class, WEFT_NAMES("kvm_hypercall", "kvm_x86_hypercall")))
        return ROLE_HYPERCALL;
    if (meaning == WEFT_KERNEL_GUEST_ENTRY || meaning == WEFT_KERNEL_GUEST_EXIT)
        return meaning == WEFT_KERNEL_GUEST_ENTRY ? ROLE_ENTRY : ROLE_EXIT;
    return meaning == WEFT_KERNEL_SWITCH ? ROLE_SWITCH : ROLE_NONE;
}

/* A bit for each that @store has. */
static guint
find_roles(const WeftStore *store)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    guint roles = 0;

    for (guint i = 0; i < weft_store_get_n_classes(store) && !dialect.is_user_space; i++) {
        const WeftEventClass *class = weft_store_get_class(store, i);
        WeftCallEnd end;

        roles |= 1u << find_role(class, weft_kernel_class_make(class, &dialect).meaning, &end);
    }
    return roles & ~(1u << ROLE_NONE);
}

gboolean
weft_guest_search_wants(const WeftStore *store)
{
    return find_roles(store) != 0;
}

gboolean
weft_guest_search_has_signs(const WeftStore *store)
{
    return (find_roles(store) & ~(1u << ROLE_SWITCH)) != 0;
}

static Lane *
lane_new(gint64 number)
{
    Lane *lane = g_new(Lane, 1);

    *lane = (Lane){WEFT_ARG_ABSENT, number, g_array_new(FALSE, FALSE, sizeof(WeftRange))};
    return lane;
}

static void
lane_free(gpointer data)
{
    if (data != NULL)
        g_array_unref(((Lane *)data)->pauses);
    g_free(data);
}

static void
end_pause(Lane *lane, gint64 time_ns)
{
    if (lane->since_ns != WEFT_ARG_ABSENT && time_ns - lane->since_ns >= WEFT_MIN_PAUSE_NS &&
        lane->pauses->len < MAX_PAUSES)
        g_array_append_vals(lane->pauses, &(WeftRange){lane->since_ns, time_ns}, 1);
}

static void
trace_free(gpointer data)
{
    Trace *trace = data;

    g_array_unref(trace->groups);
    weft_task_tracker_free(trace->tracker);
    g_ptr_array_unref(trace->cpus);
    g_tree_unref(trace->vcpus);
    g_free(trace);
}

WeftGuestSearch *
weft_guest_search_new(void)
{
    WeftGuestSearch *self = g_new(WeftGuestSearch, 1);

    *self =
        (WeftGuestSearch){g_ptr_array_new_with_free_func(trace_free), g_array_new(FALSE, FALSE, sizeof(WeftCallEnd))};
    return self;
}

void
weft_guest_search_free(WeftGuestSearch *self)
{
    g_ptr_array_unref(self->traces);
    g_array_unref(self->ends);
    g_free(self);
}

static int
compare_tids(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

void
weft_guest_search_begin_trace(WeftGuestSearch *self, const WeftFedTrace *fed, guint16 host)
{
    Trace *trace = g_new(Trace, 1);

    *trace = (Trace){host,
                     weft_guest_search_wants(fed->store),
                     g_array_new(FALSE, TRUE, sizeof(Group)),
                     weft_task_tracker_new(FALSE),
                     g_ptr_array_new_with_free_func(lane_free),
                     g_tree_new_full(compare_tids, NULL, NULL, lane_free)};
    g_ptr_array_add(self->traces, trace);
    self->has_hypervisor |= weft_guest_search_has_signs(fed->store);
}

static WeftColumn
bind_integer(const WeftEventClass *class, const WeftChunk *chunk, const WeftGroup *group, const char *name)
{
    const WeftField *field = weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, name);

    return weft_field_is_integer(field) ? weft_chunk_get_column(chunk, group, field->column)
                                        : weft_column_constant((guint64)WEFT_ARG_ABSENT);
}

static void
enter_chunk(Trace *trace, const WeftStore *store, const WeftChunk *chunk)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);

    g_array_set_size(g_array_set_size(trace->groups, 0), chunk->n_groups);
    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *columns = &chunk->group_list[i];
        const WeftEventClass *class = weft_store_get_class(store, columns->class_index);
        WeftKernelClass kernel = weft_kernel_class_make(class, &dialect);
        Group *group = &g_array_index(trace->groups, Group, i);

        group->role = find_role(class, kernel.meaning, &group->end);
        if (group->role == ROLE_NONE)
            continue;

        gboolean is_plain = group->role == ROLE_HYPERCALL;

        weft_kernel_class_bind(&kernel, chunk, columns, group->args);
        group->number = bind_integer(class, chunk, columns, is_plain ? "nr" : "vcpu_id");
        group->count = bind_integer(class, chunk, columns, is_plain ? "a0" : "cnt");
        group->uid = bind_integer(class, chunk, columns, is_plain ? "a1" : "vm_uid");
    }
}

/* KVM's own event stands for both of the host's ends, and the way back has the next count. */
static void
add_call(WeftGuestSearch *self, const Trace *trace, const Group *group, gint64 time_ns)
{
    WeftCallEnd end = group->end;

    end.uid = weft_column_get_signed(&group->uid, group->row);
    end.count = weft_column_get_signed(&group->count, group->row);
    end.time_ns = time_ns;
    end.host = trace->host;
    if (end.uid == WEFT_ARG_ABSENT || end.count < 0 || end.count == G_MAXINT64 ||
        (group->role == ROLE_HYPERCALL && weft_column_get_signed(&group->number, group->row) != WEFT_SYNC_HYPERCALL))
        return;
    g_array_append_val(self->ends, end);
    if (group->role == ROLE_HYPERCALL) {
        end.count++;
        end.is_return = TRUE;
        g_array_append_val(self->ends, end);
    }
}

static void
cross(Trace *trace, const Group *group, gint64 cpu, gint64 time_ns)
{
    gint64 tid = weft_column_get_signed(&group->args[WEFT_ARG_RECORDER_TID], group->row);
    gint64 number = weft_column_get_signed(&group->number, group->row);

    tid = tid != WEFT_ARG_ABSENT ? tid : weft_task_tracker_get_tid(trace->tracker, cpu);
    if (tid <= 0 || tid > G_MAXINT32)
        return;

    Lane *lane = g_tree_lookup(trace->vcpus, GINT_TO_POINTER(tid));

    if (lane == NULL) {
        lane = lane_new(WEFT_UNKNOWN_ID);
        g_tree_insert(trace->vcpus, GINT_TO_POINTER(tid), lane);
    }
    if (number >= 0 && number < WEFT_MAX_VCPUS)
        lane->number = number;
    if (group->role == ROLE_ENTRY)
        end_pause(lane, time_ns);
    lane->since_ns = group->role == ROLE_EXIT ? time_ns : WEFT_ARG_ABSENT;
}

static void
break_silence(Trace *trace, guint cpu, gint64 time_ns)
{
    if (cpu >= trace->cpus->len)
        g_ptr_array_set_size(trace->cpus, (int)cpu + 1);
    if (trace->cpus->pdata[cpu] == NULL)
        trace->cpus->pdata[cpu] = lane_new(cpu);

    Lane *lane = trace->cpus->pdata[cpu];

    end_pause(lane, time_ns);
    lane->since_ns = time_ns;
}

void
weft_guest_search_feed(WeftGuestSearch *self, const WeftFedTrace *fed, guint index, guint first, guint end)
{
    Trace *trace = self->traces->pdata[fed->number];
    const WeftChunk *chunk = weft_store_get_chunk(fed->store, index);

    if (!self->has_hypervisor || !trace->is_kernel)
        return;
    if (first == 0)
        enter_chunk(trace, fed->store, chunk);
    for (guint i = first; i < end; i++) {
        Group *group = &g_array_index(trace->groups, Group, weft_column_get(&chunk->groups, i));
        gint64 time_ns = weft_column_get_signed(&chunk->times, i) + fed->shift_ns;
        gint64 cpu = MAX(weft_column_get_signed(&chunk->cpus, i), 0);

        if (cpu < WEFT_MAX_VCPUS)
            break_silence(trace, (guint)cpu, time_ns);
        if (group->role == ROLE_SWITCH)
            weft_task_tracker_handle(trace->tracker, WEFT_KERNEL_SWITCH, group->args, group->row, cpu);
        else if (group->role == ROLE_ENTRY || group->role == ROLE_EXIT)
            cross(trace, group, cpu, time_ns);
        else if (group->role != ROLE_NONE)
            add_call(self, trace, group, time_ns);
        group->row++;
    }
}

/* The vCPU that suits one of a guest's CPUs best. */
typedef struct {
    WeftPauseMatch match;
    WeftGuestTie tie;
} Suitor;

static void
try_vcpus(Suitor *best, const Lane *cpu, const Trace *host)
{
    if (cpu->pauses->len == 0)
        return;

    WeftRange recorded = {g_array_index(cpu->pauses, WeftRange, 0).start_ns,
                          g_array_index(cpu->pauses, WeftRange, cpu->pauses->len - 1).end_ns};

    for (GTreeNode *node = g_tree_node_first(host->vcpus); node != NULL; node = g_tree_node_next(node)) {
        const Lane *vcpu = g_tree_node_value(node);

        if (vcpu->number != cpu->number && vcpu->number != WEFT_UNKNOWN_ID)
            continue;

        g_auto(WeftPauseMatch) match = weft_pauses_match(vcpu->pauses, cpu->pauses, recorded);
        guint rival = MAX(MAX(match.rival, best->match.rival), MIN(match.score, best->match.score));

        if (match.score > best->match.score) {
            weft_pause_match_clear(&best->match);
            *best = (Suitor){{match.score, .pauses = g_steal_pointer(&match.pauses)},
                             {WEFT_TIE_ACTIVITY, host->host, GPOINTER_TO_INT(g_tree_node_key(node))}};
        }
        best->match.rival = rival;
    }
}

static gboolean
descends_from(const WeftGuestTie *ties, guint n_steps, guint host, guint ancestor)
{
    for (; host != ancestor && ties[host].kind != WEFT_TIE_NONE && n_steps > 0; n_steps--)
        host = ties[host].parent;
    return host == ancestor;
}

/* The last event before a silence came before the exit, and the first after it came after the entry. */
static void
add_pauses(GArray *messages, const GArray *pauses, guint16 guest, guint16 host)
{
    for (guint i = 0; i < pauses->len; i++) {
        const WeftPause *pause = &g_array_index(pauses, WeftPause, i);
        const WeftGuestMessage both[] = {
            {guest, host, {pause->silence.start_ns, pause->absence.start_ns}, WEFT_CARRIER_ACTIVITY},
            {host, guest, {pause->absence.end_ns, pause->silence.end_ns}, WEFT_CARRIER_ACTIVITY}};

        g_array_append_vals(messages, both, G_N_ELEMENTS(both));
    }
}

/* The first CPU that tells decides the tie, and any other that agrees on the host adds its pauses. */
static void
tie_by_activity(const WeftGuestSearch *self, const Trace *guest, GArray *messages, WeftGuestTie *ties)
{
    WeftGuestTie *tie = &ties[guest->host];

    for (guint cpu = 0; cpu < guest->cpus->len; cpu++) {
        Suitor best = {0};

        for (guint i = 0; guest->cpus->pdata[cpu] != NULL && i < self->traces->len; i++) {
            const Trace *host = self->traces->pdata[i];

            if (!descends_from(ties, self->traces->len, host->host, guest->host) &&
                (tie->kind == WEFT_TIE_NONE || tie->parent == host->host))
                try_vcpus(&best, guest->cpus->pdata[cpu], host);
        }
        if (best.match.score > MIN_LEAD * best.match.rival) {
            *tie = tie->kind == WEFT_TIE_NONE ? best.tie : *tie;
            add_pauses(messages, best.match.pauses, guest->host, (guint16)tie->parent);
        }
        weft_pause_match_clear(&best.match);
    }
}

GArray *
weft_guest_search_finish(WeftGuestSearch *self, WeftGuestTie *ties)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(WeftGuestMessage));

    weft_hypercalls_pair(self->ends, messages, ties);
    for (guint i = 0; i < self->traces->len; i++) {
        const Trace *trace = self->traces->pdata[i];

        if (ties[trace->host].kind != WEFT_TIE_HYPERCALLS)
            tie_by_activity(self, trace, messages, ties);
    }
    return messages;
}
