#include "filter-literal.h"

#include "time-text.h"

/* Moves @at past one character or escape. A backslash before any other letter stands for itself. */
static char
read_character(const char **at, gboolean *is_escaped)
{
    static const char letters[] = "nrt";
    const char *text = *at;

    *is_escaped = text[0] == '\\';
    *at += 1;
    if (!*is_escaped || text[1] == '\0')
        return text[0];
    if (text[1] == 'x' && g_ascii_isxdigit(text[2]) && g_ascii_isxdigit(text[3]) && strncmp(text + 2, "00", 2) != 0) {
        *at += 3;
        return (char)(g_ascii_xdigit_value(text[2]) << 4 | g_ascii_xdigit_value(text[3]));
    }

    const char *letter = strchr(letters, text[1]);

    if (letter == NULL && !g_ascii_ispunct(text[1]))
        return text[0];
    *at += 1;
    return letter != NULL ? "\n\r\t"[letter - letters] : text[1];
}

/* In the glob, a backslash makes the next byte stand for itself. */
static void
read_text(WeftLiteral *self, WeftArena *arena, const char *typed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) glob = g_string_new(NULL);
    gboolean has_wildcard = FALSE;

    for (const char *at = typed; *at != '\0';) {
        gboolean is_escaped;
        char character = read_character(&at, &is_escaped);

        if (is_escaped)
            g_string_append_c(glob, '\\');
        else
            has_wildcard |= character == '*' || character == '?';
        g_string_append_c(glob, character);
        g_string_append_c(text, character);
    }
    self->text = weft_arena_strdup(arena, text->str);
    self->glob = has_wildcard ? weft_arena_strdup(arena, glob->str) : NULL;
}

static gboolean
parse_time(const char *text, WeftRange range, WeftNumber *number)
{
    gint64 time_ns;

    if (*text != '+' && weft_number_parse(text, number))
        return TRUE;
    if ((*text != '+' && !g_ascii_isdigit(*text)) || !weft_time_parse(text, range, &time_ns, NULL))
        return FALSE;
    *number = weft_number_of_integer(time_ns);
    return TRUE;
}

WeftLiteral
weft_literal_read(WeftArena *arena, const char *typed, gboolean allows_range, WeftRange range)
{
    const char *dots = allows_range ? strstr(typed, "..") : NULL;
    g_autofree char *low = dots != NULL ? g_strndup(typed, (gsize)(dots - typed)) : g_strdup(typed);
    const char *high = dots != NULL ? dots + 2 : typed;
    WeftLiteral self = {0};
    WeftNumberRange bounds;

    read_text(&self, arena, typed);
    if (weft_number_parse(low, &bounds.low) && weft_number_parse(high, &bounds.high))
        self.number = weft_arena_copy(arena, &bounds, sizeof bounds);
    if (parse_time(low, range, &bounds.low) && parse_time(high, range, &bounds.high))
        self.time = weft_arena_copy(arena, &bounds, sizeof bounds);
    self.may_lack_plus = self.number != NULL && self.time != NULL && self.time->high.floor < range.start_ns &&
                         g_ascii_isdigit(*high) && high[strspn(high, "0123456789")] != '\0';
    return self;
}

static const char *
skip_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* Only the latest star is ever tried again, so this takes at most the product of the lengths. */
static gboolean
fits_glob(const char *glob, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;

    while (*text != '\0') {
        if (*glob == '*') {
            after_star = ++glob;
            retry = text;
            if (*glob == '\0')
                return TRUE;
        } else if (*glob == '?') {
            glob++;
            text = skip_character(text);
        } else if (glob[*glob == '\\'] == *text) {
            glob += 1 + (*glob == '\\');
            text++;
        } else if (after_star != NULL) {
            glob = after_star;
            text = retry = skip_character(retry);
        } else {
            return FALSE;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

gboolean
weft_literal_fits(const WeftLiteral *self, const char *text)
{
    return self->glob != NULL ? fits_glob(self->glob, text) : *self->text == *text && strcmp(self->text, text) == 0;
}
