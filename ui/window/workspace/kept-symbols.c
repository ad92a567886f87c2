#include "kept-symbols.h"

static WeftSymbolChoices *
get_choices(WeftDocument *document)
{
    return weft_library_get_symbols(weft_document_get_library(document));
}

void
weft_kept_symbols_write(WeftDocument *document)
{
    WeftNode *root = weft_keeper_edit(weft_document_get_keeper(document))->root;

    weft_node_set_texts(root, "symbols", weft_symbol_choices_get_paths(get_choices(document)));
    weft_node_set_text(root, "sysroot", weft_symbol_choices_get_sysroot(get_choices(document)));
}

/* What has been chosen in this run wins. */
static void
restore(WeftSymbolChoices *choices, const WeftNode *root)
{
    const WeftNode *saved = weft_node_get(root, "symbols");
    g_auto(GStrv) chosen = g_strdupv((GStrv)weft_symbol_choices_get_paths(choices));
    gboolean has_added = FALSE;

    for (guint i = weft_node_count(saved); i-- > 0;) {
        if (!g_strv_contains((const char *const *)chosen, weft_node_at(saved, i)->text)) {
            weft_symbol_choices_add(choices, weft_node_at(saved, i)->text);
            has_added = TRUE;
        }
    }
    for (guint i = has_added ? g_strv_length(chosen) : 0; i-- > 0;)
        weft_symbol_choices_add(choices, chosen[i]);
    if (weft_symbol_choices_get_sysroot(choices) == NULL && weft_node_get(root, "sysroot") != NULL)
        weft_symbol_choices_set_sysroot(choices, weft_node_get(root, "sysroot")->text);
}

void
weft_kept_symbols_attach(WeftDocument *document, GObject *owner)
{
    GClosure *closure = g_cclosure_new_swap(G_CALLBACK(weft_kept_symbols_write), document, NULL);

    restore(get_choices(document), weft_keeper_get_workspace(weft_document_get_keeper(document))->root);
    g_object_watch_closure(owner, closure);
    g_signal_connect_closure(get_choices(document), "changed", closure, FALSE);
}
