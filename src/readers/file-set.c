#include "file-set.h"

#include <stdint.h>

struct WeftFileSet {
    GHashTable *identities;
};

WeftFileSet *
weft_file_set_new(void)
{
    WeftFileSet *self = g_new(WeftFileSet, 1);

    self->identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void
weft_file_set_free(WeftFileSet *self)
{
    g_hash_table_unref(self->identities);
    g_free(self);
}

static char *
dup_identity(const struct stat *status)
{
    return g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

gboolean
weft_file_set_add_status(WeftFileSet *self, const struct stat *status)
{
    return g_hash_table_add(self->identities, dup_identity(status));
}

void
weft_file_set_add(WeftFileSet *self, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        weft_file_set_add_status(self, &status);
}

gboolean
weft_file_set_contains(const WeftFileSet *self, const char *path)
{
    struct stat status;
    g_autofree char *identity = stat(path, &status) == 0 ? dup_identity(&status) : NULL;

    return identity != NULL && g_hash_table_contains(self->identities, identity);
}
