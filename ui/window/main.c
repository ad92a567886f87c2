/* weft-window [TRACE...] [--OPTION=VALUE...]: what `weft` becomes when it is given no command. */
#include "application.h"
#include "programs.h"

#include <glib/gi18n.h>

/* Under GTK_THEME, libadwaita leaves out the style sheet that the window is made for, which gives white text on
 * white. So all that is kept of that theme is whether it is dark, which is returned. */
static gboolean
drop_forced_theme(void)
{
    const char *theme = g_getenv("GTK_THEME");
    g_autofree char *name = g_ascii_strdown(theme != NULL ? theme : "", -1);

    g_unsetenv("GTK_THEME");
    return strstr(name, "dark") != NULL;
}

static void
choose_dark_style(GActionGroup *application)
{
    g_action_group_activate_action(application, "style", g_variant_new_string("dark"));
}

int
main(G_GNUC_UNUSED int argc, char **argv)
{
    gboolean starts_dark = drop_forced_theme();

    weft_programs_init_locale();
    g_set_application_name("Weft");
    gtk_disable_setlocale();
    if (!gtk_init_check()) {
        g_printerr("weft-window: %s\n", _("the display cannot be opened"));
        return EXIT_FAILURE;
    }

    g_autoptr(WeftApplication) application = weft_application_new((const char *const *)argv + 1);

    if (starts_dark)
        g_signal_connect(application, "startup", G_CALLBACK(choose_dark_style), NULL);
    return g_application_run(G_APPLICATION(application), 1, argv);
}
