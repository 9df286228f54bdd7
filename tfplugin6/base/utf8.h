#ifndef TFPLUGIN6_BASE_UTF8_H
#define TFPLUGIN6_BASE_UTF8_H

#include <stddef.h>

/* The size of the character that starts at `bytes`, or 0 if it is not valid. `length` is not 0. */
size_t tf_utf8_character_length(const char *bytes, size_t length);

#endif
