#include "console.h"

#include "progress-report.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define DELAY_US (400 * G_TIME_SPAN_MILLISECOND)
#define ERASE_TO_END "\033[K"

static void
say(const char *label, const char *message)
{
    g_autofree char *printable = weft_text_dup_printable(message);

    fprintf(stderr, "weft: %s%s\n", label, printable);
}

void
weft_console_warn(const char *message)
{
    say(_("warning: "), message);
}

void
weft_console_fail(const char *message)
{
    say("", message);
}

/* The process then ends by the signal, so that a shell's loop stops too. The import child follows it. */
static void
erase_and_end(int number)
{
    static const char erase[] = "\r" ERASE_TO_END;
    G_GNUC_UNUSED gssize written = write(STDERR_FILENO, erase, sizeof erase - 1);

    signal(number, SIG_DFL);
    raise(number);
}

static char *
dup_estimate(gint64 remaining_ns)
{
    int seconds = (int)MIN(remaining_ns / WEFT_NS_PER_S + 1, G_MAXINT / 2);

    if (remaining_ns < 0)
        return g_strdup("");
    return seconds < 100 ? g_strdup_printf(_(", about %d s left"), seconds)
                         : g_strdup_printf(_(", about %d min left"), (seconds + 30) / 60);
}

static void
draw_line(WeftProgressLine *self, const char *label, const WeftProgress *progress)
{
    g_autofree char *estimate = dup_estimate(progress->remaining_ns);
    char bar[BAR_WIDTH + 1] = "";

    /* In the background, the screen is not ours to draw on. */
    if (g_get_monotonic_time() < self->due_us || tcgetpgrp(STDERR_FILENO) != getpgrp())
        return;
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < progress->fraction * BAR_WIDTH ? '#' : '-';
    if (!self->is_shown)
        self->usual_handler = signal(SIGINT, erase_and_end);
    fprintf(stderr, "\r%s [%s] %2d%%%s" ERASE_TO_END, label, bar, (int)(progress->fraction * 100), estimate);
    self->is_shown = TRUE;
}

static void
draw(const WeftProgress *progress, G_GNUC_UNUSED WeftExperiment *preview, gpointer line)
{
    draw_line(line, _("Loading"), progress);
}

static gboolean
can_draw(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void
weft_console_show_status(const char *text)
{
    if (can_draw() && tcgetpgrp(STDERR_FILENO) == getpgrp())
        fprintf(stderr, "\r%s" ERASE_TO_END, text);
}

static void
report(const WeftProgress *progress, G_GNUC_UNUSED WeftExperiment *preview, G_GNUC_UNUSED gpointer user_data)
{
    weft_progress_report_send((WeftProgressReport){FALSE, (int)(progress->fraction * 1000)});
}

void
weft_progress_line_attach(WeftProgressLine *self, WeftLoadRequest *request)
{
    if (weft_progress_reports_are_wanted()) {
        request->on_progress = report;
    } else if (can_draw()) {
        self->due_us = g_get_monotonic_time() + DELAY_US;
        request->on_progress = draw;
        request->user_data = self;
    }
}

void
weft_progress_line_show_writing(WeftProgressLine *self, double fraction)
{
    if (!self->is_writing)
        *self = (WeftProgressLine){g_get_monotonic_time() + DELAY_US, .is_writing = TRUE};
    if (weft_progress_reports_are_wanted())
        weft_progress_report_send((WeftProgressReport){TRUE, (int)(fraction * 1000)});
    else if (can_draw())
        draw_line(self, _("Writing"), &(WeftProgress){fraction, -1});
}

void
weft_progress_line_erase(WeftProgressLine *self)
{
    if (weft_progress_reports_are_wanted())
        weft_progress_report_send((WeftProgressReport){self->is_writing, 1000});
    if (!self->is_shown)
        return;
    fputs("\r" ERASE_TO_END, stderr);
    signal(SIGINT, self->usual_handler);
    self->is_shown = FALSE;
}
