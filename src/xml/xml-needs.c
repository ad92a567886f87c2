#include "xml-needs.h"

#include "compile/program.h"
#include "ftrace-spelling.h"

#define MAX_CHOICES 256
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:*"

/* Spells out each "a|b" and "(a|b)". A tracer knows no other part of a regular expression, so the first one that is
 * met stands for any text from there on. */
static void
add_choices(GPtrArray *names, const char *pattern)
{
    g_autoptr(GQueue) pending = g_queue_new();

    g_queue_push_tail(pending, g_strdup(pattern));
    for (char *text; (text = g_queue_pop_head(pending)) != NULL; g_free(text)) {
        const char *close = strchr(text, ')');
        const char *open = close != NULL ? memrchr(text, '(', (gsize)(close - text)) : NULL;
        gboolean has_room = names->len + pending->length < MAX_CHOICES;
        gboolean is_group = open != NULL && open[1] != '?' && (close[1] == '\0' || strchr("?+{", close[1]) == NULL);

        if (has_room && (is_group || (open == NULL && strchr(text, '|') != NULL))) {
            g_autofree char *inside = is_group ? g_strndup(open + 1, (gsize)(close - open - 1)) : g_strdup(text);
            g_auto(GStrv) choices = g_strsplit(inside, "|", -1);

            for (char **choice = choices; *choice != NULL; choice++)
                g_queue_push_tail(pending, g_strdup_printf("%.*s%s%s", is_group ? (int)(open - text) : 0, text, *choice,
                                                           is_group ? close + 1 : ""));
            continue;
        }

        gsize length = strspn(text, NAME_CHARACTERS);
        gboolean is_cut = text[length] != '\0';

        length -= is_cut && length > 0 && strchr("?{", text[length]) != NULL;
        g_ptr_array_add(names, g_strdup_printf("%.*s%s", (int)length, text, is_cut ? "*" : ""));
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
    gboolean is_of_kernel = xml->trace_types[0] != NULL && strstr(xml->trace_types[0], ".kernel.") != NULL;
    WeftEventNeeds needs = {NULL};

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
