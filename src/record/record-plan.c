#include "record-plan.h"

#include "event-rules.h"
#include "shell-word.h"
#include "units.h"

#include <glib/gi18n.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define N_SUBBUFFERS 8
#define MIB (G_GUINT64_CONSTANT(1) << 20)
#define USUAL_BUFFER_BYTES (16 * MIB)

#define RULE(rules, i) (&g_array_index(rules, WeftEventRule, i))

typedef struct {
    WeftRecordPlan *plan;
    const WeftRecordRequest *request;
    const char *session;
    const char *folder;
} Planner;

const char *
weft_tracer_get_program(WeftTracer self)
{
    return self == WEFT_TRACER_TRACE_CMD ? "trace-cmd" : "lttng";
}

gboolean
weft_tracer_is_installed(WeftTracer self)
{
    g_autofree char *path = g_find_program_in_path(weft_tracer_get_program(self));

    return path != NULL;
}

/* A power of two. By default all CPUs together take at most a sixteenth of the memory, and in user space half of what
 * is free in /dev/shm, which containers keep small. */
static guint64
choose_buffer(Planner *self, gboolean is_user)
{
    guint64 bytes = self->request->buffer_bytes;
    guint64 room = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE) / 16;
    struct statvfs shared;

    if (is_user && statvfs("/dev/shm", &shared) == 0)
        room = MIN(room, (guint64)shared.f_bavail * shared.f_bsize / 2);
    if (bytes != 0)
        bytes = 2 * bytes - 1;
    else
        bytes = CLAMP(room / (guint64)MAX(sysconf(_SC_NPROCESSORS_CONF), 1), MIB / 2, USUAL_BUFFER_BYTES);
    while ((bytes & (bytes - 1)) != 0)
        bytes &= bytes - 1;
    self->plan->buffer_bytes = MAX(self->plan->buffer_bytes, bytes);
    return bytes;
}

static void
append_option(GString *line, const char *option, const char *value)
{
    if (*value != '\0')
        weft_shell_word_append(g_string_append(line, option), value);
}

static GString *
begin_lttng(const Planner *self, const char *verb, const char *domain)
{
    GString *line = g_string_new(NULL);

    g_string_printf(line, "lttng %s --%s -s %s", verb, domain, self->session);
    return line;
}

/* Takes @line. */
static void
add_setup(Planner *self, GString *line)
{
    g_ptr_array_add(self->plan->setup, g_string_free(line, FALSE));
}

/* The system call whose entry or exit @pattern is; NULL if it is neither. */
static const char *
find_syscall(const char *pattern)
{
    return g_str_has_prefix(pattern, WEFT_SYSCALL_ENTRY)  ? pattern + strlen(WEFT_SYSCALL_ENTRY)
           : g_str_has_prefix(pattern, WEFT_SYSCALL_EXIT) ? pattern + strlen(WEFT_SYSCALL_EXIT)
                                                          : NULL;
}

/* Rules that differ only in their patterns share a command. An exclusion must fit every pattern that it is given with.
 */
static gboolean
shares_command(const WeftEventRule *a, const WeftEventRule *b)
{
    return a == b || (g_str_equal(a->expression, b->expression) && *a->excluded == '\0' && *b->excluded == '\0' &&
                      (find_syscall(a->pattern) == NULL) == (find_syscall(b->pattern) == NULL));
}

static void
enable_events(Planner *self, const char *domain, const GArray *rules, guint first)
{
    const WeftEventRule *rule = RULE(rules, first);
    gboolean is_syscall = g_str_equal(domain, "kernel") && find_syscall(rule->pattern) != NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    guint n_rules = 0;

    for (guint i = 0; i < rules->len; i++) {
        if (!shares_command(rule, RULE(rules, i)))
            continue;
        if (i < first)
            return;
        weft_strings_add_once(names, is_syscall ? find_syscall(RULE(rules, i)->pattern) : RULE(rules, i)->pattern);
        n_rules++;
    }
    if (is_syscall && n_rules != 2 * names->len && *rule->expression == '\0')
        weft_strings_add_once(self->plan->notes, _("LTTng records both the entry and the exit of a system call"));

    GString *line = begin_lttng(self, "enable-event", domain);
    g_autofree char *list = g_strjoinv(",", (char **)names->pdata);

    append_option(line, is_syscall ? " -c weft --syscall " : " -c weft ",
                  is_syscall && g_str_equal(list, "*") ? "--all" : list);
    append_option(line, " --exclude=", rule->excluded);
    append_option(line, " --filter=", rule->expression);
    add_setup(self, line);
}

static void
add_channel(Planner *self, const char *domain, const GArray *rules, const char *const *contexts, guint n_contexts)
{
    gboolean is_user = !g_str_equal(domain, "kernel");
    GString *line = begin_lttng(self, "enable-channel", domain);

    g_string_append_printf(line, " --subbuf-size=%" G_GUINT64_FORMAT "k --num-subbuf=%d",
                           choose_buffer(self, is_user) / N_SUBBUFFERS / 1024, N_SUBBUFFERS);

    /* One lost call or free spoils a stack or a heap, so the program had better wait for room. */
    if (is_user && self->request->events->preload->len > 0) {
        g_string_append(line, " --blocking-timeout=1000000");
        g_ptr_array_add(self->plan->environment, g_strdup("LTTNG_UST_ALLOW_BLOCKING=1"));
    }
    add_setup(self, g_string_append(line, " weft"));
    for (guint i = 0; i < rules->len; i++)
        enable_events(self, domain, rules, i);
    if (n_contexts == 0)
        return;
    line = begin_lttng(self, "add-context", domain);
    for (guint i = 0; i < n_contexts; i++)
        append_option(line, " -t ", contexts[i]);
    add_setup(self, line);
}

static void
plan_lttng(Planner *self, const GArray *kernel, const GArray *user)
{
    static const char *const recorder[] = {"tid", "pid", "procname"};
    const WeftEventSet *events = self->request->events;
    const WeftFilter *filter = self->request->filter;
    GString *line = g_string_new(NULL);

    g_string_printf(line, "lttng %screate %s", self->request->needs_running_daemon && kernel != NULL ? "-n " : "",
                    self->session);
    append_option(line, " --output=", self->folder);
    add_setup(self, line);

    /* Once a filter may drop switches, they no longer tell whose an event is. */
    if (kernel != NULL)
        add_channel(self, "kernel", kernel, recorder,
                    filter != NULL && *weft_filter_get_text(filter) != '\0' ? G_N_ELEMENTS(recorder) : 0);
    if (user->len > 0)
        add_channel(self, "userspace", user, (const char *const *)events->contexts->pdata, events->contexts->len);
    if (user->len > 0 && events->preload->len > 0) {
        g_autofree char *libraries = g_strjoinv(":", (char **)events->preload->pdata);

        g_ptr_array_add(self->plan->environment, g_strconcat("LD_PRELOAD=", libraries, NULL));
    }
    g_ptr_array_add(self->plan->setup, g_strconcat("lttng start ", self->session, NULL));
    self->plan->teardown = g_strconcat("lttng destroy ", self->session, NULL);
}

/* An event of ftrace has one filter, which is the last that it was given. So a rule takes on those of the wider ones,
 * and comes after them. */
static void
append_ftrace_event(GString *line, const GArray *rules, guint index, guint depth)
{
    const char *pattern = RULE(rules, index)->pattern;
    g_autoptr(GString) expression = g_string_new(NULL);
    guint n_wider = 0;

    for (guint i = 0; i < rules->len; i++) {
        const WeftEventRule *other = RULE(rules, i);

        if (!weft_pattern_covers(other->pattern, pattern))
            continue;
        if (i < index && g_str_equal(other->pattern, pattern))
            return;
        n_wider += !g_str_equal(other->pattern, pattern);
        g_string_append_printf(expression, "%s%s", expression->len > 0 ? " || " : "",
                               *other->expression != '\0' ? other->expression : "common_pid >= 0");
    }
    if (n_wider != depth)
        return;
    append_option(line, " -e ", pattern);
    append_option(line, " -f ", n_wider > 0 || *RULE(rules, index)->expression != '\0' ? expression->str : "");
}

/* An instance of its own leaves other users of ftrace alone. The clock is LTTng's, and -i passes over events that this
 * kernel lacks. */
static void
plan_trace_cmd(Planner *self, const GArray *rules)
{
    GString *line = g_string_new(NULL);
    g_autofree char *path = g_build_filename(self->folder, "trace.dat", NULL);

    g_string_printf(line, "trace-cmd record -B %s -C mono -b %" G_GUINT64_FORMAT " -i", self->session,
                    choose_buffer(self, FALSE) / 1024);
    append_option(line, " -o ", path);
    for (guint depth = 0; depth < rules->len; depth++) {
        for (guint i = 0; i < rules->len; i++)
            append_ftrace_event(line, rules, i, depth);
    }
    self->plan->wrapper = g_string_free(line, FALSE);
}

static WeftTracer
choose_tracer(const WeftRecordRequest *request)
{
    if (request->tracer != WEFT_TRACER_ANY)
        return request->tracer;
    return !weft_tracer_is_installed(WEFT_TRACER_LTTNG) && weft_tracer_is_installed(WEFT_TRACER_TRACE_CMD)
               ? WEFT_TRACER_TRACE_CMD
               : WEFT_TRACER_LTTNG;
}

WeftRecordPlan *
weft_record_plan_new(const WeftRecordRequest *request, GError **error)
{
    g_autoptr(WeftRecordPlan) plan = g_new(WeftRecordPlan, 1);
    Planner self = {plan, request, request->session != NULL ? request->session : "weft",
                    request->folder != NULL ? request->folder : "trace"};

    *plan = (WeftRecordPlan){choose_tracer(request), g_ptr_array_new_with_free_func(g_free),
                             .environment = g_ptr_array_new_with_free_func(g_free),
                             .notes = g_ptr_array_new_with_free_func(g_free)};

    gboolean is_ftrace = plan->kernel_tracer == WEFT_TRACER_TRACE_CMD;
    g_autoptr(GArray) kernel =
        weft_event_rules_new(request->events->kernel, request->filter,
                             is_ftrace ? WEFT_DIALECT_FTRACE : WEFT_DIALECT_LTTNG_KERNEL, plan->notes);
    g_autoptr(GArray) user =
        weft_event_rules_new(request->events->user, request->filter, WEFT_DIALECT_LTTNG_USER, plan->notes);

    if (kernel->len + user->len == 0) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                            _("the filter leaves none of the profile’s events; choose another profile"));
        return NULL;
    }
    if (kernel->len == 0)
        plan->kernel_tracer = WEFT_TRACER_ANY;
    if (plan->kernel_tracer == WEFT_TRACER_TRACE_CMD)
        plan_trace_cmd(&self, kernel);
    if (plan->kernel_tracer == WEFT_TRACER_LTTNG || user->len > 0)
        plan_lttng(&self, plan->kernel_tracer == WEFT_TRACER_LTTNG ? kernel : NULL, user);
    return g_steal_pointer(&plan);
}

void
weft_record_plan_free(WeftRecordPlan *self)
{
    g_ptr_array_unref(self->setup);
    g_free(self->wrapper);
    g_free(self->teardown);
    g_ptr_array_unref(self->environment);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

static void
append_command(GString *text, const WeftRecordPlan *self, const WeftRecordRequest *request)
{
    gboolean has_command = request->command != NULL && request->command[0] != NULL;
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(seconds, sizeof seconds, "%.9g", (double)request->duration_ns / WEFT_NS_PER_S);
    if (request->duration_ns > 0)
        g_string_append_printf(text, "%s %s ", has_command ? "timeout" : "sleep", seconds);
    for (guint i = 0; i < self->environment->len && (has_command || request->duration_ns == 0); i++)
        g_string_append_printf(text, "%s%s ", i == 0 ? "env " : "", (const char *)self->environment->pdata[i]);
    for (const char *const *word = request->command; has_command && *word != NULL; word++) {
        weft_shell_word_append(text, *word);
        g_string_append_c(text, ' ');
    }
    if (!has_command && request->duration_ns == 0)
        g_string_append(text, "COMMAND ");
    text->str[text->len - 1] = '\n';
}

char *
weft_record_plan_dup_text(const WeftRecordPlan *self, const WeftRecordRequest *request)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < self->setup->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)self->setup->pdata[i]);
    if (self->wrapper != NULL) {
        append_option(text, "mkdir -p ", request->folder != NULL ? request->folder : "trace");
        g_string_append_printf(text, "\n%s ", self->wrapper);
    }
    append_command(text, self, request);
    if (self->teardown != NULL)
        g_string_append_printf(text, "%s\n", self->teardown);
    return g_string_free(text, FALSE);
}
