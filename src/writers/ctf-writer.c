/* CTF 1.8, a folder a trace: each is a source of messages for Babeltrace's sink "ctf.fs". */
#include "ctf-head.h"
#include "ctf-layout.h"
#include "ctf-streams.h"
#include "kernel/kernel-analysis.h"
#include "output.h"
#include "writer.h"

#include <errno.h>
#include <sys/resource.h>

/* Babeltrace's iterators carry no data until they are made, so its source component carries this. */
typedef struct {
    const WeftBabeltrace *bt;
    WeftExcerpt *excerpt;
    guint index;
    const WeftTrace *trace;
    WeftRange range; /* within the trace */
    gint64 origin_ns;
    WeftCut cut;
    GArray *carried;     /* of WeftEvent: earlier ones that still hold at the start */
    GHashTable *layouts; /* by class */
    guint n_cpus;

    WeftCtfStreams *streams; /* NULL until the first message, and after the last */
    GQueue messages;
    WeftExcerptWalk walk;
    WeftEvent next; /* its class is NULL after the last */
    WeftCursor *cut_cursor;
    WeftEvent next_cut; /* likewise */
    guint next_carried;
    gboolean has_ended;
} Source;

/* Babeltrace's callbacks get nothing else by which to call it. */
static WeftBabeltrace library;

static void
study(Source *self, const WeftEvent *event)
{
    WeftCtfLayout *layout = g_hash_table_lookup(self->layouts, event->class);

    if (layout == NULL) {
        layout = weft_ctf_layout_new(self->bt, event->class);
        g_hash_table_insert(self->layouts, (gpointer)event->class, layout);
    }
    weft_ctf_layout_study(layout, event);
    self->n_cpus = MAX(self->n_cpus, (guint)(event->cpu + 1));
}

static void
find_carried(Source *self)
{
    const WeftStore *store = self->trace->store;
    guint64 end = weft_trace_count_before(self->trace, self->range.start_ns);
    g_autofree gboolean *is_carried = g_new(gboolean, weft_store_get_n_classes(store));

    for (guint i = 0; i < weft_store_get_n_classes(store); i++)
        is_carried[i] = weft_cut_carries(weft_store_get_class(store, i));
    for (guint i = 0; i < weft_store_get_n_chunks(store) && weft_store_get_chunk(store, i)->first_event < end; i++) {
        const WeftChunk *chunk = weft_store_get_chunk(store, i);
        gboolean has_any = FALSE;

        for (guint group = 0; group < chunk->n_groups; group++)
            has_any |= is_carried[chunk->group_list[group].class_index];

        g_autoptr(WeftCursor) cursor = has_any ? weft_cursor_new(store, chunk->first_event) : NULL;
        WeftEvent event;

        for (guint64 k = 0; has_any && k < MIN(chunk->n_events, end - chunk->first_event); k++) {
            if (weft_cursor_next(cursor, &event) && is_carried[event.group->class_index])
                g_array_append_val(self->carried, event);
        }
    }
}

static void
study_all(Source *self)
{
    g_auto(WeftExcerptWalk) walk = weft_excerpt_walk(self->excerpt, self->index);
    g_autoptr(WeftCursor) cursor = self->cut.store != NULL ? weft_cursor_new(self->cut.store, 0) : NULL;
    WeftEvent event;

    while (weft_excerpt_walk_next(&walk, &event))
        study(self, &event);
    while (cursor != NULL && weft_cursor_next(cursor, &event))
        study(self, &event);
    for (guint i = 0; i < self->carried->len; i++)
        study(self, &g_array_index(self->carried, WeftEvent, i));
}

static void
add_event(Source *self, bt_self_message_iterator *iterator, const WeftEvent *event, guint channel, WeftStreamRole role)
{
    const WeftBabeltrace *bt = self->bt;
    WeftCtfLayout *layout = g_hash_table_lookup(self->layouts, event->class);
    bt_stream_class *class;
    const bt_packet *packet =
        weft_ctf_streams_make_room(self->streams, channel, role, event->cpu, event->time_ns, &class);
    bt_message *message = bt->message_event_create_with_packet_and_default_clock_snapshot(
        iterator, weft_ctf_layout_declare(layout, class), packet, (guint64)(event->time_ns - self->origin_ns));

    weft_ctf_layout_fill(layout, event, bt->message_event_borrow_event(message));
    g_queue_push_tail(&self->messages, message);
}

static void
fetch_event(Source *self)
{
    if (!weft_excerpt_walk_next(&self->walk, &self->next))
        self->next.class = NULL;
}

static void
fetch_cut_event(Source *self)
{
    if (self->cut_cursor == NULL || !weft_cursor_next(self->cut_cursor, &self->next_cut))
        self->next_cut.class = NULL;
}

static void
begin(Source *self, bt_self_message_iterator *iterator)
{
    const WeftBabeltrace *bt = self->bt;
    bt_self_component *component = bt->self_message_iterator_borrow_component(iterator);
    bt_trace_class *class = bt->trace_class_create(component);
    WeftCtfStreamsSetup setup = {
        bt,
        iterator,
        bt->trace_create(class),
        weft_ctf_make_clock(bt, component, self->trace->store, self->origin_ns),
        self->origin_ns,
        self->range,
        self->n_cpus,
        self->cut.channel,
        &self->messages,
    };
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(self->trace->store, &n_losses);

    weft_ctf_set_environment(bt, setup.trace, self->excerpt, self->index, &self->cut);
    self->streams = weft_ctf_streams_new(&setup);
    for (guint i = 0; i < n_losses; i++) {
        WeftLoss loss = losses[i];

        loss.range = weft_excerpt_clip_loss(self->excerpt, self->trace, &loss);
        weft_ctf_streams_add_loss(self->streams, loss);
    }
    bt->clock_class_put_ref(setup.clock);
    bt->trace_put_ref(setup.trace);
    bt->trace_class_put_ref(class);
    fetch_event(self);
    fetch_cut_event(self);
}

static void
add_messages(Source *self, bt_self_message_iterator *iterator)
{
    if (self->streams == NULL) {
        begin(self, iterator);
    } else if (self->next_cut.class != NULL &&
               (self->next_cut.time_ns == self->range.start_ns ||
                (self->next_carried == self->carried->len &&
                 (self->next.class == NULL || self->next_cut.time_ns <= self->next.time_ns)))) {
        add_event(self, iterator, &self->next_cut, self->cut.channel, WEFT_STREAM_CUT);
        fetch_cut_event(self);
    } else if (self->next_carried < self->carried->len) {
        WeftEvent event = g_array_index(self->carried, WeftEvent, self->next_carried++);

        /* They have one time now, so only one stream keeps them in order. */
        event.time_ns = self->range.start_ns;
        event.cpu = self->cut.store != NULL ? self->cut.cpu : g_array_index(self->carried, WeftEvent, 0).cpu;
        add_event(self, iterator, &event, event.class->channel, WEFT_STREAM_CUT);
    } else if (self->next.class != NULL) {
        add_event(self, iterator, &self->next, self->next.class->channel, WEFT_STREAM_EVENTS);
        weft_excerpt_advance(self->excerpt);
        fetch_event(self);
    } else {
        weft_ctf_streams_end(self->streams);
        self->has_ended = TRUE;
    }
}

static bt_message_iterator_class_next_method_status
give_messages(bt_self_message_iterator *iterator, bt_message_array_const messages, uint64_t capacity, uint64_t *count)
{
    Source *self = library.self_component_get_data(library.self_message_iterator_borrow_component(iterator));

    while (self->messages.length < capacity && !self->has_ended)
        add_messages(self, iterator);
    for (*count = 0; *count < capacity && self->messages.length > 0; ++*count)
        messages[*count] = g_queue_pop_head(&self->messages);
    return *count > 0 ? BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_OK
                      : BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_END;
}

static bt_component_class_initialize_method_status
init_component(bt_self_component_source *component, G_GNUC_UNUSED bt_self_component_source_configuration *configuration,
               G_GNUC_UNUSED const bt_value *parameters, gpointer source)
{
    library.self_component_set_data(bt_self_component_source_as_self_component(component), source);
    library.self_component_source_add_output_port(component, "out", NULL, NULL);
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static gboolean
run_graph(Source *self, bt_graph *graph, const bt_plugin *ctf, const char *path)
{
    const WeftBabeltrace *bt = self->bt;
    bt_message_iterator_class *iterator_class = bt->message_iterator_class_create(give_messages);
    bt_component_class_source *class = bt->component_class_source_create("weft", iterator_class);
    bt_value *parameters = bt->value_map_create();
    const bt_component_source *source;
    const bt_component_sink *sink;

    bt->component_class_source_set_initialize_method(class, init_component);
    bt->value_map_insert_string_entry(parameters, "path", path);
    bt->value_map_insert_bool_entry(parameters, "assume-single-trace", BT_TRUE);
    bt->value_map_insert_bool_entry(parameters, "quiet", BT_TRUE);

    gboolean has_run =
        bt->graph_add_source_component_with_initialize_method_data(graph, class, "source", NULL, self,
                                                                   BT_LOGGING_LEVEL_NONE, &source) == 0 &&
        bt->graph_add_sink_component(graph, bt->plugin_borrow_sink_component_class_by_name_const(ctf, "fs"), "sink",
                                     parameters, BT_LOGGING_LEVEL_NONE, &sink) == 0 &&
        bt->graph_connect_ports(graph, bt->component_source_borrow_output_port_by_index_const(source, 0),
                                bt->component_sink_borrow_input_port_by_index_const(sink, 0), NULL) == 0 &&
        bt->graph_run(graph) == BT_GRAPH_RUN_STATUS_OK;

    bt->value_put_ref(parameters);
    bt->component_class_source_put_ref(class);
    bt->message_iterator_class_put_ref(iterator_class);
    return has_run;
}

static void
source_clear(Source *self)
{
    g_queue_clear_full(&self->messages, (GDestroyNotify)self->bt->message_put_ref);
    g_clear_pointer(&self->streams, weft_ctf_streams_free);
    g_clear_pointer(&self->cut_cursor, weft_cursor_free);
    g_hash_table_unref(self->layouts);
    g_array_unref(self->carried);
    weft_excerpt_walk_clear(&self->walk);
    weft_cut_clear(&self->cut);
}

/* The sink keeps its reasons to itself, but they are the system's. */
static gboolean
fail_in_sink(GError **error)
{
    int code = errno;
    g_autofree char *cause =
        g_strdup_printf(_("Babeltrace could not write it: %s"), g_strerror(code != 0 ? code : EIO));
    const bt_error *failure = library.current_thread_take_error();

    if (failure != NULL)
        library.error_release(failure);
    return weft_writer_fail(error, cause);
}

static gboolean
write_trace(WeftExcerpt *excerpt, guint index, const bt_plugin *ctf, const char *path, GError **error)
{
    const WeftTrace *trace = weft_experiment_get_trace(excerpt->experiment, index);
    WeftRange range = weft_range_intersect(excerpt->range, weft_trace_get_range(trace));
    Source source = {&library, excerpt, index, trace, range, weft_ctf_choose_origin(excerpt, index)};

    if (!weft_cut_init(&source.cut, excerpt, index, error))
        return FALSE;
    source.carried = g_array_new(FALSE, FALSE, sizeof(WeftEvent));
    source.layouts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)weft_ctf_layout_free);
    source.n_cpus = weft_store_get_info(trace->store)->n_cpus;
    source.walk = weft_excerpt_walk(excerpt, index);
    source.cut_cursor = source.cut.store != NULL ? weft_cursor_new(source.cut.store, 0) : NULL;
    if (excerpt->subset == NULL)
        find_carried(&source);
    study_all(&source);

    bt_graph *graph = library.graph_create(0);

    errno = 0;

    gboolean is_written = run_graph(&source, graph, ctf, path) || fail_in_sink(error);

    source_clear(&source);
    library.graph_put_ref(graph);
    return is_written;
}

/* Its name, but neither hidden nor leading out of @folder, nor into another trace's. */
static char *
dup_trace_path(const char *folder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);

    for (char **part = parts; *part != NULL; part++)
        **part = **part == '.' ? '_' : **part;

    g_autofree char *joined = g_strjoinv("/", parts);
    char *path = g_build_filename(folder, joined, NULL);

    for (guint number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s/%s-%u", folder, joined, number);
    }
    return path;
}

/* The sink keeps every stream's file open. */
static void
allow_many_files(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static gboolean
write_traces(WeftExcerpt *excerpt, const char *path, GError **error)
{
    guint n_traces = weft_experiment_get_n_traces(excerpt->experiment);

    if (!weft_babeltrace_load(&library, error))
        return FALSE;

    const bt_plugin *ctf = weft_babeltrace_find_plugin(&library, "ctf");
    gboolean is_written = ctf != NULL || weft_writer_fail(error, _("Babeltrace's plugin \"ctf\" is not installed"));

    allow_many_files();
    for (guint i = 0; is_written && i < n_traces; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(excerpt->experiment, i);
        g_autofree char *folder = n_traces > 1 ? dup_trace_path(path, trace->name) : g_strdup(path);

        if (weft_range_overlaps(excerpt->range, weft_trace_get_range(trace)))
            is_written = write_trace(excerpt, i, ctf, folder, error);
    }
    library.plugin_put_ref(ctf);
    return is_written;
}

const WeftWriter weft_ctf_writer = {
    .name = "ctf",
    .suffixes = (const char *const[]){"ctf", NULL},
    .kind = WEFT_WRITES_FOLDER,
    .analyses = WEFT_ANALYSES(&weft_kernel_analysis),
    .write = write_traces,
};
