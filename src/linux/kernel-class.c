#include "kernel-class.h"

#include "syscall-twins.h"

#define MAX_SPELLINGS 6

/* Field names are alternatives, split by "|": LTTng's, then the kernel's. A leading "!" marks a needed one. */
typedef struct {
    WeftKernelMeaning meaning;
    const char *names[MAX_SPELLINGS]; /* one "*" stands for the subject */
    const char *fields[WEFT_N_ARGS];
} Spelling;

#define SUBJECT_THREAD [WEFT_ARG_TID] = "!tid|pid", [WEFT_ARG_COMM] = "comm"
#define WOKEN_THREAD SUBJECT_THREAD, [WEFT_ARG_PRIORITY] = "prio", [WEFT_ARG_CPU] = "target_cpu"

/* The first that fits wins. The old LTTng entries `sys_exit` and `sys_exit_group` lack `ret`, which tells them from
 * the kernel's exits of the same name. */
static const Spelling spellings[] = {
    {WEFT_KERNEL_SWITCH,
     {"sched_switch"},
     {[WEFT_ARG_TID] = "!prev_tid|prev_pid",
      [WEFT_ARG_COMM] = "prev_comm",
      [WEFT_ARG_PRIORITY] = "prev_prio",
      [WEFT_ARG_STATE] = "prev_state",
      [WEFT_ARG_OTHER_TID] = "!next_tid|next_pid",
      [WEFT_ARG_OTHER_COMM] = "next_comm",
      [WEFT_ARG_OTHER_PRIORITY] = "next_prio"}},
    {WEFT_KERNEL_WAKING, {"sched_waking", "sched_ttwu"}, {WOKEN_THREAD}},
    {WEFT_KERNEL_WAKEUP, {"sched_wakeup", "sched_wakeup_new"}, {WOKEN_THREAD, [WEFT_ARG_RESULT] = "success"}},
    {WEFT_KERNEL_FORK,
     {"sched_process_fork"},
     {[WEFT_ARG_TID] = "!parent_tid",
      [WEFT_ARG_PID] = "parent_pid",
      [WEFT_ARG_COMM] = "parent_comm",
      [WEFT_ARG_OTHER_TID] = "!child_tid",
      [WEFT_ARG_OTHER_PID] = "child_pid",
      [WEFT_ARG_OTHER_COMM] = "child_comm"}},
    {WEFT_KERNEL_FORK,
     {"sched_process_fork"},
     {[WEFT_ARG_TID] = "!parent_pid|pid",
      [WEFT_ARG_COMM] = "parent_comm|comm",
      [WEFT_ARG_OTHER_TID] = "!child_pid",
      [WEFT_ARG_OTHER_COMM] = "child_comm"}},
    {WEFT_KERNEL_FORK,
     {"task_newtask"},
     {[WEFT_ARG_OTHER_TID] = "!pid", [WEFT_ARG_OTHER_COMM] = "comm", [WEFT_ARG_NUMBER] = "!clone_flags"}},
    {WEFT_KERNEL_EXEC,
     {"sched_process_exec"},
     {[WEFT_ARG_TID] = "!tid|pid", [WEFT_ARG_OTHER_TID] = "old_tid|old_pid", [WEFT_ARG_NAME] = "filename"}},
    {WEFT_KERNEL_RENAME, {"task_rename"}, {[WEFT_ARG_TID] = "!tid|pid|common_pid", [WEFT_ARG_COMM] = "!newcomm"}},
    {WEFT_KERNEL_EXIT, {"sched_process_exit"}, {SUBJECT_THREAD}},
    {WEFT_KERNEL_FREE, {"sched_process_free"}, {SUBJECT_THREAD}},
    {WEFT_KERNEL_MIGRATE,
     {"sched_migrate_task"},
     {SUBJECT_THREAD, [WEFT_ARG_CPU] = "!dest_cpu", [WEFT_ARG_NUMBER] = "orig_cpu"}},
    {WEFT_KERNEL_BOOST,
     {"sched_pi_setprio"},
     {SUBJECT_THREAD, [WEFT_ARG_PRIORITY] = "!newprio", [WEFT_ARG_OTHER_PRIORITY] = "!oldprio"}},
    {WEFT_KERNEL_DUMP_THREAD,
     {"lttng_statedump_process_state"},
     {[WEFT_ARG_TID] = "!tid",
      [WEFT_ARG_PID] = "pid",
      [WEFT_ARG_OTHER_PID] = "ppid",
      [WEFT_ARG_COMM] = "name",
      [WEFT_ARG_NUMBER] = "type",
      [WEFT_ARG_STATE] = "status",
      [WEFT_ARG_OTHER_TID] = "parent_tid",
      [WEFT_ARG_CPU] = "cpu"}},
    {WEFT_KERNEL_DUMP_THREAD, /* Perfetto's processes; its threads have neither states nor, mostly, names */
     {"process_tree"},
     {[WEFT_ARG_TID] = "!tid", [WEFT_ARG_PID] = "!pid", [WEFT_ARG_OTHER_PID] = "!ppid", [WEFT_ARG_COMM] = "name"}},
    {WEFT_KERNEL_CUT,
     {"cut_*"},
     {[WEFT_ARG_TID] = "!tid",
      [WEFT_ARG_COMM] = "name",
      [WEFT_ARG_PRIORITY] = "prio",
      [WEFT_ARG_CPU] = "cpu",
      [WEFT_ARG_NAME] = "!state",
      [WEFT_ARG_OTHER_COMM] = "!mode",
      [WEFT_ARG_RESULT] = "is_woken"}},
    {WEFT_KERNEL_CUT,
     {"cut_*"},
     {[WEFT_ARG_TID] = "tid",
      [WEFT_ARG_CPU] = "cpu",
      [WEFT_ARG_NAME] = "!state|name",
      [WEFT_ARG_COMM] = "kind",
      [WEFT_ARG_NUMBER] = "number|frequency|age_ns",
      [WEFT_ARG_STATE] = "idle_state"}},
    {WEFT_KERNEL_IRQ_ENTRY, {"irq_handler_entry"}, {[WEFT_ARG_NUMBER] = "!irq", [WEFT_ARG_NAME] = "name"}},
    {WEFT_KERNEL_IRQ_EXIT, {"irq_handler_exit"}, {[WEFT_ARG_NUMBER] = "!irq"}},
    {WEFT_KERNEL_SOFTIRQ_RAISE, {"softirq_raise", "irq_softirq_raise"}, {[WEFT_ARG_NUMBER] = "!vec"}},
    {WEFT_KERNEL_SOFTIRQ_ENTRY, {"softirq_entry", "irq_softirq_entry"}, {[WEFT_ARG_NUMBER] = "!vec"}},
    {WEFT_KERNEL_SOFTIRQ_EXIT, {"softirq_exit", "irq_softirq_exit"}, {[WEFT_ARG_NUMBER] = "!vec"}},
    {WEFT_KERNEL_FREQUENCY,
     {"power_cpu_frequency", "cpu_frequency"},
     {[WEFT_ARG_CPU] = "!cpu_id", [WEFT_ARG_NUMBER] = "!state"}},
    {WEFT_KERNEL_IDLE_STATE,
     {"power_cpu_idle", "cpu_idle"},
     {[WEFT_ARG_CPU] = "!cpu_id", [WEFT_ARG_NUMBER] = "!state"}},
    {WEFT_KERNEL_REQUEST_DONE, {"block_rq_complete"}},
    {WEFT_KERNEL_TIMER_ENTRY, {"hrtimer_expire_entry", "timer_hrtimer_expire_entry"}},
    {WEFT_KERNEL_TIMER_EXIT, {"hrtimer_expire_exit", "timer_hrtimer_expire_exit"}},
    {WEFT_KERNEL_GUEST_ENTRY, {"kvm_entry", "kvm_x86_entry"}},
    {WEFT_KERNEL_GUEST_EXIT, {"kvm_exit", "kvm_x86_exit"}},
    {WEFT_KERNEL_SYSCALL_EXIT,
     {"syscall_exit_*", "compat_syscall_exit_*", "exit_syscall"},
     {[WEFT_ARG_NUMBER] = "id", [WEFT_ARG_RESULT] = "ret"}},
    {WEFT_KERNEL_SYSCALL_EXIT,
     {"sys_exit", "sys_exit_*"},
     {[WEFT_ARG_NUMBER] = "id", [WEFT_ARG_RAW_NUMBER] = "id", [WEFT_ARG_RESULT] = "!ret"}},
    {WEFT_KERNEL_SYSCALL_ENTRY,
     {"sys_enter"},
     {[WEFT_ARG_NUMBER] = "id", [WEFT_ARG_RAW_NUMBER] = "id", [WEFT_ARG_ADDRESS] = "uaddr"}},
    {WEFT_KERNEL_SYSCALL_ENTRY,
     {"syscall_entry_*", "compat_syscall_entry_*", "sys_enter_*", "sys_*", "compat_sys_*"},
     {[WEFT_ARG_NUMBER] = "id", [WEFT_ARG_ADDRESS] = "uaddr"}},
    {WEFT_KERNEL_RECEPTION_ENTRY, {"net_if_*_entry", "net_napi_gro_*_entry", "netif_*_entry", "napi_gro_*_entry"}},
    {WEFT_KERNEL_RECEPTION_EXIT, {"net_if_*_exit", "net_napi_gro_*_exit", "netif_*_exit", "napi_gro_*_exit"}},
    {WEFT_KERNEL_VECTOR_ENTRY, {"ipi_entry"}, {[WEFT_ARG_NAME] = "reason"}},
    {WEFT_KERNEL_VECTOR_EXIT, {"ipi_exit"}, {[WEFT_ARG_NAME] = "reason"}},
    {WEFT_KERNEL_VECTOR_ENTRY, {"x86_irq_vectors_*_entry", "*_entry"}, {[WEFT_ARG_NUMBER] = "!vector"}},
    {WEFT_KERNEL_VECTOR_EXIT, {"x86_irq_vectors_*_exit", "*_exit"}, {[WEFT_ARG_NUMBER] = "!vector"}},
};

static gboolean
is_text(WeftKernelArg arg)
{
    return arg == WEFT_ARG_COMM || arg == WEFT_ARG_OTHER_COMM || arg == WEFT_ARG_NAME;
}

static const WeftField *
find_field(const WeftEventClass *class, WeftScope scope, const char *alternatives, WeftKernelArg arg)
{
    for (const char *at = alternatives; *at != '\0'; at += *at == '|') {
        gsize length = strcspn(at, "|");
        char name[64];

        g_assert(length < sizeof name);
        g_strlcpy(name, at, length + 1);
        at += length;

        const WeftField *field = weft_event_class_find_field(class, scope, name);

        if (field != NULL && (is_text(arg) ? field->kind == WEFT_FIELD_STRING : weft_field_is_integer(field)))
            return field;
    }
    return NULL;
}

static gboolean
match_name(const char *pattern, const char *name, WeftKernelClass *self)
{
    for (; *pattern == *name && *pattern != '*' && *pattern != '\0'; pattern++)
        name++;
    if (*pattern != '*')
        return *pattern == *name;

    gsize suffix_length = strlen(pattern + 1);
    gsize length = strlen(name);

    if (length <= suffix_length || !g_str_equal(name + length - suffix_length, pattern + 1))
        return FALSE;
    g_strlcpy(self->subject, name, MIN(length - suffix_length + 1, sizeof self->subject));
    return TRUE;
}

static gboolean
match_spelling(const Spelling *spelling, const WeftEventClass *class, const char *name, WeftKernelClass *self)
{
    gboolean has_name = FALSE;

    self->meaning = spelling->meaning;
    self->subject[0] = '\0';
    for (guint i = 0; i < MAX_SPELLINGS && spelling->names[i] != NULL && !has_name; i++)
        has_name = match_name(spelling->names[i], name, self);
    for (guint arg = 0; arg < WEFT_N_ARGS && has_name; arg++) {
        const char *alternatives = spelling->fields[arg];

        self->fields[arg] = NULL;
        if (alternatives == NULL)
            continue;

        gboolean is_needed = alternatives[0] == '!';

        self->fields[arg] = find_field(class, WEFT_SCOPE_PAYLOAD, alternatives + is_needed, arg);
        if (is_needed && self->fields[arg] == NULL)
            return FALSE;
    }
    return has_name;
}

static const WeftField *
find_recorder_field(const WeftEventClass *class, const char *context_name, const char *payload_names)
{
    const WeftField *field = find_field(class, WEFT_SCOPE_CONTEXT, context_name, WEFT_ARG_RECORDER_TID);

    return field != NULL ? field : find_field(class, WEFT_SCOPE_PAYLOAD, payload_names, WEFT_ARG_RECORDER_TID);
}

static int
get_priority_offset(const WeftKernelClass *self, const WeftKernelDialect *dialect)
{
    gboolean is_wake = self->meaning == WEFT_KERNEL_WAKING || self->meaning == WEFT_KERNEL_WAKEUP;

    if (self->fields[WEFT_ARG_TID] == NULL || !g_str_has_suffix(self->fields[WEFT_ARG_TID]->name, "tid"))
        return 0;
    return is_wake && dialect->tracer_version < WEFT_VERSION_OF(2, 7, 1) ? 0 : WEFT_LTTNG_PRIORITY_OFFSET;
}

/* Where a reader knows the architecture, it gives the raw events of each system call a class of their own. */
static void
name_by_label(WeftKernelClass *self)
{
    const WeftField *number = self->fields[WEFT_ARG_NUMBER];

    if ((self->meaning == WEFT_KERNEL_SYSCALL_ENTRY || self->meaning == WEFT_KERNEL_SYSCALL_EXIT) && number != NULL &&
        number->n_labels == 1)
        g_strlcpy(self->subject, number->labels[0].text, sizeof self->subject);
}

WeftKernelClass
weft_kernel_class_make(const WeftEventClass *class, const WeftKernelDialect *dialect)
{
    const char *subsystem_end = strchr(class->name, ':');
    const char *name = subsystem_end != NULL ? subsystem_end + 1 : class->name;
    WeftKernelClass self;

    for (guint i = 0; i < G_N_ELEMENTS(spellings) && !dialect->is_user_space; i++) {
        if (!match_spelling(&spellings[i], class, name, &self))
            continue;
        if (g_str_equal(self.subject, "unknown"))
            self.subject[0] = '\0';
        if (self.subject[0] == '\0')
            name_by_label(&self);
        if (self.meaning == WEFT_KERNEL_WAKING || self.meaning == WEFT_KERNEL_WAKEUP)
            self.fields[WEFT_ARG_NUMBER] = find_recorder_field(class, "common_flags", "common_flags");
        self.fields[WEFT_ARG_RECORDER_TID] = find_recorder_field(class, "tid", "common_pid|perf_tid");
        self.fields[WEFT_ARG_RECORDER_PID] = find_recorder_field(class, "pid", "perf_pid");
        self.priority_offset = get_priority_offset(&self, dialect);
        return self;
    }
    return (WeftKernelClass){.meaning = WEFT_KERNEL_OTHER};
}

void
weft_kernel_class_bind(const WeftKernelClass *self, const WeftChunk *chunk, const WeftGroup *group,
                       WeftColumn args[WEFT_N_ARGS])
{
    const WeftColumn no_text = weft_column_constant(0);
    const WeftColumn no_integer = weft_column_constant((guint64)WEFT_ARG_ABSENT);

    for (guint arg = 0; arg < WEFT_N_ARGS; arg++) {
        if (self->fields[arg] == NULL) {
            args[arg] = is_text(arg) ? no_text : no_integer;
            continue;
        }
        args[arg] = weft_chunk_get_column(chunk, group, self->fields[arg]->column);
        if (arg == WEFT_ARG_PRIORITY || arg == WEFT_ARG_OTHER_PRIORITY) {
            args[arg].min += (guint64)self->priority_offset;
            args[arg].max += (guint64)self->priority_offset;
        }
    }
}

WeftDumpedState
weft_dumped_state_decode(gint64 status)
{
    switch (status) {
    case 1: /* labelled "waiting after fork", but written for every runnable thread that is not real-time */
    case 2:
        return WEFT_DUMPED_RUNNABLE;
    case 5:
        return WEFT_DUMPED_SLEEPING;
    case 4:
    case 7:
        return WEFT_DUMPED_DEAD;
    default:
        return WEFT_DUMPED_OTHER;
    }
}
