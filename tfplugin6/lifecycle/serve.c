#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lifecycle/rpc.h"
#include "tfplugin6/clock.h"
#include "tfplugin6/platform.h"

/* Go's flags take one dash or two. */
static bool is_flag(const char *argument, const char *name) {
    return argument[0] == '-' && strcmp(argument + 1 + (argument[1] == '-'), name) == 0;
}

/* Under -debug the process outlives its clients, and one client's stop must not cancel the next's
 * calls. */
static void dispatch_for_debugging(void *plugin, const void *method, const void *request,
                                   size_t length, tf_stream *stream) {
    static const char configure[] = "/tfplugin6.Provider/ConfigureProvider";
    if (method == tf_find_method(configure, sizeof configure - 1)) tf_resume();
    tf_dispatch(plugin, method, request, length, stream);
}

int tf_serve(const tf_provider *provider, int argc, char **argv) {
    const char *slash = provider->address ? strrchr(provider->address, '/') : NULL;
    if (!slash || !provider->version) {
        (void)fputs("Provider bug: it needs a version, and an address as HOST/NAMESPACE/TYPE.\n",
                    stderr);
        return 1;
    }
    const char *type_name = slash + 1;
    bool debugging = argc == 2 && is_flag(argv[1], "debug");
    if (argc == 2 && is_flag(argv[1], "version")) {
        printf("terraform-provider-%s %s\n", type_name, provider->version);
        return 0;
    }
    if (argc > 1 && !debugging) {
        bool asked = is_flag(argv[1], "help") || is_flag(argv[1], "h");
        (void)fprintf(asked ? stdout : stderr,
                      "Usage: terraform-provider-%s [ARGUMENT]\n"
                      "  -version       print the version\n"
                      "  -debug         serve until interrupted, and print how to attach\n%s",
                      type_name, provider->more_usage ? provider->more_usage : "");
        return asked ? 0 : 2;
    }
    tf_platform_init();
    tf_plugin plugin = {.provider = provider};
    int status = tf_server_run(&(tf_service){
        .context = &plugin,
        .find_method = tf_find_method,
        .handle = debugging ? dispatch_for_debugging : tf_dispatch,
        .debug_address = debugging ? provider->address : NULL,
    });
    for (tf_configuration *each = plugin.latest, *previous; each; each = previous) {
        previous = each->previous;
        if (each->provider_data && provider->free_provider_data)
            provider->free_provider_data(each->provider_data);
        free(each);
    }
    if (provider->shut_down) provider->shut_down();
    return status;
}
