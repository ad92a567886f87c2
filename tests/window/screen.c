#include "screen.h"

#include "scratch.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

struct WeftScreen {
    WeftScratch *home;
};

#ifdef __SANITIZE_ADDRESS__
#define FIRST_QUARK_TABLE_SIZE (2048 * sizeof(char *))

static const volatile void *volatile first_quark_table;

void __sanitizer_malloc_hook(const volatile void *block, size_t size);

/* GLib abandons its first table of quarks on purpose once it is full, which the window's types and signals can make it.
 * No suppression can match, since the stack of that allocation ends at g_malloc(). */
void
__sanitizer_malloc_hook(const volatile void *block, size_t size)
{
    if (size == FIRST_QUARK_TABLE_SIZE && first_quark_table == NULL)
        first_quark_table = block;
}
#endif

static void
end_with_parent(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* The server picks a free number, and prints it once it is ready. Keys do not repeat, since on a busy machine a tap can
 * last long enough. */
static char *
start_server(int width, int height)
{
    g_autofree char *size = g_strdup_printf("%dx%dx24", width, height);
    const char *command[] = {"Xvfb",      "-displayfd", "1",        "-screen",  "0",     size,
                             "-nolisten", "tcp",        "-noreset", "-ardelay", "20000", NULL};
    g_autoptr(GError) error = NULL;
    char number[16] = "";
    int fd = -1;

    g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                             end_with_parent, NULL, NULL, NULL, &fd, NULL, &error);
    g_assert_no_error(error);

    FILE *pipe = fdopen(fd, "r");

    if (fgets(number, sizeof number, pipe) == NULL)
        g_error("Xvfb did not start");
    fclose(pipe);
    return g_strconcat(":", g_strstrip(number), NULL);
}

WeftScreen *
weft_screen_new(int width, int height)
{
    static const char *const settings[][2] = {
        {"GDK_BACKEND", "x11"},   {"GSK_RENDERER", "cairo"},       {"GDK_DEBUG", "gl-disable"},
        {"GTK_A11Y", "test"},     {"GSETTINGS_BACKEND", "memory"}, {"ADW_DISABLE_PORTAL", "1"},
        {"GIO_USE_VFS", "local"}, {"GTK_IM_MODULE", "simple"},     {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
    };
    WeftScreen *self = g_new0(WeftScreen, 1);
    g_autofree char *display = start_server(width, height);

    self->home = weft_scratch_new();
    g_setenv("DISPLAY", display, TRUE);
    g_setenv("XDG_CONFIG_HOME", self->home, TRUE);
    g_setenv("XDG_DATA_HOME", self->home, TRUE);
    g_setenv("XDG_STATE_HOME", self->home, TRUE);
    g_assert_cmpstr(g_get_user_data_dir(), ==, self->home); /* GLib keeps the first that it saw */
    g_unsetenv("GDK_SCALE");
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
    return self;
}

void
weft_screen_free(WeftScreen *self)
{
    weft_scratch_free(self->home);
    g_free(self);
}
