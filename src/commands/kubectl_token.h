#pragma once

/* Prints an ExecCredential and returns an exit status. `arguments` ends at NULL. */
int spot_kubectl_token(char *const *arguments);
