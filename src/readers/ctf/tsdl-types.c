#include "reader.h"
#include "tsdl-parser.h"

/* Stands in after a failure, so that no caller need check. */
static const WeftCtfType failed_type = {WEFT_CTF_STRUCT, .align = 1, .depth = 1, .n_fields = 1};

static const WeftCtfType *
check_type(WeftTsdlParser *self, const char *place, const WeftCtfType *type, GError *error)
{
    if (type == NULL)
        weft_tsdl_lexer_take_error(&self->lexer, place, error);
    return type != NULL ? type : &failed_type;
}

static const WeftCtfType *
add_type(WeftTsdlParser *self, const char *place, const WeftCtfType *draft)
{
    GError *error = NULL;
    const WeftCtfType *type = weft_ctf_schema_add_type(self->schema, draft, &error);

    return check_type(self, place, type, error);
}

static void
set_key(WeftTsdlParser *self, const char *prefix, const WeftTsdlToken *name)
{
    g_string_append_len(g_string_assign(self->key, prefix), name->text, (gssize)name->length);
}

static void
define_key(WeftTsdlParser *self, const char *place, const WeftCtfType *type)
{
    GHashTable **names = &self->names[self->depth];

    if (*names == NULL)
        *names = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_insert(*names, weft_arena_strdup(self->schema->arena, self->key->str), (gpointer)type))
        weft_tsdl_lexer_fail(&self->lexer, place, _("the type \"%s\" is declared twice"), self->key->str);
}

static const WeftCtfType *
look_up_key(WeftTsdlParser *self, const char *place)
{
    for (guint depth = self->depth + 1; depth-- > 0;) {
        const WeftCtfType *type = self->names[depth] ? g_hash_table_lookup(self->names[depth], self->key->str) : NULL;

        if (type != NULL)
            return type;
    }
    weft_tsdl_lexer_fail(&self->lexer, place, _("the type \"%s\" is not declared"), self->key->str);
    return &failed_type;
}

/* Reads the name of a type into the key: one word, or several of C's own, and any stars. */
static void
parse_type_name(WeftTsdlParser *self)
{
    static const char *const c_words[] = {"unsigned", "signed", "long", "short", "int",      "char",
                                          "float",    "double", "void", "_Bool", "_Complex", "_Imaginary"};
    WeftTsdlLexer *lexer = &self->lexer;
    gboolean is_open = TRUE;

    g_string_truncate(self->key, 0);
    for (;;) {
        gboolean is_c_word = FALSE;

        if (weft_tsdl_lexer_accept(lexer, "const"))
            continue;
        for (guint i = 0; is_open && i < G_N_ELEMENTS(c_words); i++)
            is_c_word |= weft_tsdl_token_is(&lexer->token, c_words[i]);
        if (self->key->len == 0 && lexer->token.kind != WEFT_TSDL_WORD)
            weft_tsdl_lexer_fail_expecting(lexer, _("a type"));
        if (lexer->error != NULL || (self->key->len > 0 && !is_c_word && !weft_tsdl_token_is(&lexer->token, "*")))
            return;
        if (self->key->len > 0)
            g_string_append_c(self->key, ' ');
        g_string_append_len(self->key, lexer->token.text, (gssize)lexer->token.length);
        weft_tsdl_lexer_take(lexer);
        is_open = is_c_word;
    }
}

static gboolean
is_among(const WeftTsdlToken *token, const char *const *words)
{
    for (; *words != NULL; words++) {
        if (weft_tsdl_token_is(token, *words))
            return TRUE;
    }
    return FALSE;
}

#define IS_AMONG(token, ...) is_among((token), (const char *const[]){__VA_ARGS__, NULL})

static guint
get_base(WeftTsdlParser *self, const WeftTsdlToken *token)
{
    if (IS_AMONG(token, "10", "decimal", "dec", "d", "i", "u"))
        return 10;
    if (IS_AMONG(token, "16", "hexadecimal", "hex", "x", "X", "p"))
        return 16;
    if (IS_AMONG(token, "8", "octal", "oct", "o"))
        return 8;
    if (!IS_AMONG(token, "2", "binary", "bin", "b"))
        weft_tsdl_lexer_fail(&self->lexer, token->text, _("a base is 2, 8, 10 or 16"));
    return 2;
}

static gboolean
get_boolean(WeftTsdlParser *self, const WeftTsdlToken *token)
{
    if (IS_AMONG(token, "0", "false", "FALSE"))
        return FALSE;
    if (!IS_AMONG(token, "1", "true", "TRUE"))
        weft_tsdl_lexer_fail(&self->lexer, token->text, _("expected true or false"));
    return TRUE;
}

static guint
get_bit_count(WeftTsdlParser *self, const WeftTsdlValue *value)
{
    guint64 count = weft_tsdl_value_get_unsigned(self, value);

    if (count == 0 || count > WEFT_CTF_MAX_ALIGN_BITS)
        weft_tsdl_lexer_fail(&self->lexer, value->token.text, _("a number of bits must be from 1 to %u"),
                             WEFT_CTF_MAX_ALIGN_BITS);
    return (guint)count;
}

static const char *
get_clock_name(WeftTsdlParser *self, const WeftTsdlToken *token)
{
    g_auto(GStrv) parts = g_strsplit(weft_tsdl_token_dup(token, self->schema->arena), ".", 4);

    return g_strv_length(parts) == 3 && g_str_equal(parts[0], "clock")
               ? weft_arena_strdup(self->schema->arena, parts[1])
               : NULL;
}

/* Integers, floats and strings draw on one set of attributes. Unknown ones are passed over, as the format asks. */
static void
parse_attributes(WeftTsdlParser *self, WeftCtfType *type)
{
    weft_tsdl_open_braces(self);
    while (!weft_tsdl_close_braces(self)) {
        WeftTsdlToken name = weft_tsdl_parse_dotted_name(self);

        weft_tsdl_lexer_expect(&self->lexer, "=");

        WeftTsdlValue value = weft_tsdl_parse_value(self);

        if (weft_tsdl_token_is(&name, "size") || weft_tsdl_token_is(&name, "mant_dig"))
            type->bits = get_bit_count(self, &value);
        else if (weft_tsdl_token_is(&name, "align"))
            type->align = get_bit_count(self, &value);
        else if (weft_tsdl_token_is(&name, "signed"))
            type->is_signed = get_boolean(self, &value.token);
        else if (weft_tsdl_token_is(&name, "encoding"))
            type->is_character = !IS_AMONG(&value.token, "none", "\"none\"", "NONE");
        else if (weft_tsdl_token_is(&name, "base"))
            type->base = get_base(self, &value.token);
        else if (weft_tsdl_token_is(&name, "byte_order"))
            type->byte_order = weft_tsdl_value_get_byte_order(self, &value);
        else if (weft_tsdl_token_is(&name, "exp_dig"))
            type->exponent_bits = get_bit_count(self, &value);
        else if (weft_tsdl_token_is(&name, "map"))
            type->clock_name = get_clock_name(self, &value.token);
        weft_tsdl_lexer_expect(&self->lexer, ";");
    }
}

static const WeftCtfType *
parse_number(WeftTsdlParser *self, const char *place, WeftCtfKind kind)
{
    WeftCtfType type = {kind, .base = 10};

    parse_attributes(self, &type);
    if (type.bits == 0 || (kind == WEFT_CTF_FLOAT && type.exponent_bits == 0))
        weft_tsdl_lexer_fail(&self->lexer, place, _("this type does not give its size"));
    if (kind == WEFT_CTF_FLOAT) {
        type.bits += type.exponent_bits;
        type.is_signed = type.is_character = FALSE;
    }
    if (type.align == 0)
        type.align = type.bits % 8 == 0 ? 8 : 1;
    return add_type(self, place, &type);
}

static const WeftCtfType *
parse_string(WeftTsdlParser *self)
{
    static const WeftCtfType string = {WEFT_CTF_STRING, .align = 8, .bits = 8, .depth = 1, .n_fields = 1};
    WeftCtfType ignored = {0};

    if (weft_tsdl_token_is(&self->lexer.token, "{"))
        parse_attributes(self, &ignored);
    return &string;
}

static const WeftCtfPath *
make_path(WeftTsdlParser *self, const char *text)
{
    static const char *const prefixes[WEFT_CTF_N_SCOPES] = {"trace.packet.header.", "stream.packet.context.",
                                                            "stream.event.header.", "stream.event.context.",
                                                            "event.context.",       "event.fields."};
    WeftCtfPath *path = weft_arena_new0(self->schema->arena, WeftCtfPath, 1);
    char *rest = weft_arena_strdup(self->schema->arena, text);
    gsize n_names = 1;

    *path = (WeftCtfPath){WEFT_CTF_FROM_NEAREST, .names_options = TRUE};
    for (WeftCtfScope scope = 0; scope < WEFT_CTF_N_SCOPES; scope++) {
        if (g_str_has_prefix(text, prefixes[scope])) {
            path->origin = WEFT_CTF_FROM_SCOPE;
            path->scope = scope;
            rest += strlen(prefixes[scope]);
        }
    }
    for (const char *at = rest; *at != '\0'; at++)
        n_names += *at == '.';
    path->names = weft_arena_new0(self->schema->arena, const char *, n_names);
    while (rest != NULL)
        path->names[path->n_names++] = strsep(&rest, ".");
    return path;
}

static void
parse_length(WeftTsdlParser *self, WeftCtfType *array)
{
    WeftTsdlValue value = weft_tsdl_parse_value(self);

    if (value.token.kind != WEFT_TSDL_WORD) {
        array->length = weft_tsdl_value_get_unsigned(self, &value);
        return;
    }

    const char *name = weft_tsdl_token_dup(&value.token, self->schema->arena);
    const char *entry = g_str_has_prefix(name, "env.") ? weft_ctf_schema_get_environment(self->schema, name + 4) : NULL;

    if (entry == NULL || !g_ascii_string_to_unsigned(entry, 10, 0, G_MAXUINT64, &array->length, NULL))
        array->path = make_path(self, name);
}

/* Any lengths in brackets. The last is the innermost. */
static const WeftCtfType *
parse_lengths(WeftTsdlParser *self, const WeftCtfType *element, guint depth)
{
    const char *place = self->lexer.token.text;

    if (!weft_tsdl_lexer_accept(&self->lexer, "["))
        return element;

    WeftCtfType array = {.align = 1};
    GError *error = NULL;

    if (depth == WEFT_CTF_MAX_DEPTH)
        weft_tsdl_lexer_fail(&self->lexer, place, _("types are nested more than %u deep"), WEFT_CTF_MAX_DEPTH);
    parse_length(self, &array);
    weft_tsdl_lexer_expect(&self->lexer, "]");
    element = parse_lengths(self, element, depth + 1);
    if (element->is_character && element->bits == 8 && element->align == 8) {
        array.kind = WEFT_CTF_TEXT;
        array.align = array.bits = 8;
        return add_type(self, place, &array);
    }

    const WeftCtfType *type = weft_ctf_schema_add_array(self->schema, array, element, &error);

    return check_type(self, place, type, error);
}

static const WeftCtfType *
parse_declarator(WeftTsdlParser *self, const WeftCtfType *type, WeftTsdlToken *name)
{
    if (self->lexer.token.kind != WEFT_TSDL_WORD)
        weft_tsdl_lexer_fail_expecting(&self->lexer, _("a name"));
    *name = weft_tsdl_lexer_take(&self->lexer);
    return parse_lengths(self, type, 0);
}

static gboolean
accept_alias(WeftTsdlParser *self)
{
    WeftTsdlLexer *lexer = &self->lexer;
    const char *place = lexer->token.text;

    if (weft_tsdl_lexer_accept(lexer, "typealias")) {
        const WeftCtfType *type = parse_lengths(self, weft_tsdl_parse_type(self), 0);

        weft_tsdl_lexer_expect(lexer, ":=");
        do {
            parse_type_name(self);
            define_key(self, place, type);
        } while (weft_tsdl_lexer_accept(lexer, ","));
    } else if (weft_tsdl_lexer_accept(lexer, "typedef")) {
        const WeftCtfType *base = weft_tsdl_parse_type(self);

        do {
            WeftTsdlToken name;
            const WeftCtfType *type = parse_declarator(self, base, &name);

            set_key(self, "", &name);
            define_key(self, place, type);
        } while (weft_tsdl_lexer_accept(lexer, ","));
    } else {
        return FALSE;
    }
    weft_tsdl_lexer_expect(lexer, ";");
    return TRUE;
}

gboolean
weft_tsdl_accept_declaration(WeftTsdlParser *self)
{
    const WeftTsdlToken *token = &self->lexer.token;

    if (!weft_tsdl_token_is(token, "struct") && !weft_tsdl_token_is(token, "variant") &&
        !weft_tsdl_token_is(token, "enum"))
        return accept_alias(self);
    weft_tsdl_parse_type(self);
    return TRUE;
}

/* One leading underscore only escapes a name, unless another member has the name without it. */
static void
settle_names(WeftTsdlParser *self, const char *place, WeftCtfMember *members, guint n_members)
{
    g_autoptr(GHashTable) written = n_members > 1 ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;

    for (guint i = 0; written != NULL && i < n_members; i++) {
        if (!g_hash_table_add(written, (gpointer)members[i].written_name))
            weft_tsdl_lexer_fail(&self->lexer, place, _("this type has two fields named \"%s\""), members[i].name);
    }
    for (guint i = 0; i < n_members; i++) {
        const char *name = members[i].written_name;

        if (name[0] == '_' && (written == NULL || !g_hash_table_contains(written, name + 1)))
            members[i].name = name + 1;
    }
}

static void
parse_members(WeftTsdlParser *self, const char *place, WeftCtfType *type)
{
    guint first = self->members->len;

    weft_tsdl_open_braces(self);
    while (!weft_tsdl_close_braces(self)) {
        if (accept_alias(self))
            continue;

        const WeftCtfType *base = weft_tsdl_parse_type(self);

        for (gboolean has_more = !weft_tsdl_token_is(&self->lexer.token, ";"); has_more;) {
            WeftTsdlToken name;
            WeftCtfMember member = {.type = parse_declarator(self, base, &name)};

            member.name = member.written_name = weft_tsdl_token_dup(&name, self->schema->arena);
            g_array_append_val(self->members, member);
            has_more = weft_tsdl_lexer_accept(&self->lexer, ",");
        }
        weft_tsdl_lexer_expect(&self->lexer, ";");
    }

    WeftCtfMember *members = &g_array_index(self->members, WeftCtfMember, first);

    type->n_members = self->members->len - first;
    settle_names(self, place, members, type->n_members);
    type->members = weft_arena_copy(self->schema->arena, members, type->n_members * sizeof *members);
    g_array_set_size(self->members, first);
}

static WeftTsdlToken
accept_name(WeftTsdlParser *self)
{
    return self->lexer.token.kind == WEFT_TSDL_WORD ? weft_tsdl_lexer_take(&self->lexer) : (WeftTsdlToken){.text = ""};
}

/* Adds a type that was written out, under @name if it has one. */
static const WeftCtfType *
add_named_type(WeftTsdlParser *self, const char *place, const char *prefix, const WeftTsdlToken *name,
               const WeftCtfType *draft)
{
    const WeftCtfType *type = add_type(self, place, draft);

    if (name->length > 0) {
        set_key(self, prefix, name);
        define_key(self, place, type);
    }
    return type;
}

static const WeftCtfType *
parse_compound(WeftTsdlParser *self, const char *place, WeftCtfKind kind)
{
    const char *prefix = kind == WEFT_CTF_STRUCT ? "struct " : "variant ";
    WeftTsdlLexer *lexer = &self->lexer;
    WeftTsdlToken name = accept_name(self);
    WeftCtfType type = {kind, .align = 1};

    if (kind == WEFT_CTF_VARIANT && weft_tsdl_lexer_accept(lexer, "<")) {
        WeftTsdlToken tag = weft_tsdl_parse_dotted_name(self);

        type.path = make_path(self, weft_tsdl_token_dup(&tag, self->schema->arena));
        weft_tsdl_lexer_expect(lexer, ">");
    }
    if (name.length == 0 || weft_tsdl_token_is(&lexer->token, "{")) {
        parse_members(self, place, &type);
    } else {
        const WeftCtfPath *path = type.path;

        set_key(self, prefix, &name);
        type = *look_up_key(self, place);
        type.path = path != NULL ? path : type.path;
        name.length = 0;
    }
    if (kind == WEFT_CTF_STRUCT && weft_tsdl_lexer_accept(lexer, "align")) {
        weft_tsdl_lexer_expect(lexer, "(");

        WeftTsdlValue value = weft_tsdl_parse_value(self);

        type.align = get_bit_count(self, &value);
        weft_tsdl_lexer_expect(lexer, ")");
    }
    return add_named_type(self, place, prefix, &name, &type);
}

static guint64
parse_label_bound(WeftTsdlParser *self)
{
    WeftTsdlValue value = weft_tsdl_parse_value(self);
    guint64 magnitude = weft_tsdl_value_get_unsigned(self, &(WeftTsdlValue){value.token});

    return value.is_negative ? -magnitude : magnitude;
}

static void
parse_labels(WeftTsdlParser *self, WeftCtfType *type)
{
    WeftTsdlLexer *lexer = &self->lexer;
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(WeftLabel));
    guint64 next = 0;

    weft_tsdl_lexer_expect(lexer, "{");
    while (lexer->token.kind == WEFT_TSDL_WORD || lexer->token.kind == WEFT_TSDL_STRING) {
        WeftTsdlToken name = weft_tsdl_lexer_take(lexer);
        WeftLabel label = {weft_tsdl_token_dup(&name, self->schema->arena), next, next};

        if (weft_tsdl_lexer_accept(lexer, "=")) {
            label.low = parse_label_bound(self);
            label.high = weft_tsdl_lexer_accept(lexer, "...") ? parse_label_bound(self) : label.low;
        }
        next = label.high + 1;
        g_array_append_val(labels, label);
        if (!weft_tsdl_lexer_accept(lexer, ","))
            break;
    }
    weft_tsdl_lexer_expect(lexer, "}");
    type->labels = weft_arena_copy(self->schema->arena, labels->data, labels->len * sizeof(WeftLabel));
    type->n_labels = labels->len;
}

static const WeftCtfType *
parse_enumeration(WeftTsdlParser *self, const char *place)
{
    WeftTsdlLexer *lexer = &self->lexer;
    WeftTsdlToken name = accept_name(self);
    WeftCtfType type;

    if (weft_tsdl_lexer_accept(lexer, ":")) {
        while (weft_tsdl_lexer_accept(lexer, "const"))
            continue;
        if (weft_tsdl_token_is(&lexer->token, "enum"))
            weft_tsdl_lexer_fail_expecting(lexer, _("an integer type"));
        type = *weft_tsdl_parse_type(self);
    } else if (weft_tsdl_token_is(&lexer->token, "{")) {
        g_string_assign(self->key, "int");
        type = *look_up_key(self, place);
    } else {
        set_key(self, "enum ", &name);
        return look_up_key(self, place);
    }
    if (type.kind != WEFT_CTF_INTEGER)
        weft_tsdl_lexer_fail(lexer, place, _("an enumeration must be an integer of at most 64 bits"));
    type.is_character = FALSE;
    parse_labels(self, &type);
    return add_named_type(self, place, "enum ", &name, &type);
}

const WeftCtfType *
weft_tsdl_parse_type(WeftTsdlParser *self)
{
    WeftTsdlLexer *lexer = &self->lexer;

    while (weft_tsdl_lexer_accept(lexer, "const"))
        continue;

    const char *place = lexer->token.text;

    if (weft_tsdl_lexer_accept(lexer, "integer"))
        return parse_number(self, place, WEFT_CTF_INTEGER);
    if (weft_tsdl_lexer_accept(lexer, "floating_point"))
        return parse_number(self, place, WEFT_CTF_FLOAT);
    if (weft_tsdl_lexer_accept(lexer, "string"))
        return parse_string(self);
    if (weft_tsdl_lexer_accept(lexer, "struct"))
        return parse_compound(self, place, WEFT_CTF_STRUCT);
    if (weft_tsdl_lexer_accept(lexer, "variant"))
        return parse_compound(self, place, WEFT_CTF_VARIANT);
    if (weft_tsdl_lexer_accept(lexer, "enum"))
        return parse_enumeration(self, place);
    parse_type_name(self);
    return look_up_key(self, place);
}
