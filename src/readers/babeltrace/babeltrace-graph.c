#include "babeltrace-graph.h"

#include "reader.h"

typedef struct {
    const WeftBabeltrace *bt;
    WeftBabeltraceFunc func;
    gpointer user_data;
    WeftBabeltracePause pause; /* or NULL */
} Sink;

static bt_graph_simple_sink_component_consume_func_status
consume(bt_message_iterator *iterator, void *data)
{
    const Sink *sink = data;
    bt_message_array_const messages;
    guint64 count = 0;
    gboolean goes_on = TRUE;
    bt_message_iterator_next_status status = sink->bt->message_iterator_next(iterator, &messages, &count);
    gboolean is_idle = status == BT_MESSAGE_ITERATOR_NEXT_STATUS_AGAIN && sink->pause != NULL;

    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && !is_idle)
        return status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END
                                                             : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
    for (guint64 i = 0; !is_idle && i < count; i++) {
        goes_on = goes_on && sink->func(messages[i], sink->user_data);
        sink->bt->message_put_ref(messages[i]);
    }
    goes_on = goes_on && (sink->pause == NULL || sink->pause(is_idle, sink->user_data));
    return goes_on ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK
                   : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
}

static const bt_component_source *
add_source(const WeftBabeltrace *bt, bt_graph *graph, const bt_plugin *ctf, const WeftSource *source)
{
    bt_value *parameters = bt->value_map_create();
    const bt_component_source *component = NULL;
    bt_value *inputs;

    bt->value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    for (GStrv file = source->files; *file != NULL; file++) {
        g_autofree char *folder = g_str_has_suffix(*file, "/metadata") ? g_path_get_dirname(*file) : NULL;

        if (folder != NULL)
            bt->value_array_append_string_element(inputs, folder);
    }
    bt->graph_add_source_component(graph, bt->plugin_borrow_source_component_class_by_name_const(ctf, "fs"), "source",
                                   parameters, BT_LOGGING_LEVEL_NONE, &component);
    bt->value_put_ref(parameters);
    return component;
}

static gboolean
connect_and_run(const WeftBabeltrace *bt, bt_graph *graph, const bt_component_source *source, const bt_plugin *utils,
                Sink *data)
{
    const bt_component_filter *muxer;
    const bt_component_sink *sink;

    if (source == NULL ||
        bt->graph_add_filter_component(graph, bt->plugin_borrow_filter_component_class_by_name_const(utils, "muxer"),
                                       "muxer", NULL, BT_LOGGING_LEVEL_NONE, &muxer) != 0 ||
        bt->graph_add_simple_sink_component(graph, "sink", NULL, consume, NULL, data, &sink) != 0)
        return FALSE;
    for (guint64 i = 0; i < bt->component_source_get_output_port_count(source); i++) {
        if (bt->graph_connect_ports(graph, bt->component_source_borrow_output_port_by_index_const(source, i),
                                    bt->component_filter_borrow_input_port_by_index_const(muxer, i), NULL) != 0)
            return FALSE;
    }
    return bt->graph_connect_ports(graph, bt->component_filter_borrow_output_port_by_index_const(muxer, 0),
                                   bt->component_sink_borrow_input_port_by_index_const(sink, 0), NULL) == 0 &&
           bt->graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
}

gboolean
weft_babeltrace_run(const WeftBabeltrace *bt, const WeftSource *source, WeftBabeltraceFunc func, gpointer user_data,
                    GError **error)
{
    const bt_plugin *ctf = weft_babeltrace_find_plugin(bt, "ctf");
    const bt_plugin *utils = ctf != NULL ? weft_babeltrace_find_plugin(bt, "utils") : NULL;
    bt_graph *graph = utils != NULL ? bt->graph_create(0) : NULL;
    Sink sink = {bt, func, user_data};
    gboolean has_run =
        (graph != NULL && connect_and_run(bt, graph, add_source(bt, graph, ctf, source), utils, &sink)) ||
        weft_babeltrace_fail(bt, source->path, error);

    func(NULL, user_data);
    bt->graph_put_ref(graph);
    bt->plugin_put_ref(utils);
    bt->plugin_put_ref(ctf);
    return has_run;
}

/* That source has one port, and merges its streams itself. */
static gboolean
run_live(const WeftBabeltrace *bt, bt_graph *graph, const bt_plugin *ctf, const char *url, Sink *data)
{
    bt_value *parameters = bt->value_map_create();
    const bt_component_source *source = NULL;
    const bt_component_sink *sink;
    bt_value *inputs;

    bt->value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    bt->value_array_append_string_element(inputs, url);
    bt->value_map_insert_string_entry(parameters, "session-not-found-action", "end");
    bt->graph_add_source_component(graph, bt->plugin_borrow_source_component_class_by_name_const(ctf, "lttng-live"),
                                   "source", parameters, BT_LOGGING_LEVEL_NONE, &source);
    bt->value_put_ref(parameters);
    return source != NULL &&
           bt->graph_add_simple_sink_component(graph, "sink", NULL, consume, NULL, data, &sink) == 0 &&
           bt->graph_connect_ports(graph, bt->component_source_borrow_output_port_by_index_const(source, 0),
                                   bt->component_sink_borrow_input_port_by_index_const(sink, 0), NULL) == 0 &&
           bt->graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;
}

gboolean
weft_babeltrace_follow(const WeftBabeltrace *bt, const char *url, WeftBabeltraceFunc func, WeftBabeltracePause pause,
                       gpointer user_data, GError **error)
{
    const bt_plugin *ctf = weft_babeltrace_find_plugin(bt, "ctf");
    bt_graph *graph = ctf != NULL ? bt->graph_create(0) : NULL;
    Sink sink = {bt, func, user_data, pause};
    g_autofree char *cause =
        graph != NULL && run_live(bt, graph, ctf, url, &sink) ? NULL : weft_babeltrace_dup_cause(bt);

    func(NULL, user_data);
    bt->graph_put_ref(graph);
    bt->plugin_put_ref(ctf);
    return cause == NULL || weft_reader_fail(error, "%s", cause);
}
