/* Rust's "v0" scheme, by recursive descent. After a fault every read gives NUL, so all loops end. */
#include "demangle.h"

#include <inttypes.h>

#define MAX_DEPTH 200

/* Back references let a short name stand for an endless one. */
#define MAX_STEPS 50000
#define MAX_LENGTH 65536

typedef struct {
    const char *start;
    const char *at;
    GString *out;
    guint depth;
    guint n_steps;
    guint64 n_lifetimes; /* bound by enclosing "for<>" */
    gboolean has_failed;
} Parser;

typedef void (*Rule)(Parser *self);

static void parse_type(Parser *self);
static void parse_type_path(Parser *self);
static void parse_value_path(Parser *self);

static char
next(Parser *self)
{
    self->has_failed |= *self->at == '\0' || ++self->n_steps > MAX_STEPS || self->out->len > MAX_LENGTH;
    return self->has_failed ? '\0' : *self->at++;
}

static gboolean
eat(Parser *self, char tag)
{
    return !self->has_failed && *self->at == tag && next(self) == tag;
}

static void
put(Parser *self, const char *text)
{
    g_string_append(self->out, text);
}

static void
descend(Parser *self, Rule rule)
{
    self->has_failed |= ++self->depth > MAX_DEPTH;
    if (!self->has_failed)
        rule(self);
    self->depth--;
}

static guint64
parse_base62(Parser *self)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    guint64 value = 0;

    if (eat(self, '_'))
        return 0;
    for (char c; (c = next(self)) != '_' && !self->has_failed;) {
        const char *digit = strchr(digits, c);

        self->has_failed = digit == NULL;
        value = value * 62 + (digit != NULL ? (guint64)(digit - digits) : 0);
    }
    return value + 1;
}

static guint64
parse_optional_number(Parser *self, char tag)
{
    return eat(self, tag) ? parse_base62(self) + 1 : 0;
}

static void
follow_reference(Parser *self, Rule rule)
{
    guint64 limit = (guint64)(self->at - self->start) - 1;
    guint64 offset = parse_base62(self);
    const char *resume = self->at;

    self->has_failed |= offset >= limit;
    if (self->has_failed)
        return;
    self->at = self->start + offset;
    descend(self, rule);
    self->at = resume;
}

/* One that is not ASCII stays in Punycode. */
static void
parse_identifier(Parser *self)
{
    gboolean is_punycode = eat(self, 'u');
    gsize length = 0;

    self->has_failed |= !g_ascii_isdigit(*self->at);
    if (!eat(self, '0')) {
        while (!self->has_failed && g_ascii_isdigit(*self->at) && length < MAX_LENGTH)
            length = length * 10 + (gsize)(next(self) - '0');
    }
    eat(self, '_');
    self->has_failed |= strnlen(self->at, MIN(length, MAX_LENGTH)) < length;
    if (self->has_failed)
        return;
    g_string_append_printf(self->out, is_punycode ? "punycode{%.*s}" : "%.*s", (int)length, self->at);
    self->at += length;
}

static guint
parse_list(Parser *self, Rule rule, const char *separator)
{
    guint count = 0;

    while (!self->has_failed && !eat(self, 'E')) {
        put(self, count++ > 0 ? separator : "");
        descend(self, rule);
    }
    return count;
}

static void
put_lifetime(Parser *self, guint64 index)
{
    if (index == 0 || index > self->n_lifetimes)
        put(self, "'_");
    else
        g_string_append_printf(self->out, "'%c", (char)('a' + (self->n_lifetimes - index) % 26));
}

static void
parse_binder(Parser *self)
{
    guint64 count = parse_optional_number(self, 'G');

    self->has_failed |= count > MAX_DEPTH;
    for (guint64 i = 0; i < count && !self->has_failed; i++) {
        put(self, i == 0 ? "for<" : ", ");
        self->n_lifetimes++;
        put_lifetime(self, 1);
        put(self, i + 1 == count ? "> " : "");
    }
}

static void
parse_constant(Parser *self)
{
    char type = next(self);
    guint64 value = 0;

    if (type == 'B') {
        follow_reference(self, parse_constant);
        return;
    }
    if (type == 'p') {
        put(self, "_");
        return;
    }
    self->has_failed |= strchr("abchijlmnostxy", type) == NULL;
    put(self, eat(self, 'n') ? "-" : "");
    for (char c; (c = next(self)) != '_' && !self->has_failed;) {
        self->has_failed = !g_ascii_isxdigit(c) || value >> 60 != 0;
        value = value << 4 | (guint64)g_ascii_xdigit_value(c);
    }
    if (type == 'b')
        put(self, value != 0 ? "true" : "false");
    else if (type == 'c' && value < 128 && g_ascii_isprint(value))
        g_string_append_printf(self->out, "'%c'", (char)value);
    else
        g_string_append_printf(self->out, type == 'c' ? "'\\u{%" PRIx64 "}'" : "%" PRIu64, value);
}

static void
parse_argument(Parser *self)
{
    if (eat(self, 'L'))
        put_lifetime(self, parse_base62(self));
    else
        descend(self, eat(self, 'K') ? parse_constant : parse_type);
}

static void
parse_nested(Parser *self, Rule path)
{
    char space = next(self);

    descend(self, path);

    guint64 number = parse_optional_number(self, 's');
    gboolean has_name = *self->at != '0';

    if (g_ascii_isupper(space)) {
        g_string_append_printf(self->out, "::{%s%s",
                               space == 'C'   ? "closure"
                               : space == 'S' ? "shim"
                                              : (char[]){space, '\0'},
                               has_name ? ":" : "");
        parse_identifier(self);
        g_string_append_printf(self->out, "#%" PRIu64 "}", number);
    } else {
        put(self, has_name ? "::" : "");
        parse_identifier(self);
    }
}

/* "<Type>" or "<Type as Trait>". Where the impl block stands is not shown. */
static void
parse_impl(Parser *self, char tag)
{
    gsize length = self->out->len;

    if (tag != 'Y') {
        parse_optional_number(self, 's');
        descend(self, parse_type_path);
        g_string_truncate(self->out, length);
    }
    put(self, "<");
    descend(self, parse_type);
    if (tag != 'M') {
        put(self, " as ");
        descend(self, parse_type_path);
    }
    put(self, ">");
}

static void
parse_path(Parser *self, Rule same)
{
    char tag = next(self);

    if (tag == 'C') {
        parse_optional_number(self, 's');
        parse_identifier(self);
    } else if (tag == 'N') {
        parse_nested(self, same);
    } else if (tag == 'M' || tag == 'X' || tag == 'Y') {
        parse_impl(self, tag);
    } else if (tag == 'I') {
        descend(self, same);
        put(self, same == parse_value_path ? "::<" : "<");
        parse_list(self, parse_argument, ", ");
        put(self, ">");
    } else if (tag == 'B') {
        follow_reference(self, same);
    } else {
        self->has_failed = TRUE;
    }
}

static void
parse_type_path(Parser *self)
{
    parse_path(self, parse_type_path);
}

static void
parse_value_path(Parser *self)
{
    parse_path(self, parse_value_path);
}

static void
parse_function(Parser *self)
{
    parse_binder(self);
    put(self, eat(self, 'U') ? "unsafe " : "");
    if (eat(self, 'K')) {
        put(self, "extern \"");
        if (eat(self, 'C'))
            put(self, "C");
        else
            parse_identifier(self);
        put(self, "\" ");
    }
    put(self, "fn(");
    parse_list(self, parse_type, ", ");
    put(self, ")");
    if (!eat(self, 'u')) {
        put(self, " -> ");
        descend(self, parse_type);
    }
}

/* Associated types join the trait's own arguments: "Fn<(), Output = u8>". */
static void
parse_trait(Parser *self)
{
    descend(self, parse_type_path);
    while (eat(self, 'p')) {
        gboolean has_arguments = g_str_has_suffix(self->out->str, ">");

        g_string_truncate(self->out, self->out->len - (has_arguments ? 1 : 0));
        put(self, has_arguments ? ", " : "<");
        parse_identifier(self);
        put(self, " = ");
        descend(self, parse_type);
        put(self, ">");
    }
}

static void
parse_optional_lifetime(Parser *self, const char *before, const char *after)
{
    guint64 index = eat(self, 'L') ? parse_base62(self) : 0;

    if (index != 0) {
        put(self, before);
        put_lifetime(self, index);
        put(self, after);
    }
}

static void
parse_type(Parser *self)
{
    static const char *const basics[26] = {"i8",    "bool", "char", "f64", "str",  "f32",  NULL,  "u8", "isize",
                                           "usize", NULL,   "i32",  "u32", "i128", "u128", "_",   NULL, NULL,
                                           "i16",   "u16",  "()",   "...", NULL,   "i64",  "u64", "!"};
    guint64 n_lifetimes = self->n_lifetimes;
    char tag = next(self);

    if (tag >= 'a' && tag <= 'z' && basics[tag - 'a'] != NULL) {
        put(self, basics[tag - 'a']);
    } else if (tag == 'R' || tag == 'Q') {
        put(self, "&");
        parse_optional_lifetime(self, "", " ");
        put(self, tag == 'Q' ? "mut " : "");
        descend(self, parse_type);
    } else if (tag == 'P' || tag == 'O') {
        put(self, tag == 'P' ? "*const " : "*mut ");
        descend(self, parse_type);
    } else if (tag == 'A' || tag == 'S') {
        put(self, "[");
        descend(self, parse_type);
        if (tag == 'A') {
            put(self, "; ");
            descend(self, parse_constant);
        }
        put(self, "]");
    } else if (tag == 'T') {
        put(self, "(");
        put(self, parse_list(self, parse_type, ", ") == 1 ? ",)" : ")");
    } else if (tag == 'F') {
        parse_function(self);
    } else if (tag == 'D') {
        put(self, "dyn ");
        parse_binder(self);
        parse_list(self, parse_trait, " + ");
        self->n_lifetimes = n_lifetimes;
        parse_optional_lifetime(self, " + ", "");
    } else if (tag == 'B') {
        follow_reference(self, parse_type);
    } else if (!self->has_failed) {
        self->at--;
        descend(self, parse_type_path);
    }
    self->n_lifetimes = n_lifetimes;
}

char *
weft_demangle_rust_v0(const char *name)
{
    Parser parser = {name, name, g_string_new(NULL)};

    /* What follows the path, the crate that made this copy, is not shown. */
    parse_value_path(&parser);
    return g_string_free(parser.out, parser.has_failed);
}
