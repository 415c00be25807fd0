/* A mutex with a condition, and threads that take no signals. */
#ifndef JSENGINE_MONITOR_H
#define JSENGINE_MONITOR_H
#include <pthread.h>
#include <signal.h>
#include <time.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} Monitor;

#define js_enter_monitor(m) pthread_mutex_lock(&(m)->mutex)
#define js_leave_monitor(m) pthread_mutex_unlock(&(m)->mutex)
#define js_notify_monitor(m) pthread_cond_signal(&(m)->condition)

static inline void js_init_monitor(Monitor *monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}

static inline void js_wait_in_monitor(Monitor *monitor, long nanoseconds) {
    struct timespec end;
    if (!nanoseconds) {
        pthread_cond_wait(&monitor->condition, &monitor->mutex);
        return;
    }
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += (end.tv_nsec + nanoseconds) / 1000000000;
    end.tv_nsec = (end.tv_nsec + nanoseconds) % 1000000000;
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &end);
}

static inline int js_start_thread(pthread_t *thread, void *(*run)(void *)) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int started = pthread_create(thread, NULL, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}
#endif
