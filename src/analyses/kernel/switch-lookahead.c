#include "switch-lookahead.h"

#define CPU_SET_WORDS 8

/* CPUs share bits when they are very many, which only costs a search. */
typedef struct {
    gboolean is_filled;
    guint64 words[CPU_SET_WORDS];
} CpuSet;

struct WeftLookahead {
    const GArray *classes;
    GArray *switching_cpus; /* of CpuSet, by chunk */
};

WeftLookahead *
weft_lookahead_new(const GArray *classes)
{
    WeftLookahead *self = g_new(WeftLookahead, 1);

    self->classes = classes;
    self->switching_cpus = g_array_new(FALSE, TRUE, sizeof(CpuSet));
    return self;
}

void
weft_lookahead_free(WeftLookahead *self)
{
    g_array_unref(self->switching_cpus);
    g_free(self);
}

static const WeftKernelClass *
get_class(const WeftLookahead *self, const WeftGroup *group)
{
    return &g_array_index(self->classes, WeftKernelClass, group->class_index);
}

static gboolean
is_switch(const WeftLookahead *self, const WeftChunk *chunk, guint index)
{
    return get_class(self, &chunk->group_list[weft_column_get(&chunk->groups, index)])->meaning == WEFT_KERNEL_SWITCH;
}

static gboolean
may_switch(const WeftLookahead *self, const WeftChunk *chunk, CpuSet *set, guint cpu)
{
    for (guint i = 0; i < chunk->n_events && !set->is_filled; i++) {
        if (is_switch(self, chunk, i)) {
            guint64 switching = weft_chunk_get_cpu_or_zero(chunk, i);

            set->words[switching / 64 % CPU_SET_WORDS] |= G_GUINT64_CONSTANT(1) << switching % 64;
        }
    }
    set->is_filled = TRUE;
    return (set->words[cpu / 64 % CPU_SET_WORDS] >> cpu % 64 & 1) != 0;
}

static WeftSwitch
read_switch(const WeftLookahead *self, const WeftChunk *chunk, guint index)
{
    guint64 group_index = weft_column_get(&chunk->groups, index);
    const WeftGroup *group = &chunk->group_list[group_index];
    WeftColumn tids = weft_chunk_get_column(chunk, group, get_class(self, group)->fields[WEFT_ARG_TID]->column);
    guint row = 0;

    for (guint i = 0; i < index; i++)
        row += weft_column_get(&chunk->groups, i) == group_index;
    return (WeftSwitch){weft_column_get_signed(&chunk->times, index), weft_column_get_signed(&tids, row)};
}

gboolean
weft_lookahead_find(WeftLookahead *self, const WeftStore *store, guint chunk, guint index, guint cpu, WeftSwitch *found)
{
    g_array_set_size(self->switching_cpus, weft_store_get_n_chunks(store));
    for (; chunk < self->switching_cpus->len; chunk++, index = 0) {
        const WeftChunk *events = weft_store_get_chunk(store, chunk);

        if (!may_switch(self, events, &g_array_index(self->switching_cpus, CpuSet, chunk), cpu))
            continue;
        for (; index < events->n_events; index++) {
            if (weft_chunk_get_cpu_or_zero(events, index) == cpu && is_switch(self, events, index)) {
                *found = read_switch(self, events, index);
                return TRUE;
            }
        }
    }
    return FALSE;
}
