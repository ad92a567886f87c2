#include "guest-path.h"

#include "critical-path/path.h"
#include "errors.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 64

static const WeftOutputParameter process_parameter = {
    {WEFT_GUEST_PROCESS_KEY, N_("Of this process of guest-processes")}, .is_needed = TRUE, .placeholder = "CR3"};
static const WeftOutputParameter vm_parameter = {{WEFT_GUEST_VM_KEY, N_("In the VM with this name or pid")}};

const WeftOutputParameter *const weft_guest_path_parameters[] = {&process_parameter, &vm_parameter,
                                                                 &weft_during_parameter, NULL};

/* A root may be spelled as any tool prints it. */
static gboolean
is_called(const WeftGuestProcess *process, const char *name)
{
    char *end = NULL, *own_end = NULL;
    guint64 root = g_ascii_strtoull(name, &end, 16), own = g_ascii_strtoull(process->name, &own_end, 16);

    return g_ascii_strcasecmp(name, process->name) == 0 ||
           (*end == '\0' && *own_end == '\0' && (root >> 12 == own >> 12 || (root >> 12 ^ 1) == own >> 12));
}

static gboolean
is_in(const WeftGuestProcess *process, const char *vm)
{
    gint64 pid = 0;

    return *vm == '\0' || g_str_equal(vm, process->vm->name) ||
           (g_ascii_string_to_signed(vm, 10, 1, G_MAXINT32, &pid, NULL) && pid == process->vm->pid);
}

const WeftGuestProcess *
weft_guest_path_choose(const WeftGuests *guests, const WeftOutput *output, WeftRange *range, GError **error)
{
    const char *name = weft_output_get_setting(output, &process_parameter);
    const WeftGuestProcess *found = NULL;
    g_autofree char *printable = weft_text_dup_printable(name);

    for (guint i = 0; i < guests->processes->len; i++) {
        const WeftGuestProcess *process = g_ptr_array_index(guests->processes, i);

        if (!is_called(process, name) || !is_in(process, weft_output_get_setting(output, &vm_parameter)))
            continue;
        if (found != NULL && found->vm != process->vm) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                        _("several VMs have a process “%s”; choose one, as with --set vm=%d or --set vm=%d"), printable,
                        found->vm->pid, process->vm->pid);
            return NULL;
        }
        found = found == NULL || g_ascii_strcasecmp(name, process->name) == 0 ? process : found;
    }
    if (found == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("no such guest process: “%s”; the table guest-processes lists them"), printable);
        return NULL;
    }
    *range = weft_history_get_extent(found->host->history, found->record->state);
    return weft_output_read_during(output, weft_experiment_get_range(guests->experiment), range, error) ? found : NULL;
}

typedef struct {
    const WeftGuests *guests;
    GCancellable *cancellable;
    WeftPathWalk *host_walk;
    GArray *steps;
    const WeftGuestProcess *waiters[MAX_DEPTH];
    guint depth;
} Walk;

static void follow(Walk *self, const WeftGuestProcess *process, WeftRange range);

static void
add_step(Walk *self, WeftGuestStep step)
{
    WeftGuestStep *last =
        self->steps->len > 0 ? &g_array_index(self->steps, WeftGuestStep, self->steps->len - 1) : NULL;

    step.value.state = step.value.state == WEFT_GUEST_MIXED ? WEFT_GUEST_RUNNING : step.value.state;
    if (weft_range_is_empty(step.range))
        return;
    if (last != NULL && last->process == step.process &&
        weft_guest_value_pack(last->value) == weft_guest_value_pack(step.value))
        last->range.end_ns = step.range.end_ns;
    else
        g_array_append_val(self->steps, step);
}

/* Inferences can contradict one another, and make a process wait for itself. */
static gboolean
can_follow(const Walk *self, const WeftGuestProcess *process)
{
    for (guint i = 0; i < self->depth; i++) {
        if (self->waiters[i] == process)
            return FALSE;
    }
    return process != NULL && self->depth < MAX_DEPTH;
}

/* The host's own path, of the thread that raised the interrupt, may lead back to the vCPU that sent the packet. */
static const WeftGuestProcess *
find_sender(Walk *self, const WeftGuestStep *wait, gint64 *sent_ns)
{
    const WeftGuestProcess *sender = NULL;

    weft_path_walk_start(self->host_walk, weft_thread_id_make(&wait->process->host->kernel, wait->value.source),
                         wait->range);
    for (WeftPathStep step; weft_path_walk_next(self->host_walk, &step);) {
        const WeftGuestProcess *holder = weft_guests_find_holder(self->guests, step.thread, step.range.end_ns - 1);

        if (holder != NULL) {
            sender = holder;
            *sent_ns = step.range.end_ns;
        }
    }
    return sender != NULL && sender->vm != wait->process->vm ? sender : NULL;
}

/* Replaces as much of @step as another process accounts for. */
static void
resolve(Walk *self, WeftGuestStep step, WeftRange whole)
{
    WeftGuestState state = step.value.state;
    const WeftGuestProcess *other = state != WEFT_GUEST_DISPLACED ? weft_guest_step_get_other(&step) : NULL;
    gint64 until_ns = step.range.end_ns;

    if ((state == WEFT_GUEST_NETWORK || state == WEFT_GUEST_DEVICE) && step.value.source != WEFT_NOBODY)
        other = find_sender(self, &(WeftGuestStep){whole, step.process, step.value}, &until_ns);
    if (can_follow(self, other)) {
        until_ns = CLAMP(until_ns, step.range.start_ns, step.range.end_ns);
        follow(self, other, (WeftRange){step.range.start_ns, until_ns});
        step.range.start_ns = until_ns;
    }
    add_step(self, step);
}

static void
follow(Walk *self, const WeftGuestProcess *process, WeftRange range)
{
    const WeftHistory *history = process->host->history;
    WeftRange seen = weft_history_get_extent(history, process->record->state);
    WeftRange before = {range.start_ns, MIN(range.end_ns, seen.start_ns)};
    guint32 waker = process->record->waker;
    WeftIntervalIter iter;
    WeftInterval interval;

    if (weft_range_is_empty(range))
        return;
    self->waiters[self->depth++] = process;
    if (!weft_range_is_empty(before))
        resolve(self, (WeftGuestStep){before, process, {waker != 0 ? WEFT_GUEST_TASK : WEFT_GUEST_UNKNOWN, waker}},
                before);
    weft_interval_iter_init(&iter, history, process->record->state, range);
    while (weft_interval_iter_next(&iter, &interval) && !g_cancellable_is_cancelled(self->cancellable))
        resolve(self,
                (WeftGuestStep){weft_range_intersect(interval.range, range), process,
                                weft_guest_value_unpack(interval.value)},
                interval.range);
    add_step(self, (WeftGuestStep){{MAX(range.start_ns, seen.end_ns), range.end_ns}, process, {WEFT_GUEST_UNKNOWN}});
    self->depth--;
}

GArray *
weft_guest_path_dup_steps(const WeftGuests *guests, const WeftOutput *output, WeftRange range)
{
    g_autoptr(WeftPathWalk) host_walk = weft_path_walk_new(guests->experiment);
    Walk walk = {guests, output->cancellable, host_walk, g_array_new(FALSE, FALSE, sizeof(WeftGuestStep))};
    WeftRange asked = {0};
    const WeftGuestProcess *process = weft_guest_path_choose(guests, output, &asked, NULL);

    if (process != NULL)
        follow(&walk, process, weft_range_intersect(asked, range));
    return walk.steps;
}
