#include "hypercalls.h"

#include "order.h"

static int
compare_ways(gconstpointer a, gconstpointer b)
{
    const WeftCallEnd *first = a, *second = b;

    if (first->uid != second->uid)
        return WEFT_COMPARE(first->uid, second->uid);
    return first->count != second->count ? WEFT_COMPARE(first->count, second->count)
                                         : first->is_return - second->is_return;
}

/* A way that was seen twice, as after the module was loaded again, is of no use. */
static void
pair_way(const WeftCallEnd *ends, guint n_ends, GArray *messages, WeftGuestTie *ties)
{
    const WeftCallEnd *seen[WEFT_N_WITNESSES] = {0};

    for (guint i = 0; i < n_ends; i++) {
        if (seen[ends[i].witness] != NULL)
            return;
        seen[ends[i].witness] = &ends[i];
    }

    const WeftCallEnd *guest = seen[WEFT_WITNESS_GUEST];
    const WeftCallEnd *host = seen[WEFT_WITNESS_ADD_ON] != NULL ? seen[WEFT_WITNESS_ADD_ON] : seen[WEFT_WITNESS_KVM];

    if (guest == NULL || host == NULL || guest->host == host->host)
        return;

    const WeftCallEnd *from = guest->is_return ? host : guest, *to = guest->is_return ? guest : host;

    g_array_append_vals(
        messages, &(WeftGuestMessage){from->host, to->host, {from->time_ns, to->time_ns}, WEFT_CARRIER_HYPERCALLS}, 1);
    ties[guest->host] = (WeftGuestTie){WEFT_TIE_HYPERCALLS, host->host, guest->uid};
}

/* Guests that were made from one image may have been given one `vm_uid`. */
static gboolean
has_several_guests(const WeftCallEnd *ends, guint n_ends)
{
    const WeftCallEnd *last = NULL;

    for (guint i = 0; i < n_ends; i++) {
        if (ends[i].witness != WEFT_WITNESS_GUEST)
            continue;
        if (last != NULL && last->host != ends[i].host)
            return TRUE;
        last = &ends[i];
    }
    return FALSE;
}

static void
pair_vm(const WeftCallEnd *ends, guint n_ends, GArray *messages, WeftGuestTie *ties)
{
    for (guint first = 0, end = 0; first < n_ends; first = end) {
        while (end < n_ends && compare_ways(&ends[first], &ends[end]) == 0)
            end++;
        pair_way(ends + first, end - first, messages, ties);
    }
}

void
weft_hypercalls_pair(GArray *ends, GArray *messages, WeftGuestTie *ties)
{
    g_array_sort(ends, compare_ways);

    const WeftCallEnd *all = (const WeftCallEnd *)ends->data;

    for (guint first = 0, end = 0; first < ends->len; first = end) {
        while (end < ends->len && all[end].uid == all[first].uid)
            end++;
        if (!has_several_guests(all + first, end - first))
            pair_vm(all + first, end - first, messages, ties);
    }
}
