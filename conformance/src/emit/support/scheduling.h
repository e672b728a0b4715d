// What threads.c needs of the system: to start a thread, and to hold one back.

#include "activity.h"

#ifdef __APPLE__
// Declared here, so that a cross build needs no SDK.
typedef struct opaque_thread *pthread_t;
typedef unsigned long pthread_key_t;
int pthread_create(pthread_t *, const void *, void *(*)(void *), void *);
int pthread_detach(pthread_t);
int pthread_key_create(pthread_key_t *, void (*)(void *));
void *pthread_getspecific(pthread_key_t);
int pthread_setspecific(pthread_key_t, const void *);
int usleep(unsigned);
void free(void *);
char *strchr(const char *, int);
#else
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#endif

enum restraint { FREE, HELD, RELEASED };

struct control {
    struct watch watch;
    _Atomic enum restraint restraint;
#ifndef __APPLE__
    pthread_t handle;
    sem_t wake;
#endif
};

static int is_running(struct control *control) {
    enum restraint restraint = control->restraint;
    return restraint == RELEASED || (restraint == FREE && activity_of(&control->watch) == RUNNING);
}

#ifdef __APPLE__

// The thread calls this for itself.
static void open_control(struct control *control) {
    watch(&control->watch);
}

// Apple's runtime blocks only the threads that it must, and then no valid program has a race.
#define start_scheduling()
#define set_main_waiting(is_waiting)
#define hold(control)
#define release(control)

#else

// Other runtimes also block threads on a global lock. Once that is free, they would race each
// other and the main thread, and the trace would depend on the machine's load. So a blocked thread
// is held in a signal handler, and at the next sync point each goes back to its lock in turn.

// ThreadSanitizer would put off the handler of a signal such as SIGUSR2 until the lock is taken.
enum { HOLD_SIGNAL = SIGSYS, WATCH_NANOSECONDS = 20000000, STUCK_LOOKS = 3 };

static struct control main_control;
static pthread_key_t current_control;

// The main thread sleeps for reasons of its own, and not for a lock of the runtime's.
static _Atomic int is_main_waiting;

// The thread calls this for itself.
static void open_control(struct control *control) {
    watch(&control->watch);
    control->handle = pthread_self();
    sem_init(&control->wake, 0, 0);
    pthread_setspecific(current_control, control);
}

// A held thread may have a lock that the main thread comes to need. It then lets itself go.
static void stay_held(int signal) {
    struct control *control = pthread_getspecific(current_control);
    int interrupted_errno = errno;
    for (int looks = 0; control->restraint == HELD && looks < STUCK_LOOKS;) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + WATCH_NANOSECONDS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + WATCH_NANOSECONDS) % 1000000000;
        if (sem_timedwait(&control->wake, &until) == 0) continue;
        int is_stuck = !is_main_waiting && activity_of(&main_control.watch) == ASLEEP;
        looks = is_stuck && !is_main_waiting ? looks + 1 : 0;
    }
    errno = interrupted_errno;
    control->restraint = FREE;
}

static void start_scheduling(void) {
    pthread_key_create(&current_control, 0);
    open_control(&main_control);
    sigaction(HOLD_SIGNAL, &(struct sigaction){.sa_handler = stay_held, .sa_flags = SA_RESTART}, 0);
    // The mask is inherited from whatever started this program.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, HOLD_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, 0);
}

static void set_main_waiting(int is_waiting) {
    is_main_waiting = is_waiting;
}

// The handler runs before any more of the thread's own code, so this need not wait for it.
static void hold(struct control *control) {
    control->restraint = HELD;
    pthread_kill(control->handle, HOLD_SIGNAL);
}

static void release(struct control *control) {
    enum restraint held = HELD;
    if (atomic_compare_exchange_strong(&control->restraint, &held, RELEASED)) {
        sem_post(&control->wake);
    }
}

#endif
