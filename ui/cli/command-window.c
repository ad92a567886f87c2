#include "commands.h"

#include "config.h"
#include "errors.h"
#include "live-address.h"
#include "programs.h"
#include "symbol-options.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

static gboolean
has_display(void)
{
    static const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "BROADWAY_DISPLAY"};
    g_autofree char *default_socket = g_build_filename(g_get_user_runtime_dir(), "wayland-0", NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        if (g_getenv(variables[i]) != NULL && *g_getenv(variables[i]) != '\0')
            return TRUE;
    }
    return g_file_test(default_socket, G_FILE_TEST_EXISTS);
}

static gboolean
fail_without_window(const WeftInvocation *invocation, GError **error)
{
    for (guint i = 0; i < invocation->operands->len; i++) {
        if (!weft_path_is_live(invocation->operands->pdata[i]) && access(invocation->operands->pdata[i], F_OK) != 0)
            return weft_error_set_from_errno(error, errno, invocation->operands->pdata[i]);
    }
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("%s; try “weft info TRACE”, “weft table threads TRACE” or “weft render control-flow TRACE -o "
                  "trace.png”, or see “weft --help”"),
                WEFT_HAVE_WINDOW ? _("there is no display to open the window on")
                                 : _("this Weft was built without the window"));
    return FALSE;
}

/* @values may be NULL. */
static void
pass_on(GPtrArray *arguments, const char *option, const char *const *values)
{
    for (; values != NULL && *values != NULL; values++)
        g_ptr_array_add(arguments, g_strconcat(option, *values, NULL));
}

gboolean
weft_command_window(WeftInvocation *invocation, GError **error)
{
    if (!WEFT_HAVE_WINDOW || !has_display())
        return fail_without_window(invocation, error);

    g_autoptr(WeftSymbolPlaces) places = weft_symbol_options_read(invocation, error);

    if (places == NULL)
        return FALSE;

    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    char *program = weft_programs_dup_window(error);

    if (program == NULL)
        return FALSE;
    g_ptr_array_add(arguments, program);
    if (invocation->values[WEFT_OPTION_SAMPLE] != NULL) {
        char *sample = weft_programs_dup_sample(error);

        if (sample == NULL)
            return FALSE;
        g_ptr_array_add(arguments, sample);
    }
    for (guint i = 0; i < invocation->operands->len; i++) {
        const char *path = invocation->operands->pdata[i];

        g_ptr_array_add(arguments, g_strconcat(*path == '-' ? "./" : "", path, NULL));
    }
    pass_on(arguments, "--xml=", weft_invocation_get_all(invocation, WEFT_OPTION_XML));
    pass_on(arguments, "--symbols=", weft_invocation_get_all(invocation, WEFT_OPTION_SYMBOLS));
    pass_on(arguments, "--sysroot=", (const char *[]){weft_invocation_get(invocation, WEFT_OPTION_SYSROOT), NULL});
    if (invocation->values[WEFT_OPTION_ANY_TRACE] != NULL)
        g_ptr_array_add(arguments, g_strdup("--any-trace"));
    execv(program, (char **)arguments->pdata);
    return weft_error_set_from_errno(error, errno, program);
}
