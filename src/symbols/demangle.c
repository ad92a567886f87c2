#include "demangle.h"

#include <dlfcn.h>
#include <stdlib.h>

#define RUST_HASH_LENGTH 17

typedef char *(*CxxDemangler)(const char *name, char *buffer, size_t *length, int *status);

/* Loading libstdc++ takes longer than some whole commands, so it waits for the first C++ name. */
static gpointer
load_cxx_demangler(G_GNUC_UNUSED gpointer data)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);

    return library != NULL ? dlsym(library, "__cxa_demangle") : NULL;
}

static char *
demangle_cxx(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    CxxDemangler demangler = (CxxDemangler)g_once(&once, load_cxx_demangler, NULL);
    int status;

    return demangler != NULL ? demangler(name, NULL, NULL, &status) : NULL;
}

/* Appends what an escape such as "$LT$" or "$u7b$" stands for, and returns its length; or 0. */
static gsize
append_rust_escape(GString *out, const char *text)
{
    static const char *const escapes[] = {"@$SP$", "*$BP$", "&$RF$", "<$LT$", ">$GT$", "($LP$", ")$RP$", ",$C$"};

    for (guint i = 0; i < G_N_ELEMENTS(escapes); i++) {
        if (g_str_has_prefix(text, escapes[i] + 1)) {
            g_string_append_c(out, escapes[i][0]);
            return strlen(escapes[i] + 1);
        }
    }

    char *end = NULL;
    guint64 code = g_str_has_prefix(text, "$u") ? g_ascii_strtoull(text + 2, &end, 16) : 0;

    if (code == 0 || code > 0x10ffff || *end != '$')
        return 0;
    g_string_append_unichar(out, (gunichar)code);
    return (gsize)(end + 1 - text);
}

static void
append_rust_part(GString *out, const char *text, const char *end)
{
    for (text += g_str_has_prefix(text, "_$"); text < end;) {
        gsize length = *text == '$' ? append_rust_escape(out, text) : 0;

        if (length == 0 && g_str_has_prefix(text, "..")) {
            g_string_append(out, "::");
            length = 2;
        } else if (length == 0) {
            g_string_append_c(out, *text);
            length = 1;
        }
        text += length;
    }
}

/* Rust's older scheme is a nested C++ name whose last part is "h" and 16 hexadecimal digits. */
static char *
demangle_legacy_rust(const char *name)
{
    g_autoptr(GString) out = g_string_new(NULL);

    while (g_ascii_isdigit(*name)) {
        char *part;
        guint64 length = g_ascii_strtoull(name, &part, 10);

        if (length > strlen(part))
            return NULL;
        name = part + length;
        if (out->len > 0 && length == RUST_HASH_LENGTH && part[0] == 'h' &&
            strspn(part + 1, "0123456789abcdef") == length - 1 && name[0] == 'E' && (name[1] == '\0' || name[1] == '.'))
            return g_string_free(g_steal_pointer(&out), FALSE);
        g_string_append(out, out->len > 0 ? "::" : "");
        append_rust_part(out, part, name);
    }
    return NULL;
}

char *
weft_demangle(const char *name)
{
    if (g_str_has_prefix(name, "_R"))
        return weft_demangle_rust_v0(name + 2);
    if (!g_str_has_prefix(name, "_Z"))
        return NULL;

    char *rust = name[2] == 'N' ? demangle_legacy_rust(name + 3) : NULL;

    return rust != NULL ? rust : demangle_cxx(name);
}
