/* See embedding.h. */
#define _GNU_SOURCE
#include "embedding.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread void *js_entered_isolate;
void (*js_raise_pending)(void);

int js_is_main_thread(void) {
#ifdef __APPLE__
    return pthread_main_np();
#else
    return getpid() == syscall(SYS_gettid);
#endif
}
