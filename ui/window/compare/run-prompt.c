#include "run-prompt.h"

#include "navigation/prompt.h"
#include "recents.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_NEIGHBOURS 500
#define OFFERS_KEY "weft-offers"
#define FOLDER_KEY "weft-folder"

typedef struct {
    WeftJob base;
    GStrv own;
    char *folder;      /* that the first of those is in */
    GPtrArray *offers; /* of GStrv */
} Search;

static gboolean
have_same_paths(gconstpointer a, gconstpointer b)
{
    return g_strv_equal(a, b);
}

/* Takes @paths. */
static void
add_offer(Search *self, GStrv paths)
{
    if (have_same_paths(paths, self->own) ||
        g_ptr_array_find_with_equal_func(self->offers, paths, have_same_paths, NULL))
        g_strfreev(paths);
    else
        g_ptr_array_add(self->offers, paths);
}

static int
compare_offers(gconstpointer a, gconstpointer b)
{
    return strcmp(**(const GStrv *)a, **(const GStrv *)b);
}

/* Runs are usually kept side by side: folders beside a folder, and files beside one that ends as they do. */
static void
run_search(WeftJob *job)
{
    Search *self = (Search *)job;
    g_autoptr(GDir) folder = g_dir_open(self->folder, 0, NULL);
    g_autoptr(GPtrArray) recents = weft_recents_dup_all();
    gboolean wants_folders = g_file_test(self->own[0], G_FILE_TEST_IS_DIR);
    const char *suffix = strrchr(self->own[0] + strlen(self->folder), '.');

    for (const char *name; folder != NULL && self->offers->len < MAX_NEIGHBOURS && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);

        if (*name != '.' &&
            (wants_folders ? g_file_test(path, G_FILE_TEST_IS_DIR) : g_strcmp0(strrchr(name, '.'), suffix) == 0))
            add_offer(self, g_strdupv((char *[]){path, NULL}));
    }
    g_ptr_array_sort(self->offers, compare_offers);
    for (guint i = 0; i < recents->len; i++)
        add_offer(self, g_strdupv(recents->pdata[i]));
}

static void
offer_paths(WeftPrompt *prompt, const char *const *paths)
{
    g_autofree char *base = g_path_get_basename(paths[0]);
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    g_autofree char *title = weft_text_dup_printable(base);
    g_autofree char *remark = weft_text_dup_printable(folder);
    g_autoptr(GVariant) target = g_variant_ref_sink(g_variant_new_bytestring_array(paths, -1));
    g_autofree char *action = g_action_print_detailed_name("compare.open", target);

    weft_prompt_add_choice(prompt, title, remark, NULL, action);
}

static void
on_typed(WeftPrompt *prompt, const char *typed)
{
    static const char *const ways[][2] = {
        {N_("Another Range of This Trace"), "compare.range"},
        {N_("A Folder…"), "compare.choose::folder"},
        {N_("A File or Workspace…"), "compare.choose::file"},
    };
    const GPtrArray *offers = g_object_get_data(G_OBJECT(prompt), OFFERS_KEY);

    if (strchr(typed, '/') != NULL) {
        gboolean is_at_home = g_str_has_prefix(typed, "~/");
        g_autofree char *path =
            g_canonicalize_filename(is_at_home ? typed + strlen("~/") : typed,
                                    is_at_home ? g_get_home_dir() : g_object_get_data(G_OBJECT(prompt), FOLDER_KEY));

        offer_paths(prompt, (const char *[]){path, NULL});
        return;
    }
    for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (g_str_match_string(typed, _(ways[i][0]), TRUE))
            weft_prompt_add_choice(prompt, _(ways[i][0]), "", NULL, ways[i][1]);
    }
    for (guint i = 0; i < offers->len; i++) {
        g_autofree char *name = g_filename_display_basename(*(GStrv)offers->pdata[i]);

        if (strstr(name, typed) != NULL || g_str_match_string(typed, name, TRUE))
            offer_paths(prompt, offers->pdata[i]);
    }
    weft_prompt_set_note(prompt, _("Choose one, or type a path with a / in it"), FALSE);
}

static void
finish_search(WeftJob *job, GObject *owner)
{
    Search *self = (Search *)job;

    if (!gtk_widget_get_mapped(GTK_WIDGET(owner)))
        return;

    WeftPrompt *prompt = weft_prompt_new(GTK_WIDGET(owner), _("Compare with"));

    g_object_set_data_full(G_OBJECT(prompt), OFFERS_KEY, g_ptr_array_ref(self->offers),
                           (GDestroyNotify)g_ptr_array_unref);
    g_object_set_data_full(G_OBJECT(prompt), FOLDER_KEY, g_strdup(self->folder), g_free);
    g_signal_connect(prompt, "typed", G_CALLBACK(on_typed), NULL);
    weft_prompt_show(prompt);
}

static void
clear_search(WeftJob *job)
{
    Search *self = (Search *)job;

    g_strfreev(self->own);
    g_free(self->folder);
    g_ptr_array_unref(self->offers);
}

void
weft_run_prompt_show(WeftJobQueue *queue, WeftDocument *document)
{
    static const WeftJobClass class = {run_search, finish_search, clear_search};
    GStrv own = g_strdupv((GStrv)weft_document_get_paths(document));
    Search *self = g_new(Search, 1);

    for (char **path = own; *path != NULL; path++) {
        g_autofree char *given = *path;

        *path = g_canonicalize_filename(given, NULL);
    }
    *self =
        (Search){{&class}, own, g_path_get_dirname(own[0]), g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    weft_job_queue_take(queue, &self->base);
}
