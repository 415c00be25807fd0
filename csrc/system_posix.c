/* system.h and platform.h for Linux and macOS. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libkern/OSCacheControl.h>
#include <sys/random.h>
#else
#include <sys/syscall.h>
#endif

#include "embedding.h"
#include "platform.h"
#include "system.h"

enum { NANOSECONDS = 1000000000, LEAST_STACK_CLAIMED = 96 << 10, MOST_STACK_CLAIMED = 16 << 20 };

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static struct timespec to_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - whole) * NANOSECONDS)};
}

/* Threads */

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} Monitor;
_Static_assert(sizeof(Monitor) <= sizeof(js_monitor), "js_monitor is too small");

void js_init_monitor(js_monitor *monitor) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_mutex_init(&((Monitor *)monitor)->mutex, NULL);
    pthread_cond_init(&((Monitor *)monitor)->condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void js_enter_monitor(js_monitor *monitor) { pthread_mutex_lock(&((Monitor *)monitor)->mutex); }

void js_leave_monitor(js_monitor *monitor) { pthread_mutex_unlock(&((Monitor *)monitor)->mutex); }

void js_notify_monitor(js_monitor *monitor) { pthread_cond_broadcast(&((Monitor *)monitor)->condition); }

int js_wait_in_monitor(js_monitor *monitor, double seconds) {
    Monitor *parts = (Monitor *)monitor;
    if (isinf(seconds)) return pthread_cond_wait(&parts->condition, &parts->mutex) == 0;
#ifdef __APPLE__
    struct timespec duration = to_timespec(seconds);
    return pthread_cond_timedwait_relative_np(&parts->condition, &parts->mutex, &duration) == 0;
#else
    struct timespec end = to_timespec(read_clock(CLOCK_MONOTONIC) + seconds);
    return pthread_cond_timedwait(&parts->condition, &parts->mutex, &end) == 0;
#endif
}

void *js_start_thread(void *(*run)(void *), size_t stack_size) {
    pthread_t thread;
    pthread_attr_t attributes;
    sigset_t all, previous;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    /* The thread inherits the mask, so signals go on reaching the threads that wait for them. A fault that is blocked
       would end the process before faulthandler could say where. */
    sigfillset(&all);
    sigdelset(&all, SIGSEGV), sigdelset(&all, SIGBUS), sigdelset(&all, SIGILL), sigdelset(&all, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int error = pthread_create(&thread, &attributes, run, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return error ? NULL : (void *)thread;
}

void js_join_thread(void *thread) { pthread_join((pthread_t)thread, NULL); }

void js_detach_thread(void *thread) { pthread_detach((pthread_t)thread); }

void js_yield_thread(void) { sched_yield(); }

void js_sleep(double seconds) {
    struct timespec duration = to_timespec(seconds);
    nanosleep(&duration, NULL);
}

void js_around_fork(void (*before)(void), void (*after)(void)) { pthread_atfork(before, after, after); }

void js_in_forked_child(void (*run)(void)) { pthread_atfork(NULL, NULL, run); }

int js_is_main_thread(void) {
#ifdef __APPLE__
    return pthread_main_np();
#else
    return getpid() == syscall(SYS_gettid);
#endif
}

#ifndef __APPLE__
/* The main thread's stack grows as it is used, and a refusal then is a segmentation fault. A system call that writes
 * there makes it grow now, and can fail politely. Returns how far down it may be used. */
static char *claim_stack(char *bottom) {
    size_t depth = js_stack_pointer() - bottom - sysconf(_SC_PAGESIZE);
    if (depth > MOST_STACK_CLAIMED) depth = MOST_STACK_CLAIMED;
    for (; depth > LEAST_STACK_CLAIMED; depth /= 2) {
        char *low = (char *)((uintptr_t)(js_stack_pointer() - depth) & -16);
        if (syscall(SYS_getcpu, low, NULL, NULL) == 0 || errno != EFAULT) return low;
    }
    return js_stack_pointer() - depth;
}
#endif

__attribute__((noinline)) static char *find_stack_bottom(void) {
#ifdef __APPLE__
    return (char *)pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self());
#else
    /* The C library asks /proc about the main thread. Without it, a small stack is the safe guess. */
    pthread_attr_t attributes;
    size_t size = 512 << 10;
    char *bottom = js_stack_pointer() - size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, (void **)&bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    return js_is_main_thread() && (size_t)(js_stack_pointer() - bottom) < size ? claim_stack(bottom) : bottom;
#endif
}

char *js_stack_bottom(void) {
    static __thread char *bottom;
    return bottom ? bottom : (bottom = find_stack_bottom());
}

/* Time and chance */

double js_monotonic_seconds(void) { return read_clock(CLOCK_MONOTONIC); }

double js_thread_seconds(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

int64_t js_epoch_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / (NANOSECONDS / 1000);
}

void js_load_time_zone(void) { tzset(); }

int32_t js_zone_at(int64_t second, char *name, size_t name_size) {
    time_t instant = second;
    struct tm local;
    int is_known = localtime_r(&instant, &local) != NULL;
    if (name) snprintf(name, name_size, "%s", is_known ? local.tm_zone : "UTC");
    return is_known ? local.tm_gmtoff : 0;
}

void js_fill_with_entropy(void *out, size_t size) { (void)!getentropy(out, size); }

/* Memory */

size_t js_system_page_size(void) { return sysconf(_SC_PAGESIZE); }

void js_discard_memory(void *start, size_t size) {
#ifdef __APPLE__
    madvise(start, size, MADV_FREE);
#else
    madvise(start, size, MADV_DONTNEED);
#endif
}

void js_ask_for_huge_pages(char *start, size_t size, int are_wanted) {
#ifdef MADV_HUGEPAGE
    madvise(start, size, are_wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
}

/* Linux allows a process some 65,000 mappings, and does not say how many are left. Once the engine has many, it makes
   sure now and then that the rest of the process could still have some. Large ones are too few to matter. */
enum { MANY_MAPPINGS = 8192, SPARE_MAPPINGS = 512, MAPPINGS_PER_CHECK = 64, LARGE_MAPPING = 16 << 20 };
static _Atomic long mapping_count, unchecked_mappings;
static _Atomic int had_spare_mappings;

static int has_spare_mappings(void) {
    if (mapping_count < MANY_MAPPINGS) return 1;
    if (--unchecked_mappings > 0) return had_spare_mappings;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), made = 1;
    char *pages = mmap(NULL, SPARE_MAPPINGS * page, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return 0;
    while (made < SPARE_MAPPINGS && mprotect(pages + made * page, page, PROT_READ) == 0) made += 2;
    munmap(pages, SPARE_MAPPINGS * page);
    unchecked_mappings = MAPPINGS_PER_CHECK;
    return had_spare_mappings = made >= SPARE_MAPPINGS;
}

static void *map_counted(size_t size, int access, int flags) {
    void *pages = mmap(NULL, size, access, MAP_PRIVATE | MAP_ANON | flags, -1, 0);
    mapping_count += pages != MAP_FAILED;
    return pages == MAP_FAILED ? NULL : pages;
}

void *js_map_pages(size_t size) {
    return size >= LARGE_MAPPING || has_spare_mappings() ? map_counted(size, PROT_READ | PROT_WRITE, 0) : NULL;
}

void *js_reserve_pages(size_t size) {
    return has_spare_mappings() ? map_counted(size, PROT_NONE, MAP_NORESERVE) : NULL;
}

int js_addresses_are_limited(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void *js_map_pages_at(void *address, size_t size) {
    if (!has_spare_mappings()) return NULL;
    void *pages = mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages != address && pages != MAP_FAILED) munmap(pages, size);
    mapping_count += pages == address;
    return pages == address ? pages : NULL;
}

int js_make_writable(void *pages, size_t size) { return !mprotect(pages, size, PROT_READ | PROT_WRITE); }

int js_make_executable(void *pages, size_t size) {
    if (mprotect(pages, size, PROT_READ | PROT_EXEC)) return 0;
#ifdef __APPLE__
    sys_icache_invalidate(pages, size);
#else
    __builtin___clear_cache(pages, (char *)pages + size);
#endif
    return 1;
}

void js_unmap_pages(void *pages, size_t size) {
    munmap(pages, size);
    mapping_count--;
    if (!had_spare_mappings) unchecked_mappings = 0;
}

char *js_library_of(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fbase : NULL;
}
