#include "text-file.h"

#include "errors.h"
#include "text-mark.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

/* Twice what the language allows, so that a file just over that can still be cut down. */
#define MAX_BYTES (8 << 20)

gboolean
weft_text_file_read(const char *path, GBytes **bytes, GError **error)
{
    struct stat about;
    char *contents;
    gsize size;

    *bytes = NULL;
    if (stat(path, &about) != 0)
        return errno == ENOENT || weft_error_set_from_errno(error, errno, path);
    if (!S_ISREG(about.st_mode) || about.st_size > MAX_BYTES) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    S_ISREG(about.st_mode) ? _("%s is too large to edit here") : _("%s is not a plain file"), path);
        return FALSE;
    }
    if (!g_file_get_contents(path, &contents, &size, error))
        return FALSE;
    *bytes = g_bytes_new_take(contents, size);
    return TRUE;
}

gboolean
weft_text_file_write(const char *path, GBytes *bytes, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    gsize size;
    const char *contents = g_bytes_get_data(bytes, &size);

    if (g_mkdir_with_parents(folder, 0700) != 0)
        return weft_error_set_from_errno(error, errno, folder);

    /* Unlike g_file_set_contents(), this follows a link and keeps the permissions. */
    return g_file_replace_contents(file, size > 0 ? contents : "", size, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL,
                                   error);
}

static const char *
guess_charset(const char *data, gsize size)
{
    const char *marked = weft_text_find_utf16_mark(data, size);

    if (marked != NULL)
        return marked;
    if (size >= 2 && memcmp(data, "<\0", 2) == 0)
        return "UTF-16LE";
    if (size >= 2 && memcmp(data, "\0<", 2) == 0)
        return "UTF-16BE";
    return g_utf8_validate_len(data, size, NULL) ? NULL : "ISO-8859-1";
}

static gboolean
has_only_crlf(const char *text)
{
    for (const char *at = strchr(text, '\n'); at != NULL; at = strchr(at + 1, '\n')) {
        if (at == text || at[-1] != '\r')
            return FALSE;
    }
    return strchr(text, '\n') != NULL;
}

static char *
dup_replaced(const char *text, const char *old, const char *new)
{
    g_auto(GStrv) parts = g_strsplit(text, old, -1);

    return g_strjoinv(new, parts);
}

char *
weft_text_decode(GBytes *bytes, WeftTextForm *form, GError **error)
{
    gsize size = g_bytes_get_size(bytes), length = size;
    const char *data = size > 0 ? g_bytes_get_data(bytes, NULL) : "";
    const char *charset = guess_charset(data, size);
    g_autofree char *text =
        charset != NULL ? g_convert(data, (gssize)size, "UTF-8", charset, NULL, &length, NULL) : g_strndup(data, size);

    if (text == NULL || strlen(text) != length) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the file is not text"));
        return NULL;
    }
    *form = (WeftTextForm){charset, g_str_has_prefix(text, WEFT_UTF8_MARK), has_only_crlf(text)};

    const char *body = text + weft_text_measure_mark(text);

    return form->has_crlf ? dup_replaced(body, "\r\n", "\n") : g_strdup(body);
}

GBytes *
weft_text_encode(const char *text, WeftTextForm form, GError **error)
{
    g_autofree char *body = form.has_crlf ? dup_replaced(text, "\n", "\r\n") : g_strdup(text);
    g_autofree char *whole = g_strconcat(form.has_mark ? WEFT_UTF8_MARK : "", body, NULL);
    gsize size = strlen(whole);
    char *data =
        form.charset != NULL ? g_convert(whole, -1, form.charset, "UTF-8", NULL, &size, NULL) : g_steal_pointer(&whole);

    if (data == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("the file is in %s, which lacks a character of the text; write it as &#number;"), form.charset);
        return NULL;
    }
    return g_bytes_new_take(data, size);
}
