/* studio SEED: a made-up photo application, in five phases that use CPUs in different ways. For the recorder.
 *
 * Under -icount all virtual CPUs share one stream of instructions, so a count of loops would gain nothing from more
 * of them. Work is therefore an amount of the thread's own CPU time, and `pause` makes QEMU go on to the next CPU, so
 * that turns are microseconds long. */
#include "work.h"

#include <semaphore.h>
#include <sys/wait.h>

#define N_WORKERS 4
#define N_ROUNDS 12
#define N_FRAMES 20
#define N_PHOTOS 24
#define N_TILES 30

static unsigned seed;
static pthread_barrier_t barrier;
static int pipes[2][2];
static int n_tiles_taken;
static sem_t frame_begun, frame_done;

/* From @least_ms to @most_ms, the same for one seed and @key whichever thread asks. */
static void
work(unsigned key, long least_ms, long most_ms)
{
    unsigned state = seed * 7919 + key * 104729;
    long end_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) + least_ms * MS;

    rand_r(&state);
    end_ns += rand_r(&state) % ((most_ms - least_ms) * 1000 + 1) * US;
    for (long left_ns; (left_ns = end_ns - clock_ns(CLOCK_THREAD_CPUTIME_ID)) > 0;) {
        for (long until_ns = now() + (left_ns < MS ? left_ns : MS); now() < until_ns;) {
            for (volatile int i = 0; i < 400; i++) {
            }
            __builtin_ia32_pause();
        }
    }
}

static void *
filter(void *index)
{
    for (int round = 0; round < N_ROUNDS; round++) {
        work(100 + round * N_WORKERS + (long)index, 8, 24);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

/* Decodes, scales or encodes. */
static void *
pass_on(void *stage)
{
    char photo = 0;

    for (long i = 0, at = (long)stage; i < N_PHOTOS; i++) {
        CHECK(at == 0 || read(pipes[at - 1][0], &photo, 1) == 1);
        work(200 + i * 3 + at, 6, 16);
        CHECK(at == 2 || write(pipes[at][1], &photo, 1) == 1);
    }
    return NULL;
}

/* The first keeps the beat, and the others each draw a part of every frame. */
static void *
animate(void *index)
{
    long due_ns = now();

    for (int frame = 0; frame < N_FRAMES; frame++) {
        if (index != NULL) {
            sem_wait(&frame_begun);
            work(300 + frame * N_WORKERS + (long)index, 3, 8);
            sem_post(&frame_done);
            continue;
        }
        sleep_until(due_ns += 25 * MS);
        work(300 + frame * N_WORKERS, 1, 3);
        for (int i = 1; i < N_WORKERS; i++)
            sem_post(&frame_begun);
        for (int i = 1; i < N_WORKERS; i++)
            sem_wait(&frame_done);
    }
    return NULL;
}

static void *
take_tiles(void *unused)
{
    for (int tile; (tile = __atomic_fetch_add(&n_tiles_taken, 1, __ATOMIC_RELAXED)) < N_TILES;)
        work(400 + tile, 10, 30);
    return unused;
}

static void
run_threads(const char *phase, void *(*run)(void *), long count)
{
    pthread_t threads[8];
    long start_ns = now();

    for (long i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, run, (void *)i) == 0);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    truth("phase seed=%u name=%s ns=%ld", seed, phase, now() - start_ns);
}

static void
export_in_children(void)
{
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            work(500 + i, 60, 140);
            usleep(30000);
            work(510 + i, 20, 60);
            _exit(0);
        }
    }
    while (wait(NULL) > 0) {
    }
}

int
main(int argc, char **argv)
{
    long start_ns = now();

    CHECK(argc == 2 && pipe(pipes[0]) == 0 && pipe(pipes[1]) == 0);
    seed = atoi(argv[1]);
    pthread_barrier_init(&barrier, NULL, N_WORKERS);
    sem_init(&frame_begun, 0, 0);
    sem_init(&frame_done, 0, 0);
    work(0, 80, 120);
    run_threads("filter", filter, N_WORKERS);
    usleep(60000);
    run_threads("pipeline", pass_on, 3);
    run_threads("frames", animate, N_WORKERS);
    work(1, 40, 80);
    run_threads("tiles", take_tiles, 6);
    export_in_children();
    truth("run seed=%u pid=%d cpus=%ld ns=%ld", seed, getpid(), sysconf(_SC_NPROCESSORS_ONLN), now() - start_ns);
    return 0;
}
