/* What the files of the operating systems share. */
#ifndef TFPLUGIN6_PLATFORM_COMMON_H
#define TFPLUGIN6_PLATFORM_COMMON_H

#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>

/* A strict openssl.cnf on the host can forbid what the CLI's certificate needs. A clean-up at exit
 * would race with gRPC's threads, which may still be ending. */
static inline void tf_init_openssl(void) {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
}

static inline void tf_exit_without_randomness(void) {
    (void)fputs("panic: the system has no source of random numbers\n", stderr);
    _Exit(2);
}

/* The part of tf_platform_init that is in posix.c. */
void tf_posix_init(void);
/* These two are in posix_crash.c. A crash's frames mean little without the program's address. */
void tf_note_load_address(const void *address);
void tf_report_crashes(void);

#endif
