#include "completion.h"

#include "command-list.h"
#include "output-settings.h"
#include "output-stream.h"
#include "profiles.h"
#include "text.h"
#include "xml-registry.h"

#include <glib/gi18n.h>

typedef struct {
    const WeftSubcommand *command; /* NULL until one is named */
    GPtrArray *operands;           /* after its name */
    GPtrArray *xml_files;
    gboolean takes_options;
    WeftOption awaited; /* the option whose value is being typed, or WEFT_N_OPTIONS */

    const char *word;
    const char *part;     /* the end of @word that is being completed, after any = or comma */
    WeftCatalog *catalog; /* once it is needed */
    GHashTable *offered;
    GString *out;
} Completion;

static void
offer(Completion *self, const char *name, const char *meaning)
{
    if (!g_str_has_prefix(name, self->part) || !g_hash_table_add(self->offered, g_strdup(name)))
        return;

    g_autofree char *shown_name = weft_text_dup_printable(name);
    g_autofree char *shown_meaning = weft_text_dup_printable(meaning != NULL && *meaning != '\0' ? _(meaning) : "");

    g_string_append_printf(self->out, "%.*s%s\t%s\n", (int)(self->part - self->word), self->word, shown_name,
                           shown_meaning);
}

static void
offer_files(Completion *self)
{
    g_string_append(self->out, ":files\n");
}

static void
skip_past_last(Completion *self, char separator)
{
    if (strchr(self->part, separator) != NULL)
        self->part = strrchr(self->part, separator) + 1;
}

static const WeftCatalog *
get_catalog(Completion *self)
{
    if (self->catalog == NULL) {
        g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new((const char *const *)self->xml_files->pdata, FALSE);
        g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();

        self->catalog = weft_xml_registry_build_catalog(registry, diagnostics);
    }
    return self->catalog;
}

static void
offer_outputs(Completion *self, gboolean are_tables)
{
    for (const WeftOutput *const *output = weft_catalog_get_outputs(get_catalog(self)); *output != NULL; output++) {
        if (((*output)->kind == WEFT_OUTPUT_TABLE) == are_tables)
            offer(self, (*output)->id, (*output)->title);
    }
}

/* @typed_key is NULL while the key itself is being typed. */
static void
offer_parameter(Completion *self, const WeftParameter *parameter, const char *typed_key)
{
    g_autofree char *key = g_strconcat(parameter->key, "=", NULL);

    if (typed_key == NULL)
        offer(self, key, parameter->description);
    else if (g_str_has_prefix(typed_key, key))
        for (const char *const *choice = parameter->choices; choice != NULL && *choice != NULL; choice++)
            offer(self, *choice, NULL);
}

/* Those of the tables or views that have been named; else of all. */
static void
offer_settings(Completion *self)
{
    const WeftCatalog *catalog = get_catalog(self);
    const char *typed_key = strchr(self->part, '=') != NULL ? self->part : NULL;
    g_auto(GStrv) ids = g_strsplit(self->operands->len > 0 ? self->operands->pdata[0] : "", ",", -1);
    gboolean has_named = ids[0] != NULL && (weft_catalog_find_table(catalog, ids[0]) != NULL ||
                                            weft_catalog_find_view(catalog, ids[0]) != NULL);
    g_autoptr(GPtrArray) analyses = g_ptr_array_new();

    skip_past_last(self, '=');
    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++) {
        if (has_named && !g_strv_contains((const char *const *)ids, (*output)->id))
            continue;
        weft_output_add_analyses(*output, analyses);
        for (const WeftOutputParameter *const *each = (*output)->parameters; each != NULL && *each != NULL; each++)
            offer_parameter(self, &(*each)->base, typed_key);
    }
    for (guint i = 0; i < analyses->len; i++) {
        const WeftAnalysis *analysis = analyses->pdata[i];

        for (guint k = 0; k < analysis->n_parameters; k++)
            offer_parameter(self, &analysis->parameters[k], typed_key);
    }
}

/* An option's help lists its values as a clause of the form "a (the default), b or c". */
static void
offer_listed_values(Completion *self, const char *description)
{
    gboolean draws = self->awaited == WEFT_OPTION_FORMAT && (self->command->options & WEFT_OPTION_BIT(THEME)) != 0;
    g_autoptr(GRegex) clause = g_regex_new(
        draws ? "(?<=to draw, ).*" : "(?<=^|: )[a-z-]+( \\(the default\\))?(, [a-z-]+)* or [a-z-]+(?=$|;)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *list = g_regex_match(clause, description, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    g_auto(GStrv) values = list != NULL ? g_regex_split_simple("(?: \\(the default\\))?(?:, | or )", list, 0, 0) : NULL;

    for (char **value = values; value != NULL && *value != NULL; value++)
        offer(self, *value, NULL);
}

static void
offer_values(Completion *self)
{
    static const char *const paths[] = {"FILE", "FOLDER", "PATH", "TRACE", NULL};

    if (g_strv_contains(paths, weft_option_get_info(self->awaited)->value_name)) {
        offer_files(self);
    } else if (self->awaited == WEFT_OPTION_SET) {
        offer_settings(self);
    } else if (self->awaited == WEFT_OPTION_PROFILE) {
        skip_past_last(self, ',');
        for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++)
            offer(self, profile->name, profile->title);
        if (*self->part != '\0') {
            offer_outputs(self, FALSE);
            offer_outputs(self, TRUE);
        }
    } else {
        offer_listed_values(self, weft_subcommand_describe_option(self->command, self->awaited));
    }
}

static void
offer_options(Completion *self)
{
    guint64 options =
        self->command->options | WEFT_OPTION_BIT(HELP) | (self->command->name == NULL ? WEFT_OPTION_BIT(VERSION) : 0);

    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        if ((options >> option & 1) != 0)
            offer(self, weft_option_get_info(option)->name, weft_subcommand_describe_option(self->command, option));
    }
}

static void
offer_operands(Completion *self)
{
    const char *all = self->command->operands != NULL && self->operands->len == 0 ? self->command->operands : "";
    g_autofree char *first = g_strndup(all, strcspn(all, " ["));
    g_auto(GStrv) choices = g_strsplit(first, "|", -1);

    if (g_str_equal(first, "NAME") || g_str_equal(first, "TABLE")) {
        offer_outputs(self, TRUE);
    } else if (g_str_equal(first, "VIEW")) {
        skip_past_last(self, ',');
        offer_outputs(self, FALSE);
    } else if (g_str_equal(first, "ANALYSIS")) {
        for (const WeftAnalysis *const *each = weft_catalog_get_analyses(get_catalog(self)); *each != NULL; each++)
            offer(self, (*each)->id, NULL);
    } else if (g_ascii_islower(*first)) {
        for (char **choice = choices; *choice != NULL; choice++)
            offer(self, *choice, NULL);
    } else {
        offer_files(self);
    }
}

/* WEFT_N_OPTIONS unless @word, up to any =, is an option that takes a value. */
static WeftOption
find_valued_option(const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));

    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        const WeftOptionInfo *info = weft_option_get_info(option);

        if (info->value_name != NULL && (g_str_equal(name, info->name) || g_strcmp0(name, info->short_name) == 0))
            return option;
    }
    return WEFT_N_OPTIONS;
}

static void
read_operand(Completion *self, const char *word)
{
    guint n_commands;
    const WeftSubcommand *commands = weft_subcommands_get(&n_commands);

    for (guint i = 0; self->command == NULL && i < n_commands; i++) {
        if (g_str_equal(commands[i].name, word)) {
            self->command = &commands[i];
            return;
        }
    }
    if (self->command == NULL && g_str_equal(word, "help"))
        return;
    self->command = self->command != NULL ? self->command : weft_subcommands_get_window();
    g_ptr_array_add(self->operands, (char *)word);
}

/* Unlike an invocation, a line that is being typed may be wrong in any way. */
static void
read_word(Completion *self, const char *word)
{
    if (self->awaited != WEFT_N_OPTIONS) {
        if (self->awaited == WEFT_OPTION_XML)
            g_ptr_array_add(self->xml_files, (char *)word);
        self->awaited = WEFT_N_OPTIONS;
    } else if (!self->takes_options || *word != '-') {
        read_operand(self, word);
    } else {
        self->takes_options = !g_str_equal(word, "--");
        self->awaited = find_valued_option(word);
        if (self->awaited != WEFT_N_OPTIONS && strchr(word, '=') != NULL)
            read_word(self, strchr(word, '=') + 1);
    }
}

static void
complete(Completion *self)
{
    gboolean is_option = self->takes_options && *self->word == '-' && self->awaited == WEFT_N_OPTIONS;
    guint n_commands;
    const WeftSubcommand *commands = weft_subcommands_get(&n_commands);

    for (guint i = 0; self->command == NULL && self->awaited == WEFT_N_OPTIONS && i < n_commands; i++)
        offer(self, commands[i].name, commands[i].summary);
    self->command = self->command != NULL ? self->command : weft_subcommands_get_window();
    if (is_option && strchr(self->word, '=') != NULL) {
        self->awaited = find_valued_option(self->word);
        self->part = strchr(self->word, '=') + 1;
    }
    if (self->awaited != WEFT_N_OPTIONS)
        offer_values(self);
    else if (!is_option)
        offer_operands(self);
    else if (self->part == self->word)
        offer_options(self);
}

gboolean
weft_completion_print(const char *const *words, GError **error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GPtrArray) xml_files = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GHashTable) offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    Completion self = {NULL, operands, xml_files, TRUE, WEFT_N_OPTIONS, .offered = offered, .out = out};

    for (; words[0] != NULL && words[1] != NULL; words++)
        read_word(&self, *words);
    self.word = self.part = *words != NULL ? *words : "";
    complete(&self);
    g_clear_pointer(&self.catalog, weft_catalog_unref);
    return weft_output_write(NULL, out->str, error);
}
