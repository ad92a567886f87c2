/* main.c: `weft` is the command line. It starts the window as a program of its own, so that it need not load GTK. */
#include "cli.h"
#include "programs.h"

int
main(int argc, char **argv)
{
    weft_programs_init_locale();
    weft_programs_keep_freed_memory();
    return weft_cli_run(argc > 0 ? (const char *const *)argv + 1 : (const char *const *)argv);
}
