#include "live-relay.h"

#include "testing.h"

#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)

enum {
    CONTROL,
    DATA,
    LIVE,
    N_PORTS
};

/* Takes @command. */
static gboolean
succeeds(char *command)
{
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "/bin/sh", "-c", command, NULL);

    g_free(command);
    return g_subprocess_wait_check(process, NULL, NULL);
}

static void
pick_free_ports(guint16 *ports)
{
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);

    for (guint i = 0; i < N_PORTS; i++) {
        g_autoptr(GSocketAddress) bound = NULL;

        assert_true(g_socket_listener_add_address(listener, any, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL,
                                                  &bound, NULL));
        ports[i] = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    }
    g_socket_listener_close(listener);
}

static gboolean
is_listening(guint16 port)
{
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
    g_autoptr(GSocketAddress) address = g_inet_socket_address_new_from_string("127.0.0.1", port);

    return g_socket_connect(socket, address, NULL, NULL);
}

static void
keep_waiting(gint64 start_us)
{
    assert_true(g_get_monotonic_time() < start_us + PATIENCE_US);
    g_usleep(20 * G_TIME_SPAN_MILLISECOND);
}

WeftLiveRelay *
weft_live_relay_new(const char *buffers)
{
    WeftLttngDaemon *daemon = weft_lttng_daemon_new();
    guint16 ports[N_PORTS];

    if (daemon == NULL)
        return NULL;
    pick_free_ports(ports);

    WeftLiveRelay *self = g_new0(WeftLiveRelay, 1);
    g_autofree char *start =
        g_strdup_printf("exec %s setpriv --pdeathsig KILL lttng-relayd --control-port tcp://127.0.0.1:%u "
                        "--data-port tcp://127.0.0.1:%u --live-port tcp://127.0.0.1:%u",
                        daemon->as_user, ports[CONTROL], ports[DATA], ports[LIVE]);
    g_autofree char *create =
        g_strdup_printf("create watch --live 50000 --set-url net://127.0.0.1:%u:%u", ports[CONTROL], ports[DATA]);
    g_autofree char *channel = g_strdup_printf("enable-channel --userspace --buffers-%s all", buffers);

    self->daemon = daemon;
    self->process = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                     "/bin/sh", "-c", start, NULL);
    self->relay = g_strdup_printf("net://127.0.0.1:%u", ports[LIVE]);
    self->url = g_strdup_printf("%s/host/%s/watch", self->relay, g_get_host_name());
    for (gint64 start_us = g_get_monotonic_time(); !is_listening(ports[LIVE]) || !is_listening(ports[DATA]);)
        keep_waiting(start_us);
    weft_live_relay_tell(self, create);
    weft_live_relay_tell(self, channel);
    weft_live_relay_tell(self, "enable-event --userspace --channel all 'lttng_ust_tracef:*'");
    weft_live_relay_tell(self, "start");

    /* The first process makes the buffers. Babeltrace 2.0.4 may abort if it watches that. */
    weft_live_relay_say(self, 0);
    return self;
}

void
weft_live_relay_kill(WeftLiveRelay *self)
{
    g_subprocess_force_exit(self->process);
    g_subprocess_wait(self->process, NULL, NULL);
}

void
weft_live_relay_free(WeftLiveRelay *self)
{
    weft_live_relay_kill(self);
    g_object_unref(self->process);
    weft_lttng_daemon_free(self->daemon);
    g_free(self->relay);
    g_free(self->url);
    g_free(self);
}

void
weft_live_relay_tell(const WeftLiveRelay *self, const char *words)
{
    assert_true(succeeds(g_strdup_printf("%s lttng --no-sessiond %s", self->daemon->as_user, words)));
}

void
weft_live_relay_say(WeftLiveRelay *self, guint count)
{
    assert_true(succeeds(g_strdup_printf("%s LTTNG_UST_REGISTER_TIMEOUT=-1 /usr/bin/python3 -IS -c 'import ctypes\n"
                                         "ust = ctypes.CDLL(\"liblttng-ust.so.1\", ctypes.RTLD_GLOBAL)\n"
                                         "for i in range(%u, %u): ust.lttng_ust__tracef(b\"%%d\", i)'",
                                         self->daemon->as_user, self->n_said, self->n_said + count)));
    self->n_said += count;
}

void
weft_live_relay_await_viewer(const WeftLiveRelay *self)
{
    for (gint64 start_us = g_get_monotonic_time();
         !succeeds(g_strdup_printf("babeltrace2 --input-format=lttng-live %s | grep -q ' 1 client'", self->relay));)
        keep_waiting(start_us);
}
