#include "live-sessions.h"

#include "reader.h"

#define MAX_LISTED 16

/* NULL on failure. */
static const bt_value *
query_sessions(const WeftBabeltrace *bt, const bt_plugin *ctf, const char *relay)
{
    const bt_component_class_source *class = bt->plugin_borrow_source_component_class_by_name_const(ctf, "lttng-live");
    bt_value *parameters = bt->value_map_create();
    const bt_value *sessions = NULL;

    bt->value_map_insert_string_entry(parameters, "url", relay);

    bt_query_executor *query =
        bt->query_executor_create(bt_component_class_source_as_component_class_const(class), "sessions", parameters);

    if (query != NULL && bt->query_executor_query(query, &sessions) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK)
        sessions = NULL;
    bt->query_executor_put_ref(query);
    bt->value_put_ref(parameters);
    return sessions;
}

static gboolean
find_session(const WeftBabeltrace *bt, const bt_value *sessions, const char *url, GError **error)
{
    g_autoptr(GString) others = g_string_new(NULL);

    for (guint64 i = 0; i < bt->value_array_get_length(sessions); i++) {
        const bt_value *session = bt->value_array_borrow_element_by_index_const(sessions, i);
        const char *its_url = bt->value_string_get(bt->value_map_borrow_entry_value_const(session, "url"));

        if (g_str_equal(its_url, url))
            return bt->value_integer_unsigned_get(bt->value_map_borrow_entry_value_const(session, "client-count")) ==
                       0 ||
                   weft_reader_fail(error, _("another viewer is following this session, and LTTng allows only one"));
        if (i <= MAX_LISTED)
            g_string_append_printf(others, "%s%s", i > 0 ? ", " : "", i < MAX_LISTED ? its_url : "…");
    }
    if (others->len > 0)
        return weft_reader_fail(error, _("this names no live session; the relay daemon has: %s"), others->str);
    return weft_reader_fail(error, _("the relay daemon has no live session; make one with “lttng create --live”, "
                                     "enable its events and start it"));
}

gboolean
weft_live_sessions_check(const WeftBabeltrace *bt, const char *relay, const char *url, GError **error)
{
    const bt_plugin *ctf = weft_babeltrace_find_plugin(bt, "ctf");
    const bt_value *sessions = ctf != NULL ? query_sessions(bt, ctf, relay) : NULL;
    g_autofree char *cause = sessions == NULL ? weft_babeltrace_dup_cause(bt) : NULL;
    gboolean is_free = sessions != NULL
                           ? find_session(bt, sessions, url, error)
                           : weft_reader_fail(error, _("lttng-relayd cannot be reached there (%s)"), cause);

    bt->value_put_ref(sessions);
    bt->plugin_put_ref(ctf);
    return is_free;
}
