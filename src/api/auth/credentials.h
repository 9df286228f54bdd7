/* Finds the refresh token, however it was saved or pasted. Results belong to the arena. */
#pragma once

#include "tfplugin6/arena.h"

#define SPOT_WHERE_TO_GET_A_TOKEN \
    "Make a refresh token in the Spot console, under API Access > Terraform."

typedef struct {
    const char *token;   /* NULL if there is none, or a problem. */
    const char *source;  /* Where it came from, for messages. */
    const char *problem; /* Whole sentences, which never quote the token. */
} spot_credential;

/* `configured` is the provider's `token`, or NULL. The result has a token or a problem. */
spot_credential spot_find_credential(tf_arena *arena, const char *configured);

/* A file that holds a token alone, or spotctl's settings. */
spot_credential spot_credential_from_file(tf_arena *arena, const char *source, const char *bytes,
                                          size_t length);
