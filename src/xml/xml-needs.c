#include "xml-needs.h"

#include "compile/program.h"
#include "ftrace-spelling.h"

#define MAX_CHOICES 256
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:*"

/* Queues @text with each choice in place of the group from @open to @close. One that repeats is not spelt out. */
static void
queue_group(GQueue *pending, const char *text, const char *open, const char *close)
{
    const char *first = open + (g_str_has_prefix(open, "(?:") ? strlen("(?:") : 1);
    gboolean is_optional = close[1] == '?', is_plain = *first != '?' && close[1] != '+' && close[1] != '{';
    g_autofree char *inside =
        is_plain ? g_strdup_printf("%.*s%s", (int)(close - first), first, is_optional ? "|" : "") : g_strdup(".");
    g_auto(GStrv) choices = g_strsplit(inside, "|", -1);

    for (char **choice = choices; *choice != NULL; choice++)
        g_queue_push_tail(pending,
                          g_strdup_printf("%.*s%s%s", (int)(open - text), text, *choice, close + 1 + is_optional));
}

/* A tracer knows no part of a regular expression but "*", so the first other stands for any text from there on. A colon
 * stays, since it tells an event of user space. */
static char *
dup_glob(const char *text)
{
    gsize length = strspn(text, NAME_CHARACTERS);

    if (text[length] == '\0')
        return g_strdup(text);
    length -= length > 0 && strchr("?{", text[length]) != NULL;
    return g_strdup_printf("%.*s%s", (int)length, text,
                           memchr(text, ':', length) == NULL && strchr(text, ':') != NULL ? "*:*" : "*");
}

/* Spells out each "a|b", "(a|b)" and "(a)?". */
static void
add_choices(GPtrArray *names, const char *pattern)
{
    g_autoptr(GQueue) pending = g_queue_new();

    g_queue_push_tail(pending, g_strdup(pattern));
    for (char *text; (text = g_queue_pop_head(pending)) != NULL; g_free(text)) {
        const char *close = strchr(text, ')'), *bar = strchr(text, '|');
        const char *open = close != NULL ? memrchr(text, '(', (gsize)(close - text)) : NULL;
        gboolean has_room = names->len + pending->length < MAX_CHOICES;

        if (has_room && open != NULL) {
            queue_group(pending, text, open, close);
        } else if (has_room && bar != NULL) {
            g_queue_push_tail(pending, g_strndup(text, (gsize)(bar - text)));
            g_queue_push_tail(pending, g_strdup(bar + 1));
        } else {
            g_ptr_array_add(names, dup_glob(text));
        }
    }
}

static void
add_to_list(WeftCatalog *catalog, const char **list, const char *name)
{
    g_auto(GStrv) listed = g_strsplit(*list != NULL ? *list : "", ",", -1);

    if (!g_strv_contains((const char *const *)listed, name) && g_strv_length(listed) < MAX_CHOICES)
        *list = weft_catalog_printf(catalog, "%s%s%s", *list != NULL ? *list : "", *list != NULL ? "," : "", name);
}

static const char *
find_syscall(const char *name)
{
    static const char *const prefixes[] = {"syscall_entry_", "syscall_exit_", "syscall_", "sys_"};

    name += g_str_has_prefix(name, "compat_") ? strlen("compat_") : 0;
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i]))
            return strchr(name, '*') != NULL ? "*" : name + strlen(prefixes[i]);
    }
    return NULL;
}

WeftEventNeeds
weft_xml_find_event_needs(const WeftXmlAnalysis *xml, WeftCatalog *catalog)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    gboolean is_of_kernel = FALSE;
    WeftEventNeeds needs = {NULL};

    for (const char *const *type = xml->trace_types; *type != NULL; type++)
        is_of_kernel |= strstr(*type, ".kernel.") != NULL || strstr(*type, ".ftrace.") != NULL;
    for (guint i = 0; i < xml->program->n_selectors; i++)
        add_choices(names, xml->program->selectors[i]->text);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];

        if (weft_event_name_is_of_excerpt(name))
            continue;
        if (strchr(name, ':') != NULL)
            add_to_list(catalog, &needs.user, name);
        else if (find_syscall(name) != NULL)
            add_to_list(catalog, &needs.syscalls, find_syscall(name));
        else if (weft_lttng_name_is_kernel(name) || (is_of_kernel && g_ascii_isalpha(name[0])))
            add_to_list(catalog, &needs.kernel, name);
    }

    /* It tells which thread an event is of. */
    if (needs.kernel != NULL || needs.syscalls != NULL)
        add_to_list(catalog, &needs.kernel, "sched_switch");
    return needs;
}
