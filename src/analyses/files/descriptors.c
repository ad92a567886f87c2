#include "descriptors.h"

typedef struct {
    WeftOpenFile *file;
    gboolean closes_on_exec;
} Entry;

void
weft_open_file_unref(WeftOpenFile *self)
{
    if (--self->n_references > 0)
        return;
    if (self->watcher->on_close != NULL)
        self->watcher->on_close(self->watcher->replay, self);
    g_free(self);
}

gboolean
weft_open_file_access(WeftOpenFile *self, WeftFileOperation operation, gint64 position, guint64 n_bytes)
{
    guint64 start = position >= 0 ? (guint64)position : self->offset;
    gboolean jumps =
        self->counts[WEFT_OPERATION_READ] + self->counts[WEFT_OPERATION_WRITE] > 0 && start != self->last_end;

    self->counts[operation]++;
    self->bytes[operation] += n_bytes;
    self->has_jumped |= jumps;
    self->last_end = start + n_bytes;
    self->offset = position >= 0 ? self->offset : self->last_end;
    return jumps;
}

static void
free_entry(gpointer entry)
{
    weft_open_file_unref(((Entry *)entry)->file);
    g_free(entry);
}

WeftDescriptors *
weft_descriptors_new(void)
{
    return g_memdup2(&(WeftDescriptors){1, g_hash_table_new_full(NULL, NULL, NULL, free_entry)},
                     sizeof(WeftDescriptors));
}

WeftDescriptors *
weft_descriptors_copy(const WeftDescriptors *self)
{
    WeftDescriptors *copy = weft_descriptors_new();
    GHashTableIter iter;
    gpointer number, value;

    copy->folder = self->folder;
    for (g_hash_table_iter_init(&iter, self->entries); g_hash_table_iter_next(&iter, &number, &value);) {
        const Entry *entry = value;

        weft_descriptors_take(copy, GPOINTER_TO_INT(number), weft_open_file_ref(entry->file), entry->closes_on_exec);
    }
    return copy;
}

WeftDescriptors *
weft_descriptors_ref(WeftDescriptors *self)
{
    self->n_references++;
    return self;
}

void
weft_descriptors_unref(WeftDescriptors *self)
{
    if (--self->n_references > 0)
        return;
    g_hash_table_unref(self->entries);
    g_free(self);
}

WeftOpenFile *
weft_descriptors_get(const WeftDescriptors *self, gint32 number)
{
    const Entry *entry = g_hash_table_lookup(self->entries, GINT_TO_POINTER(number));

    return entry != NULL ? entry->file : NULL;
}

void
weft_descriptors_take(WeftDescriptors *self, gint32 number, WeftOpenFile *file, gboolean closes_on_exec)
{
    g_hash_table_insert(self->entries, GINT_TO_POINTER(number),
                        g_memdup2(&(Entry){file, closes_on_exec}, sizeof(Entry)));
}

void
weft_descriptors_close(WeftDescriptors *self, gint32 number)
{
    g_hash_table_remove(self->entries, GINT_TO_POINTER(number));
}

void
weft_descriptors_mark(WeftDescriptors *self, gint32 number, gboolean closes_on_exec)
{
    Entry *entry = g_hash_table_lookup(self->entries, GINT_TO_POINTER(number));

    if (entry != NULL)
        entry->closes_on_exec = closes_on_exec;
}

void
weft_descriptors_close_range(WeftDescriptors *self, guint32 first, guint32 last, gboolean only_marks)
{
    GHashTableIter iter;
    gpointer number, entry;

    for (g_hash_table_iter_init(&iter, self->entries); g_hash_table_iter_next(&iter, &number, &entry);) {
        if (GPOINTER_TO_UINT(number) < first || GPOINTER_TO_UINT(number) > last)
            continue;
        if (only_marks)
            ((Entry *)entry)->closes_on_exec = TRUE;
        else
            g_hash_table_iter_remove(&iter);
    }
}

static gboolean
closes_on_exec(G_GNUC_UNUSED gpointer number, gpointer entry, G_GNUC_UNUSED gpointer data)
{
    return ((const Entry *)entry)->closes_on_exec;
}

void
weft_descriptors_exec(WeftDescriptors *self)
{
    g_hash_table_foreach_remove(self->entries, closes_on_exec, NULL);
}
