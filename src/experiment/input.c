#include "input.h"

#include "errors.h"

#include <glib/gi18n.h>

void
weft_input_free(WeftInput *self)
{
    g_free(self->path);
    g_free(self->real_path);
    g_free(self->disk_path);
    g_free(self->name);
    g_free(self->host_id);
    g_free(self->trouble);
    g_clear_pointer(&self->store, weft_store_unref);
    g_clear_pointer(&self->own_store, weft_store_unref);
    g_free(self);
}

gboolean
weft_inputs_have_several_hosts(const GPtrArray *inputs)
{
    for (guint i = 1; i < inputs->len; i++) {
        if (!g_str_equal(((const WeftInput *)inputs->pdata[i])->host_id, ((const WeftInput *)*inputs->pdata)->host_id))
            return TRUE;
    }
    return FALSE;
}

/* The cache keeps a store on its own clock, but what is made from a shifted one has other times, and so another key. */
gboolean
weft_input_present(WeftInput *self, GError **error)
{
    gint64 shift_ns = self->user_shift_ns + self->clock_shift_ns;

    self->key = self->own_key;
    if (shift_ns != 0)
        weft_cache_key_add_number(&self->key, (guint64)shift_ns);
    if (self->own_store == NULL)
        return TRUE;

    WeftStore *shown =
        shift_ns != 0 ? weft_store_new_shifted(self->own_store, shift_ns) : weft_store_ref(self->own_store);

    if (shown == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("%s: the shift would put its events more than 146 years from the clock's zero"), self->path);
        return FALSE;
    }
    g_clear_pointer(&self->store, weft_store_unref);
    self->store = shown;
    return TRUE;
}

gboolean
weft_input_offer_store(WeftInput *self, WeftStore *store, GError **error)
{
    g_clear_pointer(&self->own_store, weft_store_unref);
    self->own_store = weft_store_ref(store);
    self->clock = weft_trace_clock_of_store(store);
    return weft_input_present(self, error);
}
