/* import-main.c: `weft-import` is the import child. It links only what readers need, and so starts quickly. */
#include "import-child.h"
#include "programs.h"

#include <glib/gi18n.h>

int
main(int argc, char **argv)
{
    weft_programs_init_locale();
    weft_programs_keep_freed_memory();
    if (weft_import_child_is_asked_for(argc, argv))
        return weft_import_child_run();
    g_printerr("%s\n", _("This program is started by Weft; see “weft --help”."));
    return EXIT_FAILURE;
}
