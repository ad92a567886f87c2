/* An input is a list of symbols; the last word of each line is also demangled. */
#include "demangle.h"
#include "fuzzing.h"
#include "symbol-list.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftSymbolList) list = weft_symbol_list_parse("symbols.txt", text, &error);

    g_assert((list == NULL) == (error != NULL));
    for (GStrv line = lines; *line != NULL; line++)
        g_free(weft_demangle(strrchr(*line, ' ') != NULL ? strrchr(*line, ' ') + 1 : *line));
    return 0;
}
