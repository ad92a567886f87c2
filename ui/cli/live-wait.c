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
    for (; *paths != NULL; paths++) {
        g_autofree char *visit = weft_live_set_dup_visit_path(live, *paths);
        g_autofree char *printable =
            visit != NULL && !g_str_equal(visit, *paths) ? weft_text_dup_printable(visit) : NULL;

        if (printable != NULL)
            fprintf(stderr, _("weft: other commands can read the same events as %s\n"), printable);
    }
}

void
weft_live_wait(WeftLiveSet *live, const char *const *paths)
{
    gboolean has_new = FALSE;

    for (const char *const *path = paths; *path != NULL; path++)
        has_new |= weft_path_is_live(*path) && weft_live_set_find(live, *path) == NULL;
    if (!has_new)
        return;
    has_had_enough = FALSE;

    void (*on_interrupt)(int) = signal(SIGINT, on_signal);
    void (*on_terminate)(int) = signal(SIGTERM, on_signal);
    WeftLiveStatus status;

    weft_live_set_join(live, paths);
    while ((status = weft_live_set_get_status(live)).is_running && !status.has_failed) {
        if (has_had_enough)
            weft_live_set_stop(live);
        show(&status);
        g_usleep(WAIT_US);
    }
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_terminate);
    weft_console_show_status("");
    if (status.n_events > 0 && !status.has_failed)
        tell_of_visits(live, paths);
}
