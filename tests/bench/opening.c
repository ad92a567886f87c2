/* opening TRACE: starts the window on a 1920x1080 screen of its own, and prints as JSON how long after the start of
 * the process a timeline first showed, how long until it was whole, and the main loop's longest stall in between. */
#include "application.h"
#include "screen.h"
#include "window.h"

#define START_VARIABLE "WEFT_BENCH_START_US"
#define PULSE_MS 5

typedef struct {
    GtkWindow *window;
    gint64 start_us, first_us, pulse_us, stall_us;
} Watch;

static gboolean
on_pulse(gpointer data)
{
    Watch *watch = data;
    gint64 now_us = g_get_monotonic_time();

    watch->stall_us = MAX(watch->stall_us, now_us - watch->pulse_us);
    watch->pulse_us = now_us;
    return G_SOURCE_CONTINUE;
}

static gboolean
has_rows(const WeftScene *scene)
{
    for (guint i = 0; i < scene->n_views; i++) {
        if (scene->views[i].timeline != NULL && scene->views[i].timeline->rows->len > 0)
            return TRUE;
    }
    return FALSE;
}

static void
quit(gpointer data)
{
    gtk_window_destroy(data);
}

static void
on_painted(GdkFrameClock *clock, Watch *watch)
{
    WeftViewpoint *viewpoint = weft_window_get_viewpoint(WEFT_WINDOW(watch->window));
    gint64 now_us = g_get_monotonic_time();

    if (viewpoint == NULL || !has_rows(weft_viewpoint_get_scene(viewpoint)))
        return;
    if (watch->first_us == 0) {
        watch->first_us = watch->pulse_us = now_us;
        g_timeout_add(PULSE_MS, on_pulse, watch);
    }
    if (weft_document_is_loading(weft_viewpoint_get_document(viewpoint)))
        return;
    g_print("{\"first_ms\": %.0f, \"whole_ms\": %.0f, \"stall_ms\": %.0f}\n",
            (double)(watch->first_us - watch->start_us) / 1000, (double)(now_us - watch->start_us) / 1000,
            (double)watch->stall_us / 1000);
    g_signal_handlers_disconnect_by_data(clock, watch);
    g_idle_add_once(quit, watch->window);
}

static void
on_activated(GtkApplication *application, Watch *watch)
{
    watch->window = gtk_application_get_active_window(application);
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(watch->window)), "after-paint", G_CALLBACK(on_painted),
                     watch);
}

static int
watch_window(char **argv, gint64 start_us)
{
    Watch watch = {.start_us = start_us};

    gtk_init();

    g_autoptr(WeftApplication) application = weft_application_new((const char *const *)argv + 1);

    g_signal_connect_after(application, "activate", G_CALLBACK(on_activated), &watch);
    return g_application_run(G_APPLICATION(application), 1, argv);
}

int
main(int argc, char **argv)
{
    if (argc < 2) {
        g_printerr("Usage: %s TRACE...\n", argv[0]);
        return 2;
    }
    if (g_getenv(START_VARIABLE) != NULL)
        return watch_window(argv, g_ascii_strtoll(g_getenv(START_VARIABLE), NULL, 10));

    /* The window gets a process of its own, so that loading its libraries counts and starting the screen does not. */
    g_autoptr(WeftScreen) screen = weft_screen_new(1920, 1080);
    g_autofree char *start = g_strdup_printf("%" G_GINT64_FORMAT, g_get_monotonic_time());
    int status = 0;

    g_setenv(START_VARIABLE, start, TRUE);
    return g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL) && status == 0 ? 0
                                                                                                                 : 1;
}
