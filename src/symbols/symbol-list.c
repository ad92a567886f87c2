#include "symbol-list.h"

#include "errors.h"
#include "regular-file.h"
#include "text-mark.h"

#include <glib/gi18n.h>

#define MAX_TITLE_LINES 20
#define KERNEL_START G_GUINT64_CONSTANT(0xff00000000000000)

/* No function is this long; kallsyms has gaps of gigabytes between modules. */
#define MAX_REACH (1u << 20)

typedef struct {
    WeftSymbolList *list;
    guint n_typed; /* lines of nm or the kernel */
    guint n_untyped;
    gboolean has_code;
    gboolean has_address;
} Parser;

/* Takes a hexadecimal number and the blanks that must follow it. */
static gboolean
take_number(char **at, guint64 *number, gsize *n_digits)
{
    char *start = *at + (g_str_has_prefix(*at, "0x") ? 2 : 0);

    *n_digits = strspn(start, "0123456789abcdefABCDEF");

    gsize n_blanks = strspn(start + *n_digits, " \t");

    if (*n_digits == 0 || *n_digits > 16 || n_blanks == 0)
        return FALSE;
    *number = g_ascii_strtoull(start, NULL, 16);
    *at = start + *n_digits + n_blanks;
    return TRUE;
}

static gboolean
starts_with_type(const char *text)
{
    return (g_ascii_isalpha(text[0]) || text[0] == '?' || text[0] == '-') && (text[1] == ' ' || text[1] == '\t');
}

static void
add_typed(Parser *self, WeftTableEntry entry, char *text)
{
    char *name = g_strchug(text + 2);
    char *owner = strrchr(name, '[');
    gboolean is_code = strchr("TtWwi", text[0]) != NULL && name[0] != '$';

    /* "f[abi:cxx11]" and "f() [clone .cold]" name no module. */
    if (owner != NULL && owner > name && g_ascii_isspace(owner[-1]) && strchr(owner, ' ') == NULL &&
        g_str_has_suffix(owner, "]")) {
        owner[strlen(owner) - 1] = owner[-1] = '\0';
        entry.owner = owner + 1;
    }
    name[strcspn(name, "@\t")] = '\0';
    g_strchomp(name);
    if (is_code && (entry.address >= KERNEL_START || entry.owner != NULL || g_str_equal(name, "_stext")))
        self->list->kind = WEFT_SYMBOL_LIST_KERNEL;
    self->n_typed++;
    self->has_code |= is_code;
    self->has_address |= is_code && entry.address != 0;
    if (is_code && !g_str_equal(name, "_etext")) {
        entry.name = name;
        entry.rank = weft_symbol_rank(name, text[0] != 't', entry.size > 0);
    }
    if (strchr("Aa$", text[0]) == NULL && name[0] != '$')
        weft_symbol_table_add(self->list->table, entry);
}

/* "ADDRESS [SIZE] TYPE NAME" or, in a perf map, "ADDRESS SIZE NAME". A size such as "b" looks like a type, but nm and
 * the kernel pad addresses to 8 or 16 digits, and JIT compilers that pad them pad sizes too. */
static gboolean
parse_line(Parser *self, char *line)
{
    WeftTableEntry entry = {0};
    gsize n_digits;
    gsize n_size_digits;

    /* nm has no address for an undefined symbol. */
    if (starts_with_type(line) && strchr("Uwv", line[0]) != NULL)
        return TRUE;
    if (!take_number(&line, &entry.address, &n_digits))
        return FALSE;

    gboolean may_be_typed = self->n_untyped == 0 && n_digits % 8 == 0;

    if (!(may_be_typed && starts_with_type(line)) && !take_number(&line, &entry.size, &n_size_digits))
        return FALSE;
    if (may_be_typed && starts_with_type(line)) {
        add_typed(self, entry, line);
        return TRUE;
    }
    if (self->n_typed > 0)
        return FALSE;
    entry.name = line;
    self->n_untyped++;
    self->has_code = self->has_address = TRUE;
    weft_symbol_table_add(self->list->table, entry);
    return TRUE;
}

/* Returns the number of the first line that makes no sense, or 0. A title, and a last line that is cut, may. */
static guint
parse_lines(Parser *self, char *text)
{
    for (guint number = 1; *text != '\0'; number++) {
        char *line = text;

        text += strcspn(text, "\r\n");

        gboolean is_whole = *text != '\0';
        char *end = text;

        text += text[0] == '\r' && text[1] == '\n' ? 2 : is_whole;
        *end = '\0';
        g_strstrip(line);
        if (*line == '\0' || *line == '#' || parse_line(self, line) || !is_whole)
            continue;
        if (self->n_typed + self->n_untyped > 0 || number > MAX_TITLE_LINES)
            return number;
    }
    return 0;
}

static gboolean
check(const Parser *self, const char *path, guint bad_line, GError **error)
{
    if (self->n_typed + self->n_untyped == 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: this is not an ELF file, the output of nm, kallsyms or a perf map"), path);
    else if (bad_line > 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    self->n_typed > 0 ? _("%s: line %u is not an address, a type and a name")
                                      : _("%s: line %u is not an address, a size and a name"),
                    path, bad_line);
    else if (!self->has_code)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s: it lists no functions"), path);
    else if (!self->has_address)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: every address is zero; copy /proc/kallsyms as root"), path);
    else
        return TRUE;
    return FALSE;
}

WeftSymbolList *
weft_symbol_list_read(const char *path, GError **error)
{
    g_autofree char *text = weft_regular_file_read_text(path, error);

    return text != NULL ? weft_symbol_list_parse(path, text, error) : NULL;
}

WeftSymbolList *
weft_symbol_list_parse(const char *path, char *text, GError **error)
{
    g_autoptr(WeftSymbolList) self = g_new(WeftSymbolList, 1);
    Parser parser = {self};

    *self = (WeftSymbolList){WEFT_SYMBOL_LIST_NM, g_path_get_basename(path), -1, weft_symbol_table_new()};
    if (!check(&parser, path, parse_lines(&parser, text + weft_text_measure_mark(text)), error))
        return NULL;
    if (parser.n_untyped > 0) {
        self->kind = WEFT_SYMBOL_LIST_PERF_MAP;
        weft_symbol_table_drop_overwritten(self->table);
    }
    if (g_str_has_prefix(self->name, "perf-") && g_ascii_isdigit(self->name[strlen("perf-")]))
        self->pid = g_ascii_strtoll(self->name + strlen("perf-"), NULL, 10);
    weft_symbol_table_seal(self->table, MAX_REACH);
    return g_steal_pointer(&self);
}

void
weft_symbol_list_free(WeftSymbolList *self)
{
    weft_symbol_table_free(self->table);
    g_free(self->name);
    g_free(self);
}

gboolean
weft_symbol_list_is_for(const WeftSymbolList *self, const char *binary_name)
{
    const char *dot = strrchr(self->name, '.');
    gsize length = dot != NULL ? (gsize)(dot - self->name) : strlen(self->name);

    return self->kind == WEFT_SYMBOL_LIST_NM && strncmp(self->name, binary_name, length) == 0 &&
           (binary_name[length] == '\0' || g_str_has_prefix(binary_name + length, ".so") ||
            g_str_equal(self->name, binary_name));
}
