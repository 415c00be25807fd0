// The numbers of `fs.constants` and `os.constants`. They are Linux's everywhere; fs.py translates the flags.
"use strict";
() => {
  const table = (members) => Object.assign(Object.create(null), members);
  // Names that count up from 1; "-" skips a number.
  const numbered = (prefix, names, first = 1) =>
    Object.fromEntries(names.split(" ").flatMap((name, index) => (name === "-" ? [] : [[prefix + name, first + index]])));

  const fs = table({
    F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1,
    O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 0o100, O_EXCL: 0o200, O_NOCTTY: 0o400, O_TRUNC: 0o1000,
    O_APPEND: 0o2000, O_NONBLOCK: 0o4000, O_DSYNC: 0o10000, O_DIRECT: 0o40000, O_DIRECTORY: 0o200000,
    O_NOFOLLOW: 0o400000, O_NOATIME: 0o1000000, O_SYNC: 0o4010000, UV_FS_O_FILEMAP: 0,
    S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o40000, S_IFCHR: 0o20000, S_IFBLK: 0o60000, S_IFIFO: 0o10000,
    S_IFLNK: 0o120000, S_IFSOCK: 0o140000,
    S_IRWXU: 0o700, S_IRUSR: 0o400, S_IWUSR: 0o200, S_IXUSR: 0o100, S_IRWXG: 0o70, S_IRGRP: 0o40, S_IWGRP: 0o20,
    S_IXGRP: 0o10, S_IRWXO: 7, S_IROTH: 4, S_IWOTH: 2, S_IXOTH: 1,
    COPYFILE_EXCL: 1, COPYFILE_FICLONE: 2, COPYFILE_FICLONE_FORCE: 4,
    ...numbered("UV_DIRENT_", "UNKNOWN FILE DIR LINK FIFO SOCKET CHAR BLOCK", 0),
  });
  const errno = table({
    ...numbered("E", "PERM NOENT SRCH INTR IO NXIO 2BIG NOEXEC BADF CHILD AGAIN NOMEM ACCES FAULT - BUSY EXIST XDEV " +
      "NODEV NOTDIR ISDIR INVAL NFILE MFILE NOTTY TXTBSY FBIG NOSPC SPIPE ROFS MLINK PIPE DOM RANGE DEADLK " +
      "NAMETOOLONG NOLCK NOSYS NOTEMPTY LOOP"),
    ...numbered("E", "NOTSOCK DESTADDRREQ MSGSIZE PROTOTYPE NOPROTOOPT PROTONOSUPPORT - NOTSUP - AFNOSUPPORT " +
      "ADDRINUSE ADDRNOTAVAIL NETDOWN NETUNREACH NETRESET CONNABORTED CONNRESET NOBUFS ISCONN NOTCONN - - TIMEDOUT " +
      "CONNREFUSED - HOSTUNREACH ALREADY INPROGRESS STALE", 88),
    EWOULDBLOCK: 11, EOVERFLOW: 75, EILSEQ: 84, EOPNOTSUPP: 95, EDQUOT: 122, ECANCELED: 125,
  });
  const signals = table({
    ...numbered("SIG", "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP " +
      "TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"),
    SIGIOT: 6, SIGPOLL: 29,
  });
  const priority = table({
    PRIORITY_LOW: 19, PRIORITY_BELOW_NORMAL: 10, PRIORITY_NORMAL: 0, PRIORITY_ABOVE_NORMAL: -7, PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  });
  const dlopen = table({ RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 });

  return { fs, os: table({ UV_UDP_REUSEADDR: 4, dlopen, errno, signals, priority }) };
};
