"""What `fs` may see and change: the folders of `files`, and for reading the node_modules folders of `module_paths`.

A path is judged by where it leads once `..` and symlinks are resolved. Whatever is not granted is reported as missing,
in the same words whether it exists or not. The folders on the way to a grant, the working folder and the temporary
one exist and are empty. Scripts make no symlinks, since the host might follow one later.
"""

from __future__ import annotations

import errno
import os
import sys

from jsengine.host.module_files import IN_PACKAGES, PROCESS_FOLDERS, drive_of, with_separator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.options import Options

LONGEST_PATH = 4096
# What `os.tmpdir()` gives unless `env` names another. Packages look it up as they load.
TEMPORARY_FOLDER = "C:\\Temp" if sys.platform == "win32" else "/tmp"
IGNORES_CASE = sys.platform in ("darwin", "win32")
NOT_GRANTED = "scripts see only the folders that the host grants, with Context(files=...) or --allow-read"
READ_ONLY = 'scripts write only where the host grants it, with Context(files={folder: "rw"}) or --allow-write'


class Refused(OSError):
    """Its `strerror` is advice for the script's author."""


def is_within(path: str, folder: str) -> bool:
    return with_separator(path).startswith(with_separator(folder))


def visible_working_folder(options: Options) -> str:
    """The process's, if a grant tells its name already or was given relative to it. Otherwise the root."""
    try:
        folder = options.outside.working_folder()
    except OSError:
        return os.sep
    grants = (*options.files, *options.module_paths)
    if options.has_relative_files or any(is_within(folder, each) or is_within(each, folder) for each in grants):
        return folder
    return os.path.splitdrive(folder)[0] + os.sep


class FileGrants:
    def __init__(self, options: Options) -> None:
        self.outside = options.outside
        self.granted_prefixes = tuple(map(with_separator, options.files))
        self.root_prefixes = tuple(map(with_separator, options.module_paths))
        # The innermost grant decides, so the longest come first.
        self.modes = sorted(options.files.items(), key=lambda grant: -len(grant[0]))
        working_folder = self.outside.ask("process.cwd", visible_working_folder, options)
        self.ends = [*options.files, *options.module_paths, working_folder, self.outside.real_path(TEMPORARY_FOLDER)]
        self.drives = {drive_of(folder) for folder in self.ends}

    def may_read(self, real: str) -> bool:
        real = with_separator(real)
        return real.startswith(self.granted_prefixes) or (IN_PACKAGES in real and real.startswith(self.root_prefixes))

    def is_passage(self, real: str) -> bool:
        return not self.may_read(real) and any(is_within(end, real) for end in self.ends)

    def is_visible(self, real: str) -> bool:
        return self.may_read(real) or self.is_passage(real)

    def visible(self, path: str, follows_last: bool = True, advice: str = NOT_GRANTED) -> str:
        """The real path of an absolute one, if it is granted or a passage. A link that leads out does not exist."""
        if len(path) > LONGEST_PATH:
            raise OSError(errno.ENAMETOOLONG, "")
        path = os.path.normpath(path)
        # POSIX keeps two leading slashes apart, and no system does.
        path = path[1:] if path.startswith("//") else path
        is_detour = path.startswith(PROCESS_FOLDERS) and not self.may_read(path)
        # Resolving a path on a share would connect to its server.
        if os.path.isabs(path) and drive_of(path) in self.drives and not is_detour:
            real = self.outside.real_path(path)
            if self.is_visible(real):
                if follows_last or real == path:
                    return real
                folder, name = os.path.split(path)
                entry = os.path.join(self.outside.real_path(folder), name)
                # A link that is outside, and leads in, passes for what it leads to.
                return entry if self.is_visible(entry) else real
        raise Refused(errno.ENOENT, advice)

    def readable(self, path: str) -> str:
        real = self.visible(path)
        if self.is_passage(real):
            raise OSError(errno.EISDIR, "")
        return real

    def may_write(self, real: str) -> bool:
        for folder, mode in self.modes:
            if is_within(real, folder):
                return mode == "rw"
            if IGNORES_CASE and mode == "r" and is_within(real.casefold(), folder.casefold()):
                return False
        return False

    def writable(self, path: str, follows_last: bool = True) -> str:
        real = self.visible(path, follows_last, READ_ONLY)
        if not self.may_write(real):
            raise Refused(errno.EACCES, READ_ONLY)
        return real

    def movable(self, path: str) -> str:
        """For what is to be renamed, replaced or removed, which must not take another grant along."""
        real = self.writable(path, False)
        if any(is_within(folder.casefold(), real.casefold()) for folder, _ in self.modes):
            raise Refused(errno.EACCES, "a granted folder itself cannot be moved or removed")
        return real
