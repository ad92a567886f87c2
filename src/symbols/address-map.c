#include "address-map.h"

#include "arena.h"
#include "elf-file.h"
#include "range.h"

typedef struct {
    WeftModule *module;
    WeftRange valid;
} Mapping;

/* A process from its fork or exec to its next exec. */
typedef struct Program Program;

typedef struct {
    gint64 pid;
    Program *program;
    GPtrArray *mappings; /* all that it ever had, by base and then by start */
    GPtrArray *open;     /* those that have not ended */
    guint64 max_size;
    gint64 vacated_ns; /* when a mapping last ended, or the map started over */
} Process;

struct Program {
    Process *process;
    WeftRange life;
    gboolean is_known;    /* from a dump: its own or its parent's */
    gint64 dump_start_ns; /* from when the modules of the current dump hold */
    gboolean is_first_dump;
    Program *first_heir; /* forked before this one's first dump, which so describes them too */
    Program *next_heir;
};

struct WeftAddressMap {
    WeftArena *arena;
    GStringChunk *strings;
    GHashTable *processes; /* by pid */
};

static void
process_clear(gpointer data)
{
    Process *process = data;

    g_ptr_array_unref(process->mappings);
    g_ptr_array_unref(process->open);
}

WeftAddressMap *
weft_address_map_new(void)
{
    WeftAddressMap *self = g_new(WeftAddressMap, 1);

    *self = (WeftAddressMap){weft_arena_new(), g_string_chunk_new(4096),
                             g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, process_clear)};
    return self;
}

void
weft_address_map_free(WeftAddressMap *self)
{
    g_hash_table_unref(self->processes);
    g_string_chunk_free(self->strings);
    weft_arena_free(self->arena);
    g_free(self);
}

static void
end_all(Process *process, gint64 time_ns)
{
    for (guint i = 0; i < process->open->len; i++)
        ((Mapping *)process->open->pdata[i])->valid.end_ns = time_ns;
    g_ptr_array_set_size(process->open, 0);
    process->vacated_ns = time_ns;
}

static void
start_program(WeftAddressMap *self, Process *process, gint64 time_ns)
{
    end_all(process, time_ns);
    if (process->program != NULL)
        process->program->life.end_ns = time_ns;
    process->program = weft_arena_new0(self->arena, Program, 1);
    *process->program = (Program){process, {time_ns, G_MAXINT64}};
}

static Process *
get_process(WeftAddressMap *self, gint64 pid)
{
    Process *process = g_hash_table_lookup(self->processes, &pid);

    if (process == NULL) {
        process = weft_arena_new0(self->arena, Process, 1);
        *process = (Process){pid, NULL, g_ptr_array_new(), g_ptr_array_new()};
        start_program(self, process, G_MININT64);
        g_hash_table_insert(self->processes, &process->pid, process);
    }
    return process;
}

/* How many mappings have a lower base than @base, or that base and a start no later than @time_ns. */
static guint
count_up_to(const Process *process, guint64 base, gint64 time_ns)
{
    guint low = 0;

    for (guint high = process->mappings->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const Mapping *mapping = process->mappings->pdata[middle];

        if (mapping->module->base < base || (mapping->module->base == base && mapping->valid.start_ns <= time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void
insert(WeftAddressMap *self, Process *process, WeftModule *module, WeftRange valid)
{
    Mapping *mapping = weft_arena_copy(self->arena, &(Mapping){module, valid}, sizeof(Mapping));

    g_ptr_array_insert(process->mappings, (int)count_up_to(process, module->base, valid.start_ns), mapping);
    if (valid.end_ns == G_MAXINT64)
        g_ptr_array_add(process->open, mapping);
    process->max_size = MAX(process->max_size, module->size);
}

static gboolean
overlap(const WeftModule *a, const WeftModule *b)
{
    return a->base == b->base || (a->base < b->base ? b->base - a->base < a->size : a->base - b->base < b->size);
}

static void
end_overlapped(Process *process, const WeftModule *module, gint64 time_ns)
{
    for (guint i = process->open->len; i-- > 0;) {
        Mapping *mapping = process->open->pdata[i];

        if (overlap(mapping->module, module)) {
            mapping->valid.end_ns = process->vacated_ns = time_ns;
            g_ptr_array_remove_index_fast(process->open, i);
        }
    }
}

static const char *
keep(WeftAddressMap *self, const char *text)
{
    return text != NULL ? g_string_chunk_insert_const(self->strings, text) : NULL;
}

static WeftModule *
copy_module(WeftAddressMap *self, const WeftModule *module)
{
    WeftModule *copy = weft_arena_copy(self->arena, module, sizeof *module);

    copy->path = keep(self, module->path);
    copy->build_id = keep(self, module->build_id);
    copy->debug_link = keep(self, module->debug_link);
    return copy;
}

/* Gives @module to @program for its whole life, but for when something else is known to have been there. */
static void
reach_back(WeftAddressMap *self, const Program *program, WeftModule *module)
{
    const GPtrArray *mappings = program->process->mappings;
    WeftRange valid = program->life;

    for (guint i = 0; i < mappings->len; i++) {
        const Mapping *other = mappings->pdata[i];

        if (other->valid.start_ns < program->life.end_ns && overlap(other->module, module))
            valid.start_ns = MAX(valid.start_ns, other->valid.end_ns);
    }
    if (!weft_range_is_empty(valid))
        insert(self, program->process, module, valid);
}

void
weft_address_map_begin_dump(WeftAddressMap *self, gint64 pid, gint64 time_ns)
{
    Process *process = get_process(self, pid);
    Program *program = process->program;

    program->is_first_dump = !program->is_known;
    program->is_known = TRUE;
    program->dump_start_ns = time_ns;
    if (!program->is_first_dump)
        end_all(process, time_ns);
}

void
weft_address_map_add_dumped(WeftAddressMap *self, const WeftModule *module, gint64 time_ns)
{
    Process *process = get_process(self, module->pid);
    Program *program = process->program;

    /* The event that began the dump may be lost, or not recorded. */
    if (!program->is_known)
        weft_address_map_begin_dump(self, module->pid, time_ns);
    if (!program->is_first_dump) {
        weft_address_map_load(self, module, program->dump_start_ns);
        return;
    }

    WeftModule *copy = copy_module(self, module);

    end_overlapped(process, copy, time_ns);
    reach_back(self, program, copy);
    for (const Program *heir = program->first_heir; heir != NULL; heir = heir->next_heir) {
        if (!heir->is_known)
            reach_back(self, heir, copy);
    }
}

void
weft_address_map_load(WeftAddressMap *self, const WeftModule *module, gint64 time_ns)
{
    Process *process = get_process(self, module->pid);

    end_overlapped(process, module, time_ns);
    insert(self, process, copy_module(self, module), (WeftRange){time_ns, G_MAXINT64});
}

void
weft_address_map_load_late(WeftAddressMap *self, const WeftModule *module, gint64 time_ns)
{
    Process *process = get_process(self, module->pid);
    const Program *program = process->program;

    end_overlapped(process, module, time_ns);

    /* Without a dump, something else may have been there unseen. */
    weft_address_map_load(self, module, program->is_known ? MAX(process->vacated_ns, program->dump_start_ns) : time_ns);
}

static Mapping *
find_open(const Process *process, guint64 base)
{
    for (guint i = process != NULL ? process->open->len : 0; i-- > 0;) {
        Mapping *mapping = process->open->pdata[i];

        if (mapping->module->base == base)
            return mapping;
    }
    return NULL;
}

void
weft_address_map_unload(WeftAddressMap *self, gint64 pid, guint64 base, gint64 time_ns)
{
    Process *process = g_hash_table_lookup(self->processes, &pid);
    const Mapping *mapping = find_open(process, base);

    if (mapping != NULL)
        end_overlapped(process, mapping->module, time_ns);
}

void
weft_address_map_set_build_id(WeftAddressMap *self, gint64 pid, guint64 base, const guint8 *bytes, gsize size)
{
    const Mapping *mapping = find_open(g_hash_table_lookup(self->processes, &pid), base);
    g_autofree char *text = weft_build_id_dup_text(bytes, size);

    if (mapping != NULL && size > 0)
        mapping->module->build_id = keep(self, text);
}

void
weft_address_map_set_debug_link(WeftAddressMap *self, gint64 pid, guint64 base, const char *name, guint32 crc)
{
    const Mapping *mapping = find_open(g_hash_table_lookup(self->processes, &pid), base);

    if (mapping != NULL) {
        mapping->module->debug_link = keep(self, name);
        mapping->module->debug_link_crc = crc;
    }
}

void
weft_address_map_fork(WeftAddressMap *self, gint64 parent_pid, gint64 child_pid, gint64 time_ns)
{
    if (parent_pid == child_pid)
        return;

    const Process *parent = get_process(self, parent_pid);
    Process *child = get_process(self, child_pid);

    start_program(self, child, time_ns);
    for (guint i = 0; i < parent->open->len; i++)
        insert(self, child, ((Mapping *)parent->open->pdata[i])->module, child->program->life);
    child->program->is_known = parent->program->is_known;
    child->program->dump_start_ns = time_ns;
    if (!parent->program->is_known) {
        child->program->next_heir = parent->program->first_heir;
        parent->program->first_heir = child->program;
    }
}

void
weft_address_map_exec(WeftAddressMap *self, gint64 pid, gint64 time_ns)
{
    start_program(self, get_process(self, pid), time_ns);
}

/* Mappings with one base never overlap in time, so each base below the address costs two bisections. */
const WeftModule *
weft_address_map_find(const WeftAddressMap *self, gint64 pid, guint64 address, gint64 time_ns)
{
    const Process *process = g_hash_table_lookup(self->processes, &pid);

    for (guint end = process != NULL ? count_up_to(process, address, G_MAXINT64) : 0; end > 0;) {
        const Mapping *mapping = process->mappings->pdata[end - 1];
        guint64 base = mapping->module->base;

        if (address - base >= process->max_size)
            break;
        if (mapping->valid.start_ns > time_ns) {
            end = count_up_to(process, base, time_ns);
            continue;
        }
        if (time_ns < mapping->valid.end_ns && address - base < mapping->module->size)
            return mapping->module;
        end = base > 0 ? count_up_to(process, base - 1, G_MAXINT64) : 0;
    }
    return NULL;
}

const WeftModule *
weft_address_map_find_below(const WeftAddressMap *self, gint64 pid, guint64 address, gint64 time_ns)
{
    const Process *process = g_hash_table_lookup(self->processes, &pid);

    for (guint i = process != NULL ? count_up_to(process, address, G_MAXINT64) : 0; i-- > 0;) {
        const Mapping *mapping = process->mappings->pdata[i];

        if (weft_range_contains(mapping->valid, time_ns))
            return mapping->module;
    }
    return NULL;
}
