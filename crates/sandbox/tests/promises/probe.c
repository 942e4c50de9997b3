// outflank: stays-running
// Tries one thing for each line, "NAME ARGUMENT", and says "yes" if it worked and "no" if not.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define IS(word) (!strcmp(name, word))
#define ANONYMOUS(size, access, kind) mmap(0, size, access, kind | MAP_ANONYMOUS, -1, 0)

static void *idle(void *unused) { for (;;) pause(); }
static void *spin(void *unused) { for (;;); }

static void *fill(void *megabytes) {
    usleep(50000);
    for (long i = 0; i < (long)megabytes; i++)
        memset(ANONYMOUS(1 << 20, PROT_WRITE, MAP_PRIVATE), 1, 1 << 20);
    puts("yes");
    fflush(stdout);
    return idle(0);
}

static int reaches(int kind, int port) {
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int link = socket(AF_INET, kind, 0);
    return !connect(link, (void *)&to, sizeof to) && write(link, "x", 1) == 1;
}

static int attempt(const char *name, char *text) {
    long number = atol(text);
    pthread_t thread;
    if IS("read") return open(text, O_RDONLY) >= 0;
    if IS("list") return opendir(text) != 0;
    if IS("write") return write(open(text, O_WRONLY | O_CREAT | O_APPEND, 0600), "x", 1) == 1;
    if IS("empty") return open(text, O_RDONLY | O_TRUNC) >= 0 || !truncate(text, 0);
    if IS("remove") return !unlink(text);
    if IS("mkdir") return !mkdir(text, 0700);
    if IS("chmod") return !chmod(text, 0777);
    if IS("getenv") return getenv(text) != 0;
    if IS("descriptor") {
        for (int fd = 3; fd < 1024; fd++) if (fcntl(fd, F_GETFD) >= 0) return 1;
        return 0;
    }
    if IS("tcp") return reaches(SOCK_STREAM, number);
    if IS("udp") return reaches(SOCK_DGRAM, number);
    if IS("unix") {
        struct sockaddr_un to = {AF_UNIX};
        strcpy(to.sun_path, text);
        return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to);
    }
    if IS("signal") return !kill(number, SIGTERM) || !syscall(SYS_tgkill, number, number, SIGTERM);
    if IS("signal-self") return !kill(getpid(), 0);
    if IS("signal-on-input") return !fcntl(0, F_SETOWN, number);
    if IS("limit") return !prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, 0);
    if IS("timer") return !timer_create(CLOCK_MONOTONIC, 0, &(timer_t){0});
    if IS("detach") return setsid() >= 0 || !setpgid(0, 0) || !prctl(PR_SET_PDEATHSIG, 0);
    if IS("unshare") return !unshare(CLONE_NEWUSER);
    if IS("fork") {
        int child = fork();
        if (!child) _exit(0);
        return child > 0;
    }
    if IS("exec") return execl("./bot", "bot", NULL) >= 0;
    if IS("threads") {
        while (number--) if (pthread_create(&thread, 0, idle, 0)) return 0;
        return 1;
    }
    if IS("memfd") return memfd_create("x", 0) >= 0;
    if IS("shm") {
        int segment = shmget(IPC_PRIVATE, 4096, 0600);
        return segment >= 0 && !shmctl(segment, IPC_RMID, 0);
    }
    if IS("shared") return ANONYMOUS(4096, PROT_WRITE, MAP_SHARED) != MAP_FAILED;
    if IS("wide-pipe") return fcntl(1, F_SETPIPE_SZ, 1 << 20) >= 0;
    if IS("page-tables") {
        volatile char *far = ANONYMOUS(number << 29, PROT_READ, MAP_PRIVATE);
        for (long i = 0; i < number << 8; i++) far[i << 21];
        return 1;
    }
    if IS("fill-without-main") {
        pthread_create(&thread, 0, fill, (void *)number);
        pthread_exit(0);
    }
    if IS("ponder") return !pthread_create(&thread, 0, spin, 0);
    return -1;
}

int main(void) {
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        char *rest = line, *name = strsep(&rest, " \n");
        int worked = attempt(name, strsep(&rest, "\n"));
        puts(worked < 0 ? "unknown" : worked ? "yes" : "no");
        fflush(stdout);
    }
}
