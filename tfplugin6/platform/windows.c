/* windows.manifest makes UTF-8 the code page, so the C library takes paths in any script. */
// clang-format off
#include <winsock2.h>
#include <windows.h>
#include <bcrypt.h>
#include <tlhelp32.h>
#include <wincrypt.h>
// clang-format on

#include <fcntl.h>
#include <io.h>
#include <openssl/x509.h>
#include <signal.h>

#include "platform/common.h"
#include "platform/process.h"
#include "tfplugin6/platform.h"

const char tf_path_list_separator[] = ";";

void tf_platform_init(void) {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
    /* The CLI reads the handshake up to a line feed. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* An error report would hold tokens. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    tf_init_openssl();
}

char *tf_executable_path(tf_arena *arena) {
    const DWORD longest = 3 * 32768;
    char *path = tf_alloc(arena, longest, 1);
    DWORD length = GetModuleFileNameA(NULL, path, longest);
    return length && length < longest ? path : NULL;
}

bool tf_memory_is_available(size_t bytes) {
    void *room = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return room && VirtualFree(room, 0, MEM_RELEASE);
}

void tf_random_bytes(void *bytes, size_t length) {
    if (BCryptGenRandom(NULL, bytes, (ULONG)length, BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0)
        tf_exit_without_randomness();
}

const char *tf_home_directory(void) { return getenv("USERPROFILE"); }

const char *tf_temporary_directory(void) {
    const char *chosen = getenv("TEMP");
    return chosen && *chosen ? chosen : "C:\\Windows\\Temp";
}

void tf_set_variable(const char *name, const char *value) { _putenv_s(name, value ? value : ""); }

static bool is_distrusted(HCERTSTORE disallowed, const CERT_CONTEXT *root) {
    const CERT_CONTEXT *found = disallowed
                                    ? CertFindCertificateInStore(disallowed, X509_ASN_ENCODING, 0,
                                                                 CERT_FIND_EXISTING, root, NULL)
                                    : NULL;
    CertFreeCertificateContext(found);
    return found;
}

void tf_load_system_roots(X509_STORE *store) {
    HCERTSTORE roots = CertOpenSystemStoreA(0, "ROOT");
    if (!roots) return;
    HCERTSTORE disallowed = CertOpenSystemStoreA(0, "Disallowed");
    for (const CERT_CONTEXT *each = NULL; (each = CertEnumCertificatesInStore(roots, each));) {
        const unsigned char *bytes = each->pbCertEncoded;
        X509 *root = is_distrusted(disallowed, each)
                         ? NULL
                         : d2i_X509(NULL, &bytes, (long)each->cbCertEncoded);
        if (root) X509_STORE_add_cert(store, root);
        X509_free(root);
    }
    if (disallowed) CertCloseStore(disallowed, 0);
    CertCloseStore(roots, 0);
}

static void (*interrupt_handler)(void);

static BOOL WINAPI on_console_event(DWORD event) {
    interrupt_handler();
    /* For any other event, Windows ends the process once this returns, or after a few seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): Windows runs it as a plain call.
static void on_crash(int number) {
    (void)number;
    void *frames[TF_CRASH_FRAMES];
    (void)fprintf(stderr, TF_CRASH_MESSAGE TF_LOAD_ADDRESS_FORMAT, (void *)GetModuleHandleA(NULL));
    int count = CaptureStackBackTrace(0, TF_CRASH_FRAMES, frames, NULL);
    for (int i = 0; i < count; i++) (void)fprintf(stderr, "[%p]\n", frames[i]);
    (void)fflush(stderr);
    _Exit(2);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

void tf_run_with_crash_stack(void (*run)(void *context), void *context) {
    SetThreadStackGuarantee(&(ULONG){64 << 10});
    run(context);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    on_crash((int)exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void tf_handle_signals(void (*on_interrupt)(void)) {
    interrupt_handler = on_interrupt;
    SetConsoleCtrlHandler(on_console_event, TRUE);
    SetUnhandledExceptionFilter(on_exception);
    (void)signal(SIGABRT, on_crash);
}

/* A handle, since a process ID can be used again. NULL if the parent cannot be opened. */
static HANDLE parent;

void tf_watch_parent(void) {
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (processes == INVALID_HANDLE_VALUE) return;
    PROCESSENTRY32 each = {.dwSize = sizeof each};
    for (BOOL more = Process32First(processes, &each); more; more = Process32Next(processes, &each))
        if (each.th32ProcessID == GetCurrentProcessId())
            parent = OpenProcess(SYNCHRONIZE, FALSE, each.th32ParentProcessID);
    CloseHandle(processes);
}

bool tf_parent_is_gone(void) { return parent && WaitForSingleObject(parent, 0) == WAIT_OBJECT_0; }

/* Any local user can connect to this, so only mutual TLS keeps them out. */
bool tf_make_listen_address(tf_listen_address *made, tf_arena *arena) {
    (void)arena;
    *made = (tf_listen_address){"tcp", "127.0.0.1"};
    return true;
}

void tf_remove_listen_address(const tf_listen_address *made, tf_arena *arena) {
    (void)made, (void)arena;
}
