#include "acts.h"

#include "name-list.h"
#include "text.h"

#include <arpa/inet.h>

/* The traced kernel's: O_WRONLY, O_RDWR, O_CREAT and O_TRUNC; and AF_UNIX. */
#define OPEN_WRITES 01103
#define FAMILY_UNIX 1

static const struct {
    const char *word;
    const char *const *calls;
} verbs[WEFT_ACT_NONE] = {
    [WEFT_ACT_READ] = {"read", WEFT_NAMES("open", "openat", "openat2", "security_file_open")},
    [WEFT_ACT_WRITE] = {"write", WEFT_NAMES("creat", "truncate", "mkdir", "mkdirat", "mknod", "mknodat", "rename",
                                            "renameat", "renameat2", "link", "linkat", "symlink", "symlinkat")},
    [WEFT_ACT_DELETE] = {"delete", WEFT_NAMES("unlink", "unlinkat", "rmdir", "security_inode_unlink")},
    [WEFT_ACT_CHANGE] = {"change", WEFT_NAMES("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown",
                                              "fchownat")},
    [WEFT_ACT_RUN] = {"run", WEFT_NAMES("execve", "execveat", "sched_process_exec")},
    [WEFT_ACT_CONNECT] = {"connect", WEFT_NAMES("connect", "security_socket_connect", "tcp_connect")},
    [WEFT_ACT_ACCEPT] = {"accept", WEFT_NAMES("accept", "accept4")},
    [WEFT_ACT_LISTEN] = {"listen", WEFT_NAMES("bind", "security_socket_bind")},
    [WEFT_ACT_USE] = {"use", WEFT_NAMES("ptrace", "process_vm_readv", "process_vm_writev", "setuid", "setreuid",
                                        "setresuid", "capset", "mount", "chroot", "pivot_root", "setns", "unshare",
                                        "init_module", "finit_module", "delete_module", "bpf", "kexec_load", "reboot")},
};

WeftVerb
weft_verb_of_call(const char *call)
{
    WeftVerb verb = 0;

    while (verb < WEFT_ACT_NONE && !g_strv_contains(verbs[verb].calls, call))
        verb++;
    return verb;
}

WeftVerb
weft_verb_of_act(const char *act)
{
    WeftVerb verb = 0;

    while (verb < WEFT_ACT_NONE && !(g_str_has_prefix(act, verbs[verb].word) && act[strlen(verbs[verb].word)] == ' '))
        verb++;
    return verb;
}

void
weft_text_append_as_word(GString *out, const char *text)
{
    for (; *text == ' '; text++)
        g_string_append(out, "\\x20");
    weft_text_append_printable(out, text);
    if (g_str_has_suffix(text, " "))
        g_string_append(g_string_truncate(out, out->len - 1), "\\x20");
}

void
weft_act_spell(WeftVerb verb, const char *resource, gint64 flags, GString *out)
{
    g_string_assign(out, verbs[verb == WEFT_ACT_READ && (flags & OPEN_WRITES) != 0 ? WEFT_ACT_WRITE : verb].word);
    g_string_append_c(out, ' ');

    /* A pid never comes again. */
    if (g_str_has_prefix(resource, "/proc/") && g_ascii_isdigit(resource[strlen("/proc/")])) {
        g_string_append(out, "/proc/PID");
        resource += strlen("/proc/");
        resource += strspn(resource, "0123456789");
    }
    weft_text_append_as_word(out, resource);
}

static gboolean
is_integer(const WeftValue *value)
{
    return weft_field_is_integer(value->field);
}

static gboolean
is_empty(const WeftValue *value)
{
    return value->field->kind == WEFT_FIELD_STRING ? *weft_value_get_string(value) == '\0'
                                                   : !is_integer(value) && weft_value_get_n_children(value) == 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): readers bound the depth. */
static gboolean
find_member(const WeftValue *parent, const char *name, WeftValue *found)
{
    for (gsize i = 0; i < weft_value_get_n_children(parent); i++) {
        WeftValue child = weft_value_get_child(parent, i);

        if (child.field->kind == WEFT_FIELD_STRUCT) {
            if (find_member(&child, name, found))
                return TRUE;
        } else if (g_str_equal(child.field->name, name) && !is_empty(&child)) {
            *found = child;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
find_value(const WeftEvent *event, const char *const *names, WeftValue *found)
{
    WeftValue payload = weft_event_get_scope(event, WEFT_SCOPE_PAYLOAD);

    while (*names != NULL && !find_member(&payload, *names, found))
        names++;
    return *names != NULL;
}

const char *
weft_event_find_text(const WeftEvent *event, const char *const *names)
{
    WeftValue value;

    for (; *names != NULL; names++) {
        /* Falco writes this for a field that an event lacks. */
        if (find_value(event, WEFT_NAMES(*names), &value) && value.field->kind == WEFT_FIELD_STRING &&
            !g_str_equal(weft_value_get_string(&value), "<NA>"))
            return weft_value_get_string(&value);
    }
    return NULL;
}

/* Tools write a number, or the flags' names. */
static gint64
find_flags(const WeftEvent *event)
{
    WeftValue value;

    if (!find_value(event, WEFT_NAMES("flags", "evt.arg.flags"), &value))
        return 0;
    if (value.field->kind != WEFT_FIELD_STRING)
        return is_integer(&value) ? (gint64)weft_value_get_integer(&value) : 0;

    const char *text = weft_value_get_string(&value);

    for (const char *const *name = WEFT_NAMES("O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"); *name != NULL; name++) {
        if (strstr(text, *name) != NULL)
            return OPEN_WRITES;
    }
    return g_ascii_strtoll(text, NULL, 0);
}

/* LTTng has four bytes, or eight halves of words. */
static const char *
format_address(const WeftValue *array, char text[INET6_ADDRSTRLEN])
{
    gsize count = weft_value_get_n_children(array);
    guint8 bytes[16];

    for (gsize i = 0; i < count && count <= 8; i++) {
        WeftValue part = weft_value_get_child(array, i);
        guint64 number = is_integer(&part) ? weft_value_get_integer(&part) : 0;

        bytes[count == 4 ? i : 2 * i] = (guint8)(number >> 8);
        bytes[count == 4 ? i : 2 * i + 1] = (guint8)number;
    }
    return count == 4 || count == 8 ? inet_ntop(count == 4 ? AF_INET : AF_INET6, bytes, text, INET6_ADDRSTRLEN) : NULL;
}

static gint64
find_number(const WeftEvent *event, const char *const *names)
{
    WeftValue value;

    if (!find_value(event, names, &value))
        return 0;
    return is_integer(&value)                       ? (gint64)weft_value_get_integer(&value)
           : value.field->kind == WEFT_FIELD_STRING ? g_ascii_strtoll(weft_value_get_string(&value), NULL, 10)
                                                    : 0;
}

/* A client's port is new every time, and is left out. */
static char *
dup_peer(WeftVerb verb, const WeftEvent *event)
{
    gboolean is_client = verb == WEFT_ACT_ACCEPT;
    const char *address =
        weft_event_find_text(event, WEFT_NAMES("sin_addr", "sin6_addr", is_client ? "fd.cip" : "fd.sip", "daddr",
                                               "raddr", "addr", "address", "ip"));
    gint64 port = find_number(event, WEFT_NAMES("sin_port", "sin6_port", "fd.sport", "dport", "rport", "port"));
    char text[INET6_ADDRSTRLEN];
    WeftValue array;

    if (address == NULL && find_value(event, WEFT_NAMES("v4addr", "v6addr"), &array) &&
        array.field->kind == WEFT_FIELD_ARRAY)
        address = format_address(&array, text);
    if (address != NULL && (is_client || port == 0))
        return g_strdup(address);
    if (address != NULL)
        return g_strdup_printf(strchr(address, ':') != NULL ? "[%s]:%d" : "%s:%d", address, (int)port);

    /* Falco's name of a connection is "client:port->server:port". */
    const char *name = weft_event_find_text(event, WEFT_NAMES("sun_path", "fd.name"));
    const char *arrow = name != NULL ? strstr(name, "->") : NULL;

    if (arrow != NULL && is_client) {
        const char *colon = g_strrstr_len(name, arrow - name, ":");

        return g_strndup(name, colon != NULL ? (gsize)(colon - name) : 0);
    }
    if (name != NULL)
        return g_strdup(arrow != NULL ? arrow + 2 : name);
    return find_number(event, WEFT_NAMES("family")) == FAMILY_UNIX ? g_strdup("unix") : NULL;
}

gboolean
weft_act_spell_event(WeftVerb verb, const WeftEvent *event, GString *out)
{
    gboolean is_of_peer = verb == WEFT_ACT_CONNECT || verb == WEFT_ACT_ACCEPT || verb == WEFT_ACT_LISTEN;
    g_autofree char *peer = is_of_peer ? dup_peer(verb, event) : NULL;
    const char *resource = peer;

    /* The path that was asked for, as a kernel trace has it, comes before the one that it led to. */
    if (!is_of_peer)
        resource = weft_event_find_text(
            event, WEFT_NAMES("newname", "newpath", "linkpath", "evt.arg.newpath", "cmdpath", "syscall_pathname",
                              "pathname", "filename", "path", "fname", "file", "evt.arg.path", "evt.arg.filename",
                              verb == WEFT_ACT_RUN ? "proc.exepath" : "fd.name", "evt.arg.name"));
    if (resource == NULL || *resource == '\0')
        return FALSE;
    weft_act_spell(verb, resource, verb == WEFT_ACT_READ ? find_flags(event) : 0, out);
    return TRUE;
}
