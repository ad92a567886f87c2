#include "json-stream.h"

#include "reader.h"
#include "text-mark.h"

#define RELEASE_STEP (4u << 20)
#define MAX_PARTS (1u << 22)
#define MAX_TEXT_SIZE (1u << 28)
#define SLACK ((gsize)16)
#define RECORD_SEPARATOR '\x1e'
#define EVERY_BYTE(byte) (G_GUINT64_CONSTANT(0x0101010101010101) * (byte))

struct WeftJsonStream {
    const WeftInputFile *file;
    const char *start;
    const char *at;
    const char *end;
    const char *released;
    const char *recovered; /* where it last went on after an error */

    char closers[WEFT_JSON_MAX_DEPTH]; /* of what was entered */
    guint depth;
    gboolean is_at_first;
    gboolean is_at_value;
    gboolean is_cut_short;
    const char *problem; /* not yet translated */
    GString *key;

    /* Of one tree. Its parts point at each other, so when either is full it grows, and the value is read again. */
    WeftJson *parts;
    gsize n_parts;
    gsize max_parts;
    char *texts;
    gsize texts_size;
    gsize max_texts_size;

    const char *counted; /* lines are counted up to here */
    const char *line_start;
    guint64 line;
};

static const char too_many_parts[] = N_("a value has more than 4 million parts");
static const char too_much_text[] = N_("a value has more than 256 MiB of text");
static const char cut_short[] = N_("the JSON ends in the middle of a value");
static const char too_deep[] = N_("values are nested more than 256 deep");

WeftJsonStream *
weft_json_stream_new(const WeftInputFile *file)
{
    WeftJsonStream *self = g_new0(WeftJsonStream, 1);

    self->key = g_string_new(NULL);
    self->max_parts = 64;
    self->parts = g_new(WeftJson, self->max_parts);
    self->max_texts_size = 1024;
    self->texts = g_malloc(self->max_texts_size);
    weft_json_stream_set_text(self, file != NULL ? (const char *)file->data : "", file != NULL ? file->size : 0);
    self->file = file;
    return self;
}

void
weft_json_stream_free(WeftJsonStream *self)
{
    g_string_free(self->key, TRUE);
    g_free(self->parts);
    g_free(self->texts);
    g_free(self);
}

void
weft_json_stream_set_text(WeftJsonStream *self, const char *text, gsize length)
{
    self->file = NULL;
    self->start = self->counted = self->line_start = text;
    self->end = text + length;
    self->line = 1;
    weft_json_stream_seek(self, 0);
}

void
weft_json_stream_seek(WeftJsonStream *self, gsize offset)
{
    if (offset == 0 && self->end - self->start >= 3 && memcmp(self->start, WEFT_UTF8_MARK, 3) == 0)
        offset = 3;
    self->at = self->released = self->recovered = self->start + MIN(offset, (gsize)(self->end - self->start));
    self->depth = 0;
    self->is_at_first = TRUE;
    self->is_at_value = self->is_cut_short = FALSE;
    self->problem = NULL;
}

static void
release(const WeftJsonStream *self, const char *start, const char *end)
{
    if (self->file != NULL)
        weft_input_file_release(self->file, (const guint8 *)start, (const guint8 *)end);
}

static inline void
release_behind(WeftJsonStream *self, const char *at)
{
    if (G_UNLIKELY(at - self->released > RELEASE_STEP)) {
        release(self, self->released, at);
        self->released = at;
    }
}

/* The functions that parse take where to start, and return where they ended, or NULL from here. */
static const char *
fail(WeftJsonStream *self, const char *at, const char *problem)
{
    self->at = at;
    self->is_cut_short = at == self->end;
    self->problem = self->is_cut_short ? cut_short : problem;
    return NULL;
}

static inline const char *
skip_space(const WeftJsonStream *self, const char *at)
{
    while (at < self->end && (guchar)*at <= ' ' &&
           (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t' || *at == RECORD_SEPARATOR))
        at++;
    return at;
}

static inline char
peek(const WeftJsonStream *self, const char *at)
{
    return at < self->end ? *at : '\0';
}

void
weft_json_stream_skip_comments(WeftJsonStream *self)
{
    if (self->is_at_value || self->problem != NULL)
        return;
    for (const char *at; at = skip_space(self, self->at), at < self->end && (*at == '/' || *at == '#' || *at == '`');)
        self->at = memchr(at, '\n', (gsize)(self->end - at)) ?: self->end;
}

static inline guint64
load_word(const char *at)
{
    guint64 word;

    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* The lowest bit that is set is in the first quote or backslash of eight bytes. */
static inline guint64
mark_special(const char *at)
{
    guint64 quotes = load_word(at) ^ EVERY_BYTE('"');
    guint64 slashes = load_word(at) ^ EVERY_BYTE('\\');

    return (((quotes - EVERY_BYTE(1)) & ~quotes) | ((slashes - EVERY_BYTE(1)) & ~slashes)) & EVERY_BYTE(0x80);
}

/* The first quote or backslash, or @end. */
static inline const char *
find_special(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        guint64 found = mark_special(at);

        if (found != 0)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* From after the opening quote to the closing one. */
static inline const char *
find_string_end(WeftJsonStream *self, const char *at, gboolean *has_escapes)
{
    while (at = find_special(at, self->end), peek(self, at) != '"') {
        if (self->end - at < 2)
            return fail(self, self->end, cut_short);
        *has_escapes = TRUE;
        at += 2;
    }
    return at;
}

/* The code of "\uXXXX", or 0. */
static gunichar
read_code(const char *at, const char *end)
{
    gunichar code = 0;

    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return 0;
    for (guint i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        code = code << 4 | (gunichar)g_ascii_xdigit_value(at[i]);
    }
    return code != 0 ? code : 0xfffd;
}

/* Never writes more than it reads. An escape that JSON does not have stays as it is. NULs at the end only pad the text,
 * and are dropped. Returns the length. */
static gsize
unescape(const char *at, const char *end, char *out)
{
    static const char letters[] = "\"\\/bfnrt";
    char *start = out, *padding = NULL;

    while (at < end) {
        padding = *at == '\\' && end - at >= 6 && memcmp(at, "\\u0000", 6) == 0 ? padding ?: out : NULL;

        const char *letter = *at == '\\' && end - at > 1 ? memchr(letters, at[1], sizeof letters - 1) : NULL;
        gunichar code = *at == '\\' ? read_code(at, end) : 0;

        if (letter != NULL) {
            *out++ = "\"\\/\b\f\n\r\t"[letter - letters];
            at += 2;
        } else if (code != 0) {
            gunichar low = read_code(at += 6, end);

            if (code >> 10 == 0x36 && low >> 10 == 0x37) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
                at += 6;
            }
            out += g_unichar_to_utf8(code >> 11 == 0x1b ? 0xfffd : code, out);
        } else {
            *out++ = *at++;
        }
    }
    return (gsize)((padding ?: out) - start);
}

/* NULL if there is no room. */
static inline const char *
keep_text(WeftJsonStream *self, const char *at, const char *end, gboolean has_escapes)
{
    gsize length = (gsize)(end - at);
    char *text = self->texts + self->texts_size;

    if (G_UNLIKELY(self->texts_size + length + SLACK >= self->max_texts_size))
        return fail(self, at, too_much_text);
    if (G_UNLIKELY(has_escapes))
        length = unescape(at, end, text);
    else if (length <= 16 && self->end - at >= 16)
        memcpy(text, at, 16); /* two moves, not a call */
    else
        memcpy(text, at, length);
    text[length] = '\0';
    self->texts_size += length + 1;
    return text;
}

static __attribute__((noinline)) const char *
parse_any_string(WeftJsonStream *self, const char *at, const char **text)
{
    gboolean has_escapes = FALSE;
    const char *end = find_string_end(self, at + 1, &has_escapes);

    return end != NULL && (*text = keep_text(self, at + 1, end, has_escapes)) != NULL ? end + 1 : NULL;
}

/* Most strings, and nearly all keys, end within a word. */
__attribute__((always_inline)) static inline const char *
parse_string(WeftJsonStream *self, const char *at, const char **text)
{
    gsize size = self->texts_size;
    guint64 found = self->end - at > 8 && size + 2 * SLACK < self->max_texts_size ? mark_special(at + 1) : 0;
    gsize length = found != 0 ? (gsize)__builtin_ctzll(found) / 8 : 0;

    if (found == 0 || at[1 + length] != '"')
        return parse_any_string(self, at, text);

    char *copy = memcpy(self->texts + size, at + 1, 8);

    copy[length] = '\0';
    self->texts_size = size + length + 1;
    *text = copy;
    return at + length + 2;
}

static inline const char *
skip_digits(const WeftJsonStream *self, const char *at)
{
    for (; self->end - at >= 8; at += 8) {
        guint64 values = load_word(at) ^ EVERY_BYTE('0');
        guint64 others = ((values + EVERY_BYTE(0x80 - 10)) | values) & EVERY_BYTE(0x80);

        if (others != 0)
            return at + __builtin_ctzll(others) / 8;
    }
    while (at < self->end && (guchar)(*at - '0') < 10)
        at++;
    return at;
}

/* @at itself if no number starts there. */
static inline const char *
skip_number(const WeftJsonStream *self, const char *at)
{
    const char *digits = at + (peek(self, at) == '-');
    const char *end = skip_digits(self, digits);

    if (end == digits)
        return at;
    if (peek(self, end) == '.')
        end = skip_digits(self, end + 1);
    if ((peek(self, end) | 0x20) == 'e')
        end = skip_digits(self, end + 1 + (peek(self, end + 1) == '-' || peek(self, end + 1) == '+'));
    return end;
}

static const char *
skip_word(WeftJsonStream *self, const char *at, WeftJsonKind *kind)
{
    static const struct {
        const char *text;
        WeftJsonKind kind;
    } words[] = {
        {"true", WEFT_JSON_BOOLEAN}, {"false", WEFT_JSON_BOOLEAN},   {"null", WEFT_JSON_NULL},
        {"NaN", WEFT_JSON_NUMBER},   {"Infinity", WEFT_JSON_NUMBER}, {"-Infinity", WEFT_JSON_NUMBER},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = MIN(strlen(words[i].text), (gsize)(self->end - at));

        if (memcmp(at, words[i].text, length) == 0) {
            *kind = words[i].kind;
            return words[i].text[length] == '\0' ? at + length : fail(self, self->end, cut_short);
        }
    }
    return fail(self, at, N_("a JSON value was expected"));
}

static inline const char *
skip_scalar(WeftJsonStream *self, const char *at, WeftJsonKind *kind)
{
    const char *end = skip_number(self, at);

    *kind = WEFT_JSON_NUMBER;
    return end != at ? end : skip_word(self, at, kind);
}

static inline const char *
skip_colon(WeftJsonStream *self, const char *at)
{
    at = skip_space(self, at);
    return peek(self, at) == ':' ? skip_space(self, at + 1) : fail(self, at, N_("a colon was expected"));
}

/* From after a value to the next, or to @closer. */
static inline const char *
skip_comma(WeftJsonStream *self, const char *at, char closer)
{
    at = skip_space(self, at);
    if (peek(self, at) == ',')
        return skip_space(self, at + 1);
    return peek(self, at) == closer ? at : fail(self, at, N_("a comma or a closing bracket was expected"));
}

static inline gboolean
expect_key(WeftJsonStream *self, const char *at)
{
    return peek(self, at) == '"' || fail(self, at, N_("a name in quotes was expected")) != NULL;
}

static const char *parse_children(WeftJsonStream *self, const char *at, WeftJson *parent, guint depth);

__attribute__((always_inline)) static inline const char *
parse_value(WeftJsonStream *self, const char *at, WeftJson *value, guint depth)
{
    char first = peek(self, at);

    value->place = (gsize)(at - self->start);
    if (first == '"') {
        value->kind = WEFT_JSON_STRING;
        return parse_string(self, at, &value->text);
    }
    if (first == '{' || first == '[') {
        value->kind = first == '{' ? WEFT_JSON_OBJECT : WEFT_JSON_ARRAY;
        return depth < WEFT_JSON_MAX_DEPTH ? parse_children(self, at, value, depth + 1) : fail(self, at, too_deep);
    }

    const char *end = skip_scalar(self, at, &value->kind);

    if (end == NULL || value->kind == WEFT_JSON_NULL)
        return end;
    return (value->text = keep_text(self, at, end, FALSE)) != NULL ? end : NULL;
}

static const char *
parse_children(WeftJsonStream *self, const char *at, WeftJson *parent, guint depth)
{
    char closer = parent->kind == WEFT_JSON_OBJECT ? '}' : ']';
    WeftJson **link = &parent->first;

    for (at = skip_space(self, at + 1); peek(self, at) != closer; parent->n_children++) {
        if (G_UNLIKELY(self->n_parts == self->max_parts))
            return fail(self, at, too_many_parts);

        WeftJson *child = *link = &self->parts[self->n_parts++];

        *child = (WeftJson){.text = ""};
        link = &child->next;
        if (closer == '}' && (!expect_key(self, at) || (at = parse_string(self, at, &child->key)) == NULL ||
                              (at = skip_colon(self, at)) == NULL))
            return NULL;
        if ((at = parse_value(self, at, child, depth)) == NULL || (at = skip_comma(self, at, closer)) == NULL)
            return NULL;
    }
    return at + 1;
}

/* Makes the room whose lack was the problem, if it was and there may be more. */
static gboolean
grow(WeftJsonStream *self)
{
    if (self->problem == too_many_parts && self->max_parts < MAX_PARTS) {
        g_free(self->parts);
        self->parts = g_new(WeftJson, self->max_parts *= 4);
    } else if (self->problem == too_much_text && self->max_texts_size < MAX_TEXT_SIZE) {
        g_free(self->texts);
        self->texts = g_malloc(self->max_texts_size *= 4);
    } else {
        return FALSE;
    }
    self->problem = NULL;
    return TRUE;
}

const WeftJson *
weft_json_stream_read(WeftJsonStream *self)
{
    const char *start = self->at;

    if (!self->is_at_value)
        return NULL;
    self->is_at_value = FALSE;
    do {
        self->n_parts = 1;
        self->texts_size = 0;
        self->parts[0] = (WeftJson){.text = ""};

        const char *end = parse_value(self, start, self->parts, 0);

        if (end != NULL) {
            self->at = end;
            return self->parts;
        }
    } while (grow(self));
    return NULL;
}

/* Within arrays and objects it only counts brackets. */
static const char *
skip_value(WeftJsonStream *self, const char *at)
{
    WeftJsonKind kind;
    gboolean has_escapes = FALSE;
    gsize depth = 0;

    if (*at != '"' && *at != '[' && *at != '{')
        return skip_scalar(self, at, &kind);
    do {
        if (at == self->end)
            return fail(self, at, cut_short);
        if (*at == '"' && (at = find_string_end(self, at + 1, &has_escapes)) == NULL)
            return NULL;
        depth += *at == '[' || *at == '{';
        depth -= *at == ']' || *at == '}';
        release_behind(self, ++at);
    } while (depth > 0);
    return at;
}

static const char *
read_key(WeftJsonStream *self, const char *at)
{
    gboolean has_escapes = FALSE;
    const char *end = expect_key(self, at) ? find_string_end(self, at + 1, &has_escapes) : NULL;

    if (end == NULL)
        return NULL;
    g_string_set_size(self->key, (gsize)(end - at));
    g_string_truncate(self->key, unescape(at + 1, end, self->key->str));
    at = skip_colon(self, end + 1);
    return at == self->end ? fail(self, at, cut_short) : at;
}

gboolean
weft_json_stream_next(WeftJsonStream *self)
{
    const char *at = self->is_at_value ? skip_value(self, self->at) : self->at;
    char closer = self->depth > 0 ? self->closers[self->depth - 1] : '\0';

    self->is_at_value = FALSE;
    g_string_truncate(self->key, 0);
    if (self->problem != NULL)
        return FALSE;
    release_behind(self, at);
    at = skip_space(self, at);
    if (at < self->end && self->depth > 0 && !self->is_at_first && (at = skip_comma(self, at, closer)) == NULL)
        return FALSE;
    self->is_at_first = FALSE;
    self->at = at;
    if (at == self->end) {
        self->is_cut_short |= self->depth > 0;
        self->depth -= self->depth > 0;
        return FALSE;
    }
    if (self->depth > 0 && *at == closer) {
        self->at++;
        self->depth--;
        return FALSE;
    }
    if (closer == '}' && (at = read_key(self, at)) == NULL)
        return FALSE;
    self->at = at;
    self->is_at_value = TRUE;
    return TRUE;
}

const char *
weft_json_stream_get_key(const WeftJsonStream *self)
{
    return self->key->str;
}

gboolean
weft_json_stream_enter(WeftJsonStream *self, WeftJsonKind kind)
{
    if (!self->is_at_value || *self->at != (kind == WEFT_JSON_OBJECT ? '{' : '['))
        return FALSE;
    self->is_at_value = FALSE;
    if (self->depth == WEFT_JSON_MAX_DEPTH)
        return fail(self, self->at, too_deep) != NULL;
    self->closers[self->depth++] = kind == WEFT_JSON_OBJECT ? '}' : ']';
    self->at++;
    self->is_at_first = TRUE;
    return TRUE;
}

gboolean
weft_json_stream_recover(WeftJsonStream *self)
{
    char last = '\0'; /* the last two that are not spaces */
    char before = '\0';

    /* An object just where a comma is missing is whole. */
    for (const char *at = self->at; self->problem != NULL && at < self->end; release_behind(self, ++at)) {
        if (*at == '{' && (at == self->at || last == '\n' || (last == ',' && before == '}')) && at > self->recovered) {
            self->at = self->recovered = at;
            self->problem = NULL;
            self->is_at_first = TRUE;
            return TRUE;
        }
        if (*at != ' ' && *at != '\t' && *at != '\r') {
            before = last;
            last = *at;
        }
    }
    return FALSE;
}

const char *
weft_json_stream_get_problem(const WeftJsonStream *self)
{
    return self->problem != NULL ? _(self->problem) : NULL;
}

gboolean
weft_json_stream_check(WeftJsonStream *self, GError **error)
{
    if (self->problem == NULL)
        return TRUE;

    guint64 column = 0;
    guint64 line = weft_json_stream_find_line(self, weft_json_stream_get_offset(self), &column);

    return weft_reader_fail(error, _("line %s, column %s: %s"), WEFT_DIGITS(line), WEFT_DIGITS(column),
                            _(self->problem));
}

gboolean
weft_json_stream_is_cut_short(const WeftJsonStream *self)
{
    return self->is_cut_short;
}

gsize
weft_json_stream_get_offset(const WeftJsonStream *self)
{
    return (gsize)(self->at - self->start);
}

guint64
weft_json_stream_find_line(WeftJsonStream *self, gsize offset, guint64 *column)
{
    const char *place = self->start + MIN(offset, (gsize)(self->end - self->start));

    if (place < self->line_start) {
        self->counted = self->line_start = self->start;
        self->line = 1;
    }
    while (self->counted < place) {
        const char *end = self->counted + MIN((gsize)(place - self->counted), RELEASE_STEP);

        for (const char *at = self->counted; (at = memchr(at, '\n', (gsize)(end - at))) != NULL; self->line++)
            self->line_start = ++at;
        if (end < place)
            release(self, self->counted, end);
        self->counted = end;
    }
    if (column != NULL)
        *column = (guint64)(place - self->line_start) + 1;
    return self->line;
}
