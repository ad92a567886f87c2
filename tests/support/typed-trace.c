#include "typed-trace.h"

#include <glib.h>

#define MAX_CPUS 8
#define CONTEXT "context."

static const char preamble[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 64; align = 8; signed = true; } := i64;\n"
    "typealias integer { size = 64; align = 8; } := u64;\n"
    "trace { major = 1; minor = 8; byte_order = le; };\n"
    "clock { name = c; };\n"
    "stream { packet.context := struct { u64 cpu_id; };\n"
    "  event.header := struct { u64 id; integer { size = 64; align = 8; map = clock.c.value; } timestamp; }; };\n";

typedef struct {
    GString *metadata;
    GPtrArray *classes; /* their declarations, by id */
    GString *streams[MAX_CPUS];
} Writer;

static void
append_integer(GString *data, gint64 number)
{
    gint64 bytes = GINT64_TO_LE(number);

    g_string_append_len(data, (const char *)&bytes, sizeof bytes);
}

static gboolean
read_integer(const char *text, gint64 *number)
{
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, number, NULL);
}

static void
add_scope(char **fields, gboolean is_context, GString *declaration, GString *data)
{
    g_string_append_printf(declaration, " %s := struct {", is_context ? "context" : "fields");
    for (; *fields != NULL; fields++) {
        if (g_str_has_prefix(*fields, CONTEXT) != is_context)
            continue;

        g_auto(GStrv) pair = g_strsplit(*fields + (is_context ? strlen(CONTEXT) : 0), "=", 2);
        gint64 number;

        g_string_append_printf(declaration, " %s _%s;", read_integer(pair[1], &number) ? "i64" : "string", pair[0]);
        if (read_integer(pair[1], &number))
            append_integer(data, number);
        else
            g_string_append_len(data, pair[1], (gssize)strlen(pair[1]) + 1);
    }
    g_string_append(declaration, " };");
}

static void
add_event(Writer *self, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) declaration = g_string_new(NULL);
    g_autoptr(GString) data = g_string_new(NULL);
    char *end;
    gint64 time_ns = g_ascii_strtoll(words[0], &end, 10);
    gint64 cpu = *end == '@' ? g_ascii_strtoll(end + 1, NULL, 10) : 0;
    guint id;

    g_assert_cmpint(cpu, <, MAX_CPUS);
    g_string_printf(declaration, "name = \"%s\";", words[1]);
    add_scope(words + 2, TRUE, declaration, data);
    add_scope(words + 2, FALSE, declaration, data);
    if (!g_ptr_array_find_with_equal_func(self->classes, declaration->str, g_str_equal, &id)) {
        id = self->classes->len;
        g_ptr_array_add(self->classes, g_strdup(declaration->str));
        g_string_append_printf(self->metadata, "event { id = %u; %s };\n", id, declaration->str);
    }
    if (self->streams[cpu] == NULL)
        append_integer(self->streams[cpu] = g_string_new(NULL), cpu);
    append_integer(self->streams[cpu], id);
    append_integer(self->streams[cpu], time_ns);
    g_string_append_len(self->streams[cpu], data->str, (gssize)data->len);
}

static void
add_environment(GString *metadata, const char *environment)
{
    g_auto(GStrv) entries = g_strsplit(environment, " ", -1);

    g_string_append(metadata, "env {");
    for (char **entry = entries; *entry != NULL; entry++) {
        g_auto(GStrv) pair = g_strsplit(*entry, "=", 2);

        g_string_append_printf(metadata, " %s = \"%s\";", pair[0], pair[1]);
    }
    g_string_append(metadata, " };\n");
}

/* Takes @contents. */
static void
save(const char *folder, const char *name, GString *contents)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    g_assert_true(g_file_set_contents_full(path, contents->str, (gssize)contents->len, 0, 0644, NULL));
    g_string_free(contents, TRUE);
}

void
weft_typed_trace_write(const char *path, const char *environment, const char *events)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) list = g_strsplit_set(events, ";", -1); /* g_strsplit() is quadratic under AddressSanitizer */
    Writer self = {g_string_new(preamble), classes};

    add_environment(self.metadata, environment);
    for (char **event = list; *event != NULL; event++) {
        if (*g_strstrip(*event) != '\0')
            add_event(&self, *event);
    }
    g_assert_cmpint(g_mkdir_with_parents(path, 0755), ==, 0);
    save(path, "metadata", self.metadata);
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (self.streams[cpu] != NULL)
            save(path, (char[]){'s', (char)('0' + cpu), '\0'}, self.streams[cpu]);
    }
}

static int
get_priority(const char *tid)
{
    int number = (int)g_ascii_strtoll(tid, NULL, 10);

    return number >= 10 ? -1 - number : 20;
}

static gboolean
spell_out(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *before = g_match_info_fetch(match, 1);
    g_autofree char *sign = g_match_info_fetch(match, 2);
    g_autofree char *after = g_match_info_fetch(match, 3);

    if (*sign == '(')
        g_string_append_printf(out, "syscall_entry_%s", after);
    else if (*sign == ')')
        g_string_append_printf(out, "syscall_exit_%s", before);
    else if (*sign == '!')
        g_string_append_printf(out, "sched_waking comm=t%s tid=%s prio=%d", after, after, get_priority(after));
    else
        g_string_append_printf(
            out,
            "sched_switch prev_comm=t%s prev_tid=%s prev_prio=%d prev_state=%d next_comm=t%s next_tid=%s next_prio=%d",
            before, before, get_priority(before),
            *sign == '>'   ? 1
            : *sign == '#' ? 2
                           : 256,
            after, after, get_priority(after));
    return FALSE;
}

void
weft_typed_story_write(const char *path, const char *events)
{
    g_autoptr(GRegex) shorthand =
        g_regex_new("(?<= )(\\w*)([>|#!()])(\\w*)", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autofree char *text =
        g_regex_replace_eval(shorthand, events, -1, 0, G_REGEX_MATCH_DEFAULT, spell_out, NULL, NULL);

    weft_typed_trace_write(path, WEFT_TYPED_KERNEL, text);
}
