#include "xml-choices.h"

#include "key-file.h"
#include "user-file.h"

#define GROUP "Analyses"
#define FORMAT_VERSION 1

static char *
dup_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "weft", "analyses.ini", NULL);
}

static void
set_listed(GPtrArray *names, const char *name, gboolean is_listed)
{
    guint index;
    gboolean was_listed = g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index);

    if (is_listed && !was_listed)
        g_ptr_array_add(names, g_strdup(name));
    else if (was_listed && !is_listed)
        g_ptr_array_remove_index(names, index);
}

/* A key file holds only UTF-8 and a file's name need not be, so names are escaped as in a URI. */
static gboolean
read_names(GKeyFile *file, const char *key, GPtrArray *names, GError **error)
{
    if (!g_key_file_has_key(file, GROUP, key, NULL))
        return TRUE;

    g_auto(GStrv) list = g_key_file_get_string_list(file, GROUP, key, NULL, error);

    for (char **escaped = list; escaped != NULL && *escaped != NULL; escaped++) {
        g_autofree char *name = g_uri_unescape_string(g_strstrip(*escaped), NULL);

        if (**escaped != '\0')
            set_listed(names, name != NULL ? name : *escaped, TRUE);
    }
    return list != NULL;
}

static void
write_names(GKeyFile *file, const char *key, const GPtrArray *names)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(list, g_uri_escape_string(names->pdata[i], "/", TRUE));
    g_key_file_set_string_list(file, GROUP, key, (const char *const *)list->pdata, list->len);
}

WeftXmlChoices *
weft_xml_choices_read(GError **error)
{
    g_autoptr(WeftXmlChoices) self = g_new(WeftXmlChoices, 1);
    g_autofree char *path = dup_path();
    g_autoptr(GKeyFile) file = weft_key_file_read(path, GROUP, FORMAT_VERSION, error);

    *self = (WeftXmlChoices){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    if (file == NULL)
        return NULL;
    if (!read_names(file, "Added", self->added, error) || !read_names(file, "Disabled", self->disabled, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
weft_xml_choices_free(WeftXmlChoices *self)
{
    g_ptr_array_unref(self->added);
    g_ptr_array_unref(self->disabled);
    g_free(self);
}

gboolean
weft_xml_choices_store(const char *name, gboolean is_added, gboolean is_enabled, GError **error)
{
    g_autofree char *path = dup_path();
    g_autoptr(WeftUserFile) target = weft_user_file_lock(path, TRUE, error);
    g_autoptr(WeftXmlChoices) self = target != NULL ? weft_xml_choices_read(error) : NULL;
    g_autoptr(GKeyFile) file = g_key_file_new();

    if (self == NULL)
        return FALSE;
    set_listed(self->added, name, is_added);
    set_listed(self->disabled, name, !is_enabled);
    g_key_file_set_integer(file, GROUP, "Version", FORMAT_VERSION);
    write_names(file, "Added", self->added);
    write_names(file, "Disabled", self->disabled);

    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);

    return weft_user_file_replace(target, text, error);
}

gboolean
weft_xml_choices_has(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}
