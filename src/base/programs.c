#include "programs.h"

#include "config.h"
#include "errors.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <sys/auxv.h>

/* How many folders below the top of the build folder a program may be: tests/bench/NAME. */
#define BUILD_DEPTH 2

char *
weft_programs_dup_self(void)
{
    char *path = g_file_read_link("/proc/self/exe", NULL);

    /* A chroot may have no /proc. */
    if (path == NULL)
        path = realpath((const char *)getauxval(AT_EXECFN), NULL);
    return path != NULL ? path : g_strdup(WEFT_BINDIR "/weft");
}

/* Where @path is, if what was installed in @old_folder is now in @new_folder. */
static char *
dup_moved_path(const char *path, const char *old_folder, const char *new_folder)
{
    g_autoptr(GString) relative = g_string_new(NULL);
    g_autofree char *common = g_strconcat(old_folder, "/", NULL);

    for (gsize length = strlen(common); !g_str_has_prefix(path, common); common[length] = '\0') {
        for (length--; length > 0 && common[length - 1] != '/'; length--)
            continue;
        g_string_append(relative, "../");
    }
    g_string_append(relative, path + strlen(common));
    return g_canonicalize_filename(relative->str, new_folder);
}

/* @built is relative to the top of the build folder. */
static char *
dup_path(const char *built, const char *installed, GError **error)
{
    g_autofree char *self = weft_programs_dup_self();
    g_autofree char *folder = g_path_get_dirname(self);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) top = g_string_new(folder);

    for (int depth = 0; depth <= BUILD_DEPTH; depth++, g_string_append(top, "/..")) {
        g_autofree char *marker = g_build_filename(top->str, "meson-info", NULL);

        if (g_file_test(marker, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(candidates, g_canonicalize_filename(built, top->str));
    }
    g_ptr_array_add(candidates, dup_moved_path(installed, WEFT_BINDIR, folder));
    g_ptr_array_add(candidates, dup_moved_path(installed, WEFT_LIBEXECDIR, folder));
    g_ptr_array_add(candidates, g_strdup(installed));

    for (guint i = 0; i < candidates->len; i++) {
        if (g_file_test(candidates->pdata[i], G_FILE_TEST_EXISTS))
            return g_strdup(candidates->pdata[i]);
    }
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("%s is missing: Weft is not fully installed"), installed);
    return NULL;
}

char *
weft_programs_dup_command(GError **error)
{
    return dup_path("weft", WEFT_BINDIR "/weft", error);
}

char *
weft_programs_dup_importer(GError **error)
{
    const char *chosen = g_getenv("WEFT_IMPORTER");

    return chosen != NULL && *chosen != '\0' ? g_strdup(chosen)
                                             : dup_path("ui/weft-import", WEFT_LIBEXECDIR "/weft-import", error);
}

char *
weft_programs_dup_window(GError **error)
{
    return dup_path("ui/window/weft-window", WEFT_LIBEXECDIR "/weft-window", error);
}

char *
weft_programs_dup_sample(GError **error)
{
    return dup_path("data/tour", WEFT_DATADIR "/tour", error);
}

char *
weft_programs_dup_analyses(GError **error)
{
    return dup_path("xml-analyses", WEFT_DATADIR "/analyses", error);
}

void
weft_programs_init_locale(void)
{
    g_autofree char *translations = dup_path("po", WEFT_LOCALEDIR, NULL);

    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C"); /* times and filters have a decimal point in any language, and so does the rest */
    bindtextdomain(GETTEXT_PACKAGE, translations != NULL ? translations : WEFT_LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

void
weft_programs_keep_freed_memory(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}
