"""One thread rings the alarms of all isolates. It sleeps while none is set, and is stopped for a fork.

A script counts down without a lock, and so may overwrite the zero. An alarm therefore rings until the thread finds the
countdown still spent, which means that the isolate is idle and that its next poll will set the alarm again.
"""

from libc.math cimport INFINITY

from jsengine.base.platform cimport around_fork, atomic_exchange, likely
from jsengine.base.service cimport Service, allow_service, start_service, stop_service
from jsengine.base.system cimport enter_monitor, init_monitor, leave_monitor, notify_monitor, wait_in_monitor

cdef const double PERIOD_SECONDS = 0.01
cdef const double HURRIED_PERIOD_SECONDS = 0.001

cdef enum:
    HURRIED_RINGS = 4

cdef Service ringer
cdef Alarm* alarms
cdef bint ringer_needs_waking
cdef bint is_hurried
cdef int hurried_rings_left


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
    global ringer_needs_waking, is_hurried, hurried_rings_left
    enter_monitor(&ringer.monitor)
    while not ringer.must_stop:
        ringer_needs_waking = alarms == NULL
        if ringer_needs_waking:
            wait_in_monitor(&ringer.monitor, INFINITY)
        else:
            is_hurried = hurried_rings_left > 0
            hurried_rings_left -= is_hurried
            wait_in_monitor(&ringer.monitor, HURRIED_PERIOD_SECONDS if is_hurried else PERIOD_SECONDS)
            ring_alarms(False)
    leave_monitor(&ringer.monitor)
    return NULL


cdef void set_alarm(Alarm* alarm) noexcept nogil:
    global alarms
    if likely(alarm.state == ALARM_SET):
        return
    enter_monitor(&ringer.monitor)
    if alarm.state == ALARM_OFF:
        if ringer_needs_waking:
            notify_monitor(&ringer.monitor)
        if alarms != NULL:
            alarms.link = &alarm.next
        alarm.next, alarm.link = alarms, &alarms
        alarms = alarm
    alarm.state = ALARM_SET
    # If the system has no thread to spare, the countdown alone decides.
    start_service(&ringer, keep_ringing)
    leave_monitor(&ringer.monitor)


cdef void hurry_alarms() noexcept nogil:
    global is_hurried, hurried_rings_left
    hurried_rings_left = HURRIED_RINGS
    if not is_hurried:
        enter_monitor(&ringer.monitor)
        is_hurried = True
        notify_monitor(&ringer.monitor)
        leave_monitor(&ringer.monitor)


cdef void cancel_alarm(Alarm* alarm) noexcept nogil:
    enter_monitor(&ringer.monitor)
    if alarm.state != ALARM_OFF:
        switch_off(alarm)
    leave_monitor(&ringer.monitor)


cdef void stop_ringer() noexcept nogil:
    stop_service(&ringer)
    ring_alarms(True)


cdef void allow_ringer() noexcept nogil:
    allow_service(&ringer)


init_monitor(&ringer.monitor)
around_fork(stop_ringer, allow_ringer)
