#include "replication.h"

static gboolean
has(const WeftReplicaBranch *branch, WeftClusterStepKind kind)
{
    return (branch->kinds >> kind & 1) != 0;
}

static gboolean
forwards(const WeftReplicaBranch *branch)
{
    return has(branch, WEFT_STEP_REPLICA_SENT) || has(branch, WEFT_STEP_ACKED);
}

static const WeftClusterStep *
get_first_step(const WeftReplicaCall *call)
{
    return call->sent != NULL ? call->sent : call->answer;
}

static WeftReplicaBranch *
add_branch(WeftReplication *self, const WeftClusterStep *step, guint32 node, guint16 flags)
{
    WeftReplicaBranch *branch = &self->branches[self->n_branches++];
    WeftRange now = {step->time_ns, step->time_ns};

    *branch = (WeftReplicaBranch){
        {self->scheme->has_plain_ids ? step->key : step->place, WEFT_NO_MOMENT, WEFT_NO_MOMENT, now, now.start_ns, now,
         now, .size = self->scheme->size, .operation = step->operation, .node = node, .flags = flags},
        {0},
        WEFT_NO_BRANCH,
        WEFT_NO_BRANCH,
        .last_forward_ns = now.start_ns,
    };
    return branch;
}

/* A node may hold a request twice, when it is tried again. A step then goes by its operation, then by its thread, and
 * then to the older. */
static WeftReplicaBranch *
find_branch(WeftReplication *self, const WeftClusterStep *step)
{
    gboolean repeats = step->kind == WEFT_STEP_REPLICA_SENT || step->kind == WEFT_STEP_ACKED;
    WeftReplicaBranch *best = NULL;
    int best_score = -1;

    for (WeftReplicaBranch *each = self->branches; each < self->branches + self->n_branches; each++) {
        if (each->visit.node != step->node)
            continue;

        int score = 16 * (repeats || !has(each, step->kind)) + 8 * !has(each, WEFT_STEP_REPLIED) +
                    4 * (each->visit.operation == step->operation) + 2 * (each->last_tid == step->tid);

        if (score > best_score) {
            best = each;
            best_score = score;
        }
    }
    return best;
}

/* Of a client's calls it ends the last, since a client that times out may say nothing of the one before. */
static WeftReplicaCall *
find_open_call(WeftReplication *self, const WeftClusterStep *answer)
{
    WeftReplicaCall *found = NULL;

    for (WeftReplicaCall *call = self->calls; call < self->calls + self->n_calls; call++) {
        if (call->answer != NULL || call->sent->node != answer->node)
            continue;
        if (call->from == WEFT_NO_BRANCH || (found == NULL && (answer->peer == 0 || call->sent->peer == answer->peer)))
            found = call;
    }
    return found;
}

static void
mark(WeftReplicaBranch *branch, const WeftClusterStep *step)
{
    WeftVisit *visit = &branch->visit;
    WeftClusterWitness witness = {step->time_ns, step->trace, step->cpu, step->tid};

    if (has(branch, WEFT_STEP_REPLIED)) {
        visit->flags |= step->kind == WEFT_STEP_COMMITTED ? WEFT_VISIT_HAS_COMMITTED : 0;
        return;
    }
    visit->stay.end_ns = step->time_ns;
    visit->size = visit->size > 0 ? visit->size : MAX(step->size, 0);
    if (branch->kinds == 0 || step->kind == WEFT_STEP_DEQUEUED || step->kind == WEFT_STEP_COMMIT_STARTED)
        branch->worker = has(branch, WEFT_STEP_COMMIT_STARTED) ? branch->worker : witness;
    if (step->kind == WEFT_STEP_DEQUEUED && !has(branch, WEFT_STEP_COMMIT_STARTED) && !has(branch, WEFT_STEP_COMMITTED))
        visit->dequeued_ns = branch->last_forward_ns = step->time_ns;
    else if (step->kind == WEFT_STEP_REPLICA_SENT)
        branch->last_forward_ns = step->time_ns;
    else if (step->kind == WEFT_STEP_COMMIT_STARTED && !has(branch, WEFT_STEP_COMMIT_STARTED))
        visit->commit = (WeftRange){step->time_ns, step->time_ns};
    else if (step->kind == WEFT_STEP_COMMITTED)
        visit->commit = (WeftRange){has(branch, WEFT_STEP_COMMIT_STARTED) ? visit->commit.start_ns : visit->dequeued_ns,
                                    step->time_ns};
    else if (step->kind == WEFT_STEP_REPLIED && has(branch, WEFT_STEP_COMMIT_STARTED) &&
             !has(branch, WEFT_STEP_COMMITTED))
        visit->commit.end_ns = step->time_ns;
    visit->flags |= step->kind == WEFT_STEP_COMMITTED ? WEFT_VISIT_HAS_COMMITTED
                    : step->kind == WEFT_STEP_REPLIED ? WEFT_VISIT_HAS_REPLIED
                                                      : 0;
    branch->kinds |= 1u << step->kind;
    branch->last_tid = step->kind != WEFT_STEP_ACKED ? step->tid : branch->last_tid;
}

static void
read_daemon_step(WeftReplication *self, const WeftClusterStep *step)
{
    WeftReplicaCall *call = step->kind == WEFT_STEP_ACKED ? find_open_call(self, step) : NULL;
    WeftReplicaBranch *branch = call != NULL                       ? &self->branches[call->from]
                                : step->kind != WEFT_STEP_RECEIVED ? find_branch(self, step)
                                                                   : NULL;

    if (branch == NULL)
        branch = add_branch(self, step, step->node,
                            WEFT_VISIT_IS_SEEN | (step->kind != WEFT_STEP_RECEIVED ? WEFT_VISIT_IS_CUT : 0));
    mark(branch, step);
    if (call != NULL)
        call->answer = step;
    else if (step->kind == WEFT_STEP_REPLICA_SENT)
        self->calls[self->n_calls++] = (WeftReplicaCall){step, NULL, (guint)(branch - self->branches)};
    else if (step->kind == WEFT_STEP_ACKED)
        self->calls[self->n_calls++] = (WeftReplicaCall){NULL, step, (guint)(branch - self->branches)};
}

/* A client that was answered at its first try named the node that passed the request on, or the only one to see it. */
static void
learn_from_client(const WeftReplication *self)
{
    const WeftReplicaCall *only = NULL;

    for (const WeftReplicaCall *call = self->calls; call < self->calls + self->n_calls; call++) {
        if (call->from == WEFT_NO_BRANCH && (only != NULL || call->answer == NULL))
            return;
        only = call->from == WEFT_NO_BRANCH ? call : only;
    }
    for (guint i = 0; only != NULL && only->answer->kind == WEFT_STEP_CLIENT_DONE && i < self->n_branches; i++) {
        const WeftReplicaBranch *branch = &self->branches[i];

        if (forwards(branch) || (self->n_branches == 1 && branch->visit.operation == only->sent->operation)) {
            weft_roster_vote(self->roster, only->sent->peer, branch->visit.node);
            return;
        }
    }
}

/* If just one replica has replied since the last acknowledgement, then the next is its own. */
static void
learn_from_acks(const WeftReplication *self, const WeftClusterStep *steps, guint n_steps)
{
    guint n_acks = 0, n_unacked = 0;
    guint32 primary = WEFT_CLIENTS, replier = WEFT_CLIENTS;

    for (const WeftReplicaCall *call = self->calls; call < self->calls + self->n_calls; call++) {
        if (call->from == WEFT_NO_BRANCH)
            continue;
        if (call->answer == NULL || (n_acks++ > 0 && call->answer->node != primary))
            return;
        primary = call->answer->node;
    }
    for (const WeftClusterStep *step = steps; n_acks > 0 && n_acks + 1 == self->n_branches && step < steps + n_steps;
         step++) {
        if (step->kind == WEFT_STEP_REPLIED && step->node != primary) {
            replier = n_unacked++ == 0 ? step->node : WEFT_CLIENTS;
        } else if (step->kind == WEFT_STEP_ACKED) {
            if (n_unacked-- == 0)
                return;
            if (replier != WEFT_CLIENTS)
                weft_roster_vote(self->roster, step->peer, replier);
        }
    }
}

void
weft_replication_read(WeftReplication *self, const WeftClusterStep *steps, guint n_steps)
{
    self->n_branches = self->n_calls = 0;
    for (const WeftClusterStep *step = steps; step < steps + n_steps; step++) {
        if (step->kind == WEFT_STEP_CLIENT_SENT) {
            self->calls[self->n_calls++] = (WeftReplicaCall){step, NULL, WEFT_NO_BRANCH};
        } else if (step->kind < WEFT_STEP_RECEIVED) {
            WeftReplicaCall *call = find_open_call(self, step);

            if (call != NULL)
                call->answer = step;
        } else if (step->node != WEFT_CLIENTS) {
            read_daemon_step(self, step);
        }
    }
    learn_from_client(self);
    learn_from_acks(self, steps, n_steps);
}

static gboolean
may_take(const WeftReplication *self, const WeftReplicaCall *call, guint32 addressee, guint index)
{
    const WeftReplicaBranch *branch = &self->branches[index];

    if (branch->is_called || (addressee != WEFT_CLIENTS ? branch->visit.node != addressee
                                                        : get_first_step(call)->peer != 0 &&
                                                              weft_roster_has_alias(self->roster, branch->visit.node)))
        return FALSE;
    for (guint above = call->from; above != WEFT_NO_BRANCH; above = self->branches[above].parent) {
        if (above == index)
            return FALSE;
    }
    for (const WeftReplicaCall *later = call + 1; call->from == WEFT_NO_BRANCH && later < self->calls + self->n_calls;
         later++) {
        if (later->from == WEFT_NO_BRANCH)
            return branch->visit.stay.start_ns < later->sent->time_ns;
    }
    return TRUE;
}

/* The nearest in time, but for a client's call one that passes it on goes first. Where the addressee is not known, the
 * answer tells more than the sending: copies are sent together. */
static WeftReplicaBranch *
find_callee(WeftReplication *self, const WeftReplicaCall *call)
{
    guint32 addressee = weft_roster_resolve(self->roster, get_first_step(call)->peer);
    gboolean goes_by_answer = call->sent == NULL || (addressee == WEFT_CLIENTS && call->answer != NULL);
    WeftReplicaBranch *best = NULL;
    guint64 best_cost = G_MAXUINT64;

    for (guint i = 0; i < self->n_branches; i++) {
        WeftReplicaBranch *branch = &self->branches[i];

        if (!may_take(self, call, addressee, i))
            continue;

        gint64 distance_ns = goes_by_answer ? call->answer->time_ns - branch->visit.stay.end_ns
                                            : call->sent->time_ns - branch->visit.stay.start_ns;
        guint64 cost = (guint64)ABS(distance_ns) | (guint64)(call->from == WEFT_NO_BRANCH && !forwards(branch)) << 63;

        if (cost < best_cost) {
            best = branch;
            best_cost = cost;
        }
    }
    return best;
}

static void
adopt(WeftReplication *self, WeftReplicaBranch *branch, guint parent)
{
    branch->is_called = TRUE;
    branch->parent = parent;
    if (parent == WEFT_NO_BRANCH)
        return;
    branch->visit.flags |= WEFT_VISIT_IS_COPY;
    branch->visit.caller = self->branches[parent].visit.node;
}

static void
place_call(WeftReplication *self, const WeftReplicaCall *call)
{
    const WeftClusterStep *first = get_first_step(call);
    WeftReplicaBranch *branch = find_callee(self, call);

    if (branch == NULL)
        branch = add_branch(self, first, weft_roster_ensure(self->roster, first->peer), 0);
    adopt(self, branch, call->from);
    branch->caller_trace = first->trace;
    branch->visit.size = branch->visit.size > 0 ? branch->visit.size : MAX(first->size, 0);
    if (call->sent != NULL)
        branch->visit.sent_ns = call->sent->time_ns;
    if (call->answer != NULL)
        branch->visit.answered_ns = call->answer->time_ns;
    if (call->answer != NULL && call->answer->kind == WEFT_STEP_CLIENT_FAILED)
        branch->visit.flags |= WEFT_VISIT_HAS_FAILED;
    if (call->from == WEFT_NO_BRANCH && first->operation != 0)
        branch->visit.operation = first->operation;
}

/* With no event for passing a request on, what other nodes do during a visit is taken for its copies. */
static void
guess_copies(WeftReplication *self)
{
    for (guint i = 0; i < self->n_branches; i++) {
        WeftReplicaBranch *branch = &self->branches[i];

        for (guint above = 0; above < i && !branch->is_called; above++) {
            const WeftReplicaBranch *other = &self->branches[above];

            if (other->parent == WEFT_NO_BRANCH && other->visit.node != branch->visit.node &&
                weft_range_contains(other->visit.stay, branch->visit.stay.start_ns))
                adopt(self, branch, above);
        }
    }
}

typedef struct {
    gint64 time_ns;
    guint branch;
} Ack;

/* When the branch @index knew that @other, which is itself or a copy, had stored the request. */
static gint64
get_ack_time(const WeftReplication *self, guint index, guint other)
{
    const WeftReplicaBranch *branch = &self->branches[other];

    if (other == index)
        return has(branch, WEFT_STEP_COMMITTED) ? branch->visit.commit.end_ns : WEFT_NO_MOMENT;
    if (branch->parent != index)
        return WEFT_NO_MOMENT;
    if (weft_cluster_scheme_has(self->scheme, WEFT_STEP_ACKED))
        return branch->visit.answered_ns;
    return has(branch, WEFT_STEP_REPLIED) ? branch->visit.stay.end_ns : WEFT_NO_MOMENT;
}

/* In order of time. */
static guint
list_acks(const WeftReplication *self, guint index, Ack *acks)
{
    guint count = 0;

    for (guint other = 0; other < self->n_branches; other++) {
        gint64 time_ns = get_ack_time(self, index, other);
        guint place = count;

        if (time_ns == WEFT_NO_MOMENT)
            continue;
        for (count++; place > 0 && acks[place - 1].time_ns > time_ns; place--)
            acks[place] = acks[place - 1];
        acks[place] = (Ack){time_ns, other};
    }
    return count;
}

/* Without a quorum in the settings, the reply shows which acknowledgement was the last to be needed. A node that
 * commits only after that has waited before its commit. */
static void
find_straggler(WeftReplication *self, guint index)
{
    WeftReplicaBranch *branch = &self->branches[index];
    WeftVisit *visit = &branch->visit;
    Ack acks[G_N_ELEMENTS(self->branches)];
    guint n_acks = list_acks(self, index, acks), n_needed = 0;
    gint64 until_ns = WEFT_NO_MOMENT;

    for (; n_needed < n_acks && acks[n_needed].time_ns <= visit->stay.end_ns; n_needed++) {
        if (n_needed == self->scheme->quorum && n_needed > 0)
            break;
        until_ns = acks[n_needed].branch != index ? acks[n_needed].time_ns : until_ns;
    }
    if (until_ns != WEFT_NO_MOMENT) {
        gint64 since_ns = MAX(branch->last_forward_ns, visit->dequeued_ns);

        since_ns = until_ns > visit->commit.start_ns ? MAX(since_ns, visit->commit.end_ns) : since_ns;
        visit->wait = (WeftRange){MIN(since_ns, until_ns), until_ns};
    }
    if (n_needed == 0 || !has(branch, WEFT_STEP_REPLIED) || (n_acks == 1 && acks[0].branch == index))
        return;
    for (guint i = 0; i < n_acks; i++)
        self->branches[acks[i].branch].visit.flags |= WEFT_VISIT_HAS_RIVALS;
    branch->straggler = acks[n_needed - 1].branch;
    self->branches[branch->straggler].visit.flags |= WEFT_VISIT_IS_STRAGGLER;
    self->branches[branch->straggler].visit.gap_ns =
        n_needed > 1 ? acks[n_needed - 1].time_ns - acks[n_needed - 2].time_ns : 0;
}

void
weft_replication_link(WeftReplication *self)
{
    gboolean sees_forwards = weft_cluster_scheme_has(self->scheme, WEFT_STEP_REPLICA_SENT);

    for (guint i = 0; i < self->n_calls; i++) {
        if (self->calls[i].from == WEFT_NO_BRANCH)
            place_call(self, &self->calls[i]);
    }
    for (guint i = 0; i < self->n_calls; i++) {
        if (self->calls[i].from != WEFT_NO_BRANCH)
            place_call(self, &self->calls[i]);
    }
    if (!sees_forwards)
        guess_copies(self);
    for (guint i = 0; i < self->n_branches; i++) {
        if (!sees_forwards || forwards(&self->branches[i]))
            find_straggler(self, i);
    }
}
