#include "server/stream.h"

#include <grpc/byte_buffer_reader.h>
#include <grpc/slice.h>

void tf_stream_reset(tf_stream *stream) {
    *stream = (tf_stream){.queue = stream->queue};
    grpc_call_details_init(&stream->details);
    grpc_metadata_array_init(&stream->metadata);
}

void tf_stream_release(tf_stream *stream) {
    grpc_call_details_destroy(&stream->details);
    grpc_metadata_array_destroy(&stream->metadata);
    if (stream->call) grpc_call_unref(stream->call);
}

static bool run_batch(tf_stream *stream, const grpc_op *batch, size_t count) {
    return grpc_call_start_batch(stream->call, batch, count, stream, NULL) == GRPC_CALL_OK &&
           grpc_completion_queue_pluck(stream->queue, stream, gpr_inf_future(GPR_CLOCK_REALTIME),
                                       NULL)
               .success;
}

/* Sends what is held back and, if `status` is given, ends the call. */
static bool flush(tf_stream *stream, const grpc_status_code *status) {
    grpc_op batch[4];
    size_t count = 0;
    int cancelled;
    if (!stream->sent_headers) batch[count++] = (grpc_op){.op = GRPC_OP_SEND_INITIAL_METADATA};
    if (stream->unsent)
        batch[count++] =
            (grpc_op){.op = GRPC_OP_SEND_MESSAGE, .data.send_message.send_message = stream->unsent};
    if (status) {
        batch[count++] = (grpc_op){.op = GRPC_OP_SEND_STATUS_FROM_SERVER,
                                   .data.send_status_from_server.status = *status};
        batch[count++] = (grpc_op){.op = GRPC_OP_RECV_CLOSE_ON_SERVER,
                                   .data.recv_close_on_server.cancelled = &cancelled};
    }
    bool sent = run_batch(stream, batch, count);
    if (stream->unsent) grpc_byte_buffer_destroy(stream->unsent);
    stream->unsent = NULL;
    stream->sent_headers = true;
    return sent;
}

bool tf_stream_send(tf_stream *stream, const void *bytes, size_t length) {
    if (stream->unsent && !flush(stream, NULL)) return false;
    grpc_slice slice = grpc_slice_from_copied_buffer(bytes, length);
    stream->unsent = grpc_raw_byte_buffer_create(&slice, 1);
    grpc_slice_unref(slice);
    return true;
}

static void answer(tf_stream *stream, const tf_service *service, const void *method) {
    grpc_byte_buffer *request = NULL;
    grpc_op receive = {.op = GRPC_OP_RECV_MESSAGE, .data.recv_message.recv_message = &request};
    if (!run_batch(stream, &receive, 1) || !request) return;

    size_t length = grpc_byte_buffer_length(request);
    grpc_byte_buffer_reader reader;
    if (length > TF_MAX_MESSAGE) {
        service->handle(service->context, method, NULL, length, stream);
    } else if (grpc_byte_buffer_reader_init(&reader, request)) {
        grpc_slice whole = grpc_byte_buffer_reader_readall(&reader);
        service->handle(service->context, method, GRPC_SLICE_START_PTR(whole),
                        GRPC_SLICE_LENGTH(whole), stream);
        grpc_slice_unref(whole);
        grpc_byte_buffer_reader_destroy(&reader);
    }
    grpc_byte_buffer_destroy(request);
}

bool tf_stream_asks_to_stop(const tf_stream *stream) {
    return grpc_slice_str_cmp(stream->details.method, "/tfplugin6.Provider/StopProvider") == 0;
}

bool tf_stream_serve(tf_stream *stream, const tf_service *service) {
    grpc_slice path = stream->details.method;
    bool shutdown = grpc_slice_str_cmp(path, "/plugin.GRPCController/Shutdown") == 0;
    const void *method =
        service->find_method((const char *)GRPC_SLICE_START_PTR(path), GRPC_SLICE_LENGTH(path));
    /* Other methods are refused unread: the broker's stream never sends a message. */
    grpc_status_code status = method || shutdown ? GRPC_STATUS_OK : GRPC_STATUS_UNIMPLEMENTED;
    if (method) answer(stream, service, method);
    if (shutdown) tf_stream_send(stream, "", 0);
    flush(stream, &status);
    return shutdown;
}
