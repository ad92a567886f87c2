#include "binaries.h"

const char *
program(const char *path)
{
    g_autofree char *whole = g_build_filename(PROGRAMS_ROOT, path, NULL);

    return g_intern_string(whole);
}

char *
run_tool(const char *format, ...)
{
    va_list arguments;
    char *output = NULL;
    int status;

    va_start(arguments, format);

    g_autofree char *command = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    assert_true(g_spawn_sync(NULL, (char **)(const char *[]){"/bin/sh", "-c", command, NULL}, NULL, G_SPAWN_DEFAULT,
                             NULL, NULL, &output, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return g_strchomp(output);
}

guint64
address_of(const char *path, const char *name)
{
    g_autofree char *line = run_tool("nm '%s' | grep ' %s$'", path, name);

    return g_ascii_strtoull(line, NULL, 16);
}

WeftModule
module_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *traced = g_strconcat("/opt/weft-traced/", name, NULL);
    g_autofree char *build_id = run_tool("readelf -n '%s' | sed -n 's/.*Build ID: //p'", path);

    return (WeftModule){g_intern_string(traced), *build_id != '\0' ? g_intern_string(build_id) : NULL, .is_pic = TRUE,
                        .base = BASE};
}

WeftSymbolizer *
symbolizer_for(const char *const *places)
{
    WeftSymbolPlaces *all = weft_symbol_places_new();

    for (; *places != NULL; places++) {
        g_autoptr(GError) error = NULL;

        weft_symbol_places_add(all, *places, &error);
        g_assert_no_error(error);
    }
    return weft_symbolizer_new_take(all);
}
