#include "custom-parser.h"

#include "reader.h"

#define MAX_FILE_SIZE (4u << 20)
#define MAX_DEPTH 32
#define MAX_NEIGHBOURS 64

typedef struct {
    const char *name;
    const char *category;
    const char *message_name;
    WeftCustomLine *first;
    gboolean has_times;
} Definition;

typedef struct {
    WeftCustomParser *parser;
    GArray *definitions;
    WeftCustomLine *line;  /* the open one */
    WeftCustomLine **link; /* where the next line goes; NULL outside a definition */
    GString *text;
} Loader;

/* Until the column that shows it gives it a name. */
static const char unnamed_message[] = "Message";

static const char *
get_attribute(const char **names, const char **values, const char *name, const char *fallback)
{
    for (; *names != NULL; names++, values++) {
        if (g_str_equal(*names, name))
            return *values;
    }
    return fallback;
}

static Definition *
get_definition(const Loader *self)
{
    return &g_array_index(self->definitions, Definition, self->definitions->len - 1);
}

/* Old files have no tags, but fixed names. */
static const char *
get_tag(const char **names, const char **values)
{
    const char *name = get_attribute(names, values, "name", "");

    return get_attribute(names, values, "tag",
                         g_str_equal(name, "Time Stamp") || g_str_equal(name, WEFT_CUSTOM_TIME) ? "TIMESTAMP"
                         : g_str_equal(name, WEFT_CUSTOM_NAME)                                  ? "EVENT_TYPE"
                                                                                                : "OTHER");
}

static void
add_group(Loader *self, const char **names, const char **values, GError **error)
{
    const char *tag = get_tag(names, values);
    guint64 action;
    WeftCustomGroup group = {.name = weft_arena_strdup(self->parser->arena, get_attribute(names, values, "name", ""))};

    if (!g_ascii_string_to_unsigned(get_attribute(names, values, "action", "0"), 10, 0, WEFT_CUSTOM_APPEND_SEPARATED,
                                    &action, error))
        return;
    group.action = (WeftCustomAction)action;
    group.target = g_str_equal(tag, "EXTRA_FIELD_NAME")    ? WEFT_CUSTOM_EXTRA_NAME
                   : g_str_equal(tag, "EXTRA_FIELD_VALUE") ? WEFT_CUSTOM_EXTRA_VALUE
                   : g_str_equal(tag, "IGNORE")            ? WEFT_CUSTOM_IGNORED
                                                           : WEFT_CUSTOM_FIELD;
    if (g_str_equal(tag, "TIMESTAMP")) {
        group.name = WEFT_CUSTOM_TIME;
        group.format = weft_arena_strdup(self->parser->arena, get_attribute(names, values, "format", ""));
        get_definition(self)->has_times = TRUE;
    } else if (g_str_equal(tag, "EVENT_TYPE")) {
        group.name = WEFT_CUSTOM_NAME;
    } else if (g_str_equal(tag, "MESSAGE")) {
        group.name = unnamed_message;
    }
    g_array_append_val(self->line->groups, group);
}

static void
open_line(Loader *self)
{
    WeftCustomLine *line = weft_arena_new0(self->parser->arena, WeftCustomLine, 1);

    *line = (WeftCustomLine){
        .groups = g_array_new(FALSE, FALSE, sizeof(WeftCustomGroup)), .max_count = G_MAXINT32, .parent = self->line};
    g_ptr_array_add(self->parser->lines, line);
    self->line = *self->link = line;
    self->link = &line->first_child;
}

static void
open_definition(Loader *self, const char **names, const char **values)
{
    WeftArena *arena = self->parser->arena;
    Definition definition = {weft_arena_strdup(arena, get_attribute(names, values, "name", "")),
                             weft_arena_strdup(arena, get_attribute(names, values, "category", "Custom Text"))};

    g_array_append_val(self->definitions, definition);
    self->link = &get_definition(self)->first;
}

static void
on_start(GMarkupParseContext *context, const char *element, const char **names, const char **values, gpointer data,
         GError **error)
{
    Loader *self = data;
    guint depth = g_slist_length((GSList *)g_markup_parse_context_get_element_stack(context));

    g_string_truncate(self->text, 0);
    if (depth == 1 && !g_str_equal(element, WEFT_CUSTOM_PARSER_ROOT))
        weft_reader_fail(error, _("a custom text parser starts with <%s>, not <%s>"), WEFT_CUSTOM_PARSER_ROOT, element);
    else if (depth > MAX_DEPTH)
        weft_reader_fail(error, _("values are nested too deep"));
    else if (depth == 2 && g_str_equal(element, "Definition"))
        open_definition(self, names, values);
    else if (self->link != NULL && g_str_equal(element, "InputLine"))
        open_line(self);
    else if (self->link != NULL && g_str_equal(element, "OutputColumn") &&
             g_str_equal(get_tag(names, values), "MESSAGE"))
        get_definition(self)->message_name =
            weft_arena_strdup(self->parser->arena, get_attribute(names, values, "name", unnamed_message));
    else if (self->line != NULL && g_str_equal(element, "InputData"))
        add_group(self, names, values, error);
    else if (self->line != NULL && g_str_equal(element, "Cardinality") &&
             g_ascii_string_to_unsigned(get_attribute(names, values, "min", "0"), 10, 0, G_MAXINT32,
                                        &self->line->min_count, error))
        g_ascii_string_to_unsigned(get_attribute(names, values, "max", "2147483647"), 10, 0, G_MAXINT32,
                                   &self->line->max_count, error);
}

static void
on_end(GMarkupParseContext *context, const char *element, gpointer data, GError **error)
{
    Loader *self = data;
    WeftCustomLine *line = self->line;

    if (g_slist_length((GSList *)g_markup_parse_context_get_element_stack(context)) == 2)
        self->link = NULL;
    if (line == NULL)
        return;
    if (g_str_equal(element, "RegEx")) {
        line->regex = weft_arena_strdup(self->parser->arena, self->text->str);
        g_clear_pointer(&line->pattern, weft_line_pattern_free);
        line->pattern = weft_line_pattern_new(line->regex, TRUE, error);
    } else if (g_str_equal(element, "EventType") && *g_strstrip(self->text->str) != '\0') {
        line->event_name = weft_arena_strdup(self->parser->arena, self->text->str);
    } else if (g_str_equal(element, "InputLine")) {
        if (line->pattern == NULL)
            weft_reader_fail(error, _("an <InputLine> has no <RegEx>"));
        self->link = &line->next;
        self->line = line->parent;
    }
}

static void
on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length, gpointer data,
        G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((Loader *)data)->text, text, (gssize)length);
}

static gboolean
load(Loader *self, const char *path, GError **error)
{
    static const GMarkupParser handlers = {on_start, on_end, on_text};
    g_autoptr(WeftTextInput) input = weft_text_input_open(path, error);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(
        &handlers, G_MARKUP_TREAT_CDATA_AS_TEXT | G_MARKUP_PREFIX_ERROR_POSITION, self, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    char piece[4096];

    if (input == NULL)
        return FALSE;
    for (gsize size; text->len < MAX_FILE_SIZE && (size = weft_text_input_read(input, piece, sizeof piece)) > 0;)
        g_string_append_len(text, piece, (gssize)size);
    if (text->len >= MAX_FILE_SIZE)
        return weft_reader_fail(error, _("%s: a custom parser must be smaller than 4 MiB"), path);

    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);

    if (g_markup_parse_context_parse(context, valid, -1, error) && g_markup_parse_context_end_parse(context, error))
        return TRUE;
    g_prefix_error(error, "%s: ", path);
    return FALSE;
}

static guint
count_matches(const Definition *definition, char **head)
{
    guint count = 0;

    for (; *head != NULL; head++) {
        const WeftCustomLine *line = **head != '\0' ? definition->first : NULL;

        while (line != NULL && !weft_line_pattern_match(line->pattern, weft_slice_of(*head)))
            line = line->next;
        count += line != NULL;
    }
    return count;
}

static const Definition *
choose(WeftCustomParser *self, const GArray *definitions, char **head)
{
    const Definition *best = &g_array_index(definitions, Definition, 0);

    for (guint i = 0; i < definitions->len; i++) {
        guint count = count_matches(&g_array_index(definitions, Definition, i), head);

        if (count > self->n_matches) {
            best = &g_array_index(definitions, Definition, i);
            self->n_matches = count;
        }
    }
    return best;
}

static void
compile_all(const WeftCustomParser *self, gboolean is_whole)
{
    for (guint i = 0; i < self->lines->len; i++) {
        WeftCustomLine *line = self->lines->pdata[i];
        WeftLinePattern *pattern = weft_line_pattern_new(line->regex, is_whole, NULL);

        if (pattern != NULL) {
            weft_line_pattern_free(line->pattern);
            line->pattern = pattern;
        }
    }
}

static void
name_messages(const WeftCustomParser *self, const char *name)
{
    for (guint i = 0; name != NULL && i < self->lines->len; i++) {
        const GArray *groups = ((const WeftCustomLine *)self->lines->pdata[i])->groups;

        for (guint k = 0; k < groups->len; k++) {
            if (g_array_index(groups, WeftCustomGroup, k).name == unnamed_message)
                g_array_index(groups, WeftCustomGroup, k).name = name;
        }
    }
}

static void
line_clear(gpointer data)
{
    WeftCustomLine *line = data;

    g_clear_pointer(&line->pattern, weft_line_pattern_free);
    g_array_unref(line->groups);
}

WeftCustomParser *
weft_custom_parser_read(const char *path, const char *head, GError **error)
{
    g_autoptr(WeftCustomParser) self = g_new(WeftCustomParser, 1);
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(Definition));
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) head_lines = g_strsplit_set(head, "\n", -1);

    *self = (WeftCustomParser){weft_arena_new(), g_ptr_array_new_with_free_func(line_clear)};
    if (!load(&(Loader){self, definitions, .text = text}, path, error))
        return NULL;
    if (self->lines->len == 0) {
        weft_reader_fail(error, _("%s: it defines no parser"), path);
        return NULL;
    }

    const Definition *best = choose(self, definitions, head_lines);

    /* Early releases of Trace Compass let an expression match a part of a line. */
    if (self->n_matches == 0) {
        compile_all(self, FALSE);
        best = choose(self, definitions, head_lines);
        compile_all(self, self->n_matches == 0);
    }

    g_autofree char *type = g_strdup_printf("custom.txt.trace:%s:%s", best->category, best->name);

    self->name = best->name;
    self->trace_type = weft_arena_strdup(self->arena, type);
    self->first = best->first;
    self->has_times = best->has_times;
    name_messages(self, best->message_name);
    return g_steal_pointer(&self);
}

void
weft_custom_parser_free(WeftCustomParser *self)
{
    g_ptr_array_unref(self->lines);
    weft_arena_free(self->arena);
    g_free(self);
}

/* Adds the XML files of @folder, and with @goes_deeper those of its folders that have "parser" in their names. */
static void
list_neighbours(const char *folder, gboolean goes_deeper, GPtrArray *paths)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir != NULL && paths->len < MAX_NEIGHBOURS && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_suffix(name, ".xml"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (goes_deeper && strcasestr(name, "parser") != NULL)
            list_neighbours(path, FALSE, paths);
    }
}

char *
weft_custom_parser_find(const char *path, const char *head)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const char *best = NULL;
    guint to_beat = 0;

    list_neighbours(folder, TRUE, paths);
    list_neighbours(parent, TRUE, paths);
    g_ptr_array_sort(paths, weft_compare_names);
    for (guint i = 0; i < paths->len; i++) {
        char start[512] = "";

        weft_reader_peek(paths->pdata[i], start, sizeof start - 1);

        g_autoptr(WeftCustomParser) parser = strstr(start, "<" WEFT_CUSTOM_PARSER_ROOT) != NULL
                                                 ? weft_custom_parser_read(paths->pdata[i], head, NULL)
                                                 : NULL;

        if (parser != NULL && parser->n_matches > to_beat) {
            best = paths->pdata[i];
            to_beat = parser->n_matches;
        }
    }
    return g_strdup(best);
}
