#ifndef TFPLUGIN6_BASE_OUT_OF_MEMORY_H
#define TFPLUGIN6_BASE_OUT_OF_MEMORY_H

/* If set, before any thread starts, this runs on a thread that has run out of memory. The process
 * ends when it returns. */
extern void (*tf_before_out_of_memory_exit)(void);

#endif
