#ifndef SPOT_COMMANDS_KUBECTL_TOKEN_H
#define SPOT_COMMANDS_KUBECTL_TOKEN_H

/* Prints an ExecCredential and returns an exit status. `arguments` ends at NULL. */
int spot_kubectl_token(char *const *arguments);

#endif
