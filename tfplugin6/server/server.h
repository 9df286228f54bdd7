/* The plugin process: handshake, mTLS and gRPC. It moves bytes and never sees a value. */
#ifndef TFPLUGIN6_SERVER_SERVER_H
#define TFPLUGIN6_SERVER_SERVER_H

#include "server/service.h"

/* Returns an exit status, once every call has ended. */
int tf_server_run(const tf_service *service);

#endif
