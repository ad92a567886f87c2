#include "ctf-layout.h"

#include "arena.h"

/* An array's length or a variant's choice is its key. CTF wants it in a field that comes before: the neighbour that
 * already holds it, or else one that is added. */
typedef struct Node Node;

struct Node {
    const WeftField *field;
    Node *children;
    gboolean has_keys; /* it or some descendant */
    gboolean is_seen;
    guint64 first_key;
    gboolean does_key_vary;
    gboolean lacks_key;     /* its neighbour does not hold it */
    gboolean has_no_choice; /* in some event */
};

struct WeftCtfLayout {
    const WeftBabeltrace *bt;
    const WeftEventClass *class;
    WeftArena *arena;
    Node scopes[WEFT_N_SCOPES];
    bt_trace_class *trace_class;
    bt_event_class *declared;
};

static gboolean
is_keyed(const WeftField *field)
{
    return field->kind == WEFT_FIELD_ARRAY || field->kind == WEFT_FIELD_VARIANT;
}

static void
init_node(Node *self, const WeftField *field, const WeftField *neighbour, WeftArena *arena)
{
    *self = (Node){field, weft_arena_new0(arena, Node, field->n_children), is_keyed(field),
                   .lacks_key = neighbour == NULL || neighbour->kind != WEFT_FIELD_UNSIGNED};
    for (guint i = 0; i < field->n_children; i++) {
        init_node(&self->children[i], &field->children[i],
                  i > 0 && field->kind == WEFT_FIELD_STRUCT ? &field->children[i - 1] : NULL, arena);
        self->has_keys |= self->children[i].has_keys;
    }
}

WeftCtfLayout *
weft_ctf_layout_new(const WeftBabeltrace *bt, const WeftEventClass *class)
{
    WeftCtfLayout *self = g_new(WeftCtfLayout, 1);

    *self = (WeftCtfLayout){bt, class, weft_arena_new()};
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++)
        init_node(&self->scopes[scope], &class->scopes[scope], NULL, self->arena);
    return self;
}

void
weft_ctf_layout_free(WeftCtfLayout *self)
{
    self->bt->event_class_put_ref(self->declared);
    weft_arena_free(self->arena);
    g_free(self);
}

static guint64
get_key(const WeftValue *value)
{
    gsize n_children = weft_value_get_n_children(value);

    if (value->field->kind == WEFT_FIELD_ARRAY)
        return n_children;
    return n_children > 0 ? (guint64)(weft_value_get_child(value, 0).field - value->field->children)
                          : value->field->n_children;
}

static void
study(Node *self, const WeftValue *value, const WeftValue *neighbour)
{
    gboolean is_struct = self->field->kind == WEFT_FIELD_STRUCT;
    WeftValue before = {0};

    if (is_keyed(self->field)) {
        guint64 key = get_key(value);

        self->first_key = self->is_seen ? self->first_key : key;
        self->is_seen = TRUE;
        self->does_key_vary |= key != self->first_key;
        self->lacks_key = self->lacks_key || weft_value_get_integer(neighbour) != key;
        self->has_no_choice |= self->field->kind == WEFT_FIELD_VARIANT && key == self->field->n_children;
        if (self->field->kind == WEFT_FIELD_ARRAY && !self->children->has_keys)
            return;
    }
    for (gsize i = 0, count = weft_value_get_n_children(value); i < count; i++) {
        WeftValue child = weft_value_get_child(value, i);
        Node *node = &self->children[child.field - self->field->children];

        if (node->has_keys)
            study(node, &child, &before);
        before = is_struct ? child : before;
    }
}

void
weft_ctf_layout_study(WeftCtfLayout *self, const WeftEvent *event)
{
    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftValue fields = weft_event_get_scope(event, scope);

        if (self->scopes[scope].has_keys)
            study(&self->scopes[scope], &fields, &fields);
    }
}

static gboolean
needs_key(const Node *self)
{
    return self->field->kind == WEFT_FIELD_VARIANT || (self->field->kind == WEFT_FIELD_ARRAY && self->does_key_vary);
}

static gboolean
adds_key(const Node *self)
{
    return needs_key(self) && self->lacks_key;
}

char *
weft_ctf_dup_identifier(const char *name)
{
    return g_strcanon(g_strconcat(*name == '\0'            ? "value"
                                  : g_ascii_isdigit(*name) ? "n"
                                                           : "",
                                  name, NULL),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* Babeltrace writes "id" as "_id", and cannot read that back after a field whose own name is "_id". */
static gboolean
names_clash(gconstpointer earlier, gconstpointer name)
{
    const char *text = earlier;

    return g_str_equal(text, name) || (*text == '_' && g_str_equal(text + 1, name));
}

/* An identifier that @taken does not have, and then owns. */
static const char *
take_name(GPtrArray *taken, const char *name, const char *suffix)
{
    g_autofree char *wanted = g_strconcat(name, suffix, NULL);
    g_autofree char *stem = weft_ctf_dup_identifier(wanted);
    char *unique = g_strdup(stem);

    for (guint number = 2; g_ptr_array_find_with_equal_func(taken, unique, names_clash, NULL); number++) {
        g_free(unique);
        unique = g_strdup_printf("%s_%u", stem, number);
    }
    g_ptr_array_add(taken, unique);
    return unique;
}

static GPtrArray *
name_options(const Node *variant)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < variant->field->n_children; i++)
        take_name(names, variant->field->children[i].name, "");
    if (variant->has_no_choice || names->len == 0)
        take_name(names, "none", "");
    return names;
}

static bt_integer_range_set_unsigned *
make_range_of(const WeftBabeltrace *bt, guint64 number)
{
    bt_integer_range_set_unsigned *ranges = bt->integer_range_set_unsigned_create();

    bt->integer_range_set_unsigned_add_range(ranges, number, number);
    return ranges;
}

/* Babeltrace wants all the ranges of a label at once. */
static void
add_label(const WeftBabeltrace *bt, bt_field_class *class, const WeftField *field, const char *text)
{
    gboolean is_signed = field->kind == WEFT_FIELD_SIGNED;
    bt_integer_range_set_signed *signed_ranges = bt->integer_range_set_signed_create();
    bt_integer_range_set_unsigned *ranges = bt->integer_range_set_unsigned_create();

    for (const WeftLabel *label = field->labels; label < field->labels + field->n_labels; label++) {
        if (g_str_equal(label->text, text) && is_signed)
            bt->integer_range_set_signed_add_range(signed_ranges, MIN((gint64)label->low, (gint64)label->high),
                                                   (gint64)label->high);
        else if (g_str_equal(label->text, text))
            bt->integer_range_set_unsigned_add_range(ranges, MIN(label->low, label->high), label->high);
    }
    if (is_signed)
        bt->field_class_enumeration_signed_add_mapping(class, text, signed_ranges);
    else
        bt->field_class_enumeration_unsigned_add_mapping(class, text, ranges);
    bt->integer_range_set_signed_put_ref(signed_ranges);
    bt->integer_range_set_unsigned_put_ref(ranges);
}

static bt_field_class *
make_integer(const WeftCtfLayout *self, const WeftField *field)
{
    const WeftBabeltrace *bt = self->bt;
    gboolean is_signed = field->kind == WEFT_FIELD_SIGNED;
    guint n_labels = field->is_bit_map ? 0 : field->n_labels;
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    bt_field_class *class = n_labels > 0 ? (is_signed ? bt->field_class_enumeration_signed_create
                                                      : bt->field_class_enumeration_unsigned_create)(self->trace_class)
                                         : (is_signed ? bt->field_class_integer_signed_create
                                                      : bt->field_class_integer_unsigned_create)(self->trace_class);

    bt->field_class_integer_set_field_value_range(class, field->bits > 0 && field->bits < 64 ? field->bits : 64);
    if (field->base == 2 || field->base == 8 || field->base == 16)
        bt->field_class_integer_set_preferred_display_base(class, field->base);
    for (guint i = 0; i < n_labels; i++) {
        if (g_hash_table_add(texts, (char *)field->labels[i].text))
            add_label(bt, class, field, field->labels[i].text);
    }
    return class;
}

/* A variant's key has its options as labels. */
static bt_field_class *
make_key(const WeftCtfLayout *self, const Node *keyed, const WeftField *field)
{
    g_autoptr(GPtrArray) names = keyed->field->kind == WEFT_FIELD_VARIANT ? name_options(keyed) : g_ptr_array_new();
    g_autofree WeftLabel *labels = g_new(WeftLabel, names->len);

    for (guint i = 0; i < names->len; i++)
        labels[i] = (WeftLabel){names->pdata[i], i, i};
    return make_integer(
        self, &(WeftField){.bits = field != NULL ? field->bits : 32, .labels = labels, .n_labels = names->len});
}

static gboolean
is_single(const WeftField *field)
{
    return field->bits > 0 && field->bits <= 32;
}

static bt_field_class *make_struct(const WeftCtfLayout *self, const Node *members, guint n_members);
static bt_field_class *make_class(const WeftCtfLayout *self, const Node *node, bt_field_class *key);

/* An element or an option has no neighbours, so it is put in a structure with its key. */
static bt_field_class *
make_lone(const WeftCtfLayout *self, const Node *node)
{
    return needs_key(node) ? make_struct(self, node, 1) : make_class(self, node, NULL);
}

static bt_field_class *
make_variant(const WeftCtfLayout *self, const Node *node, bt_field_class *key)
{
    const WeftBabeltrace *bt = self->bt;
    g_autoptr(GPtrArray) names = name_options(node);
    bt_field_class *class = bt->field_class_variant_create(self->trace_class, key);

    for (guint i = 0; i < names->len; i++) {
        bt_field_class *option =
            i < node->field->n_children ? make_lone(self, &node->children[i]) : make_struct(self, NULL, 0);
        bt_integer_range_set_unsigned *ranges = make_range_of(bt, i);

        bt->field_class_variant_with_selector_field_integer_unsigned_append_option(class, names->pdata[i], option,
                                                                                   ranges);
        bt->integer_range_set_unsigned_put_ref(ranges);
        bt->field_class_put_ref(option);
    }
    return class;
}

static bt_field_class *
make_class(const WeftCtfLayout *self, const Node *node, bt_field_class *key)
{
    static const WeftLabel truths[] = {{"false", 0, 0}, {"true", 1, 1}};
    const WeftBabeltrace *bt = self->bt;

    switch (node->field->kind) {
    case WEFT_FIELD_BOOLEAN:
        return make_integer(self, &(WeftField){.bits = 8, .labels = truths, .n_labels = G_N_ELEMENTS(truths)});
    case WEFT_FIELD_FLOAT:
        return (is_single(node->field) ? bt->field_class_real_single_precision_create
                                       : bt->field_class_real_double_precision_create)(self->trace_class);
    case WEFT_FIELD_STRING:
        return bt->field_class_string_create(self->trace_class);
    case WEFT_FIELD_STRUCT:
        return make_struct(self, node->children, node->field->n_children);
    case WEFT_FIELD_VARIANT:
        return make_variant(self, node, key);
    case WEFT_FIELD_ARRAY: {
        bt_field_class *element = make_lone(self, node->children);
        bt_field_class *class = node->does_key_vary
                                    ? bt->field_class_array_dynamic_create(self->trace_class, element, key)
                                    : bt->field_class_array_static_create(self->trace_class, element, node->first_key);

        bt->field_class_put_ref(element);
        return class;
    }
    default:
        return make_integer(self, node->field);
    }
}

/* Takes @member, and lends it back. */
static bt_field_class *
append_member(const WeftCtfLayout *self, bt_field_class *class, const char *name, bt_field_class *member)
{
    self->bt->field_class_structure_append_member(class, name, member);
    self->bt->field_class_put_ref(member);
    return member;
}

static void
append_members(const WeftCtfLayout *self, bt_field_class *class, GPtrArray *names, const Node *members, guint n_members)
{
    bt_field_class *last = NULL;

    for (const Node *node = members; node < members + n_members; node++) {
        const char *name = node->field->name;
        gboolean is_key = node + 1 < members + n_members && needs_key(node + 1) && !node[1].lacks_key;

        if (adds_key(node))
            last = append_member(self, class,
                                 take_name(names, name, node->field->kind == WEFT_FIELD_ARRAY ? "_length" : "_choice"),
                                 make_key(self, node, NULL));
        last = append_member(self, class, take_name(names, name, ""),
                             is_key ? make_key(self, node + 1, node->field) : make_class(self, node, last));
    }
}

static bt_field_class *
make_struct(const WeftCtfLayout *self, const Node *members, guint n_members)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bt_field_class *class = self->bt->field_class_structure_create(self->trace_class);

    append_members(self, class, names, members, n_members);
    return class;
}

static gboolean
has_context(const WeftCtfLayout *self)
{
    return self->class->scopes[WEFT_SCOPE_CONTEXT].n_children + self->class->scopes[WEFT_SCOPE_PACKET].n_children > 0;
}

/* Packets are made anew, so their fields go with the contexts. */
static void
declare_context(const WeftCtfLayout *self)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bt_field_class *class = self->bt->field_class_structure_create(self->trace_class);

    for (WeftScope scope = WEFT_SCOPE_CONTEXT; scope < WEFT_N_SCOPES; scope++)
        append_members(self, class, names, self->scopes[scope].children, self->class->scopes[scope].n_children);
    self->bt->event_class_set_specific_context_field_class(self->declared, class);
    self->bt->field_class_put_ref(class);
}

const bt_event_class *
weft_ctf_layout_declare(WeftCtfLayout *self, bt_stream_class *stream_class)
{
    const WeftBabeltrace *bt = self->bt;

    if (G_LIKELY(self->declared != NULL))
        return self->declared;
    self->trace_class = bt->stream_class_borrow_trace_class(stream_class);
    self->declared = bt->event_class_create(stream_class);
    bt->event_class_set_name(self->declared, self->class->name);
    if (has_context(self))
        declare_context(self);

    bt_field_class *payload = make_class(self, &self->scopes[WEFT_SCOPE_PAYLOAD], NULL);

    bt->event_class_set_payload_field_class(self->declared, payload);
    bt->field_class_put_ref(payload);
    return self->declared;
}

static void fill(const WeftBabeltrace *bt, const Node *node, const WeftValue *value, bt_field *filled);

/* Moves @index past the member, and past its key if that was added. */
static void
fill_member(const WeftBabeltrace *bt, const Node *node, const WeftValue *value, bt_field *structure, guint64 *index)
{
    if (G_UNLIKELY(adds_key(node)))
        bt->field_integer_unsigned_set_value(bt->field_structure_borrow_member_field_by_index(structure, (*index)++),
                                             get_key(value));
    fill(bt, node, value, bt->field_structure_borrow_member_field_by_index(structure, (*index)++));
}

static void
fill_members(const WeftBabeltrace *bt, const Node *node, const WeftValue *value, bt_field *structure, guint64 *index)
{
    for (guint i = 0; i < node->field->n_children; i++) {
        WeftValue member = weft_value_get_child(value, i);

        fill_member(bt, &node->children[i], &member, structure, index);
    }
}

static void
fill_lone(const WeftBabeltrace *bt, const Node *node, WeftValue value, bt_field *filled)
{
    if (needs_key(node))
        fill_member(bt, node, &value, filled, &(guint64){0});
    else
        fill(bt, node, &value, filled);
}

static void
fill(const WeftBabeltrace *bt, const Node *node, const WeftValue *value, bt_field *filled)
{
    guint64 key = is_keyed(node->field) ? get_key(value) : 0;

    switch (node->field->kind) {
    case WEFT_FIELD_UNSIGNED:
        bt->field_integer_unsigned_set_value(filled, weft_value_get_integer(value));
        break;
    case WEFT_FIELD_BOOLEAN:
        bt->field_integer_unsigned_set_value(filled, weft_value_get_integer(value) != 0);
        break;
    case WEFT_FIELD_SIGNED:
        bt->field_integer_signed_set_value(filled, (gint64)weft_value_get_integer(value));
        break;
    case WEFT_FIELD_FLOAT:
        if (is_single(node->field))
            bt->field_real_single_precision_set_value(filled, (float)weft_value_get_float(value));
        else
            bt->field_real_double_precision_set_value(filled, weft_value_get_float(value));
        break;
    case WEFT_FIELD_STRING:
        /* Appending, unlike setting, ends an empty string too. */
        bt->field_string_clear(filled);
        bt->field_string_append(filled, weft_value_get_string(value));
        break;
    case WEFT_FIELD_STRUCT:
        fill_members(bt, node, value, filled, &(guint64){0});
        break;
    case WEFT_FIELD_ARRAY:
        if (node->does_key_vary)
            bt->field_array_dynamic_set_length(filled, key);
        for (guint64 i = 0; i < key; i++)
            fill_lone(bt, node->children, weft_value_get_child(value, i),
                      bt->field_array_borrow_element_field_by_index(filled, i));
        break;
    case WEFT_FIELD_VARIANT:
        bt->field_variant_select_option_by_index(filled, key);
        if (key < node->field->n_children)
            fill_lone(bt, &node->children[key], weft_value_get_child(value, 0),
                      bt->field_variant_borrow_selected_option_field(filled));
        break;
    }
}

void
weft_ctf_layout_fill(const WeftCtfLayout *self, const WeftEvent *event, bt_event *filled)
{
    const WeftBabeltrace *bt = self->bt;
    guint64 n_contexts = 0;

    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftValue fields = weft_event_get_scope(event, scope);

        if (scope == WEFT_SCOPE_PAYLOAD)
            fill(bt, &self->scopes[scope], &fields, bt->event_borrow_payload_field(filled));
        else if (fields.field->n_children > 0)
            fill_members(bt, &self->scopes[scope], &fields, bt->event_borrow_specific_context_field(filled),
                         &n_contexts);
    }
}
