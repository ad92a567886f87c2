#include "call-addresses.h"

#include "latency/call-arguments.h"

#include <string.h>

/* Where 64-bit programs have their stacks, heaps and libraries. No count or offset comes near. */
#define LOWEST_SURE_ADDRESS (G_GUINT64_CONSTANT(1) << 46)
#define ADDRESS_LIMIT (G_GUINT64_CONSTANT(1) << 48)

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-."

static gboolean
has_ending(const char *text, const char *const *endings)
{
    while (*endings != NULL && !g_str_has_suffix(text, *endings))
        endings++;
    return *endings != NULL;
}

static gboolean
is_address(const char *call, const char *name, guint64 number)
{
    static const char *const pointers[] = {"addr", "addr2", "buf",  "buff", "buffer", "ptr",  "brk",    "vec",
                                           "msg",  "act",   "set",  "head", "start",  "rqtp", "rmtp",   "utime",
                                           "tvp",  "tsp",   "argv", "envp", "newsp",  "rlim", "optval", NULL};
    static const char *const mappers[] = {"mmap", "mmap2", "mmap_pgoff", "mremap", "brk", "shmat", NULL};

    if (number >= ADDRESS_LIMIT || number == 0 || g_str_has_suffix(name, "offset"))
        return FALSE;
    return number >= LOWEST_SURE_ADDRESS ||
           (g_str_equal(name, "ret") ? has_ending(call, mappers) : has_ending(name, pointers));
}

static gsize
measure_string(const char *quote)
{
    const char *end = quote + 1;

    while (*end != '\0' && *end != '"')
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
    return (gsize)(end - quote) + (*end != '\0');
}

char *
weft_call_respell_addresses(const char *call, const char *name, char *text)
{
    g_autofree char *taken = text;
    g_autofree char *latest = g_strdup(name);
    GString *out = g_string_new(NULL);

    for (const char *rest = taken; *rest != '\0';) {
        gsize length = *rest == '"' ? measure_string(rest) : MAX(strspn(rest, WORD_CHARACTERS), 1);
        g_autofree char *word = g_strndup(rest, length);
        guint64 number;

        rest += length;
        if (g_ascii_string_to_unsigned(word, 10, 0, G_MAXUINT64, &number, NULL) && is_address(call, latest, number))
            g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", number);
        else
            g_string_append(out, word);
        if (*rest == '=') {
            g_free(latest);
            latest = g_steal_pointer(&word);
        }
    }
    return g_string_free(out, FALSE);
}

char *
weft_call_respell_field(const char *call, const char *name, char *text)
{
    return g_str_equal(name, WEFT_ARGUMENTS_FIELD) || g_str_equal(name, "ret")
               ? weft_call_respell_addresses(call, name, text)
               : text;
}
