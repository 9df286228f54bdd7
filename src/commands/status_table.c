#include "commands/status_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "api/kube/objects.h"
#include "tfplugin6/text.h"

enum { COLUMNS = 9, BAR_WIDTH = 20 };

typedef struct {
    const char *cells[COLUMNS];
} row;

/* What Spot or a cluster says stays text, on one line. */
static const char *shown(tf_arena *arena, const char *text) {
    char *safe = tf_text_for_display(arena, text ? text : "-");
    for (char *at = strpbrk(safe, "\n\t"); at; at = strpbrk(at, "\n\t")) *at = ' ';
    return safe;
}

static row row_of(tf_arena *arena, const tf_value *pool) {
    const char *key = tf_get(pool, "key")->text, *role = tf_get(pool, "role")->text;
    const char *name = key ? key : tf_get(pool, "name")->text;
    if (role && !tf_text_equal(role, "serving")) name = tf_format(arena, "%s (%s)", name, role);
    const char *class = tf_get(pool, "server_class")->text, *wrong = "";
    const tf_value *problems = tf_get(pool, "problems");
    for (size_t i = 0; i < problems->count; i++)
        wrong = tf_text_list_add(arena, wrong, tf_get(problems->items[i].value, "summary")->text);
    row made = {{name, class ? class : "Autopilot",
                 tf_get(pool, "on_demand")->truth ? "on-demand" : tf_get(pool, "bid_price")->text,
                 tf_get(pool, "market_price")->text, tf_get(pool, "wanted")->text,
                 tf_get(pool, "won")->text, tf_get(pool, "usable")->text,
                 tf_get(pool, "hourly_cost")->text, *wrong ? wrong : NULL}};
    for (int i = 0; i < COLUMNS; i++) made.cells[i] = shown(arena, made.cells[i]);
    return made;
}

static void print_pools(tf_arena *arena, const tf_value *pools) {
    row *rows = TF_NEW(arena, row, pools->count + 1);
    rows[0] =
        (row){{"NAME", "CLASS", "BID", "MARKET", "WANTED", "WON", "USABLE", "$/HOUR", "WRONG"}};
    for (size_t i = 0; i < pools->count; i++) rows[i + 1] = row_of(arena, pools->items[i].value);
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i <= pools->count; i++)
        for (int j = 0; j < COLUMNS - 1; j++) {
            int width = (int)strlen(rows[i].cells[j]);
            if (width > widths[j]) widths[j] = width;
        }
    for (size_t i = 0; i <= pools->count; i++) {
        for (int j = 0; j < COLUMNS; j++) printf("  %-*s", widths[j], rows[i].cells[j]);
        printf("\n");
    }
}

static void print_bar(const char *label, const tf_value *rollout, const char *done_at,
                      const char *total_at) {
    if (tf_is_null(tf_get(rollout, done_at))) return;
    int64_t done = spot_count_at(rollout, done_at), total = spot_count_at(rollout, total_at);
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = done * BAR_WIDTH >= (i + 1) * total ? '#' : '.';
    printf("    %-12s  [%s]  %" PRId64 " of %" PRId64 "\n", label, bar, done, total);
}

static void print_problems(tf_arena *arena, const tf_value *owner) {
    const tf_value *problems = tf_get(owner, "problems");
    for (size_t i = 0; i < problems->count; i++)
        printf("\n  %s. %s\n", shown(arena, tf_get(problems->items[i].value, "summary")->text),
               shown(arena, tf_get(problems->items[i].value, "detail")->text));
}

static void print_cloudspace(tf_arena *arena, const tf_value *cloudspace) {
    const tf_value *pools = tf_get(cloudspace, "pools"), *rollouts = tf_get(cloudspace, "rollouts");
    const char *cost = tf_get(cloudspace, "hourly_cost")->text,
               *health = tf_get(cloudspace, "health")->text,
               *error = tf_get(cloudspace, "cluster_error")->text;
    printf("%s: %s", shown(arena, tf_get(cloudspace, "name")->text),
           shown(arena, tf_get(cloudspace, "phase")->text));
    if (!tf_text_is_empty(health)) printf(", %s", shown(arena, health));
    if (cost && pools->count) printf(", $%s an hour", cost);
    printf(pools->count ? "\n" : ", no pools\n");
    if (pools->count) print_pools(arena, pools);
    for (size_t i = 0; i < rollouts->count; i++) {
        const tf_value *rollout = rollouts->items[i].value;
        printf("\n  Rollout of %s: %s\n", shown(arena, tf_get(rollout, "group")->text),
               tf_get(rollout, "step")->text);
        print_bar("nodes joined", rollout, "nodes_joined", "nodes_wanted");
        print_bar("pods moved", rollout, "pods_moved", "pods_total");
    }
    print_problems(arena, cloudspace);
    for (size_t i = 0; i < pools->count; i++) print_problems(arena, pools->items[i].value);
    if (error) printf("\n  Its nodes could not be read: %s\n", shown(arena, error));
}

void spot_print_status(tf_arena *arena, const tf_value *report) {
    const tf_value *cloudspaces = tf_get(report, "cloudspaces");
    if (!cloudspaces->count) printf("There are no cloudspaces.\n");
    for (size_t i = 0; i < cloudspaces->count; i++) {
        if (i) printf("\n");
        print_cloudspace(arena, cloudspaces->items[i].value);
    }
}
