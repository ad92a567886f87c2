#include "ctf-plan.h"

#include "reader.h"

/* Bounds the search for lengths and tags: this many steps, and the second figure more for each field so far. */
#define FIRST_PATIENCE 65536
#define PATIENCE_A_FIELD 1024

typedef struct {
    WeftArena *arena;
    const WeftCtfSchema *schema;
    WeftCtfPlan *plan;
    WeftCtfScope scope;
    gboolean has_packet_cpu;
    gint64 patience;
} Compiler;

static const WeftCtfMember *
get_member(const WeftCtfNode *node)
{
    return &node->parent->type->members[node - node->parent->children];
}

static const char *
get_name(const WeftCtfNode *node)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a scope has no parent, and it has no name */
    while (node->parent->type->kind == WEFT_CTF_ARRAY)
        node = node->parent;
    return get_member(node)->name;
}

static void
set_problem(Compiler *self, char *problem)
{
    if (self->plan->problem == NULL)
        self->plan->problem = weft_arena_strdup(self->arena, problem);
    g_free(problem);
}

static gboolean
take_step(Compiler *self)
{
    if (self->patience-- == 0)
        set_problem(self, g_strdup(_("lengths and tags are too hard to find")));
    return self->plan->problem == NULL;
}

/* Tracers are not consistent about the underscore that escapes a name, so an exact match only comes first. */
static gboolean
has_name(const WeftCtfMember *member, const char *name, gboolean is_exact)
{
    if (is_exact)
        return g_str_equal(member->written_name, name);
    return g_str_equal(member->name, name) || (name[0] == '_' && g_str_equal(member->name, name + 1));
}

/* Only the children so far are seen, so a path never leads forwards. */
static WeftCtfNode *
find_child(Compiler *self, const WeftCtfNode *node, const char *name)
{
    for (int is_exact = TRUE; is_exact >= FALSE; is_exact--) {
        for (guint i = node->n_children; i-- > 0 && take_step(self);) {
            if (has_name(&node->type->members[i], name, is_exact))
                return &node->children[i];
        }
    }
    return NULL;
}

static WeftCtfNode *
get_enclosing_struct(const WeftCtfNode *node)
{
    WeftCtfNode *parent = node->parent;

    while (parent != NULL && parent->type->kind != WEFT_CTF_STRUCT)
        parent = parent->parent;
    return parent;
}

/* Follows @path from its name number @step on. Through a variant that has been read it may reach an integer in each
 * option; only one of those is there in any event, so they share a slot. */
static const WeftCtfNode *
follow(Compiler *self, WeftCtfNode *node, const WeftCtfPath *path, guint step, const WeftCtfNode *found)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a node that counts children has them */
    WeftCtfKind kind = node->type->kind;

    if ((kind == WEFT_CTF_INTEGER || kind == WEFT_CTF_VARINT) && step == path->n_names) {
        node->slot = found != NULL ? found->slot : node->slot;
        return found != NULL ? found : node;
    }

    gboolean has_more = step < path->n_names && path->names[step] != NULL;
    gboolean may_name = has_more && (kind == WEFT_CTF_STRUCT || (kind == WEFT_CTF_VARIANT && path->names_options));
    WeftCtfNode *child = may_name ? find_child(self, node, path->names[step]) : NULL;

    if (child != NULL)
        return follow(self, child, path, step + 1, found);
    if (kind == WEFT_CTF_ARRAY || kind == WEFT_CTF_VARIANT) {
        if (!node->is_complete)
            return node->n_children > 0 ? follow(self, &node->children[node->n_children - 1], path, step, found)
                                        : found;
        for (guint i = 0; kind == WEFT_CTF_VARIANT && i < node->n_children && take_step(self); i++)
            found = follow(self, &node->children[i], path, step, found);
    }
    return found;
}

static const WeftCtfNode *
resolve(Compiler *self, const WeftCtfNode *node, const WeftCtfPath *path)
{
    WeftCtfNode *start =
        path->origin == WEFT_CTF_FROM_SCOPE ? self->plan->scopes[path->scope] : get_enclosing_struct(node);
    const WeftCtfNode *found = NULL;
    guint step = 0;

    if (path->origin != WEFT_CTF_FROM_NEAREST) {
        for (; start != NULL && step < path->n_names && path->names[step] == NULL; step++)
            start = get_enclosing_struct(start);
        return start != NULL ? follow(self, start, path, step, NULL) : NULL;
    }
    for (; start != NULL && found == NULL; start = get_enclosing_struct(start))
        found = follow(self, start, path, 0, NULL);
    for (WeftCtfScope scope = self->scope; scope > 0 && found == NULL; scope--) {
        if (self->plan->scopes[scope - 1] != NULL)
            found = follow(self, self->plan->scopes[scope - 1], path, 0, NULL);
    }
    return found;
}

static void
add_choice(GArray *choices, const WeftLabel *range, guint option)
{
    WeftCtfChoice choice = {range->low, range->high - range->low, option};

    g_array_append_val(choices, choice);
}

static void
set_choices(Compiler *self, WeftCtfNode *node)
{
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(WeftCtfChoice));
    const WeftCtfType *tag = node->source->type;
    gboolean has_ranges = FALSE;

    for (guint option = 0; option < node->n_children; option++) {
        const WeftCtfMember *member = &node->type->members[option];

        has_ranges |= member->ranges != NULL;
        for (guint i = 0; member->ranges != NULL && i < member->n_ranges; i++)
            add_choice(choices, &member->ranges[i], option);
    }
    for (guint i = 0; !has_ranges && i < tag->n_labels && take_step(self); i++) {
        const WeftCtfNode *option = find_child(self, node, tag->labels[i].text);

        if (option != NULL)
            add_choice(choices, &tag->labels[i], (guint)(option - node->children));
    }
    node->choices = weft_arena_copy(self->arena, choices->data, choices->len * sizeof(WeftCtfChoice));
    node->n_choices = choices->len;
}

static void
compile(Compiler *self, WeftCtfNode *node, WeftCtfNode *parent, const WeftCtfType *type)
{
    *node = (WeftCtfNode){type, parent, .slot = self->plan->n_slots++, .scope = self->scope};
    self->patience += PATIENCE_A_FIELD;
    node->roles = self->scope <= WEFT_CTF_EVENT_HEADER ? type->roles : 0;
    node->is_big_endian = type->byte_order == WEFT_CTF_TRACE_ORDER ? self->schema->is_big_endian
                                                                   : type->byte_order == WEFT_CTF_BIG_ENDIAN;
    if (self->scope == WEFT_CTF_PACKET_CONTEXT && type->kind == WEFT_CTF_INTEGER && parent->parent == NULL &&
        g_str_equal(get_name(node), WEFT_CTF_CPU_NAME)) {
        node->roles |= WEFT_CTF_ROLE_BIT(WEFT_CTF_ROLE_CPU);
        self->has_packet_cpu = TRUE;
    }
    if (type->path != NULL)
        node->source = resolve(self, node, type->path);
    if (node->source == NULL && type->kind == WEFT_CTF_VARIANT)
        set_problem(self, g_strdup_printf(_("no earlier integer is the tag of \"%s\""), get_name(node)));
    else if (node->source == NULL && type->path != NULL)
        set_problem(self, g_strdup_printf(_("no earlier integer is the length of \"%s\""), get_name(node)));
    if (node->source != NULL && node->source->scope <= WEFT_CTF_EVENT_HEADER && self->scope > WEFT_CTF_EVENT_HEADER)
        self->plan->needs_headers = TRUE;
    node->children = type->n_members > 0 ? weft_arena_new0(self->arena, WeftCtfNode, type->n_members) : NULL;
    for (guint i = 0; i < type->n_members; i++)
        compile(self, &node->children[node->n_children++], node, type->members[i].type);
    if (type->kind == WEFT_CTF_VARIANT && node->source != NULL)
        set_choices(self, node);
    node->is_complete = TRUE;
}

static WeftFieldKind
get_field_kind(const WeftCtfType *type)
{
    switch (type->kind) {
    case WEFT_CTF_INTEGER:
    case WEFT_CTF_VARINT:
        return type->is_boolean ? WEFT_FIELD_BOOLEAN : type->is_signed ? WEFT_FIELD_SIGNED : WEFT_FIELD_UNSIGNED;
    case WEFT_CTF_FLOAT:
        return WEFT_FIELD_FLOAT;
    case WEFT_CTF_STRING:
    case WEFT_CTF_TEXT:
        return WEFT_FIELD_STRING;
    case WEFT_CTF_STRUCT:
        return WEFT_FIELD_STRUCT;
    default:
        return type->kind == WEFT_CTF_ARRAY ? WEFT_FIELD_ARRAY : WEFT_FIELD_VARIANT;
    }
}

static void
make_field(Compiler *self, WeftCtfNode *node, WeftField *field)
{
    const WeftCtfType *type = node->type;
    WeftField *children = node->n_children > 0 ? weft_arena_new0(self->arena, WeftField, node->n_children) : NULL;

    *field = (WeftField){
        .name = get_member(node)->name,
        .kind = get_field_kind(type),
        .base = type->base != 0 ? type->base : 10,
        .bits = get_field_kind(type) == WEFT_FIELD_STRING ? 0 : type->bits,
        .children = children,
        .n_children = node->n_children,
        .labels = type->labels,
        .n_labels = type->n_labels,
        .is_bit_map = type->is_bit_map,
    };
    node->field = field;
    for (guint i = 0; i < node->n_children; i++)
        make_field(self, &node->children[i], &children[i]);
}

/* The members of CTF's scopes from @first to @last that have no role. */
static WeftField
make_scope(Compiler *self, WeftCtfScope first, WeftCtfScope last)
{
    WeftCtfNode *const *roots = self->plan->scopes;
    guint n_fields = 0;

    for (WeftCtfScope scope = first; scope <= last; scope++)
        n_fields += roots[scope] != NULL ? roots[scope]->n_children : 0;

    WeftField *fields = weft_arena_new0(self->arena, WeftField, n_fields);

    n_fields = 0;
    for (WeftCtfScope scope = first; scope <= last; scope++) {
        for (guint i = 0; roots[scope] != NULL && i < roots[scope]->n_children; i++) {
            if (roots[scope]->children[i].roles == 0)
                make_field(self, &roots[scope]->children[i], &fields[n_fields++]);
        }
    }
    return (WeftField){.name = "", .kind = WEFT_FIELD_STRUCT, .children = fields, .n_children = n_fields};
}

static void
make_class(Compiler *self, const WeftCtfChannel *channel, const WeftCtfEvent *event)
{
    WeftEventClass *class = &self->plan->class;

    class->name = event->name;
    class->channel = (guint)(channel - (const WeftCtfChannel *)self->schema->channels->data);
    class->scopes[WEFT_SCOPE_PAYLOAD] = make_scope(self, WEFT_CTF_PAYLOAD, WEFT_CTF_PAYLOAD);
    class->scopes[WEFT_SCOPE_CONTEXT] = make_scope(self, WEFT_CTF_COMMON_CONTEXT, WEFT_CTF_SPECIFIC_CONTEXT);
    class->scopes[WEFT_SCOPE_PACKET] = make_scope(self, WEFT_CTF_PACKET_CONTEXT, WEFT_CTF_PACKET_CONTEXT);
    weft_event_class_number_columns(class);
    self->plan->cpu_field = weft_ctf_find_cpu_field(class, self->has_packet_cpu);
    self->plan->needs_headers |= class->scopes[WEFT_SCOPE_PACKET].n_children > 0;
}

const WeftCtfPlan *
weft_ctf_plan_new(WeftArena *arena, const WeftCtfSchema *schema, const WeftCtfChannel *channel,
                  const WeftCtfEvent *event)
{
    Compiler compiler = {arena, schema, weft_arena_new0(arena, WeftCtfPlan, 1), .patience = FIRST_PATIENCE};
    WeftCtfPlan *plan = compiler.plan;
    const WeftCtfType *types[WEFT_CTF_N_SCOPES] = {schema->packet_header};

    if (channel != NULL) {
        types[WEFT_CTF_PACKET_CONTEXT] = channel->packet_context;
        types[WEFT_CTF_EVENT_HEADER] = channel->event_header;
    }
    if (channel != NULL && event != NULL) {
        types[WEFT_CTF_COMMON_CONTEXT] = channel->event_context;
        types[WEFT_CTF_SPECIFIC_CONTEXT] = event->context;
        types[WEFT_CTF_PAYLOAD] = event->payload;
    }
    for (; compiler.scope < WEFT_CTF_N_SCOPES; compiler.scope++) {
        if (types[compiler.scope] != NULL) {
            plan->scopes[compiler.scope] = weft_arena_new0(arena, WeftCtfNode, 1);
            compile(&compiler, plan->scopes[compiler.scope], NULL, types[compiler.scope]);
        }
    }
    if (channel != NULL && event != NULL) {
        make_class(&compiler, channel, event);
        if (plan->problem == NULL && !plan->needs_headers)
            weft_ctf_plan_add_steps(plan, arena);
    }
    return plan;
}
