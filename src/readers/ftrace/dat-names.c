#include "dat-names.h"

#include "scanning.h"
#include "symbol-list.h"

#define N_RECENT 4096

typedef struct {
    guint64 address;
    const WeftTableEntry *entry;
} RecentFunction;

struct WeftDatNames {
    const WeftDatFile *file;
    GHashTable *tasks;   /* from a tid to a WeftDatTask */
    GHashTable *strings; /* from a pointer to an address */
    gboolean has_read_symbols;
    WeftSymbolList *symbols; /* or NULL */
    RecentFunction recent[N_RECENT];
};

/* Calls @add for each line of @text that starts with a number, with the rest of that line. */
static void
read_list(WeftDatNames *self, WeftSlice text, void (*add)(WeftDatNames *, guint64 number, char *rest))
{
    char *next = weft_arena_strndup(self->file->arena, text.start, text.length);

    for (char *line; (line = strsep(&next, "\n")) != NULL;) {
        guint64 number = 0;
        const char *end = weft_scan_integer(line, &number);

        if (end != NULL && *end == ' ')
            add(self, number, line + (end - line) + 1);
    }
}

static WeftDatTask *
ensure_task(WeftDatNames *self, guint64 tid)
{
    WeftDatTask *task = g_hash_table_lookup(self->tasks, GINT_TO_POINTER((int)tid));

    if (task == NULL) {
        task = weft_arena_copy(self->file->arena, &(WeftDatTask){{"", 0}, -1}, sizeof *task);
        g_hash_table_insert(self->tasks, GINT_TO_POINTER((int)tid), task);
    }
    return task;
}

static void
add_name(WeftDatNames *self, guint64 tid, char *name)
{
    if (!g_str_equal(name, "<...>"))
        ensure_task(self, tid)->name = weft_slice_of(name);
}

static void
add_process(WeftDatNames *self, guint64 tid, char *pid)
{
    ensure_task(self, tid)->pid = g_ascii_strtoll(pid, NULL, 10);
}

/* 0xffffffff82263b40 : "Rescheduling interrupts" */
static void
add_string(WeftDatNames *self, guint64 address, char *rest)
{
    char *text = strchr(rest, '"');

    if (text == NULL || !g_str_has_suffix(++text, "\""))
        return;
    text[strlen(text) - (g_str_has_suffix(text, "\\n\"") ? 3 : 1)] = '\0';
    g_hash_table_insert(self->strings, weft_arena_copy(self->file->arena, &address, sizeof address), text);
}

WeftDatNames *
weft_dat_names_new(const WeftDatFile *file)
{
    WeftDatNames *self = g_new0(WeftDatNames, 1);

    self->file = file;
    self->tasks = g_hash_table_new(NULL, NULL);
    read_list(self, file->command_lines, add_name);
    read_list(self, file->tgids, add_process);
    ensure_task(self, 0)->name = weft_slice_of("<idle>");
    return self;
}

void
weft_dat_names_free(WeftDatNames *self)
{
    g_hash_table_unref(self->tasks);
    g_clear_pointer(&self->strings, g_hash_table_unref);
    g_clear_pointer(&self->symbols, weft_symbol_list_free);
    g_free(self);
}

WeftDatTask
weft_dat_names_get_task(WeftDatNames *self, gint64 tid)
{
    const WeftDatTask *task = g_hash_table_lookup(self->tasks, GINT_TO_POINTER((int)tid));

    return task != NULL ? *task : (WeftDatTask){{"", 0}, -1};
}

const char *
weft_dat_names_find_function(WeftDatNames *self, guint64 address, guint64 *start)
{
    RecentFunction *recent = &self->recent[address / 16 % N_RECENT];

    if (!self->has_read_symbols) {
        g_autofree char *text = g_strndup(self->file->kallsyms.start, self->file->kallsyms.length);

        self->symbols = weft_symbol_list_parse("kallsyms", text, NULL);
        self->has_read_symbols = TRUE;
    }
    if (recent->address != address && self->symbols != NULL)
        *recent = (RecentFunction){address, weft_symbol_table_find(self->symbols->table, address)};
    if (recent->entry == NULL)
        return NULL;
    *start = recent->entry->address;
    return recent->entry->name;
}

const char *
weft_dat_names_find_string(WeftDatNames *self, guint64 address)
{
    if (self->strings == NULL) {
        self->strings = g_hash_table_new(g_int64_hash, g_int64_equal);
        read_list(self, self->file->printk_formats, add_string);
    }
    return g_hash_table_lookup(self->strings, &address);
}
