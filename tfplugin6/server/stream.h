/* One gRPC call, driven by blocking code on the thread that owns its queue. */
#ifndef TFPLUGIN6_SERVER_STREAM_H
#define TFPLUGIN6_SERVER_STREAM_H

#include <grpc/grpc.h>

#include "server/service.h"

struct tf_stream {
    grpc_completion_queue *queue;
    grpc_call *call;
    grpc_call_details details;
    grpc_metadata_array metadata;
    bool sent_headers;
    grpc_byte_buffer
        *unsent; /* The last message waits here, so that it is sent in one batch with the status. */
};

/* Prepares for grpc_server_request_call; tf_stream_release frees what that call fills in. */
void tf_stream_reset(tf_stream *stream);
void tf_stream_release(tf_stream *stream);

bool tf_stream_asks_to_stop(const tf_stream *stream);

/* Reads the request and answers it. True if the call asked the plugin to shut down. */
bool tf_stream_serve(tf_stream *stream, const tf_service *service);

#endif
