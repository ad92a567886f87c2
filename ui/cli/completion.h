/* completion.h: `weft __complete WORD...`, which the scripts in data/completion call for every shell. */
#pragma once

#include <glib.h>

/* The last of @words is the one being typed. Prints a line for each whole word that it may become: the word, a tab and
 * what it means. The line ":files" stands for the names of files. It reads no trace. */
gboolean weft_completion_print(const char *const *words, GError **error);
