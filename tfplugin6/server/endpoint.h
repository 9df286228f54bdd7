/* The socket that the plugin listens on, and the line that tells the CLI about it. */
#ifndef TFPLUGIN6_SERVER_ENDPOINT_H
#define TFPLUGIN6_SERVER_ENDPOINT_H

#include <grpc/grpc.h>
#include <stdbool.h>

#include "platform/process.h"

typedef struct {
    tf_listen_address listening;
    const char *announcement; /* The arena owns it. */
} tf_endpoint;

/* Each says why on stderr when it returns false. */
bool tf_launched_by_cli(void);
bool tf_endpoint_open(tf_endpoint *endpoint, tf_arena *arena, grpc_server *server,
                      const char *debug_address);

void tf_endpoint_announce(const tf_endpoint *endpoint);

#endif
