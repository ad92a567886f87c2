/* Pools: numbered children that scenarios borrow, so that those alive at once fill few rows. */
#include "scenario.h"

typedef struct {
    WeftOrdered *free; /* of WeftXmlHolding, by number */
    guint n_slots;
} Pool;

/* One slot, held or free. It lives in the run's arena. */
struct WeftXmlHolding {
    WeftOrdered link;
    guint64 holder; /* the scenario's attribute and the pool's */
    Pool *pool;
    WeftAttribute slot;
    WeftXmlHolding *next;
};

static guint
hash_holder(gconstpointer holder)
{
    return (guint)weft_mix_bits(*(const guint64 *)holder);
}

void
weft_xml_pools_init(WeftXmlScenarios *self)
{
    self->pools = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->holdings = g_hash_table_new(hash_holder, g_int64_equal);
}

static WeftXmlHolding *
take_free_slot(WeftXmlRun *run, WeftAttribute attribute, guint site)
{
    Pool *pool = g_hash_table_lookup(run->scenarios->pools, GUINT_TO_POINTER(attribute));

    if (pool == NULL) {
        pool = g_new0(Pool, 1);
        g_hash_table_insert(run->scenarios->pools, GUINT_TO_POINTER(attribute), pool);
    }

    WeftXmlHolding *holding = (WeftXmlHolding *)weft_ordered_get_first(pool->free);

    if (holding != NULL) {
        weft_ordered_remove(&pool->free, &holding->link);
        return holding;
    }
    holding = weft_arena_new0(run->arena, WeftXmlHolding, 1);
    holding->pool = pool;
    holding->link.order = pool->n_slots;
    holding->slot = weft_xml_get_child(run, attribute, weft_xml_value_of(WEFT_XML_INT, pool->n_slots++), site);
    return holding;
}

WeftAttribute
weft_xml_take_slot(WeftXmlRun *run, WeftAttribute pool, guint site)
{
    if (run->scenario == NULL)
        return weft_xml_get_child(run, pool, weft_xml_value_of(WEFT_XML_INT, 0), site);

    guint64 holder = (guint64)run->scenario_node << 32 | pool;
    WeftXmlHolding *holding = g_hash_table_lookup(run->scenarios->holdings, &holder);

    if (holding == NULL) {
        holding = take_free_slot(run, pool, site);
        holding->holder = holder;
        holding->next = run->scenario->holdings;
        run->scenario->holdings = holding;
        g_hash_table_insert(run->scenarios->holdings, &holding->holder, holding);
    }
    return holding->slot;
}

void
weft_xml_release_slots(WeftXmlRun *run, WeftXmlScenario *scenario, guint site)
{
    for (WeftXmlHolding *holding = g_steal_pointer(&scenario->holdings); holding != NULL; holding = holding->next) {
        weft_xml_clear(run, holding->slot, run->now_ns, site);
        g_hash_table_remove(run->scenarios->holdings, &holding->holder);
        weft_ordered_insert(&holding->pool->free, &holding->link);
    }
}
