/* shell-word.h: commands as text for sh. */
#pragma once

#include <glib.h>

/* Quotes @word only if it must. Bytes that are not printable are written out, so the line is safe to show. */
void weft_shell_word_append(GString *line, const char *word);
