#pragma once

#include "api/result.h"

/* Classifies an HTTP reply and finds the server's message in it. The arena owns the result. */
spot_result spot_read_reply(tf_arena *arena, long code, const char *body, size_t length);
