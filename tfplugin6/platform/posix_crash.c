/* What Linux and macOS print when the provider crashes. */
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "platform/common.h"
#include "platform/process.h"

enum { CRASH_STACK_SIZE = 128 << 10 };

static char load_address[64];

static void say(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

static void on_crash(int number) {
    void *frames[TF_CRASH_FRAMES];
    say(TF_CRASH_MESSAGE);
    say(load_address);
    backtrace_symbols_fd(frames, backtrace(frames, TF_CRASH_FRAMES), STDERR_FILENO);
    (void)raise(number);
}

void tf_note_load_address(const void *address) {
    (void)snprintf(load_address, sizeof load_address, TF_LOAD_ADDRESS_FORMAT, address);
}

void tf_report_crashes(void) {
    /* The first call loads the unwinder, which a signal handler must not do. */
    backtrace((void *[1]){0}, 1);
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < TF_COUNT(crashes); i++) {
        struct sigaction present,
            crash = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND | SA_ONSTACK};
        /* A sanitizer's own handler says more. */
        if (sigaction(crashes[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(crashes[i], &crash, NULL);
    }
}

void tf_run_with_crash_stack(void (*run)(void *context), void *context) {
    stack_t own = {.ss_sp = malloc(CRASH_STACK_SIZE), .ss_size = CRASH_STACK_SIZE}, earlier;
    bool is_set = own.ss_sp && sigaltstack(&own, &earlier) == 0;
    run(context);
    /* macOS checks the size even of a stack that is switched off. */
    if (is_set && earlier.ss_flags & SS_DISABLE) earlier.ss_size = CRASH_STACK_SIZE;
    if (is_set) sigaltstack(&earlier, NULL);
    free(own.ss_sp);
}

/* The sanitizers call these before a report, which the CLI would otherwise only log. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __asan_on_error(void) { say("panic: AddressSanitizer found an error\n"); }
void __ubsan_on_report(void) { say("panic: UndefinedBehaviorSanitizer found an error\n"); }
void __tsan_on_report(const void *report) {
    (void)report;
    say("panic: ThreadSanitizer found an error\n");
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
