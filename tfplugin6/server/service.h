/* What the server calls for each RPC, and what that may call back. */
#ifndef TFPLUGIN6_SERVER_SERVICE_H
#define TFPLUGIN6_SERVER_SERVICE_H

#include <stdbool.h>
#include <stddef.h>

#define TF_MAX_MESSAGE ((size_t)256 << 20)

typedef struct tf_stream tf_stream;

/* Sends one message, copying it. False once the client has gone. */
bool tf_stream_send(tf_stream *stream, const void *bytes, size_t length);

typedef struct {
    void *context;
    /* NULL for a method that is not served. */
    const void *(*find_method)(const char *path, size_t length);
    /* `request` is borrowed, and is NULL if `length` is over TF_MAX_MESSAGE. */
    void (*handle)(void *context, const void *method, const void *request, size_t length,
                   tf_stream *stream);
    /* If set, serve without TLS until interrupted, and print how to attach under this address. */
    const char *debug_address;
} tf_service;

#endif
