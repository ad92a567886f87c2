#include "site-tally.h"

/* One place has several numbers if its process loaded a library between two visits. */
typedef struct {
    WeftSiteSum sum;
    const WeftFunctionRecord *place;
} Entry;

struct WeftSiteTally {
    const WeftStackResults *sites;
    GHashTable *entries;
    GPtrArray *sums;
};

static guint
entry_hash(gconstpointer data)
{
    const Entry *entry = data;

    return (guint)(entry->place->address + (guint64)entry->place->process * 8191) + entry->sum.group * 131;
}

static gboolean
entry_equal(gconstpointer a, gconstpointer b)
{
    const Entry *first = a;
    const Entry *second = b;

    return first->sum.group == second->sum.group && memcmp(first->place, second->place, sizeof *first->place) == 0;
}

WeftSiteTally *
weft_site_tally_new(const WeftStackResults *sites)
{
    WeftSiteTally *self = g_new(WeftSiteTally, 1);

    *self = (WeftSiteTally){sites, g_hash_table_new(entry_hash, entry_equal),
                            g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    return self;
}

void
weft_site_tally_free(WeftSiteTally *self)
{
    g_hash_table_unref(self->entries);
    g_ptr_array_unref(self->sums);
    g_free(self);
}

WeftSiteSum *
weft_site_tally_add(WeftSiteTally *self, guint32 group, guint32 site, gint64 time_ns)
{
    Entry wanted = {{group, site, .range = {time_ns, time_ns}}, &self->sites->functions[site]};
    Entry *entry = g_hash_table_lookup(self->entries, &wanted);

    if (entry == NULL) {
        entry = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(self->entries, entry);
        g_ptr_array_add(self->sums, entry);
    }

    WeftSiteSum *sum = &entry->sum;

    sum->count++;
    sum->range = (WeftRange){MIN(sum->range.start_ns, time_ns), MAX(sum->range.end_ns, time_ns + 1)};
    return sum;
}

const WeftSiteSum *const *
weft_site_tally_get_sums(const WeftSiteTally *self)
{
    return (const WeftSiteSum *const *)self->sums->pdata;
}

void
weft_site_tally_append_row(const WeftSiteTally *self, const WeftSiteSum *sum, WeftSymbolizer *symbolizer,
                           WeftTable *table, WeftTableCell *cells)
{
    WeftCallSite site = weft_stack_results_describe_site(self->sites, sum->site, symbolizer);
    g_autofree char *address =
        sum->site != 0 ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", self->sites->functions[sum->site].address) : NULL;
    const WeftTableCell last[] = {
        weft_table_text(site.library),
        weft_table_text(site.file),
        site.file != NULL ? weft_table_integer(site.line) : weft_table_null(),
        weft_table_text(address),
        weft_table_integer(sum->range.start_ns),
        weft_table_integer(sum->range.end_ns - 1),
    };
    guint n_columns = 0;

    weft_table_get_columns(table, &n_columns);
    cells[0] = weft_table_text(site.function);
    memcpy(cells + n_columns - G_N_ELEMENTS(last), last, sizeof last);
    weft_table_append(table, cells);
    weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = sum->range});
}
