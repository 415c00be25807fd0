"""One thread rings the alarms of all isolates. It sleeps while none is set, and is stopped for a fork.

A script counts down without a lock, and so may overwrite the zero. An alarm therefore rings until the thread finds the
countdown still spent, which means that the isolate is idle and that its next poll will set the alarm again.
"""

from libc.math cimport INFINITY

from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport around_fork, atomic_exchange, likely
from jsengine.base.system cimport (
    Monitor, enter_monitor, init_monitor, join_thread, leave_monitor, notify_monitor, start_thread, wait_in_monitor,
)

cdef const double PERIOD_SECONDS = 0.01

cdef enum:
    RINGER_STACK_SIZE = 256 * 1024

cdef Monitor monitor
cdef Alarm* alarms
cdef void* ringer
cdef bint ringer_must_stop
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
    while not ringer_must_stop:
        ringer_needs_waking = alarms == NULL
        if ringer_needs_waking:
            wait_in_monitor(&monitor, INFINITY)
        else:
            wait_in_monitor(&monitor, PERIOD_SECONDS)
            ring_alarms(False)
    leave_monitor(&monitor)
    return NULL


cdef void set_alarm(Alarm* alarm) noexcept nogil:
    global alarms, ringer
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
    if ringer == NULL:
        ringer = start_thread(keep_ringing, RINGER_STACK_SIZE)
    leave_monitor(&monitor)


cdef void cancel_alarm(Alarm* alarm) noexcept nogil:
    enter_monitor(&monitor)
    if alarm.state != ALARM_OFF:
        switch_off(alarm)
    leave_monitor(&monitor)


cdef void stop_ringer() noexcept nogil:
    global ringer, ringer_must_stop
    acquire_lock(&fork_lock)
    enter_monitor(&monitor)
    if ringer != NULL:
        ringer_must_stop = True
        notify_monitor(&monitor)
        leave_monitor(&monitor)
        join_thread(ringer)
        enter_monitor(&monitor)
        ringer, ringer_must_stop = NULL, False
    ring_alarms(True)


cdef void allow_ringer() noexcept nogil:
    leave_monitor(&monitor)
    release_lock(&fork_lock)


init_monitor(&monitor)
around_fork(stop_ringer, allow_ringer)
