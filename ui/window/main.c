/* weft-window [TRACE...] [--OPTION=VALUE...]: what `weft` becomes when it is given no command. */
#include "application.h"
#include "programs.h"

#include <glib/gi18n.h>

int
main(G_GNUC_UNUSED int argc, char **argv)
{
    weft_programs_init_locale();
    g_set_application_name("Weft");
    gtk_disable_setlocale();
    if (!gtk_init_check()) {
        g_printerr("weft-window: %s\n", _("the display cannot be opened"));
        return EXIT_FAILURE;
    }

    g_autoptr(WeftApplication) application = weft_application_new((const char *const *)argv + 1);

    return g_application_run(G_APPLICATION(application), 1, argv);
}
