/* Fills in what only kinship tells, and then orders, names and writes the containers. */
#include "namespaces.h"

typedef struct {
    const WeftKernelModel *model;
    GArray *members;
    GArray *containers;
} Draft;

static const WeftThreadRecord *
get_thread(const Draft *self, WeftThreadNumber number)
{
    return &((const WeftThread *)self->model->threads->pdata[number])->record;
}

static WeftMemberRecord *
get_member(const Draft *self, WeftThreadNumber number)
{
    return &g_array_index(self->members, WeftMemberRecord, number);
}

static WeftContainerRecord *
get_container(const Draft *self, WeftContainerNumber number)
{
    return &g_array_index(self->containers, WeftContainerRecord, number);
}

/* All threads of a process are in one namespace, and no child is outside its parent's. */
static void
complete_members(const Draft *self)
{
    for (WeftThreadNumber number = 1; number < self->members->len; number++) {
        WeftThreadNumber leader = get_thread(self, number)->leader;
        const WeftMemberRecord *member = get_member(self, number);

        if (leader != WEFT_NOBODY && get_member(self, leader)->container == WEFT_NO_CONTAINER)
            *get_member(self, leader) = (WeftMemberRecord){member->container, member->vpid, member->vpid};
    }
    for (WeftThreadNumber number = 1; number < self->members->len; number++) {
        const WeftThreadRecord *thread = get_thread(self, number);
        WeftThreadNumber leader = thread->leader;
        WeftMemberRecord *member = get_member(self, number);

        if (member->container == WEFT_NO_CONTAINER)
            member->container = get_member(self, leader != WEFT_NOBODY ? leader : thread->parent)->container;
        if (member->vpid == 0)
            member->vpid = thread->pid == thread->tid ? member->vtid : get_member(self, leader)->vtid;
    }
}

/* Only a thread of the next namespace out can make one. A damaged trace may nest them in a ring. */
static void
complete_parents(const Draft *self)
{
    for (WeftContainerNumber number = 1; number < self->containers->len; number++) {
        WeftContainerRecord *container = get_container(self, number);

        if (container->parent == WEFT_NO_CONTAINER && container->init != WEFT_NOBODY)
            container->parent = get_member(self, get_thread(self, container->init)->parent)->container;
    }
    for (WeftContainerNumber number = 1; number < self->containers->len; number++) {
        WeftContainerNumber outer = number;

        for (guint level = 0; level < WEFT_MAX_NAMESPACE_LEVEL; level++)
            outer = get_container(self, outer)->parent;
        if (outer != WEFT_NO_CONTAINER)
            get_container(self, number)->parent = WEFT_NO_CONTAINER;
    }
}

/* Appends it to @ordered, after those that it is in. @numbers has the new number of each that is there. */
static WeftContainerNumber
place(const Draft *self, WeftContainerNumber number, GArray *ordered, WeftContainerNumber *numbers)
{
    if (number == WEFT_NO_CONTAINER || numbers[number] != WEFT_NO_CONTAINER)
        return numbers[number];

    WeftContainerRecord container = *get_container(self, number);

    container.parent = place(self, container.parent, ordered, numbers);
    container.level = g_array_index(ordered, WeftContainerRecord, container.parent).level + 1;
    numbers[number] = g_array_append_val(ordered, container)->len - 1;
    return numbers[number];
}

static void
put_in_order(Draft *self)
{
    GArray *ordered = g_array_new(FALSE, FALSE, sizeof(WeftContainerRecord));
    g_autofree WeftContainerNumber *numbers = g_new0(WeftContainerNumber, self->containers->len);
    g_autofree guint8 *has_members = g_new0(guint8, self->containers->len);

    for (WeftThreadNumber number = 1; number < self->members->len; number++)
        has_members[get_member(self, number)->container] = TRUE;
    g_array_append_vals(ordered, self->containers->data, 1);
    for (WeftContainerNumber number = 1; number < self->containers->len; number++) {
        if (has_members[number])
            place(self, number, ordered, numbers);
    }
    g_array_unref(self->containers);
    self->containers = ordered;
    for (WeftThreadNumber number = 0; number < self->members->len; number++) {
        WeftMemberRecord *member = get_member(self, number);

        *member = (WeftMemberRecord){numbers[member->container], member->vtid != 0 ? member->vtid : WEFT_UNKNOWN_ID,
                                     member->vpid != 0 ? member->vpid : WEFT_UNKNOWN_ID};
    }
}

static GString *
make_name(const Draft *self, const WeftContainerRecord *container)
{
    const WeftStringPool *strings = self->model->strings;
    const WeftThreadRecord *init = container->init != WEFT_NOBODY ? get_thread(self, container->init) : NULL;
    guint32 word = container->hostname != 0 || init == NULL ? container->hostname : init->name;
    GString *name = g_string_new(weft_string_pool_get(strings, get_container(self, container->parent)->name));

    g_string_append_printf(name, "%s%s", name->len > 0 ? "/" : "",
                           word != 0 ? weft_string_pool_get(strings, word) : "pidns");
    if (init != NULL || container->inode != 0)
        g_string_append_printf(name, "-%u", init != NULL ? (guint32)init->tid : container->inode);
    return name;
}

static void
give_names(const Draft *self)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);

    for (WeftContainerNumber number = 1; number < self->containers->len; number++) {
        g_autoptr(GString) name = make_name(self, get_container(self, number));
        gpointer plain = GUINT_TO_POINTER(weft_string_pool_add(self->model->strings, name->str, name->len));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, plain)) + 1;

        g_hash_table_insert(uses, plain, GUINT_TO_POINTER(count));
        if (count > 1)
            g_string_append_printf(name, "#%u", count);
        get_container(self, number)->name = weft_string_pool_add(self->model->strings, name->str, name->len);
    }
}

void
weft_namespaces_write_records(const WeftNamespaces *self, WeftResultsWriter *out)
{
    if (self->containers->len == 1)
        return;

    Draft draft = {self->model, g_array_set_size(g_array_copy(self->members), self->model->threads->len),
                   g_array_copy(self->containers)};

    complete_members(&draft);
    complete_parents(&draft);
    put_in_order(&draft);
    give_names(&draft);
    weft_results_writer_set_array(out, WEFT_RECORDS_CONTAINERS, draft.containers);
    weft_results_writer_set_array(out, WEFT_RECORDS_MEMBERS, draft.members);
    g_array_unref(draft.containers);
    g_array_unref(draft.members);
}
