/* What may go into a URL, and which way a request leaves. Results belong to the arena. */
#pragma once

#include <stdbool.h>

#include "tfplugin6/arena.h"

/* A base URL with no trailing slash. On failure returns NULL and sets `problem` to a phrase. */
const char *spot_base_url(const char **problem, tf_arena *arena, const char *text);

/* Kubernetes' rule for names, which leaves no way to alter a path. A label has no dots. */
bool spot_is_name(const char *text);
bool spot_is_label(const char *text);

const char *spot_url_escape(tf_arena *arena, const char *text);

/* The proxy that Go would choose from HTTPS_PROXY and NO_PROXY, or "" for none. NULL if that
 * setting is malformed: it may hold a password, so it must not be quoted. */
const char *spot_proxy_for(tf_arena *arena, const char *url);
