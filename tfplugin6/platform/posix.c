/* What Linux and macOS do alike. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/common.h"
#include "platform/process.h"
#include "tfplugin6/platform.h"

const char tf_path_list_separator[] = ":";

void tf_posix_init(void) {
    tf_init_openssl();
    /* A core file would hold tokens. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)signal(SIGPIPE, SIG_IGN);
}

bool tf_memory_is_available(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

void tf_random_bytes(void *bytes, size_t length) {
    const size_t most_per_call = 256;
    for (size_t at = 0; at < length; at += most_per_call) {
        size_t left = length - at;
        if (getentropy((char *)bytes + at, left < most_per_call ? left : most_per_call) != 0)
            tf_exit_without_randomness();
    }
}

const char *tf_home_directory(void) { return getenv("HOME"); }

const char *tf_temporary_directory(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

void tf_set_variable(const char *name, const char *value) {
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

static void (*interrupt_handler)(void);

static void on_signal(int number) {
    (void)number;
    interrupt_handler();
}

void tf_handle_signals(void (*on_interrupt)(void)) {
    interrupt_handler = on_interrupt;
    struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    tf_report_crashes();
}

static pid_t first_parent;

void tf_watch_parent(void) { first_parent = getppid(); }

bool tf_parent_is_gone(void) { return getppid() != first_parent; }

/* The path must fit a socket address, and pass through a URI, the handshake line and JSON. */
static const char *make_directory(tf_arena *arena) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const size_t longest = 80;
    const char *parents[] = {getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < TF_COUNT(parents); i++) {
        const char *parent = parents[i];
        if (!parent || parent[0] != '/' || parent[1] == '/') continue;
        if (strlen(parent) > longest || parent[strspn(parent, plain)]) continue;
        const char *made = mkdtemp(tf_format(arena, "%s/plugin-XXXXXX", parent));
        if (made) return made;
    }
    return NULL;
}

bool tf_make_listen_address(tf_listen_address *made, tf_arena *arena) {
    const char *directory = make_directory(arena);
    *made =
        (tf_listen_address){"unix", directory ? tf_format(arena, "%s/socket", directory) : NULL};
    return directory;
}

void tf_remove_listen_address(const tf_listen_address *made, tf_arena *arena) {
    unlink(made->address);
    rmdir(tf_copy_bytes(arena, made->address, strlen(made->address) - strlen("/socket")));
}
