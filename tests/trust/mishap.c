#include "mishap.h"

#include <glib/gstdio.h>

typedef struct {
    char *path; /* of the copy */
    char *bytes;
    gsize size;
    gboolean is_missing;
} File;

static void
file_clear(gpointer data)
{
    g_free(((File *)data)->path);
    g_free(((File *)data)->bytes);
}

static int
compare_files(gconstpointer a, gconstpointer b)
{
    return strcmp(((const File *)a)->path, ((const File *)b)->path);
}

static void
gather(const char *original, const char *copy, GArray *files)
{
    g_autoptr(GDir) folder = g_dir_open(original, 0, NULL);
    File file = {0};

    if (folder == NULL && g_file_get_contents(original, &file.bytes, &file.size, NULL)) {
        file.path = g_strdup(copy);
        g_array_append_val(files, file);
    }
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *from = g_build_filename(original, name, NULL);
        g_autofree char *to = g_build_filename(copy, name, NULL);

        gather(from, to, files);
    }
}

static gsize
pick_below(GRand *random, gsize bound)
{
    return (gsize)g_rand_int_range(random, 0, (gint32)MAX(bound, 1));
}

/* Mostly by size, since events are in the large files; else any. */
static File *
pick_file(GArray *files, GRand *random)
{
    File *file = (File *)files->data;
    gsize total = 0;

    if (pick_below(random, 5) == 0)
        return file + pick_below(random, files->len);
    for (guint i = 0; i < files->len; i++)
        total += file[i].size;
    for (gsize place = pick_below(random, total); total > 0 && place >= file->size; file++)
        place -= file->size;
    return file;
}

/* Changed digits get past a parser of text, and extreme numbers past a parser of bytes, to the analyses. */
static void
change_somewhere(File *file, guint kind, GRand *random)
{
    gsize place = pick_below(random, file->size), rest = file->size - place;
    char *at = file->bytes + place;

    if (kind == 0) {
        *at = (char)(*at ^ 1 << pick_below(random, 8));
    } else if (kind == 1) {
        *at = (char)pick_below(random, 256);
    } else if (kind == 2) {
        gsize length = (gsize)1 << pick_below(random, 4);

        memset(at, g_rand_boolean(random) ? 0 : 0xff, MIN(rest, length));
    } else if (kind == 3) {
        gsize from = pick_below(random, file->size), length = pick_below(random, 200);

        memmove(at, file->bytes + from, MIN(MIN(rest, file->size - from), length));
    } else {
        char digit = (char)('0' + pick_below(random, 10));

        for (at += strcspn(at, G_CSET_DIGITS); g_ascii_isdigit(*at); at++) {
            *at = digit;
            if (pick_below(random, 4) == 0)
                break;
        }
    }
}

void
weft_mishap_copy(const char *original, const char *copy, GRand *random, GString *story)
{
    static const char *const changes[] = {"flipped bits", "random bytes", "extreme numbers", "misplaced bytes",
                                          "other digits"};
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(File));

    g_array_set_clear_func(files, file_clear);
    gather(original, copy, files);
    g_assert_cmpuint(files->len, >, 0);
    g_array_sort(files, compare_files);
    for (gsize n_files = 1 + pick_below(random, MIN(files->len, 4)); n_files > 0; n_files--) {
        File *file = pick_file(files, random);
        guint kind = (guint)pick_below(random, G_N_ELEMENTS(changes));
        gsize most = (gsize)1 << pick_below(random, 11);
        gsize count = file->size > 0 ? 1 + pick_below(random, MIN(most, file->size / 100)) : 0;

        for (gsize i = 0; i < count; i++)
            change_somewhere(file, kind, random);
        g_string_append_printf(story, "  %s: %s (%zu)\n", file->path, changes[kind], count);
    }
    if (pick_below(random, 3) == 0) {
        File *file = pick_file(files, random);

        file->size = pick_below(random, file->size);
        g_string_append_printf(story, "  %s: cut after %zu bytes\n", file->path, file->size);
    }
    if (files->len > 1 && pick_below(random, 3) == 0) {
        File *file = pick_file(files, random);

        file->is_missing = TRUE;
        g_string_append_printf(story, "  %s: missing\n", file->path);
    }
    for (const File *file = (File *)files->data; file < (File *)files->data + files->len; file++) {
        g_autofree char *folder = g_path_get_dirname(file->path);

        g_assert_true(g_mkdir_with_parents(folder, 0700) == 0 &&
                      (file->is_missing || g_file_set_contents_full(file->path, file->bytes, (gssize)file->size,
                                                                    G_FILE_SET_CONTENTS_NONE, 0600, NULL)));
    }
}
