/* Shows how the account in the environment stands. It only reads, and needs no state. */
#include "commands/status.h"

#include <stdio.h>
#include <unistd.h>

#include "api/auth/credentials.h"
#include "commands/status_table.h"
#include "commands/survey.h"
#include "engine/record.h"
#include "tfplugin6/json.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

#define WATCH_INTERVAL (10 * TF_SECOND)

enum { ALL_IS_WELL, CANNOT_TELL, SOMETHING_IS_WRONG };

static const char usage[] =
    "Usage: terraform-provider-spot status [--watch] [--json] [--skip-cluster-tls-verify] "
    "[CLOUDSPACE]\n"
    "Shows each cloudspace's groups and pools, what is wrong, and how far a rollout has got.\n"
    "It exits with 0 if all is well, 2 if something is wrong, and 1 if it cannot tell.\n"
    "The token and the URLs come from the environment or ~/.spot_config, as for the provider.\n";

typedef struct {
    const char *cloudspace;
    bool watches, as_json, trusts_cluster_without_ca;
} options;

static int fail(tf_arena *arena, const options *asked, const char *message) {
    message = tf_text_for_display(arena, message);
    (void)fprintf(stderr, "terraform-provider-spot status: %s\n", message);
    if (asked->as_json)
        puts(tf_json_print(arena, TF_MAP_OF(arena, {"status", tf_string(arena, "unknown")},
                                            {"error", tf_string(arena, message)},
                                            {"cloudspaces", &tf_empty_list})));
    return CANNOT_TELL;
}

static int show(tf_arena *arena, spot_run *run, const options *asked) {
    tf_call call = {.arena = arena, .provider_data = run};
    spot_op op = spot_op_for(&call, &tf_null);
    /* Someone is waiting at a prompt. */
    op.api.retry_until = tf_now() + 15 * TF_SECOND;
    spot_result report = spot_survey(&op, asked->cloudspace);
    if (asked->watches && !asked->as_json)
        printf("%s", isatty(STDOUT_FILENO) ? "\033[H\033[2J" : "---\n");
    if (report.status != SPOT_OK)
        return fail(
            arena, asked,
            tf_format(arena, "%s%s", report.message,
                      report.status == SPOT_SIGNED_OUT ? ". " SPOT_WHERE_TO_GET_A_TOKEN : ""));
    const char *json = asked->as_json ? tf_json_print(arena, report.body) : "";
    if (!json) return fail(arena, asked, "a reply holds a NUL, which JSON here cannot carry");
    if (asked->as_json)
        puts(json);
    else
        spot_print_status(arena, report.body);
    const char *verdict = tf_get(report.body, "status")->text;
    if (tf_text_equal(verdict, "ok")) return ALL_IS_WELL;
    return tf_text_equal(verdict, "wrong") ? SOMETHING_IS_WRONG : CANNOT_TELL;
}

static int show_account(tf_arena *arena, const options *asked) {
    spot_settings settings = {.trusts_cluster_without_ca = asked->trusts_cluster_without_ca};
    spot_settings_problem problem;
    if (!spot_settings_complete(&settings, &problem, arena))
        return fail(arena, asked, problem.message);
    spot_run *run = spot_run_new(spot_client_new(&settings), false);
    int status;
    do {
        tf_arena *round = tf_arena_new();
        status = show(round, run, asked);
        tf_arena_free(round);
        spot_client_forget(run->client);
    } while (fflush(stdout) == 0 && asked->watches && tf_sleep_until(tf_now() + WATCH_INTERVAL));
    spot_run_free(run);
    return status;
}

int spot_status_command(char **arguments) {
    options asked = {0};
    for (; *arguments; arguments++) {
        if (tf_text_equal(*arguments, "--watch")) {
            asked.watches = true;
        } else if (tf_text_equal(*arguments, "--json")) {
            asked.as_json = true;
        } else if (tf_text_equal(*arguments, "--skip-cluster-tls-verify")) {
            asked.trusts_cluster_without_ca = true;
        } else if (**arguments != '-' && !asked.cloudspace) {
            asked.cloudspace = *arguments;
        } else {
            bool wants_help =
                tf_text_equal(*arguments, "--help") || tf_text_equal(*arguments, "-h");
            (void)fputs(usage, wants_help ? stdout : stderr);
            return wants_help ? 0 : CANNOT_TELL;
        }
    }
    tf_platform_init();
    tf_arena *arena = tf_arena_new();
    int status = show_account(arena, &asked);
    tf_arena_free(arena);
    return status;
}
