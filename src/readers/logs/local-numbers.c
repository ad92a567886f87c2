#include "local-numbers.h"

/* With more, it could be an IP address. */
#define MAX_GROUPS_OF_POINTS 2

static const char *
skip_digits(const char *at, const char *end)
{
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at;
}

/* The size of what sets thousands apart at @at, or 0. */
static gsize
measure_gap(const char *at, const char *end, char point)
{
    const char *gaps[] = {point == '.' ? "," : ".", "\u00a0", "\u202f"};

    for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
        gsize size = strlen(gaps[i]);

        if ((gsize)(end - at) > size && memcmp(at, gaps[i], size) == 0 && skip_digits(at + size, end) == at + size + 3)
            return size;
    }
    return 0;
}

static gboolean
is_number(WeftSlice cell, char point)
{
    const char *end = cell.start + cell.length, *first = cell.start + (cell.length > 0 && *cell.start == '-');
    const char *at = skip_digits(first, end);
    gboolean may_have_groups = at - first <= 3 && at > first && *first != '0';
    guint n_points = 0;

    if (at == first)
        return FALSE;
    for (gsize size; may_have_groups && (size = measure_gap(at, end, point)) > 0; at += size + 3)
        n_points += *at == '.';
    return n_points <= MAX_GROUPS_OF_POINTS &&
           (at == end || (*at == point && at + 1 < end && skip_digits(at + 1, end) == end));
}

void
weft_local_numbers_observe(WeftLocalNumbers *self, WeftSlice cell)
{
    gboolean fits_point = is_number(cell, '.'), fits_comma = is_number(cell, ',');

    self->n_points += fits_point && !fits_comma;
    self->n_commas += fits_comma && !fits_point;
    for (gsize i = 0; (fits_point || fits_comma) && i < cell.length; i++)
        self->n_grouped += cell.start[i] == ',' || (guchar)cell.start[i] >= 0x80;
}

WeftSlice
weft_local_numbers_mend(const WeftLocalNumbers *self, gboolean prefers_comma, WeftSlice cell)
{
    gboolean has_commas = self->n_commas != self->n_points
                              ? self->n_commas > self->n_points
                              : prefers_comma && memchr(cell.start, ',', cell.length) != NULL;
    char point = has_commas ? ',' : '.', *out = (char *)cell.start;

    if (!is_number(cell, point))
        return cell;
    for (gsize i = 0; i < cell.length; i++) {
        if (cell.start[i] == point)
            *out++ = '.';
        else if (g_ascii_isdigit(cell.start[i]) || cell.start[i] == '-')
            *out++ = cell.start[i];
    }
    return (WeftSlice){cell.start, (gsize)(out - cell.start)};
}
