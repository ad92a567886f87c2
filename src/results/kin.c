#include "kin.h"

WeftKin *
weft_history_dup_kin(const WeftHistory *history)
{
    WeftKin *kin = g_new0(WeftKin, weft_history_get_n_attributes(history));

    for (WeftAttribute attribute = weft_history_get_n_attributes(history) - 1; attribute > 0; attribute--) {
        WeftKin *parent = &kin[weft_history_get_parent(history, attribute)];

        kin[attribute].next_sibling = parent->first_child;
        parent->first_child = attribute;
    }
    return kin;
}
