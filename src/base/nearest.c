#include "nearest.h"

#include <string.h>

#define MAX_COMPARED 40

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static gsize
count_edits(const char *a, const char *b)
{
    gsize a_length = strnlen(a, MAX_COMPARED);
    gsize b_length = strnlen(b, MAX_COMPARED);
    gsize edits[MAX_COMPARED + 1][MAX_COMPARED + 1];

    for (gsize i = 0; i <= a_length; i++) {
        for (gsize j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            edits[i][j] = MIN(edits[i][j], MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

const char *
weft_find_nearest(const char *typed, const char *const *names)
{
    const char *nearest = NULL;
    gsize n_letters = strlen(typed) - strspn(typed, "-");
    gsize fewest = (n_letters + 1) / 3 + 1;

    for (; *names != NULL; names++) {
        gsize edits = n_letters >= 3 && g_str_has_prefix(*names, typed) ? 1 : count_edits(typed, *names);

        if (edits < fewest) {
            fewest = edits;
            nearest = *names;
        }
    }
    return nearest;
}
