#include "filter-parser.h"
#include "filter-route.h"

#include <glib/gi18n.h>

gboolean
weft_filter_fail(WeftFilterSpan span, WeftFilterSpan *place, GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_USAGE, format, arguments));
    va_end(arguments);
    if (place != NULL)
        *place = span;
    return FALSE;
}

WeftFilter *
weft_filter_new(const char *text, WeftRange range, WeftFilterSpan *place, GError **error)
{
    gsize length = strlen(text);

    if (length > WEFT_FILTER_MAX_BYTES) {
        weft_filter_fail((WeftFilterSpan){WEFT_FILTER_MAX_BYTES, length}, place, error,
                         _("a filter may be at most %d bytes long"), WEFT_FILTER_MAX_BYTES);
        return NULL;
    }

    g_autoptr(WeftFilter) self = g_atomic_rc_box_new0(WeftFilter);

    self->arena = weft_arena_new();
    self->text = weft_arena_strdup(self->arena, text);
    self->tests = g_ptr_array_new();
    self->root = weft_filter_parse(self, range, place, error);
    return self->root != NULL ? g_steal_pointer(&self) : NULL;
}

WeftFilter *
weft_filter_ref(WeftFilter *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
clear_filter(gpointer data)
{
    WeftFilter *self = data;

    for (guint i = 0; i < self->tests->len; i++) {
        WeftTest *test = self->tests->pdata[i];

        g_clear_pointer(&test->regex, weft_regex_free);
    }
    g_ptr_array_unref(self->tests);
    weft_arena_free(self->arena);
}

void
weft_filter_unref(WeftFilter *self)
{
    g_atomic_rc_box_release_full(self, clear_filter);
}

const char *
weft_filter_get_text(const WeftFilter *self)
{
    return self->text;
}

gboolean
weft_filter_mentions(const WeftFilter *self, const char *name)
{
    for (guint i = 0; i < self->tests->len; i++) {
        const WeftTest *test = self->tests->pdata[i];

        if (g_str_equal(test->name, name))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_filter_may_read(const WeftFilter *self, const char *name)
{
    for (guint i = 0; i < self->tests->len; i++) {
        const WeftTest *test = self->tests->pdata[i];

        if (weft_filter_name_is_short_for(test->name, name) || weft_test_names_flag(test, name, WEFT_FILTER_BOOLEAN))
            return TRUE;
    }
    return weft_filter_mentions(self, name);
}
