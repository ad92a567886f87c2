#include "binding.h"

#include "lttng-spelling.h"

#define CONTEXT_PREFIX "context."

WeftXmlClass
weft_xml_class_make(const WeftStore *store, guint index, WeftArena *arena)
{
    const WeftEventClass *class = weft_store_get_class(store, index);
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    g_autofree char *lttng_name = weft_lttng_dup_event_name(store, class);

    return (WeftXmlClass){class, weft_kernel_class_make(class, &dialect), dialect.is_user_space,
                          lttng_name != NULL ? weft_arena_strdup(arena, lttng_name) : NULL};
}

gboolean
weft_xml_class_matches(const WeftXmlClass *self, const WeftXmlSelector *selector)
{
    return selector == NULL || weft_xml_selector_matches(selector, self->class->name) ||
           (self->lttng_name != NULL && weft_xml_selector_matches(selector, self->lttng_name));
}

const char *
weft_xml_class_get_name(const WeftXmlClass *self, const WeftXmlProgram *program)
{
    for (guint i = 0; i < program->n_selectors && self->lttng_name != NULL; i++) {
        if (weft_xml_selector_matches(program->selectors[i], self->lttng_name) &&
            !weft_xml_selector_matches(program->selectors[i], self->class->name))
            return self->lttng_name;
    }
    return self->class->name;
}

const WeftField *
weft_xml_follow_name(const WeftField *field, const char **path)
{
    gsize length = strcspn(*path, ".");

    for (guint i = 0; i < field->n_children && field->kind != WEFT_FIELD_ARRAY; i++) {
        const char *name = field->children[i].name;

        /* CTF names lose one leading underscore; files name them either way. */
        for (gsize skip = 0; skip <= (**path == '_'); skip++) {
            if (strncmp(name, *path + skip, length - skip) == 0 && name[length - skip] == '\0') {
                *path = (*path)[length] == '.' ? *path + length + 1 : NULL;
                return &field->children[i];
            }
        }
    }
    return NULL;
}

static WeftXmlFieldBinding
bind_to(const WeftField *field, const char *rest)
{
    if (field == NULL || (rest != NULL && field->kind != WEFT_FIELD_VARIANT))
        return (WeftXmlFieldBinding){WEFT_XML_FIELD_ABSENT};
    if (field->kind == WEFT_FIELD_STRING)
        return (WeftXmlFieldBinding){WEFT_XML_FIELD_STRING, field};
    if (weft_field_is_integer(field) && field->n_labels == 0)
        return (WeftXmlFieldBinding){WEFT_XML_FIELD_INTEGER, field};
    return (WeftXmlFieldBinding){WEFT_XML_FIELD_COMPOUND, field, rest};
}

static WeftXmlFieldBinding
bind_in_scope(const WeftXmlClass *self, WeftScope scope, const char *name)
{
    const WeftField *field = weft_event_class_find_field(self->class, scope, name);
    const char *rest = name;

    if (field != NULL)
        return bind_to(field, NULL);
    for (field = &self->class->scopes[scope]; field != NULL && rest != NULL && field->kind == WEFT_FIELD_STRUCT;)
        field = weft_xml_follow_name(field, &rest);
    if (field != NULL)
        return bind_to(field, rest);
    return bind_to(weft_lttng_find_field(self->class, &self->kernel, scope, name + (name[0] == '_')), NULL);
}

static WeftXmlFieldBinding
bind_context(const WeftXmlClass *self, const char *name)
{
    WeftXmlFieldBinding binding = bind_in_scope(self, WEFT_SCOPE_CONTEXT, name);

    if (binding.kind == WEFT_XML_FIELD_ABSENT)
        binding = bind_in_scope(self, WEFT_SCOPE_PACKET, name);
    if (binding.kind == WEFT_XML_FIELD_ABSENT && g_str_equal(name, "cpu_id"))
        binding.kind = WEFT_XML_FIELD_CPU_ID;
    return binding;
}

WeftXmlFieldKind
weft_xml_find_aspect(const char *name)
{
    static const char *const names[] = {
        [WEFT_XML_FIELD_CPU] = "cpu",           [WEFT_XML_FIELD_TIME] = "timestamp",
        [WEFT_XML_FIELD_HOST] = "hostId",       [WEFT_XML_FIELD_EVENT_NAME] = "Event type",
        [WEFT_XML_FIELD_CONTENTS] = "Contents", [WEFT_XML_FIELD_TID] = "TID",
        [WEFT_XML_FIELD_PID] = "PID",           [WEFT_XML_FIELD_PRIORITY] = "Prio",
    };

    for (guint kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        if (names[kind] != NULL && g_ascii_strcasecmp(names[kind], name) == 0)
            return kind;
    }
    return WEFT_XML_FIELD_ABSENT;
}

WeftXmlFieldBinding
weft_xml_class_bind_field(const WeftXmlClass *self, const char *name)
{
    WeftXmlFieldBinding binding = bind_in_scope(self, WEFT_SCOPE_PAYLOAD, name);

    if (binding.kind != WEFT_XML_FIELD_ABSENT)
        return binding;
    if (g_str_has_prefix(name, CONTEXT_PREFIX))
        return bind_context(self, name + strlen(CONTEXT_PREFIX));
    binding.kind = weft_xml_find_aspect(name);
    if (binding.kind == WEFT_XML_FIELD_TID || binding.kind == WEFT_XML_FIELD_PID) {
        const char *context = binding.kind == WEFT_XML_FIELD_TID ? "vtid" : "vpid";
        WeftXmlFieldBinding fallback = bind_context(self, context + !self->is_user_space);

        binding.field = fallback.kind == WEFT_XML_FIELD_INTEGER ? fallback.field : NULL;
    }
    return binding;
}
