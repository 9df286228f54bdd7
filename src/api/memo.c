#include "memo.h"

#include <pthread.h>
#include <stdlib.h>

#include "client_parts.h"
#include "tfplugin6/text.h"

typedef struct memo {
    struct memo *next;
    const char *topic, *key;
    pthread_mutex_t lock; /* Guards the rest, and is held through a fetch. */
    tf_arena *arena;
    bool answered;
    spot_result result;
} memo;

struct spot_memos {
    pthread_mutex_t lock;
    memo *first;
};

spot_memos *spot_memos_new(void) {
    spot_memos *memos = tf_must(calloc(1, sizeof *memos));
    pthread_mutex_init(&memos->lock, NULL);
    return memos;
}

void spot_memos_free(spot_memos *memos) {
    for (memo *each = memos->first, *next; each; each = next) {
        next = each->next;
        tf_arena_free(each->arena);
    }
    free(memos);
}

static memo *lock_memo(spot_memos *memos, const char *topic, const char *key) {
    pthread_mutex_lock(&memos->lock);
    memo *found = memos->first;
    while (found && !(tf_text_equal(found->topic, topic) && tf_text_equal(found->key, key)))
        found = found->next;
    if (!found) {
        tf_arena *arena = tf_arena_new();
        found = TF_NEW(arena, memo, 1);
        *found = (memo){.next = memos->first,
                        .topic = tf_copy_text(arena, topic),
                        .key = tf_copy_text(arena, key),
                        .arena = arena};
        pthread_mutex_init(&found->lock, NULL);
        memos->first = found;
    }
    pthread_mutex_unlock(&memos->lock);
    pthread_mutex_lock(&found->lock);
    return found;
}

spot_result spot_memo(const spot_api *api, const char *topic, const char *key, spot_fetch *fetch,
                      const void *context) {
    memo *kept = lock_memo(api->client->memos, topic, key);
    if (!kept->answered || (kept->result.status != SPOT_OK && !api->retry_until)) {
        spot_api scratch = spot_scratch(api);
        kept->result = spot_result_copy(kept->arena, fetch(&scratch, context));
        kept->answered = true;
        tf_arena_free(scratch.arena);
    }
    spot_result result = kept->result;
    pthread_mutex_unlock(&kept->lock);
    return result;
}

void spot_memo_set(spot_client *client, const char *topic, const char *key,
                   const tf_value *answer) {
    memo *kept = lock_memo(client->memos, topic, key);
    kept->result = spot_success(tf_clone(kept->arena, answer));
    kept->answered = true;
    pthread_mutex_unlock(&kept->lock);
}
