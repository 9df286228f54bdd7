/* The assumptions that need no object of the user's. */
#include <string.h>

#include "api/auth/organizations.h"
#include "api/http/url.h"
#include "api/kube/uuid.h"
#include "api/spot/catalogue.h"
#include "commands/assumptions.h"
#include "engine/money.h"
#include "sources/sources.h"
#include "tfplugin6/text.h"

spot_finding spot_check_organization(spot_op *op) {
    spot_result result = spot_find_organization(&op->api);
    if (result.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, result.message};
    const char *stated = tf_text(tf_dig(result.body, "metadata.namespace"));
    if (stated && !tf_text_equal(stated, op->namespace))
        return spot_found(op, SPOT_MISMATCH, "its namespace is %s, not %s", stated, op->namespace);
    return spot_found(op, SPOT_HOLDS, "%s, in the namespace %s", tf_get(result.body, "name")->text,
                      op->namespace);
}

spot_finding spot_check_not_found(spot_op *op) {
    spot_collection pools = {.plural = "spotnodepools", .namespace = op->namespace};
    spot_result result = spot_get(&op->api, pools, spot_random_uuid(op->arena));
    if (result.status == SPOT_NOT_FOUND)
        return (spot_finding){SPOT_HOLDS, "a missing object is a Status that names it"};
    return spot_found(op, SPOT_MISMATCH,
                      "a deleted object would stay in state, since a missing one gives: %s",
                      result.message ? result.message : "an object");
}

spot_finding spot_check_paging(spot_op *op) {
    spot_result whole = spot_regions(&op->api);
    if (whole.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, whole.message};
    size_t listed = 0, pages = 0;
    for (const char *next = ""; (!pages || !tf_text_is_empty(next)) && pages <= whole.body->count;
         pages++) {
        const char *path = tf_format(op->arena, "/apis/" SPOT_API_VERSION "/regions?limit=2%s%s",
                                     *next ? "&continue=" : "", spot_url_escape(op->arena, next));
        spot_result page = spot_send(&op->api, &(spot_request){.method = "GET", .path = path});
        if (page.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, page.message};
        listed += tf_get(page.body, "items")->count;
        next = tf_text(tf_dig(page.body, "metadata.continue"));
    }
    if (listed != whole.body->count)
        return spot_found(op, SPOT_MISMATCH, "pages of 2 gave %zu regions, and one list gave %zu",
                          listed, whole.body->count);
    return spot_found(op, SPOT_HOLDS, "%zu regions came in %zu page%s", listed, pages,
                      pages == 1 ? ", so limit is ignored" : "s");
}

/* Reads a data source as a plan would. Returns the first paragraph of its error, or NULL. */
static const char *failure_of(const tf_value **state, const spot_op *op,
                              const spot_source *source) {
    tf_call call = {.arena = op->arena, .provider_data = op->run};
    if (source->read(state, &call)) return NULL;
    const tf_diagnostic *error = call.diagnostics;
    while (!error->is_error) error = error->next;
    return tf_format(op->arena, "%s: %.*s", source->name, (int)strcspn(error->detail, "\n"),
                     error->detail);
}

spot_finding spot_check_catalogue(spot_op *op) {
    const tf_value *regions = &tf_empty_map, *decoded = &tf_empty_map;
    const char *failure = failure_of(&regions, op, &spot_regions_source);
    if (!failure) failure = failure_of(&decoded, op, &spot_serverclasses_source);
    if (failure) return (spot_finding){SPOT_MISMATCH, failure};
    const tf_value *classes = spot_server_classes(&op->api).body;
    size_t priced = 0, floored = 0;
    for (size_t i = 0; i < classes->count; i++) {
        const tf_value *class = classes->items[i].value;
        if (!tf_text(tf_dig(class, "spec.region")))
            return spot_found(op, SPOT_MISMATCH, "%s has no region", spot_name_of(class));
        priced += spot_price_at(op->arena, class, SPOT_CLASS_MARKET_PRICE) != NULL;
        floored += spot_price_at(op->arena, class, SPOT_CLASS_FLOOR) != NULL;
    }
    size_t region_count = tf_get(regions, "names")->count;
    return spot_found(
        op, region_count && priced && floored ? SPOT_HOLDS : SPOT_MISMATCH,
        "%zu regions, and %zu classes: %zu with a market price, %zu with a minimum bid",
        region_count, classes->count, priced, floored);
}

spot_finding spot_check_matrix(spot_op *op) {
    const tf_value *state = &tf_empty_map;
    const char *failure = failure_of(&state, op, &spot_kubernetes_versions_source);
    if (failure) return (spot_finding){SPOT_MISMATCH, failure};
    const tf_value *matrix = spot_version_matrix(&op->api).body;
    for (size_t i = 0; i < matrix->count; i++) {
        const tf_item *from = &matrix->items[i];
        for (size_t j = 0; j < from->value->count; j++)
            if (spot_version_compare(from->value->items[j].value->text, from->key) < 0)
                return spot_found(op, SPOT_MISMATCH,
                                  "%s lists the older %s, so these are not upgrades", from->key,
                                  from->value->items[j].value->text);
    }
    const char *newest = tf_get(state, "latest")->text;
    return spot_found(op, SPOT_HOLDS, "%zu versions; the newest, %s, %s",
                      tf_get(state, "versions")->count, newest,
                      tf_is_null(tf_get(matrix, newest)) ? "is only a target" : "lists itself");
}

spot_finding spot_check_price_feed(spot_op *op) {
    spot_result classes = spot_server_classes(&op->api), feed = spot_price_percentiles(&op->api);
    if (feed.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, feed.message};
    if (classes.status != SPOT_OK) return (spot_finding){SPOT_UNTESTED, "it needs the catalogue"};
    const tf_value *sample = NULL;
    size_t covered = 0;
    for (size_t i = 0; i < classes.body->count; i++) {
        const tf_value *state = TF_MAP_OF(
            op->arena, {"server_class", tf_dig(classes.body->items[i].value, "metadata.name")});
        const char *failure = failure_of(&state, op, &spot_price_source);
        if (failure) return (spot_finding){SPOT_MISMATCH, failure};
        if (tf_is_null(tf_get(state, "p80"))) continue;
        if (!covered++) sample = state;
    }
    if (!sample) return (spot_finding){SPOT_MISMATCH, "it has no percentiles for any class"};
    const char *failure = failure_of(&sample, op, &spot_price_history_source);
    if (failure) return (spot_finding){SPOT_MISMATCH, failure};
    return spot_found(op, SPOT_HOLDS, "percentiles for %zu of %zu classes, and %zu auctions of %s",
                      covered, classes.body->count, tf_get(sample, "history")->count,
                      tf_get(sample, "server_class")->text);
}
