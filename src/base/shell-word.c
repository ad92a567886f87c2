#include "shell-word.h"

#include <string.h>

void
weft_shell_word_append(GString *line, const char *word)
{
    if (*word != '\0' && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%")] == '\0') {
        g_string_append(line, word);
        return;
    }
    g_string_append_c(line, '\'');
    while (*word != '\0') {
        gunichar c = g_utf8_get_char_validated(word, -1);
        gboolean is_plain = c == '\n' || (g_unichar_validate(c) && g_unichar_isprint(c));
        const char *next = is_plain ? g_utf8_next_char(word) : word + 1;

        if (c == '\'')
            g_string_append(line, "'\\''");
        else if (is_plain)
            g_string_append_len(line, word, next - word);
        else
            g_string_append_printf(line, "'\"$(printf '\\%03o')\"'", (guchar)*word);
        word = next;
    }
    g_string_append_c(line, '\'');
}
