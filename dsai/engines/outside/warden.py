"""Runs an outside engine, and sees to it that neither the engine nor a child of it outlives its owner.

`python warden.py LIFELINE COMMAND...`, on POSIX. LIFELINE is the descriptor of a pipe whose other
end only the owner holds, so it closes however the owner ends. This file uses the standard library alone.
"""

import os
import select
import signal
import sys

_PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, command: list[str]) -> None:
    if sys.platform == "linux":  # orphans then come to us, even those that left the process group
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    alarm, bell = os.pipe()
    os.set_blocking(bell, False)
    signal.set_wakeup_fd(bell)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    os.set_inheritable(lifeline, False)
    try:
        usual = (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT)
        engine = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=usual, setsigmask=())
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)
    os.close(0)
    os.close(1)

    status = None
    while status is None:
        ready = select.select([lifeline, alarm], [], [])[0]
        if lifeline in ready or set(os.read(alarm, 256)) != {signal.SIGCHLD}:
            break
        ended, how = os.waitpid(engine, os.WNOHANG)
        status = how if ended else None
    _kill(-engine)
    if status is None:
        _kill(engine)
        status = os.waitpid(engine, 0)[1]
    while orphans := [orphan for orphan in _children() if _kill(orphan)]:
        for orphan in orphans:
            os.waitpid(orphan, 0)
    code = os.waitstatus_to_exitcode(status)
    sys.exit(code if code >= 0 else 128 - code)  # a signal as a shell reports it


def _kill(target: int) -> bool:
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:
        return False
    return True


def _children() -> list[int]:
    children = []
    for entry in filter(str.isdigit, os.listdir("/proc")) if sys.platform == "linux" else ():
        try:
            with open(f"/proc/{entry}/stat", "rb") as file:
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    children.append(int(entry))
        except (OSError, IndexError):
            pass  # it has just ended
    return children


if __name__ == "__main__":
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    main(int(sys.argv[1]), sys.argv[2:])
