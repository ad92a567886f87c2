#include "thread-choice.h"

#include "errors.h"
#include "kernel-names.h"
#include "order.h"

#include <glib/gi18n.h>

const WeftOutputParameter weft_tid_parameter = {
    {WEFT_TID_KEY, N_("Of the thread with this tid")}, .is_needed = TRUE, .placeholder = "N"};
const WeftOutputParameter weft_thread_name_parameter = {{WEFT_THREAD_KEY, N_("Of the thread with this name")},
                                                        .is_needed = TRUE};
const WeftOutputParameter weft_host_parameter = {{WEFT_HOST_KEY, N_("On this host")}};

/* "42" is any thread with that tid, and "42#1" only the first. */
static gboolean
has_id(const WeftKernelResults *kernel, WeftThreadNumber number, const char *wanted)
{
    const char *id = weft_kernel_results_get_id(kernel, number);
    gsize length = strcspn(id, "#");

    if (strncmp(id, wanted, length) != 0)
        return FALSE;
    return wanted[length] == '\0' || g_str_equal(wanted + length, id[length] != '\0' ? id + length : "#1");
}

gboolean
weft_thread_name_is(const char *name, const char *wanted)
{
    return strlen(name) == WEFT_COMM_LENGTH ? g_str_has_prefix(wanted, name) : g_str_equal(wanted, name);
}

static int
compare_candidates(gconstpointer one, gconstpointer other)
{
    const WeftChosenThread *a = one;
    const WeftChosenThread *b = other;

    if (a->alive_ns != b->alive_ns)
        return WEFT_COMPARE(b->alive_ns, a->alive_ns);
    return WEFT_COMPARE(b->running_ns, a->running_ns);
}

static void
add_candidates(GArray *candidates, const WeftKernelResults *kernel, const char *wanted, gboolean may_be_name,
               WeftRange range)
{
    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        const char *name = weft_strings_get(kernel->strings, kernel->threads[number].name);
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!has_id(kernel, number, wanted) && !(may_be_name && weft_thread_name_is(name, wanted)))
            continue;
        weft_history_sum(kernel->history, kernel->threads[number].folder + WEFT_THREAD_STATE, range, totals_ns);

        WeftChosenThread candidate = {
            kernel, number,
            weft_range_length(weft_range_intersect(weft_kernel_results_get_life(kernel, number), range)),
            weft_sum_states(totals_ns, WEFT_STATES_ON_CPU)};

        g_array_append_val(candidates, candidate);
    }
}

/* The names of the hosts that @candidates are on, which are in order of host; of all hosts if it is NULL. */
static char *
list_hosts(const WeftExperiment *experiment, const GArray *candidates)
{
    GString *names = g_string_new(NULL);

    for (guint host = 0, at = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        guint first = at;

        while (candidates != NULL && at < candidates->len &&
               g_array_index(candidates, WeftChosenThread, at).kernel->host == host)
            at++;
        if (candidates == NULL || at > first)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                                   weft_experiment_get_host(experiment, host)->name);
    }
    return g_string_free(names, FALSE);
}

static gboolean
fail_for_host(const WeftExperiment *experiment, const char *host, GError **error)
{
    g_autofree char *names = list_hosts(experiment, NULL);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("there is no kernel trace of a host “%s”; the hosts are: %s"), host, names);
    return FALSE;
}

char *
weft_output_dup_wanted_thread(const WeftOutput *self)
{
    const char *tid = weft_output_get_setting(self, &weft_tid_parameter);

    return g_strstrip(g_strdup(*tid != '\0' ? tid : weft_output_get_setting(self, &weft_thread_name_parameter)));
}

static gboolean
find_candidates(const WeftOutput *output, const WeftExperiment *experiment, const GArray *hosts, WeftRange range,
                GArray *candidates, GError **error)
{
    const char *host = weft_output_get_setting(output, &weft_host_parameter);
    gboolean is_by_tid = *weft_output_get_setting(output, &weft_tid_parameter) != '\0';
    g_autofree char *wanted = weft_output_dup_wanted_thread(output);
    gboolean has_host = *host == '\0';

    for (guint i = 0; i < hosts->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(hosts, WeftKernelResults, i);

        if (*host == '\0' || g_str_equal(host, weft_experiment_get_host(experiment, kernel->host)->name)) {
            has_host = TRUE;
            add_candidates(candidates, kernel, wanted, !is_by_tid, range);
        }
    }
    if (!has_host)
        return fail_for_host(experiment, host, error);
    if (candidates->len == 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    is_by_tid ? _("no thread has the tid “%s”; the table “threads” lists them")
                              : _("no thread is called “%s”; the table “threads” lists them"),
                    wanted);
        return FALSE;
    }
    if (g_array_index(candidates, WeftChosenThread, 0).kernel !=
        g_array_index(candidates, WeftChosenThread, candidates->len - 1).kernel) {
        g_autofree char *names = list_hosts(experiment, candidates);

        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("several hosts have a thread “%s”; choose with --set host=NAME from: %s"), wanted, names);
        return FALSE;
    }
    g_array_sort(candidates, compare_candidates);
    return TRUE;
}

GArray *
weft_output_choose_threads(const WeftOutput *self, const WeftExperiment *experiment, const GArray *hosts,
                           WeftRange range, GError **error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(WeftChosenThread));

    return find_candidates(self, experiment, hosts, range, candidates, error) ? g_steal_pointer(&candidates) : NULL;
}

gboolean
weft_output_settings_name_thread(GHashTable *settings, const WeftExperiment *experiment, WeftThreadId thread,
                                 WeftRange *life)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(hosts, thread);
    WeftThreadNumber number = weft_thread_id_get_number(thread);

    if (kernel == NULL)
        return FALSE;

    const char *id = weft_kernel_results_get_id(kernel, number);
    gboolean is_reused = FALSE;

    for (WeftThreadNumber other = number + 1; other < kernel->end_thread; other++)
        is_reused |= kernel->threads[other].tid == kernel->threads[number].tid;
    weft_output_settings_take(settings, WEFT_TID_KEY,
                              g_strconcat(id, is_reused && strchr(id, '#') == NULL ? "#1" : "", NULL));
    if (hosts->len > 1)
        weft_output_settings_take(settings, WEFT_HOST_KEY,
                                  g_strdup(weft_experiment_get_host(experiment, kernel->host)->name));
    *life = weft_kernel_results_get_life(kernel, number);
    return TRUE;
}

gboolean
weft_output_settings_call_thread(GHashTable *settings, const WeftExperiment *experiment, WeftThreadId thread)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find_thread(hosts, thread);
    WeftRange life;

    if (!weft_output_settings_name_thread(settings, experiment, thread, &life))
        return FALSE;

    const char *name = weft_strings_get(kernel->strings, kernel->threads[weft_thread_id_get_number(thread)].name);
    guint n_namesakes = 0;

    for (WeftThreadNumber other = WEFT_NOBODY + 1; other < kernel->end_thread; other++)
        n_namesakes += has_id(kernel, other, name) ||
                       weft_thread_name_is(weft_strings_get(kernel->strings, kernel->threads[other].name), name);
    if (n_namesakes == 1 && g_ascii_isgraph(*name) && !g_str_has_suffix(name, " ") && g_str_is_ascii(name)) {
        g_hash_table_remove(settings, WEFT_TID_KEY);
        weft_output_settings_take(settings, WEFT_THREAD_KEY, g_strdup(name));
    }
    return TRUE;
}
