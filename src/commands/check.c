/* Tests the provider's assumptions against the account in the environment, by reading alone. */
#include "commands/check.h"

#include <stdio.h>
#include <string.h>

#include "api/auth/session.h"
#include "api/client.h"
#include "commands/assumptions.h"
#include "engine/record.h"
#include "kinds/kinds.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

static const char usage[] =
    "Usage: terraform-provider-spot check\n"
    "Tests what the provider assumes of Spot. It only reads, and prints no secret.\n"
    "The token and the URLs come from the environment or ~/.spot_config, as for the provider.\n";

/* Returns whether it is a mismatch. */
static bool print_finding(tf_arena *arena, const char *name, spot_finding finding) {
    static const char *const verdicts[] = {"ok", "MISMATCH", "untested"};
    char *detail = tf_text_for_display(arena, finding.detail);
    for (char *at = strchr(detail, '\n'); at; at = strchr(at, '\n')) *at = ' ';
    printf("%-8s  %-18s  %s\n", verdicts[finding.verdict], name, detail);
    (void)fflush(stdout);
    return finding.verdict == SPOT_MISMATCH;
}

/* Someone is waiting at a prompt, so a failing request is soon given up. */
static spot_op with_short_retries(spot_op op) {
    op.api.retry_until = tf_now() + 15 * TF_SECOND;
    return op;
}

static bool test(const spot_op *signed_in, const char *name, spot_assumption *assumption) {
    spot_op op = with_short_retries(*signed_in);
    return print_finding(op.arena, name, assumption(&op));
}

static int count_mismatches(spot_op op) {
    spot_session session;
    spot_op first = with_short_retries(op);
    spot_result result = spot_sign_in(&session, &first.api);
    if (result.status != SPOT_OK)
        return print_finding(op.arena, "sign-in", (spot_finding){SPOT_MISMATCH, result.message});
    op.namespace = session.claims.namespace;
    int count = print_finding(
        op.arena, "sign-in",
        spot_take_rotation_notice(op.api.client)
            ? (spot_finding){SPOT_MISMATCH,
                             "Spot replaced the refresh token, so the old one may stop working"}
            : spot_found(&op, SPOT_HOLDS, "as %s, for %lld s", session.claims.organization_id,
                         (long long)session.seconds_left));
    count += test(&op, "organisation", spot_check_organization);
    count += test(&op, "NotFound", spot_check_not_found);
    count += test(&op, "paging", spot_check_paging);
    count += test(&op, "catalogue", spot_check_catalogue);
    count += test(&op, "version matrix", spot_check_matrix);
    count += test(&op, "price feed", spot_check_price_feed);
    for (const spot_kind *const *kind = spot_kinds; *kind; kind++) {
        op.kind = spot_kind_assemble(op.arena, *kind);
        count += test(&op, op.kind->plural, spot_check_objects);
    }
    count += test(&op, "annotations", spot_check_annotations);
    count += test(&op, "kubeconfig", spot_check_kubeconfigs);
    return count + test(&op, "node labels", spot_check_node_labels);
}

static int check_account(tf_arena *arena) {
    spot_settings settings = {0};
    spot_settings_problem problem;
    printf("terraform-provider-spot " SPOT_VERSION "\n");
    if (!spot_settings_complete(&settings, &problem, arena))
        return print_finding(arena, "settings", (spot_finding){SPOT_MISMATCH, problem.message});
    print_finding(arena, "settings",
                  (spot_finding){SPOT_HOLDS, tf_format(arena, "token from %s; %s, %s, %s",
                                                       settings.token_source, settings.api_url,
                                                       settings.auth_url, settings.prices_url)});
    spot_run *run = spot_run_new(spot_client_new(&settings), false);
    int mismatches =
        count_mismatches(spot_op_for(&(tf_call){.arena = arena, .provider_data = run}, &tf_null));
    spot_run_free(run);
    return mismatches > 0;
}

int spot_check(char **arguments) {
    if (*arguments) {
        bool asked = tf_text_equal(*arguments, "--help") || tf_text_equal(*arguments, "-h");
        (void)fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    tf_platform_init();
    tf_arena *arena = tf_arena_new();
    int status = check_account(arena);
    tf_arena_free(arena);
    return status;
}
