#include "live-intake.h"

#include "errors.h"
#include "live-address.h"
#include "live-session.h"

#include <glib/gi18n.h>

/* Takes @path. */
static void
add_input(WeftLiveIntake *self, WeftLiveSession *session, const WeftLiveArrivals *arrivals, guint index, char *path)
{
    WeftStore *store = arrivals->stores->pdata[index];
    const WeftTraceInfo *info = weft_store_get_info(store);
    WeftInput *input = g_new(WeftInput, 1);

    *input = (WeftInput){
        .path = path,
        .real_path = g_strdup(path),
        .disk_path = g_strdup(path),
        .host_id = g_strdup(*info->clock_id != '\0' ? info->clock_id : info->host_name),
        .is_kernel = g_strcmp0(weft_store_get_environment(store, "domain"), "kernel") == 0,
        .source = index,
        .size = weft_store_get_n_events(store),
        .is_settled = arrivals->is_over || weft_store_is_complete(store),
        .was_cached = TRUE,
        .own_store = weft_store_ref(store),
        .own_key = weft_live_session_get_key(session, index),
        .clock = weft_trace_clock_of_store(store),
        .session = session,
        .is_partial = !weft_store_is_complete(store),
    };
    if (input->is_partial)
        weft_cache_key_add_text(&input->own_key, "partial");
    g_ptr_array_add(self->inputs, input);
}

/* NULL for a file, and for a session that was named before. */
static WeftLiveSession *
get_session(const WeftLiveIntake *self, guint path)
{
    for (guint i = 0; i < path; i++) {
        if (g_str_equal(self->request->paths[i], self->request->paths[path]))
            return NULL;
    }
    return weft_path_is_live(self->request->paths[path])
               ? weft_live_set_find(self->request->live, self->request->paths[path])
               : NULL;
}

static guint
count_changes(const WeftLiveArrivals *arrivals)
{
    guint count = arrivals->stores->len + (arrivals->is_over ? 1 : 0);

    for (guint i = 0; i < arrivals->stores->len; i++)
        count += weft_store_is_complete(arrivals->stores->pdata[i]) ? 1 : 0;
    return count;
}

static gboolean
has_buffers_by_process(const GPtrArray *stores)
{
    return stores->len > 0 && weft_store_get_environment(stores->pdata[stores->len - 1], "vpid") != NULL;
}

gboolean
weft_live_intake_list(WeftLiveIntake *self, GPtrArray *warnings, GError **error)
{
    const char *failure = NULL;

    for (guint i = 0; self->request->paths[i] != NULL && failure == NULL; i++) {
        WeftLiveSession *session = get_session(self, i);
        WeftLiveStatus status = {0};

        if (session == NULL)
            continue;

        g_auto(WeftLiveArrivals) arrivals = weft_live_session_dup_arrivals(session);

        self->n_changes += count_changes(&arrivals);
        for (guint k = 0; k < arrivals.stores->len; k++) {
            char *path = weft_live_session_dup_trace_path(session, arrivals.stores, k);

            if (path != NULL)
                add_input(self, session, &arrivals, k, path);
        }
        weft_live_session_add_status(session, &status);
        if (arrivals.trouble != NULL)
            g_ptr_array_add(warnings, g_strdup(arrivals.trouble));
        if (arrivals.gap != NULL)
            g_ptr_array_add(warnings, g_strdup(arrivals.gap));
        if (has_buffers_by_process(arrivals.stores))
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("%s: with buffers by process, LTTng does not send a viewer all that a "
                                              "process records as it starts and ends; --buffers-uid does"),
                                            self->request->paths[i]));
        failure = status.has_failed ? arrivals.trouble : NULL;
    }
    if (failure == NULL && self->inputs->len == 0 && warnings->len > 0)
        failure = warnings->pdata[0];
    if (failure != NULL)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, failure);
    return failure == NULL;
}

WeftLiveNews
weft_live_intake_catch_up(WeftLiveIntake *self)
{
    WeftLiveNews news = WEFT_LIVE_NOTHING_NEW;
    guint n_changes = 0;

    for (guint i = 0; self->request->paths[i] != NULL; i++) {
        WeftLiveSession *session = get_session(self, i);

        if (session == NULL)
            continue;

        g_auto(WeftLiveArrivals) arrivals = weft_live_session_dup_arrivals(session);

        n_changes += count_changes(&arrivals);
        for (guint k = 0; k < self->inputs->len; k++) {
            WeftInput *input = self->inputs->pdata[k];
            WeftStore *store = input->session == session ? arrivals.stores->pdata[input->source] : NULL;

            if (store != NULL && store != input->own_store && weft_input_offer_store(input, store, NULL))
                news = WEFT_LIVE_GROWN;
        }
    }
    return n_changes != self->n_changes ? WEFT_LIVE_OTHER_TRACES : news;
}
