#include "driver.h"

#include "application.h"
#include "cache-scratch.h"
#include "census.h"
#include "job.h"
#include "samples.h"
#include "screen.h"
#include "source-view.h"
#include "widgets.h"

#include <sys/wait.h>

#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define POLL_MS 5

static struct {
    WeftScreen *screen;
    WeftScratch *cache;
    WeftApplication *application;
    WeftWindow *window;
    guint n_frames;
} driver;

static gboolean
do_nothing(G_GNUC_UNUSED gpointer data)
{
    return G_SOURCE_CONTINUE;
}

void
keep_waiting(gint64 start_us, const char *condition, int line)
{
    if (g_get_monotonic_time() - start_us > PATIENCE_US)
        fail_msg("line %d: gave up waiting until %s", line, condition);
    g_main_context_iteration(NULL, TRUE);
}

static void
count_frame(void)
{
    driver.n_frames++;
}

/* Until all that the server has sent is handled, no work is left, and a frame has been drawn since. */
static void
settle(gboolean waits_for_jobs)
{
    GtkWidget *window = GTK_WIDGET(driver.window);

    for (int round = 0; round < 3; round++) {
        gdk_display_sync(gtk_widget_get_display(window));
        wait_until(!waits_for_jobs || !weft_jobs_are_running());

        guint n_frames = driver.n_frames;

        gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(window), GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
        wait_until(driver.n_frames > n_frames);
    }
}

static gboolean
is_loading(void)
{
    return get_viewpoint() != NULL && weft_document_is_loading(weft_viewpoint_get_document(get_viewpoint()));
}

void
wait_for_drawing(void)
{
    settle(!is_loading());
}

void
send_input(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *words = g_strdup_vprintf(format, arguments);
    g_autofree char *line = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    GPid child;
    int status = 0;

    va_end(arguments);
    weft_census_note_input(words);
    assert_true(
        g_spawn_async(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, NULL));

    /* The window sees nothing until it is all there, so that a slow frame cannot stretch a tap or a double click. */
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    wait_for_drawing();
}

/* GtkSourceView 5.6 leaves some hundred bytes of one behind, which cannot be told from other leaks. */
static void
keep_completion(GtkWidget *widget)
{
    static GSList *kept;

    if (GTK_SOURCE_IS_VIEW(widget))
        kept = g_slist_prepend(kept, g_object_ref(gtk_source_view_get_completion(GTK_SOURCE_VIEW(widget))));
}

int
start_application(G_GNUC_UNUSED void **state)
{
    gboolean is_large = g_getenv("WEFT_TEST_LARGE_SCREEN") != NULL;

    driver.screen = is_large ? weft_screen_new(1920, 1080) : weft_screen_new(SCREEN_WIDTH, SCREEN_HEIGHT);
    driver.cache = weft_scratch_new_with_cache();
    gtk_init();
    weft_census_start();
    weft_widgets_watch("map", keep_completion);
    g_object_set(gtk_settings_get_default(), "gtk-cursor-blink", FALSE, NULL);
    g_timeout_add_full(G_PRIORITY_LOW, POLL_MS, do_nothing, NULL, NULL);
    driver.application = weft_application_new((const char *[]){NULL});
    if (!g_application_register(G_APPLICATION(driver.application), NULL, NULL))
        return -1;

    /* They would take the drawer from tests of other things, and load every trace twice. */
    look_for_findings(FALSE);
    return 0;
}

void
look_for_findings(gboolean is_wanted)
{
    g_action_group_change_action_state(G_ACTION_GROUP(driver.application), "findings-on-opening",
                                       g_variant_new_boolean(is_wanted));
}

int
stop_application(G_GNUC_UNUSED void **state)
{
    weft_scratch_free(driver.cache);
    weft_screen_free(driver.screen);
    return 0;
}

static void
show_window(void)
{
    g_application_activate(G_APPLICATION(driver.application));
    driver.window = WEFT_WINDOW(gtk_application_get_windows(GTK_APPLICATION(driver.application))->data);
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(driver.window)), "after-paint", count_frame, NULL);
    settle(TRUE);
    send_input("mousemove 600 20 search --sync --onlyvisible --name Weft$ windowfocus --sync");
    wait_until(gtk_window_is_active(GTK_WINDOW(driver.window)));
}

int
open_window(G_GNUC_UNUSED void **state)
{
    g_autofree char *workspaces = g_build_filename(g_get_user_state_dir(), "weft", "workspaces", NULL);

    if (g_file_test(workspaces, G_FILE_TEST_EXISTS))
        weft_scratch_remove(workspaces);
    weft_application_prepare(driver.application, (const char *[]){NULL});
    show_window();
    return 0;
}

void
restart_with(const char *const *arguments)
{
    close_window(NULL);
    weft_application_prepare(driver.application, arguments);
    show_window();
}

static void
take_screenshot(const char *folder, const char *name)
{
    GtkWidget *window = GTK_WIDGET(driver.window);
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(window);
    g_autofree char *path = g_strdup_printf("%s/%s.png", folder, name);
    GtkSnapshot *snapshot = gtk_snapshot_new();

    gtk_widget_queue_draw(window);
    settle(TRUE);
    gdk_paintable_snapshot(paintable, snapshot, gtk_widget_get_width(window), gtk_widget_get_height(window));

    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) picture =
        gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(window)), node, NULL);

    assert_true(gdk_texture_save_to_png(picture, path));
}

int
close_window(void **state)
{
    const char *folder = g_getenv("WEFT_TEST_SCREENSHOTS");

    if (folder != NULL && state != NULL)
        take_screenshot(folder, *state);
    gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&driver.window)));
    gdk_display_sync(gdk_display_get_default());
    wait_until(!weft_jobs_are_running() && !g_main_context_pending(NULL));
    assert_int_equal(weft_census_report_strays(), 0);
    return 0;
}

WeftWindow *
get_window(void)
{
    return driver.window;
}

void
wait_for_load(void)
{
    settle(TRUE);
}

void
open_path(const char *path)
{
    weft_window_open(driver.window, (const char *[]){path, NULL});
    wait_for_load();
}

void
open_sample(const char *name)
{
    g_autofree char *path = weft_sample_dup_path(name);

    open_path(path);
    assert_non_null(get_viewpoint());
}

WeftViewpoint *
get_viewpoint(void)
{
    return weft_window_get_viewpoint(driver.window);
}

const WeftViewModel *
get_model(void)
{
    return weft_viewpoint_get_model(get_viewpoint());
}

const WeftScene *
get_scene(void)
{
    return weft_viewpoint_get_scene(get_viewpoint());
}

void
point_at(GtkWidget *widget, double x, double y)
{
    double left, top;

    assert_non_null(widget);

    /* With no window manager, the window's surface is at the screen's corner. */
    gtk_native_get_surface_transform(GTK_NATIVE(driver.window), &left, &top);
    assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(driver.window), x, y, &x, &y));
    send_input("mousemove %d %d", (int)(left + x), (int)(top + y));
}

void
click_at(GtkWidget *widget, double x, double y)
{
    point_at(widget, x, y);
    send_input("click --delay 0 1");
}

void
click_on(GtkWidget *widget)
{
    assert_non_null(widget);
    click_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
}

void
drag(GtkWidget *widget, int button, double from_x, double to_x, double y)
{
    point_at(widget, from_x, y);
    send_input("mousedown %d", button);
    point_at(widget, (from_x + to_x) / 2, y);
    point_at(widget, to_x, y);
    send_input("mouseup %d", button);
}

static GtkWidget *
search(GtkWidget *root, gboolean (*matches)(GtkWidget *widget, const char *text), const char *text)
{
    GtkWidget *widget = root != NULL ? root : GTK_WIDGET(driver.window), *found = NULL;

    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (matches(widget, text))
        return widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
         child = gtk_widget_get_next_sibling(child))
        found = search(child, matches, text);
    return found;
}

static gboolean
has_name(GtkWidget *widget, const char *name)
{
    return g_str_equal(gtk_widget_get_name(widget), name);
}

static gboolean
has_text(GtkWidget *widget, const char *text)
{
    return GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), text) != NULL;
}

GtkWidget *
find_widget(GtkWidget *root, const char *name)
{
    return search(root, has_name, name);
}

GtkWidget *
find_label(GtkWidget *root, const char *text)
{
    return search(root, has_text, text);
}

const WeftGridFrame *
get_grid(const char *page)
{
    assert_non_null(find_widget(NULL, page));
    return weft_grid_get_frame(WEFT_GRID(find_widget(find_widget(NULL, page), "WeftGrid")));
}

const char *
get_cell(const WeftGridFrame *grid, guint64 row, const char *column)
{
    for (guint i = 0; i < grid->n_columns && row >= grid->first_row; i++) {
        guint64 cell = (row - grid->first_row) * grid->n_columns + i;

        if (g_str_equal(grid->columns[i].title, column) && cell < grid->cells->len)
            return grid->cells->pdata[cell];
    }
    return "(not in sight)";
}
