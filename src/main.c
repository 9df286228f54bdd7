#include <string.h>

#include "commands/check.h"
#include "commands/kubectl_token.h"
#include "commands/status.h"
#include "provider.h"

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "kubectl-token") == 0) return spot_kubectl_token(argv + 2);
    if (argc > 1 && strcmp(argv[1], "check") == 0) return spot_check(argv + 2);
    if (argc > 1 && strcmp(argv[1], "status") == 0) return spot_status_command(argv + 2);
    tf_arena *arena = tf_arena_new();
    tf_provider provider = spot_provider(arena);
    int status = tf_serve(&provider, argc, argv);
    tf_arena_free(arena);
    return status;
}
