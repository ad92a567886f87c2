#include "stall-watch.h"

#include <execinfo.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#define LONG_MS 50
#define MAX_FRAMES 80
#define MAX_CAUSE_SIZE 200

/* A poll function has no data of its own. */
static struct {
    WeftStalls stalls;
    double wall_ms, cpu_ms; /* when the last poll returned */
    char latest[MAX_CAUSE_SIZE], cause[MAX_CAUSE_SIZE];
    int stack_ms;
    timer_t timer;
} watch;

static double
read_ms(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void
print_stack(G_GNUC_UNUSED int number)
{
    void *frames[MAX_FRAMES];

    /* Its library is loaded beforehand, so it allocates nothing. */
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c)
    backtrace_symbols_fd(frames, backtrace(frames, MAX_FRAMES), STDERR_FILENO);
}

static void
restart(void)
{
    struct itimerspec due = {.it_value = {watch.stack_ms / 1000, watch.stack_ms % 1000 * 1000000L}};

    watch.wall_ms = read_ms(CLOCK_MONOTONIC);
    watch.cpu_ms = read_ms(CLOCK_THREAD_CPUTIME_ID);
    if (watch.stack_ms > 0)
        timer_settime(watch.timer, 0, &due, NULL);
}

static int
poll_watched(GPollFD *fds, guint n_fds, int timeout_ms)
{
    double cpu_ms = read_ms(CLOCK_THREAD_CPUTIME_ID) - watch.cpu_ms;
    double wall_ms = read_ms(CLOCK_MONOTONIC) - watch.wall_ms;

    watch.stalls.wall_ms = MAX(watch.stalls.wall_ms, wall_ms);
    watch.stalls.n_long += cpu_ms > LONG_MS;
    if (cpu_ms > watch.stalls.cpu_ms) {
        watch.stalls.cpu_ms = cpu_ms;
        g_strlcpy(watch.cause, watch.latest, sizeof watch.cause);
    }
    if (watch.stack_ms > 0 && cpu_ms > watch.stack_ms)
        g_printerr("stalled for %.0f ms after: %s\n", cpu_ms, watch.latest);

    int n_ready = g_poll(fds, n_fds, timeout_ms);

    restart();
    return n_ready;
}

void
weft_stall_watch_start(int stack_ms)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, ._sigev_un._tid = gettid()};
    void *frame;

    watch.stack_ms = stack_ms;
    watch.stalls.cause = watch.cause;
    if (stack_ms > 0) {
        backtrace(&frame, 1);
        signal(SIGPROF, print_stack);
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch.timer);
    }
    restart();
    g_main_context_set_poll_func(NULL, poll_watched);
}

void
weft_stall_watch_name_cause(const char *cause)
{
    g_strlcpy(watch.latest, cause, sizeof watch.latest);
}

WeftStalls
weft_stall_watch_get(void)
{
    return watch.stalls;
}
