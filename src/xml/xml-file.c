#include "xml-file.h"

#include "compile/describe.h"
#include "errors.h"
#include "syntax/check.h"
#include "syntax/decode.h"
#include "syntax/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define MAX_FILE_MIB 4
#define MAX_FILE_SIZE ((gsize)MAX_FILE_MIB << 20)

struct WeftXmlFile {
    WeftXmlLoad load;
    GArray *analyses;
    GArray *call_stacks;
    GArray *views;
    gboolean is_on_request;
};

static WeftXmlFile *
new_empty(const char *name)
{
    WeftXmlFile *self = g_atomic_rc_box_new0(WeftXmlFile);

    self->load.arena = weft_arena_new();
    self->load.name = weft_arena_strdup(self->load.arena, name);
    self->load.regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    self->load.diagnostics = weft_xml_diagnostics_new();
    self->analyses = g_array_new(FALSE, FALSE, sizeof(WeftXmlAnalysis));
    self->call_stacks = g_array_new(FALSE, FALSE, sizeof(WeftXmlCallStack));
    self->views = g_array_new(FALSE, FALSE, sizeof(WeftXmlView));
    return self;
}

/* Appends @item, or puts it in place of an earlier one. @indices has those of its kind, by id. */
static void
add_item(WeftXmlFile *self, GArray *items, gconstpointer item, GHashTable *indices, const WeftXmlElement *element)
{
    const char *kind = items == self->analyses ? "analysis" : items == self->views ? "view" : "stack";
    const char *id = weft_xml_element_get_or(element, "id", "");
    char *key = g_strconcat(kind, " ", id, NULL);
    gsize size = g_array_get_element_size(items);
    gpointer index = NULL;

    if (g_hash_table_lookup_extended(indices, key, NULL, &index)) {
        weft_xml_load_warn(&self->load, element->place, _("this <%s> replaces an earlier one called “%s”"),
                           element->name, id);
        memcpy(items->data + GPOINTER_TO_SIZE(index) * size, item, size);
        g_free(key);
    } else {
        g_hash_table_insert(indices, key, GSIZE_TO_POINTER(items->len));
        g_array_append_vals(items, item, 1);
    }
}

static void
add_children(WeftXmlFile *self, const WeftXmlElement *parent, GHashTable *indices)
{
    for (const WeftXmlElement *child = parent->first_child; child != NULL; child = child->next) {
        if (weft_xml_element_is(child, "stateProvider") || weft_xml_element_is(child, "pattern")) {
            WeftXmlAnalysis analysis = weft_xml_describe_analysis(&self->load, child);

            add_item(self, self->analyses, &analysis, indices, child);
        } else if (weft_xml_element_is(child, "timeGraphView") || weft_xml_element_is(child, "xyView")) {
            WeftXmlView view = weft_xml_describe_view(&self->load, child);

            add_item(self, self->views, &view, indices, child);
        } else if (weft_xml_element_is(child, "callstack")) {
            WeftXmlCallStack stack = weft_xml_describe_call_stack(&self->load, child);

            add_item(self, self->call_stacks, &stack, indices, child);
            add_children(self, child, indices);
        }
    }
}

static void
load_bytes(WeftXmlFile *self, const char *bytes, gsize size)
{
    WeftXmlLoad *load = &self->load;

    if (size > MAX_FILE_SIZE) {
        weft_xml_load_error(load, (WeftXmlPlace){0}, _("an analysis file may have at most %d MiB"), MAX_FILE_MIB);
        return;
    }

    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = weft_xml_decode(load, bytes, size);
    const WeftXmlElement *root = text != NULL ? weft_xml_parse(load, text) : NULL;

    if (root == NULL)
        return;
    weft_xml_check(load, root);
    if (!weft_xml_element_is(root, "tmfxml"))
        return;
    self->is_on_request = weft_xml_element_get_flag(root, "onRequest", FALSE);
    add_children(self, root, indices);
    if (g_hash_table_size(indices) > 0 || load->n_errors > 0)
        return;
    if (root->first_child != NULL)
        weft_xml_load_error(load, root->first_child->place, _("the file holds no analysis and no view"));
    else
        weft_xml_load_warn(load, root->place, _("the file holds no analysis and no view"));
}

WeftXmlFile *
weft_xml_file_new_from_bytes(const char *name, const char *bytes, gsize size)
{
    WeftXmlFile *self = new_empty(name);

    load_bytes(self, bytes, size);
    weft_xml_diagnostics_sort(self->load.diagnostics);
    if (self->load.n_errors > 0) {
        g_array_set_size(self->analyses, 0);
        g_array_set_size(self->call_stacks, 0);
        g_array_set_size(self->views, 0);
    }
    return self;
}

/* Reads at most @capacity bytes, since a path may name something endless. A pipe that nobody writes to is empty.
 * Returns an errno value. */
static int
read_file(const char *path, char *bytes, gsize capacity, gsize *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    int code = 0;

    if (fd < 0)
        return errno;
    fcntl(fd, F_SETFL, 0);
    for (gssize count = 1; count != 0 && code == 0 && *size < capacity;) {
        count = read(fd, bytes + *size, capacity - *size);
        if (count > 0)
            *size += (gsize)count;
        else if (count < 0 && errno != EINTR)
            code = errno;
    }
    close(fd);
    return code;
}

WeftXmlFile *
weft_xml_file_new_from_path(const char *path)
{
    g_autofree char *bytes = g_malloc(MAX_FILE_SIZE + 1);
    gsize size = 0;
    int code = read_file(path, bytes, MAX_FILE_SIZE + 1, &size);

    if (code == 0)
        return weft_xml_file_new_from_bytes(path, bytes, size);

    WeftXmlFile *self = new_empty(path);

    weft_xml_load_error(&self->load, (WeftXmlPlace){0}, "%s", g_strerror(code));
    return self;
}

WeftXmlFile *
weft_xml_file_ref(WeftXmlFile *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
clear_file(gpointer data)
{
    WeftXmlFile *self = data;

    g_array_unref(self->analyses);
    g_array_unref(self->call_stacks);
    g_array_unref(self->views);
    g_ptr_array_unref(self->load.regexes);
    g_ptr_array_unref(self->load.diagnostics);
    weft_arena_free(self->load.arena);
}

void
weft_xml_file_unref(WeftXmlFile *self)
{
    g_atomic_rc_box_release_full(self, clear_file);
}

const char *
weft_xml_file_get_name(const WeftXmlFile *self)
{
    return self->load.name;
}

gboolean
weft_xml_file_is_on_request(const WeftXmlFile *self)
{
    return self->is_on_request;
}

const GPtrArray *
weft_xml_file_get_diagnostics(const WeftXmlFile *self)
{
    return self->load.diagnostics;
}

gboolean
weft_xml_file_check(const WeftXmlFile *self, GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);

    for (guint i = 0; i < self->load.diagnostics->len; i++) {
        const WeftXmlDiagnostic *diagnostic = self->load.diagnostics->pdata[i];
        g_autofree char *text = weft_xml_diagnostic_dup_text(diagnostic);

        if (diagnostic->severity == WEFT_XML_ERROR)
            g_string_append_printf(message, "%s%s", message->len > 0 ? "\n" : "", text);
    }
    if (self->load.n_errors > 0)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, message->str);
    return self->load.n_errors == 0;
}

const WeftXmlAnalysis *
weft_xml_file_get_analyses(const WeftXmlFile *self, guint *count)
{
    *count = self->analyses->len;
    return (const WeftXmlAnalysis *)self->analyses->data;
}

const WeftXmlCallStack *
weft_xml_file_get_call_stacks(const WeftXmlFile *self, guint *count)
{
    *count = self->call_stacks->len;
    return (const WeftXmlCallStack *)self->call_stacks->data;
}

const WeftXmlView *
weft_xml_file_get_views(const WeftXmlFile *self, guint *count)
{
    *count = self->views->len;
    return (const WeftXmlView *)self->views->data;
}
