#include "oracle.h"

#include "samples.h"

#include <string.h>

char *
weft_oracle_read_rows(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *argv[] = {"zstd", "--decompress", "--stdout", "--force", path, NULL};
    g_autofree char *text = NULL;
    int status = -1;

    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, &status, NULL) ||
        status != 0)
        g_error("cannot read %s", path);
    return g_strdup(strchr(text, '\n') + 1);
}

static gint64
take_number(char **row)
{
    return g_ascii_strtoll(strsep(row, "\t"), NULL, 10);
}

static void
add_row(WeftOracleHistory *self, char *row)
{
    char *path = strsep(&row, "\t");
    GArray *intervals = g_hash_table_lookup(self->attributes, path);
    WeftOracleInterval interval;

    if (intervals == NULL) {
        intervals = g_array_new(FALSE, FALSE, sizeof interval);
        g_hash_table_insert(self->attributes, path, intervals);
    }
    interval.range.start_ns = intervals->len > 0
                                  ? g_array_index(intervals, WeftOracleInterval, intervals->len - 1).range.end_ns
                                  : self->range.start_ns;
    interval.range.start_ns += take_number(&row);
    interval.range.end_ns = interval.range.start_ns + take_number(&row);
    interval.type = *strsep(&row, "\t");
    interval.value = row;
    g_array_append_val(intervals, interval);
}

WeftOracleHistory *
weft_oracle_history_read(const char *folder, const char *name)
{
    g_autofree char *relative = g_build_filename("oracle", folder, NULL);
    g_autofree char *path = weft_corpus_dup_path(relative);

    if (path == NULL)
        return NULL;

    WeftOracleHistory *self = g_new0(WeftOracleHistory, 1);
    g_autofree char *file_name = g_strconcat(name, ".tsv.zst", NULL);
    g_autofree char *summary = weft_oracle_read_rows(path, "trace.tsv");
    char *rest = summary;

    self->range.start_ns = take_number(&rest);
    self->range.end_ns = take_number(&rest);
    self->attributes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    self->text = weft_oracle_read_rows(path, file_name);
    for (rest = self->text; rest != NULL && *rest != '\0';) {
        char *row = rest;

        /* Not strsep(), whose sanitizer measures all the rest for each row. */
        rest = rawmemchr(row, '\n');
        *rest++ = '\0';
        add_row(self, row);
    }
    return self;
}

void
weft_oracle_history_free(WeftOracleHistory *self)
{
    g_hash_table_unref(self->attributes);
    g_free(self->text);
    g_free(self);
}
