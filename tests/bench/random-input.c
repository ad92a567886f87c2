/* random-input [OPTION...] TRACE...: works the real window with seeded random keys and pointer, on a screen of its
 * own. A round opens traces and drops some in mid-load, plays with the last, and closes it. At the end it prints as
 * JSON the warnings, what the heap and the open files grew by between rounds, and the main loop's longest stall.
 * It fails on a warning or on growth. A seed repeats the input, but not how far a load has got when it comes. */
#include "application.h"
#include "cache-scratch.h"
#include "census.h"
#include "commands.h"
#include "job.h"
#include "programs.h"
#include "random-gestures.h"
#include "screen.h"
#include "stall-watch.h"
#include "window.h"

#include <execinfo.h>
#include <malloc.h>
#include <stdio.h>

#define STEP_MS 40
#define MAX_STEP_BITS_WHILE_LOADING 5
#define STEPS_PER_ROUND 300
#define STEPS_PER_DIALOG 12
#define MAX_GROWTH_KIB 1024
#define MAX_WARNING_FRAMES 24

/* AddressSanitizer has a heap of its own. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern int __lsan_do_recoverable_leak_check(void) __attribute__((weak));

typedef struct {
    GtkApplication *application;
    GtkWindow *window;
    GRand *random;
    FILE *xdotool;
    GStrv traces;
    gint64 end_us;
    guint n_steps, n_opened, n_dropped_mid_load, n_strays;
    GArray *heaps_kib, *file_counts; /* of gint64: after each round */
} Player;

static int seed = 1, seconds = 60, stack_ms;
static gboolean is_verbose;
static int n_warnings; /* atomic */

static const char *
get_message(const GLogField *fields, gsize n_fields)
{
    for (gsize i = 0; i < n_fields; i++) {
        if (g_str_equal(fields[i].key, "MESSAGE") && fields[i].length < 0)
            return fields[i].value;
    }
    return "";
}

static GLogWriterOutput
count_warning(GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer data)
{
    if ((level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) == 0)
        return g_log_writer_default(level, fields, n_fields, data);

    g_atomic_int_inc(&n_warnings);
    if (gettid() == getpid()) {
        g_autofree char *inputs = weft_census_dup_inputs();
        g_autofree char *ancestry = weft_census_dup_ancestry(get_message(fields, n_fields));
        void *frames[MAX_WARNING_FRAMES];

        g_printerr("A warning came after:\n%s%s", inputs, ancestry);
        backtrace_symbols_fd(frames, backtrace(frames, G_N_ELEMENTS(frames)), STDERR_FILENO);
    }
    return g_log_writer_default(level, fields, n_fields, data);
}

static void
set_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
}

static void
run_for_a_step(void)
{
    gboolean is_over = FALSE;

    g_timeout_add_once(STEP_MS, set_flag, &is_over);
    while (!is_over)
        g_main_context_iteration(NULL, TRUE);
}

static void
note(const Player *self, const char *what)
{
    weft_stall_watch_name_cause(what);
    weft_census_note_input(what);
    if (is_verbose)
        g_printerr("%u: %s\n", self->n_steps, what);
}

static void
send_line(Player *self, const char *line)
{
    note(self, line);
    fprintf(self->xdotool, "%s\n", line);
    fflush(self->xdotool);
}

/* Random input must not reach the user's files, nor follow a link. */
static void
disarm(GtkWidget *window)
{
    if (!GTK_IS_FILE_CHOOSER(window) && !ADW_IS_ABOUT_WINDOW(window))
        return;

    /* An entry that keeps the focus while it is insensitive warns. */
    gtk_window_set_focus(GTK_WINDOW(window), NULL);
    gtk_widget_set_sensitive(window, FALSE);
}

static void
on_toplevels_changed(GListModel *toplevels, guint position, G_GNUC_UNUSED guint n_removed, guint n_added)
{
    for (guint i = position; i < position + n_added; i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(toplevels, i);

        g_signal_connect(window, "map", G_CALLBACK(disarm), NULL);
    }
}

static void
close_dialogs(Player *self)
{
    GListModel *toplevels = gtk_window_get_toplevels();

    for (guint i = g_list_model_get_n_items(toplevels); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(toplevels, i);

        if (window != NULL && window != self->window && gtk_widget_get_visible(GTK_WIDGET(window)))
            gtk_window_close(window);
    }
    if (!gtk_window_is_active(self->window))
        gtk_window_present(self->window);
}

static void
take_step(Player *self)
{
    GtkWidget *window = GTK_WIDGET(self->window);
    g_autoptr(WeftGesture) gesture =
        weft_gesture_new_random(self->random, gtk_widget_get_width(window), gtk_widget_get_height(window));

    if (++self->n_steps % STEPS_PER_DIALOG == 0) {
        close_dialogs(self);
        run_for_a_step();
    }
    if (gesture->action != NULL) {
        note(self, gesture->action);
        weft_widget_run_action(gtk_root_get_focus(GTK_ROOT(window)) ?: window, gesture->action);
    }
    for (guint i = 0; i < gesture->lines->len; i++) {
        send_line(self, gesture->lines->pdata[i]);
        if (i + 1 < gesture->lines->len)
            run_for_a_step();
    }
    run_for_a_step();
}

static WeftDocument *
get_document(const Player *self)
{
    WeftViewpoint *viewpoint = weft_window_get_viewpoint(WEFT_WINDOW(self->window));

    return viewpoint != NULL ? weft_viewpoint_get_document(viewpoint) : NULL;
}

static void
open_trace(Player *self, gboolean is_cold)
{
    const char *path = self->traces[g_rand_int_range(self->random, 0, (gint32)g_strv_length(self->traces))];
    g_autofree char *program = weft_programs_dup_command(NULL);
    g_autofree char *clear = g_strdup_printf("exec --sync \"%s\" cache clear -o /dev/null", program);

    if (is_cold) {
        send_line(self, clear);
        run_for_a_step();
        run_for_a_step();
    }
    note(self, path);
    weft_window_open(WEFT_WINDOW(self->window), (const char *[]){path, NULL});
    self->n_opened++;
}

static void
close_trace(Player *self)
{
    note(self, "win.close-trace");
    gtk_widget_activate_action(GTK_WIDGET(self->window), "win.close-trace", NULL);
}

static gint64
count_open_files(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    gint64 count = 0;

    while (folder != NULL && g_dir_read_name(folder) != NULL)
        count++;
    return count;
}

static void
measure_at_rest(Player *self)
{
    for (int n_quiet_steps = 0; n_quiet_steps < STEPS_PER_DIALOG; run_for_a_step()) {
        n_quiet_steps = weft_jobs_are_running() || get_document(self) != NULL ? 0 : n_quiet_steps + 1;
        close_dialogs(self);
        close_trace(self);
    }

    /* A closed trace's parts are freed when the main loop is idle, which on a busy machine it may not have been. */
    while (g_main_context_pending(NULL))
        g_main_context_iteration(NULL, FALSE);

    gsize heap = __sanitizer_get_current_allocated_bytes != NULL ? __sanitizer_get_current_allocated_bytes()
                                                                 : mallinfo2().uordblks + mallinfo2().hblkhd;
    gint64 heap_kib = (gint64)(heap >> 10), n_files = count_open_files();

    self->n_strays += weft_census_report_strays();
    g_array_append_val(self->heaps_kib, heap_kib);
    g_array_append_val(self->file_counts, n_files);
    g_printerr("round %u, step %u: %" G_GINT64_FORMAT " KiB of heap, %" G_GINT64_FORMAT " open files\n",
               self->heaps_kib->len, self->n_steps, heap_kib, n_files);
}

static void
play_round(Player *self)
{
    for (int n_drops = g_rand_int_range(self->random, 1, 4); n_drops > 0; n_drops--) {
        open_trace(self, TRUE);
        run_for_a_step();
        for (int n = (1 << g_rand_int_range(self->random, 0, MAX_STEP_BITS_WHILE_LOADING)) - 1; n > 0; n--)
            take_step(self);
        if (get_document(self) != NULL ? weft_document_is_loading(get_document(self)) : weft_jobs_are_running())
            self->n_dropped_mid_load++;
        close_trace(self);
    }
    open_trace(self, g_rand_boolean(self->random));
    for (int n = 0; n < STEPS_PER_ROUND && g_get_monotonic_time() < self->end_us; n++) {
        take_step(self);
        if (get_document(self) == NULL && !weft_jobs_are_running())
            weft_window_open(WEFT_WINDOW(self->window), (const char *[]){self->traces[0], NULL});
    }
    measure_at_rest(self);
}

/* Caches of fonts, icons and styles fill early, and what shows at the end of a round varies. So this compares the least
 * of the last third of the rounds with the least of the middle third. */
static gint64
measure_growth(const GArray *figures)
{
    gint64 least[3] = {G_MAXINT64, G_MAXINT64, G_MAXINT64};

    for (guint i = 0; i < figures->len; i++)
        least[i * 3 / figures->len] = MIN(least[i * 3 / figures->len], g_array_index(figures, gint64, i));
    return figures->len >= 3 ? least[2] - least[1] : 0;
}

static gboolean
report(const Player *self)
{
    WeftStalls stalls = weft_stall_watch_get();
    gint64 growth_kib = measure_growth(self->heaps_kib), n_more_files = measure_growth(self->file_counts);
    g_autofree char *cause = g_strescape(stalls.cause, NULL);

    g_print("{\"seed\": %d, \"steps\": %u, \"rounds\": %u, \"opened\": %u, \"dropped_mid_load\": %u, \"warnings\": %d, "
            "\"strays\": %u, "
            "\"heap_growth_kib\": %" G_GINT64_FORMAT ", \"file_growth\": %" G_GINT64_FORMAT ", \"stall_ms\": %.0f, "
            "\"stall_cpu_ms\": %.0f, \"stalls_over_50_ms\": %u, \"stall_after\": \"%s\"}\n",
            seed, self->n_steps, self->heaps_kib->len, self->n_opened, self->n_dropped_mid_load,
            g_atomic_int_get(&n_warnings), self->n_strays, growth_kib, n_more_files, stalls.wall_ms, stalls.cpu_ms,
            stalls.n_long, cause);
    return g_atomic_int_get(&n_warnings) == 0 && self->n_strays == 0 && growth_kib <= MAX_GROWTH_KIB &&
           n_more_files <= 0;
}

static FILE *
start_xdotool(void)
{
    g_autoptr(GError) error = NULL;
    int fd = -1;

    g_spawn_async_with_pipes(NULL, (char *[]){(char *)"xdotool", (char *)"-", NULL}, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &fd, NULL, NULL,
                             &error);
    g_assert_no_error(error);
    return fdopen(fd, "w");
}

static gboolean
refuse(void)
{
    return TRUE;
}

static gboolean
play(GStrv traces)
{
    g_autoptr(WeftApplication) application = weft_application_new((const char *[]){NULL});
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    g_autoptr(GArray) heaps_kib = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) file_counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    Player self = {GTK_APPLICATION(application), NULL, random, start_xdotool(), traces, .heaps_kib = heaps_kib,
                   .file_counts = file_counts};

    g_application_register(G_APPLICATION(application), NULL, NULL);
    g_action_map_remove_action(G_ACTION_MAP(application), "quit");
    g_application_activate(G_APPLICATION(application));
    self.window = gtk_application_get_active_window(self.application);

    gulong keeper = g_signal_connect(self.window, "close-request", G_CALLBACK(refuse), NULL);

    g_signal_connect(gtk_window_get_toplevels(), "items-changed", G_CALLBACK(on_toplevels_changed), NULL);
    while (!gtk_widget_get_mapped(GTK_WIDGET(self.window)) || weft_jobs_are_running())
        run_for_a_step();
    weft_stall_watch_start(stack_ms);
    for (self.end_us = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND; g_get_monotonic_time() < self.end_us;)
        play_round(&self);
    fclose(self.xdotool);

    gboolean has_passed = report(&self);

    g_signal_handler_disconnect(self.window, keeper);
    gtk_window_destroy(self.window);
    do
        run_for_a_step();
    while (weft_jobs_are_running());
    return has_passed;
}

static gboolean
play_on_own_screen(char **paths)
{
    g_autoptr(WeftScreen) screen = weft_screen_new(1920, 1080);
    g_autoptr(WeftScratch) cache = weft_scratch_new_with_cache();
    g_auto(GStrv) traces = g_new0(char *, g_strv_length(paths) + 1);

    for (guint i = 0; paths[i] != NULL; i++)
        traces[i] = g_canonicalize_filename(paths[i], NULL);
    g_log_set_writer_func(count_warning, NULL, NULL);
    gtk_init();
    weft_census_start();
    return play(traces);
}

int
main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Of the input (1)", "N"},
        {"seconds", 0, 0, G_OPTION_ARG_INT, &seconds, "How long to go on (60)", "N"},
        {"stacks", 0, 0, G_OPTION_ARG_INT, &stack_ms, "Print samples of the stack from each stall this long", "MS"},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &is_verbose, "Print each input"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("TRACE...");

    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 2) {
        g_printerr("Usage: %s [--seed N] [--seconds N] [--stacks MS] [--verbose] TRACE...\n", argv[0]);
        return 2;
    }

    gboolean has_passed = play_on_own_screen(argv + 1);

    /* Leaks are listed but do not fail it: GLib drops its old table of quarks, and the file chooser some bytes. */
    if (__lsan_do_recoverable_leak_check != NULL)
        __lsan_do_recoverable_leak_check();
    fflush(stdout);
    _exit(has_passed ? 0 : 1);
}
