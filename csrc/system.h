/* Threads, clocks and executable memory. system_posix.c and system_windows.c each implement all of this, and the
 * functions that platform.h declares; base/system.pxd says what each one does. */
#ifndef JSENGINE_SYSTEM_H
#define JSENGINE_SYSTEM_H
#include <stddef.h>
#include <stdint.h>

/* Room for a mutex and a condition on any system. */
typedef struct { void *words[16]; } js_monitor;

void js_init_monitor(js_monitor *monitor);
void js_enter_monitor(js_monitor *monitor);
void js_leave_monitor(js_monitor *monitor);
void js_notify_monitor(js_monitor *monitor);
int js_wait_in_monitor(js_monitor *monitor, double seconds);

void *js_start_thread(void *(*run)(void *), size_t stack_size);
void js_join_thread(void *thread);
void js_detach_thread(void *thread);
void js_sleep(double seconds);
void js_in_forked_child(void (*run)(void));

double js_thread_seconds(void);
int64_t js_epoch_milliseconds(void);
void js_load_time_zone(void);
int32_t js_zone_at(int64_t second, char *name, size_t name_size);
void js_fill_with_entropy(void *out, size_t size);

size_t js_system_page_size(void);
void *js_map_pages(size_t size);
void *js_reserve_pages(size_t size);
int js_addresses_are_limited(void);
void *js_map_pages_at(void *address, size_t size);
void js_ask_for_huge_pages(char *start, size_t size, int are_wanted);
int js_make_writable(void *pages, size_t size);
int js_make_executable(void *pages, size_t size);
void js_unmap_pages(void *pages, size_t size);

char *js_library_of(const void *address);
#endif
