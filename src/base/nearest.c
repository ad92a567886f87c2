#include "nearest.h"

#include <glib/gi18n-lib.h>

#define MAX_LENGTH 96
#define MIN_CONTAINED_LENGTH 3

/* Edits that turn @a into @b, ignoring case. Swapping two neighbours is one edit. */
static guint
count_edits(const char *a, guint a_length, const char *b, guint b_length)
{
    guint rows[3][MAX_LENGTH + 1] = {0};

    for (guint j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (guint i = 1; i <= a_length; i++) {
        guint *row = rows[i % 3];
        const guint *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (guint j = 1; j <= b_length; j++) {
            row[j] = above[j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            row[j] = MIN(row[j], MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* "irq_softirq_entry" ends with "softirq_entry": a missing prefix is a common slip, however long it is. */
static gboolean
ends_with_words(const char *name, guint length, const char *end, guint end_length)
{
    return end_length >= MIN_CONTAINED_LENGTH && length > end_length && g_str_has_suffix(name, end) &&
           !g_ascii_isalnum(name[length - end_length - 1]);
}

static guint
count_letters(const char *name)
{
    return (guint)strnlen(name + strspn(name, "-"), MAX_LENGTH);
}

void
weft_nearest_offer(WeftNearest *self, const char *name)
{
    guint wanted_length = (guint)strnlen(self->wanted, MAX_LENGTH + 1);
    guint length = (guint)strnlen(name, MAX_LENGTH + 1);
    guint allowed = (count_letters(self->wanted) + 1) / 3;

    if (wanted_length > MAX_LENGTH || length > MAX_LENGTH)
        return;

    gboolean lacks_prefix = ends_with_words(name, length, self->wanted, wanted_length) ||
                            ends_with_words(self->wanted, wanted_length, name, length);

    if (!lacks_prefix && (guint)ABS((int)length - (int)wanted_length) > allowed)
        return;

    guint distance = lacks_prefix ? MIN(allowed, 2) : count_edits(self->wanted, wanted_length, name, length);

    if (distance > allowed || (self->best != NULL && distance > self->distance))
        return;
    if (self->best == NULL || distance < self->distance || strcmp(name, self->best) < 0) {
        self->best = name;
        self->distance = distance;
    }
}

char *
weft_nearest_dup_hint(const WeftNearest *self)
{
    return self->best != NULL ? g_strdup_printf(_("; did you mean “%s”?"), self->best) : g_strdup("");
}

const char *
weft_find_nearest(const char *typed, const char *const *names)
{
    WeftNearest nearest = {typed};

    for (; *names != NULL; names++) {
        if (count_letters(typed) >= MIN_CONTAINED_LENGTH && g_str_has_prefix(*names, typed) &&
            (nearest.best == NULL || nearest.distance > 1))
            nearest = (WeftNearest){typed, *names, 1};
        weft_nearest_offer(&nearest, *names);
    }
    return nearest.best;
}
