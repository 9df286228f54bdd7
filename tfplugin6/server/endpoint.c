#include "server/endpoint.h"

#include <grpc/grpc_security.h>
/* Later releases of gRPC declare the server's credentials here. */
#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/certificate.h"
#include "tfplugin6/text.h"

static bool print_error(const char *message) {
    (void)fprintf(stderr, "%s\n", message);
    return false;
}

bool tf_launched_by_cli(void) {
    return tf_text_equal(getenv("TF_PLUGIN_MAGIC_COOKIE"),
                         "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2") ||
           print_error(
               "This program is a provider plugin: Terraform, OpenTofu or Pulumi starts it.\n"
               "Run it with -help for what it does by itself.");
}

static grpc_server_credentials *mutual_tls(const char **handshake_text, tf_arena *arena,
                                           const char *client_certificate) {
    tf_certificate ours;
    if (!tf_certificate_make(&ours, arena)) return NULL;
    *handshake_text = ours.handshake_text;
    grpc_ssl_pem_key_cert_pair pair = {ours.key_pem, ours.certificate_pem};
    return grpc_ssl_server_credentials_create_ex(
        client_certificate, &pair, 1, GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
        NULL);
}

bool tf_endpoint_open(tf_endpoint *endpoint, tf_arena *arena, grpc_server *server,
                      const char *debug_address) {
    tf_listen_address *place = &endpoint->listening;
    if (!tf_make_listen_address(place, arena))
        return print_error("Cannot make a directory for the plugin's socket in $TMPDIR or /tmp.");
    bool is_tcp = tf_text_equal(place->network, "tcp");

    const char *client_certificate = getenv("PLUGIN_CLIENT_CERT"), *handshake_text = "";
    grpc_server_credentials *credentials =
        debug_address || tf_text_is_empty(client_certificate)
            ? grpc_insecure_server_credentials_create()
            : mutual_tls(&handshake_text, arena, client_certificate);
    const char *target = tf_format(arena, is_tcp ? "%s:0" : "unix:%s", place->address);
    int port = credentials ? grpc_server_add_http2_port(server, target, credentials) : 0;
    if (credentials) grpc_server_credentials_release(credentials);
    if (!port) {
        tf_remove_listen_address(place, arena);
        return print_error(
            "Cannot listen on the plugin's socket. Is PLUGIN_CLIENT_CERT valid PEM?");
    }
    const char *address = is_tcp ? tf_format(arena, "%s:%d", place->address, port) : place->address;
    endpoint->announcement =
        debug_address
            ? tf_format(
                  arena,
                  "TF_REATTACH_PROVIDERS='{\"%s\":{\"Protocol\":\"grpc\",\"ProtocolVersion\":6,"
                  "\"Pid\":%ld,\"Test\":true,\"Addr\":{\"Network\":\"%s\",\"String\":\"%s\"}}}'",
                  debug_address, (long)getpid(), place->network, address)
            : tf_format(arena, "1|6|%s|%s|grpc|%s", place->network, address, handshake_text);
    return true;
}

void tf_endpoint_announce(const tf_endpoint *endpoint) {
    (void)puts(endpoint->announcement);
    (void)fflush(stdout);
    /* The CLI logs an error for anything more on stdout. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}
