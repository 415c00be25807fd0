"""The seccomp filter: the system calls that a child may make. All others fail with EPERM.

Files are Landlock's to judge. Calls that it does not see, such as `chmod` and `truncate`, are left out here.
https://docs.kernel.org/userspace-api/seccomp_filter.html
"""

from __future__ import annotations

import errno
import os
import struct

# Each name's numbers, on x86-64 and on AArch64, which lacks the old ones.
FREE_CALLS = """
    read 0 63, write 1 64, readv 19 65, writev 20 66, pread64 17 67, pwrite64 18 68, lseek 8 62, close 3 57,
    dup 32 23, fsync 74 82, fdatasync 75 83, ftruncate 77 46, getdents64 217 61, getcwd 79 17, chdir 80 49,
    stat 4 -, lstat 6 -, fstat 5 80, newfstatat 262 79, statx 332 291, access 21 -, faccessat 269 48,
    faccessat2 439 439, readlink 89 -, readlinkat 267 78,
    brk 12 214, munmap 11 215, mprotect 10 226, mremap 25 216, madvise 28 233,
    futex 202 98, set_robust_list 273 99, rseq 334 293, sched_yield 24 124, sched_getaffinity 204 123, getcpu 309 168,
    exit 60 93, exit_group 231 94, restart_syscall 219 128,
    rt_sigaction 13 134, rt_sigprocmask 14 135, rt_sigreturn 15 139, sigaltstack 131 132,
    clock_gettime 228 113, clock_getres 229 114, clock_nanosleep 230 115, nanosleep 35 101, gettimeofday 96 169,
    time 201 -, times 100 153, getrusage 98 165, getrandom 318 278, uname 63 160, sysinfo 99 179,
    getpid 39 172, gettid 186 178, getuid 102 174, geteuid 107 175, getgid 104 176, getegid 108 177,
    poll 7 -, ppoll 271 73, select 23 -, pselect6 270 72, epoll_create1 291 20, epoll_ctl 233 21, epoll_wait 232 -,
    epoll_pwait 281 22, sendto 44 206, recvfrom 45 207, recvmsg 47 212, getsockname 51 204, getsockopt 55 209,
    landlock_create_ruleset 444 444, landlock_add_rule 445 445, landlock_restrict_self 446 446, seccomp 317 277
"""
CHANGING_CALLS = """
    mkdir 83 -, mkdirat 258 34, rmdir 84 -, unlink 87 -, unlinkat 263 35, rename 82 -, renameat 264 38,
    renameat2 316 276, link 86 -, linkat 265 37, symlink 88 -, symlinkat 266 36
"""
CHECKED_CALLS = """
    open 2 -, openat 257 56, mmap 9 222, clone 56 220, clone3 435 435, socketpair 53 199, ioctl 16 29, fcntl 72 25,
    tgkill 234 131, prlimit64 302 261
"""
# The column of each machine, and its AUDIT_ARCH constant.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

INSTRUCTION = struct.Struct("HBBI")
LOAD, AND, JUMP_IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
NUMBER_OFFSET, MACHINE_OFFSET, ARGUMENTS_OFFSET = 0, 4, 16
ALLOW, FAIL, KILL = 0x7FFF0000, 0x00050000, 0x80000000
ALL_BITS = 0xFFFFFFFF

CLONE_THREAD = 0x10000
MAP_SHARED_OR_ANONYMOUS = 0x21
SOCKET_TYPE, SOCK_STREAM = 0xF, 1
# TCGETS, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
IOCTLS = (0x5401, 0x541B, 0x5421, 0x5450, 0x5451)
# F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC
FCNTLS = (1, 2, 3, 4, 1030)


def numbers_in(table: str, machine: str) -> dict[str, int]:
    rows = {name: numbers[MACHINES[machine][0]] for name, *numbers in map(str.split, table.split(","))}
    return {name: int(number) for name, number in rows.items() if number != "-"}


def step(code: int, operand: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return INSTRUCTION.pack(code, if_true, if_false, operand)


def skip_unless(value: int, steps: bytes) -> bytes:
    return step(JUMP_IF_EQUAL, value, 0, len(steps) // INSTRUCTION.size) + steps


def allow_if(*conditions: tuple[int, int, tuple[int, ...]]) -> bytes:
    """Each is the offset of a word among the arguments, a mask, and the values that it may then have."""
    steps = b""
    for offset, mask, values in conditions:
        steps += step(LOAD, ARGUMENTS_OFFSET + offset) + step(AND, mask)
        for index, value in enumerate(values):
            steps += step(JUMP_IF_EQUAL, value, len(values) - index)
        steps += step(RETURN, FAIL | errno.EPERM)
    return steps + step(RETURN, ALLOW)


def argument(index: int, mask: int, *values: int) -> tuple[int, int, tuple[int, ...]]:
    """Its low half, which is all that the kernel reads of those that are checked so."""
    return 8 * index, mask, values


class Filters:
    def __init__(self, machine: str) -> None:
        self.machine = machine
        self.numbers = numbers_in(f"{FREE_CALLS},{CHANGING_CALLS},{CHECKED_CALLS}", machine)
        checked = numbers_in(CHECKED_CALLS, machine)
        free = [number for name, number in self.numbers.items() if name not in checked]
        self.free_steps = b"".join(skip_unless(number, step(RETURN, ALLOW)) for number in free)

    def _program(self, rules: dict[str, bytes], rest: bytes) -> bytes:
        steps = step(LOAD, MACHINE_OFFSET) + step(JUMP_IF_EQUAL, MACHINES[self.machine][1], 1) + step(RETURN, KILL)
        steps += step(LOAD, NUMBER_OFFSET)
        checks = (skip_unless(self.numbers[name], rule) for name, rule in rules.items() if name in self.numbers)
        return steps + b"".join(checks) + rest

    def _opening(self, mask: int, *flags: int) -> dict[str, bytes]:
        return {"open": allow_if(argument(1, mask, *flags)), "openat": allow_if(argument(2, mask, *flags))}

    def for_child(self, pid: int) -> bytes:
        writing = (os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
        rules = {
            # Early versions of Landlock let a file that is opened for reading be truncated.
            **self._opening(os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY, *writing),
            # Shared anonymous memory would escape the weighing.
            "mmap": allow_if(argument(3, MAP_SHARED_OR_ANONYMOUS, 0x00, 0x01, 0x20)),
            "clone": allow_if(argument(0, CLONE_THREAD, CLONE_THREAD)),
            # Its flags cannot be seen. The C library then uses `clone`.
            "clone3": step(RETURN, FAIL | errno.ENOSYS),
            # asyncio needs a pair. One of datagrams could send to any address.
            "socketpair": allow_if(argument(0, ALL_BITS, 1), argument(1, SOCKET_TYPE, SOCK_STREAM)),
            "ioctl": allow_if(argument(1, ALL_BITS, *IOCTLS)),
            "fcntl": allow_if(argument(1, ALL_BITS, *FCNTLS)),
            "tgkill": allow_if(argument(0, ALL_BITS, pid)),
            # Only to read its own: both halves of the new limit's address are zero.
            "prlimit64": allow_if(argument(0, ALL_BITS, 0), (16, ALL_BITS, (0,)), (20, ALL_BITS, (0,))),
        }
        return self._program(rules, self.free_steps + step(RETURN, FAIL | errno.EPERM))

    def against_writing(self) -> bytes:
        """A second filter, for a kernel without Landlock."""
        refusals = dict.fromkeys(numbers_in(CHANGING_CALLS, self.machine), step(RETURN, FAIL | errno.EPERM))
        return self._program(self._opening(os.O_ACCMODE | os.O_CREAT, os.O_RDONLY) | refusals, step(RETURN, ALLOW))
