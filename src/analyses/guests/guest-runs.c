#include "guest-pass.h"

/* Guest code that handles an interrupt is done within this, and has switched tasks if it is going to. */
#define HANDLING_NS 200000

static void settle(WeftGuestPass *pass, WeftGuestCpu *self, WeftGuestKey ending);

static guint
hash_key(gconstpointer data)
{
    const WeftGuestKey *key = data;

    return (guint)(key->root >> 12 ^ key->root) * 31 + (guint)key->vm;
}

static gboolean
keys_are_equal(gconstpointer first, gconstpointer second)
{
    const WeftGuestKey *a = first, *b = second;

    return a->root == b->root && a->launcher == b->launcher && a->vm == b->vm && a->is_nested == b->is_nested;
}

GHashTable *
weft_guest_actor_table_new(void)
{
    return g_hash_table_new(hash_key, keys_are_equal);
}

static WeftGuestProcessRecord *
get_record(const WeftGuestPass *pass, const WeftGuestActor *actor)
{
    return &g_array_index(pass->records, WeftGuestProcessRecord, actor->number - 1);
}

static guint32
get_number(const WeftGuestActor *actor)
{
    return actor != NULL ? actor->number : 0;
}

static guint32
intern_name(WeftGuestPass *pass, const WeftGuestCpu *cpu, WeftGuestKey key, guint n_twins)
{
    g_autoptr(GString) name = g_string_new(NULL);

    if (pass->has_roots && key.launcher != NULL)
        g_string_append_printf(name, "0x%" G_GINT64_MODIFIER "x/", key.launcher->key.root);
    if (pass->has_roots)
        g_string_append_printf(name, "0x%" G_GINT64_MODIFIER "x", key.root);
    else
        g_string_append_printf(name, "vcpu%d%s", cpu->record.number >= 0 ? cpu->record.number : (int)cpu->index,
                               key.is_nested ? "/nested" : "");
    if (n_twins > 0)
        g_string_append_printf(name, "#%u", n_twins + 1);
    return weft_replay_intern(&pass->base, name->str);
}

static WeftGuestActor *
add_actor(WeftGuestPass *pass, const WeftGuestCpu *cpu, WeftGuestKey key, guint n_twins)
{
    WeftGuestActor *actor = g_new0(WeftGuestActor, 1);
    WeftGuestProcessRecord record = {
        intern_name(pass, cpu, key, n_twins),
        cpu->index,
        get_number(key.launcher),
        .state = weft_history_writer_add(pass->history, WEFT_ATTRIBUTE_ROOT, "process", WEFT_GUEST_TYPE_STATE),
        .is_nested = (guint32)key.is_nested,
    };

    actor->key = key;
    actor->state = record.state;
    actor->number = g_array_append_val(pass->records, record)->len;
    g_ptr_array_add(pass->actors, actor);
    return actor;
}

static gboolean
is_free(const WeftGuestActor *actor, gint64 time_ns)
{
    return actor->cpu->holder != actor && actor->left_ns <= time_ns;
}

/* Of the twins with @key, the first that can run from @time_ns on. */
static WeftGuestActor *
find_actor(WeftGuestPass *pass, const WeftGuestCpu *cpu, WeftGuestKey key, gint64 time_ns)
{
    WeftGuestActor *first = g_hash_table_lookup(pass->actors_by_key, &key), *last = NULL;
    guint n_twins = 0;

    /* A vCPU that has halted may not enter again for long. */
    for (const WeftGuestActor *each = first; each != NULL; each = each->twin) {
        if (each->cpu->holder == each && each->cpu->has_exited && each->cpu->exit == WEFT_GUEST_EXIT_HALT)
            settle(pass, each->cpu, each->cpu->key);
    }
    for (WeftGuestActor *each = first; each != NULL; last = each, each = each->twin, n_twins++) {
        if (is_free(each, time_ns))
            return each;
    }

    WeftGuestActor *found = add_actor(pass, cpu, key, n_twins);

    if (last != NULL)
        last->twin = found;
    else
        g_hash_table_insert(pass->actors_by_key, &found->key, found);
    return found;
}

static void
set_state(WeftGuestPass *pass, const WeftGuestActor *actor, gint64 time_ns, WeftGuestValue value)
{
    weft_history_writer_set(pass->history, actor->state, time_ns, weft_guest_value_pack(value));
}

static void
mark(WeftGuestCpu *self, gint64 time_ns, WeftGuestState state)
{
    WeftGuestMark mark = {time_ns, state};

    g_array_append_val(self->marks, mark);
}

static void
give_marks(WeftGuestPass *pass, WeftGuestCpu *self)
{
    if (self->holder == NULL)
        return;
    for (guint i = 0; i < self->marks->len; i++) {
        const WeftGuestMark *mark = &g_array_index(self->marks, WeftGuestMark, i);

        set_state(pass, self->holder, mark->time_ns,
                  (WeftGuestValue){mark->state, mark->state != WEFT_GUEST_UNKNOWN ? self->index : 0});
    }
    g_array_set_size(self->marks, 0);
}

static void
end_run(WeftGuestCpu *self, gint64 time_ns, gboolean is_interrupted)
{
    if (self->holder == NULL)
        return;
    self->holder->left_ns = time_ns;
    self->holder->was_interrupted = is_interrupted;
    self->holder = NULL;
}

/* Whether the last run of @actor led, from wake-up to wake-up, to that of @other. */
static gboolean
has_led_to(const WeftGuestActor *actor, const WeftGuestActor *other)
{
    for (guint i = 0; i < WEFT_MAX_GUEST_CHAIN; i++) {
        if (other->chain[i].actor == actor && other->chain[i].serial == actor->n_runs)
            return TRUE;
    }
    return FALSE;
}

/* A wake-up on one vCPU needs no interrupt, and a short run no exit. So a process that asks for something, gets its
 * reply from a neighbour and goes to sleep is seen again only at its timer. Returns when that sleep began. */
static gint64
assume_reply(WeftGuestPass *pass, const WeftGuestCpu *self, const WeftGuestActor *actor)
{
    const WeftGuestActor *other = self->last_holder;

    if (!pass->assumes_replies || other == NULL || other == actor || actor->cpu != self || other->cpu != self ||
        other->left_ns <= actor->left_ns || !has_led_to(actor, other))
        return actor->left_ns;
    set_state(pass, actor, actor->left_ns, (WeftGuestValue){WEFT_GUEST_TASK, other->number, .is_assumed = TRUE});
    return other->left_ns;
}

static WeftGuestActor *
get_sender(const WeftGuestCpu *cpu)
{
    if (cpu == NULL)
        return NULL;
    return cpu->has_sent ? cpu->last_holder : cpu->last_sender;
}

/* Why @actor gets the vCPU, which @before has just left unless that is NULL. */
static WeftGuestValue
explain_wait(const WeftGuestCpu *self, const WeftGuestActor *actor, const WeftGuestActor *before)
{
    const WeftGuestInterrupt *cause = &self->cause;
    gboolean has_cause = cause->cause != WEFT_STATE_NONE;
    gboolean has_stayed = actor->cpu == self && self->halted_ns < actor->left_ns;

    if (before != NULL && before->key.is_nested != actor->key.is_nested)
        return (WeftGuestValue){before->key.is_nested ? WEFT_GUEST_NESTED : WEFT_GUEST_TASK, before->number};
    if (before != NULL && has_stayed && (actor->was_interrupted || !has_cause))
        return (WeftGuestValue){WEFT_GUEST_DISPLACED, before->number};
    if (has_cause)
        return (WeftGuestValue){cause->cause,
                                cause->cause == WEFT_GUEST_TASK ? get_number(get_sender(cause->sender)) : cause->raiser,
                                cause->vector};
    return (WeftGuestValue){before != NULL ? WEFT_GUEST_TASK : WEFT_GUEST_UNKNOWN, get_number(before)};
}

static void
extend_chain(const WeftGuestPass *pass, WeftGuestActor *actor, WeftGuestValue wait)
{
    if (wait.state == WEFT_GUEST_TASK && wait.source != 0) {
        const WeftGuestActor *waker = g_ptr_array_index(pass->actors, wait.source - 1);

        memmove(actor->chain + 1, waker->chain, sizeof actor->chain - sizeof *actor->chain);
        actor->chain[0] = (WeftGuestRun){waker, waker->n_runs};
    } else if (wait.state == WEFT_GUEST_TIMER || wait.state == WEFT_GUEST_UNKNOWN) {
        memset(actor->chain, 0, sizeof actor->chain);
    }
}

static void
begin_run(WeftGuestPass *pass, WeftGuestCpu *self, WeftGuestKey key, gint64 time_ns, gboolean is_sure)
{
    const WeftGuestActor *before = self->holder;

    end_run(self, time_ns, self->cause.cause != WEFT_STATE_NONE);

    WeftGuestActor *actor = find_actor(pass, self, key, time_ns);
    WeftGuestValue wait = explain_wait(self, actor, before);

    if (actor->cpu == NULL)
        get_record(pass, actor)->waker = wait.state == WEFT_GUEST_TASK ? wait.source : 0;
    else if (weft_replay_cpu_has_loss(&pass->base, WEFT_ANY_CPU, (WeftRange){actor->left_ns, time_ns}))
        set_state(pass, actor, actor->left_ns, (WeftGuestValue){WEFT_GUEST_UNKNOWN});
    else
        set_state(pass, actor, wait.state == WEFT_GUEST_TIMER ? assume_reply(pass, self, actor) : actor->left_ns, wait);
    extend_chain(pass, actor, wait);
    actor->n_runs += (guint)is_sure;
    actor->cpu = self;
    self->holder = self->last_holder = actor;
    self->cause.cause = WEFT_STATE_NONE;
    weft_history_writer_set(pass->history, self->record.holder, time_ns, actor->number);
}

/* An idle vCPU keeps the page table of its last process, and wakes for every tick. */
static gboolean
shows_work(const WeftGuestCpu *self)
{
    return self->has_sent || self->exit == WEFT_GUEST_EXIT_WORK || self->exit == WEFT_GUEST_EXIT_LAUNCH ||
           self->since_cause_ns + weft_range_length(self->stretch) > HANDLING_NS;
}

/* It may have been for a kernel thread instead, so such a run does not end what the process had asked for. */
static gboolean
is_brief_answer(const WeftGuestCpu *self)
{
    return self->exit == WEFT_GUEST_EXIT_HALT && self->cause.cause != WEFT_GUEST_TIMER &&
           self->cause.cause != WEFT_STATE_NONE;
}

static void
settle(WeftGuestPass *pass, WeftGuestCpu *self, WeftGuestKey ending)
{
    if (self->is_settled)
        return;

    gboolean has_switched = !keys_are_equal(&ending, &self->key);
    gboolean is_whole = self->has_exited && !weft_replay_cpu_has_loss(&pass->base, WEFT_ANY_CPU, self->stretch);

    self->is_settled = TRUE;
    mark(self, self->stretch.start_ns,
         !is_whole      ? WEFT_GUEST_UNKNOWN
         : has_switched ? WEFT_GUEST_MIXED
                        : WEFT_GUEST_RUNNING);

    gboolean is_sure = has_switched || (self->holder == NULL && shows_work(self));

    if (is_sure || (self->holder == NULL && is_brief_answer(self)))
        begin_run(pass, self, ending, g_array_index(self->marks, WeftGuestMark, 0).time_ns, is_sure);
    give_marks(pass, self);
    self->key = ending;
    self->since_cause_ns += weft_range_length(self->stretch);
    if (self->since_cause_ns > HANDLING_NS)
        self->cause.cause = WEFT_STATE_NONE;
    self->last_sender = self->has_sent ? self->holder : self->last_sender;
    self->has_sent = FALSE;
    if (self->exit == WEFT_GUEST_EXIT_HALT) {
        end_run(self, self->stretch.end_ns, FALSE);
        self->halted_ns = self->stretch.end_ns;
    }
}

static WeftGuestState
translate_state(guint state)
{
    if (weft_state_is_among(state, WEFT_STATES_ON_CPU))
        return WEFT_GUEST_HYPERVISOR;
    if (weft_state_is_among(state, WEFT_STATES_BLOCKED))
        return WEFT_GUEST_BLOCKED;
    return state == WEFT_THREAD_PREEMPTED ? WEFT_GUEST_PREEMPTED
           : state == WEFT_THREAD_WAITING ? WEFT_GUEST_WAITING
                                          : WEFT_GUEST_UNKNOWN;
}

/* What its thread did in @range. If the guest is idle, only what follows the last sleep is anybody's. */
static void
mark_outside(const WeftGuestPass *pass, WeftGuestCpu *self, WeftRange range, gboolean is_idle)
{
    const WeftKernelResults *kernel = &pass->base.kernel;
    gint64 woken_ns = self->arrived.cause != WEFT_STATE_NONE ? self->arrived.time_ns : range.end_ns;
    WeftAttribute attribute = kernel->threads[self->record.thread].folder + WEFT_THREAD_STATE;
    gint64 slept_ns = range.end_ns;
    WeftIntervalIter iter;
    WeftInterval interval;

    if (is_idle) {
        weft_interval_iter_init(&iter, kernel->history, attribute, range);
        while (weft_interval_iter_next(&iter, &interval)) {
            if (translate_state(weft_state_of(interval.value)) == WEFT_GUEST_BLOCKED)
                slept_ns = interval.range.end_ns;
        }
        range.start_ns = CLAMP(MIN(woken_ns, slept_ns), range.start_ns, range.end_ns);
        g_array_set_size(self->marks, 0);
    }
    if (weft_range_is_empty(range))
        return;
    weft_interval_iter_init(&iter, kernel->history, attribute, range);
    while (weft_interval_iter_next(&iter, &interval)) {
        WeftGuestState state = translate_state(weft_state_of(interval.value));

        /* An interrupt is accepted just before the thread is woken for it. */
        mark(self, MAX(interval.range.start_ns, range.start_ns),
             is_idle && state == WEFT_GUEST_BLOCKED ? WEFT_GUEST_WAITING : state);
    }
}

static WeftGuestKey
make_key(const WeftGuestPass *pass, const WeftGuestCpu *self)
{
    return (WeftGuestKey){pass->has_roots ? self->next_root & pass->root_mask : self->index,
                          self->enters_nested ? self->launcher : NULL, self->vm, self->enters_nested};
}

void
weft_guest_cpu_enter(WeftGuestPass *pass, WeftGuestCpu *self, gint64 time_ns)
{
    gboolean changes_level = self->has_entered && self->enters_nested != self->key.is_nested;

    /* The halt of a nested guest is its hypervisor's business, once that has been handed the exit. */
    if (changes_level)
        self->exit = WEFT_GUEST_EXIT_WORK;
    if (self->has_entered)
        settle(pass, self, changes_level ? self->key : make_key(pass, self));
    if (changes_level && self->enters_nested)
        self->launcher = g_hash_table_lookup(pass->actors_by_key, &self->key);

    gboolean has_halted = self->exit == WEFT_GUEST_EXIT_HALT || !self->has_entered;
    gboolean has_arrival = self->arrived.cause != WEFT_STATE_NONE;
    gboolean is_in_tick =
        self->holder == NULL && (self->cause.cause == WEFT_GUEST_TIMER || self->cause.cause == WEFT_STATE_NONE);
    gboolean wakes = has_halted || (is_in_tick && has_arrival && self->arrived.cause != WEFT_GUEST_TIMER);

    if (self->has_exited)
        mark_outside(pass, self, (WeftRange){self->stretch.end_ns, time_ns}, wakes);
    give_marks(pass, self);
    if (wakes || (self->holder != NULL && has_arrival)) {
        self->cause = self->arrived;
        self->since_cause_ns = 0;
    }
    self->key = make_key(pass, self);
    if (changes_level)
        begin_run(pass, self, self->key, time_ns, TRUE);
    self->arrived.cause = WEFT_STATE_NONE;
    self->stretch = (WeftRange){time_ns, time_ns};
    self->exit = WEFT_GUEST_EXIT_OTHER;
    self->has_entered = TRUE;
    self->has_exited = self->is_settled = FALSE;
}

void
weft_guest_cpu_end(WeftGuestPass *pass, WeftGuestCpu *self, gint64 end_ns)
{
    if (!self->has_entered)
        return;
    if (!self->has_exited)
        self->stretch.end_ns = MAX(end_ns, self->stretch.start_ns);
    self->has_exited = TRUE;
    settle(pass, self, self->key);
    if (self->holder != NULL)
        mark_outside(pass, self, (WeftRange){self->stretch.end_ns, end_ns}, FALSE);
    give_marks(pass, self);
    end_run(self, MAX(end_ns, self->stretch.end_ns), FALSE);
    self->has_entered = FALSE;
}
