#include "stall-watch.h"

#include <execinfo.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#define LONG_MS 50
#define MAX_FRAMES 120
#define MAX_SAMPLES 64
#define SAMPLE_NS 4000000
#define MAX_CAUSE_SIZE 200

/* A poll function has no data of its own. */
static struct {
    WeftStalls stalls;
    double wall_ms, cpu_ms; /* when the last poll returned */
    char latest[MAX_CAUSE_SIZE], cause[MAX_CAUSE_SIZE];
    int stack_ms;
    timer_t timer;
    void *frames[MAX_SAMPLES][MAX_FRAMES]; /* the samples since the last poll */
    int depths[MAX_SAMPLES];
    volatile sig_atomic_t n_samples;
} watch;

static double
read_ms(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void
take_sample(G_GNUC_UNUSED int number)
{
    if (watch.n_samples == MAX_SAMPLES)
        return;

    /* Its library is loaded beforehand, so it allocates nothing. */
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c)
    watch.depths[watch.n_samples] = backtrace(watch.frames[watch.n_samples], MAX_FRAMES);
    watch.n_samples++;
}

static void
print_samples(double wall_ms, double cpu_ms)
{
    for (int i = 0, n_samples = watch.n_samples; i < n_samples; i++) {
        backtrace_symbols_fd(watch.frames[i], watch.depths[i], STDERR_FILENO);
        g_printerr("\n");
    }
    g_printerr("stalled for %.0f ms (%.0f of processor time) after: %s\n", wall_ms, cpu_ms, watch.latest);
}

/* By the clock, so that a wait shows too. 0 stops it. */
static void
sample_every(long period_ns)
{
    if (watch.stack_ms > 0)
        timer_settime(watch.timer, 0, &(struct itimerspec){{0, period_ns}, {0, period_ns}}, NULL);
}

static void
restart(void)
{
    watch.wall_ms = read_ms(CLOCK_MONOTONIC);
    watch.cpu_ms = read_ms(CLOCK_THREAD_CPUTIME_ID);
    watch.n_samples = 0;
    sample_every(SAMPLE_NS);
}

static int
poll_watched(GPollFD *fds, guint n_fds, int timeout_ms)
{
    double cpu_ms = read_ms(CLOCK_THREAD_CPUTIME_ID) - watch.cpu_ms;
    double wall_ms = read_ms(CLOCK_MONOTONIC) - watch.wall_ms;

    sample_every(0);
    watch.stalls.cpu_ms = MAX(watch.stalls.cpu_ms, cpu_ms);
    watch.stalls.n_long += wall_ms > LONG_MS;
    if (wall_ms > watch.stalls.wall_ms) {
        watch.stalls.wall_ms = wall_ms;
        g_strlcpy(watch.cause, watch.latest, sizeof watch.cause);
    }
    if (watch.stack_ms > 0 && wall_ms > watch.stack_ms)
        print_samples(wall_ms, cpu_ms);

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
        signal(SIGPROF, take_sample);
        timer_create(CLOCK_MONOTONIC, &event, &watch.timer);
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
