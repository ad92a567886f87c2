#include "live-wait.h"

#include "console.h"
#include "live-address.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

#define WAIT_US (50 * G_TIME_SPAN_MILLISECOND)

static volatile sig_atomic_t has_had_enough;

static void
on_signal(G_GNUC_UNUSED int number)
{
    has_had_enough = TRUE;
}

static void
show(const WeftLiveStatus *status)
{
    g_autofree char *count = weft_format_count(status->n_events);
    g_autofree char *text = g_strdup_printf(_("Events so far: %s. Ctrl+C gives the answer."), count);

    weft_console_show_status(status->is_connecting ? _("Connecting…") : text);
}

static void
tell_of_visits(WeftLiveSet *live, const char *const *paths)
{
    WeftLiveStatus status = weft_live_set_get_status(live);

    for (; *paths != NULL && status.n_events > 0 && !status.has_failed; paths++) {
        g_autofree char *visit = weft_live_set_dup_visit_path(live, *paths);
        g_autofree char *printable =
            visit != NULL && !g_str_equal(visit, *paths) ? weft_text_dup_printable(visit) : NULL;

        if (printable != NULL)
            fprintf(stderr, _("weft: other commands can read the same events as %s\n"), printable);
    }
}

/* Of those of @sets that are still worth waiting for. */
static WeftLiveStatus
get_status(WeftLiveSet *const *sets, guint n_sets)
{
    WeftLiveStatus sum = {0};

    for (guint i = 0; i < n_sets; i++) {
        WeftLiveStatus own = weft_live_set_get_status(sets[i]);

        sum.n_events += own.n_events;
        sum.is_connecting |= own.is_connecting;
        sum.is_running |= own.is_running && !own.has_failed;
    }
    return sum;
}

static void
receive(WeftLiveSet *const *sets, guint n_sets)
{
    has_had_enough = FALSE;

    void (*on_interrupt)(int) = signal(SIGINT, on_signal);
    void (*on_terminate)(int) = signal(SIGTERM, on_signal);

    for (WeftLiveStatus status; (status = get_status(sets, n_sets)).is_running; g_usleep(WAIT_US)) {
        for (guint i = 0; i < n_sets && has_had_enough; i++)
            weft_live_set_stop(sets[i]);
        show(&status);
    }
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_terminate);
    weft_console_show_status("");
}

void
weft_live_wait(WeftLiveSet *live, const char *const *paths)
{
    gboolean has_new = FALSE;

    for (const char *const *path = paths; *path != NULL; path++)
        has_new |= weft_path_is_live(*path) && weft_live_set_find(live, *path) == NULL;
    if (!has_new)
        return;
    weft_live_set_join(live, paths);
    receive(&live, 1);
    tell_of_visits(live, paths);
}

GPtrArray *
weft_live_wait_apart(const GPtrArray *paths)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)weft_live_set_unref);

    for (guint i = 0; i < paths->len; i++) {
        g_ptr_array_add(sets, weft_live_set_new(NULL, NULL));
        weft_live_set_join(sets->pdata[i], (const char *[]){paths->pdata[i], NULL});
    }
    receive((WeftLiveSet *const *)sets->pdata, sets->len);
    for (guint i = 0; i < paths->len; i++)
        tell_of_visits(sets->pdata[i], (const char *[]){paths->pdata[i], NULL});
    return sets;
}
