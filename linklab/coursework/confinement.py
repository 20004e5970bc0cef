"""What a submission's process may do, as enforced by the Linux kernel.

Landlock decides which files it may open, and seccomp which system calls it may make. Both list
what is allowed, need no privilege, bind root too, and cannot be lifted.
"""

import errno
import mimetypes
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 200_000_000

SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /dev/urandom
    /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo /proc/self /proc/cpuinfo
    /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
"""
# Calls that touch only the process itself, or files that Landlock guards.
ALLOWED_CALLS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync fadvise64 flock sendfile umask pipe pipe2 eventfd2 sendto recvfrom
    getsockname poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    brk mmap munmap mremap mprotect madvise msync futex set_robust_list rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall pause
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    times getrusage getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom
    getcpu sched_getaffinity sched_yield exit exit_group
"""
# Landlock does not guard permissions, dates or attributes. Copying a file needs these to succeed,
# so they do, without effect.
IGNORED_CALLS = "chmod fchmod fchmodat utimensat listxattr llistxattr flistxattr"
# These fail as forbidden. Any other fails as unknown, so that libraries use an older one.
FORBIDDEN_CALLS = "socket execve fork vfork clone kill open openat"
CLONE_THREAD = 0x10000


def is_available() -> bool:
    """Whether this computer can confine a process."""
    if sys.platform != "linux":
        return False
    import landlockpy
    import seccompy

    with suppress(OSError):
        return landlockpy.supported() and seccompy.supported()
    return False


def without(roots: Iterable[Path], secrets: list[Path]) -> Iterator[Path]:
    """Files and folders that cover the roots but for the secrets. Landlock can only allow."""
    for root in roots:
        if root in secrets or not root.exists():
            continue
        if any(secret.is_relative_to(root) for secret in secrets):
            yield from without([each for each in root.iterdir() if not each.is_symlink()], secrets)
        else:
            yield root


def system_files() -> list[Path]:
    """Shared libraries, fonts, time zones, and what libraries read to size themselves."""
    return [Path(name) for name in [*SYSTEM_FILES.split(), *mimetypes.knownfiles]]


def confine(readable: list[str], listable: list[str], scratch: str) -> None:
    """Confine this process for good. It must have no other thread yet."""
    import resource

    for limit, most in [(resource.RLIMIT_FSIZE, MAX_FILE_BYTES), (resource.RLIMIT_CORE, 0)]:
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(limit, (most, most))
    _limit_files(readable, listable, scratch)
    _limit_calls()


def _limit_files(readable: list[str], listable: list[str], scratch: str) -> None:
    from landlockpy import AccessFS as Access
    from landlockpy import Ruleset

    write = Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE
    arrange = Access.MAKE_REG | Access.MAKE_DIR | Access.REMOVE_FILE | Access.REMOVE_DIR
    with Ruleset() as rules:
        for path in readable:
            rules.allow_path(path, Access.READ_FILE | Access.READ_DIR * Path(path).is_dir())
        for path in listable:
            rules.allow_path(path, Access.READ_DIR)
        rules.allow_path(os.devnull, write)
        rules.allow_path(scratch, write | arrange | Access.READ_DIR | Access.REFER)
        rules.restrict()


def _limit_calls() -> None:
    import fcntl
    import socket
    import termios

    from seccompy import Action, CmpOp, Filter

    calls = Filter(Action.ERRNO | errno.ENOSYS)

    def allow_if(call: str, argument: int, mask: int, *values: int) -> None:
        with suppress(ValueError):  # Arm lacks the oldest calls
            for value in values:
                calls.allow(call, args=[(argument, CmpOp.MASKED_EQ, value, mask)])

    whole = 2**64 - 1
    allow_if("clone", 0, CLONE_THREAD, CLONE_THREAD)  # threads, but no other process
    allow_if("kill", 0, whole, os.getpid())
    allow_if("tgkill", 0, whole, os.getpid())
    allow_if("prlimit64", 2, whole, 0)  # to read a limit, not to set one
    allow_if("socketpair", 1, 0xF, socket.SOCK_STREAM)  # which can reach only its twin
    allow_if("ioctl", 1, whole, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
    allow_if("fcntl", 1, whole, *range(fcntl.F_SETLKW + 1), fcntl.F_DUPFD_CLOEXEC)
    for call, flags in [("open", 1), ("openat", 2)]:
        # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
        allow_if(call, flags, os.O_TRUNC, 0)
        allow_if(call, flags, os.O_ACCMODE, os.O_WRONLY, os.O_RDWR)
    for call in ALLOWED_CALLS.split():
        with suppress(ValueError):
            calls.allow(call)
    for names, error in [(IGNORED_CALLS, 0), (FORBIDDEN_CALLS, errno.EPERM)]:
        for call in names.split():
            with suppress(ValueError):
                calls.errno(call, error)
    calls.load()
