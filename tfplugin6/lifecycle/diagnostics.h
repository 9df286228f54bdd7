/* A call's diagnostics, on the wire. The arena owns the results. */
#ifndef TFPLUGIN6_LIFECYCLE_DIAGNOSTICS_H
#define TFPLUGIN6_LIFECYCLE_DIAGNOSTICS_H

#include "tfplugin6/call.h"
#include "wire.pb-c.h"

Wire__Path *tf_encode_path(tf_arena *arena, const tf_path *path);
/* Moves the call's diagnostics to the reply's field of that name, if it has one. */
void tf_attach_diagnostics(void *reply, tf_call *call);

/* NULL if there is none. */
tf_diagnostic *tf_first_error(const tf_call *call);

#endif
