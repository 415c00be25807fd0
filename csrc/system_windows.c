/* system.h and platform.h for Windows 10 and later. */
#define _WIN32_WINNT 0x0A00
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <bcrypt.h>
#include <math.h>
#include <process.h>
#include <stdlib.h>
#include <time.h>

#include "embedding.h"
#include "platform.h"
#include "system.h"

/* A FILETIME counts these ticks since 1601. */
static const int64_t TICKS_PER_SECOND = 10000000, TICKS_AT_EPOCH = 116444736000000000;
static const int64_t SECONDS_PER_DAY = 86400, DAYS_PER_400_YEARS = 146097;
/* The guard pages at the end of a stack, and what the system keeps for reporting an overflow. */
enum { UNUSABLE_STACK = 32 << 10 };

static int64_t to_ticks(FILETIME time) { return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime; }

static DWORD to_milliseconds(double seconds) { return isinf(seconds) ? INFINITE : (DWORD)ceil(seconds * 1000); }

/* Threads */

typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} Monitor;
_Static_assert(sizeof(Monitor) <= sizeof(js_monitor), "js_monitor is too small");

void js_init_monitor(js_monitor *monitor) {
    InitializeSRWLock(&((Monitor *)monitor)->lock);
    InitializeConditionVariable(&((Monitor *)monitor)->condition);
}

void js_enter_monitor(js_monitor *monitor) { AcquireSRWLockExclusive(&((Monitor *)monitor)->lock); }

void js_leave_monitor(js_monitor *monitor) { ReleaseSRWLockExclusive(&((Monitor *)monitor)->lock); }

void js_notify_monitor(js_monitor *monitor) { WakeAllConditionVariable(&((Monitor *)monitor)->condition); }

int js_wait_in_monitor(js_monitor *monitor, double seconds) {
    Monitor *parts = (Monitor *)monitor;
    return SleepConditionVariableSRW(&parts->condition, &parts->lock, to_milliseconds(seconds), 0) != 0;
}

static unsigned __stdcall run_thread(void *run) {
    ((void *(*)(void *))run)(NULL);
    return 0;
}

void *js_start_thread(void *(*run)(void *), size_t stack_size) {
    return (void *)_beginthreadex(NULL, (unsigned)stack_size, run_thread, run, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
}

void js_join_thread(void *thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void js_detach_thread(void *thread) { CloseHandle(thread); }

void js_yield_thread(void) { SwitchToThread(); }

void js_sleep(double seconds) { Sleep(to_milliseconds(seconds)); }

void js_around_fork(void (*before)(void), void (*after)(void)) {}

/* Any thread may be the one that started Python. For the others, looking for signals finds none. */
void js_in_forked_child(void (*run)(void)) {}

int js_is_main_thread(void) { return 1; }

char *js_stack_bottom(void) {
    ULONG_PTR bottom, top;
    GetCurrentThreadStackLimits(&bottom, &top);
    return (char *)bottom + UNUSABLE_STACK;
}

/* Time and chance */

double js_monotonic_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / frequency.QuadPart;
}

double js_thread_seconds(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return (double)(to_ticks(kernel) + to_ticks(user)) / TICKS_PER_SECOND;
}

int64_t js_epoch_milliseconds(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (to_ticks(now) - TICKS_AT_EPOCH) / (TICKS_PER_SECOND / 1000);
}

void js_load_time_zone(void) { _tzset(); }

/* The C library knows only the years 1970 to 3000, and the calendar repeats every 400. */
int32_t js_zone_at(int64_t second, char *name, size_t name_size) {
    int64_t cycle = DAYS_PER_400_YEARS * SECONDS_PER_DAY;
    __time64_t instant = ((second - SECONDS_PER_DAY) % cycle + cycle) % cycle + SECONDS_PER_DAY;
    struct tm local;
    if (name) name[0] = 0;
    if (_localtime64_s(&local, &instant)) return 0;
    if (name && !strftime(name, name_size, "%Z", &local)) name[0] = 0;
    return (int32_t)(_mkgmtime64(&local) - instant);
}

void js_fill_with_entropy(void *out, size_t size) {
    BCryptGenRandom(NULL, out, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
}

/* Memory */

size_t js_system_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void js_ask_for_huge_pages(char *start, size_t size, int are_wanted) {}

void js_discard_memory(void *start, size_t size) { VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE); }

void *js_map_pages(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

void *js_reserve_pages(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS); }

int js_addresses_are_limited(void) { return 0; }

/* Pieces could not be released as one, and reserving addresses costs nothing here. */
void *js_map_pages_at(void *address, size_t size) { return NULL; }

int js_make_writable(void *pages, size_t size) { return VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != NULL; }

int js_make_executable(void *pages, size_t size) {
    DWORD previous;
    return VirtualProtect(pages, size, PAGE_EXECUTE_READ, &previous)
        && FlushInstructionCache(GetCurrentProcess(), pages, size);
}

void js_unmap_pages(void *pages, size_t size) { VirtualFree(pages, 0, MEM_RELEASE); }

char *js_library_of(const void *address) {
    void *base;
    return RtlPcToFileHeader((void *)address, &base);
}
