#include "workspace-format.h"

#include "config.h"
#include "errors.h"
#include "live-address.h"
#include "log-settings.h"
#include "paths.h"
#include "text-mark.h"

#include <glib/gi18n.h>

#define VERSION_KEY "weft_workspace"
#define WRITER_KEY "saved_by"

/* JSON has no way to write bytes that are not UTF-8, so such a path is percent-encoded behind this. */
#define ESCAPED_PATH "file:"

typedef enum {
    TYPE_OBJECT,
    TYPE_MAP,   /* an object whose members are all alike */
    TYPE_RANGE, /* an object whose end is not before its start */
    TYPE_LIST,
    TYPE_TEXT,
    TYPE_PATH,
    TYPE_INNER_PATH, /* relative to its trace */
    TYPE_FLAG,
    TYPE_INTEGER,
} Type;

typedef struct Member Member;

struct Member {
    const char *key; /* NULL ends a list of them */
    Type type;
    gboolean is_required;
    const Member *inner; /* an object's members, or what each item of a list or a map is */
};

#define MEMBERS(...) ((const Member[]){__VA_ARGS__, {NULL}})
#define EACH(...) MEMBERS({"", __VA_ARGS__})
#define BOUNDS                                                                                                         \
    {"start_ns", TYPE_INTEGER, TRUE},                                                                                  \
    {                                                                                                                  \
        "end_ns", TYPE_INTEGER                                                                                         \
    }

static const Member range_members[] = {BOUNDS, {NULL}};
static const Member bookmark_members[] = {BOUNDS, {"name", TYPE_TEXT}, {"note", TYPE_TEXT}, {NULL}};
static const Member row_members[] = {
    {"view", TYPE_TEXT}, {"host", TYPE_TEXT}, {"parent", TYPE_TEXT}, {"name", TYPE_TEXT}, {"note", TYPE_TEXT}, {NULL},
};
static const Member part_members[] = {
    {"path", TYPE_INNER_PATH, TRUE},
    {"shift_ns", TYPE_INTEGER},
    {"left_out", TYPE_FLAG},
    {NULL},
};
static const Member log_members[] = {
    {WEFT_LOG_TIME_COLUMN, TYPE_TEXT},   {WEFT_LOG_NAME_COLUMN, TYPE_TEXT},
    {WEFT_LOG_THREAD_COLUMN, TYPE_TEXT}, {WEFT_LOG_TIME_FORMAT, TYPE_TEXT},
    {WEFT_LOG_TIME_CLOCK, TYPE_TEXT},    {WEFT_LOG_PATTERN, TYPE_TEXT},
    {WEFT_LOG_PARSER, TYPE_PATH},        {NULL},
};
static const Member trace_members[] = {
    {"path", TYPE_PATH, TRUE},
    {"shift_ns", TYPE_INTEGER},
    {"log", TYPE_OBJECT, .inner = log_members},
    {"parts", TYPE_LIST, .inner = EACH(TYPE_OBJECT, .inner = part_members)},
    {NULL},
};
static const Member place_members[] = {
    {"visible", TYPE_RANGE, .inner = range_members},
    {"selection", TYPE_RANGE, .inner = range_members},
    {"row", TYPE_OBJECT, .inner = row_members},
    {"event", TYPE_INTEGER},
    {"thread", TYPE_OBJECT, .inner = row_members},
    {"charted", TYPE_LIST, .inner = EACH(TYPE_OBJECT, .inner = row_members)},
    {NULL},
};
static const Member view_members[] = {
    {"shown", TYPE_FLAG},
    {"folded", TYPE_FLAG},
    {"height", TYPE_INTEGER},
    {"top", TYPE_OBJECT, .inner = row_members},
    {"sort", TYPE_TEXT},
    {"pinned", TYPE_LIST, .inner = EACH(TYPE_OBJECT, .inner = row_members)},
    {"hidden", TYPE_LIST, .inner = EACH(TYPE_OBJECT, .inner = row_members)},
    {"toggled", TYPE_LIST, .inner = EACH(TYPE_OBJECT, .inner = row_members)},
    {NULL},
};
static const Member layout_members[] = {
    {"views", TYPE_MAP, .inner = EACH(TYPE_OBJECT, .inner = view_members)},
    {"tables", TYPE_MAP, .inner = EACH(TYPE_OBJECT, .inner = MEMBERS({"shown", TYPE_FLAG}))},
    {"order", TYPE_LIST, .inner = EACH(TYPE_TEXT)},
    {"maximized", TYPE_TEXT},
    {"sidebar", TYPE_FLAG},
    {"drawer", TYPE_FLAG},
    {"tall_drawer", TYPE_FLAG},
    {"drawer_height", TYPE_INTEGER},
    {"page", TYPE_TEXT},
    {"name_width", TYPE_INTEGER},
    {"row_height", TYPE_INTEGER},
    {"filter", TYPE_TEXT},
    {"hide_unmatched", TYPE_FLAG},
    {"times", TYPE_TEXT},
    {"hide_idle", TYPE_FLAG},
    {"wake_ups", TYPE_FLAG},
    {"hand_overs", TYPE_FLAG},
    {"tables_follow_selection", TYPE_FLAG},
    {NULL},
};
static const Member run_members[] = {
    {"anchor", TYPE_RANGE, .inner = range_members},
    {"thread", TYPE_OBJECT, .inner = row_members},
    {"selection", TYPE_RANGE, .inner = range_members},
    {NULL},
};
static const Member comparison_members[] = {
    {"traces", TYPE_LIST, .inner = EACH(TYPE_PATH)},
    {"before", TYPE_OBJECT, .inner = run_members},
    {"after", TYPE_OBJECT, .inner = run_members},
    {"visible", TYPE_RANGE, .inner = range_members},
    {NULL},
};
static const Member root_members[] = {
    {"traces", TYPE_LIST, TRUE, EACH(TYPE_OBJECT, .inner = trace_members)},
    {"xml", TYPE_LIST, .inner = EACH(TYPE_PATH)},
    {"symbols", TYPE_LIST, .inner = EACH(TYPE_PATH)},
    {"sysroot", TYPE_PATH},
    {"clocks", TYPE_OBJECT,
     .inner = MEMBERS({"synchronized", TYPE_FLAG}, {"reference", TYPE_TEXT}, {"guests", TYPE_TEXT})},
    {"bookmarks", TYPE_LIST, .inner = EACH(TYPE_RANGE, .inner = bookmark_members)},
    {"place", TYPE_OBJECT, .inner = place_members},
    {"comparison", TYPE_OBJECT, .inner = comparison_members},
    {"layout", TYPE_OBJECT, .inner = layout_members},
    {NULL},
};
static const Member root_member = {"", TYPE_OBJECT, .inner = root_members};

typedef struct {
    const char *name;
    const char *folder;
    const char *text;
    WeftNode *root;
    gsize surplus; /* the place of a second value, or 0 */
    GError **error;
} Parser;

static gboolean fail(const Parser *self, gsize place, const char *format, ...) G_GNUC_PRINTF(3, 4);

static gboolean
fail(const Parser *self, gsize place, const char *format, ...)
{
    va_list arguments;
    guint line = 1;

    va_start(arguments, format);

    g_autofree char *cause = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    for (gsize i = 0; i < place; i++)
        line += self->text[i] == '\n' || (self->text[i] == '\r' && self->text[i + 1] != '\n');
    g_set_error(self->error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, "%s:%u: %s", self->name, line, cause);
    return FALSE;
}

/* What describes @child of something that @parent describes; NULL if this release does not know it. */
static const Member *
find_member(const Member *parent, const WeftNode *child)
{
    if (parent->type == TYPE_LIST || parent->type == TYPE_MAP)
        return parent->inner;
    for (const Member *member = parent->inner; member != NULL && member->key != NULL; member++) {
        if (g_str_equal(member->key, child->key))
            return child->kind != WEFT_JSON_NULL ? member : NULL;
    }
    return NULL;
}

/* NULL if @node is of @type. */
static const char *
find_expectation(const WeftNode *node, Type type)
{
    gint64 value;

    switch (type) {
    case TYPE_OBJECT:
    case TYPE_MAP:
    case TYPE_RANGE:
        return node->kind == WEFT_JSON_OBJECT ? NULL : _("an object, in { }");
    case TYPE_LIST:
        return node->kind == WEFT_JSON_ARRAY ? NULL : _("a list, in [ ]");
    case TYPE_TEXT:
        return node->kind == WEFT_JSON_STRING ? NULL : _("a string");
    case TYPE_PATH:
    case TYPE_INNER_PATH:
        return node->kind == WEFT_JSON_STRING && *node->text != '\0' ? NULL : _("a path");
    case TYPE_FLAG:
        return node->kind == WEFT_JSON_BOOLEAN ? NULL : _("true or false");
    case TYPE_INTEGER:
        break;
    }
    return weft_node_read_integer(node, &value) && value >= -WEFT_MAX_TIME_NS && value <= WEFT_MAX_TIME_NS
               ? NULL
               : _("a whole number below 2^62, with no point or exponent");
}

static void
take_text(WeftNode *node, char *text)
{
    g_free(node->text);
    node->text = text;
}

static gboolean
read_path(const Parser *self, WeftNode *node, Type type)
{
    if (g_str_has_prefix(node->text, ESCAPED_PATH)) {
        char *plain = g_uri_unescape_string(node->text + strlen(ESCAPED_PATH), NULL);

        if (plain == NULL)
            return fail(self, node->place, _("“%s” is not properly percent-encoded"), node->text);
        take_text(node, plain);
    }
    if (type == TYPE_PATH)
        take_text(node, weft_path_dup_absolute(node->text, self->folder));
    return TRUE;
}

/* @title is the key of @node, or of the list that it is in. */
static gboolean
check(const Parser *self, WeftNode *node, const Member *member, const char *title)
{
    const char *expected = find_expectation(node, member->type);

    if (expected != NULL)
        return fail(self, node->place, node->key != NULL ? _("“%s” must be %s") : _("each item of “%s” must be %s"),
                    title, expected);
    if (member->type == TYPE_PATH || member->type == TYPE_INNER_PATH)
        return read_path(self, node, member->type);

    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < weft_node_count(node); i++) {
        WeftNode *child = weft_node_at(node, i);
        const Member *inner = find_member(member, child);

        if (child->key != NULL && !g_hash_table_add(keys, child->key))
            return fail(self, child->place, _("“%s” is given twice"), child->key);
        if (inner != NULL && !check(self, child, inner, child->key != NULL ? child->key : title))
            return FALSE;
    }
    for (const Member *inner = member->inner; inner != NULL && inner->key != NULL; inner++) {
        if (inner->is_required && weft_node_get(node, inner->key) == NULL)
            return fail(self, node->place, _("“%s” is missing"), inner->key);
    }
    if (member->type == TYPE_RANGE && weft_node_get_range(node).end_ns < weft_node_get_range(node).start_ns)
        return fail(self, node->place, _("“%s” is before “%s”"), "end_ns", "start_ns");
    return TRUE;
}

/* It comes first, since nothing else in a newer file need mean what it means here. */
static gboolean
check_version(const Parser *self)
{
    const WeftNode *member = weft_node_get(self->root, VERSION_KEY);
    gint64 version;

    if (member == NULL)
        return fail(self, 0, _("this is not a workspace: “%s” is missing"), VERSION_KEY);
    if (!weft_node_read_integer(member, &version) || version < 1)
        return fail(self, member->place, _("“%s” must be the version of the format, such as 1"), VERSION_KEY);
    if (version <= WEFT_WORKSPACE_VERSION)
        return TRUE;
    g_set_error(self->error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                _("%s is a workspace of version %s, saved by %s; Weft %s reads up to version %d"), self->name,
                member->text, weft_node_get_text(self->root, WRITER_KEY, _("a later Weft")), WEFT_VERSION,
                WEFT_WORKSPACE_VERSION);
    return FALSE;
}

static gboolean
take_root(const WeftJson *value, gpointer data)
{
    Parser *self = data;

    if (self->root != NULL)
        self->surplus = value->place;
    else
        self->root = weft_node_new_from_json(value);
    return self->surplus == 0;
}

static gboolean
parse(Parser *self, gsize length)
{
    g_autoptr(GError) cause = NULL;
    const char *end;
    gsize place, n_blanks = 0;

    if (!g_utf8_validate_len(self->text, length, &end))
        return fail(self, (gsize)(end - self->text), _("this is not UTF-8 text, as a workspace must be"));
    while (n_blanks < length && strchr(" \t\r\n\x1e", self->text[n_blanks]) != NULL)
        n_blanks++;
    if (n_blanks == length)
        return fail(self, 0, _("the file is empty"));
    if (!weft_json_read_sequence(self->text, length, take_root, self, &place, &cause))
        return fail(self, place, "%s", cause->message);
    if (self->surplus > 0)
        return fail(self, self->surplus, _("there is more after the end of the workspace"));
    if (!check_version(self) || !check(self, self->root, &root_member, ""))
        return FALSE;
    return weft_node_count(weft_node_get(self->root, "traces")) > 0 ||
           fail(self, weft_node_get(self->root, "traces")->place, _("the workspace has no traces"));
}

WeftNode *
weft_workspace_parse(const char *bytes, gsize size, const char *name, const char *folder, GError **error)
{
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);

    weft_text_unmark(text);

    Parser self = {name, folder, text->str, .error = error};

    if (!parse(&self, text->len)) {
        g_clear_pointer(&self.root, weft_node_free);
        return NULL;
    }
    weft_node_put(self.root, VERSION_KEY, NULL);
    weft_node_put(self.root, WRITER_KEY, NULL);
    return self.root;
}

/* What has only the root in common with @folder is not going to move with it. */
static char *
dup_relative(const char *path, const char *folder)
{
    g_autofree char *from = g_strconcat(folder, "/", NULL);
    g_autofree char *to = g_strconcat(path, "/", NULL);
    guint n_common = weft_paths_count_common_folders(from, to);
    const char *up = from, *down = to;

    if (n_common <= 1)
        return g_strdup(path);
    for (guint i = 0; i < n_common; i++) {
        up = strchr(up, '/') + 1;
        down = strchr(down, '/') + 1;
    }

    GString *relative = g_string_new(NULL);

    for (; *up != '\0'; up++)
        g_string_append(relative, *up == '/' ? "../" : "");
    g_string_append(relative, relative->len > 0 || *down != '\0' ? down : "./");
    return g_string_free(g_string_truncate(relative, relative->len - 1), FALSE);
}

static void
write_paths(WeftNode *node, const Member *member, const char *folder)
{
    if (member->type == TYPE_PATH && !weft_path_is_live(node->text)) {
        g_autofree char *absolute = g_canonicalize_filename(node->text, NULL);

        take_text(node, folder != NULL ? dup_relative(absolute, folder) : g_steal_pointer(&absolute));
    }
    if ((member->type == TYPE_PATH || member->type == TYPE_INNER_PATH) &&
        (!g_utf8_validate(node->text, -1, NULL) || g_str_has_prefix(node->text, ESCAPED_PATH))) {
        g_autofree char *escaped = g_uri_escape_string(node->text, "/", FALSE);

        take_text(node, g_strconcat(ESCAPED_PATH, escaped, NULL));
    }
    for (guint i = 0; i < weft_node_count(node); i++) {
        const Member *inner = find_member(member, weft_node_at(node, i));

        if (inner != NULL)
            write_paths(weft_node_at(node, i), inner, folder);
    }
}

char *
weft_workspace_dup_text(const WeftNode *root, const char *folder)
{
    g_autoptr(WeftNode) file = weft_node_new(WEFT_JSON_OBJECT);

    weft_node_set_integer(file, VERSION_KEY, WEFT_WORKSPACE_VERSION);
    weft_node_set_text(file, WRITER_KEY, "Weft " WEFT_VERSION);

    /* The known members come first and in one order, so that files compare well. */
    for (const Member *member = root_members; member->key != NULL; member++)
        weft_node_put(file, member->key, weft_node_copy(weft_node_get(root, member->key)));
    for (guint i = 0; i < weft_node_count(root); i++) {
        if (find_member(&root_member, weft_node_at(root, i)) == NULL)
            weft_node_append(file, weft_node_copy(weft_node_at(root, i)));
    }
    write_paths(file, &root_member, folder);
    return weft_node_dup_json(file);
}
