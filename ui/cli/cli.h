/* cli.h: the command line. */
#pragma once

/* @arguments is NULL-terminated, without the program's name. Returns the exit status, unless it becomes the window. */
int weft_cli_run(const char *const *arguments);
