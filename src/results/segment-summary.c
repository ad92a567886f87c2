#include "radix-sort.h"
#include "segment-names.h"
#include "segment-tables.h"

#include <glib/gi18n.h>

#define TOTAL_COLUMN 2

static const WeftTableColumn columns[] = {
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"count", N_("Count"), WEFT_COLUMN_COUNT},
    [TOTAL_COLUMN] = {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    {"min_ns", N_("Minimum"), WEFT_COLUMN_DURATION},
    {"mean_ns", N_("Mean"), WEFT_COLUMN_DURATION},
    {"p50_ns", N_("Median"), WEFT_COLUMN_DURATION},
    {"p99_ns", N_("99th Percentile"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Maximum"), WEFT_COLUMN_DURATION},
};

typedef struct {
    const char *name;
    guint64 count;
    guint64 n_passed; /* of its durations, on the way up through all */
    __extension__ unsigned __int128 total_ns;
    gint64 min_ns, p50_ns, p99_ns;
    WeftRange longest;
} Group;

/* Returns how many @items it filled, each with a duration and its group. */
static gsize
gather(const WeftSegmentSet *set, WeftRange range, GArray *groups, WeftSortItem *items)
{
    g_auto(WeftSegmentNames) names = weft_segment_names_make();
    WeftSegmentIter iter = weft_segment_iter_make(set, range);
    gsize count = 0;

    while (weft_segment_iter_next(&iter)) {
        WeftSortItem item = {(guint64)weft_range_length(iter.span), weft_segment_names_find(&names, iter.place)};

        if (item.tag == groups->len)
            g_array_append_vals(groups, &(Group){names.names->pdata[item.tag]}, 1);

        Group *group = &g_array_index(groups, Group, item.tag);

        if (group->count++ == 0 || weft_range_length(iter.span) > weft_range_length(group->longest))
            group->longest = iter.span;
        group->total_ns += item.key;
        items[count++] = item;
    }
    return count;
}

static void
add_group(WeftTable *table, const Group *group)
{
    WeftTableCell cells[] = {
        weft_table_text(group->name),
        weft_table_integer((gint64)group->count),
        weft_table_integer((gint64)MIN(group->total_ns, G_MAXINT64)),
        weft_table_integer(group->min_ns),
        weft_table_integer((gint64)((group->total_ns + group->count / 2) / group->count)),
        weft_table_integer(group->p50_ns),
        weft_table_integer(group->p99_ns),
        weft_table_integer(weft_range_length(group->longest)),
    };

    G_STATIC_ASSERT(G_N_ELEMENTS(cells) == G_N_ELEMENTS(columns));
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = group->longest});
}

WeftTable *
weft_segment_set_summarize(const WeftSegmentSet *set, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_autofree WeftSortItem *items = weft_sort_items_new(set->n_rows);
    gsize count = gather(set, range, groups, items);

    weft_radix_sort(items, count);
    for (const WeftSortItem *item = items; item < items + count; item++) {
        Group *group = &g_array_index(groups, Group, item->tag);
        guint64 rank = ++group->n_passed;

        if (rank == 1)
            group->min_ns = (gint64)item->key;
        if (rank == (group->count + 1) / 2)
            group->p50_ns = (gint64)item->key;
        if (rank == (group->count * 99 + 99) / 100)
            group->p99_ns = (gint64)item->key;
    }
    for (guint i = 0; i < groups->len; i++)
        add_group(table, &g_array_index(groups, Group, i));
    weft_table_sort(table, TOTAL_COLUMN, TRUE);
    return table;
}
