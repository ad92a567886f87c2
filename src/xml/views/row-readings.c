#include "row-readings.h"

#include <math.h>

double
weft_state_tree_to_number(const WeftStateTree *tree, WeftDatum datum)
{
    if (datum.kind != WEFT_DATUM_STRING)
        return datum.kind == WEFT_DATUM_NULL     ? NAN
               : datum.kind == WEFT_DATUM_DOUBLE ? datum.real
                                                 : (double)datum.integer;

    const char *text = weft_strings_get(weft_results_get_strings(tree->results), (guint64)datum.integer);
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);

    return end != text && *end == '\0' ? number : NAN;
}

static double
read_number(const WeftNumberSource *source, WeftInterval interval)
{
    const WeftViewRow *row = ((const WeftRowReadings *)source)->row;

    return weft_state_tree_to_number(row->tree, weft_state_tree_read(row->tree, row->display, interval));
}

WeftRowReadings
weft_row_readings_of(const WeftViewRow *row)
{
    return (WeftRowReadings){{row->tree->history, weft_state_tree_get(row->tree, row->display)->attribute, read_number},
                             row};
}
