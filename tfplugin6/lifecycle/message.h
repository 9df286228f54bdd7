/* Protocol messages, which the arena owns. */
#ifndef TFPLUGIN6_LIFECYCLE_MESSAGE_H
#define TFPLUGIN6_LIFECYCLE_MESSAGE_H

#include "server/service.h"
#include "tfplugin6/arena.h"
#include "wire.pb-c.h"

void *tf_message_new(tf_arena *arena, const ProtobufCMessageDescriptor *descriptor);
#define TF_MESSAGE(arena, name) tf_message_new((arena), &wire__##name##__descriptor)
bool tf_message_send(tf_stream *stream, tf_arena *arena, const void *message);

#endif
