#include "row-order.h"

#include "kin.h"
#include "order.h"
#include "view-rows.h"

static WeftViewRow *
get_row(const GArray *rows, guint index)
{
    return &g_array_index(rows, WeftViewRow, index);
}

static void
ties_clear(gpointer data)
{
    g_free(((WeftRowTies *)data)->id);
    g_free(((WeftRowTies *)data)->parent_id);
}

GArray *
weft_row_family_new(void)
{
    GArray *family = g_array_new(FALSE, FALSE, sizeof(WeftRowTies));

    g_array_set_clear_func(family, ties_clear);
    return family;
}

/* The member at the top of the line of @member, by way of @elders, which it shortens. */
static guint
find_eldest(guint *elders, guint member)
{
    while (elders[member] != member)
        member = elders[member] = elders[elders[member]];
    return member;
}

static gboolean
is_of_thread(const WeftViewRow *row)
{
    return weft_state_tree_get(row->tree, row->node)->thread != WEFT_NO_THREAD;
}

/* Whether both stand for one tid of the kernel, which Trace Compass would give one row. */
static gboolean
share_tid(const WeftViewRow *one, const WeftViewRow *other)
{
    return is_of_thread(one) && is_of_thread(other) &&
           g_str_equal(weft_state_tree_get(one->tree, one->node)->name,
                       weft_state_tree_get(other->tree, other->node)->name);
}

/* Of the members with one id only the last counts, and the earlier threads that had its tid. */
void
weft_row_family_adopt(const GArray *family, GArray *rows)
{
    if (family->len == 0)
        return;

    const WeftRowTies *members = (const WeftRowTies *)family->data;
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *elders = g_new(guint, family->len);
    g_autofree const WeftRowTies **forerunners = g_new(const WeftRowTies *, family->len);

    for (guint i = 0; i < family->len; i++) {
        const WeftViewRow *row = get_row(rows, members[i].row);
        char *id = members[i].id != NULL ? members[i].id : row->name;
        const WeftRowTies *before = g_hash_table_lookup(by_id, id);

        elders[i] = i;
        forerunners[i] = before != NULL && share_tid(row, get_row(rows, before->row)) ? before : NULL;
        g_hash_table_insert(by_id, id, (gpointer)&members[i]);
    }
    for (guint i = 0; i < family->len; i++) {
        const WeftRowTies *named =
            members[i].parent_id != NULL ? g_hash_table_lookup(by_id, members[i].parent_id) : NULL;
        const WeftRowTies *parent = NULL;
        WeftViewRow *row = get_row(rows, members[i].row);

        /* The earliest, since an orphan may live to see its parent's tid used again. */
        for (; named != NULL; named = forerunners[named - members])
            parent = weft_range_overlaps(row->lifetime, get_row(rows, named->row)->lifetime) ? named : parent;
        if (parent != NULL && find_eldest(elders, (guint)(parent - members)) != i) {
            row->parent = parent->row;
            elders[i] = (guint)(parent - members);
        }
    }
}

/* Traces and entries keep their order. Within an entry numbers come first, in theirs. */
static int
compare_siblings(gconstpointer a, gconstpointer b, gpointer rows)
{
    const WeftViewRow *left = get_row(rows, *(const guint *)a), *right = get_row(rows, *(const guint *)b);
    gint64 left_number = 0, right_number = 0;

    if (left->entry == NULL || right->entry == NULL)
        return (left->entry != NULL) - (right->entry != NULL);
    if (left->entry != right->entry) {
        const WeftXmlPlace *one = &left->entry->place, *other = &right->entry->place;

        return one->line != other->line ? (one->line > other->line ? 1 : -1) : (int)one->column - (int)other->column;
    }

    gboolean is_left_number = g_ascii_string_to_signed(left->name, 10, G_MININT64, G_MAXINT64, &left_number, NULL);
    gboolean is_right_number = g_ascii_string_to_signed(right->name, 10, G_MININT64, G_MAXINT64, &right_number, NULL);
    int order = is_left_number != is_right_number ? is_right_number - is_left_number
                : is_left_number                  ? WEFT_COMPARE(left_number, right_number)
                                                  : strverscmp(left->name, right->name);

    return order != 0 ? order
                      : (left->lifetime.start_ns > right->lifetime.start_ns) -
                            (left->lifetime.start_ns < right->lifetime.start_ns);
}

/* Row N is node N + 1, under a root that stands for WEFT_NO_ROW. */
static WeftKin *
link_in_order(GArray *rows)
{
    g_autofree guint *order = g_new(guint, rows->len);
    WeftKin *kin = g_new0(WeftKin, rows->len + 1);

    for (guint i = 0; i < rows->len; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)rows->len, sizeof *order, compare_siblings, rows);
    for (guint i = rows->len; i > 0; i--) {
        WeftKin *parent = &kin[get_row(rows, order[i - 1])->parent + 1];

        kin[order[i - 1] + 1].next_sibling = parent->first_child;
        parent->first_child = order[i - 1] + 1;
    }
    return kin;
}

void
weft_view_rows_sort(GArray *rows)
{
    if (rows->len == 0)
        return;

    g_autofree WeftKin *kin = link_in_order(rows);
    g_autofree WeftViewRow *unsorted = g_memdup2(rows->data, rows->len * sizeof(WeftViewRow));
    g_autofree guint *places = g_new(guint, rows->len + 1);
    guint count = 0;

    places[0] = WEFT_NO_ROW;
    for (guint node = kin[0].first_child; node != 0;) {
        places[node] = count;
        *get_row(rows, count) = unsorted[node - 1];
        get_row(rows, count++)->parent = places[unsorted[node - 1].parent + 1];
        if (kin[node].first_child != 0) {
            node = kin[node].first_child;
            continue;
        }
        while (node != 0 && kin[node].next_sibling == 0)
            node = unsorted[node - 1].parent + 1;
        node = kin[node].next_sibling;
    }
}
