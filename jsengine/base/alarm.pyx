"""One thread rings the alarms of all isolates. It sleeps while none is set, and is stopped for a fork.

A script counts down without a lock, and so may overwrite the zero. An alarm therefore rings until the thread finds the
countdown still spent, which means that the isolate is idle and that its next poll will set the alarm again.
"""

from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport around_fork, atomic_exchange, likely


cdef extern from "monitor.h" nogil:
    ctypedef struct Monitor:
        pass
    void init_monitor "js_init_monitor"(Monitor* monitor) noexcept
    void enter_monitor "js_enter_monitor"(Monitor* monitor) noexcept
    void leave_monitor "js_leave_monitor"(Monitor* monitor) noexcept
    void notify_monitor "js_notify_monitor"(Monitor* monitor) noexcept
    # Without a timeout if `nanoseconds` is zero.
    void wait_in_monitor "js_wait_in_monitor"(Monitor* monitor, long nanoseconds) noexcept
    ctypedef struct Thread "pthread_t":
        pass
    bint start_thread "js_start_thread"(Thread* thread, void* (*run)(void*) noexcept nogil) noexcept
    int join_thread "pthread_join"(Thread thread, void** result) noexcept

cdef enum:
    PERIOD_NANOSECONDS = 10_000_000

cdef enum RingerState:
    RINGER_ABSENT
    RINGER_RUNNING
    RINGER_STOPPING

cdef Monitor monitor
cdef Alarm* alarms
cdef Thread ringer
cdef RingerState ringer_state
cdef bint ringer_needs_waking
cdef SpinLock fork_lock


cdef void switch_off(Alarm* alarm) noexcept nogil:
    alarm.link[0] = alarm.next
    if alarm.next != NULL:
        alarm.next.link = alarm.link
    alarm.state = ALARM_OFF


cdef void ring_alarms(bint for_the_last_time) noexcept nogil:
    cdef Alarm* alarm = alarms
    while alarm != NULL:
        if atomic_exchange(alarm.countdown, 0) <= 0 and alarm.state == ALARM_RUNG or for_the_last_time:
            switch_off(alarm)
        else:
            alarm.state = ALARM_RUNG
        alarm = alarm.next


cdef void* keep_ringing(void* unused) noexcept nogil:
    global ringer_needs_waking
    enter_monitor(&monitor)
    while ringer_state == RINGER_RUNNING:
        ringer_needs_waking = alarms == NULL
        if ringer_needs_waking:
            wait_in_monitor(&monitor, 0)
        else:
            wait_in_monitor(&monitor, PERIOD_NANOSECONDS)
            ring_alarms(False)
    leave_monitor(&monitor)
    return NULL


cdef void set_alarm(Alarm* alarm) noexcept nogil:
    global alarms, ringer_state
    if likely(alarm.state == ALARM_SET):
        return
    enter_monitor(&monitor)
    if alarm.state == ALARM_OFF:
        if ringer_needs_waking:
            notify_monitor(&monitor)
        if alarms != NULL:
            alarms.link = &alarm.next
        alarm.next, alarm.link = alarms, &alarms
        alarms = alarm
    alarm.state = ALARM_SET
    # If the system has no thread to spare, the countdown alone decides.
    if ringer_state == RINGER_ABSENT and start_thread(&ringer, keep_ringing):
        ringer_state = RINGER_RUNNING
    leave_monitor(&monitor)


cdef void cancel_alarm(Alarm* alarm) noexcept nogil:
    enter_monitor(&monitor)
    if alarm.state != ALARM_OFF:
        switch_off(alarm)
    leave_monitor(&monitor)


cdef void stop_ringer() noexcept nogil:
    global ringer_state
    acquire_lock(&fork_lock)
    enter_monitor(&monitor)
    if ringer_state == RINGER_RUNNING:
        ringer_state = RINGER_STOPPING
        notify_monitor(&monitor)
        leave_monitor(&monitor)
        join_thread(ringer, NULL)
        enter_monitor(&monitor)
        ringer_state = RINGER_ABSENT
    ring_alarms(True)


cdef void allow_ringer() noexcept nogil:
    leave_monitor(&monitor)
    release_lock(&fork_lock)


init_monitor(&monitor)
around_fork(stop_ringer, allow_ringer)
