#ifndef TFPLUGIN6_BASE_SANITIZER_H
#define TFPLUGIN6_BASE_SANITIZER_H

#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

/* 1 in a build with AddressSanitizer or ThreadSanitizer, which turns on extra checks. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define TF_SANITIZED 1
#else
#define TF_SANITIZED 0
#endif

#endif
