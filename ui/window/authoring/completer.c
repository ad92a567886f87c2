#include "completer.h"

#include "job.h"
#include "source-view.h"
#include "suggestions.h"

#define MAX_NOTE_CHARS 44

#define WEFT_TYPE_PROPOSAL (weft_proposal_get_type())
G_DECLARE_FINAL_TYPE(WeftProposal, weft_proposal, WEFT, PROPOSAL, GObject)

struct _WeftProposal {
    GObject parent;
    GPtrArray *items; /* which keeps @item */
    const WeftSuggestion *item;
    int start; /* of what it replaces, in characters */
};

/* Made on a worker, then kept with the list that the popover shows. */
typedef struct {
    char *text;
    gsize offset;
    int place; /* the same, in characters */
    gboolean is_asked_for;
    WeftExperiment *experiment;
    WeftSuggestions *suggestions;
} Question;

struct _WeftCompleter {
    GObject parent;
    WeftExperiment *experiment;
};

static void provider_init(GtkSourceCompletionProviderInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(WeftProposal, weft_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))
G_DEFINE_FINAL_TYPE_WITH_CODE(WeftCompleter, weft_completer, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER, provider_init))

static void
weft_proposal_finalize(GObject *object)
{
    g_ptr_array_unref(WEFT_PROPOSAL(object)->items);
    G_OBJECT_CLASS(weft_proposal_parent_class)->finalize(object);
}

static void
weft_proposal_class_init(WeftProposalClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_proposal_finalize;
}

static void
weft_proposal_init(G_GNUC_UNUSED WeftProposal *self)
{
}

static void
question_free(gpointer data)
{
    Question *question = data;

    g_free(question->text);
    g_clear_pointer(&question->experiment, weft_experiment_unref);
    g_clear_pointer(&question->suggestions, weft_suggestions_free);
    g_free(question);
}

static GtkTextBuffer *
get_cursor(GtkSourceCompletionContext *context, GtkTextIter *cursor)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));

    gtk_text_buffer_get_iter_at_mark(buffer, cursor, gtk_text_buffer_get_insert(buffer));
    return buffer;
}

/* Those that start with what is typed come before those that only contain it. One that is typed out is not offered,
 * so that Enter then starts a line. */
static void
refilter(G_GNUC_UNUSED GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context, GListModel *model)
{
    const Question *question = g_object_get_data(G_OBJECT(model), "question");
    GPtrArray *items = question->suggestions->items;
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_object_unref);
    int first = question->place - (int)question->suggestions->n_typed;
    GtkTextIter start, cursor;

    gtk_text_buffer_get_iter_at_offset(get_cursor(context, &cursor), &start, first);

    g_autofree char *typed = gtk_text_iter_get_slice(&start, &cursor);
    gboolean is_wanted =
        (question->is_asked_for || question->suggestions->is_in_markup) && gtk_text_iter_get_offset(&cursor) >= first;

    for (int wants_prefix = 1; wants_prefix >= 0 && is_wanted; wants_prefix--) {
        for (guint i = 0; i < items->len; i++) {
            const WeftSuggestion *item = items->pdata[i];
            const char *found = strcasestr(item->name, typed);

            if (found == NULL || (found == item->name) != wants_prefix || g_str_equal(item->text, typed))
                continue;

            WeftProposal *proposal = g_object_new(WEFT_TYPE_PROPOSAL, NULL);

            proposal->items = g_ptr_array_ref(items);
            proposal->item = item;
            proposal->start = first;
            g_ptr_array_add(shown, proposal);
        }
    }
    g_list_store_splice(G_LIST_STORE(model), 0, g_list_model_get_n_items(model), shown->pdata, shown->len);
}

static void
gather(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data, G_GNUC_UNUSED GCancellable *cancellable)
{
    Question *question = data;
    const WeftExperiment *experiment = question->experiment;

    question->suggestions =
        weft_suggestions_new(question->text, question->offset,
                             experiment != NULL ? weft_experiment_get_catalog(experiment) : NULL, experiment);
    g_task_return_boolean(task, TRUE);
}

static void
on_gathered(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    GtkSourceCompletionContext *context = g_task_get_task_data(task);
    GListStore *store = g_list_store_new(WEFT_TYPE_PROPOSAL);

    g_object_set_data_full(G_OBJECT(store), "question", g_task_get_task_data(G_TASK(result)), question_free);
    if (gtk_source_completion_context_get_buffer(context) != NULL)
        refilter(NULL, context, G_LIST_MODEL(store));
    g_task_return_pointer(task, store, g_object_unref);
}

static void
populate_async(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context, GCancellable *cancellable,
               GAsyncReadyCallback callback, gpointer data)
{
    WeftExperiment *experiment = WEFT_COMPLETER(provider)->experiment;
    GTask *task = g_task_new(provider, cancellable, callback, data);
    g_autoptr(GTask) gathering = g_task_new(NULL, NULL, on_gathered, task);
    Question *question = g_new0(Question, 1);
    GtkTextIter start, cursor, end;

    weft_completion_context_hold_buffer(context);
    gtk_text_buffer_get_bounds(get_cursor(context, &cursor), &start, &end);
    question->text = gtk_text_iter_get_slice(&start, &end);
    question->place = gtk_text_iter_get_offset(&cursor);
    question->offset = (gsize)(g_utf8_offset_to_pointer(question->text, question->place) - question->text);
    question->is_asked_for =
        gtk_source_completion_context_get_activation(context) == GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED;
    question->experiment = experiment != NULL ? weft_experiment_ref(experiment) : NULL;
    g_task_set_task_data(task, g_object_ref(context), g_object_unref);
    g_task_set_task_data(gathering, question, NULL);
    g_task_run_in_thread(gathering, gather);
}

static GListModel *
populate_finish(G_GNUC_UNUSED GtkSourceCompletionProvider *provider, GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

static gboolean
is_trigger(G_GNUC_UNUSED GtkSourceCompletionProvider *provider, G_GNUC_UNUSED const GtkTextIter *iter, gunichar typed)
{
    return typed < 0x80 && strchr("</ \"':.|$-", (int)typed) != NULL;
}

static void
display(G_GNUC_UNUSED GtkSourceCompletionProvider *provider, G_GNUC_UNUSED GtkSourceCompletionContext *context,
        GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
    const WeftSuggestion *item = WEFT_PROPOSAL(proposal)->item;
    GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column(cell);
    g_autofree char *note = g_utf8_substring(item->note, 0, MIN(g_utf8_strlen(item->note, -1), MAX_NOTE_CHARS));
    g_autofree char *cut = g_strconcat(note, strlen(note) < strlen(item->note) ? "…" : "", NULL);

    gtk_source_completion_cell_set_text(cell, column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT ? item->name
                                              : column == GTK_SOURCE_COMPLETION_COLUMN_AFTER    ? cut
                                                                                                : NULL);
}

static gboolean
show_again(gpointer view)
{
    if (gtk_widget_get_mapped(view))
        gtk_source_completion_show(gtk_source_view_get_completion(view));
    return G_SOURCE_REMOVE;
}

static gboolean
is_in_name(gunichar character)
{
    return g_unichar_isalnum(character) || character == '_' || character == '.' || character == '-';
}

/* The rest of the name that the cursor is in goes too. Inside new quotes, their values are offered next. */
static void
activate(G_GNUC_UNUSED GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *chosen)
{
    g_autoptr(WeftProposal) proposal = g_object_ref(WEFT_PROPOSAL(chosen));
    GtkTextIter start, end;
    GtkTextBuffer *buffer = get_cursor(context, &end);
    GtkSourceView *view = gtk_source_completion_context_get_view(context); /* editing ends the context */

    while (is_in_name(gtk_text_iter_get_char(&end)) && gtk_text_iter_get_offset(&end) > proposal->start)
        gtk_text_iter_forward_char(&end);
    gtk_text_buffer_get_iter_at_offset(buffer, &start, proposal->start);
    gtk_text_buffer_begin_user_action(buffer);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &start, proposal->item->text, -1);
    gtk_text_buffer_end_user_action(buffer);
    gtk_text_iter_backward_chars(&start, (int)proposal->item->back);
    gtk_text_buffer_place_cursor(buffer, &start);
    if (proposal->item->back > 0 && gtk_text_iter_get_char(&start) == '"')
        g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, show_again, g_object_ref(view), g_object_unref);
}

static void
provider_init(GtkSourceCompletionProviderInterface *interface)
{
    interface->populate_async = populate_async;
    interface->populate_finish = populate_finish;
    interface->refilter = refilter;
    interface->is_trigger = is_trigger;
    interface->display = display;
    interface->activate = activate;
}

void
weft_completer_set_experiment(WeftCompleter *self, WeftExperiment *experiment)
{
    weft_free_in_background(self->experiment, (GDestroyNotify)weft_experiment_unref);
    self->experiment = experiment != NULL ? weft_experiment_ref(experiment) : NULL;
}

static void
weft_completer_finalize(GObject *object)
{
    weft_completer_set_experiment(WEFT_COMPLETER(object), NULL);
    G_OBJECT_CLASS(weft_completer_parent_class)->finalize(object);
}

static void
weft_completer_class_init(WeftCompleterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_completer_finalize;
}

static void
weft_completer_init(G_GNUC_UNUSED WeftCompleter *self)
{
}

WeftCompleter *
weft_completer_new(void)
{
    return g_object_new(WEFT_TYPE_COMPLETER, NULL);
}
