/* driver.h: the real window on a screen of its own, worked through the X server with real keys and a real pointer.
 * It runs in the test's process, so tests can read what each widget shows. Nothing waits for a set time. */
#pragma once

#include "grid.h"
#include "testing.h"
#include "window.h"

#define SCREEN_WIDTH 1366
#define SCREEN_HEIGHT 768

/* Runs the main loop until @condition holds, and fails if it does not within a minute. */
#define wait_until(condition)                                                                                          \
    for (gint64 start_us_ = g_get_monotonic_time(); !(condition);)                                                     \
    keep_waiting(start_us_, #condition, __LINE__)

void keep_waiting(gint64 start_us, const char *condition, int line);

/* For cmocka: of the whole group, and of each test, which gets a new window on the welcome page, and no workspaces. */
int start_application(void **state);
int stop_application(void **state);
int open_window(void **state);
int close_window(void **state);

#define WINDOW_TEST(name) cmocka_unit_test_prestate_setup_teardown(name, open_window, close_window, (char *)#name)

/* Whether they are looked for when a trace opens. At the start they are not. */
void look_for_findings(gboolean is_wanted);

/* Replaces the window by one that was started with @arguments. */
void restart_with(const char *const *arguments);

WeftWindow *get_window(void);

/* Waits until the trace has loaded, if it can, and the window is at rest. */
void wait_for_load(void);

/* The same, but a load may go on: that of a live session never ends. */
void wait_for_drawing(void);
void open_path(const char *path);
void open_sample(const char *name);

WeftViewpoint *get_viewpoint(void);
const WeftViewModel *get_model(void);
const WeftScene *get_scene(void);

/* Passes the words to xdotool, and returns once the window has had the input and drawn the outcome. */
void send_input(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* @x and @y are in @widget. */
void point_at(GtkWidget *widget, double x, double y);
void click_at(GtkWidget *widget, double x, double y);
void click_on(GtkWidget *widget);
void drag(GtkWidget *widget, int button, double from_x, double to_x, double y);

/* Of the widgets that show under @root (NULL for the window), the first with that name or type name; or NULL. */
GtkWidget *find_widget(GtkWidget *root, const char *name);

/* Likewise the first label that has @text in it. */
GtkWidget *find_label(GtkWidget *root, const char *text);
gboolean says(const char *widget, const char *text);

/* What the grid of that page last painted, and one of its cells. */
const WeftGridFrame *get_grid(const char *page);
const char *get_cell(const WeftGridFrame *grid, guint64 row, const char *column);
