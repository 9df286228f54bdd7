#include "api/auth/organizations.h"

#include <inttypes.h>

#include "api/auth/session.h"
#include "api/cache/fetch_cache.h"
#include "api/http/url.h"
#include "api/kube/objects.h"
#include "tfplugin6/text.h"

enum { MOST_PAGES = 200 };

/* Spot documents the reply's fields, which are Auth0's, but no parameters. So these are Auth0's
 * too. NULL after the last page. */
static const char *next_query(tf_arena *arena, const tf_value *page, int64_t seen) {
    int64_t size = (int64_t)tf_get(page, "organizations")->count;
    const char *next = tf_text(tf_get(page, "next"));
    if (!size) return NULL;
    if (!tf_text_is_empty(next)) return tf_format(arena, "?from=%s", spot_url_escape(arena, next));
    if (seen >= spot_count_at(page, "total")) return NULL;
    return tf_format(arena, "?page=%" PRId64 "&per_page=%" PRId64, seen / size, size);
}

static spot_result search_pages(const spot_api *api, const void *id) {
    const char *query = "", *previous = NULL;
    int64_t seen = 0;
    for (int pages = 0; query && !tf_text_equal(query, previous) && pages < MOST_PAGES; pages++) {
        const char *path = tf_format(api->arena, SPOT_AUTH_API "/organizations%s", query);
        spot_result page = spot_send(api, &(spot_request){.method = "GET", .path = path});
        if (page.status != SPOT_OK) return page;
        const tf_value *listed = tf_get(page.body, "organizations");
        for (size_t i = 0; i < listed->count; i++) {
            const tf_value *each = listed->items[i].value;
            if (tf_text_equal(tf_text(tf_get(each, "id")), id) && tf_text(tf_get(each, "name")))
                return spot_success(each);
        }
        seen += (int64_t)listed->count;
        previous = query;
        query = next_query(api->arena, page.body, seen);
    }
    return spot_failure(api->arena, SPOT_FAILED, "Spot's list of organisations lacks %s",
                        (const char *)id);
}

spot_result spot_find_organization(const spot_api *api) {
    spot_session session;
    spot_result signed_in = spot_sign_in(&session, api);
    if (signed_in.status != SPOT_OK) return signed_in;
    const char *id = session.claims.organization_id;
    return spot_fetch_once(api, "organization", id, search_pages, id);
}
