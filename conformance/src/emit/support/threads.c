// The `thread` step, and the sync points at which the main thread waits for the others and prints
// what they did. Only programs with that step have this file.

#include "printing.h"
#include "scheduling.h"

// One look could fall between a thread's two waits.
enum { QUIET_LOOKS = 4, PAUSE_MICROSECONDS = 50 };

// FreeBSD's headers have a `struct thread`.
struct worker {
    struct control control;
    void (*send)(void *);
    void *receiver;
    char *message;
    // What it has to say and the main thread has not printed yet, with a newline after each.
    char *_Atomic lines;
    _Atomic int has_started, has_finished;
    struct worker *younger;
};

// Those whose end has not been printed. Only the main thread uses this list.
static struct worker *oldest;

static pthread_key_t current_thread;

static int keep_line(const char *line) {
    struct worker *thread = pthread_getspecific(current_thread);
    if (!thread) return 0;
    char *earlier = thread->lines;
    thread->lines = formatted("%s%s\n", earlier ? earlier : "", line);
    free(earlier);
    return 1;
}

static void *run(void *argument) {
    struct worker *thread = argument;
    pthread_setspecific(current_thread, thread);
    open_control(&thread->control);
    thread->has_started = 1;
    thread->send(thread->receiver);
    thread->has_finished = 1;
    return 0;
}

static int is_any_running(void) {
    for (struct worker *thread = oldest; thread; thread = thread->younger) {
        if (!thread->has_started || is_running(&thread->control)) return 1;
    }
    return 0;
}

// Lets the thread go on until it has finished or is blocked, and returns whether it has finished.
static int give_turn(struct worker *thread) {
    release(&thread->control);
    for (int looks = 0; looks < QUIET_LOOKS; looks++) {
        for (; is_any_running(); looks = 0) usleep(PAUSE_MICROSECONDS);
    }
    if (!thread->has_finished) hold(&thread->control);
    return thread->has_finished;
}

// Prints its lines one level down.
static void print_lines(struct worker *thread) {
    char *lines = thread->lines;
    thread->lines = 0;
    depth++;
    for (char *line = lines, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        print_line(line);
    }
    depth--;
    free(lines);
}

static void print_heading(const char *word, struct worker *thread) {
    char *heading = formatted("%s %s", word, thread->message);
    print_line(heading);
    free(heading);
}

// Takes the thread at this place out of the list. It may not have exited yet, so its memory stays.
static void retire(struct worker **place) {
    struct worker *thread = *place;
    *place = thread->younger;
    stop_watching(&thread->control.watch);
}

static void wait_and_print(void) {
    set_main_waiting(1);
    // A thread that finishes can free an older one.
    for (int again = 1; again;) {
        again = 0;
        for (struct worker *thread = oldest; thread; thread = thread->younger) {
            int had_finished = thread->has_finished;
            again |= give_turn(thread) && !had_finished && thread != oldest;
        }
    }
    for (struct worker **place = &oldest; *place;) {
        if ((*place)->has_finished) {
            print_heading("resumed", *place);
            print_lines(*place);
            retire(place);
        } else {
            place = &(*place)->younger;
        }
    }
    set_main_waiting(0);
}

void start_thread(void (*send)(void *), void *receiver, const char *selector) {
    if (!at_gate) {
        pthread_key_create(&current_thread, 0);
        start_scheduling();
        keep_for_main = keep_line;
        at_gate = wait_and_print;
    }
    struct worker *thread = allocate_for_good(sizeof *thread), **place = &oldest;
    thread->send = send;
    thread->receiver = receiver;
    thread->message = spell_message(receiver, selector);
    while (*place) place = &(*place)->younger;
    *place = thread;
    print_heading("thread", thread);

    announce_thread();
    set_main_waiting(1);
    pthread_t handle;
    if (pthread_create(&handle, 0, run, thread)) cannot_run("no thread starts for", selector);
    pthread_detach(handle);
    int has_finished = give_turn(thread);
    print_lines(thread);
    if (has_finished) {
        retire(place);
    } else {
        print_line("  waits");
    }
    set_main_waiting(0);
}
