/* What the server needs from the operating system. */
#ifndef TFPLUGIN6_PLATFORM_PROCESS_H
#define TFPLUGIN6_PLATFORM_PROCESS_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

/* Terraform shows users what follows "panic: ". */
#define TF_CRASH_MESSAGE                                \
    "panic: the provider crashed; please report this\n" \
    "If the frames below repeat, it ran out of stack.\n"
#define TF_LOAD_ADDRESS_FORMAT "The program is loaded at %p.\n"
enum { TF_CRASH_FRAMES = 48 };

/* From now on Ctrl-C, or a request to end, only calls `on_interrupt`, which must be safe in a
 * signal handler. A crash prints TF_CRASH_MESSAGE and the stack's frames. */
void tf_handle_signals(void (*on_interrupt)(void));
/* Keeps room to report a crash of this thread in `run`, even one that uses up its stack. */
void tf_run_with_crash_stack(void (*run)(void *context), void *context);

void tf_watch_parent(void);
bool tf_parent_is_gone(void);

/* A place to listen, private to this user where the system has such a thing. */
typedef struct {
    const char *network; /* "unix", or "tcp" for a port that is chosen when it is bound. */
    const char *address; /* The arena owns it. */
} tf_listen_address;

/* False if there is none. */
bool tf_make_listen_address(tf_listen_address *made, tf_arena *arena);
void tf_remove_listen_address(const tf_listen_address *made, tf_arena *arena);

#endif
